// Worlds as flat parallelograms, and which texels of a sheet lie under each pixel. Lengths are in texels.
// Needs: TAPS, the most texels that a pixel's footprint touches along an axis: 1, 2 or 3; and WRAPS, which is 1
// if the worlds are tori.

struct Sampling {
    // What stands for cells that are too few to see.
    live_light: vec3f,
    // The texel for all that lies outside a world which does not wrap.
    background: u32,
    target_size: vec2f,
    // The way from a pixel to the next one across, and to the next one down.
    across: vec2f,
    down: vec2f,
    // A pixel's size.
    step: vec2f,
    // The box that a pixel averages.
    footprint: vec2f,
    // How strongly each decoration of a close cell shows, from 0 to 1.
    patterns: f32,
    grid: f32,
    letters: f32,
    icons: f32,
    // `Lift` in src/render/context.rs describes these.
    gain: f32,
    floor: f32,
}

// A world in the picture. It repeats where the pane is larger than it.
struct Pane {
    // In pixels: a corner, and the two sides that begin there.
    @location(0) corner: vec2f,
    @location(1) top: vec2f,
    @location(2) left: vec2f,
    // Where a footprint that is centred on `corner` begins, from the corner of the world's cutout.
    @location(3) start: vec2f,
    // The world's size. If that is no whole number, its last texel is narrow.
    @location(4) period: vec2f,
    // That last texel, from the corner of the cutout.
    @location(5) seam: vec2f,
    // Whole texels that are added to `start`, in a world that does not wrap.
    @location(6) shift: vec2i,
    // The cutout's size, and where it begins in the sheet.
    @location(7) size: vec2u,
    @location(8) offset: u32,
}

struct Pixel {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) start: vec2f,
    @location(1) @interpolate(flat) period: vec2f,
    @location(2) @interpolate(flat) seam: vec2f,
    @location(3) @interpolate(flat) size_and_offset: vec3u,
    @location(4) @interpolate(flat) shift: vec2i,
}

@group(0) @binding(0) var<uniform> sampling: Sampling;
@group(0) @binding(2) var sheet: texture_2d<u32>;

@vertex
fn vertex(@builtin(vertex_index) vertex: u32, pane: Pane) -> Pixel {
    let unit = square_corner(vertex);
    let position = clip_position(pane.corner + unit.x * pane.top + unit.y * pane.left, sampling.target_size);
    let start = pane.start - pane.corner.x * sampling.across - pane.corner.y * sampling.down;
    return Pixel(position, start, pane.period, pane.seam, vec3u(pane.size, pane.offset), pane.shift);
}

// Along each axis, the texels under a footprint and the share of it that each has.
struct Taps {
    start: vec2f,
    texels: array<vec2f, 3>,
    shares: array<vec2f, 3>,
}

fn taps_under(pixel: Pixel) -> Taps {
    let unwrapped = pixel.start + pixel.position.x * sampling.across + pixel.position.y * sampling.down;
    let start = max(unwrapped - floor(unwrapped / pixel.period) * pixel.period, vec2f());
    let count = ceil(pixel.period);
    let lack = count - pixel.period;

    let first = min(floor(start + select(vec2f(), lack, start >= pixel.seam + 1.0 - lack)), count - 1.0);
    let second = select(first + 1.0, vec2f(), first + 1.0 >= count);
    let third = select(second + 1.0, vec2f(), second + 1.0 >= count);

    let first_end = first + 1.0 - select(vec2f(), lack, first >= pixel.seam);
    let second_width = 1.0 - select(vec2f(), lack, second == pixel.seam);
    let first_share = select(saturate((first_end - start) / sampling.footprint), vec2f(1.0), TAPS == 1u);
    let second_share = select(min(1.0 - first_share, second_width / sampling.footprint), 1.0 - first_share, TAPS == 2u);
    return Taps(start, array(first, second, third), array(first_share, second_share, 1.0 - first_share - second_share));
}

fn texel_at(pixel: Pixel, x: f32, y: f32) -> u32 {
    let size = pixel.size_and_offset.xy;
    let local = bitcast<vec2u>(vec2i(vec2f(x, y)) + select(pixel.shift, vec2i(), WRAPS == 1u));
    let texel = textureLoad(sheet, sheet_position(pixel.size_and_offset.z + local.y * size.x + local.x), 0).r;
    return select(sampling.background, texel, WRAPS == 1u || all(local < size));
}
