//! Patches of slime chunks, by the plain rule.

use super::{ChunkPos, Rect, Rule};

/// A kind of patch of slime chunks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape {
    /// A [`Glob`]. Its position is its first chunk.
    Glob,
    /// A rectangle that cannot grow on any side. Its position is its north-west chunk.
    Rect,
}

/// Slime chunks that are joined by their edges, with no other beside them.
///
/// ```
/// use slimefind::game::Glob;
/// use slimefind::{ChunkPos, Rule};
///
/// let glob = Glob::around(Rule::VANILLA, 100103745034619, ChunkPos::new(3401, 6057)).unwrap();
/// assert_eq!((glob.size(), glob.sides()), (27, (6, 7)));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Glob(Vec<ChunkPos>);

impl Glob {
    /// The one that holds `chunk` in the world with `seed`, if that is slime.
    pub fn around(rule: Rule, seed: i64, chunk: ChunkPos) -> Option<Self> {
        Self::among(chunk, |chunk| rule.is_slime(seed, chunk))
    }

    pub(crate) fn among(chunk: ChunkPos, is_slime: impl Fn(ChunkPos) -> bool) -> Option<Self> {
        let (mut chunks, mut next) = (is_slime(chunk).then(|| vec![chunk])?, 0);
        while let Some(&from) = chunks.get(next) {
            for beside in [(0, -1), (-1, 0), (1, 0), (0, 1)].map(|(dx, dz)| from.offset(dx, dz)) {
                // The largest known has a few dozen chunks, so a list is as quick as a set.
                if !chunks.contains(&beside) && is_slime(beside) {
                    chunks.push(beside);
                }
            }
            next += 1;
        }
        chunks.sort_unstable_by_key(|chunk| (chunk.z, chunk.x));
        Some(Self(chunks))
    }

    /// Its chunks, row by row.
    pub fn chunks(&self) -> &[ChunkPos] {
        &self.0
    }

    /// The northernmost, and of those the westernmost.
    pub fn first(&self) -> ChunkPos {
        self.0[0]
    }

    /// The number of its chunks.
    pub fn size(&self) -> u32 {
        self.0.len() as u32
    }

    /// The width and height of the box around it.
    pub fn sides(&self) -> (u32, u32) {
        (self.bounds().width(), self.bounds().height())
    }

    /// The north-west chunk of that box, and the south-east one.
    pub fn corners(&self) -> [ChunkPos; 2] {
        [self.bounds().min, self.bounds().max]
    }

    pub(crate) fn bounds(&self) -> Rect {
        Rect::enclosing(self.0.iter().copied())
    }
}
