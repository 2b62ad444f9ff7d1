// Cells that are large enough for stripes, wells' marks, letters and a grid. The sheet holds their shades.
// Needs: STATES, LABELS_ACROSS, LETTERS (0 or 1).

// For each shade, as packed light: its plain colour, the two colours of its pattern, and its letter's.
@group(0) @binding(3) var styles: texture_2d<u32>;
// A square for each state, with its letter.
@group(0) @binding(4) var labels: texture_2d<f32>;
@group(0) @binding(5) var smooth_sampler: sampler;

fn style_of(shade: u32) -> vec4u {
    return textureLoad(styles, vec2u(shade, 0u), 0);
}

// How much of a pixel lies within a shape whose edge is `depth` cells away.
fn coverage(depth: f32) -> f32 {
    return saturate(depth / sampling.step.x + 0.5);
}

fn stripes(inside: vec2f) -> f32 {
    return coverage((abs(fract((inside.x + inside.y) * 2.0) - 0.5) - 0.25) * 0.354);
}

fn well_mark(inside: vec2f) -> f32 {
    let from_middle = abs(inside - 0.5);
    return coverage((0.085 - abs(from_middle.x + from_middle.y - 0.36)) * 0.707);
}

fn letter(state: u32, inside: vec2f) -> f32 {
    let square = vec2f(vec2u(state % LABELS_ACROSS, state / LABELS_ACROSS));
    let ink = textureSampleLevel(labels, smooth_sampler, (square + inside) / f32(LABELS_ACROSS), 0.0).r;
    // A letter that is magnified gets its sharp edge back.
    let magnification = f32(LABELS_ACROSS) / (f32(textureDimensions(labels).x) * sampling.step.x);
    return saturate((ink - 0.5) * max(magnification, 1.0) + 0.5);
}

// Lines lie along each cell's right and bottom, and are stronger at the world's wrapped edges.
fn with_grid(light: vec3f, inside: vec2f, at_edge: vec2<bool>) -> vec3f {
    let lines = saturate(1.5 - (1.0 - inside) / sampling.step) * select(vec2f(0.3), vec2f(0.85), at_edge);
    let brightness = dot(light, vec3f(0.2126, 0.7152, 0.0722));
    let line = select(light * 0.25, light + select(0.025, 0.09, max(lines.x, lines.y) > 0.3), brightness < 0.03);
    return mix(light, line, max(lines.x, lines.y) * sampling.grid);
}

@fragment
fn fragment(pixel: Pixel) -> @location(0) vec4f {
    let taps = taps_under(pixel);
    var light = vec3f();
    #for y in TAPS
    #for x in TAPS
    let shade_$x$y = texel_at(pixel, taps.texels[$x].x, taps.texels[$y].y);
    light += taps.shares[$x].x * taps.shares[$y].y * unpack_light(style_of(shade_$x$y).x);
    #end
    #end

    // Only the cell with the most of the pixel is decorated.
    let share = max(taps.shares[0], 1.0 - taps.shares[0]);
    let cell = select(taps.texels[0], taps.texels[1], taps.shares[0] < vec2f(0.5));
    let inside = saturate(taps.start + 0.5 * sampling.footprint - taps.texels[0] - step(taps.shares[0], vec2f(0.4999)));
    let shade = texel_at(pixel, cell.x, cell.y);
    let style = style_of(shade);
    let pattern = select(stripes(inside), well_mark(inside), shade >= STATES);
    let patterned = mix(unpack_light(style.y), unpack_light(style.z), pattern);
    light += (patterned - unpack_light(style.x)) * sampling.patterns * share.x * share.y;

    light = with_grid(light, inside, cell == pixel.seam);
    if LETTERS == 1u {
        // Text is mixed as square roots of light, or thin strokes of light on dark would look too thick.
        let ink = letter(shade % STATES, inside) * sampling.letters;
        let roots = mix(sqrt(max(light, vec3f())), sqrt(unpack_light(style.w)), ink);
        light = roots * roots;
    }
    return vec4f(shown(max(light, vec3f())), 1.0);
}
