//! Saves a run as `.rle`, `.toml` or `.pfs`, by the file's extension.

use std::io::Write;
use std::path::{Component, Path, PathBuf};

use super::lookup::{self, Search};
use super::output::PendingFile;
use super::paths::{self, extension};
use super::{png, project, rle_writer as rle, snapshot, text};
use crate::error::{Fault, Message, Result};
use crate::field::{StateSet, check_world};
use crate::rule::Rule;
use crate::rule::language::RulesFile;
use crate::setup::{RunState, Setup};

#[derive(Clone, Copy)]
enum Format<'a> {
    Rle,
    Project(&'a RulesFile),
    Snapshot,
}

impl<'a> Format<'a> {
    fn of(path: &Path, rule: &'a Rule) -> Result<Self> {
        let cause = match (extension(path).as_str(), rule) {
            ("rle", _) => return Ok(Self::Rle),
            ("pfs", _) => return Ok(Self::Snapshot),
            ("toml", Rule::RulesFile(rules_file)) => return Ok(Self::Project(rules_file)),
            ("toml", _) => format!("a project is for rules files, not for {}: use .pfs or .rle", rule.name()),
            _ => "its extension must be .png, .rle, .toml or .pfs".into(),
        };
        Err(Fault::input(format!("cannot write {}: {cause}", path.display())))
    }
}

/// Finds out before a run of so many steps whether its end could be saved in this format.
pub(crate) fn check(path: &Path, setup: &Setup, world: u32, steps: u64) -> Result<()> {
    let Format::Rle = Format::of(path, &setup.rule)? else { return Ok(()) };
    let held = setup.worlds.get(world as usize).map(|world| world.source.cell_kinds().states);
    let written = match &setup.rule {
        Rule::RulesFile(rules_file) if steps > 0 => rules_file.written_states(),
        _ => StateSet::default(),
    };
    rle::check_numbered(held.unwrap_or_default().union(written), &setup.rule)
}

/// What became of a save.
pub(crate) struct Saved {
    /// What the user should be told, such as what the format left out.
    pub notes: Vec<Message>,
    /// Whether opening the file would give back the whole run.
    pub is_whole: bool,
}

/// Saves in the format that the extension names. A picture or a pattern holds only `world`.
pub(crate) fn save(path: &Path, run_state: RunState, world: u32, rule_file: Option<&Path>) -> Result<Saved> {
    if extension(path) == "png" {
        png::save_cells_png(path, run_state, world)?;
        return Ok(Saved { notes: Vec::new(), is_whole: false });
    }
    let format = Format::of(path, run_state.rule)?;
    let mut file = PendingFile::create(path)?;
    let mut notes = Vec::new();
    match format {
        Format::Rle => check_world(world, run_state.field.sizes().len())
            .and_then(|()| write_rle(&mut file, path, run_state, world))
            .map(|said| notes = said),
        Format::Project(rules_file) => rule_value(path, run_state.rule, rules_file, rule_file, &mut notes)
            .and_then(|value| project::write(&mut file, &value, run_state)),
        Format::Snapshot => snapshot::write(&mut file, run_state),
    }
    .map_err(|cause| file.failure(cause))?;
    file.commit()?;
    notes.extend(path.metadata().ok().and_then(|written| size_note(path, format, written.len())));
    let is_whole = notes.is_empty() || !matches!(format, Format::Rle);
    Ok(Saved { notes: notes.into_iter().map(Message::from).collect(), is_whole })
}

fn size_note(path: &Path, format: Format, bytes: u64) -> Option<String> {
    (!matches!(format, Format::Snapshot) && bytes > text::MAX_BYTES)
        .then(|| format!("{} is past the limit on text that pulsefield opens: .pfs has none", path.display()))
}

/// Gives notes on what the file leaves out.
fn write_rle(file: &mut PendingFile, path: &Path, run_state: RunState, world: u32) -> Result<Vec<String>> {
    let (name, rule, rule_name) = (path.display(), run_state.rule, rle::written_name(run_state.rule));
    let found = Search { beside: paths::folder(path), rule_paths: &[] }.by_name(&rule_name);
    let is_found = found.is_ok_and(|(found, _)| lookup::same_source(&found, rule));
    let rule_text = match rule {
        Rule::Golly(golly) if !is_found => golly.text(),
        _ => None,
    };
    let left_out = rle::write(file, run_state, world, rule_text)?;
    let mut notes = Vec::new();
    if !left_out.is_empty() {
        let keeper = if let Rule::RulesFile(_) = rule { ".toml or .pfs" } else { ".pfs" };
        notes.push(format!(
            "{name} holds cells only, and leaves out {}: {keeper} keeps all",
            left_out.join(", ")
        ));
    }
    if !is_found && rule_text.is_none() {
        notes.push(format!(
            "{name} only names its rule: open it with --rule, or keep the rule beside it as {rule_name}.rules"
        ));
    }
    Ok(notes)
}

/// What a project calls its rule, so that it finds the same text again from any folder.
fn rule_value(
    project: &Path,
    rule: &Rule,
    rules_file: &RulesFile,
    rule_file: Option<&Path>,
    notes: &mut Vec<String>,
) -> Result<String> {
    let folder = paths::folder(project);
    let finds_rule = |value: &str| {
        let found = Search { beside: folder, rule_paths: &[] }.by_value(value, folder);
        found.is_ok_and(|(found, _)| lookup::same_source(&found, rule))
    };
    let known = rule_file.and_then(|file| relative_path(file, folder));
    let built_in = lookup::built_in(rule.name()).map(|built_in| built_in.name.to_owned());
    if let Some(value) = known.into_iter().chain(built_in).find(|value| finds_rule(value)) {
        return Ok(value);
    }
    // The name may come from a snapshot, so it is not trusted to be a plain file name.
    let stem: String =
        rule.name().chars().take(60).map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' }).collect();
    let stem = if stem.is_empty() { "unnamed" } else { &stem };
    let mut name = format!("{stem}.rules");
    for copy in 2.. {
        if folder.join(&name).symlink_metadata().is_err() {
            break;
        } else if finds_rule(&name) {
            return Ok(name);
        }
        name = format!("{stem}-{copy}.rules");
    }
    let mut file = PendingFile::create(&folder.join(&name))?;
    file.write_all(rules_file.text().as_bytes()).map_err(|cause| file.failure(cause))?;
    file.commit()?;
    notes.push(format!("the rule is saved beside {}, as {name}", project.display()));
    Ok(name)
}

/// The way from a folder to a file, with `/` between its parts on every system.
fn relative_path(file: &Path, from: &Path) -> Option<String> {
    let file = paths::folder(file).canonicalize().ok()?.join(file.file_name()?);
    let from = from.canonicalize().ok()?;
    let shared = file.components().zip(from.components()).take_while(|(one, other)| one == other).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let path: PathBuf = up.chain(file.components().skip(shared)).collect();
    Some(path.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_too_large_to_open_gets_a_note_that_names_only_snapshots() {
        let rules_file = RulesFile::parse("r", "r", "a:b").unwrap();
        let note = |format, bytes| size_note(Path::new("f"), format, bytes);
        for format in [Format::Rle, Format::Project(&rules_file)] {
            assert_eq!(note(format, text::MAX_BYTES), None);
            assert!(note(format, text::MAX_BYTES + 1).unwrap().ends_with("opens: .pfs has none"));
        }
        assert_eq!(note(Format::Snapshot, u64::MAX), None);
    }
}
