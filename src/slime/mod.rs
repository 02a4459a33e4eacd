//! The game's side of things: the slime rule, seeds, coordinates and areas.

mod area;
mod coords;
mod place;
pub(crate) mod redraw;
mod ring;
pub(crate) mod rule;
mod seed;
mod seeds;
pub(crate) mod turn;

pub use area::Area;
pub(crate) use area::Rect;
pub use coords::{BlockPos, ChunkPos, WORLD_RADIUS};
pub use place::{Place, Scale};
pub use ring::Ring;
pub use rule::Rule;
pub use seed::TypedSeed;
pub use seeds::Seeds;
