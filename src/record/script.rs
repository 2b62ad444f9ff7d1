//! Which steps a recording shows, and how the camera moves through them.

use std::str::FromStr;

use crate::colour::Look;
use crate::error::{Fault, Result};
use crate::field::{Size, world_size};
use crate::render::{Area, Arrangement, Camera, Orbit, Shot};

/// Frames a second, as a fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rate {
    pub frames: u32,
    pub seconds: u32,
}

impl Rate {
    pub const fn whole(frames: u32) -> Self {
        Self { frames, seconds: 1 }
    }

    /// When a frame begins, in seconds.
    pub fn time_of(self, frame: u64) -> f64 {
        frame as f64 * f64::from(self.seconds) / f64::from(self.frames)
    }
}

impl FromStr for Rate {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self> {
        let rate = match text.split_once('/') {
            Some((frames, seconds)) => {
                let part = |text: &str| text.trim().parse().ok().filter(|&part| part <= 1_000_000);
                part(frames).zip(part(seconds)).map(|(frames, seconds)| Self { frames, seconds })
            }
            None => text.trim().parse::<f64>().ok().map(|rate| match (rate * 1000.0).round() as u32 {
                frames if frames % 1000 == 0 => Self::whole(frames / 1000),
                frames => Self { frames, seconds: 1000 },
            }),
        };
        rate.filter(|rate| (0.001..=100.0).contains(&rate.time_of(1))).ok_or_else(|| {
            Fault::input("give from 0.01 to 1000 frames a second, such as 30, 29.97 or 30000/1001")
        })
    }
}

/// All that decides a recording's pictures, but the run.
#[derive(Clone, Debug)]
pub(crate) struct Script {
    pub resolution: Size,
    /// Steps from the first frame to the last.
    pub steps: u64,
    /// Steps from a frame to the next. The last frame may come sooner.
    pub every: u64,
    pub rate: Rate,
    /// `None` shows all worlds side by side.
    pub world: Option<u32>,
    /// What the first frame shows; by default, everything.
    pub view: Option<Area>,
    /// What the last frame shows; by default, the same as the first.
    pub to_view: Option<Area>,
    pub look: Look,
    /// The torus's tilt, in radians.
    pub tilt: f64,
    /// How fast the torus turns, in radians a second.
    pub turning: f64,
}

impl Script {
    /// A frame at every step, of all of the first world.
    pub fn new(resolution: Size, steps: u64) -> Self {
        Self {
            resolution,
            steps,
            every: 1,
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
        self.steps.div_ceil(self.every) + 1
    }

    /// The steps taken before a frame.
    pub fn steps_before(&self, frame: u64) -> u64 {
        frame.saturating_mul(self.every).min(self.steps)
    }

    /// A frame's shot of worlds of these sizes.
    pub fn shot(&self, frame: u64, sizes: &[Size]) -> Result<Shot> {
        let arrangement = match self.world {
            Some(world) => Arrangement::one(world, world_size(sizes, world)?),
            None => Arrangement::all(sizes),
        };
        let fitted = Camera::fitted(self.resolution, &arrangement);
        let from = self.view.map_or(fitted, |view| Camera::showing(self.resolution, view));
        let to = self.to_view.map_or(from, |view| Camera::showing(self.resolution, view));
        let progress =
            if self.steps == 0 { 1.0 } else { self.steps_before(frame) as f64 / self.steps as f64 };
        let camera = glide(from, to, progress * progress * (3.0 - 2.0 * progress));

        let mut orbit = Orbit { turn: self.turning * self.rate.time_of(frame), tilt: self.tilt, zoom: 1.0 };
        orbit.magnify(camera.scale / fitted.scale);
        Ok(Shot { arrangement, camera, orbit, look: self.look })
    }
}

/// A `share` of the way from one camera to another. The zoom keeps an even pace, and the pan keeps in step with
/// it, so that every point moves across the picture in a straight line.
fn glide(from: Camera, to: Camera, share: f64) -> Camera {
    if share >= 1.0 {
        return to;
    }
    let zoom = to.scale / from.scale;
    let panned =
        if (zoom - 1.0).abs() < 1e-6 { share } else { (1.0 - zoom.powf(-share)) / (1.0 - zoom.recip()) };
    let centre = [0, 1].map(|axis| from.centre[axis] + (to.centre[axis] - from.centre[axis]) * panned);
    Camera { centre, scale: from.scale * zoom.powf(share), ..from }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rates_are_exact_fractions() {
        assert_eq!("60".parse(), Ok(Rate::whole(60)));
        assert_eq!("29.97".parse(), Ok(Rate { frames: 29970, seconds: 1000 }));
        assert_eq!("30000/1001".parse(), Ok(Rate { frames: 30000, seconds: 1001 }));
        for text in ["0", "-3", "nan", "inf", "1001", "1/0", "0/0", "fast"] {
            assert!(text.parse::<Rate>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_zoom_into_a_corner_keeps_that_corner_still() {
        let world = Size::new(800, 600);
        let script = Script {
            to_view: Some(Area::new([0.0; 2], Size::new(8, 6))),
            every: 3,
            ..Script::new(world, 100)
        };
        let cameras: Vec<_> =
            (0..script.frames()).map(|frame| script.shot(frame, &[world]).unwrap().camera).collect();
        assert_eq!((cameras.len(), cameras[0].scale, cameras[34].scale), (35, 1.0, 100.0));
        assert!(cameras.is_sorted_by(|one, next| one.scale < next.scale));
        assert!(cameras.iter().flat_map(|camera| camera.to_pixel([0.0; 2])).all(|at| at.abs() < 1e-6));
    }
}
