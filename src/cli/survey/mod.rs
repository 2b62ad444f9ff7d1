//! `pulsefield survey`.

mod ranges;
mod sheet;
mod thumbnail;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use indicatif::HumanCount;
use ranges::Spins;
use sheet::ContactSheet;

use super::options::SimulationArgs;
use super::{console, signals};
use crate::error::{Error, Result};
use crate::format::output::{self, PendingFile};
use crate::format::paths::extension;
use crate::format::rule_list::RuleList;
use crate::survey::table::Table;
use crate::survey::{Rules, SeedList, Survey, SurveyPlan};

const EXAMPLES: &str = "\
Examples:
  pulsefield survey --rules life-like --size 64 --steps 256 --out rules.csv
  pulsefield survey --rule B36/S23 --seeds 1..1000 --size 64 --steps 2000 --out seeds.csv
  pulsefield survey --spins -1..1:9 --size 256 --start one --steps 200 --sheet spins.png";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Steps to take in each world
    #[arg(long, value_name = "N")]
    steps: u64,
    /// A file with one rule on each line, or life-like for all 262,144 Life-like rules
    #[arg(long, value_name = "LIST", conflicts_with = "rule")]
    rules: Option<PathBuf>,
    /// Each seed from A to B, both included
    #[arg(long, value_name = "A..B", value_parser = ranges::seeds, conflicts_with = "seed")]
    seeds: Option<RangeInclusive<u64>>,
    /// N spins of the pulse rule, evenly spaced from A to B
    #[arg(long, value_name = "A..B:N", value_parser = ranges::spins, allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["spin", "weights"])]
    spins: Option<Spins>,
    /// Write a row for each world; - is standard output [default: that, unless --sheet is given]
    #[arg(long, value_name = "FILE.csv")]
    out: Option<PathBuf>,
    /// Draw the last fields side by side, with labels
    #[arg(long, value_name = "FILE.png")]
    sheet: Option<PathBuf>,
    #[command(flatten)]
    simulation: SimulationArgs,
}

/// Where the rows go.
struct Outputs {
    table: Option<Table>,
    sheet: Option<ContactSheet>,
    rows: u64,
}

pub(super) fn execute(args: Args) -> Result<()> {
    let plan = args.plan()?;
    args.check_outputs()?;
    let mut survey = Survey::new(plan, &args.simulation.options(), Arc::new(signals::stop_requested))?;
    // The first check spares a long wait. This one also knows the input and every rule's file.
    args.check_outputs()?;
    console::notes(survey.notes());
    let mut outputs = Outputs {
        table: args.table_path().map(Table::create).transpose()?,
        sheet: args.sheet.as_deref().map(|path| ContactSheet::create(path, survey.plan())).transpose()?,
        rows: 0,
    };
    signals::defer();
    let began = Instant::now();
    let surveyed = outputs.fill(&mut survey);
    let (rows, seconds) = (HumanCount(outputs.rows), began.elapsed().as_secs_f64());
    let engine = console::engine_name(survey.gpu(), survey.backend());
    console::note(format!("{rows} of {} rows; {seconds:.3} s on {engine}", HumanCount(survey.plan().rows())));

    // Whatever has gone wrong, the rows so far are kept.
    let is_whole = surveyed.is_ok();
    let mut results = vec![surveyed];
    results.extend(
        outputs.table.map(|table| console::finish(table.into_file()?, is_whole, PendingFile::commit)),
    );
    results.extend(outputs.sheet.map(|sheet| sheet.finish(is_whole)));
    console::worst_of(results)
}

impl Args {
    fn plan(&self) -> Result<SurveyPlan> {
        if self.simulation.world.is_some_and(|world| world != 0) {
            return Err(Error::input("--world does not go with a survey, whose sheet shows world 0"));
        }
        let rules = match &self.rules {
            Some(list) if list == Path::new("life-like") => Some(Rules::LifeLike),
            list => list.as_deref().map(RuleList::read).transpose()?.map(Rules::Listed),
        };
        Ok(SurveyPlan {
            request: self.simulation.request(),
            rules,
            seeds: self.seeds.clone().map(SeedList::Range),
            spins: self.spins.clone().map(|Spins(spins)| spins),
            steps: self.steps,
        })
    }

    fn table_path(&self) -> Option<&Path> {
        self.out.as_deref().or(self.sheet.is_none().then_some(Path::new("-")))
    }

    fn check_outputs(&self) -> Result<()> {
        let mut taken = None;
        for (flag, path, wanted) in
            [("--out", self.table_path(), "csv"), ("--sheet", self.sheet.as_deref(), "png")]
        {
            let Some(path) = path else { continue };
            let (destination, name) = (output::check(path)?, path.display());
            if !destination.is_stream() && extension(path) != wanted {
                return Err(Error::input(format!("{flag} {name} must end in .{wanted}")));
            }
            if taken.is_some_and(|other| destination.collides_with(&other)) {
                return Err(Error::input(format!("--out and --sheet would both go to {name}")));
            }
            taken = Some(destination);
        }
        Ok(())
    }
}

impl Outputs {
    fn fill(&mut self, survey: &mut Survey) -> Result<()> {
        let bar = console::progress_bar(survey.plan().rows(), "rows");
        while let Some(outcome) = survey.next() {
            let outcome = outcome?;
            self.table.iter_mut().try_for_each(|table| table.add(&outcome.row))?;
            self.sheet.iter_mut().for_each(|sheet| sheet.offer(&outcome));
            self.rows += 1;
            if survey.has_row_ready() {
                continue;
            }
            bar.set_position(self.rows);
            if let Some(table) = &mut self.table {
                bar.suspend(|| table.flush())?;
                // As in `survey ... | head`: nobody is left to see the rest.
                if table.reader_has_left() && self.sheet.is_none() {
                    break;
                }
            }
        }
        Ok(())
    }
}
