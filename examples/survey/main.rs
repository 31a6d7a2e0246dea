//! Analyses every pattern of Golly's Lexicon and `Life` folder, and checks each verdict against a plain run.
//!
//! `cargo run --release --example survey GOLLY_FOLDER [SECONDS] [PART_OF_NAME]`
//!
//! Each analysis gets SECONDS, 5 by default, and each check four times as long. The status is 1 if a
//! verdict is wrong.

mod check;
mod collection;

use farlife::{Control, ErrorKind, Kind};
use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<ExitCode> {
    let mut arguments = std::env::args().skip(1);
    let golly = arguments.next().ok_or("give Golly's folder, such as /usr/share/golly")?;
    let time = Duration::try_from_secs_f64(arguments.next().map_or(Ok(5.0), |text| text.parse())?)?;
    let wanted = arguments.next().unwrap_or_default();

    let (mut counts, mut is_right) = (BTreeMap::<_, u32>::new(), true);
    for entry in collection::entries(Path::new(&golly))? {
        if !entry.name.contains(&wanted) {
            continue;
        }
        let (kind, outcome, detail) = match entry.open() {
            Err(error) => ("unread".into(), "", error.to_string()),
            Ok(mut pattern) => {
                pattern.set_threads(1);
                let started = Instant::now();
                let analysis = pattern.analyze(&mut Control::new().time_limit(time))?;
                let mut detail = format!("{:.3} s", started.elapsed().as_secs_f64());
                if let Some((growth, rate)) = analysis.growth.zip(analysis.growth_rate.as_ref()) {
                    detail += &format!(", {growth} {rate}");
                }
                let outcome = match check::fault(pattern, &analysis, 4 * time) {
                    _ if analysis.kind == Kind::Undecided => "",
                    _ if check::was_cut_short(&analysis) => "not checked",
                    Ok(None) => "checked",
                    Ok(Some(fault)) => {
                        (detail, is_right) = (fault.into(), false);
                        "WRONG"
                    }
                    Err(error)
                        if matches!(error.kind(), ErrorKind::TimedOut | ErrorKind::Memory) =>
                    {
                        "not checked"
                    }
                    Err(error) => return Err(error.into()),
                };
                (analysis.kind.to_string(), outcome, detail)
            }
        };
        println!("{}\t{kind}\t{outcome}\t{detail}", entry.name);
        *counts.entry((entry.collection, kind, outcome)).or_default() += 1;
    }
    println!();
    for ((collection, kind, outcome), count) in counts {
        println!("{collection:8} {count:4} {kind:11} {outcome}");
    }
    Ok(if is_right { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
