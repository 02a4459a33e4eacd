//! `slimefind world`

use std::path::Path;

use slimefind::{ChunkPos, Job, Pattern};

use crate::args::{AreaArgs, Globals, SeedArgs, ShapeArgs};
use crate::search::{SearchArgs, Telling, away, place};
use crate::{Ended, tools};

/// Find every position of a pattern in one world, nearest first
#[derive(clap::Args)]
#[command(after_help = "\
The default is the pattern in pattern.txt, or else a 4x4, within radius 100000, written to
slime_world_<seed>_<W>x<H>.txt.

Examples:
  slimefind world 12345 --size 3
  slimefind world --save saves/MyWorld --size 3x2 --radius 5000 --in-blocks
  slimefind world Glacier --pattern patterns/ring.txt --whole-world --count")]
pub struct Args {
    #[command(flatten)]
    seed: SeedArgs,
    #[command(flatten)]
    shape: ShapeArgs,
    #[command(flatten)]
    area: AreaArgs,
    #[command(flatten)]
    search: SearchArgs,
}

impl Args {
    pub fn run(self, globals: &Globals) -> Ended {
        if self.search.test {
            return tools::selftest(Some("world"), self.search.device, globals);
        }
        let (seed, default) = (self.seed.get(globals)?, Path::new("pattern.txt"));
        let (pattern, source) = match self.shape.get(globals)? {
            Some(pattern) => (pattern, ""),
            None if default.exists() => (globals.read_pattern(default)?, " from pattern.txt"),
            None => (Pattern::solid(4, 4)?, ""),
        };
        let size = format!("{}x{}", pattern.width(), pattern.height());
        let job = Job::world(seed, pattern, self.area.get(ChunkPos::default(), 100_000)?)?;
        let origin = self.area.origin(job.area())?;
        let telling = Telling {
            stem: format!("slime_world_{seed}_{size}"),
            subject: format!("in seed {seed}, for this {size}{source}:"),
            advice: "Try fewer # cells (--size 3) or a larger area (--whole-world). \
                     `hensel` finds the seeds that have it, and `cluster` the best farm site in this one.",
            describe: &|hit| format!("{}, {}", place(hit), away(hit, origin)),
            caveat: "",
        };
        self.search.run(job, &telling, globals)
    }
}
