//! One picture of a script's end.

use std::ops::ControlFlow;

use super::director::Director;
use super::script::Script;
use crate::error::Result;
use crate::format::output::PendingFile;
use crate::render::{Capturer, Scene};
use crate::run::Run;

/// Draws the run as it stands, as the script's last frame. `progress` is told how many rows are written, and may stop the
/// work.
pub(crate) fn draw_poster(
    run: &mut Run,
    capturer: &mut Capturer,
    (script, director): (&Script, &mut Director),
    file: PendingFile,
    progress: impl FnMut(u32) -> Result<()>,
) -> Result<()> {
    let shot = director
        .aim(script, script.frames() - 1, run, &mut capturer.renderer, &mut |_| ControlFlow::Continue(()))?;
    capturer.stream_png(&Scene::of(run), &shot, file, progress)
}
