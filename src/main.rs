//! The `farlife` program.

mod cli;
mod printable;

fn main() -> std::process::ExitCode {
    // Under `ulimit -v` this limits the allocator's arenas, which must be done before any thread starts.
    farlife::default_memory_limit();
    cli::main()
}
