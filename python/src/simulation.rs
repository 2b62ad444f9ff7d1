//! The class `Simulation`.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard};

use numpy::{PyArray2, PyArray3};
use pulsefield::{Area, Counts, Error, Size};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use crate::calls::{detached, exception, interruptible, warn};
use crate::{arrays, notebook, settings};

/// One or more worlds under a rule, with their history.
///
/// `input` is a file's path, a file's contents as bytes, or the name of a built-in scene. The settings have the
/// names and the defaults of the command line's options: `rule`, `size`, `start`, `seed`, `edges`, `backend` and so
/// on. `cells` is a 2D array of state numbers to start from. A `rule` that has a line break is the rule's text.
#[pyclass(frozen, weakref, module = "pulsefield")]
pub struct Simulation(Mutex<pulsefield::Simulation>);

impl Simulation {
    /// It does not wait for the lock, since Ctrl-C could not end that wait.
    fn lock(&self) -> pulsefield::Result<MutexGuard<'_, pulsefield::Simulation>> {
        self.0.try_lock().map_err(|_| Error::Run("another call on this simulation has not finished".into()))
    }

    fn ask<T: Send>(
        &self,
        py: Python,
        question: impl FnOnce(&pulsefield::Simulation) -> pulsefield::Result<T> + Send,
    ) -> PyResult<T> {
        detached(py, || question(&*self.lock()?))
    }

    /// For what is known at once, and so not worth releasing the interpreter's lock for.
    fn peek(&self) -> PyResult<MutexGuard<'_, pulsefield::Simulation>> {
        self.lock().map_err(exception)
    }
}

#[pymethods]
impl Simulation {
    #[new]
    #[pyo3(signature = (input = None, **settings))]
    fn new(py: Python, input: Option<&Bound<PyAny>>, settings: Option<&Bound<PyDict>>) -> PyResult<Self> {
        let builder = settings::builder(input, settings)?;
        let simulation = detached(py, || builder.build())?;
        warn(py, simulation.left_out_of_input())?;
        Ok(Self(Mutex::new(simulation)))
    }

    /// The step at which the field stands.
    #[getter]
    fn step(&self) -> PyResult<u64> {
        Ok(self.peek()?.step())
    }

    /// The rule's name.
    #[getter]
    fn rule(&self) -> PyResult<String> {
        Ok(self.peek()?.rule_name().into())
    }

    /// What computes the steps: "gpu", "cpu", "hash" or "reference".
    #[getter]
    fn backend(&self) -> PyResult<&'static str> {
        Ok(self.peek()?.backend().name())
    }

    /// The width and the height of each world. A side along an open axis is 0.
    #[getter]
    fn worlds(&self) -> PyResult<Vec<(u32, u32)>> {
        Ok(self.peek()?.worlds().iter().map(|&Size { width, height }| (width, height)).collect())
    }

    /// What the program would have said on loading, such as a warning, or why it runs on the CPU.
    #[getter]
    fn notes(&self) -> PyResult<Vec<String>> {
        Ok(self.peek()?.notes().to_vec())
    }

    /// Takes steps. After Ctrl-C, the field stands at the last whole step.
    #[pyo3(signature = (steps = 1))]
    fn advance(&self, py: Python, #[pyo3(from_py_with = step_count)] steps: u64) -> PyResult<()> {
        interruptible(py, |signals| {
            let mut simulation = self.lock()?;
            let goal = simulation.step().saturating_add(steps);
            simulation.seek(goal, |_| signals.check())
        })
    }

    /// Goes back, exactly.
    #[pyo3(signature = (steps = 1))]
    fn back(&self, py: Python, #[pyo3(from_py_with = step_count)] steps: u64) -> PyResult<()> {
        interruptible(py, |signals| {
            let mut simulation = self.lock()?;
            match simulation.step().checked_sub(steps) {
                Some(goal) => simulation.seek(goal, |_| signals.check()),
                // This fails, and says how far back the run does go.
                None => simulation.back(steps),
            }
        })
    }

    /// Steps until the field is one that it has been before, but at most `limit` steps.
    ///
    /// Returns `(period, (dx, dy))`, or None if the limit came first. A pattern can move only on the open plane.
    fn advance_until_repeat(
        &self,
        py: Python,
        #[pyo3(from_py_with = step_count)] limit: u64,
    ) -> PyResult<Option<(u64, (i64, i64))>> {
        let repeat =
            interruptible(py, |signals| self.lock()?.advance_until_repeat(limit, |_| signals.check()))?;
        Ok(repeat.map(|repeat| (repeat.period, (repeat.shift.x, repeat.shift.y))))
    }

    /// A copy of a world's state numbers, as uint8 indexed [y, x].
    ///
    /// On the open plane it is the rectangle of `bounds`.
    #[pyo3(signature = (world = 0))]
    fn cells<'py>(&self, py: Python<'py>, world: u32) -> PyResult<Bound<'py, PyArray2<u8>>> {
        arrays::from_states(py, self.ask(py, |simulation| simulation.cells(world))?)
    }

    /// A picture of a world with one pixel per cell, as uint8 indexed [y, x, channel].
    #[pyo3(signature = (world = 0))]
    fn image<'py>(&self, py: Python<'py>, world: u32) -> PyResult<Bound<'py, PyArray3<u8>>> {
        arrays::from_pixels(py, self.ask(py, |simulation| simulation.image(world))?)
    }

    /// The "population", and under "states" the count of each state that occurs, background aside.
    ///
    /// The pulse rule also has "lit", "born", "folded", "flips", "void" and "wells".
    fn counts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (population, states, of_pulse) = self.ask(py, |simulation| {
            let of_pulse = (simulation.rule_name() == "Pulse").then(|| simulation.counts()).transpose()?;
            Ok((simulation.population()?, simulation.state_counts()?, of_pulse))
        })?;
        let counts = [("population", population)].into_py_dict(py)?;
        if let Some(Counts { lit, born, folded, flips, void, wells, .. }) = of_pulse {
            let named = [
                ("lit", lit),
                ("born", born),
                ("folded", folded),
                ("flips", flips),
                ("void", void),
                ("wells", wells),
            ];
            named.into_iter().try_for_each(|(name, count)| counts.set_item(name, count))?;
        }
        counts.set_item("states", states.into_py_dict(py)?)?;
        Ok(counts)
    }

    /// `(x, y, width, height)` of the cells that are not background, from the field's top left, or None if it is empty.
    #[pyo3(signature = (world = 0))]
    fn bounds(&self, py: Python, world: u32) -> PyResult<Option<(i64, i64, u64, u64)>> {
        let bounds = self.ask(py, |simulation| simulation.bounds(world))?;
        Ok(bounds.map(|Area { x, y, width, height }| (x, y, width, height)))
    }

    /// A hash of the whole field, as 16 hexadecimal digits. It is the same on every back end and in every release.
    fn digest(&self, py: Python) -> PyResult<String> {
        self.ask(py, |simulation| simulation.digest()).map(|digest| format!("{digest:016x}"))
    }

    /// Saves as .png, .npy, .rle, .mc, .toml or .pfs, by the extension, and returns any notes.
    ///
    /// What the format leaves out is also raised as a `LeftOutWarning`.
    #[pyo3(signature = (path, world = 0))]
    fn save(&self, py: Python, path: PathBuf, world: u32) -> PyResult<Vec<String>> {
        let (notes, left_out) = self.ask(py, |simulation| {
            let notes = simulation.save_world(&path, world)?;
            // A stream with no extension has been given RLE.
            let extension = path.extension().map_or("rle".into(), |extension| extension.to_string_lossy());
            Ok((notes, simulation.left_out_of(&extension, world)?))
        })?;
        warn(py, &left_out).map(|()| notes)
    }

    /// What `save` would write for "png", "npy", "rle", "mc" or "pfs", with the same warning. `Simulation` takes it
    /// as its input.
    fn to_bytes(&self, py: Python, format: String) -> PyResult<Vec<u8>> {
        let (bytes, left_out) = self
            .ask(py, |simulation| Ok((simulation.to_bytes(&format)?, simulation.left_out_of(&format, 0)?)))?;
        warn(py, &left_out).map(|()| bytes)
    }

    /// Pickling and copying go through a snapshot, so the copy has no history and picks its back end anew.
    fn __getnewargs__(&self, py: Python) -> PyResult<(Vec<u8>,)> {
        Ok((self.to_bytes(py, "pfs".into())?,))
    }

    fn _repr_png_(&self, py: Python) -> PyResult<Option<Vec<u8>>> {
        self.ask(py, notebook::picture)
    }

    fn __repr__(&self) -> String {
        self.lock().map_or("<Simulation, at work>".into(), |simulation| {
            let (rule, size, step) = (simulation.rule_name(), simulation.worlds()[0], simulation.step());
            let size = if size == Size::new(0, 0) { "the open plane".into() } else { size.to_string() };
            format!("<Simulation of {rule} on {size}, at step {step}>")
        })
    }
}

pub fn step_count(value: &Bound<PyAny>) -> PyResult<u64> {
    let number: i128 = value.extract()?;
    number
        .try_into()
        .map_err(|_| PyValueError::new_err(format!("{number} is not a possible number of steps")))
}
