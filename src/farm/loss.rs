//! What biomes and structures take from some slime chunks, and at which heights.

use std::ops::RangeInclusive;

use super::obstacles::ChunkLayers;
use super::{ALL, Farm, NONE, Rows, count, count_both, either, without};
use crate::game::{BlockPos, ChunkPos};

/// The blocks of some slime chunks on which no slime spawns.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss {
    /// The share of them that biomes and structures take at the farm's floor, rounded up.
    pub percent: u32,
    /// If that is any: all the heights from that floor up at which they take some, lowest first.
    pub heights: Vec<RangeInclusive<i32>>,
    /// Whether some are beyond the world border.
    pub crosses_border: bool,
    has_biomes: bool,
    has_structures: bool,
}

impl Loss {
    /// What biomes and structures take, if anything, such as `biomes spoil 40% of it at y = -58, and
    /// some of it from y = -58 to -21 and from y = 4 to 9`.
    pub fn words(&self) -> Option<String> {
        let (floor, percent) = (self.heights.first()?.start(), self.percent);
        let causes = match (self.has_biomes, self.has_structures) {
            (true, true) => "biomes and structures",
            (false, true) => "structures",
            (_, false) => "biomes",
        };
        let words = |run: &RangeInclusive<i32>| match (run.start(), run.end()) {
            (first, last) if first == last => format!("at y = {first}"),
            (first, last) => format!("from y = {first} to {last}"),
        };
        let heights = Vec::from_iter(self.heights.iter().map(words)).join(" and ");
        Some(format!("{causes} spoil {percent}% of it at y = {floor}, and some of it {heights}"))
    }
}

impl Farm {
    /// What is lost of these whole chunks.
    pub fn loss_in(&self, chunks: impl IntoIterator<Item = ChunkPos>) -> Loss {
        self.loss(chunks.into_iter().map(|chunk| (chunk, ALL)))
    }

    /// What is lost of the slime blocks in range of a player on `block`.
    pub fn loss_around(&self, block: BlockPos) -> Loss {
        self.loss(self.slime_chunks(block).map(|chunk| (chunk, self.rows_in_range(block, chunk))))
    }

    fn loss(&self, blocks: impl Iterator<Item = (ChunkPos, Rows)>) -> Loss {
        let (mut loss, mut all, mut inside) = (Loss::default(), 0, Vec::new());
        for (chunk, rows) in blocks.filter(|(_, rows)| *rows != NONE) {
            let layers = self.layers(chunk);
            let own = without(&rows, &layers.beyond_border());
            loss.crosses_border |= own != rows;
            all += count(&rows);
            inside.push((layers, own));
        }
        let mut dead = |y| -> u32 {
            let of_chunk = |(layers, rows): &(ChunkLayers, Rows)| {
                let (biomes, structures) = (layers.dead_biomes(y), layers.in_structures(y));
                loss.has_biomes |= count_both(rows, &biomes) > 0;
                loss.has_structures |= count_both(rows, &structures) > 0;
                count_both(rows, &either(&biomes, &structures))
            };
            inside.iter().map(of_chunk).sum()
        };
        loss.percent = (100 * dead(self.floor)).div_ceil(all.max(1));
        if loss.percent > 0 {
            let heights = self.floor..self.limits.ceiling;
            let heights: Vec<_> = heights.filter(|&y| dead(y) > 0).collect();
            let runs = heights.chunk_by(|low, high| low + 1 == *high);
            loss.heights = runs.map(|run| run[0]..=run[run.len() - 1]).collect();
        }
        loss
    }
}
