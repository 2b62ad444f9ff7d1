//! Drawing the minimap, now and then.

use pulsefield::camera::{Shot, View};
use pulsefield::{Gpu, Result, Simulation};

use super::canvas::{Canvas, is_of};
use super::messages::Picture;
use super::throttle::Throttle;

pub(super) struct Minimap {
    gpu: Gpu,
    /// What is wanted. It has a canvas of its own, since the two pictures would drop each other's sheets.
    wanted: Option<Shot>,
    canvas: Canvas,
    throttle: Throttle,
}

impl Minimap {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), wanted: None, canvas: Canvas::new(gpu), throttle: Throttle::default() }
    }

    pub fn want(&mut self, shot: Option<Shot>) {
        if shot.is_none() {
            self.canvas.renderer.forget();
        }
        (self.wanted, self.throttle) = (shot, Throttle::default());
    }

    /// The field has changed.
    pub fn outdate(&mut self) {
        self.throttle.outdate();
    }

    /// Gives a picture if one is due.
    pub fn draw(&mut self, run: &Simulation, hurried: bool) -> Result<Option<Picture>> {
        let Some(mut shot) = self.wanted.clone().filter(|shot| is_of(shot, run)) else { return Ok(None) };
        let draw = || {
            if run.shape().topology.is_open() {
                shot.fit(run.bounds(0)?.map(View::from));
            }
            let texture = self.canvas.render(run, &shot)?;
            // Waiting lets the throttle see what the picture has cost.
            self.gpu.wait().map(|()| Picture { texture, shot, preview: None })
        };
        self.throttle.run(hurried, draw).transpose()
    }
}
