//! Drawing worlds flat, by resampling a sheet.

use bytemuck::{Pod, Zeroable};
use wgpu::{BindingResource, TextureFormat};

use super::arrangement::Plot;
use super::context::{Context, fade};
use super::geometry::Rectangle;
use super::projection::Projection;
use super::sheet::{Content, Sheets, Shown, block_side, texels_of, with_sheet};
use super::text::{LABELS_ACROSS, Labels};
use super::toolkit::{Target, Under, buffers};
use crate::colour::shades::STATES;
use crate::colour::space::Light;
use crate::error::Result;
use crate::gpu::shader::wgsl;

/// The scales, in pixels per cell, over which each decoration fades in.
const PATTERNS_FADE: [f64; 2] = [5.0, 8.0];
const GRID_FADE: [f64; 2] = [6.0, 14.0];
const LETTERS_FADE: [f64; 2] = [11.0, 15.0];

/// `shaders/render/flat.wgsl` describes this and [`Pane`].
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Sampling {
    live_light: Light,
    background: u32,
    target_size: [f32; 2],
    step: [f32; 2],
    footprint: [f32; 2],
    patterns: f32,
    grid: f32,
    letters: f32,
    padding: [u32; 3],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Pane {
    corner: [f32; 2],
    end: [f32; 2],
    start: [f32; 2],
    period: [f32; 2],
    seam: [f32; 2],
    shift: [i32; 2],
    size: [u32; 2],
    offset: u32,
    padding: u32,
}

/// What drawing flat keeps from one picture to the next.
#[derive(Default)]
pub(super) struct Flat {
    pub sheets: Sheets,
    labels: Labels,
}

impl Flat {
    pub fn draw(&mut self, context: &mut Context, projection: Projection, target: Target) -> Result<()> {
        let (scale, arrangement) = (projection.least_scale(), projection.arrangement);
        let sheet = self.sheets.show(context, projection, target.part, scale > PATTERNS_FADE[0])?;
        let Context { shades, look, .. } = *context;
        let block = block_side(sheet.content.level());
        let footprint = projection.scale.map(|scale| (footprint_cells(scale) / block).min(2.0));
        let taps: u32 = match footprint[0].max(footprint[1]) {
            _ if projection.crisp => 1,
            ..=1.0 => 2,
            _ => 3,
        };
        // A lone tap is taken in the middle of the pixel.
        let footprint = if projection.crisp { [1e-6; 2] } else { footprint };

        let letters = if look.letters { fade(scale, LETTERS_FADE) } else { 0.0 };
        let sampling = Sampling {
            live_light: shades.live_light(),
            background: sheet.content.uniform(shades, shades.background()),
            target_size: target.size(),
            step: projection.scale.map(|scale| (1.0 / scale / block) as f32),
            footprint: footprint.map(|texels| texels as f32),
            patterns: fade(scale, PATTERNS_FADE) as f32,
            grid: if look.grid { fade(scale, GRID_FADE) as f32 } else { 0.0 },
            letters: letters as f32,
            padding: [0; 3],
        };
        let in_sight = arrangement.within(projection.seen);
        let panes: Vec<Pane> = in_sight
            .filter_map(|(plot, seen)| pane(projection, target, &sheet, footprint, plot, seen))
            .collect();
        let gpu = context.kit.gpu.clone();
        let (sampling, pane_buffer) =
            (gpu.uniform_with("sampling", &sampling)?, gpu.storage_with("panes", &panes)?);
        let mut resources = buffers([("sampling", &sampling), ("panes", &pane_buffer)]);
        resources.push(("sheet", BindingResource::TextureView(&sheet.texture)));
        let mut shader = with_sheet(target.shader("flat"))
            .constants([("TAPS", taps), ("WRAPS", arrangement.wraps().into())])
            .include(wgsl!("render/flat.wgsl"));

        let (styles, labels, sampler);
        if sheet.content == Content::Shades {
            styles = gpu.texture_with("styles", 2 * STATES, TextureFormat::Rgba32Uint, &shades.styles())?;
            labels = self.labels.texture(context.kit, shades.labels(), scale)?;
            let linear = wgpu::FilterMode::Linear;
            sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: linear,
                min_filter: linear,
                ..Default::default()
            });
            resources.extend([
                ("styles", BindingResource::TextureView(&styles)),
                ("labels", BindingResource::TextureView(&labels)),
                ("smooth_sampler", BindingResource::Sampler(&sampler)),
            ]);
            shader = shader
                .constants([("STATES", STATES), ("LABELS_ACROSS", LABELS_ACROSS)])
                .constant("LETTERS", letters > 0.0)
                .include(wgsl!("render/close.wgsl"));
        } else {
            let lifts = arrangement.topology().is_open() && sheet.content.level() > 0;
            shader = shader.constant("LIFTS", lifts).include(wgsl!("render/far.wgsl"));
        }
        let backdrop = Under::Clear(look.palette.backdrop());
        context.kit.render(&shader, &resources, target, backdrop)?.draw(0..4, 0..panes.len() as u32);
        Ok(())
    }
}

/// How many cells wide a box a pixel averages, at a scale.
///
/// The box is the pixel itself, except near one cell per pixel, where stripes one cell wide would beat against
/// the pixels. A box two cells wide cancels them exactly, and so does any block of a higher level.
fn footprint_cells(scale: f64) -> f64 {
    (1.0 / scale).max(2.0 - fade(scale, [1.0, 1.5]) * 2.0)
}

/// The rectangle in which the `seen` part of a world is drawn, if it lies on the target.
fn pane(
    projection: Projection,
    target: Target,
    sheet: &Shown,
    footprint: [f64; 2],
    plot: &Plot,
    seen: Rectangle,
) -> Option<Pane> {
    /// A period that no picture reaches, for a world that does not repeat.
    const NEVER: f32 = (1 << 22) as f32;
    let pixels = projection.pixels_of(seen).intersection(target.part)?;
    let (cutout, level) = (sheet.cutouts.each[plot.world as usize], sheet.content.level());
    let middle = projection.to_map(pixels.corner.map(|at| at + 0.5));
    let start = [0, 1].map(|axis| {
        let texel = (middle[axis] - plot.corner[axis] - sheet.corner[axis]) / block_side(level);
        texel - footprint[axis] / 2.0 - f64::from(cutout.origin[axis])
    });
    let pane = Pane {
        corner: target.local(pixels.corner),
        end: target.local(pixels.end()),
        size: cutout.size,
        offset: cutout.offset,
        ..Pane::zeroed()
    };
    Some(if projection.arrangement.wraps() {
        let period = plot.area().size.map(|side| side / block_side(level));
        let last = texels_of(plot.size, level);
        Pane {
            start: [0, 1].map(|axis| start[axis].rem_euclid(period[axis]) as f32),
            period: period.map(|texels| texels as f32),
            seam: [0, 1].map(|axis| (last[axis] - 1 - cutout.origin[axis]) as f32),
            ..pane
        }
    } else {
        // The shader's floats must stay small and positive, so whole texels are split off into the shift.
        Pane {
            start: start.map(|at| (at - at.floor() + 1.0) as f32),
            shift: start.map(|at| (at.floor() - 1.0).clamp(-1e9, 1e9) as i32),
            period: [NEVER; 2],
            seam: [NEVER; 2],
            ..pane
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::reflect::assert_same_layout;

    #[test]
    fn structs_are_laid_out_as_in_the_shader() {
        let shader = crate::render::tests::drawing_shader(with_sheet)
            .constants([("TAPS", 1), ("WRAPS", 1)])
            .include(wgsl!("render/flat.wgsl"));
        assert_same_layout!(
            shader,
            Sampling { live_light, background, target_size, step, footprint, patterns, grid, letters }
        );
        assert_same_layout!(shader, Pane { corner, end, start, period, seam, shift, size, offset });
    }
}
