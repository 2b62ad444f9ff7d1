// A pixel is the mean light of the texels under it.
// Needs: LIFTS, which is 1 if pixels that hold few live cells are made bright enough to see.

// The gain adds no more than this share of a live cell's contrast, so that a dense field keeps its texture.
const MOST_ADDED = 0.3;

// Light is in units of SQUARE_TO_LIGHT. `occupied` is the share of the pixel whose blocks hold any live cell.
fn lifted(light: vec3f, occupied: f32) -> vec3f {
    let background = unpack_squares(sampling.background);
    let live = sampling.live_light / SQUARE_TO_LIGHT - background;
    let contrast = distance(light, background) / max(length(live), 1.0);
    // The gain and the floor both fade as the contrast grows, but slowly enough that a denser pixel is the stronger.
    let extra = sampling.gain - 1.0;
    let gain = 1.0 + extra * max(1.0 - contrast, 0.0) / (1.0 + extra * contrast / MOST_ADDED);
    let lift = max(sampling.floor * occupied - 0.5 * gain * contrast, 0.0);
    return background + (light - background) * gain + live * lift;
}

@fragment
fn fragment(pixel: Pixel) -> @location(0) vec4f {
    let taps = taps_under(pixel);
    var sum = vec4f();
    #for y in TAPS
    #for x in TAPS
    let texel_$x$y = texel_at(pixel, taps.texels[$x].x, taps.texels[$y].y);
    sum += taps.shares[$x].x * taps.shares[$y].y * vec4f(unpack_squares(texel_$x$y), f32((texel_$x$y & OCCUPIED) != 0u));
    #end
    #end
    var light = sum.rgb;
    #if LIFTS
    light = lifted(light, sum.a);
    #end
    return vec4f(shown(max(light, vec3f()) * SQUARE_TO_LIGHT), 1.0);
}
