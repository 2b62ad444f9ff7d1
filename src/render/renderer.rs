//! Drawing a scene as a shot says: the passes, in order.

use super::FieldView;
use super::arrows::Arrows;
use super::capture::Darkroom;
use super::plane::{Plane, Projection};
use super::toolkit::{Target, Toolkit};
use super::torus::Skin;
use super::{Shot, counter, marks};
use crate::colour::Look;
use crate::colour::shades::Shades;
use crate::error::{Fault, Result};
use crate::field::Wormholes;
use crate::gpu::Gpu;
use crate::rule::Rule;

/// A field as it stands, with what it takes to draw it.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub field: &'a FieldView,
    pub rule: &'a Rule,
    pub wormholes: &'a Wormholes,
}

/// Draws any scene that lies on its device, and keeps what the next picture can reuse.
pub(crate) struct Renderer {
    pub(super) kit: Toolkit,
    pub(super) darkroom: Darkroom,
    /// For even steps and for odd ones.
    shades: [Option<Shades>; 2],
    plane: Plane,
    skin: Skin,
    arrows: Arrows,
}

/// What every pass of one picture works with.
pub(super) struct Job<'a> {
    pub kit: &'a mut Toolkit,
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub field: &'a FieldView,
    pub shades: &'a Shades,
    pub look: Look,
}

impl Renderer {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            kit: Toolkit::new(gpu),
            darkroom: Darkroom::default(),
            shades: [None, None],
            plane: Plane::default(),
            skin: Skin::default(),
            arrows: Arrows::default(),
        }
    }

    /// Covers `view`, which is as large as the camera's viewport, and submits the work without waiting for it.
    /// Whether or not the format is an sRGB one, the texture ends up holding sRGB values.
    pub fn draw(
        &mut self,
        scene: Scene,
        shot: &Shot,
        view: &wgpu::TextureView,
        format: wgpu::TextureFormat,
    ) -> Result<()> {
        let encoder = self.encode(scene, shot, Target { view, format, part: shot.camera.picture() })?;
        self.kit.gpu.submit(encoder);
        self.kit.gpu.check()
    }

    /// The commands that draw a part of a picture. They must be submitted: later pictures build on them.
    pub(super) fn encode(
        &mut self,
        scene: Scene,
        shot: &Shot,
        target: Target,
    ) -> Result<wgpu::CommandEncoder> {
        let sizes = &scene.field.layout.sizes;
        if shot.arrangement.plots().iter().any(|plot| sizes.get(plot.world as usize) != Some(&plot.size)) {
            return Err(Fault::run("the picture is arranged for other worlds than the field has"));
        }
        let mut encoder = self.kit.gpu.encoder();
        if let Err(error) = self.passes(&mut encoder, scene, shot, target) {
            // What was to be filled never will be.
            self.forget();
            return Err(error);
        }
        self.plane.tidy();
        Ok(encoder)
    }

    /// Drops all that was drawn from the field so far.
    pub(super) fn forget(&mut self) {
        (self.plane, self.skin) = Default::default();
    }

    fn passes(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: Scene,
        shot: &Shot,
        target: Target,
    ) -> Result<()> {
        let Scene { field, rule, wormholes } = scene;
        let Shot { arrangement, camera, look, .. } = shot;
        let shades = &mut self.shades[(field.step % 2) as usize];
        shades.take_if(|shades| !shades.suit(rule, field.step, *look));
        let shades = shades.get_or_insert_with(|| Shades::new(rule, field.step, *look));
        let job = &mut Job { kit: &mut self.kit, encoder, field, shades, look: *look };

        if look.torus {
            self.skin.draw_torus(job, &mut self.plane, shot, target)?;
        } else {
            self.skin = Skin::default();
            let (seen, crisp) = (camera.under(camera.picture()), camera.scale.fract() == 0.0);
            self.plane.draw(
                job,
                Projection { arrangement, seen, scale: [camera.scale; 2], crisp },
                target,
            )?;
            if look.links {
                marks::draw_wormholes(job, wormholes, shot, target)?;
                self.arrows.draw(job, wormholes, shot, target)?;
            }
        }
        if look.counter { counter::draw(job, camera.viewport, target) } else { Ok(()) }
    }
}
