//! Saves a run in the format that a file's extension names.

mod pattern;
mod picture;
mod project;

use std::path::Path;

use super::output::{Destination, PendingFile};
use super::paths::extension;
use super::pattern::numbering::check_numbered;
use super::{snapshot, text};
use crate::error::{Fault, Message, Result};
use crate::field::{StateSet, check_world};
use crate::rule::Rule;
use crate::setup::{RunState, Setup};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Picture,
    Pattern(pattern::Format),
    Project,
    Snapshot,
}

impl Format {
    fn of(path: &Path, rule: &Rule) -> Result<Self> {
        let cause = match extension(path).as_str() {
            "png" => return Ok(Self::Picture),
            "rle" => return Ok(Self::Pattern(pattern::Format::Rle)),
            "" if Destination::of(path)?.is_stream() => return Ok(Self::Pattern(pattern::Format::Rle)),
            "mc" => return Ok(Self::Pattern(pattern::Format::Macrocell)),
            "pfs" => return Ok(Self::Snapshot),
            "toml" if rule.as_rules_file().is_some() => return Ok(Self::Project),
            "toml" => format!("a project is for rules files, not for {}: use .pfs or .rle", rule.name()),
            _ => "its extension must be .mc, .png, .rle, .toml or .pfs".into(),
        };
        Err(Fault::input(format!("cannot write {}: {cause}", path.display())))
    }
}

/// Finds out before a run of so many steps whether its end could be saved in this format.
pub(crate) fn check(path: &Path, setup: &Setup, world: u32, steps: u64) -> Result<()> {
    let Format::Pattern(_) = Format::of(path, &setup.rule)? else { return Ok(()) };
    let Some(rules_file) = setup.rule.as_rules_file() else { return Ok(()) };
    let held = match &setup.worlds[..] {
        [_] => setup.cell_kinds(),
        worlds => worlds.get(world as usize).map(|world| world.source.cell_kinds()).unwrap_or_default(),
    };
    let written = if steps > 0 { rules_file.written_states() } else { StateSet::default() };
    check_numbered(held.states.union(written), &setup.rule)
}

/// What became of a save.
pub(crate) struct Saved {
    /// What the user should be told, such as what the format left out.
    pub notes: Vec<Message>,
    /// Whether opening the file would give back the whole run.
    pub is_whole: bool,
}

/// A picture or a pattern holds only `world`. A project refers to its rule by `rule_file`, if there is one.
pub(crate) fn save(path: &Path, run_state: RunState, world: u32, rule_file: Option<&Path>) -> Result<Saved> {
    let format = Format::of(path, run_state.rule)?;
    if let Format::Picture | Format::Pattern(_) = format {
        check_world(world, run_state.field.sizes().len())?;
    }
    let mut file = PendingFile::create(path)?;
    let mut notes = match format {
        Format::Picture => picture::write(&mut file, run_state, world),
        Format::Pattern(format) => pattern::write(&mut file, format, run_state, world),
        Format::Project => project::write(&mut file, run_state, rule_file),
        Format::Snapshot => snapshot::write(&mut file, run_state).map(|()| Vec::new()),
    }
    .map_err(|cause| file.failure(cause))?;
    file.commit()?;
    notes.extend(
        path.metadata().ok().and_then(|written| size_note(path, format, written.len())).map(Message::from),
    );
    let is_whole = match format {
        Format::Picture => false,
        Format::Pattern(_) => notes.is_empty(),
        Format::Project | Format::Snapshot => true,
    };
    Ok(Saved { notes, is_whole })
}

fn size_note(path: &Path, format: Format, bytes: u64) -> Option<String> {
    (matches!(format, Format::Pattern(_) | Format::Project) && bytes > text::MAX_BYTES)
        .then(|| format!("{} is past the limit on text that pulsefield opens: .pfs has none", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_too_large_to_open_gets_a_note_that_names_only_snapshots() {
        let note = |format, bytes| size_note(Path::new("f"), format, bytes);
        for format in [Format::Pattern(pattern::Format::Rle), Format::Project] {
            assert_eq!(note(format, text::MAX_BYTES), None);
            assert!(note(format, text::MAX_BYTES + 1).unwrap().ends_with("opens: .pfs has none"));
        }
        assert_eq!(note(Format::Snapshot, u64::MAX), None);
    }
}
