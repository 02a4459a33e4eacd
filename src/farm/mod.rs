//! Farms: which blocks around a player spawn slimes. `docs/farm.md` has the game's rules.

mod advice;
mod blueprint;
mod cells;
mod design;
mod diagnosis;
mod generator;
mod loss;
mod obstacles;
pub(crate) mod plot;
mod structures;
mod tile;
mod verdict;
mod world;
mod yields;

pub use blueprint::{Band, BetterFloor, Blueprint, Coverage, DigChunk};
pub use design::Design;
pub use diagnosis::{Condition, Diagnosis};
pub use loss::Loss;
pub use obstacles::Obstacle;
pub use tile::{Ground, Tile};
pub use verdict::Verdict;
pub use world::World;
pub use yields::{Yield, Yields};

use std::array::from_fn;
use std::sync::Arc;

use crate::error::{Result, refuse};
use crate::formats::Regions;
use crate::game::reach::NEAR;
use crate::game::{
    Biome, Biomes, BlockPos, Border, ChunkPos, GameVersion, Limits, Reach, Rect, Ring, Rule,
    SlimeMap, Structure, StructureSalts,
};
use crate::hits::Site;

/// A chunk's blocks: bit `x` of word `z`.
pub(crate) type Rows = [u16; 16];
pub(crate) const ALL: Rows = [u16::MAX; 16];
pub(crate) const NONE: Rows = [0; 16];

/// A way to build in one world: the floors that slimes stand on, and the player's height above them.
/// [`World::build`] makes one of any [`Design`].
#[derive(Clone, Debug)]
pub struct Farm {
    pub(crate) map: SlimeMap,
    /// Bedrock needs none but for biomes.
    pub(crate) has_seed: bool,
    /// The lowest. The ring knows how many there are.
    pub(crate) floor: i32,
    pub(crate) y_offset: i32,
    pub(crate) ring: Ring,
    /// As it was set. The ring has just the settings that cut it.
    pub(crate) reach: Reach,
    /// The size of its plots, unless it is a whole ring.
    pub(crate) plot_chunks: Option<u32>,
    pub(crate) limits: Limits,
    pub(crate) version: Option<GameVersion>,
    /// Without them, no biome is dead.
    pub(crate) biomes: Option<Biomes>,
    /// Its save's chunks, which outrank the seed.
    pub(crate) regions: Option<Arc<Regions>>,
    /// Whether its world is a Java save's, with chunks or without.
    pub(crate) has_save: bool,
    /// It is `None` if the world generates no structures.
    pub(crate) structures: Option<StructureSalts>,
    /// Whether sulfur caves are dead in Bedrock too, as in the searches that version 0.1 stored.
    pub(crate) is_sulfur_dead: bool,
}

impl Farm {
    /// Slime chunks spawn slimes only below this height, unless a server sets another.
    pub const CEILING: i32 = Limits::CEILING;
    /// What a player should be told of every farm.
    pub const NEVER_CHECKED: &str =
        "Never checked: monuments, outposts and swamp huts, which bar slimes near the surface.";
    /// What they should be told of one in Bedrock.
    pub const BEDROCK_DOUBTS: &str = "Not confirmed for Bedrock: that slimes need y < 40, the range \
        at simulation distance 5, and whether from 8 up, chunks centred over 96 blocks away spawn.";
    /// The lowest height that any world has.
    const BOTTOM: i32 = -64;

    /// Slimes stand at height `floor`, and the player `y_offset` above that.
    pub fn new(rule: Rule, seed: i64, floor: i32, y_offset: i32) -> Result<Self> {
        let design = Design { y_offset: Some(y_offset), ..Design::default() };
        design.farm(SlimeMap { rule, seed }, Limits::default(), floor)
    }

    /// A farm in Bedrock Edition, where the simulation distance decides what is in range.
    pub fn bedrock(
        seed: Option<i64>,
        floor: i32,
        y_offset: i32,
        simulation_distance: u32,
    ) -> Result<Self> {
        let reach = Reach { simulation_distance: Some(simulation_distance), ..Reach::default() };
        let design = Design { y_offset: Some(y_offset), reach, ..Design::default() };
        let map = SlimeMap { rule: Rule::BEDROCK, seed: seed.unwrap_or(0) };
        Ok(Self { has_seed: seed.is_some(), ..design.farm(map, Limits::default(), floor)? })
    }

    /// Counts only the blocks whose biome spawns slimes, and which are in no ancient city.
    pub fn with_biomes(self, biomes: Biomes) -> Self {
        Self {
            map: SlimeMap { seed: biomes.seed(), ..self.map },
            has_seed: true,
            version: Some(biomes.version()),
            biomes: Some(biomes),
            ..self
        }
    }

    /// The same farm in the world with another seed, of the same version and type.
    pub(crate) fn with_seed(&self, seed: i64) -> Self {
        let biomes = self.biomes.as_ref().map(|biomes| biomes.with_seed(seed));
        Self {
            map: SlimeMap { seed, ..self.map },
            has_seed: true,
            biomes,
            has_save: false,
            ..self.bare()
        }
    }

    /// Whether any ground can be told to be dead.
    pub fn knows_ground(&self) -> bool {
        self.biomes.is_some() || self.regions.is_some()
    }

    /// Whether a biome or a structure keeps slimes off one block of the lowest floor.
    pub fn is_dead_at(&self, block: BlockPos) -> bool {
        self.biome_at(block, self.floor).biome().is_some_and(|biome| !self.is_live(biome))
            || self.starts_on(block, self.floor).any(|start| start.is_sure())
    }

    /// The same farm, with no dead ground.
    pub(crate) fn bare(&self) -> Self {
        Self { biomes: None, regions: None, ..*self }
    }

    /// The slime blocks that a player on `block` would have in range with average luck.
    pub fn average(&self, block: BlockPos) -> f64 {
        let chunks = Rect::around(block.chunk(), Ring::REACH).chunks();
        f64::from(chunks.map(|chunk| self.ring.part_in(block, chunk)).sum::<u32>()) / 10.0
    }

    /// How many of the 256 blocks of a chunk's lowest floor could be live.
    pub fn live_blocks(&self, chunk: ChunkPos) -> u32 {
        count(&self.live_rows(chunk))
    }

    /// The heights at which slimes stand, from the lowest up.
    pub fn floors(&self) -> impl Iterator<Item = i32> + use<> {
        (self.floor..=self.highest_floor()).step_by(self.ring.spacing as usize)
    }

    pub(crate) fn highest_floor(&self) -> i32 {
        self.floor + (self.ring.floors - 1) * self.ring.spacing
    }

    /// No floor is this high.
    pub(crate) fn ceiling(&self) -> i32 {
        self.limits.ceiling.min(Limits::TOP)
    }

    /// Its floors in words: `a floor at y = -58`, or `10 floors, 3 apart, from y = -58 to -31`.
    pub fn stack(&self) -> String {
        let (Ring { floors, spacing, .. }, lowest, highest) =
            (self.ring, self.floor, self.highest_floor());
        match floors {
            1 => format!("a floor at y = {lowest}"),
            _ => format!("{floors} floors, {spacing} apart, from y = {lowest} to {highest}"),
        }
    }

    /// The height of the player's feet.
    pub fn stand_y(&self) -> i32 {
        self.highest_floor() + self.y_offset
    }

    /// The world's spawn and its height, if it is near enough to a floor to take blocks from it.
    pub(crate) fn spawn_in_the_way(&self) -> Option<(BlockPos, i32)> {
        self.limits
            .spawn
            .filter(|(_, y)| self.floors().any(|floor| floor.abs_diff(*y) <= NEAR as u32))
    }

    /// Each setting that is not the game's default, such as `spawn range 6`.
    pub fn settings(&self) -> Vec<String> {
        let (rule, Limits { border, ceiling, .. }) = (self.map.rule, self.limits);
        // Java has one default on a server, and another in the game itself.
        let defaults: &[u32] = if rule == Rule::BEDROCK { &[4] } else { &[10, 12] };
        let simulation = self.reach.simulation_distance.filter(|own| !defaults.contains(own));
        let settings = [
            (rule.uses_seed() && rule != Rule::VANILLA).then(|| format!("salt {}", rule.salt())),
            simulation.map(|chunks| format!("simulation distance {chunks}")),
            self.ring.reach.spawn_range.map(|chunks| format!("spawn range {chunks}")),
            self.ring.reach.despawn_range.map(|blocks| format!("despawn range {blocks}")),
            (ceiling != Self::CEILING).then(|| format!("slime height {ceiling}")),
            self.structure_setting().map(|own| format!("structures {own}")),
            (border != Border::WORLD).then(|| format!("world border {border}")),
            self.spawn_in_the_way().map(|(at, y)| format!("world spawn at {} {y} {}", at.x, at.z)),
        ];
        settings.into_iter().flatten().collect()
    }

    /// `off` or their salts, if that is not the game's default and has an effect.
    pub(crate) fn structure_setting(&self) -> Option<String> {
        let vanilla = Self { structures: Some(StructureSalts::VANILLA), ..self.clone() };
        vanilla.salts_for(Structure::AncientCity).filter(|_| self.knows_ground())?;
        match self.structures {
            Some(StructureSalts::VANILLA) => None,
            Some(own) => Some(format!("salted {} and {}", own.ancient_city, own.trial_chambers)),
            None => Some("off".into()),
        }
    }

    /// Whether slimes spawn in `biome` often enough to farm, in this farm's edition.
    pub fn is_live(&self, biome: Biome) -> bool {
        match biome {
            Biome::SulfurCaves if self.is_sulfur_dead => false,
            _ if self.map.rule == Rule::BEDROCK => self.slime_rate(biome) > 0.0,
            _ => biome.is_live(),
        }
    }

    /// The share of `biome`'s monster spawns that are slimes, as a part of an ordinary biome's.
    pub fn slime_rate(&self, biome: Biome) -> f64 {
        if self.map.rule == Rule::BEDROCK { biome.bedrock_slime_rate() } else { biome.slime_rate() }
    }

    /// The blocks of a chunk's lowest floor whose ground spawns slimes, be it a slime chunk or not:
    /// bit `x` of word `z`.
    pub fn live_rows(&self, chunk: ChunkPos) -> Rows {
        self.layers(chunk).live(self.floor)
    }

    /// The same for each floor, with its height.
    pub(crate) fn live_floors(&self, chunk: ChunkPos) -> Vec<(i32, Rows)> {
        let layers = self.layers(chunk);
        self.floors().map(|y| (y, layers.live(y))).collect()
    }

    /// The blocks of a chunk that are in range of a player on `block`, on any floor: bit `x` of
    /// word `z`.
    pub fn rows_in_range(&self, block: BlockPos, chunk: ChunkPos) -> Rows {
        self.floors().fold(NONE, |all, y| either(&all, &self.rows_at(block, chunk, y)))
    }

    /// Those that are in range at height `y`.
    pub(crate) fn rows_at(&self, block: BlockPos, chunk: ChunkPos, y: i32) -> Rows {
        let (dx, dz) = (chunk.x - block.chunk().x, chunk.z - block.chunk().z);
        self.ring.rows(dx, dz, block.x & 15, block.z & 15, self.stand_y() - y)
    }

    /// The slime chunks that a player on `block` may have in range, row by row.
    pub(crate) fn slime_chunks(&self, block: BlockPos) -> impl Iterator<Item = ChunkPos> {
        Rect::around(block.chunk(), Ring::REACH).chunks().filter(|&chunk| self.map.is_slime(chunk))
    }

    /// What a player on `block` has in their whole ring.
    pub fn site(&self, block: BlockPos) -> Site {
        self.site_in(block, self.slime_chunks(block))
    }

    /// What they have in range of some slime chunks.
    pub(crate) fn site_in(
        &self,
        block: BlockPos,
        chunks: impl IntoIterator<Item = ChunkPos>,
    ) -> Site {
        let mut site = Site { block, y: self.stand_y(), ..Site::default() };
        for chunk in chunks {
            let (layers, before) = (self.layers(chunk), site.live);
            for y in self.floors() {
                let in_range = self.rows_at(block, chunk, y);
                if in_range != NONE {
                    site.slime += count(&in_range);
                    site.live += count_both(&in_range, &layers.live(y));
                }
            }
            site.chunks += u32::from(site.live > before);
        }
        site
    }
}

pub(crate) fn both(first: &Rows, second: &Rows) -> Rows {
    from_fn(|z| first[z] & second[z])
}

fn either(first: &Rows, second: &Rows) -> Rows {
    from_fn(|z| first[z] | second[z])
}

fn without(first: &Rows, second: &Rows) -> Rows {
    from_fn(|z| first[z] & !second[z])
}

pub(crate) fn count(blocks: &Rows) -> u32 {
    count_both(blocks, &ALL)
}

/// How many blocks are in both.
#[inline(always)]
pub(crate) fn count_both(first: &Rows, second: &Rows) -> u32 {
    first.iter().zip(second).map(|(first, second)| (first & second).count_ones()).sum()
}

impl GameVersion {
    /// The height of its worlds' lowest blocks.
    pub fn bottom(self) -> i32 {
        if self.has_known_biomes() { Farm::BOTTOM } else { 0 }
    }

    /// The height of a farm's floor: the one `chosen`, if this version's worlds have it, or else the
    /// lowest at which slimes stand on no bedrock.
    pub fn floor(self, chosen: Option<i32>) -> Result<i32> {
        match chosen {
            None => Ok(if self.has_known_biomes() { -58 } else { 6 }),
            Some(floor @ ..=0) if !self.has_known_biomes() => {
                refuse!("the floor is at y = {floor}, and before 1.18 the world ends at y = 0")
            }
            Some(floor) => Ok(floor),
        }
    }
}
