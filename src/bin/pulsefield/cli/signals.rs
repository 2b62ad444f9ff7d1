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

/// Windows' events of the console, as the signals that mean the same.
#[cfg(windows)]
fn arrivals() -> io::Result<impl Iterator<Item = c_int> + Send> {
    use std::sync::{OnceLock, mpsc};

    use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler};

    static SENDER: OnceLock<mpsc::Sender<c_int>> = OnceLock::new();

    /// Windows calls this on a thread of its own. When the console closes, it ends the process as soon as this returns, or else
    /// after about five seconds. So it does not return then, and the outputs get those seconds.
    extern "system" fn handle(event: u32) -> i32 {
        let is_closing = !matches!(event, CTRL_C_EVENT | CTRL_BREAK_EVENT);
        let signal = if is_closing { SIGTERM } else { SIGINT };
        let is_heard = SENDER.get().is_some_and(|sender| sender.send(signal).is_ok());
        if is_heard && is_closing {
            std::thread::sleep(Duration::MAX);
        }
        is_heard.into()
    }

    let (sender, signals) = mpsc::channel();
    SENDER.get_or_init(|| sender);
    // SAFETY: the handler is a plain function, which may run on any thread at any time.
    match unsafe { SetConsoleCtrlHandler(Some(handle), true.into()) } {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(signals.into_iter()),
    }
}
