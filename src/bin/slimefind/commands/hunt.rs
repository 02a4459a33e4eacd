//! `slimefind hunt`

use std::cell::OnceCell;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use slimefind::game::WORLD_RADIUS;
use slimefind::{BlockPos, ChunkPos, Hit, Job, Objective, Ring, Rule};

use crate::args::{AreaArgs, Globals};
use crate::commands::search::SearchArgs;
use crate::report::summary::{Wording, place, sides};
use crate::{Ended, Exit, bad_input};

/// Find the best slime farm or the largest glob in any seed, or the nearest to a picture
#[derive(clap::Args)]
#[command(after_help = "\
The default is the 10 best sites found in 60 seconds in the whole world, written to
slime_hunt_<score>.txt. The same command again goes on from there. A site is a position with no
better one within 16 chunks.

Examples:
  slimefind hunt --blocks --y-offset 24
  slimefind hunt --radius 1000 --in-blocks --seconds 600
  slimefind hunt --at 0 0
  slimefind hunt --glob
  slimefind hunt --pattern patterns/creeper.txt")]
pub struct Args {
    /// Count slime blocks from 24 to 128 blocks away, not chunks, and find the very block to stand on
    #[arg(long)]
    blocks: bool,
    /// With --blocks: the player's height above the farm [default: 0]
    #[arg(long, value_name = "H", requires = "blocks", allow_negative_numbers = true)]
    y_offset: Option<i32>,
    /// Count the cells that hold, of a PNG or a file with # for slime and . for not; up to 64x64; - is stdin
    #[arg(long, value_name = "FILE", conflicts_with_all = ["blocks", "y_offset"])]
    pattern: Option<PathBuf>,
    /// Count the slime chunks that are joined by edges; the position is the first of them
    #[arg(long, conflicts_with_all = ["blocks", "y_offset", "pattern"])]
    glob: bool,
    /// The N best sites, up to 1000
    #[arg(long, value_name = "N", default_value = "10")]
    top: u32,
    /// How long to search, best first
    #[arg(long, value_name = "S", default_value = "60", value_parser = seconds, allow_negative_numbers = true, conflicts_with_all = ["exact", "at"])]
    seconds: Duration,
    /// Try every seed at every position, which proves the answer. --at does this too
    #[arg(long)]
    exact: bool,
    #[command(flatten)]
    area: AreaArgs,
    #[command(flatten)]
    pub search: SearchArgs,
}

fn seconds(text: &str) -> Result<Duration> {
    let time = crate::commands::search::seconds(text).ok().filter(|time| !time.is_zero());
    time.ok_or_else(|| bad_input("give a number of seconds above 0, such as 60"))
}

impl Args {
    pub fn run(mut self, globals: &Globals) -> Ended {
        let (rule, is_exact) = (globals.java()?, self.exact || self.area.at.is_some());
        let (objective, name, unit, subject) = if let Some(path) = &self.pattern {
            let pattern = globals.read_pattern(path)?;
            let cells = pattern.to_string().matches(['#', '.']).count();
            let size = sides(&pattern);
            let subject = format!("the nearest to this {size}:");
            (Objective::Pattern(pattern), size, format!("of {cells} cells"), subject)
        } else if self.glob {
            let subject = "the largest glob of slime chunks".into();
            (Objective::Glob, "glob".into(), "chunks in a glob".into(), subject)
        } else {
            let (ring, name, unit) = match self.y_offset.unwrap_or(0) {
                _ if !self.blocks => (Ring::CHUNKS, "chunks".into(), "slime chunks"),
                y => (Ring::blocks(y)?, format!("blocks_{}", y.abs()), "slime blocks"),
            };
            let subject = format!("the most {unit} among the {} in spawning range", ring.size());
            (Objective::Ring(ring), name, unit.into(), subject)
        };
        let area = self.area.get(ChunkPos::default(), WORLD_RADIUS as u32)?;
        let (job, manner) = if is_exact {
            (Job::exact_hunt(objective, area, self.top)?, "in every seed".into())
        } else {
            self.search.time = Some(self.seconds);
            (
                Job::hunt(objective, area, self.top)?,
                format!("best first for {} s", self.seconds.as_secs_f64()),
            )
        };
        let best = OnceCell::new();
        let wording = Wording {
            stem: format!("slime_hunt_{name}{}", if is_exact { "_exact" } else { "" }),
            subject: format!("{manner}, for {subject}"),
            advice: "",
            describe: &|hit| {
                best.get_or_init(|| *hit);
                format!("{} {unit} at {}, seed {}", hit.score, place(hit), hit.seed)
            },
            origin: None,
            caveat: "",
        };
        let exit = self.search.run(job.with_rule(rule), &wording, globals)?;
        let verdict = match (is_exact, &exit, self.search.shard) {
            (true, Exit::Finished, None) => "Proven: no seed does better there.",
            (true, Exit::Finished, _) => {
                "Best found in this shard. Merging all the shards proves the answer."
            }
            _ => "Best found, not proven.",
        };
        // The summary, if there is one, has described the best hit.
        match best.get() {
            Some(best) => writeln!(io::stdout(), "{verdict}{}", self.next_step(best, rule))?,
            None => globals.note(verdict),
        }
        Ok(exit)
    }

    fn next_step(&self, &Hit { seed, block, .. }: &Hit, rule: Rule) -> String {
        if self.pattern.is_some() || self.glob {
            return String::new();
        }
        let BlockPos { x, z } = block.inside_border();
        let height = self.blocks.then(|| format!(" --y-offset {}", self.y_offset.unwrap_or(0)));
        let salt = (rule != Rule::VANILLA).then(|| format!(" --salt {}", rule.salt()));
        let flags: String = height.into_iter().chain(salt).collect();
        format!(
            "\n65,536 worlds have these slime chunks, each with other biomes. To pick one that loses none:\n  \
             slimefind farm {seed} --stand {x} {z}{flags} --siblings"
        )
    }
}
