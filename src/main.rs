//! The `pulsefield` program.

fn main() -> std::process::ExitCode {
    // Mesa's layer that sorts adapters prints an error where there is no desktop. We sort them ourselves.
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread exists yet, so none can be reading the environment.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    pulsefield::main()
}
