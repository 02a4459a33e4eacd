//! Launches `cuda/hensel_join.cu`.

use super::{Pass, late_seed};
use crate::backend::gpu::memory::{Buffer, Pointer};
use crate::backend::gpu::queue::{Queue, Report, in_parts};
use crate::backend::gpu::{Gpu, Kernel, launch, mirror};
use crate::error::Result;
use crate::game::Rect;
use crate::search::hensel::Solver;
use crate::search::hensel::join::{Join, Lines, Neighbour};
use crate::search::hensel::late::LateSeed;

const THREADS: u32 = 256;
/// Draws for each multiprocessor in a launch, which keeps it to about a tenth of a second.
const LAUNCH_DRAWS: f64 = 1e9;

mirror!(impl Neighbour { cells, offset });
mirror! {
    struct LinesArgs {
        neighbours: Pointer<Neighbour>,
        neighbour_count: u32,
        first: i32,
        last: i32,
        period: i32,
    }
}

pub(super) struct Launcher {
    /// By the axis of the first lines.
    kernels: [Kernel; 2],
    sums: Buffer<u64>,
}

impl Launcher {
    pub fn new(gpu: &Gpu, solver: &Solver) -> Result<Self> {
        let kernels = gpu.load("hensel_join", ["join_rows_first", "join_columns_first"])?;
        Ok(Self { kernels, sums: gpu.upload(&solver.late_sums.all())? })
    }

    pub fn late_seeds(
        &self,
        pass: &Pass,
        join: &Join,
        rect: Rect,
        reports: &mut Queue<Report>,
    ) -> Result<Vec<LateSeed>> {
        let (gpu, mut seeds) = (pass.gpu, Vec::new());
        let upload = |lines: &Lines| -> Result<_> {
            let (buffer, (first, last)) =
                (gpu.upload(&lines.neighbours)?, lines.coordinates(rect).into_inner());
            let neighbour_count = lines.neighbours.len() as u32;
            let period = lines.period(rect).unwrap_or(0);
            let neighbours = buffer.pointer;
            Ok((LinesArgs { neighbours, neighbour_count, first, last, period }, buffer))
        };
        let lines = join.lines(rect);
        let (kernel, first, second) =
            (&self.kernels[lines[0].axis as usize], upload(lines[0])?, upload(lines[1])?);
        let each = (LAUNCH_DRAWS / join.draws(rect) * self.sums.len() as f64).max(5.0) as usize;
        in_parts(self.sums.len(), each * gpu.processors as usize, pass.output, |part| {
            let (sums, queue) = (self.sums.pointer.offset(part.start), reports.emptied(gpu)?);
            // SAFETY: there is a sum for each block, and the lines give their neighbours' number.
            unsafe {
                launch!(gpu, kernel, (part.len(), 1), THREADS; pass.job, rect, first.0, second.0, sums, queue)
            }?;
            let found = reports.items(gpu, &part)?;
            Ok(found.map(|found| seeds.extend(found.into_iter().filter_map(late_seed))).is_some())
        })?;
        Ok(seeds)
    }
}
