// Changes some bits of some words, no word twice.

struct Poke {
    offset: u32,
    mask: u32,
    bits: u32,
}

struct Pokes {
    count: u32,
    entries: array<Poke>,
}

@group(0) @binding(0) var<storage> pokes: Pokes;
@group(0) @binding(1) var<storage, read_write> words: array<u32>;

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x < pokes.count {
        let poke = pokes.entries[id.x];
        words[poke.offset] = (words[poke.offset] & ~poke.mask) | poke.bits;
    }
}
