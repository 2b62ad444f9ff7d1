// Takes STEPS steps over a tile in one invocation. It walks down the rows once, through a pipeline with a stage
// for each step, so that a cell is loaded and stored once a pass and all else stays in registers.
// Needs: step_row.

@group(0) @binding(0) var<uniform> this_pass: Pass;
@group(0) @binding(1) var<storage> slabs: array<Slab>;
@group(0) @binding(2) var<storage> work: Work;
@group(0) @binding(3) var<storage> front: array<u32>;
@group(0) @binding(4) var<storage, read_write> back: array<u32>;
@group(0) @binding(5) var<storage, read_write> flags: array<u32>;
@group(0) @binding(6) var<storage, read_write> counters: array<atomic<u32>>;

fn front_words(at: u32) -> vec3u {
    return vec3u(front[at], front[at + 1u], front[at + 2u]);
}

fn load(at: u32, west_word: u32) -> Strip {
    return Strip(front_words(at), (front[at + 3u] & 0xffffu) | (front[west_word] & 0xffff0000u));
}

fn store(at: u32, words: vec3u) {
    back[at] = words.x;
    back[at + 1u] = words.y;
    back[at + 2u] = words.z;
}

fn ones(words: vec3u) -> u32 {
    return dot(countOneBits(words), vec3u(1u));
}

@compute @workgroup_size(TILES_IN_GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= work.count {
        return;
    }
    let job = work.jobs[id.x];
    let slab = slabs[job.slab];
    let corner = tile_corner(slab, job.tile);
    let rows = min(TILE_ROWS, slab.height - corner.y);
    let own = vec3u(own_bits(slab, corner.x), own_bits(slab, corner.x + 1u), own_bits(slab, corner.x + 2u));
    let west_word = select(corner.x, slab.pitch, corner.x == 0u) - 1u;
    let slab_end = slab.offset + stored_rows(slab) * slab.stride;
    let first_row = (corner.y - slab.top + slab.ghost_rows + STEPS * (stored_rows(slab) - 1u)) % stored_rows(slab);

    var source = slab.offset + first_row * slab.stride;
    var destination = row_offset(slab, corner.y) + corner.x;
    var above: array<Row, STEPS>;
    var here: array<Row, STEPS>;
    var changed = vec3u();
    var events = vec3u();

    for (var turn = 0u; turn < rows + 2u * STEPS; turn++) {
        var row = Row();
        #for plane in STATE_PLANES
        row.planes[$plane] = load(source + $plane * slab.pitch + corner.x, source + $plane * slab.pitch + west_word);
        #end
        source = select(source + slab.stride, slab.offset, source + slab.stride == slab_end);

        // The row that will leave the pipeline, as it was two steps before.
        let earlier = above[max(STEPS, 2u) - 2u];
        #for stage in STEPS
        {
            let next = step_row(above[$stage], here[$stage], row);
            above[$stage] = here[$stage];
            here[$stage] = row;
            row = next;
        }
        #end

        if turn >= 2u * STEPS {
            #for plane in STATE_PLANES
            {
                let at = destination + $plane * slab.pitch;
                if SKIP == 1u && STEPS > 1u {
                    changed |= row.planes[$plane].xyz ^ earlier.planes[$plane].xyz;
                }
                // One change is enough to know, and spares a busy tile these loads.
                if SKIP == 1u && STEPS == 1u && all((changed & own) == vec3u()) {
                    changed |= row.planes[$plane].xyz ^ vec3u(back[at], back[at + 1u], back[at + 2u]);
                }
                store(at, row.planes[$plane].xyz);
            }
            #end
            if WELL_PLANES == 1u {
                let at = destination + STATE_PLANES * slab.pitch;
                store(at, front_words(at) | ((row.folds.xyz & own) * this_pass.seeds_wells));
            }
            if PULSE == 1u {
                events += vec3u(ones(row.folds.xyz & own), ones(row.folded.xyz & own), ones(row.born.xyz & own));
            }
            destination += slab.stride;
        }
    }

    if SKIP == 1u && this_pass.finds_stable == 1u && any((changed & own) != vec3u()) {
        flags[job.tile] &= ~STABLE;
    }
    if PULSE == 1u {
        count(VOID, events.x);
        count(FOLDED, events.y);
        count(BORN, events.z);
    }
}
