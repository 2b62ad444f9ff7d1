//! Moving through time a little at once, so that other jobs get their turn.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::editing;
use super::pace::{Meter, Pace};
use crate::error::Result;
use crate::field::{Cell, Place};
use crate::run::Run;
use crate::viewer::speed::Speed;

/// Where the run is going.
pub(super) enum Course {
    Still,
    Running(Speed),
    To(u64),
    Tracing(Trace),
}

pub(super) struct Motion {
    course: Course,
    pace: Pace,
    meter: Meter,
}

impl Motion {
    /// `slice` is how long a batch of steps should take.
    pub fn new(slice: Duration) -> Self {
        Self { course: Course::Still, pace: Pace::new(slice), meter: Meter::new(Instant::now()) }
    }

    pub fn set(&mut self, course: Course) {
        let now = Instant::now();
        self.pace.restart(now);
        (self.course, self.meter) = (course, Meter::new(now));
    }

    /// Steps may cost much more from now on.
    pub fn field_changed(&mut self) {
        self.pace.distrust();
    }

    /// Whether the run is still, or so slow that its next step is some way off.
    pub fn has_time_to_spare(&self) -> bool {
        let now = Instant::now();
        self.due(now).is_none_or(|due| due > now + Duration::from_millis(50))
    }

    pub fn goal(&self) -> Option<u64> {
        if let Course::To(goal) = self.course { Some(goal) } else { None }
    }

    /// Whether the steps being passed are only a search's, and not worth showing.
    pub fn is_searching(&self) -> bool {
        matches!(self.course, Course::Tracing(_))
    }

    /// Returns to the step that the user last saw, if a search has left it.
    pub fn abandon_search(&mut self, run: &mut Run) -> Result<()> {
        let Course::Tracing(Trace { origin, .. }) = self.course else { return Ok(()) };
        self.set(Course::Still);
        run.seek(origin, &mut |_| ControlFlow::Continue(()))
    }

    pub fn rate(&self) -> Option<f64> {
        self.meter.rate()
    }

    /// When there is more to do, if ever.
    pub fn due(&self, now: Instant) -> Option<Instant> {
        match self.course {
            Course::Still => None,
            Course::Running(speed) => Some(speed.rate().map_or(now, |rate| self.pace.due(rate))),
            Course::To(_) | Course::Tracing(_) => Some(now),
        }
    }

    /// Takes one batch of steps. It may have something to tell the user.
    pub fn advance(&mut self, run: &mut Run) -> Result<Option<String>> {
        // What is queued already is the window's drawing, which is no part of the steps' cost.
        // It comes in two parts: the field, and the panels that are submitted meanwhile.
        let waiting = Instant::now();
        run.wait().and_then(|()| run.wait())?;
        let (from, began) = (run.step(), Instant::now());
        let ahead = |steps: u64| from.saturating_add(steps);
        let to = match &mut self.course {
            Course::Still => return Ok(None),
            Course::Running(speed) => {
                ahead(speed.rate().map_or(self.pace.batch(), |rate| self.pace.take(rate, began)))
            }
            Course::To(goal) => *goal,
            Course::Tracing(trace) => {
                let ControlFlow::Break((step, news)) = trace.advance(run)? else { return Ok(None) };
                self.set(Course::To(step));
                return Ok(Some(news));
            }
        };
        seek_briefly(run, to)?;
        run.wait()?;
        let steps = run.step().saturating_sub(from);
        self.pace.took(steps, began.elapsed(), began - waiting);
        self.meter.add(steps, Instant::now());
        if self.goal() == Some(run.step()) {
            self.set(Course::Still);
        }
        Ok(None)
    }
}

/// Goes towards a step for a few frames' time at most.
fn seek_briefly(run: &mut Run, step: u64) -> Result<()> {
    let from = run.step();
    // Stopping before any ground is gained would never arrive.
    let mut progress =
        |reached| if reached == from { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    match run.seek(step, &mut progress) {
        Err(fault) if fault.is_interruption() => Ok(()),
        result => result,
    }
}

/// A search for the last step at which a cell differed from what it is now. Steps can only be replayed
/// forward, so it goes through ever longer stretches of the past, the latest first.
pub(super) struct Trace {
    place: Place,
    cell: Option<Cell>,
    origin: u64,
    /// The stretch being searched, and the next step of it to look at.
    stretch: std::ops::Range<u64>,
    next: u64,
    found: Option<u64>,
}

impl Trace {
    /// How many steps back the search goes.
    const REACH: u64 = 1000;

    pub fn new(run: &Run, place: Place) -> Result<Self> {
        let origin = run.step();
        let cell = look(run, place)?;
        Ok(Self { place, cell, origin, stretch: origin..origin, next: origin, found: None })
    }

    /// Looks at one step. It ends with the step to go to, and what to say.
    fn advance(&mut self, run: &mut Run) -> Result<ControlFlow<(u64, String)>> {
        if self.next == self.stretch.end {
            let (end, Place { x, y, .. }) = (self.stretch.start, self.place);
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
        seek_briefly(run, self.next)?;
        if run.step() == self.next {
            if look(run, self.place)? != self.cell {
                self.found = Some(self.next);
            }
            self.next += 1;
        }
        Ok(ControlFlow::Continue(()))
    }
}

fn look(run: &Run, place: Place) -> Result<Option<Cell>> {
    editing::exists(run.field(), place).then(|| run.field().cell(place)).transpose()
}
