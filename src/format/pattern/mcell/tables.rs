//! The games of MCell that no rulestring can express, written as `@TABLE` sections.

use std::ops::Range;

use super::fields::{Fields, MAX_STATES, number};
use crate::rule::golly::SELF_BEYOND_EDGES;

pub(super) struct Table {
    pub states: usize,
    pub section: String,
}

impl Table {
    fn new(states: usize, neighbours: usize, symmetry: &str) -> Self {
        let shape = if neighbours == 8 { "Moore" } else { "vonNeumann" };
        Self {
            states,
            section: format!("@TABLE\nn_states:{states}\nneighborhood:{shape}\nsymmetries:{symmetry}\n"),
        }
    }

    /// Defines a variable for each neighbour, since one that is used twice in a line would be bound.
    fn define(&mut self, name: &str, neighbours: usize, holds: impl Fn(usize) -> bool) {
        let values: Vec<_> =
            (0..self.states).filter(|&state| holds(state)).map(|state| state.to_string()).collect();
        let values = values.join(",");
        self.section.extend(variables(name, 0..neighbours).map(|name| format!("var {name}={{{values}}}\n")));
    }

    fn add(&mut self, centre: usize, ring: impl Iterator<Item = String>, next: usize) {
        if next != centre {
            self.section += &format!("{centre},{},{next}\n", ring.collect::<Vec<_>>().join(","));
        }
    }
}

fn variables(name: &str, numbers: Range<usize>) -> impl Iterator<Item = String> {
    numbers.map(move |number| format!("{name}{number}"))
}

/// Three numbers say whether the neighbourhood is Moore's (1) or von Neumann's (2), whether the cell counts itself,
/// and whether all odd states fire or only state 1. Then each state has a row: its next state for 0 to 9 firing
/// cells. Zeros at the end are left out.
pub(super) fn rules_table(fields: Fields, colours: usize) -> Result<Table, String> {
    const ROW: usize = 10;
    let numbers: Vec<usize> =
        fields.all().map(|field| Ok(number(field)?.max(0) as usize)).collect::<Result<_, String>>()?;
    let &[shape, counts_itself, odd_states_fire, ref rows @ ..] = &numbers[..] else {
        return Err("it needs three settings, and then the table".into());
    };
    let highest = rows.iter().copied().max().unwrap_or(0);
    let states = rows.len().div_ceil(ROW).max(highest + 1).max(colours.clamp(2, MAX_STATES));
    if states > MAX_STATES {
        return Err(format!("it is past the limit of {MAX_STATES} states"));
    }
    let fires = |state: usize| state == 1 || (odd_states_fire == 1 && state % 2 == 1);
    let neighbours = if shape == 2 { 4 } else { 8 };
    let mut table = Table::new(states, neighbours, "permute");
    table.define("firing", neighbours, fires);
    table.define("quiet", neighbours, |state| !fires(state));
    // MCell leaves empty space alone, whatever the first entry says.
    for (centre, firing) in
        (0..states).flat_map(|state| (0..=neighbours).map(move |firing| (state, firing))).skip(1)
    {
        let count = firing + usize::from(counts_itself == 1 && fires(centre));
        let ring = variables("firing", 0..firing).chain(variables("quiet", firing..neighbours));
        table.add(centre, ring, rows.get(centre * ROW + count).copied().unwrap_or(0));
    }
    Ok(table)
}

/// The first digit is the number of states. Then comes the next state for each value of C N E S W, as those count up
/// like the digits of a number.
pub(super) fn neumann_binary(rule: &str) -> Result<Table, String> {
    let mut digits = rule.chars().map(|digit| digit.to_digit(10).map(|digit| digit as usize));
    let states = digits.next().flatten().filter(|states| (2..=4).contains(states));
    let states = states.ok_or("it must begin with its number of states, from 2 to 4")?;
    let entries: Option<Vec<usize>> = digits.map(|digit| digit.filter(|&digit| digit < states)).collect();
    let entries = entries.filter(|entries| entries.len() == states.pow(5));
    let entries =
        entries.ok_or_else(|| format!("it needs {} digits below {states} after the first", states.pow(5)))?;
    let mut table = Table::new(states, 4, "none");
    for (entry, next) in entries.into_iter().enumerate() {
        let state = |power| entry / states.pow(power) % states;
        table.add(state(4), (0..4).rev().map(|power| state(power).to_string()), next);
    }
    Ok(table)
}

/// A cell takes the next of `C` states if at least `T` of its neighbours are in that one. Nothing counts beyond a
/// dead edge, where a plain table would find state 0.
pub(super) fn cyclic(fields: Fields) -> Result<Table, String> {
    let (states, threshold) = (fields.states("C")?, fields.number_or("T", 3)?.max(1) as usize);
    let neighbours = if fields.has("NN") { 4 } else { 8 };
    if threshold > neighbours {
        return Err(format!("a cell has {neighbours} neighbours, not {threshold}"));
    }
    let mut table = Table::new(states, neighbours, "permute");
    table.define("any", neighbours, |_| true);
    for state in 0..states {
        let next = (state + 1) % states;
        let ring =
            std::iter::repeat_n(next.to_string(), threshold).chain(variables("any", threshold..neighbours));
        table.add(state, ring, next);
    }
    table.section += SELF_BEYOND_EDGES;
    Ok(table)
}
