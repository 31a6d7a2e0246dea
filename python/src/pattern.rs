//! The class `Pattern`. PyO3 needs all its methods in one block, so the longer ones are in other modules.

use crate::arguments::{Area, Callback, Count, Int, Name, Position, Seconds, Whole, int};
use crate::buffer::{self, Stoppable};
use crate::errors::{exception, warn};
use crate::loading::{self, Reading};
use crate::running::{CHECKPOINT_EVERY, LongRun, Series};
use crate::settings::{self, RuleChoice, WORKSPACE};
use crate::{arrays, call, cells, picture, questions, results};
use farlife::pictures::Picture;
use farlife::{Cancel, Combination, Format, Output, Result, Spacing, Universe};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
use pyo3::types::{IntoPyDict, PyBytes, PyDict, PyList};
use std::{path::PathBuf, time::Duration};

type Value<'py> = PyResult<Bound<'py, PyAny>>;

const ANALYSIS_TIME: Option<Seconds> = Some(Seconds(Duration::from_secs(60)));

/// Cells, a rule and a generation. A pattern never changes: every method returns a new one.
///
/// `source` is a built-in name, an apgcode, or text in any format, such as RLE, with any of the
/// command line's `@` moves. `rule` replaces its rule, and is a text or a pattern that has it. `wrap`
/// puts it on a torus of its own size. `all_states` keeps the marks of a History or Super pattern.
///
/// `a | b`, `a & b`, `a - b` and `a ^ b` combine the cells, at generation 0. `a == b` compares rules
/// and cells, but not generations. `a[x, y]` is the state of a cell, and a pattern is true if any is alive.
#[pyclass(frozen, mapping, weakref, module = "farlife")]
pub struct Pattern(pub Universe);

impl Pattern {
    /// A clone to work on, with the present settings.
    pub fn universe(&self) -> Universe {
        let mut universe = self.0.clone();
        universe.set_threads(settings::threads());
        universe
    }

    fn empty(py: Python, rule: Option<RuleChoice>) -> PyResult<Self> {
        call::brief(py, || RuleChoice::empty(rule)).map(Self).map_err(exception)
    }

    /// For work whose time may follow the population, and that makes no reports.
    fn bulk<T: Send + 'static>(
        &self,
        py: Python,
        work: impl FnOnce(Universe, &Cancel) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let (universe, population) = (self.universe(), call::brief(py, || self.0.population()));
        call::sized(py, population, move |cancel| work(universe, cancel))
    }

    fn combined(&self, py: Python, how: Combination, other: &Self) -> PyResult<Self> {
        call::watched(py, None, |control| self.0.combined(how, &other.0, control)).map(Self)
    }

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
    #[new]
    #[pyo3(signature = (source=None, rule=None, *, wrap=false, all_states=false))]
    fn new(
        py: Python,
        source: Option<PyBackedStr>,
        rule: Option<RuleChoice>,
        wrap: bool,
        all_states: bool,
    ) -> PyResult<Self> {
        match source.filter(|text| !text.trim().is_empty()) {
            Some(text) => loading::literal(py, text, Reading { rule, wrap, all_states }),
            None => Self::empty(py, rule),
        }
    }

    /// A pattern of these cells, which are given as for `with_cells`.
    #[staticmethod]
    #[pyo3(signature = (cells, rule=None))]
    fn from_cells(cells: &Bound<PyAny>, rule: Option<RuleChoice>) -> PyResult<Self> {
        Self::empty(cells.py(), rule)?.with_cells(cells)
    }

    /// A pattern in which the cell (x, y) has the state `array[y, x]`. On a bounded grid it is centred instead.
    #[staticmethod]
    #[pyo3(signature = (array, rule=None))]
    fn from_numpy(array: &Bound<PyAny>, rule: Option<RuleChoice>) -> PyResult<Self> {
        arrays::from_numpy(Self::empty(array.py(), rule)?.0, array).map(Self)
    }

    /// A random rectangle. A seed gives the same cells as `farlife soup`, everywhere and in every release.
    #[staticmethod]
    #[pyo3(signature = (width, height, rule=None, *, seed, density=0.5))]
    fn soup(
        py: Python,
        width: Whole<u32>,
        height: Whole<u32>,
        rule: Option<RuleChoice>,
        seed: Whole<u64>,
        density: f64,
    ) -> PyResult<Self> {
        let (Whole(width), Whole(height)) = (width, height);
        let (empty, area) = (Self::empty(py, rule)?.0, u64::from(width) * u64::from(height));
        call::sized(py, area, move |_| {
            // It is built outside the workspace, at up to a byte for each cell.
            let held = buffer::reserve(&empty, area)?;
            let soup = Universe::soup(empty.rule().clone(), (width, height), density, seed.0)?;
            drop(held);
            WORKSPACE.adopt(&soup).map(Self)
        })
    }

    /// The soup that `search`, and Catagolue, know by this id.
    #[staticmethod]
    #[pyo3(signature = (id, rule=None, *, symmetry=Name::of("C1")), text_signature = "(id, rule=None, *, symmetry='C1')")]
    fn hashed_soup(
        py: Python,
        id: Name,
        rule: Option<RuleChoice>,
        symmetry: Name,
    ) -> PyResult<Self> {
        let symmetry = symmetry.parse()?;
        let make = || {
            WORKSPACE.adopt(&Universe::soup_with_id(RuleChoice::or_life(rule)?, symmetry, &id.0)?)
        };
        call::brief(py, make).map(Self).map_err(exception)
    }

    /// The rule in canonical form, with its grid.
    #[getter]
    fn rule(&self) -> String {
        self.0.rule().to_string()
    }

    /// The generation that the cells are at.
    #[getter]
    fn generation(&self) -> Int {
        int(self.0.generation())
    }

    /// The number of cells in any state but 0.
    #[getter]
    fn population(&self, py: Python) -> Int {
        Int(call::brief(py, || self.0.population()).into())
    }

    /// The smallest rectangle that holds every live cell, or None if there is none.
    #[getter]
    fn bounding_box<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        call::brief(py, || self.0.bounding_box()).map(|rect| results::rect(py, rect)).transpose()
    }

    /// The cells of the rule's grid, or None unless it is finite in both directions.
    #[getter]
    fn grid<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.0.rule().grid_area().map(|rect| results::rect(py, rect)).transpose()
    }

    /// A hash of the cells and their places, as the command line prints it. It is the same in every release.
    #[getter]
    fn digest(&self, py: Python) -> String {
        format!("{:016x}", self.__hash__(py))
    }

    /// The name that its file gave it, or None.
    #[getter]
    fn name(&self) -> Option<&str> {
        self.0.name()
    }

    /// The author that its file named, or None.
    #[getter]
    fn author(&self) -> Option<&str> {
        self.0.author()
    }

    /// The comments of its file, which are saved with it.
    #[getter]
    fn comments(&self) -> &[String] {
        self.0.comments()
    }

    /// The number of cells in each state but 0 that occurs.
    fn state_counts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let counts = call::brief(py, || self.0.state_counts());
        counts.iter().map(|(state, count)| (state, int(count))).into_py_dict(py)
    }

    /// The live cells as a list of (x, y), in reading order.
    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        cells::list(py, &self.0)
    }

    /// The live cells as a dict from (x, y) to the state, in reading order.
    fn states<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        cells::states(py, &self.0)
    }

    /// The states in `rect`, or else in the bounding box, as an array of `uint8` with a row for each y.
    #[pyo3(signature = (rect=None))]
    fn to_numpy<'py>(&self, py: Python<'py>, rect: Option<Area>) -> Value<'py> {
        arrays::to_numpy(py, &self.0, rect.map(|area| area.0))
    }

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

    /// The pattern this many generations later.
    ///
    /// `engine` is "auto", "hashlife", "streamlife", "dense" or "naive", which all give the same cells.
    /// `progress` is called with a `Progress` about ten times a second. An exception that stops the run,
    /// such as `TimeoutError` after `timeout` seconds, has the pattern reached as its attribute `partial`.
    ///
    /// The file `checkpoint` is saved every `checkpoint_every` seconds and at any end, and the same
    /// call resumes from it.
    #[pyo3(signature = (
        generations=Count(1u8.into()), *, engine=Name::of("auto"), timeout=None, progress=None,
        checkpoint=None, checkpoint_every=CHECKPOINT_EVERY,
    ))]
    #[pyo3(
        text_signature = "($self, generations=1, *, engine='auto', timeout=None, progress=None, \
        checkpoint=None, checkpoint_every=600)"
    )]
    fn advance(
        &self,
        py: Python,
        generations: Count,
        engine: Name,
        timeout: Option<Seconds>,
        progress: Option<Callback>,
        checkpoint: Option<PathBuf>,
        checkpoint_every: Seconds,
    ) -> PyResult<Self> {
        let mut universe = self.universe();
        universe.set_engine(engine.parse()?);
        LongRun { timeout, progress, checkpoint, checkpoint_every }.advance(
            py,
            universe,
            generations.0,
        )
    }

    /// Iterates over this pattern and later ones, up to this many generations later.
    ///
    /// They are `every` generations apart, by default a hundredth of the run, or with `log` they
    /// come after 1, 2, 4, 8, … generations. `timeout` is for all the steps together.
    #[pyo3(signature = (generations, *, every=None, log=false, timeout=None))]
    fn series(
        &self,
        generations: Count,
        every: Option<Count>,
        log: bool,
        timeout: Option<Seconds>,
    ) -> PyResult<Series> {
        let spacing = match (every, log) {
            (None, false) => Spacing::default(),
            (None, true) => Spacing::Doubling,
            (Some(every), false) => Spacing::Every(every.0),
            (Some(_), true) => return Err(PyValueError::new_err("give every or log, not both")),
        };
        Series::new(self.universe(), generations.0, spacing, timeout)
    }

    /// The same cells, `x` to the right and `y` down. What leaves a torus comes back in.
    fn shift(&self, py: Python, x: Int, y: Int) -> PyResult<Self> {
        call::watched(py, None, |control| self.0.shifted_with(x.0, y.0, control)).map(Self)
    }

    /// The same cells, turned about the cell (0, 0).
    ///
    /// `symmetry` is "identity", "rotate_clockwise", "rotate_half", "rotate_anticlockwise", "flip_x",
    /// "flip_y", "flip_diagonal" or "flip_antidiagonal".
    fn transform(&self, py: Python, symmetry: Name) -> PyResult<Self> {
        let symmetry = symmetry.parse()?;
        call::watched(py, None, |control| self.0.transformed_with(symmetry, control)).map(Self)
    }

    /// Only the cells in `rect`, which is (x, y, width, height).
    fn crop(&self, py: Python, rect: Area) -> PyResult<Self> {
        self.bulk(py, move |mut universe, _| universe.crop(&rect.0).map(|()| Self(universe)))
    }

    /// The same pattern with some cells set: each (x, y) or (x, y, state), or a dict from (x, y) to the state.
    fn with_cells(&self, cells: &Bound<PyAny>) -> PyResult<Self> {
        cells::set(self.universe(), cells).map(Self)
    }

    /// The same cells under another rule.
    fn with_rule(&self, py: Python, rule: RuleChoice) -> PyResult<Self> {
        self.bulk(py, move |mut universe, _| {
            universe.set_rule(rule.find()?)?;
            WORKSPACE.adopt(&universe).map(Self)
        })
    }

    /// A copy of `on` for each live cell (x, y) and of `off` for each dead one, shifted by (x * pitch, y * pitch).
    ///
    /// It covers the bounding box, and `margin` cells more on each side.
    #[pyo3(signature = (on, off, pitch, *, margin=Whole(0), timeout=None), text_signature = "($self, on, off, pitch, *, margin=0, timeout=None)")]
    fn metafy(
        &self,
        py: Python,
        on: &Self,
        off: &Self,
        pitch: Int,
        margin: Whole<u64>,
        timeout: Option<Seconds>,
    ) -> PyResult<Self> {
        call::watched(py, timeout, |control| {
            self.0.metafied(&on.0, &off.0, pitch.0, margin.0, control)
        })
        .map(Self)
    }

    /// Finds out what the pattern is. Running out of time or memory gives the kind "undecided".
    ///
    /// With `details`, it goes on to find heat, mod, the range of rules and more.
    #[pyo3(signature = (*, details=false, timeout=ANALYSIS_TIME), text_signature = "($self, *, details=False, timeout=60)")]
    fn analyze<'py>(&self, py: Python<'py>, details: bool, timeout: Option<Seconds>) -> Value<'py> {
        questions::analysis(py, self.universe(), details, timeout, |it, control| {
            it.analyze(control).map(Some)
        })
    }

    /// The analysis, if the whole pattern repeats after `period` generations, in place or not, and otherwise None.
    #[pyo3(signature = (period, *, details=false, timeout=None))]
    fn test_period<'py>(
        &self,
        py: Python<'py>,
        period: Int,
        details: bool,
        timeout: Option<Seconds>,
    ) -> Value<'py> {
        questions::analysis(py, self.universe(), details, timeout, |it, control| {
            it.test_period(period.0, control)
        })
    }

    /// Counts the objects that repeat when taken alone, whether or not the pattern has settled.
    ///
    /// `within` keeps those whose top-left corner is in a rectangle.
    #[pyo3(signature = (*, max_period=Whole(256), within=None, timeout=None))]
    #[pyo3(text_signature = "($self, *, max_period=256, within=None, timeout=None)")]
    fn census<'py>(
        &self,
        py: Python<'py>,
        max_period: Whole<u64>,
        within: Option<Area>,
        timeout: Option<Seconds>,
    ) -> Value<'py> {
        results::census(py, &questions::census(py, self.universe(), max_period.0, within, timeout)?)
    }

    /// Lists the objects that `census` counts, or the first `limit` of them.
    #[pyo3(signature = (*, max_period=Whole(256), within=None, limit=None, timeout=None))]
    #[pyo3(text_signature = "($self, *, max_period=256, within=None, limit=None, timeout=None)")]
    fn objects<'py>(
        &self,
        py: Python<'py>,
        max_period: Whole<u64>,
        within: Option<Area>,
        limit: Option<Whole<usize>>,
        timeout: Option<Seconds>,
    ) -> PyResult<Bound<'py, PyList>> {
        let census = questions::census(py, self.universe(), max_period.0, within, timeout)?;
        let count = census.tallies.iter().map(|tally| &tally.count).sum();
        cells::listed(py, &self.0, (count, limit.map(|it| it.0)), census.iter(), results::object)
    }

    /// Counts the places where the cells of `needle` are present, and every cell that touches them is dead.
    ///
    /// It tries each orientation and phase of the needle, or with `as_is` only the one given. `loose`
    /// ignores the touching cells. `within` keeps the matches whose top-left corner is in a rectangle.
    #[pyo3(signature = (needle, *, loose=false, as_is=false, within=None, timeout=None))]
    fn count(
        &self,
        py: Python,
        needle: &Self,
        loose: bool,
        as_is: bool,
        within: Option<Area>,
        timeout: Option<Seconds>,
    ) -> PyResult<Int> {
        let options = questions::find_options(loose, as_is, within);
        let matches = call::watched(py, timeout, |control| {
            self.universe().find(&needle.0, &options, control)
        })?;
        warn(py, &matches.notes).map(|()| int(&matches.count))
    }

    /// Lists the matches that `count` counts, or the first `limit` of them.
    #[pyo3(signature = (needle, *, loose=false, as_is=false, within=None, limit=None, timeout=None))]
    fn find<'py>(
        &self,
        py: Python<'py>,
        needle: &Self,
        loose: bool,
        as_is: bool,
        within: Option<Area>,
        limit: Option<Whole<usize>>,
        timeout: Option<Seconds>,
    ) -> PyResult<Bound<'py, PyList>> {
        let options = questions::find_options(loose, as_is, within);
        let matches = call::watched(py, timeout, |control| {
            self.universe().find(&needle.0, &options, control)
        })?;
        warn(py, &matches.notes)?;
        cells::listed(
            py,
            &self.0,
            (matches.count.clone(), limit.map(|it| it.0)),
            matches.iter(),
            results::place,
        )
    }

    /// The pattern with `replacement` in the place of each match that `count` counts.
    ///
    /// The replacement keeps its position relative to the needle, and is advanced and turned as that was.
    #[pyo3(signature = (needle, replacement, *, loose=false, as_is=false, within=None, timeout=None))]
    fn replace(
        &self,
        py: Python,
        needle: &Self,
        replacement: &Self,
        loose: bool,
        as_is: bool,
        within: Option<Area>,
        timeout: Option<Seconds>,
    ) -> PyResult<Self> {
        let (mut universe, options) =
            (self.universe(), questions::find_options(loose, as_is, within));
        let matches = call::watched(py, timeout, |control| {
            universe.replace(&needle.0, &replacement.0, &options, control)
        })?;
        warn(py, &matches.notes).map(|()| Self(universe))
    }

    /// The first generation, within the next `generations`, at which a cell of `rect` that is dead now is alive, or None.
    #[pyo3(signature = (rect, generations, *, timeout=None))]
    fn when(
        &self,
        py: Python,
        rect: Area,
        generations: Count,
        timeout: Option<Seconds>,
    ) -> PyResult<Option<Int>> {
        let entered = call::watched(py, timeout, |control| {
            self.universe().when(&rect.0, generations.0, control)
        })?;
        Ok(entered.as_ref().map(int))
    }

    /// How the cells differ from those of `other`, and whether a turn and a shift make them the same.
    fn compare<'py>(&self, py: Python<'py>, other: &Self) -> Value<'py> {
        let (first, second) = (self.universe(), other.universe());
        let size = call::brief(py, || first.population() + second.population());
        results::comparison(py, call::sized(py, size, move |_| first.compare(&second))?)
    }

    /// Draws the pattern, and saves the picture too if there is a `path`.
    ///
    /// `format` is "png", "svg", "gif", or for characters "txt", "blocks" or "braille"; by default
    /// that of the path, or else PNG. `size` is (width, height), `crop` the rectangle to show, and
    /// `theme` "dark" or "light". A GIF has `frames` frames, `step` generations and `delay` seconds
    /// apart, and with `follow` its view moves with the pattern.
    #[pyo3(signature = (
        path=None, *, format=None, size=None, crop=None, theme=Name::of("dark"), axes=false, scale_bar=false,
        frames=Whole(60), step=Count(1u8.into()), delay=Seconds(Duration::from_millis(100)), follow=false, timeout=None,
    ))]
    #[pyo3(
        text_signature = "($self, path=None, *, format=None, size=None, crop=None, theme='dark', \
        axes=False, scale_bar=False, frames=60, step=1, delay=0.1, follow=False, timeout=None)"
    )]
    fn render<'py>(
        &self,
        py: Python<'py>,
        path: Option<PathBuf>,
        format: Option<Name>,
        size: Option<[Whole<u32>; 2]>,
        crop: Option<Area>,
        theme: Name,
        axes: bool,
        scale_bar: bool,
        frames: Whole<u32>,
        step: Count,
        delay: Seconds,
        follow: bool,
        timeout: Option<Seconds>,
    ) -> Value<'py> {
        let format = picture::format(format, path.as_deref())?;
        let mut options = Picture::new(format)
            .theme(theme.among("the theme", &picture::THEMES)?)
            .axes(axes)
            .scale_bar(scale_bar)
            .frames(frames.0)
            .step(step.0)
            .delay(delay.0)
            .follow(follow);
        if let Some([Whole(width), Whole(height)]) = size {
            options = options.size(width, height);
        }
        if let Some(Area(cells)) = crop {
            options = options.crop(cells);
        }
        picture::draw(py, self.universe(), (options, format), path, timeout)
    }

    fn _repr_png_<'py>(&self, py: Python<'py>) -> Value<'py> {
        picture::preview(py, self.universe())
    }

    fn __repr__(&self, py: Python) -> String {
        let Int(population) = self.population(py);
        format!(
            "<Pattern {}, generation {}, population {population}>",
            self.0.rule(),
            self.0.generation()
        )
    }

    fn __getitem__(&self, py: Python, cell: Position) -> u8 {
        call::brief(py, || self.0.state(cell.0, cell.1))
    }

    fn __bool__(&self, py: Python) -> bool {
        !call::brief(py, || self.0.is_empty())
    }

    fn __eq__(&self, py: Python, other: &Self) -> bool {
        call::brief(py, || self.0 == other.0)
    }

    fn __hash__(&self, py: Python) -> u64 {
        call::brief(py, || self.0.digest())
    }

    fn __or__(&self, py: Python, other: &Self) -> PyResult<Self> {
        self.combined(py, Combination::Union, other)
    }

    fn __and__(&self, py: Python, other: &Self) -> PyResult<Self> {
        self.combined(py, Combination::Intersection, other)
    }

    fn __sub__(&self, py: Python, other: &Self) -> PyResult<Self> {
        self.combined(py, Combination::Difference, other)
    }

    fn __xor__(&self, py: Python, other: &Self) -> PyResult<Self> {
        self.combined(py, Combination::Xor, other)
    }

    fn __copy__(this: Bound<Self>) -> Bound<Self> {
        this
    }

    fn __deepcopy__<'py>(this: Bound<'py, Self>, _memo: Bound<PyAny>) -> Bound<'py, Self> {
        this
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
