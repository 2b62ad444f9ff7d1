//! Running a pattern until it is only still lifes, oscillators and spaceships that will never meet.
//!
//! A population that repeats is only the sign to look. The cells are then cut into groups, each group is run alone until
//! it comes again, and the groups' paths are checked against each other. So a pattern that is said to have settled has.
//! No ship is erased on the way, and nothing depends on the clock or on what was settled before.

use std::ops::ControlFlow;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::apgcode::apgcode;
use super::board::{Board, LONGEST_STRIDE};
use super::cells::{At, Bounds, Sets, TOUCHING, clusters, moved, sorted};
use super::cycle::Cycle;
use super::rule::TwoStateRule;
use super::separation::separate;
use crate::engine::Progress;
use crate::error::{Error, Result};

/// The population is sampled after so many steps, which the commonest periods divide.
const SAMPLE_STEPS: usize = 12;
/// So many equal samples in a row are a sign.
const STEADY_SAMPLES: usize = 4;
/// Longer periods are looked for after every so many samples, and ever more rarely in a long run.
const SEARCH_SAMPLES: usize = 32;
/// Growth is not called linear before this step, nor before a glider could have crossed the start twice.
const LEAST_GROWING_STEPS: usize = 2048;
/// At first, groups get so many steps to come again, and so many rounds of taking in their nearest neighbours.
const FIRST_EFFORT: Effort = Effort { steps: 60, rounds: 6 };
const LONGEST_PERIOD: usize = 1 << 14;
/// The known groups are forgotten once they have this many cells, so that memory does not grow with a census.
const MOST_KNOWN_CELLS: usize = 1 << 20;

/// When to give a pattern up.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub steps: u64,
    pub population: u32,
    /// The cells that it has been near.
    pub visited_cells: usize,
}

/// What has become of a pattern.
pub(crate) enum Ending {
    /// It had settled by this step.
    Settled {
        step: u64,
        groups: Vec<Arc<Group>>,
    },
    /// By this step its population gained the same in every period. The least period may be a divisor of this one.
    Grows {
        step: u64,
        period: u64,
    },
    TooLarge,
    OutOfSteps,
}

/// Cells that repeat by themselves. Positions count from the first of them.
pub(crate) struct Group {
    /// The apgcode of each of its objects.
    pub objects: Vec<Arc<str>>,
    pub(super) period: usize,
    pub(super) shift: At,
    /// For each phase.
    populations: Vec<u32>,
    /// Every cell that is live at some step of the first period.
    envelope: Vec<At>,
    bounds: Bounds,
}

#[derive(Clone, Copy)]
struct Effort {
    steps: usize,
    rounds: usize,
}

/// Why cells are not known to have settled.
enum Doubt {
    /// Some of them have not come again.
    Restless,
    /// Everything repeats by itself, but a ship may yet hit something.
    MayMeet,
}

/// Settles patterns under one rule, and remembers the groups that it has met.
pub(crate) struct Settler<'a> {
    rule: &'a TwoStateRule,
    known: FxHashMap<Vec<At>, Arc<Group>>,
    known_cells: usize,
}

impl<'a> Settler<'a> {
    pub fn new(rule: &'a TwoStateRule) -> Self {
        Self { rule, known: FxHashMap::default(), known_cells: 0 }
    }

    /// It fails only if `progress` breaks off.
    pub fn settle(&mut self, cells: &[At], limits: Limits, progress: Progress) -> Result<Ending> {
        let mut board = Board::new(self.rule, cells, LONGEST_STRIDE);
        let Bounds { first, last } = Bounds::of(cells);
        let grows_from = LEAST_GROWING_STEPS.max(8 * first.distance(last) as usize) / SAMPLE_STEPS;
        let (mut samples, mut effort) = (vec![i64::from(board.population())], FIRST_EFFORT);
        let (mut next_look, mut next_search) = (0, SEARCH_SAMPLES);
        loop {
            board.advance(SAMPLE_STEPS / LONGEST_STRIDE);
            let (now, step) = (samples.len(), (samples.len() * SAMPLE_STEPS) as u64);
            samples.push(board.population().into());
            let is_steady = samples
                .last_chunk::<STEADY_SAMPLES>()
                .is_some_and(|last| last.iter().all(|&one| one == last[0]));
            let mut period = is_steady.then_some(1);
            if now >= next_search {
                next_search = now + SEARCH_SAMPLES.max(now / 16);
                match period_of(&samples) {
                    Some((found, 0)) => period = Some(found),
                    Some((found, 1..)) if now >= grows_from => {
                        return Ok(Ending::Grows { step, period: (found * SAMPLE_STEPS) as u64 });
                    }
                    _ => {}
                }
            }
            if let Some(period) = period.filter(|_| now >= next_look) {
                let steps = effort.steps.max(period * SAMPLE_STEPS).min(LONGEST_PERIOD);
                match self.groups_of(&board.cells(), Effort { steps, ..effort }) {
                    Ok(groups) => return Ok(Ending::Settled { step, groups }),
                    Err(Doubt::MayMeet) => next_look = now + STEADY_SAMPLES.max(now / 16),
                    Err(Doubt::Restless) => {
                        effort = Effort { steps: 2 * steps, rounds: effort.rounds + FIRST_EFFORT.rounds };
                        next_look = now + (steps / SAMPLE_STEPS).max(now / 4);
                    }
                }
            }
            if board.population() > limits.population || board.visited_cells() > limits.visited_cells {
                return Ok(Ending::TooLarge);
            } else if step >= limits.steps {
                return Ok(Ending::OutOfSteps);
            } else if progress(step) == ControlFlow::Break(()) {
                return Err(Error::Interrupted);
            }
        }
    }

    /// Whether these cells are nothing but spaceships that will never meet.
    pub(super) fn are_ships(&mut self, cells: &[At], longest_period: usize) -> bool {
        let groups = self.groups_of(cells, Effort { steps: longest_period, ..FIRST_EFFORT });
        groups.is_ok_and(|groups| groups.iter().all(|group| group.shift != At::default()))
    }

    /// The first step from which the population is periodic, for cells that have settled into these groups by `step`.
    pub fn lifespan(
        &self,
        cells: &[At],
        step: u64,
        groups: &[Arc<Group>],
        progress: Progress,
    ) -> Result<u64> {
        // The periodic population is added up from the groups, since their common period may be far too long to run.
        let mut board = Board::new(self.rule, cells, 1);
        let populations = populations(&mut board, step, progress)?;
        let mut periodic = vec![0; populations.len()];
        let mut by_period = FxHashMap::<usize, Vec<u32>>::default();
        for group in groups {
            let sums = by_period.entry(group.period).or_insert_with(|| vec![0; group.period]);
            sums.iter_mut().zip(&group.populations).for_each(|(sum, population)| *sum += population);
        }
        for sums in by_period.values() {
            // The last entry is phase 0, and those before it go round backward.
            let phases = sums[..1].iter().chain(sums.iter().rev().cycle());
            periodic.iter_mut().rev().zip(phases).for_each(|(total, sum)| *total += sum);
        }
        Ok(populations
            .iter()
            .zip(periodic)
            .rposition(|(&real, periodic)| real != periodic)
            .map_or(0, |last| last as u64 + 1))
    }

    fn groups_of(&mut self, cells: &[At], effort: Effort) -> Result<Vec<Arc<Group>>, Doubt> {
        let mut parts = clusters(cells);
        for _ in 0..effort.rounds {
            let found: Vec<_> = parts.iter().map(|part| self.group(part, effort.steps)).collect();
            let (mut joined, mut has_joined) = (Sets::new(parts.len()), false);
            if let Some(groups) = found.iter().cloned().collect::<Option<Vec<_>>>() {
                let mut may_meet = false;
                for (one, other) in (0..parts.len()).flat_map(|one| (0..one).map(move |other| (one, other))) {
                    let way = parts[other][0].minus(parts[one][0]);
                    match groups[one].has_pace_of(&groups[other]) {
                        true => {
                            has_joined |= groups[one].touches(&groups[other], way) && joined.join(one, other)
                        }
                        false => may_meet |= groups[one].may_meet(&groups[other], way),
                    }
                }
                if may_meet {
                    return Err(Doubt::MayMeet);
                } else if !has_joined {
                    return Ok(groups);
                }
            } else {
                // A part that does not repeat alone may be a spark of something nearby, or be held in by it.
                let bounds: Vec<_> = parts.iter().map(|part| Bounds::of(part)).collect();
                for restless in (0..parts.len()).filter(|&part| found[part].is_none()) {
                    let others = (0..parts.len()).filter(|&other| other != restless);
                    let nearest = others.min_by_key(|&other| bounds[restless].distance(bounds[other]));
                    joined.join(restless, nearest.ok_or(Doubt::Restless)?);
                }
            }
            parts = joined.groups(parts).into_iter().map(|parts| sorted(parts.concat())).collect();
        }
        Err(Doubt::Restless)
    }

    /// `None` unless the cells come again within so many steps.
    fn group(&mut self, cells: &[At], longest_period: usize) -> Option<Arc<Group>> {
        let shape = moved(cells, At::default().minus(cells[0]));
        if let Some(group) = self.known.get(&shape) {
            return (group.period <= longest_period).then(|| group.clone());
        }
        let group = Arc::new(Group::new(self.rule, &Cycle::find(self.rule, &shape, longest_period)?));
        if self.known_cells > MOST_KNOWN_CELLS {
            (self.known, self.known_cells) = Default::default();
        }
        self.known_cells += shape.len() + group.envelope.len() + group.period;
        self.known.insert(shape, group.clone());
        Some(group)
    }
}

impl Group {
    fn new(rule: &TwoStateRule, cycle: &Cycle) -> Self {
        let code = |cells: Vec<At>| {
            let object = Cycle::find(rule, &cells, cycle.period()).expect("an object runs the same alone");
            apgcode(&object, &rule.symmetries).into()
        };
        let envelope = sorted(cycle.phases.concat());
        Self {
            objects: separate(rule, cycle).into_iter().map(code).collect(),
            period: cycle.period(),
            shift: cycle.shift,
            populations: cycle.phases.iter().map(|phase| phase.len() as u32).collect(),
            // A ship jumps by its shift once a period. Moving these bounds evenly instead keeps it within them.
            bounds: Bounds::of(
                &[moved(&envelope, At::default().minus(cycle.shift)), envelope.clone()].concat(),
            ),
            envelope,
        }
    }

    fn has_pace_of(&self, other: &Self) -> bool {
        let scaled = |shift: At, by: usize| [shift.x, shift.y].map(|along| i64::from(along) * by as i64);
        scaled(self.shift, other.period) == scaled(other.shift, self.period)
    }

    /// Whether a group of the same pace, which lies this way from it, may have a neighbour in common with it.
    fn touches(&self, other: &Self, way: At) -> bool {
        let is_near = |cell: &At| other.envelope.iter().any(|far| far.plus(way).distance(*cell) <= TOUCHING);
        self.bounds.distance(other.bounds.moved(way)) <= TOUCHING
            && (self.shift != At::default() || self.envelope.iter().any(is_near))
    }

    /// Whether the bounds of a group of another pace, which lies this way from it, will ever touch its own.
    fn may_meet(&self, other: &Self, way: At) -> bool {
        let (mut from, mut until, theirs) = (0.0, f64::INFINITY, other.bounds.moved(way));
        for along in [|at: At| f64::from(at.x), |at: At| f64::from(at.y)] {
            let speed = along(other.shift) / other.period as f64 - along(self.shift) / self.period as f64;
            // They touch along this axis while the other has travelled between these two distances. Half a cell is added
            // to each side, so that rounding cannot matter and nothing is divided 0 by 0.
            let reach = f64::from(TOUCHING) + 0.5;
            let least = along(self.bounds.first) - along(theirs.last) - reach;
            let most = along(self.bounds.last) - along(theirs.first) + reach;
            let times = [least / speed, most / speed];
            (from, until) = (times[0].min(times[1]).max(from), times[0].max(times[1]).min(until));
        }
        from <= until && from.is_finite()
    }
}

/// The population now, and after each of so many strides.
pub(super) fn populations(board: &mut Board, strides: u64, progress: Progress) -> Result<Vec<u32>> {
    let mut populations = vec![board.population()];
    for stride in 0..strides {
        if stride.is_multiple_of(SAMPLE_STEPS as u64) && progress(stride).is_break() {
            return Err(Error::Interrupted);
        }
        board.advance(1);
        populations.push(board.population());
    }
    Ok(populations)
}

/// The least period over which the later half of these samples always gains the same, with that gain. The half must
/// hold it three times.
fn period_of(samples: &[i64]) -> Option<(usize, i64)> {
    let later = &samples[samples.len() / 2..];
    (1..=later.len() / 3).find_map(|period| {
        let mut gains = later.iter().zip(&later[period..]).map(|(before, after)| after - before).rev();
        let gain = gains.next()?;
        gains.all(|other| other == gain).then_some((period, gain))
    })
}
