//! An open run and its film, with the files that it came from and goes to.

mod opening;
mod saving;
mod undo;

use std::path::PathBuf;
use std::sync::Arc;

use saving::LastSave;
use undo::Act;

use pulsefield::camera::CloseUp;
use pulsefield::platform::{IS_BROWSER, fs};
use pulsefield::tools::{Clip, Region, ToolEdit};
use pulsefield::{Area, Gpu, Loaded, Message, Result, Rule, Settings, Simulation, Size, Topology};

use super::known_file::KnownFile;
use super::recovery::{Keeper, Start, Summary, Work};
use crate::window::film::Film;

pub(super) struct Document {
    pub run: Simulation,
    /// What the run began from.
    start: Arc<Start>,
    /// How many runs there have been. Reshaping begins a new one.
    timelines: u32,
    pub film: Film,
    pub name: String,
    /// Where the live cells of an open world were when it was opened or reshaped.
    pub first_live_cells: Option<Area>,
    pub close_up: Option<CloseUp>,
    /// The view that came with the field, until the window has been told of it.
    pub view: Option<String>,
    /// Whether it is the field that the window was started with, which the same start would give again.
    is_first: bool,
    /// What Undo would take back, and what Redo would do again, the next one last.
    done: Vec<Act>,
    undone: Vec<Act>,
    settings: Settings,
    /// Whether a script that repeats the settings would get the same field.
    is_repeatable: bool,
    gpu: Gpu,
    input: Option<KnownFile>,
    /// The script that the film was read from.
    script_file: Option<PathBuf>,
    last_save: Option<LastSave>,
    pub rule_file: Option<PathBuf>,
    pub rule_error: Option<String>,
    /// The rule last chosen. Earlier steps of the timeline may have run under others.
    newest_rule: Rule,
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
    pub fn unchanged_settings(&self) -> Option<&Settings> {
        let is_other = self.has_edits() || self.unsaved || self.ever_saved || self.input_has_changed();
        (self.is_repeatable && !is_other).then_some(&self.settings)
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
        Rule::find(name, &self.settings.rule_path)
    }

    /// Hands the keeper whatever has changed.
    pub fn keep_with(&mut self, keeper: &Keeper) {
        let timeline = self.start.timeline;
        // A page that is reloaded has no other way back to a field that its address does not name.
        let is_for_reload = IS_BROWSER && keeper.has_root() && (!self.is_first || self.has_edits());
        let unsaved = (self.unsaved || self.film.is_unsaved() || is_for_reload).then(|| {
            let rule_file = self.rule_file.as_deref().map(fs::absolute);
            let summary = Summary {
                name: self.name.clone(),
                has_edits: self.unsaved,
                keyframes: self.film.script.keyframes.len(),
                is_saved: !self.unsaved && !self.film.is_unsaved(),
                // JSON has no place for a path that is not UTF-8.
                rule_file: rule_file.filter(|file| file.to_str().is_some()),
                seed: self.run.seed(),
                timeline,
            };
            Work { start: self.start.clone(), summary, film: self.film.script.clone() }
        });
        keeper.keep(timeline, self.run.take_journal(), unsaved);
    }

    pub fn set_rule_file(&mut self, file: Option<PathBuf>) {
        self.run.set_rule_file(file.clone());
        (self.rule_file, self.rule_error) = (file, None);
    }

    pub fn use_tool(&mut self, mut edit: ToolEdit) -> Result<()> {
        let (mut began, mut is_new) = (self.run.step(), true);
        if let ToolEdit::Stroke { state, continues, .. } = &mut edit {
            let under_way = self.stroke_began.filter(|_| *continues && !self.run.has_edits_ahead());
            (began, is_new, *continues) =
                (under_way.unwrap_or(began), under_way.is_none(), under_way.is_some());
            // A cell that is painted while the field runs gets the phase that the start of its stroke has by now.
            if began.abs_diff(self.run.step()) % 2 == 1 {
                *state = self.run.rule().in_other_phase(*state);
            }
        }
        self.stroke_began = self.stroke_began.filter(|_| !is_new);
        self.run.use_tool(edit)?;
        if is_new {
            self.note_act(Act::Edit);
        }
        (self.stroke_began, self.unsaved) = (Some(began), true);
        Ok(())
    }

    /// Goes on in a new run, whose timeline begins at this step. True if any live cells were cut off.
    pub fn reshape(&mut self, size: Size, topology: Topology) -> Result<bool> {
        self.go_on_from(self.run.reshaped(size, topology)?)
    }

    /// Replaces the run in a way that can be undone. True if the new one has fewer live cells.
    fn go_on_from(&mut self, copy: Loaded) -> Result<bool> {
        let mut run = self.run.successor(&copy)?;
        let has_lost_cells = run.has_fewer_cells_than(&self.run)?;
        run.start_journal();
        let start = Arc::new(Start::new(self.timelines, copy, &run, None));
        let mut act = Act::Reshape(Box::new(run), start);
        self.exchange(&mut act)?;
        self.note_act(act);
        (self.timelines, self.unsaved) = (self.timelines + 1, true);
        Ok(has_lost_cells)
    }

    pub fn copy(&mut self, region: Region) -> Result<String> {
        let clip = self.run.clip(region)?;
        let text = clip.to_text(self.run.rule())?;
        self.copied = Some((text.clone(), Arc::new(clip)));
        Ok(text)
    }

    /// Also gives notes on what was left out.
    pub fn paste(&self, text: &str) -> Result<(Arc<Clip>, Vec<Message>)> {
        match &self.copied {
            Some((copied, clip)) if copied.lines().eq(text.lines()) => Ok((clip.clone(), Vec::new())),
            _ => Clip::from_text(text, self.run.rule()).map(|(clip, notes)| (Arc::new(clip), notes)),
        }
    }

    pub fn rule_is_old(&self) -> bool {
        *self.run.rule() != self.newest_rule
    }

    /// Goes on under this rule. False if it is the one in use already, which leaves the timeline as it is.
    pub fn set_rule(&mut self, rule: Rule) -> Result<bool> {
        let rule = rule.with_seed(self.run.seed());
        let differs = *self.run.rule() != rule;
        if let Some(copy) = self.run.renumbered(&rule)? {
            // No engine takes a rule with another kind of states, so this begins a new timeline, as reshaping does.
            self.go_on_from(copy)?;
        } else if differs {
            self.run.edit_rule(rule.clone())?;
            self.note_act(Act::Edit);
        }
        self.newest_rule = rule;
        Ok(differs)
    }

    pub fn reset(&mut self) -> Result<()> {
        self.run.back(self.run.step() - self.run.first_step())?;
        self.set_rule(self.newest_rule.clone()).map(drop)
    }
}

fn live_cells(run: &Simulation) -> Result<Option<Area>> {
    if run.shape().topology.is_open() { run.bounds(0) } else { Ok(None) }
}
