//! The game's side of things: the slime rule, seeds, coordinates and areas.

mod area;
pub(crate) mod bedrock;
mod coords;
pub(crate) mod java;
mod place;
pub(crate) mod redraw;
mod ring;
mod rule;
mod seed;
mod seeds;
pub(crate) mod turn;

pub use area::Area;
pub(crate) use area::Rect;
pub use coords::{BlockPos, ChunkPos, WORLD_RADIUS};
pub(crate) use java::{Java, Seed48};
pub use place::{Place, Scale};
pub use ring::Ring;
pub use rule::Rule;
pub(crate) use rule::{Edition, SlimeMap};
pub use seed::TypedSeed;
pub use seeds::Seeds;
