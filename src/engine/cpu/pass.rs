//! A pass on all cores: each takes whole rows of tiles, and so whole rows of memory.

use std::cell::RefCell;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::lookup;
use super::strip::Line;
use super::sweep::Sweep;
use super::tile::{Report, Tile, quiet_tiles};
use crate::engine::packed::machine::{Pass, Plan, STABLE, WAS_QUIET};
use crate::engine::packed::program::Algorithm;
use crate::field::layout::{Layout, Slab};
use crate::field::packing;

/// Less work than this, in cell steps, is done before other threads would wake.
const PARALLEL_WORK: u64 = 1 << 20;
/// How many cells bit-plane logic steps while a table steps one.
const LOOKUP_COST: u64 = 64;

thread_local! {
    static SCRATCH: RefCell<Vec<Line>> = const { RefCell::new(Vec::new()) };
}

/// A row of tiles in which some are awake.
struct Band<'a> {
    slab: &'a Slab,
    top: u32,
    back: &'a mut [u32],
    flags: &'a mut [u32],
    awake: Vec<usize>,
}

pub(super) struct Stepper<'a> {
    pub plan: &'a Plan,
    pub layout: &'a Layout,
    pub sweep: Option<&'a Sweep>,
    pub simd: Level,
    pub front: &'a [Vec<u32>],
    pub old_flags: &'a [u32],
}

impl Stepper<'_> {
    /// Gives a report for each tile that was awake.
    pub fn run(&self, pass: Pass, back: &mut [Vec<u32>], flags: &mut [u32]) -> Vec<Report> {
        let bands = self.schedule(pass, back, flags);
        let rows = |band: &Band| band.back.len() / band.slab.stride as usize;
        let tile_rows: usize = bands.iter().map(|band| band.awake.len() * rows(band)).sum();
        let cost = if self.sweep.is_some() { pass.steps.into() } else { LOOKUP_COST };
        if tile_rows as u64 * u64::from(self.plan.tiling.tile_words) * 32 * cost < PARALLEL_WORK {
            bands.into_iter().flat_map(|band| self.step_band(band, pass)).collect()
        } else {
            bands.into_par_iter().with_max_len(1).flat_map_iter(|band| self.step_band(band, pass)).collect()
        }
    }

    /// Sets every tile's flags as if no kernel will find a change.
    fn schedule<'a>(
        &'a self,
        pass: Pass,
        back: &'a mut [Vec<u32>],
        mut flags: &'a mut [u32],
    ) -> Vec<Band<'a>> {
        let (tiling, mut bands) = (self.plan.tiling, Vec::new());
        for (buffer, mut words) in self.layout.buffers.iter().zip(back.iter_mut().map(Vec::as_mut_slice)) {
            for slab in self.layout.slabs_in(buffer) {
                let stride = slab.stride as usize;
                let stored = words.split_off_mut(..slab.stored_rows() as usize * stride).unwrap_or_default();
                let owned = &mut stored[slab.ghost_rows as usize * stride..][..slab.rows as usize * stride];
                for (row, back) in
                    (slab.top / tiling.tile_rows..).zip(owned.chunks_mut(tiling.tile_rows as usize * stride))
                {
                    let flags = flags.split_off_mut(..slab.tiles_across as usize).unwrap_or_default();
                    let awake = self.awake_in_row(slab, row, pass, flags);
                    if !awake.is_empty() {
                        bands.push(Band { slab, top: row * tiling.tile_rows, back, flags, awake });
                    }
                }
            }
        }
        bands
    }

    fn awake_in_row(&self, slab: &Slab, row: u32, pass: Pass, flags: &mut [u32]) -> Vec<usize> {
        if !self.plan.skip {
            return (0..flags.len()).collect();
        }
        let old_flags = &self.old_flags[(slab.first_tile + row * slab.tiles_across) as usize..];
        let mut awake = Vec::new();
        for (column, quiet) in
            quiet_tiles(slab, self.plan.tiling, row, self.old_flags).into_iter().enumerate()
        {
            flags[column] = if quiet { WAS_QUIET | STABLE } else { STABLE * u32::from(pass.finds_stable) };
            if !quiet || old_flags[column] & WAS_QUIET == 0 {
                awake.push(column);
            }
        }
        awake
    }

    fn step_band(&self, band: Band, pass: Pass) -> Vec<Report> {
        let Band { slab, top, back, flags, awake } = band;
        let step_tile = |&column: &usize| {
            let mut tile = Tile {
                slab,
                first_word: column * self.plan.tiling.tile_words as usize,
                top,
                rows: back.len() / slab.stride as usize,
                front: &self.front[slab.buffer as usize],
                first_row: slab.row_offset(top) as usize,
                back,
            };
            let report = match (self.sweep, &self.plan.program.algorithm) {
                (Some(sweep), _) => SCRATCH.with_borrow_mut(
                    |scratch| dispatch!(self.simd, simd => sweep.run(simd, &mut tile, pass, scratch)),
                ),
                (None, Algorithm::Lookup(table)) => {
                    dispatch!(self.simd, _simd => lookup::run(self.plan, table, &mut tile))
                }
                (None, Algorithm::Logic(_)) => unreachable!("logic has a sweep"),
            };
            if (pass.finds_stable && report.changed) || !report.deferred.is_empty() {
                flags[column] &= !STABLE;
            }
            Report {
                tile: slab.first_tile + top / self.plan.tiling.tile_rows * slab.tiles_across + column as u32,
                ..report
            }
        };
        let reports = awake.iter().map(step_tile).collect();
        wrap_rows(back, slab, self.plan.program.encoding.state_planes());
        reports
    }
}

/// Refreshes the repeats at the sides of some whole rows.
pub(super) fn wrap_rows(rows: &mut [u32], slab: &Slab, planes: u32) {
    for row in rows.chunks_mut(slab.stride as usize) {
        row.chunks_mut(slab.pitch as usize)
            .take(planes as usize)
            .for_each(|plane| packing::wrap_sides(plane, slab.width));
    }
}
