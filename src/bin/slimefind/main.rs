//! The `slimefind` command: flags become jobs, and what the library reports becomes text.

mod args;
mod commands;
mod report;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use slimefind::Error;

use args::Globals;
use commands::Command;
use report::failure;

/// Exact, fast searches of Minecraft's slime chunks
#[derive(Parser)]
#[command(version = commands::version(), max_term_width = 100, after_help = "\
Examples:
  slimefind farm 12345                  Where to build a slime farm in this world
  slimefind world 12345 --size 3        Every 3x3 of slime chunks in this world
  slimefind hensel --size 4 --limit 10  Seeds with a 4x4, nearest to the origin first
  slimefind hunt --blocks               The best slime farm in any seed

Exit status: 0 finished, 1 failed while running, 2 bad input, 130 interrupted.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    globals: Globals,
}

/// How a command that did not fail ended.
enum Exit {
    Finished = 0,
    Interrupted = 130,
}

type Ended = anyhow::Result<Exit>;

fn main() -> ExitCode {
    ExitCode::from(run().map_or_else(|error| failure::report(&error), |exit| exit as u8))
}

fn run() -> Ended {
    let words = args::with_positions_joined(&Cli::command(), args::windows::words()?.into_iter());
    let Cli { command, globals } = Cli::try_parse_from(&words)
        .unwrap_or_else(|error| failure::exit_with_usage(&error, &words));
    let outcome = command.run(&globals);
    args::output::warn_of_damage();
    outcome
}

/// An error that exits as bad input does.
fn bad_input(cause: impl Into<String>) -> anyhow::Error {
    Error::Input(cause.into()).into()
}

/// Returns [`bad_input`] with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::bad_input(format!($($message)*)))
    };
}
use refuse;
