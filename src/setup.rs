//! A run as plain data: what it starts from, and how it stands. Files are read into one and written from the other.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::error::{Fault, Result};
use crate::field::quadtree::Quadtree;
use crate::field::{
    Area, Blank, Cell, CellKinds, CompactCells, Field, Link, Patch, Place, Point, Size, Topology, World,
    Wormholes,
};
use crate::rule::edges::B0Cells;
use crate::rule::{Rule, Tally};

/// A rule, and the worlds that it is to run on.
#[derive(Clone)]
pub(crate) struct Setup {
    pub rule: Rule,
    pub step: u64,
    /// Only the counts that cannot be read off the worlds are used.
    pub tally: Tally,
    /// At least one. An open topology has exactly one, which is its first field.
    pub worlds: Vec<World>,
    pub topology: Topology,
    pub wormholes: Wormholes,
    /// Only for an open topology. With none, the cells are those of world 0, which is centred on Golly's 0,0.
    pub plane: Option<PlaneStart>,
    /// The position of a bounded world's top left cell, which chances depend on. It is 0,0 unless that world stores a
    /// part of an open one.
    pub corner: Point,
    pub description: Arc<Description>,
    /// An open field holds Golly's cells whatever this says, so ask [`Self::b0_cells`].
    pub b0_cells: B0Cells,
    /// The row that one of Wolfram's odd rules draws next, if the input tells. The world's height means none.
    pub next_row: Option<u32>,
}

/// What a file says about its pattern. Any part may be empty. Snapshots store it under these names.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Description {
    pub name: String,
    pub author: String,
    /// Lines of text, with `\n` between them.
    pub comments: String,
}

impl Description {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// How an open world starts.
#[derive(Clone)]
pub(crate) struct PlaneStart {
    /// Golly's position for the top left of the first field.
    pub origin: Point,
    pub cells: PlaneCells,
}

/// The cells of an open world. Positions count from the top left of its first field, except in a quadtree.
#[derive(Clone)]
pub(crate) enum PlaneCells {
    /// Those of world 0.
    FirstField,
    /// Rectangles that do not overlap, each with the position of its top left.
    Pieces(Vec<(Point, World)>),
    Compact(Arc<CompactCells>),
    /// Its positions are Golly's, as in a macrocell file.
    Tree(Quadtree),
}

impl Setup {
    /// One world, at step 0.
    pub fn new(rule: Rule, world: World) -> Self {
        Self {
            rule,
            step: 0,
            tally: Tally::default(),
            worlds: vec![world],
            topology: Topology::TORUS,
            wormholes: Wormholes::default(),
            plane: None,
            description: Arc::default(),
            corner: Point::default(),
            b0_cells: B0Cells::True,
            next_row: None,
        }
    }

    /// Which cells the field holds under a B0 rule. That stays so for the whole run, whatever rule it changes to.
    pub fn b0_cells(&self) -> B0Cells {
        if self.topology.is_open() { B0Cells::Golly } else { self.b0_cells }
    }

    pub fn cell_kinds(&self) -> CellKinds {
        let kinds = |all: CellKinds, world: &World| all.union(world.source.cell_kinds());
        match self.plane_cells() {
            PlaneCells::FirstField => self.worlds.iter().fold(CellKinds::default(), kinds),
            PlaneCells::Pieces(pieces) => {
                pieces.iter().map(|(_, world)| world).fold(CellKinds::default(), kinds)
            }
            PlaneCells::Compact(cells) => cells.cell_kinds(),
            PlaneCells::Tree(cells) => CellKinds { states: cells.tree().states(), ..CellKinds::default() },
        }
    }

    /// Golly's position for the top left of world 0.
    pub fn origin(&self) -> Point {
        self.plane.as_ref().map_or(Point::centring(self.worlds[0].size), |plane| plane.origin)
    }

    pub fn plane_cells(&self) -> &PlaneCells {
        self.plane.as_ref().map_or(&PlaneCells::FirstField, |plane| &plane.cells)
    }

    /// The cells of world 0, wherever they lie. This unpacks a quadtree, so first see that its bounds are not huge.
    pub fn compact_cells(&self) -> Result<Arc<CompactCells>> {
        let (background, origin) = (self.rule.background(), self.origin());
        Ok(Arc::new(match self.plane_cells() {
            PlaneCells::Compact(cells) => return Ok(cells.clone()),
            PlaneCells::FirstField => {
                CompactCells::of_worlds(background, &[(Point::default(), self.worlds[0].clone())])?
            }
            PlaneCells::Pieces(pieces) => CompactCells::of_worlds(background, pieces)?,
            PlaneCells::Tree(cells) => {
                let tree = cells.tree().moved(-origin.x, -origin.y);
                CompactCells::read(background, &tree.areas(), |at, size| Ok(tree.read(at.x, at.y, size)))?
            }
        }))
    }
}

/// A run as it stands: all that a file can hold of it.
#[derive(Clone, Copy)]
pub(crate) struct RunState<'a> {
    pub rule: &'a Rule,
    pub step: u64,
    pub tally: Tally,
    pub field: &'a dyn Field,
    pub description: &'a Description,
    /// As in [`Setup`].
    pub b0_cells: B0Cells,
    pub next_row: Option<u32>,
}

impl RunState<'_> {
    /// A start for another run, whose world has this size and topology. The old world's centre becomes its centre,
    /// and cells that fall outside it are lost. An open world gets `size` as its first field.
    pub fn reshaped(self, size: Size, topology: Topology) -> Result<Setup> {
        let Self { rule, step, tally, field, description, b0_cells, next_row } = self;
        let &[old_size] = field.sizes() else {
            return Err(Fault::input(
                "a field of several worlds cannot be given another size or other edges",
            ));
        };
        let (old, new) = (Point::centring(old_size), Point::centring(size));
        // Where the new world's top left lies in the old one.
        let corner = Point::new(new.x - old.x, new.y - old.y);
        let origin = Point::new(field.origin().x + corner.x, field.origin().y + corner.y);
        let mut setup = Setup { step, tally, topology, ..Setup::new(rule.clone(), World::new(size, Blank)) };
        setup.description = description.clone().into();
        setup.b0_cells = b0_cells.on(topology, rule);
        setup.next_row = next_row.map(|row| (i64::from(row) - corner.y).clamp(0, size.height.into()) as u32);
        if topology == Topology::PLANE && field.well_tree().is_some_and(|wells| wells.is_empty()) {
            setup.plane = Some(PlaneStart { origin, cells: PlaneCells::Tree(field.quadtree(0)?) });
            return Ok(setup);
        }

        let differ = b0_cells.differs_from(setup.b0_cells, rule, step);
        let inverts_old = differ && b0_cells != B0Cells::Golly;
        let kept = topology.extent(size).moved(corner);
        let areas = if inverts_old { vec![old_size.into()] } else { field.areas(0)? };
        let areas: Vec<Area> = (areas.iter().filter_map(|area| area.intersection(kept)))
            .map(|area| area.moved(Point::new(-corner.x, -corner.y)))
            .collect();
        let cells = Arc::new(CompactCells::read(rule.background(), &areas, |at, part| {
            let mut patch = field.read_at(0, Point::new(at.x + corner.x, at.y + corner.y), part)?;
            if inverts_old {
                patch.states_mut().iter_mut().for_each(|state| *state ^= 1);
            }
            Ok(with_links_reduced(patch, size))
        })?);
        if topology.is_open() {
            setup.plane = Some(PlaneStart { origin, cells: PlaneCells::Compact(cells) });
            return Ok(setup);
        }
        let world = cells.world(Point::default(), size);
        setup.worlds[0] = if differ && !inverts_old { world.mapped(0, |state| state ^ 1) } else { world };
        let moved = |end: Place| {
            let (x, y) = (i64::from(end.x) - corner.x, i64::from(end.y) - corner.y);
            let end = Place::new(0, x.try_into().ok()?, y.try_into().ok()?);
            end.check(&[size]).is_ok().then_some(end)
        };
        for (one, other) in field.wormholes().pairs().filter_map(|[one, other]| moved(one).zip(moved(other)))
        {
            setup.wormholes.join(one, other);
        }
        Ok(setup)
    }
}

/// A link's first vector must be the shortest that its world allows.
fn with_links_reduced(mut patch: Patch, world: Size) -> Patch {
    let width = patch.size().width;
    for index in 0..patch.links().len() as u32 {
        let (x, y) = (index % width, index / width);
        let cell = patch.get(x, y);
        let first = world.reduce(cell.link.first.dx.into(), cell.link.first.dy.into());
        patch.set(x, y, Cell { link: Link { first, ..cell.link }, ..cell });
    }
    patch
}
