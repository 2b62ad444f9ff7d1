//! Compute shaders, ready to dispatch.

use std::sync::PoisonError;

use wgpu::{BindGroup, Buffer, BufferBindingType, ComputePass};

use super::Gpu;
use super::shader::Shader;
use crate::error::Result;

/// Kept kernels are dropped when there are this many.
const MAX_KEPT: usize = 512;

/// A compute shader whose entry point is `main`, and whose bindings are the buffers of group 0 in order.
#[derive(Clone, Debug)]
pub(crate) struct Kernel {
    pipeline: wgpu::ComputePipeline,
    layout: wgpu::BindGroupLayout,
}

impl Gpu {
    /// Compiles a shader, unless this device has compiled the same text before.
    pub fn kernel(&self, shader: &Shader) -> Result<Kernel> {
        let kept = || self.kernels.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(kernel) = kept().get(shader.source()) {
            return Ok(kernel.clone());
        }
        let kernel = Kernel::new(self, shader);
        self.check()?;
        let mut kept = kept();
        if kept.len() >= MAX_KEPT {
            kept.clear();
        }
        kept.insert(shader.source().into(), kernel.clone());
        Ok(kernel)
    }
}

impl Kernel {
    fn new(gpu: &Gpu, shader: &Shader) -> Self {
        // A layout that wgpu derives would lack the bindings that this variant happens not to use.
        let declarations = shader.source().lines().filter(|line| line.starts_with("@group(0)"));
        let entry = |(binding, declaration): (u32, &str)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty: if declaration.contains("var<uniform>") {
                    BufferBindingType::Uniform
                } else {
                    BufferBindingType::Storage { read_only: !declaration.contains("read_write") }
                },
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            count: None,
        };
        let label = Some(shader.label());
        let entries: Vec<_> = (0..).zip(declarations).map(entry).collect();
        let layout = gpu
            .device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
        let pipeline_layout =
            wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: &[Some(&layout)], immediate_size: 0 };
        let pipeline = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&gpu.device.create_pipeline_layout(&pipeline_layout)),
            module: &shader.compile(gpu),
            entry_point: Some("main"),
            compilation_options: Default::default(),
            cache: None,
        });
        Self { pipeline, layout }
    }

    pub fn bind(&self, gpu: &Gpu, buffers: &[&Buffer]) -> BindGroup {
        let entries: Vec<_> = (0..)
            .zip(buffers)
            .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() })
            .collect();
        gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.layout,
            entries: &entries,
        })
    }

    pub fn dispatch(&self, pass: &mut ComputePass, bindings: &BindGroup, [x, y]: [u32; 2]) {
        self.select(pass, bindings);
        pass.dispatch_workgroups(x, y, 1);
    }

    /// Dispatches as many workgroups as the first three words of `groups` say.
    pub fn dispatch_indirect(&self, pass: &mut ComputePass, bindings: &BindGroup, groups: &Buffer) {
        self.select(pass, bindings);
        pass.dispatch_workgroups_indirect(groups, 0);
    }

    /// Records a compute pass of one dispatch.
    pub fn run(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, buffers: &[&Buffer], groups: [u32; 2]) {
        self.dispatch(&mut encoder.begin_compute_pass(&Default::default()), &self.bind(gpu, buffers), groups);
    }

    fn select(&self, pass: &mut ComputePass, bindings: &BindGroup) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, bindings, &[]);
    }
}
