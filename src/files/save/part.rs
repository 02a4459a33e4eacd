//! One file of a save: unpacking it, and the facts it may hold.

use std::fmt::Display;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use flate2::bufread::GzDecoder;

use super::nbt::{Endian, Tag};
use super::{Terrain, bedrock, java, mcworld};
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
    pub fn read(file: &Path, mut bytes: impl Read + Seek) -> Result<Self> {
        let damaged = |cause: &dyn Display| {
            Error::in_file(file, format!("this is not a world's save, or is damaged: {cause}"))
        };
        let capped = |bytes: Vec<u8>| match bytes.len() as u64 {
            ..=MAX_BYTES => Ok(bytes),
            _ => Err(Error::in_file(file, "it unpacks to over 64 MiB, which no level.dat does")),
        };
        let unreadable = |cause| Error::in_file(file, cause);
        // Only a zip needs to seek, so anything else may come through a pipe.
        let head = first(mcworld::MAGIC.len() as u64, &mut bytes).map_err(unreadable)?;
        let stored = capped(match &head[..] {
            mcworld::MAGIC => {
                mcworld::level(bytes, MAX_BYTES + 1).map_err(|cause| damaged(&cause))?
            }
            head => first(MAX_BYTES + 1, head.chain(bytes)).map_err(unreadable)?,
        })?;
        let bedrock = bedrock::tags(&stored);
        let facts = match bedrock {
            Some(nbt) => Tag::root(nbt, Endian::Little).map(bedrock::read),
            None => {
                let nbt = first(MAX_BYTES + 1, GzDecoder::new(&stored[..]));
                Tag::root(&capped(nbt.map_err(|cause| damaged(&cause))?)?, Endian::Big)
                    .map(java::read)
            }
        };
        let (generator, level) = facts.map_err(|cause| damaged(&cause))?;
        Ok(Self { file: file.into(), is_bedrock: bedrock.is_some(), generator, level })
    }

    /// Whether one world could have both.
    pub(super) fn goes_with(&self, other: &Self) -> bool {
        let seeds = self.generator.as_ref().zip(other.generator.as_ref());
        self.is_bedrock == other.is_bedrock
            && (self.level.is_none() || other.level.is_none())
            && seeds.is_none_or(|(one, other)| one.seed == other.seed)
    }
}

fn first(count: u64, source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(count).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The block at these coordinates, if it is in the world. An unset one is `i32::MIN`, so is not.
pub(super) fn spawn_at(x: Tag, z: Tag) -> Option<BlockPos> {
    let border = (WORLD_RADIUS - 1) * 16;
    let inside = |tag: Tag| tag.int().filter(|block| (-border..border).contains(block));
    Some(BlockPos { x: inside(x)?, z: inside(z)? })
}
