//! What a [`Search`] adds to the steps: the clock, threads, files, and the choice of back end.

mod ahead;
mod choice;
mod control;
mod drive;
mod search;
mod sink;

pub(crate) use control::Control;
pub use search::{Search, Summary};
