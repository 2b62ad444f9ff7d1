// The ghost cells at the sides of a row. `fill_ghost_columns` in src/field/packing.rs does the same on the host.
// Needs: DEAD_SIDES.

// Where the three words that `ghost_words` takes lie in one plane's row, and where the three that it gives belong.
fn ghost_sources(slab: Slab) -> vec3u {
    let last = (slab.width - 1u) / 32u;
    return vec3u(0u, max(last, 1u) - 1u, last);
}

fn ghost_destinations(slab: Slab) -> vec3u {
    let last = (slab.width - 1u) / 32u;
    return vec3u(last, last + 1u, slab.pitch - 1u);
}

// From a row's first word and its last two: the last word with its ghost cells, the word after it, and the word that
// lies left of column 0.
fn ghost_words(width: u32, words: vec3u) -> vec3u {
    let spare = (0u - width) % 32u;
    let own = words.z & (0xffffffffu >> spare);
    if DEAD_SIDES == 1u {
        return vec3u(own, 0u, 0u);
    }
    // A shift by 32 would be one by 0, so shifts by 32 - spare are done in two.
    let rest = 31u - spare;
    var head = select(own, words.x, width > 32u);
    var tail = (own << spare) | ((select(0u, words.y, width > 32u) >> rest) >> 1u);
    // A world narrower than a word goes round several times in one.
    for (var period = width; period < 32u; period *= 2u) {
        head |= head << period;
        tail |= tail >> period;
    }
    return vec3u(own | ((head << rest) << 1u), head >> spare, tail);
}
