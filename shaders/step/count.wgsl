// Counts the cells that pass each of the rule's tests, and finds the tiles that hold anything.
//
// An invocation takes every SLICES-th row of one tile. Its counts are kept, and serve again until the tile is written.
// Needs: TESTS, TEST_COUNTERS, TEST_PLANES, TEST_NEEDS_ALL.

struct CountArguments {
    // Tiles with an earlier stamp have not changed since they were last counted on this side.
    first_stale_stamp: u32,
    side: u32,
}

struct Totals {
    counters: array<atomic<u32>, 2 * MAX_COUNTERS>,
    // One bit per tile.
    occupied: array<atomic<u32>>,
}

// A count for each test, then whether any plane has a bit set.
alias Counts = array<u32, TESTS + 1u>;

@group(0) @binding(0) var<uniform> arguments: CountArguments;
@group(0) @binding(1) var<storage> slabs: array<Slab>;
@group(0) @binding(2) var<storage> tile_slabs: array<u32>;
@group(0) @binding(3) var<storage> stamps: array<u32>;
@group(0) @binding(4) var<storage> work: Work;
@group(0) @binding(5) var<storage> front: array<u32>;
@group(0) @binding(6) var<storage, read_write> tile_counts: array<Counts>;
@group(0) @binding(7) var<storage, read_write> status: Totals;

fn count_slice(tile: u32, slice: u32) -> Counts {
    let slab = slabs[tile_slabs[tile]];
    let corner = tile_corner(slab, tile);
    var counts: Counts;
    for (var row = slice; row < min(TILE_ROWS, slab.height - corner.y); row += SLICES) {
        #for word in TILE_WORDS
        {
            let own = own_bits(slab, corner.x + $word);
            var planes: array<u32, PLANES>;
            #for plane in PLANES
            planes[$plane] = front[row_offset(slab, corner.y + row) + $plane * slab.pitch + corner.x + $word] & own;
            counts[TESTS] |= planes[$plane];
            #end
            #for test in TESTS
            {
                var cells = own * TEST_NEEDS_ALL[$test];
                #for plane in PLANES
                if ((TEST_PLANES[$test] >> $plane) & 1u) == 1u {
                    cells = select(cells | planes[$plane], cells & planes[$plane], TEST_NEEDS_ALL[$test] == 1u);
                }
                #end
                counts[$test] += countOneBits(cells);
            }
            #end
        }
        #end
    }
    return counts;
}

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= work.tiles {
        return;
    }
    let tile = work.first_tile + id.x;
    let kept = (id.x * SLICES + id.y) * 2u + arguments.side;
    if stamps[tile] >= arguments.first_stale_stamp {
        tile_counts[kept] = count_slice(tile, id.y);
    }
    let counts = tile_counts[kept];
    #for test in TESTS
    count(TEST_COUNTERS[$test], counts[$test]);
    #end
    if counts[TESTS] != 0u {
        atomicOr(&status.occupied[tile / 32u], 1u << (tile % 32u));
    }
}
