//! Drawing a scene as a shot says: the passes, in order.

use super::arrows::Arrows;
use super::context::Context;
use super::flat::Flat;
use super::projection::Projection;
use super::scene::Scene;
use super::shot::Shot;
use super::toolkit::{Target, Toolkit};
use super::torus::Skin;
use super::{counter, sides, wormholes};
use crate::colour::shades::Shades;
use crate::error::{Fault, Result};
use crate::gpu::Gpu;

/// Draws scenes, and keeps what the next picture can reuse. A run on the `gpu` back end must use the same device.
pub(crate) struct Renderer {
    pub(super) kit: Toolkit,
    /// For even steps and for odd ones.
    shades: [Option<Shades>; 2],
    flat: Flat,
    skin: Skin,
    arrows: Arrows,
}

impl Renderer {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            kit: Toolkit::new(gpu),
            shades: [None, None],
            flat: Flat::default(),
            skin: Skin::default(),
            arrows: Arrows::default(),
        }
    }

    /// Covers `view`, which is as large as the camera's viewport, and submits the work without waiting for it.
    /// Whether or not the format is an sRGB one, the texture ends up holding sRGB values.
    pub fn draw(
        &mut self,
        scene: &Scene,
        shot: &Shot,
        view: &wgpu::TextureView,
        format: wgpu::TextureFormat,
    ) -> Result<()> {
        self.encode(scene, shot, Target { view, format, part: shot.camera.picture() })?;
        self.kit.submit();
        self.kit.gpu.check()
    }

    /// Records the commands that draw a part of a picture. The caller must submit them before the run goes on.
    pub(super) fn encode(&mut self, scene: &Scene, shot: &Shot, target: Target) -> Result<()> {
        if !shot.arrangement.suits(scene.field.sizes(), scene.field.topology()) {
            return Err(Fault::run("the picture is arranged for other worlds than the field has"));
        }
        shot.arrangement.check_look(shot.look)?;
        let encoded = self.passes(scene, shot, target);
        if encoded.is_err() {
            // Some sheets count as filled by commands that will now never run.
            self.kit.discard();
            self.forget();
        }
        self.flat.sheets.tidy();
        encoded
    }

    /// Drops all that was drawn from the field so far.
    pub fn forget(&mut self) {
        (self.flat, self.skin) = Default::default();
    }

    fn passes(&mut self, scene: &Scene, shot: &Shot, target: Target) -> Result<()> {
        let Shot { arrangement, camera, look, .. } = shot;
        let shades = &mut self.shades[(scene.step % 2) as usize];
        shades.take_if(|shades| !shades.suit(scene.rule, scene.step, *look));
        let shades = shades.get_or_insert_with(|| Shades::new(scene.rule, scene.step, *look));
        let context = &mut Context { kit: &mut self.kit, scene, shades, look: *look };

        if look.torus {
            self.skin.draw_torus(context, &mut self.flat, shot, target)?;
        } else {
            self.skin = Skin::default();
            let (seen, crisp) = (camera.view().area, camera.scale.fract() == 0.0);
            let projection =
                Projection { arrangement, anchor: camera.anchor, seen, scale: [camera.scale; 2], crisp };
            self.flat.draw(context, projection, target)?;
            sides::draw(context, shot, target)?;
            if look.links {
                wormholes::draw(context, shot, target)?;
                self.arrows.draw(context, shot, target)?;
            }
        }
        if look.counter { counter::draw(context, camera.viewport, target) } else { Ok(()) }
    }
}
