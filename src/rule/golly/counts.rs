//! The notations that list counts of live neighbours, such as `B3/S23`, `345/2/4` and `B2-a/S12`.

use super::hensel::{self, Clause, MOORE};
use super::section::state_count;

const AMBIGUOUS_C: &str = "write /C before a number of states, and a small c for Hensel's letter";

/// Gives a rule's number of states, its neighbours, and its clauses for birth and for survival.
pub(super) fn parse(text: &str) -> Result<(usize, u8, [Clause; 2]), String> {
    let words: Vec<&str> = text.split_whitespace().collect();
    if words
        .windows(2)
        .any(|pair| pair[0].ends_with(char::is_numeric) && pair[1].starts_with(char::is_numeric))
    {
        return Err("write a / between its parts, not a blank".into());
    }
    let text = words.concat();
    if !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(format!(
            "a number alone could mean two things: write W{text} for Wolfram's rule, or {text}/ for counts of survival"
        ));
    }
    let before_count = text.trim_end_matches(|c: char| c.is_ascii_digit());
    if before_count.len() < text.len()
        && before_count.strip_suffix('C').is_some_and(|rest| rest.ends_with(|c: char| c.is_ascii_digit()))
    {
        return Err(AMBIGUOUS_C.into());
    }
    let lower = text.to_ascii_lowercase();
    let (body, neighbours) = match (lower.strip_suffix('v'), lower.strip_suffix('h')) {
        (Some(body), _) => (body, hensel::VON_NEUMANN),
        (_, Some(body)) => (body, hensel::HEXAGONAL),
        _ if ["life", "conway"].contains(&lower.as_str()) => ("b3/s23", MOORE),
        _ => (lower.as_str(), MOORE),
    };
    let [survival, birth, states] = parts(body)?;
    let states = states.map_or(Ok(2), state_count)?;
    let [birth, survival] = [birth, survival].map(|text| clause(text.unwrap_or(""), neighbours));
    Ok((states, neighbours, [birth?, survival?]))
}

/// The survival clause, the birth clause and the number of states. A part with no label (S, B, G or C) takes
/// the first of these roles that is still free.
fn parts(body: &str) -> Result<[Option<&str>; 3], String> {
    if body.is_empty() {
        return Err("it is empty".into());
    }
    let mut roles = [None; 3];
    let mut unlabelled = Vec::new();
    for mut piece in body.split(['/', '_']) {
        loop {
            let end = piece.match_indices(['b', 's', 'g']).find(|&(at, _)| at > 0);
            let part;
            (part, piece) = piece.split_at(end.map_or(piece.len(), |(at, _)| at));
            match ["s", "b", "gc"].iter().position(|labels| part.starts_with(|c| labels.contains(c))) {
                Some(role) if roles[role].is_some() => {
                    return Err(format!("it has {} twice", part[..1].to_ascii_uppercase()));
                }
                Some(role) => roles[role] = Some(&part[1..]),
                None => unlabelled.push(part),
            }
            if piece.is_empty() {
                break;
            }
        }
    }
    for part in unlabelled {
        *roles.iter_mut().find(|role| role.is_none()).ok_or("it has more than three parts")? = Some(part);
    }
    Ok(roles)
}

fn clause(text: &str, neighbours: u8) -> Result<Clause, String> {
    // In `345c4`, a second 4 could only be meant as a number of states.
    if let Some((_, last)) = text.rsplit_once('c')
        && last.chars().all(|c| c.is_ascii_digit())
        && last.chars().any(|count| text.matches(count).count() > 1)
    {
        return Err(AMBIGUOUS_C.into());
    }
    let mut clause = [false; 256];
    let mut characters = text.chars().peekable();
    while let Some(digit) = characters.next() {
        let count = digit.to_digit(10).ok_or_else(|| format!("{digit:?} stands where a count should"))?;
        if count > neighbours.count_ones() {
            return Err(format!("a cell has {} neighbours, not {count}", neighbours.count_ones()));
        }
        let negated = characters.next_if_eq(&'-').is_some();
        let letters: Vec<char> =
            std::iter::from_fn(|| characters.next_if(char::is_ascii_alphabetic)).collect();
        if let Some(letter) = letters.iter().find(|&&c| hensel::classes(count).all(|(known, _)| known != c)) {
            return Err(format!("`{letter}` is not one of Hensel's letters for {count} neighbours"));
        }
        if neighbours != MOORE && !letters.is_empty() {
            return Err("Hensel's letters do not go with V or H".into());
        }
        if negated && letters.is_empty() {
            return Err("a - goes before Hensel's letters, and makes no range: list each count".into());
        }
        for ring in (0..=u8::MAX).filter(|ring| ring.count_ones() == count) {
            let is_listed = || hensel::letter(ring).is_some_and(|letter| letters.contains(&letter));
            clause[usize::from(ring)] |= letters.is_empty() || is_listed() != negated;
        }
    }
    Ok(clause)
}

/// A clause's shortest spelling.
pub(super) fn spell(clause: &Clause, neighbours: u8) -> String {
    let spell_count = |count: u32| {
        let mut rings = (0..=u8::MAX).filter(|ring| ring.count_ones() == count);
        if !rings.any(|ring| clause[usize::from(ring)]) {
            return String::new();
        }
        let letters = |wanted: bool| -> String {
            let classes = hensel::classes(count).filter(|&(_, ring)| clause[usize::from(ring)] == wanted);
            classes.map(|(letter, _)| letter).collect()
        };
        match (letters(true), letters(false)) {
            (_, without) if without.is_empty() => count.to_string(),
            (with, without) if with.len() <= without.len() + 1 => format!("{count}{with}"),
            (_, without) => format!("{count}-{without}"),
        }
    };
    (0..=neighbours.count_ones()).map(spell_count).collect()
}
