//! Saving a document's field, and what must not be written over.

use std::path::Path;

use super::Document;
use crate::colour::Look;
use crate::error::{Error, Result};
use crate::flags::spell;
use crate::format::output::Destination;
use crate::format::paths::extension;
use crate::format::save;
use crate::viewer::forms::Purpose;
use crate::viewer::worker::known_file::KnownFile;
use crate::viewer::worker::messages::Conflict;

/// The file that was last saved, and what it holds.
pub(super) struct LastSave {
    file: KnownFile,
    step: u64,
    /// The world on show, unless the file holds all.
    world: Option<u32>,
}

impl Document {
    /// Gives notes on the file, and whether it holds all there is.
    pub fn save(&mut self, path: &Path, world: u32) -> Result<(Vec<String>, bool)> {
        let saved = save::save(path, self.run.run_state()?, world, self.rule_file.as_deref())?;
        let mut notes: Vec<_> = saved.notes.into_iter().map(spell).collect();
        let mut whole = saved.is_whole;
        // A save of our own is no reason to read the input again.
        if let Some(input) = self.input.take_if(|input| input.is(path)) {
            self.input = KnownFile::at(&input.path);
            self.is_repeatable = false;
        }
        self.last_save = KnownFile::at(path).map(|file| LastSave {
            file,
            step: self.run.step(),
            world: (!whole).then_some(world),
        });
        self.name = path.file_name().unwrap_or_default().to_string_lossy().into();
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

    /// What would be lost, if the file that was last saved were written again.
    pub fn conflict(&self, path: &Path, world: u32) -> Option<Conflict> {
        let last = self.last_save.as_ref().filter(|last| last.file.is(path))?;
        if last.file.has_changed() {
            Some(Conflict::Changed)
        } else if last.step != self.run.step() {
            Some(Conflict::OtherStep { saved: last.step, present: self.run.step() })
        } else {
            last.world.filter(|&saved| saved != world).map(Conflict::OtherWorld)
        }
    }

    /// Refuses an output that would replace a file which is open here, and hold less than that. `look` is the one on show.
    ///
    /// `output::check` would not do, since it also refuses the files of fields that the window has long since left.
    pub fn protect_inputs(&self, output: &Path, purpose: Purpose, look: &Look) -> Result<()> {
        if !output.is_file() {
            return Ok(());
        }
        let keeps_cells = |input: &Path| {
            purpose == Purpose::Save && !self.input_holds_more && extension(input) == extension(output)
        };
        let field = self.input.as_ref().map(|input| &input.path).filter(|input| !keeps_cells(input));
        let script = self.script_file.as_ref().filter(|_| purpose != Purpose::SaveScript);
        let looks = self.film.script.keyframes.iter().map(|keyframe| &keyframe.look).chain([look]);
        let palettes = looks.map(|look| (look.palette.file.as_ref().map(|file| &file.path), "a palette"));
        let inputs = [(field, "the field"), (self.rule_file.as_ref(), "the rule"), (script, "the film")];
        let destination = Destination::of(output)?;
        match inputs
            .into_iter()
            .chain(palettes)
            .find(|(file, _)| file.is_some_and(|file| destination.overwrites(file)))
        {
            None => Ok(()),
            Some((_, what)) => Err(Error::input(format!(
                "{what} was read from {}, and this would replace it with less: choose another name",
                output.display()
            ))),
        }
    }
}
