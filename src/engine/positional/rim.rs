//! Takes a step in which the host decides the outermost cells, since kernels see only state 0 beyond a dead edge.

use std::convert::Infallible;

use crate::engine::{Engine, Progress};
use crate::error::Result;
use crate::field::{Cell, Patch, Place, Rect, Size, Topology, Wormholes};
use crate::rule::resolve::{Cells, Moment, resolve};

pub(super) fn step(engine: &mut dyn Engine, progress: Progress) -> Result<()> {
    let size = engine.sizes()[0];
    let read = |rect| Ok((rect, engine.read(0, rect)?));
    let sides = Sides {
        size,
        topology: engine.topology(),
        strips: strips(size, 2).into_iter().map(read).collect::<Result<_>>()?,
        no_wormholes: Wormholes::default(),
    };
    let in_strip = |Rect { x, y, size }| {
        (y..y + size.height).flat_map(move |y| (x..x + size.width).map(move |x| Place::new(0, x, y)))
    };
    let rim: Vec<Place> = strips(size, 1).into_iter().flat_map(in_strip).collect();
    let outcomes = resolve(engine.rule(), &sides, Moment::default(), &rim);
    let cells: Vec<_> =
        rim.into_iter().zip(outcomes).map(|(place, Ok(outcome))| (place, outcome.cell)).collect();
    engine.advance_watched(1, progress)?;
    engine.write(&cells, Wormholes::default())
}

/// The cells within `depth` of each of a world's four sides.
fn strips(Size { width, height }: Size, depth: u32) -> [Rect; 4] {
    let (across, down) = (Size::new(width, depth.min(height)), Size::new(depth.min(width), height));
    [
        Rect::new(0, 0, across),
        Rect::new(0, height - across.height, across),
        Rect::new(0, 0, down),
        Rect::new(width - down.width, 0, down),
    ]
}

/// The outermost cells of a world, and all their neighbours.
struct Sides {
    size: Size,
    topology: Topology,
    strips: Vec<(Rect, Patch)>,
    no_wormholes: Wormholes,
}

impl Cells for Sides {
    type Missing = Infallible;

    fn sizes(&self) -> &[Size] {
        std::slice::from_ref(&self.size)
    }

    fn topology(&self) -> Topology {
        self.topology
    }

    fn wormholes(&self) -> &Wormholes {
        &self.no_wormholes
    }

    fn cell(&self, place: Place) -> Result<Cell, Infallible> {
        let found = self.strips.iter().find_map(|(rect, cells)| {
            let (x, y) = (place.x.checked_sub(rect.x)?, place.y.checked_sub(rect.y)?);
            (x < rect.size.width && y < rect.size.height).then(|| cells.get(x, y))
        });
        Ok(found.expect("a cell on the rim looks no deeper than the strips"))
    }
}
