//! What a timeline began from, stored so that it needs no file of the user's. Those may change, or go.

use std::path::{Path, PathBuf};

use pulsefield::film::{Script, ScriptFile};
use pulsefield::platform::fs::FileStamp;
use pulsefield::platform::{self, fs};
use pulsefield::{Backend, Builder, Error, Loaded, Result, Rule, Settings, Simulation, StateKind};
use serde::{Deserialize, Serialize};

use super::Folder;

pub(in crate::window::worker) struct Start {
    /// Its number among the timelines of its document.
    pub timeline: u32,
    loaded: Loaded,
    /// A back end that can hold it, and that needs no device.
    backend: Backend,
    pub(super) recipe: Option<Recipe>,
}

/// Settings that give a start again. They take a few bytes, where a snapshot of a huge soup takes gigabytes.
#[derive(Serialize, Deserialize)]
pub(in crate::window::worker) struct Recipe {
    /// They are stored as the keys of a script.
    #[serde(skip)]
    settings: Settings,
    rule: Rule,
    is_rule_given_as_text: bool,
    /// Whether it will always give the same cells. If not, it only stands in until a snapshot has been written.
    pub(super) lasts: bool,
    /// The file that it names, as that was read.
    input: Option<FileStamp>,
}

impl Recipe {
    pub fn new(settings: &Settings, loaded: &Loaded) -> Self {
        let (mut settings, rule, rule_file) = (settings.clone(), loaded.rule().clone(), &loaded.rule_file);
        let is_rule_given_as_text = rule_file.is_some()
            && rule.state_kind() == StateKind::Letters
            && (settings.input.is_none() || settings.input == *rule_file);
        if is_rule_given_as_text {
            (settings.input, settings.rule_text) = (None, Some(rule.source().into()));
        }
        // A later release may change a scene, so one of its usual, small size is stored cell by cell.
        let is_generated =
            settings.input.as_ref().is_none_or(|name| !fs::exists(name) && settings.size.is_some());
        Self {
            lasts: is_generated && (rule_file.is_none() || is_rule_given_as_text),
            input: settings.input.as_deref().and_then(FileStamp::of),
            settings,
            rule,
            is_rule_given_as_text,
        }
    }

    pub(super) fn write(&self, folder: &Folder, timeline: u32) -> Result<()> {
        folder.write_json(&format!("{timeline}.json"), self)?;
        folder.write_script(
            &format!("{timeline}.toml"),
            &Script::default(),
            &Settings { rule_text: None, ..self.settings.clone() },
        )
    }

    fn load(folder: &Folder, timeline: u32) -> Result<(Loaded, Self)> {
        let recipe: Self = folder.read_json(&format!("{timeline}.json"))?;
        let rule_text = recipe.is_rule_given_as_text.then(|| recipe.rule.source().into());
        let mut script = ScriptFile::read(&folder.file(&format!("{timeline}.toml")))?;
        let settings = script.settings(&Settings { rule_text, ..Settings::default() })?;
        if let Some(input) = settings.input.as_deref().filter(|input| FileStamp::of(input) != recipe.input) {
            let cause = "the edits need it as it was, and it has changed";
            return Err(Error::input(format!("{}: {cause}", input.display())));
        }
        let loaded = Builder::from(settings.clone()).load()?.with_rule(recipe.rule.clone());
        Ok((loaded, Self { settings, ..recipe }))
    }
}

impl Start {
    /// `run` has just been made from `loaded`.
    pub fn new(timeline: u32, loaded: Loaded, run: &Simulation, recipe: Option<Recipe>) -> Self {
        let backend = if run.backend() == Backend::Hash { Backend::Hash } else { Backend::Cpu };
        Self { timeline, loaded, backend, recipe }
    }

    pub(super) fn snapshot_in(folder: &Folder, timeline: u32) -> PathBuf {
        folder.file(&format!("{timeline}.pfs"))
    }

    pub(super) fn write_snapshot(&self, path: &Path) -> Result<()> {
        platform::on_one_core(|| {
            let builder = Simulation::builder().backend(self.backend).history(0).max_worlds(u32::MAX);
            builder.build_from(&self.loaded)?.save(path).map(drop)
        })
    }

    /// Also gives its recipe, if it came from one.
    pub fn load(folder: &Folder, timeline: u32) -> Result<(Loaded, Option<Recipe>)> {
        let snapshot = Self::snapshot_in(folder, timeline);
        if fs::exists(&snapshot) {
            return Ok((Simulation::builder().input(snapshot).load()?, None));
        }
        Recipe::load(folder, timeline).map(|(loaded, recipe)| (loaded, Some(recipe)))
    }
}
