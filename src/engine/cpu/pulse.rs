//! One step of the pulse rule for a chunk of rows. `rule/circuit/pulse.rs` builds the same logic for the GPU.
//!
//! In the field, plane 0 marks the pulsers, and plane 1 holds either a pulser's phase or the lowest bit of a null
//! cell's exposure. Neighbours only ask whether a cell is lit and whether it is dark. So in the scratch those two
//! planes are split into three, which saves taking them apart in every step.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::adder::{Adder, Eighths, MAX_BITS, Spin, Weighted, for_each_bit};
use super::bits::{Bits, out_of_line};
use super::colour::Colours;
use super::scratch::{Layer, Layers, Workspace};
use crate::rule::pulse::{Packing, Pulse};

/// The planes of the scratch. The field's planes are loaded from `DARK` on.
const LIT: usize = 0;
const DARK: usize = 1;
/// The first bit of the exposure. In a pulser it is 0, and the planes after it hold the colour.
const EXPOSURE: usize = 2;
/// The planes that can affect a neighbour. A colour does so only where `LIT` is set.
pub(super) const SEEN_PLANES: usize = 2;

/// Makes rows that have just been loaded ready for the kernel.
#[inline(always)]
pub(super) fn begin_rows(layers: &mut Layers, rows: &Range<isize>) {
    for ((lit, dark), low_bit) in first_planes(layers, rows) {
        let (pulser, shared) = (*dark, *low_bit);
        (*lit, *dark, *low_bit) = (pulser & shared, pulser & !shared, !pulser & shared);
    }
    layers.rows_mut(Layer::Folds, rows).fill(0);
}

/// Puts rows that have had all their steps back into the field's form.
#[inline(always)]
pub(super) fn finish_rows(layers: &mut Layers, rows: &Range<isize>) {
    for ((lit, dark), low_bit) in first_planes(layers, rows) {
        *dark |= *lit;
        *low_bit |= *lit;
    }
}

#[inline(always)]
fn first_planes<'a>(
    layers: &'a mut Layers,
    rows: &Range<isize>,
) -> impl Iterator<Item = ((&'a mut u32, &'a mut u32), &'a mut u32)> {
    let spans = [LIT, DARK, EXPOSURE].map(|plane| layers.span(Layer::Plane(plane), rows));
    let [lit, dark, low_bit] = layers.words.get_disjoint_mut(spans).expect("planes do not overlap");
    lit.iter_mut().zip(dark).zip(low_bit)
}

/// The quickest adder for a run's weights.
enum AnyAdder {
    Eighths,
    Spin(Spin),
    Weighted(Weighted),
}

pub(super) struct PulseKernel {
    adder: AnyAdder,
    colour_bits: usize,
}

impl PulseKernel {
    pub fn new(pulse: &Pulse, packing: Packing) -> Self {
        let adder = if pulse.weights == Pulse::default().weights && packing.exposure_bits == 3 {
            AnyAdder::Eighths
        } else if let Some(spin) = Spin::new(pulse.weights, packing) {
            AnyAdder::Spin(spin)
        } else {
            AnyAdder::Weighted(Weighted::new(pulse.weights, packing))
        };
        Self { adder, colour_bits: packing.colour_bits as usize }
    }

    #[inline(always)]
    pub fn step<S: Simd>(&self, workspace: Workspace<S>, is_last_step: bool) {
        macro_rules! step_with {
            ($adder:expr, $colour_bits:expr, $is_last_step:expr) => {
                out_of_line!(workspace.simd, step(workspace, $adder, $colour_bits, $is_last_step))
            };
        }
        match (&self.adder, self.colour_bits, is_last_step) {
            // The most common case gets copies of the kernel in which everything is known at compile time.
            (AnyAdder::Eighths, 0, false) => step_with!(&Eighths, 0, false),
            (AnyAdder::Eighths, 0, true) => step_with!(&Eighths, 0, true),
            (AnyAdder::Eighths, bits, _) => step_with!(&Eighths, bits, is_last_step),
            (AnyAdder::Spin(adder), bits, _) => step_with!(adder, bits, is_last_step),
            (AnyAdder::Weighted(adder), bits, _) => step_with!(adder, bits, is_last_step),
        }
    }
}

#[inline(always)]
fn step<S: Simd, A: Adder>(workspace: Workspace<S>, adder: &A, colour_bits: usize, is_last_step: bool) {
    // This bound lets the compiler drop the checks on the planes' numbers.
    let colour_bits = colour_bits.min(MAX_BITS - 1);
    let Workspace { simd, area, .. } = workspace;
    let (planes, spares) = (workspace.planes(), workspace.spares());
    let (lit, dark, exposure) = (planes.get(LIT), planes.get(DARK), planes.skip(EXPOSURE));
    let (dark_rows, summaries) = (spares.get(0), [spares.get(1), spares.get(2)]);
    let colours = Colours::new(exposure.skip(1), colour_bits, spares.skip(3));
    let [folds, last_folded, last_born] =
        [workspace.chunk(Layer::Folds), workspace.chunk(Layer::Folded), workspace.chunk(Layer::Born)];

    for group in area.inputs::<S>() {
        for at in group {
            let ([west, here, east], [first, second]) = (dark.across(at), A::summarise(lit.across(at)));
            dark_rows.set(at, west & here & east);
            summaries[0].set(at, first);
            summaries[1].set(at, second);
        }
    }
    if colour_bits > 0 {
        for group in area.outputs::<S>() {
            for at in group {
                colours.summarise_columns(at, lit.down(at));
            }
        }
    }

    let mut new_exposure = [Bits::splat(simd, 0); MAX_BITS];
    for group in area.outputs::<S>() {
        for at in group {
            let (reached, all_lit) = adder.add(lit, summaries, exposure, at, &mut new_exposure);
            let (is_lit, is_dark, dark_rows) = (lit.below(at), dark.below(at), dark_rows.down(at));
            let folded = all_lit | (dark_rows[0] & dark_rows[1] & dark_rows[2]);
            let pulser = is_lit | is_dark;
            let (born, still_null) = (reached & !pulser, !(pulser | reached));

            if colour_bits > 0 {
                colours.write(at, lit.down(at), [pulser & !folded, born, still_null], &new_exposure[1..]);
            }
            lit.set(at, (is_dark & !folded) | born);
            dark.set(at, is_lit & !folded);
            exposure.get(0).set(at, still_null & new_exposure[0]);
            for_each_bit!(bit < adder.bits(), {
                if bit > colour_bits {
                    exposure.get(bit).set(at, still_null & new_exposure[bit]);
                }
            });

            folds.set(at, folds.get(at) | folded);
            if is_last_step {
                last_folded.set(at, folded);
                last_born.set(at, born);
            }
        }
    }
}
