//! The window: a workbench for exploring fields and developing rules.
//!
//! Everything goes one way round a loop. The `panels` and `keys` turn input into `Command`s. The `workbench`
//! carries those out on the plain `State` that the panels show, and hands all that touches the run to the
//! `worker` thread, whose reports change the state in turn. So no step, load or compile holds up input.

mod command;
mod desktop;
mod dialog;
mod events;
mod film;
mod forms;
mod input;
mod keys;
mod minimap;
mod outline;
mod panels;
mod samples;
mod screen;
mod speed;
mod state;
mod stride;
mod tool;
mod topologies;
mod viewport;
mod watch;
mod workbench;
mod worker;
#[cfg(target_os = "linux")]
mod x11_selection;

use std::panic;
use std::path::PathBuf;

use pulsefield::film::Script;
use pulsefield::{Error, Loaded, Look, Result, Settings, adapter};
use winit::event_loop::EventLoop;

const WITHOUT_A_WINDOW: &str = "`pulsefield run --steps 600 --out field.png` needs no window and no adapter";

/// What the window opens with.
pub(crate) struct Launch {
    pub loaded: Loaded,
    /// What it was loaded with, so that it can be loaded again.
    pub settings: Settings,
    /// The one world to show, or all.
    pub world: Option<u32>,
    pub look: Look,
    /// The film to work on, and the file that it was read from.
    pub script: Option<(PathBuf, Script)>,
    pub paused: bool,
}

/// Runs the window until it is closed. It must be called on the main thread.
pub(crate) fn open(launch: Launch) -> Result<()> {
    let with_alternative = |error: Error| match error {
        Error::Run(_) => error.followed_by(format!("\n{WITHOUT_A_WINDOW}")),
        _ => error,
    };
    // A wrong name is bad usage, also where there is no display.
    adapter::choose(launch.settings.adapter.as_deref(), None).map_err(with_alternative)?;
    events::run(connect().map_err(with_alternative)?, launch)
}

/// Connects to the display.
fn connect() -> Result<EventLoop<desktop::Wake>> {
    // winit panics if it cannot load one of the keyboard libraries.
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let attempt = panic::catch_unwind(|| {
        let mut builder = EventLoop::<desktop::Wake>::with_user_event();
        // The default menu takes Cmd+Q and ends the process, with no question about unsaved edits.
        #[cfg(target_os = "macos")]
        winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
        builder.build().map_err(|e| e.to_string())
    });
    panic::set_hook(hook);
    attempt
        .unwrap_or_else(|panic| {
            Err(panic.downcast::<String>().map_or_else(|_| "library".into(), |text| *text))
        })
        .map_err(|cause| Error::run(no_display(&cause)))
}

/// Puts winit's account of a failed connection in terms of what the user can do.
fn no_display(cause: &str) -> String {
    // winit puts its own file and line before the system's error, which means nothing to a user.
    let cause =
        cause.strip_prefix("os error at ").and_then(|rest| rest.split_once(": ")).map_or(cause, |c| c.1);
    let cause = cause.trim_end_matches('.');
    if cause.to_lowercase().contains("librar") {
        format!(
            "a library that windows need is missing ({cause}); on Debian and Ubuntu: apt install \
             libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1 libwayland-client0"
        )
    } else {
        format!("there is no display to open a window on ({cause}); run this on a desktop, or under `ssh -X`")
    }
}

/// The pulse rule with these parameters.
#[cfg(test)]
fn pulse_rule(spin: f64, nova: Option<u64>) -> pulsefield::Rule {
    let settings = Settings { spin: Some(spin), nova, ..Settings::default() };
    pulsefield::Builder::from(settings).load().unwrap().rule().clone()
}
