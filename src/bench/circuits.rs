//! The workloads that measure small rules files against Life.

use super::language::parse;
use super::session::{Session, Trial};
use super::stepping::{self, dense};
use crate::error::Result;
use crate::field::World;
use crate::field::start::{DEFAULT_SEED, Generated, Start};
use crate::rule::Rule;
use crate::setup::Setup;

/// Eight patterns in the ring, over six states. Two of the states have two rules each.
pub(super) const RING_PATTERNS: &str = "
x ab :c
x cde :a
a bcd :b
b ac :d
b ee :x
c xab :e
d bba :a
e dxc :x
";

/// Trees grow by chance, and burn when lightning strikes or a neighbour burns.
pub(super) const FOREST_FIRE: &str = "
!states t F e
F :e
e :x
t F :F
t [0.0002%] :F
x [0.3%] :t
";

/// A cyclic automaton: each of twelve states gives way to the next, if it has that beside it.
pub(super) fn twelve_states() -> String {
    let states = 'a'..='l';
    let rules =
        states.clone().zip(states.cycle().skip(1)).map(|(state, next)| format!("{state}{next}:{next}\n"));
    format!("!background a\n{}", rules.collect::<String>())
}

/// A soup in which all of a rules file's states are equally likely, against a soup of Life of the same size.
pub(super) fn against_life(session: &mut Session, workload: &'static str, text: &str) -> Result<()> {
    let (rule, size) = (Rule::new(parse(text)?), session.size_or(4096));
    let seeds = rule.family().seeds(1)?;
    let density = 1.0 - 1.0 / (1 + seeds.soup.len()) as f64;
    let soup = Generated::new(Start::Soup(density), size, DEFAULT_SEED, seeds)?;
    let (setup, life) = (Setup::new(rule, World::new(size, soup)), stepping::life(size)?);
    let trial = dense(session, workload, &setup, 15);
    let life = Trial { steps: session.steps(stepping::STEPS), setup: &life, ..trial };
    stepping::record(session, trial, Some(("life", life)))
}
