//! `pulsefield survey`.

mod ranges;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Instant;

use indicatif::HumanCount;
use pulsefield::files::{Inputs, extension};
use pulsefield::{ContactSheet, Error, Result, Settings, Survey, SurveyRun, SurveyTable};
use ranges::Spins;

use super::{console, signals};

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
    /// Only 0, since a sheet shows that world
    #[arg(long, value_name = "N", default_value_t = 0, hide = true)]
    world: u32,
    #[command(flatten)]
    settings: Settings,
}

/// Where the rows go.
struct Outputs {
    table: Option<SurveyTable>,
    sheet: Option<ContactSheet>,
    rows: u64,
}

pub(super) fn execute(args: Args) -> Result<()> {
    let survey = args.survey()?;
    let mut list = Inputs::default();
    args.rules.iter().for_each(|path| list.add(path));
    args.check_outputs(&list)?;
    let mut survey = survey.start(args.steps)?;
    // The first check spares a long wait. This one also knows the input and every rule's file.
    args.check_outputs(survey.inputs())?;
    console::notes(survey.notes());
    let mut outputs = Outputs {
        table: args.table_path().map(SurveyTable::create).transpose()?,
        sheet: args.sheet.as_deref().map(|path| ContactSheet::create(path, &survey)).transpose()?,
        rows: 0,
    };
    signals::defer();
    let began = Instant::now();
    let surveyed = outputs.fill(&mut survey);
    let (rows, seconds) = (HumanCount(outputs.rows), began.elapsed().as_secs_f64());
    let engine = console::engine_name(survey.gpu(), survey.backend());
    console::note(format!("{rows} of {} rows; {seconds:.3} s on {engine}", HumanCount(survey.rows())));

    // Whatever has gone wrong, the rows so far are kept.
    let is_whole = surveyed.is_ok();
    let mut results = vec![surveyed];
    results.extend(outputs.table.map(|table| console::finish(table.into_file()?, is_whole)));
    results.extend(outputs.sheet.map(|sheet| console::finish(sheet.into_file()?, is_whole)));
    console::worst_of(results)
}

impl Args {
    fn survey(&self) -> Result<Survey> {
        if self.world != 0 {
            return Err(Error::input("--world does not go with a survey, whose sheet shows world 0"));
        }
        let survey = console::builder(&self.settings).survey().stop_when(signals::stop_requested);
        let survey = match &self.rules {
            None => survey,
            Some(list) if list == Path::new("life-like") => survey.life_like_rules(),
            Some(list) => survey.rules_in(list)?,
        };
        let survey = self.seeds.clone().into_iter().fold(survey, Survey::seed_range);
        Ok(self.spins.clone().into_iter().fold(survey, |survey, Spins(spins)| survey.spins(spins)))
    }

    fn table_path(&self) -> Option<&Path> {
        self.out.as_deref().or(self.sheet.is_none().then_some(Path::new("-")))
    }

    fn check_outputs(&self, inputs: &Inputs) -> Result<()> {
        let mut taken = None;
        for (flag, path, wanted) in
            [("--out", self.table_path(), "csv"), ("--sheet", self.sheet.as_deref(), "png")]
        {
            let Some(path) = path else { continue };
            let (destination, name) = (inputs.check(path)?, path.display());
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
    fn fill(&mut self, survey: &mut SurveyRun) -> Result<()> {
        let bar = console::progress_bar(survey.rows(), "rows");
        while let Some(finding) = survey.next() {
            let finding = finding?;
            self.table.iter_mut().try_for_each(|table| table.add(&finding.row))?;
            self.sheet.iter_mut().for_each(|sheet| sheet.offer(&finding));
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
