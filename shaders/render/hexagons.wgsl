// The hexagonal cells under a pixel, for close.wgsl. Each row lies half a cell to the left of the one above, and a point
// belongs to the cell whose middle is nearest.

fn unslanted(offset: vec2f) -> vec2f {
    return vec2f(offset.x - 0.5 * offset.y, 0.8660254 * offset.y);
}

fn cells_under(pixel: Pixel) -> Cells {
    // The point is counted from the middle of a cell. It lies in a triangle of three middles.
    let point = taps_under(pixel).start + 0.5 * sampling.footprint - 0.5;
    let within = fract(point);
    let middles = array(vec2f(), select(vec2f(0.0, 1.0), vec2f(1.0, 0.0), within.x > within.y), vec2f(1.0));
    var squares: vec3f;
    #for i in 3
    squares[$i] = dot(unslanted(within - middles[$i]), unslanted(within - middles[$i]));
    #end
    // How many pixels the point is inside each cell's sides with the other two.
    let to_next = (squares.yzx - squares) / (2.0 * sampling.step.x);
    let to_last = (squares.zxy - squares) / (2.0 * sampling.step.x);
    let weights = saturate(0.5 + to_next) * saturate(0.5 + to_last);
    let shares = weights / (weights.x + weights.y + weights.z);

    var cells = Cells();
    #for i in 3
    {
        let cell = floor(point) + middles[$i];
        let wrapped = cell - floor((cell + 0.5) / pixel.period) * pixel.period;
        let texel = texel_at(pixel, wrapped.x, wrapped.y);
        cells.light += shares[$i] * light_of(texel);
        if shares[$i] > cells.share {
            let offset = within - middles[$i];
            let lines = 0.3 * saturate(1.0 - min(to_next[$i], to_last[$i]));
            cells = Cells(cells.light, texel, shares[$i], saturate(offset + 0.5), saturate(unslanted(offset) + 0.5), lines);
        }
    }
    #end
    return cells;
}
