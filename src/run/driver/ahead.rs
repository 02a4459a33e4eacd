//! Keeps a GPU at work while the host sorts, confirms and writes a stage's hits.
//!
//! A copy of the run takes the next stage's first step, on a thread of its own. The run adopts that
//! step once it gets there, so no checkpoint knows of it before, and it can be dropped at any time.

use std::mem::{replace, take};
use std::panic::resume_unwind;
use std::thread::{Scope, ScopedJoinHandle};

use crate::error::Result;
use crate::hits::Candidate;
use crate::run::steps::{Phase, Run};

/// Fewer hits are written at once, and the step after them may be a long one.
const FEWEST_HITS: usize = 1 << 12;

pub(super) struct Ahead<'scope, 'env, T> {
    scope: &'scope Scope<'scope, 'env>,
    running: Option<ScopedJoinHandle<'scope, (Run, Result<T>)>>,
    /// An earlier stage's memory, which is quicker to fill again than new memory is.
    spare: Vec<Candidate>,
}

impl<'scope, 'env, T: Send + 'scope> Ahead<'scope, 'env, T> {
    pub fn new(scope: &'scope Scope<'scope, 'env>) -> Self {
        Self { scope, running: None, spare: Vec::new() }
    }

    /// Starts the `step` that follows the delivery of `run`'s stage, if that pays and none is started.
    pub fn start(
        &mut self,
        run: &mut Run,
        step: impl FnOnce(&mut Run) -> Result<T> + Send + 'scope,
    ) {
        if self.running.is_none()
            && let Some(mut next) = after_delivery(run)
        {
            next.state.pending.candidates = take(&mut self.spare);
            self.running = Some(self.scope.spawn(move || {
                let outcome = step(&mut next);
                (next, outcome)
            }));
        }
    }

    /// If a step was started, waits for it and moves `run` on by it.
    pub fn adopt(&mut self, run: &mut Run) -> Option<Result<T>> {
        let joined = self.running.take()?.join();
        let (Run { state: next, .. }, outcome) =
            joined.unwrap_or_else(|panic| resume_unwind(panic));
        let state = &mut run.state;
        assert_eq!((state.cursor, state.unit, state.rows), (next.cursor, 0, next.rows));
        state.unit = next.unit;
        self.spare = replace(&mut state.pending, next.pending).candidates;
        Some(outcome)
    }
}

/// The run as it will be when its hits are rows, if it will then search the next stage.
fn after_delivery(run: &mut Run) -> Option<Run> {
    // Two stages are in memory together, so this one may take only half of what it could alone.
    let (most, pending) = (run.capacity? / 2, &mut run.state.pending);
    let hits = pending.candidates.len();
    if !(FEWEST_HITS..=most).contains(&hits) || pending.ceiling.is_some() || run.state.ahead > 0 {
        return None;
    }
    pending.candidates.shrink_to(most);
    let pending = take(pending);
    let mut next = run.clone();
    run.state.pending = pending;
    next.state.cursor = Some(run.plan.stage_info(run.state.cursor)?.next);
    (next.state.unit, next.state.rows) = (0, run.state.rows + hits as u64);
    (next.phase() == Ok(Phase::Search)).then_some(next)
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use fearless_simd::Level;

    use super::*;
    use crate::backend::Hardware;
    use crate::game::{Area, ChunkPos};
    use crate::run::{Ending, Job, Search};

    /// Each of its few stages has tens of thousands of hits, or more.
    fn job() -> Job {
        Job::world(1, "#".parse().unwrap(), Area::around(ChunkPos::new(0, 0), 1800).unwrap())
            .unwrap()
    }

    #[test]
    fn a_run_moves_on_by_the_step_that_was_taken_ahead() {
        let job = job();
        let mut run = Run::new(&job, job.start(), u64::MAX, Some(1 << 21)).unwrap();
        run.plan.start(Hardware::Cpu(Level::new())).unwrap();
        run.search(1 << 20, None, None).unwrap();
        std::thread::scope(|scope| {
            let mut ahead = Ahead::new(scope);
            ahead.start(&mut run, |next| next.search(1, None, None));
            run.deliver(usize::MAX).unwrap();
            assert_eq!(ahead.adopt(&mut run).unwrap().unwrap(), 1);
        });
        assert!(run.state.unit == 1 && !run.state.pending.candidates.is_empty());
    }

    #[test]
    fn searching_ahead_changes_no_row_at_any_limit_or_capacity() {
        let job = job();
        for (limit, capacity, read) in [
            (u64::MAX, None, usize::MAX),
            (u64::MAX, Some(200_000), usize::MAX),
            (700_000, None, usize::MAX),
            (u64::MAX, None, 5000),
        ] {
            let [plain, ahead] = [None, Some(1)].map(|processors| {
                let (search, mut hits) = (Search::new(&job).limit(limit), Vec::new());
                let mut search = search.on(Hardware::Cpu(Level::new()), capacity);
                search.choice.processors = processors;
                let summary = search.for_each(|hit| {
                    hits.push(hit.chunk);
                    if hits.len() < read {
                        ControlFlow::Continue(())
                    } else {
                        ControlFlow::Break(())
                    }
                });
                summary.map(|summary| (summary.ending, summary.hits, hits)).unwrap()
            });
            assert!(plain == ahead && plain.1 == plain.2.len() as u64);
            assert_eq!(plain.0 == Ending::Complete, (limit, read) == (u64::MAX, usize::MAX));
        }
    }
}
