// A pixel is the mean light of the texels under it.
// Needs: LIFTS, which is 1 if blocks that hold few live cells are made bright enough to see. On the open plane a
// pixel may cover billions of cells, and a glider among them must still show.

// The least contrast that an occupied block gets, as a share of a live cell's.
const FLOOR = 0.24;

// A texel's light, in units of SQUARE_TO_LIGHT.
fn squares_of(texel: u32) -> vec3f {
    let own = unpack_squares(texel);
    if LIFTS == 0u {
        return own;
    }
    let background = unpack_squares(sampling.background);
    let live = sampling.live_light / SQUARE_TO_LIGHT - background;
    let contrast = distance(own, background) / max(length(live), 1.0);
    // The lift fades as the contrast grows, but slowly enough that a denser block is always the stronger.
    return own + live * select(0.0, max(FLOOR - 0.5 * contrast, 0.0), (texel & OCCUPIED) != 0u);
}

@fragment
fn fragment(pixel: Pixel) -> @location(0) vec4f {
    let taps = taps_under(pixel);
    var sum = vec3f();
    #for y in TAPS
    #for x in TAPS
    sum += taps.shares[$x].x * taps.shares[$y].y * squares_of(texel_at(pixel, taps.texels[$x].x, taps.texels[$y].y));
    #end
    #end
    return vec4f(shown(max(sum, vec3f()) * SQUARE_TO_LIGHT), 1.0);
}
