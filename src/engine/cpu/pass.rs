//! A pass on all cores. Each core takes whole rows of tiles, and so whole rows of memory.

use std::cell::RefCell;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::chance::TileDraws;
use super::lookup;
use super::scratch::Scratch;
use super::sweep::Sweep;
use super::tile::{Report, Tile};
use super::wide;
use crate::engine::packed::machine::Pass;
use crate::engine::packed::plan::Plan;
use crate::engine::packed::program::Compiled;
use crate::field::layout::{Layout, Slab};
use crate::field::{Point, packing};

/// A pass with fewer cell steps than this runs on one thread, since it is over before the others would wake.
const PARALLEL_WORK: u64 = 1 << 20;
/// How many cells bit-sliced logic steps while a table steps one.
const LOOKUP_COST: u64 = 32;

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

/// A row of tiles in which some are awake.
struct TileRow<'a> {
    slab: &'a Slab,
    top: u32,
    /// The row's cells in the back.
    back: &'a mut [u32],
    awake: &'a [u32],
}

/// What all tiles of a pass share.
pub(super) struct PassContext<'a> {
    pub plan: &'a Plan,
    pub layout: &'a Layout,
    pub sweep: Option<&'a Sweep>,
    pub simd: Level,
    pub pass: Pass,
    pub front: &'a [Vec<u32>],
}

impl PassContext<'_> {
    /// Computes these tiles, which are in rising order, and gives a report for each.
    pub fn run(&self, awake: &[u32], back: &mut [Vec<u32>]) -> Vec<Report> {
        let rows = self.tile_rows(awake, back);
        let height = |row: &TileRow| row.back.len() / row.slab.stride as usize;
        let strips: usize = rows.iter().map(|row| row.awake.len() * height(row)).sum();
        let cost = if self.sweep.is_some() { self.pass.steps.into() } else { LOOKUP_COST };
        if strips as u64 * u64::from(self.plan.tiling.tile_words) * 32 * cost < PARALLEL_WORK {
            rows.into_iter().flat_map(|row| self.step_row(row)).collect()
        } else {
            rows.into_par_iter().with_max_len(1).flat_map_iter(|row| self.step_row(row)).collect()
        }
    }

    /// Groups the tiles by row, and lends each row its own part of the back.
    fn tile_rows<'a>(&'a self, mut awake: &'a [u32], back: &'a mut [Vec<u32>]) -> Vec<TileRow<'a>> {
        let mut rows = Vec::new();
        for (buffer, words) in self.layout.buffers.iter().zip(back) {
            let (mut rest, mut rest_offset) = (words.as_mut_slice(), 0);
            while let Some(&tile) = awake.first().filter(|tile| buffer.tiles.contains(tile)) {
                let slab = self.layout.slab_of_tile(tile);
                let end_of_row = tile - (tile - slab.first_tile) % slab.tiles_across + slab.tiles_across;
                let in_row;
                (in_row, awake) = awake.split_at(awake.partition_point(|&other| other < end_of_row));
                let top = self.layout.tile_corner(slab, tile).y;
                let offset = slab.row_offset(top) as usize;
                let length = (self.layout.tiling.tile_rows.min(slab.height - top) * slab.stride) as usize;
                let back;
                (back, rest) = rest[offset - rest_offset..].split_at_mut(length);
                rest_offset = offset + length;
                rows.push(TileRow { slab, top, back, awake: in_row });
            }
        }
        rows
    }

    fn step_row(&self, TileRow { slab, top, back, awake }: TileRow) -> Vec<Report> {
        let step_tile = |&number: &u32| {
            let left = self.layout.tile_corner(slab, number).x;
            let corner =
                Point::new(self.plan.corner.x + i64::from(left), self.plan.corner.y + i64::from(top));
            let mut tile = Tile {
                slab,
                first_word: left as usize / 32,
                top,
                rows: back.len() / slab.stride as usize,
                dead_edges: self.layout.topology.dead_edges(),
                draws: TileDraws { step: self.pass.draws, world: slab.world, corner },
                front: &self.front[slab.buffer as usize],
                first_row: slab.row_offset(top) as usize,
                back,
            };
            match (self.sweep, &self.plan.program.compiled) {
                (Some(sweep), _) => SCRATCH.with_borrow_mut(
                    |scratch| dispatch!(self.simd, simd => sweep.run(simd, &mut tile, self.pass, scratch)),
                ),
                (None, Compiled::Lookup(table)) => {
                    dispatch!(self.simd, simd => lookup::run(simd, &self.plan.program, table, &mut tile))
                }
                (None, Compiled::Wide(stencil)) => {
                    let (planes, words) =
                        (self.layout.planes as usize, self.layout.tiling.tile_words as usize);
                    dispatch!(self.simd, simd => wide::run(simd, stencil, planes, words, &mut tile))
                }
                (None, Compiled::Logic(_)) => unreachable!("logic has a sweep"),
            }
        };
        let reports = awake.iter().map(step_tile).collect();
        fill_ghost_columns(back, slab, self.plan);
        reports
    }
}

/// Fills the ghost cells at the sides of some whole rows, unless the topology leaves that to the engine.
pub(super) fn fill_ghost_columns(rows: &mut [u32], slab: &Slab, plan: &Plan) {
    if !plan.topology.is_plain() {
        return;
    }
    let ([is_dead, _], planes) = (plan.topology.dead_edges(), plan.program.encoding.state_planes());
    for row in rows.chunks_mut(slab.stride as usize) {
        for plane in row.chunks_mut(slab.pitch as usize).take(planes as usize) {
            packing::fill_ghost_columns(plane, slab.width, is_dead);
        }
    }
}
