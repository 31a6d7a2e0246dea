//! Times the `farlife` program beside other Life engines, and prints a Markdown table.
//!
//! `cargo bench --bench peers [-- ROW…]` needs Debian's golly package. docs/performance.md says how
//! to add the other peers and the larger patterns.

mod finding;
mod rows;
mod verdicts;

use rows::{Class, JOBS, Row, STATE_ROWS, Source, TWO_STATE_ROWS};
use std::error::Error;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};
use wait4::Wait4;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const FARLIFE: &str = env!("CARGO_BIN_EXE_farlife");
const GOLLY_PATTERNS: &str = "/usr/share/golly/Patterns";
const GOLLY_RULES: &str = "/usr/share/golly/Rules/";
const SECONDS_ALLOWED: &str = "60";
const LIFELIB_SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/lifelib_run.py");

struct Measurement {
    seconds: f64,
    peak_bytes: u64,
    population: String,
}

/// Runs a program, and has `read` find the population, and any time of its own, in what it prints.
/// `None` if it is missing, fails or runs out of time.
fn measure(
    words: &[&str],
    read: impl Fn(&str) -> Option<(&str, Option<f64>)>,
) -> Option<Measurement> {
    let started = Instant::now();
    let mut child = Command::new("timeout")
        .arg(SECONDS_ALLOWED)
        .args(words)
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    let mut printed = String::new();
    child.stdout.take()?.read_to_string(&mut printed).ok()?;
    let ended = child.wait4().ok().filter(|ended| ended.status.success())?;
    let (population, own_time) = read(&printed)?;
    let population = population.chars().filter(char::is_ascii_digit).collect();
    Some(Measurement {
        seconds: own_time.unwrap_or(started.elapsed().as_secs_f64()),
        peak_bytes: ended.rusage.maxrss,
        population,
    })
}

fn word_after<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    text.split_once(label)?.1.split([' ', '\n', '"']).next()
}

fn farlife(file: &str, generations: u64) -> Option<Measurement> {
    median(|| {
        measure(
            &[FARLIFE, "run", file, "-g", &generations.to_string(), "--json", "--all-states"],
            |text| Some((word_after(text, "\"population\":\"")?, None)),
        )
    })
}

fn median(run: impl Fn() -> Option<Measurement>) -> Option<Measurement> {
    let mut runs = [run()?, run()?, run()?];
    runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    runs.into_iter().nth(1)
}

fn golly(file: &str, generations: u64, class: Class) -> Option<Measurement> {
    let (count, step) = (generations.to_string(), generations.max(1).to_string());
    let mode: &[&str] = match class {
        Class::Tree | Class::Stream => &["-h"],
        Class::Chaos | Class::OtherRule => &["-i", &step],
        Class::States(algorithm, _) => &["-a", algorithm?, "-s", GOLLY_RULES, "-i", &step],
    };
    measure(&[&["bgolly", "-M", "8000", "-m", &count], mode, &[file]].concat(), |text| {
        Some((text.split_whitespace().last()?, None))
    })
}

fn lifelib(file: &str, generations: u64, rule: &str, layers: &str) -> Option<Measurement> {
    let python = env::var("LIFELIB_PYTHON").unwrap_or("python3".into());
    let words = [&python, LIFELIB_SCRIPT, file, &generations.to_string(), rule, layers];
    measure(&words, |text| {
        Some((word_after(text, " cells ")?, Some(word_after(text, "\ntook ")?.parse().ok()?)))
    })
}

/// Its own stopwatch leaves out the writing of its result.
fn gol_engines(file: &str, generations: u64, engine: &str, scratch: &Path) -> Option<Measurement> {
    let (out, exponent) = (scratch.join("out.mc"), generations.ilog2().to_string());
    let (gibibytes, workers) = (
        if engine.starts_with("stream") { "2" } else { "1" },
        std::thread::available_parallelism().ok()?.to_string(),
    );
    let words = [
        "gol_engines_cli",
        "update",
        file,
        "-o",
        out.to_str()?,
        "-e",
        engine,
        "-p",
        "-m",
        gibibytes,
        "-w",
        &workers,
        "-g",
        &exponent,
    ];
    measure(&words, |text| {
        let times = text
            .lines()
            .filter_map(|line| line.strip_suffix(" secs")?.rsplit(' ').next()?.parse::<f64>().ok());
        Some((word_after(text, "Population: ")?, Some(times.sum())))
    })
}

fn make(words: &[&str], path: PathBuf) -> Result<PathBuf> {
    let made = Command::new(FARLIFE).args(words).arg(&path).status()?.success();
    if made { Ok(path) } else { Err(format!("could not make {}", path.display()).into()) }
}

fn locate(source: Source, scratch: &Path) -> Result<Option<PathBuf>> {
    let large = |name: &str| {
        env::var_os("FARLIFE_PATTERNS")
            .map(|folder| Path::new(&folder).join(name))
            .filter(|path| path.exists())
    };
    let rle = scratch.join("pattern.rle");
    Ok(match source {
        Source::Builtin(name) => Some(make(&["convert", name], rle)?),
        Source::Golly(name) => Some(Path::new(GOLLY_PATTERNS).join(name)),
        Source::Large(name) => large(name),
        Source::LargeAsRle(name) => {
            large(name).map(|path| make(&["convert", &path.to_string_lossy()], rle)).transpose()?
        }
        Source::Soup(side, rule) => {
            Some(make(&["soup", side, "--all-states", "--rule", rule, "-o"], rle)?)
        }
    })
}

/// A copy of an RLE file that names `rule`. lifelib runs a file only under its own spelling of the rule.
fn with_rule(file: &str, rule: &str, scratch: &Path) -> Result<PathBuf> {
    let text = fs::read_to_string(file)?;
    let (start, rest) = text.split_once("rule = ").ok_or("the file names no rule")?;
    let cells = rest.split_once('\n').ok_or("the file has no cells")?.1;
    let copy = scratch.join("respelt.rle");
    fs::write(&copy, format!("{start}rule = {rule}\n{cells}"))?;
    Ok(copy)
}

/// The best mode of Golly, lifelib and gol_engines.
fn peers(
    file: &str,
    generations: u64,
    class: Class,
    scratch: &Path,
) -> Result<[Option<Measurement>; 3]> {
    if let Class::States(_, rule) = class {
        let respelt = rule.map(|rule| with_rule(file, rule, scratch)).transpose()?;
        let lifelib = rule.and_then(|rule| lifelib(respelt?.to_str()?, generations, rule, ""));
        return Ok([golly(file, generations, class), lifelib, None]);
    }
    let plain = make(&["convert", file], scratch.join("plain.mc"))?;
    let plain = if generations == 0 { file.into() } else { plain.to_string_lossy() };
    let best = |modes: &[&str], run: &dyn Fn(&str) -> Option<Measurement>| {
        modes.iter().filter_map(|mode| run(mode)).min_by(|a, b| a.seconds.total_cmp(&b.seconds))
    };
    let (layers, engines): (&[&str], &[&str]) = match class {
        Class::Tree if generations.is_power_of_two() => (&["1"], &["hashlife-st", "hashlife"]),
        Class::Tree | Class::Chaos => (&["1"], &[]),
        Class::Stream => (&["-1", "1"], &["streamlife-st", "streamlife"]),
        Class::OtherRule | Class::States(..) => (&[], &[]),
    };
    Ok([
        (class != Class::Stream).then(|| golly(file, generations, class)).flatten(),
        best(layers, &|layers| lifelib(&plain, generations, "b3s23", layers)),
        best(engines, &|engine| gol_engines(&plain, generations, engine, scratch)),
    ])
}

fn print_jobs(is_wanted: impl Fn(&str) -> bool, scratch: &Path) -> Result<()> {
    println!("\n| Job | farlife | Golly | Speed-up |\n|---|--:|--:|--:|");
    for (name, source, ours, theirs) in JOBS.into_iter().filter(|job| is_wanted(job.0)) {
        let Some(path) = locate(source, scratch)? else { continue };
        let file = path.to_string_lossy();
        let run = |program, flags: &str, read: fn(&str) -> Option<&str>| {
            let words: Vec<&str> =
                [program].into_iter().chain(flags.split(' ')).chain([&*file]).collect();
            median(|| measure(&words, |text| Some((read(text)?, None))))
                .ok_or(format!("{program} failed on {name}"))
        };
        let ours = run(FARLIFE, ours, |text| match text.split_once("\npopulation ") {
            Some((_, report)) => report.lines().next(),
            None => text.lines().last()?.split(',').nth(1),
        })?;
        let theirs = run("bgolly", theirs, |text| text.split_whitespace().last())?;
        agree(name, &ours, &theirs)?;
        let ratio = theirs.seconds / ours.seconds;
        println!("| {name} | {} | {} | {ratio:.1}× |", cell(Some(&ours)), cell(Some(&theirs)));
    }
    Ok(())
}

fn agree(name: &str, ours: &Measurement, theirs: &Measurement) -> Result<()> {
    let (ours, theirs) = (&ours.population, &theirs.population);
    if ours != theirs {
        return Err(format!("{name}: our population is {ours}, and a peer's {theirs}").into());
    }
    Ok(())
}

fn cell(run: Option<&Measurement>) -> String {
    run.map_or("–".into(), |run| format!("{:.2} s, {} MiB", run.seconds, run.peak_bytes >> 20))
}

fn print_rows(rows: &[Row], is_wanted: impl Fn(&str) -> bool, scratch: &Path) -> Result<()> {
    let mut ratios = Vec::new();
    println!(
        "\n| Pattern | Generations | farlife | Golly | lifelib | gol_engines | Speed-up |\n|---|--:|--:|--:|--:|--:|--:|"
    );
    for &(name, source, count, class) in rows.iter().filter(|row| is_wanted(row.0)) {
        let Some(path) = locate(source, scratch)? else { continue };
        let (file, generations) =
            (path.to_string_lossy(), u64::try_from(farlife::parse_count(count)?)?);
        let peers = peers(&file, generations, class, scratch)?;
        let ours = farlife(&file, generations).ok_or(format!("farlife failed on {name}"))?;
        peers.iter().flatten().try_for_each(|peer| agree(name, &ours, peer))?;
        let ratio = peers.iter().flatten().map(|peer| peer.seconds / ours.seconds).reduce(f64::min);
        let others = peers.each_ref().map(|peer| cell(peer.as_ref())).join(" | ");
        println!(
            "| {name} | {count} | {} | {others} | {} |",
            cell(Some(&ours)),
            ratio.map_or("–".into(), |ratio| format!("{ratio:.1}×"))
        );
        ratios.extend(ratio);
    }
    let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    println!("\nGeometric mean of {} speed-ups over the best peer: {mean:.1}×", ratios.len());
    Ok(())
}

fn main() -> Result<()> {
    // `cargo test --all-targets` runs this too, without the flag.
    if !env::args().any(|word| word == "--bench") {
        return Ok(());
    }
    fs::metadata(GOLLY_PATTERNS)
        .map_err(|_| "Golly's patterns are missing; install Debian's golly package")?;
    let wanted: Vec<String> = env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let scratch = tempfile::tempdir()?;
    let is_wanted = |name: &str| wanted.is_empty() || wanted.iter().any(|part| name.contains(part));
    print_rows(&TWO_STATE_ROWS, is_wanted, scratch.path())?;
    print_rows(&STATE_ROWS, is_wanted, scratch.path())?;
    finding::print(is_wanted, scratch.path())?;
    print_jobs(is_wanted, scratch.path())?;
    // This comes last, since it makes this process larger, and a child's peak memory starts from that.
    verdicts::print(is_wanted)
}
