//! Making a sheet from a ledger, through a table of the colour of each shade at each age.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use wgpu::{TextureFormat, TextureUsages, TextureView};

use super::ledger::{ALIVE, COLUMNS, Entries, Ledger};
use crate::colour::Look;
use crate::colour::ageing::Ageing;
use crate::colour::shades::{STATES, shade};
use crate::colour::space::to_light;
use crate::error::Result;
use crate::render::commands::Commands;
use crate::render::scene::Scene;
use crate::render::texels::cutout::Cutouts;
use crate::render::texels::texel::{Content, texel};
use crate::render::texels::texture::{WIDTH, rows_for, with_rows, write_rows};
use crate::rule::Rule;

/// The coarsest sheet that is painted. One invocation sums a block, and drivers cut much longer loops short.
pub(in crate::render) const MAX_LEVEL: u32 = 7;

/// The last row of the table, for a span of at least this. Young cells have a row for each age, and old ones share.
const LAST_ROW: u32 = 511;

/// `shaders/render/ages/paint.wgsl` describes this and [`WorldCutout`].
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Painting {
    pub now: u32,
    pub span: u32,
    pub squeeze: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct WorldCutout {
    pub origin: [u32; 2],
    pub size: [u32; 2],
    pub cells: [u32; 2],
    pub offset: u32,
    pub first: u32,
}

/// The ages of the cells in one picture, and their colours.
pub(in crate::render) struct AgesShown<'a> {
    pub ledger: &'a Ledger,
    pub span: u32,
    /// Packed light, with a column for each entry's shade and life, and rows for ages.
    pub colours: &'a TextureView,
    /// The same on the host.
    pub(super) table: &'a [u32],
}

impl AgesShown<'_> {
    /// Fills a sheet, which is the `old` one if that suits. One of shades gets each cell's place in [`Self::colours`].
    pub fn paint(
        &self,
        commands: &mut Commands,
        old: Option<TextureView>,
        content: Content,
        cutouts: &Cutouts,
    ) -> Result<TextureView> {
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
        let (gpu, rows) = (commands.gpu.clone(), rows_for(cutouts.texels)?);
        match &ledger.entries {
            Entries::Device(entries) => {
                let sheet = with_rows(&gpu, rows, TextureUsages::STORAGE_BINDING, old)?;
                entries.paint(commands, (painting, content), &world_cutouts, [self.colours, &sheet])?;
                Ok(sheet)
            }
            Entries::Host(entries) => {
                let mut texels = vec![0; (rows * WIDTH) as usize];
                entries.paint((painting, content), &world_cutouts, self.table, &mut texels);
                // An earlier part of the picture may have yet to read the old sheet.
                commands.submit();
                let sheet = with_rows(&gpu, rows, TextureUsages::COPY_DST, old)?;
                write_rows(&gpu, &sheet, 0, &texels);
                Ok(sheet)
            }
        }
    }
}

/// An age's row is the square root of the age times this, or the age itself if that is less.
fn squeeze(span: u32) -> f32 {
    LAST_ROW.pow(2) as f32 / span as f32
}

/// The table of colours as it was last made, on the host and on the device.
#[derive(Default)]
pub(super) struct AgeColours(Option<(Basis, Vec<u32>, TextureView)>);

/// The rule, the look and the parity of the step that a table is for.
type Basis = (Rule, Look, bool);

impl AgeColours {
    /// The table, on the host and on the device.
    pub fn of(&mut self, commands: &Commands, scene: &Scene, look: &Look) -> Result<(&[u32], &TextureView)> {
        let basis = (
            scene.rule.clone(),
            Look { glow: 0.0, exposure: 0.0, ..look.clone() },
            look.blink && scene.step % 2 == 1,
        );
        self.0.take_if(|(held, ..)| *held != basis);
        let (_, table, texture) = match &mut self.0 {
            Some(kept) => kept,
            none => {
                let table = Self::table(scene, look);
                let texture = commands.gpu.texture_with(
                    "the colours of ages",
                    COLUMNS,
                    TextureFormat::R32Uint,
                    &table,
                )?;
                none.insert((basis, table, texture))
            }
        };
        Ok((table, texture))
    }

    fn table(scene: &Scene, look: &Look) -> Vec<u32> {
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
        table
    }
}
