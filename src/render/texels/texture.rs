//! A sheet as a texture: one long run of texels, folded into rows, so that worlds of any number and shape share it.

use wgpu::{TextureFormat, TextureUsages, TextureView};

use super::texel::OCCUPIED;
use crate::error::{Error, Result};
use crate::field::Size;
use crate::gpu::Gpu;
use crate::gpu::shader::{Shader, wgsl};
use crate::gpu::texture::extent;

/// WebGPU's default limit on a texture's side.
pub(in crate::render) const WIDTH: u32 = 8192;
pub(in crate::render) const MAX_TEXELS: u64 = WIDTH as u64 * WIDTH as u64;

/// The rows that so many texels take.
pub(in crate::render) fn rows_for(texels: u64) -> Result<u32> {
    if texels > MAX_TEXELS {
        return Err(Error::run("the field is too large to draw whole: the limit is 68 billion cells"));
    }
    Ok((texels.div_ceil(WIDTH.into()) as u32).max(1))
}

/// A texture with at least these rows. It is the `old` one, unless that is too small or much too large.
pub(in crate::render) fn with_rows(
    gpu: &Gpu,
    rows: u32,
    usage: TextureUsages,
    old: Option<TextureView>,
) -> Result<TextureView> {
    match old.filter(|old| (rows..=2 * rows).contains(&old.texture().height())) {
        Some(old) => Ok(old),
        None => gpu.texture("a sheet", Size::new(WIDTH, rows), 1, TextureFormat::R32Uint, usage),
    }
}

/// Sends whole rows of texels, to take effect before the commands that are submitted next.
pub(in crate::render) fn write_rows(gpu: &Gpu, texture: &TextureView, first_row: u32, texels: &[u32]) {
    let origin = wgpu::Origin3d { y: first_row, ..wgpu::Origin3d::ZERO };
    gpu.queue.write_texture(
        wgpu::TexelCopyTextureInfo { origin, ..texture.texture().as_image_copy() },
        bytemuck::cast_slice(texels),
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * WIDTH), ..Default::default() },
        extent(Size::new(WIDTH, texels.len() as u32 / WIDTH)),
    );
}

/// Adds what a shader needs to read or write a sheet.
pub(in crate::render) fn with_sheet(shader: Shader) -> Shader {
    shader
        .constants([("SHEET_WIDTH", WIDTH), ("OCCUPIED", OCCUPIED)])
        .include(wgsl!("common/colour.wgsl"))
        .include(wgsl!("render/sheet.wgsl"))
}
