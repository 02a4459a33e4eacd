//! `hensel` on the GPU. A pass sieves some strips into a queue of roots, which are then lifted.

mod join;
mod lift;
mod sieve;

use std::mem::take;
use std::sync::Arc;

use super::join::{Joined, Limits};
use super::late::LateSeed;
use super::lift::SEEDS_PER_NOTCH;
use super::sieve::WORDS;
use super::{Hensel, Scope, Solver, Strip};
use crate::backend::gpu::memory::{Buffer, Pointer};
use crate::backend::gpu::queue::{Queue, Report, in_parts, offer_each};
use crate::backend::gpu::{CellArgs, Gpu, MAX_GRID_Y, mirror};
use crate::error::Result;
use crate::game::{ChunkPos, Seed48};
use crate::hits::HitBuffer;
use crate::run::Engine;

/// The roots that one pass expects. More would take more of the card's memory, and fewer would leave
/// it idle between passes.
const PASS_ROOTS: f64 = (1 << 22) as f64;
/// Fewer reports are not worth waking another thread for.
const THREAD_REPORTS: usize = 2048;
/// A report's detail has a seed, and above it either a number of seeds a notch apart, or this bit and
/// the index of a cell that the seed gives a late sum.
const IS_LATE: u32 = 1 << 15;

mirror! {
    struct HenselArgs {
        key: u64,
        cells: Pointer<CellArgs>,
        late_masks: Pointer<u8>,
        first_seed: u64,
        seed_count: u64,
        cell_count: u32,
        slime_count: u32,
        row_arm: u32,
        column_arm: u32,
    }

    #[repr(align(16))]
    struct RootArgs {
        position: ChunkPos,
        low: u32,
        columns: u16,
        rows: u16,
    }
}

/// What the steps of a pass share.
struct Pass<'a> {
    gpu: &'a Gpu,
    plan: &'a Hensel,
    job: HenselArgs,
    scope: &'a Scope,
    is_joined: bool,
    output: &'a HitBuffer<'a>,
}

pub(super) struct GpuHensel {
    plan: Arc<Hensel>,
    gpu: Gpu,
    cells: Buffer<CellArgs>,
    late_masks: Buffer<u8>,
    sieve: sieve::Launcher,
    lift: lift::Launcher,
    join: Option<join::Launcher>,
    joined: Joined,
    roots: Queue<RootArgs>,
    reports: Queue<Report>,
    /// The last lift's reports, which the host takes up while the card is at the next.
    waiting: Vec<Report>,
}

impl GpuHensel {
    pub fn new(plan: Arc<Hensel>, gpu: Gpu) -> Result<Self> {
        Ok(Self {
            cells: gpu.upload_cells(&plan.solver.cells)?,
            late_masks: gpu.upload(&plan.solver.late_sums.masks)?,
            sieve: sieve::Launcher::new(&gpu)?,
            lift: lift::Launcher::new(&gpu, &plan.solver)?,
            join: None,
            joined: Joined::default(),
            roots: Queue::new(&gpu)?,
            reports: Queue::new(&gpu)?,
            waiting: Vec::new(),
            plan,
            gpu,
        })
    }

    /// Searches strips that have the same axis and scope.
    fn search(&mut self, strips: &[Strip], output: &HitBuffer) -> Result<()> {
        let Self { plan, gpu, sieve, lift, join, roots, reports, waiting, .. } = self;
        let (solver, first, scope) = (&plan.solver, &strips[0], &strips[0].scope);
        let job = HenselArgs {
            key: solver.rule.key(),
            cells: self.cells.pointer,
            late_masks: self.late_masks.pointer,
            first_seed: scope.seeds.start,
            seed_count: scope.seeds.end - scope.seeds.start,
            cell_count: solver.cells.len() as u32,
            slime_count: solver.slime_count as u32,
            row_arm: solver.arms[0] as u32,
            column_arm: solver.arms[1] as u32,
        };
        let mut pass = Pass { gpu, plan, job, scope, is_joined: false, output };
        let limits = Limits { start: 1e9, weight: 3.0, most: 1e11 * f64::from(gpu.processors) };
        pass.is_joined = self.joined.offer(plan, limits, strips, output, |lines, scope| {
            let launcher = join.take().map_or_else(|| join::Launcher::new(gpu, solver), Ok)?;
            join.insert(launcher).late_seeds(&pass, lines, scope.rect, reports)
        })?;
        let share = first.words.len() as f64 / f64::from(WORDS);
        let expected = plan.layout.roots_per_position * f64::from(first.len) * share;
        let most = (MAX_GRID_Y as usize).min((PASS_ROOTS / expected) as usize);
        in_parts(strips.len(), most, output, |part| {
            let (own, queue) = (&strips[part.clone()], reports.emptied(gpu)?);
            sieve.find_roots(&pass, own, roots.emptied(gpu)?, queue)?;
            if !roots.held_all(gpu, &part)? {
                return Ok(false);
            }
            let Some(late) = reports.take(gpu, &part, output)? else { return Ok(false) };
            offer(solver, &late, output);
            in_parts(roots.len, lift::most_roots(&pass), output, |part| {
                let own = (roots.pointer(part.start), part.len() as u32);
                let queue = reports.emptied(gpu)?;
                sieve.try_late_sums(&pass, own, queue)?;
                lift.launch(&pass, own, reports.total_pointer(output), queue)?;
                offer(solver, &take(waiting), output);
                Ok(reports.take(gpu, &part, output)?.map(|found| *waiting = found).is_some())
            })?;
            Ok(true)
        })
    }
}

fn offer(solver: &Solver, reports: &[Report], output: &HitBuffer) {
    offer_each(reports, THREAD_REPORTS, output, |report, local| match late_seed(report) {
        Some(late) => solver.offer_late(late, local),
        None => {
            for notch in 0..report.detail >> 48 {
                let seed = Seed48::new(report.detail + notch * SEEDS_PER_NOTCH);
                solver.offer(report.position, seed, local);
            }
        }
    });
}

fn late_seed(Report { position, detail }: Report) -> Option<LateSeed> {
    let cell = ((detail >> 48) as usize).checked_sub(IS_LATE as usize)?;
    Some(LateSeed { position, seed: Seed48::new(detail), cell })
}

impl Engine<Strip> for GpuHensel {
    fn run(&mut self, strips: &[Strip], output: &HitBuffer) -> Result<()> {
        let mut alike = strips.chunk_by(|a, b| (a.axis, &a.scope) == (b.axis, &b.scope));
        alike.try_for_each(|strips| self.search(strips, output))?;
        offer(&self.plan.solver, &take(&mut self.waiting), output);
        Ok(())
    }
}
