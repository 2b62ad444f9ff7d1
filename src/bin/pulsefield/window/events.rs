//! The window's events and frames.

use std::sync::Arc;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use egui::{FullOutput, RawInput, ViewportId};
use pulsefield::camera::Shot;
use pulsefield::platform::{self, Instant};
use pulsefield::{Error, Result};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::{Window, WindowId};

use super::command::{Command, Departure, Source};
use super::desktop::{System, Wake};
use super::film::Film;
use super::input::one_action_each;
use super::screen::Screen;
use super::state::{Adapter, State};
use super::workbench::Workbench;
use super::worker::{Job, Report, Worker, usual_recovery_root};
use super::{Launch, panels};

/// How long a frame waits for the field to be drawn from a new camera, before it moves the old picture.
const PICTURE_PATIENCE: Duration = Duration::from_millis(40);
/// How soon a frame that the surface could not take is tried again.
const RETRY: Duration = Duration::from_millis(50);

pub(super) fn run(event_loop: EventLoop<Wake>, launch: Launch) -> Result<()> {
    let proxy = event_loop.create_proxy();
    let mut application = Application { launch: Some(launch), proxy, open: None, outcome: Ok(()) };
    event_loop
        .run_app(&mut application)
        .map_err(|cause| Error::run(format!("the window failed: {cause}")))?;
    application.outcome
}

struct Application {
    /// Until the system lets a window be made.
    launch: Option<Launch>,
    proxy: EventLoopProxy<Wake>,
    open: Option<OpenWindow>,
    outcome: Result<()>,
}

impl Application {
    /// Does something with the window, and ends the loop if that fails or asks to quit.
    fn handle(&mut self, event_loop: &ActiveEventLoop, work: impl FnOnce(&mut OpenWindow) -> Result<()>) {
        let Some(open) = self.open.as_mut().filter(|_| !event_loop.exiting()) else { return };
        self.outcome = work(open).map_err(|error| match open.workbench.state.is_unsaved() {
            true => error.followed_by("\nThe next window will offer to recover your unsaved work."),
            false => error,
        });
        if self.outcome.is_err() || open.system.quitting {
            open.system.window.set_visible(false);
            event_loop.exit();
        }
        event_loop.set_control_flow(open.next_frame.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }
}

impl ApplicationHandler<Wake> for Application {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self.launch.take().map(|launch| OpenWindow::new(event_loop, launch, self.proxy.clone())) {
            Some(Ok(open)) => self.open = Some(open),
            Some(Err(error)) => {
                self.outcome = Err(error);
                event_loop.exit();
            }
            None => {}
        }
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        if matches!(cause, StartCause::ResumeTimeReached { .. }) {
            self.handle(event_loop, |open| {
                open.next_frame = None;
                open.system.window.request_redraw();
                Ok(())
            });
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.handle(event_loop, |open| open.window_event(&event));
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, wake: Wake) {
        self.handle(event_loop, |open| {
            if let Wake::Browsed(purpose, path) = wake {
                open.workbench.browsed(purpose, path, &mut open.system);
                open.system.window.request_redraw();
            }
            if open.receive(Duration::ZERO)? {
                open.system.window.request_redraw();
            }
            Ok(())
        });
    }

    /// The surface and the clipboard must go before the connection to the display does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.open = None;
    }
}

/// The window, and all that lives as long as it does.
struct OpenWindow {
    worker: Worker,
    workbench: Workbench,
    screen: Screen,
    system: System,
    title: String,
    /// The shot that the worker has been asked for and has not drawn yet.
    ordered: Option<Shot>,
    occluded: bool,
    next_frame: Option<Instant>,
}

impl OpenWindow {
    fn new(event_loop: &ActiveEventLoop, launch: Launch, proxy: EventLoopProxy<Wake>) -> Result<Self> {
        let Launch { loaded, settings, world, look, script, paused } = launch;
        // It stays out of sight until the run is set up, which is what finds the last of the bad options.
        let attributes = Window::default_attributes()
            .with_visible(false)
            .with_title("pulsefield")
            .with_theme(Some(winit::window::Theme::Dark))
            .with_inner_size(first_size(event_loop))
            .with_min_inner_size(LogicalSize::new(640, 400));
        let window = event_loop.create_window(attributes);
        let window = Arc::new(window.map_err(|cause| Error::run(format!("cannot open a window: {cause}")))?);
        let screen = Screen::new(window.clone(), settings.adapter.as_deref())?;
        let gpu = screen.gpu();

        let (notes, waker) = (loaded.notes.clone(), proxy.clone());
        let wake = move || drop(waker.send_event(Wake::Reports));
        let (worker, status) =
            Worker::start(gpu, loaded, settings, script.clone(), usual_recovery_root(), wake)?;
        let adapter = Adapter { name: gpu.name(), is_software: gpu.is_software() };
        let mut workbench = Workbench::new(State::new(status, adapter, world), worker.jobs.clone());
        workbench.state.viewport.set_look(look);
        script.into_iter().for_each(|(_, script)| workbench.open_film(Film::of(script)));
        notes.into_iter().for_each(|note| workbench.note(crate::flags::spell(note)));

        let system = System::new(window, proxy, gpu.device.limits().max_texture_dimension_2d);
        panels::install_theme(system.egui.egui_ctx());
        let title = String::new();
        let mut open = Self {
            worker,
            workbench,
            screen,
            system,
            title,
            ordered: None,
            occluded: false,
            next_frame: None,
        };
        open.system.window.set_visible(true);
        // The first picture is ordered before the first step, which may be slow to compile.
        open.frame()?;
        if !paused {
            open.workbench.run();
        }
        Ok(open)
    }

    fn window_event(&mut self, event: &WindowEvent) -> Result<()> {
        let departure = match event {
            WindowEvent::RedrawRequested => return self.frame(),
            WindowEvent::CloseRequested => Some(Departure::Quit),
            WindowEvent::DroppedFile(path) => Some(Departure::Open(Source::Input(path.clone()))),
            WindowEvent::Destroyed => return Err(Error::run("the window was destroyed")),
            _ => None,
        };
        if let WindowEvent::Occluded(occluded) = event {
            self.occluded = *occluded;
        }
        if let Some(departure) = departure {
            self.workbench.apply(Command::Leave(departure), &mut self.system);
        }
        if self.system.egui.on_window_event(&self.system.window, event).repaint {
            self.system.window.request_redraw();
        }
        Ok(())
    }

    /// Takes in the worker's reports, and waits this long for a picture of the present shot. True if there
    /// were any.
    fn receive(&mut self, patience: Duration) -> Result<bool> {
        let (deadline, mut any) = (platform::now() + patience, false);
        loop {
            let state = &self.workbench.state;
            let is_shown = state.picture.as_ref().is_some_and(|picture| picture.shot == state.viewport.shot);
            let wait =
                if is_shown { Duration::ZERO } else { deadline.saturating_duration_since(platform::now()) };
            match self.worker.reports.recv_timeout(wait) {
                Ok(Report::Picture(picture)) => {
                    self.workbench.state.picture = Some(self.screen.adopt(*picture, false));
                    self.ordered = None;
                }
                Ok(Report::Minimap(picture)) => {
                    self.workbench.state.minimap = Some(self.screen.adopt(*picture, true))
                }
                Ok(Report::Panicked) | Err(RecvTimeoutError::Disconnected) => {
                    return Err(Error::run("the simulation's thread failed"));
                }
                Ok(report) => self.workbench.receive(report, &mut self.system),
                Err(RecvTimeoutError::Timeout) => break,
            }
            any = true;
        }
        self.screen.gpu().check()?;
        self.retitle();
        Ok(any)
    }

    fn retitle(&mut self) {
        let title = self.workbench.state.title();
        if title != self.title {
            self.system.window.set_title(&title);
            self.title = title;
        }
    }

    fn order_picture(&mut self) {
        let shot = &self.workbench.state.viewport.shot;
        if self.ordered.as_ref() != Some(shot) {
            self.worker.jobs.send(Job::Draw(shot.clone())).ok();
            self.ordered = Some(shot.clone());
        }
    }

    fn frame(&mut self) -> Result<()> {
        self.next_frame = None;
        let size = self.system.window.inner_size();
        if size.width == 0 || size.height == 0 || self.occluded {
            return Ok(());
        }
        self.workbench.expire_notices(platform::now());
        let mut input = self.system.egui.take_egui_input(&self.system.window);
        let (mut output, mut settled) = (FullOutput::default(), true);
        for events in one_action_each(std::mem::take(&mut input.events)) {
            // A second pass lets a dialog that has just been called up take its place and the keyboard.
            settled = self.pass(RawInput { events, ..input.clone() }, &mut output)
                || self.pass(input.clone(), &mut output);
        }
        let state = &self.workbench.state;
        if state.picture.as_ref().is_none_or(|picture| picture.shot != state.viewport.shot) {
            self.order_picture();
            if self.receive(PICTURE_PATIENCE)? {
                settled = self.pass(input, &mut output);
            }
        }
        self.retitle();

        let FullOutput { platform_output, textures_delta, shapes, pixels_per_point, viewport_output } =
            output;
        self.system.egui.handle_platform_output(&self.system.window, platform_output);
        let shapes = self.system.egui.egui_ctx().tessellate(shapes, pixels_per_point);
        let shown = self.screen.present(&shapes, textures_delta, pixels_per_point)?;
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
        Ok(())
    }

    /// Lays the window out for some input, and carries out the commands that come of it. True if none did.
    fn pass(&mut self, input: RawInput, output: &mut FullOutput) -> bool {
        let (context, mut commands) = (self.system.egui.egui_ctx().clone(), Vec::new());
        // Only the last pass says when the next frame is due.
        output.viewport_output.clear();
        output
            .append(context.run_ui(input, |ui| commands.extend(panels::show(ui, &mut self.workbench.state))));
        let settled = commands.is_empty();
        commands.into_iter().for_each(|command| self.workbench.apply(command, &mut self.system));
        settled
    }
}

/// Large, but not larger than the screen.
fn first_size(event_loop: &ActiveEventLoop) -> LogicalSize<f64> {
    let wanted = LogicalSize::new(1280.0f64, 800.0f64);
    let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
    let screen = monitor.map(|monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()));
    screen.filter(|screen| screen.width > 0.0).map_or(wanted, |screen| {
        LogicalSize::new(wanted.width.min(0.95 * screen.width), wanted.height.min(0.9 * screen.height))
    })
}
