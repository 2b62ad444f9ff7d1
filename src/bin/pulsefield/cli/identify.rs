//! `pulsefield identify`: what a pattern is, or what it ends as.

use std::fmt;
use std::ops::ControlFlow;

use pulsefield::{Identity, Result, Settings, common_name};
use serde::Serialize;

use super::console;

const EXAMPLES: &str = "\
Examples:
  pulsefield identify glider-gun.rle
  pulsefield identify xq4_6frc --json
  pulsefield identify --start apg:pulsefield_a60";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Give up after about this many steps
    #[arg(long, value_name = "N", default_value_t = Identity::USUAL_LIMIT)]
    steps: u64,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Serialize)]
#[serde(transparent)]
struct Report(Identity);

pub(super) fn execute(Args { steps, json, settings }: Args) -> Result<()> {
    let run = console::builder(&settings).history(0).build_from(&console::load(&settings)?)?;
    let bar = console::progress_bar(steps, "steps");
    let identity = run.identify(steps, |step| {
        bar.set_position(step);
        ControlFlow::Continue(())
    });
    drop(bar);
    console::print_report(&Report(identity?), json)
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self(identity @ Identity { apgcode, heat, min_rule, max_rule, objects, .. }) = self;
        write!(f, "The pattern {}.", identity.predicate())?;
        if let (Some(apgcode), Some(heat), Some(least), Some(greatest)) = (apgcode, heat, min_rule, max_rule)
        {
            write!(f, "\napgcode  {apgcode}\nheat     {heat:.2}\nrules    {least} to {greatest}")?;
        }
        let mut objects: Vec<_> =
            objects.iter().flatten().filter(|&(code, _)| Some(code) != apgcode.as_ref()).collect();
        objects.sort_by_key(|&(_, &count)| std::cmp::Reverse(count));
        for (code, count) in objects {
            write!(
                f,
                "\n{count:>7}  {}",
                format!("{code}  {}", common_name(code).unwrap_or_default()).trim_end()
            )?;
        }
        Ok(())
    }
}
