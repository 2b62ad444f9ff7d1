//! The step's number, in the picture's bottom left corner.

use bytemuck::{Pod, Zeroable};
use wgpu::BindingResource;

use super::context::Context;
use super::geometry::Rectangle;
use super::text::{ADVANCE, Ink};
use super::toolkit::{Target, Under};
use crate::colour::space::{Light, ink_on, to_light};
use crate::error::Result;
use crate::field::Size;
use crate::gpu::shader::wgsl;

/// `shaders/render/counter.wgsl` describes it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Plate {
    light: Light,
    padding: u32,
    ink: Light,
    more_padding: u32,
    corner: [f32; 2],
    target_size: [f32; 2],
}

pub(super) fn draw(context: &mut Context, picture: Size, target: Target) -> Result<()> {
    let text = format!("step {}", context.scene.step);
    let font_size = (picture.width.min(picture.height) as f32 / 32.0).clamp(11.0, 512.0);
    let size = Size::new(((text.len() + 2) as f32 * ADVANCE * font_size) as u32, (1.4 * font_size) as u32);
    let margin = f64::from(size.height / 2);
    let corner = [margin, f64::from(picture.height) - f64::from(size.height) - margin];
    if Rectangle::new(corner, size).intersection(target.part).is_none() {
        return Ok(());
    }
    let mut ink = Ink::blank(size);
    ink.write(&text, font_size, [size.width, size.height].map(|side| side as f32 / 2.0));
    let ink = ink.upload(context.kit)?;

    let ground = context.shades.ground();
    let plate = Plate {
        light: to_light(ground),
        ink: to_light(ink_on(ground)),
        corner: target.local(corner),
        target_size: target.size(),
        ..Plate::zeroed()
    };
    let plate = context.kit.gpu.uniform_with("the counter", &plate)?;
    let shader = target.shader("counter").include(wgsl!("render/counter.wgsl"));
    let resources = [("plate", plate.as_entire_binding()), ("text", BindingResource::TextureView(&ink))];
    context.kit.render(&shader, &resources, target, Under::Keep)?.draw(0..4, 0..1);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::reflect::assert_same_layout;

    #[test]
    fn structs_are_laid_out_as_in_the_shader() {
        let shader =
            crate::render::tests::drawing_shader(|shader| shader).include(wgsl!("render/counter.wgsl"));
        assert_same_layout!(shader, Plate { light, ink, corner, target_size });
    }
}
