//! Takes a run through the frames of a script, and aims the camera for each.

use super::script::{FramePosition, Framing, Script};
use crate::engine::Progress;
use crate::error::{Error, Result};
use crate::field::{Area, Field, Point};
use crate::render::{Arrangement, Camera, Orbit, Renderer, Shot, Steadier, TOO_LARGE_FOR_AGES, View};
use crate::simulation::Simulation;

/// A camera that follows the live cells is smoothed in two stages, each with this time constant in seconds.
const FOLLOWING_LAG: f64 = 0.3;
/// It aims to have the cells fill this share of the picture.
const FOLLOWING_FILL: f64 = 0.72;
/// It takes a smaller pattern to be this many cells wide and high.
const SMALLEST_FOLLOWED: f64 = 9.0;

/// What the cameras that depend on the cells have done so far. Frames must therefore be taken in order, with none left out.
#[derive(Default)]
pub struct Director {
    /// The camera that keeps an open world's live cells in the picture.
    keeping: Option<Camera>,
    /// The first is drawn towards the live cells, and the second towards the first. So the second has no jerks.
    following: Option<[Camera; 2]>,
    /// The first step at which the picture was too large for the look that it was to have, and so was plain.
    plain_from: Option<u64>,
    /// Under a B0 rule, a camera follows the cells that the steady picture shows as live.
    steadier: Steadier,
}

impl Director {
    /// Brings the run and the renderer to a frame, and gives its shot. If `progress` breaks, the run may stand at
    /// an earlier step.
    pub fn take(
        &mut self,
        script: &Script,
        frame: u64,
        run: &mut Simulation,
        renderer: &mut Renderer,
        progress: Progress,
    ) -> Result<Shot> {
        let moment = script.moment(frame);
        renderer.seek(run, moment.step, &moment.look(), progress)?;
        self.aim(script, frame, run, renderer, progress)
    }

    /// As [`Self::take`], but for the step at which the run stands.
    pub(crate) fn aim(
        &mut self,
        script: &Script,
        frame: u64,
        run: &mut Simulation,
        renderer: &mut Renderer,
        progress: Progress,
    ) -> Result<Shot> {
        let before = (self.keeping, self.following);
        let shot = self.shot(script, frame, run)?;
        // A frame that was interrupted may be taken again, and must then come out the same.
        let shows_time = renderer
            .catch_up_or_stop(run, &shot, progress)
            .inspect_err(|_| (self.keeping, self.following) = before)?;
        self.plain_from = self.plain_from.or((!shows_time).then_some(run.step()));
        Ok(shot)
    }

    /// Fails if a picture could not have the look that it was to have.
    pub(super) fn check_looks(&self) -> Result<()> {
        self.plain_from
            .map_or(Ok(()), |step| Err(Error::run(format!("at step {step}, {TOO_LARGE_FOR_AGES}"))))
    }

    pub(super) fn shot(&mut self, script: &Script, frame: u64, run: &Simulation) -> Result<Shot> {
        let (moment, field) = (script.moment(frame), run.field());
        let FramePosition { from, to, .. } = moment;
        let arrangement = from.arrangement(run.rule(), field.sizes(), field.topology()).map_err(|error| {
            error.followed_by(format!(" at step {}, {:.1} s into the film", run.step(), moment.seconds))
        })?;
        // The next keyframe's view means nothing on another map. The first world lies at the origin, alone or among all.
        let is_same_map = to.world.unwrap_or(0) == from.world.unwrap_or(0);
        let views = [from.view, if is_same_map { to.view } else { from.view }];
        let (is_open, follows) = (field.topology().is_open(), views.contains(&Framing::Follow));
        let keeps = is_open && views.contains(&Framing::Whole);
        let live = if follows || keeps { self.live_cells(run, &arrangement)? } else { None };
        let rotation = moment.between(|keyframe| keyframe.rotation).to_radians();

        let whole = match self.keeping.filter(|_| keeps) {
            // With flags, a move to a view sets out from where the first frame was.
            Some(first) if script.cadence.is_some() && views[1] != Framing::Whole => first,
            Some(earlier) => Camera { rotation, ..earlier }.following(&arrangement, live),
            None => script.fitted(&arrangement, live),
        };
        self.keeping = keeps.then_some(whole);
        self.following = follows.then(|| self.follow(script, &arrangement, live, rotation));
        let [first, last] = views.map(|view| match (view, self.following) {
            (Framing::Cells(view), _) => Camera::showing(script.resolution, &arrangement, view),
            (Framing::Follow, Some([_, camera])) => camera,
            _ => whole.after_close_up(script.close_up, run.step()),
        });
        let camera = Camera { rotation, ..first.towards(last, moment.share) }.anchored(&arrangement);

        let turn = rotation + (script.turning * moment.seconds).to_radians();
        let mut orbit =
            Orbit { turn, tilt: moment.between(|keyframe| keyframe.tilt).to_radians(), zoom: 1.0 };
        orbit.magnify(camera.scale / whole.scale);
        Ok(Shot { arrangement, camera, orbit, look: moment.look(), caption: moment.caption })
    }

    fn follow(
        &self,
        script: &Script,
        arrangement: &Arrangement,
        live: Option<View>,
        rotation: f64,
    ) -> [Camera; 2] {
        let whole = script.fitted(arrangement, live);
        let Some(live) = live else { return self.following.unwrap_or([whole; 2]) };
        let area = live.area.resized(live.area.size.map(|side| side.max(SMALLEST_FOLLOWED) / FOLLOWING_FILL));
        let aim = Camera::showing(script.resolution, arrangement, View { area, ..live });
        // Cells that have spread over a whole world leave nothing to follow.
        let is_spread = !arrangement.topology().is_open() && aim.scale <= whole.scale;
        let aim = if is_spread { whole } else { aim };
        let Some([leading, trailing]) = self.following else { return [aim; 2] };
        let share = 1.0 - (-script.rate.time_of(1) / FOLLOWING_LAG).exp();
        let leading = leading.towards(aim, share);
        // However fast the cells move, they stay in the picture.
        let in_sight = |camera| if is_spread { camera } else { Camera { rotation, ..camera }.keeping(live) };
        [leading, trailing.towards(leading, share)].map(|camera| in_sight(camera).anchored(arrangement))
    }

    /// The area of the map that holds the live cells of the worlds shown.
    fn live_cells(&mut self, run: &Simulation, arrangement: &Arrangement) -> Result<Option<View>> {
        let steady = self.steadier.field(run)?;
        let field = steady.as_ref().map_or(run.field(), |steady| steady as &dyn Field);
        let mut all = None;
        for plot in arrangement.plots() {
            let corner = Point::new(plot.corner[0] as i64, plot.corner[1] as i64);
            let live = field.bounds(plot.world)?.map(|area| area.moved(corner));
            all = all.into_iter().chain(live).reduce(Area::union);
        }
        Ok(all.map(View::from))
    }
}
