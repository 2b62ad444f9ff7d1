//! Runs a walk for one cell. `shaders/step/walk.wgsl` does the same on the GPU, turn for turn.

use super::*;
use crate::field::CENTRE;
use crate::rule::table::LinkAnswer;

/// What the instructions so far have marked.
#[derive(Clone, Copy)]
struct Memory {
    answer: u32,
    probe: u32,
    saved: u32,
}

/// The slots whose state passes a test, with one bit for each.
fn slots(cells: &Neighbourhood, passes: impl Fn(u32) -> bool) -> u32 {
    (0..).zip(cells).fold(0, |slots, (slot, &state)| slots | u32::from(passes(state.into())) << slot)
}

fn holds(mask: &[u32], state: u32) -> bool {
    mask[state as usize / 32] >> (state % 32) & 1 == 1
}

pub(super) fn walk(table: &[u32], cells: &Neighbourhood) -> u32 {
    const HERE: u32 = CENTRE as u32;
    let word = |at: u32| table[at as usize];
    let state_at = |slot: u32| u32::from(cells[slot as usize]);
    let link_states = &table[WALK_LINKS as usize..];
    let links = slots(cells, |state| holds(link_states, state));
    let mirrors = slots(cells, |state| state == word(WALK_MIRROR));

    let mut at = word(WALK_ENTRIES + state_at(HERE));
    let (mut first_instruction, mut start, mut taken) = (at, 0, 0);
    let mut before = Memory { answer: 0, probe: HERE, saved: HERE };
    let mut memory = before;
    for _ in 0..WALK_MOST_TURNS {
        let flags = word(at + WALK_FLAGS);
        let has = |flag: u32| flags & flag != 0;
        let mut accepted = slots(cells, |state| holds(&table[at as usize..], state));
        if has(WALK_SAME | WALK_DIFFERENT) {
            accepted &= slots(cells, |state| (state == state_at(memory.saved)) == has(WALK_SAME));
        }
        let deferred =
            if has(WALK_DEFERS_ON_MIRROR) { mirrors } else { links * u32::from(has(WALK_DEFERS_ON_LINK)) };
        let stops = accepted | deferred;

        let is_first_slot = taken == 0;
        let slot = if has(WALK_ON_RING) {
            // How many slots lie before the next one that stops the term, going round the ring from `start`.
            let gap = ((((stops & 0xff) * 0x101) >> start & 0xff) >> taken | 0x100).trailing_zeros();
            // A term that opens its condition need not be tried from a start at which it fails.
            let moves_start = is_first_slot && !has(WALK_SKIPS);
            let is_found =
                if moves_start { start + gap < 8 } else { gap == 0 || (gap < 8 && has(WALK_SKIPS)) };
            *(if moves_start { &mut start } else { &mut taken }) += gap;
            taken += 1;
            is_found.then_some((start + taken - 1) % 8)
        } else {
            let marked = if has(WALK_ON_PROBE) { memory.probe } else { memory.saved };
            Some(if has(WALK_ON_PROBE | WALK_ON_SAVED) { marked } else { HERE })
                .filter(|slot| stops >> slot & 1 == 1)
        };

        let next = match slot {
            Some(slot) if deferred >> slot & 1 == 1 => break,
            Some(slot) => {
                if has(WALK_BEGINS_RULE) {
                    memory = Memory { answer: flags & WALK_ANSWER_BITS, probe: HERE, saved: HERE };
                } else if has(WALK_LINK_BITS) && (links >> slot & 1 == 1 || !has(WALK_NEEDS_LINK)) {
                    memory.answer =
                        memory.answer & !WALK_LINK_BITS | flags & WALK_LINK_BITS | slot << Answer::SLOT_SHIFT;
                }
                if has(WALK_MARKS_STATE) {
                    memory.answer = memory.answer & !WALK_STATE_BITS | state_at(slot);
                }
                memory.probe = if has(WALK_MARKS_PROBE) { slot } else { memory.probe };
                memory.saved = if has(WALK_MARKS_SAVED) { slot } else { memory.saved };
                if !has(WALK_ENDS_CONDITION) {
                    at += WALK_INSTRUCTION_WORDS;
                    continue;
                }
                before = memory;
                word(at + WALK_IF_MATCHED)
            }
            None if !is_first_slot && start < 7 => {
                (at, start, taken, memory) = (first_instruction, start + 1, 0, before);
                continue;
            }
            None => word(at + WALK_IF_NONE),
        };
        if next == WALK_DONE {
            return finished(before.answer, link_states, links >> HERE == 1);
        }
        (at, first_instruction, start, taken, memory) = (next, next, 0, 0, before);
    }
    Answer::Defer.to_word()
}

/// Clears the answer's link if its state carries none, or if it keeps a link that the cell did not have.
fn finished(word: u32, link_states: &[u32], had_link: bool) -> u32 {
    match Answer::from_word(word) {
        Answer::Becomes { state, link }
            if !holds(link_states, state.into()) || (link == LinkAnswer::Keep && !had_link) =>
        {
            Answer::state(state).to_word()
        }
        _ => word,
    }
}
