//! Laying rules out as a walk's words.

use super::local::{Instruction, LinkMark, LocalCondition, LocalRule, Mask, Subject};
use super::*;

pub(super) fn words(local: &LocalRules) -> Vec<u32> {
    // Rules that have the same base form a group. A cell begins at the first group that fits its state.
    let groups: Vec<&[LocalRule]> = local.rules.chunk_by(|one, other| one.base() == other.base()).collect();
    let mut starts = vec![WALK_ENTRIES + local.states as u32];
    for group in &groups {
        starts.push(starts[starts.len() - 1] + group.iter().map(rule_words).sum::<u32>());
    }
    let first_group = |from: usize, states: Mask| {
        (from..groups.len())
            .find(|&index| groups[index][0].base() & states != 0)
            .map_or(WALK_DONE, |index| starts[index])
    };

    let mut words = Vec::with_capacity(starts[groups.len()] as usize);
    words.extend(mask_words(local.links));
    words.push(local.mirror.trailing_zeros());
    words.extend((0..local.states).map(|state| first_group(0, 1 << state)));
    for (index, group) in groups.iter().enumerate() {
        let after_group = first_group(index + 1, group[0].base());
        for rule in *group {
            let end = words.len() as u32 + rule_words(rule);
            let next_rule = if end == starts[index + 1] { after_group } else { end };
            push_rule(&mut words, rule, next_rule, first_group(index + 1, Mask::MAX));
        }
    }
    words
}

fn rule_words(rule: &LocalRule) -> u32 {
    (rule.instructions().count() as u32 + u32::from(base_marks_link(rule))) * WALK_INSTRUCTION_WORDS
}

/// The base's flags are taken up by the rule's first answer. So if the base marks a link, that needs a second instruction.
fn base_marks_link(rule: &LocalRule) -> bool {
    rule.conditions[0].instructions[0].marks.link.is_some()
}

fn push_rule(words: &mut Vec<u32>, rule: &LocalRule, next_rule: u32, next_group: u32) {
    let end = words.len() as u32 + rule_words(rule);
    let go_on = |to: u32| if to == end { WALK_DONE } else { to };
    let base = rule.conditions[0].instructions[0];
    let state_mark = if base.marks.state { WALK_MARKS_STATE } else { 0 };
    let after_base = go_on(words.len() as u32 + WALK_INSTRUCTION_WORDS);
    words.extend(mask_words(base.accepts));
    words.extend([
        WALK_BEGINS_RULE | WALK_ENDS_CONDITION | state_mark | rule.answer.to_word(),
        next_group,
        after_base,
    ]);

    for condition in &rule.conditions[usize::from(!base_marks_link(rule))..] {
        let after = go_on(words.len() as u32 + condition.instructions.len() as u32 * WALK_INSTRUCTION_WORDS);
        let [if_none, if_matched] = if condition.negated { [after, next_rule] } else { [next_rule, after] };
        for (number, instruction) in (1..).zip(&condition.instructions) {
            let ends = if number == condition.instructions.len() { WALK_ENDS_CONDITION } else { 0 };
            words.extend(mask_words(instruction.accepts));
            words.extend([flags(instruction) | ends, if_none, if_matched]);
        }
    }
}

fn flags(instruction: &Instruction) -> u32 {
    let flags = [
        (instruction.subject == Subject::Ring, WALK_ON_RING),
        (instruction.subject == Subject::Probe, WALK_ON_PROBE),
        (instruction.subject == Subject::Saved, WALK_ON_SAVED),
        (instruction.skips, WALK_SKIPS),
        (instruction.equals_saved == Some(true), WALK_SAME),
        (instruction.equals_saved == Some(false), WALK_DIFFERENT),
        (instruction.defers == Defers::OnMirror, WALK_DEFERS_ON_MIRROR),
        (instruction.defers == Defers::OnLink, WALK_DEFERS_ON_LINK),
        (instruction.marks.probe, WALK_MARKS_PROBE),
        (instruction.marks.saved, WALK_MARKS_SAVED),
        (instruction.marks.state, WALK_MARKS_STATE),
        (instruction.marks.link.is_some_and(|mark| mark != LinkMark::AimAt), WALK_NEEDS_LINK),
    ];
    let link =
        instruction.marks.link.map_or(0, |mark| Answer::Becomes { state: 0, link: mark.at(0) }.to_word());
    flags.into_iter().filter(|&(is_set, _)| is_set).fold(link, |all, (_, flag)| all | flag)
}

fn mask_words(mask: Mask) -> [u32; 4] {
    [0, 32, 64, 96].map(|shift| (mask >> shift) as u32)
}

/// The most turns of the walk's loop that any neighbourhood can take.
pub(super) fn most_turns(local: &LocalRules) -> u32 {
    let mut turns = vec![0; local.states];
    for group in local.rules.chunk_by(|one, other| one.base() == other.base()) {
        let own: u32 = group.iter().map(rule_turns).sum();
        for (state, turns) in turns.iter_mut().enumerate() {
            *turns += if group[0].base() >> state & 1 == 1 { own } else { 1 };
        }
    }
    turns.into_iter().max().unwrap_or(0)
}

fn rule_turns(rule: &LocalRule) -> u32 {
    u32::from(base_marks_link(rule)) + rule.conditions.iter().map(condition_turns).sum::<u32>()
}

/// A condition is tried from all eight starts only if an instruction can fail after a slot of the ring has been taken.
fn condition_turns(condition: &LocalCondition) -> u32 {
    let can_restart =
        condition.instructions.iter().rev().skip(1).any(|instruction| instruction.subject == Subject::Ring);
    condition.instructions.len() as u32 * if can_restart { 8 } else { 1 }
}
