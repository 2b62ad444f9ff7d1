//! Where to look for the links that may cross a picture, and how their arrows look.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};

use crate::colour::space::{Light, ink_on, to_light};
use crate::field::{Place, Size};
use crate::render::context::{Context, fade};
use crate::render::shot::Shot;
use crate::render::toolkit::Target;

/// The scales, in pixels per cell, over which arrows fade in.
const FADE: [f64; 2] = [5.0, 8.0];

/// How far outside the picture links are looked for, in cells. A longer link's arrow ends there, with no head.
pub(super) const REACH: u32 = 512;

/// `shaders/render/arrows.wgsl` describes it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ArrowStyle {
    pub light: Light,
    pub opacity: f32,
    pub target_size: [f32; 2],
    pub scale: f32,
    pub gap: f32,
    pub width: f32,
    pub head: f32,
    pub ends: u32,
    padding: u32,
}

/// A rectangle of one world, which may reach across the wrapped edges and go round more than once.
pub(super) struct Stretch {
    pub first: Place,
    pub size: Size,
    /// The target's pixel in the middle of the first cell.
    pub pixel: [f32; 2],
}

pub(super) struct Search {
    pub style: ArrowStyle,
    pub stretches: Vec<Stretch>,
    /// For each end of a wormhole that has both ends shown, the way across the map to the other, in cells.
    pub jumps: BTreeMap<Place, [f32; 2]>,
}

impl Search {
    /// `None` if the picture shows no arrows.
    pub fn new(context: &Context, shot: &Shot, target: Target) -> Option<Self> {
        let (Shot { arrangement, camera, .. }, wormholes) = (shot, context.scene.field.wormholes());
        let (scale, opacity) = (camera.scale as f32, fade(camera.scale, FADE) as f32);
        if opacity == 0.0 || context.scene.rule.link_states().is_empty() || !arrangement.wraps() {
            return None;
        }
        let jump = |place: Place| {
            let near = arrangement.point_of(place, [0.0; 2])?;
            let far = arrangement.point_of(wormholes.partner(place)?, near)?;
            Some((place, [0, 1].map(|axis| (far[axis] - near[axis]) as f32)))
        };
        let jumps: BTreeMap<_, _> = wormholes.ends().filter_map(jump).collect();

        // In a lone world, two vectors and the wormhole between them each go at most half way round.
        let reach = arrangement
            .repeating()
            .map_or(REACH, |plot| REACH.min(2 * plot.size.width.max(plot.size.height)));
        let area = camera.under(target.part).grown(f64::from(reach) + 1.0);
        let stretches = arrangement.within(area).map(|(plot, seen)| {
            let corner = seen.corner.map(f64::floor);
            let (x, y) =
                plot.size.wrap((corner[0] - plot.corner[0]) as i64, (corner[1] - plot.corner[1]) as i64);
            let [width, height] = [0, 1].map(|axis| (seen.end()[axis].ceil() - corner[axis]) as u32);
            let pixel = target.local(camera.to_pixel(corner.map(|at| at + 0.5)));
            Stretch { first: Place::new(plot.world, x, y), size: Size::new(width, height), pixel }
        });
        let style = ArrowStyle {
            light: to_light(ink_on(context.shades.ground())),
            opacity,
            target_size: target.size(),
            scale,
            gap: 0.27 * scale,
            width: (0.05 * scale).max(1.2),
            head: (0.24 * scale).max(4.5),
            ends: jumps.len() as u32,
            padding: 0,
        };
        Some(Self { style, stretches: stretches.collect(), jumps })
    }
}
