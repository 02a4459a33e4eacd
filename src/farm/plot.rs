//! Plots: a few slime chunks joined by edges, with the player over their middle.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::{Farm, count_both};
use crate::game::{BlockPos, ChunkPos, Glob, Rect};

const SIDES: [(i32, i32); 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];

/// The middle of the box around some chunks: the block south-east of its very centre.
pub(crate) fn middle(chunks: impl Iterator<Item = ChunkPos>) -> BlockPos {
    let Rect { min, max } = Rect::enclosing(chunks);
    BlockPos { x: 8 * (min.x + max.x + 1), z: 8 * (min.z + max.z + 1) }
}

/// Calls `visit` once for each way to pick `size` joined chunks of which the first is among the
/// first `roots`. It gets their indices and their middle. This is Redelmeier's way to list polyominoes.
pub(crate) fn each_plot(
    chunks: &[ChunkPos],
    size: usize,
    roots: usize,
    mut visit: impl FnMut(&[usize], BlockPos),
) {
    let index = |chunk| chunks.iter().position(|&own| own == chunk);
    let neighbours = chunks.iter().map(|at| SIDES.map(|(dx, dz)| index(at.offset(dx, dz))));
    let is_offered = vec![false; chunks.len()];
    let mut walk = Walk { neighbours: neighbours.collect(), is_offered, picked: Vec::new(), size };
    for root in 0..roots {
        // It stays so, which keeps it out of the plots of later roots.
        walk.is_offered[root] = true;
        walk.grow(vec![root], &mut |plot| visit(plot, middle(plot.iter().map(|&at| chunks[at]))));
    }
}

struct Walk {
    neighbours: Vec<[Option<usize>; 4]>,
    /// Whether a chunk is picked, waits to be, or has had its turn.
    is_offered: Vec<bool>,
    picked: Vec<usize>,
    size: usize,
}

impl Walk {
    fn grow(&mut self, mut waiting: Vec<usize>, visit: &mut impl FnMut(&[usize])) {
        while let Some(next) = waiting.pop() {
            self.picked.push(next);
            if self.picked.len() == self.size {
                visit(&self.picked);
            } else {
                let new = self.neighbours[next].map(|at| at.filter(|&at| !self.is_offered[at]));
                new.iter().flatten().for_each(|&at| self.is_offered[at] = true);
                self.grow(waiting.iter().chain(new.iter().flatten()).copied().collect(), visit);
                new.iter().flatten().for_each(|&at| self.is_offered[at] = false);
            }
            self.picked.pop();
        }
    }
}

/// The plot that a glob offers.
pub(crate) struct BestPlot {
    pub chunks: Vec<ChunkPos>,
    pub middle: BlockPos,
    pub live: u32,
}

impl Farm {
    /// The plot of `glob` with the most live blocks, then the least `rank` of its middle, then the
    /// first chunks. A middle with no rank cannot be stood on.
    pub(crate) fn best_plot<Rank: Ord>(
        &self,
        glob: &[ChunkPos],
        rank: impl Fn(BlockPos) -> Option<Rank>,
    ) -> Option<BestPlot> {
        let floors: Vec<_> = glob.iter().map(|&chunk| self.live_floors(chunk)).collect();
        let live_from = |middle| {
            let chunks = glob.iter().zip(&floors).map(|(&chunk, floors)| {
                let live = |(y, live): &_| count_both(live, &self.rows_at(middle, chunk, *y));
                floors.iter().map(live).sum::<u32>()
            });
            chunks.collect::<Vec<_>>()
        };
        let (mut counts, mut best) = (HashMap::new(), None);
        each_plot(glob, self.plot_chunks? as usize, glob.len(), |plot, middle| {
            let Some(rank) = rank(middle) else { return };
            let counts = counts.entry(middle).or_insert_with(|| live_from(middle));
            let mut plot = plot.to_vec();
            plot.sort_unstable();
            let key = (Reverse(plot.iter().map(|&at| counts[at]).sum::<u32>()), rank, plot);
            if best.as_ref().is_none_or(|(best, _)| key < *best) {
                best = Some((key, middle));
            }
        });
        let ((Reverse(live), _, plot), middle) = best?;
        Some(BestPlot { chunks: plot.into_iter().map(|at| glob[at]).collect(), middle, live })
    }

    /// The chunks of the best plot whose middle is `block`, in the glob that has `member`.
    pub(crate) fn plot_at(&self, block: BlockPos, member: ChunkPos) -> Option<Vec<ChunkPos>> {
        let glob = Glob::around(self.map.rule, self.map.seed, member)?;
        Some(self.best_plot(glob.chunks(), |middle| (middle == block).then_some(()))?.chunks)
    }
}
