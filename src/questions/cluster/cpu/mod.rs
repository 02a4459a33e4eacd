//! `cluster` on the CPU. Centres are counted only where a bound on several columns at once passes.

mod sites;
mod totals;

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

pub(super) use sites::Judge;

use crate::algo::{Engine, Harvest};
use crate::cpu::ones;
use crate::error::Result;
use crate::job::OnCpu;
use crate::questions::cluster::{Cluster, Sweep};
use crate::slime::Rect;
use totals::{HEIGHT, Runs, Threshold, Totals, WIDTH};

/// Columns of centres that one count bounds. More would let too many bounds pass.
const GROUP: usize = 4;

struct CpuCluster {
    plan: Arc<Cluster>,
    level: Level,
    /// The union of the masks of a group of columns or, for the fewest, their intersection.
    bound: Runs,
    judge: Judge,
}

impl CpuCluster {
    pub fn new(plan: Arc<Cluster>, level: Level) -> Self {
        let (bound, judge) = (Runs::new(&plan.scorer, GROUP), Judge::new(Arc::clone(&plan), level));
        Self { plan, level, bound, judge }
    }

    /// Searches a piece that is at most [`HEIGHT`] tall.
    #[inline(always)]
    fn search<S: Simd>(
        &self,
        simd: S,
        (sweep, piece): (&Sweep, Rect),
        totals: &mut Totals,
        harvest: &Harvest,
    ) {
        let (plan, mut basket) = (&*self.plan, harvest.basket());
        let (width, height) = (piece.width() as usize, piece.height() as usize);
        for first in (0..width).step_by(WIDTH).take_while(|_| !harvest.is_abandoned()) {
            let (made, worst) = (WIDTH.min(width - first), sweep.worst(harvest));
            let threshold = Threshold::new(&plan.scorer, worst);
            if first == 0 {
                totals.start(simd, &self.judge.source, piece.min, [made, height]);
            } else {
                totals.advance(simd, &self.judge.source, made);
            }
            for group in (0..made).step_by(GROUP) {
                for top in (0..height).step_by(64) {
                    let at = |column: usize| totals.corner.offset(column as i32, top as i32);
                    if threshold.passing(totals.counts(simd, &self.bound, at(group)), 64) == 0 {
                        continue;
                    }
                    for at in (group..made.min(group + GROUP)).map(at) {
                        let counts = totals.counts(simd, &self.judge.mask, at);
                        for lane in ones(threshold.passing(counts, height - top)) {
                            let (center, masked) =
                                (at.offset(0, lane as i32), counts[lane as usize]);
                            let candidate = plan.score(
                                center,
                                masked.into(),
                                worst,
                                #[inline(always)]
                                || totals.columns(simd, center),
                            );
                            if let Some(candidate) =
                                candidate.filter(|candidate| sweep.wants(candidate))
                            {
                                basket.push(candidate);
                            }
                        }
                    }
                }
            }
        }
    }
}

impl OnCpu for Cluster {
    fn on_cpu(self: Arc<Self>, level: Level) -> Box<dyn Engine<Sweep>> {
        Box::new(CpuCluster::new(self, level))
    }
}

impl Engine<Sweep> for CpuCluster {
    fn run(&mut self, sweeps: &[Sweep], harvest: &Harvest) -> Result<()> {
        self.judge.run(sweeps, harvest, |sweeps, harvest| {
            let pieces = sweeps.par_iter().flat_map(|sweep| {
                let (width, height) = (sweep.rect.width(), HEIGHT as u32);
                let pieces = (0..sweep.rect.tile_count(width, height)).into_par_iter();
                pieces.map(move |index| (sweep, sweep.rect.tile(width, height, index)))
            });
            let pieces = pieces.filter(|&(_, piece)| self.plan.touches(piece));
            pieces.for_each_init(Totals::new, |totals, piece| {
                dispatch!(self.level, simd => self.search(simd, piece, totals, harvest))
            });
            Ok(())
        })
    }
}
