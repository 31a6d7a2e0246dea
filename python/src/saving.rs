//! Patterns as text, files and pickles.

use crate::arguments::Name;
use crate::buffer::{self, Stoppable};
use crate::errors::{exception, warn};
use crate::pattern::{Pattern, Value};
use crate::{call, settings};
use farlife::{Format, Output};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;
use std::path::PathBuf;

impl Pattern {
    fn written<'py>(&self, py: Python<'py>, format: Format) -> Value<'py> {
        let (bytes, warnings) = self.bulk(py, move |universe, cancel| {
            buffer::collect(&universe, |out| universe.write(Stoppable(out, cancel), format))
        })?;
        warn(py, &warnings)?;
        buffer::python_bytes(py, &bytes)?.call_method0("decode")
    }
}

#[pymethods]
impl Pattern {
    /// The pattern as RLE, with its position and generation.
    fn rle<'py>(&self, py: Python<'py>) -> Value<'py> {
        self.written(py, Format::Rle)
    }

    /// The pattern as "rle", "macrocell", "mcell", "plaintext" or "life106". What that cannot hold is a warning.
    fn text<'py>(&self, py: Python<'py>, format: Name) -> Value<'py> {
        self.written(py, format.parse()?)
    }

    /// Saves it, whole or not at all, in the format that is named or else that of the extension.
    ///
    /// The extensions are .rle, .mc, .mcl, .cells and .lif, each also with .gz.
    #[pyo3(signature = (path, format=None))]
    fn save(&self, py: Python, path: PathBuf, format: Option<Name>) -> PyResult<()> {
        let format = format
            .map_or_else(|| Format::from_path(&path).map_err(exception), |name| name.parse())?;
        let universe = self.universe();
        let warnings = call::unwatched(py, move |cancel| {
            Output::new(path)?.replace(|out| universe.write(Stoppable(out, cancel), format))
        })?;
        warn(py, &warnings)
    }

    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyAny>, (Bound<'py, PyBytes>,))> {
        let (bytes, ()) = self.bulk(py, |universe, cancel| {
            buffer::collect(&universe, |out| universe.write_self_contained(Stoppable(out, cancel)))
        })?;
        Ok((py.get_type::<Self>().getattr("_unpickle")?, (buffer::python_bytes(py, &bytes)?,)))
    }

    /// Saved pickles name this method, so it must stay.
    #[staticmethod]
    fn _unpickle(py: Python, bytes: PyBackedBytes) -> PyResult<Self> {
        call::sized(py, bytes.len(), move |_| {
            settings::loader().all_states(true).read(&*bytes).map(Self)
        })
    }
}
