//! Lists of cells, and of other things that there may be very many of.

use crate::arguments::Int;
use crate::errors::exception;
use crate::{buffer, call};
use farlife::{BigInt, BigUint, ErrorKind, Universe};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};

/// The items between two looks for Ctrl-C, or that are converted before the library takes them.
const BATCH: usize = 1 << 14;

/// What Python takes for a tuple of a few small numbers and its place in a list or a dict.
const ITEM_BYTES: u64 = 200;

/// Refuses `count` items about the cells of `universe` unless they fit, and otherwise holds their room.
fn room_for(py: Python, universe: &Universe, count: &BigUint) -> PyResult<buffer::Held> {
    let reserve = || {
        let ends = universe
            .bounding_box()
            .map(|it| [it.min_x(), it.min_y(), it.max_x(), it.max_y()].map(BigInt::bits));
        let bits = ends.into_iter().flatten().max().unwrap_or(0);
        buffer::reserve(universe, count * (ITEM_BYTES + bits))
    };
    call::brief(py, reserve).map_err(exception)
}

/// Hands Python the items one by one, and lets its other threads and Ctrl-C in.
fn each<T>(
    py: Python,
    items: impl IntoIterator<Item = T>,
    mut take: impl FnMut(T) -> PyResult<()>,
) -> PyResult<()> {
    items.into_iter().zip(1usize..).try_for_each(|(item, number)| {
        if number.is_multiple_of(BATCH) {
            py.detach(|| ());
            py.check_signals()?;
        }
        take(item)
    })
}

/// The first `limit` of `count` items about the cells of `universe`, each as `convert` makes it.
pub fn listed<'py, T>(
    py: Python<'py>,
    universe: &Universe,
    (count, limit): (BigUint, Option<usize>),
    items: impl Iterator<Item = T>,
    convert: impl Fn(Python<'py>, T) -> PyResult<Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyList>> {
    let limit = limit.unwrap_or(usize::MAX);
    let (_held, list) = (room_for(py, universe, &count.min(limit.into()))?, PyList::empty(py));
    each(py, items.take(limit), |item| list.append(convert(py, item)?)).map(|()| list)
}

/// Calls `take` with x, y and the state of each live cell, in reading order.
fn each_cell(
    py: Python,
    universe: &Universe,
    mut take: impl FnMut(Int, Int, u8) -> PyResult<()>,
) -> PyResult<()> {
    let (population, universe) = (call::brief(py, || universe.population()), universe.clone());
    let _held = room_for(py, &universe, &population)?;
    let (near, far) = call::sized(py, population, move |_| match universe.to_states() {
        Err(error) if error.kind() == ErrorKind::Limit => {
            let bounds = universe.bounding_box();
            let mut far: Vec<_> = bounds.iter().flat_map(|all| universe.states_in(all)).collect();
            far.sort_unstable_by(|a, b| (&a.1, &a.0).cmp(&(&b.1, &b.0)));
            Ok((Vec::new(), far))
        }
        near => Ok((near?, Vec::new())),
    })?;
    let near = near.into_iter().map(|(x, y, state)| (x.into(), y.into(), state));
    each(py, near.chain(far), |(x, y, state)| take(Int(x), Int(y), state))
}

pub fn list<'py>(py: Python<'py>, universe: &Universe) -> PyResult<Bound<'py, PyList>> {
    let cells = PyList::empty(py);
    each_cell(py, universe, |x, y, _| cells.append((x, y))).map(|()| cells)
}

pub fn states<'py>(py: Python<'py>, universe: &Universe) -> PyResult<Bound<'py, PyDict>> {
    let states = PyDict::new(py);
    each_cell(py, universe, |x, y, state| states.set_item((x, y), state)).map(|()| states)
}

/// Sets the cells of an iterable of (x, y) or (x, y, state), or of a mapping from (x, y) to a state.
pub fn set(mut universe: Universe, cells: &Bound<PyAny>) -> PyResult<Universe> {
    let (py, is_mapping) = (cells.py(), cells.hasattr("items")?);
    let mut items =
        if is_mapping { cells.call_method0("items")?.try_iter() } else { cells.try_iter() }?.fuse();
    loop {
        let (mut near, mut far) = (Vec::new(), Vec::new());
        for item in items.by_ref().take(BATCH) {
            let (Int(x), Int(y), state) = if is_mapping { entry(&item?) } else { cell(&item?) }?;
            match (i64::try_from(&x), i64::try_from(&y)) {
                (Ok(x), Ok(y)) => near.push((x, y, state)),
                _ => far.push((x, y, state)),
            }
        }
        if near.is_empty() && far.is_empty() {
            return Ok(universe);
        }
        call::brief(py, || universe.set_states(near)).map_err(exception)?;
        for (x, y, state) in far {
            py.check_signals()?;
            call::brief(py, || universe.set_state(x, y, state)).map_err(exception)?;
        }
        py.check_signals()?;
    }
}

fn cell(item: &Bound<PyAny>) -> PyResult<(Int, Int, u8)> {
    let state = match item.len() {
        Ok(2) => 1,
        Ok(3) => state(&item.get_item(2)?)?,
        _ => return Err(PyTypeError::new_err("a cell is (x, y) or (x, y, state)")),
    };
    Ok((item.get_item(0)?.extract()?, item.get_item(1)?.extract()?, state))
}

fn entry(item: &Bound<PyAny>) -> PyResult<(Int, Int, u8)> {
    let [x, y] = item.get_item(0)?.extract::<[Int; 2]>()?;
    Ok((x, y, state(&item.get_item(1)?)?))
}

fn state(value: &Bound<PyAny>) -> PyResult<u8> {
    value.extract::<Int>()?.0.try_into().map_err(|_| bad_state())
}

pub fn bad_state() -> PyErr {
    PyValueError::new_err("a state is a whole number from 0 to 255")
}
