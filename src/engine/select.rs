//! The one place that picks an engine for a run.

use super::bounded::{Bounded, Selected};
use super::stand_in::stand_in;
use super::{Backend, Options, hash, open};
use crate::error::{Error, Result, Setting, message};
use crate::field::Topology;
use crate::setup::Setup;

pub(crate) fn select(setup: &Setup, options: &Options) -> Result<Selected> {
    if options.backend == Backend::Hash && setup.topology != Topology::PLANE {
        // Advice to change the edges would not help a rule that HashLife cannot run at all.
        hash::check(&stand_in(&setup.rule, setup.step), setup.cell_kinds().states)?;
        return Err(Error::input(message![
            "HashLife runs only on the open plane, and this field has sides; ",
            Setting::with_value("edges", "open"),
            " takes them away"
        ]));
    }
    let bounded = Bounded::new(options, setup);
    if setup.topology.is_open() {
        open::select(bounded, setup)
    } else {
        bounded.select(setup, bounded.wanted())
    }
}
