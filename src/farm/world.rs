//! What is known of a player's world, and the farms that follow from it.

use std::sync::Arc;

use super::{Design, Farm, generator};
use crate::error::{Result, refuse};
use crate::formats::{Regions, Terrain, WorldSave};
use crate::game::{Biomes, GameVersion, Limits, Reach, Rule, SlimeMap, Structure, StructureSalts};

/// One world: its slime chunks, and its biomes where they can be known.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct World {
    /// Bedrock may have none.
    pub seed: Option<i64>,
    /// Which chunks are slime.
    pub rule: Rule,
    /// The release whose biomes and heights it has.
    pub version: GameVersion,
    /// The seed's biomes, or why they cannot be known, as a clause.
    pub biomes: std::result::Result<Biomes, String>,
    /// What places its structures, or `None` if it generates none.
    pub structures: Option<StructureSalts>,
    /// Its border, spawn, slime height and difficulty.
    pub limits: Limits,
    /// Its own settings of a player's reach.
    pub reach: Reach,
    /// The save that it was read from, if any.
    pub save: Option<WorldSave>,
    regions: Option<Arc<Regions>>,
}

impl World {
    /// Fails without a seed, unless the rule is Bedrock's.
    pub fn new(
        seed: Option<i64>,
        rule: Rule,
        version: GameVersion,
        terrain: &Terrain,
    ) -> Result<Self> {
        let biomes = match (seed, terrain) {
            (None, _) if rule.uses_seed() => refuse!("a Java Edition world needs a seed"),
            (None, _) => Err("no seed was given".into()),
            (_, Terrain::Unknown(why)) => Err(why.clone()),
            _ if !version.has_known_biomes() => Err("the world is from before 1.18".into()),
            (Some(seed), _) => Ok(Biomes::new(seed, version, *terrain == Terrain::LargeBiomes)?),
        };
        let (limits, reach) = Default::default();
        let structures = Some(StructureSalts::VANILLA);
        Ok(Self {
            seed,
            rule,
            version,
            biomes,
            structures,
            limits,
            reach,
            save: None,
            regions: None,
        })
    }

    /// The same world, with the save that it was read from, and the settings and chunks of that.
    /// If a sample of those shows another generator, the seed's biomes become unknown.
    pub fn with_save(self, save: Option<WorldSave>) -> Self {
        let settings = save.as_ref().map(|save| (save.limits, save.reach()));
        let (limits, reach) = settings.unwrap_or_default();
        let structures = save.as_ref().map_or(self.structures, |save| save.structures);
        let regions = save.as_ref().and_then(|save| save.regions.clone());
        let biomes = self.biomes.and_then(|biomes| match &regions {
            Some(regions) if generator::is_foreign(regions, &biomes) => {
                Err("its stored chunks show another generator than the game's".into())
            }
            _ => Ok(biomes),
        });
        Self { biomes, structures, limits, reach, save, regions, ..self }
    }

    /// A new world with the same settings and another seed.
    pub fn with_seed(&self, seed: i64) -> Self {
        let biomes = self.biomes.clone().map(|biomes| biomes.with_seed(seed));
        Self { seed: Some(seed), biomes, save: None, regions: None, ..*self }
    }

    /// Whether it is a world of Bedrock Edition.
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

    /// A farm under this world's settings, with its biomes where they are known.
    pub fn build(&self, design: Design) -> Result<Farm> {
        self.build_under(Design { reach: design.reach.or(self.reach), ..design }, self.limits)
    }

    fn build_under(&self, design: Design, limits: Limits) -> Result<Farm> {
        let map = SlimeMap { rule: self.rule, seed: self.slime_seed() };
        let farm = design.farm(map, limits, self.version.floor(design.floor)?)?;
        let (has_seed, structures) = (self.seed.is_some(), self.structures);
        let (regions, has_save) = (self.regions.clone(), self.save.is_some() && !self.is_bedrock());
        let farm =
            Farm { has_seed, version: Some(self.version), structures, regions, has_save, ..farm };
        let (y, lowest) = (farm.stand_y(), self.version.bottom() + 1);
        if y < lowest {
            refuse!(
                "you would stand at y = {y}, below the world. Raise the floor or the y offset by {} or more",
                lowest - y
            );
        }
        Ok(if let Ok(biomes) = &self.biomes { farm.with_biomes(biomes.clone()) } else { farm })
    }

    /// The lowest floor, for telling how much of some slime chunks biomes leave.
    pub fn ground(&self) -> Result<Farm> {
        self.ground_at(None)
    }

    /// The same at a height, if one is given. It has the game's whole reach.
    pub fn ground_at(&self, floor: Option<i32>) -> Result<Farm> {
        let reach = Reach { simulation_distance: Some(12), ..Reach::default() };
        let mut limits = self.limits;
        // The default floor is there to be asked about even if a server has no slimes so high.
        limits.ceiling = limits.ceiling.max(self.version.floor(None)? + 1);
        self.build_under(Design { floor, y_offset: Some(0), reach, ..Design::default() }, limits)
    }

    /// Whether the seed tells where its structures are.
    pub(super) fn has_known_structures(&self) -> bool {
        !self.is_bedrock() && self.biomes.is_ok()
    }

    /// What a player should be told of any farm here, as one paragraph.
    pub fn caveats(&self) -> String {
        let has_chunks = self.regions.is_some();
        let stored = "Biomes and structures are the save's where it has a chunk";
        let biomes = match &self.biomes {
            Err(why) if has_chunks => {
                format!("{stored}. Other ground is unknown, as {why}, and counts as live.")
            }
            Err(why) => {
                format!("Biomes are unchecked, as {why}, so sites are ranked by slime alone.")
            }
            Ok(biomes) if self.is_bedrock() => format!(
                "Biomes are those of Java {} for this seed, with rivers dead too. That was not \
                 confirmed on a Bedrock world.",
                biomes.version()
            ),
            Ok(biomes) => {
                let large = if biomes.is_large() { " with Large Biomes" } else { "" };
                let those = format!("those of {}{large}", biomes.version());
                match has_chunks {
                    true => format!("{stored}, and elsewhere {those}."),
                    false => format!(
                        "Biomes are {those}. Chunks that an older version made may have others."
                    ),
                }
            }
        };
        let bedrock = if self.is_bedrock() { Farm::BEDROCK_DOUBTS } else { "" };
        let has_cities =
            !has_chunks && self.structures.is_some() && Structure::AncientCity.is_in(self.version);
        let cities = match has_cities && !self.has_known_structures() {
            true => "Ancient cities and trial chambers, which bar slimes, are unchecked.",
            false if has_cities => "Ancient cities count as dead.",
            false => "",
        };
        let sentences = [&biomes, cities, Farm::NEVER_CHECKED, bedrock];
        Vec::from_iter(sentences.into_iter().filter(|own| !own.is_empty())).join(" ")
    }
}
