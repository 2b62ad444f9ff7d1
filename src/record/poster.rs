//! One picture of a script's end.

use super::{Script, with_scene};
use crate::error::Result;
use crate::format::output::PendingFile;
use crate::render::Renderer;
use crate::run::Run;

/// Draws the run as it stands, with the script's last camera. `progress` is told how many rows are written, and
/// may stop the work.
pub(crate) fn draw_poster(
    run: &Run,
    renderer: &mut Renderer,
    script: &Script,
    file: PendingFile,
    progress: impl FnMut(u32) -> Result<()>,
) -> Result<()> {
    let still = Script { steps: 0, ..script.clone() };
    let shot = still.shot(0, run.field().sizes())?;
    with_scene(run, |scene| renderer.stream_png(scene, &shot, file, progress))
}
