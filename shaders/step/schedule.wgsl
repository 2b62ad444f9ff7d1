// Lists the tiles that a pass must compute, and sizes the indirect dispatch that computes them.

// `Work`, as it is while it is being filled.
struct OpenWork {
    groups: array<atomic<u32>, 3>,
    count: atomic<u32>,
    first_tile: u32,
    tiles: u32,
    jobs: array<Job>,
}

@group(0) @binding(0) var<uniform> this_pass: Pass;
@group(0) @binding(1) var<storage> slabs: array<Slab>;
@group(0) @binding(2) var<storage> tile_slabs: array<u32>;
@group(0) @binding(3) var<storage> old_flags: array<u32>;
@group(0) @binding(4) var<storage, read_write> flags: array<u32>;
@group(0) @binding(5) var<storage, read_write> stamps: array<u32>;
@group(0) @binding(6) var<storage, read_write> work: OpenWork;
@group(0) @binding(7) var<storage, read_write> counters: array<atomic<u32>>;

// The first and the last tile along one side that hold cells within GHOST_WIDTH of this one, both two turns ahead.
// Only the last tile of a side can be thinner than that.
fn reach(index: u32, count: u32, last_is_thin: bool) -> vec2u {
    let before = 1u + u32(last_is_thin && index == 0u);
    let after = 1u + u32(last_is_thin && index + 2u == count);
    return vec2u(index + 2u * count - before, index + 2u * count + after);
}

fn all_near_are_calm(slab: Slab, tile: u32) -> bool {
    let across = slab.tiles_across;
    let down = (slab.height + TILE_ROWS - 1u) / TILE_ROWS;
    let index = tile - slab.first_tile;
    let columns = reach(index % across, across, slab.width - (across - 1u) * TILE_WORDS * 32u < GHOST_WIDTH);
    let rows = reach(index / across, down, slab.height - (down - 1u) * TILE_ROWS < GHOST_WIDTH);
    var calm = STABLE;
    for (var row = rows.x; row <= rows.y; row++) {
        for (var column = columns.x; column <= columns.y; column++) {
            calm &= old_flags[slab.first_tile + row % down * across + column % across];
        }
    }
    return calm != 0u;
}

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= work.tiles {
        return;
    }
    let tile = work.first_tile + id.x;
    let slab = tile_slabs[tile];
    if SKIP == 1u {
        // A kernel that looks for change takes STABLE back where it finds some.
        let quiet = all_near_are_calm(slabs[slab], tile);
        flags[tile] = select(0u, WAS_QUIET, quiet) | select(0u, STABLE, quiet || this_pass.finds_stable == 1u);
        if quiet && (old_flags[tile] & WAS_QUIET) != 0u {
            return;
        }
    }
    let slot = atomicAdd(&work.count, 1u);
    work.jobs[slot] = Job(tile, slab);
    stamps[tile] = this_pass.clock;
    if slot % TILES_IN_GROUP == 0u {
        atomicAdd(&work.groups[0], 1u);
    }
    if slot == 0u {
        atomicStore(&work.groups[1], GROUPS_IN_TILE);
        atomicStore(&work.groups[2], 1u);
        atomicStore(&counters[AWAKE], 1u);
    }
}
