//! Launches `cuda/hensel_lift.cu` and `cuda/hensel_copies.cu`.

use super::{Pass, RootArgs};
use crate::backend::gpu::memory::{Buffer, Pointer};
use crate::backend::gpu::queue::QueueArgs;
use crate::backend::gpu::{Gpu, Kernel, launch, mirror};
use crate::error::Result;
use crate::search::hensel::lift::KeyRun;
use crate::search::hensel::tables::COPIES_GAP;
use crate::search::hensel::{Copies, Solver};

const THREADS: u32 = 256;
/// Lifts for each multiprocessor in a launch, which keeps it to about a twentieth of a second.
const LAUNCH_LIFTS: usize = 1 << 19;
/// Blocks for each multiprocessor. Each fills its table once, and fewer would leave more idle at the end.
const BLOCKS: usize = 48;
/// Up to so many `#` cells, most of the time goes into solving, so values are tested before they are gathered.
const FEW_CELLS: usize = 7;

mirror!(impl KeyRun { start, bits });
mirror! {
    struct LiftArgs {
        roots: Pointer<RootArgs>,
        total: Pointer<u64>,
        root_count: u32,
        run: KeyRun,
        gap: u32,
    }
}

pub(super) struct Launcher {
    lift: Kernel,
    scan: Kernel,
    masks: Buffer<u64>,
    /// With its two tables, once it is needed.
    copies: Option<(Kernel, Buffer<u64>, Buffer<u32>)>,
}

/// The roots that one launch may take.
pub(super) fn most_roots(pass: &Pass) -> usize {
    let lifts = pass.plan.solver.lifts(Copies::of(pass.scope.rect));
    pass.gpu.processors as usize * LAUNCH_LIFTS / lifts as usize
}

impl Launcher {
    pub fn new(gpu: &Gpu, solver: &Solver) -> Result<Self> {
        let lift = if solver.slime_count <= FEW_CELLS { "lift_common" } else { "lift" };
        let [lift, scan] = gpu.load("hensel_lift", [lift, "scan"])?;
        Ok(Self { lift, scan, masks: gpu.upload(&solver.tables.single().masks)?, copies: None })
    }

    pub fn launch(
        &mut self,
        &Pass { gpu, plan, job, scope, .. }: &Pass,
        (roots, root_count): (Pointer<RootArgs>, u32),
        total: Pointer<u64>,
        reports: QueueArgs,
    ) -> Result<()> {
        let (solver, copies) = (&plan.solver, Copies::of(scope.rect));
        let (single, most) = (solver.tables.single(), BLOCKS * gpu.processors as usize);
        let work = LiftArgs { roots, total, root_count, run: single.run, gap: single.gap };
        let blocks = |roots_each: u32| (root_count.div_ceil(roots_each) as usize).min(most);
        if scope.is_scanned() {
            // SAFETY: the sieve wrote these roots, and `job` gives the lengths of its own arrays.
            unsafe { launch!(gpu, self.scan, (blocks(THREADS / 32), 1), THREADS; job, work, reports) }
        } else if solver.shares_lifts(copies) {
            let tables = solver.tables.copies();
            if self.copies.is_none() {
                let [kernel] = gpu.load("hensel_copies", ["lift_copies"])?;
                self.copies = Some((kernel, gpu.upload(&tables.pairs)?, gpu.upload(&tables.others)?));
            }
            let (kernel, pairs, others) = self.copies.as_ref().expect("it was just loaded");
            let work = LiftArgs { run: tables.run, gap: COPIES_GAP, ..work };
            // SAFETY: likewise, and the tables are whole.
            unsafe { launch!(gpu, kernel, (root_count.div_ceil(4), 1), THREADS; job, work, pairs.pointer, others.pointer, reports) }
        } else {
            let (count, columns) = ((copies.columns * copies.rows) as usize, copies.columns as u32);
            let grid = (blocks(THREADS / 16).min(most.div_ceil(count)), count);
            // SAFETY: likewise.
            unsafe { launch!(gpu, self.lift, grid, THREADS; job, work, self.masks.pointer, columns, reports) }
        }
        .map(drop)
    }
}
