//! Keyword arguments, as the library's settings.

use std::path::PathBuf;
use std::str::FromStr;

use pulsefield::{Backend, Builder, Edges, Error, FilmOptions, Size};
use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyList, PyString, PyTuple};

use crate::arrays;
use crate::calls::exception;

const BACKENDS: [Backend; 5] = [Backend::Auto, Backend::Gpu, Backend::Cpu, Backend::Hash, Backend::Reference];
const EDGES: [Edges; 3] = [Edges::Torus, Edges::Dead, Edges::Open];

/// A setting that is `None` keeps its default.
pub fn builder(input: Option<&Bound<PyAny>>, settings: Option<&Bound<PyDict>>) -> PyResult<Builder> {
    let mut builder = Builder::default();
    if let Some(input) = input {
        builder = match input.cast::<PyBytes>() {
            Ok(contents) => builder.input_bytes(contents.as_bytes()),
            Err(_) => builder.input(named(input.py(), "input", input.extract::<PathBuf>())?),
        };
    }
    for (name, value) in settings.into_iter().flatten().filter(|(_, value)| !value.is_none()) {
        let name: String = name.extract()?;
        if name == "cells" && input.is_some() {
            return Err(PyTypeError::new_err("give input or cells, not both"));
        }
        builder = named(value.py(), &name, apply(builder, &name, &value))?;
    }
    Ok(builder)
}

fn apply(builder: Builder, name: &str, value: &Bound<PyAny>) -> PyResult<Builder> {
    Ok(match name {
        "cells" => {
            let (size, states) = arrays::states_of(value)?;
            builder.cells(size, states)
        }
        "rule" => match rule(value)? {
            text if text.contains('\n') => builder.rule_text(text),
            name => builder.rule(name),
        },
        "rule_text" => builder.rule_text(value.extract::<String>()?),
        "rule_path" => {
            let folders =
                value.extract::<PathBuf>().map(|folder| vec![folder]).or_else(|_| value.extract())?;
            folders.into_iter().fold(builder, Builder::rule_path)
        }
        "size" => builder.size(size(value)?),
        "edges" => builder.edges(edges(value)?),
        "golly_b0" => builder.golly_b0(value.extract()?),
        "start" => builder.start(parsed(value)?),
        "seed" => builder.seed(value.extract()?),
        "colours" | "colors" => builder.colours(value.extract()?),
        "spin" => builder.spin(value.extract()?),
        "weights" => builder.weights(value.extract()?),
        "nova" => builder.nova(value.extract()?),
        "backend" => builder.backend(choice(value, &BACKENDS, Backend::name)?),
        "adapter" => builder.adapter(value.extract::<String>()?),
        "skip" => builder.skip(value.extract()?),
        "history" => builder.history(value.extract()?),
        "max_worlds" => builder.max_worlds(value.extract()?),
        _ => return Err(PyTypeError::new_err("there is no such setting")),
    })
}

/// The options of a picture or a film. One that is `None` keeps its default.
pub fn film_options(options: Option<&Bound<PyDict>>) -> PyResult<FilmOptions> {
    let mut given = options.into_iter().flatten().filter(|(_, value)| !value.is_none());
    given.try_fold(FilmOptions::default(), |options, (name, value)| {
        options.set(&name.extract::<String>()?, as_typed(&value)?).map_err(exception)
    })
}

/// A value as it would be typed after a flag.
fn as_typed(value: &Bound<PyAny>) -> PyResult<String> {
    if value.is_instance_of::<PyTuple>() || value.is_instance_of::<PyList>() {
        let members: PyResult<Vec<_>> = value.try_iter()?.map(|member| as_typed(&member?)).collect();
        return Ok(members?.join(","));
    }
    value.extract::<bool>().map(|switch| switch.to_string()).or_else(|_| value.str()?.extract())
}

/// Puts an argument's name before the message of a fault in its value. A number out of range is a `ValueError`.
pub fn named<T>(py: Python, name: &str, result: PyResult<T>) -> PyResult<T> {
    result.map_err(|error| {
        let message = format!("{name}: {}", error.value(py));
        if error.is_instance_of::<PyTypeError>(py) {
            PyTypeError::new_err(message)
        } else if error.is_instance_of::<PyValueError>(py) || error.is_instance_of::<PyOverflowError>(py) {
            let refusal = exception(Error::Input(message.into()));
            refusal.value(py).setattr("setting", name).err().unwrap_or(refusal)
        } else {
            error
        }
    })
}

/// A rule's name, its text, or its file as a string or a path object.
pub fn rule(value: &Bound<PyAny>) -> PyResult<String> {
    value.py().import("os")?.call_method1("fspath", (value,))?.extract()
}

/// A side, a width and a height, or text such as `1920x1080`.
pub fn size(value: &Bound<PyAny>) -> PyResult<Size> {
    if value.is_instance_of::<PyString>() {
        return parsed(value);
    }
    let [width, height] = if value.len().is_ok() { value.extract()? } else { [value.extract()?; 2] };
    Ok(Size::new(width, height))
}

pub fn edges(value: &Bound<PyAny>) -> PyResult<Edges> {
    choice(value, &EDGES, Edges::name)
}

fn parsed<T: FromStr<Err = Error>>(value: &Bound<PyAny>) -> PyResult<T> {
    value.extract::<String>()?.parse().map_err(exception)
}

fn choice<T: Copy>(value: &Bound<PyAny>, choices: &[T], name_of: fn(T) -> &'static str) -> PyResult<T> {
    let given: String = value.extract()?;
    choices.iter().copied().find(|&choice| name_of(choice).eq_ignore_ascii_case(&given)).ok_or_else(|| {
        let names: Vec<_> = choices.iter().copied().map(name_of).collect();
        PyValueError::new_err(format!("`{given}` is not one of {}", names.join(", ")))
    })
}
