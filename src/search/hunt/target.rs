//! What a hunt scores, as cells with weights.

use std::array::from_fn;

use super::rotation::{LIFT_BITS, Root};
use crate::game::java::{FIRST_REJECTED, term};
use crate::game::turn::{LOW_BITS, LOW_MASK};
use crate::game::{Cell, ChunkPos, Java, Pattern, Rect, Ring, Seed48};
use crate::run::odds::cell_density;

/// What each of a chunk's blocks, row by row, has of something.
pub(super) type Spots = [u16; 256];

#[derive(Clone)]
pub(super) struct Target {
    /// The `#` cells, then the `.` cells. A ring has only the first kind.
    pub cells: Vec<Cell>,
    /// The most that each cell adds by being slime: −1 for a `.`.
    pub weights: Vec<i32>,
    /// The number of `.` cells, which is the score without any slime.
    pub dots: u32,
    /// For a ring of blocks, what each cell adds on each spot.
    pub spots: Option<Vec<Spots>>,
    /// And on each spot, the most that the first so many of its slime chunks can add.
    heaviest: Vec<Vec<u16>>,
    /// The spot of any other target.
    spot: u8,
    pub perfect: u32,
}

/// A seed's score by the plain rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Find {
    pub position: ChunkPos,
    pub seed: Seed48,
    pub score: u32,
    /// The first that has this score.
    pub spot: u8,
}

impl Find {
    pub fn root(&self) -> Root {
        Root::new(self.position, self.seed.bits() as u32 & LOW_MASK)
    }

    pub fn lift(&self) -> u32 {
        (self.seed.bits() >> LOW_BITS) as u32 % (1 << LIFT_BITS)
    }

    pub fn beats(&self, other: &Self) -> bool {
        (self.score, other.seed.bits()) > (other.score, self.seed.bits())
    }

    #[inline(always)]
    pub fn or_better(self, other: Self) -> Self {
        if other.beats(&self) { other } else { self }
    }
}

const MIDDLE: u8 = ChunkPos::MIDDLE_SPOT as u8;
/// The most cells whose parities are counted for every root. A kernel holds them in shared memory.
const MAX_COUNTED: usize = 2048;

impl Target {
    pub fn of_pattern(pattern: &Pattern) -> Self {
        Self::of_cells(pattern.cells().to_vec(), 0)
    }

    pub fn of_ring(ring: Ring) -> Self {
        let square = Rect::around(ChunkPos::default(), Ring::REACH).chunks();
        let square = square.map(|at| Cell { dx: at.x, dz: at.z, slime: true });
        if ring == Ring::CHUNKS {
            let cells = square.filter(|cell| ring.share(cell.dx, cell.dz, 0, 0) == 1);
            return Self::of_disc(cells.collect());
        }
        let adds = |Cell { dx, dz, .. }| -> Spots {
            from_fn(|spot| ring.share(dx, dz, spot as i32 % 16, spot as i32 / 16) as u16)
        };
        let (cells, spots): (_, Vec<_>) =
            square.map(|cell| (cell, adds(cell))).filter(|(_, adds)| *adds != [0; 256]).unzip();
        let weights = spots.iter().map(|adds| adds.iter().copied().fold(0, u16::max).into());
        let (weights, perfect) = (weights.collect(), ring.size());
        let heaviest = |spot: usize| {
            let mut adds: Vec<_> = spots.iter().map(|adds| adds[spot]).collect();
            adds.sort_unstable_by(|one, other| other.cmp(one));
            adds.into_iter().scan(0, |sum, add| Some(std::mem::replace(sum, *sum + add))).collect()
        };
        let heaviest = (0..256).map(heaviest).collect();
        Self { cells, weights, dots: 0, heaviest, spots: Some(spots), spot: MIDDLE, perfect }
    }

    /// Slime chunks in a round shape, which is nearly as good from the positions beside it.
    pub fn of_disc(cells: Vec<Cell>) -> Self {
        Self::of_cells(cells, MIDDLE)
    }

    fn of_cells(cells: Vec<Cell>, spot: u8) -> Self {
        let weights = cells.iter().map(|cell| if cell.slime { 1 } else { -1 }).collect();
        let dots = cells.iter().filter(|cell| !cell.slime).count() as u32;
        Self {
            perfect: cells.len() as u32,
            cells,
            weights,
            dots,
            spots: None,
            heaviest: Vec::new(),
            spot,
        }
    }

    /// A target without spots that is good wherever this one is.
    pub fn outline(&self) -> Self {
        let Some(spots) = &self.spots else { return self.clone() };
        let adds = || spots.iter().map(|adds| adds[usize::from(MIDDLE)]);
        let half = adds().fold(0, u16::max).div_ceil(2);
        let heavy = self.cells.iter().zip(adds()).filter(|&(_, add)| add >= half);
        Self::of_disc(heavy.map(|(cell, _)| *cell).collect())
    }

    pub fn slime_cells(&self) -> &[Cell] {
        &self.cells[..self.cells.len() - self.dots as usize]
    }

    /// The cells by whose parity a root is first judged: the `#` cells, which matter far more.
    pub fn counted_cells(&self) -> &[Cell] {
        let cells = Some(self.slime_cells()).filter(|cells| !cells.is_empty());
        let cells = cells.unwrap_or(&self.cells);
        &cells[..cells.len().min(MAX_COUNTED)]
    }

    /// The root that makes those cells as the target wants them, given one that makes them even.
    pub fn root(&self, position: ChunkPos, even: u32) -> Root {
        let flip = u32::from(self.slime_cells().is_empty()) << (LOW_BITS - 1);
        Root::new(position, (even ^ flip) & LOW_MASK)
    }

    pub fn is_round(&self) -> bool {
        self.spot == MIDDLE
    }

    #[inline(always)]
    pub fn even_dots(&self, rule: Java, root: Root) -> u32 {
        root.evens(rule, &self.cells[self.slime_cells().len()..])
    }

    /// A quick test that a root may be able to score `least`.
    #[inline(always)]
    pub fn is_open(&self, rule: Java, root: Root, least: u32) -> bool {
        let heaviest = if self.spots.is_some() { 256 } else { 1 };
        root.evens(rule, self.slime_cells()) * heaviest + self.dots >= least
    }

    /// A root's numbers of even `#` and `.` cells, and how many of them must match for a score of
    /// `least`; `None` if even all would not do.
    #[inline(always)]
    pub fn matches_needed(&self, rule: Java, root: Root, least: u32) -> Option<(u32, u32, u32)> {
        let (slime, dots) = (root.evens(rule, self.slime_cells()), self.even_dots(rule, root));
        let needed = match &self.spots {
            None => least.saturating_sub(self.dots - dots),
            Some(spots) => {
                let most = Self::on_spots(
                    spots,
                    (0..self.cells.len()).filter(|&cell| root.is_even(rule, self.cells[cell])),
                );
                let open =
                    self.heaviest.iter().zip(most).filter(|&(_, most)| u32::from(most) >= least);
                // A spot matters only if it can do with fewer than the others.
                let fewest = |fewest: usize, (sums, _): (&Vec<u16>, _)| match sums
                    .get(fewest.wrapping_sub(1))
                {
                    Some(&sum) if u32::from(sum) < least => fewest,
                    _ => sums.partition_point(|&sum| u32::from(sum) < least).min(fewest),
                };
                open.fold(usize::MAX, fewest).try_into().ok()?
            }
        };
        (needed <= slime + dots).then_some((slime, dots, needed))
    }

    /// Whether the best score at a position is apt to be shared by millions of seeds.
    pub fn is_common(&self) -> bool {
        let slime =
            self.spots.as_ref().map_or(self.slime_cells().len(), |_| self.perfect as usize / 256);
        cell_density(slime, self.dots as usize, 0.0) > 1e-11
    }

    /// A guess at one CPU thread's time for an exact search of a position.
    pub fn position_seconds(&self) -> f64 {
        let slime = self.slime_cells().len() as f64;
        // In a small pattern few roots have enough even cells, and a large one needs fine windows.
        let (open, fineness) =
            ((slime / 40.0).powi(4).min(1.0), (self.cells.len() as f64 / 128.0).max(1.0));
        // Windows count chunks, so they bound blocks loosely.
        let looseness = if self.spots.is_some() { 8.0 } else { 1.0 };
        0.02 + 0.1 * self.cells.len() as f64 * open * fineness * looseness
    }

    /// The box around the cells.
    pub fn bounds(&self) -> Rect {
        Self::bounds_of(&self.cells)
    }

    pub fn bounds_of(cells: &[Cell]) -> Rect {
        Rect::enclosing(cells.iter().map(|cell| cell.at(ChunkPos::default())))
    }

    /// What each cell adds to the seed.
    pub fn terms(&self, position: ChunkPos) -> Vec<u64> {
        self.cells.iter().map(|cell| term(cell.at(position))).collect()
    }

    /// The score on each spot, if just these cells are slime.
    #[inline(always)]
    pub fn on_spots(spots: &[Spots], slime: impl Iterator<Item = usize>) -> Spots {
        let mut scores = [0u16; 256];
        for cell in slime {
            for (score, add) in scores.iter_mut().zip(&spots[cell]) {
                *score = score.wrapping_add(*add);
            }
        }
        scores
    }

    pub fn score(&self, rule: Java, position: ChunkPos, seed: Seed48) -> Find {
        let is_slime = |&cell: &usize| rule.accepts(seed.sum(self.cells[cell].at(position)));
        let slime = (0..self.cells.len()).filter(is_slime);
        let (score, spot) = match &self.spots {
            None => (
                slime.fold(self.dots as i32, |sum, cell| sum + self.weights[cell]) as u32,
                self.spot,
            ),
            Some(spots) => {
                let scores = Self::on_spots(spots, slime);
                let best = scores.iter().copied().fold(0, u16::max);
                (best.into(), scores.iter().position(|&own| own == best).unwrap_or(0) as u8)
            }
        };
        Find { position, seed, score, spot }
    }

    /// Whether any cell's first draw is thrown away.
    pub fn draws_twice(&self, rule: Java, position: ChunkPos, seed: Seed48) -> bool {
        self.cells.iter().any(|cell| rule.first_draw(seed.sum(cell.at(position))) >= FIRST_REJECTED)
    }
}
