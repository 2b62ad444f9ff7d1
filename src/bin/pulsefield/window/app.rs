//! One frame after another: input goes to the panels, their commands to the workbench, and the result to the screen.

use std::path::PathBuf;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use egui::{Context, FullOutput, PlatformOutput, RawInput, ViewportId};
use pulsefield::camera::Shot;
use pulsefield::platform::{self, Instant};
use pulsefield::{Error, Gpu, Result};

use super::film::Film;
use super::input::one_action_each;
use super::screen::Screen;
use super::state::{Adapter, State};
use super::workbench::{Shell, Workbench};
use super::worker::{FirstField, Job, Report, Worker};
use super::{Launch, panels};

/// How long a frame waits for the field to be drawn from a new camera, before it moves the old picture.
const PICTURE_PATIENCE: Duration = Duration::from_millis(40);
/// How soon a frame that the surface could not take is tried again.
const RETRY: Duration = Duration::from_millis(50);

/// All of the window that is the same on a desktop and in a browser.
pub(super) struct App {
    worker: Worker,
    pub workbench: Workbench,
    context: Context,
    /// The shot that the worker has been asked for and has not drawn yet.
    ordered: Option<Shot>,
    /// When a frame is due even if nothing happens.
    pub next_frame: Option<Instant>,
}

impl App {
    /// Sets the run up, and leaves it standing. `wake` is called whenever there is something to [`Self::receive`].
    pub fn start(
        gpu: &Gpu,
        context: Context,
        Launch { field, settings, world, look, view, script, .. }: Launch,
        recovery_root: Option<PathBuf>,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Result<Self> {
        let (notes, copy) = match &field {
            FirstField::Loaded(loaded) => (loaded.notes.clone(), None),
            FirstField::Recovered(folder) => (Vec::new(), Some(folder.clone())),
        };
        let (worker, status) = Worker::start(gpu, field, settings, script.clone(), recovery_root, wake)?;
        let mut workbench = Workbench::new(State::new(status, Adapter::of(gpu), world), worker.jobs.clone());
        workbench.copy = copy;
        workbench.state.viewport.set_look(look);
        view.into_iter().for_each(|view| workbench.send(Job::ReadView(view)));
        script.into_iter().for_each(|(_, script)| workbench.open_film(Film::of(script)));
        notes.into_iter().for_each(|note| workbench.note(crate::flags::spell(note)));
        panels::install_theme(&context);
        Ok(Self { worker, workbench, context, ordered: None, next_frame: None })
    }

    /// Takes in the worker's reports, and waits this long for a picture of the present shot. True if there
    /// were any.
    pub fn receive(
        &mut self,
        patience: Duration,
        screen: &mut Screen,
        shell: &mut dyn Shell,
    ) -> Result<bool> {
        let (deadline, mut any) = (platform::now() + patience, false);
        loop {
            let state = &self.workbench.state;
            let is_shown = state.picture.as_ref().is_some_and(|picture| picture.shot == state.viewport.shot);
            let wait =
                if is_shown { Duration::ZERO } else { deadline.saturating_duration_since(platform::now()) };
            match self.worker.reports.recv_timeout(wait) {
                Ok(Report::Picture(picture)) => {
                    self.workbench.state.picture = Some(screen.adopt(*picture, false));
                    self.ordered = None;
                }
                Ok(Report::Minimap(picture)) => {
                    self.workbench.state.minimap = Some(screen.adopt(*picture, true))
                }
                Ok(Report::Panicked) | Err(RecvTimeoutError::Disconnected) => {
                    return Err(Error::run("the simulation's thread failed"));
                }
                Ok(report) => self.workbench.receive(report, shell),
                Err(RecvTimeoutError::Timeout) => break,
            }
            any = true;
        }
        screen.gpu().check()?;
        Ok(any)
    }

    fn order_picture(&mut self) {
        let shot = &self.workbench.state.viewport.shot;
        if self.ordered.as_ref() != Some(shot) {
            self.worker.jobs.send(Job::Draw(shot.clone())).ok();
            self.ordered = Some(shot.clone());
        }
    }

    /// Gives what egui asks of the system, such as a cursor.
    pub fn frame(
        &mut self,
        mut input: RawInput,
        screen: &mut Screen,
        shell: &mut dyn Shell,
    ) -> Result<PlatformOutput> {
        self.workbench.expire_notices(platform::now());
        let (mut output, mut settled) = (FullOutput::default(), true);
        for events in one_action_each(std::mem::take(&mut input.events)) {
            // A second pass lets a dialog that has just been called up take its place and the keyboard.
            settled = self.pass(RawInput { events, ..input.clone() }, &mut output, shell)
                || self.pass(input.clone(), &mut output, shell);
        }
        let state = &self.workbench.state;
        if state.picture.as_ref().is_none_or(|picture| picture.shot != state.viewport.shot) {
            self.order_picture();
            if self.receive(PICTURE_PATIENCE, screen, shell)? {
                settled = self.pass(input, &mut output, shell);
            }
        }

        let FullOutput { platform_output, textures_delta, shapes, pixels_per_point, viewport_output } =
            output;
        let shapes = self.context.tessellate(shapes, pixels_per_point);
        let shown = screen.present(&shapes, textures_delta, pixels_per_point)?;
        if shown {
            self.order_picture();
        }
        let asked = viewport_output.get(&ViewportId::ROOT).map_or(Duration::MAX, |root| root.repaint_delay);
        let delay = if !shown {
            RETRY
        } else if !settled {
            Duration::ZERO
        } else {
            asked
        };
        self.next_frame = platform::now().checked_add(delay);
        Ok(platform_output)
    }

    /// Lays the window out for some input, and carries out the commands that come of it. True if none did.
    fn pass(&mut self, input: RawInput, output: &mut FullOutput, shell: &mut dyn Shell) -> bool {
        let (context, mut commands) = (self.context.clone(), Vec::new());
        // Only the last pass says when the next frame is due.
        output.viewport_output.clear();
        output
            .append(context.run_ui(input, |ui| commands.extend(panels::show(ui, &mut self.workbench.state))));
        let settled = commands.is_empty();
        commands.into_iter().for_each(|command| self.workbench.apply(command, shell));
        settled
    }
}
