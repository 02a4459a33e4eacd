//! A [`Plan`] and its engine with the type of their units hidden, so that one loop runs any search.
//! It also deals the units out to the job's shard.

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use rayon::prelude::*;

use super::{Engine, Estimate, Job, Plan, Shard};
use crate::backend::Hardware;
use crate::error::{Error, Result};
use crate::formats::Cursor;
use crate::hits::{Candidate, Hit, HitBuffer};

/// A shard's part of a stage.
pub(crate) struct StageInfo {
    pub cursor: Cursor,
    pub next: Cursor,
    /// Its units, the last of which may be missing.
    pub unit_count: u64,
    /// The positions that the shard has searched before the stage and after it.
    pub positions: Range<f64>,
}

pub(crate) trait DynPlan: Send + Sync {
    /// The stage at `cursor`, or else the first; `None` at the end of the job.
    fn stage_info(&self, cursor: Option<Cursor>) -> Option<StageInfo>;

    /// Searches on `hardware` from now on. If that fails, it stays where it was.
    fn start(&self, hardware: Hardware) -> Result<()>;

    /// Puts the hits of some of the shard's units into `output`. It must have been started.
    fn search(&self, cursor: Cursor, units: Range<u64>, output: &HitBuffer) -> Result<()>;

    /// The hits, if the plain rule agrees with them all.
    fn confirm(&self, candidates: &[Candidate]) -> Result<Vec<Hit>>;

    /// A guess at one CPU thread's time until the shard has given `rows`.
    #[cfg_attr(not(desktop), allow(dead_code, reason = "only the driver asks"))]
    fn cpu_seconds(&self, estimate: Estimate, rows: u64) -> f64;

    /// This shard's.
    #[cfg(desktop)]
    fn first_wait(&self) -> Option<super::Wait>;

    /// A stage of the whole job, with every number in a unit as text.
    #[cfg(test)]
    fn describe(&self, cursor: Cursor) -> super::Stage<'_, String>;
}

impl Job {
    /// What a query gives for its plan of this job.
    pub(crate) fn planned(&self, plan: impl Plan) -> Result<Box<dyn DynPlan>> {
        assert!(self.layout <= self.newest_layout, "a later layout is refused when it is read");
        Ok(Box::new(Planned { plan: Arc::new(plan), shard: self.shard, engine: Mutex::default() }))
    }
}

struct Planned<P: Plan> {
    plan: Arc<P>,
    shard: Shard,
    engine: Mutex<Option<Box<dyn Engine<P::Unit>>>>,
}

impl<P: Plan> Planned<P> {
    /// The shard that units are dealt to.
    fn dealt(&self) -> Shard {
        if P::SHARDS_ITSELF { Shard::WHOLE } else { self.shard }
    }
}

impl<P: Plan> DynPlan for Planned<P> {
    fn stage_info(&self, cursor: Option<Cursor>) -> Option<StageInfo> {
        let (cursor, shards) = (cursor.unwrap_or(self.plan.first()), self.dealt().count);
        let stage = self.plan.stage(cursor)?;
        let Range { start, end } = stage.positions;
        Some(StageInfo {
            cursor,
            next: stage.next,
            unit_count: stage.unit_count.div_ceil(shards.into()),
            positions: start / f64::from(shards)..end / f64::from(shards),
        })
    }

    fn start(&self, hardware: Hardware) -> Result<()> {
        let plan = Arc::clone(&self.plan);
        *self.engine.lock().unwrap() = Some(match hardware {
            Hardware::Cpu(level) => plan.on_cpu(level),
            #[cfg(desktop)]
            Hardware::Gpu(gpu) => plan.on_gpu(gpu)?,
        });
        Ok(())
    }

    fn search(&self, cursor: Cursor, units: Range<u64>, output: &HitBuffer) -> Result<()> {
        let (stage, shard) = (self.plan.stage(cursor).expect("the stage exists"), self.dealt());
        let own = units.map(|round| shard.deal(self.plan.deal_key(cursor), round));
        let units: Vec<_> = own.filter(|&unit| unit < stage.unit_count).map(stage.unit).collect();
        self.engine.lock().unwrap().as_mut().expect("it was started").run(&units, output)
    }

    fn confirm(&self, candidates: &[Candidate]) -> Result<Vec<Hit>> {
        // Results that may fail would be gathered on one thread, so a failure is noted apart.
        let (plan, false_hit) = (&*self.plan, OnceLock::new());
        let confirm = |own: &Candidate| {
            plan.confirm(own).unwrap_or_else(|| {
                false_hit.get_or_init(|| Error::FalseHit(own.x, own.z));
                Hit::default()
            })
        };
        let hits = candidates.par_iter().with_min_len(16).map(confirm).collect();
        false_hit.into_inner().map_or(Ok(hits), Err)
    }

    fn cpu_seconds(&self, estimate: Estimate, rows: u64) -> f64 {
        if estimate.positions.is_infinite() {
            return f64::INFINITY;
        }
        // No row comes before the end of the first stage, which may be the whole area.
        let first =
            self.stage_info(None).map_or(0.0, |stage| stage.positions.end / estimate.positions);
        let share = ((rows as f64 + P::CLUMP) / estimate.hits()).max(first).min(1.0);
        self.plan.cpu_seconds() * share / f64::from(self.shard.count)
    }

    #[cfg(desktop)]
    fn first_wait(&self) -> Option<super::Wait> {
        let wait = self.plan.first_wait()?;
        Some(super::Wait { cpu_seconds: wait.cpu_seconds / f64::from(self.shard.count), ..wait })
    }

    #[cfg(test)]
    fn describe(&self, cursor: Cursor) -> super::Stage<'_, String> {
        let super::Stage { unit_count, unit, next, positions } = self.plan.stage(cursor).unwrap();
        let unit = Box::new(move |index| format!("{:?}", unit(index)));
        super::Stage { unit_count, unit, next, positions }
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
        let (plan, mut text) = (self.query.plan(self, counting).unwrap(), String::new());
        let stages =
            std::iter::successors(plan.stage_info(None), |last| plan.stage_info(Some(last.next)));
        for stage in stages.take(60) {
            let super::Stage { unit_count: count, unit, .. } = plan.describe(stage.cursor);
            text += &format!("{:?} {count} ", stage.cursor);
            text.extend((0..8).map(|part| unit((count - 1) * part / 7)));
        }
        text
    }
}
