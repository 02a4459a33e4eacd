//! The terms in which searches divide their work, and the maths that needs no driver. Nothing here
//! knows the hardware.
//!
//! A [`Plan`] cuts a job into *stages*, and each stage into *units*. Every hit of a stage comes
//! before every hit of the next, while the units of one stage may run in any order, on any back
//! end. Checkpoints and shards refer to stages and units by number, so that division, the plan's
//! *layout*, is frozen. It is kept in files named `layout.rs`, with [`odds`] and [`shard`].

pub(crate) mod crack;
pub(crate) mod groups;
mod harvest;
mod hit;
pub(crate) mod layout;
pub(crate) mod odds;
pub(crate) mod rare;
pub(crate) mod refine;
mod shard;
mod standings;

pub(crate) use harvest::{Basket, Candidate, Harvest, Pile};
pub use hit::{Hit, Site};
pub use shard::Shard;
pub(crate) use standings::Standings;

use crate::error::Result;

/// Where a stage starts. Each plan gives the two numbers its own meaning.
pub(crate) type Cursor = [u64; 2];

pub(crate) trait Plan: Send + Sync + 'static {
    type Unit: Send + Sync + std::fmt::Debug;

    /// Whether the plan covers just its job's shard. If not, the driver deals out the units.
    const SHARDS_ITSELF: bool = false;

    /// How many hits tend to come together, so that the first is later than their mean suggests.
    const CLUMP: f64 = 1.0;

    fn first(&self) -> Cursor {
        [0, 0]
    }

    /// The stage that starts at `cursor`, or `None` at the end of the job.
    fn stage(&self, cursor: Cursor) -> Option<Stage<'_, Self::Unit>>;

    /// What a stage's deal of units to shards is scrambled by. Stages with the same deal alike.
    fn deal_key(&self, cursor: Cursor) -> Cursor {
        cursor
    }

    /// The hit, if the plain rule agrees with it.
    fn confirm(&self, candidate: &Candidate) -> Option<Hit>;

    /// A guess at the whole job's time on one CPU thread, for choosing a back end.
    fn cpu_seconds(&self) -> f64;
}

/// A back end for one plan.
pub(crate) trait Engine<Unit>: Send {
    /// Puts every hit of `units` into `harvest`, or returns soon after that is abandoned.
    fn run(&mut self, units: &[Unit], harvest: &Harvest) -> Result<()>;
}

pub(crate) struct Stage<'a, Unit> {
    pub unit_count: u64,
    pub unit: Box<dyn Fn(u64) -> Unit + 'a>,
    pub next: Cursor,
    /// Positions searched before and after the stage, for the progress bar.
    pub positions: std::ops::Range<f64>,
}

/// Something that divides into numbered units.
pub(crate) trait Grid {
    type Unit;

    fn unit_count(&self) -> u64;

    fn unit(&self, index: u64) -> Self::Unit;
}

impl<'a, Unit> Stage<'a, Unit> {
    /// The stage made of the units of `grids`, one grid after another.
    pub fn of<G>(grids: Vec<G>, next: Cursor, positions: std::ops::Range<f64>) -> Self
    where
        G: Grid<Unit = Unit> + 'a,
    {
        let unit_count = grids.iter().map(G::unit_count).sum();
        let unit = move |mut index| {
            for grid in &grids {
                match u64::checked_sub(index, grid.unit_count()) {
                    Some(later) => index = later,
                    None => return grid.unit(index),
                }
            }
            unreachable!("the driver asks only for units below the count")
        };
        Self { unit_count, unit: Box::new(unit), next, positions }
    }
}
