//! Saves a run as `.rle`, `.toml` or `.pfs`, by the file's extension.

use std::io::Write;
use std::path::{Component, Path, PathBuf};

pub(crate) use super::input::extension;
use super::lookup::{self, Search};
use super::output::PendingFile;
use super::{input, project, rle, snapshot, text};
use crate::error::{Error, Result};
use crate::field::check_world;
use crate::rule::language::Language;
use crate::rule::{Moment, Rule, Setup};

#[derive(Clone, Copy)]
enum Format<'a> {
    Rle,
    Project(&'a Language),
    Snapshot,
}

impl<'a> Format<'a> {
    fn of(path: &Path, rule: &'a Rule) -> Result<Self> {
        let cause = match (extension(path).as_str(), rule) {
            ("rle", _) => return Ok(Self::Rle),
            ("pfs", _) => return Ok(Self::Snapshot),
            ("toml", Rule::Language(language)) => return Ok(Self::Project(language)),
            ("toml", _) => format!("a project is for rules files, not for {}: use .pfs or .rle", rule.name()),
            _ => "its extension must be .png, .rle, .toml or .pfs".into(),
        };
        Err(Error::input(format!("cannot write {}: {cause}", path.display())))
    }
}

/// Finds out before a run whether its end could be saved in this format.
pub(crate) fn check(path: &Path, setup: &Setup, world: u32) -> Result<()> {
    match (Format::of(path, &setup.rule)?, setup.worlds.get(world as usize)) {
        (Format::Rle, Some(world)) => rle::check_numbered(world.source.variety().states, &setup.rule),
        _ => Ok(()),
    }
}

/// Writes the file whole or not at all. Gives notes on what the format left out.
pub(crate) fn save(path: &Path, moment: Moment, world: u32, rule_file: Option<&Path>) -> Result<Vec<String>> {
    let format = Format::of(path, moment.rule)?;
    let mut file = PendingFile::create(path)?;
    let mut notes = Vec::new();
    match format {
        Format::Rle => check_world(world, moment.field.sizes().len())
            .and_then(|()| rle::write(&mut file, moment, world))
            .map(|left_out| notes = rle_notes(path, &file, moment.rule, &left_out)),
        Format::Project(language) => rule_value(path, moment.rule, language, rule_file, &mut notes)
            .and_then(|value| project::write(&mut file, &value, moment)),
        Format::Snapshot => snapshot::write(&mut file, moment),
    }
    .map_err(|cause| file.failure(cause))?;
    file.commit()?;
    Ok(notes)
}

fn rle_notes(path: &Path, file: &PendingFile, rule: &Rule, left_out: &[&str]) -> Vec<String> {
    let name = path.display();
    let keeper = if let Rule::Language(_) = rule { ".toml or .pfs" } else { ".pfs" };
    let mut notes = Vec::new();
    if !left_out.is_empty() {
        notes.push(format!(
            "{name} holds cells only, and leaves out {}: {keeper} keeps all",
            left_out.join(", ")
        ));
    }
    let found = Search { beside: input::folder(path), rule_paths: &[] }.by_name(rule.name());
    if !found.is_ok_and(|(found, _)| lookup::same_source(&found, rule)) {
        notes.push(format!(
            "{name} only names its rule, {}: open it with --rule, or keep the rule's file beside it",
            rule.name()
        ));
    }
    if file.temporary_path().metadata().is_ok_and(|written| written.len() > text::MAX_BYTES) {
        notes.push(format!("{name} is past the limit on text that pulsefield opens: {keeper} has none"));
    }
    notes
}

/// What a project calls its rule, so that it finds the same text again from any folder.
fn rule_value(
    project: &Path,
    rule: &Rule,
    language: &Language,
    rule_file: Option<&Path>,
    notes: &mut Vec<String>,
) -> Result<String> {
    let folder = input::folder(project);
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
    file.write_all(language.text().as_bytes()).map_err(|cause| file.failure(cause))?;
    file.commit()?;
    notes.push(format!("the rule is saved beside {}, as {name}", project.display()));
    Ok(name)
}

/// The way from a folder to a file, with `/` between its parts on every system.
fn relative_path(file: &Path, from: &Path) -> Option<String> {
    let file = input::folder(file).canonicalize().ok()?.join(file.file_name()?);
    let from = from.canonicalize().ok()?;
    let shared = file.components().zip(from.components()).take_while(|(one, other)| one == other).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let path: PathBuf = up.chain(file.components().skip(shared)).collect();
    Some(path.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
}
