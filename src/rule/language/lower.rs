//! From rules as written to [`LocalRules`]: steps over state masks, which defer wherever a link must be followed.

use super::syntax::{Clause, Condition, Effect, Hold, NewLink, NewState, Pattern, Piece, Reach, Term, Test};
use super::{RulesFile, STATES};
use crate::field::StateSet;
use crate::rule::table::walk::steps::{
    Defers, LinkMark, LocalCondition, LocalRule, LocalRules, Marks, Mask, Step, Subject,
};
use crate::rule::table::{Answer, LinkAnswer};

pub(super) const ALL: Mask = (1 << STATES) - 1;

pub(super) fn mask(states: StateSet) -> Mask {
    states.iter().take_while(|&state| usize::from(state) < STATES).fold(0, |mask, state| mask | 1 << state)
}

/// What a rule may need that a neighbourhood cannot tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Need {
    Chain,
    Mirror,
    Wormhole,
}

pub(super) fn needs(rule: &LocalRule) -> Vec<Need> {
    let defers = |kind| rule.steps().any(|step| step.defers == kind);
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

/// A condition's index, and a step's within it.
type StepIndex = (usize, usize);

const BASE: StepIndex = (0, 0);

/// The step that each of a match's memories comes from.
#[derive(Clone, Copy, Default)]
struct Sources {
    probe: StepIndex,
    saved: StepIndex,
    of_set: [StepIndex; 10],
    /// The last hold, and the probe at that point.
    held: Option<(Hold, StepIndex)>,
}

/// A rule's steps so far, a list for each condition.
struct Draft {
    steps: Vec<Vec<Step>>,
    sources: Sources,
    /// The steps of conditions that are not negated which read a cell.
    readers: Vec<StepIndex>,
}

impl Draft {
    fn step(&mut self, (condition, step): StepIndex) -> &mut Step {
        &mut self.steps[condition][step]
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
        let base = Step { subject: Subject::Centre, accepts: self.mask(base), ..Step::default() };
        let mut draft = Draft { steps: vec![vec![base]], sources: Sources::default(), readers: Vec::new() };
        for condition in conditions {
            let (sources, readers) = (draft.sources, draft.readers.len());
            draft.steps.push(Vec::new());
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
        draft.steps.iter_mut().flatten().for_each(drop_needless_deferral);
        let negations = [false].into_iter().chain(conditions.iter().map(|condition| condition.negated));
        let conditions = negations
            .zip(draft.steps)
            .map(|(negated, steps)| LocalCondition { negated, steps: steps.into() });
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
        let mut step = Step { skips: term.skips, ..Step::default() };
        // The states that the place under test may be in.
        let mut possible = ALL;
        match term.reach {
            Reach::Ring | Reach::RingLink => {}
            Reach::BaseLink => (step.subject, possible) = (Subject::Centre, draft.step(BASE).accepts),
            Reach::ProbeLink => {
                draft.step(probe).marks.probe = true;
                (step.subject, possible) = (Subject::Probe, draft.step(probe).accepts);
            }
            Reach::Saved => step.subject = Subject::Saved,
        }
        if matches!(term.reach, Reach::Ring | Reach::Saved) {
            (step.accepts, step.equals_saved) = match term.test {
                Test::Is(pattern) if term.negated => (ALL & !self.mask(pattern), None),
                Test::Is(pattern) => (self.mask(pattern), None),
                Test::IsSaved => (ALL, Some(!term.negated)),
            };
            if step.subject == Subject::Saved || step.equals_saved.is_some() {
                draft.step(saved).marks.saved = true;
            }
            if term.reach == Reach::Ring && self.mirror != 0 && term.limits.mirrors != Some(0) {
                step.defers = Defers::OnMirror;
            }
        } else {
            // A chain that has no link to follow fails.
            step.accepts = if term.negated { ALL } else { 0 };
            step.defers = if possible & self.links == 0 { Defers::Never } else { Defers::OnLink };
        }

        let condition = draft.steps.len() - 1;
        let index = (condition, draft.steps[condition].len());
        draft.steps[condition].push(step);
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

    /// Marks the steps that the new state and link come from, and gives the answer that they start from.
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
            draft.step(source).marks.state = true;
            draft.step(source).accepts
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
            draft.step(index).marks.link = Some(mark);
        }
        Answer::Becomes { state: written, link: unmarked }
    }
}

/// A step that takes any state and remembers nothing has no need to know what a mirror shows.
fn drop_needless_deferral(step: &mut Step) {
    let is_blind = step.accepts == ALL && step.equals_saved.is_none() && step.marks == Marks::default();
    if is_blind && step.defers == Defers::OnMirror {
        step.defers = Defers::Never;
    }
}
