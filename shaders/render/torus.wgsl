// A ring with a world for its skin, found by marching a ray from each pixel. src/render/orbit.rs describes it.

struct Ring {
    eye: vec3f,
    tube: f32,
    right: vec3f,
    focal_length: f32,
    down: vec3f,
    upright: f32,
    forward: vec3f,
    backdrop: vec3f,
    rim: vec3f,
    middle: vec2f,
    slide: vec2f,
}

@group(0) @binding(0) var<uniform> torus: Ring;
@group(0) @binding(1) var skin: texture_2d<f32>;
@group(0) @binding(2) var skin_sampler: sampler;

const TAU = 6.2831853;

@vertex
fn vertex(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return clip_position(square_corner(vertex), vec2f(1.0));
}

// A point as seen from the middle of the tube: outward from the axis, and along it.
fn in_tube(point: vec3f) -> vec2f {
    return vec2f(length(point.xy) - (1.0 - torus.tube), point.z);
}

fn clearance(ray: vec3f, travelled: f32) -> f32 {
    return length(in_tube(torus.eye + travelled * ray)) - torus.tube;
}

struct Hit {
    // Negative if the ray meets nothing.
    travelled: f32,
    // How much of the pixel is covered by an edge that the ray just missed.
    grazed: f32,
}

fn march(ray: vec3f, pixel_width: f32) -> Hit {
    // Each stride goes a little further than is safe, by a chord that cuts less than a pixel into the tube.
    // Otherwise a ray that grazes the ring would take hundreds of strides.
    let chord = sqrt(pixel_width * torus.tube);
    let nearest = -dot(torus.eye, ray);
    let half_span = sqrt(max(nearest * nearest - dot(torus.eye, torus.eye) + 1.03, 0.0));
    // Each of these is a distance along the ray, and the clearance there.
    var outer = vec2f(nearest - half_span, clearance(ray, nearest - half_span));
    var inner = outer;
    var grazed = 0.0;
    while inner.y > 0.0 && inner.x < nearest + half_span {
        outer = inner;
        let travelled = outer.x + outer.y + chord;
        inner = vec2f(travelled, clearance(ray, travelled));
        grazed = max(grazed, select(0.0, 1.0 - outer.y / (1.4 * pixel_width), inner.y > outer.y));
    }
    let met = inner.y <= 0.0;
    var surface = 0.0;
    #for i in 3
    {
        surface = mix(outer.x, inner.x, saturate(outer.y / max(outer.y - inner.y, 1e-9)));
        let probe = vec2f(surface, clearance(ray, surface));
        outer = select(outer, probe, probe.y > 0.0);
        inner = select(probe, inner, probe.y > 0.0);
    }
    #end
    return Hit(select(-1.0, surface, met), grazed);
}

// Turns round the ring and round the tube, as shares of the world's width and height.
fn on_skin(turns: vec2f) -> vec2f {
    return select(turns, vec2f(-turns.y, turns.x), torus.upright == 1.0);
}

fn from_eye(right: f32, up: f32, back: f32) -> vec3f {
    return normalize(right * torus.right - up * torus.down - back * torus.forward);
}

fn surface_light(ray: vec3f, travelled: f32) -> vec3f {
    let point = torus.eye + travelled * ray;
    let outward = vec3f(normalize(point.xy), 0.0);
    let lean = normalize(in_tube(point));
    let normal = lean.x * outward + vec3f(0.0, 0.0, lean.y);
    let facing = max(-dot(normal, ray), 0.02);

    // How far the next pixel moves over the skin decides how much of it this one averages.
    let round_ring = vec3f(-outward.y, outward.x, 0.0) / (TAU * length(point.xy));
    let round_tube = (lean.y * outward - vec3f(0.0, 0.0, lean.x)) / (TAU * torus.tube);
    let spread = travelled / torus.focal_length;
    let across = (torus.right + ray * dot(normal, torus.right) / facing) * spread;
    let down = (torus.down + ray * dot(normal, torus.down) / facing) * spread;
    let colour = textureSampleGrad(
        skin,
        skin_sampler,
        on_skin(torus.slide + vec2f(atan2(point.y, point.x), -atan2(lean.y, lean.x)) / TAU),
        on_skin(vec2f(dot(across, round_ring), dot(across, round_tube))),
        on_skin(vec2f(dot(down, round_ring), dot(down, round_tube))),
    ).rgb;

    let lamp = from_eye(-0.5, 0.7, 0.6);
    let lit = saturate(dot(normal, lamp) * 0.72 + 0.28);
    let openness = 1.0 - 0.5 * smoothstep(0.2, 1.0, -lean.x);
    let gloss = saturate(dot(normal, normalize(lamp - ray)));
    let shine = 0.16 * pow(gloss, 140.0) + 0.022 * pow(gloss, 10.0);
    let body = (colour + vec3f(0.004, 0.005, 0.012)) * (0.16 + 1.0 * lit * lit) * openness + shine * openness;
    return mix(body, torus.rim, pow(1.0 - min(facing, 0.999), 4.5));
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let slope = (position.xy - torus.middle) / torus.focal_length;
    let ray = normalize(torus.forward + slope.x * torus.right + slope.y * torus.down);
    let hit = march(ray, length(torus.eye) / torus.focal_length);
    var light = torus.backdrop * (1.0 - 0.45 * smoothstep(0.0, 0.75, length(slope)));
    if hit.travelled > 0.0 {
        light = surface_light(ray, hit.travelled);
    }
    // Half a level of noise keeps the slow gradients from showing bands.
    let noise = fract(dot(floor(position.xy - torus.middle), vec2f(0.75487766, 0.56984029))) - 0.5;
    light = mix(light, torus.rim, hit.grazed);
    return vec4f(shown(saturate(light + noise * 0.007 * sqrt(light))), 1.0);
}
