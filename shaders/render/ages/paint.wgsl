// Fills a sheet from the ledger. Each invocation takes several texels of a row, since on a software adapter it costs more to
// begin than to paint one. Invocations work in teams, whose members take neighbouring texels, so that memory is read in order.
// Needs: TURNS, the texels that each takes; BLOCK, the cells along a texel's side; UNROLLED, the side of the squares in which
// those are summed; and SHADES, which is 1 if the sheet is to hold places in `age_colours` and not light.

const TEAM = 8u;

struct Painting {
    // The step, counted from the ledger's first.
    now: u32,
    span: u32,
    // src/render/ages/painting.rs describes it.
    squeeze: f32,
}

// A world's cutout, and where its cells are in the ledger.
struct WorldCutout {
    origin: vec2u,
    size: vec2u,
    cells: vec2u,
    offset: u32,
    first: u32,
}

@group(0) @binding(0) var<uniform> settings: Painting;
@group(0) @binding(1) var<storage> world_cutouts: array<WorldCutout>;
@group(0) @binding(2) var entries: texture_2d<u32>;
@group(0) @binding(3) var age_colours: texture_2d<u32>;
@group(0) @binding(4) var sheet: texture_storage_2d<r32uint, write>;

// A cell's place in `age_colours`.
fn place_of(cutout: WorldCutout, painting: Painting, cell: vec2u) -> vec2u {
    let address = cutout.first + cell.y * ((cutout.cells.x + 31u) & ~31u) + cell.x;
    let entry = textureLoad(entries, sheet_position(address), 0).r;
    let age = f32(i32(min(painting.now - entry / COLUMNS, painting.span)));
    return vec2u(entry % COLUMNS, u32(i32(min(age, sqrt(age * painting.squeeze)) + 0.5)));
}

struct Sum {
    squares: vec3f,
    flags: u32,
}

fn add_square(so_far: Sum, cutout: WorldCutout, painting: Painting, corner: vec2u) -> Sum {
    var sum = so_far;
    #for y in UNROLLED
    #for x in UNROLLED
    {
        let cell = corner + vec2u($xu, $yu);
        let packed = textureLoad(age_colours, place_of(cutout, painting, min(cell, cutout.cells - 1u)), 0).r;
        sum.squares += unpack_squares(select(0u, packed, all(cell < cutout.cells)));
        sum.flags |= packed;
    }
    #end
    #end
    return sum;
}

fn mean_light(cutout: WorldCutout, painting: Painting, corner: vec2u) -> u32 {
    const SQUARES = BLOCK / UNROLLED;
    var sum = Sum();
    // A software adapter pays even for a loop that runs once.
    if SQUARES == 1u {
        sum = add_square(sum, cutout, painting, corner);
    } else {
        var square = 0u;
        loop {
            sum = add_square(sum, cutout, painting, corner + UNROLLED * vec2u(square % SQUARES, square / SQUARES));
            continuing {
                square++;
                break if square == SQUARES * SQUARES;
            }
        }
    }
    // The last block of a row or a column may be narrow.
    let sides = vec2f(vec2i(min(cutout.cells - corner, vec2u(BLOCK))));
    return pack_light(sum.squares * (SQUARE_TO_LIGHT / (sides.x * sides.y))) | (sum.flags & OCCUPIED);
}

@compute @workgroup_size(LANES)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u) {
    let cutout = world_cutouts[group.z];
    let painting = settings;
    var local = vec2u(id.x / TEAM * TEAM * TURNS + id.x % TEAM, id.y);
    if any(local >= cutout.size) {
        return;
    }
    let end = min(local.x + TEAM * TURNS, cutout.size.x);
    let texels = (cutout.cells + BLOCK - 1u) / BLOCK;
    loop {
        // A cutout may reach across the wrapped edges.
        let unwrapped = cutout.origin + local;
        let corner = select(unwrapped, unwrapped - texels, unwrapped >= texels) * BLOCK;
        var texel: u32;
        if SHADES == 1u {
            let place = place_of(cutout, painting, corner);
            texel = place.y * COLUMNS + place.x;
        } else {
            texel = mean_light(cutout, painting, corner);
        }
        textureStore(sheet, sheet_position(cutout.offset + local.y * cutout.size.x + local.x), vec4u(texel));
        continuing {
            local.x += TEAM;
            break if local.x >= end;
        }
    }
}
