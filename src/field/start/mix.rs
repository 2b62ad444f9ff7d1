//! Soups that have a probability for each state.

use crate::error::{Error, Result};
use crate::field::StateSet;

/// What the user calls a state, and its probability.
type Share = (String, f64);

/// Decimals that add up to 1 may exceed it by their rounding errors.
const ROUNDING: f64 = 1e-9;
/// An error lists at most this many of the words for a rule's states.
const MOST_WORDS_SHOWN: usize = 30;

/// All that a rule's states can be called.
#[derive(Clone, Debug, Default)]
pub(crate) struct StateNames {
    /// The state that each number stands for.
    pub numbered: Vec<u8>,
    /// Each state's letter. It is empty unless the rule is a rules file.
    pub letters: Vec<String>,
    /// The words that the rule's file gives to some states.
    pub words: Vec<(String, u8)>,
}

/// Reads `t=0.6,F=0.1%`.
pub(super) fn parse(text: &str) -> Result<Vec<Share>> {
    let shares: Vec<_> = text.split(',').map(parse_share).collect::<Result<_>>()?;
    check(&shares).map(|()| shares)
}

fn parse_share(text: &str) -> Result<Share> {
    let share = text.split_once('=').and_then(|(name, probability)| {
        let (name, probability) = (name.trim(), probability.trim());
        let (number, whole) =
            probability.strip_suffix('%').map_or((probability, 1.0), |number| (number, 100.0));
        Some((name.to_owned(), number.trim().parse::<f64>().ok()? / whole)).filter(|_| !name.is_empty())
    });
    share.ok_or_else(|| {
        Error::input(format!(
            "`{}` is no state with a probability: write them as in `t=0.6,F=0.001`",
            text.trim()
        ))
    })
}

fn check(shares: &[Share]) -> Result<()> {
    if let Some((name, probability)) =
        shares.iter().find(|(_, probability)| !(0.0..=1.0).contains(probability))
    {
        return Err(Error::input(format!(
            "the probability of `{name}` is {probability}, which is outside 0 to 1"
        )));
    }
    let total: f64 = shares.iter().map(|&(_, probability)| probability).sum();
    if total > 1.0 + ROUNDING {
        return Err(Error::input(format!(
            "a soup's probabilities add up to {}, which is more than 1",
            total as f32
        )));
    }
    Ok(())
}

/// How many of the 2^32 hashes it takes to have this probability.
pub(super) fn threshold(probability: f64) -> u64 {
    (probability * (1u64 << 32) as f64) as u64
}

/// Each state that can occur, with the highest hash that gives it. Its hashes begin after those of the state before.
pub(super) fn limits(shares: &[Share], names: &StateNames) -> Result<Vec<(u8, u32)>> {
    check(shares)?;
    let (mut limits, mut seen) = (Vec::new(), StateSet::default());
    let (mut total, mut hashes_taken) = (0.0, 0);
    for (name, probability) in shares {
        let state = state_named(name, names)?;
        if seen.contains(state) {
            return Err(Error::input(format!("a soup has two probabilities for the state `{name}`")));
        }
        seen.insert(state);
        total += probability;
        let end = threshold(if total > 1.0 - ROUNDING { 1.0 } else { total });
        if end > std::mem::replace(&mut hashes_taken, end) {
            limits.push((state, (end - 1) as u32));
        }
    }
    Ok(limits)
}

/// A word may be in any case.
fn state_named(name: &str, StateNames { numbered, letters, words }: &StateNames) -> Result<u8> {
    let by_letter = || letters.iter().position(|letter| letter == name).map(|state| state as u8);
    let by_number = || numbered.get(name.parse::<usize>().ok()?).copied();
    let by_word = || Some(words.iter().find(|(word, _)| word.to_lowercase() == name.to_lowercase())?.1);
    by_letter().or_else(by_number).or_else(by_word).ok_or_else(|| {
        let mut choices = vec![format!("a number from 0 to {}", numbered.len() - 1)];
        choices.extend((!letters.is_empty()).then(|| "a letter".into()));
        choices.extend(words.iter().take(MOST_WORDS_SHOWN).map(|(word, _)| format!("`{word}`")));
        Error::input(format!(
            "the rule has no state `{name}` for a soup; its states go by {}",
            choices.join(", ")
        ))
    })
}
