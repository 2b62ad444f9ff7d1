//! Builds a quadtree from cells, which may come in any order.

use rustc_hash::FxHashMap;

use super::nodes::{CENTRE, EMPTY, MAX_LEVEL, MIN_LEVEL, NodeId, NodeStore, Root};
use super::owned::{LEAF_LEVEL, LEAF_SIDE, Leaf, Quadtree, Store};
use crate::error::{Error, Result};
use crate::field::Patch;
use crate::memory::ensure_room;

/// A square's column and row among those of its level, counted from the centre.
type Slot = (i64, i64);

/// So many leaves are kept as plain cells. Then they are stored, which shares the equal ones.
const MAX_OPEN_LEAVES: usize = 1 << 18;
/// This bounds the time that a short file of very long runs can take.
const MAX_LEAVES: usize = 1 << 26;

pub(crate) struct Canvas {
    store: Store,
    /// The leaves that were written to lately. They take precedence over `stored`.
    open: FxHashMap<Slot, Leaf>,
    stored: FxHashMap<Slot, NodeId>,
}

impl Canvas {
    pub fn new(background: u8) -> Self {
        Self { store: Store::new(background), open: FxHashMap::default(), stored: FxHashMap::default() }
    }

    /// Sets `length` cells from `(x, y)` to the right. A run of background changes nothing.
    pub fn run(&mut self, x: i64, y: i64, length: u64, state: u8) -> Result<()> {
        if state == self.store.background() {
            return Ok(());
        }
        if length > (MAX_LEAVES * LEAF_SIDE) as u64 {
            return Err(too_many_leaves());
        }
        for (slot, start, cells) in pieces(x, y, length)? {
            self.open_leaf(slot)?[start..][..cells].fill(state);
        }
        Ok(())
    }

    /// Sets the live cells of a patch whose top left is at `(x, y)`. Wells and links are left out.
    pub fn patch(&mut self, x: i64, y: i64, patch: &Patch) -> Result<()> {
        let background = self.store.background();
        for row in 0..patch.size().height {
            // Only live cells need be within the limit of positions, so the row's empty ends are left off.
            let (states, is_live) = (patch.row(row), |&state: &u8| state != background);
            let Some((first, last)) = states.iter().position(is_live).zip(states.iter().rposition(is_live))
            else {
                continue;
            };
            let (x, mut rest) = (x.saturating_add(first as i64), &states[first..=last]);
            for (slot, start, cells) in pieces(x, y.saturating_add(row.into()), rest.len() as u64)? {
                let piece;
                (piece, rest) = rest.split_at(cells);
                if piece.iter().any(|&state| state != background) {
                    for (cell, &state) in self.open_leaf(slot)?[start..].iter_mut().zip(piece) {
                        *cell = if state == background { *cell } else { state };
                    }
                }
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Quadtree {
        self.store_open_leaves();
        let (mut squares, mut level) = (self.stored, LEAF_LEVEL);
        // Squares are joined until only the four around the centre are left. They are the root's quarters.
        while level + 1 < MIN_LEVEL || squares.keys().any(|&(x, y)| x.min(y) < -1 || x.max(y) > 0) {
            let mut parents = FxHashMap::<Slot, [NodeId; 4]>::default();
            for ((x, y), node) in squares {
                parents.entry((x >> 1, y >> 1)).or_default()[((y & 1) * 2 + (x & 1)) as usize] = node;
            }
            squares = parents.into_iter().map(|(slot, quarters)| (slot, self.store.join(quarters))).collect();
            level += 1;
        }
        let quarters =
            [(-1, -1), (0, -1), (-1, 0), (0, 0)].map(|slot| squares.remove(&slot).unwrap_or(EMPTY));
        let root = Root { node: self.store.join(quarters), level: level + 1 };
        self.store.finish(root)
    }

    fn open_leaf(&mut self, slot: Slot) -> Result<&mut Leaf> {
        if self.open.len() == MAX_OPEN_LEAVES {
            let leaves = self.stored.len() + MAX_OPEN_LEAVES;
            if leaves > MAX_LEAVES {
                return Err(too_many_leaves());
            }
            // The tables may double, and a new leaf is held both in the list and as a key.
            ensure_room((leaves * 3 * size_of::<Leaf>()) as u64, "the pattern as a quadtree")?;
            self.store_open_leaves();
        }
        let stored = || *self.store.leaf(self.stored.get(&slot).copied().unwrap_or(EMPTY));
        Ok(self.open.entry(slot).or_insert_with(stored))
    }

    fn store_open_leaves(&mut self) {
        self.stored.extend(self.open.drain().map(|(slot, leaf)| (slot, self.store.add_leaf(&leaf))));
    }
}

/// Cuts a row of cells where leaves meet. Each piece has its leaf, the index of its first cell there, and its length.
fn pieces(x: i64, y: i64, length: u64) -> Result<impl Iterator<Item = (Slot, usize, usize)>> {
    let last = x.saturating_add_unsigned(length.saturating_sub(1));
    if Root::level_for(x, y).max(Root::level_for(last, y)) > MAX_LEVEL {
        return Err(Root::too_far());
    }
    let (mut x, y, mut left) = (x - CENTRE.0, y - CENTRE.1, length as usize);
    Ok(std::iter::from_fn(move || {
        let (column, row) = (x as usize % LEAF_SIDE, y as usize % LEAF_SIDE);
        let cells = left.min(LEAF_SIDE - column);
        let piece = ((x >> LEAF_LEVEL, y >> LEAF_LEVEL), row * LEAF_SIDE + column, cells);
        (x, left) = (x + cells as i64, left - cells);
        (cells > 0).then_some(piece)
    }))
}

fn too_many_leaves() -> Error {
    Error::input(format!("the live cells are past the limit of {MAX_LEAVES} blocks of 8x8"))
}
