//! The machine that steps on the host: the widest SIMD that the processor has, on all cores.

mod adder;
mod bits;
mod chunk;
mod circuit;
mod colour;
mod counting;
mod kernel;
mod lookup;
mod pass;
mod pulse;
mod scratch;
mod strip;
mod sweep;
mod tile;
mod transfer;
mod walls;

use std::sync::Arc;

use fearless_simd::Level;
use pass::Stepper;
use rayon::prelude::*;
use sweep::Sweep;

use super::packed::machine::{Block, Machine, Marked, MaskedWrite, Pass, Plan};
use super::packed::program::{Algorithm, Program};
use super::planes::Version;
use super::{PlaneMemory, Planes, Tuning};
use crate::error::Result;
use crate::field::layout::{GHOST_WIDTH, Layout, Slab, Span, Tiling};
use crate::field::{Place, Size, packing};
use crate::rule::pulse::{BORN, FOLDED, VOID, tally_of_events};
use crate::rule::{Rule, Tally};

/// Offsets within a buffer are `u32`; this leaves them room.
const BUFFER_WORDS: u32 = 1 << 28;

pub(super) struct CpuMachine {
    plan: Arc<Plan>,
    layout: Arc<Layout>,
    sweep: Option<Sweep>,
    simd: Level,
    front: Half,
    back: Half,
    events: Tally,
    deferred: Vec<Marked>,
    slept: bool,
    stamps: Vec<u32>,
    version: Version,
    side: usize,
}

/// One side's cells, and its tiles' flags.
#[derive(Default)]
struct Half {
    buffers: Vec<Vec<u32>>,
    flags: Vec<u32>,
}

impl Half {
    fn grow(&mut self, layout: &Layout, flags: u32) {
        for (index, buffer) in layout.buffers.iter().enumerate() {
            match self.buffers.get_mut(index) {
                Some(words) => {
                    // Only this much was checked to be there; doubling might not be.
                    words.reserve_exact(buffer.words as usize - words.len());
                    words.resize(buffer.words as usize, 0);
                }
                // Pages that are never written then cost nothing.
                None => self.buffers.push(vec![0; buffer.words as usize]),
            }
        }
        self.flags.resize(layout.tiles() as usize, flags);
    }

    /// Each owned row of a slab, with its number.
    fn rows(&self, slab: &Slab) -> impl IndexedParallelIterator<Item = (u32, &[u32])> {
        let words = &self.buffers[slab.buffer as usize][slab.row_offset(slab.top) as usize..];
        (slab.top..slab.top + slab.rows)
            .into_par_iter()
            .zip(words.par_chunks(slab.stride as usize))
            .with_min_len(256)
    }

    fn copy_ghost_rows(&mut self, layout: &Layout) {
        for (from, to) in layout.ghost_row_copies() {
            let buffers = self.buffers.get_disjoint_mut([from.buffer as usize, to.buffer as usize]);
            let [source, destination] = buffers.expect("a halo comes from another buffer");
            destination[range(to)].copy_from_slice(&source[range(from)]);
        }
    }
}

fn range(span: Span) -> std::ops::Range<usize> {
    span.offset as usize..(span.offset + span.words) as usize
}

/// The name of the SIMD instructions in use.
pub(crate) fn simd_name() -> String {
    format!("{:?}", Level::new()).split('(').next().unwrap_or_default().to_uppercase()
}

impl CpuMachine {
    fn tick(&mut self) {
        if self.version.tick() {
            self.stamps.fill(0);
        }
    }

    fn run_pass(&mut self, pass: Pass) {
        let stepper = Stepper {
            plan: &self.plan,
            layout: &self.layout,
            sweep: self.sweep.as_ref(),
            simd: self.simd,
            front: &self.front.buffers,
            old_flags: &self.front.flags,
        };
        let reports = stepper.run(pass, &mut self.back.buffers, &mut self.back.flags);
        let total = |counter: usize| reports.iter().map(|report| report.events[counter]).sum::<u64>();
        self.events =
            tally_of_events(total(BORN), total(FOLDED), 0, self.events[VOID].wrapping_add(total(VOID)));
        self.tick();
        reports.iter().for_each(|report| self.stamps[report.tile as usize] = self.version.clock);
        self.slept = reports.is_empty();
        self.deferred = reports.into_iter().flat_map(|report| report.deferred).collect();
        self.swap_sides();
        self.front.copy_ghost_rows(&self.layout);
    }
}

impl Machine for CpuMachine {
    type Host = Level;
    type Saved = (Vec<Vec<u32>>, Tally);

    fn tune(_: &Level, program: &Program, largest: Size, tuning: Tuning) -> (Tiling, u32) {
        let (tile_words, tile_rows, fused_steps) = match program.algorithm {
            Algorithm::Lookup(_) => (lookup::TILE_WORDS, 32, 1),
            Algorithm::Logic(_) => {
                // Tall tiles waste less on their margins, but every core needs a few, and skipping goes by tiles.
                let most_rows = if program.encoding.planes() <= 2 { 512 } else { 256 };
                let share = largest.height / (2 * rayon::current_num_threads() as u32);
                (
                    strip::OWN_WORDS,
                    share.clamp(64, most_rows).next_multiple_of(32),
                    tuning.fused_steps.unwrap_or(GHOST_WIDTH - 1),
                )
            }
        };
        (
            Tiling {
                tile_words: tile_words as u32,
                tile_rows,
                buffer_words: BUFFER_WORDS,
                buffer_tiles: u32::MAX,
            },
            fused_steps,
        )
    }

    fn shares_memory(_: &Level) -> bool {
        true
    }

    fn new(&simd: &Level, plan: Arc<Plan>, layout: Arc<Layout>, flags: u32) -> Result<Self> {
        let (mut front, mut back) = (Half::default(), Half::default());
        front.grow(&layout, flags);
        back.grow(&layout, 0);
        let sweep = match &plan.program.algorithm {
            Algorithm::Logic(logic) => Some(Sweep::new(&plan, logic)),
            Algorithm::Lookup(_) => None,
        };
        let events = Tally::default();
        Ok(Self {
            stamps: vec![0; layout.tiles() as usize],
            version: Version::new(),
            side: 0,
            plan,
            layout,
            sweep,
            simd,
            front,
            back,
            events,
            deferred: Vec::new(),
            slept: false,
        })
    }

    fn grow(&mut self, layout: Arc<Layout>) -> Result<()> {
        self.front.grow(&layout, 0);
        self.back.grow(&layout, 0);
        self.stamps.resize(layout.tiles() as usize, 0);
        self.version.begin_epoch();
        self.layout = layout;
        Ok(())
    }

    fn write(&mut self, span: Span, words: &[u32]) -> Result<()> {
        self.front.buffers[span.buffer as usize][range(span)].copy_from_slice(words);
        // A pass reads the back before it writes it, so each untouched page would fault twice.
        self.back.buffers[span.buffer as usize][range(span)].fill(0);
        Ok(())
    }

    fn read(&self, spans: &[Span]) -> Result<Vec<u32>> {
        Ok(spans
            .iter()
            .map(|&span| &self.front.buffers[span.buffer as usize][range(span)])
            .collect::<Vec<_>>()
            .concat())
    }

    fn gather(&self, buffer: u32, blocks: &[Block]) -> Result<Vec<u32>> {
        let field = &self.back.buffers[buffer as usize];
        let mut words = Vec::with_capacity(blocks.len() * self.layout.block_words() as usize);
        for block in blocks {
            words.extend(
                (0..self.layout.planes)
                    .map(|plane| field[(block.first_plane + plane * block.pitch) as usize]),
            );
            words.extend(&field[block.links as usize..][..32 * self.layout.link_words as usize]);
        }
        Ok(words)
    }

    fn scatter(&mut self, buffer: u32, writes: &[MaskedWrite]) -> Result<()> {
        for write in writes {
            let word = &mut self.front.buffers[buffer as usize][write.offset as usize];
            *word = *word & !write.mask | write.bits;
        }
        Ok(())
    }

    fn touch(&mut self, tiles: &[u32]) -> Result<()> {
        self.tick();
        let layout = &*self.layout;
        let mut wrapped = None;
        for &tile in tiles {
            self.front.flags[tile as usize] = 0;
            self.stamps[tile as usize] = self.version.clock;
            let slab = layout.slab_of_tile(tile);
            let top = layout.tile_corner(slab, tile).y;
            if wrapped.replace((slab.world, top)) != Some((slab.world, top)) {
                for (_, span) in layout.spans(slab.world, top..top + layout.tiling.tile_rows) {
                    let rows = &mut self.front.buffers[span.buffer as usize][range(span)];
                    pass::wrap_rows(rows, slab, self.plan.program.encoding.state_planes());
                }
            }
        }
        self.front.copy_ghost_rows(layout);
        Ok(())
    }

    fn wake_all(&mut self) {
        self.front.flags.fill(0);
        self.version.begin_epoch();
    }

    fn pass_length(&self, steps_left: u64) -> u32 {
        (steps_left.min(self.plan.fused_steps.into()) as u32 - 1) | 1
    }

    fn passes_in_batch(&self) -> usize {
        // Some hundredths of a second.
        let words_in_batch = if self.sweep.is_some() { 1 << 23 } else { 1 << 20 };
        (words_in_batch / (self.layout.bytes() / 4)).clamp(1, 64) as usize
    }

    fn run(&mut self, passes: &[Pass]) -> Result<()> {
        if let [pass] = *passes {
            self.run_pass(pass);
        } else {
            // From within the pool, the other threads stay awake between passes.
            rayon::scope(|_| passes.iter().for_each(|&pass| self.run_pass(pass)));
        }
        Ok(())
    }

    fn slept(&self) -> Result<bool> {
        Ok(self.slept)
    }

    fn swap_sides(&mut self) {
        std::mem::swap(&mut self.front, &mut self.back);
        self.side ^= 1;
    }

    fn deferred(&self) -> Result<Vec<Marked>> {
        Ok(self.deferred.clone())
    }

    fn linked(&self) -> Result<Vec<Marked>> {
        let (linked, planes, back) = (self.plan.program.linked_codes(), self.layout.planes, &self.back);
        let in_slab = |slab: &Slab| {
            let in_word = |y, row: &[u32], word: u32| {
                let codes =
                    packing::word_codes((0..planes).map(|plane| row[(plane * slab.pitch + word) as usize]));
                let cells = (0..)
                    .zip(codes)
                    .fold(0, |cells, (bit, code)| cells | u32::from(linked.contains(code)) << bit);
                Marked { first: Place::new(slab.world, word * 32, y), cells: cells & slab.own_bits(word) }
            };
            let words = back
                .rows(slab)
                .flat_map_iter(|(y, row)| (0..slab.words()).map(move |word| in_word(y, row, word)));
            words.filter(|marked| marked.cells != 0).collect::<Vec<_>>()
        };
        Ok(self.layout.slabs.iter().flat_map(in_slab).collect())
    }

    fn events(&self) -> Result<Tally> {
        Ok(self.events)
    }

    fn set_events(&mut self, events: Tally) {
        self.events = events;
    }

    fn census(&self) -> Result<Tally> {
        let encoding = &self.plan.program.encoding;
        let (is_pulse, planes) = (matches!(self.plan.program.rule, Rule::Pulse(_)), encoding.state_planes());
        let add = |a: [u64; 3], b: [u64; 3]| [0, 1, 2].map(|kind| a[kind] + b[kind]);
        let in_slab = |slab: &Slab| {
            let in_word = |row: &[u32], word: u32| {
                let plane = |plane: u32| row[(plane * slab.pitch + word) as usize];
                let live =
                    if is_pulse { plane(0) } else { (0..planes).fold(0, |live, index| live | plane(index)) };
                let cells = [
                    live,
                    if is_pulse { live & plane(1) } else { 0 },
                    if encoding.wells { plane(planes) } else { 0 },
                ];
                cells.map(|cells| u64::from((cells & slab.own_bits(word)).count_ones()))
            };
            let in_row = |(_, row)| (0..slab.words()).map(|word| in_word(row, word)).fold([0; 3], add);
            self.front.rows(slab).map(in_row).reduce(|| [0; 3], add)
        };
        let [population, lit, wells] = self.layout.slabs.iter().map(in_slab).fold([0; 3], add);
        Ok(Tally([population, lit, wells, 0, 0, 0, 0]))
    }

    fn planes(&self) -> Planes<'_> {
        Planes {
            layout: self.layout.clone(),
            encoding: self.plan.program.encoding.clone(),
            clock: self.version.clock,
            side: self.side,
            epoch: self.version.epoch,
            memory: PlaneMemory::Host { buffers: &self.front.buffers, stamps: &self.stamps },
        }
    }

    fn save(&self) -> Result<Self::Saved> {
        Ok((self.front.buffers.clone(), self.events))
    }

    fn load(&mut self, (buffers, events): &Self::Saved) -> Result<()> {
        self.front.buffers.clone_from(buffers);
        self.events = *events;
        self.wake_all();
        Ok(())
    }
}
