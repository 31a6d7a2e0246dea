//! The words on the screen: the status line, and the list of keys.

use super::camera::{Camera, Tracking};
use super::timeline::Timeline;
use crate::cli::numbers::{READABLE_DIGITS, approximate, grouped, scale};
use crate::printable::printable;
use anstyle::Style;
use farlife::BigUint;
use std::fmt::Display;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

const GAP: &str = "  ";

/// Where the status is short of room, a number with more digits is rounded.
const SHORT_DIGITS: usize = 6;

const KEYS: [(&str, &str); 15] = [
    ("space", "pause, or play"),
    ("n b", "one step, step back"),
    ("] [", "double, halve the step"),
    ("arrows hjkl", "pan"),
    ("+ -", "zoom in, out"),
    ("> <", "the same by 1,024"),
    ("z", "zoom to a given scale"),
    ("c", "centre on a cell x,y"),
    ("f", "fit the pattern"),
    ("F", "follow the pattern"),
    ("m", "half blocks or Braille"),
    ("g", "go to a generation"),
    ("esc", "give up a slow step"),
    ("s", "save"),
    ("q", "quit"),
];

/// What the status tells of.
#[derive(Clone, Copy)]
pub struct Playback<'a> {
    pub timeline: &'a Timeline,
    pub camera: &'a Camera,
    pub step: &'a BigUint,
    pub is_paused: bool,
}

/// The rows that the status takes. It depends on the size alone, so that the picture stays put.
pub fn height((columns, rows): (u32, u32)) -> u32 {
    let wanted = match columns {
        120.. => 1,
        60.. => 2,
        _ => 3,
    };
    wanted.min(rows / 2)
}

/// What the status says, with every digit of the numbers that have at most `digits`.
pub fn facts(playback: Playback, digits: usize) -> Vec<String> {
    let Playback { timeline, camera, step, is_paused } = playback;
    let count =
        |number: &dyn Display| approximate(&number, digits).unwrap_or_else(|| grouped(number));
    // A comma stands between the coordinates, so there are none within them.
    let coordinate = |number| approximate(number, digits).unwrap_or_else(|| format!("{number}"));
    let size = timeline.bounds.as_ref().map_or("none".into(), |bounds| {
        format!("{}×{}", count(&bounds.width()), count(&bounds.height()))
    });
    let is_large_power = step.count_ones() == 1 && step.bits() > 11;
    let step = if is_large_power { format!("2^{}", step.bits() - 1) } else { count(step) };
    let mut facts = vec![
        format!("generation {}", count(timeline.generation())),
        format!("population {}", count(&timeline.population)),
        format!("box {size}"),
        format!("step {step}"),
        format!("scale {}", scale(camera.zoom)),
    ];
    facts.extend(is_paused.then(|| "paused".into()));
    facts.extend((camera.tracking == Tracking::Follow).then(|| "following".into()));
    let (x, y) = camera.centre();
    facts.extend([format!("centre {},{}", coordinate(x), coordinate(y)), "? keys".into()]);
    facts
}

/// The status: the facts flowed into its rows, with shorter names and then numbers if they need it.
pub fn lines(playback: Playback, size: (u32, u32)) -> Vec<String> {
    let rows = height(size) as usize;
    let shorten = |fact: String| fact.replace("generation", "gen").replace("population", "pop");
    let mut lines = flow(facts(playback, READABLE_DIGITS).into_iter(), size.0);
    for digits in [READABLE_DIGITS, SHORT_DIGITS] {
        if lines.len() > rows {
            lines = flow(facts(playback, digits).into_iter().map(shorten), size.0);
        }
    }
    lines.resize(rows, String::new());
    lines.iter().map(|line| bar(line, size.0)).collect()
}

/// The list of keys, in as many columns as fit.
pub fn help(columns: u32) -> Vec<String> {
    let entries = KEYS.iter().map(|(keys, action)| format!("{keys:>11}  {action:23}"));
    flow(entries, columns).iter().map(|line| bar(line, columns)).collect()
}

fn flow(parts: impl Iterator<Item = String>, columns: u32) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for part in parts {
        let fits = |line: &&mut String| line.width() + GAP.len() + part.width() <= columns as usize;
        match lines.last_mut().filter(fits) {
            Some(line) => *line += &format!("{GAP}{part}"),
            None => lines.push(part),
        }
    }
    lines
}

/// A message in as many rows as it needs.
pub fn notice(text: &str, columns: u32) -> Vec<String> {
    wrap(text, columns).iter().map(|row| bar(row, columns)).collect()
}

/// `text` cut into rows by its width on the screen.
fn wrap(text: &str, columns: u32) -> Vec<String> {
    let mut rows: Vec<String> = Vec::new();
    for character in printable(text).chars() {
        let width = character.width().unwrap_or(0);
        match rows.last_mut().filter(|row| row.width() + width <= columns as usize) {
            Some(row) => row.push(character),
            None => rows.push(character.into()),
        }
    }
    rows
}

/// A whole row in reverse video.
fn bar(text: &str, columns: u32) -> String {
    let row = wrap(text, columns).into_iter().next().unwrap_or_default();
    let padding = " ".repeat((columns as usize).saturating_sub(row.width()));
    let style = Style::new().invert();
    format!("{style}{row}{padding}{style:#}")
}
