//! Fields that are made from settings alone.

use super::golly_scenes::GollyScene;
use super::loaded::Loaded;
use super::pulse_scenes::{PULSE_SCENES, PulseScene};
use super::request::Request;
use super::rows;
use crate::error::{Message, Result, Setting, message};
use crate::field::start::{DEFAULT_SEED, Generated, Start};
use crate::field::{Size, Topology, World};
use crate::format::grid::Suffix;
use crate::format::lookup::Found;
use crate::rule::Rule;
use crate::rule::pulse::Pulse;
use crate::setup::Setup;

const DEFAULT_SIZE: Size = Size::new(512, 512);

/// The request's own rule overrides `default_rule`.
pub(super) fn generate(request: &Request, default_rule: Found) -> Result<Loaded> {
    let (rule, rule_file) = request.own_rule()?.unwrap_or(default_rule);
    let (rule, grid) = (request.adjust(rule)?, request.own_grid()?);
    // The pulse rule starts as its default scene does, and Wolfram's from one cell. Any other starts from a soup.
    let scene = rule.as_pulse().map(|_| &PULSE_SCENES[0]);
    let size = grid.size_or(scene.map_or(DEFAULT_SIZE, |scene| scene.size));
    let (start, colours) = match (request.start.clone(), scene) {
        (Some(start), _) => (start, 1),
        (None, Some(scene)) => (scene.start_on(size), scene.colours),
        (None, None) if rule.as_wolfram().is_some() => (Start::One, 1),
        (None, None) => (Start::Soup(0.35), 1),
    };
    let recipe = Recipe { start, size, colours: request.colours.unwrap_or(colours), seed: request.seed };
    let notes = request.start.is_none().then(|| recipe.note()).into_iter().collect();
    Ok(Loaded { notes, ..Loaded::new(recipe.setup(rule, grid.topology)?, rule_file) })
}

/// The request's settings override the scene's.
pub(super) fn from_pulse_scene(request: &Request, scene: &PulseScene) -> Result<Loaded> {
    let rule = request.adjust(Pulse { weights: scene.weights, nova: scene.nova }.into())?;
    let grid = request.own_grid()?;
    let size = grid.size_or(scene.size);
    let recipe = Recipe {
        start: request.start.clone().unwrap_or_else(|| scene.start_on(size)),
        size,
        colours: request.colours.unwrap_or(scene.colours),
        seed: request.seed,
    };
    Ok(Loaded::new(recipe.setup(rule, grid.topology)?, None))
}

/// The request's settings override the scene's.
pub(super) fn from_golly_scene(request: &Request, scene: &GollyScene) -> Result<Loaded> {
    let (rule, rule_file) = request.own_rule()?.map_or_else(|| request.search().by_name(scene.rule), Ok)?;
    let own_grid = Suffix::split(scene.suffix).1.expect("a scene has a suffix").grid()?;
    let grid = request.grid(|| Ok(own_grid))?;
    let recipe = Recipe {
        start: request.start.as_ref().unwrap_or(&scene.start).clone(),
        size: grid.size_or(own_grid.size_or(DEFAULT_SIZE)),
        colours: request.colours.unwrap_or(1),
        seed: request.seed,
    };
    Ok(Loaded::new(recipe.setup(request.adjust(rule)?, grid.topology)?, rule_file))
}

/// Everything besides the rule that decides a generated field's cells.
struct Recipe {
    start: Start,
    size: Size,
    colours: u8,
    seed: Option<u64>,
}

impl Recipe {
    fn setup(&self, rule: Rule, topology: Topology) -> Result<Setup> {
        let seed = self.seed.unwrap_or(DEFAULT_SEED);
        let blamed = if self.colours == 1 { "rule" } else { "colours" };
        let seeds = rule.seeds(self.colours).map_err(|error| error.in_setting(blamed))?;
        let on = |size| {
            Generated::new(self.start.clone(), size, seed, seeds).map_err(|error| error.in_setting("start"))
        };
        let world = match rule.as_wolfram().is_some() {
            true => rows::on_top_row(&on(Size::new(self.size.width, 1))?, self.size)?,
            false => World::new(self.size, on(self.size)?),
        };
        Ok(Setup { topology, ..Setup::new(rule, world) })
    }

    /// Names the settings that give the same cells again.
    fn note(&self) -> Message {
        let settings = [
            Some(Setting::with_value("start", &self.start)),
            Some(Setting::with_value("size", self.size)),
            (self.colours != 1).then(|| Setting::with_value("colours", self.colours)),
            self.seed.map(|seed| Setting::with_value("seed", seed)),
        ];
        settings
            .into_iter()
            .flatten()
            .fold("starting with".into(), |note, setting| message![note, " ", setting])
    }
}
