//! Hill climbing, from a high peak to the best seed and place near it. Only the few that could be
//! rows go far.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::sync::Mutex;

use rayon::prelude::*;

use super::lifter::{LiftTask, Lifter};
use super::rotation::Root;
use super::target::Find;
use crate::error::Result;
use crate::game::{BlockPos, ChunkPos, Rect};

/// One sample in so many is a finalist.
pub(super) const FINALISTS: usize = 100;
/// Chunks that a find is moved by at a time, along each axis.
const STRIDE: i32 = 2;
/// A find is walked if its outline is among the best so many yet. That is many, since a step aside
/// or a count of blocks can add much.
const WALKED: usize = 3000;
/// Finds that wait to be polished, or to have their position's roots scanned.
const WAITING: usize = 100;

pub(super) struct LocalSearch {
    area: Rect,
    history: Mutex<History>,
}

#[derive(Default)]
struct History {
    outline_scores: BinaryHeap<Reverse<u32>>,
    finalists: u64,
    polished: u64,
    waiting: Vec<Find>,
    record: u32,
    scanned: HashSet<ChunkPos>,
    unscanned: Vec<Find>,
}

impl History {
    /// The score of the outline that is worth a walk.
    fn bar(&self) -> u32 {
        let scores = &self.outline_scores;
        scores.peek().filter(|_| scores.len() == WALKED).map_or(0, |least| least.0)
    }

    fn worth_a_walk(&mut self, mut finds: Vec<Find>) -> Vec<Find> {
        self.finalists += finds.len() as u64;
        self.outline_scores.extend(finds.iter().map(|find| Reverse(find.score)));
        while self.outline_scores.len() > WALKED {
            self.outline_scores.pop();
        }
        finds.retain(|find| find.score >= self.bar());
        finds
    }

    /// Polishing costs as much as thousands of samples. Each new record gets it, and the best of
    /// the rest at a rate that falls.
    fn worth_a_polish(&mut self, finds: &[Find]) -> Vec<Find> {
        self.waiting.extend(finds);
        self.waiting.sort_by_key(|find| (Reverse(find.score), find.seed.bits()));
        self.waiting.dedup();
        self.waiting.truncate(WAITING);
        let best = self.waiting.first().map_or(0, |find| find.score);
        let due = (self.finalists.isqrt() / 4)
            .saturating_sub(self.polished)
            .max((best > self.record).into());
        (self.polished, self.record) = (self.polished + due, self.record.max(best));
        self.waiting.drain(..self.waiting.len().min(due as usize)).collect()
    }

    /// A good position has many good roots, and the pipeline may have passed over the best. A scan of
    /// them costs as much as dozens of finalists, so its rate is a third of polishing's.
    fn worth_a_root_scan(&mut self, finds: &[Find]) -> Vec<ChunkPos> {
        self.unscanned.extend(finds);
        self.unscanned.sort_by_key(|find| (Reverse(find.score), find.seed.bits()));
        let mut seen = self.scanned.clone();
        self.unscanned.retain(|find| seen.insert(find.position));
        self.unscanned.truncate(WAITING);
        let due =
            (self.finalists.isqrt() as usize / 12 - self.scanned.len()).min(self.unscanned.len());
        let positions: Vec<_> = self.unscanned.drain(..due).map(|find| find.position).collect();
        self.scanned.extend(&positions);
        positions
    }
}

impl LocalSearch {
    pub fn new(area: Rect) -> Self {
        Self { area, history: Mutex::default() }
    }

    /// `rough` scores the outline, and `exact` the target.
    pub fn climb(
        &self,
        rough: Lifter,
        exact: Lifter,
        finalists: &[(Root, u32)],
    ) -> Result<Vec<Find>> {
        let (rule, history) = (rough.host.rule, || self.history.lock().unwrap());
        let least = history().bar();
        // Lifting one root of a large pattern can take seconds, so that ends when the time is up.
        let optional = &exact.output.optional();
        let [whole_rough, whole] = [rough, exact].map(|own| Lifter { output: optional, ..own });
        let task = |&(root, lift): &(Root, u32)| {
            let floor = rough.at_peak((root, lift), least);
            LiftTask { root, floor, least: least.max(floor.score + 1) }
        };
        let lifted = whole_rough.best_of(&finalists.par_iter().map(task).collect::<Vec<_>>())?;

        let starts = history().worth_a_walk(lifted);
        let walk =
            |find: Find| self.walk(exact, exact.target.score(rule, find.position, find.seed));
        let mut finds: Vec<_> = starts.into_par_iter().map(walk).collect();

        // Polishing lifts a find's whole root, in each chunk that is near the block to stand on.
        let polish = |find: Find| {
            let BlockPos { x, z } = find.position.block(find.spot.into());
            let [min, max] = [-8, 7].map(|step| BlockPos { x: x + step, z: z + step }.chunk());
            let root = move |at| Root::new(at, find.root().low);
            Rect { min, max }.clip(self.area).chunks().map(move |at| LiftTask {
                root: root(at),
                floor: find,
                least: find.score + 1,
            })
        };
        let tasks: Vec<_> = history().worth_a_polish(&finds).into_iter().flat_map(polish).collect();
        let polished = whole.best_of(&tasks)?.into_par_iter().zip(tasks);
        finds.par_extend(
            polished
                .filter(|(find, own)| *find != own.floor)
                .map(|(find, _)| self.walk(exact, find)),
        );

        let positions = history().worth_a_root_scan(&finds);
        for position in positions.into_iter().take_while(|_| !optional.is_abandoned()) {
            finds.push(self.walk(exact, whole.guess(position)?));
        }
        Ok(finds)
    }

    /// Moves a find and changes its seed's top bits for as long as that gains.
    fn walk(&self, exact: Lifter, mut find: Find) -> Find {
        loop {
            let places = Rect::around(find.position, STRIDE).clip(self.area).chunks();
            let moved = places
                .map(|at| exact.target.score(exact.host.rule, at, find.seed))
                .fold(find, Find::or_better);
            let task = LiftTask { root: moved.root(), floor: moved, least: 0 };
            let turned = exact.solve(task, &[moved.lift()], false);
            if turned.score == std::mem::replace(&mut find, turned).score {
                return find;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Seed48;

    #[test]
    fn the_best_positions_are_scanned_once_each_as_they_fall_due() {
        let find = |(x, score)| Find {
            position: ChunkPos::new(x, 0),
            seed: Seed48::new(0),
            score,
            spot: 0,
        };
        let mut history = History::default();
        let mut scan = |finalists, finds: &[(i32, u32)]| {
            history.finalists = finalists;
            let finds: Vec<_> = finds.iter().copied().map(find).collect();
            history.worth_a_root_scan(&finds).iter().map(|position| position.x).collect::<Vec<_>>()
        };
        assert!(scan(100, &[(1, 60), (2, 70), (2, 69)]).is_empty());
        assert_eq!(scan(600, &[(3, 65)]), [2, 3]);
        assert_eq!(scan(10_000, &[(2, 75), (4, 61)]), [4, 1]);
    }
}
