//! One picture of a script's end.

use super::script::Script;
use crate::error::Result;
use crate::format::output::PendingFile;
use crate::render::{Capturer, Scene};
use crate::run::Run;

/// Draws the run as it stands, with the script's last camera. `progress` is told how many rows are written, and
/// may stop the work.
pub(crate) fn draw_poster(
    run: &Run,
    capturer: &mut Capturer,
    script: &Script,
    file: PendingFile,
    progress: impl FnMut(u32) -> Result<()>,
) -> Result<()> {
    let still = Script { steps: 0, ..script.clone() };
    let shot = still.shot_of(0, run.field(), &mut None)?;
    capturer.stream_png(&Scene::of(run), &shot, file, progress)
}
