//! Drawing a world on a ring: a flat picture of it, the *skin*, is drawn first and then wrapped around the ring.

use bytemuck::{Pod, Zeroable};
use wgpu::{BindingResource, TextureFormat, TextureUsages};

use super::arrangement::{Arrangement, Plot};
use super::commands::{LoadOp, Target};
use super::context::Context;
use super::flat::Flat;
use super::geometry::Rectangle;
use super::projection::Projection;
use super::shot::Shot;
use crate::colour::Look;
use crate::colour::space::{LinearRgb, ink_on, mix, to_light};
use crate::engine::Version;
use crate::error::Result;
use crate::field::Size;
use crate::gpu::shader::wgsl;

const MAX_SKIN_SIDE: u32 = 4096;
/// The most texels along a cell's side.
const MAX_SKIN_SCALE: f64 = 128.0;
const FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;

/// `shaders/render/torus.wgsl` describes it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Ring {
    eye: [f32; 3],
    tube: f32,
    right: [f32; 3],
    focal_length: f32,
    down: [f32; 3],
    upright: f32,
    forward: [f32; 3],
    after_forward: u32,
    backdrop: LinearRgb,
    after_backdrop: u32,
    rim: LinearRgb,
    after_rim: u32,
    middle: [f32; 2],
    slide: [f32; 2],
}

/// All that a skin shows. While it stays the same, turning the torus draws no skin.
#[derive(PartialEq)]
struct Subject {
    version: Version,
    step: u64,
    world: u32,
    look: Look,
    /// The version of the ledger, if the skin shows time.
    ages: Option<u64>,
    styles: Vec<[u32; 4]>,
}

/// The last skin drawn.
#[derive(Default)]
pub(super) struct Skin {
    texture: Option<wgpu::TextureView>,
    subject: Option<Subject>,
}

impl Skin {
    pub fn draw_torus(
        &mut self,
        context: &mut Context,
        flat: &mut Flat,
        shot: &Shot,
        target: Target,
    ) -> Result<()> {
        let torus = shot.torus();
        let skin = self.refresh(context, flat, shot.arrangement.plots()[0], 1.1 * torus.focal_length)?;
        let backdrop = context.backdrop;
        let floats = |vector: [f64; 3]| vector.map(|part| part as f32);
        let [right, down, forward] = torus.axes.map(floats);
        let ring = Ring {
            eye: floats(torus.eye),
            tube: torus.tube as f32,
            right,
            focal_length: torus.focal_length as f32,
            down,
            upright: torus.upright.into(),
            forward,
            backdrop: to_light(backdrop),
            rim: to_light(mix(backdrop, ink_on(backdrop), 0.1)),
            middle: target.local(torus.middle),
            slide: torus.slide.map(|turns| turns as f32),
            ..Ring::zeroed()
        };
        let gpu = &context.commands.gpu;
        let ring = gpu.uniform_with("the torus", &ring)?;
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: wgpu::AddressMode::Repeat,
            address_mode_v: wgpu::AddressMode::Repeat,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            // Software adapters do this many times more slowly.
            anisotropy_clamp: if gpu.is_software() { 1 } else { 16 },
            ..Default::default()
        });
        let shader = target.shader("torus").include(wgsl!("render/torus.wgsl"));
        let resources = [
            ("torus", ring.as_entire_binding()),
            ("skin", BindingResource::TextureView(&skin)),
            ("skin_sampler", BindingResource::Sampler(&sampler)),
        ];
        context.commands.render(&shader, &resources, target, LoadOp::Clear(backdrop))?.draw(0..4, 0..1);
        Ok(())
    }

    /// A skin that is at least `wanted` texels long, within limits. Each of its mip levels is drawn from the cells' true averages.
    fn refresh(
        &mut self,
        context: &mut Context,
        flat: &mut Flat,
        plot: Plot,
        wanted: f64,
    ) -> Result<wgpu::TextureView> {
        let world = plot.area().size;
        let longest = world[0].max(world[1]);
        let doublings =
            (wanted / longest).log2().ceil().min((f64::from(MAX_SKIN_SIDE) / longest).log2().floor());
        let scale = doublings.exp2().min(MAX_SKIN_SCALE);
        let [width, height] = world.map(|side| (side * scale).ceil() as u32);
        let levels = width.max(height).ilog2() + 1;

        let fits =
            |view: &wgpu::TextureView| (view.texture().width(), view.texture().height()) == (width, height);
        let skin = match self.texture.take().filter(fits) {
            Some(skin) => skin,
            None => {
                self.subject = None;
                context.commands.gpu.texture(
                    "a skin",
                    Size::new(width, height),
                    levels,
                    FORMAT,
                    TextureUsages::RENDER_ATTACHMENT,
                )?
            }
        };
        let (step, look, styles) = (context.scene.step, context.look.clone(), context.shades.styles());
        let ages = context.ages.map(|ages| ages.ledger.version);
        let subject = context.scene.version().map(|version| Subject {
            version,
            step,
            world: plot.world,
            look,
            ages,
            styles,
        });
        if subject.is_none() || self.subject != subject {
            let arrangement = &Arrangement::one(plot.world, plot.size).tiled(true);
            for level in 0..levels {
                let part =
                    Rectangle::new([0.0; 2], Size::new((width >> level).max(1), (height >> level).max(1)));
                let one_level = wgpu::TextureViewDescriptor {
                    base_mip_level: level,
                    mip_level_count: Some(1),
                    ..Default::default()
                };
                let target = Target { view: &skin.texture().create_view(&one_level), format: FORMAT, part };
                flat.draw(context, Projection::stretched(arrangement, part), target)?;
            }
            self.subject = subject;
        }
        Ok(self.texture.insert(skin).clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::reflect::assert_same_layout;

    #[test]
    fn structs_are_laid_out_as_in_the_shader() {
        let shader =
            crate::render::tests::drawing_shader(|shader| shader).include(wgsl!("render/torus.wgsl"));
        assert_same_layout!(
            shader,
            Ring { eye, tube, right, focal_length, down, upright, forward, backdrop, rim, middle, slide }
        );
    }
}
