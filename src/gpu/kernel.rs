//! Compute shaders, ready to dispatch.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::{Arc, PoisonError};

use wgpu::{BindGroup, Buffer, BufferBindingType, BufferSize, ComputePass, ErrorFilter, TextureView};

use super::Gpu;
use super::reflect::{Binding, BindingKind};
use super::shader::Shader;
use crate::error::{Error, Result};
use crate::platform;

/// All that a device has compiled.
pub(super) type Pipelines = HashMap<(TypeId, Option<wgpu::TextureFormat>, String), Box<dyn Any + Send>>;

/// That cache is emptied when it holds this many.
const MAX_CACHED: usize = 512;

/// A compiled compute shader. Its resources are buffers, of which at most one is a uniform, and perhaps one texture of
/// unsigned integers.
#[derive(Clone, Debug)]
pub(crate) struct Kernel {
    pipeline: wgpu::ComputePipeline,
    layout: wgpu::BindGroupLayout,
    bindings: Arc<[Binding]>,
}

/// Buffers, each with the name that shaders declare it under.
pub(crate) type NamedBuffers<'a> = [(&'static str, &'a Buffer)];

impl Gpu {
    /// Compiles a shader, unless this device has compiled the same text before.
    pub(crate) fn kernel(&self, shader: &Shader) -> Result<Kernel> {
        self.pipeline(shader, None, || Kernel::new(self, shader))
    }

    /// What `build` makes of a shader, unless this device has made that type of thing from the same text before. Shaders are
    /// specialised by constants, so their text tells them apart. A render pipeline also depends on its target's `format`.
    pub(crate) fn pipeline<P: Any + Clone + Send>(
        &self,
        shader: &Shader,
        format: Option<wgpu::TextureFormat>,
        build: impl FnOnce() -> Result<P>,
    ) -> Result<P> {
        let cache = || self.pipelines.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (TypeId::of::<P>(), format, shader.source().to_owned());
        if let Some(pipeline) = cache().get(&key).and_then(|pipeline| pipeline.downcast_ref::<P>()) {
            return Ok(pipeline.clone());
        }
        log::debug!("compiling the kernel `{}`", shader.label());
        if shader.shares_storage() && !self.can_share_storage() {
            return Err(Error::device(
                "this needs a device that was opened with the features in `Gpu::FEATURES`",
            ));
        }
        // A shader that the driver's compiler refuses is no reason to give up the device.
        let scopes = [ErrorFilter::Validation, ErrorFilter::Internal]
            .map(|filter| self.device.push_error_scope(filter));
        let pipeline = build();
        // In a browser all threads share one stack of scopes, so both are closed before either is waited for.
        let verdicts: Vec<_> = scopes.into_iter().rev().map(wgpu::ErrorScopeGuard::pop).collect();
        let refusals: Vec<_> = verdicts.into_iter().filter_map(platform::block_on).collect();
        self.check()?;
        if let Some(cause) = refusals.first() {
            return Err(Error::device(format!(
                "{} cannot compile the kernel `{}`: {cause}",
                self.name(),
                shader.label()
            )));
        }
        let pipeline = pipeline?;
        let mut cache = cache();
        if cache.len() >= MAX_CACHED {
            cache.clear();
        }
        cache.insert(key, Box::new(pipeline.clone()));
        Ok(pipeline)
    }
}

impl Kernel {
    fn new(gpu: &Gpu, shader: &Shader) -> Result<Self> {
        let bindings = shader.bindings()?;
        // wgpu can derive a layout too, but not one with a dynamic offset.
        let entry = |binding: &Binding| {
            let buffer = |ty| {
                let has_dynamic_offset = ty == BufferBindingType::Uniform;
                wgpu::BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None }
            };
            let ty = match binding.kind {
                BindingKind::Uniform { .. } => buffer(BufferBindingType::Uniform),
                BindingKind::Storage { read_only } => buffer(BufferBindingType::Storage { read_only }),
                BindingKind::Handle => wgpu::BindingType::Texture {
                    sample_type: wgpu::TextureSampleType::Uint,
                    view_dimension: wgpu::TextureViewDimension::D2,
                    multisampled: false,
                },
            };
            wgpu::BindGroupLayoutEntry {
                binding: binding.number,
                visibility: wgpu::ShaderStages::COMPUTE,
                ty,
                count: None,
            }
        };
        let label = Some(shader.label());
        let entries: Vec<_> = bindings.iter().map(entry).collect();
        let layout = gpu
            .device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
        let pipeline_layout =
            wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: &[Some(&layout)], immediate_size: 0 };
        let pipeline = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&gpu.device.create_pipeline_layout(&pipeline_layout)),
            module: &shader.compile(gpu),
            entry_point: None,
            compilation_options: wgpu::PipelineCompilationOptions {
                // Our kernels write workgroup memory before they read it, and clearing it would cost a barrier.
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        });
        Ok(Self { pipeline, layout, bindings: bindings.into() })
    }

    /// Binds each resource to the buffer of its name. Buffers that the shader does not declare are passed over.
    pub fn bind(&self, gpu: &Gpu, buffers: &NamedBuffers) -> BindGroup {
        self.bind_with(gpu, buffers, None)
    }

    /// The same, with the texture for a shader that declares one.
    pub fn bind_with(&self, gpu: &Gpu, buffers: &NamedBuffers, texture: Option<&TextureView>) -> BindGroup {
        let entry = |Binding { name, number, kind }: &Binding| {
            if let (BindingKind::Handle, Some(texture)) = (kind, texture) {
                return wgpu::BindGroupEntry {
                    binding: *number,
                    resource: wgpu::BindingResource::TextureView(texture),
                };
            }
            let found = buffers.iter().find(|(offered, _)| offered == name);
            let (_, buffer) = found.unwrap_or_else(|| panic!("no buffer is named {name}"));
            let size = match *kind {
                BindingKind::Uniform { bytes } => BufferSize::new(bytes.next_multiple_of(16).into()),
                _ => None,
            };
            let resource = wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size });
            wgpu::BindGroupEntry { binding: *number, resource }
        };
        let entries: Vec<_> = self.bindings.iter().map(entry).collect();
        gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.layout,
            entries: &entries,
        })
    }

    /// Makes this the kernel that `pass` dispatches. Its uniform, if it has one, begins `uniform_offset` bytes into
    /// its buffer, so one buffer can hold the arguments of many dispatches.
    pub fn select(&self, pass: &mut ComputePass, bound: &BindGroup, uniform_offset: u32) {
        let has_uniform =
            self.bindings.iter().any(|binding| matches!(binding.kind, BindingKind::Uniform { .. }));
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, bound, &[uniform_offset][..has_uniform.into()]);
    }

    /// Records a compute pass of one dispatch.
    pub fn run(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        buffers: &NamedBuffers,
        [x, y]: [u32; 2],
    ) {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        self.select(&mut pass, &self.bind(gpu, buffers), 0);
        pass.dispatch_workgroups(x, y, 1);
    }
}
