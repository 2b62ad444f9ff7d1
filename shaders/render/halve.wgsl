// Fills a level of the pyramid from the finer one: a workgroup a stale tile. Both hold whole worlds.
// Where a block is larger than a tile, several workgroups store the same value.

@group(0) @binding(3) var<storage> stale: array<u32>;
@group(0) @binding(4) var sheet: texture_storage_2d<r32uint, write>;
@group(0) @binding(5) var<storage> finer_windows: array<Window>;
@group(0) @binding(6) var finer: texture_2d<u32>;

const HALF = BLOCK / 2u;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let tile = stale[group.x];
    let slab = slabs[tile_slabs[tile]];
    let window = windows[slab.world];
    let finer_window = finer_windows[slab.world];
    let texels = footing(slab, tile);

    for (var item = lane; item < texels.count.x * texels.count.y; item += LANES) {
        let texel = texels.first + vec2u(item % texels.count.x, item / texels.count.x);
        // Each quarter counts for the cells that it has, which at a world's edge may be few or none.
        var sum = vec4f();
        #for q in 4
        {
            let quarter = 2u * texel + vec2u($qu & 1u, $qu >> 1u);
            let sides = vec2f(clamp(vec2i(world_size(slab)) - vec2i(quarter * HALF), vec2i(), vec2i(i32(HALF))));
            let stored = address(finer_window, min(quarter, finer_window.size - 1u));
            sum += sides.x * sides.y * vec4f(unpack_light(textureLoad(finer, sheet_position(stored), 0).r), 1.0);
        }
        #end
        textureStore(sheet, sheet_position(address(window, texel)), vec4u(pack_light(sum.rgb / sum.a)));
    }
}
