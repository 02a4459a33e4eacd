//! Exact, fast searches of Minecraft's slime chunks (Java Edition), on the GPU or the CPU.
//!
//! A [`Job`] says what to look for, and a [`Search`] runs it:
//!
//! ```
//! use std::ops::ControlFlow;
//! use slimefind::{Area, ChunkPos, Job, Pattern, Search};
//!
//! // Every seed with a 4×4 of slime chunks at one position.
//! let job = Job::hensel(Pattern::solid(4, 4)?, Area::around(ChunkPos::new(325, -533), 0)?)?;
//! let mut seeds = Vec::new();
//! Search::new(&job).for_each(|hit| {
//!     seeds.push(hit.seed);
//!     ControlFlow::Continue(())
//! })?;
//! assert_eq!((seeds.len(), seeds[0]), (46, 15726108879));
//! # Ok::<(), slimefind::Error>(())
//! ```
//!
//! [`Refine`] grows the hits of a result file, [`merge`] joins shards, [`crack`] recovers a seed
//! from observed chunks, and [`Rule`] answers for a single chunk. Every reader takes an [`Input`],
//! and [`Place`] reads the positions that players paste. The library never prints or exits.

mod algo;
mod cpu;
mod error;
mod files;
mod gpu;
mod job;
mod pattern;
mod search;
mod selftest;
mod slime;

pub use algo::crack::{Margin, Observation, Observations};
pub use algo::estimate::Estimate;
pub use algo::refine::{Grown, Growth};
pub use error::{Error, Result};
pub use files::{Format, Input, merge, replace_file, seed_of_save};
pub use job::{Goal, Hit, Job, Shard};
pub use pattern::Pattern;
pub use search::{
    Backend, Cracked, Device, Ending, Event, Fit, Progress, Refine, Refined, Search, Summary,
    crack, devices, kernel_target,
};
pub use selftest::{Check, Outcome, selftest, selftest_observed};
pub use slime::{
    Area, BlockPos, ChunkPos, Place, Ring, Rule, Scale, Seeds, TypedSeed, WORLD_RADIUS,
};
