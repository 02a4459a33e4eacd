//! Areas, and the order in which their positions are reported.
//!
//! A *shell* is the positions at one distance from the centre. Positions are ordered by shell,
//! then z, then x, and a position's *rank* is its index in that order.

use std::fmt;
use std::ops::Range;

use super::{ChunkPos, WORLD_RADIUS};
use crate::error::{Result, refuse};

/// A rectangle of chunks, edges included. It is empty if its corners cross.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub(crate) struct Rect {
    pub min: ChunkPos,
    pub max: ChunkPos,
}

impl Rect {
    pub fn new(x0: i32, z0: i32, x1: i32, z1: i32) -> Self {
        Self { min: ChunkPos::new(x0, z0), max: ChunkPos::new(x1, z1) }
    }

    pub fn sized(min: ChunkPos, width: u32, height: u32) -> Self {
        Self { min, max: min.offset(width as i32 - 1, height as i32 - 1) }
    }

    pub fn around(center: ChunkPos, radius: i32) -> Self {
        Self { min: center.offset(-radius, -radius), max: center.offset(radius, radius) }
    }

    /// The smallest that holds all of `chunks`, or if there are none, the origin.
    pub fn enclosing(mut chunks: impl Iterator<Item = ChunkPos>) -> Self {
        let first = Self::around(chunks.next().unwrap_or_default(), 0);
        chunks.fold(first, Self::with)
    }

    pub fn width(self) -> u32 {
        (self.max.x - self.min.x + 1).max(0) as u32
    }

    pub fn height(self) -> u32 {
        (self.max.z - self.min.z + 1).max(0) as u32
    }

    pub fn len(self) -> u64 {
        u64::from(self.width()) * u64::from(self.height())
    }

    pub fn contains(self, chunk: ChunkPos) -> bool {
        (self.min.x..=self.max.x).contains(&chunk.x) && (self.min.z..=self.max.z).contains(&chunk.z)
    }

    pub fn clip(self, to: Self) -> Self {
        Self::new(
            self.min.x.max(to.min.x),
            self.min.z.max(to.min.z),
            self.max.x.min(to.max.x),
            self.max.z.min(to.max.z),
        )
    }

    /// With `margin` more chunks on every side.
    pub fn grown(self, margin: i32) -> Self {
        Self { min: self.min.offset(-margin, -margin), max: self.max.offset(margin, margin) }
    }

    /// The smallest rectangle that also holds `chunk`.
    pub fn with(self, chunk: ChunkPos) -> Self {
        Self::new(
            self.min.x.min(chunk.x),
            self.min.z.min(chunk.z),
            self.max.x.max(chunk.x),
            self.max.z.max(chunk.z),
        )
    }

    /// Row by row.
    pub fn chunks(self) -> impl Iterator<Item = ChunkPos> {
        (self.min.z..=self.max.z)
            .flat_map(move |z| (self.min.x..=self.max.x).map(move |x| ChunkPos::new(x, z)))
    }

    /// How many tiles of this size cover the rectangle.
    pub fn tile_count(self, width: u32, height: u32) -> u64 {
        u64::from(self.width().div_ceil(width)) * u64::from(self.height().div_ceil(height))
    }

    /// The numbers of those tiles that hold any of `part`.
    pub fn tiles_under(self, width: u32, height: u32, part: Self) -> impl Iterator<Item = u64> {
        let place = |at: ChunkPos| {
            ChunkPos::new((at.x - self.min.x) / width as i32, (at.z - self.min.z) / height as i32)
        };
        let (across, min, max) = (self.width().div_ceil(width), place(part.min), place(part.max));
        Self { min, max }.chunks().map(move |at| at.z as u64 * u64::from(across) + at.x as u64)
    }

    /// One of those tiles, counting row by row, cut to the rectangle.
    pub fn tile(self, width: u32, height: u32, index: u64) -> Self {
        let across = u64::from(self.width().div_ceil(width));
        let (dx, dz) = ((index % across) as u32 * width, (index / across) as u32 * height);
        Self::sized(self.min.offset(dx as i32, dz as i32), width, height).clip(self)
    }
}

/// The positions that a search covers: a rectangle inside the world, and a centre to order them by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    rect: Rect,
    center: ChunkPos,
}

impl Area {
    /// Every chunk of the world.
    pub fn whole_world() -> Self {
        let center = ChunkPos::default();
        Self { rect: Rect::around(center, WORLD_RADIUS), center }
    }

    /// The square of chunks up to `radius` from `center`.
    pub fn around(center: ChunkPos, radius: u32) -> Result<Self> {
        if u64::from(center.distance(ChunkPos::default())) + u64::from(radius) > WORLD_RADIUS as u64
        {
            refuse!("radius {radius} around chunk {center} {}", outside());
        }
        Ok(Self { rect: Rect::around(center, radius as i32), center })
    }

    /// The rectangle with these north-west and south-east corners. Where a side has two middle
    /// chunks, the centre is the greater.
    pub fn between(min: ChunkPos, max: ChunkPos) -> Result<Self> {
        let (min, max) = (min.checked()?, max.checked()?);
        if min.x > max.x || min.z > max.z {
            refuse!("the area from {min} to {max} is empty: give the smaller x and z first");
        }
        let center = ChunkPos::new((min.x + max.x + 1) >> 1, (min.z + max.z + 1) >> 1);
        Ok(Self { rect: Rect { min, max }, center })
    }

    /// The north-west corner.
    pub fn min(&self) -> ChunkPos {
        self.rect.min
    }

    /// The south-east corner.
    pub fn max(&self) -> ChunkPos {
        self.rect.max
    }

    /// The chunk that distances are measured from.
    pub fn center(&self) -> ChunkPos {
        self.center
    }

    /// The number of positions.
    pub fn positions(&self) -> u64 {
        self.rect.len()
    }

    pub(crate) fn rect(&self) -> Rect {
        self.rect
    }

    /// The rank of the first position of `shell`: the number of positions nearer than it.
    pub(crate) fn shell_start(&self, shell: u32) -> u64 {
        Rect::around(self.center, shell as i32 - 1).clip(self.rect).len()
    }

    /// The shell of the position with `rank`; past the last position, the first empty shell.
    pub(crate) fn shell_of(&self, rank: u64) -> u32 {
        let outermost =
            self.center.distance(self.rect.min).max(self.center.distance(self.rect.max));
        count_while(u64::from(outermost) + 1, |shell| self.shell_start(shell as u32 + 1) <= rank)
            as u32
    }

    /// Disjoint rectangles that hold just the positions with these ranks.
    pub(crate) fn rects(&self, ranks: Range<u64>) -> Vec<Rect> {
        let (first, last) = (self.shell_of(ranks.start), self.shell_of(ranks.end));
        let whole_from = first + u32::from(self.shell_start(first) < ranks.start);
        let mut rects = self.band(whole_from..last);
        if first < whole_from.min(last) {
            rects.extend(self.part_of_shell(first, &ranks));
        }
        rects.extend(self.part_of_shell(last, &ranks));
        rects.retain(|rect| rect.len() > 0);
        rects
    }

    /// Whole shells: their north, west, east and south sides, or one square from shell 0.
    fn band(&self, shells: Range<u32>) -> Vec<Rect> {
        let outer = Rect::around(self.center, shells.end as i32 - 1);
        let hole = Rect::around(self.center, shells.start as i32 - 1);
        let sides = match shells.start {
            _ if shells.is_empty() => vec![],
            0 => vec![outer],
            _ => vec![
                Rect::new(outer.min.x, outer.min.z, outer.max.x, hole.min.z - 1),
                Rect::new(outer.min.x, hole.min.z, hole.min.x - 1, hole.max.z),
                Rect::new(hole.max.x + 1, hole.min.z, outer.max.x, hole.max.z),
                Rect::new(outer.min.x, hole.max.z + 1, outer.max.x, outer.max.z),
            ],
        };
        sides.into_iter().map(|side| side.clip(self.rect)).collect()
    }

    /// Each side of a shell is a line whose ranks rise, so those in a range form a shorter line.
    fn part_of_shell(&self, shell: u32, ranks: &Range<u64>) -> Vec<Rect> {
        let sides = self.band(shell..shell + 1);
        let rank = |chunk: ChunkPos| -> u64 {
            let north = Rect::new(i32::MIN, i32::MIN, i32::MAX, chunk.z - 1);
            let west = Rect::new(i32::MIN, chunk.z, chunk.x - 1, chunk.z);
            let before = |side: &Rect| side.clip(north).len() + side.clip(west).len();
            self.shell_start(shell) + sides.iter().map(before).sum::<u64>()
        };
        let cut = |side: &Rect| {
            let at = |index: u64| side.tile(1, 1, index).min;
            let first_from = |bound| count_while(side.len(), |index| rank(at(index)) < bound);
            let (start, end) = (first_from(ranks.start), first_from(ranks.end));
            (start < end).then(|| Rect { min: at(start), max: at(end - 1) })
        };
        sides.iter().filter_map(cut).collect()
    }
}

/// How many of the numbers below `end` pass `test`, which holds up to some number and not after.
fn count_while(end: u64, test: impl Fn(u64) -> bool) -> u64 {
    let (mut low, mut high) = (0, end);
    while low < high {
        let middle = (low + high) / 2;
        if test(middle) { low = middle + 1 } else { high = middle }
    }
    low
}

impl ChunkPos {
    /// This chunk, if it is in the world.
    #[inline(always)]
    pub(crate) fn checked(self) -> Result<Self> {
        if !self.in_world() {
            refuse!("chunk {self} {}", outside());
        }
        Ok(self)
    }
}

fn outside() -> String {
    format!("is outside the world, which ends {WORLD_RADIUS} chunks from the origin")
}

impl fmt::Display for Area {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let radius = self.center.distance(self.rect.min);
        if *self == Self::whole_world() {
            write!(f, "the whole world")
        } else if radius == 0 {
            write!(f, "chunk {}", self.center)
        } else if self.rect == Rect::around(self.center, radius as i32) {
            write!(f, "radius {radius} around chunk {}", self.center)
        } else {
            write!(f, "chunks {} to {}", self.rect.min, self.rect.max)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rects_hold_just_the_ranks_asked_for() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..5000 {
            let min = ChunkPos::new(random.i32(-9..9), random.i32(-9..9));
            let area =
                Area::between(min, min.offset(random.i32(0..12), random.i32(0..12))).unwrap();
            let order = |chunk: &ChunkPos| (chunk.distance(area.center), chunk.z, chunk.x);
            let mut all: Vec<_> = area.rect.chunks().collect();
            all.sort_by_key(order);
            let start = random.usize(..all.len());
            let end = random.usize(start..=all.len());
            let rects = area.rects(start as u64..end as u64);
            let mut covered: Vec<_> = rects.into_iter().flat_map(Rect::chunks).collect();
            covered.sort_by_key(order);
            assert_eq!(covered, all[start..end], "{area}, ranks {start}..{end}");
        }
    }
}
