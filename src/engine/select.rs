//! The one place that picks an engine for a run.

use super::bounded::{Bounded, Selected};
use super::{Options, plane};
use crate::error::Result;
use crate::setup::Setup;

pub(crate) fn select(setup: &Setup, options: &Options) -> Result<Selected> {
    let bounded = Bounded::new(options);
    if setup.topology.is_open() {
        plane::select(bounded, setup)
    } else {
        bounded.select(setup, bounded.wanted())
    }
}
