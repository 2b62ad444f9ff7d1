//! Making a sheet from a ledger, through a table of the colour of each shade at each age.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use wgpu::{BindingResource, TextureFormat, TextureView};

use super::ledger::{ALIVE, COLUMNS, Ledger, with_ages};
use crate::colour::Look;
use crate::colour::ageing::Ageing;
use crate::colour::shades::{STATES, shade};
use crate::colour::space::to_light;
use crate::error::Result;
use crate::gpu::shader::{Shader, wgsl};
use crate::render::commands::{Commands, LANES, buffers};
use crate::render::scene::Scene;
use crate::render::texels::cutout::Cutouts;
use crate::render::texels::texel::{Content, texel};
use crate::render::texels::texture::with_sheet;
use crate::rule::Rule;

/// The coarsest sheet that is painted. One invocation sums a block, and drivers cut much longer loops short.
pub(in crate::render) const MAX_LEVEL: u32 = 7;

/// The last row of the table, for a span of at least this. Young cells have a row for each age, and old ones share.
const LAST_ROW: u32 = 511;

/// `shaders/render/ages/paint.wgsl` describes this and [`WorldCutout`].
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Painting {
    now: u32,
    span: u32,
    squeeze: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct WorldCutout {
    origin: [u32; 2],
    size: [u32; 2],
    cells: [u32; 2],
    offset: u32,
    first: u32,
}

/// The ages of the cells in one picture, and their colours.
pub(in crate::render) struct AgesShown<'a> {
    pub ledger: &'a Ledger,
    pub span: u32,
    /// Packed light, with a column for each entry's shade and life, and rows for ages.
    pub colours: TextureView,
}

impl AgesShown<'_> {
    /// Fills a sheet. One of shades gets each cell's place in [`Self::colours`].
    pub fn paint(
        &self,
        commands: &mut Commands,
        sheet: &TextureView,
        content: Content,
        cutouts: &Cutouts,
    ) -> Result<()> {
        let Self { ledger, span, .. } = *self;
        let worlds = cutouts.each.iter().zip(&ledger.coverage.sizes).zip(ledger.coverage.offsets());
        let world_cutouts: Vec<_> = (worlds.filter(|((cutout, _), _)| cutout.texels() > 0))
            .map(|((cutout, size), word)| WorldCutout {
                origin: cutout.origin,
                size: cutout.size,
                cells: [size.width, size.height],
                offset: cutout.offset,
                first: 32 * word,
            })
            .collect();
        let painting =
            Painting { now: (ledger.step - ledger.first_step) as u32, span, squeeze: squeeze(span) };
        let (painting, list) = (
            commands.gpu.uniform_with("a painting", &painting)?,
            commands.gpu.storage_with("the cutouts to paint", &world_cutouts)?,
        );
        let mut resources = buffers([("settings", &painting), ("world_cutouts", &list)]);
        let textures = [("entries", &ledger.entries), ("age_colours", &self.colours), ("sheet", sheet)];
        resources.extend(textures.map(|(name, texture)| (name, BindingResource::TextureView(texture))));
        let [across, down] =
            [0, 1].map(|axis| world_cutouts.iter().map(|cutout| cutout.size[axis]).max().unwrap_or(0));
        let mut pass = commands.compute(&shader(content), &resources)?;
        pass.dispatch_workgroups(across.div_ceil(LANES * turns(content)), down, world_cutouts.len() as u32);
        Ok(())
    }
}

/// An age's row is the square root of the age times this, or the age itself if that is less.
fn squeeze(span: u32) -> f32 {
    LAST_ROW.pow(2) as f32 / span as f32
}

/// The texels that one invocation paints.
fn turns(content: Content) -> u32 {
    (16 >> content.level().saturating_sub(1)).max(1)
}

fn shader(content: Content) -> Shader {
    let block = 1 << content.level();
    with_ages(with_sheet(Shader::new("paint")))
        .constants([
            ("LANES", LANES),
            ("BLOCK", block),
            ("UNROLLED", block.min(4)),
            ("TURNS", turns(content)),
        ])
        .constant("SHADES", content == Content::Shades)
        .include(wgsl!("render/ages/paint.wgsl"))
}

/// The table of colours as it was last made, with the rule, the look and the parity of the step that it is for.
#[derive(Default)]
pub(super) struct AgeColours(Option<((Rule, Look, bool), TextureView)>);

impl AgeColours {
    pub fn texture(&mut self, commands: &Commands, scene: &Scene, look: &Look) -> Result<TextureView> {
        let basis = (
            scene.rule.clone(),
            Look { glow: 0.0, exposure: 0.0, ..look.clone() },
            look.blink && scene.step % 2 == 1,
        );
        if let Some((_, texture)) = self.0.as_ref().filter(|(held, _)| *held == basis) {
            return Ok(texture.clone());
        }
        let (rule, span) = (scene.rule, look.steps_shown());
        let (ageing, background) = (Ageing::new(rule, scene.step, look), shade(rule.background(), false));
        let (states, wells) = (rule.state_count(), rule.has_wells());
        let light = |shade, dead, age| to_light(ageing.colour(shade, dead, age).rgb());
        let empty = texel(light(background, true, span), false);
        let mut table = vec![empty; ((span.min(LAST_ROW) + 1) * COLUMNS) as usize];
        table.par_chunks_mut(COLUMNS as usize).enumerate().for_each(|(row, texels)| {
            let age = (row as u32).max((row.pow(2) as f32 / squeeze(span)).round() as u32);
            for (column, place) in (0..).zip(texels) {
                let shade = (column % ALIVE) as u16 ^ background;
                if usize::from(shade as u8) < states && (wells || u32::from(shade) < STATES) {
                    let dead = column < ALIVE;
                    *place = texel(light(shade, dead, age), !dead && shade != background);
                }
            }
        });
        let texture =
            commands.gpu.texture_with("the colours of ages", COLUMNS, TextureFormat::R32Uint, &table)?;
        Ok(self.0.insert((basis, texture)).1.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::reflect::assert_same_layout;

    #[test]
    fn structs_are_laid_out_as_in_the_shader() {
        let shader = shader(Content::Light(1));
        assert_same_layout!(shader, Painting { now, span, squeeze });
        assert_same_layout!(shader, WorldCutout { origin, size, cells, offset, first });
    }
}
