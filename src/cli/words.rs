//! What is taken from the words of any command, beside its own arguments.

use super::paths::has_suffixed_dash;
use clap::builder::{OsStringValueParser, TypedValueParser};
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use std::any::TypeId;
use std::ffi::OsString;
use std::path::PathBuf;

/// Parses the program's arguments. Clap would take a pattern like `-@+5` for flags, so such words
/// are replaced by a NUL, which no argument has, and their place.
pub fn parse(command: Command) -> clap::error::Result<ArgMatches> {
    let words: Vec<OsString> = std::env::args_os().collect();
    if !words.iter().any(|word| has_suffixed_dash(word.as_ref())) {
        return command.try_get_matches_from(words);
    }
    let hide = |(at, word): (usize, &OsString)| {
        if has_suffixed_dash(word.as_ref()) { format!("\0{at}").into() } else { word.clone() }
    };
    let hidden: Vec<OsString> = words.iter().enumerate().map(hide).collect();
    let restore = OsStringValueParser::new().map(move |word| {
        let place = word.to_str().and_then(|word| word.strip_prefix('\0')?.parse::<usize>().ok());
        PathBuf::from(place.map_or(&word, |at| &words[at]))
    });
    let restoring = |arg: Arg| {
        let is_path = arg.get_value_parser().type_id() == TypeId::of::<PathBuf>();
        // `--rules` has a parser of its own.
        if is_path && arg.get_long() != Some("rules") {
            arg.value_parser(restore.clone())
        } else {
            arg
        }
    };
    command.mut_subcommands(|command| command.mut_args(restoring)).try_get_matches_from(hidden)
}

/// Whether the command has this flag, and it was given.
pub fn has_flag(matches: &ArgMatches, flag: &str) -> bool {
    matches!(matches.try_get_one(flag), Ok(Some(true)))
}

/// The command's only pattern, if it has one.
pub fn pattern(matches: &ArgMatches) -> Option<&PathBuf> {
    matches.try_get_one("pattern").ok()?
}

/// The command's `--quiet`, for the progress of a pattern's moves. It adds no argument.
#[derive(Clone, Copy, Default)]
pub struct Quiet(pub bool);

impl FromArgMatches for Quiet {
    fn from_arg_matches(matches: &ArgMatches) -> clap::error::Result<Self> {
        Ok(Self(has_flag(matches, "quiet")))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> clap::error::Result<()> {
        Self::from_arg_matches(matches).map(|quiet| *self = quiet)
    }
}

impl Args for Quiet {
    fn augment_args(command: Command) -> Command {
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        command
    }
}
