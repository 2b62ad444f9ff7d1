//! Lowers the rules as they are written to [`LocalRules`], which defer wherever a link would have to be followed.

use super::syntax::{Clause, Condition, Effect, Hold, NewLink, NewState, Pattern, Piece, Reach, Term, Test};
use super::{RulesFile, STATES};
use crate::field::StateSet;
use crate::rule::table::walk::local::{
    Defers, Instruction, LinkMark, LocalCondition, LocalRule, LocalRules, Marks, Mask, Subject,
};
use crate::rule::table::{Answer, LinkAnswer};

pub(super) const ALL: Mask = (1 << STATES) - 1;

pub(super) fn mask(states: StateSet) -> Mask {
    states.iter().take_while(|&state| usize::from(state) < STATES).fold(0, |mask, state| mask | 1 << state)
}

/// A reason why a rule may need more than a cell's neighbourhood.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Need {
    Chain,
    Mirror,
    Wormhole,
}

pub(super) fn needs(rule: &LocalRule) -> Vec<Need> {
    let defers = |kind| rule.instructions().any(|instruction| instruction.defers == kind);
    let needs = [
        (defers(Defers::OnLink), Need::Chain),
        (defers(Defers::OnMirror), Need::Mirror),
        (rule.answer == Answer::Defer, Need::Wormhole),
    ];
    needs.into_iter().filter_map(|(applies, need)| applies.then_some(need)).collect()
}

pub(super) fn rules(rules_file: &RulesFile) -> LocalRules {
    let lowering = Lowering::new(rules_file);
    let stay =
        lowering.parts(Pattern::Any, &[], Effect::Become { state: NewState::Kept, link: NewLink::Kept });
    let rules = rules_file.clauses.iter().map(|clause| lowering.rule(clause)).chain([stay]).collect();
    LocalRules { rules, states: STATES, links: lowering.links, mirror: lowering.mirror }
}

/// A condition's index, and an instruction's within it.
type InstructionIndex = (usize, usize);

const BASE: InstructionIndex = (0, 0);

/// The instruction that each of a match's memories comes from.
#[derive(Clone, Copy, Default)]
struct Sources {
    probe: InstructionIndex,
    saved: InstructionIndex,
    of_set: [InstructionIndex; 10],
    /// The last hold, and the probe at that point.
    held: Option<(Hold, InstructionIndex)>,
}

/// A rule's instructions so far, in one list for each condition.
struct Draft {
    instructions: Vec<Vec<Instruction>>,
    sources: Sources,
    /// The instructions that read a cell, other than those of negated conditions.
    readers: Vec<InstructionIndex>,
}

impl Draft {
    fn instruction(&mut self, (condition, instruction): InstructionIndex) -> &mut Instruction {
        &mut self.instructions[condition][instruction]
    }
}

pub(super) struct Lowering {
    sets: [Mask; 10],
    links: Mask,
    mirror: Mask,
}

impl Lowering {
    pub fn new(rules_file: &RulesFile) -> Self {
        let settings = &rules_file.settings;
        Self {
            sets: settings.sets.map(|set| set.map_or(0, mask)),
            links: mask(settings.links),
            mirror: settings.mirror.map_or(0, |state| 1 << state),
        }
    }

    pub fn rule(&self, clause: &Clause) -> LocalRule {
        self.parts(clause.base, &clause.conditions, clause.effect)
    }

    fn parts(&self, base: Pattern, conditions: &[Condition], effect: Effect) -> LocalRule {
        let base =
            Instruction { subject: Subject::Centre, accepts: self.mask(base), ..Instruction::default() };
        let mut draft =
            Draft { instructions: vec![vec![base]], sources: Sources::default(), readers: Vec::new() };
        for condition in conditions {
            let (sources, readers) = (draft.sources, draft.readers.len());
            draft.instructions.push(Vec::new());
            for piece in &condition.pieces {
                match piece {
                    Piece::Hold(hold) => draft.sources.held = Some((*hold, draft.sources.probe)),
                    Piece::Term(term) => self.add_term(&mut draft, term),
                }
            }
            if condition.negated {
                draft.sources = sources;
                draft.readers.truncate(readers);
            }
        }
        let answer = self.mark_effect(&mut draft, effect);
        draft.instructions.iter_mut().flatten().for_each(drop_needless_deferral);
        let negations = [false].into_iter().chain(conditions.iter().map(|condition| condition.negated));
        let conditions = negations
            .zip(draft.instructions)
            .map(|(negated, instructions)| LocalCondition { negated, instructions: instructions.into() });
        LocalRule { conditions: conditions.collect(), answer }
    }

    fn mask(&self, pattern: Pattern) -> Mask {
        match pattern {
            Pattern::State(state) => 1 << state,
            Pattern::Set(number) => self.sets[usize::from(number)],
            Pattern::Any => ALL,
        }
    }

    fn add_term(&self, draft: &mut Draft, term: &Term) {
        let Sources { probe, saved, .. } = draft.sources;
        let mut instruction = Instruction { skips: term.skips, ..Instruction::default() };
        // The states that the slot under test may be in.
        let mut possible = ALL;
        match term.reach {
            Reach::Ring | Reach::RingLink => {}
            Reach::BaseLink => {
                (instruction.subject, possible) = (Subject::Centre, draft.instruction(BASE).accepts)
            }
            Reach::ProbeLink => {
                draft.instruction(probe).marks.probe = true;
                (instruction.subject, possible) = (Subject::Probe, draft.instruction(probe).accepts);
            }
            Reach::Saved => instruction.subject = Subject::Saved,
        }
        if matches!(term.reach, Reach::Ring | Reach::Saved) {
            (instruction.accepts, instruction.equals_saved) = match term.test {
                Test::Is(pattern) if term.negated => (ALL & !self.mask(pattern), None),
                Test::Is(pattern) => (self.mask(pattern), None),
                Test::IsSaved => (ALL, Some(!term.negated)),
            };
            if instruction.subject == Subject::Saved || instruction.equals_saved.is_some() {
                draft.instruction(saved).marks.saved = true;
            }
            if term.reach == Reach::Ring && self.mirror != 0 && term.limits.mirrors != Some(0) {
                instruction.defers = Defers::OnMirror;
            }
        } else {
            // A chain that has no link to follow fails.
            instruction.accepts = if term.negated { ALL } else { 0 };
            instruction.defers = if possible & self.links == 0 { Defers::Never } else { Defers::OnLink };
        }

        let condition = draft.instructions.len() - 1;
        let index = (condition, draft.instructions[condition].len());
        draft.instructions[condition].push(instruction);
        if !term.negated && term.reach != Reach::Saved {
            draft.readers.push(index);
            draft.sources.probe = index;
            match term.test {
                Test::Is(Pattern::Any) => draft.sources.saved = index,
                Test::Is(Pattern::Set(number)) => draft.sources.of_set[usize::from(number)] = index,
                Test::Is(Pattern::State(_)) | Test::IsSaved => {}
            }
        }
    }

    /// Marks the instructions that the new state and link come from, and gives the answer that they start from.
    fn mark_effect(&self, draft: &mut Draft, effect: Effect) -> Answer {
        let Effect::Become { state, link } = effect else { return Answer::Defer };
        let sources = draft.sources;
        let (source, written) = match state {
            NewState::Written(Pattern::State(state)) => (None, state),
            NewState::Written(Pattern::Set(number)) => (Some(sources.of_set[usize::from(number)]), 0),
            NewState::Written(Pattern::Any) => (Some(sources.saved), 0),
            NewState::OfProbe => (Some(sources.probe), 0),
            NewState::Kept => (Some(BASE), 0),
        };
        let new_states = source.map_or(1 << written, |source| {
            draft.instruction(source).marks.state = true;
            draft.instruction(source).accepts
        });
        if new_states & self.links == 0 {
            return Answer::state(written);
        }
        let (marked, mark, unmarked) = match (link, sources.held) {
            (NewLink::Kept, _) => return Answer::Becomes { state: written, link: LinkAnswer::Keep },
            (NewLink::Sum, _) => (draft.readers.clone(), LinkMark::Add, LinkAnswer::Keep),
            (NewLink::AtProbe, _) => (vec![sources.probe], LinkMark::AimAt, LinkAnswer::Zero),
            (NewLink::Plain, Some((Hold::Probe, probe))) => (vec![probe], LinkMark::AimAt, LinkAnswer::Zero),
            (NewLink::Plain, Some((Hold::Target, probe))) => {
                (vec![probe], LinkMark::AimThrough, LinkAnswer::Zero)
            }
            (NewLink::Plain, None) => (draft.readers.clone(), LinkMark::AimThrough, LinkAnswer::Keep),
        };
        for index in marked.into_iter().filter(|&index| (index, mark) != (BASE, LinkMark::AimAt)) {
            draft.instruction(index).marks.link = Some(mark);
        }
        Answer::Becomes { state: written, link: unmarked }
    }
}

/// An instruction that accepts any state and remembers nothing need not know what a mirror shows.
fn drop_needless_deferral(instruction: &mut Instruction) {
    let is_blind = instruction.accepts == ALL
        && instruction.equals_saved.is_none()
        && instruction.marks == Marks::default();
    if is_blind && instruction.defers == Defers::OnMirror {
        instruction.defers = Defers::Never;
    }
}
