//! The choice between the CPU and the GPU.

use std::time::Duration;

use fearless_simd::Level;

use super::control::Control;
use super::{Backend, Hardware};
use crate::algo::{Engine, Plan};
use crate::cpu;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::job::Job;

/// About what it takes to start CUDA and load the kernels.
const GPU_START: Duration = Duration::from_millis(700);

type Boxed<'a, Unit> = Box<dyn Engine<Unit> + 'a>;
type OnGpu<'a, Unit> = Box<dyn FnOnce(Gpu) -> Result<Boxed<'a, Unit>> + 'a>;

/// What a caller has asked for.
#[derive(Default)]
pub(super) struct Wish {
    pub backend: Backend,
    pub device: usize,
    /// Set once the back end is certain.
    pub hardware: Option<Hardware>,
}

/// The engine in use. A guess can be wrong, so one that began on the CPU may move to the GPU.
pub(super) struct Engines<'a, Unit> {
    current: Boxed<'a, Unit>,
    untried: Option<(usize, OnGpu<'a, Unit>)>,
}

impl<'a, Unit> Engines<'a, Unit> {
    /// Starts an engine for work that would take one CPU thread `seconds`, and says which.
    pub fn start(
        wish: Wish,
        (seconds, threads): (f64, usize),
        on_cpu: impl FnOnce(Level) -> Boxed<'a, Unit>,
        on_gpu: OnGpu<'a, Unit>,
    ) -> Result<(Self, String)> {
        let (level, why, untried) = match wish.hardware {
            Some(Hardware::Gpu(gpu)) => return Self::on(gpu, on_gpu),
            Some(Hardware::Cpu(level)) => (level, String::new(), None),
            None if wish.backend == Backend::Cpu => (Level::new(), String::new(), None),
            None if seconds / threads as f64 > GPU_START.as_secs_f64() => {
                match Gpu::open(wish.device).and_then(|gpu| Self::on(gpu, on_gpu)) {
                    Err(why) => (Level::new(), format!(". {why}"), None),
                    started => return started,
                }
            }
            None => {
                (Level::new(), ", as the search looks short".into(), Some((wish.device, on_gpu)))
            }
        };
        let (name, plural) = (cpu::level_name(level), if threads == 1 { "" } else { "s" });
        let note = format!("Using the CPU ({name}, {threads} thread{plural}){why}");
        Ok((Self { current: on_cpu(level), untried }, note))
    }

    fn on(gpu: Gpu, on_gpu: OnGpu<'a, Unit>) -> Result<(Self, String)> {
        let note = format!("Using {}", gpu.name);
        Ok((Self { current: on_gpu(gpu)?, untried: None }, note))
    }

    /// The engine for a search that has run for `elapsed`.
    pub fn after(
        &mut self,
        elapsed: Duration,
        control: &mut Control,
    ) -> &mut (dyn Engine<Unit> + 'a) {
        if let Some((device, on_gpu)) = self.untried.take_if(|_| elapsed > GPU_START) {
            match Gpu::open(device).and_then(|gpu| Self::on(gpu, on_gpu)) {
                Ok((engines, note)) => {
                    *self = engines;
                    control.note(&format!("{note}, as the search is longer than it looked"));
                }
                Err(why) => control.note(&format!("Staying on the CPU. {why}")),
            }
        }
        self.current.as_mut()
    }
}

/// A guess at one CPU thread's time until a job has given `rows`.
pub(super) fn cpu_seconds<P: Plan>(plan: &P, job: &Job, rows: u64) -> f64 {
    if job.is_endless() {
        return f64::INFINITY;
    }
    let (estimate, shards) = (job.estimate(), f64::from(job.shard.count));
    // No row comes before the end of the first stage, which may be the whole area.
    let first = plan.stage(plan.first()).map_or(0.0, |stage| stage.positions.end);
    let first = first / estimate.positions / if P::SHARDS_ITSELF { 1.0 } else { shards };
    let share = ((rows as f64 + P::CLUMP) / estimate.hits()).max(first).min(1.0);
    plan.cpu_seconds() * share / shards
}
