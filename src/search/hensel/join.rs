//! The seeds with a late sum under a `#`, for a whole rectangle at once.
//!
//! Give a chunk a late sum. The other chunks of its row then depend on its x alone, and those of its
//! column on its z alone. So list the x at which a cell's row fits and the z at which its column
//! does, and try only their pairs. The sieve then has to pass even cells only, which makes it
//! several times quicker. Each seed is given to the strip that would have come upon it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::late::LateSeed;
use super::sieve::Axis;
use super::{Hensel, Scope, Solver, Strip, X_PERIOD, Z_PERIOD};
use crate::error::Result;
use crate::game::turn::LOW_MASK;
use crate::game::{Cell, ChunkPos, Rect};
use crate::hits::HitBuffer;

const LATE_SUMS: f64 = 105_000.0;
/// The seeds that a join may be expected to find. They wait in memory for their strips.
const MOST_SEEDS: f64 = 1000.0;
/// The coordinates that a block of the GPU lists before it pairs them.
pub(crate) const LIST_LENGTH: u32 = 2560;

/// The `#` cells that have another so far from them along an axis, with a bit for each.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Neighbour {
    pub cells: u64,
    pub offset: i32,
}

/// A pattern's rows, or its columns.
pub(crate) struct Lines {
    pub axis: Axis,
    /// Those that rule out the most cells come first.
    pub neighbours: Vec<Neighbour>,
    /// The cell that is farthest along.
    reach: i32,
    /// By cell, the chance that its line fits at a coordinate, and then the chance that any does.
    chances: Vec<f64>,
    any_chance: f64,
}

impl Lines {
    fn new(axis: Axis, slime: &[Cell]) -> Self {
        let places: Vec<_> =
            slime.iter().map(|cell| axis.split(cell.at(ChunkPos::default()))).collect();
        let offsets = |&(along, across): &(i32, i32)| -> Vec<i32> {
            let others = places.iter().filter(|other| other.1 == across && other.0 != along);
            others.map(|other| other.0 - along).collect()
        };
        let lines: Vec<_> = places.iter().map(offsets).collect();
        let mut needs = BTreeMap::<i32, u64>::new();
        for (cell, line) in lines.iter().enumerate() {
            line.iter().for_each(|&offset| *needs.entry(offset).or_default() |= 1 << cell);
        }
        let mut neighbours: Vec<_> =
            needs.into_iter().map(|(offset, cells)| Neighbour { cells, offset }).collect();
        neighbours.sort_by_key(|own| (own.cells.count_zeros(), own.offset.abs()));
        let chance = |line: &Vec<i32>| 0.1f64.powi(line.len() as i32);
        Self {
            axis,
            neighbours,
            reach: places.iter().map(|place| place.0).max().unwrap_or(0),
            chances: lines.iter().map(chance).collect(),
            any_chance: BTreeSet::from_iter(&lines).into_iter().map(chance).sum::<f64>().min(1.0),
        }
    }

    /// Those of the chunks under the `#` cells, at all positions of `rect`.
    pub fn coordinates(&self, rect: Rect) -> RangeInclusive<i32> {
        self.axis.split(rect.min).0..=self.axis.split(rect.max).0 + self.reach
    }

    /// The distance between copies, if `rect` has so many that a GPU rules most of them out together.
    #[cfg(desktop)]
    pub fn period(&self, rect: Rect) -> Option<i32> {
        let period = [X_PERIOD, Z_PERIOD][self.axis as usize];
        (self.len(rect) > 10.0 * f64::from(period)).then_some(period)
    }

    fn len(&self, rect: Rect) -> f64 {
        f64::from(self.coordinates(rect).end() - self.coordinates(rect).start() + 1)
    }
}

/// What a back end makes of a join, in draws.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    /// What it costs to start one.
    pub start: f64,
    /// What each of its draws costs, beside one that tries late sums value by value.
    pub weight: f64,
    /// The longest: some seconds, since no checkpoint can divide it.
    pub most: f64,
}

pub(crate) struct Join {
    lines: [Lines; 2],
    /// Overrules the choice of the lines that are listed first, so that both ways can be checked.
    pub first: Option<Axis>,
}

impl Join {
    /// It takes up to a word of `#` cells.
    pub fn new(slime: &[Cell]) -> Option<Self> {
        let lines = || [Axis::X, Axis::Z].map(|axis| Lines::new(axis, slime));
        (slime.len() <= 64).then(|| Self { lines: lines(), first: None })
    }

    /// The lines in the order that they are listed in. A sum with none of the first needs no second.
    pub fn lines(&self, rect: Rect) -> [&Lines; 2] {
        let [rows, columns] = &self.lines;
        let (one, other) = ([rows, columns], [columns, rows]);
        let is_quicker = draws(one, rect) <= draws(other, rect);
        if self.first.map_or(is_quicker, |axis| axis == Axis::X) { one } else { other }
    }

    /// About how many draws it takes for `rect`.
    pub fn draws(&self, rect: Rect) -> f64 {
        draws(self.lines(rect), rect)
    }
}

fn draws([first, second]: [&Lines; 2], rect: Rect) -> f64 {
    let listed = first.len(rect) * first.any_chance;
    let passes = listed.min(1.0).max(listed / f64::from(LIST_LENGTH));
    let pairs = listed * second.len(rect) * second.any_chance;
    let tries: f64 = first.chances.iter().zip(&second.chances).map(|(a, b)| a * b).sum();
    let lists = 4.0 * (first.len(rect) + passes * second.len(rect));
    LATE_SUMS * (lists + pairs / 2.0 + 20.0 * tries * first.len(rect) * second.len(rect))
}

impl Solver {
    /// The position at which `cell` lies on the chunk with these coordinates, the first along `axis`.
    #[inline(always)]
    pub fn position_under(&self, cell: usize, axis: Axis, along: i32, across: i32) -> ChunkPos {
        let (x, z) = axis.split(ChunkPos::new(along, across));
        ChunkPos::new(x - self.cells[cell].dx, z - self.cells[cell].dz)
    }
}

impl Hensel {
    /// The join, if it is quicker for this shard of `rect` than trying late sums value by value.
    pub(super) fn join_for(&self, rect: Rect, limits: Limits) -> Option<&Join> {
        let join = self.join.as_ref()?;
        let share = self.solver.slime_count as f64 * LATE_SUMS * 10.0 / (1u64 << 48) as f64;
        let pays = limits.start + limits.weight * join.draws(rect) < self.late_draws(rect)
            && join.draws(rect) < limits.most
            && self.hits_per_position * rect.len() as f64 * share < MOST_SEEDS;
        self.always_joins.unwrap_or(pays).then_some(join)
    }

    /// The square out to twice as far as `rect`, if the search is on its way there from the centre.
    /// Its join costs about as much as those of one stage's rectangles, and serves several stages.
    fn ahead_of(&self, rect: Rect) -> Option<Rect> {
        let area = &self.solver.area;
        let distance = rect.min.distance(area.center()).max(rect.max.distance(area.center()));
        let square = Rect::around(area.center(), 2 * distance as i32).clip(area.rect());
        (self.layout.first_rank == 0).then_some(square)
    }

    /// Whether `strip` or a copy of it has this position, and its words the seed's low bits there.
    fn owns(&self, strip: &Strip, LateSeed { position, seed, .. }: LateSeed) -> bool {
        let (dx, dz) = (position.x - strip.start.x, position.z - strip.start.z);
        let (along, across) = strip.axis.split(ChunkPos::new(dx % X_PERIOD, dz % Z_PERIOD));
        let low = seed.sum(self.solver.cells[0].at(position)) as u32;
        let value = low.wrapping_sub(self.solver.anchor_term(strip)) & LOW_MASK;
        strip.scope.rect.contains(position)
            && dx.min(dz) >= 0
            && across == 0
            && along < strip.len as i32
            && strip.words.contains(&(value / 32))
    }
}

/// What an engine's last join found. Strips come nearest first, so one is enough.
#[derive(Default)]
pub(super) struct Joined(Option<(Scope, Vec<LateSeed>)>);

impl Joined {
    /// If a join pays for `strips`, which have the same scope, offers their seeds and says so.
    pub fn offer(
        &mut self,
        plan: &Hensel,
        limits: Limits,
        strips: &[Strip],
        output: &HitBuffer,
        run: impl FnOnce(&Join, &Scope) -> Result<Vec<LateSeed>>,
    ) -> Result<bool> {
        let scope = &strips[0].scope;
        let covers = |(last, _): &(Scope, _)| {
            last.seeds == scope.seeds
                && last.rect.contains(scope.rect.min)
                && last.rect.contains(scope.rect.max)
        };
        if !self.0.as_ref().is_some_and(covers) {
            let mut rects = plan.ahead_of(scope.rect).into_iter().chain([scope.rect]);
            let paying = rects.find_map(|rect| Some((plan.join_for(rect, limits)?, rect)));
            let Some((join, rect)) = paying else { return Ok(false) };
            let scope = Scope { rect, seeds: scope.seeds.clone() };
            let seeds = run(join, &scope)?;
            self.0 = (!output.is_abandoned()).then_some((scope, seeds));
        }
        let seeds = self.0.iter().flat_map(|(_, seeds)| seeds);
        for &late in seeds.filter(|&&late| strips.iter().any(|strip| plan.owns(strip, late))) {
            plan.solver.offer_late(late, &mut output.local());
        }
        Ok(true)
    }
}
