//! Gathering the covered cells as bit planes, whichever engine holds them.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::coverage::Coverage;
use crate::engine::{PlaneMemory, Planes};
use crate::error::Result;
use crate::field::layout::Slab;
use crate::field::packing::pack;
use crate::field::pages::Pages;
use crate::field::{Area, CellKinds, Encoding, Point};
use crate::render::scene::{Cells, Scene};
use crate::rule::Rule;

/// `shaders/render/ages/note.wgsl` describes it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Piece {
    pub source: u32,
    pub pitch: u32,
    pub stride: u32,
    pub width: u32,
    pub words: u32,
    pub rows: u32,
    pub first: u32,
    pub row_words: u32,
}

/// Every covered cell, in pieces.
pub(super) struct Gathered<'a> {
    pub encoding: Arc<Encoding>,
    /// Each buffer that holds any, with its pieces.
    pub on_device: Vec<(wgpu::Buffer, Vec<Piece>)>,
    /// The pieces that lie in `words`.
    pub on_host: Vec<Piece>,
    pub words: &'a [u32],
}

/// What is kept from one step to the next.
#[derive(Default)]
pub(super) struct Source {
    /// The planes that come from the host.
    words: Vec<u32>,
    /// How cells are packed for an engine that has no planes.
    encoding: Option<(Rule, Arc<Encoding>)>,
}

impl Source {
    pub fn gather(&mut self, scene: &Scene, coverage: &Coverage) -> Result<Gathered<'_>> {
        let mut placer = Placer { coverage, offsets: coverage.offsets().collect(), placed: None };
        let (mut on_device, mut on_host) = (Vec::new(), Vec::new());
        self.words.clear();
        let encoding = if let Cells::Planes(planes) = &scene.cells {
            let corner = Point::new(scene.planes_corner[0], scene.planes_corner[1]);
            for (index, plan) in planes.layout.buffers.iter().enumerate() {
                let slabs = &planes.layout.slabs[plan.slabs.start as usize..plan.slabs.end as usize];
                let pieces = slabs.iter().filter_map(|slab| match planes.pages {
                    Some(pages) => {
                        placer.piece(&Slab { world: 0, ..*slab }, pages.area(slab.world)?.corner())
                    }
                    None => placer.piece(slab, corner),
                });
                match &planes.memory {
                    PlaneMemory::Device { buffers: stored, .. } => {
                        on_device.push((stored[index].clone(), pieces.collect()))
                    }
                    PlaneMemory::Host { buffers: stored, .. } => {
                        on_host.extend(pieces.map(|piece| self.copied(piece, &stored[index], planes)));
                    }
                }
            }
            planes.encoding.clone()
        } else {
            let encoding = self.encoding_for(scene.rule);
            for world in 0..coverage.sizes.len() as u32 {
                on_host.extend(self.read(scene, world, &encoding, &mut placer)?);
            }
            encoding
        };
        if let Cells::Planes(Planes { pages: Some(pages), .. }) = scene.cells {
            on_host.extend(placer.between(pages));
        } else if scene.field.topology().is_open() {
            on_host.extend(placer.rest());
        }
        Ok(Gathered { encoding, on_device, on_host, words: &self.words })
    }

    /// Adds a piece of the host's planes to the words. Links and ghost cells stay behind.
    fn copied(&mut self, piece: Piece, stored: &[u32], planes: &Planes) -> Piece {
        let (source, planes) = (self.words.len() as u32, planes.layout.planes);
        for row in (0..piece.rows).map(|row| piece.source + row * piece.stride) {
            for plane in (0..planes).map(|plane| row + plane * piece.pitch) {
                self.words.extend_from_slice(&stored[plane as usize..][..piece.words as usize]);
            }
        }
        Piece { source, pitch: piece.words, stride: planes * piece.words, ..piece }
    }

    /// Reads and packs the covered cells of a world, as far as any are alive.
    fn read(
        &mut self,
        scene: &Scene,
        world: u32,
        encoding: &Encoding,
        placer: &mut Placer,
    ) -> Result<Option<Piece>> {
        let covered = placer.coverage.area(world as usize);
        let live = if scene.field.topology().is_open() { scene.field.bounds(world)? } else { Some(covered) };
        let Some(live) = live.and_then(|live| live.intersection(covered)) else { return Ok(None) };
        let area = Area::between(live.x & !31, live.y, live.right(), live.bottom());
        let (size, pitch) = (area.within(area).size, area.width.div_ceil(32) as u32);
        let slab = Slab {
            world,
            width: size.width,
            height: size.height,
            rows: size.height,
            offset: self.words.len() as u32,
            pitch,
            stride: pitch * encoding.planes(),
            ..Slab::zeroed()
        };
        self.words.extend(pack(&scene.field.read_at(world, area.corner(), size)?, encoding, &slab));
        Ok(placer.piece(&slab, area.corner()))
    }

    /// An encoding for all of a rule's states.
    fn encoding_for(&mut self, rule: &Rule) -> Arc<Encoding> {
        self.encoding.take_if(|(held, _)| held != rule);
        let widest = || {
            let states =
                rule.family().encoding(CellKinds::of_states((0..=u8::MAX).take(rule.state_count()))).states;
            (rule.clone(), Arc::new(Encoding::new(states, rule.has_wells(), 0)))
        };
        self.encoding.get_or_insert_with(widest).1.clone()
    }
}

/// Finds where stored cells lie in the ledger.
struct Placer<'a> {
    coverage: &'a Coverage,
    offsets: Vec<u32>,
    /// The rectangle of whole words around the pieces so far. It means something only if there is one world.
    placed: Option<Area>,
}

impl Placer<'_> {
    /// The covered part of a slab whose world's top left cell lies at `corner`.
    fn piece(&mut self, slab: &Slab, corner: Point) -> Option<Piece> {
        let top = corner.y + i64::from(slab.top);
        let stored = Area { x: corner.x, y: top, width: slab.width.into(), height: slab.rows.into() };
        let area = stored.intersection(self.coverage.area(slab.world as usize))?;
        let whole_words = Area { width: area.width.next_multiple_of(32), ..area };
        self.placed = Some(self.placed.map_or(whole_words, |placed| placed.union(whole_words)));
        let within = area.within(stored);
        Some(Piece {
            source: slab.row_offset(slab.top + within.y) + within.x / 32,
            pitch: slab.pitch,
            stride: slab.stride,
            width: area.width as u32,
            ..self.blank(slab.world as usize, area)
        })
    }

    /// The parts of an open world's coverage that no piece has. They are empty, but may have held cells a step ago.
    fn rest(&self) -> impl Iterator<Item = Piece> {
        let covered = self.coverage.area(0);
        self.placed
            .map_or(vec![covered], |placed| covered.without(placed))
            .into_iter()
            .map(|area| self.blank(0, area))
    }

    /// As [`Self::rest`], for a plane whose pieces are pages.
    fn between(&self, pages: &Pages) -> impl Iterator<Item = Piece> {
        let covered = self.coverage.area(0);
        let slots = pages.grid.slots_in(covered).filter(|&slot| pages.in_slot(slot).is_none());
        slots
            .filter_map(move |slot| pages.grid.area(slot).intersection(covered))
            .map(|area| self.blank(0, area))
    }

    fn blank(&self, world: usize, area: Area) -> Piece {
        let (covered, row_words) = (self.coverage.area(world), self.coverage.sizes[world].width.div_ceil(32));
        let within = area.within(covered);
        Piece {
            words: within.size.width.div_ceil(32),
            rows: within.size.height,
            first: self.offsets[world] + within.y * row_words + within.x / 32,
            row_words,
            ..Piece::zeroed()
        }
    }
}
