//! Cells and pictures as NumPy arrays, indexed `[y, x]`.

use numpy::prelude::*;
use numpy::{PyArray1, PyArray2, PyArray3, PyUntypedArray};
use pulsefield::{Array, Builder, Cell, Point, Size};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use crate::calls::exception;

/// The size and the state numbers of anything that NumPy can make a 2D array of whole numbers from.
pub fn states_of(cells: &Bound<PyAny>) -> PyResult<(Size, Vec<u8>)> {
    let numpy = cells.py().import("numpy")?;
    let array = numpy.call_method1("asarray", (cells,))?.cast_into::<PyUntypedArray>()?;
    let size = match *array.shape() {
        [height, width] if height > 0 && width > 0 => Size::new(width.try_into()?, height.try_into()?),
        _ => {
            let shape = array.getattr("shape")?;
            return Err(PyValueError::new_err(format!(
                "cells must have rows and columns, not the shape {shape}"
            )));
        }
    };
    if !b"biuf".contains(&array.dtype().kind()) {
        return Err(PyTypeError::new_err(format!(
            "cells must be integers or booleans, not {}",
            array.dtype()
        )));
    }
    // A broadcast array takes no memory however large it is, and merely looking at its values could take hours.
    Builder::check_cells(size).map_err(exception)?;
    // The cast to bytes would wrap a number that is out of range.
    for extreme in ["min", "max"] {
        let number = array.call_method0(extreme)?.call_method0("item")?;
        if !(0.0..=255.0).contains(&number.extract::<f64>()?) {
            return Err(PyValueError::new_err(format!("a state's number is from 0 to 255, not {number}")));
        }
    }
    let bytes = numpy.call_method1("ascontiguousarray", (&array, "uint8"))?.cast_into::<PyArray2<u8>>()?;
    if array.dtype().kind() == b'f' && !numpy.call_method1("array_equal", (&array, &bytes))?.is_truthy()? {
        return Err(PyTypeError::new_err("cells must be integers or booleans, or floats with no fractions"));
    }
    Ok((size, bytes.to_vec()?))
}

pub fn from_states(py: Python<'_>, cells: Array<u8>) -> PyResult<Bound<'_, PyArray2<u8>>> {
    PyArray1::from_vec(py, cells.values).reshape([cells.size.height as usize, cells.size.width as usize])
}

pub fn from_pixels(py: Python<'_>, size: Size, pixels: Vec<[u8; 3]>) -> PyResult<Bound<'_, PyArray3<u8>>> {
    PyArray1::from_vec(py, pixels.into_flattened()).reshape([size.height as usize, size.width as usize, 3])
}

pub fn from_points(
    py: Python<'_>,
    cells: impl Iterator<Item = (Point, Cell)>,
) -> PyResult<Bound<'_, PyArray2<i64>>> {
    let numbers: Vec<i64> = cells.flat_map(|(Point { x, y }, _)| [x, y]).collect();
    let rows = numbers.len() / 2;
    PyArray1::from_vec(py, numbers).reshape([rows, 2])
}
