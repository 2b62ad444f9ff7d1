//! Rules files on every back end.

mod cases;
mod chance;
mod physics;
mod random;
mod scenes;
mod sleep;

use super::Run;
use crate::engine::{Backend, Options};
use crate::format::load::{self, Request};
use crate::gpu::Gpu;
use crate::setup::Setup;

fn options(backend: Backend) -> Options {
    Options { backend, gpu: Gpu::for_tests().into(), ..Options::default() }
}

fn start(setup: &Setup, backend: Backend) -> Run {
    Run::new(setup, &options(backend)).unwrap()
}

/// A file or a built-in scene.
fn open(input: impl Into<std::path::PathBuf>) -> Setup {
    load::load(&Request { input: Some(input.into()), ..Request::default() }).unwrap().setup
}
