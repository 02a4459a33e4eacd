//! Launches `cuda/cluster_seeds.cu`.

use std::sync::Arc;

use super::Survey;
use crate::algo::Engine;
use crate::error::Result;
use crate::gpu::memory::Buffer;
use crate::gpu::queue::QueueArgs;
use crate::gpu::{Gpu, Kernel, launch, mirror};
use crate::job::OnGpu;
use crate::questions::cluster::Batch;
use crate::questions::cluster::gpu::{ClusterArgs, GpuCluster, Launcher, PIECE_SIZE, THREADS};
use crate::slime::{Rect, Seeds};

mirror! {
    struct BatchArgs {
        rect: Rect,
        first_index: u64,
        seed_count: u32,
        slots: u32,
        bands: u32,
    }
}

impl From<&Batch> for BatchArgs {
    fn from(Batch { sweep, seeds }: &Batch) -> Self {
        let (seed_count, slots) =
            ((seeds.end - seeds.start) as u32, sweep.rect.width().div_ceil(4) + 4);
        let bands = (seed_count * slots - 4).div_ceil(THREADS - 4);
        Self { rect: sweep.rect, first_index: seeds.start, seed_count, slots, bands }
    }
}

struct ManySeeds {
    kernel: Kernel,
    /// A range needs none.
    list: Option<Buffer<i64>>,
    batches: Buffer<BatchArgs>,
}

impl Launcher for ManySeeds {
    fn launch(
        &mut self,
        gpu: &Gpu,
        job: ClusterArgs,
        batches: &[Batch],
        reports: QueueArgs,
    ) -> Result<()> {
        let batches: Vec<_> = batches.iter().map(BatchArgs::from).collect();
        let pieces = |batch: &BatchArgs| batch.bands * batch.rect.height().div_ceil(PIECE_SIZE.1);
        let grid = (batches.iter().map(pieces).max().unwrap_or(1), batches.len());
        let list = self.list.as_ref().map_or(0, |list| list.address);
        self.batches.replace(gpu, &batches)?;
        // SAFETY: there is a batch for each row of the grid, and a list has every seed that they name.
        unsafe {
            launch!(gpu, self.kernel, grid, THREADS; job, self.batches.address, list, reports)
        }
        .map(drop)
    }
}

impl OnGpu for Survey {
    fn on_gpu(self: Arc<Self>, gpu: Gpu) -> Result<Box<dyn Engine<Batch>>> {
        let [kernel] = gpu.load("cluster_seeds", ["in_seeds"])?;
        let list = self.cluster.seeds.as_ref().and_then(Seeds::listed);
        let list = list.map(|seeds| gpu.upload(seeds)).transpose()?;
        let launcher = ManySeeds { kernel, list, batches: gpu.allocate(0)? };
        Ok(Box::new(GpuCluster::new(Arc::clone(&self.cluster), gpu, launcher)?))
    }
}
