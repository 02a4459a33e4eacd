//! Launches `cuda/hensel_sieve.cu`.

use super::{Pass, RootArgs};
use crate::backend::gpu::memory::{Buffer, Pointer};
use crate::backend::gpu::queue::{Queue, QueueArgs};
use crate::backend::gpu::{Gpu, Kernel, launch, mirror};
use crate::error::Result;
use crate::game::ChunkPos;
use crate::search::hensel::sieve::{Axis, MAX_LINES};
use crate::search::hensel::{Copies, Strip};

const THREADS: u32 = 512;
/// A block takes values of one residue, so that the few cycles that it reads stay in cache.
const RESIDUES: usize = 4;
/// Blocks for each multiprocessor, at least. Fewer would leave more idle at the end.
const BLOCKS: usize = 64;
/// The words of a strip that are worth a warp. With fewer, it would follow up its values on few lanes.
const WARP_WORDS: u32 = 4;
/// Words of bitmaps in one launch. More would take more of the card's memory.
const LAUNCH_WORDS: usize = 1 << 25;
/// With so many copies, a warp is quicker to try a late sum in them together.
const MANY_COPIES: i32 = 40;
/// The cells of a root whose late sums a thread tries, where copies are few.
const LATE_CELLS: u32 = 16;

mirror! {
    struct StripArgs {
        start: ChunkPos,
        limit: ChunkPos,
        along_z: u32,
        length: u32,
        first_word: u32,
        end_word: u32,
        bitmaps: u32,
    }

    #[derive(Default)]
    struct LineArgs {
        across: u64,
        start: u32,
        along: u32,
        shift: u32,
        inverse: u32,
    }

    struct SieveArgs {
        passing: Pointer<u32>,
        deferred: QueueArgs,
        lines: [LineArgs; MAX_LINES],
        line_count: u32,
        passes_only_roots: u32,
        is_joined: u32,
    }
}

pub(super) struct Launcher {
    combine: Kernel,
    /// For roots with few copies, and with many.
    find_roots: [Kernel; 2],
    late_sums: [Kernel; 2],
    follow_up: Kernel,
    /// Once it is needed.
    deferred: Option<Queue<RootArgs>>,
    /// The sieve that was last used, by its axis and whether it is joined.
    uploaded: Option<((Axis, bool), SieveArgs)>,
    passing: Buffer<u32>,
    strips: Buffer<StripArgs>,
    bitmaps: Buffer<u32>,
}

/// Strips at the same positions, which share their bitmaps. Those whose words follow on are made one.
fn strips_of(line: &[Strip], bitmaps: usize) -> impl Iterator<Item = StripArgs> {
    line.chunk_by(|one, next| one.words.end == next.words.start).map(move |parts| StripArgs {
        start: parts[0].start,
        limit: parts[0].scope.rect.max,
        along_z: (parts[0].axis == Axis::Z).into(),
        length: parts[0].len,
        first_word: parts[0].words.start,
        end_word: parts[parts.len() - 1].words.end,
        bitmaps: bitmaps as u32,
    })
}

fn has_many_copies(pass: &Pass) -> bool {
    let Copies { columns, rows } = Copies::of(pass.scope.rect);
    columns * rows >= MANY_COPIES
}

impl Launcher {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let names = [
            "combine",
            "find_roots",
            "find_roots_of_many",
            "late_sums",
            "late_sums_of_many",
            "follow_up",
        ];
        let [combine, roots, many_roots, late, many_late, follow_up] =
            gpu.load("hensel_sieve", names)?;
        Ok(Self {
            combine,
            find_roots: [roots, many_roots],
            late_sums: [late, many_late],
            follow_up,
            deferred: None,
            uploaded: None,
            passing: gpu.allocate(0)?,
            strips: gpu.allocate(0)?,
            bitmaps: gpu.allocate(0)?,
        })
    }

    fn upload(&mut self, pass: &Pass, axis: Axis) -> Result<SieveArgs> {
        let (kind, sieve) = ((axis, pass.is_joined), pass.plan.sieve(axis, pass.is_joined));
        if let Some((_, args)) = self.uploaded.filter(|uploaded| uploaded.0 == kind) {
            return Ok(args);
        }
        let (mut lines, mut passing) = ([LineArgs::default(); MAX_LINES], Vec::new());
        for (slot, line) in lines.iter_mut().zip(&sieve.lines) {
            *slot = LineArgs {
                across: line.across.iter().map(|across| 1 << across).sum(),
                start: passing.len() as u32,
                along: line.along as u32,
                shift: line.shift,
                inverse: line.inverse,
            };
            passing.extend(&line.passing);
        }
        self.passing.replace(pass.gpu, &passing)?;
        let args = SieveArgs {
            passing: self.passing.pointer,
            deferred: QueueArgs::default(),
            lines,
            line_count: sieve.lines.len() as u32,
            passes_only_roots: sieve.passes_only_roots.into(),
            is_joined: pass.is_joined.into(),
        };
        Ok(self.uploaded.insert((kind, args)).1)
    }

    /// Starts the sieve on these strips, and does not wait for it.
    pub fn find_roots(
        &mut self,
        pass: &Pass,
        strips: &[Strip],
        roots: QueueArgs,
        reports: QueueArgs,
    ) -> Result<()> {
        let (gpu, sieve) = (pass.gpu, pass.plan.sieve(strips[0].axis, pass.is_joined));
        let mut args = self.upload(pass, strips[0].axis)?;
        let kernel = &self.find_roots[usize::from(has_many_copies(pass))];
        let defers = has_many_copies(pass) && !pass.is_joined;
        let words: usize = sieve.lines.iter().map(|line| line.passing.len()).sum();
        let lines: Vec<_> = strips.chunk_by(|one, next| one.start == next.start).collect();
        for lines in lines.chunks(LAUNCH_WORDS / words) {
            let own = |(index, &line)| strips_of(line, index * words);
            let strips: Vec<_> = lines.iter().enumerate().flat_map(own).collect();
            self.strips.replace(gpu, &strips)?;
            self.bitmaps.reserve(gpu, lines.len() * words)?;
            if defers {
                let queue = self.deferred.take().map_or_else(|| Queue::new(gpu), Ok)?;
                args.deferred = self.deferred.insert(queue).emptied(gpu)?;
            }
            let most_words =
                strips.iter().map(|own| own.end_word - own.first_word).fold(0, u32::max);
            let wanted = (BLOCKS * gpu.processors as usize).div_ceil(RESIDUES * strips.len());
            let warps = most_words.div_ceil(WARP_WORDS);
            let blocks = RESIDUES * wanted.min(warps.div_ceil(THREADS / 32) as usize);
            let threads = THREADS.min(32 * warps);
            let (rows, strips, bitmaps) = (strips.len(), self.strips.pointer, self.bitmaps.pointer);
            // SAFETY: there is a strip, and room for its bitmaps, for each row of the grids.
            unsafe {
                launch!(gpu, self.combine, (args.line_count, rows), THREADS; args, strips, bitmaps)?;
                launch!(gpu, kernel, (blocks, rows), threads; pass.job, args, strips, bitmaps, roots, reports)?;
            }
            if defers {
                let grid = (args.deferred.capacity.div_ceil(THREADS.into()), 1);
                // SAFETY: the kernel reads no further than the queue's capacity.
                unsafe {
                    launch!(gpu, self.follow_up, grid, THREADS; pass.job, args.deferred, roots, reports)
                }?;
            }
        }
        Ok(())
    }

    /// Tries those above some roots.
    pub fn try_late_sums(
        &self,
        pass: &Pass,
        (roots, count): (Pointer<RootArgs>, u32),
        reports: QueueArgs,
    ) -> Result<()> {
        let cells = pass.plan.solver.late_cells(pass.is_joined, pass.output.is_counting());
        let (kernel, each) = if has_many_copies(pass) {
            (&self.late_sums[1], 1)
        } else {
            (&self.late_sums[0], LATE_CELLS)
        };
        let (first, end) = (cells.start as u32, cells.end as u32);
        if first < end {
            let grid = (count.div_ceil(THREADS), (end - first).div_ceil(each));
            // SAFETY: the sieve wrote these roots, and the cells are among the job's.
            unsafe {
                launch!(pass.gpu, kernel, grid, THREADS; pass.job, roots, count, first, end, reports)
            }?;
        }
        Ok(())
    }
}
