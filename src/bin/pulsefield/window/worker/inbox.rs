//! The jobs that are waiting for the worker, and whether they can wait any longer.

use std::ops::ControlFlow;

use pulsefield::camera::Shot;
use pulsefield::platform::{self, Instant, Receiver};

use super::messages::Job;

/// How soon a long way through time should be interrupted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Urgency {
    /// The window would only like to see how far the run has come.
    #[default]
    None,
    /// The user is looking around, and should be answered as soon as some steps have been taken.
    Soon,
    /// The user has given an order.
    Now,
}

pub(super) struct Inbox {
    receiver: Receiver<Job>,
    waiting: Vec<Job>,
    urgency: Urgency,
    /// What the window last asked to have drawn.
    shot: Option<Shot>,
}

impl Inbox {
    pub fn new(receiver: Receiver<Job>) -> Self {
        Self { receiver, waiting: Vec::new(), urgency: Urgency::None, shot: None }
    }

    /// All the jobs that have come. If there is none, it waits for one until the deadline, if there is one.
    pub fn take(&mut self, deadline: Option<Instant>) -> Vec<Job> {
        let first = match deadline {
            _ if !self.waiting.is_empty() => None,
            Some(deadline) => {
                self.receiver.recv_timeout(deadline.saturating_duration_since(platform::now())).ok()
            }
            None => Some(self.receiver.recv().unwrap_or(Job::Finish)),
        };
        first.into_iter().for_each(|job| self.admit(job));
        self.urgency();
        self.urgency = Urgency::None;
        std::mem::take(&mut self.waiting)
    }

    /// The urgency of the most urgent job that has come.
    pub fn urgency(&mut self) -> Urgency {
        platform::yield_now();
        while let Ok(job) = self.receiver.try_recv() {
            self.admit(job);
        }
        self.urgency
    }

    /// Whether the user has asked to stop, or to quit.
    pub fn says_stop(&mut self) -> bool {
        self.urgency();
        self.waiting.iter().any(|job| matches!(job, Job::Stop | Job::Finish))
    }

    /// For work that only an order of the user's interrupts.
    pub fn unless_urgent(&mut self) -> ControlFlow<()> {
        if self.urgency() == Urgency::Now { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn admit(&mut self, job: Job) {
        self.urgency = self.urgency.max(match &job {
            Job::Draw(shot) if self.shot.replace(shot.clone()).as_ref() == Some(shot) => Urgency::None,
            job if job.only_looks() => Urgency::Soon,
            _ => Urgency::Now,
        });
        self.waiting.push(job);
    }
}
