//! The choice between the CPU and the GPU.

use std::time::Duration;

use fearless_simd::Level;

use crate::backend::gpu::Gpu;
use crate::backend::{Backend, Hardware};
use crate::error::Result;
use crate::run::steps::Run;
use crate::run::{Event, Wait};
use crate::simd;

/// About what it takes to start CUDA and load the kernels.
const GPU_START: Duration = Duration::from_millis(700);

/// The CPU threads that one of a GPU's multiprocessors is worth, roughly.
const THREADS_PER_PROCESSOR: f64 = 4.0;
const LONG_WAIT: Duration = Duration::from_secs(15);

/// What a caller has asked for, and then what is left open.
#[derive(Default)]
pub(super) struct Choice {
    pub backend: Backend,
    pub device: usize,
    /// Set if it is certain from the start.
    pub hardware: Option<Hardware>,
    /// Of the GPU in use.
    pub processors: Option<u32>,
}

impl Choice {
    /// Starts a run on some hardware, and says which.
    pub fn start(&mut self, run: &mut Run, threads: usize) -> Result<String> {
        let seconds = run.plan.cpu_seconds(run.estimate, run.limit) / threads as f64;
        let backend = std::mem::replace(&mut self.backend, Backend::Cpu);
        let (level, why) = match self.hardware.take() {
            Some(Hardware::Gpu(gpu)) => return self.on_gpu(run, gpu),
            Some(Hardware::Cpu(level)) => (level, String::new()),
            None if backend == Backend::Cpu => (Level::new(), String::new()),
            None if seconds > GPU_START.as_secs_f64() => match self.try_gpu(run) {
                Err(why) => (Level::new(), format!(". {why}")),
                started => return started,
            },
            None => {
                self.backend = Backend::Auto;
                (Level::new(), ", as the search looks short".into())
            }
        };
        run.plan.start(Hardware::Cpu(level))?;
        let (name, plural) = (simd::level_name(level), if threads == 1 { "" } else { "s" });
        Ok(format!("Using the CPU ({name}, {threads} thread{plural}){why}"))
    }

    /// Moves a run to the GPU if it has outlasted the guess that it is short, and says so.
    pub fn review(&mut self, run: &mut Run, elapsed: Duration) -> Option<String> {
        (self.backend == Backend::Auto && elapsed > GPU_START).then(|| {
            self.backend = Backend::Cpu;
            match self.try_gpu(run) {
                Ok(note) => format!("{note}, as the search is longer than it looked"),
                Err(why) => format!("Staying on the CPU. {why}"),
            }
        })
    }

    /// What to tell of a run that has just been started, if it will show nothing for long.
    pub fn long_wait(&self, run: &Run, threads: usize) -> Option<Event<'static>> {
        let Wait { cpu_seconds, is_for_a_hit } =
            run.plan.first_wait().filter(|_| !run.state.has_begun())?;
        let on_gpu = self.processors.map(|count| f64::from(count) * THREADS_PER_PROCESSOR);
        let (speed, is_on_cpu) = (on_gpu.unwrap_or(threads as f64), on_gpu.is_none());
        let time = Duration::try_from_secs_f64(cpu_seconds / speed).ok()?;
        (time > LONG_WAIT).then_some(Event::LongWait { time, is_for_a_hit, is_on_cpu })
    }

    fn try_gpu(&mut self, run: &mut Run) -> Result<String> {
        self.on_gpu(run, Gpu::open(self.device)?)
    }

    fn on_gpu(&mut self, run: &mut Run, gpu: Gpu) -> Result<String> {
        let (note, processors) = (format!("Using {}", gpu.name), gpu.processors);
        run.plan.start(Hardware::Gpu(gpu))?;
        self.processors = Some(processors);
        Ok(note)
    }
}
