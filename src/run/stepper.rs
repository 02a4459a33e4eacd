//! A search that its caller moves on, for where there is no clock or thread to spare.

use fearless_simd::Level;

use super::steps::{Phase, Run, capacity};
use super::{Ending, Job, Progress};
use crate::backend::Hardware;
use crate::error::Result;
use crate::hits::Hit;

/// Rows in a step: few enough for the costliest, which take milliseconds to confirm.
const ROWS: usize = 64;

/// A job on the CPU, a few hundredths of a second at a time. It gives the same hits as a `Search`.
///
/// ```
/// use slimefind::{Area, ChunkPos, Job, Pattern, Step, Stepper};
///
/// let job = Job::world(12345, Pattern::solid(3, 3)?, Area::around(ChunkPos::new(0, 0), 9000)?)?;
/// let (mut stepper, mut hits) = (Stepper::new(&job, 1)?, Vec::new());
/// while let Step::Hits(more) = stepper.step()? {
///     hits.extend(more);
/// }
/// assert_eq!(hits[0].chunk, ChunkPos::new(7918, 6680));
/// # Ok::<(), slimefind::Error>(())
/// ```
pub struct Stepper {
    run: Run,
    /// Whether it has given the rows that waited for the end.
    has_ended: bool,
}

/// What a step gave.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// The next hits in order, which are often none.
    Hits(Vec<Hit>),
    /// There are no more steps.
    Ended(Ending),
}

impl Stepper {
    /// A search for the first `limit` hits of `job`.
    pub fn new(job: &Job, limit: u64) -> Result<Self> {
        let run = Run::new(job, job.start(), limit, Some(capacity(job)))?;
        run.plan.start(Hardware::Cpu(Level::new()))?;
        Ok(Self { run, has_ended: false })
    }

    /// Does a little more of it.
    pub fn step(&mut self) -> Result<Step> {
        Ok(match self.run.phase() {
            Ok(Phase::Search) => self.run.search(1, None, None).map(|_| Step::Hits(Vec::new()))?,
            Ok(Phase::Deliver) => Step::Hits(self.run.deliver(ROWS)?),
            Err(ending) if self.has_ended => Step::Ended(ending),
            Err(_) => {
                self.has_ended = true;
                Step::Hits(self.run.provisional()?.0)
            }
        })
    }

    /// How far it has come.
    pub fn progress(&self) -> Progress {
        self.run.progress()
    }
}
