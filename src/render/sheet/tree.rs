//! Making a sheet's texels from HashLife's quadtree, at a cost that follows the picture and not the pattern.

use rayon::prelude::*;

use super::grid::Grid;
use crate::colour::shades::{Shades, shade};
use crate::field::quadtree::{Averages, Tree};
use crate::render::texels::texel::{Content, mean, texel};

/// For each state, its light and then 1 if it is not the background.
type Values = [[f32; 4]; 256];

/// The means of the nodes seen so far, and the values that they are means of.
#[derive(Default)]
pub(super) struct NodeMeans(Option<(Box<Values>, Averages)>);

impl NodeMeans {
    /// The texels of a grid that is aligned with the tree's centre, in row order.
    pub fn texels(&mut self, tree: Tree, shades: &Shades, content: Content, grid: Grid) -> Vec<u32> {
        let (x, y) = tree.centre();
        let [left, top] =
            [0, 1].map(|axis| ((grid.corner[axis] - i128::from([x, y][axis])) >> grid.level) as i64);
        if content == Content::Shades {
            let mut numbers = Averages::new(std::array::from_fn(|state| [state as f32; 4]));
            return numbers
                .blocks(tree, 0, (left, top), grid.size)
                .iter()
                .map(|state| state[0] as u32)
                .collect();
        }
        let values: Values = std::array::from_fn(|state| {
            let shade = shade(state as u8, false);
            let [red, green, blue] = mean(shades.light(shade).map(u32::from), 1);
            [red, green, blue, f32::from(shade != shades.background())]
        });
        self.0.take_if(|(kept, _)| **kept != values);
        let (_, averages) = self.0.get_or_insert_with(|| (Box::new(values), Averages::new(values)));
        let empty = content.uniform(shades, shades.background());
        let texel = |[red, green, blue, live]: [f32; 4]| {
            if live > 0.0 { texel([red, green, blue], true) } else { empty }
        };
        averages
            .blocks(tree, grid.level, (left, top), grid.size)
            .into_par_iter()
            .with_min_len(1 << 14)
            .map(texel)
            .collect()
    }
}
