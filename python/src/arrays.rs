//! numpy's arrays, through its Python functions, so that the package builds and imports without it.

use crate::cells::bad_state;
use crate::errors::exception;
use crate::{buffer, call};
use farlife::{BigInt, Rect, Universe};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PySlice;

/// An array is converted in blocks of up to this many cells, so that no copy is large and Ctrl-C is seen.
const BLOCK_CELLS: usize = 1 << 22;

/// The blocks of an array, each as its top, left, height and width.
fn blocks(height: usize, width: usize) -> impl Iterator<Item = [usize; 4]> {
    let across = width.clamp(1, BLOCK_CELLS);
    let down = BLOCK_CELLS / across;
    (0..if width == 0 { 0 } else { height }).step_by(down).flat_map(move |top| {
        let lefts = (0..width).step_by(across);
        lefts.map(move |left| [top, left, down.min(height - top), across.min(width - left)])
    })
}

/// The index of a block in its array, and its cells if that has its corner at (`x`, `y`).
fn locate<'py>(
    py: Python<'py>,
    [top, left, height, width]: [usize; 4],
    (x, y): (&BigInt, &BigInt),
) -> ((Bound<'py, PySlice>, Bound<'py, PySlice>), Rect) {
    let slice =
        |start: usize, len: usize| PySlice::new(py, start as isize, (start + len) as isize, 1);
    let cells = Rect::new(x + left, y + top, width, height).expect("a block has cells");
    ((slice(top, height), slice(left, width)), cells)
}

pub fn to_numpy<'py>(
    py: Python<'py>,
    universe: &Universe,
    rect: Option<Rect>,
) -> PyResult<Bound<'py, PyAny>> {
    let numpy = py.import("numpy")?;
    let zeros = |shape: (usize, usize)| numpy.call_method1("zeros", (shape, "uint8"));
    let Some(rect) = rect.or_else(|| call::brief(py, || universe.bounding_box())) else {
        return zeros((0, 0));
    };
    let _held = call::brief(py, || buffer::reserve(universe, rect.width() * rect.height()))
        .map_err(exception)?;
    let [height, width] =
        [rect.height(), rect.width()].map(|side| side.try_into().expect("it was reserved"));
    let array = zeros((height, width))?;
    for block in blocks(height, width) {
        py.check_signals()?;
        let (index, cells) = locate(py, block, (rect.min_x(), rect.min_y()));
        let states = call::brief(py, || universe.to_bitmap(&cells)).map_err(exception)?;
        let states =
            numpy.call_method1("frombuffer", (buffer::python_bytes(py, &states)?, "uint8"))?;
        array.set_item(index, states.call_method1("reshape", (block[2], block[3]))?)?;
    }
    Ok(array)
}

/// Puts the array in `universe`, with its corner at (0, 0) or, on a bounded grid, centred as a soup is.
pub fn from_numpy(mut universe: Universe, array: &Bound<PyAny>) -> PyResult<Universe> {
    let py = array.py();
    let array = py.import("numpy")?.call_method1("asarray", (array,))?;
    let Ok((height, width)) = array.getattr("shape")?.extract::<(usize, usize)>() else {
        return Err(PyValueError::new_err("the array must have two dimensions"));
    };
    if !"biuf".contains(array.getattr("dtype")?.getattr("kind")?.extract::<char>()?) {
        return Err(PyTypeError::new_err("the array must hold numbers or booleans"));
    }
    // A view can be far larger than memory, and would be found so only after hours.
    drop(
        call::brief(py, || buffer::reserve(&universe, height.saturating_mul(width)))
            .map_err(exception)?,
    );
    let start = |side: usize| -BigInt::from(if universe.rule().has_grid() { side / 2 } else { 0 });
    let (x, y) = (start(width), start(height));
    for block in blocks(height, width) {
        py.check_signals()?;
        let (index, cells) = locate(py, block, (&x, &y));
        let states = as_states(&array.get_item(index)?)?.call_method0("tobytes")?;
        let states: &[u8] = states.extract()?;
        call::brief(py, || universe.set_bitmap(&cells, states)).map_err(exception)?;
    }
    Ok(universe)
}

/// The same numbers as bytes. A plain cast would turn 256 and 0.5 into dead cells.
fn as_states<'py>(numbers: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    if numbers.call_method0("min")?.ge(0)?
        && numbers.call_method0("max")?.extract::<f64>()? <= 255.0
    {
        let states = numbers.call_method1("astype", ("uint8",))?;
        if states.call_method1("__eq__", (numbers,))?.call_method0("all")?.is_truthy()? {
            return Ok(states);
        }
    }
    Err(bad_state())
}
