//! A search for a pattern in all its forms, as one search for each that share their stages.
//!
//! A layout cuts its stages by how rare the pattern is, which turning does not change. So a stage
//! here is that stage of every form: their units follow one another, and their hits meet in one
//! harvest, which sorts them. This is frozen, like the layouts under it.

use std::ops::Range;
use std::sync::Arc;

use super::{Estimate, Hardware, Job, Outline, Question, Task};
use crate::algo::{Candidate, Cursor, Harvest, Hit};
use crate::error::{Result, refuse};
use crate::files::Terms;
use crate::pattern::{Form, Pattern};
use crate::slime::Rule;

/// The question for each distinct form. The first is as drawn.
#[derive(Debug)]
struct AnyForm(Vec<(Form, Arc<dyn Question>)>);

impl Job {
    /// Makes a `hensel`, `world` or `fft` job look for each distinct turned or mirrored form of its
    /// pattern. A hit's position is the top-left cell of its [`Hit::form`].
    pub fn in_any_orientation(self) -> Result<Self> {
        let ask = |(form, pattern)| Some((form, self.question.with_pattern(pattern)?));
        let Some(forms) =
            self.pattern().and_then(|drawn| drawn.forms().into_iter().map(ask).collect())
        else {
            refuse!("only hensel, world and fft can search in any orientation");
        };
        Ok(Self { question: Arc::new(AnyForm(forms)), ..self })
    }
}

impl AnyForm {
    fn drawn(&self) -> &dyn Question {
        &*self.0[0].1
    }
}

impl Question for AnyForm {
    fn command(&self) -> &'static str {
        self.drawn().command()
    }

    fn terms(&self, rule: Rule) -> Terms {
        let names: Vec<_> = self.0.iter().map(|(form, _)| form.name()).collect();
        self.drawn().terms(rule).with_text("forms", names.join(" "))
    }

    fn estimate(&self, positions: f64) -> Estimate {
        let one = self.drawn().estimate(positions);
        Estimate { hits_per_position: one.hits_per_position * self.0.len() as f64, ..one }
    }

    fn task(&self, job: &Job, counting: bool) -> Result<Box<dyn Task>> {
        let tasks = self.0.iter().map(|(form, own)| Ok((*form, own.task(job, counting)?)));
        Ok(Box::new(Together { tasks: tasks.collect::<Result<_>>()?, hardware: None }))
    }

    fn naive(&self, job: &Job) -> Result<Vec<Hit>> {
        let mut hits = Vec::new();
        for (form, own) in &self.0 {
            hits.extend(own.naive(job)?.into_iter().map(|hit| Hit { form: Some(*form), ..hit }));
        }
        // This takes seeds that are searched in turn to be a range.
        let is_by_seed = self.terms(job.rule).has("seeds");
        hits.sort_by_key(|&Hit { chunk, seed, distance, score, .. }| {
            (is_by_seed.then_some(seed), distance, chunk.z, chunk.x, seed, score)
        });
        Ok(hits)
    }

    fn pattern(&self) -> Option<&Pattern> {
        self.drawn().pattern()
    }

    fn with_pattern(&self, pattern: Pattern) -> Option<Arc<dyn Question>> {
        self.drawn().with_pattern(pattern)
    }

    fn form_count(&self) -> usize {
        self.0.len()
    }

    fn is_endless(&self) -> bool {
        self.drawn().is_endless()
    }

    fn can_start_anywhere(&self) -> bool {
        self.drawn().can_start_anywhere()
    }

    fn flood(&self, estimate: Estimate) -> Option<(f64, &'static str)> {
        self.drawn().flood(estimate)
    }
}

struct Together {
    tasks: Vec<(Form, Box<dyn Task>)>,
    hardware: Option<Hardware>,
}

impl Task for Together {
    fn outline(&self, cursor: Option<Cursor>) -> Option<Outline> {
        self.tasks.iter().filter_map(|(_, task)| task.outline(cursor)).reduce(|all, own| {
            assert!((all.cursor, all.next) == (own.cursor, own.next), "forms have the same stages");
            Outline { unit_count: all.unit_count + own.unit_count, ..all }
        })
    }

    fn start(&mut self, hardware: Hardware) -> Result<()> {
        let mut start_all = |hardware: &Hardware| {
            self.tasks.iter_mut().try_for_each(|(_, task)| task.start(hardware.clone()))
        };
        if let Err(failure) = start_all(&hardware) {
            return self.hardware.iter().try_for_each(start_all).and(Err(failure));
        }
        self.hardware = Some(hardware);
        Ok(())
    }

    fn search(&mut self, cursor: Cursor, mut units: Range<u64>, harvest: &Harvest) -> Result<()> {
        for (form, task) in &mut self.tasks {
            let count = task.outline(Some(cursor)).expect("it was outlined").unit_count;
            let own = units.start..units.end.min(count);
            if !own.is_empty() && !harvest.is_abandoned() {
                harvest.take_form(*form);
                task.search(cursor, own, harvest)?;
            }
            units = units.start.saturating_sub(count)..units.end.saturating_sub(count);
        }
        Ok(())
    }

    fn confirm(&self, candidates: &[Candidate]) -> Result<Vec<Hit>> {
        let mut hits = vec![None; candidates.len()];
        for (form, task) in &self.tasks {
            let split = candidates.iter().map(Candidate::form_apart).enumerate();
            let (places, own): (Vec<_>, Vec<_>) = split
                .filter(|(_, (of, _))| of == form)
                .map(|(place, (_, own))| (place, own))
                .unzip();
            for (place, hit) in places.into_iter().zip(task.confirm(&own)?) {
                hits[place] = Some(Hit { form: Some(*form), ..hit });
            }
        }
        match hits.into_iter().collect() {
            Some(hits) => Ok(hits),
            None => refuse!("the checkpoint holds a hit of a form that this pattern does not have"),
        }
    }

    fn cpu_seconds(&self, estimate: Estimate, rows: u64) -> f64 {
        self.tasks.iter().map(|(_, task)| task.cpu_seconds(estimate, rows)).sum()
    }

    #[cfg(test)]
    fn describe(&self, cursor: Cursor) -> (u64, Box<dyn Fn(u64) -> String + '_>) {
        let parts: Vec<_> = self.tasks.iter().map(|(_, task)| task.describe(cursor)).collect();
        let count = parts.iter().map(|part| part.0).sum();
        let unit = move |mut index: u64| {
            let mut parts = parts.iter();
            loop {
                let (count, unit) = parts.next().expect("the index is below the count");
                match index.checked_sub(*count) {
                    Some(later) => index = later,
                    None => return unit(index),
                }
            }
        };
        (count, Box::new(unit))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::job::Scene;
    use crate::{Area, Seeds, Shard};

    /// Stored checkpoints and shards mean something else if this changes, so it never may.
    #[test]
    fn layout_1_is_as_it_was_released() {
        let job = Job::world(1, "####\n#.#".parse().unwrap(), Area::whole_world());
        assert_eq!(
            crc32fast::hash(&job.and_then(Job::in_any_orientation).unwrap().digest()),
            0xEE3C_686D
        );
    }

    #[test]
    fn all_forms_have_the_same_stages() {
        for round in 0..6 {
            let pattern =
                Scene::new(round).pattern(9 + 11 * round as u32, 3 * round as usize + 1, 5);
            let (area, seeds) = (Area::whole_world(), Seeds::range(0, 99).unwrap());
            for job in [
                Job::hensel(pattern.clone(), area),
                Job::world(1, pattern.clone(), area),
                Job::fft(pattern, seeds, area, Some(1)),
            ] {
                let job = job.and_then(Job::in_any_orientation).unwrap();
                assert!(!job.with_shard(Shard::new(1, 3).unwrap()).unwrap().digest().is_empty());
            }
        }
    }
}
