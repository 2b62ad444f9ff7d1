// A pixel is the mean light of the texels under it.

@fragment
fn fragment(pixel: Pixel) -> @location(0) vec4f {
    let taps = taps_under(pixel);
    var sum = vec3f();
    #for y in TAPS
    #for x in TAPS
    sum += taps.shares[$x].x * taps.shares[$y].y * unpack_squares(texel_at(pixel, taps.texels[$x].x, taps.texels[$y].y));
    #end
    #end
    return vec4f(shown(sum * SQUARE_TO_LIGHT), 1.0);
}
