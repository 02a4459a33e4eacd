//! Launches `cuda/world.cu`.

use cudarc::driver::CudaFunction;

use super::memory::Buffer;
use super::queue::{Find, Queue, in_parts};
use super::{Cell, Gpu, MAX_GRID_Y, launch};
use crate::algo::world::{self, LEAD_CELLS, Method};
use crate::algo::{Engine, Harvest};
use crate::error::Result;
use crate::slime::{ChunkPos, Rect};

const THREADS: u32 = 256;

#[derive(Clone, Copy)]
#[repr(C)]
struct Tile {
    rect: Rect,
    limit: ChunkPos,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct World {
    key: u64,
    seed: i64,
    cells: u64,
    band: u64,
    total: u64,
    lead: [Cell; LEAD_CELLS],
    cell_count: u32,
    band_count: u32,
    band_slime_count: u32,
    band_top: i32,
    width: u32,
    word_positions: u32,
}

pub(crate) struct GpuWorld<'a> {
    plan: &'a world::World,
    gpu: Gpu,
    /// By [`Method`].
    kernels: [CudaFunction; 2],
    cells: Buffer<Cell>,
    band: Buffer<Cell>,
    tiles: Buffer<Tile>,
    finds: Queue<Find>,
}

impl<'a> GpuWorld<'a> {
    pub fn new(plan: &'a world::World, gpu: Gpu) -> Result<Self> {
        Ok(Self {
            plan,
            kernels: gpu.load("world", ["by_bitmap", "by_parity"])?,
            cells: gpu.upload_cells(plan.pattern.cells())?,
            band: gpu.upload_cells(&plan.band)?,
            tiles: gpu.allocate(0)?,
            finds: Queue::new(&gpu)?,
            gpu,
        })
    }

    fn search(&mut self, tiles: &[world::Tile], method: Method, harvest: &Harvest) -> Result<()> {
        let (plan, gpu) = (self.plan, &self.gpu);
        let job = World {
            key: plan.rule.key(),
            seed: plan.seed,
            cells: self.cells.address,
            band: self.band.address,
            total: self.finds.total_address(harvest),
            lead: plan.lead_cells().map(Cell::from),
            cell_count: plan.pattern.cells().len() as u32,
            band_count: plan.band.len() as u32,
            band_slime_count: plan.band.partition_point(|cell| cell.slime) as u32,
            band_top: plan.band_top,
            width: plan.pattern.width(),
            word_positions: plan.word_positions,
        };
        in_parts(tiles.len(), MAX_GRID_Y as usize, harvest, |part| {
            let own =
                tiles[part.clone()].iter().map(|tile| Tile { rect: tile.rect, limit: tile.limit });
            self.tiles.replace(gpu, &own.collect::<Vec<_>>())?;
            let finds = self.finds.emptied(gpu)?;
            let grid = ((64 * gpu.processors as usize).div_ceil(part.len()), part.len());
            let kernel = &self.kernels[method as usize];
            // SAFETY: there is a tile for each row of the grid, and `job` gives the cells' counts.
            unsafe { launch!(gpu, kernel, grid, THREADS; job, self.tiles.address, finds) }?;
            self.finds
                .deliver(gpu, &part, harvest, |find, basket| basket.push(plan.found(find.position)))
        })
    }
}

impl Engine<world::Tile> for GpuWorld<'_> {
    fn run(&mut self, tiles: &[world::Tile], harvest: &Harvest) -> Result<()> {
        self.plan.add_gains(tiles, &mut harvest.basket());
        let mut alike = tiles.chunk_by(|a, b| a.method == b.method);
        alike.try_for_each(|tiles| self.search(tiles, tiles[0].method, harvest))
    }
}
