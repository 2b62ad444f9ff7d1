//! How a survey spells a rule: so that a run can be given it again, and a spreadsheet keeps it as text.
//!
//! Spreadsheets take `23/3` and `345/2/4` for dates, `110` for a number, and `=x` and `-x` for formulas. Quoting them
//! in a CSV file changes none of that.

use std::path::Path;

use crate::format::load::Loaded;
use crate::rule::Rule;

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// `given` is the rule as the user wrote it, if the user did.
pub(super) fn spell(given: Option<&str>, loaded: &Loaded) -> String {
    let Some(file) = &loaded.rule_file else {
        let suffix = given.and_then(|given| Some(&given[given.find(':')?..])).unwrap_or_default();
        return labelled(&loaded.setup.rule) + suffix;
    };
    match given {
        Some(given) if is_text_in_spreadsheet(given) => given.to_owned(),
        _ if file.is_absolute() || file.starts_with(".") => file.display().to_string(),
        _ => Path::new(".").join(file).display().to_string(),
    }
}

/// A rule's name. Golly's name for a Generations rule has no labels, so it gets them here.
fn labelled(rule: &Rule) -> String {
    // The base64 of a MAP rule may hold slashes too.
    let is_rulestring = !rule.has_text() && !rule.name().starts_with("MAP");
    match rule.name().split('/').collect::<Vec<_>>()[..] {
        [survival, birth, states] if is_rulestring => format!("B{birth}/S{survival}/C{states}"),
        _ => rule.name().to_owned(),
    }
}

/// Whether a spreadsheet would surely take this for text, and not for a formula, a number, a date or a truth value.
pub(super) fn is_text_in_spreadsheet(name: &str) -> bool {
    let lower = name.to_lowercase();
    let is_path = ["./", "../", ".\\", "..\\"].iter().any(|start| name.starts_with(start))
        || Path::new(name).is_absolute();
    let may_be_date =
        MONTHS.iter().any(|month| lower.starts_with(month)) && lower.ends_with(char::is_numeric);
    is_path || (name.starts_with(char::is_alphabetic) && !may_be_date && lower != "true" && lower != "false")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_generations_rules_are_given_labels() {
        let named = |text: &str| labelled(&Rule::from_rulestring(text).unwrap());
        assert_eq!(named("345/2/4"), "B2/S345/C4");
        assert_eq!(named("MAPAB/D/g"), "MAPAB/D/g");
    }
}
