//! Reads the RLE and macrocell files that programs write, with none of the product's code.

use std::collections::BTreeMap;
use std::path::Path;

/// The state of each live cell, by row and column.
pub type Cells = BTreeMap<(i64, i64), u8>;

/// Positions count from the header's top left.
pub fn read_rle(path: &Path) -> Cells {
    let text = std::fs::read_to_string(path).unwrap();
    let data = text.lines().filter(|line| !line.starts_with('#')).skip(1).flat_map(str::bytes);
    let (mut cells, mut x, mut y, mut count, mut high) = (Cells::new(), 0, 0, 0, 0);
    for symbol in data.take_while(|&symbol| symbol != b'!') {
        match symbol {
            b'0'..=b'9' => count = count * 10 + i64::from(symbol - b'0'),
            b'p'..=b'y' => high = (symbol - b'o') * 24,
            b'$' => (x, y, count) = (0, y + count.max(1), 0),
            b'b' | b'.' => (x, count) = (x + count.max(1), 0),
            _ => {
                let state = if symbol == b'o' { 1 } else { high + (symbol - b'@') };
                cells.extend((x..x + count.max(1)).map(|x| ((y, x), state)));
                (x, count, high) = (x + count.max(1), 0, 0);
            }
        }
    }
    cells
}

/// Positions are Golly's, in which a torus is centred on the origin.
pub fn read_macrocell(path: &Path) -> Cells {
    let text = std::fs::read_to_string(path).unwrap();
    let nodes: Vec<&str> = text.lines().filter(|line| !line.starts_with(['[', '#'])).collect();
    let mut cells = Cells::new();
    if let Some(root) = nodes.last() {
        let half = 1 << (root.split(' ').next().unwrap().parse().unwrap_or(3) - 1);
        expand(&nodes, nodes.len(), (-half + 1, -half), &mut cells);
    }
    cells
}

fn expand(nodes: &[&str], number: usize, (top, left): (i64, i64), cells: &mut Cells) {
    let node = nodes[number - 1];
    if node.starts_with(['.', '*', '$']) {
        for (y, row) in (top..).zip(node.split('$')) {
            cells.extend(row.match_indices('*').map(|(x, _)| ((y, left + x as i64), 1)));
        }
        return;
    }
    let numbers: Vec<usize> = node.split(' ').map(|number| number.parse().unwrap()).collect();
    let half = 1 << (numbers[0] - 1);
    for (quarter, &child) in (0..).zip(&numbers[1..]).filter(|&(_, &child)| child != 0) {
        let corner = (top + quarter / 2 * half, left + quarter % 2 * half);
        match numbers[0] {
            1 => drop(cells.insert(corner, child as u8)),
            _ => expand(nodes, child, corner, cells),
        }
    }
}

pub fn moved(cells: &Cells, down: i64, right: i64) -> Cells {
    cells.iter().map(|(&(y, x), &state)| ((y + down, x + right), state)).collect()
}

/// The same cells, with the first of them at the origin.
pub fn from_first(cells: &Cells) -> Cells {
    let (y, x) = cells.keys().next().unwrap_or(&(0, 0));
    moved(cells, -y, -x)
}
