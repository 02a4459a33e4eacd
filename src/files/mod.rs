//! Everything that is read from a file or written to one. `docs/formats.md` describes the formats.

mod checkpoint;
mod guard;
mod hits;
mod merge;
mod observations;
mod paths;
mod record;
mod refined;
mod rows;
mod save;
mod seed_list;
mod store;
mod table;
mod text;

pub(crate) use checkpoint::State;
pub use guard::replace_file;
pub(crate) use guard::{Replacement, open_device};
pub(crate) use hits::{Claim, Context, Entry, read_claims};
pub use merge::merge;
pub(crate) use record::Record;
pub(crate) use refined::{grown_header, is_grown, write_grown};
pub use rows::Format;
pub(crate) use rows::RowWriter;
pub use save::seed_of_save;
pub(crate) use store::Store;
pub use text::Input;
