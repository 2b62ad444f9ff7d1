//! Drawing a world on a ring: a flat picture of it, the *skin*, and a pass that wraps that round.

use wgpu::{BindingResource, TextureFormat, TextureUsages};

use super::arrangement::Plot;
use super::plane::{Plane, Projection};
use super::renderer::Job;
use super::toolkit::{Target, Under};
use super::{Area, Arrangement, Shot};
use crate::colour::Look;
use crate::colour::space::{Rgb, ink_on, mix, to_light};
use crate::error::Result;
use crate::field::Size;
use crate::gpu::shader::wgsl;

const MAX_SKIN_SIDE: u32 = 4096;
/// The most texels along a cell's side.
const MAX_SKIN_SCALE: f64 = 128.0;
const FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;

/// All that a skin shows. While it stays the same, turning the torus draws no skin.
#[derive(PartialEq)]
struct Subject {
    epoch: u64,
    clock: u32,
    step: u64,
    world: u32,
    look: Look,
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
        job: &mut Job,
        plane: &mut Plane,
        shot: &Shot,
        target: Target,
    ) -> Result<()> {
        let torus = shot.torus();
        let skin = self.refresh(job, plane, shot.arrangement.plots()[0], 1.1 * torus.focal_length)?;
        let backdrop = job.look.palette.backdrop();
        let row = |[x, y, z]: [f64; 3], last: f64| [x, y, z, last].map(|part| part as f32);
        let light = |colour: Rgb| row(to_light(colour).map(f64::from), 0.0);
        let [right, down, forward] = torus.axes;
        let uniforms = [
            row(torus.eye, torus.tube),
            row(right, torus.focal_length),
            row(down, u8::from(torus.upright).into()),
            row(forward, 0.0),
            light(backdrop),
            light(mix(backdrop, ink_on(backdrop), 0.1)),
            bytemuck::cast([target.local(torus.middle), torus.slide.map(|turns| turns as f32)]),
        ];
        let gpu = &job.kit.gpu;
        let uniforms = gpu.uniform_with("the torus", &uniforms)?;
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
            uniforms.as_entire_binding(),
            BindingResource::TextureView(&skin),
            BindingResource::Sampler(&sampler),
        ];
        job.kit.render(job.encoder, &shader, &resources, target, Under::Clear(backdrop)).draw(0..4, 0..1);
        Ok(())
    }

    /// A skin at least about `wanted` texels long. Each of its mip levels is drawn from the cells' true averages.
    fn refresh(
        &mut self,
        job: &mut Job,
        plane: &mut Plane,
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
                job.kit.gpu.texture(
                    "a skin",
                    Size::new(width, height),
                    levels,
                    FORMAT,
                    TextureUsages::RENDER_ATTACHMENT,
                )?
            }
        };
        let (field, look) = (job.field, job.look);
        let subject = Some(Subject {
            epoch: field.epoch,
            clock: field.clock,
            step: field.step,
            world: plot.world,
            look,
            styles: job.shades.styles(),
        });
        if self.subject != subject {
            let arrangement = &Arrangement::one(plot.world, plot.size);
            for level in 0..levels {
                let part = Area::new([0.0; 2], Size::new((width >> level).max(1), (height >> level).max(1)));
                let scale = [0, 1].map(|axis| part.size[axis] / world[axis]);
                let crisp = scale.iter().all(|&scale| scale >= 2.0 && scale.fract() == 0.0);
                let one_level = wgpu::TextureViewDescriptor {
                    base_mip_level: level,
                    mip_level_count: Some(1),
                    ..Default::default()
                };
                let target = Target { view: &skin.texture().create_view(&one_level), format: FORMAT, part };
                plane.draw(
                    job,
                    Projection { arrangement, seen: arrangement.bounds(), scale, crisp },
                    target,
                )?;
            }
            self.subject = subject;
        }
        Ok(self.texture.insert(skin).clone())
    }
}
