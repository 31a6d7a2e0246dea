//! `farlife completions`

use super::failure::{Outcome, Status};
use super::{Cli, console};
use clap::{Args, CommandFactory};

/// Print a script that completes commands and flags in a shell
#[derive(Args)]
#[command(after_help = "\
Examples:
  farlife completions bash > ~/.local/share/bash-completion/completions/farlife
  farlife completions fish > ~/.config/fish/completions/farlife.fish")]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn execute(self) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "farlife", &mut script);
        console::say(String::from_utf8_lossy(&script).trim_end())?;
        Ok(Status::Done)
    }
}
