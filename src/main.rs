//! The `pulsefield` program.

fn main() -> std::process::ExitCode {
    pulsefield::main()
}
