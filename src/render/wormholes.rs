//! The marks that show which ends of wormholes belong together.

use super::commands::Target;
use super::context::Context;
use super::geometry::{Position, Rectangle};
use super::marks::{self, MAX_MARKS, Mark};
use super::shot::Shot;
use crate::colour::space::to_light;
use crate::error::Result;

/// A lone world's wormholes are marked from this many pixels per cell, so that a plain picture stays plain.
const MARKED_SCALE: f64 = 3.0;

/// Rings both ends of each wormhole in a colour of its own, and joins them with a thread.
pub(super) fn draw(context: &mut Context, shot: &Shot, target: Target) -> Result<()> {
    let wormholes = context.scene.field.wormholes();
    let (arrangement, camera) = (&shot.arrangement, shot.camera);
    if arrangement.lone_torus().is_some() && camera.scale < MARKED_SCALE {
        return Ok(());
    }
    let radius = (0.8 * camera.scale).max(3.0);
    let width = (0.09 * camera.scale).max(1.3);
    let reached = target.part.grown(radius + 2.0 * width + 2.0);
    // The more threads there are, the fainter they get, or they would hide the field.
    let thread_opacity = (3.0 / (wormholes.ends().count() as f32).sqrt()).clamp(0.12, 0.7);

    let mut marks = Vec::new();
    for (index, ends) in (0..).zip(wormholes.pairs()) {
        let first = ends.iter().find_map(|&end| arrangement.point_of(end, camera.centre));
        let Some(first) = first else { continue };
        let points: Vec<_> = ends.iter().filter_map(|&end| arrangement.point_of(end, first)).collect();
        let pixels: Vec<_> = points.iter().map(|&point| camera.to_pixel(point)).collect();
        let light = to_light(context.look.palette.pair(index));
        for shift in copies(shot, &points, reached).take((MAX_MARKS as usize).saturating_sub(marks.len()) / 3)
        {
            let shifted = |pixel: &Position| [pixel[0] + shift[0], pixel[1] + shift[1]];
            if let [one, other] = &pixels[..] {
                let thread = thread([one, other].map(shifted), radius, reached);
                marks.extend(thread.map(|ends| {
                    Mark::line(ends.map(|end| target.local(end)), light, thread_opacity, 0.6 * width)
                }));
            }
            let rings = pixels.iter().map(shifted).filter(|&pixel| reached.contains(pixel));
            marks.extend(rings.map(|pixel| Mark::ring(target.local(pixel), radius, light, width)));
        }
    }
    marks::draw_all(context, &marks, None, target)
}

/// For each copy of a repeating world in which these points may touch some `pixels`, its shift in pixels.
fn copies(shot: &Shot, points: &[Position], pixels: Rectangle) -> impl Iterator<Item = [f64; 2]> + use<> {
    let (period, area) =
        (shot.arrangement.repeating().map(|plot| plot.area().size), shot.camera.under(pixels));
    let [across, down] = [0, 1].map(|axis| {
        let Some(period) = period else { return 0..=0 };
        let [one, other] = [points[0][axis], points[points.len() - 1][axis]];
        let first = ((area.corner[axis] - one.max(other)) / period[axis]).ceil();
        first as i64..=((area.end()[axis] - one.min(other)) / period[axis]).floor() as i64
    });
    let ([width, height], axes) = (period.unwrap_or_default(), shot.camera.axes());
    down.flat_map(move |y| across.clone().map(move |x| axes.apply([x as f64 * width, y as f64 * height])))
}

/// The part of the line between two rings that lies in an area. The whole may be too long for a shader's floats.
fn thread([start, end]: [Position; 2], radius: f64, area: Rectangle) -> Option<[Position; 2]> {
    let way = [end[0] - start[0], end[1] - start[1]];
    let (ring, [from, to]) = (radius / way[0].hypot(way[1]), area.crossing([start, end])?);
    let (from, to) = (from.max(ring), to.min(1.0 - ring));
    (from < to).then(|| [from, to].map(|share| [0, 1].map(|axis| start[axis] + share * way[axis])))
}
