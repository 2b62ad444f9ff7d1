//! The three ways in which Golly defines a rule.

use super::compile;
use super::rulestring::Rulestring;
use super::transitions::Transitions;
use super::tree::Tree;
use crate::rule::table::{Diagram, Neighbourhood};

#[derive(Debug)]
pub(super) enum Definition {
    Rulestring(Box<Rulestring>),
    /// A `@TABLE` section.
    Transitions(Transitions),
    /// A `@TREE` section.
    Tree(Tree),
}

impl Definition {
    pub fn state_count(&self) -> usize {
        match self {
            Self::Rulestring(rulestring) => rulestring.states,
            Self::Transitions(transitions) => transitions.states,
            Self::Tree(tree) => tree.states,
        }
    }

    pub fn next(&self, cells: &Neighbourhood) -> u8 {
        match self {
            Self::Rulestring(rulestring) => rulestring.next(cells),
            Self::Transitions(transitions) => transitions.next(cells),
            Self::Tree(tree) => tree.next(cells),
        }
    }

    pub fn explain(&self, cells: &Neighbourhood) -> String {
        match self {
            Self::Rulestring(rulestring) => rulestring.explain(cells),
            Self::Transitions(transitions) => transitions.explain(cells),
            Self::Tree(tree) => tree.explain(cells),
        }
    }

    pub fn diagram(&self) -> Diagram {
        match self {
            Self::Rulestring(rulestring) => rulestring.diagram(),
            Self::Transitions(transitions) => compile::diagram(transitions, compile::BUDGET),
            Self::Tree(tree) => tree.diagram(),
        }
    }
}
