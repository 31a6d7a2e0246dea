//! `farlife completions`

use super::failure::{Outcome, Status};
use super::{Cli, console};
use clap::{Arg, Args, CommandFactory, ValueHint};
use clap_complete::Shell;

/// Where a pattern is due, the generated function offers flags alone. This one offers files.
const BASH_FILES: &str = r#"_farlife() {
    _farlife_words "$@"
    local word IFS=$'\n' words=()
    [[ $COMP_CWORD -gt 1 && $2 != -* && ${COMPREPLY[0]:--} == -* ]] || return 0
    for word in "${COMPREPLY[@]}"; do
        [[ $word == -* ]] || words+=("$word")
    done
    if [[ ${#words[@]} -eq 0 ]]; then
        compopt -o filenames 2>/dev/null
        while read -r word; do words+=("$word"); done < <(compgen -f -- "$2")
    fi
    COMPREPLY=("${words[@]}")
}

_farlife_words() {"#;

/// Print a script that completes commands and flags in a shell
#[derive(Args)]
#[command(after_help = "\
Examples:
  farlife completions bash > ~/.local/share/bash-completion/completions/farlife
  farlife completions fish > ~/.config/fish/completions/farlife.fish")]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn execute(self) -> Outcome {
        let mut script = Vec::new();
        let mut command = Cli::command().mut_subcommands(|command| command.mut_args(with_values));
        clap_complete::generate(self.shell, &mut command, "farlife", &mut script);
        let mut script = String::from_utf8_lossy(&script).into_owned();
        if self.shell == Shell::Bash {
            script = script.replacen("_farlife() {", BASH_FILES, 1);
        }
        console::say(script.trim_end())?;
        Ok(Status::Done)
    }
}

/// Tells the generator what `arg` takes, where its parser does not.
fn with_values(arg: Arg) -> Arg {
    if arg.get_id() == "format" && arg.get_possible_values().is_empty() {
        arg.value_parser(["rle", "macrocell", "plaintext", "life106"])
    } else if arg.get_value_hint() == ValueHint::AnyPath {
        // With this hint, a name with a blank stays one word.
        arg.value_hint(ValueHint::FilePath)
    } else {
        arg
    }
}
