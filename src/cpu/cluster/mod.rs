//! `cluster` on the CPU. Centres are counted only where a bound on several columns at once passes.

mod sites;
mod totals;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

pub(crate) use sites::Judge;

use super::ones;
use crate::algo::cluster::{Cluster, Sweep};
use crate::algo::{Engine, Harvest};
use crate::error::Result;
use crate::slime::Rect;
use totals::{HEIGHT, Runs, Threshold, Totals, WIDTH};

/// Columns of centres that one count bounds. More would let too many bounds pass.
const GROUP: usize = 4;

pub(crate) struct CpuCluster<'a> {
    plan: &'a Cluster,
    level: Level,
    mask: Runs,
    /// The union of the masks of a group of columns or, for the fewest, their intersection.
    bound: Runs,
    judge: Judge<'a>,
}

impl<'a> CpuCluster<'a> {
    pub fn new(plan: &'a Cluster, level: Level) -> Self {
        let (mask, bound) = (Runs::new(&plan.scorer, 1), Runs::new(&plan.scorer, GROUP));
        Self { plan, level, mask, bound, judge: Judge::new(plan, level) }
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
        let (plan, mut basket) = (self.plan, harvest.basket());
        let (width, height) = (piece.width() as usize, piece.height() as usize);
        for first in (0..width).step_by(WIDTH).take_while(|_| !harvest.is_abandoned()) {
            let (made, worst) = (WIDTH.min(width - first), sweep.worst(harvest));
            let threshold = Threshold::new(&plan.scorer, worst);
            if first == 0 {
                totals.start(simd, plan, piece.min, [made, height]);
            } else {
                totals.advance(simd, plan, made);
            }
            for group in (0..made).step_by(GROUP) {
                for top in (0..height).step_by(64) {
                    let at = |column: usize| totals.corner.offset(column as i32, top as i32);
                    if threshold.passing(totals.counts(simd, &self.bound, at(group)), 64) == 0 {
                        continue;
                    }
                    for at in (group..made.min(group + GROUP)).map(at) {
                        let counts = totals.counts(simd, &self.mask, at);
                        for lane in ones(threshold.passing(counts, height - top)) {
                            let (center, masked) =
                                (at.offset(0, lane as i32), counts[lane as usize]);
                            let found = plan.score(
                                center,
                                masked.into(),
                                worst,
                                #[inline(always)]
                                || totals.columns(simd, center),
                            );
                            if let Some(found) = found.filter(|found| sweep.wants(found)) {
                                basket.push(found);
                            }
                        }
                    }
                }
            }
        }
    }
}

impl Engine<Sweep> for CpuCluster<'_> {
    fn run(&mut self, sweeps: &[Sweep], harvest: &Harvest) -> Result<()> {
        self.judge.run(sweeps, harvest, |sweeps, harvest| {
            let pieces = sweeps.par_iter().flat_map(|sweep| {
                let (width, height) = (sweep.rect.width(), HEIGHT as u32);
                let pieces = (0..sweep.rect.tile_count(width, height)).into_par_iter();
                pieces.map(move |index| (sweep, sweep.rect.tile(width, height, index)))
            });
            pieces.for_each_init(Totals::new, |totals, piece| {
                dispatch!(self.level, simd => self.search(simd, piece, totals, harvest))
            });
            Ok(())
        })
    }
}
