//! A snapshot's cells as a quadtree, for a plane that may be far too large to store row by row.

use std::io::{self, BufReader, BufWriter, Read, Write};

use super::block::ZSTD_LEVEL;
use super::cursor::damaged;
use crate::error::{Error, Result};
use crate::field::quadtree::{Builder, MAX_LEVEL, Node, Quadtree, Square};
use crate::format::pattern::BYTES_PER_NODE;
use crate::memory::ensure_room;
use crate::platform::output::write_error;

const LEAF_LEVEL: u8 = 3;

/// One zstd frame that holds each node after its quarters: a byte for its level, and then a leaf's 64 states or
/// the numbers of four earlier nodes.
pub(super) fn write(out: &mut dyn Write, tree: &Quadtree) -> Result<()> {
    let mut frame = BufWriter::new(zstd::Encoder::new(out, ZSTD_LEVEL).map_err(write_error)?);
    let mut put = |level: u8, bytes: &[u8]| frame.write_all(&[level]).and_then(|()| frame.write_all(bytes));
    tree.for_each_node(|node| {
        match node {
            Node::Leaf(states) => put(LEAF_LEVEL, states),
            Node::Inner { level, quarters } => {
                put(level as u8, quarters.map(u32::to_le_bytes).as_flattened())
            }
        }
        .map_err(write_error)
    })?;
    frame.into_inner().map_err(write_error)?.finish().map(drop).map_err(write_error)
}

pub(super) fn read(file: &str, frame: &[u8], background: u8, most_nodes: usize) -> Result<Quadtree> {
    let unreadable = |cause: io::Error| damaged(file, cause);
    let mut bytes = BufReader::new(zstd::Decoder::with_buffer(frame).map_err(unreadable)?);
    let (mut builder, mut squares, mut level) = (Builder::new(background), Vec::new(), [0]);
    while bytes.read(&mut level).map_err(unreadable)? == 1 {
        if squares.len() == most_nodes {
            return Err(Error::input(format!("{file} unpacks past the limit of {most_nodes} nodes")));
        }
        // A small frame can expand without end, so memory is checked whenever the number of nodes has doubled.
        if squares.len().is_power_of_two() {
            ensure_room(squares.len() as u64 * BYTES_PER_NODE, file)?;
        }
        let square = read_node(&mut bytes, level[0], &mut builder, &squares).map_err(unreadable)?;
        squares.push(square);
    }
    squares.last().map_or(Ok(Quadtree::empty(background)), |&root| builder.finish(root))
}

fn read_node(
    bytes: &mut impl Read,
    level: u8,
    builder: &mut Builder,
    earlier: &[Square],
) -> io::Result<Square> {
    if level == LEAF_LEVEL {
        let mut states = [0; 64];
        bytes.read_exact(&mut states)?;
        return Ok(builder.leaf(&states));
    }
    if level < LEAF_LEVEL || u32::from(level) > MAX_LEVEL {
        return Err(io::Error::other(format!("a node has level {level}")));
    }
    let (level, mut numbers) = (u32::from(level), [[0; 4]; 4]);
    bytes.read_exact(numbers.as_flattened_mut())?;
    let [nw, ne, sw, se] = numbers.map(|number| match u32::from_le_bytes(number).checked_sub(1) {
        None => Ok(None),
        Some(index) => match earlier.get(index as usize) {
            Some(&square) if square.level() + 1 == level => Ok(Some(square)),
            _ => Err(io::Error::other("a node's quarter is no earlier node of the level below")),
        },
    });
    Ok(builder.join(level, [nw?, ne?, sw?, se?]))
}
