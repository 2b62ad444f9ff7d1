//! What a timeline began from, stored so that it needs no file of the user's. Those may change, or go.

use serde::{Deserialize, Serialize};

use super::Folder;
use crate::engine::{Backend, Options};
use crate::error::{Fault, Result};
use crate::format::load::{self, Loaded, Request};
use crate::format::{save, saved_rule};
use crate::record::{Script, ScriptFile};
use crate::rule::Rule;
use crate::run::Run;
use crate::setup::Setup;

pub(in crate::viewer::worker) struct Start {
    /// Its number among the timelines of its document.
    pub timeline: u32,
    setup: Setup,
    /// A back end that can hold it, and that needs no device.
    backend: Backend,
    /// The settings that generate it, if any do. They take a few bytes, where a snapshot of a huge soup takes gigabytes.
    settings: Option<Request>,
}

/// What a script has no keys for, of a generated start.
#[derive(Serialize, Deserialize)]
struct GeneratedRule {
    #[serde(with = "saved_rule")]
    rule: Rule,
    is_given_as_text: bool,
}

impl Start {
    /// `run` has just been made from `setup`.
    pub fn new(timeline: u32, setup: Setup, run: &Run, settings: Option<Request>) -> Self {
        let backend = if run.backend() == Backend::Hash { Backend::Hash } else { Backend::Cpu };
        Self { timeline, setup, backend, settings }
    }

    /// A request that gives the same field and reads no file, if there is one and it is worth having.
    pub fn settings_for(request: &Request, loaded: &Loaded) -> Option<Request> {
        let (input, rule) = (request.input.as_deref(), &loaded.setup.rule);
        let Some(rule_file) = loaded.rule_file.as_deref() else {
            // A later release may change a scene, so one of its usual, small size is stored cell by cell.
            let is_generated = input.is_none_or(|name| !name.exists() && request.size.is_some());
            return is_generated.then(|| request.clone());
        };
        (input.is_none_or(|input| input == rule_file) && rule.as_rules_file().is_some()).then(|| Request {
            input: None,
            rule_text: Some(rule.source().into()),
            ..request.clone()
        })
    }

    pub(super) fn write(&self, folder: &Folder) -> Result<()> {
        let name = |extension| format!("{}.{extension}", self.timeline);
        if let Some(settings) = &self.settings {
            let rule = GeneratedRule {
                rule: self.setup.rule.clone(),
                is_given_as_text: settings.rule_text.is_some(),
            };
            folder.write_json(&name("json"), &rule)?;
            return folder.write_script(&name("toml"), &Script::default(), settings);
        }
        // A pool of its own leaves the shared one to the steps and the pictures.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
        pool.map_err(|cause| Fault::run(format!("cannot start a thread: {cause}")))?.install(|| {
            let options = Options {
                backend: self.backend,
                history: Some(0),
                max_worlds: u32::MAX,
                ..Options::default()
            };
            let run = Run::new(&self.setup, &options)?;
            save::save(&folder.file(&name("pfs")), run.run_state()?, 0, None).map(drop)
        })
    }

    /// Also gives its settings, if it is generated.
    pub fn load(folder: &Folder, timeline: u32) -> Result<(Loaded, Option<Request>)> {
        let name = |extension| format!("{timeline}.{extension}");
        let snapshot = folder.file(&name("pfs"));
        if snapshot.exists() {
            return Ok((load::load(&Request { input: Some(snapshot), ..Request::default() })?, None));
        }
        let GeneratedRule { rule, is_given_as_text } = folder.read_json(&name("json"))?;
        let given =
            Request { rule_text: is_given_as_text.then(|| rule.source().into()), ..Request::default() };
        ScriptFile::read(&folder.file(&name("toml")))?.open(given, |settings| {
            let mut loaded = load::load(&settings)?;
            loaded.setup.rule = rule;
            Ok((loaded, Some(settings)))
        })
    }
}
