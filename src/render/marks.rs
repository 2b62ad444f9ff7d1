//! Strokes over the field, and those that show which ends of wormholes belong together.

use bytemuck::{Pod, Zeroable};

use super::renderer::Job;
use super::toolkit::{Target, Under};
use super::{Area, Point, Shot};
use crate::colour::space::{Light, to_light};
use crate::error::Result;
use crate::field::Wormholes;
use crate::gpu::shader::{Shader, wgsl};

const LINE: u32 = 0;
const ARROW: u32 = 1;
const RING: u32 = 2;

/// The most marks of one kind in one part of a picture.
pub(super) const MAX_MARKS: u64 = 1 << 19;

/// A lone world's wormholes are marked from this many pixels a cell, so that a plain picture stays plain.
const MARKED_SCALE: f64 = 3.0;

/// `shaders/render/mark.wgsl` has its twin.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Mark {
    start: [f32; 2],
    end: [f32; 2],
    light: Light,
    opacity: f32,
    kind: u32,
    width: f32,
    size: f32,
    padding: u32,
}

/// Adds what a shader needs to make or draw marks.
pub(super) fn with_marks(shader: Shader) -> Shader {
    shader.constants([("LINE", LINE), ("ARROW", ARROW), ("RING", RING)]).include(wgsl!("render/mark.wgsl"))
}

/// Draws as many of `marks` as the indirect arguments `count` say.
pub(super) fn draw(job: &mut Job, marks: &wgpu::Buffer, count: &wgpu::Buffer, target: Target) -> Result<()> {
    let ([red, green, blue], [width, height]) = (to_light(job.shades.ground()), target.size());
    let frame = job.kit.gpu.uniform_with("a frame", &[red, green, blue, 0.0, width, height])?;
    for outline in [true, false] {
        let shader = with_marks(target.shader("marks"))
            .constant("OUTLINE", outline)
            .include(wgsl!("render/marks.wgsl"));
        let resources = [frame.as_entire_binding(), marks.as_entire_binding()];
        job.kit.render(job.encoder, &shader, &resources, target, Under::Keep).draw_indirect(count, 0);
    }
    Ok(())
}

/// Rings both ends of each wormhole in a colour of its own, and joins them with a thread.
pub(super) fn draw_wormholes(
    job: &mut Job,
    wormholes: &Wormholes,
    shot: &Shot,
    target: Target,
) -> Result<()> {
    let (arrangement, camera) = (&shot.arrangement, shot.camera);
    if arrangement.repeating().is_some() && camera.scale < MARKED_SCALE {
        return Ok(());
    }
    let radius = (0.8 * camera.scale).max(3.0);
    let width = (0.09 * camera.scale).max(1.3);
    let reached = target.part.grown(radius + 2.0 * width + 2.0);
    // Many threads would hide the field.
    let thread_opacity = (3.0 / (wormholes.ends().count() as f32).sqrt()).clamp(0.12, 0.7);

    let mut marks = Vec::new();
    for (index, ends) in (0..).zip(wormholes.pairs()) {
        let first = ends.iter().find_map(|&end| arrangement.point_of(end, camera.centre));
        let Some(first) = first else { continue };
        let pixels: Vec<_> =
            ends.iter().filter_map(|&end| Some(camera.to_pixel(arrangement.point_of(end, first)?))).collect();
        let light = to_light(job.look.palette.pair(index));
        let mark = |kind, [start, end]: [Point; 2], opacity, width: f64| Mark {
            start: target.local(start),
            end: target.local(end),
            light,
            opacity,
            kind,
            width: width as f32,
            size: if kind == RING { radius as f32 } else { 0.0 },
            padding: 0,
        };
        for shift in copies(shot, &pixels, reached).take((MAX_MARKS as usize).saturating_sub(marks.len()) / 3)
        {
            let shifted = |pixel: &Point| [pixel[0] + shift[0], pixel[1] + shift[1]];
            if let [one, other] = &pixels[..] {
                let thread = thread([one, other].map(shifted), radius, reached);
                marks.extend(thread.map(|thread| mark(LINE, thread, thread_opacity, 0.6 * width)));
            }
            let rings = pixels.iter().map(shifted).filter(|&pixel| reached.contains(pixel));
            marks.extend(rings.map(|pixel| mark(RING, [pixel; 2], 1.0, width)));
        }
    }
    if marks.is_empty() {
        return Ok(());
    }
    let count = job.kit.indirect([4, marks.len() as u32, 0, 0])?;
    draw(job, &job.kit.gpu.storage_with("marks", &marks)?, &count, target)
}

/// The shifts, in pixels, to each copy of some pixels of a repeating world that may touch an area.
fn copies(shot: &Shot, pixels: &[Point], area: Area) -> impl Iterator<Item = [f64; 2]> + use<> {
    let period = shot.arrangement.repeating().map(|plot| shot.camera.to_picture(plot.area()).size);
    let [across, down] = [0, 1].map(|axis| {
        let Some(period) = period else { return 0..=0 };
        let [one, other] = [pixels[0][axis], pixels[pixels.len() - 1][axis]];
        let first = ((area.corner[axis] - one.max(other)) / period[axis]).ceil();
        first as i64..=((area.end()[axis] - one.min(other)) / period[axis]).floor() as i64
    });
    let [width, height] = period.unwrap_or_default();
    down.flat_map(move |y| across.clone().map(move |x| [x as f64 * width, y as f64 * height]))
}

/// The part of the line between two rings that lies in an area. The whole may be too long for a shader's numbers.
fn thread([start, end]: [Point; 2], radius: f64, area: Area) -> Option<[Point; 2]> {
    let way = [end[0] - start[0], end[1] - start[1]];
    let mut from = radius / way[0].hypot(way[1]);
    let mut to = 1.0 - from;
    for axis in 0..2 {
        let [one, other] = [area.corner, area.end()].map(|edge| (edge[axis] - start[axis]) / way[axis]);
        (from, to) = (from.max(one.min(other)), to.min(one.max(other)));
    }
    (from < to).then(|| [from, to].map(|share| [0, 1].map(|axis| start[axis] + share * way[axis])))
}
