// Fills a level of the pyramid from the finer one, with one workgroup per stale tile. Both hold whole worlds.
// Where a block is larger than a tile, several workgroups store the same value.

@group(0) @binding(3) var<storage> stale: array<u32>;
@group(0) @binding(4) var sheet: texture_storage_2d<r32uint, write>;
@group(0) @binding(5) var<storage> finer_cutouts: array<Cutout>;
@group(0) @binding(6) var finer: texture_2d<u32>;

const HALF = BLOCK / 2u;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let tile = stale[group.x];
    let slab = slabs[tile_slabs[tile]];
    let cutout = cutouts[slab.world];
    let finer_cutout = finer_cutouts[slab.world];
    let texels = texels_of_tile(slab, tile);

    for (var item = lane; item < texels.count.x * texels.count.y; item += LANES) {
        let texel = texels.first + vec2u(item % texels.count.x, item / texels.count.x);
        // Each quarter counts for the cells that it has, which at a world's edge may be few or none.
        var sum = vec4f();
        var flags = 0u;
        #for q in 4
        {
            let quarter = 2u * texel + vec2u($qu & 1u, $qu >> 1u);
            let sides = vec2f(clamp(vec2i(world_size(slab)) - vec2i(quarter * HALF), vec2i(), vec2i(i32(HALF))));
            let stored = address(finer_cutout, min(quarter, finer_cutout.size - 1u));
            let fine = textureLoad(finer, sheet_position(stored), 0).r;
            sum += sides.x * sides.y * vec4f(unpack_light(fine), 1.0);
            flags |= fine & OCCUPIED;
        }
        #end
        textureStore(sheet, sheet_position(address(cutout, texel)), vec4u(pack_light(sum.rgb / sum.a) | flags));
    }
}
