// Text on a rounded plate.

struct Plate {
    light: vec3f,
    opacity: f32,
    ink: vec3f,
    radius: f32,
    corner: vec2f,
    target_size: vec2f,
}

@group(0) @binding(0) var<uniform> plate: Plate;
@group(0) @binding(1) var text: texture_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return clip_position(plate.corner + square_corner(vertex) * vec2f(textureDimensions(text)), plate.target_size);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let local = position.xy - plate.corner;
    let half_size = vec2f(textureDimensions(text)) / 2.0;
    let outside = length(max(abs(local - half_size) - half_size + plate.radius, vec2f())) - plate.radius;
    let ink = textureLoad(text, vec2u(local), 0).r;
    return vec4f(mix(shown(plate.light), shown(plate.ink), ink), plate.opacity * mix(0.88, 1.0, ink) * saturate(0.5 - outside));
}
