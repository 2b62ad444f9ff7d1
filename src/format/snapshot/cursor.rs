//! Reads a snapshot's bytes in order.

use crate::error::Error;

pub(super) fn damaged(file: &str, cause: impl std::fmt::Display) -> Error {
    Error::input(format!("{file} is a damaged snapshot: {cause}"))
}

pub(super) struct Cursor<'a> {
    pub bytes: &'a [u8],
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn take(&mut self, length: usize) -> Result<&'a [u8], String> {
        let taken = self.bytes[self.at..].get(..length).ok_or("it is cut short")?;
        self.at += length;
        Ok(taken)
    }

    pub fn take_rest(&mut self) -> &'a [u8] {
        &self.bytes[std::mem::replace(&mut self.at, self.bytes.len())..]
    }

    pub fn word(&mut self) -> Result<u32, String> {
        Ok(u32::from_le_bytes(self.take(4)?.as_chunks().0[0]))
    }
}
