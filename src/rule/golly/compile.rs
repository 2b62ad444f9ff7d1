//! Compiles the transitions of a `@TABLE` to a diagram.
//!
//! Each transition is expanded into *demands*, one for each value of its bound variables and each of its rotations.
//! A demand lists the states that each slot must be in. The compiler then reads one slot at a time. For each state,
//! it drops the demands which that state fails, and shortens the others by one slot. The list of demands that remain
//! decides all that follows, so equal lists share one node.
//!
//! A `permute` transition would have too many arrangements. It stays one demand, which may be met in any order.

use std::hash::Hash;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::transitions::{Symmetry, Transition, Transitions, arrangements};
use crate::field::StateSet;
use crate::rule::table::{Answer, Branch, Budget, Diagram, DiagramBuilder};

/// The work allowed, which takes about a second and 200 MB at worst. One unit is one demand tried on one state.
pub(super) const BUDGET: usize = 1 << 27;
/// What it costs to make a demand, to keep one in a list, and to store a branch.
const DEMAND_COST: usize = 64;
const LISTED_COST: usize = 4;
const BRANCH_COST: usize = 32;

/// What the slots that are still unread must hold for a transition to give its answer.
#[derive(PartialEq, Eq, Hash)]
struct Demand {
    /// The set of states that each slot must be in, by its number in [`Compiler::sets`].
    sets: Vec<u32>,
    /// From this index on, the sets are sorted, and may be met in any order.
    free_from: usize,
    answer: Answer,
}

/// Numbers values in the order that they are first seen.
struct Numbered<T> {
    values: Vec<Rc<T>>,
    numbers: FxHashMap<Rc<T>, u32>,
}

impl<T: Eq + Hash> Numbered<T> {
    fn new() -> Self {
        Self { values: Vec::new(), numbers: FxHashMap::default() }
    }

    fn number(&mut self, value: T) -> u32 {
        *self.numbers.entry(Rc::new(value)).or_insert_with_key(|value| {
            self.values.push(value.clone());
            self.values.len() as u32 - 1
        })
    }

    fn get(&self, number: u32) -> &Rc<T> {
        &self.values[number as usize]
    }
}

/// The number of the set of all states.
const ANY: u32 = 0;

struct Compiler<'a> {
    table: &'a Transitions,
    budget: Budget,
    sets: Numbered<StateSet>,
    demands: Numbered<Demand>,
    built: FxHashMap<Vec<u32>, Branch>,
    builder: DiagramBuilder,
}

/// The diagram answers `Defer` wherever the budget ran out.
pub(super) fn diagram(table: &Transitions, budget: usize) -> Diagram {
    let mut compiler = Compiler {
        table,
        budget: Budget(budget / 2),
        sets: Numbered::new(),
        demands: Numbered::new(),
        built: FxHashMap::default(),
        builder: DiagramBuilder::default(),
    };
    let all_states = || (0..table.states).map(|state| state as u8);
    compiler.sets.number(all_states().collect());
    let mut list = Vec::new();
    table.transitions.iter().for_each(|transition| compiler.expand(transition, &mut list));
    // Where no transition matches, the cell stays.
    for state in all_states() {
        let mut sets = vec![ANY; table.slots.len()];
        sets[0] = compiler.sets.number([state].into_iter().collect());
        list.push(compiler.demand(sets, usize::MAX, Answer::state(state)));
    }
    compiler.budget.0 += budget / 2;
    let root = compiler.decide(0, list);
    compiler.builder.finish(root)
}

impl Compiler<'_> {
    fn demand(&mut self, mut sets: Vec<u32>, free_from: usize, answer: Answer) -> u32 {
        let free_from = free_from.min(sets.len());
        sets[free_from..].sort_unstable();
        self.demands.number(Demand { sets, free_from, answer })
    }

    fn expand(&mut self, transition: &Transition, list: &mut Vec<u32>) {
        let mut sets: Vec<u32> = transition.inputs.iter().map(|&set| self.sets.number(set)).collect();
        let neighbours = sets.len() - 1;
        let (free_from, ways): (_, Vec<_>) = match transition.symmetry {
            Symmetry::Rotations { rotations, mirrored } => {
                (usize::MAX, arrangements(rotations, mirrored, neighbours).collect())
            }
            Symmetry::Permute => (1, arrangements(1, false, neighbours).collect()),
        };
        let choices = transition.bound.iter().map(|bound| bound.values.len()).fold(1, usize::saturating_mul);
        if self.budget.spend(choices.saturating_mul(ways.len() * DEMAND_COST)).is_none() {
            // Defer every neighbourhood that the transition could match in any order, with any values of its variables.
            return list.push(self.demand(sets, 1, Answer::Defer));
        }
        let mut chosen = vec![None; sets.len()];
        for mut choice in 0..choices {
            for bound in transition.bound.iter().rev() {
                let value = bound.values[choice % bound.values.len()];
                choice /= bound.values.len();
                let set = self.sets.number([value].into_iter().collect());
                bound.inputs.iter().for_each(|&input| (sets[input], chosen[input]) = (set, Some(value)));
            }
            for input_at in &ways {
                let ring = (0..neighbours).map(|neighbour| sets[1 + input_at(neighbour)]);
                let arranged = std::iter::once(sets[0]).chain(ring).collect();
                list.push(self.demand(arranged, free_from, Answer::state(transition.result(&chosen))));
            }
        }
    }

    /// The decisions from input `depth` on, given the demands that still stand, in order of precedence.
    fn decide(&mut self, depth: usize, mut list: Vec<u32>) -> Branch {
        self.simplify(&mut list);
        if let [only] = list[..] {
            return Branch::Leaf(self.demands.get(only).answer);
        }
        if let Some(&branch) = self.built.get(&list) {
            return branch;
        }
        let branch = match self.lists_by_state(&list) {
            None => return Branch::Leaf(Answer::Defer),
            Some(lists) => {
                let branches = lists.into_iter().map(|list| self.decide(depth + 1, list)).collect();
                self.builder.node(self.table.slots[depth], branches)
            }
        };
        self.built.insert(list, branch);
        branch
    }

    /// For each state of the next slot, the demands that remain. `None` if the budget runs out.
    fn lists_by_state(&mut self, list: &[u32]) -> Option<Vec<Vec<u32>>> {
        let states = self.table.states;
        self.budget.spend(states * BRANCH_COST)?;
        let mut lists = vec![Vec::new(); states];
        for &number in list {
            let demand = self.demands.get(number).clone();
            let choices = if demand.free_from == 0 { demand.sets.len() } else { 1 };
            for taken in (0..choices).filter(|&at| at == 0 || demand.sets[at] != demand.sets[at - 1]) {
                let mut sets = demand.sets.clone();
                let set = **self.sets.get(sets.remove(taken));
                let rest = self.demand(sets, demand.free_from.saturating_sub(1), demand.answer);
                let met = lists.iter_mut().zip(0..=u8::MAX).filter(|&(_, state)| set.contains(state));
                let listed = met.map(|(list, _)| list.push(rest)).count();
                self.budget.spend(DEMAND_COST + states + listed * LISTED_COST)?;
            }
        }
        Some(lists)
    }

    /// Drops the demands that cannot matter, and orders the rest so that lists which mean the same are likely
    /// to be equal.
    fn simplify(&self, list: &mut Vec<u32>) {
        let answer = |number: u32| self.demands.get(number).answer;
        let is_certain = |&number: &u32| self.demands.get(number).sets.iter().all(|&set| set == ANY);
        let Some(end) = list.iter().position(is_certain) else { return };
        let last = list[end];
        list.truncate(
            list[..end].iter().rposition(|&other| answer(other) != answer(last)).map_or(0, |at| at + 1),
        );
        let mut seen = FxHashSet::default();
        list.retain(|&number| seen.insert(number));
        list.chunk_by_mut(|&one, &other| answer(one) == answer(other)).for_each(<[u32]>::sort_unstable);
        list.push(last);
    }
}
