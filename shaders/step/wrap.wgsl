// Repeats each side edge of a row past the other, for one row of tiles in each workgroup.
// `wrap_sides` in src/field/packing.rs is its twin.

struct Band {
    slab: u32,
    top: u32,
}

@group(0) @binding(0) var<storage> slabs: array<Slab>;
@group(0) @binding(1) var<storage> bands: array<Band>;
@group(0) @binding(2) var<storage, read_write> field: array<u32>;

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let band = bands[group.x];
    let slab = slabs[band.slab];
    let last = (slab.width - 1u) / 32u;
    let spare = (0u - slab.width) % 32u;
    // Shifts by 32 - spare are done in two, since one by 32 would be one by 0.
    let rest = 31u - spare;
    for (var index = thread; index < min(TILE_ROWS, slab.height - band.top) * STATE_PLANES; index += GROUP) {
        let plane = row_offset(slab, band.top + index / STATE_PLANES) + index % STATE_PLANES * slab.pitch;
        let own = field[plane + last] & (0xffffffffu >> spare);
        let before = select(0u, field[plane + max(last, 1u) - 1u], last > 0u);
        var head = select(own, field[plane], last > 0u);
        var tail = (own << spare) | ((before >> rest) >> 1u);
        for (var period = slab.width; period < 32u; period *= 2u) {
            head |= head << period;
            tail |= tail >> period;
        }
        field[plane + last] = own | ((head << rest) << 1u);
        field[plane + last + 1u] = head >> spare;
        field[plane + slab.pitch - 1u] = tail;
    }
}
