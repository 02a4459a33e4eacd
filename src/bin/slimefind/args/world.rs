//! Which world a command is about: from a SEED, a save or the edition alone.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use slimefind::farm::World;
use slimefind::formats::{Terrain, printable};
use slimefind::game::GameVersion;
use slimefind::{Rule, TypedSeed, WorldSave};

use super::{Globals, named_world};
use crate::{bad_input, refuse};

#[derive(Args)]
pub struct WorldArgs {
    /// The world's seed, as typed in the game or shown by /seed; or a Chunkbase link, or a save's path
    #[arg(allow_negative_numbers = true)]
    pub seed: Option<String>,
    /// Read it from a world, by its name in the game; or from its folder, a server's, or a backup
    #[arg(long, value_name = "NAME|PATH", conflicts_with = "seed")]
    pub save: Option<PathBuf>,
    #[command(flatten)]
    pub biomes: BiomeArgs,
}

#[derive(Args)]
pub struct BiomeArgs {
    /// For biomes: Java Edition's version, such as 1.20.4 [default: the save's, or the newest]
    #[arg(long, value_name = "V")]
    game_version: Option<GameVersion>,
    /// For biomes: the world's type is Large Biomes
    #[arg(long)]
    large_biomes: bool,
    /// The world was made with Generate Structures off, so it has no ancient cities
    #[arg(long)]
    no_structures: bool,
}

/// What SEED and `--save` say of a world.
#[derive(Default)]
struct Given {
    seed: Option<i64>,
    /// Known from a save or a link.
    is_bedrock: Option<bool>,
    save: Option<WorldSave>,
}

impl WorldArgs {
    /// For a command that has no use for a Bedrock world's seed.
    pub fn get(&self, globals: &Globals) -> Result<World> {
        let given = self.given(globals)?;
        if globals.bedrock && given.seed.is_some() && given.is_bedrock.is_none() {
            refuse!(
                "Bedrock's slime chunks are the same in every world, so leave the SEED out. \
                 Only farm and check take one, for biomes"
            );
        }
        self.world(given, globals)
    }

    /// For a command that takes its seeds from elsewhere: a world with the settings given.
    pub fn settings(&self, globals: &Globals) -> Result<World> {
        self.world(Given { seed: Some(0), ..Given::default() }, globals)
    }

    pub fn with_any_seed(&self, globals: &Globals) -> Result<World> {
        self.world(self.given(globals)?, globals)
    }

    fn given(&self, globals: &Globals) -> Result<Given> {
        match (&self.save, &self.seed) {
            (Some(save), _) => Given::saved(&located(save, globals)?, globals),
            (None, Some(text)) => Given::typed(text, globals),
            (None, None) if globals.bedrock => Ok(Given::default()),
            (None, None) => {
                refuse!("give the world's SEED, or --save with its name or folder, or --bedrock")
            }
        }
    }

    fn world(&self, Given { seed, is_bedrock, save }: Given, globals: &Globals) -> Result<World> {
        let is_bedrock = is_bedrock.unwrap_or(globals.bedrock);
        let rule = match (globals.rule_for(is_bedrock)?, save.as_ref().and_then(|save| save.salt)) {
            (None, Some(salt)) => Rule::with_salt(salt)?,
            (named, _) => named.unwrap_or_default(),
        };
        let version = self.biomes.game_version.or(save.as_ref().and_then(|save| save.version));
        let version = version.unwrap_or(GameVersion::NEWEST);
        let terrain = match save.as_ref().map_or(&Terrain::Ordinary, |save| &save.terrain) {
            Terrain::Ordinary if self.biomes.large_biomes => &Terrain::LargeBiomes,
            terrain => terrain,
        };
        let mut world = World::new(seed, rule, version, terrain)?.with_save(save);
        world.structures.take_if(|_| self.biomes.no_structures);
        Ok(world)
    }
}

/// The path that `--save` stands for. It is a world's name only where it leads to no save.
fn located(save: &Path, globals: &Globals) -> Result<PathBuf> {
    let named = || named_world::find(save, globals.bedrock);
    if save.is_dir() {
        // `WorldSave::read` says what a folder lacks.
        Ok(if holds_save(save) { None } else { named().ok() }.unwrap_or_else(|| save.into()))
    } else if save.exists() || save.is_absolute() || save.ancestors().any(Path::is_file) {
        Ok(save.into())
    } else {
        named()
    }
}

impl Given {
    fn saved(path: &Path, globals: &Globals) -> Result<Self> {
        let (save, name) = (WorldSave::read(path)?, printable(path));
        if globals.bedrock && !save.is_bedrock {
            refuse!("{name} is a Java Edition world, so leave --bedrock out");
        }
        let edition = if save.is_bedrock { ", a Bedrock world," } else { "" };
        globals.note(format!("The seed of {name}{edition} is {}", save.seed));
        if let Some(salt) = save.salt.filter(|&salt| salt != i64::from(Rule::VANILLA.salt())) {
            globals.note(format!("Its server's seed-slime is {salt}"));
        }
        save.notes.iter().for_each(|note| globals.note(note));
        crate::args::output::spare_save(&save);
        Ok(Self { seed: Some(save.seed), is_bedrock: Some(save.is_bedrock), save: Some(save) })
    }

    fn typed(text: &str, globals: &Globals) -> Result<Self> {
        let (seed, path) = (text.parse::<TypedSeed>(), Path::new(text));
        let saved_or = |advice: &str| {
            Self::saved(path, globals).map_err(|cause| bad_input(format!("{cause}\n{advice}")))
        };
        match seed {
            Ok(TypedSeed { hashed: true, value, .. }) if path.is_file() || holds_save(path) => {
                return saved_or(&format!("If {text:?} is the seed as it was typed, give {value}"));
            }
            Err(_) if path.is_file() => {
                return saved_or("For a list of seeds, cluster, largest and fft have --seed-file");
            }
            // A path may go on into an archive.
            Err(_) if path.is_dir() || path.ancestors().any(Path::is_file) => {
                return Self::saved(path, globals);
            }
            _ => {}
        }
        let TypedSeed { value, hashed, is_bedrock, .. } = seed?;
        if globals.bedrock && is_bedrock == Some(false) {
            refuse!(
                "the link is of a Java Edition world, so leave --bedrock out, or give just {value}"
            );
        }
        if hashed {
            globals.note(format!("{text:?} is not a number, so the game takes it as seed {value}"));
        }
        Ok(Self { seed: Some(value), is_bedrock, save: None })
    }
}

/// Whether a world or a server lies in a folder, even one that cannot be read.
fn holds_save(folder: &Path) -> bool {
    const MOST_FOLDERS: usize = 20_000;
    let mut ahead = VecDeque::from([folder.to_owned()]);
    let folders = std::iter::from_fn(|| {
        let folder = ahead.pop_front()?;
        let inside = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        ahead.extend(inside.filter(|path| path.is_dir()));
        Some(folder)
    });
    let marks = || WorldSave::FILES.into_iter().chain(["server.properties"]);
    folders.take(MOST_FOLDERS).any(|folder| marks().any(|file| folder.join(file).exists()))
}
