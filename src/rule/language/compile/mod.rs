//! From rules to a table: a diagram if one can be built within a budget, and otherwise a walk.
//!
//! The diagram comes from running the match on all neighbourhoods at once: each instruction becomes a decision
//! on one slot, and each arm of that decision is the diagram of the rest of the match.

mod forest;
#[cfg(test)]
mod tests;

use forest::{Forest, Hole, Tree, members};
use rustc_hash::FxHashMap;

use super::RulesFile;
use super::lower::{self, ALL};
use crate::field::CENTRE;
use crate::rule::table::walk::Walk;
use crate::rule::table::walk::local::{Defers, Instruction, LinkMark, LocalRule, LocalRules, Mask, Subject};
use crate::rule::table::{Answer, Budget, Diagram, LinkAnswer, Table};

/// The work allowed, counted in edges handled. Spending it all takes a fraction of a second and under 100 MiB.
pub(super) const BUDGET: usize = 1_000_000;

/// The compiler recurses over a rule's instructions, so a file with a longer rule than this gets a walk.
const MOST_INSTRUCTIONS: usize = 64;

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
        if rule.instructions().count() > MOST_INSTRUCTIONS {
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

/// The slots that instructions have marked.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Memory {
    probe: u8,
    saved: u8,
    /// The slot whose state is the new state, and the states that it can be in.
    state: Option<(u8, Mask)>,
    link: LinkAnswer,
}

/// How far a match has come.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Progress {
    condition: usize,
    instruction: usize,
    start: u8,
    /// Slots of the ring that this start has used.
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
        let starts = if condition.instructions.iter().any(|instruction| instruction.subject == Subject::Ring)
        {
            8
        } else {
            1
        };
        let mut tree = Hole::NextStart.tree();
        for start in 0..starts {
            if self.forest.has(tree, Hole::NextStart) {
                let attempt =
                    self.rest(Progress { condition: index, instruction: 0, start, taken: 0, memory })?;
                tree = self.forest.fill(tree, Hole::NextStart, attempt)?;
            }
        }
        let unmatched =
            if condition.negated { self.condition(index + 1, memory)? } else { Hole::NextRule.tree() };
        self.forest.fill(tree, Hole::NextStart, unmatched)
    }

    /// The rule from this instruction on, with a hole where this start fails.
    fn rest(&mut self, progress: Progress) -> Option<Tree> {
        self.forest.budget.spend(1)?;
        if let Some(&tree) = self.done.get(&progress) {
            return Some(tree);
        }
        self.forest.budget.spend(size_of::<Progress>() / size_of::<Mask>())?;
        let condition = &self.rule.conditions[progress.condition];
        let tree = match condition.instructions.get(progress.instruction) {
            Some(instruction) => self.instruction(instruction, progress)?,
            None if condition.negated => Hole::NextRule.tree(),
            None => self.condition(progress.condition + 1, progress.memory)?,
        };
        self.done.insert(progress, tree);
        Some(tree)
    }

    fn instruction(&mut self, instruction: &Instruction, mut progress: Progress) -> Option<Tree> {
        let slot = match instruction.subject {
            Subject::Ring if progress.taken == 8 => return Some(Hole::NextStart.tree()),
            Subject::Ring => (progress.start + progress.taken) % 8,
            Subject::Centre => HERE,
            Subject::Probe => progress.memory.probe,
            Subject::Saved => progress.memory.saved,
        };
        progress.taken += u8::from(instruction.subject == Subject::Ring);
        let deferred = match instruction.defers {
            Defers::Never => 0,
            Defers::OnMirror => self.local.mirror,
            Defers::OnLink => self.local.links,
        };
        let states = self.forest.states;
        let accepted = instruction.accepts & states & !deferred;

        let mut arms = vec![(deferred, self.forest.leaf(Answer::Defer))];
        for (class, is_link) in [(accepted & self.local.links, true), (accepted & !self.local.links, false)] {
            if class != 0 {
                let memory = marked(progress.memory, instruction, slot, is_link);
                arms.push((
                    class,
                    self.rest(Progress { instruction: progress.instruction + 1, memory, ..progress })?,
                ));
            }
        }
        let refused = if instruction.skips { self.rest(progress)? } else { Hole::NextStart.tree() };
        // Builds the decision for the case in which an accepted state must also be among `passing`.
        let mut decide = |passing: Mask| {
            let failing = ALL & !deferred & !(accepted & passing);
            let arms = arms.iter().map(|&(class, tree)| (class & (passing | deferred), tree));
            self.forest.switch(slot, arms.chain([(failing, refused)]).collect())
        };
        let Some(equal) = instruction.equals_saved else { return decide(ALL) };
        let by_saved = members(states)
            .map(|state| Some((1 << state, decide(if equal { 1 << state } else { !(1 << state) })?)));
        let by_saved = by_saved.collect::<Option<_>>()?;
        self.forest.switch(progress.memory.saved, by_saved)
    }

    fn answer(&mut self, memory: Memory) -> Option<Tree> {
        let Answer::Becomes { state: written, .. } = self.rule.answer else {
            return Some(self.forest.leaf(Answer::Defer));
        };
        let Some((slot, states)) = memory.state else { return self.becomes(written, memory.link) };
        let mut arms = Vec::new();
        for state in members(states & self.forest.states) {
            arms.push((1 << state, self.becomes(state, memory.link)?));
        }
        // No other state gets this far, so those may lead anywhere.
        arms.first_mut()?.0 |= ALL & !states;
        self.forest.switch(slot, arms)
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

fn marked(memory: Memory, instruction: &Instruction, slot: u8, is_link: bool) -> Memory {
    let marks = instruction.marks;
    let link = marks.link.filter(|&mark| is_link || mark == LinkMark::AimAt);
    Memory {
        probe: if marks.probe { slot } else { memory.probe },
        saved: if marks.saved { slot } else { memory.saved },
        state: if marks.state { Some((slot, instruction.accepts)) } else { memory.state },
        link: link.map_or(memory.link, |mark| mark.at(slot)),
    }
}
