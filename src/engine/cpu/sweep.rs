//! A pass of bit-plane logic over one tile: load, several steps in the cache, store.

use std::cell::Cell;
use std::ops::Range;

use fearless_simd::prelude::*;

use super::adder::{Choice, Eighths};
use super::circuit::Routine;
use super::counting::Masks;
use super::pulse::{self, Notes};
use super::strip::{self, Bits, CHUNK, Line, Lines, OWN_WORDS, get, set, window};
use super::tile::{Report, Tile};
use crate::engine::packed::machine::{Events, Pass, Plan};
use crate::engine::packed::program::Logic;
use crate::field::layout::HALO;
use crate::rule::circuit::Circuit;

/// Lines before each plane, since later steps begin above the tile.
const LEAD: usize = 2 * HALO as usize;

enum Method {
    Circuit(Routine),
    Counting(Box<Masks>),
    Pulse { adder: Box<Choice>, colour_bits: usize },
}

/// A rule's logic, and where its scratch keeps what: any temporaries, the planes, the planes as they were two
/// steps before the end, then the pulse rule's three planes of notes.
pub(super) struct Sweep {
    method: Method,
    planes: usize,
    temporary_lines: usize,
    plane_lines: usize,
    wells: bool,
    skip: bool,
}

impl Sweep {
    pub fn new(plan: &Plan, logic: &Logic) -> Self {
        // An odd length spreads the planes over the cache's sets.
        let plane_lines = (LEAD + plan.shape.tile_rows as usize + 2 * HALO as usize + 2 * CHUNK) | 9;
        let (temporary_lines, method) = match logic {
            Logic::Circuit(Circuit { counting: Some(counting), .. }) => {
                (0, Method::Counting(Box::new(Masks::new(counting))))
            }
            Logic::Circuit(circuit) => {
                let routine = Routine::new(circuit, plane_lines);
                (routine.lines, Method::Circuit(routine))
            }
            &Logic::Pulse { ref pulse, packing } => (
                0,
                Method::Pulse {
                    adder: Box::new(Choice::new(pulse, packing)),
                    colour_bits: packing.colour_bits as usize,
                },
            ),
        };
        let encoding = &plan.program.encoding;
        let planes = encoding.state_planes() as usize;
        Self { method, planes, temporary_lines, plane_lines, wells: encoding.wells, skip: plan.skip }
    }

    /// The line of a plane's first row.
    #[inline(always)]
    fn plane(&self, plane: usize) -> usize {
        self.temporary_lines + plane * self.plane_lines + LEAD
    }

    #[inline(always)]
    fn earlier(&self, plane: usize) -> usize {
        self.plane(self.planes + plane)
    }

    /// The folds of all steps, the folds of the last, and its births.
    #[inline(always)]
    fn notes(&self) -> [usize; 3] {
        [self.earlier(self.planes), self.earlier(self.planes + 1), self.earlier(self.planes + 2)]
    }

    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, tile: &mut Tile, pass: Pass, scratch: &mut Vec<Line>) -> Report {
        scratch.resize(self.notes()[2] + self.plane_lines, Line::default());
        let (steps, rows, stride) = (pass.steps as usize, tile.rows, tile.slab.stride as usize);
        let sources: Vec<_> = tile.source_rows(steps).collect();
        let own = Bits::from_fn(simd, |word| {
            if word < OWN_WORDS { tile.slab.own_bits((tile.first_word + word) as u32) } else { 0 }
        });
        let lines = Cell::from_mut(&mut scratch[..]).as_slice_of_cells();
        let none = Bits::splat(simd, 0);
        let mut visit = Visit { simd, sweep: self, tile, pass, lines, own, changed: none, events: [none; 3] };

        // In each turn the first step computes a chunk of rows, and each later one a chunk two rows further up.
        let (mut loaded, mut stored, mut chunk) = (0, 0, 0);
        while stored < rows {
            let (to_load, to_store) =
                (sources.len().min(chunk + CHUNK + 2), rows.min(chunk + CHUNK + 2 - 2 * steps));
            visit.load(loaded, &sources[loaded..to_load]);
            for step in 0..steps {
                // Memory is fetched a few rows a step, so that waiting for it hides behind the logic.
                for ahead in step * CHUNK / steps..(step + 1) * CHUNK / steps {
                    let source = sources
                        .get(to_load + ahead)
                        .copied()
                        .unwrap_or_else(|| sources[ahead % sources.len()] + OWN_WORDS);
                    visit.prefetch(source, (stored + ahead) * stride);
                }
                self.step(simd, lines, LEAD + chunk - 2 * step, step, steps);
            }
            visit.store(stored..to_store);
            (loaded, stored, chunk) = (to_load, to_store, chunk + CHUNK);
        }
        let [void, folded, born] =
            [0, 1, 2].map(|note| visit.events[note].as_slice().iter().map(|&count| u64::from(count)).sum());
        Report {
            changed: (visit.changed & own).reduce_max() != 0,
            events: Events { void, born, folded },
            deferred: Vec::new(),
        }
    }

    /// Takes one step in one chunk. `row` counts to the row above it, from the start of a plane's lead.
    #[inline(always)]
    fn step<S: Simd>(&self, simd: S, lines: &Lines, row: usize, step: usize, steps: usize) {
        let at = |first_line: usize| first_line - LEAD + row;
        let mut planes = [window(lines, 0); 8];
        (0..self.planes).for_each(|plane| planes[plane] = window(lines, at(self.plane(plane))));
        match &self.method {
            Method::Circuit(routine) => routine.run(simd, lines, row),
            Method::Counting(masks) if self.planes == 1 => masks.step_one_plane(simd, planes[0]),
            Method::Counting(masks) => masks.step_two_planes(simd, [planes[0], planes[1]]),
            &Method::Pulse { ref adder, colour_bits } => {
                let [folds, folded, born] = self.notes().map(at);
                let notes = Notes {
                    // Folds are noted where their row was loaded, since that does not move from step to step.
                    folds: window(lines, folds + step + 1),
                    last: (step + 1 == steps).then(|| [window(lines, folded), window(lines, born)]),
                };
                match (&**adder, colour_bits) {
                    // The commonest case gets a copy of the kernel with no choices left in it.
                    (Choice::Eighths, 0) => pulse::step(simd, &Eighths, 0, &planes, &notes),
                    (Choice::Eighths, _) => pulse::step(simd, &Eighths, colour_bits, &planes, &notes),
                    (Choice::Columns(adder), _) => pulse::step(simd, adder, colour_bits, &planes, &notes),
                    (Choice::Places(adder), _) => pulse::step(simd, adder, colour_bits, &planes, &notes),
                }
            }
        }
        if self.skip && step + 3 == steps {
            for plane in 0..self.planes {
                let (from, to) = (
                    window::<CHUNK>(lines, at(self.plane(plane))),
                    window::<CHUNK>(lines, at(self.earlier(plane))),
                );
                for (from, to) in from.iter().zip(to) {
                    set(to, get(simd, from));
                }
            }
        }
    }
}

/// One tile's rows on their way between the field and the scratch.
struct Visit<'a, 'b, S: Simd> {
    simd: S,
    sweep: &'a Sweep,
    tile: &'a mut Tile<'b>,
    pass: Pass,
    lines: &'a Lines,
    /// The tile's own cells in a strip.
    own: Bits<S>,
    changed: Bits<S>,
    /// Counts for each plane of notes.
    events: [Bits<S>; 3],
}

impl<S: Simd> Visit<'_, '_, S> {
    #[inline(always)]
    fn prefetch(&self, source: usize, destination: usize) {
        let (pitch, last_word) = (self.tile.slab.pitch as usize, self.tile.first_word + OWN_WORDS);
        for plane in 0..self.sweep.planes {
            strip::prefetch(self.tile.front, source + plane * pitch + last_word);
            strip::prefetch(self.tile.back, destination + plane * pitch + last_word);
        }
    }

    #[inline(always)]
    fn load(&self, first_row: usize, sources: &[usize]) {
        let (pitch, x) = (self.tile.slab.pitch as usize, self.tile.first_word);
        let west_word = if x == 0 { pitch - 1 } else { x - 1 };
        for plane in 0..self.sweep.planes {
            let front = &self.tile.front[plane * pitch..];
            for (line, source) in self.lines[self.sweep.plane(plane) + first_row..].iter().zip(sources) {
                set(line, strip::load(self.simd, &front[source + x..], front[source + west_word]));
            }
        }
        if let Method::Pulse { .. } = self.sweep.method {
            for line in &self.lines[self.sweep.notes()[0] + first_row..][..sources.len()] {
                set(line, Bits::splat(self.simd, 0));
            }
        }
    }

    #[inline(always)]
    fn store(&mut self, rows: Range<usize>) {
        let Self { simd, sweep, lines, own, .. } = *self;
        let (slab, steps) = (self.tile.slab, self.pass.steps as usize);
        let word = |row: usize, plane: usize| {
            row * slab.stride as usize + plane * slab.pitch as usize + self.tile.first_word
        };
        for plane in 0..sweep.planes {
            // Two steps before the end, a row lay two lines lower.
            let (now, earlier) = (
                &lines[sweep.plane(plane)..][rows.clone()],
                &lines[sweep.earlier(plane) + 2..][rows.clone()],
            );
            for ((row, now), earlier) in rows.clone().zip(now).zip(earlier) {
                let bits = get(simd, now);
                let replaced = strip::store(simd, &mut self.tile.back[word(row, plane)..], bits, own);
                if sweep.skip {
                    self.changed |= bits ^ if steps > 1 { get(simd, earlier) } else { replaced };
                }
            }
        }
        if let Method::Pulse { .. } = sweep.method {
            let [folds, folded, born] = sweep.notes();
            for row in rows {
                let folds = get(simd, &lines[folds + row + steps]) & own;
                self.events[0] += folds.count_ones();
                self.events[1] += (get(simd, &lines[folded + row]) & own).count_ones();
                self.events[2] += (get(simd, &lines[born + row]) & own).count_ones();
                if sweep.wells {
                    let at = word(row, sweep.planes);
                    let wells = strip::load(simd, &self.tile.front[self.tile.first_row + at..], 0);
                    strip::store(
                        simd,
                        &mut self.tile.back[at..],
                        if self.pass.seeds_wells { wells | folds } else { wells },
                        own,
                    );
                }
            }
        }
    }
}
