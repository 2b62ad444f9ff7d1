//! The step at which each cell last changed, kept on the device.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::{Pod, Zeroable};
use wgpu::{BindingResource, TextureFormat, TextureUsages, TextureView};

use super::coverage::Coverage;
use super::source::{Gathered, Source};
use crate::colour::Look;
use crate::colour::shades::{CodeShades, STATES, shade};
use crate::error::Result;
use crate::field::{Encoding, Size};
use crate::gpu::Gpu;
use crate::gpu::shader::{Shader, wgsl};
use crate::render::commands::{Commands, LANES, MAX_GROUPS, buffers};
use crate::render::scene::Scene;
use crate::render::steady::Steadier;
use crate::render::texels::texture::{WIDTH, rows_for, with_sheet};
use crate::simulation::Simulation;

/// An *entry* is one cell's word in the ledger. Its lowest bits hold the last shade that was not the background, XORed
/// with the background so that zeroed memory is an empty world. This bit says that the cell still has that shade.
pub(super) const ALIVE: u32 = 2 * STATES;
/// Above that bit is the step of the last change, counted from the ledger's first.
pub(super) const COLUMNS: u32 = 2 * ALIVE;
const MAX_STEPS: u64 = (u32::MAX / COLUMNS) as u64;

/// The words that one invocation compares.
const ROWS: u32 = 8;

/// `shaders/render/ages/note.wgsl` describes it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Noting {
    stamp: u32,
    swaps_phases: u32,
    plane_words: u32,
    empty_code: u32,
}

/// The planes as they were at the last step, and what it takes to compare the next with them.
struct Seen {
    encoding: Arc<Encoding>,
    planes: wgpu::Buffer,
    shades: wgpu::Buffer,
    empty_code: u32,
}

pub(in crate::render) struct Ledger {
    pub coverage: Coverage,
    /// The step at which it was begun, and the last that it has noted.
    pub(super) first_step: u64,
    pub(super) step: u64,
    /// It changes with every note, and no two ledgers share one.
    pub version: u64,
    /// The entries, folded as a sheet's texels are.
    pub(super) entries: TextureView,
    seen: Option<Seen>,
    source: Source,
    /// `None` if the look blinks, so that the true cells are noted.
    steadier: Option<Steadier>,
    last_submission: Option<wgpu::SubmissionIndex>,
}

impl Ledger {
    pub(super) fn new(commands: &Commands, coverage: Coverage, step: u64, look: &Look) -> Result<Self> {
        Ok(Self {
            entries: blank_entries(&commands.gpu, &coverage)?,
            coverage,
            first_step: step,
            step,
            version: 0,
            seen: None,
            source: Source::default(),
            steadier: (!look.blink).then(Steadier::default),
            last_submission: None,
        })
    }

    /// Whether noting the steps on from `now`, where the run stands, is the quickest way to have noted all of these
    /// for a look.
    pub(super) fn leads(&self, steps: RangeInclusive<u64>, now: u64, look: &Look) -> bool {
        self.step == now
            && self.steadier.is_none() == look.blink
            && steps.contains(&now)
            && self.first_step <= *steps.start()
            && steps.end() - self.first_step <= MAX_STEPS
    }

    /// Takes in the worlds that the field has gained.
    pub(super) fn cover(&mut self, commands: &mut Commands, coverage: Coverage) -> Result<()> {
        let entries = blank_entries(&commands.gpu, &coverage)?;
        let (old, new) = (self.entries.texture(), entries.texture());
        if coverage.sizes.starts_with(&self.coverage.sizes) {
            commands.encoder().copy_texture_to_texture(old.as_image_copy(), new.as_image_copy(), old.size());
        }
        (self.coverage, self.entries, self.seen) = (coverage, entries, None);
        Ok(())
    }

    /// Stamps the cells that differ from when they were last noted, and submits that work.
    pub(super) fn note(&mut self, commands: &mut Commands, run: &Simulation) -> Result<()> {
        static VERSIONS: AtomicU64 = AtomicU64::new(1);
        let gpu = commands.gpu.clone();
        let field = self.steadier.as_mut().map_or(Ok(None), |steadier| steadier.field(run))?;
        let scene = &field.as_ref().map_or_else(|| Scene::of(run), |field| Scene::steady(run, field));
        let Gathered { encoding, buffers: sources } = self.source.gather(&gpu, scene, &self.coverage)?;
        let plane_words = self.coverage.words() as u32;
        let kept = self.seen.take().filter(|seen| seen.encoding == encoding);
        // Planes in another encoding say nothing about which cells have changed. A new ledger and new planes agree.
        // Nor does a change of code if two stand for one state. The pulse rule never stores its spare codes.
        let pulses = scene.rule.has_phases();
        let unsure = (kept.is_none() && self.version != 0) || (encoding.repeats_a_state() && !pulses);
        let seen =
            self.seen.insert(kept.map_or_else(|| Seen::blank(&gpu, scene, encoding, plane_words), Ok)?);
        let shader = shader(seen.encoding.planes(), pulses, unsure);
        let noting = Noting {
            stamp: (scene.step - self.first_step) as u32 * COLUMNS,
            swaps_phases: if scene.step % 2 == 1 { u32::MAX } else { 0 },
            plane_words,
            empty_code: seen.empty_code,
        };
        let noting = gpu.uniform_with("a step for the ledger", &noting)?;
        for (cells, pieces) in &sources {
            for pieces in pieces.chunks(MAX_GROUPS as usize) {
                let list = gpu.storage_with("pieces", pieces)?;
                let mut resources = buffers([
                    ("settings", &noting),
                    ("pieces", &list),
                    ("cells", cells),
                    ("seen", &seen.planes),
                    ("shades", &seen.shades),
                ]);
                resources.push(("entries", BindingResource::TextureView(&self.entries)));
                let columns =
                    pieces.iter().map(|piece| piece.words * piece.rows.div_ceil(ROWS)).max().unwrap_or(0);
                let mut pass = commands.compute(&shader, &resources)?;
                pass.dispatch_workgroups(columns.div_ceil(LANES), pieces.len() as u32, 1);
            }
        }
        (self.step, self.version) = (scene.step, VERSIONS.fetch_add(1, Ordering::Relaxed));
        // The host stays at most one step ahead, or the planes that it sends would pile up.
        self.last_submission.replace(commands.submit()).map_or(Ok(()), |earlier| gpu.wait_for(Some(earlier)))
    }
}

impl Seen {
    fn blank(gpu: &Gpu, scene: &Scene, encoding: Arc<Encoding>, plane_words: u32) -> Result<Self> {
        let background = shade(scene.rule.background(), false);
        let CodeShades { empty_code, shades } = CodeShades::new(&encoding, background);
        let shades: Vec<u32> = shades.into_iter().map(|shade| (shade ^ background).into()).collect();
        Ok(Self {
            planes: gpu
                .storage("the last step's cells", u64::from(plane_words) * u64::from(encoding.planes()))?,
            shades: gpu.storage_with("shades", &shades)?,
            empty_code,
            encoding,
        })
    }
}

fn blank_entries(gpu: &Gpu, coverage: &Coverage) -> Result<TextureView> {
    let size = Size::new(WIDTH, rows_for(32 * coverage.words())?);
    let usage = TextureUsages::STORAGE_BINDING | TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
    gpu.texture("the cells' ages", size, 1, TextureFormat::R32Uint, usage)
}

fn shader(planes: u32, pulses: bool, unsure: bool) -> Shader {
    with_ages(with_sheet(Shader::new("note")))
        .constants([("LANES", LANES), ("ROWS", ROWS), ("PLANES", planes)])
        .constants([("PULSES", pulses.into()), ("UNSURE", unsure.into())])
        .include(wgsl!("render/ages/note.wgsl"))
}

/// Adds what a shader needs to take an entry apart.
pub(in crate::render) fn with_ages(shader: Shader) -> Shader {
    shader.constants([("SHADE_BITS", ALIVE - 1), ("ALIVE", ALIVE), ("COLUMNS", COLUMNS)])
}

#[cfg(test)]
mod tests {
    use super::super::source::Piece;
    use super::*;
    use crate::gpu::reflect::assert_same_layout;

    #[test]
    fn structs_are_laid_out_as_in_the_shader() {
        let shader = shader(2, true, false);
        assert_same_layout!(shader, Noting { stamp, swaps_phases, plane_words, empty_code });
        assert_same_layout!(shader, Piece { source, pitch, stride, width, words, rows, first, row_words });
    }
}
