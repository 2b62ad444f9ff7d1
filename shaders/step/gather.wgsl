// Copies out the words of some blocks of 32 cells, a block in each invocation.

struct Block {
    first_plane: u32,
    pitch: u32,
    links: u32,
}

struct Blocks {
    count: u32,
    entries: array<Block>,
}

@group(0) @binding(0) var<storage> blocks: Blocks;
@group(0) @binding(1) var<storage> field: array<u32>;
@group(0) @binding(2) var<storage, read_write> gathered: array<u32>;

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= blocks.count {
        return;
    }
    let block = blocks.entries[id.x];
    let first = id.x * (PLANES + 32u * LINK_WORDS);
    #for plane in PLANES
    gathered[first + $plane] = field[block.first_plane + $plane * block.pitch];
    #end
    for (var word = 0u; word < 32u * LINK_WORDS; word++) {
        gathered[first + PLANES + word] = field[block.links + word];
    }
}
