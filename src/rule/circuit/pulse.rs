//! A whole step of the pulse rule as a circuit, for one run's weights and packing.

use super::builder::{Builder, ZERO};
use super::{Circuit, Wire};
use crate::rule::pulse::{Packing, Pulse};

/// The outputs are the next value of each state plane, then whether the cell folded, then whether it was born.
///
/// Plane 0 marks pulsers. The planes after it hold a null cell's exposure, or a pulser's phase and then its colour.
pub(crate) fn pulse_step(pulse: &Pulse, packing: Packing) -> Circuit {
    let mut builder = Builder::default();
    let (pulsers, phases) = (column(&mut builder, 0), column(&mut builder, 1));
    let lit = [0, 1, 2].map(|row| builder.and(pulsers[row], phases[row]));
    let old: Vec<_> = (0..packing.exposure_bits as u8).map(|bit| builder.cell(1, 1 + bit)).collect();
    let weights = pulse.weights.map(|weight| u32::from(weight) / packing.unit());
    let (exposure, reached) = builder.add_ring(&old, lit, weights);

    let folded = folding(&mut builder, pulsers, phases, lit);
    let [null, unfolded, unreached, dark] =
        [pulsers[1], folded, reached, phases[1]].map(|wire| builder.not(wire));
    let flipped = builder.and(pulsers[1], unfolded);
    let born = builder.and(null, reached);
    let still_null = builder.and(null, unreached);

    let lights_up = builder.and(flipped, dark);
    let mut planes = vec![builder.or(flipped, born), builder.or(lights_up, born)];
    for bit in 0..packing.colour_bits as u8 {
        let colour = column(&mut builder, 2 + bit);
        let inherited = first_lit(&mut builder, lit, colour);
        let (kept, taken) = (builder.and(flipped, colour[1]), builder.and(born, inherited));
        planes.push(builder.or(kept, taken));
    }
    planes.resize(1 + packing.payload_bits() as usize, ZERO);
    for (plane, bit) in planes[1..].iter_mut().zip(exposure) {
        let kept = builder.and(still_null, bit);
        *plane = builder.or(*plane, kept);
    }
    planes.extend([folded, born]);
    builder.finish(&planes)
}

/// One plane of the cell above, the cell itself and the cell below.
fn column(builder: &mut Builder, plane: u8) -> [Wire; 3] {
    [0, 1, 2].map(|row| builder.cell(row, plane))
}

/// Whether all nine cells are pulsers in one phase.
fn folding(builder: &mut Builder, pulsers: [Wire; 3], phases: [Wire; 3], lit: [Wire; 3]) -> Wire {
    let upper = builder.and(pulsers[0], pulsers[1]);
    let full = builder.and(upper, pulsers[2]);
    let differences = [0, 2].map(|row| builder.xor(phases[row], phases[1]));
    let mixed = builder.or(differences[0], differences[1]);
    let unmixed = builder.not(mixed);
    let uniform = builder.and(full, unmixed);
    // In a uniform column this is the phase. The adder moves the same value sideways, so those gates are shared.
    let phase = builder.parity(lit);
    let mut folds = uniform;
    for (uniform_beside, phase_beside) in builder.beside(uniform).into_iter().zip(builder.beside(phase)) {
        let differs = builder.xor(phase, phase_beside);
        let agrees = builder.not(differs);
        let alike = builder.and(uniform_beside, agrees);
        folds = builder.and(folds, alike);
    }
    folds
}

/// A bit of the first lit neighbour, in the ring's order: north, down the east column, south, up the west column.
fn first_lit(builder: &mut Builder, lit: [Wire; 3], [above, here, below]: [Wire; 3]) -> Wire {
    let (lower, upper) = (builder.choose(lit[1], here, below), builder.choose(lit[1], here, above));
    let (downward, upward) = (builder.choose(lit[0], above, lower), builder.choose(lit[2], below, upper));
    let upper_lit = builder.or(lit[0], lit[1]);
    let any_lit = builder.or(upper_lit, lit[2]);
    let ([from_west, _], [_, from_east], [_, east_is_lit]) =
        (builder.beside(upward), builder.beside(downward), builder.beside(any_lit));
    let from_south_on = builder.choose(lit[2], below, from_west);
    let from_east_on = builder.choose(east_is_lit, from_east, from_south_on);
    builder.choose(lit[0], above, from_east_on)
}
