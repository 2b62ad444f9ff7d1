// The first of a pass's two dispatches. It fills the front's ghost columns, lists the tiles that must be computed,
// and sizes the indirect dispatch that computes them.

// `Queue` and `Work`, as they are while they are being filled.
struct OpenQueue {
    groups: array<atomic<u32>, 3>,
    count: atomic<u32>,
}

struct OpenWork {
    queues: array<OpenQueue, 2>,
    first_tile: u32,
    tiles: u32,
    tile_rows: u32,
    jobs: array<Job>,
}

// The stored rows of one row of tiles, with any ghost rows next to them.
struct TileRow {
    slab: u32,
    first: u32,
    rows: u32,
}

@group(0) @binding(0) var<uniform> this_pass: PassArguments;
@group(0) @binding(1) var<storage> slabs: array<Slab>;
@group(0) @binding(2) var<storage> tile_slabs: array<u32>;
@group(0) @binding(3) var<storage> tile_rows: array<TileRow>;
@group(0) @binding(4) var<storage, read_write> front: array<u32>;
@group(0) @binding(5) var<storage, read_write> flags: array<u32>;
@group(0) @binding(6) var<storage, read_write> stamps: array<u32>;
@group(0) @binding(7) var<storage, read_write> work: OpenWork;
@group(0) @binding(8) var<storage, read_write> status: Status;

fn fill_ghost_columns(tile_row: TileRow, first: u32, invocations: u32) {
    let slab = slabs[tile_row.slab];
    for (var row = first; row < tile_row.rows; row += invocations) {
        #for plane in STATE_PLANES
        {
            let begin = slab.offset + (tile_row.first + row) * slab.stride + $plane * slab.pitch;
            let source = begin + ghost_sources(slab);
            let words = ghost_words(slab.width, vec3u(front[source.x], front[source.y], front[source.z]));
            let destination = begin + ghost_destinations(slab);
            front[destination.x] = words.x;
            front[destination.y] = words.y;
            front[destination.z] = words.z;
        }
        #end
    }
}

// Along one side, the first and the last tile with cells within GHOST_WIDTH of the tile at `index`. `2 * count` is
// added so that neither is negative. `near` in src/field/layout/tiles.rs explains it.
fn near(index: u32, count: u32, last_is_thin: bool) -> vec2u {
    let before = 1u + u32(last_is_thin && index == 0u);
    let after = 1u + u32(last_is_thin && index + 2u == count);
    return vec2u(index + 2u * count - before, index + 2u * count + after);
}

// Which of three columns or rows of directions leads from `other` back to `own`.
fn way_back(own: u32, other: u32) -> u32 {
    return 1u + u32(other < own) - u32(other > own);
}

// Whether no change can reach a tile. `shift` is where the set of directions begins that is to be read in the flags.
fn is_undisturbed(tile: u32, shift: u32) -> bool {
    // Most tiles of a busy field are decided by their own flags.
    if ((flags[flags_index(tile, this_pass.front)] >> shift) & OWN_DIRECTION) == 0u {
        return false;
    }
    let slab = slabs[tile_slabs[tile]];
    let across = slab.tiles_across;
    let down = (slab.height + TILE_ROWS - 1u) / TILE_ROWS;
    let own = vec2u((tile - slab.first_tile) % across, (tile - slab.first_tile) / across);
    let columns = near(own.x, across, slab.width - (across - 1u) * TILE_WORDS * 32u < GHOST_WIDTH);
    let rows = near(own.y, down, slab.height - (down - 1u) * TILE_ROWS < GHOST_WIDTH);
    var undisturbed = 1u;
    for (var row = rows.x; row <= rows.y; row++) {
        for (var column = columns.x; column <= columns.y; column++) {
            let other = slab.first_tile + row % down * across + column % across;
            let direction = 3u * way_back(own.y + 2u * down, row) + way_back(own.x + 2u * across, column);
            undisturbed &= flags[flags_index(other, this_pass.front)] >> (shift + direction);
        }
    }
    return undisturbed != 0u;
}

// Sets the tile's flags for the back as if the step will find no change there. The step clears some if it does.
fn must_compute(tile: u32) -> bool {
    let old = flags[flags_index(tile, this_pass.front)];
    let undisturbed = SKIP == 1u && is_undisturbed(tile, this_pass.skips_repeats * REPEATS_SHIFT);
    let is_skipped = undisturbed && (this_pass.skips_repeats == 1u || (old & WAS_QUIET) != 0u);
    var found = select(0u, WAS_QUIET, undisturbed) | select(0u, STABLE, undisturbed || this_pass.finds == FINDS_STABLE);
    if this_pass.finds == FINDS_REPEATS {
        found = (ALL_DIRECTIONS << REPEATS_SHIFT) | select(0u, old & (STABLE | WAS_QUIET), is_skipped);
    }
    flags[flags_index(tile, this_pass.front ^ 1u)] = (old & WATCHED) | found;
    if is_skipped {
        return false;
    }
    if (old & WATCHED) != 0u {
        status.watched[atomicAdd(&status.watched_count, 1u)] = tile;
        atomicStore(&status.halted[this_pass.turn], 1u);
    }
    return true;
}

// Lists those of a few consecutive tiles that are awake. They stay in order, so that the invocations which step them
// side by side read neighbouring words.
fn schedule(first: u32, tiles: u32) {
    var awake = 0u;
    for (var index = 0u; index < tiles; index++) {
        awake |= u32(must_compute(first + index)) << index;
    }
    if awake == 0u {
        return;
    }
    let jobs = countOneBits(awake);
    var slot = atomicAdd(&work.queues[this_pass.turn].count, jobs);
    atomicMax(&work.queues[this_pass.turn].groups[0], (slot + jobs + TILES_IN_GROUP - 1u) / TILES_IN_GROUP);
    atomicAdd(&status.tiles_scheduled, jobs);
    if slot == 0u {
        atomicStore(&work.queues[this_pass.turn].groups[1], GROUPS_IN_TILE);
        atomicStore(&work.queues[this_pass.turn].groups[2], 1u);
        atomicStore(&status.awake[this_pass.turn], 1u);
    }
    for (; awake != 0u; awake &= awake - 1u) {
        let tile = first + firstTrailingBit(awake);
        work.jobs[slot] = Job(tile, tile_slabs[tile]);
        stamps[tile] = this_pass.clock;
        slot++;
    }
}

// What one invocation does for the whole pass. Nothing else in this dispatch touches the words that it writes.
fn begin_pass(is_halted: bool) {
    let next_turn = this_pass.turn ^ 1u;
    atomicStore(&work.queues[next_turn].groups[0], 0u);
    atomicStore(&work.queues[next_turn].count, 0u);
    if work.first_tile != 0u {
        return;
    }
    atomicStore(&status.awake[next_turn], 0u);
    if is_halted {
        atomicStore(&status.halted[this_pass.turn], 1u);
        return;
    }
    atomicAdd(&status.passes, 1u);
    #for event in EVENTS
    atomicStore(&status.counters[2u * STEP_COUNTERS[$event]], 0u);
    atomicStore(&status.counters[2u * STEP_COUNTERS[$event] + 1u], 0u);
    #end
}

// The first row of workgroups schedules. Each column of the others fills the ghost cells of one row of tiles.
@compute @workgroup_size(GROUP)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let is_halted = atomicLoad(&status.halted[this_pass.turn ^ 1u]) != 0u;
    if group.y > 0u {
        if FILLS_GHOSTS == 1u && !is_halted && group.x < work.tile_rows {
            fill_ghost_columns(tile_rows[group.x], (group.y - 1u) * GROUP + thread, GHOST_GROUPS * GROUP);
        }
        return;
    }
    let first = (group.x * GROUP + thread) * TILES_IN_INVOCATION;
    if first == 0u {
        begin_pass(is_halted);
    }
    if !is_halted && first < work.tiles {
        schedule(work.first_tile + first, min(TILES_IN_INVOCATION, work.tiles - first));
    }
}
