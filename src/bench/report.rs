//! What a bench found, as JSON and as text.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::machine::Machine;
use super::timing::Figure;

/// Runs that differ by more than this share were disturbed.
const NOISY_SPREAD: f64 = 0.15;

/// What was measured. It is shown with `Display`, or stored with serde.
#[derive(Debug, Default, Serialize)]
pub struct Report {
    pub(super) version: &'static str,
    /// When it began, in UTC.
    pub(super) date: String,
    /// If so, the fields were tiny and the figures mean nothing.
    pub(super) quick: bool,
    pub(super) machine: Machine,
    pub(super) rates: Vec<Rate>,
    pub(super) sizes: Vec<SizeRate>,
    pub(super) tuned: Vec<TunedShape>,
    pub(super) figures: Vec<Figure>,
    /// What was left out, and why.
    pub(super) notes: Vec<String>,
}

impl Report {
    /// One with no figures yet.
    pub(super) fn begun() -> Self {
        let date = humantime::format_rfc3339_seconds(crate::platform::date()).to_string();
        Self { version: env!("CARGO_PKG_VERSION"), date, ..Self::default() }
    }

    /// The rates of the workload `sizes`, drawn as SVG.
    pub fn chart(&self) -> String {
        super::chart::svg(self)
    }

    pub(super) fn note_noise(&mut self) {
        let of_rates =
            self.rates.iter().map(|rate| rate.spread).chain(self.sizes.iter().map(|rate| rate.spread));
        let spreads: Vec<_> =
            of_rates.chain(self.figures.iter().map(|figure| figure.spread)).flatten().collect();
        let (noisy, all) = (spreads.iter().filter(|&&spread| spread > NOISY_SPREAD).count(), spreads.len());
        if noisy > 0 && !self.quick {
            self.notes.push(format!(
                "the runs of {noisy} of {all} figures differ by more than {:.0}%, which is too noisy to publish: close other \
                 programs, and measure again",
                NOISY_SPREAD * 100.0
            ));
        }
    }
}

/// How fast one back end stepped one workload.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Rate {
    pub workload: &'static str,
    pub rule: String,
    pub size: String,
    pub steps: u64,
    pub backend: &'static str,
    /// If so, cells in tiles that were left alone count as computed.
    pub skipping: bool,
    pub kernel: String,
    /// The median.
    pub cells_per_second: f64,
    /// The quickest run less the slowest, as a share of the median. A single run has none.
    pub spread: Option<f64>,
    /// The rate of each timed run.
    pub samples: Vec<f64>,
    /// What one more run of `steps` took: on the wall's clock, on all cores together, and in the device's passes by its own clock.
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub gpu_seconds: Option<f64>,
    /// The back end whose result it matched.
    pub checked_against: &'static str,
    /// This rate over others that were measured beside it.
    pub ratios: BTreeMap<&'static str, f64>,
}

/// A dense rate on a square field of one size.
#[derive(Debug, Serialize)]
pub(crate) struct SizeRate {
    pub workload: &'static str,
    pub backend: &'static str,
    pub side: u32,
    pub cells_per_second: f64,
    pub spread: Option<f64>,
    pub samples: Vec<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub over_earlier: Option<f64>,
}

/// The best shape of kernel for one workload and size.
#[derive(Debug, Serialize)]
pub(crate) struct TunedShape {
    pub workload: &'static str,
    pub size: String,
    pub shape: String,
    /// How many shapes were timed.
    pub candidates: usize,
    pub cells_per_second: f64,
    /// That rate over the default shape's.
    pub over_default: f64,
}

/// A number to three significant digits.
struct Rounded(f64);

impl fmt::Display for Rounded {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let decimals = if self.0 > 0.0 { (2.0 - self.0.log10().floor()).clamp(0.0, 6.0) } else { 0.0 };
        f.pad(&format!("{:.*}", decimals as usize, self.0))
    }
}

/// What follows a figure that was measured more than once.
struct Spread(Option<f64>);

impl fmt::Display for Spread {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Some(spread) = self.0 else { return Ok(()) };
        write!(f, "  spread {:>3.0}%{}", spread * 100.0, if spread > NOISY_SPREAD { " (noisy)" } else { "" })
    }
}

fn write_over_earlier(f: &mut fmt::Formatter, ratio: Option<f64>) -> fmt::Result {
    ratio.map_or(Ok(()), |ratio| write!(f, "  {}x earlier", Rounded(ratio)))
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "pulsefield {}, {}\n{}", self.version, self.date, self.machine)?;
        if self.quick {
            write!(f, "\nThis is a quick check on tiny fields, so its figures mean nothing.")?;
        }
        for (skipping, title) in
            [(false, "Dense: every cell computed"), (true, "Skipping: sleeping tiles count as computed")]
        {
            let mut rates = self.rates.iter().filter(|rate| rate.skipping == skipping).peekable();
            if rates.peek().is_some() {
                write!(f, "\n\n{title}, in billions of cells per second")?;
            }
            for Rate {
                workload,
                size,
                backend,
                cells_per_second,
                spread,
                ratios,
                seconds,
                gpu_seconds,
                ..
            } in rates
            {
                let rate = Rounded(cells_per_second / 1e9);
                write!(f, "\n  {workload:<19}{size:<13}{backend:<5}{rate:>8}{}", Spread(*spread))?;
                gpu_seconds
                    .map_or(Ok(()), |busy| write!(f, "  device busy {:.0}%", 100.0 * busy / seconds))?;
                ratios.iter().try_for_each(|(name, &ratio)| {
                    write!(f, "  {}x {}", Rounded(ratio), name.replace('_', " "))
                })?;
            }
        }
        if !self.sizes.is_empty() {
            write!(f, "\n\nDense by the field's side, in billions of cells per second")?;
        }
        for same_field in self.sizes.chunk_by(|a, b| (a.workload, a.side) == (b.workload, b.side)) {
            write!(f, "\n  {:<7}{:>6}", same_field[0].workload, same_field[0].side)?;
            for SizeRate { backend, cells_per_second, over_earlier, .. } in same_field {
                write!(f, "{backend:>7}{:>8}", Rounded(cells_per_second / 1e9))?;
                write_over_earlier(f, *over_earlier)?;
            }
        }
        if !self.tuned.is_empty() {
            write!(f, "\n\nThe best shapes, in billions of cells per second with every cell computed")?;
        }
        for TunedShape { workload, size, shape, candidates, cells_per_second, over_default } in &self.tuned {
            let (rate, gain) = (Rounded(cells_per_second / 1e9), Rounded(*over_default));
            write!(
                f,
                "\n  {workload:<15}{size:<13}{rate:>8}  {gain}x default  best of {candidates}: {shape}"
            )?;
        }
        for (index, Figure { name, value, unit, spread, over_earlier }) in self.figures.iter().enumerate() {
            let (value, unit) = match *unit {
                "count" => (value.to_string(), ""),
                unit => (Rounded(*value).to_string(), unit),
            };
            write!(
                f,
                "{}\n  {name:<88}{:>9} {unit}",
                if index == 0 { "\n\nOther figures" } else { "" },
                value
            )?;
            Spread(*spread).fmt(f)?;
            write_over_earlier(f, *over_earlier)?;
        }
        self.notes.iter().try_for_each(|note| write!(f, "\nnote: {note}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wide_spread_is_marked_and_noted() {
        let rates = [0.75, 0.02].map(|spread| Rate { spread: Some(spread), ..Rate::default() }).into();
        let mut report = Report { rates, ..Report::default() };
        report.note_noise();
        let text = report.to_string();
        assert!(
            text.matches("(noisy)").count() == 1 && text.contains("1 of 2 figures differ by more than 15%"),
            "{text}"
        );
    }
}
