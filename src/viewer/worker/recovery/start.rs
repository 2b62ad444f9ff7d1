//! What a timeline began from, stored so that it needs no file of the user's. Those may change, or go.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Folder;
use crate::engine::{Backend, Options};
use crate::error::{Error, Result};
use crate::format::load::{self, Loaded, Request};
use crate::format::{save, saved_rule};
use crate::record::{Script, ScriptFile};
use crate::rule::Rule;
use crate::run::Run;
use crate::setup::Setup;
use crate::viewer::worker::known_file::{Stamp, stamp_of};

pub(in crate::viewer::worker) struct Start {
    /// Its number among the timelines of its document.
    pub timeline: u32,
    setup: Setup,
    /// A back end that can hold it, and that needs no device.
    backend: Backend,
    pub(super) recipe: Option<Recipe>,
}

/// A request that gives a start again. It takes a few bytes, where a snapshot of a huge soup takes gigabytes.
#[derive(Serialize, Deserialize)]
pub(in crate::viewer::worker) struct Recipe {
    /// It is stored as the keys of a script.
    #[serde(skip)]
    request: Request,
    #[serde(with = "saved_rule")]
    rule: Rule,
    is_rule_given_as_text: bool,
    /// Whether it will always give the same cells. If not, it only stands in until a snapshot has been written.
    pub(super) lasts: bool,
    /// The file that it names, as that was read.
    input: Option<Stamp>,
}

impl Recipe {
    pub fn new(request: &Request, loaded: &Loaded) -> Self {
        let (mut request, rule, rule_file) = (request.clone(), loaded.setup.rule.clone(), &loaded.rule_file);
        let is_rule_given_as_text = rule_file.is_some()
            && rule.as_rules_file().is_some()
            && (request.input.is_none() || request.input == *rule_file);
        if is_rule_given_as_text {
            (request.input, request.rule_text) = (None, Some(rule.source().into()));
        }
        // A later release may change a scene, so one of its usual, small size is stored cell by cell.
        let is_generated = request.input.as_ref().is_none_or(|name| !name.exists() && request.size.is_some());
        Self {
            lasts: is_generated && (rule_file.is_none() || is_rule_given_as_text),
            input: request.input.as_deref().and_then(stamp_of),
            request,
            rule,
            is_rule_given_as_text,
        }
    }

    pub(super) fn write(&self, folder: &Folder, timeline: u32) -> Result<()> {
        folder.write_json(&format!("{timeline}.json"), self)?;
        folder.write_script(&format!("{timeline}.toml"), &Script::default(), &self.request)
    }

    fn load(folder: &Folder, timeline: u32) -> Result<(Loaded, Self)> {
        let recipe: Self = folder.read_json(&format!("{timeline}.json"))?;
        let rule_text = recipe.is_rule_given_as_text.then(|| recipe.rule.source().into());
        let mut script = ScriptFile::read(&folder.file(&format!("{timeline}.toml")))?;
        let request = script.request(Request { rule_text, ..Request::default() })?;
        if let Some(input) = request.input.as_deref().filter(|input| stamp_of(input) != recipe.input) {
            return Err(Error::in_file(
                &input.display().to_string(),
                "the edits need it as it was, and it has changed",
            ));
        }
        let mut loaded = load::load(&request)?;
        loaded.setup.rule = recipe.rule.clone();
        Ok((loaded, Self { request, ..recipe }))
    }
}

impl Start {
    /// `run` has just been made from `setup`.
    pub fn new(timeline: u32, setup: Setup, run: &Run, recipe: Option<Recipe>) -> Self {
        let backend = if run.backend() == Backend::Hash { Backend::Hash } else { Backend::Cpu };
        Self { timeline, setup, backend, recipe }
    }

    pub(super) fn snapshot_in(folder: &Folder, timeline: u32) -> PathBuf {
        folder.file(&format!("{timeline}.pfs"))
    }

    pub(super) fn write_snapshot(&self, path: &Path) -> Result<()> {
        // A pool of its own leaves the shared one to the steps and the pictures.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
        pool.map_err(|cause| Error::run(format!("cannot start a thread: {cause}")))?.install(|| {
            let options = Options {
                backend: self.backend,
                history: Some(0),
                max_worlds: u32::MAX,
                ..Options::default()
            };
            let run = Run::new(&self.setup, &options)?;
            save::save(path, run.run_state()?, 0, None).map(drop)
        })
    }

    /// Also gives its recipe, if it came from one.
    pub fn load(folder: &Folder, timeline: u32) -> Result<(Loaded, Option<Recipe>)> {
        let snapshot = Self::snapshot_in(folder, timeline);
        if snapshot.exists() {
            return Ok((load::load(&Request { input: Some(snapshot), ..Request::default() })?, None));
        }
        Recipe::load(folder, timeline).map(|(loaded, recipe)| (loaded, Some(recipe)))
    }
}
