//! The `farlife` program.

mod cli;
mod printable;

fn main() -> std::process::ExitCode {
    cli::main()
}
