//! Ratios to an earlier report, which may come from another release.

use std::path::Path;

use serde::Deserialize;

use super::machine::Machine;
use super::report::Report;
use crate::error::{Error, Result};
use crate::format::input::{self, Contents};
use crate::platform::paths;

/// The parts of a report that can be compared.
#[derive(Deserialize)]
pub(super) struct Earlier {
    machine: Machine,
    #[serde(default)]
    quick: bool,
    rates: Vec<EarlierRate>,
    #[serde(default)]
    sizes: Vec<EarlierSizeRate>,
    figures: Vec<EarlierFigure>,
}

#[derive(Deserialize)]
struct EarlierRate {
    workload: String,
    rule: Option<String>,
    size: String,
    backend: String,
    cells_per_second: f64,
}

#[derive(Deserialize)]
struct EarlierSizeRate {
    workload: String,
    backend: String,
    side: u32,
    cells_per_second: f64,
}

#[derive(Deserialize)]
struct EarlierFigure {
    name: String,
    value: Option<f64>,
}

impl Earlier {
    pub fn read(path: &Path) -> Result<Self> {
        let refusal = |cause: &dyn std::fmt::Display| {
            Error::in_file(&paths::label(path), format!("this is not what `bench --json` prints: {cause}"))
        };
        let Contents::Text(text) = input::read(path)? else { return Err(refusal(&"it is no text")) };
        serde_json::from_str(&text).map_err(|cause| refusal(&cause))
    }

    /// Gives each figure that both reports have its ratio, and notes what makes those ratios doubtful.
    pub fn compare(&self, report: &mut Report) {
        let mut matches = 0;
        let mut ratio = |now: f64, earlier: Option<f64>| {
            earlier.filter(|&earlier| earlier > 0.0).map(|earlier| now / earlier).inspect(|_| matches += 1)
        };
        for rate in &mut report.rates {
            let earlier = self.rates.iter().find(|earlier| {
                (&*earlier.workload, &earlier.size, &*earlier.backend)
                    == (rate.workload, &rate.size, rate.backend)
                    && earlier.rule.as_ref().is_none_or(|rule| *rule == rate.rule)
            });
            let over_earlier = ratio(rate.cells_per_second, earlier.map(|earlier| earlier.cells_per_second));
            rate.ratios.extend(over_earlier.map(|ratio| ("earlier", ratio)));
        }
        for rate in &mut report.sizes {
            let key = (rate.workload, rate.backend, rate.side);
            let earlier = self
                .sizes
                .iter()
                .find(|earlier| (&*earlier.workload, &*earlier.backend, earlier.side) == key);
            rate.over_earlier = ratio(rate.cells_per_second, earlier.map(|earlier| earlier.cells_per_second));
        }
        for figure in &mut report.figures {
            let earlier = self.figures.iter().find(|earlier| earlier.name == figure.name);
            figure.over_earlier = ratio(figure.value, earlier.and_then(|earlier| earlier.value));
        }
        let hardware =
            |machine: &Machine| (machine.processor.clone(), machine.threads, machine.adapter.clone());
        let doubts = [
            (matches == 0, "has none of these workloads at these sizes"),
            (self.quick != report.quick, "differs in being a quick check"),
            (
                hardware(&self.machine) != hardware(&report.machine),
                "is of another processor, number of threads or adapter",
            ),
        ];
        let doubts = doubts.into_iter().filter(|&(holds, _)| holds);
        report.notes.extend(doubts.map(|(_, doubt)| format!("the earlier report {doubt}")));
    }
}
