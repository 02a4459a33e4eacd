//! Where to stand for the most slime, or the least. `docs/cluster.md` has the reasoning.
//!
//! A centre's *shortfall* is how far its count is from the best possible, so results come in the
//! order of their shortfalls. A back end counts the slime chunks under the [`Scorer::mask`] of each
//! centre, and scores those that are past a threshold. Telling which are sites is left to the CPU.

#[cfg(desktop)]
pub(super) mod cases;
mod cpu;
#[cfg(desktop)]
mod gpu;
mod layout;
#[cfg(desktop)]
mod one_seed;
mod plan;
mod score;
mod seeds;
#[cfg(desktop)]
mod wide;

use layout::Sweep;
use plan::{Batch, SITE_REACH};
pub(super) use plan::{Cluster, Rescorer};
pub(super) use score::{Columns, SIDE, Scorer};

use serde::{Deserialize, Serialize};

use crate::error::{Result, refuse};
use crate::formats::{Field, Heading, ResultTable, StoredJob, Terms};
use crate::game::{Area, ChunkPos, Ring};
use crate::hits::Candidate;
use crate::run::{DynPlan, Estimate, Job, Query};

/// The most sites that are ranked. Telling a site from its neighbours is slow work.
const MAX_SITES: u32 = 10_000;

#[derive(Serialize, Deserialize)]
pub(super) struct ClusterTerms {
    seed: Option<i64>,
    seeds: Option<String>,
    /// Only a ring of blocks has one.
    y_offset: Option<i32>,
    fewest: bool,
    threshold: Option<u32>,
}

impl Terms for ClusterTerms {
    const COMMAND: &str = "cluster";

    fn heading(&self, job: &StoredJob) -> Heading {
        let (best, bound) = if self.fewest { ("fewest", "most") } else { ("most", "least") };
        let mut fields = vec![Field::CHUNK_X, Field::CHUNK_Z, Field::score("count")];
        fields.extend([Field::BLOCK_X, Field::BLOCK_Z, Field::DISTANCE]);
        fields.extend(self.seeds.is_some().then_some(Field::SEED));
        Heading {
            subject: vec![
                Heading::line("Seed: ", self.seed),
                Heading::line("Seeds searched: ", self.seeds.as_ref()),
                job.top.map(|sites| format!("Goal: the {sites} sites with the {best} slime")),
                Heading::line(
                    &format!("Goal: every centre with a count of at {bound} "),
                    self.threshold,
                ),
                Heading::line("Counts: blocks at y offset ", self.y_offset),
            ],
            caveat: Some(
                "Biomes are not checked: mushroom fields and the deep dark spawn no slimes",
            ),
            fields,
            is_seedless: job.bedrock.is_some(),
        }
    }

    fn sort_key(&self, area: &Area, row: &[i64]) -> Option<Candidate> {
        let &[x, z, count] = row.first_chunk()?;
        // Between the equal counts of several seeds, the order of the shards decides.
        let chunk =
            if self.seeds.is_some() { area.center() } else { ChunkPos::new(x as i32, z as i32) };
        Some(Candidate::new(area, if self.fewest { count } else { !count } as u64, chunk, 0))
    }
}

/// Which centres a `cluster` job reports.
///
/// A *site* is a centre with no better one in the area within 16 chunks along both axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// This many sites with the highest counts.
    Most(u32),
    /// This many sites with the lowest counts.
    Fewest(u32),
    /// Every centre with at least this count, highest first.
    AtLeast(u32),
    /// Every centre with at most this count, lowest first.
    AtMost(u32),
}

impl Goal {
    fn is_fewest(self) -> bool {
        matches!(self, Self::Fewest(_) | Self::AtMost(_))
    }

    pub(super) fn checked(self, ring: Ring) -> Result<Self> {
        match self {
            Self::Most(sites) | Self::Fewest(sites) if !(1..=MAX_SITES).contains(&sites) => {
                refuse!("from 1 to {MAX_SITES} sites can be ranked, not {sites}")
            }
            Self::AtLeast(count) if count > ring.size() => {
                refuse!("no count can reach {count}: {ring} has only {}", ring.size())
            }
            _ => Ok(self),
        }
    }

    fn sites(self) -> Option<u32> {
        if let Self::Most(sites) | Self::Fewest(sites) = self { Some(sites) } else { None }
    }

    fn threshold(self) -> Option<u32> {
        if let Self::AtLeast(count) | Self::AtMost(count) = self { Some(count) } else { None }
    }

    fn terms(self, ring: Ring) -> ClusterTerms {
        let (fewest, threshold) = (self.is_fewest(), self.threshold());
        ClusterTerms { seed: None, seeds: None, y_offset: ring.y_offset, fewest, threshold }
    }

    fn estimate(self, ring: Ring, positions: f64) -> Estimate {
        let hits_per_position = match self.sites() {
            Some(sites) => (f64::from(sites) / positions).min(1.0),
            None => layout::shares(self, ring).pop().unwrap_or(0.0),
        };
        Estimate { hits_per_position, positions }
    }
}

#[derive(Debug)]
struct BestCentres {
    seed: i64,
    goal: Goal,
    ring: Ring,
}

impl Job {
    /// The centres in `area` whose `ring` holds the most slime, or the least.
    pub fn cluster(seed: i64, goal: Goal, ring: Ring, area: Area) -> Result<Self> {
        let job = Self::new(BestCentres { seed, goal: goal.checked(ring)?, ring }, area);
        Ok(Self { ring: Some(ring), top: goal.sites().map(u64::from), ..job })
    }
}

impl Query for BestCentres {
    fn table(&self, job: StoredJob) -> ResultTable {
        let seed = job.bedrock.is_none().then_some(self.seed);
        ResultTable::new(job, ClusterTerms { seed, ..self.goal.terms(self.ring) })
    }

    fn estimate(&self, positions: f64) -> Estimate {
        self.goal.estimate(self.ring, positions)
    }

    fn plan(&self, job: &Job, counting: bool) -> Result<Box<dyn DynPlan>> {
        job.planned(Cluster::new(job, self.seed, self.goal, self.ring, counting))
    }

    #[cfg(desktop)]
    fn naive(&self, job: &Job) -> Result<Vec<crate::Hit>> {
        Ok(cases::clusters(job.rule, self.goal, self.ring, job.every_position(self.seed)))
    }
}
