//! The `cxxray` command: the engine's front for terminals and scripts.

mod input;
mod layout;
mod settings;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Explore C++ types from a clang JSON AST dump.
#[derive(Parser)]
#[command(version, after_help = format!("To make a dump, list your headers in all.hpp and run:\n  {}", cxxray_engine::DUMP_COMMAND))]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Show where the members of each type lie.
    Layout(layout::Arguments),
}

fn main() -> ExitCode {
    let result = match Arguments::parse().command {
        Command::Layout(arguments) => layout::run(&arguments),
    };
    match result {
        Err(error) if !is_broken_pipe(&error) => {
            eprintln!("cxxray: {error:#}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// A reader such as `head` has seen enough, which is no failure.
fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}
