//! The best seeds of whole roots, exactly: windows rule out nearly every lift, and the rest are solved.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use fearless_simd::dispatch;
use rayon::prelude::*;

use super::cpu::CpuSteps;
use super::peaks::{Peak, Peaks};
use super::rotation::{EvenCells, LIFT_BITS, Root};
use super::steps::{Steps, Threshold};
use super::target::{Find, Target};
use super::windows::{COARSE_BITS, Resolution, sampled_rows};
use crate::error::Result;
use crate::hits::HitBuffer;

/// Roots that are lifted together. Each may list every lift, so more would take memory.
const BATCH: usize = 1 << 10;

/// A root to lift. Its seeds count only if they beat `floor`, and score at least `least`.
#[derive(Clone, Copy)]
pub(super) struct LiftTask {
    pub root: Root,
    pub floor: Find,
    pub least: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Lifter<'a> {
    pub host: &'a CpuSteps,
    pub steps: &'a dyn Steps,
    pub target: &'a Target,
    pub output: &'a HitBuffer<'a>,
}

impl Lifter<'_> {
    /// For each task, the best of its floor and its root's seeds, but for any seed that a
    /// second draw helps.
    pub fn best_of(self, tasks: &[LiftTask]) -> Result<Vec<Find>> {
        let thresholds: Vec<_> =
            tasks.par_iter().with_min_len(16).map(|own| self.threshold(own)).collect();
        let mut by_resolution = BTreeMap::<_, Vec<_>>::new();
        for (index, threshold) in thresholds.into_iter().enumerate() {
            if let Some((threshold, resolution)) = threshold {
                by_resolution.entry(resolution).or_default().push((index, threshold));
            }
        }
        let mut finds: Vec<_> = tasks.iter().map(|task| task.floor).collect();
        for (resolution, all) in by_resolution {
            for batch in all.chunks(BATCH * self.steps.speed().sqrt() as usize) {
                let (indices, thresholds): (Vec<_>, Vec<_>) = batch.iter().copied().unzip();
                let lifts = self.steps.lifts(self.target, &thresholds, resolution, self.output)?;
                let passed =
                    indices.into_par_iter().zip(lifts).filter(|(_, lifts)| !lifts.is_empty());
                let solve = |(index, lifts): (usize, Vec<u32>)| {
                    (index, self.solve(tasks[index], &lifts, resolution.is_fine))
                };
                for (index, find) in passed.map(solve).collect::<Vec<_>>() {
                    finds[index] = find;
                }
            }
        }
        Ok(finds)
    }

    /// The same for just some lifts. Unless they are fine, each stands for four.
    pub fn solve(
        self,
        LiftTask { root, mut floor, least }: LiftTask,
        lifts: &[u32],
        are_fine: bool,
    ) -> Find {
        let (rule, mut evens) = (self.host.rule, EvenCells::default());
        let tops = if are_fine { 1 } else { 1 << (LIFT_BITS - COARSE_BITS) };
        dispatch!(self.host.level, simd => {
            evens.set(rule, self.target, root);
            for lift in lifts.iter().take_while(|_| !self.output.is_abandoned()) {
                for top in 0..tops {
                    evens.solve(simd, (rule, self.target), lift ^ top << COARSE_BITS, least, &mut floor);
                }
            }
        });
        floor
    }

    /// The best seed of a root that has its peak's lift. If none scores `least`, it may be a worse one.
    pub fn at_peak(self, (root, lift): (Root, u32), least: u32) -> Find {
        let floor = self.target.score(self.host.rule, root.position(), root.seed(0, 0));
        self.solve(LiftTask { root, floor, least }, &[lift], false)
    }

    pub fn peaks(self, roots: &[Root]) -> Result<Peaks> {
        let (rule, target) = (self.host.rule, self.target);
        let peaks = self.steps.peaks(target, roots, &sampled_rows(rule), self.output)?;
        let rank = |(peak, &root): (u32, &Root)| {
            let score = (peak >> LIFT_BITS) + target.dots - target.even_dots(rule, root);
            Peak { score: Reverse(score), root, lift: peak % (1 << LIFT_BITS) }
        };
        Ok(Peaks(peaks.into_par_iter().zip(roots).map(rank).collect()))
    }

    /// What a root's windows must count, and the cheapest resolution for that; `None` if it is hopeless.
    fn threshold(
        self,
        &LiftTask { root, least, .. }: &LiftTask,
    ) -> Option<(Threshold, Resolution)> {
        let (rule, target) = (self.host.rule, self.target);
        let (slime, dots, count) =
            dispatch!(self.host.level, _simd => target.matches_needed(rule, root, least))?;
        let cost =
            |resolution: &Resolution| resolution.cost(slime, dots, count, self.steps.speed());
        let resolution = Resolution::all()
            .map(|resolution| (cost(&resolution), resolution))
            .min_by(|a, b| a.0.total_cmp(&b.0))?
            .1;
        Some((Threshold { root, least: count }, resolution))
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::Level;

    use super::*;
    use crate::game::turn::LOW_BITS;
    use crate::game::{Ring, Seed48};
    use crate::hits::Pending;
    use crate::search::fixture::Fixture;

    /// Compares a root's best seed with what `plainly` gives.
    fn check(fixture: &Fixture, target: &Target, plainly: impl Fn(Lifter, LiftTask) -> Find) {
        let (host, output) =
            (CpuSteps::new(fixture.java, Level::new()), HitBuffer::new(Pending::default(), None));
        let lifter = Lifter { host: &host, steps: &host, target, output: &output };
        let root = Root::new(fixture.position, fixture.seed as u32 % (1 << LOW_BITS));
        let floor = target.score(fixture.java, fixture.position, root.seed(0, 0));
        let best = plainly(lifter, LiftTask { root, floor, least: 0 });
        assert!(best.beats(&floor));
        let tasks = [0, 1].map(|more| LiftTask { root, floor, least: best.score + more });
        assert_eq!(lifter.best_of(&tasks).unwrap(), [best, floor], "{}", fixture.round);
    }

    #[test]
    fn windows_lose_no_roots_best_seed() {
        let all: Vec<_> = (0..1 << LIFT_BITS).collect();
        for round in 0..6 {
            let mut fixture = Fixture::new(round);
            let target = match round as usize % 6 {
                0 => Target::of_ring(Ring::CHUNKS),
                1 => Target::of_pattern(&fixture.pattern(30, 20, 200)),
                2 => Target::of_pattern(&fixture.pattern(64, 300, 9)),
                kind => Target::of_ring(Ring::blocks([24, 100, 124][kind - 3]).unwrap()),
            };
            check(&fixture, &target, |lifter, task| lifter.solve(task, &all, true));
        }
    }

    #[test]
    #[ignore = "slow"]
    fn slow_a_roots_best_seed_is_the_best_of_its_billion() {
        for (round, slime, others) in [(3, 11, 0), (7, 9, 5)] {
            let mut fixture = Fixture::new(round);
            let target = Target::of_pattern(&fixture.pattern(16, slime, others));
            check(&fixture, &target, |_, LiftTask { root, floor, .. }| {
                let seeds = (0..1u64 << 30)
                    .into_par_iter()
                    .map(|high| Seed48::new(high << LOW_BITS | u64::from(root.low)));
                seeds
                    .map(|seed| target.score(fixture.java, fixture.position, seed))
                    .reduce(|| floor, Find::or_better)
            });
        }
    }
}
