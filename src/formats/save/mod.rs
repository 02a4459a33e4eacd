//! What a saved world says about itself. `docs/saves.md` lists what is read from where.

mod archive;
mod bedrock;
mod border;
mod config;
mod find;
mod java;
mod loose;
mod nbt;
mod packs;
mod paper;
mod part;
mod properties;
mod reach;
mod region;
mod server;
mod source;

use std::path::{Path, PathBuf};
use std::sync::Arc;

#[cfg(desktop)]
pub(super) use archive::Opened;
pub(super) use find::Found;
use part::Part;
pub(crate) use region::{Cells, Regions, StoredChunk};
pub(super) use source::Source;
#[cfg(desktop)]
pub(super) use source::{between, first};

use crate::error::{Error, Result};
use crate::game::{BlockPos, DespawnRange, GameVersion, Limits, Reach, StructureSalts};

/// What follows from a *secure seed*, a second and longer one that Leaf and its kin can keep.
const SECURE_SEED: &str = "so its slime chunks do not follow from the seed, and cannot be known";

/// The facts of a saved world that decide where slimes spawn.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WorldSave {
    /// The world's name, on one line and at most 256 characters long.
    pub name: Option<String>,
    /// The world's seed, as the save stores it.
    pub seed: i64,
    /// Whether it is a world of Bedrock Edition.
    pub is_bedrock: bool,
    /// The release of Java Edition that last saved it, or the one most like its Bedrock release. A
    /// save too old to name one counts as before 1.18, and one too new as [`GameVersion::NEWEST`].
    pub version: Option<GameVersion>,
    /// How its overworld is generated.
    pub terrain: Terrain,
    /// The world's spawn, unless it is absent, unset, beyond the border or in another dimension.
    pub spawn: Option<BlockPos>,
    /// The `seed-slime` that a server takes from its `spigot.yml`. It may be negative.
    pub salt: Option<i64>,
    /// What places its structures, or `None` if it generates none.
    pub structures: Option<StructureSalts>,
    /// The simulation distance in chunks: that of the save, its server or its launcher's instance.
    pub simulation_distance: Option<u32>,
    /// A Spigot server's spawn range in chunks, as far as its view distance allows.
    pub spawn_range: Option<u32>,
    /// A Paper server's despawn range, if it is shorter than the game's.
    pub despawn_range: Option<DespawnRange>,
    /// Its border, spawn, slime height and difficulty.
    pub limits: Limits,
    /// Sentences that a player should be shown, such as that mods may change biomes.
    pub notes: Vec<String>,
    /// All of it on disk: the archive, or else the server's folder, or else the world's. For a file
    /// that lies in no world's folder, that file.
    pub root: Option<PathBuf>,
    /// The world's own folder, if that is on disk. A server may keep it outside [`Self::root`].
    pub folder: Option<PathBuf>,
    pub(crate) regions: Option<Arc<Regions>>,
}

/// How an overworld is generated.
///
/// A Java world from before 1.18 has its type here like any other. It is the version that rules
/// out its biomes: see [`GameVersion::has_known_biomes`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Terrain {
    /// The default world type.
    Ordinary,
    /// The Large Biomes world type.
    LargeBiomes,
    /// Why the biomes cannot be known, as a clause: `it is a flat world`.
    Unknown(String),
}

impl Terrain {
    const FLAT: &str = "it is a flat world";
    const SINGLE_BIOME: &str = "it is a single-biome world";

    fn unknown(why: &str) -> Self {
        Self::Unknown(why.into())
    }
}

impl WorldSave {
    /// Where a world's folder keeps its seed and its settings. The first two are for
    /// the generator's settings from 26.1 on: the game's place, and Paper's.
    pub const FILES: [&str; 3] = [
        "data/minecraft/world_gen_settings.dat",
        "dimensions/minecraft/overworld/data/minecraft/world_gen_settings.dat",
        "level.dat",
    ];

    /// Its simulation distance, kept to what the game offers. A server's file may hold more.
    pub fn playable_simulation_distance(&self) -> Option<u32> {
        let (least, most) = if self.is_bedrock { (4, 12) } else { (0, 32) };
        self.simulation_distance.map(|distance| distance.clamp(least, most))
    }

    /// How far from a player its mobs spawn.
    pub fn reach(&self) -> Reach {
        let Self { spawn_range, despawn_range, .. } = *self;
        Reach {
            simulation_distance: self.playable_simulation_distance(),
            spawn_range,
            despawn_range,
        }
    }

    /// Whether it has region files, from which a farm reads the chunks that it needs.
    pub fn has_chunks(&self) -> bool {
        self.regions.is_some()
    }

    /// A warning that names the chunks that were needed so far and could not be read, if any.
    pub fn damage(&self) -> Option<String> {
        self.regions.as_ref()?.damage()
    }

    /// Each fact is that of the first part to have it. Errors blame `given`.
    fn from_parts(
        given: &Path,
        parts: &[Part],
        folder: Option<(&dyn Source, &Path)>,
    ) -> Result<Self> {
        let level = parts.iter().find_map(|part| part.level.as_ref());
        let Some(generator) = parts.iter().find_map(|part| part.generator.as_ref()) else {
            return Err(no_seed(given, parts));
        };
        let level = level.cloned().unwrap_or_else(|| java::without_level(generator));
        if generator.has_secure_seed {
            return Err(Error::in_file(given, format!("it has a secure seed, {SECURE_SEED}")));
        }
        let of_packs = || level.packs.iter().find_map(|pack| packs::doubt(pack, folder));
        let terrain = match &generator.terrain {
            known @ (Terrain::Ordinary | Terrain::LargeBiomes) => {
                level.doubt.clone().or_else(of_packs).map_or(known.clone(), Terrain::Unknown)
            }
            unknown => unknown.clone(),
        };
        Ok(Self {
            name: level.name.filter(|name| !name.trim().is_empty()),
            seed: generator.seed,
            is_bedrock: parts.iter().any(|part| part.is_bedrock),
            version: level.version,
            terrain,
            spawn: level.spawn,
            salt: None,
            structures: generator.has_structures.then_some(StructureSalts::VANILLA),
            simulation_distance: level.simulation_distance,
            spawn_range: None,
            despawn_range: None,
            limits: level.limits,
            notes: level.notes,
            root: None,
            folder: None,
            regions: None,
        })
    }
}

/// Where a world's folder, its server's or its game's keeps the other files of settings.
fn settings_files() -> impl DoubleEndedIterator<Item = &'static str> {
    let of_world = server::WORLD_FILES.into_iter().chain(border::FILES);
    server::FILES.into_iter().chain(of_world).chain([reach::OPTIONS])
}

/// Says what to give in place of `parts`, none of which has a seed.
fn no_seed(given: &Path, parts: &[Part]) -> Error {
    let advice = if parts.iter().any(|part| part.level.is_some() && !part.is_bedrock) {
        "From 26.1 on it is not in level.dat. Add world_gen_settings.dat, which belongs in the \
         world's folder under data/minecraft (on Paper, dimensions/minecraft/overworld/data/minecraft)"
    } else {
        "Give a world's own folder, the one with level.dat in it"
    };
    Error::in_file(given, format!("no seed is there. {advice}"))
}
