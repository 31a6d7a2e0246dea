//! Python's values as the library's. Each is checked before anything of its size is allocated.

use crate::errors::exception;
use farlife::{BigInt, Error, Rect};
use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBytes, PyInt};
use std::{str::FromStr, time::Duration};

/// It is far beyond any generation or coordinate that the library takes.
const INTEGER_BYTES: usize = 4096;

const NAME_BYTES: usize = 1 << 16;

/// An integer of any size, or whatever has `__index__`.
#[derive(Clone, Default)]
pub struct Int(pub BigInt);

impl FromPyObject<'_, '_> for Int {
    type Error = PyErr;

    fn extract(value: Borrowed<PyAny>) -> PyResult<Self> {
        let py = value.py();
        match value.extract::<i64>() {
            Err(error) if error.is_instance_of::<PyOverflowError>(py) => {}
            small => return small.map(|small| Self(small.into())),
        }
        let number = value.call_method0("__index__")?;
        let length = number.call_method0("bit_length")?.extract::<usize>()? / 8 + 1;
        if length > INTEGER_BYTES {
            return Err(PyOverflowError::new_err(
                "the number is too large for a count or a position",
            ));
        }
        let signed = [("signed", true)].into_py_dict(py)?;
        let bytes = number.call_method("to_bytes", (length, "little"), Some(&signed))?;
        Ok(Self(BigInt::from_signed_bytes_le(bytes.extract()?)))
    }
}

impl<'py> IntoPyObject<'py> for Int {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        if let Ok(small) = i64::try_from(&self.0) {
            return Ok(PyInt::new(py, small).into_any());
        }
        let bytes = PyBytes::new(py, &self.0.to_signed_bytes_le());
        let signed = [("signed", true)].into_py_dict(py)?;
        py.get_type::<PyInt>().call_method("from_bytes", (bytes, "little"), Some(&signed))
    }
}

pub fn int(number: &(impl Clone + Into<BigInt>)) -> Int {
    Int(number.clone().into())
}

/// A number of generations.
pub struct Count(pub farlife::BigUint);

impl FromPyObject<'_, '_> for Count {
    type Error = PyErr;

    fn extract(value: Borrowed<PyAny>) -> PyResult<Self> {
        let count = value.extract::<Int>()?.0.try_into().map(Self);
        count.map_err(|_| PyValueError::new_err("the count of generations is negative"))
    }
}

/// A size, a limit or the like, for which a negative number is a `ValueError`.
#[derive(Clone, Copy)]
pub struct Whole<T>(pub T);

impl<T: TryFrom<BigInt>> FromPyObject<'_, '_> for Whole<T> {
    type Error = PyErr;

    fn extract(value: Borrowed<PyAny>) -> PyResult<Self> {
        match value.extract::<Int>()?.0 {
            number if number < BigInt::ZERO => Err(PyValueError::new_err("the number is negative")),
            number => number.try_into().map(Self).map_err(|_| {
                PyOverflowError::new_err(format!(
                    "the number must be below 2^{}",
                    8 * size_of::<T>()
                ))
            }),
        }
    }
}

/// The x and y of a cell.
pub struct Position(pub BigInt, pub BigInt);

impl FromPyObject<'_, '_> for Position {
    type Error = PyErr;

    fn extract(value: Borrowed<PyAny>) -> PyResult<Self> {
        match value.extract::<(Int, Int)>() {
            Err(error) if error.is_instance_of::<PyTypeError>(value.py()) => {
                Err(PyTypeError::new_err(
                    "an index is the integers x, y of one cell; `advance` gives a later generation, and `crop` a rectangle",
                ))
            }
            other => other.map(|(x, y)| Self(x.0, y.0)),
        }
    }
}

/// A function to call.
pub struct Callback(pub Py<PyAny>);

impl FromPyObject<'_, '_> for Callback {
    type Error = PyErr;

    fn extract(value: Borrowed<PyAny>) -> PyResult<Self> {
        match value.is_callable() {
            true => Ok(Self(value.to_owned().unbind())),
            false => Err(PyTypeError::new_err("it is not callable")),
        }
    }
}

/// Any sequence of x, y, width and height.
pub struct Area(pub Rect);

impl FromPyObject<'_, '_> for Area {
    type Error = PyErr;

    fn extract(value: Borrowed<PyAny>) -> PyResult<Self> {
        let [x, y, width, height] = value.extract::<[Int; 4]>()?;
        let rect = Rect::new(x.0, y.0, width.0, height.0).map(Self);
        rect.ok_or_else(|| PyValueError::new_err("a rectangle has a positive width and height"))
    }
}

#[derive(Clone, Copy)]
pub struct Seconds(pub Duration);

impl Seconds {
    /// What is left of it.
    pub fn after(self, spent: Duration) -> Self {
        Self(self.0.saturating_sub(spent))
    }
}

impl FromPyObject<'_, '_> for Seconds {
    type Error = PyErr;

    fn extract(value: Borrowed<PyAny>) -> PyResult<Self> {
        match value.extract::<f64>()? {
            seconds @ 0.0.. => {
                Ok(Self(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)))
            }
            seconds => Err(PyValueError::new_err(format!("{seconds} is not a time in seconds"))),
        }
    }
}

/// A short text, such as a rule or the name of an option.
#[derive(Clone)]
pub struct Name(pub String);

impl Name {
    pub fn of(text: &str) -> Self {
        Self(text.into())
    }

    pub fn parse<T: FromStr<Err = Error>>(&self) -> PyResult<T> {
        self.0.parse().map_err(exception)
    }

    /// The value that it names among `choices`, which are of the argument `what`.
    pub fn among<T: Copy>(&self, what: &str, choices: &[(&str, T)]) -> PyResult<T> {
        let choice = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&self.0));
        choice.map(|&(_, value)| value).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
            PyValueError::new_err(format!(
                "{what} is one of {}, not {:?}",
                names.join(", "),
                self.0
            ))
        })
    }
}

impl FromPyObject<'_, '_> for Name {
    type Error = PyErr;

    fn extract(value: Borrowed<PyAny>) -> PyResult<Self> {
        match value.extract::<&str>()? {
            text if text.len() > NAME_BYTES => {
                Err(PyValueError::new_err(format!("a name has at most {NAME_BYTES} bytes")))
            }
            text => Ok(Self::of(text)),
        }
    }
}
