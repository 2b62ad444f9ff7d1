// One step of the pulse rule, for a row of cells at once. src/engine/cpu/pulse.rs is its twin.
//
// Plane 0 marks pulsers. From plane 1 on lies a null cell's exposure, or a pulser's phase and then its colour.
// `circuit` is the adder for this run's weights: it gives the new exposure, then whether that is a full pulse.

fn lit(row: Row) -> Strip {
    return row.planes[0] & row.planes[1];
}

// Pulsers whose eight neighbours are all pulsers in their own phase.
fn folding(above: Row, here: Row, below: Row) -> Strip {
    let pulsers = above.planes[0] & here.planes[0] & below.planes[0];
    let mixed = (above.planes[1] ^ here.planes[1]) | (below.planes[1] ^ here.planes[1]);
    let even_column = pulsers & ~mixed;
    // In an even column this is the phase, and the adder has moved it sideways already.
    let phase = lit(above) ^ lit(here) ^ lit(below);
    return even_column & west(even_column) & east(even_column) & ~((phase ^ west(phase)) | (phase ^ east(phase)));
}

// One bit of the colour of the first lit neighbour: north, down the east column, south, up the west column.
fn inherited(lights: array<Strip, 3>, above: Strip, here: Strip, below: Strip) -> Strip {
    let downward = choose(lights[0], above, choose(lights[1], here, below));
    let upward = choose(lights[2], below, choose(lights[1], here, above));
    let any_to_the_east = east(lights[0] | lights[1] | lights[2]);
    return choose(lights[0], above, choose(any_to_the_east, east(downward), choose(lights[2], below, west(upward))));
}

fn step_row(above: Row, here: Row, below: Row) -> Row {
    let exposure = circuit(above, here, below);
    let pulser = here.planes[0];
    let lights = array(lit(above), lit(here), lit(below));

    var next: Row;
    next.folded = folding(above, here, below);
    next.folds = here.folds | next.folded;
    next.born = ~pulser & exposure[EXPOSURE_BITS];
    let flipped = pulser & ~next.folded;
    let still_null = ~pulser & ~exposure[EXPOSURE_BITS];

    next.planes[0] = flipped | next.born;
    next.planes[1] = (flipped & ~here.planes[1]) | next.born;
    #for bit in COLOUR_BITS
    next.planes[2 + $bit] = (flipped & here.planes[2 + $bit])
        | (next.born & inherited(lights, above.planes[2 + $bit], here.planes[2 + $bit], below.planes[2 + $bit]));
    #end
    #for bit in EXPOSURE_BITS
    next.planes[1 + $bit] |= still_null & exposure[$bit];
    #end
    return next;
}
