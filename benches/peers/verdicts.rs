//! Times analyses beside lifelib on many small patterns, each side in one process.

use super::Result;
use farlife::{Analysis, Control, Kind, Rule, Universe};
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

const LEXICON: &str = "/usr/share/golly/Help/Lexicon";
const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/verdicts.py");

/// Each pattern's time is the least of this many passes over all of them.
const PASSES: usize = 5;

/// It takes far less to find that a pattern of the Lexicon repeats.
const SORTING_TIME: Duration = Duration::from_millis(30);

type Cells = Vec<(i64, i64)>;

type Ask = fn(&mut Universe, &mut Control) -> farlife::Result<Analysis>;

struct Job {
    name: &'static str,
    patterns: fn() -> Result<Vec<Cells>>,
    ask: Ask,
    /// The script's name for it.
    script_job: &'static str,
    /// The number that the script must print too.
    answer: fn(&Analysis) -> String,
}

const JOBS: [Job; 3] = [
    Job {
        name: "periods in the Lexicon",
        patterns: repeating_patterns,
        ask: Universe::classify,
        script_job: "period",
        answer: |analysis| analysis.period.clone().unwrap_or_default().to_string(),
    },
    Job {
        name: "periods and apgcodes in the Lexicon",
        patterns: repeating_patterns,
        ask: Universe::analyze,
        script_job: "apgcode",
        answer: |analysis| analysis.period.clone().unwrap_or_default().to_string(),
    },
    Job {
        name: "two gliders",
        patterns: glider_pairs,
        ask: Universe::analyze,
        script_job: "census",
        answer: |analysis| u8::from(analysis.kind != Kind::Dies).to_string(),
    },
];

fn analyze(cells: &Cells, ask: Ask, control: &mut Control) -> Result<Analysis> {
    Ok(ask(&mut Universe::from_cells(Rule::default(), cells.iter().copied())?, control)?)
}

/// The still lifes, oscillators and spaceships that the Lexicon draws.
fn repeating_patterns() -> Result<Vec<Cells>> {
    let mut pages: Vec<_> = fs::read_dir(LEXICON)?.flatten().map(|entry| entry.path()).collect();
    pages.sort();
    let mut patterns = Vec::new();
    for page in pages {
        let text = String::from_utf8_lossy(&fs::read(page)?).into_owned();
        let pictures = text.split("lexpatt:\">\n").skip(1).filter_map(|rest| rest.split_once('<'));
        for (picture, _) in
            pictures.filter(|(picture, _)| picture.chars().all(|c| ".O\n".contains(c)))
        {
            let row = |(row, y): (&str, i64)| -> Cells {
                row.match_indices('O').map(|(x, _)| (x as i64, y)).collect()
            };
            let cells = picture.lines().zip(0..).flat_map(row).collect();
            let kind =
                analyze(&cells, Universe::classify, &mut Control::new().time_limit(SORTING_TIME))?
                    .kind;
            if matches!(kind, Kind::StillLife | Kind::Oscillator | Kind::Spaceship) {
                patterns.push(cells);
            }
        }
    }
    Ok(patterns)
}

/// A glider, and another that comes at it head-on or from the side, in each phase and nearby lane.
fn glider_pairs() -> Result<Vec<Cells>> {
    let mut glider =
        Universe::from_cells(Rule::default(), [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])?;
    let mut phases = Vec::<Cells>::new();
    for _ in 0..4 {
        let bounds = glider.bounding_box().ok_or("the glider has vanished")?;
        let cells = glider.cells_in(&bounds).map(|(x, y)| Ok((x.try_into()?, y.try_into()?)));
        phases.push(cells.collect::<Result<_>>()?);
        glider.advance(1)?;
    }
    let mut pairs = Vec::new();
    for (phase, lane) in phases.iter().flat_map(|phase| (-8..=8).map(move |lane| (phase, lane))) {
        let head_on = phase.iter().map(|&(x, y)| (24 + lane - x, 24 - y));
        let from_side = phase.iter().map(|&(x, y)| (24 - x, lane + y));
        pairs.push(head_on.chain(phases[0].iter().copied()).collect());
        pairs.push(from_side.chain(phases[0].iter().copied()).collect());
    }
    Ok(pairs)
}

fn rle_body(cells: &Cells) -> String {
    let span = |along: fn(&(i64, i64)) -> i64| {
        cells.iter().map(along).min().unwrap_or(0)..=cells.iter().map(along).max().unwrap_or(0)
    };
    let row = |y| -> String {
        span(|cell| cell.0).map(|x| if cells.contains(&(x, y)) { 'o' } else { 'b' }).collect()
    };
    span(|cell| cell.1).map(row).collect::<Vec<_>>().join("$") + "!\n"
}

/// The seconds and the answer for each pattern. The time includes making and dropping the universe.
fn farlife(job: &Job, patterns: &[Cells]) -> Result<Vec<(f64, String)>> {
    let mut results = vec![(f64::INFINITY, String::new()); patterns.len()];
    for _ in 0..PASSES {
        for (cells, result) in patterns.iter().zip(&mut results) {
            let started = Instant::now();
            let analysis = analyze(cells, job.ask, &mut Control::new())?;
            *result = (result.0.min(started.elapsed().as_secs_f64()), (job.answer)(&analysis));
        }
    }
    Ok(results)
}

/// The same, or `None` if lifelib is missing or fails.
fn lifelib(job: &Job, patterns: &[Cells]) -> Option<Vec<(f64, String)>> {
    let mut child = Command::new(env::var("LIFELIB_PYTHON").unwrap_or("python3".into()))
        .args([SCRIPT, job.script_job, &PASSES.to_string()])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    let bodies: String = patterns.iter().map(rle_body).collect();
    let sent = child.stdin.take().map(|mut input| input.write_all(bodies.as_bytes()));
    let printed = String::from_utf8(child.wait_with_output().ok()?.stdout).ok()?;
    let read = |line: &str| {
        let (seconds, answer) = line.strip_prefix("took ")?.split_once(' ')?;
        Some((seconds.parse().ok()?, answer.into()))
    };
    sent?.ok()?;
    Some(printed.lines().filter_map(read).collect::<Vec<_>>())
        .filter(|all| all.len() == patterns.len())
}

fn total(results: &[(f64, String)]) -> f64 {
    results.iter().map(|result| result.0).sum()
}

pub fn print(is_wanted: impl Fn(&str) -> bool) -> Result<()> {
    println!("\n| Job | Patterns | farlife | lifelib | Speed-up | Patterns won | Least speed-up |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for job in JOBS.iter().filter(|job| is_wanted(job.name)) {
        let patterns = (job.patterns)()?;
        let ours = farlife(job, &patterns)?;
        print!("| {} | {} | {:.1} ms | ", job.name, patterns.len(), 1e3 * total(&ours));
        let Some(theirs) = lifelib(job, &patterns) else {
            println!("– | – | – | – |");
            continue;
        };
        if let Some(at) = ours.iter().zip(&theirs).position(|(ours, theirs)| ours.1 != theirs.1) {
            return Err(format!("lifelib disagrees about {}", rle_body(&patterns[at])).into());
        }
        let ratios = ours.iter().zip(&theirs).map(|(ours, theirs)| theirs.0 / ours.0);
        println!(
            "{:.1} ms | {:.1}× | {} | {:.2}× |",
            1e3 * total(&theirs),
            total(&theirs) / total(&ours),
            ratios.clone().filter(|&ratio| ratio >= 1.0).count(),
            ratios.fold(f64::INFINITY, f64::min)
        );
    }
    Ok(())
}
