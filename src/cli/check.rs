//! `pulsefield check`: a rule's errors and warnings, its table, and what in it can need the CPU.

use std::path::{Path, PathBuf};

use indicatif::{BinaryBytes, HumanCount};
use serde::Serialize;

use super::console;
use crate::error::{Error, Result};
use crate::flags::spell;
use crate::format::load::{self, Request};
use crate::rule::Rule;
use crate::rule::language::{Need, RulesFile};
use crate::rule::table::Table;
use crate::rule::table::walk::Walk;

const EXAMPLES: &str = "\
Examples:
  pulsefield check mine.rules
  pulsefield check mine.toml
  pulsefield check portal --json
  pulsefield check B36/S23";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A .rules or .rule file, a rulestring, a built-in name, or a project, pattern or snapshot to check with its rule
    rule: String,
    /// Where else to look for a rule's name
    #[arg(long, value_name = "DIR")]
    rule_path: Vec<PathBuf>,
    /// Print the findings as one JSON object
    #[arg(long)]
    json: bool,
}

/// What `--json` prints. Scripts depend on these names.
#[derive(Default, Serialize)]
struct Findings {
    ok: bool,
    errors: Vec<String>,
    warnings: Vec<String>,
    #[serde(flatten)]
    rule: Option<RuleFindings>,
}

#[derive(Serialize)]
struct RuleFindings {
    rule: String,
    family: &'static str,
    states: usize,
    /// Of a rules file.
    rules: Option<usize>,
    chance: bool,
    table: Option<TableFindings>,
    needs_cpu: bool,
    cpu_rules: Vec<CpuRule>,
    /// What can need the CPU, whichever rule applies.
    cpu_notes: Vec<String>,
}

#[derive(Serialize)]
struct TableFindings {
    kind: &'static str,
    bytes: u64,
    #[serde(skip)]
    words: String,
}

#[derive(Serialize)]
struct CpuRule {
    line: usize,
    text: String,
    reasons: Vec<&'static str>,
    #[serde(skip)]
    words: String,
}

pub(super) fn execute(args: Args) -> Result<()> {
    let found = args.find_rule();
    let findings = match &found {
        Ok(rule) => {
            Findings { ok: true, errors: Vec::new(), warnings: rule.warnings(), rule: Some(examine(rule)) }
        }
        Err(error) => {
            Findings { errors: error.problems().into_iter().map(spell).collect(), ..Findings::default() }
        }
    };
    if args.json {
        console::print(serde_json::to_string(&findings).map_err(|cause| Error::run(cause.to_string()))?)?;
    } else if let Some(rule) = &findings.rule {
        findings.warnings.iter().for_each(|warning| console::note(format_args!("{warning}\n")));
        console::print(in_words(rule, findings.warnings.len()))?;
    }
    found.map(drop)
}

impl Args {
    /// A file that holds cells is loaded as `run` would load it, so that its own errors are found too.
    fn find_rule(&self) -> Result<Rule> {
        match load::find_rule(&self.rule, &self.rule_path) {
            Err(_) if load::holds_cells(Path::new(&self.rule)) => {
                let (input, rule_paths) = (Some(PathBuf::from(&self.rule)), self.rule_path.clone());
                Ok(load::load(&Request { input, rule_paths, ..Request::default() })?.setup.rule)
            }
            found => Ok(found?.0),
        }
    }
}

fn examine(rule: &Rule) -> RuleFindings {
    let rules_file = rule.as_rules_file().map(|rules_file| &**rules_file);
    let (cpu_rules, cpu_notes) = (rules_file.map(cpu_rules).unwrap_or_default(), cpu_notes(rule));
    RuleFindings {
        rule: rule.name().into(),
        family: rule.family_name(),
        states: rules_file.map_or(rule.state_count(), |rules_file| rules_file.named_states().iter().count()),
        rules: rules_file.map(|rules_file| rules_file.clauses().len()),
        chance: rule.has_chance(),
        table: rule.table().map(table),
        needs_cpu: !cpu_rules.is_empty() || !cpu_notes.is_empty(),
        cpu_rules,
        cpu_notes,
    }
}

fn table(table: &Table) -> TableFindings {
    let (kind, entries, words) = match table {
        Table::Diagram(diagram) => {
            let nodes = counted(diagram.nodes.len() + diagram.draws.len(), "node");
            ("diagram", diagram.entries(), format!("a decision diagram of {nodes}"))
        }
        Table::Walk(walk) => {
            let turns = counted(walk.cost() as usize, "test");
            ("walk", walk.words().len(), format!("a walk through the rules, of at most {turns} per cell"))
        }
    };
    TableFindings { kind, bytes: (entries * size_of::<u32>()) as u64, words }
}

fn cpu_rules(rules_file: &RulesFile) -> Vec<CpuRule> {
    let mut rules = Vec::new();
    for (clause, needs) in rules_file.needs().filter(|(_, needs)| !needs.is_empty()) {
        let name_and_words = |need| match need {
            Need::Chain => ("chain", "follows a chain, where it finds a link"),
            Need::Mirror => ("mirror", "reads through a mirror, where it finds one"),
            Need::Wormhole => ("wormhole", "opens a wormhole, where it matches"),
        };
        let (reasons, words): (_, Vec<_>) = needs.into_iter().map(name_and_words).unzip();
        rules.push(CpuRule {
            line: clause.line,
            text: rules_file.quote(&clause.span),
            reasons,
            words: words.join("; "),
        });
    }
    rules.sort_by_key(|rule| rule.line);
    rules
}

fn cpu_notes(rule: &Rule) -> Vec<String> {
    let mut notes = Vec::new();
    if rule.wormhole_states().is_some() {
        notes.push("the ends of wormholes, and the cells beside the open ones".into());
        if !rule.link_states().is_empty() {
            notes.push("a cell that computes its link from one that goes through a wormhole".into());
        }
    }
    match (rule, rule.table()) {
        (_, Some(Table::Walk(walk))) if walk.can_run_out() => {
            notes.push(format!(
                "a cell that has found no rule after {}",
                counted(Walk::TURN_LIMIT as usize, "test")
            ));
        }
        (Rule::Golly(_), Some(table)) if table.can_defer() => {
            notes.push("the neighbourhoods that the table had no room for".into());
        }
        _ => {}
    }
    notes
}

fn in_words(findings: &RuleFindings, warnings: usize) -> String {
    let rules = findings.rules.map(|rules| counted(rules, "rule") + ", ").unwrap_or_default();
    let states = counted(findings.states, "state");
    let mut lines =
        vec![format!("{}: {rules}{states}, no errors, {}", findings.rule, counted(warnings, "warning"))];
    lines.push(match &findings.table {
        Some(table) => format!("Table: {} ({})", table.words, BinaryBytes(table.bytes)),
        None => "Table: none, since this rule has kernels of its own".into(),
    });
    if findings.chance {
        lines.push("It has chance, so its runs depend on --seed.".into());
    }
    lines.push(
        if findings.needs_cpu { "These can need the CPU:" } else { "Every cell runs on the GPU." }.into(),
    );
    lines.extend(
        findings.cpu_rules.iter().map(|rule| format!("  line {}: `{}` {}", rule.line, rule.text, rule.words)),
    );
    lines.extend(findings.cpu_notes.iter().map(|note| format!("  {note}")));
    lines.join("\n")
}

fn counted(count: usize, noun: &str) -> String {
    match count {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{} {noun}s", HumanCount(count as u64)),
    }
}
