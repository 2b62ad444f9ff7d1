//! The function `census`.

use numpy::PyArray1;
use pulsefield::{Census, Haul, Rule, common_name};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyRange, PyRangeMethods};

use crate::calls::{detached, interruptible};
use crate::settings::{self, named};

/// Runs random soups until each has settled, and counts the objects that are left.
///
/// `soups` is a number of them from 0 on, or a `range`. `rule` is a rulestring, a name or a path.
///
/// Returns a dict of columns, ready for `pandas.DataFrame`: "apgcode", "name", "count", and "samples", which has a
/// `start` for each of the first soups with that object. Soups that did not settle have rows whose codes begin with "zz_".
///
/// If an exception ends the census, as Ctrl-C does, its attribute `columns` holds the table so far.
#[pyfunction]
#[pyo3(signature = (*, soups, rule = None, root = "pulsefield_a", symmetry = "C1"))]
pub fn census<'py>(
    py: Python<'py>,
    soups: &Bound<PyAny>,
    rule: Option<&Bound<PyAny>>,
    root: &str,
    symmetry: &str,
) -> PyResult<Bound<'py, PyDict>> {
    let soups = named(py, "soups", range_of(soups))?;
    let rule = rule.map_or(Ok("B3/S23".into()), |rule| named(py, "rule", settings::rule(rule)))?;
    let census = detached(py, || Census::new(&Rule::find(&rule, &[])?.0, root, symmetry.parse()?))?;
    let mut haul = census.empty_haul();
    let counted = interruptible(py, |signals| census.run(soups, &mut haul, |_| signals.check()));
    let columns = columns(py, &haul)?;
    match counted {
        Ok(()) => Ok(columns),
        Err(error) => error.value(py).setattr("columns", columns).and(Err(error)),
    }
}

fn range_of(soups: &Bound<PyAny>) -> PyResult<std::ops::Range<u64>> {
    let Ok(range) = soups.cast::<PyRange>() else { return Ok(0..soups.extract()?) };
    match (u64::try_from(range.start()?), u64::try_from(range.stop()?), range.step()?) {
        (Ok(start), Ok(stop), 1) => Ok(start..stop),
        _ => Err(PyValueError::new_err("give a range of numbers from 0 up, with a step of 1")),
    }
}

fn columns<'py>(py: Python<'py>, haul: &Haul) -> PyResult<Bound<'py, PyDict>> {
    let (rows, columns) = (haul.rows(), PyDict::new(py));
    let starts = |soups: &[u64]| Vec::from_iter(soups.iter().map(|&soup| format!("apg:{}", haul.soup(soup))));
    columns.set_item("apgcode", Vec::from_iter(rows.iter().map(|(code, _)| code)))?;
    columns.set_item("name", Vec::from_iter(rows.iter().map(|(code, _)| common_name(code))))?;
    columns.set_item("count", PyArray1::from_iter(py, rows.iter().map(|(_, seen)| seen.count as i64)))?;
    columns.set_item("samples", Vec::from_iter(rows.iter().map(|(_, seen)| starts(&seen.samples))))?;
    Ok(columns)
}
