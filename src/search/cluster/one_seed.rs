//! Launches `cuda/cluster.cu`, on the sweeps of one world that make up no [wide band](super::wide).

use std::sync::Arc;

use super::gpu::{ClusterArgs, GpuCluster, Launcher, PIECE_HEIGHT, PIECE_WIDTH, THREADS};
use super::wide::{LEAST_BAND, Wide};
use super::{Batch, Cluster, Sweep};
use crate::backend::gpu::memory::Buffer;
use crate::backend::gpu::queue::QueueArgs;
use crate::backend::gpu::{BEDROCK_ALIGNMENT, Gpu, Kernel, launch};
use crate::error::Result;
use crate::game::{Edition, Rect, Rule};
use crate::run::Engine;

struct OneSeed {
    kernel: Kernel,
    rects: Buffer<Rect>,
    wide: Option<Wide>,
}

impl Launcher for OneSeed {
    fn launch(
        &mut self,
        gpu: &Gpu,
        job: ClusterArgs,
        batches: &[Batch],
        reports: QueueArgs,
    ) -> Result<()> {
        let mut rects: Vec<_> = batches.iter().map(|batch| batch.sweep.rect).collect();
        if let Some(wide) = &mut self.wide {
            rects = wide.launch(gpu, job, &rects, reports)?;
        }
        let aligned =
            |rect: &Rect| Rect { min: rect.min.offset(0, 1 - BEDROCK_ALIGNMENT), ..*rect };
        let pieces = rects.iter().map(|rect| aligned(rect).tile_count(PIECE_WIDTH, PIECE_HEIGHT));
        let Some(pieces) = pieces.max() else { return Ok(()) };
        self.rects.replace(gpu, &rects)?;
        // SAFETY: there is a rectangle for each row of the grid, and a whole table of masks.
        unsafe {
            launch!(gpu, self.kernel, (pieces, rects.len()), THREADS; job, self.rects.pointer, reports)
        }
        .map(drop)
    }
}

pub(super) fn engine(plan: Arc<Cluster>, gpu: Gpu) -> Result<Box<dyn Engine<Sweep>>> {
    let (world, centers) = (plan.world(0), plan.area.rect());
    let name = if world.rule == Rule::BEDROCK { "in_bedrock" } else { "in_java" };
    let [kernel] = gpu.load("cluster", [name])?;
    let wide = match world.rule.0 {
        Edition::Java(rule) if centers.width() >= LEAST_BAND => {
            Some(Wide::new(&gpu, rule, world.seed, centers)?)
        }
        _ => None,
    };
    let launcher = OneSeed { kernel, rects: gpu.allocate(0)?, wide };
    Ok(Box::new(GpuCluster::new(plan, gpu, launcher)?))
}
