//! Observations of which some may be wrong.
//!
//! The solver needs every cell that it is given to be right. So the observations of each kind are
//! dealt into groups, and it runs once for each way to leave out as many groups as there may be
//! errors. Errors cannot lie in more groups than that, so one of those solves has none, and no
//! seed is missed. Few groups make few solves, but leave each less to go on.

use std::iter::successors;

use super::Observation;
use crate::game::Rule;
use crate::run::odds::{SEEDS, cell_density};

/// With fewer slime chunks there are too many roots to lift, whatever else was seen.
pub(super) const LEAST_SLIME: usize = 6;
/// A solve takes some milliseconds, so this many take seconds.
pub(super) const MOST_SOLVES: f64 = 1000.0;
/// The most seeds that may be expected to pass the solves by chance, and be tested one by one.
const MOST_BY_CHANCE: f64 = 4e6;
/// What 24 slime chunks leave by chance. Asking for less than one seed allows for chunks that lie
/// close together, which leave far more than expected.
const AMPLE: f64 = 3e-10;

/// How many observations may be wrong.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Margin {
    /// Of the chunks that were seen to be slime.
    pub slime: u32,
    /// Of those that were seen not to be.
    pub not_slime: u32,
}

impl Margin {
    /// Every observation is right.
    pub const NONE: Self = Self { slime: 0, not_slime: 0 };

    /// The errors that there is room for among so many slime chunks and others.
    fn within(self, [slime, others]: [usize; 2]) -> [usize; 2] {
        [slime.min(self.slime as usize), others.min(self.not_slime as usize)]
    }

    pub(super) fn allows(self, rule: Rule, seed: i64, seen: &[Observation]) -> bool {
        let mut wrong = seen.iter().filter(|seen| !seen.holds(rule, seed));
        let mut left = [self.not_slime, self.slime].map(i64::from);
        wrong.all(|seen| {
            left[usize::from(seen.slime)] -= 1;
            left[usize::from(seen.slime)] >= 0
        })
    }

    /// About how many seeds fit so many slime chunks and others by chance.
    pub(super) fn chance_fits(self, counts: [usize; 2]) -> f64 {
        let wrong = self.within(counts);
        // In logarithms, since the first term of a long list is too small for a float.
        let at_most = |count: usize, wrong: usize, right: f64| {
            let odds = ((1.0 - right) / right).ln();
            let next = |&(errors, log): &(usize, f64)| {
                let ways = (count - errors) as f64 / (errors + 1) as f64;
                (errors < wrong).then(|| (errors + 1, log + ways.ln() + odds))
            };
            let terms = successors(Some((0, count as f64 * right.ln())), next);
            terms.map(|(_, log)| log.exp()).sum::<f64>()
        };
        SEEDS * at_most(counts[0], wrong[0], 0.1) * at_most(counts[1], wrong[1], 0.9)
    }
}

/// How the slime chunks, and the others, are dealt into groups.
#[derive(Clone, Copy)]
pub(super) struct Split {
    slime: Groups,
    others: Groups,
}

#[derive(Clone, Copy)]
struct Groups {
    chunks: usize,
    groups: usize,
    left_out: usize,
}

impl Split {
    /// The one with the fewest solves that each have ample to go on, or else the one that leaves the
    /// fewest seeds to test. `None` if none is within the limits.
    pub fn new(counts: [usize; 2], margin: Margin) -> Option<Self> {
        let wrong = margin.within(counts);
        let [slime, others] = [0, 1].map(|kind| Groups::choices(counts[kind], wrong[kind]));
        let splits = slime
            .iter()
            .flat_map(|&slime| others.iter().map(move |&others| Self { slime, others }));
        let usable = splits.filter(|split| {
            split.solves() <= MOST_SOLVES
                && split.slime.kept() >= LEAST_SLIME
                && split.solves() * split.by_chance() <= MOST_BY_CHANCE
        });
        // Seeds that are like the true one pass by the slime chunks, hardly by the others.
        let cost = |split: &Self| {
            let by_slime = SEEDS * cell_density(split.slime.kept(), 0, 0.0);
            let untested = (split.solves() * split.by_chance()).max(1.0);
            (untested, by_slime.max(AMPLE), split.solves())
        };
        usable.min_by(|a, b| cost(a).partial_cmp(&cost(b)).expect("costs are numbers"))
    }

    pub fn solves(self) -> f64 {
        self.slime.ways() * self.others.ways()
    }

    fn by_chance(self) -> f64 {
        SEEDS * cell_density(self.slime.kept(), self.others.kept(), 0.0)
    }

    /// The observations for each solve. `seen` has its slime chunks first, and so has each subset.
    pub fn subsets(self, seen: &[Observation]) -> impl Iterator<Item = Vec<&Observation>> {
        let (slime, others) = seen.split_at(self.slime.chunks);
        self.slime.subsets(slime).flat_map(move |kept| {
            self.others.subsets(others).map(move |more| [&kept[..], &more].concat())
        })
    }
}

impl Groups {
    fn choices(chunks: usize, left_out: usize) -> Vec<Self> {
        let counts = if left_out == 0 { 1..=1 } else { left_out..=chunks };
        let all = counts.map(|groups| Self { chunks, groups, left_out });
        all.take_while(|groups| groups.ways() <= MOST_SOLVES).collect()
    }

    fn ways(self) -> f64 {
        let chosen = self.left_out.min(self.groups - self.left_out);
        (0..chosen).fold(1.0, |ways, done| ways * (self.groups - done) as f64 / (done + 1) as f64)
    }

    /// The fewest chunks in any subset.
    fn kept(self) -> usize {
        let (each, longer) = (self.chunks / self.groups, self.chunks % self.groups);
        self.chunks - each * self.left_out - longer.min(self.left_out)
    }

    fn subsets<T>(self, items: &[T]) -> impl Iterator<Item = Vec<&T>> {
        let Self { groups, left_out, .. } = self;
        // The next choice raises the last group that can rise, and lines up the rest behind it.
        let next = move |out: &Vec<usize>| {
            let last = (0..left_out).rfind(|&index| out[index] < groups - left_out + index)?;
            Some(out[..last].iter().copied().chain(out[last] + 1..).take(left_out).collect())
        };
        successors(Some((0..left_out).collect()), next).map(move |out: Vec<usize>| {
            let is_kept = |index: &usize| out.binary_search(&(index % groups)).is_err();
            (0..items.len()).filter(is_kept).map(|index| &items[index]).collect()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wherever_the_errors_lie_some_subset_has_none() {
        let items: Vec<u32> = (0..9).collect();
        for left_out in 0..=items.len() {
            for groups in Groups::choices(items.len(), left_out) {
                let as_bits = |kept: Vec<&u32>| kept.into_iter().map(|item| 1u32 << item).sum();
                let subsets: Vec<u32> = groups.subsets(&items).map(as_bits).collect();
                assert_eq!(subsets.len() as f64, groups.ways());
                let fewest = subsets.iter().map(|kept| kept.count_ones() as usize).min();
                assert_eq!(fewest, Some(groups.kept()));
                for errors in (0..1u32 << 9).filter(|bits| bits.count_ones() as usize <= left_out) {
                    assert!(subsets.iter().any(|kept| kept & errors == 0));
                }
            }
        }
    }
}
