//! `farlife patterns`

use super::console;
use super::failure::{Outcome, Status};
use super::report::Report;
use clap::Args;
use farlife::{Universe, builtin_patterns};
use std::path::Path;

/// List the built-in patterns, whose names stand wherever a file can
#[derive(Args)]
#[command(after_help = "\
Examples:
  farlife patterns
  farlife convert gosper-gun -      print one as RLE")]
pub struct Patterns {
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

impl Patterns {
    pub fn execute(self) -> Outcome {
        let mut rows = vec![["name", "cells", "found by", ""].map(String::from).to_vec()];
        for (name, text) in builtin_patterns() {
            let universe = Universe::parse(text)?;
            let (author, description) =
                (universe.author().unwrap_or_default(), universe.comments().join(" "));
            if self.json {
                let mut report = Report::about(Path::new(name), &universe);
                report.state(&universe);
                report.key("name", universe.name());
                report.key("author", author);
                report.key("comments", universe.comments());
                report.print(true, false)?;
            }
            rows.push(vec![
                name.into(),
                universe.population().to_string(),
                author.into(),
                description,
            ]);
        }
        if !self.json {
            console::say(&console::table(&rows, &[1]))?;
        }
        Ok(Status::Done)
    }
}
