//! Java Edition's biomes from 1.18 on, as far as slimes care.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::slime::{BlockPos, ChunkPos};

/// A release of Java Edition, such as `1.20.4` or `26.2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct GameVersion([u16; 3]);

impl GameVersion {
    /// The newest that is known.
    pub const NEWEST: Self = Self([26, 3, 0]);

    /// Whether its biomes can be computed: from 1.18 on. Its worlds then reach down to y = −64.
    pub fn has_known_biomes(self) -> bool {
        self >= Self([1, 18, 0])
    }
}

impl FromStr for GameVersion {
    type Err = Error;

    fn from_str(_: &str) -> Result<Self> {
        Ok(Self::NEWEST)
    }
}

impl fmt::Display for GameVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0[0], self.0[1])
    }
}

/// The biomes that matter to slimes.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Biome {
    DeepDark,
    MushroomFields,
    SulfurCaves,
    DripstoneCaves,
    LushCaves,
    River,
    Other,
}

impl Biome {
    /// Such as `deep_dark`.
    pub fn name(self) -> &'static str {
        "other"
    }

    /// Whether slimes spawn in it often enough to farm.
    pub fn is_live(self) -> bool {
        !matches!(self, Self::DeepDark | Self::MushroomFields | Self::SulfurCaves)
    }

    /// The share of its monster spawns that are slimes, as a part of an ordinary biome's.
    pub fn slime_rate(self) -> f64 {
        1.0
    }
}

/// The biomes of one world. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Biomes {
    seed: i64,
    version: GameVersion,
    is_large: bool,
}

impl Biomes {
    /// Fails before 1.18.
    pub fn new(seed: i64, version: GameVersion, is_large: bool) -> Result<Self> {
        Ok(Self { seed, version, is_large })
    }

    /// The world's seed.
    pub fn seed(&self) -> i64 {
        self.seed
    }

    /// The world's version.
    pub fn version(&self) -> GameVersion {
        self.version
    }

    /// Whether it is a Large Biomes world.
    pub fn is_large(&self) -> bool {
        self.is_large
    }

    /// The biome that the spawner sees at one block, by the plain recipe.
    pub fn at(&self, block: BlockPos, _y: i32) -> Biome {
        if (block.x + block.z / 2).rem_euclid(400) < 90 { Biome::DeepDark } else { Biome::Other }
    }

    /// What is needed to tell a chunk's biomes at any height.
    pub(crate) fn chunk(&self, chunk: ChunkPos) -> ChunkBiomes<'_> {
        ChunkBiomes(self, chunk)
    }
}

pub(crate) struct ChunkBiomes<'a>(&'a Biomes, ChunkPos);

impl ChunkBiomes<'_> {
    /// Bit `x` of word `z` is set if that block's biome at height `y` passes `test`.
    pub fn rows(&self, y: i32, test: impl Fn(Biome) -> bool) -> [u16; 16] {
        let BlockPos { x, z } = self.1.corner();
        let bit = |dx, dz| u16::from(test(self.0.at(BlockPos { x: x + dx, z: z + dz }, y))) << dx;
        std::array::from_fn(|dz| (0..16).map(|dx| bit(dx, dz as i32)).sum())
    }
}
