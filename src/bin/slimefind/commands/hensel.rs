//! `slimefind hensel`

use slimefind::game::WORLD_RADIUS;
use slimefind::{ChunkPos, Job, Pattern};

use crate::Ended;
use crate::args::{AreaArgs, FormArgs, Globals, POSITION, ShapeArgs};
use crate::commands::search::SearchArgs;
use crate::report::summary::{Wording, place, sides};

/// Find every one of the 2^48 seeds that has a pattern, nearest position first
#[derive(clap::Args)]
#[command(after_help = "\
The default is a 4x4 anywhere in the world, written to slime_<W>x<H>_results.txt.

Examples:
  slimefind hensel --size 4 --radius 100
  slimefind hensel --pattern patterns/ring.txt --at 10 -20 --count
  slimefind hensel --size 6 --whole-world --shard 0/8")]
pub struct Args {
    #[command(flatten)]
    shape: ShapeArgs,
    /// Skip the positions that are nearer to the centre than this one
    #[arg(long, value_name = POSITION)]
    start: Option<String>,
    /// Search the area all at once, which is faster when it is large, and sort at the end.
    /// --whole-world does this too, unless it has a --limit and no --shard
    #[arg(long)]
    any_order: bool,
    #[command(flatten)]
    forms: FormArgs,
    #[command(flatten)]
    area: AreaArgs,
    #[command(flatten)]
    pub search: SearchArgs,
}

impl Args {
    pub fn run(self, globals: &Globals) -> Ended {
        let rule = globals.java()?;
        let pattern = self.shape.get(globals)?.map_or_else(|| Pattern::solid(4, 4), Ok)?;
        let size = sides(&pattern);
        let mut job =
            Job::hensel(pattern, self.area.get(ChunkPos::default(), WORLD_RADIUS as u32)?)?;
        if let Some(start) = &self.start {
            job = job.starting_at(self.area.units.chunk(start)?)?;
        }
        // The order decides what a shard covers, which must not depend on its limit.
        let wants_nearest = self.search.limit.is_some() && self.search.shard.is_none();
        if self.any_order || (self.area.whole_world && !wants_nearest) {
            job = job.in_any_order();
        }
        let wording = Wording {
            stem: format!("slime_{size}_results"),
            subject: format!("in every seed, for this {size}{}:", self.forms.words()),
            advice: "A larger area or fewer # cells would help.",
            describe: &|hit| format!("{}, seed {}", place(hit), hit.seed),
            origin: None,
            caveat: "",
        };
        self.search.run(self.forms.apply(job.with_rule(rule))?, &wording, globals)
    }
}
