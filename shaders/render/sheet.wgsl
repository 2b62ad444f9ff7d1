// A sheet is one long run of texels, folded into a texture. src/render/sheet.rs describes it.
// Needs: SHEET_WIDTH.

fn sheet_position(address: u32) -> vec2u {
    return vec2u(address % SHEET_WIDTH, address / SHEET_WIDTH);
}
