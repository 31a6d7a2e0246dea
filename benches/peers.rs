//! Times the `farlife` program beside other Life engines, and prints a Markdown table.
//!
//! `cargo bench --bench peers [-- ROW…]` needs Debian's golly package. docs/performance.md says how
//! to add the other peers and the larger patterns.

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
const SECONDS_ALLOWED: &str = "60";

/// It times itself, which leaves out Python's start and lifelib's compiler run.
const LIFELIB_SCRIPT: &str = "\
import lifelib, os, sys, time
path, generations, layers = sys.argv[1:]
universe = lifelib.load_rules('b3s23').lifetree(memory=8000, n_layers=int(layers))
began = time.perf_counter()
count = universe.load(path).advance(int(generations)).population
print('\\ntook', time.perf_counter() - began, 'cells', count, flush=True)
os._exit(0)";

#[derive(Clone, Copy)]
enum Source {
    Builtin(&'static str),
    Golly(&'static str),
    /// In the folder that `FARLIFE_PATTERNS` names.
    Large(&'static str),
    LargeAsRle(&'static str),
    Soup(&'static str, &'static str),
}

/// Which mode of each peer suits a pattern.
#[derive(Clone, Copy, PartialEq)]
enum Class {
    Tree,
    Stream,
    Chaos,
    /// Of the peers, only Golly runs its rule or grid as given.
    OtherRule,
}

const ROWS: [(&str, Source, &str, Class); 16] = {
    use {Class::*, Source::*};
    [
        ("metacatacryst", Golly("HashLife/metacatacryst.mc"), "2^32", Tree),
        ("gotts-dots", Golly("HashLife/gotts-dots.mc"), "2^45", Tree),
        ("unlimited-novelty", Golly("HashLife/unlimited-novelty.mc"), "2^18", Tree),
        ("metapixel-parity64", Golly("HashLife/metapixel-parity64.mc.gz"), "2^22", Tree),
        ("pi calculator", Large("pi.mc.gz"), "2^30", Tree),
        ("Caterpillar", Large("caterpillar.mc.gz"), "2^6", Tree),
        ("catacryst", Golly("HashLife/catacryst.mc"), "10^9", Tree),
        ("twin primes", Golly("Life/Miscellaneous/twinprimes.rle"), "10^6", Tree),
        ("Caterpillar as RLE", LargeAsRle("caterpillar.mc.gz"), "0", Chaos),
        ("0hd Demonoid", Large("0hd-demonoid-p438852.mc.gz"), "2^18", Stream),
        ("Gemini", Large("gemini.mc.gz"), "2^17", Stream),
        ("linear propagator", Golly("HashLife/linear-propagator-p237228340.mc.gz"), "2^25", Stream),
        ("1024² soup", Soup("1024", "B3/S23"), "2^13", Chaos),
        ("4096² soup", Soup("4096", "B3/S23"), "2^10", Chaos),
        ("1024² isotropic soup", Soup("1024", "B3/S2-i34q"), "2^11", OtherRule),
        ("1000² torus soup", Soup("1000", "B3/S23:T1000,1000"), "2^11", OtherRule),
    ]
};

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
        measure(&[FARLIFE, "run", file, "-g", &generations.to_string(), "--json"], |text| {
            Some((word_after(text, "\"population\":\"")?, None))
        })
    })
}

fn median(run: impl Fn() -> Option<Measurement>) -> Option<Measurement> {
    let mut runs = [run()?, run()?, run()?];
    runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    runs.into_iter().nth(1)
}

fn golly(file: &str, generations: u64, class: Class) -> Option<Measurement> {
    let (count, step) = (generations.to_string(), generations.max(1).to_string());
    let mode: &[&str] =
        if matches!(class, Class::Tree | Class::Stream) { &["-h"] } else { &["-i", &step] };
    measure(&[&["bgolly", "-M", "8000", "-m", &count], mode, &[file]].concat(), |text| {
        Some((text.split_whitespace().last()?, None))
    })
}

fn lifelib(file: &str, generations: u64, layers: &str) -> Option<Measurement> {
    let python = env::var("LIFELIB_PYTHON").unwrap_or("python3".into());
    let words = [&python, "-c", LIFELIB_SCRIPT, file, &generations.to_string(), layers];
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
        Source::Soup(side, rule) => Some(make(&["soup", side, "--rule", rule, "-o"], rle)?),
    })
}

/// The best mode of Golly, lifelib and gol_engines.
fn peers(
    file: &str,
    generations: u64,
    class: Class,
    scratch: &Path,
) -> Result<[Option<Measurement>; 3]> {
    let plain = make(&["convert", file], scratch.join("plain.mc"))?;
    let plain = if generations == 0 { file.into() } else { plain.to_string_lossy() };
    let best = |modes: &[&str], run: &dyn Fn(&str) -> Option<Measurement>| {
        modes.iter().filter_map(|mode| run(mode)).min_by(|a, b| a.seconds.total_cmp(&b.seconds))
    };
    let (layers, engines): (&[&str], &[&str]) = match class {
        Class::Tree if generations.is_power_of_two() => (&["1"], &["hashlife-st", "hashlife"]),
        Class::Tree | Class::Chaos => (&["1"], &[]),
        Class::Stream => (&["-1", "1"], &["streamlife-st", "streamlife"]),
        Class::OtherRule => (&[], &[]),
    };
    Ok([
        (class != Class::Stream).then(|| golly(file, generations, class)).flatten(),
        best(layers, &|layers| lifelib(&plain, generations, layers)),
        best(engines, &|engine| gol_engines(&plain, generations, engine, scratch)),
    ])
}

/// Jobs that only Golly can do beside us: a name, a pattern, our arguments and bgolly's.
const JOBS: [(&str, Source, &str, &str); 3] = [
    (
        "tight ceiling: jagged, 2^22 in 48 MiB",
        Source::Golly("HashLife/jagged.mc"),
        "run -g 2^22 --memory 48M",
        "-h -M 48 -m 4194304",
    ),
    (
        "single steps: acorn, 20,000",
        Source::Builtin("acorn"),
        "series -g 20000 --every 1",
        "-i 1 -m 20000",
    ),
    (
        "single steps: 1000² soup, 20,000",
        Source::Soup("1000", "B3/S23"),
        "series -g 20000 --every 1",
        "-i 1 -m 20000",
    ),
];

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

fn main() -> Result<()> {
    // `cargo test --all-targets` runs this too, without the flag.
    if !env::args().any(|word| word == "--bench") {
        return Ok(());
    }
    fs::metadata(GOLLY_PATTERNS)
        .map_err(|_| "Golly's patterns are missing; install Debian's golly package")?;
    let wanted: Vec<String> = env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let (scratch, mut ratios) = (tempfile::tempdir()?, Vec::new());
    println!(
        "| Pattern | Generations | farlife | Golly | lifelib | gol_engines | Speed-up |\n|---|--:|--:|--:|--:|--:|--:|"
    );
    let is_wanted = |name: &str| wanted.is_empty() || wanted.iter().any(|part| name.contains(part));
    for (name, source, count, class) in ROWS.into_iter().filter(|row| is_wanted(row.0)) {
        let Some(path) = locate(source, scratch.path())? else { continue };
        let (file, generations) =
            (path.to_string_lossy(), u64::try_from(farlife::parse_count(count)?)?);
        let peers = peers(&file, generations, class, scratch.path())?;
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
    print_jobs(is_wanted, scratch.path())
}
