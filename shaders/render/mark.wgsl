// A stroke over the field, in pixels.
// Needs: LINE, ARROW, RING.

struct Mark {
    start: vec2f,
    end: vec2f,
    light: vec3f,
    opacity: f32,
    kind: u32,
    width: f32,
    // A ring's radius, or the length of an arrow's head.
    size: f32,
}
