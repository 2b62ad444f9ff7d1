//! STUB: drawing a scene as a shot says.

use std::path::Path;

use super::Shot;
use crate::engine::FieldView;
use crate::error::Result;
use crate::field::Wormholes;
use crate::gpu::Gpu;
use crate::rule::Rule;

/// A field as it stands, with what it takes to draw it.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub field: &'a FieldView,
    pub rule: &'a Rule,
    pub wormholes: &'a Wormholes,
}

/// Draws any scene that lies on its device, and keeps what the next picture can reuse. It is `Send`.
pub(crate) struct Renderer {
    gpu: Gpu,
}

impl Renderer {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone() }
    }

    /// Covers `target`, which is as large as the camera's viewport, and submits the work without waiting for
    /// it. Whether or not the format is an sRGB one, the texture ends up holding sRGB values.
    pub fn draw(
        &mut self,
        scene: Scene,
        shot: &Shot,
        target: &wgpu::TextureView,
        format: wgpu::TextureFormat,
    ) -> Result<()> {
        Ok(())
    }

    /// Writes a shot of any size as a PNG, whole or not at all.
    pub fn save_png(&mut self, scene: Scene, shot: &Shot, path: &Path) -> Result<()> {
        todo!()
    }
}
