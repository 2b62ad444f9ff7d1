// The plain pulse rule as one would first write it: one word per cell, one cell per invocation, one step per dispatch.
// It is the baseline that the tuned kernel is measured against. A cell holds its number as in files.

@group(0) @binding(0) var<storage> old_cells: array<u32>;
@group(0) @binding(1) var<storage, read_write> new_cells: array<u32>;

const DARK: u32 = 128u;
const LIT: u32 = 192u;

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= WIDTH {
        return;
    }
    let columns = vec3u(select(id.x, WIDTH, id.x == 0u) - 1u, id.x, select(id.x + 1u, 0u, id.x + 1u == WIDTH));
    let rows = vec3u(select(id.y, HEIGHT, id.y == 0u) - 1u, id.y, select(id.y + 1u, 0u, id.y + 1u == HEIGHT)) * WIDTH;
    let cell = old_cells[rows.y + columns.y];
    var lit = 0u;
    var alike = 0u;
    #for row in 3
    #for column in 3
    if $row != 1 || $column != 1 {
        let neighbour = old_cells[rows[$row] + columns[$column]];
        lit += u32(neighbour == LIT);
        alike += u32(neighbour == cell);
    }
    #end
    #end
    let exposure = cell + 16u * lit;
    let as_null = select(exposure, LIT, exposure >= 128u);
    let as_pulser = select(cell ^ (DARK ^ LIT), 0u, alike == 8u);
    new_cells[rows.y + columns.y] = select(as_null, as_pulser, cell >= DARK);
}
