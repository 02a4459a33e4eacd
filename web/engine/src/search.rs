//! One worker's shard of a search, a step at a time.

use serde::Deserialize;
use serde_json::{Value, json};
use slimefind::{Area, BlockPos, Farm, Hit, Job, Pattern, Shard, Step, Stepper, Within};

use crate::refusal::{Blame, Result};
use crate::settings::Setup;
use crate::{plan, point};

/// How many sites are given, as by `farm`, and how many places of a shape.
const SITES: u32 = 5;
pub const PLACES: u64 = 10;

#[derive(Deserialize)]
pub struct Part {
    /// The shape to look for and the radius in chunks. Without one, the search is `farm`.
    shape: Option<(String, u32)>,
    shard: u32,
    shards: u32,
}

pub struct Running {
    setup: Setup,
    job: Job,
    stepper: Stepper,
    limit: u64,
}

pub fn shape_job(Setup { world, .. }: &Setup, pattern: Pattern, area: Area) -> Result<Job> {
    Ok(Job::world(world.slime_seed(), pattern, area).blame("shape")?.with_rule(world.rule))
}

impl Running {
    pub fn new(setup: Setup, part: &Part) -> Result<Self> {
        let (job, limit) = match &part.shape {
            Some((shape, radius)) => {
                let area = Area::around(setup.near.chunk(), *radius).blame("range")?;
                (shape_job(&setup, shape.parse().blame("shape")?, area)?, PLACES)
            }
            None => {
                let within = Within::new(setup.near, setup.within).blame("near")?;
                let job = Job::farm(setup.farm.clone(), within, setup.near, SITES);
                (job.blame("search")?, SITES.into())
            }
        };
        let shard = Shard::new(part.shard, part.shards);
        let job = shard.and_then(|shard| job.with_shard(shard)).blame("search")?;
        Ok(Self { stepper: Stepper::new(&job, limit).blame("search")?, setup, job, limit })
    }

    /// The whole job's answer is the first `limit` of all its shards' hits, in the order of `key`.
    pub fn step(&mut self) -> Result<Value> {
        let (hits, has_ended) = match self.stepper.step().blame("search")? {
            Step::Hits(hits) => (hits, false),
            Step::Ended(_) => (Vec::new(), true),
        };
        let describe = |hit: &Hit| {
            let found = match self.job.pattern() {
                Some(pattern) => place(&self.setup, pattern, hit),
                None => plan::site(&self.setup, hit.site.unwrap_or_default()),
            };
            json!({ "key": self.job.sort_key(hit), "found": found })
        };
        let progress = self.stepper.progress();
        Ok(json!({
            "hits": hits.iter().map(describe).collect::<Value>(),
            "limit": self.limit,
            "done": if has_ended { 1.0 } else { progress.done / progress.total },
            "hasEnded": has_ended,
        }))
    }
}

fn place(Setup { farm, near, .. }: &Setup, pattern: &Pattern, hit: &Hit) -> Value {
    let (width, height) = (16 * pattern.width() as i32, 16 * pattern.height() as i32);
    let middle = BlockPos { x: hit.block.x + width / 2, z: hit.block.z + height / 2 };
    let BlockPos { x, z } = middle.inside_border();
    json!({
        "at": point(hit.block),
        "size": [width, height],
        "distance": near.distance(hit.block),
        "direction": near.direction_to(hit.block),
        "deadBlocks": dead_blocks(farm, pattern, hit),
        "teleport": format!("/tp @s {x} ~ {z}"),
    })
}

fn dead_blocks(farm: &Farm, pattern: &Pattern, hit: &Hit) -> u32 {
    pattern.slime_chunks(hit.chunk).map(|chunk| 256 - farm.live_blocks(chunk)).sum()
}
