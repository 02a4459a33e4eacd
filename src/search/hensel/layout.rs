//! How `hensel` divides its work: layouts 1 and 2, which are frozen.
//!
//! A stage is a run of positions, or, for a common pattern, a slice of the seeds at one position.
//! Its cursor is the first position's rank and the slice's number. A unit is a [`Strip`].
//!
//! Layout 2 takes larger stages while no hit is due, and lays strips across a pattern's longer lines.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::Level;

use super::sieve::{Axis, WORDS};
use super::{ALL_SEEDS, Hensel, Scope, X_PERIOD, Z_PERIOD};
use crate::formats::Cursor;
use crate::game::{Cell, ChunkPos, Pattern, Rect, Seed48};
use crate::hits::{Candidate, Hit};
use crate::run::layout::{STAGE_HITS, stage_end};
use crate::run::odds::{SEEDS, correlation_bits, density, two_to};
use crate::run::{Engine, Job, Plan, Shard, Stage};

/// CPU time that a unit aims at. Less would repeat the sieve's set-up too often; more would
/// delay checkpoints and unbalance shards.
const UNIT_SECONDS: f64 = 0.03;
/// The sieve's CPU time for a position, below which no unit's cost is put.
const SIEVE_SECONDS: f64 = 0.4e-6;
/// Longer strips would gain the sieve little, and cut an area into too few units.
const MAX_STRIP: u32 = 1 << 15;
/// The parts that a strip's values are cut into before the strip is made shorter.
const PARTS: u32 = 128;

/// Hits come in clumps, so the first is due about when their mean reaches this.
const FIRST_HITS: f64 = 200.0;

/// A straight line of positions, with their copies.
#[derive(Clone, Debug)]
pub(crate) struct Strip {
    pub axis: Axis,
    pub start: ChunkPos,
    pub len: u32,
    /// The words of the anchor line's bitmap that this unit takes its roots from.
    pub words: Range<u32>,
    pub scope: Scope,
}

impl Strip {
    #[inline(always)]
    pub fn position(&self, step: u32) -> ChunkPos {
        match self.axis {
            Axis::X => self.start.offset(step as i32, 0),
            Axis::Z => self.start.offset(0, step as i32),
        }
    }
}

pub(crate) struct Layout {
    pub first_rank: u64,
    /// Zero when hits are only counted, so that they do not limit a stage.
    hits_per_position: f64,
    slices: u64,
    any_order: bool,
    /// The positions that are likely to pass before the first hit. Layout 1 takes no notice of it.
    barren: u64,
    /// The axis that layout 2 prefers.
    quicker_axis: Option<Axis>,
    pub roots_per_position: f64,
    pub seconds_per_root: f64,
}

impl Layout {
    pub const LEAST_SECONDS_PER_ROOT: f64 = 1e-6;

    pub(super) fn new(job: &Job, pattern: &Pattern, counting: bool) -> Self {
        let slime = pattern.slime_cells().len() as f64;
        let hits = density(pattern) * SEEDS;
        // A shard counts just the hits that it would list, unless that takes slices.
        let at_once = counting && (job.shard == Shard::WHOLE || hits > STAGE_HITS);
        let hits_per_position = if at_once { 0.0 } else { hits };
        let dots = pattern.cells().len() as f64 - slime;
        let [in_row, in_column] = line_lengths(pattern, anchor(pattern));
        let quicker_axis = if in_row > in_column { Axis::Z } else { Axis::X };
        Self {
            barren: if job.layout == 1 { 0 } else { (FIRST_HITS / hits) as u64 },
            quicker_axis: Some(quicker_axis).filter(|_| job.layout > 1 && in_row != in_column),
            first_rank: job.ranks().start,
            hits_per_position,
            slices: ((hits_per_position / STAGE_HITS).ceil() as u64).next_power_of_two(),
            any_order: job.any_order || at_once,
            roots_per_position: two_to(18.0 - slime + correlation_bits(pattern)),
            seconds_per_root: Self::LEAST_SECONDS_PER_ROOT
                + two_to(16.0 - slime) * (8.0 + dots.min(32.0)) * 1e-9,
        }
    }

    /// Stages grow by a fifth in radius, so that near hits come soon, and by 2.5 times once they
    /// are wide enough for copies to share their masks. Once a stage would be wider than a period,
    /// layout 2 goes up to 100 times as far at once, if no hit is due before.
    fn wanted(&self, done: u64) -> u64 {
        const COPIES_PAY: u64 = 1 << 39;
        match done {
            _ if self.any_order => u64::MAX,
            0x4000_0000.. if done < self.barren / 2 => self.barren.min(100 * done) - done,
            ..COPIES_PAY => (done / 2).max(1 << 12),
            _ => done * 5,
        }
    }

    fn seconds_per_position(&self, copies: f64) -> f64 {
        SIEVE_SECONDS + self.roots_per_position * self.seconds_per_root * copies
    }

    /// Strips run along the longer side, unless both are long enough for the sieve's full speed.
    pub(super) fn axis(&self, period: Rect) -> Axis {
        let longer = if period.width() > period.height() { Axis::X } else { Axis::Z };
        self.quicker_axis
            .filter(|_| period.width().min(period.height()) >= 1 << 13)
            .unwrap_or(longer)
    }

    fn strips(&self, rect: Rect, seeds: Range<u64>) -> Strips {
        let period = first_period(rect);
        let seconds = self.seconds_per_position(rect.len() as f64 / period.len() as f64);
        let axis = self.axis(period);
        // The sieve is quickest on long strips, so a unit takes a part of the values before it
        // takes fewer positions.
        let len = ((UNIT_SECONDS * f64::from(PARTS) / seconds) as u32).max(1).next_power_of_two();
        let len = len.min(MAX_STRIP).min([period.width(), period.height()][axis as usize]);
        let parts =
            ((seconds * f64::from(len) / UNIT_SECONDS) as u32).clamp(1, WORDS).next_power_of_two();
        let parts = if self.slices > 1 { parts.min(16) } else { parts };
        Strips { period, axis, len, parts, scope: Scope { rect, seeds } }
    }
}

pub(super) fn first_period(rect: Rect) -> Rect {
    Rect::sized(rect.min, X_PERIOD as u32, Z_PERIOD as u32).clip(rect)
}

/// The `#` cells in a cell's row, and in its column.
fn line_lengths(pattern: &Pattern, of: Cell) -> [usize; 2] {
    let cells = || pattern.slime_cells().iter();
    [
        cells().filter(|cell| cell.dz == of.dz).count(),
        cells().filter(|cell| cell.dx == of.dx).count(),
    ]
}

/// The `#` with the longest lines, counting up to six cells in each, and of those the most central,
/// which keeps the sieve's strides short. A unit takes a range of the anchor's values.
pub(super) fn anchor(pattern: &Pattern) -> Cell {
    let rank = |&cell: &Cell| {
        let in_lines: usize = line_lengths(pattern, cell).iter().map(|&cells| cells.min(6)).sum();
        let off_centre = (2 * cell.dx as u32 + 1).abs_diff(pattern.width())
            + (2 * cell.dz as u32 + 1).abs_diff(pattern.height());
        (std::cmp::Reverse(in_lines), off_centre)
    };
    pattern.slime_cells().iter().copied().min_by_key(rank).expect("a hensel job has a # cell")
}

/// The strips that cover a rectangle's first period, and so, with their copies, all of it.
struct Strips {
    period: Rect,
    axis: Axis,
    len: u32,
    parts: u32,
    scope: Scope,
}

impl Strips {
    fn size(&self) -> (u32, u32) {
        match self.axis {
            Axis::X => (self.len, 1),
            Axis::Z => (1, self.len),
        }
    }

    fn unit_count(&self) -> u64 {
        let (width, height) = self.size();
        self.period.tile_count(width, height) * u64::from(self.parts)
    }

    fn unit(&self, index: u64) -> Strip {
        let (width, height) = self.size();
        let line = self.period.tile(width, height, index / u64::from(self.parts));
        let (part, words) = ((index % u64::from(self.parts)) as u32, WORDS / self.parts);
        Strip {
            axis: self.axis,
            start: line.min,
            len: line.len() as u32,
            words: part * words..(part + 1) * words,
            scope: self.scope.clone(),
        }
    }
}

impl Hensel {
    fn stage_end(&self, start: u64) -> u64 {
        stage_end(
            &self.solver.area,
            start,
            self.layout.wanted(start),
            self.layout.hits_per_position,
        )
    }
}

impl Plan for Hensel {
    type Unit = Strip;

    /// The 605,497 4×4s within radius 1000 lie at 723 positions.
    const CLUMP: f64 = 1000.0;

    fn first(&self) -> Cursor {
        [self.layout.first_rank, 0]
    }

    fn stage(&self, [rank, slice]: Cursor) -> Option<Stage<'_, Strip>> {
        let (layout, area) = (&self.layout, &self.solver.area);
        if rank >= area.positions() {
            return None;
        }
        let end = self.stage_end(rank);
        let next = if slice + 1 < layout.slices { [rank, slice + 1] } else { [end, 0] };
        let width = ALL_SEEDS.end / layout.slices;
        let strips = |rect| layout.strips(rect, slice * width..(slice + 1) * width);
        let done = |[rank, slice]: Cursor| {
            (rank - layout.first_rank) as f64 + slice as f64 / layout.slices as f64
        };
        let parts = area.rects(rank..end).into_iter().map(strips).collect();
        Some(Stage::of(
            parts,
            Strips::unit_count,
            Strips::unit,
            next,
            done([rank, slice])..done(next),
        ))
    }

    fn confirm(&self, candidate: &Candidate) -> Option<Hit> {
        let seed = Seed48::new(candidate.detail).world_seed();
        self.pattern
            .matches(self.solver.rule.rule(), seed, candidate.chunk())
            .then(|| candidate.hit(seed, 0))
    }

    fn cpu_seconds(&self) -> f64 {
        let rects = self.solver.area.rects(self.layout.first_rank..self.solver.area.positions());
        self.layout.slices as f64
            * rects.into_iter().map(|rect| self.seconds_for(rect)).sum::<f64>()
    }

    #[cfg(desktop)]
    fn first_wait(&self) -> Option<crate::run::Wait> {
        let (area, first) = (&self.solver.area, self.layout.first_rank);
        let due = first.saturating_add((FIRST_HITS / self.hits_per_position) as u64);
        let (mut rank, mut cpu_seconds) = (first, 0.0);
        while rank < due.min(area.positions()) {
            let end = self.stage_end(rank);
            cpu_seconds +=
                area.rects(rank..end).into_iter().map(|rect| self.seconds_for(rect)).sum::<f64>();
            // A stage ends with a whole shell, so it may stop just short.
            rank = if end - first > (due - first) / 10 * 9 { u64::MAX } else { end };
        }
        Some(crate::run::Wait { cpu_seconds, is_for_a_hit: due < area.positions() })
    }

    fn on_cpu(self: Arc<Self>, level: Level) -> Box<dyn Engine<Strip>> {
        Box::new(super::cpu::CpuHensel::new(self, level))
    }

    #[cfg(desktop)]
    fn on_gpu(
        self: Arc<Self>,
        gpu: crate::backend::gpu::Gpu,
    ) -> crate::Result<Box<dyn Engine<Strip>>> {
        Ok(Box::new(super::gpu::GpuHensel::new(self, gpu)?))
    }
}
