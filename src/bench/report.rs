//! What a bench found, as JSON and as text.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::timing::Figure;

/// What was measured. It is shown with `Display`, or stored with serde.
#[derive(Debug, Default, Serialize)]
pub struct Report {
    pub(super) machine: Machine,
    pub(super) rates: Vec<Rate>,
    pub(super) sizes: Vec<SizeRate>,
    pub(super) tuned: Vec<TunedShape>,
    pub(super) figures: Vec<Figure>,
    /// What was left out, and why.
    pub(super) notes: Vec<String>,
}

impl Report {
    /// The rates of the workload `sizes`, drawn as SVG.
    pub fn chart(&self) -> String {
        super::chart::svg(self)
    }
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct Machine {
    pub processor: String,
    pub threads: usize,
    pub simd: String,
    pub adapter: Option<String>,
    /// Whether the adapter is software that runs on the processor, and no GPU.
    pub software_adapter: bool,
}

/// How fast one back end stepped one workload.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Rate {
    pub workload: &'static str,
    pub size: String,
    pub steps: u64,
    pub backend: &'static str,
    /// If so, cells in tiles that were left alone count as computed.
    pub skipping: bool,
    pub kernel: String,
    /// The median.
    pub cells_per_second: f64,
    /// The quickest run less the slowest, as a share of the median.
    pub spread: f64,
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
    pub spread: f64,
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

impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Machine { processor, threads, simd, adapter, software_adapter } = self;
        write!(f, "cpu: {processor}, {threads} threads, {simd}")?;
        if let Some(adapter) = adapter {
            write!(
                f,
                "\ngpu: {adapter}{}",
                if *software_adapter { ": a software adapter, not a GPU" } else { "" }
            )?;
        }
        Ok(())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.machine.fmt(f)?;
        for (skipping, title) in
            [(false, "Dense: every cell computed"), (true, "Skipping: sleeping tiles count as computed")]
        {
            let mut rates = self.rates.iter().filter(|rate| rate.skipping == skipping).peekable();
            if rates.peek().is_some() {
                write!(f, "\n\n{title}, in billions of cells per second")?;
            }
            for Rate { workload, size, backend, cells_per_second, spread, ratios, .. } in rates {
                let rate = Rounded(cells_per_second / 1e9);
                write!(
                    f,
                    "\n  {workload:<19}{size:<13}{backend:<5}{rate:>8}  spread {:>3.0}%",
                    spread * 100.0
                )?;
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
            for SizeRate { backend, cells_per_second, .. } in same_field {
                write!(f, "{backend:>7}{:>8}", Rounded(cells_per_second / 1e9))?;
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
        for (index, Figure { name, value, unit, spread }) in self.figures.iter().enumerate() {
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
            spread.map_or(Ok(()), |spread| write!(f, "  spread {:.0}%", spread * 100.0))?;
        }
        self.notes.iter().try_for_each(|note| write!(f, "\nnote: {note}"))
    }
}
