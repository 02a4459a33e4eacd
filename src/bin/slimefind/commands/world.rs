//! `slimefind world`

use std::path::Path;

use slimefind::{ChunkPos, Job, Pattern};

use crate::Ended;
use crate::args::{AreaArgs, FormArgs, Globals, ShapeArgs, WorldArgs};
use crate::commands::search::SearchArgs;
use crate::report::summary::{Wording, away, place, sides, spoilt};

/// Find every position of a pattern in one world, nearest first
#[derive(clap::Args)]
#[command(after_help = "\
The default is the pattern in pattern.txt, or else a 3x3, within radius 100000, written to
slime_world_<seed>_<W>x<H>.txt.

Examples:
  slimefind world 12345 --size 3
  slimefind world --save saves/MyWorld --size 3x2 --any-orientation --radius 5000 --in-blocks
  slimefind world --bedrock --size 3 --radius 30000
  slimefind world Glacier --pattern ring --whole-world --count")]
pub struct Args {
    #[command(flatten)]
    world: WorldArgs,
    #[command(flatten)]
    shape: ShapeArgs,
    #[command(flatten)]
    forms: FormArgs,
    #[command(flatten)]
    area: AreaArgs,
    #[command(flatten)]
    pub search: SearchArgs,
}

impl Args {
    pub fn run(self, globals: &Globals) -> Ended {
        let (world, default) = (self.world.get(globals)?, Path::new("pattern.txt"));
        let area = self.area.get(ChunkPos::default(), 100_000)?;
        let job_of = |pattern: &Pattern| {
            let job = Job::world(world.slime_seed(), pattern.clone(), area)?;
            self.forms.apply(job.with_rule(world.rule))
        };
        let former_default = Pattern::solid(4, 4)?;
        let (pattern, source) = match self.shape.get(globals)? {
            Some(pattern) => (pattern, ""),
            None if default.exists() => (globals.read_pattern(default)?, " from pattern.txt"),
            None if self.search.goes_on_with(&self.search.part(job_of(&former_default)?)?) => {
                (former_default, " that the file began with")
            }
            None => (Pattern::solid(3, 3)?, ""),
        };
        let size = sides(&pattern);
        let origin = self.area.origin(area)?;
        let (ground, stem, title) = (world.ground()?, world.stem(), world.title());
        let wording = Wording {
            stem: format!("slime_world_{stem}_{size}"),
            subject: format!("in {title}, for this {size}{source}{}:", self.forms.words()),
            advice: "Try fewer # cells (--size 3x2) or a larger area (--whole-world). \
                     `hensel` finds the seeds that have it, and `farm` the best farm site in this one.",
            describe: &|hit| {
                let loss = ground.loss_in(hit.laid(&pattern).slime_chunks(hit.chunk));
                format!("{}, {}{}", place(hit), away(hit, origin), spoilt(&loss))
            },
            origin,
            caveat: "",
        };
        self.search.run(job_of(&pattern)?, &wording, globals)
    }
}
