// Where cells lie in the field's buffers. src/field/layout/mod.rs describes the layout.
// Needs: PLANES, LINK_WORDS, TILE_WORDS, TILE_ROWS.

struct Slab {
    world: u32,
    width: u32,
    height: u32,
    top: u32,
    rows: u32,
    ghost_rows: u32,
    buffer: u32,
    offset: u32,
    pitch: u32,
    stride: u32,
    first_tile: u32,
    tiles_across: u32,
}

fn stored_rows(slab: Slab) -> u32 {
    return slab.rows + 2u * slab.ghost_rows;
}

// Where an owned row begins. Plane `p` of it begins `p * slab.pitch` further on.
fn row_offset(slab: Slab, y: u32) -> u32 {
    return slab.offset + (y - slab.top + slab.ghost_rows) * slab.stride;
}

// Where the link words of the cell in column `x` lie, from the beginning of its row.
fn link_offset(slab: Slab, x: u32) -> u32 {
    return PLANES * slab.pitch + x * LINK_WORDS;
}

// The bits of a word that are the world's own cells.
fn own_bits(slab: Slab, word: u32) -> u32 {
    let cells = slab.width - min(slab.width, word * 32u);
    return select((1u << (cells & 31u)) - 1u, 0xffffffffu, cells >= 32u);
}

// A tile's first word and first row in its world.
fn tile_corner(slab: Slab, tile: u32) -> vec2u {
    let index = tile - slab.first_tile;
    return vec2u(index % slab.tiles_across * TILE_WORDS, index / slab.tiles_across * TILE_ROWS);
}

fn unpack_vector(word: u32) -> vec2i {
    return vec2i(i32(word << 16u) >> 16u, i32(word) >> 16u);
}
