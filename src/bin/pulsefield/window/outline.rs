//! The shape of some cells in the window, which is no rectangle if the view is turned or the cells are hexagons.

use egui::{Pos2, Rect};

/// The corners of a convex shape, clockwise.
#[derive(Clone, Debug)]
pub(super) struct Outline(pub Vec<Pos2>);

impl Outline {
    pub fn bounds(&self) -> Rect {
        Rect::from_points(&self.0)
    }

    pub fn center(&self) -> Pos2 {
        self.bounds().center()
    }

    /// Each corner is moved a `share` of the way to the middle.
    pub fn shrunk(&self, share: f32) -> Self {
        Self(self.0.iter().map(|corner| corner.lerp(self.center(), share)).collect())
    }
}
