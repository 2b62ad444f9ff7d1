// A stroke over the field, in pixels.
// Needs: LINE, ARROW, RING.

struct Mark {
    @location(0) start: vec2f,
    @location(1) end: vec2f,
    @location(2) light: vec3f,
    @location(3) opacity: f32,
    @location(4) kind: u32,
    @location(5) width: f32,
    // A ring's radius, or the length of an arrow's head.
    @location(6) size: f32,
}
