//! Making a document: from an input, a script, the clipboard or a recovery copy.

use std::path::Path;
use std::sync::Arc;

use super::{Document, live_cells};
use crate::colour::Look;
use crate::engine::Options;
use crate::error::{Error, Message, Result};
use crate::field::Point;
use crate::field::start::DEFAULT_SEED;
use crate::format::load::{self, Loaded, Request};
use crate::format::paths;
use crate::record::{InitialState, Keyframe, Script, ScriptFile};
use crate::run::Run;
use crate::viewer::clip::{Clip, Partner};
use crate::viewer::film::Film;
use crate::viewer::worker::known_file::KnownFile;
use crate::viewer::worker::messages::Opening;
use crate::viewer::worker::recovery::{Folder, Recipe, Start, Summary};

impl Document {
    pub fn new(loaded: Loaded, request: Request, options: Options) -> Result<Self> {
        let is_repeatable = request.rule_paths.is_empty()
            && !request.golly_b0
            && loaded.setup.chance_origin() == Point::default()
            && request.input.as_deref().is_none_or(|input| !paths::is_standard_stream(input));
        let recipe = is_repeatable.then(|| Recipe::new(&request, &loaded));
        Ok(Self { is_repeatable, ..Self::starting(loaded, request, recipe, options)? })
    }

    fn starting(loaded: Loaded, request: Request, recipe: Option<Recipe>, options: Options) -> Result<Self> {
        let mut run = Run::new(&loaded.setup, &options)?;
        run.start_journal();
        let has_cells = |input: &&Path| Some(*input) != loaded.rule_file.as_deref();
        Ok(Self {
            first_live_cells: live_cells(&run)?,
            input: request.input.as_deref().filter(has_cells).and_then(KnownFile::at),
            input_holds_more: loaded.only_in_input.is_some(),
            seed: loaded.setup.rule.chance_seed().or(request.seed).unwrap_or(DEFAULT_SEED),
            newest_rule: loaded.setup.rule.clone(),
            start: Arc::new(Start::new(0, loaded.setup, &run, recipe)),
            run,
            timelines: 1,
            film: Film::default(),
            name: loaded.name,
            close_up: loaded.close_up,
            done: Vec::new(),
            undone: Vec::new(),
            is_repeatable: false,
            request,
            options,
            script_file: None,
            last_save: None,
            rule_file: loaded.rule_file,
            rule_error: None,
            unsaved: false,
            ever_saved: false,
            stroke_began: None,
            copied: None,
        })
    }

    /// Takes on the film that was read from this file.
    pub fn with_script(self, file: &Path, script: Script) -> Self {
        Self { film: Film::of(script), script_file: Some(file.into()), ..self }
    }

    /// Another document with this one's options, what the user should be told about it, and any copy that it came from.
    pub fn open(&self, opening: Opening) -> Result<(Self, Vec<Message>, Option<Folder>)> {
        let with_paths = |request| Request { rule_paths: self.request.rule_paths.clone(), ..request };
        let start = |mut loaded: Loaded, request| {
            let notes = std::mem::take(&mut loaded.notes);
            Ok::<_, Error>((Self::new(loaded, with_paths(request), self.options.clone())?, notes))
        };
        let load = |request: &Request| load::load(&with_paths(request.clone()));
        let open = |request| start(load(&request)?, request);
        let (document, notes) = match opening {
            Opening::Request(request) => open(request)?,
            Opening::Again => {
                let (document, notes) = open(self.request.clone())?;
                (Self { film: self.film.clone(), script_file: self.script_file.clone(), ..document }, notes)
            }
            Opening::Text(text) => {
                let failed = |cause| Error::run(format!("cannot open the clipboard's pattern: {cause}"));
                let folder = tempfile::tempdir().map_err(failed)?;
                let file = folder.path().join("clipboard");
                std::fs::write(&file, text).map_err(failed)?;
                let (document, notes) = open(Request { input: Some(file), ..Request::default() })?;
                (Self { input: None, is_repeatable: false, ..document }, notes)
            }
            Opening::Script(path) => {
                let mut file = ScriptFile::read(&path)?;
                let (loaded, request) = file.open(Request::default(), load)?;
                let (document, notes) = start(loaded, request)?;
                let initial = InitialState::of_run(&document.run);
                let script = file.script(&initial, Keyframe::new(initial.step, Look::for_films()))?;
                (document.with_script(&path, script), notes)
            }
            Opening::Recovery(path) => {
                let folder = Folder::claim(&path)?;
                return Ok((self.recover(&folder)?, Vec::new(), Some(folder)));
            }
        };
        Ok((Self { copied: self.copied_for(&document), ..document }, notes, None))
    }

    /// What was copied here keeps its links and wormholes in another field under the same rule.
    fn copied_for(&self, other: &Self) -> Option<(String, Arc<Clip>)> {
        let (text, clip) = self.copied.as_ref().filter(|_| other.run.rule().same_source(self.run.rule()))?;
        let ends = clip.ends.iter().filter(|(_, partner)| matches!(partner, Partner::Inside(_)));
        Some((text.clone(), Arc::new(Clip { patch: clip.patch.clone(), ends: ends.copied().collect() })))
    }

    /// The run stands at its start, with the edits ahead of it.
    fn recover(&self, folder: &Folder) -> Result<Self> {
        let Summary { name, has_edits, rule_file, seed, timeline, .. } = folder.summary()?;
        let (loaded, recipe) = Start::load(folder, timeline)?;
        let loaded = Loaded { name, rule_file: rule_file.filter(|file| file.exists()), ..loaded };
        let request = Request { rule_paths: self.request.rule_paths.clone(), ..Request::default() };
        let mut document = Self::starting(loaded, request, recipe, self.options.clone())?;
        document.run.repeat_journal(folder.journal(timeline)?)?;
        Ok(Self {
            film: Film { script: folder.film(&document.run)?, ..Film::default() },
            newest_rule: document.run.last_rule().clone(),
            seed,
            unsaved: has_edits,
            // Its start may itself be unsaved work, such as a field that was reshaped.
            ever_saved: true,
            ..document
        })
    }
}
