//! Where to stand for the most live blocks. `docs/farm.md` has the reasoning.
//!
//! A live block is a slime block, so `cluster`'s count bounds this one. The search is `cluster`'s,
//! back ends included, with biomes counted for the few centres that pass.

#[cfg(desktop)]
pub(super) mod cases;
mod choices;
mod live;
mod plots;
#[cfg(desktop)]
pub(super) mod rows;
mod siblings;
mod within;

pub use choices::{Choice, Choices};
pub use within::Within;

use serde::{Deserialize, Serialize};

use super::cluster::{Cluster, Goal};
use crate::error::Result;
use crate::farm::Farm;
use crate::formats::{Field, Heading, ResultTable, StoredJob, Terms};
use crate::game::{Area, BlockPos, Border, Ring, SlimeMap, Structure};
use crate::hits::{Candidate, Hit, Site};
use crate::run::{DynPlan, Estimate, Job, Query};
use live::LiveCounter;
use plots::Plots;
use siblings::Siblings;
use within::inside;

#[derive(Serialize, Deserialize)]
pub(super) struct FarmTerms {
    seed: Option<i64>,
    /// How many are ranked, in place of sites.
    siblings: Option<u32>,
    near: String,
    standing: String,
    floor: i32,
    y_offset: i32,
    biomes: String,
    // The rest are absent where they change no row, so that a job has one spelling in all releases.
    floors: Option<i32>,
    spacing: Option<i32>,
    chunks: Option<u32>,
    simulation_distance: Option<u32>,
    spawn_range: Option<u32>,
    despawn_range: Option<String>,
    border: Option<String>,
    world_spawn: Option<String>,
    structures: Option<String>,
    /// A search cannot go on in a save that has grown, since its counts may be others.
    stored: Option<String>,
}

impl Terms for FarmTerms {
    const COMMAND: &str = "farm";

    fn heading(&self, job: &StoredJob) -> Heading {
        let (label, ranked) = match (self.siblings, self.chunks) {
            (Some(_), _) => ("Siblings of: ", "seeds"),
            (_, Some(_)) => ("Seed: ", "plots"),
            _ => ("Seed: ", "sites"),
        };
        Heading {
            subject: vec![
                Heading::line(label, self.seed),
                job.top
                    .map(|count| format!("Goal: the {count} {ranked} with the most live blocks")),
                Heading::line("Near: ", Some(&self.near)),
                Heading::line("Standing: ", Some(&self.standing)),
                Heading::line("Chunks in a plot: ", self.chunks),
                Heading::line("Floor: ", Some(self.floor)),
                Heading::line("Floors: ", self.floors),
                Heading::line("Spacing: ", self.spacing),
                Heading::line("Y offset: ", Some(self.y_offset)),
                Heading::line("Simulation distance: ", self.simulation_distance),
                Heading::line("Spawn range: ", self.spawn_range),
                Heading::line("Despawn range: ", self.despawn_range.as_ref()),
                Heading::line("Border: ", self.border.as_ref()),
                Heading::line("World spawn: ", self.world_spawn.as_ref()),
                Heading::line("Biomes: ", Some(&self.biomes)),
                Heading::line("Structures: ", self.structures.as_ref()),
                Heading::line("Stored chunks: ", self.stored.as_ref()),
            ],
            caveat: None,
            fields: vec![
                Field::BLOCK_X,
                Field("block_y", |hit| hit.site.map_or(0, |site| site.y.into())),
                Field::BLOCK_Z,
                Field::score("live"),
                Field("slime", |hit| hit.site.map_or(0, |site| site.slime.into())),
                Field("chunks", |hit| hit.site.map_or(0, |site| site.chunks.into())),
                Field::DISTANCE,
                Field::SEED,
            ],
            is_seedless: self.seed.is_none(),
        }
    }

    fn sort_key(&self, area: &Area, row: &[i64]) -> Option<Candidate> {
        let &[x, _, z, live, _, _, distance] = row.first_chunk()?;
        if self.chunks.is_some() {
            let (distance, z, x) = (distance as u32, z as i32, x as i32);
            return Some(Candidate { group: !live as u64, distance, z, x, detail: 0 });
        }
        let sibling = if self.siblings.is_some() { *row.last()? as u64 >> 48 } else { 0 };
        let chunk = BlockPos { x: x as i32, z: z as i32 }.chunk();
        Some(Candidate::new(area, !live as u64, chunk, sibling))
    }
}

#[derive(Clone, Debug)]
struct BestSites {
    farm: Farm,
    within: Within,
    /// What distances are measured from.
    near: BlockPos,
    sites: u32,
    /// If set, the one block of `within` is ranked in so many siblings. Only tests try fewer than all.
    siblings: Option<u32>,
}

impl Job {
    /// The `sites` best places for `farm` to stand `within` reach, by their live blocks. Each hit
    /// has its [`Hit::site`], and its distance from `near`. If the farm is a plot, each hit is the
    /// best plot of one glob, and its [`Hit::chunk`] the first of that glob.
    pub fn farm(farm: Farm, within: Within, near: BlockPos, sites: u32) -> Result<Self> {
        BestSites::new(farm, within, near, sites)?.job()
    }
}

impl BestSites {
    fn new(farm: Farm, within: Within, near: BlockPos, sites: u32) -> Result<Self> {
        Goal::Most(sites).checked(farm.ring)?;
        let within = within.inside(farm.limits.border)?;
        Ok(Self { farm, within, near: inside(near)?, sites, siblings: None })
    }

    fn job(self) -> Result<Job> {
        let (rule, area) = (self.farm.map.rule, self.within.area()?);
        let ring = self.farm.plot_chunks.is_none().then_some(self.farm.ring);
        Ok(Job { rule, ring, top: Some(self.sites.into()), ..Job::new(self, area) })
    }

    fn terms(&self) -> FarmTerms {
        let (farm, Within { center, blocks, .. }) = (&self.farm, self.within);
        let (Ring { floors, spacing, reach, .. }, border) = (farm.ring, farm.limits.border);
        FarmTerms {
            seed: farm.has_seed.then_some(farm.map.seed),
            siblings: self.siblings,
            near: format!("{} {}", self.near.x, self.near.z),
            standing: format!("within {blocks} of {} {}", center.x, center.z),
            floor: farm.floor,
            y_offset: farm.y_offset,
            floors: (floors > 1).then_some(floors),
            spacing: (floors > 1).then_some(spacing),
            chunks: farm.plot_chunks,
            simulation_distance: reach.simulation_distance,
            spawn_range: reach.spawn_range,
            despawn_range: reach.despawn_range.map(|range| range.to_string()),
            border: (border != Border::WORLD).then(|| border.to_string()),
            world_spawn: farm.spawn_in_the_way().map(|(at, y)| format!("{} {y} {}", at.x, at.z)),
            structures: farm.structure_setting(),
            stored: self.stored(),
            biomes: farm.biomes.as_ref().map_or("not checked".into(), |biomes| {
                format!("{}{}", biomes.version(), if biomes.is_large() { ", large" } else { "" })
            }),
        }
    }

    fn stored(&self) -> Option<String> {
        let chunks = self.within.area().ok()?.rect().grown(2 * (Ring::REACH + Structure::REACH));
        let (files, sum) = self.farm.regions.as_ref()?.summary(chunks);
        let noun = if files == 1 { "file" } else { "files" };
        (files > 0).then(|| format!("{files} region {noun}, with checksum {sum:08x}"))
    }

    /// With the job's rule, which may have been changed since, and by the rules that it began with.
    fn for_job(&self, job: &Job) -> Self {
        let map = SlimeMap { rule: job.rule, ..self.farm.map };
        let structures = self.farm.structures.filter(|_| !job.is_from_0_1);
        let farm = Farm { map, structures, is_sulfur_dead: job.is_from_0_1, ..self.farm.clone() };
        Self { farm, ..*self }
    }

    /// A hit on its block, counted by the plain rule.
    fn counted(&self, hit: Hit) -> Hit {
        self.with_site(hit, self.farm.site(hit.block))
    }

    fn with_site(&self, hit: Hit, site: Site) -> Hit {
        Hit { score: site.live, distance: hit.block.distance(self.near), site: Some(site), ..hit }
    }
}

impl Query for BestSites {
    fn table(&self, job: StoredJob) -> ResultTable {
        ResultTable::new(job, self.terms())
    }

    fn estimate(&self, positions: f64) -> Estimate {
        let positions = positions * f64::from(self.siblings.unwrap_or(1));
        Estimate { hits_per_position: (f64::from(self.sites) / positions).min(1.0), positions }
    }

    fn plan(&self, job: &Job, counting: bool) -> Result<Box<dyn DynPlan>> {
        let (farm, query) = (&self.farm, self.for_job(job));
        if let Some(count) = self.siblings {
            job.rule.java()?;
            return job.planned(Siblings::new(query, count));
        } else if farm.plot_chunks.is_some() {
            return job.planned(Plots::new(query, job.area.rect()));
        }
        let mut plan =
            Cluster::new(job, farm.map.seed, Goal::Most(self.sites), farm.ring, counting);
        plan.layout.fix_sweeps(job.area);
        plan.rescorer = Some(Box::new(LiveCounter::new(query)));
        job.planned(plan)
    }

    #[cfg(desktop)]
    fn naive(&self, job: &Job) -> Result<Vec<Hit>> {
        let query = &self.for_job(job);
        Ok(match (self.siblings, self.farm.plot_chunks) {
            (Some(count), _) => cases::siblings(query, count),
            (_, Some(_)) => cases::plots(query, job),
            _ => cases::sites(query, job),
        })
    }
}
