//! A search for a pattern in all its forms, as one search for each that share their stages.
//!
//! A layout cuts its stages by how rare the pattern is, which turning does not change. So a stage
//! here is that stage of every form: their units follow one another, and their hits meet in one
//! buffer, which sorts them. This is frozen, like the layouts under it.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use super::{DynPlan, Estimate, Job, Query, StageInfo};
use crate::backend::Hardware;
use crate::error::{Result, refuse};
use crate::formats::{Cursor, ResultTable, StoredJob};
use crate::game::{Form, Pattern};
use crate::hits::{Candidate, Hit, HitBuffer};

/// The query for each distinct form. The first is as drawn.
#[derive(Debug)]
struct AnyForm(Vec<(Form, Arc<dyn Query>)>);

impl Job {
    /// Makes a `hensel`, `world` or `fft` job look for each distinct turned or mirrored form of its
    /// pattern. A hit's position is the top-left cell of its [`Hit::form`].
    pub fn in_any_orientation(self) -> Result<Self> {
        let ask = |(form, pattern)| Some((form, self.query.with_pattern(pattern)?));
        let Some(forms): Option<Vec<_>> =
            self.pattern().and_then(|drawn| drawn.forms().into_iter().map(ask).collect())
        else {
            refuse!("only hensel, world and fft can search in any orientation");
        };
        Ok(Self { form_count: forms.len(), query: Arc::new(AnyForm(forms)), ..self })
    }
}

impl AnyForm {
    fn drawn(&self) -> &dyn Query {
        &*self.0[0].1
    }
}

impl Query for AnyForm {
    fn table(&self, job: StoredJob) -> ResultTable {
        let names: Vec<_> = self.0.iter().map(|(form, _)| form.name()).collect();
        self.drawn().table(StoredJob { forms: Some(names.join(" ")), ..job })
    }

    fn estimate(&self, positions: f64) -> Estimate {
        let one = self.drawn().estimate(positions);
        Estimate { hits_per_position: one.hits_per_position * self.0.len() as f64, ..one }
    }

    fn plan(&self, job: &Job, counting: bool) -> Result<Box<dyn DynPlan>> {
        let plans = self.0.iter().map(|(form, own)| Ok((*form, own.plan(job, counting)?)));
        Ok(Box::new(Together { plans: plans.collect::<Result<_>>()?, hardware: Mutex::default() }))
    }

    #[cfg(desktop)]
    fn naive(&self, job: &Job) -> Result<Vec<Hit>> {
        let mut hits = Vec::new();
        for (form, own) in &self.0 {
            hits.extend(own.naive(job)?.into_iter().map(|hit| Hit { form: Some(*form), ..hit }));
        }
        // This takes seeds that are searched in turn to be a range.
        let is_by_seed = job.sort_key(&Hit::default()).is_none();
        hits.sort_by_key(|&Hit { chunk, seed, distance, score, .. }| {
            (is_by_seed.then_some(seed), distance, chunk.z, chunk.x, seed, score)
        });
        Ok(hits)
    }

    fn with_pattern(&self, pattern: Pattern) -> Option<Arc<dyn Query>> {
        self.drawn().with_pattern(pattern)
    }

    fn least_rows(&self, estimate: Estimate) -> Option<(f64, &'static str)> {
        self.drawn().least_rows(estimate)
    }
}

struct Together {
    plans: Vec<(Form, Box<dyn DynPlan>)>,
    hardware: Mutex<Option<Hardware>>,
}

impl DynPlan for Together {
    fn stage_info(&self, cursor: Option<Cursor>) -> Option<StageInfo> {
        self.plans.iter().filter_map(|(_, plan)| plan.stage_info(cursor)).reduce(|all, own| {
            assert!((all.cursor, all.next) == (own.cursor, own.next), "forms have the same stages");
            StageInfo { unit_count: all.unit_count + own.unit_count, ..all }
        })
    }

    fn start(&self, hardware: Hardware) -> Result<()> {
        let start_all = |hardware: &Hardware| {
            self.plans.iter().try_for_each(|(_, plan)| plan.start(hardware.clone()))
        };
        let mut last = self.hardware.lock().unwrap();
        if let Err(failure) = start_all(&hardware) {
            return last.iter().try_for_each(start_all).and(Err(failure));
        }
        *last = Some(hardware);
        Ok(())
    }

    fn search(&self, cursor: Cursor, mut units: Range<u64>, output: &HitBuffer) -> Result<()> {
        for (form, plan) in &self.plans {
            let count = plan.stage_info(Some(cursor)).expect("the stage exists").unit_count;
            let own = units.start..units.end.min(count);
            if !own.is_empty() && !output.is_abandoned() {
                output.take_form(*form);
                plan.search(cursor, own, output)?;
            }
            units = units.start.saturating_sub(count)..units.end.saturating_sub(count);
        }
        Ok(())
    }

    fn confirm(&self, candidates: &[Candidate]) -> Result<Vec<Hit>> {
        let mut hits = vec![None; candidates.len()];
        for (form, plan) in &self.plans {
            let split = candidates.iter().map(Candidate::form_apart).enumerate();
            let (places, own): (Vec<_>, Vec<_>) = split
                .filter(|(_, (of, _))| of == form)
                .map(|(place, (_, own))| (place, own))
                .unzip();
            for (place, hit) in places.into_iter().zip(plan.confirm(&own)?) {
                hits[place] = Some(Hit { form: Some(*form), ..hit });
            }
        }
        match hits.into_iter().collect() {
            Some(hits) => Ok(hits),
            None => refuse!("the checkpoint holds a hit of a form that this pattern does not have"),
        }
    }

    fn cpu_seconds(&self, estimate: Estimate, rows: u64) -> f64 {
        self.plans.iter().map(|(_, plan)| plan.cpu_seconds(estimate, rows)).sum()
    }

    #[cfg(desktop)]
    fn first_wait(&self) -> Option<super::Wait> {
        let waits = self.plans.iter().filter_map(|(_, plan)| plan.first_wait());
        waits.reduce(|all, own| super::Wait {
            cpu_seconds: all.cpu_seconds + own.cpu_seconds,
            ..all
        })
    }

    #[cfg(test)]
    fn describe(&self, cursor: Cursor) -> super::Stage<'_, String> {
        let parts = Vec::from_iter(self.plans.iter().map(|(_, plan)| plan.describe(cursor)));
        super::Stage::of(parts, |own| own.unit_count, |own, at| (own.unit)(at), cursor, 0.0..0.0)
    }
}
