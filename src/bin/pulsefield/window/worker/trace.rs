//! Finding the step at which a cell last changed.

use std::ops::ControlFlow;

use pulsefield::tools::Spot;
use pulsefield::{Cell, Result, Simulation};

/// A search for the last step at which a cell differed from what it is now. Steps can only be replayed
/// forward, so it goes through ever longer stretches of the past, the latest first.
pub(super) struct Trace {
    spot: Spot,
    cell: Option<Cell>,
    /// The step from which the search set out.
    pub origin: u64,
    /// The stretch being searched, and the next step of it to look at.
    stretch: std::ops::Range<u64>,
    next: u64,
    found: Option<u64>,
}

impl Trace {
    /// How many steps back the search goes.
    const REACH: u64 = 1000;

    pub fn new(run: &Simulation, spot: Spot) -> Result<Self> {
        let origin = run.step();
        let cell = run.cell_in(spot)?;
        Ok(Self { spot, cell, origin, stretch: origin..origin, next: origin, found: None })
    }

    /// Looks at one step, which `seek` goes towards. The search ends with the step to go to, and what to say.
    pub fn advance(
        &mut self,
        run: &mut Simulation,
        seek: &mut dyn FnMut(&mut Simulation, u64) -> Result<()>,
    ) -> Result<ControlFlow<(u64, String)>> {
        if self.next == self.stretch.end {
            let (end, Spot { x, y, .. }) = (self.stretch.start, self.spot);
            let floor = self.origin.saturating_sub(Self::REACH).max(run.first_step());
            if let Some(step) = self.found {
                let news = format!("This is just before the last change at {x}, {y}.");
                return Ok(ControlFlow::Break((step, news)));
            } else if end == floor {
                let news = format!("The cell at {x}, {y} has not changed since step {floor}.");
                return Ok(ControlFlow::Break((self.origin, news)));
            }
            self.next = end.saturating_sub(1 + 3 * (self.origin - end)).max(floor);
            self.stretch = self.next..end;
        }
        seek(run, self.next)?;
        if run.step() == self.next {
            if run.cell_in(self.spot)? != self.cell {
                self.found = Some(self.next);
            }
            self.next += 1;
        }
        Ok(ControlFlow::Continue(()))
    }
}
