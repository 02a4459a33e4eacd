//! What a map shows of a chunk.

use super::{Rows, count, count_both};

/// What a map shows of one chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tile {
    /// Whether it is a slime chunk.
    pub is_slime: bool,
    /// Whether any of it is in the hit or the ring.
    pub is_outlined: bool,
    /// What its biomes and structures do to slimes.
    pub ground: Ground,
}

/// How much of some ground spawns slimes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ground {
    /// All of it.
    Live,
    /// Some of it.
    PartlyDead,
    /// None of it.
    Dead,
}

impl Ground {
    pub(crate) fn of(blocks: &Rows, live: &Rows) -> Self {
        match count_both(blocks, live) {
            all if all == count(blocks) => Self::Live,
            0 => Self::Dead,
            _ => Self::PartlyDead,
        }
    }
}
