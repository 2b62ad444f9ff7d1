//! An open run, with the files that it came from and goes to.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Change, Inspection, Opening, editing};
use crate::engine::Options;
use crate::error::{Fault, Result};
use crate::field::{Patch, Place};
use crate::flags::spell;
use crate::format::load::{self, Loaded, Request};
use crate::format::{clipboard, lookup, save};
use crate::rule::{Rule, resolve};
use crate::run::Edit;
use crate::run::Run;
use crate::viewer::shapes::Region;

pub(super) struct Document {
    pub run: Run,
    pub name: String,
    pub rule_file: Option<PathBuf>,
    pub rule_error: Option<String>,
    /// The rule last chosen. Earlier steps of the timeline may have run under others.
    newest_rule: Rule,
    pub unsaved: bool,
    /// Whether the edits that are left after undoing all would still differ from a saved file.
    ever_saved: bool,
    /// The step at which the stroke being painted began.
    stroke_began: Option<u64>,
    /// What was last copied. RLE holds no links, so text that comes back unchanged is read from here.
    copied: Option<(String, Arc<Patch>)>,
}

impl Document {
    pub fn new(loaded: Loaded, options: &Options) -> Result<Self> {
        Ok(Self {
            run: Run::new(&loaded.setup, options)?,
            name: loaded.name,
            rule_file: loaded.rule_file,
            rule_error: None,
            newest_rule: loaded.setup.rule,
            unsaved: false,
            ever_saved: false,
            stroke_began: None,
            copied: None,
        })
    }

    /// Also gives what the user should be told about it.
    pub fn open(opening: Opening, options: &Options, rule_paths: &[PathBuf]) -> Result<(Self, Vec<String>)> {
        let open = |request| {
            let mut loaded = load::load(&Request { rule_paths: rule_paths.into(), ..request })?;
            let notes = loaded.notes.drain(..).map(spell).collect();
            Ok((Self::new(loaded, options)?, notes))
        };
        match opening {
            Opening::Request(request) => open(request),
            Opening::Text(text) => {
                let failed = |cause| Fault::run(format!("cannot open the clipboard's pattern: {cause}"));
                let folder = tempfile::tempdir().map_err(failed)?;
                let file = folder.path().join("clipboard");
                std::fs::write(&file, text).map_err(failed)?;
                open(Request { input: Some(file), ..Request::default() })
            }
        }
    }

    /// Gives notes on the file, and whether it holds all there is.
    pub fn save(&mut self, path: &Path, world: u32) -> Result<(Vec<String>, bool)> {
        let saved = save::save(path, self.run.run_state()?, world, self.rule_file.as_deref())?;
        let mut notes: Vec<_> = saved.notes.into_iter().map(spell).collect();
        let mut whole = saved.is_whole;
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
        self.unsaved = true;
        Ok(())
    }

    /// False if there is nothing to undo.
    pub fn undo(&mut self) -> Result<bool> {
        if !self.run.undo()? {
            return Ok(false);
        }
        self.stroke_began = None;
        self.unsaved = self.ever_saved || (self.unsaved && self.run.can_undo());
        if self.rule_file.is_none() {
            self.newest_rule = self.run.rule().clone();
        }
        Ok(true)
    }

    pub fn copy(&mut self, region: Region) -> Result<String> {
        let patch = editing::read(self.run.field(), region)?;
        let text = clipboard::patch_to_text(&patch, self.run.rule())?;
        self.copied = Some((text.clone(), Arc::new(patch)));
        Ok(text)
    }

    pub fn paste(&self, text: &str) -> Result<Arc<Patch>> {
        match &self.copied {
            Some((copied, patch)) if copied.lines().eq(text.lines()) => Ok(patch.clone()),
            _ => clipboard::patch_from_text(text, self.run.rule()).map(Arc::new),
        }
    }

    pub fn rule_is_old(&self) -> bool {
        !is_same(self.run.rule(), &self.newest_rule)
    }

    /// Goes on under this rule. False if it is the one in use already, which leaves the timeline as it is.
    pub fn set_rule(&mut self, rule: Rule) -> Result<bool> {
        let differs = !is_same(self.run.rule(), &rule);
        if differs {
            self.run.edit(Edit::Rule(rule.clone()))?;
        }
        self.newest_rule = rule;
        Ok(differs)
    }

    pub fn reset(&mut self) -> Result<()> {
        self.run.back(self.run.step() - self.run.first_step())?;
        self.set_rule(self.newest_rule.clone()).map(drop)
    }

    /// `None` if the cell's world does not exist at this step.
    pub fn inspect(&self, place: Place) -> Result<Option<Inspection>> {
        let (rule, field) = (self.run.rule(), self.run.field());
        if !editing::exists(field, place) {
            return Ok(None);
        }
        let cell = field.cell(place)?;
        let resolve::Explanation { text: account, summary, read, target } =
            resolve::explain(rule, field, place)?;
        let partner = field.wormholes().partner(place);
        Ok(Some(Inspection { place, cell, target, partner, summary, account, read }))
    }
}

fn is_same(one: &Rule, other: &Rule) -> bool {
    match (one, other) {
        (Rule::Pulse(one), Rule::Pulse(other)) => one == other,
        _ => lookup::same_source(one, other),
    }
}
