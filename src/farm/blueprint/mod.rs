//! The plan of one site: where to stand, what to dig, and at which heights.

mod digging;
mod edition;
mod ground;
mod heights;

pub use ground::Coverage;
pub use heights::{Band, BetterFloor};

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{ALL, Farm, Ground, NONE, Obstacle, Rows, Tile, both, count, either};
use crate::game::reach::NEAR;
use crate::game::{Biome, BlockPos, ChunkPos, Rect, Ring};
use crate::hits::{Hit, Site};

/// The height that the ground is taken to have, where no save gives it.
const SEA_LEVEL: i32 = 63;

/// How to build a farm at one site.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Blueprint {
    /// Where to stand, and what is in range there.
    pub site: Site,
    /// The height at which slimes stand on the lowest floor.
    pub floor: i32,
    /// Those of all the floors, from the lowest up.
    pub floors: Vec<i32>,
    /// The height of the player's feet.
    pub stand_y: i32,
    /// The height of the ground above, which the yield and the blocks to dig depend on. With a
    /// save's heightmaps, it is the one height that would give the same yield.
    pub ground: i32,
    /// Whether any of that was read from a save.
    pub has_stored_ground: bool,
    /// The chunks to dig, most live blocks first. Exports number them in this order, from 1.
    pub chunks: Vec<DigChunk>,
    /// The slime chunks in range that have no live block.
    pub dead_chunks: Vec<DigChunk>,
    /// Every height at which a floor could be built, from the top down.
    pub heights: Vec<Band>,
    /// If it is a plot, its chunks. No others count then.
    pub plot: Option<Vec<ChunkPos>>,
    pub(crate) farm: Farm,
}

/// A slime chunk that is in range, wholly or in part. Its counts are summed over the floors.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DigChunk {
    /// Which chunk it is.
    pub chunk: ChunkPos,
    /// Its north-west block and its south-east one.
    pub corners: [BlockPos; 2],
    /// Its blocks that are in range.
    pub slime: u32,
    /// Those of them on which slimes spawn.
    pub live: u32,
    /// Whether its centre is too far for a pack to start in it, so that packs only wander in.
    pub is_wander_only: bool,
    /// What keeps the others from being live, and how many each takes.
    pub obstacles: Vec<(Obstacle, u32)>,
    /// The biomes among those.
    pub dead_biomes: Vec<(Biome, u32)>,
    /// The biomes that lower the rate of live blocks, and how many each has.
    pub slow_biomes: Vec<(Biome, u32)>,
    /// The live blocks of each floor, then those of any, and those that are slow on any.
    pub(crate) floor_rows: Vec<Rows>,
    pub(crate) live_rows: Rows,
    pub(crate) slow_rows: Rows,
}

impl Farm {
    /// The plan of the whole ring of a player on `block`.
    pub fn blueprint(&self, block: BlockPos) -> Blueprint {
        self.plan(block, None)
    }

    /// The plan of a hit of this farm's search, be it a ring or a plot.
    pub fn blueprint_of(&self, hit: &Hit) -> Blueprint {
        self.plan(hit.block, self.plot_chunks.and_then(|_| self.plot_at(hit.block, hit.chunk)))
    }

    fn plan(&self, block: BlockPos, plot: Option<Vec<ChunkPos>>) -> Blueprint {
        let own = plot.clone().unwrap_or_else(|| self.slime_chunks(block).collect());
        let digs = own.iter().filter_map(|&chunk| self.dig_chunk(block, chunk));
        let (mut chunks, dead_chunks): (Vec<_>, Vec<_>) = digs.partition(|dig| dig.live > 0);
        chunks.sort_by_key(|dig| (Reverse(dig.live), count(&dig.slow_rows)));
        let site = Site {
            block,
            y: self.stand_y(),
            slime: chunks.iter().chain(&dead_chunks).map(|dig| dig.slime).sum(),
            live: chunks.iter().map(|dig| dig.live).sum(),
            chunks: chunks.len() as u32,
        };
        let plan = Blueprint {
            site,
            floor: self.floor,
            floors: self.floors().collect(),
            stand_y: self.stand_y(),
            ground: SEA_LEVEL,
            has_stored_ground: false,
            chunks,
            dead_chunks,
            heights: heights::bands(self, block, &own),
            plot,
            farm: self.clone(),
        };
        plan.with_stored_ground()
    }

    fn dig_chunk(&self, block: BlockPos, chunk: ChunkPos) -> Option<DigChunk> {
        let slime = Some(self.ring.part_in(block, chunk)).filter(|&slime| slime > 0)?;
        let (layers, mut floor_rows, mut slow_rows) = (self.layers(chunk), Vec::new(), NONE);
        let (mut dead, mut slow) = (Vec::new(), Vec::new());
        for y in self.floors() {
            let in_range = self.rows_at(block, chunk, y);
            let live = both(&in_range, &layers.live(y));
            if live != in_range {
                let taken = |(obstacle, rows)| (obstacle, count(&both(&in_range, &rows)));
                dead.extend(layers.obstacles(y).map(taken));
            }
            for biome in Biome::NOTABLE.into_iter().filter(|&biome| self.slime_rate(biome) < 1.0) {
                let rows = both(&live, &layers.biome(y, biome));
                slow.push((biome, count(&rows)));
                slow_rows = either(&slow_rows, &rows);
            }
            floor_rows.push(live);
        }
        let (own, obstacles) = (block.chunk(), totals(&dead));
        let (dx, dz) = (chunk.x - own.x, chunk.z - own.z);
        let biome = |&(obstacle, blocks): &_| match obstacle {
            Obstacle::Biome(biome) => Some((biome, blocks)),
            _ => None,
        };
        Some(DigChunk {
            chunk,
            corners: [chunk.block(0), chunk.block(255)],
            slime,
            live: floor_rows.iter().map(count).sum(),
            is_wander_only: !self.ring.starts_packs(dx, dz, block.x & 15, block.z & 15),
            dead_biomes: obstacles.iter().filter_map(biome).collect(),
            obstacles,
            slow_biomes: totals(&slow),
            live_rows: floor_rows.iter().fold(NONE, |all, rows| either(&all, rows)),
            floor_rows,
            slow_rows,
        })
    }
}

/// The sum for each kind that has any, in order.
fn totals<'a, Kind: Copy + Ord + 'a>(
    parts: impl IntoIterator<Item = &'a (Kind, u32)>,
) -> Vec<(Kind, u32)> {
    let mut totals = BTreeMap::new();
    for &(kind, blocks) in parts.into_iter().filter(|part| part.1 > 0) {
        *totals.entry(kind).or_default() += blocks;
    }
    totals.into_iter().collect()
}

impl Blueprint {
    /// The command that puts the player on the spot, or as near to it as the world border allows.
    pub fn teleport(&self) -> String {
        let BlockPos { x, z } = self.nearest_block();
        format!("/tp @s {x} {} {z}", self.stand_y)
    }

    /// The block that [`teleport`](Self::teleport) goes to.
    pub fn nearest_block(&self) -> BlockPos {
        self.farm.limits.border.nearest(self.site.block)
    }

    /// Where in the Nether to build the portal that leads to the spot.
    pub fn portal(&self) -> BlockPos {
        let BlockPos { x, z } = self.nearest_block();
        BlockPos { x: x.div_euclid(8), z: z.div_euclid(8) }
    }

    /// Slimes spawn over the first distance from the player, and up to the second.
    pub fn range(&self) -> (i32, i32) {
        (NEAR, self.farm.ring.far())
    }

    /// The height at which slimes stand on the highest floor.
    pub fn highest_floor(&self) -> i32 {
        self.farm.highest_floor()
    }

    /// Its floors in words: `a floor at y = -58`, or `10 floors, 3 apart, from y = -58 to -31`.
    pub fn stack(&self) -> String {
        self.farm.stack()
    }

    /// Whether it is more than the whole ring on one floor, so that exports say more.
    pub(crate) fn is_stack_or_plot(&self) -> bool {
        self.floors.len() > 1 || self.plot.is_some()
    }

    /// What keeps slime blocks in range from being live, and how many each takes.
    pub fn obstacles(&self) -> Vec<(Obstacle, u32)> {
        totals(self.chunks.iter().chain(&self.dead_chunks).flat_map(|dig| &dig.obstacles))
    }

    /// The biomes that lower the rate, and how many live blocks each has.
    pub fn slow_biomes(&self) -> Vec<(Biome, u32)> {
        totals(self.chunks.iter().flat_map(|dig| &dig.slow_biomes))
    }

    /// As [`Farm::slime_rate`].
    pub fn slime_rate(&self, biome: Biome) -> f64 {
        self.farm.slime_rate(biome)
    }

    /// The north-west chunk and the south-east one of a square map that holds all that counts.
    pub fn corners(&self) -> [ChunkPos; 2] {
        let own = self.site.block.chunk();
        let radius = match &self.plot {
            Some(plot) => plot.iter().map(|chunk| chunk.distance(own) as i32).fold(1, i32::max) + 2,
            None => ((self.range().1 + Self::MARGIN + 15) / 16).min(Ring::REACH),
        };
        let Rect { min, max } = Rect::around(own, radius);
        [min, max]
    }

    /// The blocks of a chunk that count on any floor: those in range, and in the plot if it is one.
    /// Each is bit `x` of word `z`.
    pub fn counted_rows(&self, chunk: ChunkPos) -> Rows {
        let counts = self.plot.as_ref().is_none_or(|plot| plot.contains(&chunk));
        if counts { self.farm.rows_in_range(self.site.block, chunk) } else { NONE }
    }

    /// The blocks of a chunk that are live on any floor. Of those that count, it must be a floor
    /// that has them in range.
    pub(crate) fn live_rows(&self, chunk: ChunkPos) -> Rows {
        let (layers, uncounted) =
            (self.farm.layers(chunk), self.counted_rows(chunk).map(|row| !row));
        self.farm.floors().fold(NONE, |all, y| {
            let shown = either(&uncounted, &self.farm.rows_at(self.site.block, chunk, y));
            either(&all, &both(&shown, &layers.live(y)))
        })
    }

    /// What that map shows of a chunk. If part of it counts, only that part's ground is shown.
    pub fn tile(&self, chunk: ChunkPos) -> Tile {
        let counted = self.counted_rows(chunk);
        let is_outlined = counted != NONE;
        let ground = Ground::of(if is_outlined { &counted } else { &ALL }, &self.live_rows(chunk));
        Tile { is_slime: self.farm.map.is_slime(chunk), is_outlined, ground }
    }
}
