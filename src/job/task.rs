//! A plan with an engine, behind one interface for every search.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::Level;
use rayon::prelude::*;

use super::{Estimate, Job};
use crate::algo::{Candidate, Cursor, Engine, Harvest, Hit, Plan, Shard};
use crate::error::{Error, Result};
#[cfg(desktop)]
use crate::gpu::Gpu;

#[derive(Clone)]
pub(crate) enum Hardware {
    Cpu(Level),
    #[cfg(desktop)]
    Gpu(Gpu),
}

pub(crate) trait OnCpu: Plan {
    fn on_cpu(self: Arc<Self>, level: Level) -> Box<dyn Engine<Self::Unit>>;
}

pub(crate) trait OnGpu: Plan {
    #[cfg(desktop)]
    fn on_gpu(self: Arc<Self>, gpu: Gpu) -> Result<Box<dyn Engine<Self::Unit>>>;
}

#[cfg(not(desktop))]
impl<P: Plan> OnGpu for P {}

/// A shard's part of a stage.
pub(crate) struct Outline {
    pub cursor: Cursor,
    pub next: Cursor,
    /// Its units, the last of which may be missing.
    pub unit_count: u64,
    /// The positions that the shard has searched before the stage and after it.
    pub positions: Range<f64>,
}

pub(crate) trait Task: Send {
    /// The stage at `cursor`, or else the first; `None` at the end of the job.
    fn outline(&self, cursor: Option<Cursor>) -> Option<Outline>;

    /// Searches on `hardware` from now on. If that fails, it stays where it was.
    fn start(&mut self, hardware: Hardware) -> Result<()>;

    /// Puts the hits of some of the shard's units into `harvest`. It must have been started.
    fn search(&mut self, cursor: Cursor, units: Range<u64>, harvest: &Harvest) -> Result<()>;

    /// The hits, if the plain rule agrees with them all.
    fn confirm(&self, candidates: &[Candidate]) -> Result<Vec<Hit>>;

    /// A guess at one CPU thread's time until the shard has given `rows`.
    fn cpu_seconds(&self, estimate: Estimate, rows: u64) -> f64;

    /// Every number in a unit of the whole job.
    #[cfg(test)]
    fn describe(&self, cursor: Cursor) -> (u64, Box<dyn Fn(u64) -> String + '_>);
}

pub(crate) fn task<P: OnCpu + OnGpu>(job: &Job, plan: P) -> Result<Box<dyn Task>> {
    Ok(Box::new(Planned { plan: Arc::new(plan), shard: job.shard, engine: None }))
}

struct Planned<P: Plan> {
    plan: Arc<P>,
    shard: Shard,
    engine: Option<Box<dyn Engine<P::Unit>>>,
}

impl<P: Plan> Planned<P> {
    /// The shard that units are dealt to.
    fn dealt(&self) -> Shard {
        if P::SHARDS_ITSELF { Shard::WHOLE } else { self.shard }
    }
}

impl<P: OnCpu + OnGpu> Task for Planned<P> {
    fn outline(&self, cursor: Option<Cursor>) -> Option<Outline> {
        let (cursor, shards) = (cursor.unwrap_or(self.plan.first()), self.dealt().count);
        let stage = self.plan.stage(cursor)?;
        let Range { start, end } = stage.positions;
        Some(Outline {
            cursor,
            next: stage.next,
            unit_count: stage.unit_count.div_ceil(shards.into()),
            positions: start / f64::from(shards)..end / f64::from(shards),
        })
    }

    fn start(&mut self, hardware: Hardware) -> Result<()> {
        let plan = Arc::clone(&self.plan);
        self.engine = Some(match hardware {
            Hardware::Cpu(level) => plan.on_cpu(level),
            #[cfg(desktop)]
            Hardware::Gpu(gpu) => plan.on_gpu(gpu)?,
        });
        Ok(())
    }

    fn search(&mut self, cursor: Cursor, units: Range<u64>, harvest: &Harvest) -> Result<()> {
        let (stage, shard) = (self.plan.stage(cursor).expect("it was outlined"), self.dealt());
        let own = units.map(|round| shard.deal(self.plan.deal_key(cursor), round));
        let units: Vec<_> = own.filter(|&unit| unit < stage.unit_count).map(stage.unit).collect();
        self.engine.as_mut().expect("it was started").run(&units, harvest)
    }

    fn confirm(&self, candidates: &[Candidate]) -> Result<Vec<Hit>> {
        let plan = &*self.plan;
        let confirm = |candidate: &Candidate| {
            plan.confirm(candidate).ok_or_else(|| {
                Error::Failed(format!(
                    "the search gave a false hit at chunk {}, so it was stopped. \
                     The hardware may be at fault",
                    candidate.chunk()
                ))
            })
        };
        candidates.par_iter().with_min_len(16).map(confirm).collect()
    }

    fn cpu_seconds(&self, estimate: Estimate, rows: u64) -> f64 {
        if estimate.positions.is_infinite() {
            return f64::INFINITY;
        }
        // No row comes before the end of the first stage, which may be the whole area.
        let first =
            self.outline(None).map_or(0.0, |stage| stage.positions.end / estimate.positions);
        let share = ((rows as f64 + P::CLUMP) / estimate.hits()).max(first).min(1.0);
        self.plan.cpu_seconds() * share / f64::from(self.shard.count)
    }

    #[cfg(test)]
    fn describe(&self, cursor: Cursor) -> (u64, Box<dyn Fn(u64) -> String + '_>) {
        let stage = self.plan.stage(cursor).expect("it was outlined");
        (stage.unit_count, Box::new(move |index| format!("{:?}", (stage.unit)(index))))
    }
}

#[cfg(test)]
impl Job {
    /// The numbers in [`Self::outlined`].
    pub(crate) fn digest(&self) -> Vec<u8> {
        self.outlined(false).bytes().filter(|byte| b"0123456789-, ".contains(byte)).collect()
    }

    /// The cursors of its first stages, and some units of each.
    pub(crate) fn outlined(&self, counting: bool) -> String {
        let (task, mut text) = (self.question.task(self, counting).unwrap(), String::new());
        let stages =
            std::iter::successors(task.outline(None), |last| task.outline(Some(last.next)));
        for stage in stages.take(60) {
            let (count, unit) = task.describe(stage.cursor);
            text += &format!("{:?} {count} ", stage.cursor);
            text.extend((0..8).map(|part| unit((count - 1) * part / 7)));
        }
        text
    }
}
