//! A hunt's engine, which is the same on both back ends but for its [`Steps`].

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::cpu::CpuSteps;
use super::exact::Flipped;
use super::layout::{ClassTile, Hunt, Unit};
use super::lifter::Lifter;
use super::local_search::{FINALISTS, LocalSearch};
use super::pipeline::Pipeline;
use super::steps::Steps;
use super::target::{Find, Target};
use super::{Objective, globs};
use crate::error::Result;
use crate::game::ChunkPos;
use crate::hits::{Candidate, HitBuffer};
use crate::run::Engine;

/// Tiles that go through the pipeline together. Fewer would judge shares on too little, and more
/// would take memory.
const BATCH: usize = 128;
/// Batches in hand at once, so that a GPU works on one while the host sorts another.
const IN_FLIGHT: usize = 3;

pub(super) struct HuntEngine {
    plan: Arc<Hunt>,
    outline: Target,
    host: Arc<CpuSteps>,
    steps: Arc<dyn Steps>,
    pipeline: OnceLock<Pipeline>,
    local_search: LocalSearch,
    flipped: OnceLock<Flipped>,
    /// The best so far at the last position that was searched exactly.
    last: Option<Find>,
}

impl HuntEngine {
    pub fn new(plan: Arc<Hunt>, host: Arc<CpuSteps>, steps: Arc<dyn Steps>) -> Self {
        let (outline, local_search) = (plan.target.outline(), LocalSearch::new(plan.area.rect()));
        Self {
            plan,
            outline,
            host,
            steps,
            pipeline: OnceLock::new(),
            local_search,
            flipped: OnceLock::new(),
            last: None,
        }
    }

    fn lifter<'a>(&'a self, target: &'a Target, output: &'a HitBuffer) -> Lifter<'a> {
        Lifter { host: &self.host, steps: &*self.steps, target, output }
    }

    fn best_first(&self, tiles: &[ClassTile], output: &HitBuffer) -> Result<Vec<Find>> {
        let rough = self.lifter(&self.outline, output);
        let exact = self.lifter(&self.plan.target, output);
        let (area, mut finds) = (self.plan.area.rect(), Vec::new());
        let pipeline = self.pipeline.get_or_init(|| Pipeline::new(rough, area));
        for tiles in tiles.chunks(BATCH * IN_FLIGHT).take_while(|_| !output.is_abandoned()) {
            let size = tiles.len().div_ceil(tiles.len().div_ceil(BATCH));
            let batch = |tiles| {
                if self.plan.objective == Objective::Glob {
                    let finalists =
                        pipeline.finalists(rough, tiles, globs::finalists(rough.steps, area))?;
                    return globs::largest(exact, area, &finalists);
                }
                self.local_search.climb(rough, exact, &pipeline.finalists(rough, tiles, FINALISTS)?)
            };
            finds.extend(tiles.par_chunks(size).map(batch).collect::<Result<Vec<_>>>()?.concat());
        }
        Ok(finds)
    }

    fn exactly(&self, slices: &[(ChunkPos, u32)], output: &HitBuffer) -> Result<Vec<Find>> {
        let lifter = self.lifter(&self.plan.target, output);
        let flipped = self.flipped.get_or_init(|| Flipped::new(self.plan.rule));
        let position = |own: &[(ChunkPos, u32)]| {
            let (position, slices) =
                (own[0].0, own.iter().map(|&(_, slice)| slice).collect::<Vec<_>>());
            let last = self.last.filter(|last| last.position == position);
            lifter.best_in(&slices, flipped, last.map_or_else(|| lifter.guess(position), Ok)?)
        };
        let positions: Vec<_> = slices.chunk_by(|one, other| one.0 == other.0).collect();
        let mut finds = Vec::new();
        for few in positions.chunks(IN_FLIGHT).take_while(|_| !output.is_abandoned()) {
            finds.extend(few.par_iter().copied().map(position).collect::<Result<Vec<_>>>()?);
        }
        Ok(finds)
    }
}

impl Engine<Unit> for HuntEngine {
    fn run(&mut self, units: &[Unit], output: &HitBuffer) -> Result<()> {
        let (mut tiles, mut slices) = (Vec::new(), Vec::new());
        for &unit in units {
            match unit {
                Unit::ClassTile(tile) => tiles.push(tile),
                Unit::Slice(position, slice) => slices.push((position, slice)),
            }
        }
        let finds = if tiles.is_empty() {
            let optional = output.optional();
            let output = if self.plan.is_timed { &optional } else { output };
            let finds = self.exactly(&slices, output)?;
            self.last = finds.last().copied().filter(|_| !output.is_abandoned());
            finds
        } else {
            self.best_first(&tiles, output)?
        };
        let mut local = output.local();
        for Find { position, seed, score, spot } in finds {
            local.push(Candidate::scored(&self.plan.area, position, score, seed, spot));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Job;
    use crate::game::{Area, Ring};
    use crate::hits::Pending;
    use crate::run::Plan;

    /// Its root is sampled in the third round, with a peak too low to be a finalist there.
    #[test]
    #[ignore = "slow"]
    fn slow_six_rounds_find_the_best_ring_known_near_the_origin() {
        let area = Area::around(ChunkPos::default(), 1000).unwrap();
        let job = Job::hunt(Objective::Ring(Ring::CHUNKS), area, 1).unwrap();
        let plan = Arc::new(Hunt::new(&job, Objective::Ring(Ring::CHUNKS), false).unwrap());
        let cpu = Arc::new(CpuSteps::new(plan.rule, fearless_simd::Level::new()));
        let engine = HuntEngine::new(Arc::clone(&plan), Arc::clone(&cpu), cpu);
        let (output, mut best) = (HitBuffer::new(Pending::default(), None), 0);
        for stage in (0..6).map(|round| plan.stage([round, 0]).unwrap()) {
            let tile = |index| match (stage.unit)(index) {
                Unit::ClassTile(tile) => tile,
                Unit::Slice(..) => unreachable!("the rounds come first"),
            };
            // One batch at a time, so that no thread's timing decides what waits.
            for tiles in (0..stage.unit_count).map(tile).collect::<Vec<_>>().chunks(BATCH) {
                let finds = engine.best_first(tiles, &output).unwrap();
                best = finds.iter().map(|find| find.score).fold(best, u32::max);
            }
        }
        assert!(best >= 67, "{best}");
    }
}
