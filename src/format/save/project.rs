//! Saves a project, with the name by which it will find its rule.

use std::io::Write;
use std::path::Path;

use crate::error::{Message, Result};
use crate::format::lookup::{self, Search};
use crate::format::pattern::description::comment_lines;
use crate::format::project;
use crate::platform::output::{PendingFile, write_error};
use crate::platform::{fs, paths};
use crate::rule::Rule;
use crate::setup::RunState;

/// Gives a note if the rule had to be saved too.
pub(super) fn write(
    file: &mut PendingFile,
    run_state: RunState,
    rule_file: Option<&Path>,
) -> Result<Vec<Message>> {
    let mut notes = Vec::new();
    let value = rule_value(file.path(), run_state.rule, rule_file, &mut notes)?;
    file.write_all(comment_lines(run_state.description).as_bytes()).map_err(write_error)?;
    project::write(file, &value, run_state)?;
    Ok(notes)
}

/// What a project calls its rule, so that it finds the same text again from any folder. A rule that no
/// name would find is saved beside the project.
fn rule_value(
    project: &Path,
    rule: &Rule,
    rule_file: Option<&Path>,
    notes: &mut Vec<Message>,
) -> Result<String> {
    let folder = paths::folder(project);
    let finds_rule = |value: &str| {
        let found = Search { beside: folder, rule_paths: &[] }.by_value(value, folder);
        found.is_ok_and(|(found, _)| found.same_source(rule))
    };
    let known = rule_file.and_then(|file| paths::relative(file, folder));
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
        if !fs::is_taken(&folder.join(&name)) {
            break;
        } else if finds_rule(&name) {
            return Ok(name);
        }
        name = format!("{stem}-{copy}.rules");
    }
    let mut file = PendingFile::create(&folder.join(&name))?;
    file.write_all(rule.source().as_bytes()).map_err(|cause| file.failure(cause))?;
    file.commit()?;
    notes.push(format!("the rule is saved beside {}, as {name}", project.display()).into());
    Ok(name)
}
