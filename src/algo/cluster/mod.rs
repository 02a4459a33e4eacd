//! Where to stand for the most slime, or the least. `docs/cluster.md` has the reasoning.
//!
//! A centre's *level* is how far its count is from the best possible, so results come in the
//! order of their levels. A stage sweeps the area for a run of levels, sized by how rare they
//! should be; a common level takes several stages, each a run of positions. The cursor is the
//! first level and the first position's rank. A unit is a [`Sweep`].
//!
//! A back end counts the slime chunks under the [`Scorer::mask`] of each centre, and scores those
//! that are past a threshold. Telling which of them are sites is left to the CPU.

mod score;

use std::ops::RangeInclusive;

pub(crate) use score::{Columns, SIDE, Scorer};

use super::{Cursor, Found, Grid, Harvest, Plan, STAGE_HITS, Stage, stage_end};
use crate::job::{Goal, Hit, Job, Shard};
use crate::slime::{Area, BlockPos, ChunkPos, Rect, Ring, Rule};

/// A site has no better centre within this many chunks along both axes.
pub(crate) const SITE_REACH: i32 = 16;
/// A whole number of the GPU's pieces, and about 10 ms of a CPU's work.
const SWEEP_SIZE: (u32, u32) = (4032, 4096);

pub(crate) struct Cluster {
    pub rule: Rule,
    pub seed: i64,
    pub scorer: Scorer,
    ring: Ring,
    pub area: Area,
    /// How many sites are wanted; `None` if every centre up to the last level is.
    pub sites: Option<u32>,
    /// The share of centres at each wanted level or a better one.
    shares: Vec<f64>,
    shard_positions: f64,
    at_once: bool,
}

/// A rectangle of centres, and the levels wanted from it.
#[derive(Clone, Debug)]
pub(crate) struct Sweep {
    pub rect: Rect,
    pub levels: RangeInclusive<u32>,
}

impl Cluster {
    pub fn new(job: &Job, seed: i64, goal: Goal, ring: Ring, counting: bool) -> Self {
        let scorer = Scorer::new(ring, goal.is_fewest());
        let mut shares = scorer.shares();
        if let Goal::AtLeast(count) | Goal::AtMost(count) = goal {
            shares.truncate(scorer.level(count) as usize + 1);
        }
        Self {
            rule: job.rule,
            seed,
            scorer,
            ring,
            area: job.area,
            sites: job.top().map(|sites| sites as u32),
            shares,
            shard_positions: job.area.positions() as f64 / f64::from(job.shard.count),
            at_once: counting && job.shard == Shard::WHOLE,
        }
    }

    /// The share of centres that are wanted.
    pub fn density(&self) -> f64 {
        self.shares[self.shares.len() - 1]
    }

    pub fn last_level(&self) -> u32 {
        self.shares.len() as u32 - 1
    }

    /// The share of centres at `level` or a better one.
    pub fn share(&self, level: u32) -> f64 {
        self.shares[level as usize]
    }

    /// The centre with `masked` slime chunks under the mask, unless it is worse than `worst`.
    #[inline(always)]
    pub fn score(
        &self,
        center: ChunkPos,
        masked: u32,
        worst: u32,
        columns: impl FnOnce() -> Columns,
    ) -> Option<Found> {
        let (level, spot) = self.scorer.best(masked, worst, columns)?;
        Some(Found::new(&self.area, level.into(), center, spot.into()))
    }

    /// The slime chunks around `center`, by the plain rule.
    pub fn columns(&self, center: ChunkPos) -> Columns {
        std::array::from_fn(|column| {
            let top = center.offset(column as i32 - Ring::REACH, -Ring::REACH);
            let is_slime = |row: usize| self.rule.is_slime(self.seed, top.offset(0, row as i32));
            (0..SIDE).map(|row| u32::from(is_slime(row)) << row).sum()
        })
    }
}

impl Sweep {
    /// The worst level that is still wanted. The sweeps of a stage all have the same.
    pub fn worst(&self, harvest: &Harvest) -> u32 {
        harvest.ceiling().map_or(*self.levels.end(), |ceiling| ceiling.group as u32)
    }

    pub fn wants(&self, found: &Found) -> bool {
        self.levels.contains(&(found.group as u32))
    }
}

struct Sweeps(Sweep);

impl Grid for Sweeps {
    type Unit = Sweep;

    fn unit_count(&self) -> u64 {
        self.0.rect.tile_count(SWEEP_SIZE.0, SWEEP_SIZE.1)
    }

    fn unit(&self, index: u64) -> Sweep {
        Sweep { rect: self.0.rect.tile(SWEEP_SIZE.0, SWEEP_SIZE.1, index), ..self.0.clone() }
    }
}

impl Plan for Cluster {
    type Unit = Sweep;

    fn stage(&self, [level, rank]: Cursor) -> Option<Stage<'_, Sweep>> {
        let first = level as usize;
        let shares = self.shares.get(first..).filter(|shares| !shares.is_empty())?;
        let before = first.checked_sub(1).map_or(0.0, |better| self.shares[better]);
        let hits = |share: f64| (share - before) * self.shard_positions;
        // Good centres come in clumps, and a sweep that finds too few sites must be repeated.
        let wanted = self.sites.map_or(f64::INFINITY, |sites| {
            30.0 * (f64::from(sites) + 3.0).max(before * self.shard_positions)
        });
        let enough = shares.partition_point(|&share| hits(share) < wanted);
        let fitting = shares.partition_point(|&share| self.at_once || hits(share) <= STAGE_HITS);
        let last = first + enough.min(fitting.max(1) - 1);

        let (positions, density) = (self.area.positions(), shares[0] - before);
        let end = if last > first || self.at_once {
            positions
        } else {
            stage_end(&self.area, rank, ((wanted / density) as u64).max(rank * 3), density)
        };
        let next = if end == positions { [last as u64 + 1, 0] } else { [level, end] };
        let sweeps = |rect| Sweeps(Sweep { rect, levels: first as u32..=last as u32 });
        let grids = self.area.rects(rank..end).into_iter().map(sweeps).collect();
        Some(Stage::of(grids, next, rank as f64..end as f64))
    }

    fn confirm(&self, found: &Found) -> Option<Hit> {
        let (corner, spot) = (found.chunk().corner(), found.detail as i32);
        let block = BlockPos { x: corner.x + spot % 16, z: corner.z + spot / 16 };
        let count = self.ring.count(self.rule, self.seed, block);
        let hit = Hit { block, ..found.hit(self.seed, count) };
        (u64::from(self.scorer.level(count)) == found.group).then_some(hit)
    }

    fn cpu_seconds(&self) -> f64 {
        self.area.positions() as f64 * 0.6e-9
    }
}
