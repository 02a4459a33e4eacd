//! `hensel` on the CPU: the sieve hands each root to the second draws and to the lift.

mod copies;
mod join;
mod lift;
mod sieve;

use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use crate::error::Result;
use crate::game::java::term;
use crate::game::turn::LOW_MASK;
use crate::game::{ChunkPos, Rect};
use crate::hits::{HitBuffer, LocalBuffer};
use crate::run::Engine;
use crate::search::hensel::join::{Joined, Limits};
use crate::search::hensel::{ALL_SEEDS, Hensel, Root, Scope, Solver, Strip};
use lift::Lifter;
use sieve::{Bitmaps, LowTerms};

/// Work per position is very uneven, so idle threads may take these pieces of a busy strip.
const PIECES: u32 = 64;

pub(super) struct CpuHensel {
    plan: Arc<Hensel>,
    level: Level,
    joined: Joined,
}

impl CpuHensel {
    pub fn new(plan: Arc<Hensel>, level: Level) -> Self {
        Self { plan, level, joined: Joined::default() }
    }

    fn search(&self, strip: &Strip, is_joined: bool, output: &HitBuffer) {
        let (solver, sieve) = (&self.plan.solver, self.plan.sieve(strip.axis, is_joined));
        let bitmaps = dispatch!(self.level, simd => Bitmaps::new(simd, sieve, strip));
        let (terms, anchor_term) = (LowTerms::new(&solver.cells, strip), solver.anchor_term(strip));
        let passes_only_roots = sieve.passes_only_roots
            && solver.late_cells(is_joined, output.is_counting()).is_empty();
        let piece = (strip.words.len() as u32).div_ceil(PIECES);
        strip.words.clone().into_par_iter().step_by(piece as usize).for_each(|start| {
            let (words, local) = (start..strip.words.end.min(start + piece), &mut output.local());
            let mut roots = Vec::new();
            for (step, value) in
                dispatch!(self.level, simd => bitmaps.passing(simd, strip.len, words))
            {
                let low = value.wrapping_add(anchor_term) & LOW_MASK;
                let root = Root { position: strip.position(step), low };
                let seed = low.wrapping_sub(terms.of(0, step));
                let low_of = |cell: usize| seed.wrapping_add(terms.of(cell, step));
                if passes_only_roots
                    || solver.try_late_sums((&strip.scope, is_joined), root, low_of, local)
                {
                    roots.push(root);
                }
            }
            lift_all(self.level, solver, &strip.scope, &roots, local);
        });
    }
}

impl Engine<Strip> for CpuHensel {
    fn run(&mut self, strips: &[Strip], output: &HitBuffer) -> Result<()> {
        let (plan, level) = (&*self.plan, self.level);
        let limits =
            Limits { start: 5e6, weight: 1.0, most: 2e10 * rayon::current_num_threads() as f64 };
        let mut all = Vec::new();
        for alike in strips.chunk_by(|one, other| one.scope == other.scope) {
            let is_joined = self.joined.offer(plan, limits, alike, output, |join, scope| {
                Ok(join::late_seeds(level, &plan.solver, join, scope, output))
            })?;
            all.extend(alike.iter().map(|strip| (strip, is_joined)));
        }
        let all = all.into_par_iter().with_max_len(1);
        all.for_each(|(strip, is_joined)| self.search(strip, is_joined, output));
        Ok(())
    }
}

fn lift_all(level: Level, solver: &Solver, scope: &Scope, roots: &[Root], local: &mut LocalBuffer) {
    if !roots.is_empty() {
        dispatch!(level, simd => Lifter::new(simd, solver, scope).lift_all(roots, local));
    }
}

/// Every seed for cells that lie at the origin. With one position there is nothing to sieve.
pub(crate) fn solve_at_origin(solver: &Solver, output: &HitBuffer) {
    let position = ChunkPos::default();
    let scope = Scope { rect: Rect::around(position, 0), seeds: ALL_SEEDS };
    let terms: Vec<_> = solver.cells.iter().map(|cell| term(cell.at(position)) as u32).collect();
    (0..PIECES).into_par_iter().for_each(|piece| {
        let local = &mut output.local();
        let values = (piece..=LOW_MASK).step_by(PIECES as usize).map(|low| Root { position, low });
        let is_root = |root: &Root| {
            let low_of = |index: usize| root.low.wrapping_sub(terms[0]).wrapping_add(terms[index]);
            solver.try_late_sums((&scope, false), *root, low_of, local)
        };
        let roots: Vec<_> = values.filter(is_root).collect();
        lift_all(Level::new(), solver, &scope, &roots, local);
    });
}
