//! A tree seen from afar: the mean of some value, such as a colour, over each block of cells.

use rustc_hash::FxHashMap;

use super::nodes::{MAX_LEAF_CELLS, NodeId};
use super::sides::Sides;
use super::tree::{Summary, Tree};
use crate::field::Size;

type Value = [f32; 4];

/// The cache is emptied when it holds more nodes than this.
const MAX_KNOWN: usize = 1 << 21;

/// Averages four numbers per state. It remembers the mean of each node, so keep it from one frame to the next: a
/// frame then costs only its pixels and its new nodes.
pub(crate) struct Averages {
    of_state: Box<[Value; 256]>,
    known: FxHashMap<NodeId, Value>,
    /// The epoch of the store whose nodes are known.
    epoch: u64,
}

impl Averages {
    pub fn new(of_state: [Value; 256]) -> Self {
        Self { of_state: Box::new(of_state), known: FxHashMap::default(), epoch: 0 }
    }

    /// The means of a rectangle of blocks, in row order. A block is `2^scale` cells on a side, for a scale below 64.
    /// `first` is the top left block, as [`Tree::block_at`] counts them.
    pub fn blocks(&mut self, tree: Tree, scale: u32, first: (i64, i64), size: Size) -> Vec<Value> {
        if self.epoch != tree.nodes.epoch() || self.known.len() > MAX_KNOWN {
            self.known.clear();
            self.epoch = tree.nodes.epoch();
        }
        let mean = Mean { of_state: &self.of_state, empty: self.of_state[usize::from(tree.background)] };
        let start = |block: i64, centre: i64| (i128::from(block) << scale) + i128::from(centre);
        let (left, top) = (start(first.0, tree.centre().0), start(first.1, tree.centre().1));
        let [right, bottom] = [size.width, size.height].map(|blocks| i128::from(blocks) << scale);
        let window = Sides { left: 0, top: 0, right, bottom }.moved((left, top));
        let index = |x: i128, y: i128| {
            ((y - top) >> scale) as usize * size.width as usize + ((x - left) >> scale) as usize
        };
        let mut blocks = vec![mean.empty; size.cells() as usize];

        let leaf_level = tree.nodes.leaf_level();
        if scale < leaf_level {
            let states = &mut [0; MAX_LEAF_CELLS][..1 << (2 * leaf_level)];
            tree.for_each_square(window, leaf_level, &mut |leaf, corner, shown| {
                tree.nodes.leaf_states(leaf, states);
                let columns = (shown.left - corner.0) as usize..(shown.right - corner.0) as usize;
                for y in (shown.top..shown.bottom).step_by(1 << scale) {
                    let row = &states[((y - corner.1) as usize) << leaf_level..];
                    let targets = blocks[index(shown.left, y)..].iter_mut();
                    for (x, block) in columns.clone().step_by(1 << scale).zip(targets) {
                        *block = mean.of_square(&row[x..], 1 << leaf_level, scale);
                    }
                }
            });
        } else {
            // The root straddles four blocks, so its quarters are the largest nodes that lie within one.
            let level = scale.min(tree.root.level - 1);
            let share = 0.25f32.powi((scale - level) as i32);
            tree.for_each_square(window, level, &mut |node, (x, y), _| {
                let value = tree.summarise(&mean, &mut self.known, node, level);
                blocks[index(x, y)] =
                    std::array::from_fn(|i| value[i] * share + mean.empty[i] * (1.0 - share));
            });
        }
        blocks
    }
}

struct Mean<'a> {
    of_state: &'a [Value; 256],
    empty: Value,
}

impl Mean<'_> {
    /// The mean of the square at the start of `states`, whose rows are `stride` apart.
    fn of_square(&self, states: &[u8], stride: usize, level: u32) -> Value {
        let mut sum = [0.0; 4];
        for y in 0..1 << level {
            for &state in &states[y * stride..][..1 << level] {
                sum = add(sum, self.of_state[usize::from(state)]);
            }
        }
        sum.map(|part| part / (1 << (2 * level)) as f32)
    }
}

impl Summary for Mean<'_> {
    type Value = Value;

    fn of_empty(&self) -> Value {
        self.empty
    }

    fn of_leaf(&self, states: &[u8], level: u32) -> Value {
        self.of_square(states, 1 << level, level)
    }

    fn of_quarters(&self, [nw, ne, sw, se]: [Value; 4], _: u32) -> Value {
        add(add(nw, ne), add(sw, se)).map(|part| part / 4.0)
    }
}

fn add(a: Value, b: Value) -> Value {
    std::array::from_fn(|i| a[i] + b[i])
}
