//! A pass of bit-plane logic over one tile: load, several steps, store. The steps advance down the tile together, a
//! chunk of rows at a time, to stay in the L1 cache.

use std::cell::Cell;
use std::ops::Range;

use fearless_simd::prelude::*;

use super::adder::{Choice, Eighths};
use super::circuit::Routine;
use super::counting::{self, Masks};
use super::pulse::{self, Notes};
use super::strip::{self, Line, OWN_WORDS, ROW, Strip};
use super::tile::{Report, Tile};
use super::window::{CHUNK, WINDOW_ROWS, Window, places, spare_rows};
use crate::engine::packed::machine::{Pass, Plan};
use crate::engine::packed::program::Logic;
use crate::field::layout::GHOST_WIDTH;
use crate::rule::circuit::Circuit;
use crate::rule::pulse::{AFTER_NOVA, tally_of_events};

/// Lines before a plane's chunk, for the later steps, which lag behind the first.
const LEAD: usize = 2 * GHOST_WIDTH as usize;
/// The window for folds begins a line lower, and every window ends in a word more.
const PLANE_LINES: usize = LEAD + WINDOW_ROWS + 2;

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
    wells: bool,
    skip: bool,
}

impl Sweep {
    pub fn new(plan: &Plan, logic: &Logic) -> Self {
        let (temporary_lines, method) = match logic {
            Logic::Circuit(Circuit { counting: Some(counting), .. }) => {
                (spare_rows(counting::SPARE_WINDOWS), Method::Counting(Box::new(Masks::new(counting))))
            }
            Logic::Circuit(circuit) => {
                let routine = Routine::new(circuit, PLANE_LINES);
                (routine.lines, Method::Circuit(routine))
            }
            &Logic::Pulse { ref pulse, packing } => (
                spare_rows(pulse::SPARE_WINDOWS),
                Method::Pulse {
                    adder: Box::new(Choice::new(pulse, packing)),
                    colour_bits: packing.colour_bits as usize,
                },
            ),
        };
        let encoding = &plan.program.encoding;
        let planes = encoding.state_planes() as usize;
        Self { method, planes, temporary_lines, wells: encoding.wells, skip: plan.skip }
    }

    /// The line of a plane's row above the first step's chunk.
    #[inline(always)]
    fn plane(&self, plane: usize) -> usize {
        self.temporary_lines + plane * PLANE_LINES + LEAD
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
        scratch.resize(self.notes()[2] + PLANE_LINES, Line::default());
        let (steps, rows, stride) = (pass.steps as usize, tile.rows, tile.slab.stride as usize);
        let sources: Vec<_> = tile.source_rows(steps).collect();
        let own_words: [u32; ROW] = std::array::from_fn(|word| {
            if word < OWN_WORDS { tile.slab.own_bits((tile.first_word + word) as u32) } else { 0 }
        });
        let (own, none) = (strip::load(simd, &own_words, 0), Strip::splat(simd, 0));
        let mut visit = Visit {
            simd,
            sweep: self,
            tile,
            pass,
            lines: scratch,
            own_words: Strip::load_array(simd, own_words),
            own,
            changed: none,
            events: [none; 3],
        };

        // In each turn the first step computes a chunk of rows, and each later one a chunk two rows further up.
        let (mut loaded, mut stored, mut chunk) = (0, 0, 0);
        while stored < rows {
            let (to_load, to_store) =
                (sources.len().min(chunk + WINDOW_ROWS), rows.min(chunk + WINDOW_ROWS - 2 * steps));
            visit.load(loaded - chunk, &sources[loaded..to_load]);
            for step in 0..steps {
                // Memory is fetched a few rows a step, so that waiting for it hides behind the logic.
                for ahead in step * CHUNK / steps..(step + 1) * CHUNK / steps {
                    let source = sources
                        .get(to_load + ahead)
                        .copied()
                        .unwrap_or_else(|| sources[ahead % sources.len()] + OWN_WORDS);
                    visit.prefetch(source, (to_store + ahead) * stride);
                }
                self.step(simd, visit.lines, step, steps);
            }
            visit.store(stored..to_store, chunk);
            self.move_up(visit.lines, steps);
            (loaded, stored, chunk) = (to_load, to_store, chunk + CHUNK);
        }
        let [void, folded, born] =
            [0, 1, 2].map(|note| visit.events[note].as_slice().iter().map(|&count| u64::from(count)).sum());
        Report {
            changed: visit.changed.reduce_max() != 0,
            events: tally_of_events(born, folded, 0, void),
            ..Report::default()
        }
    }

    /// Makes room for the next chunk, so that however tall the tile, the same few lines are used.
    #[inline(always)]
    fn move_up(&self, lines: &mut [Line], steps: usize) {
        let mut keep = |first: usize, count: usize| {
            let lines = &mut lines[first - CHUNK..][..CHUNK + count];
            (0..count).for_each(|line| lines[line] = lines[CHUNK + line]);
        };
        let unfinished = WINDOW_ROWS - 2 * steps;
        for plane in 0..self.planes {
            keep(self.plane(plane) + unfinished, 2 * steps);
            keep(self.earlier(plane) + unfinished + 2, 2);
        }
        if let Method::Pulse { .. } = self.method {
            keep(self.notes()[0] + unfinished + steps, steps);
        }
    }

    /// Takes one step in one chunk.
    #[inline(always)]
    fn step<S: Simd>(&self, simd: S, lines: &mut [Line], step: usize, steps: usize) {
        let scratch = Cell::from_mut(bytemuck::cast_slice_mut::<_, u32>(lines)).as_slice_of_cells();
        let window = |first_line: usize| Window::new(simd, scratch, first_line - 2 * step);
        let mut planes = [window(self.plane(0)); 8];
        (1..self.planes).for_each(|plane| planes[plane] = window(self.plane(plane)));
        match &self.method {
            Method::Circuit(routine) => routine.run(simd, scratch, LEAD - 2 * step),
            Method::Counting(masks) if self.planes == 1 => masks.step_one_plane(simd, scratch, planes[0]),
            Method::Counting(masks) => masks.step_two_planes(simd, scratch, [planes[0], planes[1]]),
            &Method::Pulse { ref adder, colour_bits: bits } => {
                let [folds, folded, born] = self.notes();
                let notes = Notes {
                    // Folds are noted where their row was loaded, since that does not move from step to step.
                    folds: window(folds + step + 1),
                    last: (step + 1 == steps).then(|| [window(folded), window(born)]),
                };
                match (&**adder, bits) {
                    // The commonest case gets a copy of the kernel with no choices left in it.
                    (Choice::Eighths, 0) => pulse::step(simd, scratch, &Eighths, 0, planes, notes),
                    (Choice::Eighths, _) => pulse::step(simd, scratch, &Eighths, bits, planes, notes),
                    (Choice::Columns(adder), _) => pulse::step(simd, scratch, adder, bits, planes, notes),
                    (Choice::Places(adder), _) => pulse::step(simd, scratch, adder, bits, planes, notes),
                }
            }
        }
        if self.skip && step + 3 == steps {
            for (plane, now) in planes.iter().enumerate().take(self.planes) {
                let earlier = window(self.earlier(plane));
                for at in places::<S>(CHUNK) {
                    earlier.set(at, now.get(at));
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
    lines: &'a mut [Line],
    /// The tile's own cells in the field's words, and in a strip.
    own_words: Strip<S>,
    own: Strip<S>,
    changed: Strip<S>,
    /// Counts for each plane of notes.
    events: [Strip<S>; 3],
}

impl<S: Simd> Visit<'_, '_, S> {
    #[inline(always)]
    fn prefetch(&self, source: usize, destination: usize) {
        let Tile { slab, first_word, front, ref back, .. } = *self.tile;
        for plane in 0..self.sweep.planes {
            // The words straddle two cache lines.
            for word in [first_word, first_word + OWN_WORDS] {
                strip::prefetch(front, source + plane * slab.pitch as usize + word);
                strip::prefetch(back, destination + plane * slab.pitch as usize + word);
            }
        }
    }

    #[inline(always)]
    fn load(&mut self, first_row: usize, sources: &[usize]) {
        let (pitch, x) = (self.tile.slab.pitch as usize, self.tile.first_word);
        let west_word = if x == 0 { pitch - 1 } else { x - 1 };
        for plane in 0..self.sweep.planes {
            let front = &self.tile.front[plane * pitch..];
            for (line, source) in self.lines[self.sweep.plane(plane) + first_row..].iter_mut().zip(sources) {
                line.0 = strip::load(self.simd, &front[source + x..], front[source + west_word]).into();
            }
        }
        if let Method::Pulse { .. } = self.sweep.method {
            self.lines[self.sweep.notes()[0] + first_row..][..sources.len()].fill(Line::default());
        }
    }

    #[inline(always)]
    fn store(&mut self, rows: Range<usize>, chunk: usize) {
        let Self { simd, sweep, ref lines, own_words, own, .. } = *self;
        let (slab, steps) = (self.tile.slab, self.pass.steps as usize);
        let word = |row: usize, plane: usize| {
            row * slab.stride as usize + plane * slab.pitch as usize + self.tile.first_word
        };
        for plane in 0..sweep.planes {
            // Two steps before the end, a row lay two lines lower.
            let (now, earlier) = (
                &lines[sweep.plane(plane) + rows.start - chunk..],
                &lines[sweep.earlier(plane) + 2 + rows.start - chunk..],
            );
            for ((row, now), earlier) in rows.clone().zip(now).zip(earlier) {
                let now = now.get(simd);
                let replaced = strip::store(&mut self.tile.back[word(row, plane)..], now, own_words);
                if sweep.skip {
                    self.changed |= if steps > 1 { (now ^ earlier.get(simd)) & own } else { replaced };
                }
            }
        }
        if let Method::Pulse { .. } = sweep.method {
            let [folds, folded, born] = sweep.notes();
            for row in rows {
                let folds = lines[folds + row + steps - chunk].get(simd) & own;
                self.events[0] += folds.count_ones();
                self.events[1] += (lines[folded + row - chunk].get(simd) & own).count_ones();
                self.events[2] += (lines[born + row - chunk].get(simd) & own).count_ones();
                if sweep.wells {
                    let at = word(row, sweep.planes);
                    let wells = strip::load(simd, &self.tile.front[self.tile.first_row + at..], 0);
                    let wells = if self.pass.stage == AFTER_NOVA { wells | folds } else { wells };
                    strip::store(&mut self.tile.back[at..], wells, own_words);
                }
            }
        }
    }
}
