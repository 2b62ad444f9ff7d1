//! The step's number, in the picture's bottom left corner.

use wgpu::BindingResource;

use super::Area;
use super::renderer::Job;
use super::text::{ADVANCE, Ink};
use super::toolkit::{Target, Under};
use crate::colour::space::{ink_on, to_light};
use crate::error::Result;
use crate::field::Size;
use crate::gpu::shader::wgsl;

pub(super) fn draw(job: &mut Job, picture: Size, target: Target) -> Result<()> {
    let text = format!("step {}", job.field.step);
    let font_size = (picture.width.min(picture.height) as f32 / 32.0).clamp(11.0, 512.0);
    let size = Size::new(((text.len() + 2) as f32 * ADVANCE * font_size) as u32, (1.4 * font_size) as u32);
    let margin = f64::from(size.height / 2);
    let corner = [margin, f64::from(picture.height) - f64::from(size.height) - margin];
    if Area::new(corner, size).intersection(target.part).is_none() {
        return Ok(());
    }
    let mut ink = Ink::blank(size);
    ink.write(&text, font_size, [size.width, size.height].map(|side| side as f32 / 2.0));
    let ink = ink.upload(job.kit)?;

    let ground = job.shades.ground();
    let [light, ink_light] =
        [ground, ink_on(ground)].map(to_light).map(|[red, green, blue]| [red, green, blue, 0.0]);
    let placing: [f32; 4] = bytemuck::cast([target.local(corner), target.size()]);
    let plate = job.kit.gpu.uniform_with("the counter", &[light, ink_light, placing])?;
    let shader = target.shader("counter").include(wgsl!("render/counter.wgsl"));
    let resources = [plate.as_entire_binding(), BindingResource::TextureView(&ink)];
    job.kit.render(job.encoder, &shader, &resources, target, Under::Keep).draw(0..4, 0..1);
    Ok(())
}
