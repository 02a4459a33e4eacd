//! A pattern, or something near it, in many seeds. `docs/fft.md` has the reasoning.

#[cfg(desktop)]
pub(super) mod cases;
mod cpu;
#[cfg(desktop)]
mod gpu;
mod layout;
mod plan;
mod transform;

use std::sync::Arc;

use layout::{Layout, Patch};
use plan::Fft;
use transform::{Transform, Window};

use serde::{Deserialize, Serialize};

use crate::error::{Result, refuse};
use crate::formats::{Field, Heading, ResultTable, StoredJob, Terms};
use crate::game::{Area, Pattern, Seeds};
use crate::hits::Candidate;
use crate::run::odds::near_density;
use crate::run::{DynPlan, Estimate, Job, Query};

#[derive(Serialize, Deserialize)]
pub(super) struct FftTerms {
    seeds: String,
    pattern: String,
    mismatches: Option<u32>,
}

impl Terms for FftTerms {
    const COMMAND: &str = "fft";

    fn heading(&self, _: &StoredJob) -> Heading {
        let mut fields = vec![Field::CHUNK_X, Field::CHUNK_Z, Field::SEED];
        fields.extend(self.mismatches.map(|_| Field::score("mismatches")));
        let subject = vec![
            Heading::line("Seeds searched: ", Some(&self.seeds)),
            Heading::line("Pattern: ", Some(&self.pattern)),
            Heading::line("Mismatches allowed: ", self.mismatches),
        ];
        Heading { subject, fields, ..Heading::default() }
    }

    fn sort_key(&self, _: &Area, _: &[i64]) -> Option<Candidate> {
        None
    }
}

#[derive(Debug)]
struct NearMatches {
    seeds: Seeds,
    pattern: Pattern,
    mismatches: Option<u32>,
}

impl Job {
    /// Every position of `area` with `pattern`, in each of `seeds`, by convolution. With
    /// `mismatches`, that many cells may be wrong.
    pub fn fft(
        pattern: Pattern,
        seeds: Seeds,
        area: Area,
        mismatches: Option<u32>,
    ) -> Result<Self> {
        let cells = pattern.cells().len() as u32;
        if mismatches >= Some(cells) {
            refuse!("the pattern has {cells} cells, so that many mismatches would match anywhere");
        }
        let query = NearMatches { seeds: seeds.clone(), pattern: pattern.clone(), mismatches };
        Ok(Self {
            pattern: Some(pattern),
            is_endless: seeds.is_endless(),
            ..Self::new(query, area)
        })
    }
}

impl NearMatches {
    fn allowed(&self) -> u32 {
        self.mismatches.unwrap_or(0)
    }
}

impl Query for NearMatches {
    fn table(&self, job: StoredJob) -> ResultTable {
        let (seeds, pattern) = (self.seeds.to_string(), self.pattern.one_line());
        ResultTable::new(job, FftTerms { seeds, pattern, mismatches: self.mismatches })
    }

    fn estimate(&self, positions: f64) -> Estimate {
        let seeds = if self.seeds.is_endless() { f64::INFINITY } else { self.seeds.len() as f64 };
        let hits_per_position = near_density(&self.pattern, self.allowed());
        Estimate { hits_per_position, positions: positions * seeds }
    }

    fn plan(&self, job: &Job, counting: bool) -> Result<Box<dyn DynPlan>> {
        let (seeds, pattern, allowed) = (self.seeds.clone(), self.pattern.clone(), self.allowed());
        let rule = job.rule.java()?;
        let layout = Layout::new(job, &seeds, &pattern, allowed, counting);
        job.planned(Fft { rule, pattern, allowed, seeds, area: job.area, layout })
    }

    #[cfg(desktop)]
    fn naive(&self, job: &Job) -> Result<Vec<crate::Hit>> {
        use rayon::prelude::*;

        use crate::Hit;

        let rule = job.rule.java()?;
        let seeds = (0..self.seeds.len()).map(|index| self.seeds.get(rule, index));
        let all: Vec<_> = seeds.flat_map(|seed| job.every_position(seed)).collect();
        let scored =
            |hit: Hit| Hit { score: self.pattern.mismatches(job.rule, hit.seed, hit.chunk), ..hit };
        Ok(all.into_par_iter().map(scored).filter(|hit| hit.score <= self.allowed()).collect())
    }

    fn with_pattern(&self, pattern: Pattern) -> Option<Arc<dyn Query>> {
        Some(Arc::new(Self { pattern, seeds: self.seeds.clone(), ..*self }))
    }
}
