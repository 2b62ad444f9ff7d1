// One step through a table, for CELLS cells of a word in each invocation. src/engine/cpu/lookup.rs does the same.
// Needs: look_up, from the codes of the ring and the cell to an answer.

@group(0) @binding(0) var<uniform> this_pass: PassArguments;
@group(0) @binding(1) var<storage> slabs: array<Slab>;
@group(0) @binding(2) var<storage> work: Work;
@group(0) @binding(3) var<storage> front: array<u32>;
@group(0) @binding(4) var<storage, read_write> back: array<atomic<u32>>;
@group(0) @binding(5) var<storage, read_write> flags: array<atomic<u32>>;
@group(0) @binding(6) var<storage, read_write> masks: CellMasks;
@group(0) @binding(7) var<storage> table: array<u32>;
@group(0) @binding(8) var<storage, read_write> status: Status;

struct NewLink {
    words: vec2u,
    // A second vector is in the way, and only the matcher knows where that leads.
    deferred: bool,
}

fn ring_step(place: u32) -> vec2i {
    let dx = i32(place >= 1u && place <= 3u) - i32(place >= 5u && place <= 7u);
    let dy = i32(place >= 3u && place <= 5u) - i32(place <= 1u || place == 7u);
    return vec2i(dx, dy);
}

// Where the row `dy` below row `y` begins.
fn row_near(slab: Slab, y: u32, dy: i32) -> u32 {
    let stored = stored_rows(slab);
    return slab.offset + u32(i32(y - slab.top + slab.ghost_rows + stored) + dy) % stored * slab.stride;
}

fn link_near(slab: Slab, cell: vec2u, away: vec2i) -> vec2u {
    let x = u32(i32(cell.x + slab.width) + away.x) % slab.width;
    let at = row_near(slab, cell.y, away.y) + link_offset(slab, x);
    var words = vec2u();
    #for word in LINK_WORDS
    words[$word] = front[at + $word];
    #end
    return words;
}

fn reduced(slab: Slab, offset: vec2i) -> u32 {
    let size = vec2u(slab.width, slab.height);
    let wrapped = vec2u(offset + 2 * vec2i(size)) % size;
    let shortest = select(wrapped, wrapped - size, wrapped > size / 2u);
    return (shortest.x & 0xffffu) | (shortest.y << 16u);
}

fn new_link(slab: Slab, cell: vec2u, link_answer: u32) -> NewLink {
    let kind = link_answer & 15u;
    let away = ring_step(link_answer >> (ANSWER_SLOT_SHIFT - ANSWER_LINK_SHIFT));
    let own = link_near(slab, cell, vec2i());
    if kind == LINK_ZERO || kind == LINK_KEEP {
        return NewLink(select(vec2u(), own, kind == LINK_KEEP), false);
    }
    let other = select(link_near(slab, cell, away), vec2u(), kind == LINK_AIM_AT);
    let origin = select(away, unpack_vector(own.x), kind == LINK_ADD);
    let deferred = other.y != 0u || (kind == LINK_ADD && own.y != 0u);
    return NewLink(vec2u(select(reduced(slab, origin + unpack_vector(other.x)), 0u, deferred), 0u), deferred);
}

fn step_cells(job: Job, first_cell: u32) {
    let slab = slabs[job.slab];
    let word_in_tile = first_cell / 32u;
    let first_bit = first_cell % 32u;
    let at = word_of_tile(slab, job.tile, word_in_tile);
    let own = own_bits(slab, at.x) & ((0xffffffffu >> (32u - CELLS)) << first_bit);
    if word_in_tile >= TILE_WORDS * TILE_ROWS || at.y >= slab.height || own == 0u {
        return;
    }

    // The planes of the 3 x 3 neighbours in row order, each moved over the cells that it borders.
    var near: array<array<u32, STATE_PLANES>, 9>;
    var old: array<u32, STATE_PLANES>;
    let west_word = select(at.x, slab.pitch, at.x == 0u) - 1u;
    let destination = row_offset(slab, at.y);
    #for plane in STATE_PLANES
    old[$plane] = atomicLoad(&back[destination + $plane * slab.pitch + at.x]);
    #for row in 3
    {
        let begin = row_near(slab, at.y, $row - 1) + $plane * slab.pitch;
        let word = front[begin + at.x];
        near[3 * $row][$plane] = (word << 1u) | (front[begin + west_word] >> 31u);
        near[3 * $row + 1][$plane] = word;
        near[3 * $row + 2][$plane] = (word >> 1u) | (front[begin + at.x + 1u] << 31u);
    }
    #end
    #end

    var next: array<u32, STATE_PLANES>;
    // The byte of each answer that tells where its link comes from, as planes.
    var link_answers: array<u32, 8>;
    var deferred = 0u;
    // Cells that get a link, or whose old one in the back must go.
    var relinked = 0u;
    // A column's codes are taken from the planes once, and serve three cells.
    var west = vec3u(code_at(near[0], first_bit), code_at(near[3], first_bit), code_at(near[6], first_bit));
    var here = vec3u(code_at(near[1], first_bit), code_at(near[4], first_bit), code_at(near[7], first_bit));
    for (var bit = first_bit; bit < first_bit + CELLS; bit++) {
        let east = vec3u(code_at(near[2], bit), code_at(near[5], bit), code_at(near[8], bit));
        let answer = look_up(array(here.x, east.x, east.y, east.z, here.z, west.z, west.y, west.x, here.y));
        west = here;
        here = east;
        #for plane in STATE_PLANES
        next[$plane] |= ((answer >> $plane) & 1u) << bit;
        #end
        if DEFERS == 1u {
            deferred |= u32((answer & ANSWER_DEFER) != 0u) << bit;
        }
        if LINK_WORDS > 0u {
            relinked |= (is_linked(answer & 255u) | is_linked(code_at(old, bit))) << bit;
            #for index in 8
            link_answers[$index] |= ((answer >> (ANSWER_LINK_SHIFT + $index)) & 1u) << bit;
            #end
        }
    }

    var changed = 0u;
    #for plane in STATE_PLANES
    {
        // Other invocations may own the rest of the word.
        let difference = (old[$plane] ^ next[$plane]) & own;
        if difference != 0u {
            atomicXor(&back[destination + $plane * slab.pitch + at.x], difference);
        }
        changed |= difference;
    }
    #end

    if LINK_WORDS > 0u {
        for (var left = relinked & own; left != 0u; left &= left - 1u) {
            let bit = firstTrailingBit(left);
            var link_answer = 0u;
            #for index in 8
            link_answer |= ((link_answers[$index] >> bit) & 1u) << $index;
            #end
            let cell = vec2u(at.x * 32u + bit, at.y);
            let link = new_link(slab, cell, link_answer);
            let stored = destination + link_offset(slab, cell.x);
            deferred |= u32(link.deferred) << bit;
            #for word in LINK_WORDS
            changed |= link.words[$word] ^ atomicExchange(&back[stored + $word], link.words[$word]);
            #end
        }
    }

    if DEFERS == 1u && (deferred & own) != 0u {
        list_cells(job.tile - work.first_tile, word_in_tile, deferred & own);
        atomicStore(&status.halted[this_pass.turn], 1u);
    }
    if SKIP == 1u && ((this_pass.finds_stable == 1u && changed != 0u) || (deferred & own) != 0u) {
        atomicAnd(&flags[flags_index(job.tile, this_pass.front ^ 1u)], ~STABLE);
    }
}

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    step_cells(work.jobs[group.x], (group.y * GROUP + thread) * CELLS);
    if thread == 0u && group.y == GROUPS_IN_TILE - 1u {
        atomicAdd(&status.tiles_finished, 1u);
    }
}
