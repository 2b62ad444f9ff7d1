//! The thread that owns the run. It alone steps, edits and draws the field, so a draw is always submitted
//! before the next step, and whatever is slow happens away from the window's events.

mod canvas;
mod document;
mod editing;
mod messages;
mod motion;
mod pace;
mod session;

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

use document::Document;
pub(super) use messages::{Change, Inspection, Job, Opening, Picture, Report, Status};
use session::Session;

use crate::engine::{Backend, Options};
use crate::error::{Fault, Result};
use crate::format::load::Loaded;
use crate::gpu::Gpu;

/// The window's hold on the thread. Dropping it waits for the jobs sent so far, so that a save is finished.
pub(super) struct Worker {
    pub jobs: Sender<Job>,
    pub reports: Receiver<Report>,
    pub turnstile: Turnstile,
    thread: Option<JoinHandle<()>>,
}

impl Worker {
    /// Sets the run up before it returns, so that a bad option is found before there is a window to see.
    /// `wake` is called after each report.
    pub fn start(
        gpu: &Gpu,
        loaded: Loaded,
        options: Options,
        rule_paths: Vec<PathBuf>,
        wake: impl Fn() + Send + 'static,
    ) -> Result<(Self, Status)> {
        let options = Options { backend: Backend::Gpu, gpu: Some(gpu.clone()), ..options };
        let ((jobs, inbox), (outbox, reports)) = (mpsc::channel(), mpsc::channel());
        let report = Box::new(move |report| {
            // The window is gone if this fails, and the job to stop is on its way.
            outbox.send(report).ok();
            wake();
        });
        let document = Document::new(loaded, &options)?;
        let session = Session::new(gpu, document, options, rule_paths, jobs.clone(), report);
        let (status, turnstile) = (session.status(), Turnstile::default());
        let gate = turnstile.clone();
        let thread = thread::Builder::new()
            .name("worker".into())
            .spawn(move || session.serve(&inbox, &gate))
            .map_err(|cause| Fault::run(format!("cannot start a thread: {cause}")))?;
        Ok((Self { jobs, reports, turnstile, thread: Some(thread) }, status))
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.jobs.send(Job::Finish).ok();
        self.thread.take().map(JoinHandle::join);
    }
}

/// Lets the window keep the worker from beginning more work on the device.
#[derive(Clone, Default)]
pub(super) struct Turnstile(Arc<Mutex<()>>);

impl Turnstile {
    pub fn close(&self) -> MutexGuard<'_, ()> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn pass(&self) {
        drop(self.close());
    }
}
