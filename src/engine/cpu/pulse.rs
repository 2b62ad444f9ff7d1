//! One step of the pulse rule for a chunk of rows. `shaders/step/pulse.wgsl` is its twin, and tells the planes.

use std::cell::Cell;

use fearless_simd::prelude::*;

use super::strip::{Bits, CHUNK, Line, choose, east, get, majority, set, west};

/// A chunk of a plane, with the row above it and the row below.
pub(super) type PlaneChunk = [Cell<Line>; CHUNK + 2];
pub(super) type Chunk = [Cell<Line>; CHUNK];

/// Where a step notes what happened in each row of the chunk.
pub(super) struct Notes<'a> {
    /// Folds are added to these.
    pub folds: &'a Chunk,
    pub folded: &'a Chunk,
    pub born: &'a Chunk,
}

/// What each row's cells do in this step, for the planes after the first two.
#[derive(Clone, Copy)]
struct Fate<S: Simd> {
    flipped: Bits<S>,
    born: Bits<S>,
    still_null: Bits<S>,
    /// In the rows above, at and below.
    lights: [Bits<S>; 3],
    any_lit_to_the_east: Bits<S>,
}

/// The rows above, at and below one row of a plane.
#[inline(always)]
fn column<S: Simd>(simd: S, plane: &PlaneChunk, row: usize) -> [Bits<S>; 3] {
    [get(simd, &plane[row]), get(simd, &plane[row + 1]), get(simd, &plane[row + 2])]
}

#[inline(always)]
fn add<S: Simd>(a: Bits<S>, b: Bits<S>, c: Bits<S>) -> (Bits<S>, Bits<S>) {
    (a ^ b ^ c, majority(a, b, c))
}

/// The new exposure and its overflow, when every lit neighbour adds an eighth and exposure is in eighths.
#[inline(always)]
fn add_eighths<S: Simd>([above, here, below]: [Bits<S>; 3], old: [Bits<S>; 3]) -> ([Bits<S>; 3], Bits<S>) {
    let (ones, twos) = add(above, here, below);
    let (partial, carry) = add(above, below, old[0]);
    let (first, another_carry) = add(partial, west(ones), east(ones));
    let (partial, fours) = add(carry, another_carry, old[1]);
    let (second, more_fours) = add(partial, west(twos), east(twos));
    let (third, reached) = add(fours, more_fours, old[2]);
    ([first, second, third], reached)
}

#[inline(always)]
fn folding<S: Simd>(pulsers: [Bits<S>; 3], phases: [Bits<S>; 3], lights: [Bits<S>; 3]) -> Bits<S> {
    let even_column =
        pulsers[0] & pulsers[1] & pulsers[2] & !((phases[0] ^ phases[1]) | (phases[2] ^ phases[1]));
    let phase = lights[0] ^ lights[1] ^ lights[2];
    even_column & west(even_column) & east(even_column) & !((phase ^ west(phase)) | (phase ^ east(phase)))
}

#[inline(always)]
fn next_colour<S: Simd>(fate: &Fate<S>, [above, here, below]: [Bits<S>; 3]) -> Bits<S> {
    let lights = fate.lights;
    let downward = choose(lights[0], above, choose(lights[1], here, below));
    let upward = choose(lights[2], below, choose(lights[1], here, above));
    let after_north =
        choose(fate.any_lit_to_the_east, east(downward), choose(lights[2], below, west(upward)));
    choose(fate.born, choose(lights[0], above, after_north), fate.flipped & here)
}

/// Steps a chunk. With `EIGHTHS` the adder is inline, for the default weights; without, `exposure` holds what
/// the weights' circuit gave. `notes.born` and `notes.folded` are written only if `is_last`.
#[inline(always)]
pub(super) fn step<S: Simd, const EIGHTHS: bool>(
    simd: S,
    planes: &[&PlaneChunk],
    colour_bits: usize,
    exposure: &[&Chunk],
    notes: &Notes,
    is_last: bool,
) {
    let none = Bits::splat(simd, 0);
    let (pulser_plane, phase_plane) = (planes[0], planes[1]);
    let exposure_bits = if EIGHTHS { 3 } else { exposure.len() - 1 };
    for row in 0..CHUNK {
        let (pulsers, phases) = (column(simd, pulser_plane, row), column(simd, phase_plane, row));
        let lights = [pulsers[0] & phases[0], pulsers[1] & phases[1], pulsers[2] & phases[2]];
        let (eighths, reached) = if EIGHTHS {
            add_eighths(lights, [phases[1], get(simd, &planes[2][row + 1]), get(simd, &planes[3][row + 1])])
        } else {
            ([none; 3], get(simd, &exposure[exposure_bits][row]))
        };
        let folded = folding(pulsers, phases, lights);
        let fate = Fate {
            flipped: pulsers[1] & !folded,
            born: !pulsers[1] & reached,
            still_null: !pulsers[1] & !reached,
            lights,
            any_lit_to_the_east: if colour_bits > 0 { east(lights[0] | lights[1] | lights[2]) } else { none },
        };

        macro_rules! write_payload {
            ($bit:expr, $of_pulsers:expr) => {{
                let exposed = match $bit {
                    bit if bit >= exposure_bits => none,
                    bit if EIGHTHS => eighths[bit],
                    bit => get(simd, &exposure[bit][row]),
                };
                set(&planes[1 + $bit][row], $of_pulsers | (fate.still_null & exposed));
            }};
        }
        macro_rules! write_colour {
            ($bit:expr) => {
                write_payload!(
                    $bit,
                    if $bit <= colour_bits {
                        next_colour(&fate, column(simd, planes[1 + $bit], row))
                    } else {
                        none
                    }
                )
            };
        }
        set(&pulser_plane[row], fate.flipped | fate.born);
        write_payload!(0, (fate.flipped & !phases[1]) | fate.born);
        // Spelled out, so that the inline adder's bits stay in registers.
        if EIGHTHS {
            write_colour!(1);
            write_colour!(2);
        }
        for bit in if EIGHTHS { 3 } else { 1 }..planes.len() - 1 {
            write_colour!(bit);
        }

        set(&notes.folds[row], get(simd, &notes.folds[row]) | folded);
        if is_last {
            set(&notes.folded[row], folded);
            set(&notes.born[row], fate.born);
        }
    }
}
