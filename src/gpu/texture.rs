//! Making textures.

use bytemuck::Pod;
use wgpu::{TextureFormat, TextureUsages};

use super::Gpu;
use crate::error::Result;
use crate::field::Size;

impl Gpu {
    /// A texture that shaders can read, and that has this further use.
    pub fn texture(
        &self,
        label: &str,
        size: Size,
        levels: u32,
        format: TextureFormat,
        usage: TextureUsages,
    ) -> Result<wgpu::TextureView> {
        let descriptor = wgpu::TextureDescriptor {
            label: Some(label),
            size: extent(size),
            mip_level_count: levels,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let bytes = format.theoretical_memory_footprint(descriptor.size);
        let texture = self
            .allocate(format_args!("{label} of {size}"), bytes, || self.device.create_texture(&descriptor))?;
        Ok(texture.create_view(&Default::default()))
    }

    /// A texture with these texels, in rows of `width`.
    pub(crate) fn texture_with<T: Pod>(
        &self,
        label: &str,
        width: u32,
        format: TextureFormat,
        texels: &[T],
    ) -> Result<wgpu::TextureView> {
        let size = Size::new(width, texels.len() as u32 / width);
        let view = self.texture(label, size, 1, format, TextureUsages::COPY_DST)?;
        let rows = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(width * size_of::<T>() as u32),
            ..Default::default()
        };
        self.queue.write_texture(
            view.texture().as_image_copy(),
            bytemuck::cast_slice(texels),
            rows,
            extent(size),
        );
        Ok(view)
    }

    /// The bytes of a texture that has four for each texel, and that can be copied from.
    ///
    /// # Errors
    /// If the device fails.
    pub fn pixels_of(&self, view: &wgpu::TextureView) -> Result<Vec<u8>> {
        let (texture, mut encoder) = (view.texture(), self.encoder());
        let (width, pitch) = (texture.width(), texture.width().next_multiple_of(64));
        let buffer = self.storage("pixels", (pitch * texture.height()).into())?;
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * pitch), ..Default::default() };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        let words = self.read(encoder, &[(&buffer, 0..pitch * texture.height())])?;
        let rows = words.chunks(pitch as usize).flat_map(|row| &row[..width as usize]);
        Ok(rows.flat_map(|word| word.to_le_bytes()).collect())
    }
}

pub(crate) fn extent(size: Size) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.width, height: size.height, depth_or_array_layers: 1 }
}
