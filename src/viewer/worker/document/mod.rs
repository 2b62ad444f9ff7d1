//! An open run, with the files that it came from and goes to.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::editing;
use super::input_file::InputFile;
use super::messages::{Change, Opening};
use crate::colour::Look;
use crate::engine::Options;
use crate::error::{Fault, Message, Result};
use crate::field::start::DEFAULT_SEED;
use crate::field::{Area, Patch, Size, Topology};
use crate::flags::spell;
use crate::format::load::{self, CloseUp, Loaded, Request, renumber};
use crate::format::{clipboard, paths, save};
use crate::record::{Keyframe, Outset, Script, ScriptFile};
use crate::rule::Rule;
use crate::run::{Edit, Run};
use crate::viewer::shapes::Region;

pub(super) struct Document {
    pub run: Run,
    pub name: String,
    /// Where the live cells of an open world were when it was opened or reshaped.
    pub first_live_cells: Option<Area>,
    pub close_up: Option<CloseUp>,
    /// The runs that reshaping has replaced, the latest last, and those that undoing a reshape has.
    earlier_shapes: Vec<Run>,
    later_shapes: Vec<Run>,
    request: Request,
    /// Whether a script that repeats the request would get the same field.
    is_repeatable: bool,
    options: Options,
    input: Option<InputFile>,
    pub rule_file: Option<PathBuf>,
    pub rule_error: Option<String>,
    /// The rule last chosen. Earlier steps of the timeline may have run under others.
    newest_rule: Rule,
    /// The seed that the run was opened with. Each rule that takes over gets it too.
    seed: u64,
    pub unsaved: bool,
    /// Once the field has been saved, undoing every edit no longer makes it equal to a file.
    ever_saved: bool,
    /// The step at which the stroke being painted began.
    stroke_began: Option<u64>,
    /// What was last copied. RLE holds no links, so text that comes back unchanged is read from here.
    copied: Option<(String, Arc<Patch>)>,
}

impl Document {
    pub fn new(loaded: Loaded, request: Request, options: Options) -> Result<Self> {
        let run = Run::new(&loaded.setup, &options)?;
        let has_cells = |input: &&Path| Some(*input) != loaded.rule_file.as_deref();
        Ok(Self {
            first_live_cells: live_cells(&run)?,
            run,
            name: loaded.name,
            close_up: loaded.close_up,
            earlier_shapes: Vec::new(),
            later_shapes: Vec::new(),
            input: request.input.as_deref().filter(has_cells).and_then(InputFile::at),
            seed: loaded.setup.rule.chance_seed().or(request.seed).unwrap_or(DEFAULT_SEED),
            is_repeatable: request.rule_paths.is_empty()
                && !request.golly_b0
                && request.input.as_deref().is_none_or(|input| !paths::is_standard_stream(input)),
            request,
            options,
            rule_file: loaded.rule_file,
            rule_error: None,
            newest_rule: loaded.setup.rule,
            unsaved: false,
            ever_saved: false,
            stroke_began: None,
            copied: None,
        })
    }

    /// Another document with this one's options, what the user should be told about it, and any film of it.
    pub fn open(&self, opening: Opening) -> Result<(Self, Vec<Message>, Option<Script>)> {
        let open = |request| {
            let request = Request { rule_paths: self.request.rule_paths.clone(), ..request };
            let mut loaded = load::load(&request)?;
            let notes = std::mem::take(&mut loaded.notes);
            Ok::<_, Fault>((Self::new(loaded, request, self.options.clone())?, notes, None))
        };
        match opening {
            Opening::Request(request) => open(request),
            Opening::Again => open(self.request.clone()),
            Opening::Text(text) => {
                let failed = |cause| Fault::run(format!("cannot open the clipboard's pattern: {cause}"));
                let folder = tempfile::tempdir().map_err(failed)?;
                let file = folder.path().join("clipboard");
                std::fs::write(&file, text).map_err(failed)?;
                let (document, notes, _) = open(Request { input: Some(file), ..Request::default() })?;
                Ok((Self { input: None, is_repeatable: false, ..document }, notes, None))
            }
            Opening::Script(path) => {
                let mut file = ScriptFile::read(&path)?;
                let (document, notes, _) = file.open(Request::default(), open)?;
                let outset = Outset::of_run(&document.run);
                let script = file.script(&outset, Keyframe::new(outset.step, Look::for_films()))?;
                Ok((document, notes, Some(script)))
            }
        }
    }

    pub fn can_reload(&self) -> bool {
        self.input.is_some() || self.rule_file.is_some()
    }

    /// What was opened, if a script can name that and get the very timeline that is here.
    pub fn unchanged_request(&self) -> Option<&Request> {
        let is_edited =
            self.run.edited_steps().next().is_some() || self.run.has_forgotten_edits() || self.unsaved;
        let is_other =
            is_edited || self.ever_saved || !self.earlier_shapes.is_empty() || self.input_has_changed();
        (self.is_repeatable && !is_other).then_some(&self.request)
    }

    pub fn input_has_changed(&self) -> bool {
        self.input.as_ref().is_some_and(InputFile::has_changed)
    }

    /// A rule as `--rule` names it, and the file that it came from.
    pub fn find_rule(&self, name: &str) -> Result<(Rule, Option<PathBuf>)> {
        load::find_rule(name, &self.request.rule_paths)
    }

    /// Gives notes on the file, and whether it holds all there is.
    pub fn save(&mut self, path: &Path, world: u32) -> Result<(Vec<String>, bool)> {
        let saved = save::save(path, self.run.run_state()?, world, self.rule_file.as_deref())?;
        let mut notes: Vec<_> = saved.notes.into_iter().map(spell).collect();
        let mut whole = saved.is_whole;
        self.input.iter_mut().for_each(|input| input.note_save(path));
        if self.run.has_edits_ahead() {
            notes.push(format!("The edits made after step {} are not in it.", self.run.step()));
            // It may have replaced the file that held them.
            (whole, self.unsaved) = (false, self.unsaved || self.ever_saved);
        }
        if whole {
            (self.unsaved, self.ever_saved) = (false, true);
        }
        Ok((notes, whole))
    }

    pub fn change(&mut self, change: Change) -> Result<()> {
        let continues = matches!(change, Change::Stroke { continues: true, .. });
        self.stroke_began = self.stroke_began.filter(|_| continues);
        let elapsed = self.stroke_began.map_or(0, |began| began.abs_diff(self.run.step()));
        let edit = editing::edit(change, self.run.rule(), self.run.field(), elapsed)?;
        match self.stroke_began {
            Some(_) => self.run.continue_edit(edit)?,
            None => self.run.edit(edit)?,
        }
        self.stroke_began.get_or_insert(self.run.step());
        self.later_shapes.clear();
        self.unsaved = true;
        Ok(())
    }

    /// Goes on in a new run, whose timeline begins at this step. True if any live cells were cut off.
    pub fn reshape(&mut self, size: Size, topology: Topology) -> Result<bool> {
        let setup = self.run.run_state()?.reshaped(size, topology)?;
        let run = Run::new(&setup, &self.options)?;
        // A B0 rule counts other cells on a torus than elsewhere, so its populations cannot be compared.
        let is_cropped = run.rule().complement().is_none() && run.population()? < self.run.population()?;
        self.go_on_in(run)?;
        Ok(is_cropped)
    }

    /// Replaces the run in a way that can be undone.
    fn go_on_in(&mut self, run: Run) -> Result<()> {
        let earlier = self.switch_to(run)?;
        self.earlier_shapes.push(earlier);
        self.later_shapes.clear();
        self.unsaved = true;
        Ok(())
    }

    /// Gives the run that is replaced.
    fn switch_to(&mut self, run: Run) -> Result<Run> {
        self.first_live_cells = live_cells(&run)?;
        Ok(std::mem::replace(&mut self.run, run))
    }

    pub fn reshapes(&self) -> usize {
        self.earlier_shapes.len()
    }

    pub fn can_undo(&self) -> bool {
        self.run.can_undo() || !self.earlier_shapes.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        self.run.can_redo() || !self.later_shapes.is_empty()
    }

    /// False if there is nothing to undo.
    pub fn undo(&mut self) -> Result<bool> {
        if !self.run.undo()? {
            let Some(earlier) = self.earlier_shapes.pop() else { return Ok(false) };
            let later = self.switch_to(earlier)?;
            self.later_shapes.push(later);
        }
        let has_edits = self.can_undo() || self.run.has_forgotten_edits();
        self.unsaved = self.ever_saved || (self.unsaved && has_edits);
        self.after_undo_or_redo();
        Ok(true)
    }

    /// False if there is nothing to redo.
    pub fn redo(&mut self) -> Result<bool> {
        if !self.run.redo()? {
            let Some(later) = self.later_shapes.pop() else { return Ok(false) };
            let earlier = self.switch_to(later)?;
            self.earlier_shapes.push(earlier);
        }
        self.unsaved = true;
        self.after_undo_or_redo();
        Ok(true)
    }

    fn after_undo_or_redo(&mut self) {
        self.stroke_began = None;
        if self.rule_file.is_none() {
            self.newest_rule = self.run.rule().clone();
        }
    }

    pub fn copy(&mut self, region: Region) -> Result<String> {
        let patch = editing::read(self.run.field(), region)?;
        let text = clipboard::patch_to_text(&patch, self.run.rule())?;
        self.copied = Some((text.clone(), Arc::new(patch)));
        Ok(text)
    }

    /// Also gives notes on what was left out.
    pub fn paste(&self, text: &str) -> Result<(Arc<Patch>, Vec<Message>)> {
        match &self.copied {
            Some((copied, patch)) if copied.lines().eq(text.lines()) => Ok((patch.clone(), Vec::new())),
            _ => clipboard::patch_from_text(text, self.run.rule())
                .map(|(patch, notes)| (Arc::new(patch), notes)),
        }
    }

    pub fn rule_is_old(&self) -> bool {
        *self.run.rule() != self.newest_rule
    }

    /// Goes on under this rule. False if it is the one in use already, which leaves the timeline as it is.
    pub fn set_rule(&mut self, rule: Rule) -> Result<bool> {
        let rule = rule.with_seed(self.seed);
        let differs = *self.run.rule() != rule;
        if renumber::applies(self.run.rule(), &rule) {
            // No engine takes a rule of another family, so this begins a new timeline, as reshaping does.
            let field = self.run.field();
            let copy = self.run.run_state()?.reshaped(field.sizes()[0], field.topology())?;
            self.go_on_in(Run::new(&renumber::under(copy, rule.clone())?, &self.options)?)?;
        } else if differs {
            self.run.edit(Edit::Rule(rule.clone()))?;
        }
        self.newest_rule = rule;
        Ok(differs)
    }

    pub fn reset(&mut self) -> Result<()> {
        self.run.back(self.run.step() - self.run.first_step())?;
        self.set_rule(self.newest_rule.clone()).map(drop)
    }
}

fn live_cells(run: &Run) -> Result<Option<Area>> {
    if run.field().topology().is_open() { run.field().bounds(0) } else { Ok(None) }
}
