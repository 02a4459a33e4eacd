//! What both back ends of `cluster` know.

use super::Goal;
use super::layout::Layout;
use super::score::{Columns, SIDE, Scorer};
use crate::algo::{Candidate, Hit};
use crate::job::Job;
use crate::slime::{Area, BlockPos, ChunkPos, Ring, SlimeMap};

/// A site has no better centre within this many chunks along both axes.
pub(crate) const SITE_REACH: i32 = 16;

pub(crate) struct Cluster {
    pub map: SlimeMap,
    pub scorer: Scorer,
    pub area: Area,
    pub layout: Layout,
    ring: Ring,
}

impl Cluster {
    pub fn new(job: &Job, seed: i64, goal: Goal, ring: Ring, counting: bool) -> Self {
        Self {
            map: SlimeMap { rule: job.rule, seed },
            scorer: Scorer::new(ring, goal.is_fewest()),
            area: job.area,
            layout: Layout::new(job, goal, ring, counting),
            ring,
        }
    }

    /// The hit, if the plain rule agrees with it.
    pub fn recount(&self, candidate: &Candidate) -> Option<Hit> {
        let (corner, spot) = (candidate.chunk().corner(), candidate.detail as i32);
        let block = BlockPos { x: corner.x + spot % 16, z: corner.z + spot / 16 };
        let count = self.ring.count(self.map.rule, self.map.seed, block);
        let hit = Hit { block, ..candidate.hit(self.map.seed, count) };
        (u64::from(self.scorer.shortfall(count)) == candidate.group).then_some(hit)
    }

    /// The centre with `masked` slime chunks under the mask, unless it is worse than `worst`.
    #[inline(always)]
    pub fn score(
        &self,
        center: ChunkPos,
        masked: u32,
        worst: u32,
        columns: impl FnOnce() -> Columns,
    ) -> Option<Candidate> {
        let (shortfall, spot) = self.scorer.best(masked, worst, columns)?;
        Some(Candidate::new(&self.area, shortfall.into(), center, spot.into()))
    }

    /// The slime chunks around `center`, by the plain rule.
    pub fn columns(&self, center: ChunkPos) -> Columns {
        std::array::from_fn(|column| {
            let top = center.offset(column as i32 - Ring::REACH, -Ring::REACH);
            let is_slime = |row: usize| self.map.is_slime(top.offset(0, row as i32));
            (0..SIDE).map(|row| u32::from(is_slime(row)) << row).sum()
        })
    }
}
