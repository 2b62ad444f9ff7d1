// The square cells under a pixel, for close.wgsl.

fn cells_under(pixel: Pixel) -> Cells {
    let taps = taps_under(pixel);
    var light = vec3f();
    #for y in TAPS
    #for x in TAPS
    light += taps.shares[$x].x * taps.shares[$y].y * light_of(texel_at(pixel, taps.texels[$x].x, taps.texels[$y].y));
    #end
    #end

    let share = max(taps.shares[0], 1.0 - taps.shares[0]);
    let cell = select(taps.texels[0], taps.texels[1], taps.shares[0] < vec2f(0.5));
    let inside = saturate(taps.start + 0.5 * sampling.footprint - taps.texels[0] - step(taps.shares[0], vec2f(0.4999)));
    // Lines lie along each cell's right and bottom, and are stronger at the world's wrapped edges.
    let lines = saturate(1.5 - (1.0 - inside) / sampling.step) * select(vec2f(0.3), vec2f(0.85), cell == pixel.seam);
    return Cells(light, texel_at(pixel, cell.x, cell.y), share.x * share.y, inside, inside, max(lines.x, lines.y));
}
