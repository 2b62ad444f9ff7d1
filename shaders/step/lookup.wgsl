// One step through a table. src/engine/cpu/lookup.rs does the same, and explains how codes are taken in pairs.
//
// An invocation steps CELLS cells of a word, which is 1 or all 32, in each of ROWS rows.
// Needs: look_up; LINK_BITS, the bits of an answer that can tell where its link comes from.

@group(0) @binding(0) var<uniform> this_pass: PassArguments;
@group(0) @binding(1) var<storage> slabs: array<Slab>;
@group(0) @binding(2) var<storage> work: Work;
@group(0) @binding(3) var<storage> front: array<u32>;
@group(0) @binding(4) var<storage, read_write> back: array<atomic<u32>>;
@group(0) @binding(5) var<storage, read_write> flags: array<atomic<u32>>;
@group(0) @binding(6) var<storage, read_write> masks: CellMasks;
@group(0) @binding(7) var<storage> table: array<u32>;
@group(0) @binding(8) var<storage, read_write> status: Status;

// A block, and the same with each cell replaced by its west and by its east neighbour.
struct Across {
    west: Block,
    here: Block,
    east: Block,
}

// The cells of a block that an invocation steps.
struct Cells {
    slab: Slab,
    word: u32,
    y: u32,
    first_bit: u32,
    own: u32,
}

// The answers for a block's cells, bit-sliced.
struct Answers {
    codes: Block,
    links: array<u32, LINK_BITS>,
    deferred: u32,
    // The cells in which a chance could act.
    drawn: u32,
}

fn load_across(cells: Cells, dy: i32) -> Across {
    let west_word = select(cells.word, cells.slab.pitch, cells.word == 0u) - 1u;
    let row = row_near(cells.slab, cells.y, dy);
    var across: Across;
    #for plane in STATE_PLANES
    {
        let begin = row + $plane * cells.slab.pitch;
        let word = front[begin + cells.word];
        across.west[$plane] = (word << 1u) | (front[begin + west_word] >> 31u);
        across.here[$plane] = word;
        across.east[$plane] = (word >> 1u) | (front[begin + cells.word + 1u] << 31u);
    }
    #end
    return across;
}

// The codes of cells `bit` and `bit + 16` of three blocks, in the low and the high halves.
fn pairs_at(above: Block, here: Block, below: Block, bit: u32) -> vec3u {
    var pairs = vec3u();
    #for plane in STATE_PLANES
    pairs |= ((vec3u(above[$plane], here[$plane], below[$plane]) >> vec3u(bit)) & vec3u(0x10001u)) << vec3u($plane);
    #end
    return pairs;
}

// Those of two cells whose answers have a flag set.
fn flagged(answers: vec2u, flag: u32, cells: vec2u) -> u32 {
    let chosen = select(vec2u(), cells, (answers & vec2u(flag)) != vec2u());
    return chosen.x | chosen.y;
}

fn answers_for(cells: Cells, above: Across, row: Across, below: Across) -> Answers {
    let draws = draws_of_block(cells.slab.world, cells.word, cells.y);
    var answers: Answers;
    // A column's codes are taken from the planes once, and serve three pairs.
    var west = pairs_at(above.west, row.west, below.west, cells.first_bit);
    var here = pairs_at(above.here, row.here, below.here, cells.first_bit);
    for (var bit = cells.first_bit; bit < cells.first_bit + (CELLS + 1u) / 2u; bit++) {
        let east = pairs_at(above.east, row.east, below.east, bit);
        let wanted = (vec2u(1u, 0x10000u) << vec2u(bit)) & vec2u(cells.own);
        let both = look_up(array(here.x, east.x, east.y, east.z, here.z, west.z, west.y, west.x, here.y), draws, wanted);
        west = here;
        here = east;
        let pair = (both.x & 0xffffu) | (both.y << 16u);
        #for plane in STATE_PLANES
        answers.codes[$plane] |= ((pair >> $plane) & 0x10001u) << bit;
        #end
        #if DEFERS
        answers.deferred |= flagged(both, ANSWER_DEFER, wanted);
        #end
        #if HAS_CHANCE
        answers.drawn |= flagged(both, ANSWER_DRAW, wanted);
        #end
        #if LINK_WORDS
        #for index in LINK_BITS
        answers.links[$index] |= flagged(both, 1u << (ANSWER_LINK_SHIFT + $index), wanted);
        #end
        #end
    }
    return answers;
}

// Writes a block's codes to the back, and returns what was there if anything needs that.
fn store_codes(cells: Cells, codes: Block) -> Block {
    var old: Block;
    #for plane in STATE_PLANES
    {
        let at = row_offset(cells.slab, cells.y) + $plane * cells.slab.pitch + cells.word;
        if SKIP == 1u || LINK_WORDS > 0u || CELLS == 1u {
            old[$plane] = atomicLoad(&back[at]);
        }
        let difference = (old[$plane] ^ codes[$plane]) & cells.own;
        if CELLS == 32u {
            atomicStore(&back[at], codes[$plane] & cells.own);
        } else if difference != 0u {
            // Other invocations own the rest of the word.
            atomicXor(&back[at], difference);
        }
    }
    #end
    return old;
}

// Writes the links that the answers ask for, and clears those that the back's old cells leave behind. Returns whether
// that changed the back, and the cells that must be deferred after all.
fn store_links(cells: Cells, answers: Answers, old: Block) -> vec2u {
    // The first four bits are the kind of link, and LINK_ZERO is 0.
    var relinked = answers.links[0] | answers.links[1] | answers.links[2] | answers.links[3];
    for (var bit = cells.first_bit; bit < cells.first_bit + CELLS; bit++) {
        relinked |= is_linked(code_at(old, bit)) << bit;
    }
    var changed = 0u;
    var deferred = 0u;
    for (var left = relinked & cells.own; left != 0u; left &= left - 1u) {
        let bit = firstTrailingBit(left);
        var link_answer = 0u;
        #for index in LINK_BITS
        link_answer |= ((answers.links[$index] >> bit) & 1u) << $index;
        #end
        let cell = vec2u(cells.word * 32u + bit, cells.y);
        let link = new_link(cells.slab, cell, link_answer);
        let stored = row_offset(cells.slab, cells.y) + link_offset(cells.slab, cell.x);
        deferred |= u32(link.deferred) << bit;
        #for word in LINK_WORDS
        changed |= link.words[$word] ^ atomicExchange(&back[stored + $word], link.words[$word]);
        #end
    }
    return vec2u(changed, deferred);
}

// Stores a block's answers, and returns whether they keep its tile awake.
fn store_answers(job: Job, word_in_tile: u32, cells: Cells, answers: Answers) -> bool {
    let old = store_codes(cells, answers.codes);
    var changed = 0u;
    #for plane in STATE_PLANES
    changed |= (old[$plane] ^ answers.codes[$plane]) & cells.own;
    #end
    var deferred = answers.deferred;
    #if LINK_WORDS
    let linked = store_links(cells, answers, old);
    changed |= linked.x;
    deferred |= linked.y;
    #end
    if DEFERS == 1u && deferred != 0u {
        list_cells(job.tile - work.first_tile, word_in_tile, deferred);
        atomicStore(&status.halted[this_pass.turn], 1u);
    }
    return (this_pass.finds == FINDS_STABLE && changed != 0u) || (deferred | answers.drawn) != 0u;
}

fn step_cells(job: Job, invocation: u32) {
    let slab = slabs[job.slab];
    let column = invocation * CELLS / 32u;
    let first_bit = invocation * CELLS % 32u;
    let first_row = column / TILE_WORDS * ROWS;
    var word_in_tile = first_row * TILE_WORDS + column % TILE_WORDS;
    let at = word_of_tile(slab, job.tile, word_in_tile);
    var cells = Cells(slab, at.x, at.y, first_bit, own_bits(slab, at.x) & ((0xffffffffu >> (32u - CELLS)) << first_bit));
    if first_row >= TILE_ROWS || at.y >= slab.height || cells.own == 0u {
        return;
    }

    var is_restless = false;
    var above = load_across(cells, -1);
    var row = load_across(cells, 0);
    let end = min(at.y + min(ROWS, TILE_ROWS - first_row), slab.height);
    loop {
        let below = load_across(cells, 1);
        is_restless |= store_answers(job, word_in_tile, cells, answers_for(cells, above, row, below));
        above = row;
        row = below;
        word_in_tile += TILE_WORDS;
        cells.y++;
        if ROWS == 1u || cells.y == end {
            break;
        }
    }
    if SKIP == 1u && is_restless {
        atomicAnd(&flags[flags_index(job.tile, this_pass.front ^ 1u)], ~STABLE);
    }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    step_cells(work.jobs[group.x], group.y * THREADS + thread);
    if thread == 0u && group.y == GROUPS_IN_TILE - 1u {
        atomicAdd(&status.tiles_finished, 1u);
    }
}
