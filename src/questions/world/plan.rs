//! What both back ends of `world` know, and the hits that are owed to second draws.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::layout::{Layout, Method, Tile, best_band};
use crate::algo::groups::Groups;
use crate::algo::{Basket, Candidate};
use crate::job::Job;
use crate::pattern::{Cell, Pattern};
use crate::slime::java::{STATE_MASK, X_LINEAR, X_SQUARE, inverse, term, x_term, z_term};
use crate::slime::redraw::flipped_sums;
use crate::slime::{Area, ChunkPos, Java, Rect, SlimeMap};

pub(crate) const PERIOD: i32 = 1 << 17;
/// Cells whose arcs are tested for every even copy. One copy in 625 passes them; a fifth cell would
/// cost every copy more than it saves.
pub(crate) const LEAD_CELLS: usize = 4;

pub(crate) struct World {
    pub map: SlimeMap,
    pub pattern: Pattern,
    /// The cells matched in words, `#` first, with rows counted from `band_top`.
    pub band: Vec<Cell>,
    pub band_top: i32,
    pub layout: Layout,
    pub area: Area,
    gains: OnceLock<Vec<ChunkPos>>,
}

impl World {
    pub fn new(job: &Job, seed: i64, pattern: &Pattern, counting: bool) -> Self {
        let (band_top, band) = best_band(pattern);
        Self {
            map: SlimeMap { rule: job.rule, seed },
            pattern: pattern.clone(),
            layout: Layout::new(job, pattern, &band, counting),
            band_top,
            band,
            area: job.area,
            gains: OnceLock::new(),
        }
    }

    /// The rule that the parity method works on.
    #[inline(always)]
    pub fn java(&self) -> Java {
        self.map.rule.java().expect("only Java's rule is given tiles by parity")
    }

    #[inline]
    pub fn matches(&self, position: ChunkPos) -> bool {
        self.pattern.matches(self.map.rule, self.map.seed, position)
    }

    /// Whether matching the band is matching the pattern.
    pub fn band_is_whole(&self) -> bool {
        self.band.len() == self.pattern.cells().len()
    }

    /// The cells for the arc test, some repeated if the pattern has too few.
    pub fn lead_cells(&self) -> [Cell; LEAD_CELLS] {
        let slime = self.pattern.slime_cells();
        std::array::from_fn(|index| *slime.get(index).unwrap_or(&self.pattern.cells()[0]))
    }

    #[inline]
    pub fn candidate(&self, position: ChunkPos) -> Candidate {
        Candidate::new(&self.area, 0, position, 0)
    }

    /// Whether the pattern is at `position` with no `#` cell owed to a second draw. The parity
    /// method finds just these, and [`Self::add_gains`] the rest.
    #[inline]
    pub fn matches_at_once(&self, position: ChunkPos) -> bool {
        let at_once = |cell: &Cell| {
            self.java()
                .accepts_at_once((self.map.seed as u64).wrapping_add(term(cell.at(position))))
        };
        self.pattern.slime_cells().iter().all(at_once) && self.matches(position)
    }

    /// Reports the hits of parity tiles that owe a `#` cell to a second draw.
    pub fn add_gains(&self, tiles: &[Tile], basket: &mut Basket) {
        for tile in tiles.iter().filter(|tile| tile.method == Method::Parity) {
            let reach = Rect { min: tile.rect.min, max: tile.limit };
            for &gain in self.gains.get_or_init(|| self.find_gains()) {
                let first_copy = ChunkPos::new(
                    reach.min.x + (gain.x - reach.min.x) % PERIOD,
                    reach.min.z + (gain.z - reach.min.z) % PERIOD,
                );
                if reach.contains(gain) && tile.rect.contains(first_copy) {
                    basket.push(self.candidate(gain));
                }
            }
        }
    }

    fn find_gains(&self) -> Vec<ChunkPos> {
        let rect = self.area.rect();
        let (width, height) = (self.pattern.width() as i32, self.pattern.height() as i32);
        let chunks = Rect { min: rect.min, max: rect.max.offset(width, height) };
        let mut gains = Vec::new();
        for chunk in late_slime_chunks(self.java(), self.map.seed, chunks) {
            for cell in self.pattern.slime_cells() {
                let position = chunk.offset(-cell.dx, -cell.dz);
                if self.matches(position) {
                    gains.push(position);
                }
            }
        }
        gains.sort_unstable_by_key(|gain| (gain.x, gain.z));
        gains.dedup();
        gains
    }
}

/// The chunks of `rect` that are slime only by a second draw.
///
/// The x term stays within ±2^32, so in each row only the few such sums in that reach can occur.
/// Its low 32 bits are a permutation of x, so each names one chunk to check.
fn late_slime_chunks(rule: Java, seed: i64, rect: Rect) -> Vec<ChunkPos> {
    const REACH_BITS: u32 = 33;
    let late = flipped_sums(rule).filter(|&sum| rule.accepts(sum));
    let reach = |sum: u64| ((sum & STATE_MASK) >> REACH_BITS) as u32;
    let by_reach = Groups::new(48 - REACH_BITS, late.map(|sum| (reach(sum), sum)));
    // For each low half of a term: that of x, and the inverse of the term's slope there.
    let mut halves = vec![(0u16, 0u16); 1 << 16];
    for x in 0..=u16::MAX {
        let slope = i32::from(x).wrapping_mul(2 * X_SQUARE).wrapping_add(X_LINEAR);
        halves[usize::from(x_term(x.into()) as u16)] = (x, inverse(slope as u64) as u16);
    }
    let x_with_term = |wanted: u64| {
        let (low, inverse) = halves[usize::from(wanted as u16)];
        let error = wanted.wrapping_sub(x_term(low.into())) as i32;
        error.wrapping_mul(inverse.into()).wrapping_add(low.into())
    };
    let add_row = |mut chunks: Vec<ChunkPos>, z: i32| {
        let rest = (seed as u64).wrapping_add(z_term(z));
        for edge in [rest.wrapping_sub(1 << 32), rest.wrapping_add(1 << 32)] {
            for sum in by_reach.get(reach(edge)) {
                let wanted = sum.wrapping_sub(rest);
                let chunk = ChunkPos::new(x_with_term(wanted), z);
                if (x_term(chunk.x) ^ wanted) & STATE_MASK == 0 && rect.contains(chunk) {
                    chunks.push(chunk);
                }
            }
        }
        chunks
    };
    (rect.min.z..=rect.max.z).into_par_iter().fold(Vec::new, add_row).flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_planted_second_draw_is_found_anywhere() {
        let mut random = fastrand::Rng::with_seed(4);
        let rule = Java::VANILLA;
        let late: Vec<_> = flipped_sums(rule).filter(|&sum| rule.accepts(sum)).collect();
        for _ in 0..30 {
            let chunk =
                Area::whole_world().rect().tile(1, 1, random.u64(..3_750_001 * 3_750_001)).min;
            let seed = random.choice(&late).unwrap().wrapping_sub(term(chunk)) as i64;
            assert_eq!(late_slime_chunks(rule, seed, Rect::around(chunk, 5)), [chunk]);
        }
    }
}
