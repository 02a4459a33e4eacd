//! `--seeds-to`: a search's distinct seeds, one on each line, for other tools.

use std::collections::HashSet;
use std::io::{self, BufRead, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use slimefind::formats::{check_writable, printable, replace_file, written_files};
use slimefind::{Input, Job, Rule, Seeds};

use super::{Globals, output};
use crate::refuse;
use crate::report::terminal::{self, counted};

#[derive(Args)]
pub struct SeedsTo {
    /// Also write just the distinct seeds of the results here, one a line; - is stdout
    #[arg(long, value_name = "FILE")]
    seeds_to: Option<PathBuf>,
}

impl SeedsTo {
    pub fn is_given(&self) -> bool {
        self.seeds_to.is_some()
    }

    pub fn takes_stdout(&self) -> bool {
        self.seeds_to.as_deref() == Some(Path::new("-"))
    }

    /// Fails, before the search, if its seeds could not be written after it.
    pub fn check(&self, job: &Job, results: Option<&Path>) -> Result<()> {
        let Some(list) = &self.seeds_to else { return Ok(()) };
        let Some(results) = results.filter(|file| file.is_file() || !file.exists()) else {
            refuse!("--seeds-to reads the file of results, so give -o FILE");
        };
        if job.rule() == Rule::BEDROCK {
            refuse!("Bedrock's slime chunks have no seed, so leave --seeds-to out");
        } else if self.takes_stdout() {
            return Ok(());
        } else if written_files(results).contains(&written_files(list)[0]) {
            refuse!("--seeds-to would overwrite the results. Give it another name");
        }
        output::check_name(list)?;
        output::check_place(list, |_| false)?;
        Ok(check_writable(list)?)
    }

    /// Writes the seeds of `results`, which has so many rows.
    pub fn write(&self, results: &Path, rows: u64, globals: &Globals) -> Result<()> {
        let Some(list) = &self.seeds_to else { return Ok(()) };
        let read = || Seeds::read_from(Input::open(results)?, |_| {});
        let (all, mut seen) = ((rows > 0).then(read).transpose()?, HashSet::new());
        let distinct =
            all.iter().flat_map(Seeds::listed).flatten().filter(|&&own| seen.insert(own));
        let text: String = distinct.map(|seed| format!("{seed}\n")).collect();
        if self.takes_stdout() {
            return Ok(io::stdout().write_all(text.as_bytes())?);
        }
        // Any list of seeds looks like this one, so only one that loses nothing is replaced.
        let is_kept = |line: &str| line.parse().is_ok_and(|seed| seen.contains(&seed));
        let is_own =
            |old: &mut dyn BufRead| old.lines().all(|own| own.is_ok_and(|own| is_kept(&own)));
        replace_file(list, text.as_bytes(), is_own, terminal::warn)?;
        globals.note(format!(
            "Wrote {} to {}",
            counted(seen.len() as u64, "seed"),
            printable(list)
        ));
        Ok(())
    }
}
