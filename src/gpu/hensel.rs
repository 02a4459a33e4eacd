//! Launches `cuda/hensel_sieve.cu` and `cuda/hensel_lift.cu`.

use std::ops::Range;

use cudarc::driver::CudaFunction;

use super::memory::Buffer;
use super::queue::{Find, Queue, in_parts};
use super::{Cell, Gpu, launch};
use crate::algo::hensel::lift::near_table;
use crate::algo::hensel::sieve::{self, Axis, MAX_LINES};
use crate::algo::hensel::{self, Solver};
use crate::algo::{Engine, Harvest};
use crate::error::Result;
use crate::slime::ChunkPos;
use crate::slime::rule::STATE_MASK;

const SIEVE_THREADS: u32 = 512;
const LIFT_THREADS: u32 = 256;
const SHARED_THREADS: u32 = 512;
const RESIDUES: usize = 4;
const UPPER_BITS: u32 = 6;
/// Words of bitmaps, and roots, that one pass of the sieve aims to stay within.
const PASS_WORDS: usize = 1 << 25;
const PASS_ROOTS: f64 = (1 << 22) as f64;
/// Lifts for each multiprocessor in a launch, which keeps it to about a twentieth of a second.
const LAUNCH_LIFTS: usize = 1 << 17;

#[derive(Clone, Copy)]
#[repr(C)]
struct Hensel {
    key: u64,
    cells: u64,
    flips: u64,
    first_seed: u64,
    seed_count: u64,
    cell_count: u32,
    slime_count: u32,
    arms: [u32; 2],
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Strip {
    start: ChunkPos,
    limit: ChunkPos,
    along_z: u32,
    length: u32,
    words: [u32; 2],
    anchor_term: u32,
    line_offsets: [u32; MAX_LINES],
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Line {
    across: u64,
    start: u32,
    shift: u32,
    inverse: u32,
    words: u32,
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Sieve {
    passing: u64,
    lines: [Line; MAX_LINES],
    line_count: u32,
    words: u32,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Lift {
    roots: u64,
    near: u64,
    total: u64,
    root_count: u32,
}

pub(crate) struct GpuHensel<'a> {
    plan: &'a hensel::Hensel,
    gpu: Gpu,
    sieve_kernels: [CudaFunction; 3],
    lift_kernels: [CudaFunction; 3],
    /// By [`Axis`], each with its bitmaps.
    sieves: [(Sieve, Buffer<u32>); 2],
    cells: Buffer<Cell>,
    flips: Buffer<u8>,
    near: Buffer<u32>,
    strips: Buffer<Strip>,
    bitmaps: Buffer<u32>,
    /// Only the kernels look inside a root.
    roots: Queue<[u32; 4]>,
    finds: Queue<Find>,
}

impl<'a> GpuHensel<'a> {
    pub fn new(plan: &'a hensel::Hensel, gpu: Gpu) -> Result<Self> {
        let solver = &plan.solver;
        Ok(Self {
            plan,
            sieve_kernels: gpu.load("hensel_sieve", ["combine", "sift", "flip"])?,
            lift_kernels: gpu.load("hensel_lift", ["lift", "lift_shared", "scan"])?,
            sieves: [upload(&gpu, plan.sieve(Axis::X))?, upload(&gpu, plan.sieve(Axis::Z))?],
            cells: gpu.upload_cells(&solver.cells)?,
            flips: gpu.upload(&solver.flips.masks)?,
            near: gpu.upload(&near_table(solver.rule, UPPER_BITS))?,
            strips: gpu.allocate(0)?,
            bitmaps: gpu.allocate(0)?,
            roots: Queue::new(&gpu)?,
            finds: Queue::new(&gpu)?,
            gpu,
        })
    }

    /// Searches strips that have the same axis and scope.
    fn search(&mut self, strips: &[hensel::Strip], harvest: &Harvest) -> Result<()> {
        let (solver, first) = (&self.plan.solver, &strips[0]);
        let job = Hensel {
            key: solver.rule.key(),
            cells: self.cells.address,
            flips: self.flips.address,
            first_seed: first.scope.seeds.start,
            seed_count: first.scope.seeds.end - first.scope.seeds.start,
            cell_count: solver.cells.len() as u32,
            slime_count: solver.slime_count as u32,
            arms: solver.arms.map(|arm| arm as u32),
        };
        let sieve = self.sieves[first.axis as usize].0;
        let share = first.words.len() as f64 / f64::from(sieve::WORDS);
        let roots = self.plan.layout.roots_per_position * f64::from(first.len) * share;
        let most = (PASS_WORDS / sieve.words as usize).min((PASS_ROOTS / roots) as usize);
        in_parts(strips.len(), most, harvest, |part| {
            self.sift(job, sieve, &strips[part.clone()])?;
            let is_sifted =
                self.roots.held_all(&self.gpu, &part)? && self.deliver(&part, harvest)?;
            if is_sifted {
                self.lift(job, &strips[part.start], harvest)?;
            }
            Ok(is_sifted)
        })
    }

    fn sift(&mut self, job: Hensel, sieve: Sieve, strips: &[hensel::Strip]) -> Result<()> {
        let (gpu, lines) = (&self.gpu, self.plan.sieve(strips[0].axis));
        let convert = |strip: &hensel::Strip| Strip {
            start: strip.start,
            limit: strip.scope.limit,
            along_z: (strip.axis == Axis::Z).into(),
            length: strip.len,
            words: [strip.words.start, strip.words.end],
            anchor_term: lines.anchor_term(strip),
            line_offsets: std::array::from_fn(|index| {
                lines.lines.get(index).map_or(0, |line| lines.line_offset(line, strip))
            }),
        };
        self.strips.replace(gpu, &strips.iter().map(convert).collect::<Vec<_>>())?;
        self.bitmaps.reserve(gpu, strips.len() * sieve.words as usize)?;
        let (roots, finds) = (self.roots.emptied(gpu)?, self.finds.emptied(gpu)?);
        let useful = strips[0].words.len().div_ceil(SIEVE_THREADS as usize / 32);
        let blocks = RESIDUES * (8 * gpu.processors as usize).div_ceil(strips.len()).min(useful);
        let ([combine, sift, _], rows) = (&self.sieve_kernels, strips.len());
        let (strips, bitmaps) = (self.strips.address, self.bitmaps.address);
        // SAFETY: there is a strip, and room for its bitmaps, for each row of the grids.
        unsafe {
            launch!(gpu, combine, (sieve.line_count, rows), SIEVE_THREADS; sieve, strips, bitmaps)?;
            launch!(gpu, sift, (blocks, rows), SIEVE_THREADS; job, sieve, strips, bitmaps, roots, finds)?;
        }
        Ok(())
    }

    /// Lifts the queued roots, which have about as many copies as the start of `strip`.
    fn lift(&mut self, job: Hensel, strip: &hensel::Strip, harvest: &Harvest) -> Result<()> {
        let (copies, processors) = (strip.scope.copies(strip.start), self.gpu.processors as usize);
        let most = processors * LAUNCH_LIFTS / (copies.columns * copies.rows) as usize;
        in_parts(self.roots.len, most, harvest, |part| {
            let (gpu, [lift, lift_shared, scan]) = (&self.gpu, &self.lift_kernels);
            let blocks = part.len().div_ceil(LIFT_THREADS as usize / 32).min(48 * processors);
            let (kernel, blocks, threads) = if strip.scope.is_scanned() {
                (scan, blocks, LIFT_THREADS)
            } else if copies.gain_by_sharing(3) {
                (lift_shared, part.len().min(16 * processors), SHARED_THREADS)
            } else {
                (lift, blocks, LIFT_THREADS)
            };
            let work = Lift {
                roots: self.roots.address(part.start),
                near: self.near.address,
                total: self.finds.total_address(harvest),
                root_count: part.len() as u32,
            };
            let finds = self.finds.emptied(gpu)?;
            // SAFETY: the sieve wrote these roots, and `job` gives the lengths of its own arrays.
            unsafe {
                let grid = (work.root_count.div_ceil(SIEVE_THREADS), job.cell_count);
                launch!(gpu, &self.sieve_kernels[2], grid, SIEVE_THREADS; job, work.roots, work.root_count, finds)?;
                launch!(gpu, kernel, (blocks, 1), threads; job, work, finds)?;
            }
            self.deliver(&part, harvest)
        })
    }

    fn deliver(&mut self, part: &Range<usize>, harvest: &Harvest) -> Result<bool> {
        let solver: &Solver = &self.plan.solver;
        self.finds.deliver(&self.gpu, part, harvest, |Find { position, detail }, basket| {
            match ((detail >> 48) as usize).checked_sub(1) {
                Some(flipped) => {
                    solver.offer_flipped(position, detail & STATE_MASK, flipped, basket)
                }
                None => solver.offer(position, detail, basket),
            }
        })
    }
}

fn upload(gpu: &Gpu, sieve: &sieve::Sieve) -> Result<(Sieve, Buffer<u32>)> {
    let (mut lines, mut passing) = ([Line::default(); MAX_LINES], Vec::new());
    for (slot, line) in lines.iter_mut().zip(&sieve.lines) {
        *slot = Line {
            across: line.across.iter().map(|across| 1 << across).sum(),
            start: passing.len() as u32,
            shift: line.shift,
            inverse: line.inverse,
            words: line.passing.len() as u32,
        };
        passing.extend(&line.passing);
    }
    let (line_count, words, passing) =
        (sieve.lines.len() as u32, passing.len() as u32, gpu.upload(&passing)?);
    Ok((Sieve { passing: passing.address, lines, line_count, words }, passing))
}

impl Engine<hensel::Strip> for GpuHensel<'_> {
    fn run(&mut self, strips: &[hensel::Strip], harvest: &Harvest) -> Result<()> {
        let mut alike = strips.chunk_by(|a, b| (a.axis, &a.scope) == (b.axis, &b.scope));
        alike.try_for_each(|strips| self.search(strips, harvest))
    }
}
