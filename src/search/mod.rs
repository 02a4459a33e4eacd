//! Running jobs. [`run`] is the core, which [`Stepper`] and `Search` are loops around.

mod crack;
mod events;
mod order;
mod run;
mod stepper;

pub use crack::{Cracked, Fit, crack};
pub use events::{Ending, Event, Progress};
pub use stepper::{Step, Stepper};

#[cfg(desktop)]
pub(crate) mod desktop;
