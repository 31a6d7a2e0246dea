//! The library's results as the classes of `farlife/_results.py`.
//!
//! They are filled in without their constructors, which would take longer than a small call itself.

use crate::arguments::{Int, int};
use farlife::{Analysis, BigUint, Comparison, Details, ErrorKind, Match, Object, Progress, Rect};
use farlife::{RuleRange, Stream, Tally};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{IntoPyDict, PyBytes, PyDict, PyTuple, PyType};
use pyo3::{IntoPyObjectExt, intern};
use std::path::PathBuf;

type Value<'py> = PyResult<Bound<'py, PyAny>>;

macro_rules! class {
    ($py:ident, $name:ident) => {{
        static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        CLASS.import($py, "farlife._results", stringify!($name))?
    }};
}

/// An instance of a dataclass.
macro_rules! record {
    ($py:ident, $name:ident { $($field:ident: $value:expr),* $(,)? }) => {{
        let class = class!($py, $name);
        let record = class.call_method1(intern!($py, "__new__"), (class,))?;
        let fields = record.getattr(intern!($py, "__dict__"))?;
        $(fields.set_item(intern!($py, stringify!($field)), $value)?;)*
        Ok(record)
    }};
}

fn named_tuple<'py>(class: &Bound<'py, PyType>, items: impl IntoPyObject<'py>) -> Value<'py> {
    let py = class.py();
    py.get_type::<PyTuple>()
        .call_method1(intern!(py, "__new__"), (class, items.into_bound_py_any(py)?))
}

fn count(number: &Option<BigUint>) -> Option<Int> {
    number.as_ref().map(int)
}

fn cause(stop: Option<ErrorKind>) -> Option<&'static str> {
    stop.map(|kind| if kind == ErrorKind::Memory { "memory" } else { "time" })
}

pub fn rect<'py>(py: Python<'py>, rect: Rect) -> Value<'py> {
    let sides = (int(rect.min_x()), int(rect.min_y()), int(&rect.width()), int(&rect.height()));
    named_tuple(class!(py, Rect), sides)
}

pub fn place<'py>(py: Python<'py>, found: Match) -> Value<'py> {
    let items = (Int(found.x), Int(found.y), found.symmetry.to_string(), found.phase);
    named_tuple(class!(py, Match), items)
}

pub fn object<'py>(py: Python<'py>, object: Object) -> Value<'py> {
    named_tuple(class!(py, Object), (Int(object.x), Int(object.y), object.apgcode, object.name))
}

fn tallies<'py>(py: Python<'py>, tallies: &[Tally]) -> PyResult<Bound<'py, PyDict>> {
    tallies.iter().map(|tally| (&tally.apgcode, int(&tally.count))).into_py_dict(py)
}

pub fn census<'py>(py: Python<'py>, census: &farlife::Census) -> Value<'py> {
    let counts = class!(py, Census).call1((tallies(py, &census.tallies)?,))?;
    counts.setattr(intern!(py, "notes"), &census.notes)?;
    counts.setattr(intern!(py, "active"), int(&census.active)).map(|()| counts)
}

pub fn analysis<'py>(py: Python<'py>, analysis: &Analysis, more: Option<&Details>) -> Value<'py> {
    let streams = analysis.streams.iter().map(|one| stream(py, one));
    let rate = analysis.growth_rate.as_ref().map(|rate| {
        let fraction = py.import("fractions")?.getattr("Fraction")?;
        fraction.call1((int(&rate.numerator), int(&rate.denominator)))
    });
    record!(
        py,
        Analysis {
            kind: analysis.kind.to_string(),
            period: count(&analysis.period),
            displacement: analysis.displacement.as_ref().map(|(x, y)| (int(x), int(y))),
            speed: analysis.speed(),
            apgcode: &analysis.apgcode,
            name: analysis.name,
            lifespan: count(&analysis.lifespan),
            census: tallies(py, &analysis.census)?,
            emits: tallies(py, &analysis.emits)?,
            streams: streams.collect::<PyResult<Vec<_>>>()?,
            leaves: tallies(py, &analysis.leaves)?,
            since: count(&analysis.since),
            debris: analysis.debris.as_ref().map(|debris| tallies(py, debris)).transpose()?,
            growth: analysis.growth.map(|growth| growth.to_string()),
            growth_rate: rate.transpose()?,
            checked_until: count(&analysis.checked_until),
            stopped_by: cause(analysis.stopped_by),
            notes: &analysis.notes,
            details: more.map(|more| details(py, more)).transpose()?,
        }
    )
}

fn stream<'py>(py: Python<'py>, stream: &Stream) -> Value<'py> {
    record!(
        py,
        Stream {
            apgcode: &stream.apgcode,
            heading: stream.heading.to_string(),
            lane: int(&stream.lane),
            lane_step: int(&stream.lane_step),
        }
    )
}

fn details<'py>(py: Python<'py>, details: &Details) -> Value<'py> {
    let ends = |range: &RuleRange| (range.min.to_string(), range.max.to_string());
    record!(py, Details {
        mod: count(&details.modulus),
        heat: details.heat,
        volatility: details.volatility,
        rotor: count(&details.rotor),
        stator: count(&details.stator),
        min_population: count(&details.min_population),
        max_population: count(&details.max_population),
        max_population_at: count(&details.max_population_at),
        final_population: count(&details.final_population),
        rule_range: details.rule_range.as_ref().map(ends),
        isotropic_rule_range: details.isotropic_rule_range.as_ref().map(ends),
        stopped_by: cause(details.stopped_by),
        notes: &details.notes,
    })
}

pub fn comparison<'py>(py: Python<'py>, comparison: Comparison) -> Value<'py> {
    let (symmetry, shift) = comparison.congruence.unzip();
    record!(
        py,
        Comparison {
            only_in_first: int(&comparison.only_in_first),
            only_in_second: int(&comparison.only_in_second),
            symmetry: symmetry.map(|symmetry| symmetry.to_string()),
            shift: shift.map(|(x, y)| (Int(x), Int(y))),
        }
    )
}

pub fn picture<'py>(
    py: Python<'py>,
    data: Bound<PyBytes>,
    format: &str,
    size: (u32, u32),
) -> Value<'py> {
    record!(py, Picture { data: data, format: format, size: size })
}

pub fn progress<'py>(py: Python<'py>, progress: &Progress) -> Value<'py> {
    record!(
        py,
        Progress {
            generation: int(&progress.generation),
            soups: progress.soups,
            seconds: progress.elapsed.as_secs_f64(),
        }
    )
}

pub fn settings<'py>(
    py: Python<'py>,
    memory: usize,
    threads: usize,
    rules: &[PathBuf],
) -> Value<'py> {
    record!(
        py,
        Settings {
            memory: memory,
            threads: threads,
            rules: rules.iter().map(|folder| folder.as_os_str()).collect::<Vec<_>>(),
        }
    )
}
