//! The step at which each cell last changed.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::{Pod, Zeroable};

use super::coverage::Coverage;
use super::device::DeviceEntries;
use super::host::HostEntries;
use super::source::Source;
use crate::colour::Look;
use crate::colour::shades::{CodeShades, STATES, shade};
use crate::error::Result;
use crate::field::Encoding;
use crate::gpu::shader::Shader;
use crate::render::commands::Commands;
use crate::render::scene::Scene;
use crate::render::steady::Steadier;
use crate::simulation::Simulation;

/// An *entry* is one cell's word in the ledger. Its lowest bits hold the last shade that was not the background, XORed
/// with the background so that zeroed memory is an empty world. This bit says that the cell still has that shade.
pub(super) const ALIVE: u32 = 2 * STATES;
/// Above that bit is the step of the last change, counted from the ledger's first.
pub(super) const COLUMNS: u32 = 2 * ALIVE;
const MAX_STEPS: u64 = (u32::MAX / COLUMNS) as u64;

/// `shaders/render/ages/note.wgsl` describes it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Noting {
    pub stamp: u32,
    pub swaps_phases: u32,
    pub plane_words: u32,
    pub empty_code: u32,
}

/// How one step's planes are compared with those of the step before.
pub(super) struct Comparison<'a> {
    pub noting: Noting,
    pub planes: u32,
    /// For each code, its shade as an entry holds it.
    pub shades: &'a [u32],
    /// Whether there are no earlier planes in this encoding, so that blank ones stand for them.
    pub is_first: bool,
    /// Whether the rule is the pulse rule.
    pub pulses: bool,
    /// Whether the earlier planes cannot tell which cells have changed, so that each entry must be read.
    pub is_unsure: bool,
}

/// The entries lie on the device, unless that has no compute shaders.
pub(super) enum Entries {
    Device(DeviceEntries),
    Host(HostEntries),
}

/// What the codes in the planes that were last noted stand for.
struct Codes {
    encoding: Arc<Encoding>,
    shades: Vec<u32>,
    empty_code: u32,
}

pub(in crate::render) struct Ledger {
    pub coverage: Coverage,
    /// The step at which it was begun, and the last that it has noted.
    pub(super) first_step: u64,
    pub(super) step: u64,
    /// It changes with every note, and no two ledgers share one.
    pub version: u64,
    pub(super) entries: Entries,
    codes: Option<Codes>,
    source: Source,
    /// `None` if the look blinks, so that the true cells are noted.
    steadier: Option<Steadier>,
}

impl Ledger {
    pub(super) fn new(commands: &Commands, coverage: Coverage, step: u64, look: &Look) -> Result<Self> {
        let entries = match commands.gpu.can_compute() {
            true => Entries::Device(DeviceEntries::new(&commands.gpu, &coverage)?),
            false => Entries::Host(HostEntries::new(&coverage)?),
        };
        Ok(Self {
            entries,
            coverage,
            first_step: step,
            step,
            version: 0,
            codes: None,
            source: Source::default(),
            steadier: (!look.blink).then(Steadier::default),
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
        let keeps_entries = coverage.sizes.starts_with(&self.coverage.sizes);
        match &mut self.entries {
            Entries::Device(entries) => entries.cover(commands, &coverage, keeps_entries)?,
            Entries::Host(entries) => entries.cover(&coverage, keeps_entries)?,
        }
        (self.coverage, self.codes) = (coverage, None);
        Ok(())
    }

    /// Stamps the cells that differ from when they were last noted.
    pub(super) fn note(&mut self, commands: &mut Commands, run: &Simulation) -> Result<()> {
        static VERSIONS: AtomicU64 = AtomicU64::new(1);
        let field = self.steadier.as_mut().map_or(Ok(None), |steadier| steadier.field(run))?;
        let scene = &field.as_ref().map_or_else(|| Scene::of(run), |field| Scene::steady(run, field));
        let gathered = self.source.gather(scene, &self.coverage)?;
        let encoding = &gathered.encoding;
        self.codes.take_if(|codes| codes.encoding != *encoding);
        let (is_first, pulses) = (self.codes.is_none(), scene.rule.has_phases());
        let codes = self.codes.get_or_insert_with(|| Codes::new(scene, encoding.clone()));
        let comparison = Comparison {
            noting: Noting {
                stamp: (scene.step - self.first_step) as u32 * COLUMNS,
                swaps_phases: if scene.step % 2 == 1 { u32::MAX } else { 0 },
                plane_words: self.coverage.words() as u32,
                empty_code: codes.empty_code,
            },
            planes: encoding.planes(),
            shades: &codes.shades,
            is_first,
            pulses,
            // Planes in another encoding say nothing about which cells have changed. A new ledger and new planes agree.
            // Nor does a change of code if two stand for one state. The pulse rule never stores its spare codes.
            is_unsure: (is_first && self.version != 0) || (encoding.repeats_a_state() && !pulses),
        };
        match &mut self.entries {
            Entries::Device(entries) => entries.note(commands, &comparison, gathered)?,
            Entries::Host(entries) => entries.note(&comparison, &gathered),
        }
        (self.step, self.version) = (scene.step, VERSIONS.fetch_add(1, Ordering::Relaxed));
        Ok(())
    }
}

impl Codes {
    fn new(scene: &Scene, encoding: Arc<Encoding>) -> Self {
        let background = shade(scene.rule.background(), false);
        let CodeShades { empty_code, shades } = CodeShades::new(&encoding, background);
        Self {
            shades: shades.into_iter().map(|shade| (shade ^ background).into()).collect(),
            empty_code,
            encoding,
        }
    }
}

/// Adds what a shader needs to take an entry apart.
pub(in crate::render) fn with_ages(shader: Shader) -> Shader {
    shader.constants([("SHADE_BITS", ALIVE - 1), ("ALIVE", ALIVE), ("COLUMNS", COLUMNS)])
}
