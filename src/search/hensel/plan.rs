//! The plan of a `hensel` job: all that its engines share, and what its parts cost.

use std::sync::OnceLock;

use super::join::{Join, Limits};
use super::layout::{Layout, first_period};
use super::sieve::{Axis, Sieve};
use super::{Copies, Solver};
use crate::error::Result;
use crate::game::{Pattern, Rect};
use crate::run::Job;
use crate::run::odds::{SEEDS, density};

/// The share of low values that are even, or those of a late sum.
const EVEN_OR_LATE: f64 = 0.622;

pub(crate) struct Hensel {
    pub solver: Solver,
    pub layout: Layout,
    pub pattern: Pattern,
    pub hits_per_position: f64,
    pub join: Option<Join>,
    /// Overrules the choice of whether to join, so that both ways can be checked on any case.
    pub always_joins: Option<bool>,
    shards: f64,
    /// By axis, and by whether a join finds the late sums.
    sieves: [[OnceLock<Sieve>; 2]; 2],
}

impl Hensel {
    pub fn new(job: &Job, pattern: &Pattern, counting: bool) -> Result<Self> {
        let solver = Solver::anchored(job.rule.solvable()?, job.area, pattern);
        Ok(Self {
            layout: Layout::new(job, pattern, counting),
            pattern: pattern.clone(),
            hits_per_position: density(pattern) * SEEDS,
            join: Join::new(solver.slime_cells()),
            always_joins: None,
            shards: job.shard.count.into(),
            sieves: Default::default(),
            solver,
        })
    }

    pub fn sieve(&self, axis: Axis, is_joined: bool) -> &Sieve {
        let sieve = &self.sieves[axis as usize][usize::from(is_joined)];
        sieve.get_or_init(|| Sieve::new(&self.solver, axis, is_joined))
    }

    /// The words that the sieve reads for a position of `rect`, if such a share of low values pass.
    fn sieve_words(&self, rect: Rect, passing: f64) -> f64 {
        let axis = self.layout.axis(first_period(rect));
        let line = self.solver.anchor_line(axis).count();
        let others = (self.solver.slime_count.div_ceil(line) - 1).clamp(1, 8);
        f64::from(1 << 13) * passing.powi(line as i32) * others as f64
    }

    /// What trying late sums value by value costs this shard of `rect`, as a number of draws.
    pub(super) fn late_draws(&self, rect: Rect) -> f64 {
        let (cells, roots) = (self.solver.slime_count as i32, self.layout.roots_per_position);
        let tries = roots * (1.2 * (2.0 * EVEN_OR_LATE).powi(cells) + 0.4 * f64::from(cells));
        let sieve = self.sieve_words(rect, EVEN_OR_LATE) - self.sieve_words(rect, 0.5);
        let each = sieve + tries * (30.0 + 3.0 * f64::from(Copies::of(rect).columns));
        each * first_period(rect).len() as f64 / self.shards
    }

    /// About how long one CPU thread takes for all of `rect`.
    pub(super) fn seconds_for(&self, rect: Rect) -> f64 {
        const WORD: f64 = 0.2e-9;
        const DRAW: f64 = 0.4e-9;
        const LIFT: f64 = 0.3e-6;
        const SHARED_LIFT: f64 = 0.1e-6;
        let sieve = WORD * self.sieve_words(rect, 0.5) * first_period(rect).len() as f64;
        let late = self
            .join_for(rect, Limits { start: 0.0, weight: 1.0, most: f64::INFINITY })
            .map_or(self.late_draws(rect), |join| join.draws(rect));
        let is_shared = self.solver.shares_lifts(Copies::of(rect));
        let lift = if is_shared { SHARED_LIFT } else { LIFT };
        let each = lift + self.layout.seconds_per_root - Layout::LEAST_SECONDS_PER_ROOT;
        let lifts = each * self.layout.roots_per_position * rect.len() as f64;
        // Fitted to whole worlds of rectangles from 15×2 to 2×15: tall ones are slower than wide ones.
        let across = |axis| self.solver.anchor_line(axis).count() as f64;
        let tallness = (across(Axis::X) / across(Axis::Z)).clamp(0.125, 8.0);
        (sieve + DRAW * late * self.shards + lifts) * if is_shared { tallness } else { 1.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Area;
    use crate::run::{Plan, Wait};

    fn wait(width: u32, height: u32) -> Wait {
        let pattern = Pattern::solid(width, height).unwrap();
        let job = Job::hensel(pattern.clone(), Area::whole_world()).unwrap();
        Hensel::new(&job, &pattern, false).unwrap().first_wait().unwrap()
    }

    #[test]
    fn the_wait_is_for_a_hit_only_if_one_is_likely() {
        assert!(wait(4, 4).is_for_a_hit && wait(5, 5).is_for_a_hit && !wait(6, 6).is_for_a_hit);
        assert!(wait(4, 4).cpu_seconds < 1.0 && wait(5, 5).cpu_seconds > 3600.0);
    }

    #[test]
    fn a_tall_rectangle_is_expected_to_take_longer_than_a_wide_one() {
        let ratio = wait(3, 10).cpu_seconds / wait(10, 3).cpu_seconds;
        assert!((5.0..20.0).contains(&ratio), "{ratio}");
    }
}
