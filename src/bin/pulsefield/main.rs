//! The `pulsefield` program. It is a crate of its own, so it can use only what the library makes public.
//!
//! Built for a browser, it is only the window.

#![cfg_attr(
    test,
    allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "the tests run on a desktop")
)]

#[cfg(not(target_family = "wasm"))]
mod cli;
mod flags;
#[cfg(feature = "window")]
mod window;

#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    // Mesa's layer that sorts adapters prints an error where there is no desktop. We sort them ourselves.
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread exists yet, so none can be reading the environment.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    cli::main()
}

/// The page starts the window, by a call that is able to wait.
#[cfg(target_family = "wasm")]
fn main() {}
