//! What both back ends of `cluster` know.

use super::Goal;
use super::layout::Layout;
use super::score::{Columns, Scorer};
use crate::algo::{Candidate, Hit};
use crate::job::Job;
use crate::slime::{Area, ChunkPos, Rect, Ring, SlimeMap};

/// A site has no better centre within this many chunks along both axes.
pub(crate) const SITE_REACH: i32 = 16;

/// A count that is never better than that of the ring's slime, which therefore bounds it.
pub(crate) trait Stricter: Send + Sync {
    /// Whether any of these centres has a spot to stand on.
    fn touches(&self, centers: Rect) -> bool;

    /// A centre's shortfall and spot, given those by slime alone; `None` if it has no spot.
    fn best(
        &self,
        scorer: &Scorer,
        center: ChunkPos,
        columns: &Columns,
        by_slime: (u32, u32),
    ) -> Option<(u32, u32)>;

    /// Counts a hit again, by the plain rule.
    fn recount(&self, hit: Hit) -> Hit;
}

pub(crate) struct Cluster {
    pub map: SlimeMap,
    pub scorer: Scorer,
    pub area: Area,
    pub layout: Layout,
    /// Only for ranking the sites with the most.
    pub stricter: Option<Box<dyn Stricter>>,
    ring: Ring,
}

impl Cluster {
    pub fn new(job: &Job, seed: i64, goal: Goal, ring: Ring, counting: bool) -> Self {
        Self {
            map: SlimeMap { rule: job.rule, seed },
            scorer: Scorer::new(ring, goal.is_fewest()),
            area: job.area,
            layout: Layout::new(job, goal, ring, counting),
            stricter: None,
            ring,
        }
    }

    /// The hit, if the plain rule agrees with it.
    pub fn recount(&self, candidate: &Candidate) -> Option<Hit> {
        let block = candidate.chunk().block(candidate.detail as u32);
        let hit = Hit { block, ..candidate.hit(self.map.seed, 0) };
        let hit = match &self.stricter {
            Some(stricter) => stricter.recount(hit),
            None => Hit { score: self.ring.count(self.map.rule, self.map.seed, block), ..hit },
        };
        (u64::from(self.scorer.shortfall(hit.score)) == candidate.group).then_some(hit)
    }

    /// Whether any of these centres can be a hit.
    #[inline]
    pub fn touches(&self, centers: Rect) -> bool {
        self.stricter.as_ref().is_none_or(|stricter| stricter.touches(centers))
    }

    /// A centre by the stricter count, if there is one.
    #[inline(always)]
    pub fn strictly(
        &self,
        by_slime: Candidate,
        columns: impl FnOnce() -> Columns,
    ) -> Option<Candidate> {
        let Some(stricter) = &self.stricter else { return Some(by_slime) };
        let (center, best) = (by_slime.chunk(), (by_slime.group as u32, by_slime.detail as u32));
        let (shortfall, spot) = stricter.best(&self.scorer, center, &columns(), best)?;
        Some(Candidate { group: shortfall.into(), detail: spot.into(), ..by_slime })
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
}
