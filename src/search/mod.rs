//! Running jobs: the choice of back end, and the one driver behind every search.

mod backend;
mod control;
mod crack;
mod devices;
mod driver;
mod refine;
mod run;
mod sink;

use std::io::Write;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use fearless_simd::Level;

pub use control::{Event, Progress};
pub use crack::{Cracked, Fit, crack};
pub(crate) use devices::Hardware;
pub use devices::{Backend, Device, devices, kernel_target};
pub use refine::{Refine, Refined};

use crate::algo::cluster::Cluster;
use crate::algo::fft::Fft;
use crate::algo::hensel::Hensel;
use crate::algo::world::World;
use crate::algo::{Engine, Plan};
use crate::cpu::{CpuCluster, CpuFft, CpuHensel, CpuWorld};
use crate::error::{Result, refuse};
use crate::files::{Format, Record, State, Store, open_device};
use crate::gpu::{Gpu, GpuCluster, GpuFft, GpuHensel, GpuWorld};
use crate::job::{Hit, Job, Query};
use backend::{Engines, Wish};
use control::Control;
use driver::Driver;
use run::Run;
use sink::{Calls, Saved, Sink, Streamed};

/// The rows after which a search stops, unless it is given another limit.
const DEFAULT_LIMIT: u64 = 100_000_000;
/// Hits that a stage may hold in memory, at 32 bytes each.
const CAPACITY: usize = 1 << 21;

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
    wish: Wish,
    limit: Option<u64>,
    flush: Duration,
    control: Control<'a>,
    capacity: usize,
}

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The job is done.
    Complete,
    /// The limit was reached, so more hits may exist.
    Limit,
    /// It was asked to stop.
    Stopped,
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
    /// Positions searched in this run.
    pub positions: f64,
    /// The time that took, without starting the back end.
    pub elapsed: Duration,
}

impl<'a> Search<'a> {
    /// A search on whichever back end will finish first, with every core.
    pub fn new(job: &'a Job) -> Self {
        Self {
            job,
            wish: Wish::default(),
            limit: None,
            flush: Duration::from_secs(10),
            control: Control::default(),
            capacity: CAPACITY,
        }
    }

    /// Chooses the back end.
    pub fn backend(self, backend: Backend) -> Self {
        Self { wish: Wish { backend, ..self.wish }, ..self }
    }

    /// Chooses among several GPUs, counting from 0.
    pub fn device(self, device: usize) -> Self {
        Self { wish: Wish { device, ..self.wish }, ..self }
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
        let wish = Wish { hardware: Some(hardware), ..self.wish };
        Self { wish, capacity: capacity.unwrap_or(CAPACITY), ..self }
    }

    /// Passes each hit to `each`, in order, until it breaks.
    pub fn for_each(mut self, each: impl FnMut(Hit) -> ControlFlow<()>) -> Result<Summary> {
        self.prepare()?;
        self.run(None, Some(&mut Calls(each)))
    }

    /// Counts the hits, with no limit. That can be far quicker than listing them.
    pub fn count(self) -> Result<Summary> {
        if self.job.is_endless() {
            refuse!("an endless run of seeds cannot be counted: give a range A..B or a file");
        }
        let mut search = self.limit(u64::MAX);
        if search.job.top().is_some() {
            return search.for_each(|_| ControlFlow::Continue(()));
        }
        search.prepare()?;
        search.run(None, None)
    }

    /// Writes the hits to a stream.
    pub fn write_to(mut self, out: impl Write, format: Format) -> Result<Summary> {
        self.prepare()?;
        let mut sink = Streamed::new(out, &Record::new(self.job, format))?;
        self.run(None, Some(&mut sink))
    }

    /// Writes the hits to a file, with a checkpoint beside it, or goes on from that checkpoint.
    /// A file that holds anything else is moved aside. A device or a pipe gets no checkpoint.
    pub fn save(mut self, path: impl AsRef<Path>, format: Format) -> Result<Summary> {
        let path = path.as_ref();
        if let Some(device) = open_device(path)? {
            return self.write_to(device, format);
        }
        self.prepare()?;
        let record = Record::new(self.job, format);
        let (store, state) =
            Store::open(path, record.clone(), self.fresh(), |note| self.control.note(note))?;
        if state.finished {
            self.control.note(&format!("This search is already finished, in {}", path.display()));
        } else if state.has_begun() {
            self.control.note(&format!("Resuming from the checkpoint of {}", path.display()));
        }
        self.run(Some(state), Some(&mut Saved::new(store, &record)))
    }

    fn fresh(&self) -> State {
        State { any_order: self.job.any_order, ..State::default() }
    }

    /// Fails for what can be known before any file is touched.
    fn prepare(&mut self) -> Result<()> {
        let too_many = match self.job.query {
            Query::Hensel { .. } => {
                Some((self.job.estimate().hits_per_position, "at each position"))
            }
            Query::World { .. } => Some((self.job.estimate().hits(), "in this area")),
            _ => None,
        };
        if let Some((hits, place)) =
            too_many.filter(|&(hits, _)| self.limit.is_none() && hits > DEFAULT_LIMIT as f64)
        {
            refuse!(
                "this pattern would give about {hits:.0e} rows {place}. Set a --limit, ask for the --count, or use more # cells"
            );
        }
        if self.wish.backend == Backend::Cuda && self.wish.hardware.is_none() {
            self.wish.hardware = Some(Hardware::Gpu(Gpu::open(self.wish.device)?));
        }
        Ok(())
    }

    /// Without a sink, the hits are counted.
    fn run(self, state: Option<State>, sink: Option<&mut dyn Sink>) -> Result<Summary> {
        let state = state.unwrap_or_else(|| self.fresh());
        let (job, counting) =
            (&Job { any_order: state.any_order, ..self.job.clone() }, sink.is_none());
        macro_rules! drive {
            ($plan:expr, $cpu:ident, $gpu:ident) => {{
                let plan = &$plan;
                self.drive(
                    plan,
                    state,
                    sink,
                    |level| $cpu::new(plan, level),
                    |gpu| $gpu::new(plan, gpu),
                )
            }};
        }
        match job.query {
            Query::Hensel { ref pattern } => {
                drive!(Hensel::new(job, pattern, counting), CpuHensel, GpuHensel)
            }
            Query::World { seed, ref pattern } => {
                drive!(World::new(job, seed, pattern, counting), CpuWorld, GpuWorld)
            }
            Query::Fft { ref seeds, ref pattern, mismatches } => {
                drive!(
                    Fft::new(job, seeds, pattern, mismatches.unwrap_or(0), counting),
                    CpuFft,
                    GpuFft
                )
            }
            Query::Cluster { seed, goal, ring } => {
                drive!(Cluster::new(job, seed, goal, ring, counting), CpuCluster, GpuCluster)
            }
        }
    }

    fn drive<'p, P: Plan, C: Engine<P::Unit> + 'p, G: Engine<P::Unit> + 'p>(
        self,
        plan: &'p P,
        state: State,
        sink: Option<&mut dyn Sink>,
        on_cpu: impl FnOnce(Level) -> C,
        on_gpu: impl FnOnce(Gpu) -> Result<G> + 'p,
    ) -> Result<Summary>
    where
        'a: 'p,
    {
        let Self { job, mut wish, limit, flush, mut control, capacity } = self;
        let (pool, limit) = (control.pool()?, limit.unwrap_or(DEFAULT_LIMIT));
        if state.finished {
            wish.hardware = Some(Hardware::Cpu(Level::new()));
        }
        let (engines, note) = Engines::start(
            wish,
            (backend::cpu_seconds(plan, job, limit), pool.current_num_threads()),
            |level| Box::new(on_cpu(level)),
            Box::new(|gpu| Ok(Box::new(on_gpu(gpu)?))),
        )?;
        if !state.finished {
            control.note(&note);
        }
        let (capacity, stop) = (sink.is_some().then_some(capacity), control.stop);
        let (run, total) =
            (Run { plan, job, state, limit, capacity, stop }, job.estimate().positions);
        Driver { run, engines, flush, total, control, pool }
            .drive(sink.unwrap_or(&mut Calls(|_| ControlFlow::Continue(()))))
    }
}
