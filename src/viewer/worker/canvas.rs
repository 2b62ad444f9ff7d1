//! Drawing the field when the window is ready for it, and only when it would look different.

use std::path::Path;

use wgpu::{TextureFormat, TextureUsages};

use super::Picture;
use crate::error::{Fault, Result};
use crate::field::Size;
use crate::gpu::Gpu;
use crate::render::{Renderer, Scene, Shot};
use crate::run::Run;

/// egui takes the values in a texture as they are, and expects sRGB.
const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

pub(super) struct Canvas {
    gpu: Gpu,
    renderer: Renderer,
    texture: Option<(Size, wgpu::TextureView)>,
    wanted: Option<Shot>,
    /// What the texture shows, unless the field has changed since.
    drawn: Option<Shot>,
}

impl Canvas {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), renderer: Renderer::new(gpu), texture: None, wanted: None, drawn: None }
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
        let texture = self.texture(shot.camera.viewport);
        with_scene(run, |scene| self.renderer.draw(scene, &shot, &texture, FORMAT))?;
        Ok(Some(Picture { texture, shot }))
    }

    pub fn save(&mut self, run: &Run, shot: &Shot, path: &Path) -> Result<()> {
        if !is_of(shot, run) {
            return Err(Fault::run("the worlds changed before the screenshot was taken"));
        }
        with_scene(run, |scene| self.renderer.save_png(scene, shot, path))
    }

    fn texture(&mut self, size: Size) -> wgpu::TextureView {
        self.texture.take_if(|(old, _)| *old != size);
        let create = || {
            let most = self.gpu.device.limits().max_texture_dimension_2d;
            let (width, height) = (size.width.min(most), size.height.min(most));
            let texture = self.gpu.device.create_texture(&wgpu::TextureDescriptor {
                label: Some("picture"),
                size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: FORMAT,
                usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
                view_formats: &[],
            });
            (size, texture.create_view(&Default::default()))
        };
        self.texture.get_or_insert_with(create).1.clone()
    }
}

fn is_of(shot: &Shot, run: &Run) -> bool {
    let sizes = run.field().sizes();
    shot.arrangement.plots().iter().all(|plot| sizes.get(plot.world as usize) == Some(&plot.size))
}

fn with_scene(run: &Run, work: impl FnOnce(Scene) -> Result<()>) -> Result<()> {
    let field =
        crate::render::FieldView::of(run).ok_or_else(|| Fault::run("only the gpu back end can be drawn"))?;
    work(Scene { field: &field, rule: run.rule(), wormholes: run.field().wormholes() })
}
