//! Keeping the colours of a rule's states apart from each other, and from the background.

use std::sync::LazyLock;

use super::Scheme;
use super::space::{Lab, Rgb};

/// The least distance from the background, in Oklab. The eye can just see a fifth of it.
const FROM_GROUND: f32 = 0.1;

/// Moves through Oklab, the shortest first, in hundredths along each axis.
static MOVES: LazyLock<Vec<[i8; 3]>> = LazyLock::new(|| {
    // Each of the 124 directions of a small cube is followed outward.
    let directions =
        (0..125).map(|index: i8| [index / 25, index / 5 % 5, index % 5].map(|part| f32::from(part - 2)));
    let along = |direction: [f32; 3]| {
        let length = Lab(direction).distance(Lab([0.0; 3])).max(1.0);
        (1..=80).map(move |far: i8| direction.map(|part| (part / length * f32::from(far)).round() as i8))
    };
    let mut moves: Vec<_> = directions.flat_map(along).collect();
    moves.sort_unstable_by_key(|&parts| {
        (parts.iter().map(|&part| i32::from(part).pow(2)).sum::<i32>(), parts)
    });
    moves.dedup();
    moves
});

/// The colours that have been given out, and how far the next must be from them.
pub(super) struct Spacing {
    /// Whether the scheme may vary lightness, green against red, and blue against yellow.
    axes: [bool; 3],
    least: f32,
    ground: Lab,
    taken: Vec<Lab>,
}

impl Spacing {
    /// The more live `states` there are, the closer they must be. Those that are `gradual` are stages of one process,
    /// and should still read as a ramp.
    pub fn new(scheme: Scheme, ground: Rgb, states: usize, gradual: bool) -> Self {
        let (states, mut least) = (states as f32, (0.33 / (states as f32).sqrt()).min(0.1));
        let axes = match scheme {
            Scheme::Mono => {
                least = least.min(0.4 / states);
                [true, false, false]
            }
            Scheme::ColourBlind => {
                least *= 0.7;
                [true, false, true]
            }
            _ => [true; 3],
        };
        Self {
            axes,
            least: if gradual { 0.45 * least } else { least },
            ground: Lab::of(ground),
            taken: Vec::new(),
        }
    }

    /// Gives out a colour as it is.
    pub fn take(&mut self, colour: Rgb) {
        self.taken.push(Lab::of(colour));
    }

    /// Gives out the free colour that is nearest to the one wanted. If none is free, it is the one wanted.
    pub fn place(&mut self, wanted: Rgb) -> Rgb {
        let start = Lab::of(wanted);
        let allowed = MOVES.iter().filter(|parts| (0..3).all(|axis| self.axes[axis] || parts[axis] == 0));
        let moved =
            allowed.map(|parts| Lab([0, 1, 2].map(|axis| start.0[axis] + f32::from(parts[axis]) / 100.0)));
        // A colour is tried again as the screen will show it, since it may have been out of range.
        let mut free = moved.filter(|&colour| self.is_free(colour)).map(Lab::rgb);
        let placed = free.find(|&colour| self.is_free(Lab::of(colour))).unwrap_or(wanted);
        self.take(placed);
        placed
    }

    fn is_free(&self, colour: Lab) -> bool {
        let seen =
            |Lab(parts): Lab| Lab([0, 1, 2].map(|axis| if self.axes[axis] { parts[axis] } else { 0.0 }));
        let distance = |other: Lab| seen(colour).distance(seen(other));
        distance(self.ground) >= FROM_GROUND
            && self.taken.iter().rev().all(|&other| distance(other) >= self.least)
    }
}
