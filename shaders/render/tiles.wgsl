// How the field's tiles lie on a sheet whose texels are blocks of 2^LEVEL by 2^LEVEL cells.

struct Cutout {
    origin: vec2u,
    size: vec2u,
    offset: u32,
}

@group(0) @binding(0) var<storage> slabs: array<Slab>;
@group(0) @binding(1) var<storage> tile_slabs: array<u32>;
@group(0) @binding(2) var<storage> cutouts: array<Cutout>;

const BLOCK = 1u << LEVEL;

// The texels that hold any of a tile's cells.
struct TileTexels {
    first: vec2u,
    count: vec2u,
}

fn world_size(slab: Slab) -> vec2u {
    return vec2u(slab.width, slab.height);
}

fn world_texels(slab: Slab) -> vec2u {
    return (world_size(slab) + BLOCK - 1u) / BLOCK;
}

fn texels_of_tile(slab: Slab, tile: u32) -> TileTexels {
    let corner = tile_corner(slab, tile) * vec2u(32u, 1u);
    let last = min(corner + vec2u(32u * TILE_WORDS, TILE_ROWS), world_size(slab)) - 1u;
    return TileTexels(corner / BLOCK, last / BLOCK - corner / BLOCK + 1u);
}

// Where a world's texel lies from the corner of its cutout, which may reach across the wrapped edges.
fn within(cutout: Cutout, texel: vec2u, slab: Slab) -> vec2u {
    return texel - cutout.origin + select(vec2u(), world_texels(slab), texel < cutout.origin);
}

fn address(cutout: Cutout, local: vec2u) -> u32 {
    return cutout.offset + local.y * cutout.size.x + local.x;
}
