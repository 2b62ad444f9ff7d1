//! From rules to a table: a diagram if one can be had within a budget, and otherwise a walk.
//!
//! The diagram comes from running the match on all neighbourhoods at once: each step becomes a decision, whose
//! arms are the diagrams of all that follows it.

mod forest;
#[cfg(test)]
mod tests;

use forest::{Forest, Hole, Tree, members};
use rustc_hash::FxHashMap;

use super::RulesFile;
use super::lower::{self, ALL};
use crate::field::CENTRE;
use crate::rule::table::walk::Walk;
use crate::rule::table::walk::steps::{Defers, LinkMark, LocalRule, LocalRules, Mask, Step, Subject};
use crate::rule::table::{Answer, Budget, Diagram, LinkAnswer, Table};

/// In edges handled. Spending it all takes a fraction of a second and under 100 MiB.
pub(super) const BUDGET: usize = 1_000_000;

/// The compiler recurses over a rule's steps, so a file with a longer rule than this gets a walk.
const MOST_STEPS: usize = 64;

const HERE: u8 = CENTRE as u8;

/// A table that is right for neighbourhoods of `states`.
pub(super) fn table(rules_file: &RulesFile, states: Mask, budget: usize) -> Table {
    let local = lower::rules(rules_file);
    diagram(&local, Forest::new(states, Budget(budget)))
        .map_or_else(|| Table::Walk(Walk::new(&local)), Table::Diagram)
}

fn diagram(local: &LocalRules, mut forest: Forest) -> Option<Diagram> {
    let mut root = Hole::NextRule.tree();
    for rule in &local.rules {
        if rule.steps().count() > MOST_STEPS {
            return None;
        }
        let link = match rule.answer {
            Answer::Becomes { link, .. } => link,
            Answer::Defer => LinkAnswer::Zero,
        };
        let memory = Memory { probe: HERE, saved: HERE, state: None, link };
        let mut compiler = Compiler { forest: &mut forest, local, rule, done: FxHashMap::default() };
        let tree = compiler.condition(0, memory)?;
        root = forest.fill(root, Hole::NextRule, tree)?;
    }
    forest.finish(root)
}

/// The places that steps have marked.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Memory {
    probe: u8,
    saved: u8,
    /// The place whose state is the new state, and the states that it can be in.
    state: Option<(u8, Mask)>,
    link: LinkAnswer,
}

/// How far a match has come.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Progress {
    condition: usize,
    step: usize,
    start: u8,
    /// Places of the ring that this start has used.
    taken: u8,
    memory: Memory,
}

/// Makes the tree of one rule.
struct Compiler<'a> {
    forest: &'a mut Forest,
    local: &'a LocalRules,
    rule: &'a LocalRule,
    done: FxHashMap<Progress, Tree>,
}

impl Compiler<'_> {
    /// The rule from this condition on.
    fn condition(&mut self, index: usize, memory: Memory) -> Option<Tree> {
        let Some(condition) = self.rule.conditions.get(index) else { return self.answer(memory) };
        let starts = if condition.steps.iter().any(|step| step.subject == Subject::Ring) { 8 } else { 1 };
        let mut tree = Hole::NextStart.tree();
        for start in 0..starts {
            if self.forest.has(tree, Hole::NextStart) {
                let attempt = self.rest(Progress { condition: index, step: 0, start, taken: 0, memory })?;
                tree = self.forest.fill(tree, Hole::NextStart, attempt)?;
            }
        }
        let unmatched =
            if condition.negated { self.condition(index + 1, memory)? } else { Hole::NextRule.tree() };
        self.forest.fill(tree, Hole::NextStart, unmatched)
    }

    /// The rule from this step on, with a hole where this start fails.
    fn rest(&mut self, progress: Progress) -> Option<Tree> {
        self.forest.budget.spend(1)?;
        if let Some(&tree) = self.done.get(&progress) {
            return Some(tree);
        }
        self.forest.budget.spend(size_of::<Progress>() / size_of::<Mask>())?;
        let condition = &self.rule.conditions[progress.condition];
        let tree = match condition.steps.get(progress.step) {
            Some(step) => self.step(step, progress)?,
            None if condition.negated => Hole::NextRule.tree(),
            None => self.condition(progress.condition + 1, progress.memory)?,
        };
        self.done.insert(progress, tree);
        Some(tree)
    }

    fn step(&mut self, step: &Step, mut progress: Progress) -> Option<Tree> {
        let place = match step.subject {
            Subject::Ring if progress.taken == 8 => return Some(Hole::NextStart.tree()),
            Subject::Ring => (progress.start + progress.taken) % 8,
            Subject::Centre => HERE,
            Subject::Probe => progress.memory.probe,
            Subject::Saved => progress.memory.saved,
        };
        progress.taken += u8::from(step.subject == Subject::Ring);
        let deferred = match step.defers {
            Defers::Never => 0,
            Defers::OnMirror => self.local.mirror,
            Defers::OnLink => self.local.links,
        };
        let states = self.forest.states;
        let accepted = step.accepts & states & !deferred;

        let mut arms = vec![(deferred, self.forest.leaf(Answer::Defer))];
        for (class, is_link) in [(accepted & self.local.links, true), (accepted & !self.local.links, false)] {
            if class != 0 {
                let memory = marked(progress.memory, step, place, is_link);
                arms.push((class, self.rest(Progress { step: progress.step + 1, memory, ..progress })?));
            }
        }
        let refused = if step.skips { self.rest(progress)? } else { Hole::NextStart.tree() };
        // The decision if, of the accepted states, only `passing` match.
        let mut decide = |passing: Mask| {
            let failing = ALL & !deferred & !(accepted & passing);
            let arms = arms.iter().map(|&(class, tree)| (class & (passing | deferred), tree));
            self.forest.switch(place, arms.chain([(failing, refused)]).collect())
        };
        let Some(equal) = step.equals_saved else { return decide(ALL) };
        let by_saved = members(states)
            .map(|state| Some((1 << state, decide(if equal { 1 << state } else { !(1 << state) })?)));
        let by_saved = by_saved.collect::<Option<_>>()?;
        self.forest.switch(progress.memory.saved, by_saved)
    }

    fn answer(&mut self, memory: Memory) -> Option<Tree> {
        let Answer::Becomes { state: written, .. } = self.rule.answer else {
            return Some(self.forest.leaf(Answer::Defer));
        };
        let Some((place, states)) = memory.state else { return self.becomes(written, memory.link) };
        let mut arms = Vec::new();
        for state in members(states & self.forest.states) {
            arms.push((1 << state, self.becomes(state, memory.link)?));
        }
        // No other state gets this far, so those may lead anywhere.
        arms.first_mut()?.0 |= ALL & !states;
        self.forest.switch(place, arms)
    }

    fn becomes(&mut self, state: u8, link: LinkAnswer) -> Option<Tree> {
        let links = self.local.links;
        let unlinked = self.forest.leaf(Answer::state(state));
        if links >> state & 1 == 0 {
            return Some(unlinked);
        }
        let linked = self.forest.leaf(Answer::Becomes { state, link });
        match link {
            LinkAnswer::Keep => self.forest.switch(HERE, vec![(links, linked), (ALL & !links, unlinked)]),
            _ => Some(linked),
        }
    }
}

fn marked(memory: Memory, step: &Step, place: u8, is_link: bool) -> Memory {
    let marks = step.marks;
    let link = marks.link.filter(|&mark| is_link || mark == LinkMark::AimAt);
    Memory {
        probe: if marks.probe { place } else { memory.probe },
        saved: if marks.saved { place } else { memory.saved },
        state: if marks.state { Some((place, step.accepts)) } else { memory.state },
        link: link.map_or(memory.link, |mark| mark.at(place)),
    }
}
