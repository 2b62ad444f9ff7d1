//! Links as arrows. A shader finds them in the field's buffers, so the CPU reads no cell.

use bytemuck::{Pod, Zeroable};

use super::Shot;
use super::marks::{self, MAX_MARKS, Mark};
use super::plane::fade;
use super::renderer::Job;
use super::toolkit::{LANES, Target};
use crate::colour::space::{Light, ink_on, to_light};
use crate::error::Result;
use crate::field::layout::Layout;
use crate::field::{Link, Place, Wormholes};
use crate::gpu::shader::{Shader, wgsl};

/// The scales, in pixels a cell, over which arrows fade in.
const FADE: [f64; 2] = [5.0, 8.0];

/// How far outside the picture links are looked for, in cells. So a longer link's arrow ends there, headless.
const REACH: u32 = 512;

/// The limit on workgroups along an axis.
const MAX_GROUPS: usize = 65_535;

/// `shaders/render/arrows.wgsl` has the twins of this, [`Region`] and [`End`].
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Frame {
    light: Light,
    opacity: f32,
    target_size: [f32; 2],
    scale: f32,
    ends: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Region {
    first: [u32; 2],
    count: [u32; 2],
    pixel: [f32; 2],
    slab: u32,
    padding: u32,
}

impl Region {
    fn cells(&self) -> u64 {
        u64::from(self.count[0]) * u64::from(self.count[1])
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct End {
    place: [u32; 3],
    jump: [f32; 2],
}

/// Room for the arrows of one picture, kept for the next.
#[derive(Default)]
pub(super) struct Arrows(Option<wgpu::Buffer>);

impl Arrows {
    pub fn draw(&mut self, job: &mut Job, wormholes: &Wormholes, shot: &Shot, target: Target) -> Result<()> {
        let (field, gpu) = (job.field, job.kit.gpu.clone());
        let opacity = fade(shot.camera.scale, FADE) as f32;
        if field.encoding.link_words == 0 || opacity == 0.0 {
            return Ok(());
        }
        let ends = ends(wormholes, shot);
        let frame = Frame {
            light: to_light(ink_on(job.shades.ground())),
            opacity,
            target_size: target.size(),
            scale: shot.camera.scale as f32,
            ends: ends.len() as u32,
        };
        let (frame, ends) = (gpu.uniform_with("a frame", &frame)?, gpu.storage_with("ends", &ends)?);
        let room = || gpu.storage("arrows", MAX_MARKS * size_of::<Mark>() as u64 / 4);
        let marks = self.0.take().map_or_else(room, Ok)?;
        let marks = self.0.insert(marks);
        let count = job.kit.indirect([4, 0, 0, 0])?;
        let shader = marks::with_marks(Shader::new("arrows"))
            .layout(&field.encoding, field.layout.tiling)
            .constants([("REACH", REACH), ("LANES", LANES), ("SECOND_BIAS", Link::SECOND_BIAS)])
            .include(wgsl!("render/arrows.wgsl"));

        for (regions, cells) in regions(&field.layout, shot, target).iter().zip(&field.buffers) {
            for regions in regions.chunks(MAX_GROUPS) {
                let groups =
                    regions.iter().map(Region::cells).max().unwrap_or(0).div_ceil(16 * u64::from(LANES));
                let region_buffer = gpu.storage_with("regions", regions)?;
                let resources = [&frame, &region_buffer, &field.slabs, cells, &ends, marks, &count];
                let mut pass =
                    job.kit.compute(job.encoder, &shader, &resources.map(wgpu::Buffer::as_entire_binding));
                pass.dispatch_workgroups(groups.min(MAX_GROUPS as u64) as u32, regions.len() as u32, 1);
            }
        }
        marks::draw(job, marks, &count, target)
    }
}

/// For each buffer, the cells whose links may cross the target.
fn regions(layout: &Layout, shot: &Shot, target: Target) -> Vec<Vec<Region>> {
    // In a lone world, two vectors and the wormhole between them each go at most half way round.
    let reach = shot
        .arrangement
        .repeating()
        .map_or(REACH, |plot| REACH.min(2 * plot.size.width.max(plot.size.height)));
    let area = shot.camera.under(target.part).grown(f64::from(reach) + 1.0);
    let mut regions = vec![Vec::new(); layout.buffers.len()];
    for (plot, seen) in shot.arrangement.within(area) {
        let corner = seen.corner.map(f64::floor);
        let (x, y) = plot.size.wrap((corner[0] - plot.corner[0]) as i64, (corner[1] - plot.corner[1]) as i64);
        let count = [0, 1].map(|axis| (seen.end()[axis].ceil() - corner[axis]) as u32);
        let pixel = target.local(shot.camera.to_pixel(corner.map(|at| at + 0.5)));
        let first_slab = layout.slabs.partition_point(|slab| slab.world < plot.world) as u32;
        for (index, slab) in (first_slab..).zip(layout.slabs_of(plot.world)) {
            let rows_to_slab = (slab.top + slab.height - y) % slab.height;
            if rows_to_slab < count[1] || rows_to_slab + slab.rows > slab.height {
                regions[slab.buffer as usize].push(Region {
                    first: [x, y],
                    count,
                    pixel,
                    slab: index,
                    padding: 0,
                });
            }
        }
    }
    regions
}

/// The ends of the wormholes that have both shown.
fn ends(wormholes: &Wormholes, shot: &Shot) -> Vec<End> {
    let end = |place: Place| {
        let near = shot.arrangement.point_of(place, [0.0; 2])?;
        let far = shot.arrangement.point_of(wormholes.partner(place)?, near)?;
        Some(End {
            place: [place.world, place.y, place.x],
            jump: [0, 1].map(|axis| (far[axis] - near[axis]) as f32),
        })
    };
    wormholes.ends().filter_map(end).collect()
}
