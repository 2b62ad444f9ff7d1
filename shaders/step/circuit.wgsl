// One step of a rule whose `circuit` was derived from its table.

fn step_row(above: Row, here: Row, below: Row) -> Row {
    var next: Row;
    next.planes = circuit(above, here, below);
    return next;
}
