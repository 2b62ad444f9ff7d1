// Blurs a small picture across and then down, and lays the result over the large one.
// Needs: STAGE, which is ACROSS for the first of those and OVER for the last.

struct Halo {
    // The light of an empty cell.
    ground: vec3f,
    strength: f32,
    // Where the target begins in the whole picture, in pixels, and a pixel's share of that picture.
    corner: vec2f,
    step: vec2f,
    // 1 if live cells are brighter than the ground, and -1 if they are ink on it.
    direction: f32,
}

@group(0) @binding(0) var<uniform> halo: Halo;
@group(0) @binding(1) var source: texture_2d<f32>;
@group(0) @binding(2) var smooth_sampler: sampler;

@vertex
fn vertex(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return clip_position(square_corner(vertex), vec2f(1.0));
}

// How far the light at a point stands out from the ground.
fn excess(point: vec2f) -> vec3f {
    let light = textureSampleLevel(source, smooth_sampler, point, 0.0).rgb;
    return select(light, max((light - halo.ground) * halo.direction, vec3f()), STAGE == ACROSS);
}

// A narrow bell and a wide one together, as around a lamp. Each sample lies between two texels, and takes in both.
fn blurred(point: vec2f, texel: vec2f) -> vec3f {
    var sum = vec4f();
    #for i in 7
    {
        let far = 2.0 * f32($i) + 0.5;
        let weight = exp(-far * far / 16.0) + 0.3 * exp(-far * far / 55.0);
        sum += weight * vec4f(excess(point + far * texel) + excess(point - far * texel), 2.0);
    }
    #end
    return sum.rgb / sum.a;
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let point = (halo.corner + position.xy) * halo.step;
    if STAGE != OVER {
        return vec4f(blurred(point, halo.step * select(vec2f(0.0, 1.0), vec2f(1.0, 0.0), STAGE == ACROSS)), 1.0);
    }
    // The pixel is drawn towards the glow's colour at full strength. Faint glows count for more than their light, and
    // dense ones level off, so that a crowded field keeps its detail.
    let glow = excess(point);
    let amount = max(max(glow.r, glow.g), max(glow.b, 1e-6));
    let colour = saturate(halo.ground + halo.direction * glow / amount);
    return vec4f(shown(colour), halo.strength * 0.55 * amount / (amount + 0.07));
}
