//! A workbench with a real worker, and no window.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use egui::{Pos2, Rect, vec2};
use pulsefield::camera::Shot;
use pulsefield::tools::{Region, Spot};
use pulsefield::{Builder, Gpu, Settings, Size};
use tempfile::TempDir;

use super::{Shell, Workbench};
use crate::window::command::Command;
use crate::window::forms::Purpose;
use crate::window::state::{Adapter, State};
use crate::window::tool::Tool;
use crate::window::worker::{FirstField, Inspection, Job, Report, Worker};

/// One device for all the tests that do it no harm.
fn gpu() -> Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::open(None).expect("the tests need an adapter"));
    GPU.clone()
}

#[derive(Default)]
pub struct FakeShell {
    pub clipboard: Option<String>,
    pub has_quit: bool,
}

impl Shell for FakeShell {
    fn clipboard(&mut self) -> Option<String> {
        self.clipboard.clone()
    }

    fn set_clipboard(&mut self, text: String) {
        self.clipboard = Some(text);
    }

    fn browse(&mut self, _: Purpose, _: &Path) {}

    fn toggle_fullscreen(&mut self) {}

    fn quit(&mut self) {
        self.has_quit = true;
    }
}

pub struct Fixture {
    pub shell: FakeShell,
    workbench: Workbench,
    worker: Worker,
    /// Makes the worker panic at its next report.
    is_doomed: Arc<AtomicBool>,
    pub folder: Arc<TempDir>,
}

impl Fixture {
    /// Writes these files, and opens the first.
    pub fn open(files: &[(&str, &str)], settings: Settings) -> Self {
        Self::open_on(&gpu(), files, settings)
    }

    pub fn open_on(gpu: &Gpu, files: &[(&str, &str)], settings: Settings) -> Self {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        let settings = Settings { input: Some(folder.path().join(files[0].0)), ..settings };
        Self::start_on(gpu, Arc::new(folder), settings)
    }

    /// All windows that are started in one folder share their recovery copies, which lie in its `state`.
    pub fn start(folder: Arc<TempDir>, settings: Settings) -> Self {
        Self::start_on(&gpu(), folder, settings)
    }

    fn start_on(gpu: &Gpu, folder: Arc<TempDir>, settings: Settings) -> Self {
        let loaded = Builder::from(settings.clone()).load().unwrap();
        let is_doomed = Arc::new(AtomicBool::new(false));
        let doom = is_doomed.clone();
        let wake = move || assert!(!doom.swap(false, Ordering::Relaxed), "the test has asked for this panic");
        let root = Some(folder.path().join("state"));
        let (worker, status) =
            Worker::start(gpu, FirstField::Loaded(loaded.into()), settings, None, root, wake).unwrap();
        let state = State::new(status, Adapter::of(gpu), None);
        let workbench = Workbench::new(state, worker.jobs.clone());
        let mut fixture = Self { shell: FakeShell::default(), workbench, worker, is_doomed, folder };
        fixture.perform([Command::SetViewport(Rect::from_min_size(Pos2::ZERO, vec2(800.0, 600.0)), 1.0)]);
        fixture
    }

    /// An empty torus of 16 by 12 under Life.
    pub fn empty_life() -> Self {
        Self::open(&[("empty.rle", "x = 0, y = 0, rule = B3/S23:T16,12\n!")], Settings::default())
    }

    /// Returns once the worker's thread has ended.
    pub fn make_worker_panic(&mut self) {
        self.is_doomed.store(true, Ordering::Relaxed);
        self.worker.jobs.send(Job::Stop).unwrap();
        assert!(self.worker.reports.iter().any(|report| matches!(report, Report::Panicked)));
    }

    pub fn state(&self) -> &State {
        &self.workbench.state
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Gives a command, and does not wait for the worker.
    pub fn begin(&mut self, command: Command) {
        self.workbench.apply(command, &mut self.shell);
    }

    /// Gives the commands all at once, then waits until the worker has done them.
    pub fn perform(&mut self, commands: impl IntoIterator<Item = Command>) {
        commands.into_iter().for_each(|command| self.begin(command));
        self.wait_until(|state| state.keeping_up && state.busy.is_none() && state.status.goal.is_none());
    }

    /// Gives the worker a job behind the workbench's back, and waits for the error that comes of it.
    pub fn refusal_of(&mut self, job: Job) -> &str {
        self.perform([Command::DismissNotices]);
        self.worker.jobs.send(job).unwrap();
        self.wait_until(|state| !state.notices.is_empty());
        self.last_notice()
    }

    pub fn wait_until(&mut self, holds: impl Fn(&State) -> bool) {
        while !holds(self.state()) {
            let report = self.worker.reports.recv_timeout(Duration::from_secs(120)).expect("a report");
            self.workbench.receive(report, &mut self.shell);
        }
    }

    /// Plays the film, and gives the time and the RGBA bytes of each frame that is drawn.
    pub fn preview(&mut self) -> Vec<(f64, Vec<u8>)> {
        let (mut frames, draw) = (Vec::new(), |shot: &Shot| Job::Draw(shot.clone()));
        self.worker.jobs.send(Job::Preview(self.state().film.script.clone())).unwrap();
        self.worker.jobs.send(draw(&self.state().viewport.shot)).unwrap();
        loop {
            match self.worker.reports.recv_timeout(Duration::from_secs(120)).expect("a report") {
                Report::Picture(picture) if picture.preview.is_none() => return frames,
                Report::Picture(picture) => {
                    frames.push((
                        self.state().status.previewed.unwrap(),
                        gpu().pixels_of(&picture.texture).unwrap(),
                    ));
                    self.worker.jobs.send(draw(&picture.shot)).unwrap();
                }
                report => self.workbench.receive(report, &mut self.shell),
            }
        }
    }

    /// Where a cell is in the window. It may be one of a neighbouring copy of its world.
    pub fn at(&self, world: u32, x: i64, y: i64) -> Pos2 {
        let corner = Spot { world, x, y };
        self.state().viewport.outline(Region { corner, size: Size::new(1, 1) }).unwrap().center()
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.perform([Command::Press(from), Command::DragTo(to), Command::Release]);
    }

    /// Paints three cells in a row of the first world, from column 2 on.
    pub fn paint_blinker(&mut self, y: i64) {
        self.perform([Command::SetTool(Tool::Draw)]);
        self.drag(self.at(0, 2, y), self.at(0, 4, y));
    }

    pub fn select(&mut self, world: u32, [left, top]: [i64; 2], [right, bottom]: [i64; 2]) {
        self.perform([Command::SetTool(Tool::Select)]);
        self.drag(self.at(world, left, top), self.at(world, right, bottom));
    }

    pub fn click(&mut self, world: u32, x: i64, y: i64) {
        self.perform([Command::Press(self.at(world, x, y)), Command::Release]);
    }

    pub fn inspect(&mut self, spot: impl Into<Spot>) -> Inspection {
        let spot = spot.into();
        self.perform([Command::Hover(Some(self.at(spot.world, spot.x, spot.y)))]);
        self.state().status.inspection.clone().filter(|found| found.spot == spot).expect("an inspection")
    }

    pub fn population(&self) -> u128 {
        self.state().samples.at(self.state().status.step).expect("counts").counters[0]
    }

    pub fn last_notice(&self) -> &str {
        self.state().notices.last().map_or("", |notice| &notice.text)
    }
}
