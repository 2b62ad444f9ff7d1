// One step of a rule whose `circuit` was derived from its table.

// The bits of the number of neighbours in which a value is set.
fn count_ring(above: Strip, here: Strip, below: Strip) -> array<Strip, 4> {
    let column_ones = above ^ below ^ here;
    let column_twos = majority(above, below, here);
    let ones = west(column_ones) ^ east(column_ones) ^ (above ^ below);
    let carry = majority(west(column_ones), east(column_ones), above ^ below);
    let twos = west(column_twos) ^ east(column_twos) ^ (above & below);
    let fours = majority(west(column_twos), east(column_twos), above & below);
    return array(ones, twos ^ carry, fours ^ (twos & carry), fours & twos & carry);
}

fn step_row(above: Row, here: Row, below: Row) -> Row {
    var next: Row;
    next.planes = circuit(above, here, below);
    return next;
}
