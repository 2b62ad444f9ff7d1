//! An open run and its film, with the files that it came from and goes to.

mod opening;
mod saving;
mod undo;

use std::path::PathBuf;
use std::sync::Arc;

use saving::LastSave;
use undo::Act;

use super::editing;
use super::known_file::KnownFile;
use super::messages::Change;
use super::recovery::{Keeper, Start, Summary, Work};
use crate::engine::Options;
use crate::error::{Message, Result};
use crate::field::{Area, Size, Topology};
use crate::format::clipboard;
use crate::format::load::{self, CloseUp, Request, renumber};
use crate::rule::Rule;
use crate::run::{Edit, Run};
use crate::setup::Setup;
use crate::viewer::clip::Clip;
use crate::viewer::film::Film;
use crate::viewer::shapes::Region;

pub(super) struct Document {
    pub run: Run,
    /// What the run began from.
    start: Arc<Start>,
    /// How many runs there have been. Reshaping begins a new one.
    timelines: u32,
    pub film: Film,
    pub name: String,
    /// Where the live cells of an open world were when it was opened or reshaped.
    pub first_live_cells: Option<Area>,
    pub close_up: Option<CloseUp>,
    /// What Undo would take back, and what Redo would do again, the next one last.
    done: Vec<Act>,
    undone: Vec<Act>,
    request: Request,
    /// Whether a script that repeats the request would get the same field.
    is_repeatable: bool,
    options: Options,
    input: Option<KnownFile>,
    /// Whether that file holds more than a save would, as a photograph does.
    input_holds_more: bool,
    /// The script that the film was read from.
    script_file: Option<PathBuf>,
    last_save: Option<LastSave>,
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
    /// What was last copied. RLE holds no links or wormholes, so text that comes back unchanged is read from here.
    copied: Option<(String, Arc<Clip>)>,
}

impl Document {
    pub fn can_reload(&self) -> bool {
        self.input.is_some() || self.rule_file.is_some()
    }

    /// What was opened, if a script can name that and get the very timeline that is here.
    pub fn unchanged_request(&self) -> Option<&Request> {
        let is_other = self.has_edits() || self.unsaved || self.ever_saved || self.input_has_changed();
        (self.is_repeatable && !is_other).then_some(&self.request)
    }

    /// Whether the timeline differs from the one that was opened.
    fn has_edits(&self) -> bool {
        self.run.edited_steps().next().is_some() || self.run.has_forgotten_edits() || self.reshapes() > 0
    }

    pub fn input_has_changed(&self) -> bool {
        self.input.as_ref().is_some_and(KnownFile::has_changed)
    }

    /// A rule as `--rule` names it, and the file that it came from.
    pub fn find_rule(&self, name: &str) -> Result<(Rule, Option<PathBuf>)> {
        load::find_rule(name, &self.request.rule_paths)
    }

    /// Hands the keeper whatever has changed.
    pub fn keep_with(&mut self, keeper: &Keeper) {
        let timeline = self.start.timeline;
        let unsaved = (self.unsaved || self.film.is_unsaved()).then(|| {
            let rule_file = self.rule_file.as_ref().and_then(|file| std::path::absolute(file).ok());
            let summary = Summary {
                name: self.name.clone(),
                has_edits: self.unsaved,
                keyframes: self.film.script.keyframes.len(),
                // JSON has no place for a path that is not UTF-8.
                rule_file: rule_file.filter(|file| file.to_str().is_some()),
                seed: self.seed,
                timeline,
            };
            Work { start: self.start.clone(), summary, film: self.film.script.clone() }
        });
        keeper.keep(timeline, self.run.take_journal(), unsaved);
    }

    pub fn change(&mut self, change: Change) -> Result<()> {
        let continues =
            matches!(change, Change::Stroke { continues: true, .. }) && !self.run.has_edits_ahead();
        self.stroke_began = self.stroke_began.filter(|_| continues);
        let began = self.stroke_began.unwrap_or(self.run.step());
        let (edit, placed) =
            editing::edit(change, self.run.rule(), self.run.field(), began.abs_diff(self.run.step()))?;
        match self.stroke_began {
            Some(_) => self.run.continue_edit(edit)?,
            None => self.edit(edit)?,
        }
        (self.stroke_began, self.unsaved) = (Some(began), true);
        let Some(placed) = placed else { return Ok(()) };
        let wormholes = editing::rewired(&placed, self.run.rule(), self.run.field())?;
        if wormholes != *self.run.field().wormholes() {
            self.run.continue_edit(Edit::Rewire(wormholes))?;
        }
        Ok(())
    }

    fn edit(&mut self, edit: Edit) -> Result<()> {
        self.run.edit(edit).map(|()| self.note_act(Act::Edit))
    }

    /// Goes on in a new run, whose timeline begins at this step. True if any live cells were cut off.
    pub fn reshape(&mut self, size: Size, topology: Topology) -> Result<bool> {
        let (setup, population) = (self.run.run_state()?.reshaped(size, topology)?, self.run.population()?);
        self.go_on_from(setup)?;
        // A B0 rule counts other cells on a torus than elsewhere, so its populations cannot be compared.
        Ok(self.run.rule().complement().is_none() && self.run.population()? < population)
    }

    /// Replaces the run in a way that can be undone.
    fn go_on_from(&mut self, setup: Setup) -> Result<()> {
        let mut run = Run::new(&setup, &self.options)?;
        run.start_journal();
        let start = Arc::new(Start::new(self.timelines, setup, &run, None));
        let mut act = Act::Reshape(Box::new(run), start);
        self.exchange(&mut act)?;
        self.note_act(act);
        (self.timelines, self.unsaved) = (self.timelines + 1, true);
        Ok(())
    }

    pub fn copy(&mut self, region: Region) -> Result<String> {
        let clip = editing::clip(self.run.field(), region)?;
        let text = clipboard::patch_to_text(&clip.patch, self.run.rule())?;
        self.copied = Some((text.clone(), Arc::new(clip)));
        Ok(text)
    }

    /// Also gives notes on what was left out.
    pub fn paste(&self, text: &str) -> Result<(Arc<Clip>, Vec<Message>)> {
        match &self.copied {
            Some((copied, clip)) if copied.lines().eq(text.lines()) => Ok((clip.clone(), Vec::new())),
            _ => clipboard::patch_from_text(text, self.run.rule())
                .map(|(patch, notes)| (Arc::new(Clip { patch, ends: Vec::new() }), notes)),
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
            self.go_on_from(renumber::under(copy, rule.clone())?)?;
        } else if differs {
            self.edit(Edit::Rule(rule.clone()))?;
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
