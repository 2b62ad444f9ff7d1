//! Drawing the field when the window is ready for it, and only when it would look different.

use std::ops::ControlFlow;
use std::path::Path;

use pulsefield::camera::Shot;
use pulsefield::{Error, Gpu, Look, Progress, Renderer, Result, Simulation, Size};
use wgpu::{TextureFormat, TextureUsages};

use super::messages::Picture;

/// egui takes the values in a texture as they are, and expects sRGB.
const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
/// Tests copy the picture out.
const USAGE: TextureUsages = TextureUsages::RENDER_ATTACHMENT.union(TextureUsages::COPY_SRC);

pub(super) struct Canvas {
    pub renderer: Renderer,
    gpu: Gpu,
    texture: Option<(Size, wgpu::TextureView)>,
    wanted: Option<Shot>,
    /// The look that was last asked for.
    pub look: Look,
    /// What was asked for and what was drawn for it, unless the field has changed since.
    drawn: Option<[Shot; 2]>,
    /// Whether the last picture was too large for its look.
    pub is_too_large: bool,
}

impl Canvas {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            renderer: Renderer::new(gpu),
            gpu: gpu.clone(),
            texture: None,
            wanted: None,
            look: Look::labelled(),
            drawn: None,
            is_too_large: false,
        }
    }

    pub fn want(&mut self, shot: Shot) {
        (self.look, self.wanted) = (shot.look.clone(), Some(shot));
    }

    pub fn outdate(&mut self) {
        self.drawn = None;
    }

    /// As [`Simulation::seek`], with the steps on the way noted if the look shows time.
    pub fn seek(&mut self, run: &mut Simulation, step: u64, progress: Progress) -> Result<()> {
        self.renderer.seek(run, step, &self.look, progress)
    }

    /// Draws what is wanted, or in its place a `frame` of the film. If there is a `replay` to tell, steps are replayed as far
    /// as the look needs them. When that breaks off, the picture is still wanted.
    pub fn draw(
        &mut self,
        run: &mut Simulation,
        frame: Option<&Shot>,
        replay: Option<Progress>,
    ) -> Result<Option<Picture>> {
        // A shot of worlds that have since gone is no use; the window sends another when it hears of that.
        let Some(asked) = self.wanted.clone().filter(|shot| is_of(frame.unwrap_or(shot), run)) else {
            return Ok(None);
        };
        let shot = frame.map_or_else(|| asked.clone(), |frame| within(frame, &asked));
        let shots = [asked, shot];
        if self.drawn.as_ref() == Some(&shots) {
            return Ok(None);
        }
        match replay.map(|progress| self.renderer.catch_up(run, &shots[1], progress)).transpose() {
            Err(error) if error.is_interruption() => return Ok(None),
            caught_up => {
                (self.wanted, self.drawn) = (None, Some(shots.clone()));
                self.is_too_large = caught_up?.map_or(self.is_too_large, |shows_time| !shows_time);
            }
        }
        let [asked, shot] = shots;
        let preview = frame.map(|_| shot.camera.viewport);
        Ok(Some(Picture { texture: self.render(run, &shot)?, shot: asked, preview }))
    }

    /// The texture is drawn over by the next call.
    pub fn render(&mut self, run: &Simulation, shot: &Shot) -> Result<wgpu::TextureView> {
        let texture = self.texture(shot.camera.viewport)?;
        self.renderer.draw(run, shot, &texture, FORMAT).map(|()| texture)
    }

    pub fn save(&mut self, run: &mut Simulation, shot: &Shot, path: &Path) -> Result<()> {
        if !is_of(shot, run) {
            return Err(Error::run("the worlds changed before the screenshot was taken"));
        }
        self.renderer.catch_up(run, shot, &mut |_| ControlFlow::Continue(()))?;
        self.renderer.save_png(run, shot, path)
    }

    fn texture(&mut self, size: Size) -> Result<wgpu::TextureView> {
        let most = self.gpu.device.limits().max_texture_dimension_2d;
        let create = || {
            let allowed = Size::new(size.width.min(most), size.height.min(most));
            Ok((size, self.gpu.texture("a picture", allowed, 1, FORMAT, USAGE)?))
        };
        let texture: Result<_> = self.texture.take().filter(|(old, _)| *old == size).map_or_else(create, Ok);
        Ok(self.texture.insert(texture?).1.clone())
    }
}

pub(super) fn is_of(shot: &Shot, run: &Simulation) -> bool {
    shot.arrangement.suits(run.worlds(), run.shape().topology)
}

/// A frame of the film, made smaller if it would not fit in the window's own picture.
fn within(frame: &Shot, window: &Shot) -> Shot {
    let [own, room] = [frame, window].map(|shot| shot.camera.picture().size);
    Shot { camera: frame.camera.resized((room[0] / own[0]).min(room[1] / own[1]).min(1.0)), ..frame.clone() }
}
