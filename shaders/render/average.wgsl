// Fills a sheet from the field. Each workgroup takes a stale tile, and each invocation the blocks across one word.
//
// Cells are not decoded one by one. The bits of GROUP neighbours, from all planes, index a table of their mean
// light. If SHADES is 1, blocks are single cells, and the table and the sheet hold their shades instead.
// Needs: GROUP, GROUPS_IN_BLOCK, BLOCKS_IN_WORD, SHADES, TABLE_WIDTH; EMPTY_CODE, with which every code is XORed as it
// is read; and STRADDLES, which is 1 if the rows of some block lie in two slabs.

@group(0) @binding(3) var<storage> stale: array<u32>;
@group(0) @binding(4) var sheet: texture_storage_2d<r32uint, write>;
@group(0) @binding(5) var<storage> cells: array<u32>;
@group(0) @binding(6) var means: texture_2d<u32>;
@group(0) @binding(7) var<storage> cells_above: array<u32>;
@group(0) @binding(8) var<storage> cells_below: array<u32>;

// One word of one plane. The row may belong to the slab before or after this one, since ghost rows may be stale.
fn plane_word(slab: Slab, index: u32, y: u32, plane: u32, word: u32) -> u32 {
    if STRADDLES == 1u && y - slab.top >= slab.rows {
        let neighbour = slabs[select(index + 1u, index - 1u, y < slab.top)];
        let at = row_offset(neighbour, y) + plane * neighbour.pitch + word;
        if y < slab.top {
            return cells_above[at];
        }
        return cells_below[at];
    }
    return cells[row_offset(slab, y) + plane * slab.pitch + word];
}

fn mean_of(index: u32) -> vec3u {
    return textureLoad(means, vec2u(index % TABLE_WIDTH, index / TABLE_WIDTH), 0).rgb;
}

fn group_index(planes: array<u32, PLANES>, first_cell: u32) -> u32 {
    var index = 0u;
    #for p in PLANES
    index |= ((planes[$p] >> first_cell) & ((1u << GROUP) - 1u)) << ($pu * GROUP);
    #end
    return index;
}

// Cells past the world's right edge were summed as background, and are taken out again.
fn texel_of(sum: vec3u, background: vec3f, columns: u32, rows: u32) -> u32 {
    if SHADES == 1u {
        return sum.r;
    }
    let own = vec3f(vec3i(sum * GROUP)) - background * f32(i32((BLOCK - columns) * rows));
    return pack_light(own * (1.0 / (65535.0 * f32(i32(columns * rows)))));
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let tile = stale[group.x];
    let slab_index = tile_slabs[tile];
    let slab = slabs[slab_index];
    let cutout = cutouts[slab.world];
    let texels = texels_of_tile(slab, tile);
    let words = (texels.count.x + BLOCKS_IN_WORD - 1u) / BLOCKS_IN_WORD;
    let background = vec3f(mean_of(0u));
    let items = words * texels.count.y;
    if lane >= items {
        return;
    }

    // Both loops test at their ends. A software adapter runs the body once more after a test at the start fails.
    var item = lane;
    loop {
        let first = texels.first + vec2u(item % words * BLOCKS_IN_WORD, item / words);
        let word = first.x / BLOCKS_IN_WORD;
        let own = own_bits(slab, word);
        let top = first.y * BLOCK;
        let bottom = min((first.y + 1u) * BLOCK, slab.height);

        var sums: array<vec3u, BLOCKS_IN_WORD>;
        #for b in BLOCKS_IN_WORD
        sums[$b] = vec3u();
        #end
        var occupied = 0u;
        var y = top;
        loop {
            var planes: array<u32, PLANES>;
            #for p in PLANES
            planes[$p] = (plane_word(slab, slab_index, y, $pu, word) ^ (0xffffffffu * ((EMPTY_CODE >> $pu) & 1u))) & own;
            occupied |= planes[$p];
            #end
            #for b in BLOCKS_IN_WORD
            #for g in GROUPS_IN_BLOCK
            sums[$b] += mean_of(group_index(planes, $bu * BLOCK + $gu * GROUP));
            #end
            #end
            continuing {
                y++;
                break if y >= bottom;
            }
        }

        // This is a real loop, since SwiftShader never finishes compiling 32 copies of it.
        for (var block = 0u; block < BLOCKS_IN_WORD; block++) {
            let left = (first.x + block) * BLOCK;
            let local = within(cutout, first + vec2u(block, 0u), slab);
            if left < slab.width && all(local < cutout.size) {
                let texel = texel_of(sums[block], background, min(BLOCK, slab.width - left), bottom - top);
                let flagged = SHADES == 0u && ((occupied >> (block * BLOCK)) << (32u - BLOCK)) != 0u;
                textureStore(sheet, sheet_position(address(cutout, local)), vec4u(texel | select(0u, OCCUPIED, flagged)));
            }
        }
        continuing {
            item += LANES;
            break if item >= items;
        }
    }
}
