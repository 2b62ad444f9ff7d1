// A sheet is one long run of texels, folded into a texture. src/render/sheet/ describes it.
// Needs: SHEET_WIDTH, and OCCUPIED: the bit of a texel which says that its block holds more than background.

fn sheet_position(address: u32) -> vec2u {
    return vec2u(address % SHEET_WIDTH, address / SHEET_WIDTH);
}
