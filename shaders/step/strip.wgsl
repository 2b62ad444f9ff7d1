// A strip is one row of a tile, in one plane: three words of the tile's own, then a word whose low half
// continues it to the east and whose high half leads into it from the west. Each step spoils that word a cell
// further from its middle, so the tile's own cells stay right for 16 steps.

alias Strip = vec4u;

// One row of cells, and what the pulse rule has done to them.
struct Row {
    planes: array<Strip, STATE_PLANES>,
    // In any step of this pass. No cell folds twice between edits, so these can be counted at its end.
    folds: Strip,
    // In the last step.
    folded: Strip,
    born: Strip,
}

// Each cell's bit replaced by that of its west neighbour.
fn west(bits: Strip) -> Strip {
    return (bits << vec4u(1u)) | (bits.wxyz >> vec4u(31u));
}

fn east(bits: Strip) -> Strip {
    return (bits >> vec4u(1u)) | (bits.yzwx << vec4u(31u));
}

fn choose(test: Strip, where_set: Strip, where_clear: Strip) -> Strip {
    return where_clear ^ (test & (where_set ^ where_clear));
}

fn majority(a: Strip, b: Strip, c: Strip) -> Strip {
    return (a & b) | (c & (a ^ b));
}
