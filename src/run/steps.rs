//! A search as a series of steps: batches of a stage's units, then its hits in order.
//!
//! There is no clock, thread or file here. Between any two steps, the [`State`] is all that is
//! needed to go on.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use super::{DynPlan, Ending, Estimate, Job, Progress, StageInfo};
use crate::error::Result;
use crate::formats::State;
use crate::hits::{Hit, Next};

/// Hits that a stage may hold in memory, at 32 bytes each. With fewer, stages would be run again
/// more often. Several forms need less to spare, since their clumps even out.
pub(super) fn capacity(job: &Job) -> usize {
    (1 << 21) * job.form_count.div_ceil(2)
}

#[derive(Clone)]
pub(super) struct Run {
    pub plan: Arc<dyn DynPlan>,
    pub estimate: Estimate,
    pub state: State,
    pub limit: u64,
    /// The number of rows, if the job itself sets one.
    pub top: Option<u64>,
    /// The hits that may wait in memory; `None` if hits are only counted.
    pub capacity: Option<usize>,
    /// Hits that were taken back before any were counted.
    owed: u64,
}

/// What a step does.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Phase {
    Search,
    Deliver,
}

impl Run {
    /// Its plan has still to be started on some hardware.
    pub fn new(job: &Job, state: State, limit: u64, capacity: Option<usize>) -> Result<Self> {
        let plan = job.query.plan(&job.begun_as(&state), capacity.is_none())?.into();
        Ok(Self { plan, estimate: job.estimate(), state, limit, top: job.top, capacity, owed: 0 })
    }

    /// The stage in hand, or why there is none.
    fn stage(&self) -> Result<StageInfo, Ending> {
        let is_over = self.state.finished || self.top.is_some_and(|top| self.state.rows >= top);
        let stage = self.plan.stage_info(self.state.cursor).filter(|_| !is_over);
        let stage = stage.ok_or(Ending::Complete)?;
        if self.state.rows >= self.limit { Err(Ending::Limit) } else { Ok(stage) }
    }

    /// What the next step does, or why there is none.
    pub fn phase(&self) -> Result<Phase, Ending> {
        Ok(if self.state.unit < self.stage()?.unit_count { Phase::Search } else { Phase::Deliver })
    }

    pub fn progress(&self) -> Progress {
        let (state, total) = (&self.state, self.estimate.positions);
        let done = self.plan.stage_info(state.cursor).map_or(total, |stage| {
            let (span, share) = (stage.positions, state.unit as f64 / stage.unit_count as f64);
            span.start + (span.end - span.start) * share
        });
        Progress { done, total, hits: state.rows + state.pending.candidates.len() as u64 }
    }

    /// Hits that may still be taken from the collector.
    fn room(&self) -> usize {
        let left = self.limit.min(self.top.unwrap_or(u64::MAX)) - self.state.rows;
        (left + self.state.ahead).min(self.capacity.unwrap_or(0) as u64) as usize
    }

    /// Searches up to `most` more units, and returns how many. If it is stopped, that is none.
    pub fn search(
        &mut self,
        most: u64,
        stop: Option<&AtomicBool>,
        deadline: Option<Instant>,
    ) -> Result<u64> {
        let Ok(stage) = self.stage() else { return Ok(0) };
        let indices = self.state.unit..stage.unit_count.min(self.state.unit + most);
        // A stage in any order may be the whole job, too much to repeat when the limit rises.
        let kept = self.capacity.map(|all| if self.state.any_order { all } else { self.room() });
        let output = self.state.collector_mut().buffer(kept).until(stop, deadline);
        self.plan.search(stage.cursor, indices.clone(), &output)?;
        if output.is_abandoned() {
            return Ok(0);
        }
        let ((found, counted), top) = (output.finish(), self.top.unwrap_or(0) as usize);
        self.state.collector_mut().add(found, kept.unwrap_or(0), top);
        self.count(counted as i64);
        self.state.unit = indices.end;
        Ok(indices.end - indices.start)
    }

    /// A batch may take back a hit that a later one counts, but the count never falls below zero.
    fn count(&mut self, hits: i64) {
        let total = i128::from(self.state.rows) + i128::from(hits) - i128::from(self.owed);
        (self.state.rows, self.owed) = (total.max(0) as u64, (-total).max(0) as u64);
    }

    /// The rows that a later find may still displace, and whether the limit cuts them short.
    pub fn provisional(&self) -> Result<(Vec<Hit>, bool)> {
        let rows = self.state.collector().provisional(self.top.unwrap_or(0) as usize);
        let shown = self.limit.min(rows.len() as u64) as usize;
        Ok((self.plan.confirm(&rows[..shown])?, shown < rows.len()))
    }

    /// Gives up to `most` of a searched stage's hits. After the last it moves on to the next
    /// stage, or to another run of this one if hits were left out.
    pub fn deliver(&mut self, most: usize) -> Result<Vec<Hit>> {
        let Ok(stage) = self.stage() else { return Ok(Vec::new()) };
        let most = most.min(self.room());
        let (taken, next) = self.state.collector_mut().take_settled(most);
        let known = self.state.ahead.min(taken.len() as u64);
        let (new, hits) = (&taken[known as usize..], self.plan.confirm(&taken[known as usize..])?);

        let state = &mut self.state;
        state.ahead -= known;
        state.rows += new.len() as u64;
        state.note_rows(new);
        match next {
            Next::MoreRows => {}
            Next::SameStage => state.unit = 0,
            Next::LaterStage => (state.cursor, state.unit) = (Some(stage.next), 0),
        }
        Ok(hits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Area;

    #[test]
    fn a_count_goes_on_when_a_hit_is_taken_back_before_it_is_counted() {
        let job = Job::hensel("##\n#.".parse().unwrap(), Area::whole_world()).unwrap();
        let mut run = Run::new(&job, job.start(), u64::MAX, None).unwrap();
        run.count(-1);
        assert!(run.phase() == Ok(Phase::Search) && run.progress().hits == 0);
        run.count(3);
        assert_eq!(run.progress().hits, 2);
    }
}
