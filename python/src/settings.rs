//! What all patterns share: the workspace, the threads and the folders of rules.

use crate::{call, results};
use farlife::{Loader, Workspace};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

const LEAST_MEMORY: usize = 1 << 20;

pub static WORKSPACE: LazyLock<Workspace> = LazyLock::new(Workspace::new);
static THREADS: AtomicUsize = AtomicUsize::new(usize::MAX);
static RULE_FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn rule_folders() -> MutexGuard<'static, Vec<PathBuf>> {
    RULE_FOLDERS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn threads() -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, Into::into));
    THREADS.load(Relaxed).min(*CORES)
}

pub fn loader() -> Loader {
    let loader = Loader::new().workspace(&WORKSPACE).threads(threads());
    rule_folders().iter().fold(loader, Loader::rule_folder)
}

/// Changes the settings that are given, for this process, and returns them all.
///
/// `memory` is the ceiling in bytes for all patterns together, by default half of what the machine
/// allows. `threads` is the most that one call uses, by default every core. `rules` lists the folders
/// that are searched first for rule files.
#[pyfunction]
#[pyo3(signature = (*, memory=None, threads=None, rules=None))]
pub fn configure<'py>(
    py: Python<'py>,
    memory: Option<i64>,
    threads: Option<i64>,
    rules: Option<Bound<PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    let at_least = |least: usize, what: &str, number: i64| {
        let number = usize::try_from(number).ok().filter(|&number| number >= least);
        number.ok_or_else(|| PyValueError::new_err(format!("{what} must be at least {least}")))
    };
    let memory = memory.map(|bytes| at_least(LEAST_MEMORY, "memory", bytes)).transpose()?;
    let most_threads = threads.map(|count| at_least(1, "threads", count)).transpose()?;
    let rules = rules.as_ref().map(folders).transpose()?;
    let (memory, threads, rules) = call::brief(py, || {
        memory.inspect(|&bytes| WORKSPACE.set_memory_limit(bytes));
        most_threads.inspect(|&count| THREADS.store(count, Relaxed));
        if let Some(rules) = rules {
            *rule_folders() = rules;
        }
        (WORKSPACE.memory_limit(), self::threads(), rule_folders().clone())
    });
    results::settings(py, memory, threads, &rules)
}

/// One folder or several.
fn folders(value: &Bound<PyAny>) -> PyResult<Vec<PathBuf>> {
    const MOST: usize = 1000;
    if let Ok(folder) = value.extract::<PathBuf>() {
        return Ok(vec![std::path::absolute(folder)?]);
    }
    if value.len()? > MOST {
        return Err(PyValueError::new_err(format!("rules lists at most {MOST} folders")));
    }
    let folders = value.try_iter()?.take(MOST);
    folders.map(|folder| Ok(std::path::absolute(folder?.extract::<PathBuf>()?)?)).collect()
}
