//! The `--list` of `find` and `census`, which may never end.

use super::args::parse_rect;
use super::console;
use super::failure::Outcome;
use super::stop::Deadline;
use clap::Args;
use farlife::{BigUint, Rect, parse_count};
use serde_json::{Map, Value};

/// Lines are printed together until they take this much.
const HELD_BYTES: usize = 16 << 10;

#[derive(Args)]
pub struct Listing {
    /// After the summary, print a line for each, in a fixed order
    #[arg(long)]
    pub list: bool,
    /// List no more than this many
    #[arg(long, value_name = "N", value_parser = parse_count, requires = "list")]
    limit: Option<BigUint>,
    /// Count and list only those whose top-left corner is in this rectangle
    #[arg(long, value_name = "X,Y,W,H", value_parser = parse_rect, allow_hyphen_values = true)]
    pub crop: Option<Rect>,
}

impl Listing {
    /// Prints `rows`, if they were asked for, until the limit, a closed pipe or a stop.
    pub fn print(
        &self,
        keys: [&str; 4],
        rows: impl Iterator<Item = [Option<String>; 4]>,
        as_json: bool,
        deadline: Deadline,
    ) -> Outcome<()> {
        let limit = self.limit.as_ref().and_then(|limit| limit.try_into().ok());
        let mut rows = rows.take(limit.unwrap_or(usize::MAX)).peekable();
        if !self.list || rows.peek().is_none() {
            return Ok(());
        }
        let mut held = if as_json { String::new() } else { format!("\n{}\n", keys.join("\t")) };
        while let Some(row) = rows.next() {
            let fields = keys.into_iter().zip(row).filter_map(|(key, text)| Some((key, text?)));
            held += &if as_json {
                let object: Map<_, _> =
                    fields.map(|(key, text)| (key.into(), text.into())).collect();
                Value::Object(object).to_string()
            } else {
                fields.map(|(_, text)| text).collect::<Vec<_>>().join("\t")
            };
            if held.len() < HELD_BYTES && rows.peek().is_some() {
                held.push('\n');
                continue;
            }
            match console::say(&std::mem::take(&mut held)) {
                Err(failure) if failure.is_closed_pipe() => break,
                said => said?,
            }
            if rows.peek().is_some() {
                deadline.check()?;
            }
        }
        Ok(())
    }
}
