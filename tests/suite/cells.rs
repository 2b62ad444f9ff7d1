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

/// An RLE's cells in Golly's positions: at its `Pos`, or else centred as on a bounded field.
pub fn read_placed_rle(path: &Path) -> Cells {
    let text = std::fs::read_to_string(path).unwrap();
    let numbers_after = |key: &str| -> Option<Vec<i64>> {
        let words = text.split_once(key)?.1.split([',', ' ', '\n']);
        Some(words.map_while(|word| word.parse().ok()).collect())
    };
    let centred = || ["x = ", "y = "].map(|key| -(numbers_after(key).unwrap()[0] / 2)).to_vec();
    let corner = numbers_after("Pos=").unwrap_or_else(centred);
    moved(&read_rle(path), corner[1], corner[0])
}

/// A hash of a macrocell file's cells and their positions, which does not depend on how the tree is written and
/// needs no unpacking. It is the sum of `state * A^x * B^y` modulo a prime.
pub fn macrocell_fingerprint(path: &Path) -> u128 {
    const PRIME: u128 = (1 << 61) - 1;
    let power = |base: u128, exponent: u64| {
        let square_and_multiply = |product: u128, bit: u32| {
            product * product % PRIME * [1, base][(exponent >> bit & 1) as usize] % PRIME
        };
        (0..64).rev().fold(1, square_and_multiply)
    };
    let weight = |x: u64, y: u64| power(0x1234_5678_9abc_def1, x) * power(0x0fed_cba9_8765_4323, y) % PRIME;
    let in_leaf: Vec<_> = (0..64).map(|cell| weight(cell % 8, cell / 8)).collect();
    let of_quarters: Vec<_> = (0..63)
        .map(|level| [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| weight(x << level, y << level)))
        .collect();
    let (mut sums, mut level) = (vec![0], 3);
    for line in std::fs::read_to_string(path).unwrap().lines().filter(|line| !line.starts_with(['[', '#'])) {
        let sum: u128 = if line.starts_with(['.', '*', '$']) {
            level = 3;
            let rows = line.split('$').enumerate();
            rows.flat_map(|(y, row)| row.match_indices('*').map(move |(x, _)| 8 * y + x))
                .map(|at| in_leaf[at])
                .sum()
        } else {
            let numbers: Vec<usize> = line.split(' ').map(|number| number.parse().unwrap()).collect();
            level = numbers[0];
            let value = |number: usize| if level == 1 { number as u128 } else { sums[number] };
            numbers[1..]
                .iter()
                .zip(of_quarters[level - 1])
                .map(|(&number, weight)| value(number) * weight)
                .sum()
        };
        sums.push(sum % PRIME);
    }
    // Every root has the same centre, so its corner is counted from a point that is further out than any.
    let corner = (1 << 63) - (1 << (level - 1));
    sums[sums.len() - 1] * weight(corner, corner) % PRIME
}
