//! The loop around a [`Run`]: it sizes the steps by the clock, and passes on what they give.

use std::collections::HashSet;
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use rayon::ThreadPool;

use super::Search;
use super::ahead::Ahead;
use super::sink::Sink;
use crate::error::Result;
use crate::formats::State;
use crate::run::steps::{Phase, Run};
use crate::run::{Ending, Event, Progress, Summary};

/// The time that a step aims at. Progress waits for a step, and so may a GPU's display; shorter
/// ones would leave more of the hardware idle at their ends.
const STEP_TIME: Duration = Duration::from_millis(200);
/// Units or rows in a step. More would gain no speed, and take memory.
const MAX_STEP: u64 = 1 << 16;
/// Few enough for the costliest rows, a farm's, which take milliseconds each to confirm.
const FIRST_ROWS: u64 = 1 << 5;
/// How long the last checkpoint is tried for, since no later one would make up for it.
const LAST_TRIES: [Duration; 3] =
    [Duration::from_millis(50), Duration::from_millis(200), Duration::from_millis(600)];

pub(super) fn drive(search: Search, run: Run, sink: &mut dyn Sink) -> Result<Summary> {
    let pool = search.control.pool()?;
    thread::scope(|scope| take_steps(search, run, sink, &pool, Ahead::new(scope)))
}

fn take_steps<'scope>(
    search: Search<'scope>,
    mut run: Run,
    sink: &mut dyn Sink,
    pool: &'scope ThreadPool,
    mut ahead: Ahead<'scope, '_, u64>,
) -> Result<Summary> {
    let Search { mut choice, flush, mut control, .. } = search;
    let was_finished = run.state.finished;
    if !was_finished {
        control.note(&pool.install(|| choice.start(&mut run, pool.current_num_threads()))?);
        choice.long_wait(&run, pool.current_num_threads()).map(&mut control.observer);
    }
    let started = Instant::now();
    let wanted = (flush / 2).clamp(STEP_TIME / 20, STEP_TIME);
    let (mut units, mut rows) = (pool.current_num_threads() as u64, FIRST_ROWS);
    let (stop, deadline) = (control.stop, started.checked_add(control.time));
    // It gives the size of the next.
    let search_step = move |run: &mut Run, units| {
        let began = Instant::now();
        let held = pool.install(|| run.search(units, stop, deadline))?;
        Ok(next_size(units, held, began.elapsed(), wanted))
    };
    let interval = flush.saturating_sub(STEP_TIME);
    let (mut written, mut rest) = (started, interval);
    let (mut is_failing, mut positions, mut unread) = (false, 0.0, 0);
    run.state.at_limit = Some(false);
    let mut leader = None;
    if !was_finished {
        sink.draft(&run.provisional()?.0)?;
    }
    let mut ending = loop {
        let phase = match run.phase() {
            Err(ending) => break ending,
            Ok(_) if control.must_stop() => break Ending::Stopped,
            // However short the time, there is one step.
            Ok(_) if started.elapsed() >= control.time && positions > 0.0 => break Ending::Time,
            Ok(phase) => phase,
        };
        let Progress { done, total, hits } = run.progress();
        control.progress(done, total, hits);
        if phase == Phase::Search {
            if let Some(note) = choice.review(&mut run, started.elapsed()) {
                control.note(&note);
            }
            units = ahead.adopt(&mut run).unwrap_or_else(|| search_step(&mut run, units))?;
            positions += run.progress().done - done;
            let best = run.state.collector().leader();
            if let Some(best) = best.filter(|&best| leader.replace(best) != Some(best)) {
                (control.observer)(Event::Best(best));
            }
        } else {
            // The CPU's threads have enough to do with the rows.
            if choice.processors.is_some() {
                ahead.start(&mut run, move |next| search_step(next, units));
            }
            let began = Instant::now();
            let hits = pool.install(|| run.deliver(rows as usize))?;
            rows = next_size(rows, hits.len() as u64, began.elapsed(), wanted).max(FIRST_ROWS);
            if let Some(left) = sink.put_all(&hits, pool)? {
                unread = left as u64;
                let is_last = left == 0 && Some(run.state.rows) == run.top;
                break if is_last { Ending::Complete } else { Ending::Stopped };
            }
        }
        if written.elapsed() >= rest {
            let began = Instant::now();
            sink.draft(&run.provisional()?.0)?;
            sink.sync()?;
            let failure = sink.checkpoint(&run.state).err();
            if let Some(error) = failure.as_ref().filter(|_| !is_failing) {
                control.warn(&format!("{error}. The search goes on, and will try again"));
            }
            // However many hits wait in it, the checkpoint takes at most a third of the time.
            (written, rest) = (Instant::now(), interval.max(2 * began.elapsed()));
            is_failing = failure.is_some();
        }
    };
    let (last_rows, is_cut) = run.provisional()?;
    if !was_finished {
        if is_cut && ending == Ending::Complete {
            ending = Ending::Limit;
        }
        sink.put_last(&last_rows, ending == Ending::Complete, pool)?;
        run.state.finished = ending == Ending::Complete;
        run.state.at_limit = Some(ending == Ending::Limit);
        last_checkpoint(sink, &run.state)?;
    }
    let (Run { plan, state, .. }, elapsed) = (run, started.elapsed());
    let (hits, waiting) = (state.rows - unread, state.pending.candidates.len() as u64);
    let first = &state.first[..hits.min(state.first.len() as u64) as usize];
    let mut best = pool.install(move || plan.confirm(first))?;
    best.extend(last_rows.iter().take(State::FIRST));
    let mut seen = HashSet::new();
    let places =
        best.iter().copied().filter(|hit| seen.insert(hit.chunk)).take(State::FIRST).collect();
    best.truncate(State::FIRST);
    let hits = hits + last_rows.len() as u64;
    Ok(Summary { ending, hits, waiting, best, places, positions, elapsed })
}

fn last_checkpoint(sink: &mut dyn Sink, state: &State) -> Result<()> {
    sink.sync()?;
    for pause in LAST_TRIES {
        if sink.checkpoint(state).is_ok() {
            return Ok(());
        }
        sleep(pause);
    }
    sink.checkpoint(state)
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
