//! Which world a command is about: from a SEED, a save or the edition alone.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use slimefind::{Biomes, Farm, GameVersion, Rule, Seeds, Terrain, TypedSeed, WorldSave};

use super::Globals;
use crate::bad_input;

#[derive(Args)]
pub struct WorldArgs {
    /// The world's seed, as typed in the game or shown by /seed
    #[arg(allow_negative_numbers = true)]
    pub seed: Option<String>,
    /// Read it from a world's folder, its level.dat, a server's folder or a .mcworld
    #[arg(long, value_name = "PATH", conflicts_with = "seed")]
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
}

pub struct World {
    /// Bedrock may have none.
    pub seed: Option<i64>,
    pub rule: Rule,
    pub version: GameVersion,
    /// The biomes, or why they cannot be known.
    pub biomes: Result<Biomes, String>,
    pub save: Option<WorldSave>,
}

impl WorldArgs {
    /// For a command that has no use for a Bedrock world's seed.
    pub fn get(&self, globals: &Globals) -> Result<World> {
        if globals.bedrock && self.seed.is_some() {
            return Err(bad_input(
                "Bedrock's slime chunks are the same in every world, so leave the SEED out. \
                 Only farm takes one, for biomes",
            ));
        }
        self.with_any_seed(globals)
    }

    pub fn with_any_seed(&self, globals: &Globals) -> Result<World> {
        let save = self.save.as_deref().map(|path| read_save(path, globals)).transpose()?;
        let seed = match (&save, &self.seed) {
            (Some(save), _) => Some(save.seed),
            (None, Some(text)) => Some(typed(text, globals)?),
            (None, None) if globals.bedrock => None,
            (None, None) => {
                return Err(bad_input(
                    "give the world's SEED, or --save with its folder, or --bedrock",
                ));
            }
        };
        let is_bedrock = save.as_ref().map_or(globals.bedrock, |save| save.is_bedrock);
        let rule = match (globals.rule_for(is_bedrock)?, save.as_ref().and_then(|save| save.salt)) {
            (None, Some(salt)) => Rule::with_salt(salt)?,
            (named, _) => named.unwrap_or_default(),
        };
        let version = self.biomes.game_version.or(save.as_ref().and_then(|save| save.version));
        let version = version.unwrap_or(GameVersion::NEWEST);
        let biomes = match (seed, save.as_ref().map(|save| &save.terrain)) {
            (None, _) => Err("no seed was given".into()),
            (_, Some(Terrain::Unknown(why))) => Err(why.clone()),
            _ if !version.has_known_biomes() => Err("the world is from before 1.18".into()),
            (Some(seed), terrain) => {
                let is_large = self.biomes.large_biomes || terrain == Some(&Terrain::LargeBiomes);
                Ok(Biomes::new(seed, version, is_large)?)
            }
        };
        Ok(World { seed, rule, version, biomes, save })
    }
}

fn read_save(path: &Path, globals: &Globals) -> Result<WorldSave> {
    let (save, name) = (WorldSave::read(path)?, path.display());
    if globals.bedrock && !save.is_bedrock {
        return Err(bad_input(format!("{name} is a Java Edition world, so leave --bedrock out")));
    }
    let edition = if save.is_bedrock { ", a Bedrock world," } else { "" };
    globals.note(format!("The seed of {name}{edition} is {}", save.seed));
    if let Some(salt) = save.salt.filter(|&salt| salt != i64::from(Rule::VANILLA.salt())) {
        globals.note(format!("Its server's seed-slime is {salt}"));
    }
    save.notes.iter().for_each(|note| globals.note(note));
    Ok(save)
}

fn typed(text: &str, globals: &Globals) -> Result<i64> {
    let TypedSeed { value, hashed, .. } = text.parse()?;
    if hashed {
        globals
            .note(format!("{text:?} is not a 64-bit number, so the game takes it as seed {value}"));
        if let Some(doubt) = doubt_about(text) {
            globals.note(format!("warning: {doubt}"));
        }
    }
    Ok(value)
}

/// What was probably meant by a SEED that is hashed.
fn doubt_about(text: &str) -> Option<String> {
    let (text, path) = (text.trim(), Path::new(text));
    let is_number = |text: &str| text.replace(',', ".").parse().is_ok_and(f64::is_finite);
    Some(if let Some(number) = TypedSeed::meant_number(text) {
        format!("if you meant the seed {number}, give just {number}")
    } else if path.is_dir() || text.contains(['/', '\\']) || text.ends_with(".dat") {
        format!("this looks like a path. To read a world's seed from it, give --save \"{text}\"")
    } else if path.is_file() || text == "-" || text.contains("..") && text.parse::<Seeds>().is_ok()
    {
        "SEED is one seed. fft takes many, with --seeds or --seed-file".into()
    } else if is_number(text) {
        "this looks like a number that was rounded or mistyped. /seed shows the exact one".into()
    } else {
        return None;
    })
}

impl World {
    pub fn is_bedrock(&self) -> bool {
        self.rule == Rule::BEDROCK
    }

    /// The seed for slime chunks, which Bedrock ignores.
    pub fn slime_seed(&self) -> i64 {
        self.seed.unwrap_or(0)
    }

    /// What default file names call it.
    pub fn stem(&self) -> String {
        if self.is_bedrock() { "bedrock".into() } else { self.slime_seed().to_string() }
    }

    /// What sentences call it.
    pub fn title(&self) -> String {
        if self.is_bedrock() { "Bedrock".into() } else { format!("seed {}", self.slime_seed()) }
    }

    /// A farm, with its biomes where they are known.
    pub fn farm(&self, floor: Option<i32>, y_offset: i32, simulation: Option<u32>) -> Result<Farm> {
        let floor = self.version.floor(floor)?;
        let farm = if self.is_bedrock() {
            let saved = self.save.as_ref().and_then(|save| save.simulation_distance);
            // A server's file may hold more than the game offers.
            let saved = saved.map(|distance| distance.clamp(4, 12));
            Farm::bedrock(self.seed, floor, y_offset, simulation.or(saved).unwrap_or(4))?
        } else if simulation.is_some() {
            return Err(bad_input("--simulation-distance is for --bedrock"));
        } else {
            Farm::new(self.rule, self.slime_seed(), floor, y_offset)?
        };
        Ok(self.biomes.iter().cloned().fold(farm, Farm::with_biomes))
    }

    /// The lowest floor, for telling how much of some slime chunks biomes leave.
    pub fn ground(&self) -> Result<Farm> {
        self.farm(None, 0, self.is_bedrock().then_some(12))
    }
}
