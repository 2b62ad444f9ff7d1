//! All that is needed to make a field again without its device: a copy on the host, and the edits since.

use std::ops::ControlFlow;
use std::sync::Arc;

use crate::engine::Engine;
use crate::error::Result;
use crate::field::{Cell, CellRun, CompactCells, Place, Point, Wormholes};
use crate::memory::ensure_room;
use crate::rule::Rule;
use crate::setup::Setup;

/// Past either of these, a new copy takes the place of the edits.
const MAX_EDITS: usize = 1 << 12;
const MAX_EDITED_RUNS: usize = 1 << 22;

/// It is cheap to clone, so each checkpoint has its own.
#[derive(Clone)]
pub(super) struct Replay {
    start: Arc<Setup>,
    /// Each with the step at which it was made.
    edits: Vec<Arc<(u64, EngineEdit)>>,
    edited_runs: usize,
}

/// A call of the [`Engine`] method of that name.
pub(super) enum EngineEdit {
    Write(Vec<(Place, Cell)>, Wormholes),
    Paint(u32, Vec<CellRun>),
    SetRule(Rule),
}

impl EngineEdit {
    pub fn apply(&self, engine: &mut dyn Engine) -> Result<()> {
        match self {
            Self::Write(cells, wormholes) => engine.write(cells, wormholes.clone()),
            Self::Paint(world, runs) => engine.paint(*world, runs),
            Self::SetRule(rule) => engine.set_rule(rule.clone()),
        }
    }
}

impl Replay {
    pub fn from(start: Setup) -> Self {
        Self { start: Arc::new(start), edits: Vec::new(), edited_runs: 0 }
    }

    pub fn add(&mut self, step: u64, edit: EngineEdit) {
        self.edited_runs += match &edit {
            EngineEdit::Write(cells, wormholes) => cells.len() + wormholes.ends().count(),
            EngineEdit::Paint(_, runs) => runs.len(),
            EngineEdit::SetRule(_) => 0,
        };
        self.edits.push(Arc::new((step, edit)));
    }

    pub fn has_many_edits(&self) -> bool {
        self.edits.len() > MAX_EDITS || self.edited_runs > MAX_EDITED_RUNS
    }

    /// The step of the copy.
    pub fn first_step(&self) -> u64 {
        self.start.step
    }

    /// An engine from `build`, taken through all the edits and on to `step`.
    pub fn run(
        &self,
        step: u64,
        build: impl FnOnce(&Setup) -> Result<Box<dyn Engine>>,
    ) -> Result<Box<dyn Engine>> {
        let go_to = |engine: &mut dyn Engine, step: u64| {
            engine.advance_watched(step - engine.step(), &mut |_| ControlFlow::Continue(()))
        };
        let mut engine = build(&self.start)?;
        for (step, edit) in self.edits.iter().map(|edit| &**edit) {
            go_to(&mut *engine, *step)?;
            edit.apply(&mut *engine)?;
        }
        go_to(&mut *engine, step)?;
        engine.wait().map(|()| engine)
    }
}

/// A bounded engine's field as it stands, on the host. `blank` has what never changes about it.
pub(super) fn copy_of(engine: &dyn Engine, blank: &Setup) -> Result<Setup> {
    // A card may hold more than the host has to spare, and the run needs some room there too.
    ensure_room(2 * engine.checkpoint_bytes(), "a copy of the field")?;
    let copy = |(world, &size): (u32, _)| {
        let read = |corner, size| engine.read_at(world, corner, size);
        let cells = CompactCells::read(engine.background(), &engine.areas(world)?, read)?;
        Ok(Arc::new(cells).world(Point::default(), size))
    };
    Ok(Setup {
        rule: engine.rule().clone(),
        step: engine.step(),
        tally: engine.tally()?,
        worlds: (0..).zip(engine.sizes()).map(copy).collect::<Result<_>>()?,
        wormholes: engine.wormholes().clone(),
        next_row: engine.next_row(),
        ..blank.clone()
    })
}
