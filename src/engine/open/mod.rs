//! Worlds with no sides: the open plane, and tubes.
//!
//! Two engines can hold one: `dense` stores its cells one by one, and `hashed` keeps it on HashLife. `auto` moves it
//! between the two, as `race` decides. `dense` in turn has two stores: `paged` keeps the pages in use, and `growing`
//! keeps one rectangle with enough margin on a bounded engine.

mod auto;
mod dense;
mod growing;
mod hashed;
mod margin;
mod paged;
mod race;
mod shape;

use std::sync::Arc;

use auto::Auto;
use dense::Dense;
use hashed::Hashed;

use super::bounded::{Bounded, Selected};
use super::{Backend, Engine};
use crate::error::Result;
use crate::field::Topology;
use crate::setup::Setup;

pub(super) fn select(bounded: Arc<Bounded>, setup: &Setup) -> Result<Selected> {
    fn selected((engine, note): (impl Engine + 'static, Option<String>)) -> Selected {
        let backend = engine.current_backend().expect("every engine for an open world tells its back end");
        log::info!("the open field starts on {}: {}", backend.name(), engine.kernel());
        Selected { engine: Box::new(engine), backend, note }
    }
    // HashLife is all skipping, so `auto` leaves it out when every cell is to be computed. It cannot run chance.
    let may_hash = setup.topology == Topology::PLANE && bounded.options.skip && !setup.rule.has_chance();
    Ok(match bounded.wanted() {
        Backend::Hash => selected((Hashed::new(setup)?, None)),
        Backend::Auto if may_hash => selected(Auto::new(bounded, setup)?),
        _ => selected(Dense::new(bounded, setup)?),
    })
}
