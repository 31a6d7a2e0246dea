//! `farlife find` beside lifelib's `match`.

use super::rows::Source;
use super::{FARLIFE, Result, agree, cell, locate, make, measure, median, word_after};
use std::{env, path::Path};

const NAME: &str = "eaters in the pi calculator";
const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/lifelib_match.py");

/// Our time is that of the whole process, and lifelib's that of its eight matches alone.
pub fn print(is_wanted: impl Fn(&str) -> bool, scratch: &Path) -> Result<()> {
    let Some(path) = locate(Source::Large("pi.mc.gz"), scratch)?.filter(|_| is_wanted(NAME)) else {
        return Ok(());
    };
    let file = path.to_string_lossy();
    let ours = median(|| {
        measure(&[FARLIFE, "find", "eater", &file, "--json"], |text| {
            Some((word_after(text, "\"count\":\"")?, None))
        })
    });
    let ours = ours.ok_or(format!("farlife failed on {NAME}"))?;

    let python = env::var("LIFELIB_PYTHON").unwrap_or("python3".into());
    let needle = make(&["convert", "eater"], scratch.join("eater.rle"))?;
    let plain = make(&["convert", &file], scratch.join("plain.mc"))?;
    let words = [&*python, SCRIPT, &needle.to_string_lossy(), &plain.to_string_lossy()];
    let theirs = measure(&words, |text| {
        Some((word_after(text, " count ")?, Some(word_after(text, "\ntook ")?.parse().ok()?)))
    });
    theirs.iter().try_for_each(|theirs| agree(NAME, &ours, theirs))?;

    let ratio = theirs.as_ref().map(|theirs| format!("{:.1}×", theirs.seconds / ours.seconds));
    println!("\n| Count | farlife | lifelib | Speed-up |\n|---|--:|--:|--:|");
    let (ours, theirs) = (cell(Some(&ours)), cell(theirs.as_ref()));
    println!("| {NAME} | {ours} | {theirs} | {} |", ratio.unwrap_or("–".into()));
    Ok(())
}
