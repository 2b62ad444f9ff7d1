//! Finding arrows in any engine's cells. `shaders/render/arrows.wgsl` does the same on the device.

use super::search::{ArrowStyle, REACH, Search, Stretch};
use crate::error::Result;
use crate::field::{Field, Link, Place, Rect, Size, Vector};
use crate::render::marks::{MAX_MARKS, Mark};

pub(super) fn find(search: &Search, field: &dyn Field) -> Result<Vec<Mark>> {
    let mut marks = Vec::new();
    for &Stretch { first, size, pixel } in &search.stretches {
        let world = field.sizes()[first.world as usize];
        for (place, link) in links(field, first, size)? {
            // A small world is seen several times over.
            let copies = |at: u32, first: u32, side: u32, count: u32| {
                ((at + side - first) % side..count).step_by(side as usize)
            };
            for down in copies(place.y, first.y, world.height, size.height) {
                for across in copies(place.x, first.x, world.width, size.width) {
                    let tail = along(pixel, [across as f32, down as f32], search.style.scale);
                    marks.extend(arrow(&search.style, tail, floats(link.first)));
                    marks.extend(second_arrow(search, tail, place.moved(link.first.offset(), world), link));
                }
            }
            if marks.len() as u64 >= MAX_MARKS {
                marks.truncate(MAX_MARKS as usize);
                return Ok(marks);
            }
        }
    }
    Ok(marks)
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

/// The arrow from the far end of the wormhole that a link enters at `near`.
fn second_arrow(search: &Search, tail: [f32; 2], near: Place, link: Link) -> Option<Mark> {
    let (second, far) = (floats(link.second?), along(floats(link.first), *search.jumps.get(&near)?, 1.0));
    let in_reach = longest(far).max(longest(along(far, second, 1.0))) <= REACH as f32;
    arrow(&search.style, along(tail, far, search.style.scale), second).filter(|_| in_reach)
}

/// The arrow for a vector, in cells, from a pixel, unless it misses the target.
fn arrow(style: &ArrowStyle, tail: [f32; 2], vector: [f32; 2]) -> Option<Mark> {
    if longest(vector) == 0.0 {
        return None;
    }
    let (cut, gap) = ((REACH as f32 / longest(vector)).min(1.0), style.gap / vector[0].hypot(vector[1]));
    let (start, end) = (along(tail, vector, gap), along(tail, vector, cut * style.scale - gap));
    let touches = |axis: usize| {
        start[axis].max(end[axis]) >= -style.scale
            && start[axis].min(end[axis]) <= style.target_size[axis] + style.scale
    };
    let line = Mark::line([start, end], style.light, style.opacity, style.width.into());
    (touches(0) && touches(1)).then(|| if cut == 1.0 { line.with_head(style.head.into()) } else { line })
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
