//! A search as a series of steps: batches of a stage's units, then its hits in order.
//!
//! There is no clock, thread or file here. Between any two steps, the [`State`] is all that is
//! needed to go on.

use std::cmp::Reverse;
use std::sync::atomic::AtomicBool;

use rayon::prelude::*;

use super::Ending;
use crate::algo::{Cursor, Engine, Found, Harvest, Pile, Plan, Stage};
use crate::error::{Error, Result};
use crate::files::State;
use crate::job::{Hit, Job, Shard};

pub(super) struct Run<'a, P> {
    pub plan: &'a P,
    pub job: &'a Job,
    pub state: State,
    pub limit: u64,
    /// The hits that may wait in memory; `None` if hits are only counted.
    pub capacity: Option<usize>,
    pub stop: Option<&'a AtomicBool>,
}

/// What a step does.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Phase {
    Search,
    Deliver,
}

impl<'a, P: Plan> Run<'a, P> {
    /// The stage in hand, or why there is none.
    fn stage(&self) -> std::result::Result<Stage<'a, P::Unit>, Ending> {
        let is_over = self.state.finished || Some(self.state.rows) == self.job.top();
        let stage = self.plan.stage(self.cursor()).filter(|_| !is_over).ok_or(Ending::Complete)?;
        if self.state.rows >= self.limit { Err(Ending::Limit) } else { Ok(stage) }
    }

    fn cursor(&self) -> Cursor {
        self.state.cursor.unwrap_or(self.plan.first())
    }

    fn shard(&self) -> Shard {
        if P::SHARDS_ITSELF { Shard::WHOLE } else { self.job.shard }
    }

    /// This shard's units in a stage, the last of which may be missing.
    fn unit_count(&self, stage: &Stage<P::Unit>) -> u64 {
        stage.unit_count.div_ceil(self.shard().count.into())
    }

    /// What the next step does, or why there is none.
    pub fn phase(&self) -> std::result::Result<Phase, Ending> {
        let is_searched = self.state.unit >= self.unit_count(&self.stage()?);
        Ok(if is_searched { Phase::Deliver } else { Phase::Search })
    }

    /// The positions searched so far.
    pub fn done(&self) -> f64 {
        self.plan.stage(self.cursor()).map_or(0.0, |stage| {
            let (span, share) =
                (&stage.positions, self.state.unit as f64 / self.unit_count(&stage) as f64);
            (span.start + (span.end - span.start) * share) / f64::from(self.shard().count)
        })
    }

    /// Hits that may still be taken from a pile.
    fn room(&self) -> usize {
        let left = self.limit.min(self.job.top().unwrap_or(u64::MAX)) - self.state.rows;
        (left + self.state.ahead).min(self.capacity.unwrap_or(0) as u64) as usize
    }

    /// Searches up to `most` more units, and returns how many. If it is stopped, that is none.
    pub fn search(&mut self, engine: &mut dyn Engine<P::Unit>, most: u64) -> Result<u64> {
        let Ok(stage) = self.stage() else { return Ok(0) };
        let indices = self.state.unit..self.unit_count(&stage).min(self.state.unit + most);
        let own = |index| own_unit(&stage, self.cursor(), self.shard(), index);
        let units: Vec<_> = indices.clone().filter_map(own).collect();
        // A stage in any order may be the whole job, too much to repeat when the limit rises.
        let kept = self.capacity.map(|all| if self.state.any_order { all } else { self.room() });
        let harvest = Harvest::new(self.state.pile.alike(), kept).until(self.stop);
        engine.run(&units, &harvest)?;
        if harvest.is_abandoned() {
            return Ok(0);
        }
        let (pile, counted) = harvest.finish();
        self.state.pile.absorb(pile, kept.unwrap_or(0));
        // A batch may take back a hit that a later one counts.
        self.state.rows = self.state.rows.wrapping_add(counted);
        self.state.unit = indices.end;
        Ok(indices.end - indices.start)
    }

    /// Gives up to `most` of a searched stage's hits. After the last it moves on to the next
    /// stage, or to another run of this one if hits were left out.
    pub fn deliver(&mut self, most: usize) -> Result<Vec<Hit>> {
        let Ok(stage) = self.stage() else { return Ok(Vec::new()) };
        let (room, Pile { found, .. }) = (self.room(), &mut self.state.pile);
        // Last first, so that each step takes from the end. Sorting what is sorted takes one pass.
        found.par_sort_unstable_by_key(|&found| Reverse(found));
        let mut taken = found.split_off(found.len().saturating_sub(most.min(room)));
        taken.reverse();
        let known = self.state.ahead.min(taken.len() as u64);
        let (new, hits) = (&taken[known as usize..], self.confirm(&taken[known as usize..])?);

        let state = &mut self.state;
        state.ahead -= known;
        state.rows += new.len() as u64;
        state.first.extend(new.iter().take(State::FIRST - state.first.len()));
        state.pile.floor = taken.last().copied().or(state.pile.floor);
        if state.pile.found.is_empty() {
            state.unit = 0;
            if state.pile.ceiling.take().is_none() {
                (state.cursor, state.pile.floor) = (Some(stage.next), None);
            }
        }
        Ok(hits)
    }

    pub fn confirm(&self, found: &[Found]) -> Result<Vec<Hit>> {
        let plan = self.plan;
        let confirm = |found: &Found| {
            plan.confirm(found).ok_or_else(|| {
                Error::Failed(format!(
                    "the search gave a false hit at chunk {}, so it was stopped. \
                     Run `slimefind selftest`: the hardware may be at fault",
                    found.chunk()
                ))
            })
        };
        found.par_iter().with_min_len(64).map(confirm).collect()
    }
}

/// A shard's unit among the `index`th few. Work is uneven in patterns that follow the units'
/// numbers, so each few are dealt out from a scrambled start.
fn own_unit<Unit>(
    stage: &Stage<Unit>,
    [major, minor]: Cursor,
    shard: Shard,
    index: u64,
) -> Option<Unit> {
    let scramble = |value: u64| (value ^ value >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let start = scramble(scramble(scramble(major) ^ minor).wrapping_add(index)) >> 32;
    let unit =
        index * u64::from(shard.count) + (start + u64::from(shard.index)) % u64::from(shard.count);
    (unit < stage.unit_count).then(|| (stage.unit)(unit))
}
