//! Checks of every back end against the naive code and known answers.

mod known;
mod planted;

use std::ops::ControlFlow;
use std::sync::OnceLock;

use crate::algo::naive;
use crate::cpu::{self, LEVEL_NAMES};
use crate::error::{Error, Result, refuse};
use crate::gpu::{self, Gpu};
use crate::job::{Hit, Job};
use crate::search::{Event, Hardware, Search};

const SEARCHES: [&str; 4] = ["hensel", "world", "fft", "cluster"];

/// A check that does not depend on the hardware.
type PlainCheck = fn() -> Result<usize>;
const OTHERS: [(&str, PlainCheck); 2] = [("refine", known::refine), ("crack", planted::crack)];

/// One command, checked on one back end.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Check {
    /// The command.
    pub command: &'static str,
    /// The GPU, or the CPU's vector level.
    pub backend: String,
    /// How it went.
    pub outcome: Outcome,
}

/// How a check went.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// This many cases gave the right answer.
    Passed(usize),
    /// Why a case did not.
    Failed(String),
    /// Why this machine cannot run it.
    Skipped(String),
}

impl From<Result<usize>> for Outcome {
    fn from(result: Result<usize>) -> Self {
        result.map_or_else(|error| Self::Failed(error.to_string()), Self::Passed)
    }
}

/// Checks one command, or all, at every vector level and on GPU number `device`.
pub fn selftest(command: Option<&str>, device: usize, report: impl FnMut(Check)) -> Result<()> {
    selftest_observed(command, device, report, |_| {})
}

/// As [`selftest`], and tells `observer` what each wait is for.
pub fn selftest_observed(
    command: Option<&str>,
    device: usize,
    mut report: impl FnMut(Check),
    mut observer: impl FnMut(Event),
) -> Result<()> {
    let is_wanted = |name: &str| command.is_none_or(|command| command == name);
    if !SEARCHES.into_iter().chain(OTHERS.map(|(name, _)| name)).any(is_wanted) {
        refuse!("{} has no self-test", command.unwrap_or_default());
    }
    let gpu = OnceLock::new();
    for command in SEARCHES.into_iter().filter(|name| is_wanted(name)) {
        observer(Event::Note(&format!("Checking {command}, first by the naive code")));
        let cases = Cases::new(command, 0..4);
        for &name in LEVEL_NAMES {
            let outcome =
                match cpu::levels().into_iter().find(|&level| cpu::level_name(level) == name) {
                    Some(level) => cases.check(&Hardware::Cpu(level)).into(),
                    None => Outcome::Skipped("this processor or build does not have it".into()),
                };
            report(Check { command, backend: format!("CPU {name}"), outcome });
        }
        let needs = if command == "fft" { gpu::check_cufft() } else { Ok(()) };
        let (backend, outcome) = match (gpu.get_or_init(|| Gpu::open(device)), &needs) {
            (Err(why), _) | (_, Err(why)) => ("GPU".into(), Outcome::Skipped(why.to_string())),
            (Ok(gpu), _) => (gpu.name.clone(), cases.check(&Hardware::Gpu(gpu.clone())).into()),
        };
        report(Check { command, backend, outcome });
    }
    for (command, check) in OTHERS.into_iter().filter(|(name, _)| is_wanted(name)) {
        observer(Event::Note(&format!("Checking {command}")));
        report(Check { command, backend: "CPU".into(), outcome: check().into() });
    }
    Ok(())
}

/// A search's cases, with the naive answers worked out once.
struct Cases {
    command: &'static str,
    planted: Vec<(Job, Vec<Hit>)>,
    copies: Vec<planted::Copies>,
}

impl Cases {
    fn new(command: &'static str, rounds: std::ops::Range<u64>) -> Self {
        let jobs = rounds.clone().map(|round| planted::job(command, round));
        Self {
            command,
            planted: jobs.map(|job| (job.clone(), naive::search(&job))).collect(),
            copies: rounds.filter(|_| command == "hensel").map(planted::Copies::new).collect(),
        }
    }

    /// The number of cases, if all pass.
    fn check(&self, hardware: &Hardware) -> Result<usize> {
        let cramped = match hardware {
            Hardware::Gpu(gpu) => Hardware::Gpu(gpu.cramped()),
            Hardware::Cpu(_) => hardware.clone(),
        };
        for (job, expected) in &self.planted {
            ensure(
                list(job, hardware, None, u64::MAX)? == *expected,
                "the hits differ from the naive ones",
                job,
            )?;
            ensure(
                count(job, &cramped)? == expected.len() as u64,
                "the count differs from the naive one",
                job,
            )?;
            let squeezed = list(job, &cramped, Some(expected.len() / 2 + 1), u64::MAX)?;
            ensure(squeezed == *expected, "hits are lost when buffers fill", job)?;
        }
        self.copies.iter().try_for_each(|case| case.check(hardware))?;
        Ok(self.planted.len() + self.copies.len() + known::check(self.command, hardware)?)
    }
}

fn list(job: &Job, hardware: &Hardware, capacity: Option<usize>, limit: u64) -> Result<Vec<Hit>> {
    let mut hits = Vec::new();
    Search::new(job).on(hardware.clone(), capacity).limit(limit).for_each(|hit| {
        hits.push(hit);
        ControlFlow::Continue(())
    })?;
    Ok(hits)
}

fn count(job: &Job, hardware: &Hardware) -> Result<u64> {
    Ok(Search::new(job).on(hardware.clone(), None).count()?.hits)
}

fn ensure(holds: bool, problem: &str, job: &Job) -> Result<()> {
    let pattern = job.pattern().map(|pattern| pattern.one_line()).unwrap_or_default();
    holds
        .then_some(())
        .ok_or_else(|| Error::Failed(format!("{problem}, in {} for {pattern:.80}", job.area)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::job::Shard;

    #[test]
    fn every_vector_level_equals_the_naive_search() {
        for command in SEARCHES {
            let cases = Cases::new(command, 4..12);
            for level in cpu::levels() {
                cases.check(&Hardware::Cpu(level)).unwrap();
            }
        }
    }

    #[test]
    #[ignore = "needs a GPU"]
    fn the_gpu_equals_the_naive_search() {
        let gpu = Hardware::Gpu(Gpu::open(0).unwrap());
        for command in SEARCHES {
            Cases::new(command, 4..36).check(&gpu).unwrap();
        }
    }

    #[test]
    fn shards_hold_each_hit_once_and_count_what_they_list() {
        let cpu = Hardware::Cpu(cpu::levels()[0]);
        for (command, round) in
            SEARCHES.into_iter().flat_map(|command| (20..28).map(move |round| (command, round)))
        {
            let (job, shards) = (planted::job(command, round), 2 + round as u32 % 5);
            let mut joined = Vec::new();
            for index in 0..shards {
                let shard = job.clone().with_shard(Shard::new(index, shards).unwrap()).unwrap();
                let hits = list(&shard, &cpu, None, u64::MAX).unwrap();
                assert_eq!(count(&shard, &cpu).unwrap(), hits.len() as u64);
                joined.extend(hits);
            }
            let mut whole = list(&job, &cpu, None, u64::MAX).unwrap();
            // Each shard has its own best sites, of which the whole job keeps the best.
            joined.retain(|hit| job.top().is_none() || whole.contains(hit));
            let order = |hit: &Hit| (hit.seed, hit.chunk.x, hit.chunk.z);
            joined.sort_by_key(order);
            whole.sort_by_key(order);
            assert_eq!(joined, whole, "{command} {round}");
        }
    }
}
