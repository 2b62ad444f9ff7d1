//! Ctrl-C, SIGTERM and SIGHUP. All three mean the same, and none leaves a temporary file behind.

use std::ffi::c_int;
use std::io;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering};
use std::time::{Duration, Instant};

use pulsefield::files::discard_temporaries;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::low_level;

/// One request to stop often arrives twice: `timeout` signals both its child and its process group, and a closing
/// terminal and its shell each send SIGHUP. So a signal this soon after the first is not a second request.
const ECHO: Duration = Duration::from_millis(250);

static DEFERRED: AtomicBool = AtomicBool::new(false);
/// The signal that asked the program to stop, or 0.
static RECEIVED: AtomicI32 = AtomicI32::new(0);

/// From now on a signal removes temporary files before it ends the program.
pub(super) fn watch() {
    // Without handlers a signal still ends the program, and harms no earlier file.
    let spawn = |signals| std::thread::Builder::new().name("signals".into()).spawn(|| respond(signals));
    if let Err(cause) = arrivals().and_then(spawn) {
        log::warn!("signals will end the program at once: {cause}");
    }
}

/// From now on the first signal only sets [`stop_requested`], so that the outputs can be finished.
pub(super) fn defer() {
    DEFERRED.store(true, Ordering::Relaxed);
}

pub(super) fn stop_requested() -> bool {
    RECEIVED.load(Ordering::Relaxed) != 0
}

/// The status of a program that a signal has stopped, as shells report it.
pub(super) fn exit_status() -> u8 {
    match RECEIVED.load(Ordering::Relaxed) {
        0 => 128 + SIGINT as u8,
        signal => 128 + signal as u8,
    }
}

fn respond(signals: impl Iterator<Item = c_int>) {
    let mut first: Option<Instant> = None;
    for signal in signals {
        match first {
            None if DEFERRED.load(Ordering::Relaxed) => {
                first = Some(Instant::now());
                RECEIVED.store(signal, Ordering::Relaxed);
            }
            None => discard_temporaries(|| drop(low_level::emulate_default_handler(signal))),
            Some(first) if first.elapsed() < ECHO => {}
            Some(_) => discard_temporaries(|| low_level::exit(128 + signal)),
        }
    }
}

/// The signals as they arrive.
#[cfg(unix)]
fn arrivals() -> io::Result<impl Iterator<Item = c_int> + Send> {
    use signal_hook::consts::SIGHUP;

    // `nohup` works by having its child ignore SIGHUP, which a handler would undo.
    let wanted = [SIGINT, SIGTERM].into_iter().chain((!is_ignored(SIGHUP)).then_some(SIGHUP));
    let mut signals = signal_hook::iterator::Signals::new(wanted)?;
    Ok(std::iter::from_fn(move || signals.forever().next()))
}

#[cfg(unix)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action given the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// The signals as they arrive. Windows has no way to wait for one, so a flag is polled.
#[cfg(not(unix))]
fn arrivals() -> io::Result<impl Iterator<Item = c_int> + Send> {
    let latest = std::sync::Arc::new(std::sync::atomic::AtomicUsize::new(0));
    for signal in [SIGINT, SIGTERM, signal_hook::consts::SIGBREAK] {
        signal_hook::flag::register_usize(signal, latest.clone(), signal as usize)?;
    }
    let poll = move || {
        std::thread::sleep(Duration::from_millis(50));
        latest.swap(0, Ordering::Relaxed) as c_int
    };
    Ok(std::iter::repeat_with(poll).filter(|&signal| signal != 0))
}
