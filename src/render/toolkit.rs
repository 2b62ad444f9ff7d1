//! What every pass of the renderer needs from the device: pipelines and bindings.

use rustc_hash::FxHashMap;
use wgpu::{BindingResource, TextureFormat};

use super::Area;
use crate::colour::space::{Rgb, to_light};
use crate::error::Result;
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
