//! Which steps a recording shows, and how the camera moves through them.

use super::rate::Rate;
use crate::colour::Look;
use crate::error::{Fault, Result};
use crate::field::{Field, Size, Topology, check_world};
use crate::render::{Anchor, Arrangement, Camera, Orbit, Shot, View};

/// All that decides a recording's pictures, apart from the run.
#[derive(Clone, Debug)]
pub(crate) struct Script {
    pub resolution: Size,
    /// Steps from the first frame to the last.
    pub steps: u64,
    /// Steps from one frame to the next. The last frame may come sooner.
    pub every: u64,
    /// If it is given, the film speeds up so that the number of steps taken doubles in every so many frames.
    pub double_every: Option<u64>,
    pub rate: Rate,
    /// `None` shows all worlds side by side.
    pub world: Option<u32>,
    /// What the first frame shows; by default, everything.
    pub view: Option<View>,
    /// What the last frame shows; by default, the same as the first.
    pub to_view: Option<View>,
    pub look: Look,
    /// The torus's tilt, in radians.
    pub tilt: f64,
    /// How fast the torus turns, in radians per second.
    pub turning: f64,
}

impl Script {
    /// A frame at every step, of all of the first world.
    pub fn new(resolution: Size, steps: u64) -> Self {
        Self {
            resolution,
            steps,
            every: 1,
            double_every: None,
            rate: Rate::whole(30),
            world: Some(0),
            view: None,
            to_view: None,
            look: Look::default(),
            tilt: Orbit::default().tilt,
            turning: 0.0,
        }
    }

    /// The first frame is the start, before any step.
    pub fn frames(&self) -> u64 {
        let gaps = self.steps.div_ceil(self.every);
        1 + match self.double_every {
            Some(period) if gaps > period => {
                let doublings = (gaps / period).ilog2();
                u64::from(doublings) * period + gaps.div_ceil(1 << doublings)
            }
            _ => gaps,
        }
    }

    /// The steps taken before a frame.
    pub fn steps_before(&self, frame: u64) -> u64 {
        let gaps = match self.double_every {
            Some(period) if frame > period => {
                let doublings = (frame / period - 1).min(64) as u32;
                (period + frame % period).saturating_mul(2u64.saturating_pow(doublings))
            }
            _ => frame,
        };
        gaps.saturating_mul(self.every).min(self.steps)
    }

    /// Whether the camera follows the live cells, as it does on an open world unless it is given a view.
    fn follows(&self, topology: Topology) -> bool {
        topology.is_open() && self.view.is_none() && self.to_view.is_none()
    }

    /// How worlds like these are laid out. It fails if the script cannot show them.
    pub fn arrangement(&self, sizes: &[Size], topology: Topology) -> Result<Arrangement> {
        check_world(self.world.unwrap_or(0), sizes.len())?;
        let arrangement = Arrangement::new(sizes, topology, self.world);
        arrangement.check_look(self.look)?;
        // Any further, and a cell's position in a world that has sides would be lost to rounding.
        let limit = f64::from(4 * Size::MAX_SIDE);
        for area in self.view.iter().chain(&self.to_view).map(|view| view.area_from(Anchor::default())) {
            let is_too_far = |axis: usize| area.corner[axis].abs().max(area.size[axis]) > limit;
            if (0..2).any(|axis| !arrangement.open_axes()[axis] && is_too_far(axis)) {
                return Err(Fault::input(format!(
                    "a view of a field that has sides takes no number past {limit}"
                )));
            }
        }
        Ok(arrangement)
    }

    /// A frame's shot of a field. `whole` is the camera that shows everything, which is kept between frames.
    pub fn shot_of(&self, frame: u64, field: &dyn Field, whole: &mut Option<Camera>) -> Result<Shot> {
        let arrangement = self.arrangement(field.sizes(), field.topology())?;
        let is_open = field.topology().is_open();
        let live = || {
            Ok::<_, Fault>(if is_open && self.view.is_none() {
                field.bounds(0)?.map(View::from)
            } else {
                None
            })
        };
        let camera = match *whole {
            Some(earlier) if self.follows(field.topology()) => earlier.following(&arrangement, live()?),
            Some(first) if is_open => first,
            _ => Camera::fitted(self.resolution, &arrangement, live()?),
        };
        Ok(self.shot(frame, arrangement, *whole.insert(camera)))
    }

    /// A frame's shot of an arrangement, all of which `whole` shows.
    pub fn shot(&self, frame: u64, arrangement: Arrangement, whole: Camera) -> Shot {
        let from = self.view.map_or(whole, |view| Camera::showing(self.resolution, view));
        let to = self.to_view.map_or(from, |view| Camera::showing(self.resolution, view));
        let progress = match self.double_every {
            _ if self.steps == 0 => 1.0,
            Some(_) => frame as f64 / (self.frames() - 1) as f64,
            None => self.steps_before(frame) as f64 / self.steps as f64,
        };
        let camera = glide(from, to, progress * progress * (3.0 - 2.0 * progress)).anchored(&arrangement);

        let mut orbit = Orbit { turn: self.turning * self.rate.time_of(frame), tilt: self.tilt, zoom: 1.0 };
        orbit.magnify(camera.scale / whole.scale);
        Shot { arrangement, camera, orbit, look: self.look }
    }
}

/// A `share` of the way from one camera to another. The zoom keeps an even pace, and the pan keeps in step with
/// it, so that every point moves across the picture in a straight line.
fn glide(from: Camera, to: Camera, share: f64) -> Camera {
    if share <= 0.0 || share >= 1.0 {
        return if share >= 1.0 { to } else { from };
    }
    // The share of the way that is panned after this share of a zoom by this factor.
    let panned = |zoom: f64, share: f64| {
        if (zoom - 1.0).abs() < 1e-6 { share } else { (1.0 - zoom.powf(-share)) / (1.0 - zoom.recip()) }
    };
    // The camera is placed from the nearer end. From the other, a deep dive would be lost to rounding.
    let zoom = to.scale / from.scale;
    let (near, far, panned) = match panned(zoom, share) {
        so_far @ ..0.5 => (from, to, so_far),
        _ => (to, from, panned(zoom.recip(), 1.0 - share)),
    };
    let shift = near.anchor.position_of(far.anchor.0);
    let centre =
        [0, 1].map(|axis| near.centre[axis] + (far.centre[axis] + shift[axis] - near.centre[axis]) * panned);
    Camera { centre, scale: from.scale * zoom.powf(share), ..near }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cameras(script: &Script, world: Size, topology: Topology) -> Vec<Camera> {
        let arrangement = script.arrangement(&[world], topology).unwrap();
        let whole = Camera::fitted(script.resolution, &arrangement, None);
        (0..script.frames()).map(|frame| script.shot(frame, arrangement.clone(), whole).camera).collect()
    }

    #[test]
    fn a_film_that_speeds_up_ends_at_its_last_step() {
        let steps = |steps, every, period| {
            let script = Script { every, double_every: Some(period), ..Script::new(Size::new(8, 8), steps) };
            (0..script.frames()).map(|frame| script.steps_before(frame)).collect::<Vec<_>>()
        };
        assert_eq!(steps(16, 1, 1), [0, 1, 2, 4, 8, 16]);
        assert_eq!(steps(130, 10, 2), [0, 10, 20, 30, 40, 60, 80, 120, 130]);
        for (last, every, period) in
            (0..300).flat_map(|last| [(last, 1, 3), (last, 7, 1), (u64::MAX / 2 - last, 5, 16)])
        {
            let steps = steps(last, every, period);
            assert!(steps.is_sorted_by(|one, next| one < next) && steps.last() == Some(&last), "{steps:?}");
        }
    }

    #[test]
    fn a_dive_across_the_plane_never_loses_its_goal() {
        let (size, goal) = (Size::new(640, 360), [(1 << 61) + 3, -(1 << 60) - 11]);
        let script = Script {
            view: Some(View::at([-(1 << 62); 2], [2f64.powi(63); 2])),
            to_view: Some(View::at(goal, [64.0, 36.0])),
            ..Script::new(size, 200)
        };
        for camera in cameras(&script, size, Topology::PLANE) {
            let pixel = camera.to_pixel(camera.anchor.position_of([goal[0] + 32, goal[1] + 18]));
            assert!(camera.picture().contains(pixel), "{camera:?}");
        }
        assert!(script.arrangement(&[size], Topology::DEAD).is_err());
    }

    #[test]
    fn a_zoom_into_a_corner_keeps_that_corner_still() {
        let world = Size::new(800, 600);
        let script =
            Script { to_view: Some(View::at([0; 2], [8.0, 6.0])), every: 3, ..Script::new(world, 100) };
        let cameras = cameras(&script, world, Topology::TORUS);
        assert_eq!((cameras.len(), cameras[0].scale, cameras[34].scale), (35, 1.0, 100.0));
        assert!(cameras.is_sorted_by(|one, next| one.scale < next.scale));
        assert!(cameras.iter().flat_map(|camera| camera.to_pixel([0.0; 2])).all(|at| at.abs() < 1e-6));
    }
}
