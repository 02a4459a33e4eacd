//! The commands that search nothing.

use std::any::TypeId;
use std::io::{self, BufRead, Write};
use std::path::{Path, PathBuf};

use anyhow::bail;
use clap::{CommandFactory, Subcommand, ValueHint};
use clap_complete::Shell;
use slimefind::formats::{printable, replace_file};
use slimefind::run::Event;
use slimefind::selftest::Check;
use slimefind::selftest::Outcome::{Failed, Passed, Skipped};

use crate::args::{Globals, windows};
use crate::report::terminal::{self, counted};
use crate::{Cli, Ended, Exit, refuse};

#[derive(Subcommand)]
pub enum Tool {
    /// Join the results of a search's shards, as if it had run whole
    #[command(
        after_help = "Example:\n  slimefind merge slime_5x5_results.*-of-8.txt -o slime_5x5_results.txt"
    )]
    Merge {
        /// Every shard's results, each with its checkpoint beside it
        #[arg(value_name = "FILE", required = true)]
        shards: Vec<PathBuf>,
        /// The file to write
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
    /// Check the GPU and each vector level against the naive code and known answers
    #[command(after_help = "Example:\n  slimefind selftest --device 1")]
    Selftest {
        /// Which GPU, counting from 0
        #[arg(long, value_name = "N", default_value = "0")]
        device: usize,
    },
    /// Say what there is to search on, and why anything cannot be used
    #[command(after_help = "Example:\n  slimefind devices")]
    Devices,
    /// Print a shell's completion script
    #[command(after_help = "Examples:
  slimefind completions bash > ~/.local/share/bash-completion/completions/slimefind
  Add-Content $PROFILE 'slimefind completions powershell | Out-String | Invoke-Expression'")]
    Completions {
        /// The shell
        shell: Shell,
    },
    /// Print the man page, or write one for each command to a folder
    #[command(after_help = "Example:\n  slimefind man ~/.local/share/man/man1")]
    Man {
        /// Where to write the pages
        folder: Option<PathBuf>,
    },
}

impl Tool {
    pub fn run(self, globals: &Globals) -> Ended {
        let mut out = io::stdout();
        match self {
            Self::Merge { shards, output } => {
                let rows = merge(shards, &output, globals)?;
                writeln!(out, "Merged {} into {}.", counted(rows, "row"), printable(output))?;
            }
            Self::Selftest { device } => return selftest(None, device, globals),
            Self::Devices => {
                for device in slimefind::run::devices() {
                    let verdict = if device.usable { "" } else { "not usable: " };
                    writeln!(out, "{:7} {verdict}{}", device.name, device.detail)?;
                }
            }
            Self::Completions { shell } => {
                let mut script = Vec::new();
                let mut command = without_file_completion(Cli::command());
                clap_complete::generate(shell, &mut command, "slimefind", &mut script);
                out.write_all(&script)?;
            }
            Self::Man { folder: None } => clap_mangen::Man::new(Cli::command()).render(&mut out)?,
            Self::Man { folder: Some(folder) } => {
                std::fs::create_dir_all(&folder)?;
                let mut command = Cli::command().disable_help_subcommand(true);
                command.build();
                for page in command.get_subcommands().chain([&command]) {
                    write_page(clap_mangen::Man::new(page.clone()), &folder)?;
                }
            }
        }
        Ok(Exit::Finished)
    }
}

fn merge(shards: Vec<PathBuf>, output: &Path, globals: &Globals) -> anyhow::Result<u64> {
    if output.as_os_str() == "-" || (output.exists() && !output.is_file()) {
        refuse!("merge writes a file, with a checkpoint beside it: give -o a file's name");
    }
    crate::args::output::check_name(output)?;
    let shards = Vec::from_iter(shards.into_iter().flat_map(windows::expanded));
    let spinner = terminal::spinner(globals);
    Ok(slimefind::merge(&shards, output, |note| spinner.suspend(|| terminal::warn(note)))?)
}

/// Shells offer file names for any value that has no other hint.
fn without_file_completion(command: clap::Command) -> clap::Command {
    let hint = |arg: clap::Arg| {
        let is_free = arg.get_action().takes_values() && arg.get_possible_values().is_empty();
        let is_path = arg.get_value_parser().type_id() == TypeId::of::<PathBuf>();
        if is_free && !is_path { arg.value_hint(ValueHint::Other) } else { arg }
    };
    command.mut_args(hint).mut_subcommands(without_file_completion)
}

fn write_page(page: clap_mangen::Man, folder: &Path) -> anyhow::Result<()> {
    let mut text = Vec::new();
    page.render(&mut text)?;
    let is_own = |old: &mut dyn BufRead| {
        old.lines().take(5).any(|line| line.is_ok_and(|line| line.starts_with(".TH slimefind")))
    };
    Ok(replace_file(folder.join(page.get_filename()), &text, is_own, terminal::warn)?)
}

pub fn version() -> String {
    let kernels = match slimefind::run::kernel_target() {
        Some((major, minor)) => {
            format!("GPU kernels built in, for compute capability {major}.{minor} and up")
        }
        None => "CPU only: no GPU kernels built in".into(),
    };
    format!("{} ({kernels})", env!("CARGO_PKG_VERSION"))
}

pub fn selftest(command: Option<&str>, device: usize, globals: &Globals) -> Ended {
    let (mut failures, mut out, spinner) = (0, io::stdout(), terminal::spinner(globals));
    let report = |check: Check| {
        let verdict = match &check.outcome {
            Passed(cases) => format!("ok ({cases} cases)"),
            Skipped(why) => format!("skipped: {why}"),
            Failed(why) => format!("FAILED: {why}"),
            other => format!("{other:?}"),
        };
        failures += u64::from(matches!(check.outcome, Failed(_)));
        // The exit status still tells the result if nobody reads this.
        let _ =
            spinner.suspend(|| writeln!(out, "{:8} {:13} {verdict}", check.command, check.backend));
    };
    slimefind::selftest::selftest(command, device, report, |event| {
        if let Event::Note(note) = event {
            spinner.suspend(|| globals.note(note));
        }
    })?;
    drop(spinner);
    if failures > 0 {
        bail!(
            "{} failed, so results from this machine cannot be trusted",
            counted(failures, "check")
        );
    }
    Ok(Exit::Finished)
}
