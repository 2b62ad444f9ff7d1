//! How a pattern that we write names its rule, so that Golly can run it.

use super::tags::own_rule_line;
use crate::rule::golly::{Equivalent, GollyRule, renamed, unique_name};
use crate::rule::{Rule, RuleInfo};

pub(in crate::format) struct WrittenRule {
    /// The name in the header, which is all that Golly reads.
    pub name: String,
    /// The rule's own name. If it is not the header's, a comment gives it.
    pub own_name: String,
    /// The `.rule` file that goes with the pattern, and defines the header's name.
    pub text: Option<String>,
}

impl WrittenRule {
    pub fn of(rule: &Rule) -> Self {
        // A rule may be named after any file, and these characters would end its name in a header.
        let ends_name = |c: char| c.is_control() || ":=#!$,;(".contains(c);
        let own_name = match rule.name().trim() {
            "" => "unnamed".into(),
            name if rule.has_text() => name.replace(ends_name, "_"),
            rulestring => rulestring.into(),
        };
        let (name, text) = match rule.family().equivalent() {
            None => (own_name.clone(), None),
            Some(Equivalent::Rulestring(rulestring)) => (rulestring, None),
            Some(Equivalent::Shipped(name)) => (name.into(), None),
            Some(Equivalent::Tree(section)) => {
                let name = unique_name(&own_name, &section);
                let text = format!("@RULE {name}\n{section}{}", colours_section(rule));
                (name, Some(text))
            }
        };
        Self { name, own_name, text }
    }

    /// The same rule, with its own `.rule` file going with the pattern.
    pub fn carrying(self, text: &str) -> Self {
        // The name after `@RULE` is one word.
        let name = self.own_name.replace(char::is_whitespace, "_");
        Self { text: Some(renamed(text, &name)), own_name: name.clone(), name }
    }

    /// The comment that gives our own name for the rule, or nothing if the header has it.
    pub fn comment(&self) -> String {
        if self.name != self.own_name { own_rule_line(&self.own_name, &self.name) } else { String::new() }
    }

    /// Whether Golly runs the rule with the algorithm whose macrocell files draw their leaves.
    pub fn has_drawn_leaves(&self) -> bool {
        GollyRule::from_rulestring(&self.name).is_ok_and(|rule| rule.state_count() == 2)
    }
}

/// The colours that the rule's own file sets.
fn colours_section(rule: &Rule) -> String {
    let lines = rule.numbered_states().into_iter().enumerate().filter_map(|(number, state)| {
        rule.family().colour(state).map(|[red, green, blue]| format!("{number} {red} {green} {blue}\n"))
    });
    let lines: String = lines.collect();
    if lines.is_empty() { lines } else { format!("@COLORS\n{lines}") }
}
