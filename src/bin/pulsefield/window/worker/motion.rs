//! Moving through time a little at once, so that other jobs get their turn.

use std::ops::ControlFlow;
use std::time::Duration;

use pulsefield::platform::{self, Instant};
use pulsefield::{Progress, Result, Simulation};

use super::canvas::Canvas;
use super::inbox::{Inbox, Urgency};
use super::pace::{Pace, Speedometer};
use super::preview::Preview;
use super::trace::Trace;
use crate::window::speed::Speed;
use crate::window::stride::Stride;

/// Where the run is going.
pub(super) enum Course {
    Still,
    Running(Speed, Stride),
    To(u64),
    Tracing(Trace),
    Previewing(Box<Preview>),
}

pub(super) struct Motion {
    course: Course,
    /// Where the stride ends that a running field is in the middle of.
    stride_end: Option<u64>,
    /// The least time between two pictures of a run that is on its way to a step.
    glimpse: Duration,
    pace: Pace,
    meter: Speedometer,
}

impl Motion {
    /// On the way to a step, the time between pictures is also this many times what the last one took.
    const GLIMPSE_RATIO: u32 = 10;

    /// On a GPU a batch of steps takes half a frame. A software adapter draws on the cores that take the steps,
    /// and so slowly that frames must be rare, or little time would be left for those.
    pub fn new(draws_in_software: bool) -> Self {
        let [slice, glimpse] =
            if draws_in_software { [30, 1000] } else { [8, 100] }.map(Duration::from_millis);
        Self {
            course: Course::Still,
            stride_end: None,
            glimpse,
            pace: Pace::new(slice),
            meter: Speedometer::new(platform::now()),
        }
    }

    pub fn set(&mut self, course: Course) {
        let now = platform::now();
        self.pace.restart(now);
        (self.course, self.stride_end, self.meter) = (course, None, Speedometer::new(now));
    }

    /// Steps may cost much more from now on.
    pub fn field_changed(&mut self) {
        self.pace.shorten_batches();
    }

    /// Whether the run is still, or so slow that its next step is some way off.
    pub fn has_time_to_spare(&self) -> bool {
        let now = platform::now();
        self.due(now).is_none_or(|due| due > now + Duration::from_millis(50))
    }

    pub fn goal(&self) -> Option<u64> {
        if let Course::To(goal) = self.course { Some(goal) } else { None }
    }

    pub fn preview(&self) -> Option<&Preview> {
        if let Course::Previewing(preview) = &self.course { Some(preview) } else { None }
    }

    /// Whether the steps being passed are only a search's, and not worth showing.
    pub fn is_searching(&self) -> bool {
        matches!(self.course, Course::Tracing(_))
    }

    /// Returns to the step that the user last saw, if a search has left it.
    pub fn abandon_search(&mut self, run: &mut Simulation) -> Result<()> {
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
            Course::Running(speed, _) if self.stride_end.is_none() => {
                Some(speed.rate().map_or(now, |rate| self.pace.due(rate)))
            }
            Course::Previewing(ref preview) => Some(preview.due),
            Course::Running(..) | Course::To(_) | Course::Tracing(_) => Some(now),
        }
    }

    /// Takes one batch of steps. `drawing` is how long the last picture took. It may have something to tell the user.
    pub fn advance(
        &mut self,
        run: &mut Simulation,
        canvas: &mut Canvas,
        inbox: &mut Inbox,
        drawing: Duration,
    ) -> Result<Option<String>> {
        // What is queued on the device is the window's drawing, which is no part of the steps' cost. It comes in
        // two parts: the field, and the panels that are submitted meanwhile.
        let waiting = platform::now();
        run.wait().and_then(|()| run.wait())?;
        let (from, began) = (run.step(), platform::now());
        let glimpse = self.glimpse.max(Self::GLIMPSE_RATIO * drawing);
        match &mut self.course {
            Course::Still => return Ok(None),
            &mut Course::Running(speed, stride) => {
                let taken = from - run.first_step();
                let length = stride.after(taken).0;
                let to = self.stride_end.unwrap_or_else(|| {
                    let strides = speed.rate().map_or(self.pace.batch(), |rate| self.pace.take(rate, began));
                    from.saturating_add(stride.batch_after(taken, strides))
                });
                let time = if length == 1 { Duration::ZERO } else { glimpse };
                seek_for(run, time, inbox, |run, progress| canvas.seek(run, to, progress))?;
                // The rest of a batch that was cut short is dropped, but a stride that was begun is finished.
                let left = (to - run.step()) % length;
                self.stride_end = (left > 0).then(|| run.step() + left);
                self.pace.took(
                    run.step().saturating_sub(from) / length,
                    began.elapsed(),
                    drawing + (began - waiting),
                );
            }
            &mut Course::To(goal) => {
                seek_for(run, glimpse, inbox, |run, progress| {
                    canvas.seek(run, goal.max(run.first_step()), progress)
                })?;
            }
            Course::Previewing(preview) => {
                if !preview.advance(run, &mut canvas.renderer, inbox)? {
                    self.set(Course::Still);
                }
            }
            Course::Tracing(trace) => {
                let seek = &mut |run: &mut Simulation, step| {
                    seek_for(run, glimpse, inbox, |run, progress| run.seek(step, progress))
                };
                let ControlFlow::Break((step, news)) = trace.advance(run, seek)? else { return Ok(None) };
                self.set(Course::To(step));
                return Ok(Some(news));
            }
        }
        self.meter.add(run.step().saturating_sub(from), platform::now());
        if self.goal().is_some_and(|goal| goal.max(run.first_step()) == run.step()) {
            self.set(Course::Still);
        }
        Ok(None)
    }
}

/// Lets `seek` go on for about so long, or until a job cannot wait.
fn seek_for(
    run: &mut Simulation,
    time: Duration,
    inbox: &mut Inbox,
    seek: impl FnOnce(&mut Simulation, Progress) -> Result<()>,
) -> Result<()> {
    let (from, deadline) = (run.step(), platform::now() + time);
    let mut progress = |reached| {
        let stops = match inbox.urgency() {
            Urgency::Now => true,
            // A run that always stopped before it had gained any ground would never arrive.
            urgency => reached != from && (urgency == Urgency::Soon || platform::now() >= deadline),
        };
        if stops { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    match seek(run, &mut progress) {
        Err(error) if !error.is_interruption() => Err(error),
        _ => run.wait(),
    }
}
