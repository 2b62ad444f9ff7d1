// Stamps the cells that have changed since the last step. Each row of workgroups takes a piece, and each invocation a short
// column of its words. Most words have not changed, and cost only the comparison of their planes.
// Needs: ROWS, the words in that column; PLANES; PULSES, which is 1 under the pulse rule; and UNSURE, which is 1 if `seen`
// cannot tell which cells have changed, so that each entry must be read. src/render/ages/ledger.rs describes an entry.

struct Noting {
    // The step, in its place in an entry.
    stamp: u32,
    // It has every bit set at an odd step, and otherwise none.
    swaps_phases: u32,
    // The length of each plane in `seen`.
    plane_words: u32,
    // The code that is drawn as background. Every code is XORed with it as it is read.
    empty_code: u32,
}

// A rectangle of whole words.
struct Piece {
    // Where it begins in `cells`, and the words from a plane to the next and from a row to the next.
    source: u32,
    pitch: u32,
    stride: u32,
    // The cells in each row that are read. The rest are background.
    width: u32,
    words: u32,
    rows: u32,
    // Its first word in the ledger, and the words from a row to the next there.
    first: u32,
    row_words: u32,
}

@group(0) @binding(0) var<uniform> settings: Noting;
@group(0) @binding(1) var<storage> pieces: array<Piece>;
@group(0) @binding(2) var<storage> cells: array<u32>;
@group(0) @binding(3) var<storage, read_write> seen: array<u32>;
// For each code, its shade as an entry holds it.
@group(0) @binding(4) var<storage> shades: array<u32>;
@group(0) @binding(5) var entries: texture_storage_2d<r32uint, read_write>;

// Stamps one word's cells, which lie from `first` in the ledger. It is given the bits of those that have changed, the planes
// of the last code that each had other than the background, and the bits of those that still have it.
fn stamp_cells(first: u32, bits: u32, planes: array<u32, PLANES>, alive: u32, stamp: u32) {
    // With one plane there is only one such code.
    let only_shade = shades[1];
    var changed = bits;
    // Both loops test at their ends. A software adapter runs the body once more after a test at the start fails.
    loop {
        let bit = firstTrailingBit(changed);
        var shade = only_shade;
        if PLANES > 1u {
            var code = 0u;
            #for p in PLANES
            code |= ((planes[$p] >> bit) & 1u) << $pu;
            #end
            shade = shades[code];
        }
        let position = sheet_position(first + bit);
        let is_alive = ((alive >> bit) & 1u) == 1u;
        if UNSURE == 0u {
            textureStore(entries, position, vec4u(select(shade, shade | ALIVE, is_alive) | stamp));
        } else {
            let before = textureLoad(entries, position).r % COLUMNS;
            let now = select(before & SHADE_BITS, shade | ALIVE, is_alive);
            if now != before {
                textureStore(entries, position, vec4u(now | stamp));
            }
        }
        continuing {
            changed &= changed - 1u;
            break if changed == 0u;
        }
    }
}

@compute @workgroup_size(LANES)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u) {
    let piece = pieces[group.y];
    let noting = settings;
    let word = id.x % piece.words;
    var row = id.x / piece.words * ROWS;
    if row >= piece.rows {
        return;
    }
    let bottom = min(row + ROWS, piece.rows);
    let width = piece.width - min(piece.width, 32u * word);
    let own = select((1u << (width & 31u)) - 1u, 0xffffffffu, width >= 32u);
    loop {
        let place = piece.first + row * piece.row_words + word;
        var planes: array<u32, PLANES>;
        var before: array<u32, PLANES>;
        var alive = 0u;
        #for p in PLANES
        let stored_$p = cells[piece.source + row * piece.stride + $pu * piece.pitch + word];
        planes[$p] = (stored_$p ^ (0xffffffffu * ((noting.empty_code >> $pu) & 1u))) & own;
        before[$p] = seen[$pu * noting.plane_words + place];
        alive |= planes[$p];
        #end
        #if PULSES
        // Plane 0 marks the pulsers, and plane 1 has their phases. A pulser that only flips has not changed.
        planes[1] ^= planes[0] & noting.swaps_phases;
        #end
        var changed = 0xffffffffu * UNSURE;
        #for p in PLANES
        changed |= planes[$p] ^ before[$p];
        #end
        if changed != 0u {
            #for p in PLANES
            seen[$pu * noting.plane_words + place] = planes[$p];
            planes[$p] |= before[$p] & ~alive;
            #end
            stamp_cells(32u * place, changed, planes, alive, noting.stamp);
        }
        continuing {
            row++;
            break if row >= bottom;
        }
    }
}
