//! `cluster` over several seeds, whose centres are ranked together.
//!
//! The engines are those of one seed, handed a [`Batch`](super::Batch) of seeds at a time. One
//! threshold serves them all, so nothing is done for a seed but to sweep it.

#[cfg(desktop)]
mod gpu;
mod layout;

use super::plan::INDEX_BITS;
use super::{Cluster, ClusterTerms, Goal};
use crate::error::{Result, refuse};
use crate::formats::{ResultTable, StoredJob};
use crate::game::{Area, Ring, Seeds};
use crate::run::{DynPlan, Estimate, Job, Query};
use layout::SeedsPlan;

#[derive(Debug)]
struct BestOfSeeds {
    seeds: Seeds,
    goal: Goal,
    ring: Ring,
}

impl Job {
    /// As [`Job::cluster`], with the centres of all `seeds` ranked together. Of equal counts, that
    /// of the seed given first comes first.
    pub fn cluster_in_seeds(seeds: Seeds, goal: Goal, ring: Ring, area: Area) -> Result<Self> {
        if seeds.is_endless() {
            refuse!(EndlessSeeds: "an endless run of seeds cannot be ranked");
        } else if seeds.len() >= 1 << INDEX_BITS {
            refuse!("fewer than 2^{INDEX_BITS} seeds can be ranked, and {seeds} is more");
        }
        let job = Self::new(BestOfSeeds { seeds, goal: goal.checked(ring)?, ring }, area);
        Ok(Self { ring: Some(ring), top: goal.sites().map(u64::from), ..job })
    }
}

impl Query for BestOfSeeds {
    fn table(&self, job: StoredJob) -> ResultTable {
        let seeds = Some(self.seeds.to_string());
        ResultTable::new(job, ClusterTerms { seeds, ..self.goal.terms(self.ring) })
    }

    fn estimate(&self, positions: f64) -> Estimate {
        self.goal.estimate(self.ring, positions * self.seeds.len() as f64)
    }

    fn plan(&self, job: &Job, counting: bool) -> Result<Box<dyn DynPlan>> {
        job.rule.java()?;
        let mut cluster = Cluster::new(job, 0, self.goal, self.ring, counting);
        cluster.layout.over_seeds(self.seeds.len(), counting);
        cluster.seeds = Some(self.seeds.clone());
        job.planned(SeedsPlan::new(cluster, self.seeds.len(), job.shard))
    }

    #[cfg(desktop)]
    fn naive(&self, job: &Job) -> Result<Vec<crate::Hit>> {
        let java = job.rule.java()?;
        let in_seed = |index| {
            let centers = job.every_position(self.seeds.get(java, index));
            super::cases::clusters(job.rule, self.goal, self.ring, centers)
        };
        let mut hits: Vec<_> = (0..self.seeds.len()).flat_map(in_seed).collect();
        hits.sort_by_key(|hit| super::cases::order(self.goal, hit.score));
        hits.truncate(self.goal.sites().map_or(usize::MAX, |sites| sites as usize));
        Ok(hits)
    }
}
