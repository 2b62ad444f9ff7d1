//! What every pass of the renderer needs from the device: pipelines, bindings and a command encoder.

use std::sync::Arc;

use wgpu::{BindingResource, TextureFormat};

use super::geometry::Rectangle;
use crate::colour::space::{Rgb, to_light};
use crate::error::Result;
use crate::gpu::Gpu;
use crate::gpu::reflect::Binding;
use crate::gpu::shader::{Shader, wgsl};
use crate::platform::Submission;

/// Invocations in each of the renderer's workgroups.
pub(super) const LANES: u32 = 64;

/// The limit on workgroups along one axis of a dispatch.
pub(super) const MAX_GROUPS: u32 = 65_535;

/// Passes are submitted once this many have been recorded. Metal allows 4,096 unsubmitted command buffers, and
/// wgpu makes a few for each pass.
pub(super) const MAX_PASSES: u32 = 128;

/// A texture that is being drawn on, and the part of the whole picture that it holds.
#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    pub view: &'a wgpu::TextureView,
    pub format: TextureFormat,
    /// In pixels.
    pub part: Rectangle,
}

impl Target<'_> {
    pub fn size(&self) -> [f32; 2] {
        self.part.size.map(|side| side as f32)
    }

    /// A pixel of the whole picture, counted from this part's corner.
    pub fn local(&self, pixel: [f64; 2]) -> [f32; 2] {
        [0, 1].map(|axis| (pixel[axis] - self.part.corner[axis]) as f32)
    }

    /// The start of any shader that draws here.
    pub fn shader(&self, label: &'static str) -> Shader {
        Shader::new(label).constant("ENCODE", !takes_light(self.format)).include(wgsl!("render/target.wgsl"))
    }
}

/// What a pass does with the pixels that its target holds.
#[derive(Clone, Copy)]
pub(super) enum LoadOp {
    /// They are replaced by this colour, and that by what is drawn.
    Clear(Rgb),
    /// What is drawn is laid over them.
    Keep,
}

/// Resources, each with the name that shaders declare it under. Those that a shader does not declare are passed over.
pub(super) type Resources<'a> = [(&'static str, BindingResource<'a>)];

/// A device, and the commands that have yet to be submitted to it.
pub(super) struct Commands {
    pub gpu: Gpu,
    pending: Pending,
}

#[derive(Default)]
struct Pending {
    encoder: Option<wgpu::CommandEncoder>,
    passes: u32,
    /// The most passes that were ever submitted at once.
    #[cfg(test)]
    most_passes: u32,
}

impl Pending {
    fn encoder(&mut self, gpu: &Gpu) -> &mut wgpu::CommandEncoder {
        self.encoder.get_or_insert_with(|| gpu.encoder())
    }

    fn encoder_for_a_pass(&mut self, gpu: &Gpu) -> &mut wgpu::CommandEncoder {
        if self.passes == MAX_PASSES {
            self.submit(gpu);
        }
        self.passes += 1;
        self.encoder(gpu)
    }

    fn submit(&mut self, gpu: &Gpu) -> Submission {
        #[cfg(test)]
        {
            self.most_passes = self.most_passes.max(self.passes);
        }
        self.passes = 0;
        gpu.submit(self.encoder.take().unwrap_or_else(|| gpu.encoder()))
    }
}

impl Commands {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), pending: Pending::default() }
    }

    /// For commands that are not passes.
    pub fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        self.pending.encoder(&self.gpu)
    }

    pub fn submit(&mut self) -> Submission {
        self.pending.submit(&self.gpu)
    }

    /// Drops the commands that have not been submitted.
    pub fn discard(&mut self) {
        self.pending = Pending::default();
    }

    #[cfg(test)]
    pub fn most_passes_submitted(&self) -> u32 {
        self.pending.most_passes
    }

    /// A pass that is ready to dispatch `shader`.
    pub fn compute(&mut self, shader: &Shader, resources: &Resources) -> Result<wgpu::ComputePass<'_>> {
        let gpu = &self.gpu;
        let (pipeline, bindings) = &built(gpu, shader, None, || {
            Ok(gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(shader.label()),
                layout: None,
                module: &compile(gpu, shader),
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            }))
        })?;
        let mut pass = self.pending.encoder_for_a_pass(gpu).begin_compute_pass(&Default::default());
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bind(gpu, &pipeline.get_bind_group_layout(0), bindings, resources), &[]);
        Ok(pass)
    }

    /// A pass that is ready to draw strips of four vertices with `shader`, once it has any buffer of instances that the shader takes.
    pub fn render(
        &mut self,
        shader: &Shader,
        resources: &Resources,
        target: Target,
        under: LoadOp,
    ) -> Result<wgpu::RenderPass<'_>> {
        let (gpu, format) = (&self.gpu, target.format);
        let (load, blend) = match under {
            LoadOp::Clear(colour) => (wgpu::LoadOp::Clear(clear_colour(colour, format)), None),
            LoadOp::Keep => (wgpu::LoadOp::Load, Some(wgpu::BlendState::ALPHA_BLENDING)),
        };
        let (pipeline, bindings) = &built(gpu, shader, Some(format), || {
            let module = &compile(gpu, shader);
            let instance = shader.instance_layout()?;
            let instances = instance.as_ref().map(|(array_stride, attributes)| {
                let step_mode = wgpu::VertexStepMode::Instance;
                Some(wgpu::VertexBufferLayout { array_stride: *array_stride, step_mode, attributes })
            });
            Ok(gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(shader.label()),
                layout: None,
                vertex: wgpu::VertexState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: instances.as_slice(),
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
            }))
        })?;
        let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
        let attachment = wgpu::RenderPassColorAttachment {
            view: target.view,
            depth_slice: None,
            resolve_target: None,
            ops,
        };
        let descriptor =
            wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
        let mut pass = self.pending.encoder_for_a_pass(gpu).begin_render_pass(&descriptor);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bind(gpu, &pipeline.get_bind_group_layout(0), bindings, resources), &[]);
        Ok(pass)
    }

    pub fn smooth_sampler(&self) -> wgpu::Sampler {
        let linear = wgpu::FilterMode::Linear;
        self.gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: linear,
            min_filter: linear,
            ..Default::default()
        })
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

/// A pipeline from the cache, or else a new one, with the bindings that its shader declares.
fn built<P: Clone + Send + 'static>(
    gpu: &Gpu,
    shader: &Shader,
    format: Option<TextureFormat>,
    build: impl FnOnce() -> Result<P>,
) -> Result<(P, Arc<[Binding]>)> {
    // A run may have left a failed device, and its new buffers must not be bound on this one.
    gpu.check()?;
    gpu.pipeline(shader, format, || Ok((build()?, shader.bindings()?.into())))
}

fn bind(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    bindings: &[Binding],
    resources: &Resources,
) -> wgpu::BindGroup {
    let entry = |Binding { name, number, .. }: &Binding| {
        let found = resources.iter().find(|(offered, _)| offered == name);
        let (_, resource) = found.unwrap_or_else(|| panic!("no resource is named {name}"));
        wgpu::BindGroupEntry { binding: *number, resource: resource.clone() }
    };
    let entries: Vec<_> = bindings.iter().map(entry).collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

/// Whether a shader writes light to such a texture. To any other, it writes sRGB.
fn takes_light(format: TextureFormat) -> bool {
    format.is_srgb() || format == TextureFormat::Rgba16Float
}

fn clear_colour(colour: Rgb, format: TextureFormat) -> wgpu::Color {
    let parts =
        if takes_light(format) { to_light(colour) } else { colour.map(|part| f32::from(part) / 255.0) };
    let [r, g, b] = parts.map(f64::from);
    wgpu::Color { r, g, b, a: 1.0 }
}

/// Names whole buffers as resources.
pub(super) fn buffers<'a, const N: usize>(
    named: [(&'static str, &'a wgpu::Buffer); N],
) -> Vec<(&'static str, BindingResource<'a>)> {
    named.into_iter().map(|(name, buffer)| (name, buffer.as_entire_binding())).collect()
}
