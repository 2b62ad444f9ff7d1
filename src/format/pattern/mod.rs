//! Golly's pattern formats. A pattern stays as sparse as its file until its cells are asked for.

mod first_field;
mod life;
mod macrocell_reader;
pub(super) mod macrocell_writer;
pub(super) mod numbering;
mod parsed;
mod placement;
mod rle_reader;
pub(super) mod rle_writer;
mod runs;
mod source;
mod tags;

pub(super) use life::{is_live, position_tag};
pub(super) use macrocell_reader::BYTES_PER_NODE;
pub(super) use parsed::Pattern;
pub(super) use placement::default_topology;
pub(super) use rle_reader::is_header as is_rle_header;

use crate::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Rle,
    Plain,
    Life105,
    Life106,
    Macrocell,
}

/// `text` comes from [`text::decode`](super::text::decode), and `file` is what errors call it.
pub(super) fn read(file: &str, text: &str, format: Format) -> Result<Pattern> {
    match format {
        Format::Rle => rle_reader::read(file, text),
        Format::Plain => life::read_plain(file, text),
        Format::Life105 => life::read_placed(file, text, life::Lines::Pictures),
        Format::Life106 => life::read_placed(file, text, life::Lines::Positions),
        Format::Macrocell => macrocell_reader::read(file, text),
    }
}

#[cfg(test)]
mod tests;
