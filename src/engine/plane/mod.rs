//! Worlds with no sides: the open plane, and tubes.

mod first_field;
mod growing;
mod margin;

use std::sync::Arc;

use growing::Growing;

use super::bounded::{Bounded, Selected};
use super::{Backend, Engine};
use crate::error::Result;
use crate::setup::Setup;

pub(super) fn select(bounded: Bounded, setup: &Setup) -> Result<Selected> {
    let (engine, note) = Growing::new(Arc::new(bounded), setup)?;
    Ok(Selected { backend: engine.current_backend().unwrap_or(Backend::Cpu), engine: Box::new(engine), note })
}
