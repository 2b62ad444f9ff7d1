//! A ledger's entries on the device, where compute shaders stamp them and paint from them.

use wgpu::{BindingResource, TextureFormat, TextureUsages, TextureView};

use super::coverage::Coverage;
use super::ledger::{Comparison, with_ages};
use super::painting::{Painting, WorldCutout};
use super::source::Gathered;
use crate::error::Result;
use crate::field::Size;
use crate::gpu::Gpu;
use crate::gpu::shader::{Shader, wgsl};
use crate::platform::Submission;
use crate::render::commands::{Commands, LANES, MAX_GROUPS, buffers};
use crate::render::texels::texel::Content;
use crate::render::texels::texture::{WIDTH, rows_for, with_sheet};

/// The words that one invocation compares.
const ROWS: u32 = 8;

pub(super) struct DeviceEntries {
    /// They are folded as a sheet's texels are.
    entries: TextureView,
    /// The planes as they were at the last step, and the shades of their codes.
    seen: Option<[wgpu::Buffer; 2]>,
    /// The planes that were last sent from the host.
    sent: Option<wgpu::Buffer>,
    last_submission: Option<Submission>,
}

impl DeviceEntries {
    pub fn new(gpu: &Gpu, coverage: &Coverage) -> Result<Self> {
        Ok(Self { entries: blank_entries(gpu, coverage)?, seen: None, sent: None, last_submission: None })
    }

    pub fn cover(&mut self, commands: &mut Commands, coverage: &Coverage, keeps_entries: bool) -> Result<()> {
        let entries = blank_entries(&commands.gpu, coverage)?;
        let (old, new) = (self.entries.texture(), entries.texture());
        if keeps_entries {
            commands.encoder().copy_texture_to_texture(old.as_image_copy(), new.as_image_copy(), old.size());
        }
        self.entries = entries;
        Ok(())
    }

    /// Submits the work.
    pub fn note(
        &mut self,
        commands: &mut Commands,
        comparison: &Comparison,
        gathered: Gathered,
    ) -> Result<()> {
        let Comparison { noting, planes, shades, is_first, pulses, is_unsure } = *comparison;
        let (gpu, mut sources) = (commands.gpu.clone(), gathered.on_device);
        if !gathered.on_host.is_empty() {
            sources.push((self.send(&gpu, gathered.words)?, gathered.on_host));
        }
        let [seen, shades] = match &mut self.seen {
            Some(seen) if !is_first => seen,
            other => other.insert([
                gpu.storage("the last step's cells", u64::from(noting.plane_words) * u64::from(planes))?,
                gpu.storage_with("shades", shades)?,
            ]),
        };
        let (shader, noting) =
            (note_shader(planes, pulses, is_unsure), gpu.uniform_with("a step for the ledger", &noting)?);
        for (cells, pieces) in &sources {
            for pieces in pieces.chunks(MAX_GROUPS as usize) {
                let list = gpu.storage_with("pieces", pieces)?;
                let mut resources = buffers([
                    ("settings", &noting),
                    ("pieces", &list),
                    ("cells", cells),
                    ("seen", seen),
                    ("shades", shades),
                ]);
                resources.push(("entries", BindingResource::TextureView(&self.entries)));
                let columns =
                    pieces.iter().map(|piece| piece.words * piece.rows.div_ceil(ROWS)).max().unwrap_or(0);
                let mut pass = commands.compute(&shader, &resources)?;
                pass.dispatch_workgroups(columns.div_ceil(LANES), pieces.len() as u32, 1);
            }
        }
        // The host stays at most one step ahead, or the planes that it sends would pile up.
        self.last_submission.replace(commands.submit()).map_or(Ok(()), |earlier| gpu.wait_for(Some(earlier)))
    }

    fn send(&mut self, gpu: &Gpu, words: &[u32]) -> Result<wgpu::Buffer> {
        let length = words.len() as u64;
        let kept = self.sent.take().filter(|buffer| buffer.size() >= 4 * length);
        let buffer = kept.map_or_else(|| gpu.storage("cells for the ledger", length + length / 4), Ok)?;
        gpu.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(words));
        Ok(self.sent.insert(buffer).clone())
    }

    pub fn paint(
        &self,
        commands: &mut Commands,
        (painting, content): (Painting, Content),
        world_cutouts: &[WorldCutout],
        [colours, sheet]: [&TextureView; 2],
    ) -> Result<()> {
        let (painting, list) = (
            commands.gpu.uniform_with("a painting", &painting)?,
            commands.gpu.storage_with("the cutouts to paint", world_cutouts)?,
        );
        let mut resources = buffers([("settings", &painting), ("world_cutouts", &list)]);
        let textures = [("entries", &self.entries), ("age_colours", colours), ("sheet", sheet)];
        resources.extend(textures.map(|(name, texture)| (name, BindingResource::TextureView(texture))));
        let [across, down] =
            [0, 1].map(|axis| world_cutouts.iter().map(|cutout| cutout.size[axis]).max().unwrap_or(0));
        let mut pass = commands.compute(&paint_shader(content), &resources)?;
        pass.dispatch_workgroups(across.div_ceil(LANES * turns(content)), down, world_cutouts.len() as u32);
        Ok(())
    }
}

fn blank_entries(gpu: &Gpu, coverage: &Coverage) -> Result<TextureView> {
    let size = Size::new(WIDTH, rows_for(32 * coverage.words())?);
    let usage = TextureUsages::STORAGE_BINDING | TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
    gpu.texture("the cells' ages", size, 1, TextureFormat::R32Uint, usage)
}

fn note_shader(planes: u32, pulses: bool, unsure: bool) -> Shader {
    with_ages(with_sheet(Shader::new("note")))
        .constants([("LANES", LANES), ("ROWS", ROWS), ("PLANES", planes)])
        .constants([("PULSES", pulses.into()), ("UNSURE", unsure.into())])
        .include(wgsl!("render/ages/note.wgsl"))
}

/// The texels that one invocation paints.
fn turns(content: Content) -> u32 {
    (16 >> content.level().saturating_sub(1)).max(1)
}

fn paint_shader(content: Content) -> Shader {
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

#[cfg(test)]
mod tests {
    use super::super::ledger::Noting;
    use super::super::source::Piece;
    use super::*;
    use crate::gpu::reflect::assert_same_layout;

    #[test]
    fn structs_are_laid_out_as_in_the_shaders() {
        let shader = note_shader(2, true, false);
        assert_same_layout!(shader, Noting { stamp, swaps_phases, plane_words, empty_code });
        assert_same_layout!(shader, Piece { source, pitch, stride, width, words, rows, first, row_words });
        let shader = paint_shader(Content::Light(1));
        assert_same_layout!(shader, Painting { now, span, squeeze });
        assert_same_layout!(shader, WorldCutout { origin, size, cells, offset, first });
    }
}
