//! What every pass of the renderer needs from the device: pipelines, textures and bindings.

use bytemuck::Pod;
use rustc_hash::FxHashMap;
use wgpu::{BindingResource, TextureFormat, TextureUsages};

use super::Area;
use super::colour::{Rgb, to_light};
use crate::error::{Error, Result};
use crate::field::Size;
use crate::gpu::Gpu;
use crate::gpu::shader::{Shader, wgsl};

/// Invocations in each of the renderer's workgroups.
pub(super) const LANES: u32 = 64;

/// A texture that is being drawn on, and the part of the whole picture that it holds.
#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    pub view: &'a wgpu::TextureView,
    pub format: TextureFormat,
    /// In pixels.
    pub part: Area,
}

impl Target<'_> {
    pub fn size(&self) -> [f32; 2] {
        self.part.size.map(|side| side as f32)
    }

    /// A pixel of the whole picture, from this part's corner.
    pub fn local(&self, pixel: [f64; 2]) -> [f32; 2] {
        [0, 1].map(|axis| (pixel[axis] - self.part.corner[axis]) as f32)
    }

    /// The start of any shader that draws here.
    pub fn shader(&self, label: &'static str) -> Shader {
        Shader::new(label).constant("ENCODE", !self.format.is_srgb()).include(wgsl!("render/target.wgsl"))
    }
}

/// What a pass does with the pixels that its target holds.
#[derive(Clone, Copy)]
pub(super) enum Under {
    /// They are replaced by this colour, and that by what is drawn.
    Clear(Rgb),
    /// What is drawn is laid over them.
    Keep,
}

/// A device, and the pipelines built so far. Shaders are specialised by constants, so each is known by its text.
pub(super) struct Toolkit {
    pub gpu: Gpu,
    compute: FxHashMap<String, wgpu::ComputePipeline>,
    render: FxHashMap<(String, TextureFormat), wgpu::RenderPipeline>,
}

impl Toolkit {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), compute: FxHashMap::default(), render: FxHashMap::default() }
    }

    /// A pass that is ready to dispatch `shader`, with the resources bound in order.
    pub fn compute<'a>(
        &mut self,
        encoder: &'a mut wgpu::CommandEncoder,
        shader: &Shader,
        resources: &[BindingResource],
    ) -> wgpu::ComputePass<'a> {
        let gpu = &self.gpu;
        let pipeline = self.compute.entry(shader.source().to_owned()).or_insert_with(|| {
            gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(shader.label()),
                layout: None,
                module: &compile(gpu, shader),
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            })
        });
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bind(gpu, &pipeline.get_bind_group_layout(0), resources), &[]);
        pass
    }

    /// A pass that is ready to draw strips of four vertices with `shader`, with the resources bound in order.
    pub fn render<'a>(
        &mut self,
        encoder: &'a mut wgpu::CommandEncoder,
        shader: &Shader,
        resources: &[BindingResource],
        target: Target,
        under: Under,
    ) -> wgpu::RenderPass<'a> {
        let (gpu, format) = (&self.gpu, target.format);
        let (load, blend) = match under {
            Under::Clear(colour) => (wgpu::LoadOp::Clear(clear_colour(colour, format)), None),
            Under::Keep => (wgpu::LoadOp::Load, Some(wgpu::BlendState::ALPHA_BLENDING)),
        };
        let pipeline = self.render.entry((shader.source().to_owned(), format)).or_insert_with(|| {
            let module = &compile(gpu, shader);
            gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(shader.label()),
                layout: None,
                vertex: wgpu::VertexState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    targets: &[Some(wgpu::ColorTargetState { blend, ..format.into() })],
                }),
                primitive: wgpu::PrimitiveState {
                    topology: wgpu::PrimitiveTopology::TriangleStrip,
                    ..Default::default()
                },
                depth_stencil: None,
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            })
        });
        let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
        let attachment = wgpu::RenderPassColorAttachment {
            view: target.view,
            depth_slice: None,
            resolve_target: None,
            ops,
        };
        let descriptor =
            wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
        let mut pass = encoder.begin_render_pass(&descriptor);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bind(gpu, &pipeline.get_bind_group_layout(0), resources), &[]);
        pass
    }

    /// The arguments of an indirect dispatch or draw, which a shader is to count up.
    pub fn indirect(&self, arguments: [u32; 4]) -> Result<wgpu::Buffer> {
        use wgpu::BufferUsages as Usage;
        let buffer = self.gpu.buffer("a count", 16, Usage::INDIRECT | Usage::STORAGE | Usage::COPY_DST)?;
        self.gpu.queue.write_buffer(&buffer, 0, bytemuck::bytes_of(&arguments));
        Ok(buffer)
    }

    /// A texture that shaders can read, and that has this further use.
    pub fn texture(
        &self,
        label: &str,
        size: Size,
        levels: u32,
        format: TextureFormat,
        usage: TextureUsages,
    ) -> Result<wgpu::TextureView> {
        let scope = self.gpu.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let texture = self.gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: extent(size),
            mip_level_count: levels,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        });
        if pollster::block_on(scope.pop()).is_some() {
            return Err(Error::run(format!(
                "{} is out of memory: no room for {label} of {size}",
                self.gpu.name()
            )));
        }
        self.gpu.check().map(|()| texture.create_view(&Default::default()))
    }

    /// A texture with these texels, in rows of `width`.
    pub fn texture_with<T: Pod>(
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
        self.gpu.queue.write_texture(
            view.texture().as_image_copy(),
            bytemuck::cast_slice(texels),
            rows,
            extent(size),
        );
        Ok(view)
    }
}

pub(super) fn extent(size: Size) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.width, height: size.height, depth_or_array_layers: 1 }
}

/// In tests, every variant of a shader that is ever drawn with is also checked for the other platforms.
fn compile(gpu: &Gpu, shader: &Shader) -> wgpu::ShaderModule {
    #[cfg(test)]
    shader.assert_portable();
    shader.compile(gpu)
}

fn bind(gpu: &Gpu, layout: &wgpu::BindGroupLayout, resources: &[BindingResource]) -> wgpu::BindGroup {
    let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
    let entries: Vec<_> = (0..).zip(resources.iter().cloned()).map(entry).collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

fn clear_colour(colour: Rgb, format: TextureFormat) -> wgpu::Color {
    let parts = if format.is_srgb() { to_light(colour) } else { colour.map(|part| f32::from(part) / 255.0) };
    let [r, g, b] = parts.map(f64::from);
    wgpu::Color { r, g, b, a: 1.0 }
}
