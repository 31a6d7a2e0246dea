//! The arguments that commands share.

use super::failure::{Failure, Outcome};
use super::words::Quiet;
use bytesize::ByteSize;
use clap::Args;
use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use farlife::{
    BigUint, Engine, ErrorKind, Loader, Rect, Rule, Universe, parse_count, parse_signed,
};
use std::{num::NonZero, path::PathBuf, time::Duration};

/// Below this the program's own few megabytes would be most of the ceiling.
const MIN_MEMORY: usize = 1 << 20;

/// How to read a pattern.
#[derive(Args, Clone, Default)]
pub struct Reading {
    /// Replace the file's rule: B36/S23, WireWorld, B3/S23:T50,30, …
    #[arg(long, value_parser = parse_rule)]
    pub rule: Option<String>,
    #[command(flatten)]
    pub rules: Rules,
    /// Run on a torus as large as the picture or the RLE header
    #[arg(long)]
    pub wrap: bool,
    /// A ceiling such as 512M or 8G [default: half of what the machine allows]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub memory: Option<usize>,
    /// Set by the commands that have `--threads`.
    #[arg(skip)]
    pub threads: Option<usize>,
    #[command(flatten)]
    pub quiet: Quiet,
}

impl Reading {
    pub fn with_threads(&self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self.clone() }
    }
}

/// Refuses a mistake in a notation at once. A name can be looked up only beside its pattern.
pub fn parse_rule(text: &str) -> farlife::Result<String> {
    let is_notation = text.split(':').next().is_some_and(|rule| rule.contains(['/', ',']));
    match is_notation.then(|| text.parse::<Rule>()) {
        Some(Err(error)) if error.kind() == ErrorKind::Invalid => Err(error),
        _ => Ok(text.into()),
    }
}

/// How to read a rule.
#[derive(Args, Clone, Default)]
pub struct Rules {
    /// A folder of .rule, .table and .tree files; it may be repeated
    #[arg(long = "rules", value_name = "DIR", value_parser = PathBufValueParser::new().try_map(existing_folder))]
    folders: Vec<PathBuf>,
    /// Keep the marks of a History or Super pattern, and run that rule
    #[arg(long)]
    pub all_states: bool,
}

fn existing_folder(path: PathBuf) -> Result<PathBuf, &'static str> {
    match path {
        _ if path.is_dir() => Ok(path),
        _ if path.exists() => Err("it is a file; name the folder that holds it"),
        _ => Err("there is no such folder"),
    }
}

impl Rules {
    pub fn apply(&self, loader: Loader) -> Loader {
        self.folders.iter().fold(loader.all_states(self.all_states), Loader::rule_folder)
    }

    /// The rule of this name, for a `command` that reads no pattern.
    pub fn named(&self, name: &str, command: &str) -> Outcome<Rule> {
        // An empty pattern is warned of what the rule loses, such as the marks of LifeHistory.
        let empty =
            self.apply(Loader::new()).rule_named(name).read("x = 0, y = 0\n!".as_bytes())?;
        super::console::warn(command, empty.warnings());
        Ok(empty.rule().clone())
    }
}

/// How to step a pattern.
#[derive(Args, Clone, Default)]
pub struct Stepping {
    /// Every engine gives the same cells
    #[arg(long, default_value = "auto", value_parser = engine_parser())]
    pub engine: Engine,
    #[command(flatten)]
    pub threads: Threads,
}

#[derive(Args, Clone, Copy, Default)]
pub struct Threads {
    /// The most threads to use [default: the cores available]
    #[arg(long, value_name = "N", value_parser = parse_threads)]
    threads: Option<NonZero<usize>>,
}

fn parse_threads(text: &str) -> Result<NonZero<usize>, &'static str> {
    text.parse().map_err(|_| "a count of threads is a whole number from 1 up")
}

impl Threads {
    /// More threads than cores would only wait for each other.
    pub fn count(self) -> usize {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        self.threads.map_or(cores, |threads| cores.min(threads.get()))
    }
}

impl Stepping {
    pub fn apply(&self, universe: &mut Universe) {
        universe.set_engine(self.engine);
        universe.set_threads(self.threads.count());
    }
}

/// How far to go.
#[derive(Args, Clone, Default)]
#[group(id = "distance", multiple = false)]
pub struct Distance {
    /// Generations to step from the pattern's own: 1000, 1e9, 2^30, 3*2^40+1
    #[arg(short, long, value_name = "N", value_parser = parse_count, allow_negative_numbers = true)]
    generations: Option<BigUint>,
    /// The generation to reach, instead
    #[arg(long, value_name = "N", value_parser = parse_count, allow_negative_numbers = true)]
    until: Option<BigUint>,
}

impl Distance {
    /// The generation at which to end.
    pub fn target(&self, universe: &Universe) -> Outcome<BigUint> {
        let start = universe.generation();
        match &self.until {
            Some(until) if until < start => Err(Failure::new(format!(
                "it is at generation {start}, already past --until {until}"
            ))),
            Some(until) => Ok(until.clone()),
            None => Ok(start + self.generations.clone().unwrap_or_default()),
        }
    }
}

#[derive(Args, Clone, Default)]
pub struct Crop {
    /// Keep only this rectangle of the result
    #[arg(long, value_name = "X,Y,W,H", value_parser = parse_rect, allow_hyphen_values = true)]
    pub crop: Option<Rect>,
}

impl Crop {
    pub fn apply(&self, universe: &mut Universe) -> Outcome<()> {
        Ok(self.crop.as_ref().map_or(Ok(()), |rect| universe.crop(rect))?)
    }
}

/// What to print.
#[derive(Args, Clone, Copy, Default)]
pub struct Printing {
    /// Print one JSON object a line, with large numbers as strings
    #[arg(long, default_value_if("json_errors", "true", "true"))]
    pub json: bool,
    /// As --json, with a line for a pattern that fails too
    #[arg(long)]
    pub json_errors: bool,
    /// Show no progress
    #[arg(short, long)]
    pub quiet: bool,
    /// Print engine statistics on standard error
    #[arg(short, long)]
    pub verbose: bool,
}

pub fn engine_parser() -> impl TypedValueParser<Value = Engine> {
    PossibleValuesParser::new(Engine::ALL.iter().map(Engine::to_string))
        .try_map(|name| name.parse::<Engine>())
}

pub fn parse_size(text: &str) -> Result<usize, String> {
    // `bytesize` reads `M` and `MB` as decimal, but here every unit is binary.
    let upper = text.trim().trim_start_matches('+').to_ascii_uppercase();
    let stem = upper.trim_end_matches('B').trim_end_matches('I');
    let unit = if stem.ends_with(char::is_alphabetic) { "iB" } else { "B" };
    let size = format!("{stem}{unit}").parse::<ByteSize>();
    match size.map(|size| size.as_u64().try_into().unwrap_or(usize::MAX)) {
        Ok(bytes @ MIN_MEMORY..) => Ok(bytes),
        Ok(_) => Err("the least is 1M; a size looks like 512M or 8G".into()),
        Err(_) => Err("a size looks like 512M or 8G".into()),
    }
}

pub fn parse_step(text: &str) -> Result<BigUint, String> {
    match parse_count(text) {
        Ok(step) if step == BigUint::ZERO => Err("a step is at least 1 generation".into()),
        step => step.map_err(|error| error.to_string()),
    }
}

/// `30s`, `1.5h`, `100ms`; a bare number is seconds.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds
        .or_else(|| humantime::parse_duration(text).ok())
        .ok_or_else(|| "a time looks like 100ms, 30s, 10m or 2h".into())
}

pub fn parse_rect(text: &str) -> Result<Rect, String> {
    let numbers: Result<Vec<_>, _> =
        text.split(',').map(|part| parse_signed(part.trim())).collect();
    let numbers = numbers.map_err(|error| error.to_string())?;
    let [x, y, width, height] =
        numbers.try_into().map_err(|_| "a rectangle is four numbers, like -10,-10,20,20")?;
    Rect::new(x, y, width, height)
        .ok_or_else(|| "the width and the height must be at least 1".into())
}

/// `640x480`, or one number for a square.
pub fn parse_dimensions(text: &str) -> Result<(u32, u32), String> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |side: &str| side.parse().ok().filter(|&side| side > 0);
    side(width)
        .zip(side(height))
        .ok_or_else(|| "a size looks like 640x480, with both sides from 1 to 2^32 - 1".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_unit_of_size_is_binary() {
        for text in [
            "512M",
            "512m",
            "512MB",
            "512MiB",
            "512mi",
            " 512 M ",
            "+512M",
            "0.5G",
            ".5g",
            "512.M",
            "524288K",
            "536870912",
            "536870912B",
            "536870912.5",
        ] {
            assert_eq!(parse_size(text), Ok(512 << 20), "{text}");
        }
        for text in ["", "M", "512", "1023K", "-1G", "1e9", "512Q", "1,5G"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }
}
