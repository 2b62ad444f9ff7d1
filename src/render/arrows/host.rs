//! Finding arrows in any engine's cells. `shaders/render/arrows.wgsl` does the same on the device.

use super::search::{ArrowStyle, CLASSES, REACH, Search, Stretch};
use crate::error::Result;
use crate::field::{Field, Link, Place, Rect, Size, Vector};
use crate::render::geometry::Rectangle;
use crate::render::marks::{MAX_MARKS, Mark};

/// The first search measures the arrows' ink.
pub(super) fn find([measure, search]: [&Search; 2], field: &dyn Field) -> Result<Vec<Mark>> {
    let mut ink = [0; CLASSES as usize];
    each_vector(measure, field, |tail, vector| {
        ink[class_of(vector)] += ink_of(&measure.style, tail, vector)
    })?;
    let sums = ink.iter().scan(0, |sum, ink| {
        *sum += ink;
        Some(*sum)
    });
    let whole_classes = sums.take_while(|&sum| sum <= search.style.allowance.into()).count();

    let mut marks = Vec::new();
    each_vector(search, field, |tail, vector| {
        if (marks.len() as u64) < MAX_MARKS {
            marks.extend(arrow(&search.style, tail, vector, class_of(vector) < whole_classes));
        }
    })?;
    Ok(marks)
}

/// Gives each vector that may cross the target, in cells, after the pixel that it starts from.
fn each_vector(search: &Search, field: &dyn Field, mut take: impl FnMut([f32; 2], [f32; 2])) -> Result<()> {
    for &Stretch { first, size, pixel } in &search.stretches {
        let world = field.sizes()[first.world as usize];
        for (place, link) in links(field, first, size)? {
            let second = second_vector(search, place.moved(link.first.offset(), world), link);
            let vectors = [Some(([0.0; 2], floats(link.first))), second];
            // A small world is seen several times over.
            let copies = |at: u32, first: u32, side: u32, count: u32| {
                ((at + side - first) % side..count).step_by(side as usize)
            };
            for (from, vector) in vectors.into_iter().flatten().filter(|&(_, vector)| longest(vector) > 0.0) {
                for down in copies(place.y, first.y, world.height, size.height) {
                    for across in copies(place.x, first.x, world.width, size.width) {
                        let cell = along(from, [across as f32, down as f32], 1.0);
                        take(along(pixel, in_pixels(&search.style, cell), 1.0), vector);
                    }
                }
            }
        }
    }
    Ok(())
}

/// The cells that point anywhere, in a rectangle that may reach across a world's wrapped edges. Each comes once.
fn links(field: &dyn Field, first: Place, size: Size) -> Result<Vec<(Place, Link)>> {
    let world = field.sizes()[first.world as usize];
    let runs = |start: u32, count: u32, side: u32| {
        let before_edge = count.min(side - start);
        [(start, before_edge), (0, count.min(side) - before_edge)].into_iter().filter(|&(_, count)| count > 0)
    };
    let mut links = Vec::new();
    for (top, height) in runs(first.y, size.height, world.height) {
        for (left, width) in runs(first.x, size.width, world.width) {
            let patch = field.read(first.world, Rect::new(left, top, Size::new(width, height)))?;
            let place = |index: u32| Place::new(first.world, left + index % width, top + index / width);
            let pointing = (0..).zip(patch.links()).filter(|(_, link)| **link != Link::default());
            links.extend(pointing.map(|(index, &link)| (place(index), link)));
        }
    }
    Ok(links)
}

/// For a link that enters a wormhole at `near`: the way from its cell to the far end, and its vector from there.
fn second_vector(search: &Search, near: Place, link: Link) -> Option<([f32; 2], [f32; 2])> {
    let (second, far) = (floats(link.second?), along(floats(link.first), *search.jumps.get(&near)?, 1.0));
    (longest(far).max(longest(along(far, second, 1.0))) <= REACH as f32).then_some((far, second))
}

fn class_of([x, y]: [f32; 2]) -> usize {
    (u32::BITS - ((x * x + y * y) as u32).leading_zeros()).min(CLASSES - 1) as usize
}

/// The length of a vector's arrow within the target, in cells.
fn ink_of(style: &ArrowStyle, tail: [f32; 2], vector: [f32; 2]) -> u64 {
    let way = way_of(style, vector);
    let target = Rectangle { corner: [0.0; 2], size: style.target_size.map(f64::from) };
    let crossing = target.crossing([tail, along(tail, way, 1.0)].map(|end| end.map(f64::from)));
    // The sum is a little over a half, so that an exact half is rounded as it is on the device.
    crossing.map_or(0, |[enters, leaves]| {
        ((leaves - enters) as f32 * way[0].hypot(way[1]) / style.scale + 0.51) as u64
    })
}

/// The arrow or the pointer for a vector from a pixel, unless it misses the target.
fn arrow(style: &ArrowStyle, tail: [f32; 2], vector: [f32; 2], whole: bool) -> Option<Mark> {
    let way = way_of(style, vector);
    let gap = style.gap / way[0].hypot(way[1]);
    let ends =
        if whole { [gap, 1.0 - gap] } else { [-1.2 * gap, 1.4 * gap] }.map(|share| along(tail, way, share));
    let touches = |axis: usize| {
        ends[0][axis].max(ends[1][axis]) >= -style.scale
            && ends[0][axis].min(ends[1][axis]) <= style.target_size[axis] + style.scale
    };
    let line = |opacity: f32, width: f32| Mark::line(ends, style.light, opacity, width.into());
    (touches(0) && touches(1)).then(|| match whole {
        true if longest(vector) > REACH as f32 => line(style.opacity, style.width),
        true => line(style.opacity, style.width).with_head(style.head.into()),
        false => line(0.85 * style.opacity, 0.25 * style.gap).with_head((1.3 * style.gap).into()),
    })
}

/// A vector in pixels, as far as it is followed.
fn way_of(style: &ArrowStyle, vector: [f32; 2]) -> [f32; 2] {
    in_pixels(style, vector).map(|part| part * (REACH as f32 / longest(vector)).min(1.0))
}

fn in_pixels(style: &ArrowStyle, [x, y]: [f32; 2]) -> [f32; 2] {
    along(style.across.map(|part| part * x), style.down, y)
}

fn floats(vector: Vector) -> [f32; 2] {
    [vector.dx.into(), vector.dy.into()]
}

fn along(start: [f32; 2], vector: [f32; 2], times: f32) -> [f32; 2] {
    [0, 1].map(|axis| start[axis] + vector[axis] * times)
}

fn longest([x, y]: [f32; 2]) -> f32 {
    x.abs().max(y.abs())
}
