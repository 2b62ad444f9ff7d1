//! One step of the pulse rule for a chunk of rows. `shaders/step/pulse.wgsl` is its twin, and tells the planes.

use fearless_simd::prelude::*;

use super::adder::{Adder, each_bit};
use super::strip::{Bits, CHUNK, Chunk, PlaneChunk, add, choose, east, get, mixed, set, west};

/// Where a step notes what happened in each row of the chunk.
pub(super) struct Notes<'a> {
    /// Folds are added to these.
    pub folds: &'a Chunk,
    /// The folds and the births, wanted only of a pass's last step.
    pub last: Option<[&'a Chunk; 2]>,
}

/// The rows above, at and below one row of a plane.
#[inline(always)]
fn column<S: Simd>(simd: S, plane: &PlaneChunk, row: usize) -> [Bits<S>; 3] {
    [get(simd, &plane[row]), get(simd, &plane[row + 1]), get(simd, &plane[row + 2])]
}

#[inline(always)]
fn folding<S: Simd>(pulsers: [Bits<S>; 3], phases: [Bits<S>; 3], lights: [Bits<S>; 3]) -> Bits<S> {
    let even_column = pulsers[0] & pulsers[1] & pulsers[2] & !mixed(phases[0], phases[1], phases[2]);
    let (phase, _) = add(lights[0], lights[1], lights[2]);
    even_column & west(even_column) & east(even_column) & !mixed(west(phase), phase, east(phase))
}

#[inline(always)]
fn inherited<S: Simd>(lights: [Bits<S>; 3], [above, here, below]: [Bits<S>; 3]) -> Bits<S> {
    let downward = choose(lights[0], above, choose(lights[1], here, below));
    let upward = choose(lights[2], below, choose(lights[1], here, above));
    let any_to_the_east = east(lights[0] | lights[1] | lights[2]);
    choose(lights[0], above, choose(any_to_the_east, east(downward), choose(lights[2], below, west(upward))))
}

#[inline(always)]
pub(super) fn step<S: Simd>(
    simd: S,
    adder: &impl Adder,
    colour_bits: usize,
    planes: &[&PlaneChunk; 8],
    notes: &Notes,
) {
    let none = Bits::splat(simd, 0);
    let [pulser_plane, payload @ ..] = planes;
    let payload_bits = adder.bits().max(1 + colour_bits);
    let mut pulsers = [none, get(simd, &pulser_plane[0]), get(simd, &pulser_plane[1])];
    let mut phases = [none, get(simd, &payload[0][0]), get(simd, &payload[0][1])];
    let mut lights = [none, pulsers[1] & phases[1], pulsers[2] & phases[2]];
    for row in 0..CHUNK {
        pulsers = [pulsers[1], pulsers[2], get(simd, &pulser_plane[row + 2])];
        phases = [phases[1], phases[2], get(simd, &payload[0][row + 2])];
        lights = [lights[1], lights[2], pulsers[2] & phases[2]];
        let mut exposure = [none; 7];
        each_bit!(bit in 0..adder.bits() => {
            exposure[bit] = get(simd, &payload[bit][row + 1]);
        });
        let reached = adder.add(lights, &mut exposure);

        let folded = folding(pulsers, phases, lights);
        let (flipped, born, still_null) =
            (pulsers[1] & !folded, !pulsers[1] & reached, !pulsers[1] & !reached);
        set(&pulser_plane[row], flipped | born);
        set(&payload[0][row], (flipped & !phases[1]) | born | (still_null & exposure[0]));
        each_bit!(bit in 1..payload_bits => {
            let mut next = still_null & exposure[bit];
            if bit <= colour_bits {
                let colours = column(simd, payload[bit], row);
                next |= choose(born, inherited(lights, colours), flipped & colours[1]);
            }
            set(&payload[bit][row], next);
        });

        set(&notes.folds[row], get(simd, &notes.folds[row]) | folded);
        if let Some([last_folded, last_born]) = notes.last {
            set(&last_folded[row], folded);
            set(&last_born[row], born);
        }
    }
}
