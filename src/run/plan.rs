//! How a search divides its work, and what does it.
//!
//! A [`Plan`] cuts a job into *stages*, and each stage into *units*. Every hit of a stage comes
//! before every hit of the next, while the units of one stage may run in any order, on any back
//! end. Checkpoints and shards refer to stages and units by number, so that division, the plan's
//! *layout*, is frozen. It is kept in files named `layout.rs`, with `odds` and `shard`.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::Level;

#[cfg(desktop)]
use crate::backend::gpu::Gpu;
use crate::error::Result;
use crate::formats::Cursor;
use crate::hits::{Candidate, Hit, HitBuffer};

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

    /// How long the whole job runs before it has anything to show, if that can be long.
    #[cfg(desktop)]
    fn first_wait(&self) -> Option<Wait> {
        None
    }

    fn on_cpu(self: Arc<Self>, level: Level) -> Box<dyn Engine<Self::Unit>>;

    /// A plan with no work for a GPU leaves it idle.
    #[cfg(desktop)]
    fn on_gpu(self: Arc<Self>, _: Gpu) -> Result<Box<dyn Engine<Self::Unit>>> {
        Ok(self.on_cpu(Level::new()))
    }
}

#[cfg(desktop)]
#[derive(Clone, Copy)]
pub(crate) struct Wait {
    /// On one thread.
    pub cpu_seconds: f64,
    /// If not, no hit is likely and the wait is for the end.
    pub is_for_a_hit: bool,
}

/// What searches a plan's units, on the CPU or on a GPU.
pub(crate) trait Engine<Unit>: Send {
    /// Puts every hit of `units` into `output`, or returns soon after that is abandoned.
    fn run(&mut self, units: &[Unit], output: &HitBuffer) -> Result<()>;
}

pub(crate) struct Stage<'a, Unit> {
    pub unit_count: u64,
    pub unit: Box<dyn Fn(u64) -> Unit + 'a>,
    pub next: Cursor,
    /// Positions searched before and after the stage, for the progress bar.
    pub positions: Range<f64>,
}

impl<'a, Unit: 'a> Stage<'a, Unit> {
    /// The stage made of the units of some `parts`, one part after another.
    pub fn of<Part: 'a>(
        parts: Vec<Part>,
        count: fn(&Part) -> u64,
        unit: fn(&Part, u64) -> Unit,
        next: Cursor,
        positions: Range<f64>,
    ) -> Self {
        let counts: Vec<_> = parts.iter().map(count).collect();
        let unit_count = counts.iter().sum();
        let unit = move |mut index| {
            for (part, &count) in parts.iter().zip(&counts) {
                match u64::checked_sub(index, count) {
                    Some(later) => index = later,
                    None => return unit(part, index),
                }
            }
            unreachable!("only units below the count are asked for")
        };
        Self { unit_count, unit: Box::new(unit), next, positions }
    }
}
