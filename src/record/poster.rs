//! One picture of a script's end.

use super::director::Director;
use super::script::Script;
use crate::engine::Progress;
use crate::error::Result;
use crate::render::{Renderer, Shot};
use crate::run::Run;

/// Gives the shot of the run as it stands, as the script's last frame. With it comes the reason why its look is plain, if
/// it was to show time and cannot. That is so if `progress` breaks off the replay, which leaves the run at an earlier step.
pub(crate) fn aim_poster(
    run: &mut Run,
    renderer: &mut Renderer,
    script: &Script,
    progress: Progress,
) -> Result<(Shot, Result<()>)> {
    let (mut director, frame) = (Director::default(), script.frames() - 1);
    match director.aim(script, frame, run, renderer, progress) {
        Ok(shot) => Ok((shot, director.check_looks())),
        Err(error) if error.is_interruption() => Ok((director.shot(script, frame, run)?, Err(error))),
        Err(error) => Err(error),
    }
}
