// Draws marks. All outlines are drawn before all cores, so that the order of the marks does not matter.
// Needs: OUTLINE (0 or 1).

struct MarkStyle {
    outline: vec3f,
    target_size: vec2f,
    // Marks are drawn only where a point lies in the unit square. It is `clip_start` at the target's corner, and moves by
    // the other two with each pixel.
    clip_start: vec2f,
    clip_across: vec2f,
    clip_down: vec2f,
}

@group(0) @binding(0) var<uniform> style: MarkStyle;

struct Pixel {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) start_and_direction: vec4f,
    // Its length, half its width, and its size.
    @location(1) @interpolate(flat) measures: vec3f,
    @location(2) @interpolate(flat) colour: vec4f,
    @location(3) @interpolate(flat) kind: u32,
}

// Half the width of an arrow's head, for each pixel of its length.
const BARB = 0.42;

fn rim(half_width: f32) -> f32 {
    return f32(OUTLINE) * (0.6 + 0.5 * half_width);
}

@vertex
fn vertex(@builtin(vertex_index) vertex: u32, mark: Mark) -> Pixel {
    let span = distance(mark.start, mark.end);
    let direction = select(vec2f(1.0, 0.0), (mark.end - mark.start) / span, span > 0.0);
    let half_width = mark.width / 2.0;
    let reach = mark.size * select(BARB, 1.0, mark.kind == RING) + 2.0 * (half_width + rim(half_width)) + 1.0;
    let local = mix(vec2f(-reach), vec2f(span + reach, reach), square_corner(vertex));
    let pixel = mark.start + local.x * direction + local.y * vec2f(-direction.y, direction.x);
    let outline = vec4f(shown(style.outline), 0.75 * mark.opacity);
    return Pixel(
        clip_position(pixel, style.target_size),
        vec4f(mark.start, direction),
        vec3f(span, half_width, mark.size),
        select(vec4f(shown(mark.light), mark.opacity), outline, OUTLINE == 1u),
        mark.kind,
    );
}

@fragment
fn fragment(pixel: Pixel) -> @location(0) vec4f {
    let span = pixel.measures.x;
    let half_width = pixel.measures.y;
    let size = pixel.measures.z;
    let direction = pixel.start_and_direction.zw;
    let offset = pixel.position.xy - pixel.start_and_direction.xy;
    let along = dot(offset, direction);
    let aside = abs(offset.y * direction.x - offset.x * direction.y);

    let neck = span - select(0.0, size, pixel.kind == ARROW);
    var outside = length(vec2f(along - clamp(along, 0.0, max(neck, 0.0)), aside)) - half_width;
    if pixel.kind == ARROW {
        let head = max(neck - along, (aside - (span - along) * BARB) * inverseSqrt(1.0 + BARB * BARB));
        outside = min(outside, head);
    } else if pixel.kind == RING {
        outside = abs(length(offset) - size) - half_width;
    }
    let point = style.clip_start + pixel.position.x * style.clip_across + pixel.position.y * style.clip_down;
    let coverage = select(0.0, saturate(0.5 + rim(half_width) - outside), all(point == saturate(point)));
    return vec4f(pixel.colour.rgb, pixel.colour.a * coverage);
}
