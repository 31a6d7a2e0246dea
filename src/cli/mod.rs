//! The command line: one module for each command, and a few that they share.

mod analyze;
mod args;
mod batch;
mod bench;
mod building;
mod census;
mod chart;
mod checkpoint;
mod combine;
mod completions;
mod console;
mod convert;
mod details;
mod diff;
mod failure;
mod find;
mod glyphs;
mod growth;
mod info;
mod input;
mod inputs;
mod listing;
mod metafy;
mod numbers;
mod outputs;
mod paths;
mod patterns;
mod play;
mod progress;
mod render;
mod report;
mod run;
mod saving;
mod search;
mod series;
mod sink;
mod soup;
mod stop;
mod tallies;
mod terminal;
mod when;
mod words;

use crate::printable::{is_printable, printable};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use failure::Status;
use std::process::ExitCode;

/// Conway's Game of Life: jump any pattern any number of generations, exactly.
#[derive(Parser)]
#[command(
    name = "farlife",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  farlife run acorn -g 1e9                        population and box after a billion generations
  farlife run big.mc.gz -g 2^40 -o later.mc.gz    save the result
  farlife analyze lidka                           lifespan and census
  farlife play gosper-gun                         watch it in the terminal
  farlife render acorn -g 5206 -o acorn.png       draw it
  farlife bench gosper-gun -g 1e6                 every engine beside naive stepping
  farlife search --soups 1e6                      a census of a million random soups
  farlife soup 256x256 --seed 7 | farlife analyze -

Exit status: 0 done, 1 the answer is no, 2 bad input, 3 out of time or memory, 128 + N signal N."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Info(info::Info),
    Convert(convert::Convert),
    Analyze(analyze::Analyze),
    Series(series::Series),
    Diff(diff::Diff),
    Combine(combine::Combine),
    Metafy(metafy::Metafy),
    Find(find::Find),
    Census(census::Census),
    When(when::When),
    Render(render::Render),
    Play(play::Play),
    Bench(bench::Bench),
    Soup(soup::Soup),
    Search(search::SearchSoups),
    Patterns(patterns::Patterns),
    Completions(completions::Completions),
}

pub fn main() -> ExitCode {
    let parsed = words::parse(Cli::command());
    let (command, matches) = match parsed.and_then(|all| Ok((Cli::from_arg_matches(&all)?, all))) {
        Ok((cli, matches)) => (cli.command, matches),
        Err(error) => return refuse(&error).into(),
    };
    stop::watchdog::start(|cause| {
        play::restore_terminal();
        console::announce(cause.into());
    });
    let outcome = match command {
        Command::Run(command) => command.execute(),
        Command::Info(command) => command.execute(),
        Command::Convert(command) => command.execute(),
        Command::Analyze(command) => command.execute(),
        Command::Series(command) => command.execute(),
        Command::Diff(command) => command.execute(),
        Command::Combine(command) => command.execute(),
        Command::Metafy(command) => command.execute(),
        Command::Find(command) => command.execute(),
        Command::Census(command) => command.execute(),
        Command::When(command) => command.execute(),
        Command::Render(command) => command.execute(),
        Command::Play(command) => command.execute(),
        Command::Bench(command) => command.execute(),
        Command::Soup(command) => command.execute(),
        Command::Search(command) => command.execute(),
        Command::Patterns(command) => command.execute(),
        Command::Completions(command) => command.execute(),
    };
    if let (Err(failure), Some((_, matches))) = (&outcome, matches.subcommand())
        && words::has_flag(matches, "json_errors")
    {
        report::show_failure(failure, words::pattern(matches));
    }
    match (outcome.unwrap_or_else(console::announce), stop::signals::received()) {
        // A script must learn of a signal even if the work was done, but of a failed save first.
        (status, Some(signal)) if status != Status::BadInput => Status::Signal(signal),
        (status, _) => status,
    }
    .into()
}

/// Prints help or a mistake in the arguments. Clap would repeat an argument just as it came.
fn refuse(error: &clap::Error) -> Status {
    let is_plain = |word: std::ffi::OsString| word.to_string_lossy().chars().all(is_printable);
    if !error.use_stderr() || std::env::args_os().all(is_plain) {
        error.exit();
    }
    for line in error.to_string().lines() {
        console::aside(&(printable(line) + "\n"));
    }
    Status::BadInput
}
