//! Drawing the field when the window is ready for it, and only when it would look different.

use std::path::Path;

use wgpu::{TextureFormat, TextureUsages};

use super::messages::Picture;
use crate::error::{Fault, Result};
use crate::field::Size;
use crate::gpu::Gpu;
use crate::render::{Capturer, Scene, Shot};
use crate::run::Run;

/// egui takes the values in a texture as they are, and expects sRGB.
const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

pub(super) struct Canvas {
    gpu: Gpu,
    capturer: Capturer,
    texture: Option<(Size, wgpu::TextureView)>,
    wanted: Option<Shot>,
    /// What the texture shows, unless the field has changed since.
    drawn: Option<Shot>,
}

impl Canvas {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), capturer: Capturer::new(gpu), texture: None, wanted: None, drawn: None }
    }

    pub fn want(&mut self, shot: Shot) {
        self.wanted = Some(shot);
    }

    pub fn outdate(&mut self) {
        self.drawn = None;
    }

    pub fn draw(&mut self, run: &Run) -> Result<Option<Picture>> {
        // A shot of worlds that have since gone is no use; the window sends another when it hears of that.
        let is_due = |shot: &mut Shot| self.drawn.as_ref() != Some(shot) && is_of(shot, run);
        let Some(shot) = self.wanted.take_if(is_due) else { return Ok(None) };
        self.drawn = Some(shot.clone());
        let texture = self.texture(shot.camera.viewport)?;
        self.capturer.renderer.draw(&Scene::of(run), &shot, &texture, FORMAT)?;
        Ok(Some(Picture { texture, shot }))
    }

    pub fn save(&mut self, run: &Run, shot: &Shot, path: &Path) -> Result<()> {
        if !is_of(shot, run) {
            return Err(Fault::run("the worlds changed before the screenshot was taken"));
        }
        self.capturer.save_png(&Scene::of(run), shot, path)
    }

    fn texture(&mut self, size: Size) -> Result<wgpu::TextureView> {
        let most = self.gpu.device.limits().max_texture_dimension_2d;
        let create = || {
            let allowed = Size::new(size.width.min(most), size.height.min(most));
            Ok((size, self.gpu.texture("a picture", allowed, 1, FORMAT, TextureUsages::RENDER_ATTACHMENT)?))
        };
        let texture: Result<_> = self.texture.take().filter(|(old, _)| *old == size).map_or_else(create, Ok);
        Ok(self.texture.insert(texture?).1.clone())
    }
}

fn is_of(shot: &Shot, run: &Run) -> bool {
    shot.arrangement.suits(run.field().sizes(), run.field().topology())
}
