//! A diagram laid out for speed: the same few lookups for every cell, with no branch.

use rustc_hash::FxHashMap;

use super::{Answer, Branch, Diagram};

/// A level reads several places at once while its entries stay below this, so that it stays in cache.
const LEVEL_ENTRIES: usize = 1 << 16;
/// Half of the smallest storage binding that an adapter may have.
const MAX_ENTRIES: usize = 1 << 24;

/// Begin with `entry` 0. For each level, add to it each place's code times its weight, and look that up in
/// `entries`. What comes of the last is an [`Answer::to_word`].
#[derive(Clone, Debug)]
pub(crate) struct Levels {
    /// Places and their weights.
    pub levels: Vec<Vec<(usize, u32)>>,
    pub entries: Vec<u32>,
}

impl Levels {
    /// `None` if that would take too much memory.
    pub fn new(diagram: &Diagram, codes: usize) -> Option<Self> {
        let order = reading_order(diagram);
        let mut places = &order[..];
        let mut table = Self { levels: Vec::new(), entries: Vec::new() };
        let mut frontier = vec![diagram.root];
        let mut width = places_that_fit(1, codes, places.len());
        loop {
            let level;
            (level, places) = places.split_at(width);
            if table.entries.len() + frontier.len() * codes.pow(width as u32) > MAX_ENTRIES {
                return None;
            }
            let mut reached = frontier;
            for &place in level {
                let after = |branch| (0..codes).map(move |code| follow(diagram, branch, place, code));
                reached = reached.into_iter().flat_map(after).collect();
            }
            let weights =
                level.iter().rev().enumerate().map(|(index, &place)| (place, codes.pow(index as u32) as u32));
            table.levels.push(weights.collect());
            if places.is_empty() {
                table.entries.extend(reached.into_iter().map(|branch| match branch {
                    Branch::Leaf(answer) => answer.to_word(),
                    Branch::Node(_) => unreachable!("every path reads its places in the reading order"),
                }));
                return Some(table);
            }

            let mut numbers = FxHashMap::default();
            frontier = Vec::new();
            for &branch in &reached {
                numbers.entry(branch).or_insert_with(|| {
                    frontier.push(branch);
                    frontier.len() - 1
                });
            }
            width = places_that_fit(frontier.len(), codes, places.len());
            let (next_level, row) = (table.entries.len() + reached.len(), codes.pow(width as u32));
            table.entries.extend(reached.iter().map(|branch| (next_level + numbers[branch] * row) as u32));
        }
    }

    /// The table that hands every cell to the matcher.
    pub fn deferring() -> Self {
        Self { levels: vec![Vec::new()], entries: vec![Answer::Defer.to_word()] }
    }
}

fn places_that_fit(rows: usize, codes: usize, places_left: usize) -> usize {
    let fits = |&places: &usize| codes.saturating_pow(places as u32).saturating_mul(rows) <= LEVEL_ENTRIES;
    (2..=places_left).take_while(fits).last().unwrap_or(places_left.min(1))
}

fn follow(diagram: &Diagram, branch: Branch, place: usize, code: usize) -> Branch {
    match branch {
        Branch::Node(index) if usize::from(diagram.nodes[index as usize].place) == place => {
            diagram.nodes[index as usize].branches[code]
        }
        _ => branch,
    }
}

/// The places that the diagram reads, in an order that all its paths keep.
fn reading_order(diagram: &Diagram) -> Vec<usize> {
    let mut read_before = [None::<u16>; 9];
    for node in &diagram.nodes {
        read_before[usize::from(node.place)].get_or_insert(0);
        for branch in &node.branches {
            if let Branch::Node(next) = branch {
                *read_before[usize::from(diagram.nodes[*next as usize].place)].get_or_insert(0) |=
                    1 << node.place;
            }
        }
    }
    let mut order = Vec::new();
    while let Some(place) = read_before.iter().position(|&before| before == Some(0)) {
        order.push(place);
        read_before[place] = None;
        read_before.iter_mut().flatten().for_each(|before| *before &= !(1 << place));
    }
    order
}
