//! Drawing worlds flat: choosing a sheet for a scale, and resampling it.

use bytemuck::{Pod, Zeroable};
use wgpu::{BindingResource, TextureFormat};

use super::pyramid::{Content, Pyramid, Sheet};
use super::renderer::Job;
use super::sheet::{self, Windows};
use super::text::{LABELS_ACROSS, Labels};
use super::toolkit::{Target, Under};
use super::{Area, Arrangement, Point};
use crate::colour::shades::STATES;
use crate::error::Result;
use crate::gpu::shader::wgsl;

/// The scales, in pixels a cell, over which each decoration fades in.
const PATTERNS_FADE: [f64; 2] = [5.0, 8.0];
const GRID_FADE: [f64; 2] = [6.0, 14.0];
const LETTERS_FADE: [f64; 2] = [11.0, 15.0];

/// A picture drawn in parts shares one sheet, which then need not be refilled for each, up to this size.
const SHARED_TEXELS: u64 = 40 << 20;

/// How the plane lies in a picture.
#[derive(Clone, Copy)]
pub(super) struct Projection<'a> {
    pub arrangement: &'a Arrangement,
    /// What the whole picture shows.
    pub seen: Area,
    /// Pixels a cell, across and down.
    pub scale: [f64; 2],
    /// Whether the edges of cells fall between pixels, and the picture will be seen pixel for pixel.
    pub crisp: bool,
}

impl Projection<'_> {
    fn to_plane(self, pixel: Point) -> Point {
        [0, 1].map(|axis| self.seen.corner[axis] + pixel[axis] / self.scale[axis])
    }

    fn under(self, pixels: Area) -> Area {
        Area {
            corner: self.to_plane(pixels.corner),
            size: [0, 1].map(|axis| pixels.size[axis] / self.scale[axis]),
        }
    }

    /// How many cells wide a pixel averages.
    ///
    /// That is the pixel itself, except near one cell a pixel, where stripes one cell wide would beat against
    /// the pixels. A box two cells wide cancels them exactly, and so does any block of a higher level.
    fn footprint(self) -> [f64; 2] {
        self.scale.map(|scale| (1.0 / scale).max(2.0 - fade(scale, [1.0, 1.5]) * 2.0))
    }
}

/// `shaders/render/plane.wgsl` has the twins of this and [`Pane`].
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Frame {
    target_size: [f32; 2],
    step: [f32; 2],
    footprint: [f32; 2],
    patterns: f32,
    grid: f32,
    letters: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Pane {
    corner: [f32; 2],
    end: [f32; 2],
    start: [f32; 2],
    period: [f32; 2],
    seam: [f32; 2],
    offset: u32,
    pitch: u32,
}

/// What drawing flat keeps from one picture to the next.
#[derive(Default)]
pub(super) struct Plane {
    pyramids: [Pyramid; 2],
    /// The sheets drawn from since [`Self::tidy`].
    used: Vec<Content>,
    labels: Labels,
}

impl Plane {
    pub fn draw(&mut self, job: &mut Job, projection: Projection, target: Target) -> Result<()> {
        let scale = projection.scale[0].min(projection.scale[1]);
        let (content, sheet) = self.sheet(job, projection, target, scale)?;
        let block = f64::from(1u32 << content.level());
        let footprint = projection.footprint().map(|cells| (cells / block).min(2.0));
        let taps = match footprint[0].max(footprint[1]) {
            _ if projection.crisp => 1,
            ..=1.0 => 2,
            _ => 3,
        };
        // A lone tap is taken in the middle of the pixel.
        let footprint = if projection.crisp { [1e-6; 2] } else { footprint };

        let letters = if job.look.letters { fade(scale, LETTERS_FADE) } else { 0.0 };
        let frame = Frame {
            target_size: target.size(),
            step: projection.scale.map(|scale| (1.0 / scale / block) as f32),
            footprint: footprint.map(|texels| texels as f32),
            patterns: fade(scale, PATTERNS_FADE) as f32,
            grid: if job.look.grid { fade(scale, GRID_FADE) as f32 } else { 0.0 },
            letters: letters as f32,
        };
        let panes = panes(projection, target, &sheet.windows, content.level(), footprint);
        let gpu = job.kit.gpu.clone();
        let (frame, pane_buffer) = (gpu.uniform_with("a frame", &frame)?, gpu.storage_with("panes", &panes)?);
        let mut resources = vec![
            frame.as_entire_binding(),
            pane_buffer.as_entire_binding(),
            BindingResource::TextureView(&sheet.texture),
        ];
        let mut shader = sheet::with_sheet(target.shader("plane"))
            .constant("TAPS", taps as u32)
            .include(wgsl!("render/plane.wgsl"));

        let (styles, labels, sampler);
        if content == Content::Shades {
            styles = job.kit.gpu.texture_with(
                "styles",
                2 * STATES,
                TextureFormat::Rgba32Uint,
                &job.shades.styles(),
            )?;
            labels = self.labels.texture(job.kit, job.shades.labels(), scale)?;
            let linear = wgpu::FilterMode::Linear;
            sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: linear,
                min_filter: linear,
                ..Default::default()
            });
            resources.extend([&styles, &labels].map(BindingResource::TextureView));
            resources.push(BindingResource::Sampler(&sampler));
            shader = shader
                .constants([
                    ("STATES", STATES),
                    ("LABELS_ACROSS", LABELS_ACROSS),
                    ("LETTERS", (letters > 0.0).into()),
                ])
                .include(wgsl!("render/close.wgsl"));
        } else {
            shader = shader.include(wgsl!("render/far.wgsl"));
        }
        let backdrop = Under::Clear(job.look.palette.backdrop());
        job.kit.render(job.encoder, &shader, &resources, target, backdrop).draw(0..4, 0..panes.len() as u32);
        Ok(())
    }

    /// Frees the fine sheets that the last picture did not draw from, if it drew from any.
    pub fn tidy(&mut self) {
        if !self.used.is_empty() {
            self.pyramids.iter_mut().for_each(|pyramid| pyramid.keep_fine(&self.used));
            self.used.clear();
        }
    }

    /// The sheet with the largest blocks that are no larger than a pixel.
    fn sheet(
        &mut self,
        job: &mut Job,
        projection: Projection,
        target: Target,
        scale: f64,
    ) -> Result<(Content, Sheet)> {
        let sizes = &job.field.layout.sizes;
        let showing = |area: Area, level| Windows::showing(area, projection.arrangement, sizes, level);
        let longest = sizes.iter().map(|size| size.width.max(size.height)).max().unwrap_or(1);
        let mut level = ((1.0 / scale).log2() as u32).min(longest.next_power_of_two().ilog2());
        let shared = showing(projection.seen, level).texels <= SHARED_TEXELS;
        let area = if shared { projection.seen } else { projection.under(target.part) };
        while showing(area, level).texels > sheet::MAX_TEXELS {
            level += 1;
        }
        let content = if scale > PATTERNS_FADE[0] { Content::Shades } else { Content::Light(level) };
        let roomy = || showing(area.grown(area.size[0].min(area.size[1]) / 6.0), level);
        let pyramid = &mut self.pyramids[job.field.side];
        pyramid.adopt(job.field, job.shades);
        self.used.push(content);
        Ok((content, pyramid.sheet(job.kit, job.encoder, job.field, content, showing(area, level), roomy)?))
    }
}

/// The worlds that lie on a target. Each covers whole pixels, and at least one.
fn panes(
    projection: Projection,
    target: Target,
    windows: &Windows,
    level: u32,
    footprint: [f64; 2],
) -> Vec<Pane> {
    let block = f64::from(1u32 << level);
    let to_pixel = |point: Point| {
        [0, 1].map(|axis| ((point[axis] - projection.seen.corner[axis]) * projection.scale[axis]).round())
    };
    let in_sight = projection.arrangement.within(projection.seen).filter_map(|(plot, seen)| {
        let (corner, end) = (to_pixel(seen.corner), to_pixel(seen.end()));
        let pixels = Area { corner, size: [0, 1].map(|axis| (end[axis] - corner[axis]).max(1.0)) }
            .intersection(target.part)?;
        let window = windows.each[plot.world as usize];
        let period = plot.area().size.map(|side| side / block);
        let middle = projection.to_plane(pixels.corner.map(|at| at + 0.5));
        let start = [0, 1].map(|axis| {
            let in_world = (middle[axis] - plot.corner[axis]) / block - footprint[axis] / 2.0;
            (in_world - f64::from(window.origin[axis])).rem_euclid(period[axis]) as f32
        });
        Some(Pane {
            corner: target.local(pixels.corner),
            end: target.local(pixels.end()),
            start,
            period: period.map(|texels| texels as f32),
            seam: [0, 1]
                .map(|axis| (sheet::texels_of(plot.size, level)[axis] - 1 - window.origin[axis]) as f32),
            offset: window.offset,
            pitch: window.size[0],
        })
    });
    in_sight.collect()
}

/// 0 up to the first scale, and 1 from the second.
pub(super) fn fade(scale: f64, [unseen, full]: [f64; 2]) -> f64 {
    ((scale - unseen) / (full - unseen)).clamp(0.0, 1.0)
}
