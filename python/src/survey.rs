//! The function `survey`.

#![expect(clippy::disallowed_methods, reason = "Python runs on a desktop")]

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use numpy::{Element, PyArray1};
use pulsefield::{Survey, SurveyRow};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};

use crate::calls::{Signals, detached, interruptible, warn};
use crate::settings::{self, named};
use crate::simulation::step_count;

/// How long Ctrl-C may have to wait before it is noticed.
const SIGNAL_DELAY: Duration = Duration::from_millis(50);

/// Runs one world for each combination of `rules`, `seeds` and `spins`, and measures how each one ends.
///
/// `rules` may also be "life-like", for all 262,144 of those. `input` and the settings are those of `Simulation`.
///
/// Returns a dict of columns, ready for `pandas.DataFrame`: "rule", "seed", "spin", "population", "changed" (cells
/// that the last step changed), "period" (up to 64) and "digest". A row with no spin or no period has NaN there.
///
/// If an exception ends the survey, as Ctrl-C does, its attribute `columns` holds the rows so far.
#[pyfunction]
#[pyo3(signature = (input = None, *, steps, rules = None, seeds = None, spins = None, **settings))]
pub fn survey<'py>(
    py: Python<'py>,
    input: Option<&Bound<PyAny>>,
    #[pyo3(from_py_with = step_count)] steps: u64,
    rules: Option<&Bound<PyAny>>,
    seeds: Option<&Bound<PyAny>>,
    spins: Option<&Bound<PyAny>>,
    settings: Option<&Bound<PyDict>>,
) -> PyResult<Bound<'py, PyDict>> {
    let mut survey = settings::builder(py, input, settings)?.survey();
    for (single, list) in [("rule", rules), ("seed", seeds), ("spin", spins)] {
        let given = settings.map(|settings| settings.get_item(single)).transpose()?.flatten();
        if list.is_some() && given.is_some_and(|value| !value.is_none()) {
            return Err(PyTypeError::new_err(format!("give {single} or {single}s, not both")));
        }
    }
    if let Some(rules) = rules {
        survey = named(py, "rules", with_rules(survey, rules))?;
    }
    if let Some(seeds) = seeds {
        survey = survey.seeds(named(py, "seeds", each(seeds, |seed| seed.extract()))?);
    }
    if let Some(spins) = spins {
        survey = survey.spins(named(py, "spins", each(spins, |spin| spin.extract()))?);
    }

    // A fault in the input is left for the survey to report, which can tell the rule that it belongs to.
    if input.is_some() {
        warn(py, &detached(py, || survey.left_out_of_input()).unwrap_or_default())?;
    }

    let mut rows = Vec::new();
    let surveyed = interruptible(py, |signals| collect(survey, steps, &mut rows, signals));
    let columns = columns(py, &rows)?;
    match surveyed {
        Ok(()) => Ok(columns),
        Err(error) => error.value(py).setattr("columns", columns).and(Err(error)),
    }
}

fn with_rules(survey: Survey, rules: &Bound<PyAny>) -> PyResult<Survey> {
    match rules.cast::<PyString>() {
        Ok(name) if name == "life-like" => Ok(survey.life_like_rules()),
        Ok(_) => Err(PyTypeError::new_err("give a list of rules, or \"life-like\"")),
        Err(_) => Ok(survey.rules(each(rules, settings::rule)?)),
    }
}

fn each<T>(values: &Bound<PyAny>, convert: impl Fn(&Bound<PyAny>) -> PyResult<T>) -> PyResult<Vec<T>> {
    // Python makes the list, so that a huge range raises `MemoryError` and does not end the process.
    let list = values.py().get_type::<PyList>().call1((values,))?;
    list.try_iter()?.map(|value| convert(&value?)).collect()
}

/// Signals can be handled only on the calling thread, so the survey runs on another while this one watches for them.
fn collect(
    survey: Survey,
    steps: u64,
    rows: &mut Vec<SurveyRow>,
    signals: &mut Signals,
) -> pulsefield::Result<()> {
    let stop = Arc::new(AtomicBool::new(false));
    let should_stop = stop.clone();
    let survey = survey.stop_when(move || should_stop.load(Ordering::Relaxed));
    let (sender, finished) = mpsc::channel();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let surveyed =
                survey.run(steps).and_then(|mut all| all.try_for_each(|row| row.map(|row| rows.push(row))));
            sender.send(surveyed)
        });
        loop {
            match finished.recv_timeout(SIGNAL_DELAY) {
                Err(RecvTimeoutError::Timeout) => stop.store(signals.check().is_break(), Ordering::Relaxed),
                // If the thread has panicked, the scope passes that on.
                received => return received.unwrap_or(Ok(())),
            }
        }
    })
}

fn columns<'py>(py: Python<'py>, rows: &[SurveyRow]) -> PyResult<Bound<'py, PyDict>> {
    let columns = PyDict::new(py);
    columns.set_item("rule", PyList::new(py, rows.iter().map(|row| &row.rule))?)?;
    columns.set_item("seed", column(py, rows, |row| row.seed))?;
    columns.set_item("spin", column(py, rows, |row| row.spin.unwrap_or(f64::NAN)))?;
    // The counts are signed, so that the difference of two does not wrap.
    columns.set_item("population", column(py, rows, |row| row.population as i64))?;
    columns.set_item("changed", column(py, rows, |row| row.changed as i64))?;
    columns.set_item("period", column(py, rows, |row| row.period.map_or(f64::NAN, f64::from)))?;
    columns.set_item("digest", PyList::new(py, rows.iter().map(|row| format!("{:016x}", row.digest)))?)?;
    Ok(columns)
}

fn column<'py, T: Element>(
    py: Python<'py>,
    rows: &[SurveyRow],
    value: fn(&SurveyRow) -> T,
) -> Bound<'py, PyArray1<T>> {
    PyArray1::from_iter(py, rows.iter().map(value))
}
