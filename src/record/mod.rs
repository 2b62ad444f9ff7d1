//! Films and posters of a run, with no display.
//!
//! A [`Script`] says which steps are drawn and how. A film's frames pass through the stages of `film` into a
//! [`Sink`], of which there is one for each kind of [`Output`].

mod ffmpeg;
mod film;
mod gif;
mod numbered;
mod output;
mod poster;
mod script;
mod y4m;

pub(crate) use film::record_film;
pub(crate) use output::{Chroma, Output, Sink, Video};
pub(crate) use poster::draw_poster;
pub(crate) use script::{Rate, Script};

use crate::error::{Fault, Result};
use crate::render::Scene;
use crate::run::Run;

/// Lends `draw` the run as it stands.
pub(crate) fn with_scene<T>(run: &Run, draw: impl FnOnce(Scene) -> Result<T>) -> Result<T> {
    let field = crate::render::FieldView::of(run)
        .ok_or_else(|| Fault::run("only a run on the gpu back end can be drawn"))?;
    draw(Scene { field: &field, rule: run.rule(), wormholes: run.field().wormholes() })
}
