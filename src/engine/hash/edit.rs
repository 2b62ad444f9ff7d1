//! Changing single cells of a tree.

use super::leaves::{Layer, MAX_LEAF_SLOTS};
use super::store::Store;
use crate::error::Result;
use crate::field::Cell;
use crate::field::quadtree::{MAX_LEAF_CELLS, MAX_LEVEL, NodeId, NodeStore, Nodes, Root};

/// What to do to the cell at a position.
#[derive(Clone, Copy)]
pub(super) enum Change {
    Replace(Cell),
    AddWell,
    /// Only pack its leaf again, which marks the pulsers there as able to fold.
    Repack,
}

/// Makes the changes in order. Fails if one is past the limit of positions.
pub(super) fn apply(
    store: &mut Store,
    mut root: Root,
    changes: &[((i64, i64), Change)],
    has_wells: bool,
) -> Result<Root> {
    let level = changes.iter().map(|&((x, y), _)| Root::level_for(x, y)).max().unwrap_or(0);
    if level > MAX_LEVEL {
        return Err(Root::too_far());
    }
    while root.level < level {
        root = store.expand(root);
    }
    let mut changes: Vec<_> =
        changes.iter().map(|&((x, y), change)| (root.offset_of(x, y), change)).collect();
    let node = change_node(store, root.node, root.level, &mut changes, has_wells);
    Ok(store.trim(Root { node, ..root }))
}

/// Positions count from the top left of the root, so their low bits are those within this node.
fn change_node(
    store: &mut Store,
    node: NodeId,
    level: u32,
    changes: &mut [((u64, u64), Change)],
    has_wells: bool,
) -> NodeId {
    if level > store.leaf_level {
        let quarter_of =
            |&((x, y), _): &((u64, u64), Change)| (y >> (level - 1) & 1) * 2 + (x >> (level - 1) & 1);
        // The sort is stable, so two changes to one cell keep their order.
        changes.sort_by_key(quarter_of);
        let mut quarters = store.quarters(node);
        for changes in changes.chunk_by_mut(|a, b| quarter_of(a) == quarter_of(b)) {
            let quarter = &mut quarters[quarter_of(&changes[0]) as usize];
            *quarter = change_node(store, *quarter, level - 1, changes, has_wells);
        }
        return store.join(quarters);
    }
    let side = 1 << level;
    let (states, wells) = (&mut [0; MAX_LEAF_CELLS][..side * side], &mut [0; MAX_LEAF_CELLS][..side * side]);
    store.leaf_states(node, states);
    if has_wells {
        store.leaves.unpack(store.leaf(node), Layer::Wells, wells);
    }
    for &((x, y), change) in &*changes {
        let index = y as usize % side * side + x as usize % side;
        match change {
            Change::Replace(cell) => (states[index], wells[index]) = (cell.state, cell.well.into()),
            Change::AddWell => wells[index] = 1,
            Change::Repack => {}
        }
    }
    let packed = &mut [[0; 4]; MAX_LEAF_SLOTS][..store.leaf_slots];
    store.leaves.pack(states, wells, packed);
    store.intern_leaf(packed)
}
