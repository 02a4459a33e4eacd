//! How `hunt` divides its work: layout 1, which is frozen.
//!
//! An exact hunt has one stage, whose units are the slices of each position's seeds. A timed one has
//! a stage for each [`Round`] before that, whose units are tiles of classes. A hunt for a glob
//! has only those. The cursor is the stage's number.

use std::sync::Arc;

use fearless_simd::Level;

use super::Objective;
use super::copies::Copies;
use super::exact::SLICES;
use super::target::Target;
use crate::error::Result;
use crate::formats::Cursor;
use crate::game::{Area, ChunkPos, Java, Rect};
use crate::hits::{Candidate, Hit};
use crate::run::{Engine, Job, Plan, Stage};

/// A pass over the classes, with about four times the effort of the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Round {
    /// It takes the strongest class, by amplitude, in 2 to this power.
    pub rarity: u32,
    /// The effort for each is 2 to this power.
    pub depth: u32,
}

/// Rounds first go wider, then wider and deeper, then deeper.
const ROUNDS: [(u32, u32); 12] = [
    (14, 0),
    (12, 0),
    (10, 0),
    (8, 0),
    (7, 1),
    (6, 2),
    (5, 3),
    (4, 4),
    (3, 5),
    (2, 6),
    (1, 7),
    (0, 8),
];
pub(super) const RAREST: u32 = ROUNDS[0].0;
/// A unit has about 2 to this power of classes at depth 0.
const UNIT_BITS: u32 = 9;

#[derive(Clone, Copy, Debug)]
pub(crate) struct ClassTile {
    pub classes: Rect,
    pub round: Round,
    pub last: Option<Round>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Unit {
    ClassTile(ClassTile),
    Slice(ChunkPos, u32),
}

pub(crate) struct Hunt {
    pub(super) rule: Java,
    pub(super) objective: Objective,
    pub(super) target: Target,
    pub(super) area: Area,
    pub(super) is_timed: bool,
    rounds: Vec<Round>,
}

impl Hunt {
    pub(super) fn new(job: &Job, objective: Objective, is_exact: bool) -> Result<Self> {
        let classes = Copies::classes(job.area.rect()).len();
        let rounds = ROUNDS.map(|(rarity, depth)| Round { rarity, depth }).into_iter();
        let rounds = rounds
            .filter(|round| !is_exact && (classes >> round.rarity >= 16 || round.rarity == 0));
        Ok(Self {
            rule: job.rule.solvable()?,
            target: objective.target(),
            objective,
            area: job.area,
            is_timed: !is_exact,
            rounds: rounds.collect(),
        })
    }
}

impl Plan for Hunt {
    type Unit = Unit;

    fn stage(&self, [number, _]: Cursor) -> Option<Stage<'_, Unit>> {
        let (area, next) = (self.area.rect(), [number + 1, 0]);
        let (done, left) = self.rounds.split_at_checked(number as usize)?;
        let Some(&round) = left.first() else {
            if self.objective == Objective::Glob {
                return None;
            }
            let slices = u64::from(SLICES);
            let unit = move |index| {
                Unit::Slice(area.tile(1, 1, index / slices).min, (index % slices) as u32)
            };
            let (unit_count, positions) = (area.len() * slices, 0.0..area.len() as f64);
            return Some(Stage { unit_count, unit: Box::new(unit), next, positions });
        };
        let (classes, bits) = (Copies::classes(area), UNIT_BITS + round.rarity - round.depth);
        // Tiles are square, as far as the classes let them be.
        let height = (1 << bits.div_ceil(2)).min(classes.height());
        let width = ((1 << bits) / height).min(classes.width());
        let height = (1 << bits) / width;
        let last = done.last().copied();
        let unit = move |index| {
            Unit::ClassTile(ClassTile { classes: classes.tile(width, height, index), round, last })
        };
        let positions = 0.0..(area.len() >> round.rarity) as f64;
        Some(Stage {
            unit_count: classes.tile_count(width, height),
            unit: Box::new(unit),
            next,
            positions,
        })
    }

    fn confirm(&self, candidate: &Candidate) -> Option<Hit> {
        Some(candidate.scored_hit())
            .filter(|hit| self.objective.score(self.rule.rule(), hit) == hit.score)
    }

    fn cpu_seconds(&self) -> f64 {
        // A timed hunt gains from all the speed there is.
        if self.is_timed {
            return f64::INFINITY;
        }
        self.area.positions() as f64 * self.target.position_seconds()
    }

    fn on_cpu(self: Arc<Self>, level: Level) -> Box<dyn Engine<Unit>> {
        let cpu = Arc::new(super::cpu::CpuSteps::new(self.rule, level));
        Box::new(super::engine::HuntEngine::new(self, Arc::clone(&cpu), cpu))
    }

    #[cfg(desktop)]
    fn on_gpu(self: Arc<Self>, gpu: crate::backend::gpu::Gpu) -> Result<Box<dyn Engine<Unit>>> {
        super::gpu::engine(self, gpu)
    }
}

#[cfg(test)]
mod tests {
    use crate::{Area, ChunkPos, Job, Objective, Ring};

    /// Stored checkpoints and shards mean something else if this changes.
    #[test]
    fn layout_1_stays_as_it_is() {
        let (ring, mut crc) = (|| Objective::Ring(Ring::CHUNKS), crc32fast::Hasher::new());
        let around = |radius| Area::around(ChunkPos::new(-70, 9000), radius).unwrap();
        let strip = Area::between(ChunkPos::new(-200_000, 5), ChunkPos::new(250_000, 9)).unwrap();
        for area in [Area::whole_world(), around(3000), around(1), strip] {
            crc.update(&Job::hunt(ring(), area, 1).unwrap().digest());
        }
        crc.update(&Job::exact_hunt(ring(), around(9), 1).unwrap().digest());
        assert_eq!(crc.finalize(), 328_191_142);
    }
}
