//! The light that live cells shed on their surroundings.
//!
//! The whole picture is drawn again, very small, and blurred. So the glow looks the same at every resolution, and has no
//! seams where a large picture is drawn in pieces.

use bytemuck::{Pod, Zeroable};
use wgpu::{BindingResource, TextureFormat, TextureUsages, TextureView};

use super::commands::{LoadOp, Target};
use super::context::Context;
use super::shot::Shot;
use crate::colour::space::{Lab, LinearRgb, to_light};
use crate::error::Result;
use crate::gpu::shader::{Shader, wgsl};
use crate::gpu::texture::extent;

/// The pixels along the small picture's shorter side.
const SIDE: f64 = 180.0;
const FORMAT: TextureFormat = TextureFormat::Rgba16Float;

/// `shaders/render/glow.wgsl` describes it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Halo {
    ground: LinearRgb,
    strength: f32,
    corner: [f32; 2],
    step: [f32; 2],
    direction: f32,
    padding: [u32; 3],
}

/// The stages of `shaders/render/glow.wgsl`.
#[derive(Clone, Copy)]
enum Stage {
    Across,
    Down,
    Over,
}

#[derive(Default)]
pub(super) struct Glow {
    /// The small picture, which ends up blurred, and the texture that it passes through.
    textures: Option<[TextureView; 2]>,
    /// The shot and the step that the blur is of.
    subject: Option<(Shot, u64)>,
}

impl Glow {
    /// Lays the glow over a part of the picture. `draw_field` is called for the small picture, unless an earlier part of
    /// the same picture has made it.
    pub fn draw(
        &mut self,
        context: &mut Context,
        shot: &Shot,
        target: Target,
        draw_field: impl FnOnce(&mut Context, &Shot, Target) -> Result<()>,
    ) -> Result<()> {
        let [width, height] = shot.camera.picture().size;
        let factor = (SIDE / width.min(height)).min(16.0 * SIDE / width.max(height));
        let small = Shot { camera: shot.camera.resized(factor), ..shot.clone() };
        let size = small.camera.viewport;
        let subject = Some((shot.clone(), context.scene.step));
        let is_made = self.subject.take() == subject && target.part.corner != [0.0; 2];
        let blank =
            || context.commands.gpu.texture("the glow", size, 1, FORMAT, TextureUsages::RENDER_ATTACHMENT);
        let kept = self.textures.take().filter(|[picture, _]| picture.texture().size() == extent(size));
        let [picture, spare] = &*self.textures.insert(match kept {
            Some(kept) => kept,
            None => [blank()?, blank()?],
        });
        let on = |view| Target { view, format: FORMAT, part: small.camera.picture() };
        if !is_made {
            // What lies between worlds must shed no light.
            let backdrop = std::mem::replace(&mut context.backdrop, context.shades.ground());
            draw_field(context, &small, on(picture))?;
            context.backdrop = backdrop;
            pass(context, Stage::Across, picture, on(spare), small.camera.picture().size)?;
            pass(context, Stage::Down, spare, on(picture), small.camera.picture().size)?;
        }
        self.subject = subject;
        pass(context, Stage::Over, picture, target, [width, height])
    }
}

/// `whole` is the size of the picture that the target is a part of.
fn pass(
    context: &mut Context,
    stage: Stage,
    source: &TextureView,
    target: Target,
    whole: [f64; 2],
) -> Result<()> {
    let ground = context.shades.ground();
    let halo = Halo {
        ground: to_light(ground),
        strength: context.look.glow,
        corner: target.part.corner.map(|at| at as f32),
        step: whole.map(|side| side.recip() as f32),
        direction: if Lab::of(ground).tone().is_light() { -1.0 } else { 1.0 },
        padding: [0; 3],
    };
    let (halo, sampler) =
        (context.commands.gpu.uniform_with("the glow", &halo)?, context.commands.smooth_sampler());
    let resources = [
        ("halo", halo.as_entire_binding()),
        ("source", BindingResource::TextureView(source)),
        ("smooth_sampler", BindingResource::Sampler(&sampler)),
    ];
    let under = if let Stage::Over = stage { LoadOp::Keep } else { LoadOp::Clear([0; 3]) };
    context
        .commands
        .render(&with_glow(target.shader("glow"), stage), &resources, target, under)?
        .draw(0..4, 0..1);
    Ok(())
}

fn with_glow(shader: Shader, stage: Stage) -> Shader {
    shader
        .constants(
            [("ACROSS", Stage::Across), ("OVER", Stage::Over), ("STAGE", stage)]
                .map(|(name, stage)| (name, stage as u32)),
        )
        .include(wgsl!("render/glow.wgsl"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::reflect::assert_same_layout;

    #[test]
    fn structs_are_laid_out_as_in_the_shader() {
        let shader = crate::render::tests::drawing_shader(|shader| with_glow(shader, Stage::Over));
        assert_same_layout!(shader, Halo { ground, strength, corner, step, direction });
    }
}
