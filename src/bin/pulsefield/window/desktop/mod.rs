//! The window on a desktop, through winit.

mod events;
mod system;
#[cfg(target_os = "linux")]
mod x11_selection;

use std::panic;

use pulsefield::{Error, Result, adapter};
use system::Wake;
use winit::event_loop::EventLoop;

use super::Launch;

const WITHOUT_A_WINDOW: &str = "`pulsefield run --steps 600 --out field.png` needs no window and no adapter";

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
fn connect() -> Result<EventLoop<Wake>> {
    // winit panics if it cannot load one of the keyboard libraries.
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let attempt = panic::catch_unwind(|| {
        let mut builder = EventLoop::<Wake>::with_user_event();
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
