// Counts the population, the lit pulsers and the wells, a tile in each invocation.

@group(0) @binding(0) var<storage> slabs: array<Slab>;
@group(0) @binding(1) var<storage> tile_slabs: array<u32>;
@group(0) @binding(2) var<storage> work: Work;
@group(0) @binding(3) var<storage> field: array<u32>;
@group(0) @binding(4) var<storage, read_write> counters: array<atomic<u32>>;

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= work.tiles {
        return;
    }
    let tile = work.first_tile + id.x;
    let slab = slabs[tile_slabs[tile]];
    let corner = tile_corner(slab, tile);
    var totals = vec3u();
    for (var index = 0u; index < min(TILE_ROWS, slab.height - corner.y) * TILE_WORDS; index++) {
        let word = corner.x + index % TILE_WORDS;
        let at = row_offset(slab, corner.y + index / TILE_WORDS) + word;
        var cells = vec3u(field[at], 0u, 0u);
        if PULSE == 1u {
            cells.y = cells.x & field[at + slab.pitch];
        } else {
            #for plane in STATE_PLANES
            cells.x |= field[at + $plane * slab.pitch];
            #end
        }
        if WELL_PLANES == 1u {
            cells.z = field[at + STATE_PLANES * slab.pitch];
        }
        totals += countOneBits(cells & vec3u(own_bits(slab, word)));
    }
    #for kind in 3
    count(2u * $kind, totals[$kind]);
    #end
}
