//! The collector for a search in which a later find can beat any earlier: the best seed so far at
//! each position.
//!
//! Such a search has no rows that are settled before its end. Its candidates enter the standings,
//! and the rows at any moment are the best *sites* of those.

use std::collections::{BTreeMap, HashMap};

use super::{Candidate, Collector, Hit, HitBuffer, Pending};
use crate::game::{Area, ChunkPos, Rect, Seed48};

/// A site has nothing better within this many chunks along both axes.
const REACH: i32 = 16;
/// Positions that a timed search keeps for each row, since a find comes with its neighbours.
const SPARE: usize = 64;

impl Candidate {
    /// A seed's score on one of a position's 256 blocks.
    pub fn scored(area: &Area, chunk: ChunkPos, score: u32, seed: Seed48, spot: u8) -> Self {
        Self::new(area, (!score).into(), chunk, seed.bits() << 8 | u64::from(spot))
    }

    /// The hit that [`Self::scored`] was given.
    pub fn scored_hit(&self) -> Hit {
        let block = self.chunk().block(self.detail as u8 as u32);
        Hit { block, ..self.hit((self.detail >> 8) as i64, !(self.group as u32)) }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Standings {
    /// Whether the search tries every seed. If not, it is never finished, and any part of it counts.
    pub is_exact: bool,
    by_position: BTreeMap<(i32, i32), Candidate>,
    leader: Option<Candidate>,
}

impl Standings {
    pub fn new(is_exact: bool) -> Self {
        Self { is_exact, ..Self::default() }
    }

    pub fn enter(&mut self, candidates: impl IntoIterator<Item = Candidate>) {
        for candidate in candidates {
            let held = self.by_position.entry((candidate.z, candidate.x)).or_insert(candidate);
            *held = candidate.min(*held);
            self.leader = Some(self.leader.map_or(candidate, |leader| leader.min(candidate)));
        }
    }

    pub fn candidates(&self) -> impl Iterator<Item = &Candidate> {
        self.by_position.values()
    }

    fn ranked(&self) -> Vec<Candidate> {
        let mut all: Vec<_> = self.candidates().copied().collect();
        all.sort_unstable();
        all
    }
}

impl Collector for Standings {
    fn buffer<'a>(&mut self, _: Option<usize>) -> HitBuffer<'a> {
        HitBuffer::unbounded()
    }

    fn add(&mut self, found: Pending, _: usize, top: usize) {
        self.enter(found.candidates);
        // An exact search keeps all, for any may turn out to be a site.
        if !self.is_exact && self.by_position.len() > 2 * SPARE * top {
            let first_dropped = self.ranked()[SPARE * top];
            self.by_position.retain(|_, candidate| *candidate < first_dropped);
        }
    }

    fn leader(&self) -> Option<Hit> {
        self.leader.map(|leader| leader.scored_hit())
    }

    /// The best sites.
    fn provisional(&self, rows: usize) -> Vec<Candidate> {
        let mut better = HashMap::<ChunkPos, Vec<ChunkPos>>::new();
        let is_site = |candidate: &Candidate| {
            let own = candidate.chunk();
            let square = ChunkPos::new(own.x.div_euclid(REACH), own.z.div_euclid(REACH));
            let is_beaten = (Rect::around(square, 1).chunks())
                .filter_map(|square| better.get(&square))
                .any(|rivals| rivals.iter().any(|rival| rival.distance(own) <= REACH as u32));
            better.entry(square).or_default().push(own);
            !is_beaten
        };
        self.ranked().into_iter().filter(is_site).take(rows).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sites_are_the_candidates_with_no_better_one_in_reach() {
        let (mut random, area) = (fastrand::Rng::with_seed(3), Area::whole_world());
        for _ in 0..50 {
            let mut make = |_| {
                let chunk = ChunkPos::new(random.i32(-90..90), random.i32(-9..9));
                Candidate::scored(&area, chunk, random.u32(..9), Seed48::new(random.u64(..)), 0)
            };
            let mut all: Vec<_> = (0..150).map(&mut make).collect();
            let mut standings = Standings::new(true);
            standings.enter(all.iter().copied());
            all.sort();
            let beats = |one: &Candidate, other: &Candidate| {
                one < other && one.chunk().distance(other.chunk()) <= 16
            };
            let sites = all.iter().filter(|own| !all.iter().any(|other| beats(other, own)));
            assert_eq!(standings.provisional(3), sites.take(3).copied().collect::<Vec<_>>());
            assert_eq!(standings.leader(), Some(all[0].scored_hit()));
        }
    }
}
