//! What a survey is to run: every combination of some rules, seeds and spins.

use std::ops::RangeInclusive;

use rayon::prelude::*;

use crate::error::{Error, Message, Result, Setting, message};
use crate::format::MAX_STEP;
use crate::format::load::{InMemory, Loaded, load_from};
use crate::format::rule_list::RuleList;
use crate::platform::output::Inputs;
use crate::platform::{fs, paths};
use crate::rule::pulse::Pulse;
use crate::settings::Settings;
use crate::setup::Setup;

/// A Life-like rule says yes or no to each of the counts 0 to 8, once for birth and once for survival.
const COUNTS: u32 = 9;
const LIFE_LIKE_RULES: u64 = 1 << (2 * COUNTS);

#[derive(Clone, Debug)]
pub(crate) enum Rules {
    Listed(RuleList),
    /// All of them. Rule number `n` has the survival counts in its low nine bits, and the birth counts above those.
    LifeLike,
}

#[derive(Clone, Debug)]
pub(crate) enum SeedList {
    Each(Vec<u64>),
    /// It is not empty.
    Range(RangeInclusive<u64>),
}

/// The rows are in the order of three nested loops, with the rules outermost and the spins innermost.
#[derive(Clone, Debug, Default)]
pub(crate) struct SurveyPlan {
    /// What all rows have in common. It also gives the rule, the seed or the spin where none are listed below.
    pub settings: Settings,
    pub in_memory: Option<InMemory>,
    pub rules: Option<Rules>,
    pub seeds: Option<SeedList>,
    pub spins: Option<Vec<f64>>,
    pub steps: u64,
}

/// What was learnt by loading each rule once.
pub(super) struct Checked {
    pub first: Setup,
    /// The most cells in any row's start.
    pub largest_cells: u64,
    pub notes: Vec<Message>,
    pub inputs: Inputs,
}

impl Rules {
    /// This many Life-like rules, spread over all of them.
    pub fn some_life_like(count: u64) -> Self {
        // An odd stride does not skip the same counts each time.
        let stride = (LIFE_LIKE_RULES / count) | 1;
        Self::Listed(RuleList::new(
            (0..count).map(|index| life_like(index * stride % LIFE_LIKE_RULES)).collect(),
        ))
    }
}

impl SurveyPlan {
    /// The numbers of rules, seeds and spins.
    pub fn lengths(&self) -> [u64; 3] {
        let rules = self.rules.as_ref().map(|rules| match rules {
            Rules::Listed(list) => list.rules().len() as u64,
            Rules::LifeLike => LIFE_LIKE_RULES,
        });
        let seeds = self.seeds.as_ref().map(|seeds| match seeds {
            SeedList::Each(seeds) => seeds.len() as u64,
            SeedList::Range(range) => (range.end() - range.start()).saturating_add(1),
        });
        [rules, seeds, self.spins.as_ref().map(|spins| spins.len() as u64)].map(|length| length.unwrap_or(1))
    }

    /// The count stops at `u64::MAX`, which no survey will reach.
    pub fn rows(&self) -> u64 {
        self.lengths().into_iter().fold(1, u64::saturating_mul)
    }

    /// The settings of a single run of this row.
    pub fn settings_of(&self, row: u64) -> Settings {
        let [_, seeds, spins] = self.lengths();
        self.combination(row / spins / seeds, row / spins % seeds, row % spins)
    }

    pub fn load(&self, settings: &Settings) -> Result<Loaded> {
        load_from(self.in_memory.as_ref(), settings)
    }

    fn combination(&self, rule: u64, seed: u64, spin: u64) -> Settings {
        let mut settings = self.settings.clone();
        if let Some(rules) = &self.rules {
            let rule = match rules {
                Rules::Listed(list) => list.rules()[rule as usize].clone(),
                Rules::LifeLike => life_like(rule),
            };
            (settings.rule, settings.rule_text) =
                if rule.contains('\n') { (None, Some(rule)) } else { (Some(rule), None) };
        }
        if let Some(seeds) = &self.seeds {
            settings.seed = Some(match seeds {
                SeedList::Each(seeds) => seeds[seed as usize],
                SeedList::Range(range) => range.start() + seed,
            });
        }
        settings.spin = self.spins.as_ref().map(|spins| spins[spin as usize]).or(settings.spin);
        settings
    }

    /// Finds what is wrong with the settings before any row runs, so that a long survey does not fail near its end.
    pub(super) fn check(&self) -> Result<Checked> {
        self.check_lists()?;
        let listed = match &self.rules {
            Some(Rules::Listed(list)) => Some(list),
            _ => None,
        };
        let check_rule = |index: usize| {
            let loaded = self.load_checked(&self.combination(index as u64, 0, 0));
            let Loaded { setup, inputs, .. } =
                loaded.map_err(|error| listed.iter().fold(error, |error, list| list.blame(index, error)))?;
            Ok((
                setup.worlds.iter().map(|world| world.size.cells()).sum::<u64>(),
                setup.rule.warnings(),
                inputs,
            ))
        };
        let rules = listed.map_or(1, |list| list.rules().len());
        // Collecting every result first makes the error that is reported the earliest one.
        let results: Vec<Result<_>> = (0..rules).into_par_iter().map(check_rule).collect();
        let (cells, warnings, read): (Vec<_>, Vec<_>, Vec<_>) = results.into_iter().collect::<Result<_>>()?;
        let mut inputs = listed.map(|list| list.inputs.clone()).unwrap_or_default();
        read.iter().for_each(|read| inputs.add_all(read));

        // The note about the start should not name the first seed as if it were the only one.
        let first = self.load(&Settings { seed: self.settings.seed, ..self.settings_of(0) })?;
        let later_warnings = warnings.into_iter().skip(1).flatten().map(Message::from);
        Ok(Checked {
            first: first.setup,
            inputs,
            largest_cells: cells.into_iter().max().unwrap_or(1),
            notes: first.notes.into_iter().chain(later_warnings).collect(),
        })
    }

    pub fn check_lists(&self) -> Result<()> {
        let named = ["rules", "seeds", "spins"].into_iter().zip(self.lengths());
        if let Some((name, _)) = named.into_iter().find(|&(_, length)| length == 0) {
            return Err(Error::input(message![
                Setting::named(name),
                " is empty, so there is nothing to survey"
            ]));
        }
        for &spin in self.spins.iter().flatten() {
            Pulse::default().with_spin(spin)?;
        }
        match &self.settings.input {
            Some(path)
                if paths::is_standard_stream(path)
                    || (fs::exists(path) && !fs::is_file(path) && !fs::is_folder(path)) =>
            {
                Err(Error::input("a survey reads its input once for each row, so that cannot be a stream"))
            }
            _ => Ok(()),
        }
    }

    fn load_checked(&self, settings: &Settings) -> Result<Loaded> {
        let loaded = self.load(settings)?;
        let setup = &loaded.setup;
        if setup.topology.is_open() {
            let advice = message![Setting::named("size"), " and no ", Setting::with_value("edges", "open")];
            return Err(Error::input(message!["a survey needs bounded worlds: give ", advice]));
        }
        if setup.step.saturating_add(self.steps) > MAX_STEP {
            return Err(Error::input(format!("a run cannot go past the limit of step {MAX_STEP}")));
        }
        Ok(loaded)
    }
}

fn life_like(number: u64) -> String {
    let digits = |bits: u64| -> String {
        (0..COUNTS)
            .filter(|count| bits >> count & 1 == 1)
            .filter_map(|count| char::from_digit(count, 10))
            .collect()
    };
    format!("B{}/S{}", digits(number >> COUNTS), digits(number))
}
