//! The shell around the core: the clock, threads, files, and the choice of back end.

mod backend;
mod builder;
mod control;
mod devices;
mod driver;
mod merge;
mod refine;
mod sink;

pub use builder::{Search, Summary};
pub use devices::{Backend, Device, devices, kernel_target};
pub use merge::merge;
pub use refine::{Refine, Refined};

use super::{Ending, Event, Progress, run};
