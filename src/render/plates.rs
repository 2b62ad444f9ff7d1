//! Text on rounded plates: the step's number in the bottom left corner, and a caption above it.

use bytemuck::{Pod, Zeroable};
use wgpu::BindingResource;

use super::commands::{LoadOp, Target};
use super::context::Context;
use super::geometry::{Position, Rectangle};
use super::shot::Shot;
use super::text::{ADVANCE, Ink};
use crate::colour::space::{LinearRgb, ink_on, to_light};
use crate::error::Result;
use crate::field::Size;
use crate::gpu::shader::wgsl;

/// `shaders/render/plate.wgsl` describes it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Plate {
    light: LinearRgb,
    opacity: f32,
    ink: LinearRgb,
    radius: f32,
    corner: [f32; 2],
    target_size: [f32; 2],
}

/// The longest side of a plate, which any adapter's textures can have.
const MAX_SIDE: f32 = 8192.0;

pub(super) fn draw(context: &mut Context, shot: &Shot, target: Target) -> Result<()> {
    let [width, height] = shot.camera.picture().size;
    let shorter = width.min(height) as f32;
    let font_size = (shorter / 32.0).clamp(11.0, 512.0);
    let line = (1.4 * font_size) as u32;
    let (margin, radius) = (f64::from(line / 2), line as f32 / 4.0);
    if shot.look.counter {
        let text = format!("step {}", context.scene.step);
        let size = Size::new(((text.len() + 2) as f32 * ADVANCE * font_size) as u32, line);
        let corner = [margin, height - f64::from(line) - margin];
        if Rectangle::new(corner, size).intersection(target.part).is_some() {
            let mut ink = Ink::blank(size);
            ink.write(&text, font_size, [size.width, size.height].map(|side| side as f32 / 2.0));
            draw_plate(context, &ink, corner, radius, 1.0, target)?;
        }
    }
    if let Some(caption) = &shot.caption {
        let font_size = (shorter / 19.0).clamp(13.0, 256.0);
        let ink = super::caption::ink(&caption.text, font_size, (0.88 * width as f32).min(MAX_SIDE));
        let below = if shot.look.counter { f64::from(line) + 1.5 * margin } else { 2.0 * margin };
        let corner =
            [(width - f64::from(ink.size().width)) / 2.0, height - f64::from(ink.size().height) - below];
        draw_plate(context, &ink, corner.map(f64::round), radius, caption.opacity, target)?;
    }
    Ok(())
}

fn draw_plate(
    context: &mut Context,
    ink: &Ink,
    corner: Position,
    radius: f32,
    opacity: f32,
    target: Target,
) -> Result<()> {
    let ground = context.shades.ground();
    let plate = Plate {
        light: to_light(ground),
        opacity,
        ink: to_light(ink_on(ground)),
        radius,
        corner: target.local(corner),
        target_size: target.size(),
    };
    let (plate, ink) = (context.commands.gpu.uniform_with("a plate", &plate)?, ink.upload(context.commands)?);
    let shader = target.shader("plate").include(wgsl!("render/plate.wgsl"));
    let resources = [("plate", plate.as_entire_binding()), ("text", BindingResource::TextureView(&ink))];
    context.commands.render(&shader, &resources, target, LoadOp::Keep)?.draw(0..4, 0..1);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::reflect::assert_same_layout;

    #[test]
    fn structs_are_laid_out_as_in_the_shader() {
        let shader =
            crate::render::tests::drawing_shader(|shader| shader).include(wgsl!("render/plate.wgsl"));
        assert_same_layout!(shader, Plate { light, opacity, ink, radius, corner, target_size });
    }
}
