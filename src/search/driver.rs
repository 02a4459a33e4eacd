//! The loop around a [`Run`]: it sizes the steps by the clock, and passes on what they give.

use std::thread::sleep;
use std::time::{Duration, Instant};

use rayon::ThreadPool;

use super::backend::Engines;
use super::control::Control;
use super::run::{Phase, Run};
use super::sink::Sink;
use super::{Ending, Summary};
use crate::algo::Plan;
use crate::error::Result;
use crate::files::State;

/// The time that a step aims at. Progress waits for a step, and so may a GPU's display; shorter
/// ones would leave more of the hardware idle at their ends.
const STEP_TIME: Duration = Duration::from_millis(200);
/// Units or rows in a step. More would gain no speed, and take memory.
const MAX_STEP: u64 = 1 << 16;
/// Few enough for the costliest rows, which take 0.2 ms each to confirm.
const FIRST_ROWS: u64 = 1 << 10;
/// How long the last checkpoint is tried for, since no later one would make up for it.
const LAST_TRIES: [Duration; 3] =
    [Duration::from_millis(50), Duration::from_millis(200), Duration::from_millis(600)];

pub(super) struct Driver<'a, 'c, P: Plan> {
    pub run: Run<'a, P>,
    pub engines: Engines<'a, P::Unit>,
    pub flush: Duration,
    /// Positions in this shard.
    pub total: f64,
    pub control: Control<'c>,
    pub pool: ThreadPool,
}

impl<P: Plan> Driver<'_, '_, P> {
    pub fn drive(self, sink: &mut dyn Sink) -> Result<Summary> {
        let Self { mut run, mut engines, flush, total, mut control, pool } = self;
        let (started, was_finished) = (Instant::now(), run.state.finished);
        let wanted = (flush / 2).clamp(STEP_TIME / 20, STEP_TIME);
        let (mut units, mut rows) = (pool.current_num_threads() as u64, FIRST_ROWS);
        let interval = flush.saturating_sub(STEP_TIME);
        let (mut saved, mut rest) = (started, interval);
        let (mut is_failing, mut positions, mut unread) = (false, 0.0, 0);
        run.state.at_limit = Some(false);
        let ending = loop {
            let phase = match run.phase() {
                Err(ending) => break ending,
                Ok(_) if control.must_stop() => break Ending::Stopped,
                Ok(phase) => phase,
            };
            let (done, hits) = (run.done(), run.state.rows + run.state.pile.found.len() as u64);
            control.progress(done, total, hits);
            if phase == Phase::Search {
                let engine = engines.after(started.elapsed(), &mut control);
                let began = Instant::now();
                let held = pool.install(|| run.search(engine, units))?;
                units = next_size(units, held, began.elapsed(), wanted);
                positions += run.done() - done;
            } else {
                let began = Instant::now();
                let hits = pool.install(|| run.deliver(rows as usize))?;
                rows = next_size(rows, hits.len() as u64, began.elapsed(), wanted).max(FIRST_ROWS);
                if let Some(left) = sink.put_all(&hits)? {
                    unread = left as u64;
                    let is_last = left == 0 && Some(run.state.rows) == run.job.top();
                    break if is_last { Ending::Complete } else { Ending::Stopped };
                }
            }
            if saved.elapsed() >= rest {
                let began = Instant::now();
                sink.sync()?;
                let failure = sink.checkpoint(&run.state).err();
                if let Some(error) = failure.as_ref().filter(|_| !is_failing) {
                    control.warn(&format!("{error}. The search goes on, and will try again"));
                }
                // However many hits wait in it, the checkpoint takes at most a third of the time.
                (saved, rest) = (Instant::now(), interval.max(2 * began.elapsed()));
                is_failing = failure.is_some();
            }
        };
        run.state.finished = ending == Ending::Complete;
        run.state.at_limit = Some(ending == Ending::Limit);
        if !was_finished {
            save_last(sink, &run.state)?;
        }
        let (hits, first) = (run.state.rows - unread, &run.state.first);
        Ok(Summary {
            ending,
            hits,
            waiting: run.state.pile.found.len() as u64,
            best: pool.install(|| run.confirm(&first[..hits.min(first.len() as u64) as usize]))?,
            positions,
            elapsed: started.elapsed(),
        })
    }
}

fn save_last(sink: &mut dyn Sink, state: &State) -> Result<()> {
    sink.sync()?;
    LAST_TRIES.into_iter().fold(sink.checkpoint(state), |saved, pause| {
        saved.or_else(|_| {
            sleep(pause);
            sink.checkpoint(state)
        })
    })
}

/// The size of the next step, after one that had room for `size` and held `held`.
fn next_size(size: u64, held: u64, took: Duration, wanted: Duration) -> u64 {
    let fitting = (held as f64 * wanted.as_secs_f64() / took.as_secs_f64()) as u64;
    if took > wanted {
        fitting.max(1)
    } else {
        fitting.min(4 * held).clamp(size, MAX_STEP.max(size))
    }
}
