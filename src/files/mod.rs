//! Everything that is read from a file or written to one. `docs/formats.md` describes the formats.
//!
//! The formats work on bytes. Only what [`disk`] holds needs a file system.

#[cfg(desktop)]
pub(crate) mod disk;
mod hits;
mod observations;
mod record;
mod refined;
mod rows;
mod save;
mod seed_list;
mod sheet;
mod state;
mod table;
mod text;

pub(crate) use hits::{Claim, Context, Entry, read_claims};
pub(crate) use record::{Record, Terms};
pub(crate) use refined::{grown_header, is_grown, write_grown};
pub use rows::Format;
pub use save::{Terrain, WorldSave};
pub(crate) use sheet::{Field, Heading, Sheet};
pub(crate) use state::State;
pub use text::Input;
