//! Reading and writing files.

pub(crate) mod load;
pub(crate) mod output;
pub(crate) mod project;
pub(crate) mod rle;
pub(crate) mod save;
