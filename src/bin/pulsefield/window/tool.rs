//! The tools, and the brush that they paint with.

/// What the pointer's first button does on the field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tool {
    Move,
    Draw,
    Erase,
    Pick,
    Select,
    Link,
    Wormhole,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Brush {
    pub state: u8,
    /// Its diameter, in cells.
    pub size: u32,
}

impl Brush {
    pub const MAX_SIZE: u32 = 256;
}
