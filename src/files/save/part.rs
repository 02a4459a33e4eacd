//! One file of a save: unpacking it, and the facts it may hold.

use std::io::Read;
use std::path::{Path, PathBuf};

use flate2::bufread::GzDecoder;

use super::nbt::Tag;
use super::{Terrain, java};
use crate::biome::GameVersion;
use crate::error::{Error, Result};
use crate::slime::{BlockPos, WORLD_RADIUS};

/// Heavily modded worlds keep a few megabytes in `level.dat`.
const MAX_BYTES: u64 = 64 << 20;

/// What one file says. From 26.1 on, Java keeps the generator and the level in a file each.
pub(in crate::files) struct Part {
    pub file: PathBuf,
    pub is_bedrock: bool,
    pub generator: Option<Generator>,
    pub(super) level: Option<Level>,
}

/// How the world is generated.
pub(in crate::files) struct Generator {
    pub seed: i64,
    pub(super) terrain: Terrain,
    /// The number of the file's format, where the file is the generator's own.
    pub(super) data_version: Option<i32>,
}

/// The rest of `level.dat`.
#[derive(Clone, Default)]
pub(super) struct Level {
    pub name: Option<String>,
    pub version: Option<GameVersion>,
    pub spawn: Option<BlockPos>,
    pub simulation_distance: Option<u32>,
    pub notes: Vec<String>,
}

impl Part {
    /// Reads `bytes`, and blames `file` for what is wrong with them.
    pub fn read(file: &Path, bytes: impl Read) -> Result<Self> {
        let damaged = |cause: &dyn std::fmt::Display| {
            Error::in_file(file, format!("this is not a world's save, or is damaged: {cause}"))
        };
        let whole = |source: &mut dyn Read| {
            let mut bytes = Vec::new();
            source.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(|cause| damaged(&cause))?;
            if bytes.len() as u64 > MAX_BYTES {
                return Err(Error::in_file(file, "it holds over 64 MiB, which no level.dat does"));
            }
            Ok(bytes)
        };
        let stored = whole(&mut { bytes })?;
        // Bedrock's file is not packed. Its tags follow a small version number and their length.
        if let [_, 0, 0, 0, _, _, _, _, 10, ..] = stored[..] {
            let refusal = "this is a Bedrock world, and slimefind is for Java Edition only";
            return Err(Error::in_file(file, refusal));
        }
        let nbt = whole(&mut GzDecoder::new(&stored[..]))?;
        let (generator, level) = java::read(Tag::root(&nbt).map_err(|cause| damaged(&cause))?);
        Ok(Self { file: file.into(), is_bedrock: false, generator, level })
    }

    /// Whether one world could have both.
    pub(super) fn goes_with(&self, other: &Self) -> bool {
        let seeds = self.generator.as_ref().zip(other.generator.as_ref());
        self.is_bedrock == other.is_bedrock
            && (self.level.is_none() || other.level.is_none())
            && seeds.is_none_or(|(one, other)| one.seed == other.seed)
    }
}

/// The block at these coordinates, if it is in the world. An unset one is `i32::MIN`, so is not.
pub(super) fn spawn_at(x: Tag, z: Tag) -> Option<BlockPos> {
    let border = (WORLD_RADIUS - 1) * 16;
    let inside = |tag: Tag| tag.int().filter(|block| (-border..border).contains(block));
    Some(BlockPos { x: inside(x)?, z: inside(z)? })
}
