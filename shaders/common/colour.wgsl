// Colours are amounts of light, which can be averaged, until the moment that they are shown.
// src/colour/space.rs packs and unpacks light in the same way.

// Each part keeps ten bits of its square root. That is fine enough to give back any sRGB colour, and takes only
// one multiplication to undo. The two highest bits are left free.
fn pack_light(light: vec3f) -> u32 {
    let roots = vec3u(sqrt(saturate(light)) * 1023.0 + 0.5);
    return roots.r | (roots.g << 10u) | (roots.b << 20u);
}

fn unpack_light(word: u32) -> vec3f {
    return unpack_squares(word) * SQUARE_TO_LIGHT;
}

const SQUARE_TO_LIGHT = 1.0 / (1023.0 * 1023.0);

// Light in units of SQUARE_TO_LIGHT, for sums that scale only once.
fn unpack_squares(word: u32) -> vec3f {
    let roots = vec3f(vec3i(vec3u(word & 1023u, (word >> 10u) & 1023u, (word >> 20u) & 1023u)));
    return roots * roots;
}
