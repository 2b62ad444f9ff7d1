//! What a run says about itself: `--json`, or a line for people.

use std::fmt::Display;
use std::time::Duration;

use serde_json::{Value, json};

use crate::cli::console;
use crate::error::Result;
use crate::field::digest::digest;
use crate::field::{Area, Field, Point};
use crate::format::grid::edges_name;
use crate::gpu::Gpu;
use crate::rule::Rule;
use crate::run::Counts;
use crate::run::Run;

/// The counts that mean something under the run's rule, by the names that scripts know. The population is first.
pub(super) fn named_counts(run: &Run) -> Result<Vec<(&'static str, u128)>> {
    let Counts { population, lit, born, folded, flips, void, wells } = run.counts()?;
    let mut values = [population, lit, born, folded, flips, void, wells].map(u128::from);
    // A count stops at 2^64 - 1, which only HashLife can pass.
    if population == u64::MAX {
        values[0] = run.population()?;
    }
    Ok(count_names(run.rule()).iter().copied().zip(values).collect())
}

pub(super) fn count_names(rule: &Rule) -> &'static [&'static str] {
    match rule.as_pulse() {
        Some(_) => &["pulsers", "lit", "born", "folded", "flips", "void", "wells"],
        None => &["population"],
    }
}

pub(super) fn json(run: &Run, stepping: Duration) -> Result<()> {
    // Taken first, since it is about the stepping and not about this report.
    let traffic = run.traffic();
    let standing: [(&str, Value); 6] = [
        ("step", run.step().into()),
        ("backend", run.backend().name().into()),
        ("adapter", run.gpu().map(Gpu::name).into()),
        ("worlds", run.field().sizes().len().into()),
        ("digest", format!("{:016x}", digest(run.field())?).into()),
        ("seconds", stepping.as_secs_f64().into()),
    ];
    let costs = [("fallback_cells", traffic.fallback_cells), ("transfer_bytes", traffic.transfer_bytes)];
    // The object is put together as text, since a `Value` cannot hold a population past 2^64.
    let mut members: Vec<String> = Vec::new();
    members.extend(standing.iter().map(member));
    members.extend(named_counts(run)?.iter().map(member));
    members.extend(costs.iter().map(member));
    members.extend(extent(run.field())?.iter().map(member));
    console::print(format_args!("{{{}}}", members.join(",")))
}

/// The field's edges, and the rectangle around the live cells of world 0.
fn extent(field: &dyn Field) -> Result<[(&'static str, Value); 2]> {
    // An open field has no corner to count from that other programs would know, so it uses Golly's positions.
    let origin = if field.topology().is_open() { field.origin() } else { Point::default() };
    let bounds = field.bounds(0)?.map(|bounds| bounds.moved(origin));
    Ok([
        ("edges", edges_name(field.topology(), field.sizes()[0]).into()),
        ("bounds", bounds.map(|Area { x, y, width, height }| json!([x, y, width, height])).into()),
    ])
}

fn member((key, value): &(&str, impl Display)) -> String {
    format!("\"{key}\":{value}")
}

pub(super) fn summary(run: &Run, stepping: Duration) -> Result<()> {
    let (name, count) = named_counts(run)?[0];
    let engine = match run.gpu() {
        Some(gpu) if gpu.is_software() => format!("the software adapter {}", gpu.name()),
        Some(gpu) => gpu.name(),
        None => run.backend().name().to_owned(),
    };
    console::note(format!(
        "step {}: {name} {count}; {:.3} s on {engine}",
        run.step(),
        stepping.as_secs_f64()
    ));
    Ok(())
}
