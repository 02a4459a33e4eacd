//! Best first: each step keeps the most promising share of what the last one gave.
//!
//! Classes of high amplitude give roots with many even cells; those give copies with much power at
//! the turn's waves; those give peaks in a sample of their lifts; and the highest are the finalists.
//! Shares stand in for thresholds, so the same effort suits any target, area and salt. They are set
//! so that the steps cost about the same, and half or double any of them loses little.

use std::sync::Mutex;

use fearless_simd::dispatch;
use rayon::prelude::*;

use super::amplitude::Amplitudes;
use super::copies::Copies;
use super::layout::{ClassTile, Round};
use super::lifter::Lifter;
use super::peaks::Peaks;
use super::rotation::Root;
use super::steps::MAX_PARTS;
use crate::error::Result;
use crate::game::turn::LOW_BITS;
use crate::game::{ChunkPos, Rect};

/// The classes taken from a tile at depth 0: several times the usual number. It binds if a target
/// is so plain that all are equally strong.
const MAX_CLASSES: usize = 1 << 11;
/// A good ring shows from the positions beside it too. So up to this depth only the strongest class
/// of a clump is taken, which leaves time for four times as many clumps.
const MAXIMA_ONLY: u32 = 5;
/// The roots kept for each class at depth 0, on average.
const ROOTS_EACH: usize = 2;
/// The roots that are compared at once, at 24 bytes each. Strong tiles have several times as many.
const MAX_COMPARED: usize = 3 << 20;
/// With up to so many copies, sampling them all costs no more than rating them.
const FEW_COPIES: u64 = 4;
/// What an even `#` cell is worth beside the square root of a copy's power, by a fit to high scores.
const EVEN_WORTH: f32 = 0.33;
/// What an even `.` cell costs beside that. It need only miss the arc, which most do.
const DOT_COST: f32 = 0.15;
/// Samples that wait for another chance. Early rounds have the best classes, so their runners-up
/// outdo the winners of later ones. More would take longer to sort, and seldom get their turn.
const RUNNERS_UP: usize = 1 << 14;

/// A root, and how much it is expected to gain from more effort.
#[derive(Clone, Copy)]
struct Prioritised {
    priority: f32,
    root: Root,
    /// Whether the round before this one came to it too, as far as can be told.
    is_old: bool,
}

pub(super) struct Pipeline {
    amplitude: Amplitudes,
    copies: Copies,
    is_rating: bool,
    runners_up: Mutex<Peaks>,
}

impl Pipeline {
    /// `lifter` has the outline of the target.
    pub fn new(Lifter { host, target: outline, .. }: Lifter, area: Rect) -> Self {
        let classes = Copies::classes(area);
        Self {
            amplitude: Amplitudes::new(host.rule, host.level, outline, classes),
            copies: Copies::new(host.rule, outline, area),
            is_rating: area.len() > FEW_COPIES * classes.len(),
            runners_up: Mutex::default(),
        }
    }

    /// The roots with the highest peaks in these tiles of one round, or among the runners-up of
    /// earlier ones, each with its peak's lift. There is one in so many samples.
    pub fn finalists(
        &self,
        lifter: Lifter,
        tiles: &[ClassTile],
        one_in: usize,
    ) -> Result<Vec<(Root, u32)>> {
        let ClassTile { round, last, .. } = tiles[0];
        let classes: Vec<_> =
            tiles.par_iter().flat_map_iter(|tile| self.classes(lifter, tile)).collect();
        let compared = classes.len() * self.parts(round) as usize;
        let size = classes.len().div_ceil(compared.div_ceil(MAX_COMPARED).max(1));
        let mut finalists = Vec::new();
        for classes in classes.chunks(size.max(1)) {
            let new = self.new_copies(lifter, classes, round, last)?;
            let (mut peaks, count) = (lifter.peaks(&new)?, new.len().div_ceil(one_in));
            let mut waiting = self.runners_up.lock().unwrap();
            waiting.0.append(&mut peaks.0);
            waiting.keep_highest(count + RUNNERS_UP);
            finalists.extend(waiting.take_highest(count));
        }
        Ok(finalists)
    }

    /// The roots kept for each class, on average. Without rating, a root costs half as much.
    fn each(&self, round: Round) -> usize {
        ROOTS_EACH << (round.depth + u32::from(!self.is_rating))
    }

    /// The roots of each class that they are chosen from.
    fn parts(&self, round: Round) -> u32 {
        (8 * self.each(round) as u32).min(MAX_PARTS)
    }

    /// The most promising copies of these classes, but for those that the last round sampled.
    fn new_copies(
        &self,
        lifter: Lifter,
        classes: &[(ChunkPos, bool)],
        round: Round,
        last: Option<Round>,
    ) -> Result<Vec<Root>> {
        let old = classes.iter().filter(|(_, is_old)| *is_old).count();
        let old_share = last.map_or(0, |last| old * self.each(last));
        let shares = (classes.len() * self.each(round), old_share);
        let roots = best(roots_of(lifter, classes, self.parts(round))?, shares);
        let copies = if self.is_rating {
            best(self.rated_copies(lifter, &roots)?, shares)
        } else {
            self.all_copies(&roots)
        };
        Ok(copies.iter().filter(|copy| !copy.is_old).map(|copy| copy.root).collect())
    }

    /// A tile's strong classes, and whether the round before took each.
    fn classes(
        &self,
        Lifter { host, target: outline, .. }: Lifter,
        &ClassTile { classes, round, last }: &ClassTile,
    ) -> Vec<(ChunkPos, bool)> {
        let takes = |round: Round, class: ChunkPos, amplitude: f32| {
            let needs_maximum = outline.is_round() && round.depth <= MAXIMA_ONLY;
            amplitude >= self.amplitude.least(round.rarity)
                && (!needs_maximum || self.amplitude.is_local_maximum(class))
        };
        let (least, most) = (self.amplitude.least(round.rarity), MAX_CLASSES >> round.depth);
        let strong =
            dispatch!(host.level, simd => self.amplitude.classes(simd, classes, least, most));
        let is_old = |class, amplitude| last.is_some_and(|last| takes(last, class, amplitude));
        let taken = strong.into_iter().filter(|&(class, amplitude)| takes(round, class, amplitude));
        taken.map(|(class, amplitude)| (class, is_old(class, amplitude))).collect()
    }

    fn all_copies(&self, roots: &[Prioritised]) -> Vec<Prioritised> {
        let all = |&own: &Prioritised| {
            let (columns, rows) = self.copies.counts(own.root);
            let copy = move |index| {
                Copies::copy(own.root, (index % columns) as u32, (index / columns) as u32)
            };
            (0..columns * rows).map(move |index| Prioritised { root: copy(index), ..own })
        };
        roots.iter().flat_map(all).collect()
    }

    fn rated_copies(&self, lifter: Lifter, roots: &[Prioritised]) -> Result<Vec<Prioritised>> {
        let plain: Vec<_> = roots.iter().map(|own| own.root).collect();
        let rated = lifter.steps.rate(&self.copies, &plain, lifter.output)?;
        let each = roots.par_iter().zip(rated).flat_map_iter(|(own, rated)| {
            rated.into_iter().filter(|&rated| rated != 0).map(|rated| Prioritised {
                priority: EVEN_WORTH * own.priority + f32::from_bits(rated).sqrt(),
                root: Copies::rated(own.root, rated),
                is_old: own.is_old,
            })
        });
        Ok(each.collect())
    }
}

fn roots_of(lifter: Lifter, classes: &[(ChunkPos, bool)], parts: u32) -> Result<Vec<Prioritised>> {
    let Lifter { host, steps, target, output } = lifter;
    let positions: Vec<_> = classes.iter().map(|&(class, _)| class).collect();
    let keys = steps.roots(target.counted_cells(), &positions, parts, output)?;
    let prioritised = |(index, key): (usize, u32)| {
        let (class, is_old) = classes[index / parts as usize];
        let root = target.root(class, key);
        let priority =
            (key >> LOW_BITS) as f32 - DOT_COST * target.even_dots(host.rule, root) as f32;
        Prioritised { priority, root, is_old }
    };
    Ok(keys.into_par_iter().enumerate().map(prioritised).collect())
}

/// The best `count`. Only the best `old_count` of the old ones stay old.
fn best(mut all: Vec<Prioritised>, (count, old_count): (usize, usize)) -> Vec<Prioritised> {
    // Ties fall by the root's bits, so that they fall alike in every round.
    let order = |one: &Prioritised, other: &Prioritised| {
        other.priority.total_cmp(&one.priority).then(one.root.low.cmp(&other.root.low))
    };
    if count < all.len() {
        all.select_nth_unstable_by(count, order);
        all.truncate(count);
        all.shrink_to_fit();
    }
    let mut old: Vec<_> = all.iter_mut().filter(|own| own.is_old).collect();
    if old_count < old.len() {
        old.select_nth_unstable_by(old_count, |one, other| order(one, other));
        old[old_count..].iter_mut().for_each(|own| own.is_old = false);
    }
    all
}
