//! A pass of bit-plane logic over one tile: load, several steps in the cache, store.

use std::cell::Cell;

use fearless_simd::prelude::*;

use super::circuit::Routine;
use super::pulse::{self, Notes};
use super::strip::{self, Bits, CHUNK, Line, Lines, OWN_WORDS, get, set, window};
use super::tile::{Report, Tile};
use crate::engine::packed::machine::{Events, Pass, Plan};
use crate::engine::packed::program::Logic;
use crate::field::layout::HALO;
use crate::rule::Rule;
use crate::rule::pulse::Pulse;

/// Rows before each plane, since later steps begin above the tile.
const LEAD: usize = 2 * HALO as usize;
const MAX_PLANES: usize = 8;

enum Method {
    Circuit,
    /// The pulse rule with its default weights, and exposure in eighths.
    Eighths {
        colour_bits: usize,
    },
    Weighted {
        colour_bits: usize,
    },
}

/// A rule's logic, and where its scratch keeps what: the routine's temporaries, the planes, the planes as they
/// were two steps before the end, then three planes of notes.
pub(super) struct Sweep {
    method: Method,
    routine: Routine,
    planes: usize,
    plane_lines: usize,
    wells: bool,
    skip: bool,
}

impl Sweep {
    pub fn new(plan: &Plan, logic: &Logic) -> Self {
        let (method, circuit) = match logic {
            Logic::Circuit(circuit) => (Method::Circuit, circuit),
            Logic::Pulse { packing, exposure } => {
                let colour_bits = packing.colour_bits as usize;
                let even = matches!(&plan.program.rule, Rule::Pulse(pulse) if pulse.weights == Pulse::default().weights);
                let in_eighths = even && packing.exposure_bits == 3;
                (
                    if in_eighths {
                        Method::Eighths { colour_bits }
                    } else {
                        Method::Weighted { colour_bits }
                    },
                    exposure,
                )
            }
        };
        // An odd length spreads the planes over the cache's sets.
        let plane_lines = (LEAD + plan.shape.tile_rows as usize + 2 * HALO as usize + 2 * CHUNK) | 9;
        let encoding = &plan.program.encoding;
        Self {
            method,
            routine: Routine::new(circuit, plane_lines),
            planes: encoding.state_planes() as usize,
            plane_lines,
            wells: encoding.wells,
            skip: plan.skip,
        }
    }

    /// The line of a plane's first row. Planes past the state's are the earlier planes, then the notes.
    #[inline(always)]
    fn first_line(&self, plane: usize) -> usize {
        self.routine.lines + plane * self.plane_lines + LEAD
    }

    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, tile: &mut Tile, pass: Pass, scratch: &mut Vec<Line>) -> Report {
        scratch.resize(self.first_line(2 * self.planes + 3), Line::default());
        let lines = Cell::from_mut(&mut scratch[..]).as_slice_of_cells();
        let steps = pass.steps as usize;
        let (slab, rows) = (tile.slab, tile.rows);
        let (pitch, x) = (slab.pitch as usize, tile.first_word);
        let west_word = if x == 0 { pitch - 1 } else { x - 1 };
        let own_words = OWN_WORDS.min(slab.words() as usize - x);
        let own =
            Bits::from_fn(simd, |word| if word < own_words { slab.own_bits((x + word) as u32) } else { 0 });
        let [folds, folded, born] = [0, 1, 2].map(|note| self.first_line(2 * self.planes + note));
        let is_pulse = !matches!(self.method, Method::Circuit);
        let none = Bits::splat(simd, 0);

        let mut sources = tile.source_rows(steps);
        let (mut loaded, mut stored) = (0, 0);
        let (mut changed, mut events) = (none, [none; 3]);
        let mut front = 0;
        while stored < rows {
            // The first step computes rows `front..front + CHUNK`, and each later one two rows further up.
            for source in sources.by_ref().take(front + CHUNK + 2 - loaded) {
                for plane in 0..self.planes {
                    let bits = strip::load(simd, &tile.front[source + plane * pitch..], x, west_word);
                    set(&lines[self.first_line(plane) + loaded], bits);
                }
                set(&lines[folds + loaded], none);
                loaded += 1;
            }
            for step in 0..steps {
                let needed = rows + 2 * (steps - 1 - step);
                if front + CHUNK > 2 * step && front < needed + 2 * step {
                    self.step(simd, lines, LEAD + front - 2 * step, step, steps);
                }
            }
            front += CHUNK;

            while stored < rows.min(front.saturating_sub(2 * (steps - 1))) {
                let row = stored * slab.stride as usize + x;
                for plane in 0..self.planes {
                    let bits = get(simd, &lines[self.first_line(plane) + stored]);
                    let words = &mut tile.back[row + plane * pitch..][..own_words];
                    if self.skip && steps > 1 {
                        changed |=
                            bits ^ get(simd, &lines[self.first_line(self.planes + plane) + stored + 2]);
                    } else if self.skip && (changed & own).reduce_max() == 0 {
                        changed |= bits ^ Bits::from_fn(simd, |word| words.get(word).copied().unwrap_or(0));
                    }
                    strip::store(words, bits);
                }
                if is_pulse {
                    let folds = get(simd, &lines[folds + stored + steps]) & own;
                    events[0] += folds.count_ones();
                    events[1] += (get(simd, &lines[folded + stored]) & own).count_ones();
                    events[2] += (get(simd, &lines[born + stored]) & own).count_ones();
                    if self.wells {
                        let at = row + self.planes * pitch;
                        let wells = Bits::from_slice(simd, &tile.front[tile.first_row + at..][..16]);
                        strip::store(
                            &mut tile.back[at..][..own_words],
                            if pass.seeds_wells { wells | folds } else { wells },
                        );
                    }
                }
                stored += 1;
            }
        }
        let total = |note: usize| u64::from(events[note].reduce_sum());
        let events = Events { void: total(0), folded: total(1), born: total(2) };
        Report { changed: (changed & own).reduce_max() != 0, events, ..Report::default() }
    }

    /// Takes one step in one chunk, whose row above is `row` lines into each plane.
    #[inline(always)]
    fn step<S: Simd>(&self, simd: S, lines: &Lines, row: usize, step: usize, steps: usize) {
        let at = |plane: usize| self.first_line(plane) - LEAD + row;
        if !matches!(self.method, Method::Eighths { .. }) {
            self.routine.run(simd, lines, row);
        }
        match self.method {
            Method::Circuit => {
                for (plane, &output) in self.routine.outputs.iter().enumerate() {
                    copy_chunk(simd, lines, output, at(plane));
                }
            }
            Method::Eighths { colour_bits } | Method::Weighted { colour_bits } => {
                let mut planes = [window(lines, 0); MAX_PLANES];
                (0..self.planes).for_each(|plane| planes[plane] = window(lines, at(plane)));
                let planes = &planes[..self.planes];
                // Folds are noted where their row was loaded, since that does not move from step to step.
                let folds = window(lines, at(2 * self.planes) + step + 1);
                let notes = Notes {
                    folds,
                    folded: window(lines, at(2 * self.planes + 1)),
                    born: window(lines, at(2 * self.planes + 2)),
                };
                let is_last = step + 1 == steps;
                if let Method::Weighted { .. } = self.method {
                    let mut exposure = [window(lines, 0); MAX_PLANES];
                    exposure
                        .iter_mut()
                        .zip(&self.routine.outputs)
                        .for_each(|(bit, &line)| *bit = window(lines, line));
                    pulse::step::<S, false>(
                        simd,
                        planes,
                        colour_bits,
                        &exposure[..self.routine.outputs.len()],
                        &notes,
                        is_last,
                    );
                } else if let (0, Ok(planes)) = (colour_bits, <&[_; 4]>::try_from(planes)) {
                    // The commonest case gets a copy of the kernel with no branch left in it.
                    pulse::step::<S, true>(simd, planes, 0, &[], &notes, is_last);
                } else {
                    pulse::step::<S, true>(simd, planes, colour_bits, &[], &notes, is_last);
                }
            }
        }
        if self.skip && step + 3 == steps {
            for plane in 0..self.planes {
                copy_chunk(simd, lines, at(plane), at(self.planes + plane));
            }
        }
    }
}

#[inline(always)]
fn copy_chunk<S: Simd>(simd: S, lines: &Lines, from: usize, to: usize) {
    for (from, to) in window::<CHUNK>(lines, from).iter().zip(window::<CHUNK>(lines, to)) {
        set(to, get(simd, from));
    }
}
