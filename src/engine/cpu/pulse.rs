//! One step of the pulse rule for a chunk of rows. `shaders/step/pulse.wgsl` is its twin, and tells the planes.

use fearless_simd::prelude::*;

use super::adder::{Adder, Lights, MAX_BITS};
use super::bits::{Bits, add, mixed};
use super::colour::{self, Colours};
use super::strip::ROW;
use super::window::{CHUNK, Scratch, WINDOW_ROWS, Window, places};

pub(super) const SPARE_WINDOWS: usize = 6 + colour::SPARE_WINDOWS;

/// Where a step notes what happened in each row of the chunk.
pub(super) struct Notes<'a, S: Simd> {
    /// Folds are added to these.
    pub folds: Window<'a, S>,
    /// The folds and the births, wanted only of a pass's last step.
    pub last: Option<[Window<'a, S>; 2]>,
}

/// [`Window::across`] for the lit cells.
#[inline(always)]
fn lit_across<S: Simd>(pulsers: Window<S>, phases: Window<S>, at: usize) -> [Bits<S>; 3] {
    let (pulsers, phases) = (pulsers.words_around(at), phases.words_around(at));
    let here = pulsers[1] & phases[1];
    [here.west(pulsers[0] & phases[0]), here, here.east(pulsers[2] & phases[2])]
}

#[inline(always)]
fn lit_down<S: Simd>(pulsers: Window<S>, phases: Window<S>, at: usize) -> [Bits<S>; 3] {
    let (pulsers, phases) = (pulsers.down(at), phases.down(at));
    [pulsers[0] & phases[0], pulsers[1] & phases[1], pulsers[2] & phases[2]]
}

#[inline(always)]
pub(super) fn step<S: Simd, A: Adder>(
    simd: S,
    scratch: &Scratch,
    adder: &A,
    colour_bits: usize,
    [pulsers, payload @ ..]: [Window<S>; 8],
    notes: Notes<S>,
) {
    let [ones, twos, alike, lit, west, east, spares @ ..] = Window::spares::<SPARE_WINDOWS>(simd, scratch);
    let (phases, colours) = (payload[0], Colours::new(&payload[1..][..colour_bits], &spares));
    for at in places::<S>(WINDOW_ROWS) {
        let (row, lights) = (pulsers.across(at), lit_across(pulsers, phases, at));
        let (low, high) = add(lights[0], lights[1], lights[2]);
        ones.set(at, low);
        twos.set(at, high);
        // Three pulsers in a row, of which none or all are lit. `low` is then their phase.
        alike.set(at, row[0] & row[1] & row[2] & !(low ^ high));
        if A::READS_RING {
            west.set(at, lights[0]);
            lit.set(at, lights[1]);
            east.set(at, lights[2]);
        }
    }
    if colour_bits > 0 {
        for at in places::<S>(CHUNK) {
            colours.note_columns(at, lit_down(pulsers, phases, at));
        }
    }

    let lights = Lights { ones, twos, lit, west, east };
    let mut exposure = [Bits::splat(simd, 0); MAX_BITS];
    for at in places::<S>(CHUNK) {
        let (pulser, phase, rows) = (pulsers.get(at + ROW), phases.get(at + ROW), alike.down(at));
        let folded = rows[0] & rows[1] & rows[2] & !mixed(ones.down(at));
        let reached = adder.add(&lights, &payload, at, &mut exposure);
        let (flipped, born, still_null) = (pulser & !folded, !pulser & reached, !pulser & !reached);

        if colour_bits > 0 {
            colours.write(at, lit_down(pulsers, phases, at), [flipped, born, still_null], &exposure[1..]);
        }
        pulsers.set(at, flipped | born);
        phases.set(at, (flipped & !phase) | born | (still_null & exposure[0]));
        for bit in 1 + colour_bits..adder.bits() {
            payload[bit].set(at, still_null & exposure[bit]);
        }

        notes.folds.set(at, notes.folds.get(at) | folded);
        if let Some([last_folded, last_born]) = notes.last {
            last_folded.set(at, folded);
            last_born.set(at, born);
        }
    }
}
