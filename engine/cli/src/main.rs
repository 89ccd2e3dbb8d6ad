//! The `cxxray` command: the engine's front for terminals and scripts.

mod advise;
mod annotations;
mod ast;
mod cache;
mod clang;
mod decode;
mod depfile;
mod diff;
mod dump;
mod export;
mod generators;
mod input;
mod layout;
mod lookup;
mod open;
mod output;
mod patches;
mod preview;
mod project;
mod settings;
mod targets;
mod waste;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

/// Explore C++ types from a clang JSON AST dump.
#[derive(Parser)]
#[command(version, after_help = format!("To make a dump, list your headers in all.hpp and run:\n  {}", cxxray_import::DUMP_COMMAND))]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Show where the members of each type lie.
    Layout(layout::Arguments),
    /// Rank types by their padding.
    Waste(waste::Arguments),
    /// Suggest a better order of members, and show cache lines and what uses a type.
    Advise(advise::Arguments),
    /// Judge whether code built against one version works with another, or list the values in which two checkpoints differ.
    Diff(diff::Arguments),
    /// Show whether a type is the same on all targets.
    Targets(targets::Arguments),
    /// Count, search, print or draw the nodes of a dump's syntax tree.
    Ast(ast::Arguments),
    /// Save a whole project, or any inputs, as one .cxxray file.
    Dump(dump::Arguments),
    /// Explore an input in the browser, and follow changes to its headers.
    Open(open::Arguments),
    /// Show where clang's results are kept and how much room they take, or delete them.
    Cache(cache::Arguments),
    /// Print the CMake module that defines cxxray_add_reflection.
    Cmake,
    /// Print the completions for a shell.
    Completions { shell: Shell },
    /// Write registration code and a runtime, which give a program reflection and checkpoints.
    Export(export::Arguments),
    /// List the generators that `export --generator` takes, or print one.
    Generators(generators::Arguments),
    /// Restore a checkpoint without your program, and write it in any format.
    Preview(preview::Arguments),
    /// Read the bytes of any file as the values of a type.
    Decode(decode::Arguments),
}

/// A model is a great many small allocations.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let result = match Arguments::parse().command {
        Command::Layout(arguments) => layout::run(&arguments),
        Command::Waste(arguments) => waste::run(&arguments),
        Command::Advise(arguments) => advise::run(&arguments),
        Command::Diff(arguments) => diff::run(&arguments),
        Command::Targets(arguments) => targets::run(&arguments),
        Command::Ast(arguments) => ast::run(&arguments),
        Command::Dump(arguments) => dump::run(&arguments),
        Command::Open(arguments) => open::run(&arguments),
        Command::Cache(arguments) => cache::run(&arguments),
        Command::Cmake => output::print(|out| out.write_all(include_bytes!("../cmake/cxxray.cmake"))),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "cxxray", &mut script);
            output::print(|out| out.write_all(&script))
        }
        Command::Export(arguments) => export::run(&arguments),
        Command::Generators(arguments) => generators::run(&arguments),
        Command::Preview(arguments) => preview::run(&arguments),
        Command::Decode(arguments) => decode::run(&arguments),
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
