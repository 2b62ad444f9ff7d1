// What every pass that draws rectangles into a picture shares.
// Needs: ENCODE, which is 1 unless the target's format takes light.

fn shown(light: vec3f) -> vec3f {
    if ENCODE == 0u {
        return light;
    }
    return select(1.055 * pow(light, vec3f(1.0 / 2.4)) - 0.055, 12.92 * light, light < vec3f(0.0031308));
}

// A corner of the unit square, drawn as a strip of four vertices.
fn square_corner(vertex: u32) -> vec2f {
    return vec2f(vec2u(vertex & 1u, vertex >> 1u));
}

fn clip_position(pixel: vec2f, target_size: vec2f) -> vec4f {
    return vec4f((pixel / target_size * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0);
}
