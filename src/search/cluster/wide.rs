//! Launches `cuda/cluster_wide.cu`, on sweeps of one Java world that join into wide bands.

use super::gpu::ClusterArgs;
use crate::backend::gpu::memory::Buffer;
use crate::backend::gpu::queue::QueueArgs;
use crate::backend::gpu::{Gpu, Kernel, launch, mirror};
use crate::error::Result;
use crate::game::rare::chunks_with;
use crate::game::redraw::flipped_sums;
use crate::game::{ChunkPos, Java, Rect, Ring};

/// Few, since all wait for each other at every step.
const THREADS: u32 = 128;
const PIECE_WIDTH: u32 = 4 * (THREADS - 4);
const PIECE_HEIGHT: u32 = 1024;
/// The sums of chunks so far apart have the same low 17 bits. A block takes several such copies.
const PERIOD: u32 = 1 << 17;
/// Each kernel takes so many, however narrow its band. More would not fit a thread's registers.
const FEW_COPIES: u32 = 6;
const MANY_COPIES: u32 = 10;
/// A narrower band would gain nothing.
pub(super) const LEAST_BAND: u32 = 2 * PERIOD;

mirror! {
    struct BandArgs {
        rect: Rect,
        first_flip: u32,
        end_flip: u32,
    }
}

pub(super) struct Wide {
    /// For few copies, and for many.
    kernels: [Kernel; 2],
    bands: Buffer<BandArgs>,
    /// The chunks that a second draw changes, from north to south, and the same on the card.
    flips: (Vec<ChunkPos>, Buffer<ChunkPos>),
}

impl Wide {
    pub fn new(gpu: &Gpu, rule: Java, seed: i64, centers: Rect) -> Result<Self> {
        let kernels = gpu.load("cluster_wide", ["in_few_copies", "in_many_copies"])?;
        let flips = chunks_with(flipped_sums(rule), seed, centers.grown(Ring::REACH));
        let on_card = gpu.upload(&flips)?;
        Ok(Self { kernels, bands: gpu.allocate(0)?, flips: (flips, on_card) })
    }

    /// Sweeps those of `rects` that make up bands, and gives back the others.
    pub fn launch(
        &mut self,
        gpu: &Gpu,
        job: ClusterArgs,
        rects: &[Rect],
        reports: QueueArgs,
    ) -> Result<Vec<Rect>> {
        let (mut bands, mut others) = ([Vec::new(), Vec::new()], Vec::new());
        let joins = |west: &Rect, east: &Rect| {
            (west.max.x + 1, west.min.z, west.max.z) == (east.min.x, east.min.z, east.max.z)
        };
        let before = |z: i32| self.flips.0.partition_point(|flip| flip.z < z) as u32;
        for row in rects.chunk_by(joins) {
            let widest = row.iter().map(|rect| rect.width()).fold(1, u32::max);
            for part in row.chunks((MANY_COPIES * PERIOD / widest) as usize) {
                let rect = Rect { min: part[0].min, max: part[part.len() - 1].max };
                if rect.width() < LEAST_BAND {
                    others.extend(part);
                    continue;
                }
                let (first_flip, end_flip) =
                    (before(rect.min.z - Ring::REACH), before(rect.max.z + Ring::REACH + 1));
                let has_many = rect.width() > FEW_COPIES * PERIOD;
                bands[usize::from(has_many)].push(BandArgs { rect, first_flip, end_flip });
            }
        }
        for (kernel, bands) in self.kernels.iter().zip(bands) {
            let Some(height) = bands.iter().map(|band| band.rect.height()).max() else { continue };
            let grid = (PERIOD.div_ceil(PIECE_WIDTH) * height.div_ceil(PIECE_HEIGHT), bands.len());
            self.bands.replace(gpu, &bands)?;
            // SAFETY: there is a band for each row of the grid, whose flips are in the list.
            unsafe {
                launch!(gpu, kernel, grid, THREADS; job, self.bands.pointer, self.flips.1.pointer, reports)
            }?;
        }
        Ok(others)
    }
}
