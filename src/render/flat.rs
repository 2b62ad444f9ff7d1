//! Drawing worlds flat, by resampling a sheet.

use bytemuck::{Pod, Zeroable};
use wgpu::{BindingResource, TextureFormat};

use super::ages::with_ages;
use super::arrangement::Plot;
use super::commands::{LoadOp, Target, buffers};
use super::context::{Context, Lift, fade};
use super::geometry::Rectangle;
use super::icons::IconAtlas;
use super::projection::Projection;
use super::sheet::{Sheets, Shown};
use super::texels::cutout::{block_side, texels_of};
use super::texels::texel::Content;
use super::texels::texture::with_sheet;
use super::text::{LABELS_ACROSS, Labels};
use crate::colour::shades::STATES;
use crate::colour::space::LinearRgb;
use crate::error::Result;
use crate::gpu::shader::wgsl;

/// The scales, in pixels per cell, over which each decoration fades in.
const PATTERNS_FADE: [f64; 2] = [5.0, 8.0];
const ICONS_FADE: [f64; 2] = [5.0, 7.0];
const GRID_FADE: [f64; 2] = [6.0, 14.0];
const LETTERS_FADE: [f64; 2] = [11.0, 15.0];

/// Below this scale, hexagons are drawn as the slanted squares that stand for them.
const SMALLEST_HEXAGON: f64 = 2.0;

/// `shaders/render/flat.wgsl` describes this and [`Pane`].
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Sampling {
    live_light: LinearRgb,
    background: u32,
    target_size: [f32; 2],
    across: [f32; 2],
    down: [f32; 2],
    step: [f32; 2],
    footprint: [f32; 2],
    patterns: f32,
    grid: f32,
    letters: f32,
    icons: f32,
    gain: f32,
    floor: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Pane {
    corner: [f32; 2],
    top: [f32; 2],
    left: [f32; 2],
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
    icons: IconAtlas,
}

impl Flat {
    pub fn draw(&mut self, context: &mut Context, projection: Projection, target: Target) -> Result<()> {
        let (scale, arrangement) = (projection.least_scale(), projection.arrangement);
        let close = scale > if arrangement.is_hexagonal() { SMALLEST_HEXAGON } else { PATTERNS_FADE[0] };
        let sheet = self.sheets.show(context, projection, target.part, close)?;
        let Context { shades, look, scene, lift, .. } = *context;
        let block = block_side(sheet.content.level());
        let footprint = projection.pitch.map(|scale| (footprint_cells(scale) / block).min(2.0));
        let taps: u32 = match footprint[0].max(footprint[1]) {
            _ if projection.crisp => 1,
            ..=1.0 => 2,
            _ => 3,
        };
        // A lone tap is taken in the middle of the pixel.
        let footprint = if projection.crisp { [1e-6; 2] } else { footprint };

        let strength = |is_on: bool, scales| if is_on { fade(scale, scales) as f32 } else { 0.0 };
        let icons = scene.rule.family().icons().filter(|_| look.icons);
        let to_texels = |cells: [f64; 2]| cells.map(|part| (part / block) as f32);
        let sampling = Sampling {
            live_light: shades.live_light(),
            background: match (sheet.content, context.ages) {
                (Content::Shades, Some(_)) => 0,
                (content, _) => content.uniform(shades, shades.background()),
            },
            target_size: target.size(),
            across: to_texels(projection.axes.inverse().across),
            down: to_texels(projection.axes.inverse().down),
            step: to_texels(projection.pitch.map(f64::recip)),
            footprint: footprint.map(|texels| texels as f32),
            patterns: strength(true, PATTERNS_FADE),
            grid: strength(look.grid, GRID_FADE),
            letters: strength(look.letters && icons.is_none(), LETTERS_FADE),
            icons: strength(icons.is_some(), ICONS_FADE),
            gain: lift.gain,
            floor: lift.floor,
        };
        let in_sight = arrangement.within(projection.under(projection.picture));
        let panes: Vec<Pane> = in_sight
            .filter_map(|(plot, seen)| pane(projection, target, &sheet, footprint, plot, seen))
            .collect();
        let gpu = context.commands.gpu.clone();
        let (uniform, pane_buffer) =
            (gpu.uniform_with("sampling", &sampling)?, gpu.instances_with("panes", &panes)?);
        let mut resources = buffers([("sampling", &uniform)]);
        resources.push(("sheet", BindingResource::TextureView(&sheet.texture)));
        let mut shader = with_sheet(target.shader("flat"))
            .constants([("TAPS", taps), ("WRAPS", sheet.wraps.into())])
            .include(wgsl!("render/flat.wgsl"));

        let (styles, labels, atlas, sampler);
        if sheet.content == Content::Shades {
            styles = gpu.texture_with("styles", 2 * STATES, TextureFormat::Rgba32Uint, &shades.styles())?;
            labels = self.labels.texture(context.commands, shades.labels(), scale)?;
            sampler = context.commands.smooth_sampler();
            resources.extend([
                ("styles", BindingResource::TextureView(&styles)),
                ("labels", BindingResource::TextureView(&labels)),
                ("smooth_sampler", BindingResource::Sampler(&sampler)),
            ]);
            let icons = icons.filter(|_| sampling.icons > 0.0);
            atlas = icons.map(|icons| self.icons.texture(context, icons.suited_to(scale))).transpose()?;
            resources.extend(atlas.iter().map(|atlas| ("icons", BindingResource::TextureView(atlas))));
            resources
                .extend(context.ages.map(|ages| ("age_colours", BindingResource::TextureView(ages.colours))));
            let cells = if arrangement.is_hexagonal() {
                wgsl!("render/hexagons.wgsl")
            } else {
                wgsl!("render/squares.wgsl")
            };
            shader = with_ages(shader)
                .constants([("STATES", STATES), ("LABELS_ACROSS", LABELS_ACROSS)])
                .constants([("LETTERS", (sampling.letters > 0.0).into()), ("ICONS", atlas.is_some().into())])
                .constant("AGES", context.ages.is_some())
                .constant("BACKGROUND", shades.background())
                .include(wgsl!("render/close.wgsl"))
                .include(cells);
        } else {
            shader = shader.constant("LIFTS", lift != Lift::NONE).include(wgsl!("render/far.wgsl"));
        }
        let backdrop = LoadOp::Clear(context.backdrop);
        let mut pass = context.commands.render(&shader, &resources, target, backdrop)?;
        pass.set_vertex_buffer(0, pane_buffer.slice(..));
        pass.draw(0..4, 0..panes.len() as u32);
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

/// The parallelogram in which the `seen` part of a world is drawn, if it lies on the target.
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
    let (corner, sides) = projection.outline(seen, target.part)?;
    let (cutout, level) = (sheet.cutouts.each[plot.world as usize], sheet.content.level());
    let point = projection.to_map(corner);
    let start = [0, 1].map(|axis| {
        let texel = (point[axis] - plot.corner[axis] - sheet.corner[axis]) / block_side(level);
        texel - footprint[axis] / 2.0 - f64::from(cutout.origin[axis])
    });
    let pane = Pane {
        corner: target.local(corner),
        top: sides.across.map(|part| part as f32),
        left: sides.down.map(|part| part as f32),
        size: cutout.size,
        offset: cutout.offset,
        ..Pane::zeroed()
    };
    Some(if sheet.wraps {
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
            start: start.map(|at| (at - at.floor() + 2.0) as f32),
            shift: start.map(|at| (at.floor() - 2.0).clamp(-1e9, 1e9) as i32),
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
            Sampling {
                live_light,
                background,
                target_size,
                across,
                down,
                step,
                footprint,
                patterns,
                grid,
                letters,
                icons,
                gain,
                floor
            }
        );
        assert_same_layout!(shader, Pane { corner, top, left, start, period, seam, shift, size, offset });
    }
}
