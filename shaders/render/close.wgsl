// Cells that are large enough for stripes, wells' marks, icons, letters and a grid. The sheet holds their shades, or if
// AGES is 1, their places in `age_colours`.
// Needs: STATES, BACKGROUND, LABELS_ACROSS; LETTERS, ICONS and AGES (each 0 or 1); and `cells_under`, from squares.wgsl or
// hexagons.wgsl.

// For each shade, as packed light: its plain colour, the two colours of its pattern, and its letter's.
@group(0) @binding(3) var styles: texture_2d<u32>;
// A square for each state, with its letter.
@group(0) @binding(4) var labels: texture_2d<f32>;
@group(0) @binding(5) var smooth_sampler: sampler;
#if ICONS
// A square for each state, with its icon: light of its own, and the share of the cell's light that is added to that.
@group(0) @binding(6) var icons: texture_2d<f32>;
#end
#if AGES
@group(0) @binding(7) var age_colours: texture_2d<u32>;
#end

// The cells under a pixel. Only the one that has the most of the pixel is decorated.
struct Cells {
    // The mean over all of them.
    light: vec3f,
    // That one cell's texel, and its share of the pixel.
    texel: u32,
    share: f32,
    // Where the pixel is in that cell, from 0 to 1: along the map's axes, and along axes at right angles.
    inside: vec2f,
    upright: vec2f,
    // How much of the pixel the grid's lines cover.
    lines: f32,
}

fn shade_of(texel: u32) -> u32 {
    return select(texel, select(0u, texel & SHADE_BITS, (texel & ALIVE) != 0u) ^ BACKGROUND, AGES == 1u);
}

fn light_of(texel: u32) -> vec3f {
    var packed = style_of(shade_of(texel)).x;
    #if AGES
    packed = textureLoad(age_colours, vec2u(texel % COLUMNS, texel / COLUMNS), 0).r;
    #end
    return unpack_light(packed);
}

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

#if ICONS
fn with_icon(light: vec3f, state: u32, inside: vec2f) -> vec3f {
    let side = f32(textureDimensions(icons).x / LABELS_ACROSS);
    // An icon's own pixels keep their sharp edges however far it is magnified.
    let between = clamp(inside * side - 0.5, vec2f(), vec2f(side - 1.0));
    let sharp = floor(between) + saturate((fract(between) - 0.5) * max(1.0 / (side * sampling.step.x), 1.0) + 0.5);
    let square = vec2f(vec2u(state % LABELS_ACROSS, state / LABELS_ACROSS));
    let icon = textureSampleLevel(icons, smooth_sampler, (square + (sharp + 0.5) / side) / f32(LABELS_ACROSS), 0.0);
    return icon.rgb + icon.a * light;
}
#end

fn with_grid(light: vec3f, lines: f32) -> vec3f {
    let brightness = dot(light, vec3f(0.2126, 0.7152, 0.0722));
    let line = select(light * 0.25, light + select(0.025, 0.09, lines > 0.3), brightness < 0.03);
    return mix(light, line, lines * sampling.grid);
}

@fragment
fn fragment(pixel: Pixel) -> @location(0) vec4f {
    let cells = cells_under(pixel);
    let shade = shade_of(cells.texel);
    let style = style_of(shade);
    let pattern = select(stripes(cells.upright), well_mark(cells.upright), shade >= STATES);
    let patterned = mix(unpack_light(style.y), unpack_light(style.z), pattern);
    var light = cells.light + (patterned - unpack_light(style.x)) * sampling.patterns * cells.share;
    #if ICONS
    let own = light_of(cells.texel);
    let change = with_icon(own, shade % STATES, cells.inside) - own;
    light += change * select(sampling.icons * cells.share, 0.0, shade == BACKGROUND);
    #end

    light = with_grid(light, cells.lines);
    if LETTERS == 1u {
        // Text is mixed as square roots of light, or thin strokes of light on dark would look too thick.
        let ink = letter(shade % STATES, cells.upright) * sampling.letters;
        let roots = mix(sqrt(max(light, vec3f())), sqrt(unpack_light(style.w)), ink);
        light = roots * roots;
    }
    return vec4f(shown(max(light, vec3f())), 1.0);
}
