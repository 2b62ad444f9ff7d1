//! The twin of `shaders/step/walk.wgsl`.

use super::*;
use crate::field::CENTRE;
use crate::rule::table::LinkAnswer;

/// What the steps so far have marked.
#[derive(Clone, Copy)]
struct Memory {
    answer: u32,
    probe: u32,
    saved: u32,
}

/// A bit for each place whose state passes.
fn places(cells: &Neighbourhood, passes: impl Fn(u32) -> bool) -> u32 {
    (0..).zip(cells).fold(0, |places, (place, &state)| places | u32::from(passes(state.into())) << place)
}

fn holds(mask: &[u32], state: u32) -> bool {
    mask[state as usize / 32] >> (state % 32) & 1 == 1
}

pub(super) fn walk(table: &[u32], cells: &Neighbourhood) -> u32 {
    const HERE: u32 = CENTRE as u32;
    let word = |at: u32| table[at as usize];
    let state_at = |place: u32| u32::from(cells[place as usize]);
    let link_states = &table[WALK_LINKS as usize..];
    let links = places(cells, |state| holds(link_states, state));
    let mirrors = places(cells, |state| state == word(WALK_MIRROR));

    let mut at = word(WALK_ENTRIES + state_at(HERE));
    let (mut first_step, mut start, mut taken) = (at, 0, 0);
    let mut before = Memory { answer: 0, probe: HERE, saved: HERE };
    let mut memory = before;
    for _ in 0..WALK_MOST_TURNS {
        let flags = word(at + WALK_FLAGS);
        let has = |flag: u32| flags & flag != 0;
        let mut accepted = places(cells, |state| holds(&table[at as usize..], state));
        if has(WALK_SAME | WALK_DIFFERENT) {
            accepted &= places(cells, |state| (state == state_at(memory.saved)) == has(WALK_SAME));
        }
        let deferred =
            if has(WALK_DEFERS_ON_MIRROR) { mirrors } else { links * u32::from(has(WALK_DEFERS_ON_LINK)) };
        let stops = accepted | deferred;

        let is_first_place = taken == 0;
        let place = if has(WALK_ON_RING) {
            let gap = ((((stops & 0xff) * 0x101) >> start & 0xff) >> taken | 0x100).trailing_zeros();
            // A term that opens its condition need not be tried from a start at which it fails.
            let moves_start = is_first_place && !has(WALK_SKIPS);
            let is_found =
                if moves_start { start + gap < 8 } else { gap == 0 || (gap < 8 && has(WALK_SKIPS)) };
            *(if moves_start { &mut start } else { &mut taken }) += gap;
            taken += 1;
            is_found.then_some((start + taken - 1) % 8)
        } else {
            let marked = if has(WALK_ON_PROBE) { memory.probe } else { memory.saved };
            Some(if has(WALK_ON_PROBE | WALK_ON_SAVED) { marked } else { HERE })
                .filter(|place| stops >> place & 1 == 1)
        };

        let next = match place {
            Some(place) if deferred >> place & 1 == 1 => break,
            Some(place) => {
                if has(WALK_BEGINS_RULE) {
                    memory = Memory { answer: flags & WALK_ANSWER_BITS, probe: HERE, saved: HERE };
                } else if has(WALK_LINK_BITS) && (links >> place & 1 == 1 || !has(WALK_NEEDS_LINK)) {
                    memory.answer = memory.answer & !WALK_LINK_BITS
                        | flags & WALK_LINK_BITS
                        | place << Answer::PLACE_SHIFT;
                }
                if has(WALK_MARKS_STATE) {
                    memory.answer = memory.answer & !WALK_STATE_BITS | state_at(place);
                }
                memory.probe = if has(WALK_MARKS_PROBE) { place } else { memory.probe };
                memory.saved = if has(WALK_MARKS_SAVED) { place } else { memory.saved };
                if !has(WALK_ENDS_CONDITION) {
                    at += WALK_STEP_WORDS;
                    continue;
                }
                before = memory;
                word(at + WALK_IF_MATCHED)
            }
            None if !is_first_place && start < 7 => {
                (at, start, taken, memory) = (first_step, start + 1, 0, before);
                continue;
            }
            None => word(at + WALK_IF_NONE),
        };
        if next == WALK_DONE {
            return finished(before.answer, link_states, links >> HERE == 1);
        }
        (at, first_step, start, taken, memory) = (next, next, 0, 0, before);
    }
    Answer::Defer.to_word()
}

/// Drops the link of a state that has none, and a link that is not there to keep.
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
