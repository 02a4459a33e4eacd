//! Whether a chunk is slime, and where the nearest is that works.

use std::ops::RangeInclusive;

use super::{Condition, Diagnosis, Farm, Loss, World};
use crate::error::Result;
use crate::game::{Biome, BlockPos, Border, ChunkPos, Reach, Structure};

/// The heights at which swamps spawn slimes.
const SWAMP_HEIGHTS: RangeInclusive<i32> = 51..=69;

/// What a player wants to know of the chunk that they are in.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// Whether it is a slime chunk.
    pub is_slime: bool,
    /// The height that chunks are judged at: the player's if a floor can be there, else the default.
    pub floor: i32,
    /// A sentence on what keeps slimes off some of it, if it is a slime chunk and anything does.
    pub warning: Option<String>,
    /// Whether it is a slime chunk with live blocks, and the player is not on dead ground.
    pub works: bool,
    /// Unless it works: the nearest slime chunk whose every block is live, if the world has one.
    pub nearest: Option<ChunkPos>,
    /// Whether that is simply the nearest slime chunk.
    pub is_very_nearest: bool,
}

impl World {
    /// The verdict on the chunk of `block`, for a player who may have given their height.
    pub fn verdict(&self, block: BlockPos, y: Option<i32>) -> Result<Verdict> {
        let height = y.filter(|&y| self.version.bottom() < y && y < self.limits.ceiling);
        let (ground, chunk) = (self.ground_at(height)?, block.chunk());
        let (is_slime, floor) = (ground.map.is_slime(chunk), ground.floor);
        let (loss, has_live) = (ground.loss_in([chunk]), ground.live_blocks(chunk) > 0);
        let diagnosis = y.map(|y| self.diagnose((block, y), None, Reach::default())).transpose()?;
        let works = is_slime
            && has_live
            && !diagnosis.is_some_and(|own| own.is_in_dead_biome() || own.structure().is_some());
        let is_whole = |&chunk: &ChunkPos| ground.live_blocks(chunk) == 256;
        let nearest = if works { None } else { ground.slime_chunks_from(chunk).find(is_whole) };
        Ok(Verdict {
            is_slime,
            floor,
            warning: warning(&loss, has_live).filter(|_| is_slime),
            works,
            nearest,
            is_very_nearest: self.limits.border == Border::WORLD
                && nearest == ground.slime_chunks_from(chunk).next(),
        })
    }

    /// A few sentences on whether slimes spawn on a block at height `y`, wherever the player is.
    pub fn conclusion(&self, diagnosis: &Diagnosis, y: i32) -> String {
        let ceiling = self.limits.ceiling;
        let may_be_swamp =
            SWAMP_HEIGHTS.contains(&y) && matches!(diagnosis.biome, None | Some(Biome::Other));
        if y >= ceiling && may_be_swamp {
            return format!(
                "A slime chunk needs y < {ceiling}. At this height slimes spawn in swamps and mangrove \
                 swamps, in the dark, whatever the chunk."
            );
        } else if y >= ceiling {
            return format!(
                "Slimes need y < {ceiling} to spawn in a slime chunk, so none spawn here."
            );
        } else if let Some((structure, center)) = diagnosis.structure() {
            let structure = structure.words();
            return format!(
                "The block is in {structure} around {center}, so no slimes spawn here, even once it is dug out."
            );
        }
        let sentence = match diagnosis.failures().last() {
            _ if y <= self.version.bottom() => "Nothing can stand that low in this world.",
            _ if diagnosis.is_in_dead_biome() => {
                "That biome is dead ground, so no slime farm works here."
            }
            Some(Condition::AwayFromSpawn(_)) => {
                "Nothing spawns within 24 blocks of the world's spawn."
            }
            Some(_) => "No slimes spawn here.",
            None if diagnosis.may_be_on_bedrock => {
                "Slimes spawn here, unless the block below is bedrock, as it may be this low."
            }
            None => "Slimes spawn here.",
        };
        let doubt = diagnosis.chambers_note().map(|note| format!(" {note}"));
        format!("{sentence}{}", doubt.unwrap_or_default())
    }
}

impl Farm {
    /// By straight-line distance; of equals, the northmost and then the westmost first. From beyond a
    /// world's own border, they go by the distance to where one would cross that.
    fn slime_chunks_from(&self, from: ChunkPos) -> impl Iterator<Item = ChunkPos> {
        let border = self.limits.border;
        let from =
            if border == Border::WORLD { from } else { border.nearest(from.middle()).chunk() };
        let ring = move |reach: i32| {
            let offsets = (-reach..=reach)
                .flat_map(|dz| (-reach..=reach).map(move |dx| (dx * dx + dz * dz, dz, dx)));
            let is_new =
                |square| square <= reach * reach && (reach == 0 || square > (reach - 1).pow(2));
            let mut offsets: Vec<_> = offsets.filter(|&(square, ..)| is_new(square)).collect();
            offsets.sort_unstable();
            offsets.into_iter().map(move |(_, dz, dx)| from.offset(dx, dz))
        };
        let [min, max] = border.corners();
        let farthest = min.distance(max) as i32 / 16 + 2;
        (0..=farthest).flat_map(ring).filter(|&chunk| chunk.in_world() && self.map.is_slime(chunk))
    }
}

impl Diagnosis {
    fn is_in_dead_biome(&self) -> bool {
        self.failures().any(|condition| matches!(condition, Condition::Biome(_)))
    }

    fn structure(&self) -> Option<(Structure, BlockPos)> {
        self.failures().find_map(|condition| match condition {
            Condition::OutsideStructures(found) => found,
            _ => None,
        })
    }

    /// The sentence that names the block's biome, which is at height `y`, if that is known.
    pub fn biome_words(&self, y: i32) -> Option<String> {
        let foreign = self.is_stored.then(|| "not one of the game's own".into());
        let name = self.biome.map(Biome::words).or(foreign)?;
        let source = match (self.is_stored, self.is_bedrock) {
            (true, _) => ", as the save has it",
            (_, true) => ", if Bedrock has Java's map of biomes",
            _ => "",
        };
        Some(format!("The biome at y = {y} is {name}{source}."))
    }
}

fn warning(loss: &Loss, has_live: bool) -> Option<String> {
    if loss.crosses_border {
        let part = if has_live { "Part of it" } else { "It" };
        return Some(format!("{part} is beyond the world border, where nothing spawns."));
    }
    let words = loss.words()?;
    Some(format!("{}{}.", words[..1].to_uppercase(), &words[1..]))
}
