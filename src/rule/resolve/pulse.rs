//! The pulse rule, for one cell.

use crate::field::CENTRE;
use crate::rule::pulse::{Pulse, State, THRESHOLD};
use crate::rule::table::Neighbourhood;

/// What happens to a cell in a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    Fold,
    Flip,
    Birth,
    /// It stays null, and keeps what light it got.
    Exposure,
}

pub(crate) fn next(pulse: &Pulse, cells: &Neighbourhood) -> (Event, State) {
    let ring = || cells[..CENTRE].iter().map(|&number| State::from_number(number));
    match State::from_number(cells[CENTRE]) {
        State::Pulser { lit, colour } => {
            if ring().all(|neighbour| matches!(neighbour, State::Pulser { lit: phase, .. } if phase == lit)) {
                (Event::Fold, State::Null { exposure: 0 })
            } else {
                (Event::Flip, State::Pulser { lit: !lit, colour })
            }
        }
        State::Null { exposure } => {
            let (mut sum, mut first_colour) = (u32::from(exposure), None);
            for (neighbour, weight) in ring().zip(pulse.weights) {
                if let State::Pulser { lit: true, colour } = neighbour {
                    sum += u32::from(weight);
                    first_colour.get_or_insert(colour);
                }
            }
            match first_colour {
                Some(colour) if sum >= THRESHOLD => (Event::Birth, State::Pulser { lit: true, colour }),
                _ => (Event::Exposure, State::Null { exposure: sum as u8 }),
            }
        }
    }
}
