//! How `cluster` divides its work: layout 1, which is frozen.
//!
//! A stage sweeps the area for a run of shortfalls, sized by how rare they should be; a common shortfall
//! takes several stages, each a run of positions. The cursor is the first shortfall and the first
//! position's rank. A unit is a [`Sweep`].

use std::ops::RangeInclusive;
use std::sync::Arc;

use fearless_simd::Level;

use super::{Cluster, Goal};
use crate::backend::cpu::columns::Source;
use crate::formats::Cursor;
use crate::game::{Area, Rect, Ring};
use crate::hits::{Candidate, Hit};
use crate::run::layout::{STAGE_HITS, stage_end};
use crate::run::odds::accumulate;
use crate::run::{Engine, Job, Plan, Shard, Stage};

/// A whole number of the GPU's pieces, and about 10 ms of a CPU's work. A smaller one would spend
/// more on its margins, and a larger one would unbalance shards.
pub(super) const SWEEP_SIZE: (u32, u32) = (4032, 4096);

/// A rectangle of centres, and the shortfalls wanted from it.
#[derive(Clone, Debug)]
pub(crate) struct Sweep {
    pub rect: Rect,
    pub shortfalls: RangeInclusive<u32>,
}

impl Sweep {
    pub fn wants(&self, candidate: &Candidate) -> bool {
        self.shortfalls.contains(&(candidate.group as u32))
    }
}

pub(crate) struct Layout {
    /// How many sites are wanted; `None` if every centre up to the last shortfall is.
    pub sites: Option<u32>,
    /// The share of centres at each wanted shortfall or a better one.
    pub shares: Vec<f64>,
    shard_positions: f64,
    at_once: bool,
    has_fixed_sweeps: bool,
}

impl Layout {
    pub(super) fn new(job: &Job, goal: Goal, ring: Ring, counting: bool) -> Self {
        Self {
            sites: goal.sites(),
            shares: shares(goal, ring),
            shard_positions: job.area.positions() as f64 / f64::from(job.shard.count),
            at_once: counting && job.shard == Shard::WHOLE,
            has_fixed_sweeps: false,
        }
    }

    /// From now on every stage covers the whole area, and a shard has the same sweeps in each. Else
    /// one that is dealt none in the first stages goes down to common counts, which biomes make slow.
    pub fn fix_sweeps(&mut self, area: Area) {
        let rect = area.rect().tile(SWEEP_SIZE.0, SWEEP_SIZE.1, 0);
        self.shard_positions = self.shard_positions.max(rect.width() as f64 * rect.height() as f64);
        self.has_fixed_sweeps = true;
    }

    /// From now on the area is swept in so many seeds, of which a shard has its own whatever the stage.
    pub(super) fn over_seeds(&mut self, seeds: u64, counting: bool) {
        self.shard_positions *= seeds as f64;
        self.at_once = counting;
    }

    /// That of a stage that starts at the shortfall `first`, if it is wanted.
    pub(super) fn depth(&self, first: usize) -> Option<Depth> {
        let shares = self.shares.get(first..).filter(|shares| !shares.is_empty())?;
        let before = first.checked_sub(1).map_or(0.0, |better| self.shares[better]);
        let hits = |share: f64| (share - before) * self.shard_positions;
        // Good centres come in clumps, and a sweep that finds too few sites must be repeated.
        let wanted = self.sites.map_or(f64::INFINITY, |sites| {
            // With biomes, a stage that goes too deep costs more than one that is repeated.
            let growth = if self.has_fixed_sweeps { 0.1 } else { 1.0 };
            30.0 * (f64::from(sites) + 3.0).max(growth * before * self.shard_positions)
        });
        let enough = shares.partition_point(|&share| hits(share) < wanted);
        let fitting = shares.partition_point(|&share| self.at_once || hits(share) <= STAGE_HITS);
        let last = first + enough.min(fitting.max(1) - 1);
        let is_whole = last > first || self.at_once || self.has_fixed_sweeps;
        Some(Depth { last, is_whole, wanted, density: shares[0] - before })
    }
}

/// How far down a stage goes.
pub(super) struct Depth {
    /// Its last shortfall.
    pub last: usize,
    /// Whether it must cover all the centres.
    pub is_whole: bool,
    /// The centres that it should find.
    pub wanted: f64,
    /// The share of centres at its first shortfall.
    pub density: f64,
}

/// Roughly the share of centres at each wanted shortfall or a better one, if chunks were independent.
pub(super) fn shares(goal: Goal, ring: Ring) -> Vec<f64> {
    // The best of a chunk's spots reaches a rare shortfall about this much more often than one.
    let mut chances = vec![if ring == Ring::CHUNKS { 1.0 } else { 4.0 }];
    // A stack's counts are taken in steps of its floors, so that it costs no more than one floor.
    let step = ring.floors as usize;
    // Column by column, since the order decides the rounding.
    let chunks = Rect::around(Default::default(), Ring::REACH).chunks();
    for add in chunks.map(|at| ring.share(at.z, at.x, 0, 0) as usize / step).filter(|&add| add > 0)
    {
        let mut next: Vec<_> = chances.iter().map(|chance| 0.9 * chance).collect();
        next.resize(chances.len() + add, 0.0);
        next[add..].iter_mut().zip(chances).for_each(|(next, before)| *next += 0.1 * before);
        chances = next;
    }
    if step > 1 {
        let spread = |chance: f64| std::iter::repeat_n(chance / step as f64, step);
        chances = chances.into_iter().flat_map(spread).collect();
    }
    chances.resize(ring.size() as usize + 1, 0.0);
    if !goal.is_fewest() {
        chances.reverse();
    }
    match goal {
        Goal::AtLeast(count) => chances.truncate(chances.len() - count as usize),
        Goal::AtMost(count) => chances.truncate(count.min(ring.size()) as usize + 1),
        Goal::Most(_) | Goal::Fewest(_) => {}
    }
    accumulate(&mut chances);
    chances.into_iter().map(|share| share.min(1.0)).collect()
}

pub(super) struct Sweeps(pub Sweep);

impl Sweeps {
    pub fn unit_count(&self) -> u64 {
        self.0.rect.tile_count(SWEEP_SIZE.0, SWEEP_SIZE.1)
    }

    pub fn unit(&self, index: u64) -> Sweep {
        Sweep { rect: self.0.rect.tile(SWEEP_SIZE.0, SWEEP_SIZE.1, index), ..self.0.clone() }
    }
}

impl Plan for Cluster {
    type Unit = Sweep;

    fn stage(&self, [shortfall, rank]: Cursor) -> Option<Stage<'_, Sweep>> {
        let (first, positions) = (shortfall as usize, self.area.positions());
        let Depth { last, is_whole, wanted, density } = self.layout.depth(first)?;
        let end = if is_whole {
            positions
        } else {
            stage_end(&self.area, rank, ((wanted / density) as u64).max(rank * 3), density)
        };
        let next = if end == positions { [last as u64 + 1, 0] } else { [shortfall, end] };
        let sweeps = |rect| Sweeps(Sweep { rect, shortfalls: first as u32..=last as u32 });
        let parts = self.area.rects(rank..end).into_iter().map(sweeps).collect();
        Some(Stage::of(parts, Sweeps::unit_count, Sweeps::unit, next, rank as f64..end as f64))
    }

    fn deal_key(&self, cursor: Cursor) -> Cursor {
        if self.layout.has_fixed_sweeps { self.first() } else { cursor }
    }

    fn confirm(&self, candidate: &Candidate) -> Option<Hit> {
        self.recount(candidate)
    }

    fn cpu_seconds(&self) -> f64 {
        let centers = self.area.positions();
        centers as f64 * 0.4e-9 + Source::extra_seconds(self.world(0), centers)
    }

    fn on_cpu(self: Arc<Self>, level: Level) -> Box<dyn Engine<Sweep>> {
        Box::new(super::cpu::CpuCluster::new(self, level))
    }

    #[cfg(desktop)]
    fn on_gpu(
        self: Arc<Self>,
        gpu: crate::backend::gpu::Gpu,
    ) -> crate::Result<Box<dyn Engine<Sweep>>> {
        super::one_seed::engine(self, gpu)
    }
}
