//! Strokes over the field: lines, arrows and rings.

use bytemuck::{Pod, Zeroable};

use super::commands::{LoadOp, Target, buffers};
use super::context::Context;
use super::geometry::{Axes, Position};
use crate::colour::space::{LinearRgb, to_light};
use crate::error::Result;
use crate::gpu::shader::{Shader, wgsl};

const LINE: u32 = 0;
const ARROW: u32 = 1;
const RING: u32 = 2;

/// The most marks of one kind in one part of a picture.
pub(super) const MAX_MARKS: u64 = 1 << 19;

/// One stroke, in the target's pixels. `shaders/render/mark.wgsl` describes it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Mark {
    start: [f32; 2],
    end: [f32; 2],
    light: LinearRgb,
    opacity: f32,
    kind: u32,
    width: f32,
    size: f32,
    padding: u32,
}

impl Mark {
    pub fn line([start, end]: [[f32; 2]; 2], light: LinearRgb, opacity: f32, width: f64) -> Self {
        Self { start, end, light, opacity, kind: LINE, width: width as f32, size: 0.0, padding: 0 }
    }

    /// Makes a line an arrow, with a head of this length.
    pub fn with_head(self, length: f64) -> Self {
        Self { kind: ARROW, size: length as f32, ..self }
    }

    pub fn ring(centre: [f32; 2], radius: f64, light: LinearRgb, width: f64) -> Self {
        Self { kind: RING, size: radius as f32, ..Self::line([centre; 2], light, 1.0, width) }
    }
}

/// What `shaders/render/marks.wgsl` needs besides the marks.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct MarkStyle {
    outline: LinearRgb,
    padding: u32,
    target_size: [f32; 2],
    clip_start: [f32; 2],
    clip_across: [f32; 2],
    clip_down: [f32; 2],
}

/// The parallelogram that marks are drawn within: a corner in the picture, and the two sides that begin there.
pub(super) type Clip = Option<(Position, Axes)>;

/// Adds what a shader needs to make or draw marks.
pub(super) fn with_marks(shader: Shader) -> Shader {
    shader.constants([("LINE", LINE), ("ARROW", ARROW), ("RING", RING)]).include(wgsl!("render/mark.wgsl"))
}

/// Draws marks that were made on the host.
pub(super) fn draw_all(context: &mut Context, marks: &[Mark], clip: Clip, target: Target) -> Result<()> {
    if marks.is_empty() {
        return Ok(());
    }
    let buffer = context.commands.gpu.instances_with("marks", marks)?;
    draw(context, &buffer, |pass| pass.draw(0..4, 0..marks.len() as u32), clip, target)
}

/// Draws marks from a buffer. `issue` gives the command that says how many.
pub(super) fn draw(
    context: &mut Context,
    marks: &wgpu::Buffer,
    issue: impl Fn(&mut wgpu::RenderPass),
    clip: Clip,
    target: Target,
) -> Result<()> {
    let mut style = MarkStyle {
        outline: to_light(context.shades.ground()),
        target_size: target.size(),
        ..MarkStyle::zeroed()
    };
    if let Some((corner, sides)) = clip {
        let start = sides.undo([0, 1].map(|axis| target.part.corner[axis] - corner[axis]));
        [style.clip_start, style.clip_across, style.clip_down] =
            [start, sides.inverse().across, sides.inverse().down].map(|pair| pair.map(|part| part as f32));
    }
    let style = context.commands.gpu.uniform_with("the marks' style", &style)?;
    for outline in [true, false] {
        let shader = with_marks(target.shader("marks"))
            .constant("OUTLINE", outline)
            .include(wgsl!("render/marks.wgsl"));
        let mut pass =
            context.commands.render(&shader, &buffers([("style", &style)]), target, LoadOp::Keep)?;
        pass.set_vertex_buffer(0, marks.slice(..));
        issue(&mut pass);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::reflect::assert_same_layout;

    #[test]
    fn structs_are_laid_out_as_in_the_shader() {
        let shader = crate::render::tests::drawing_shader(with_marks)
            .constant("OUTLINE", true)
            .include(wgsl!("render/marks.wgsl"));
        assert_same_layout!(shader, Mark { start, end, light, opacity, kind, width, size });
        assert_same_layout!(shader, MarkStyle { outline, target_size, clip_start, clip_across, clip_down });
    }
}
