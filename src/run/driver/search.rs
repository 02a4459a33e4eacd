//! `Search`: a job, and the way to run it.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::choice::Choice;
use super::control::Control;
use super::drive::drive;
use super::sink::{Calls, Streamed};
use crate::backend::gpu::Gpu;
use crate::backend::{Backend, Hardware};
use crate::error::{Result, printable, refuse};
use crate::formats::disk::{Checkpoint, Store, open_device};
use crate::formats::{Format, State};
use crate::hits::Hit;
use crate::run::steps::{Run, capacity};
use crate::run::{Ending, Event, Job};

/// The rows after which a search stops, unless it is given another limit.
const DEFAULT_LIMIT: u64 = 100_000_000;

/// A job and the way to run it. The hits and their order depend on the job alone.
///
/// ```
/// use slimefind::{Area, ChunkPos, Job, Pattern, Search};
///
/// let job = Job::world(12345, Pattern::solid(3, 3)?, Area::around(ChunkPos::new(0, 0), 10_000)?)?;
/// let summary = Search::new(&job).limit(1).write_to(std::io::stdout(), Default::default())?;
/// assert_eq!(summary.best[0].chunk, ChunkPos::new(7918, 6680));
/// # Ok::<(), slimefind::Error>(())
/// ```
#[must_use]
pub struct Search<'a> {
    job: &'a Job,
    pub(super) choice: Choice,
    limit: Option<u64>,
    pub(super) flush: Duration,
    pub(super) control: Control<'a>,
    capacity: usize,
}

/// What a search did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// Why it ended.
    pub ending: Ending,
    /// Hits written or counted, those of earlier runs included.
    pub hits: u64,
    /// Hits that were found but not yet written, because nearer ones may still come.
    pub waiting: u64,
    /// The first ten hits, unless they were only counted.
    pub best: Vec<Hit>,
    /// Likewise, the first hit at each of the first ten positions that have any.
    pub places: Vec<Hit>,
    /// Positions searched in this run.
    pub positions: f64,
    /// The time that took, without starting the back end.
    pub elapsed: Duration,
}

impl Job {
    /// Whether version 0.1 began this job in the file `results`, and in which format. It had
    /// other defaults, which a caller needs to know to go on from there.
    pub fn begun_by_0_1(&self, results: impl AsRef<Path>) -> Option<Format> {
        let Checkpoint { job, progress, .. } = Checkpoint::find(results.as_ref())?;
        (progress.is_from_0_1 && job == self.table(job.format).job).then_some(job.format)
    }
}

impl<'a> Search<'a> {
    /// A search on whichever back end will finish first, with every core.
    pub fn new(job: &'a Job) -> Self {
        Self {
            job,
            choice: Choice::default(),
            limit: None,
            flush: Duration::from_secs(10),
            control: Control::default(),
            capacity: capacity(job),
        }
    }

    /// Chooses the back end.
    pub fn backend(self, backend: Backend) -> Self {
        Self { choice: Choice { backend, ..self.choice }, ..self }
    }

    /// Chooses among several GPUs, counting from 0.
    pub fn device(self, device: usize) -> Self {
        Self { choice: Choice { device, ..self.choice }, ..self }
    }

    /// Sets the number of CPU threads; 0 is one for each core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.control.threads = threads;
        self
    }

    /// Stops after the first `rows` hits. Without a limit, a search stops after 10^8, and is
    /// refused if it would find that many at one position or in one seed.
    pub fn limit(self, rows: u64) -> Self {
        Self { limit: Some(rows), ..self }
    }

    /// Ends the search after about this long. Without it, a hunt that goes best first never ends.
    pub fn time_limit(mut self, time: Duration) -> Self {
        self.control.time = time;
        self
    }

    /// Sets how often [`Self::save`] writes a checkpoint. The default is 10 seconds.
    pub fn flush_every(self, flush: Duration) -> Self {
        Self { flush, ..self }
    }

    /// Ends the search soon after `flag` is set.
    pub fn stop_on(mut self, flag: &'a AtomicBool) -> Self {
        self.control.stop = Some(flag);
        self
    }

    /// Tells `observer` how the search is going.
    pub fn observe(mut self, observer: impl FnMut(Event) + 'a) -> Self {
        self.control.observer = Box::new(observer);
        self
    }

    /// Runs on just this hardware, with room for `capacity` hits at a time.
    pub(crate) fn on(self, hardware: Hardware, capacity: Option<usize>) -> Self {
        let choice = Choice { hardware: Some(hardware), ..self.choice };
        Self { choice, capacity: capacity.unwrap_or(self.capacity), ..self }
    }

    /// Passes each hit to `each`, in order, until it breaks.
    pub fn for_each(mut self, each: impl FnMut(Hit) -> ControlFlow<()>) -> Result<Summary> {
        let run = self.prepare(true)?;
        drive(self, run, &mut Calls(each))
    }

    /// Counts the hits, with no limit. That can be far quicker than listing them.
    pub fn count(self) -> Result<Summary> {
        if self.job.is_endless {
            refuse!(EndlessSeeds: "an endless run of seeds cannot be counted");
        }
        let mut search = self.limit(u64::MAX);
        // Which sites are the best can only be told by listing them.
        let run = search.prepare(search.job.top.is_some())?;
        drive(search, run, &mut Calls(|_| ControlFlow::Continue(())))
    }

    /// Writes the hits to a stream.
    pub fn write_to(mut self, out: impl Write, format: Format) -> Result<Summary> {
        let run = self.prepare(true)?;
        let mut sink = Streamed::new(out, self.job.table(format))?;
        drive(self, run, &mut sink)
    }

    /// Writes the hits to a file, with a checkpoint beside it, or goes on from that checkpoint.
    /// A file that holds anything else is moved aside. A device or a pipe gets no checkpoint.
    pub fn save(mut self, path: impl AsRef<Path>, format: Format) -> Result<Summary> {
        let path = path.as_ref();
        if let Some(device) = open_device(path)? {
            return self.write_to(device, format);
        }
        let (mut run, table) = (self.prepare(true)?, self.job.table(format));
        let (newest, warn) = (self.job.newest_layout, |moved: &str| self.control.warn(moved));
        let (mut store, state) = Store::open(path, table, run.state.clone(), newest, warn)?;
        if state.finished {
            self.control.note(&format!("This search is already finished, in {}", printable(path)));
        } else if state.has_begun() {
            self.control.note(&format!("Resuming from the checkpoint of {}", printable(path)));
        }
        // A search keeps the order, the layout and the rules that it began with.
        let begun = |state: &State| (state.any_order, state.layout, state.is_from_0_1);
        if begun(&state) == begun(&run.state) {
            run.state = state;
        } else {
            run = Run::new(self.job, state, run.limit, Some(self.capacity))?;
        }
        drive(self, run, &mut store)
    }

    /// A run from the start. It fails for all that can be known before any file is touched.
    fn prepare(&mut self, listing: bool) -> Result<Run> {
        let (job, limit) = (self.job, self.limit.unwrap_or(DEFAULT_LIMIT));
        let run = Run::new(job, job.start(), limit, listing.then_some(self.capacity))?;
        let least = job.query.least_rows(run.estimate).filter(|_| self.limit.is_none());
        if let Some((hits, place)) = least.filter(|&(hits, _)| hits > DEFAULT_LIMIT as f64) {
            refuse!(TooManyRows: "this search would give about {hits:.0e} rows {place}, too many without a limit");
        }
        if self.choice.backend == Backend::Cuda && self.choice.hardware.is_none() {
            self.choice.hardware = Some(Hardware::Gpu(Gpu::open(self.choice.device)?));
        }
        Ok(run)
    }
}
