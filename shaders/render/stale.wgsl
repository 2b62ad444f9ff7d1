// Lists the tiles of one buffer that lie on a sheet, and have changed since it was filled.

struct Search {
    first_tile: u32,
    tiles: u32,
    // Tiles with at least this stamp are stale.
    since: u32,
}

@group(0) @binding(3) var<storage> stamps: array<u32>;
@group(0) @binding(4) var<uniform> search: Search;
@group(0) @binding(5) var<storage, read_write> stale: array<u32>;
@group(0) @binding(6) var<storage, read_write> dispatch: array<atomic<u32>, 3>;

@compute @workgroup_size(LANES)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let tile = search.first_tile + id.x;
    if id.x >= search.tiles || stamps[tile] < search.since {
        return;
    }
    let slab = slabs[tile_slabs[tile]];
    let cutout = cutouts[slab.world];
    let texels = texels_of_tile(slab, tile);
    let start = within(cutout, texels.first, slab);
    let overlaps = (start < cutout.size) | (start + texels.count > world_texels(slab));
    if all(overlaps) && cutout.size.x > 0u {
        stale[atomicAdd(&dispatch[0], 1u)] = tile;
    }
}
