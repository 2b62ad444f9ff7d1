// Makes a mark of each link that crosses the picture. Each row of workgroups takes one stretch of cells.
// Needs: REACH, the most cells along an axis that a link is followed for.

struct ArrowStyle {
    light: vec3f,
    opacity: f32,
    target_size: vec2f,
    // Pixels along a cell's side.
    scale: f32,
    // What is left free at each end of an arrow, for the cell's letter.
    gap: f32,
    width: f32,
    // The length of an arrow's head.
    head: f32,
    // How many ends of wormholes there are.
    ends: u32,
}

// Cells of one world, which may reach across its wrapped edges. Only those in the slab are read.
struct SlabStretch {
    first: vec2u,
    count: vec2u,
    // The pixel in the middle of the first cell.
    pixel: vec2f,
    slab: u32,
}

// A wormhole's end, and the way across the map to the other, in cells. They are in order of place.
struct End {
    world: u32,
    y: u32,
    x: u32,
    jump_x: f32,
    jump_y: f32,
}

@group(0) @binding(0) var<uniform> style: ArrowStyle;
@group(0) @binding(1) var<storage> stretches: array<SlabStretch>;
@group(0) @binding(2) var<storage> slabs: array<Slab>;
@group(0) @binding(3) var<storage> cells: array<u32>;
@group(0) @binding(4) var<storage> ends: array<End>;
@group(0) @binding(5) var<storage, read_write> marks: array<Mark>;
@group(0) @binding(6) var<storage, read_write> draw: array<atomic<u32>, 4>;

fn longest(vector: vec2f) -> f32 {
    return max(abs(vector.x), abs(vector.y));
}

fn add_arrow(tail: vec2f, vector: vec2f) {
    if longest(vector) == 0.0 {
        return;
    }
    let cut = min(1.0, f32(REACH) / longest(vector));
    let gap = normalize(vector) * style.gap;
    let start = tail + gap;
    let end = tail + vector * cut * style.scale - gap;
    if any(max(start, end) < vec2f(-style.scale)) || any(min(start, end) > style.target_size + style.scale) {
        return;
    }
    let slot = atomicAdd(&draw[1], 1u);
    if slot >= arrayLength(&marks) {
        atomicSub(&draw[1], 1u);
        return;
    }
    let kind = select(LINE, ARROW, cut == 1.0);
    marks[slot] = Mark(start, end, style.light, style.opacity, kind, style.width, style.head);
}

// The index of the first end that does not come before this place.
fn find_end(world: u32, cell: vec2u) -> u32 {
    var low = 0u;
    var high = style.ends;
    while low < high {
        let middle = (low + high) / 2u;
        let end = ends[middle];
        let earlier_in_world = end.y < cell.y || (end.y == cell.y && end.x < cell.x);
        if end.world < world || (end.world == world && earlier_in_world) {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    return low;
}

@compute @workgroup_size(LANES)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let stretch = stretches[id.y];
    let slab = slabs[stretch.slab];
    let size = vec2u(slab.width, slab.height);
    for (var item = id.x; item < stretch.count.x * stretch.count.y; item += groups.x * LANES) {
        let offset = vec2u(item % stretch.count.x, item / stretch.count.x);
        let cell = (stretch.first + offset) % size;
        if cell.y - slab.top >= slab.rows {
            continue;
        }
        let link = row_offset(slab, cell.y) + link_offset(slab, cell.x);
        let first = unpack_vector(cells[link]);
        let tail = stretch.pixel + vec2f(offset) * style.scale;
        add_arrow(tail, vec2f(first));

        if LINK_WORDS == 2u && cells[link + 1u] != 0u {
            let near = vec2u(vec2i(cell + size) + first) % size;
            let index = find_end(slab.world, near);
            let end = ends[index];
            let far = vec2f(first) + vec2f(end.jump_x, end.jump_y);
            let second = vec2f(unpack_vector(cells[link + 1u] ^ SECOND_BIAS));
            let joined = index < style.ends && end.world == slab.world && all(vec2u(end.x, end.y) == near);
            if joined && max(longest(far), longest(far + second)) <= f32(REACH) {
                add_arrow(tail + far * style.scale, second);
            }
        }
    }
}
