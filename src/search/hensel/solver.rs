//! What turns values of the anchor's low bits into seeds, wherever the values come from.

use std::fmt;
use std::ops::Range;

use super::late::LateSums;
use super::tables::Tables;
use crate::game::java::FIRST_REJECTED;
use crate::game::{Area, Cell, ChunkPos, Java, Pattern, Rect, Seed48};
use crate::hits::{Candidate, LocalBuffer};

/// The differences between a pattern's sums repeat modulo 2^18 at these distances.
pub(crate) const X_PERIOD: i32 = 1 << 16;
pub(crate) const Z_PERIOD: i32 = 1 << 17;
pub(crate) const ALL_SEEDS: Range<u64> = 0..1 << 48;
/// An *arm* is the `#` cells of the anchor's row, or of its column. Its cells are compared with each
/// other in up to two groups of so many.
pub(crate) const GROUP: usize = 4;

pub(crate) struct Solver {
    pub rule: Java,
    /// The anchor, its row's arm, its column's, the other `#` cells, and the `.` cells.
    pub cells: Vec<Cell>,
    pub slime_count: usize,
    /// The lengths of the two arms.
    pub arms: [usize; 2],
    pub late_sums: LateSums,
    pub tables: Tables,
    pub area: Area,
}

/// The copies and the seeds that a root is solved for.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Scope {
    /// Roots lie in its first period, and their copies fill it.
    pub rect: Rect,
    pub seeds: Range<u64>,
}

/// The numbers that tell a unit apart, which the layout's checksum is of.
impl fmt::Debug for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.rect.max, &self.seeds).fmt(f)
    }
}

impl Scope {
    #[inline(always)]
    pub fn copies(&self, position: ChunkPos) -> Copies {
        Copies::of(Rect { min: position, ..self.rect })
    }

    /// Whether to try each seed above a root, rather than lift it. A slice of seeds this narrow
    /// leaves the top 13 bits nothing to solve.
    pub fn is_scanned(&self) -> bool {
        self.seeds.end - self.seeds.start <= 1 << 35
    }
}

/// A value of the anchor's low 18 bits at a position.
#[derive(Clone, Copy)]
pub(crate) struct Root {
    pub position: ChunkPos,
    pub low: u32,
}

impl Root {
    #[inline(always)]
    pub fn copy(self, column: i32, row: i32) -> Self {
        Self { position: self.position.offset(column * X_PERIOD, row * Z_PERIOD), ..self }
    }
}

/// A position and its copies to the east and south.
#[derive(Clone, Copy)]
pub(crate) struct Copies {
    pub columns: i32,
    pub rows: i32,
}

impl Copies {
    /// Those of its north-west corner, which has the most.
    #[inline(always)]
    pub fn of(Rect { min, max }: Rect) -> Self {
        Self { columns: (max.x - min.x) / X_PERIOD + 1, rows: (max.z - min.z) / Z_PERIOD + 1 }
    }
}

impl Solver {
    /// `cells` has its `#` cells first. Hits are ordered as in `area`.
    pub fn new(rule: Java, area: Area, cells: Vec<Cell>) -> Self {
        let slime_count = cells.partition_point(|cell| cell.slime);
        let (late_sums, tables) = (LateSums::new(rule), Tables::new(rule));
        Self { rule, cells, slime_count, arms: [0, 0], late_sums, tables, area }
    }

    /// For a pattern with a `#` cell.
    pub fn anchored(rule: Java, area: Area, pattern: &Pattern) -> Self {
        let anchor = super::layout::anchor(pattern);
        let others = || pattern.slime_cells().iter().copied().filter(|&cell| cell != anchor);
        let mut arms = [
            Vec::from_iter(others().filter(|cell| cell.dz == anchor.dz)),
            Vec::from_iter(others().filter(|cell| cell.dx == anchor.dx)),
        ];
        // A second group of just one or two would cost more than it saves.
        arms.iter_mut()
            .for_each(|arm| arm.truncate(if arm.len() > GROUP + 2 { 2 * GROUP } else { GROUP }));
        let cross = [&[anchor][..], &arms[0], &arms[1]].concat();
        let rest = pattern.cells().iter().filter(|cell| !cross.contains(cell));
        let cells = cross.iter().chain(rest).copied().collect();
        Self { arms: arms.map(|arm| arm.len()), ..Self::new(rule, area, cells) }
    }

    pub fn slime_cells(&self) -> &[Cell] {
        &self.cells[..self.slime_count]
    }

    /// What a root's copies cost, in lifts. Lifted together by their arms, each column and each row
    /// of them costs a few. But short arms leave too much to the other cells.
    pub fn lifts(&self, Copies { columns, rows }: Copies) -> i32 {
        let together = 2 * (columns + rows) + 24;
        if self.arms[0] + self.arms[1] >= 7 { together.min(columns * rows) } else { columns * rows }
    }

    /// Whether it is quicker to lift these copies together.
    pub fn shares_lifts(&self, copies: Copies) -> bool {
        self.lifts(copies) < copies.columns * copies.rows
    }

    /// The seed that gives the anchor this sum at `position`.
    #[inline(always)]
    pub fn seed(&self, position: ChunkPos, anchor_sum: u64) -> Seed48 {
        Seed48::with_sum(self.cells[0].at(position), anchor_sum)
    }

    /// Reports a seed whose `#` cells are slime by their first draws, if its `.` cells are not slime.
    #[inline]
    pub fn offer(&self, position: ChunkPos, seed: Seed48, local: &mut LocalBuffer) {
        let is_slime = |cell: &Cell| self.rule.accepts(seed.sum(cell.at(position)));
        if !self.cells[self.slime_count..].iter().any(is_slime) {
            local.push(Candidate::new(&self.area, 0, position, seed.bits()));
        }
    }

    /// Whether a chunk with this sum is slime by a first draw that is kept.
    #[inline(always)]
    pub fn is_slime_at_once(&self, sum: u64) -> bool {
        let draw = self.rule.first_draw(sum);
        draw.is_multiple_of(10) && draw < FIRST_REJECTED
    }
}
