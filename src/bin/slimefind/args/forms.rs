//! `--any-orientation`

use anyhow::Result;
use clap::Args;
use slimefind::Job;

#[derive(Args, Clone, Copy)]
pub struct FormArgs {
    /// Find the pattern turned or mirrored too. Rows gain a last column that names the form
    #[arg(long)]
    any_orientation: bool,
}

impl FormArgs {
    pub fn apply(self, job: Job) -> Result<Job> {
        Ok(if self.any_orientation { job.in_any_orientation()? } else { job })
    }

    /// What follows the pattern's size in a sentence.
    pub fn words(self) -> &'static str {
        if self.any_orientation { " in any orientation" } else { "" }
    }
}
