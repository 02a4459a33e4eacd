//! A centre's count from the chunks around it, and bounds on it that cost far less.
//!
//! For the ring of chunks the mask is the ring, and the bound is the count. For the ring of
//! blocks, a chunk adds from 0 to 256 on each floor, depending on the *spot*: the block that the
//! player is on.
//!
//! * **Most:** the mask has every chunk that adds anything at any spot. No spot's count exceeds
//!   the masked slime chunks times the most that one adds.
//! * **Fewest:** the mask has the chunks that add some amount at every spot. No spot's count is
//!   below the masked slime chunks times that amount.
//!
//! A centre that passes is bounded again for each *patch* of 4×4 spots, by the best that each chunk
//! adds there. Only the patches that are still in the running are counted.

use std::array::from_fn;
use std::ops::RangeInclusive;

use crate::game::{ChunkPos, Ring};

/// The side of the square of chunks that a ring lies in.
pub(crate) const SIDE: usize = 2 * Ring::REACH as usize + 1;
const CHUNKS: usize = SIDE * SIDE;

/// That square from west to east, with the northmost chunk in bit 0.
pub(crate) type Columns = [u32; SIDE];
/// A number for each patch of a chunk, or for each spot of a patch, row by row.
type Sixteen = [u16; 16];

pub(crate) struct Scorer {
    pub mask: Columns,
    fewest: bool,
    /// The most, or the least, that a masked chunk adds.
    amount: u32,
    size: u32,
    /// What so many chunks add fits 16 bits.
    batch: usize,
    /// What each chunk, column by column, adds at each spot of each patch. It is empty for the ring of chunks.
    adds: Vec<[Sixteen; CHUNKS]>,
    /// The best that it adds in each patch.
    patch_adds: [Sixteen; CHUNKS],
}

impl Scorer {
    pub(super) fn new(ring: Ring, fewest: bool) -> Self {
        let best = |adds: &Sixteen| {
            adds.iter().copied().fold(adds[0], if fewest { u16::min } else { u16::max })
        };
        let adds = if ring == Ring::CHUNKS { Vec::new() } else { block_adds(ring) };
        let in_ring = |chunk| {
            let (dx, dz) = offset(chunk);
            ring.share(dx, dz, 0, 0) as u16
        };
        let patch_adds = from_fn(|chunk| {
            from_fn(|patch| {
                adds.get(patch).map_or_else(|| in_ring(chunk), |adds| best(&adds[chunk]))
            })
        });
        let extremes = patch_adds.map(|adds| u32::from(best(&adds)));
        let amount = if fewest {
            let reaching = |amount: u32| extremes.iter().filter(|&&least| least >= amount).count();
            (1..=256).max_by_key(|&amount| amount as usize * reaching(amount))
        } else {
            extremes.iter().copied().max()
        };
        let amount = amount.expect("a ring has chunks").max(1);
        let is_masked = |chunk: usize| extremes[chunk] >= if fewest { amount } else { 1 };
        let mask = from_fn(|x| (0..SIDE).map(|z| u32::from(is_masked(x * SIDE + z)) << z).sum());
        let batch = usize::from(u16::MAX) / (256 * ring.floors as usize);
        Self { mask, fewest, amount, size: ring.size(), batch, adds, patch_adds }
    }

    #[inline(always)]
    pub fn shortfall(&self, count: u32) -> u32 {
        if self.fewest { count } else { self.size.saturating_sub(count) }
    }

    /// The best shortfall that a centre with this masked count can have.
    #[inline(always)]
    pub fn masked_shortfall(&self, masked: u32) -> u32 {
        self.shortfall(masked * self.amount)
    }

    /// The masked counts with which a centre can be at `shortfall` or better.
    #[inline(always)]
    pub fn threshold(&self, shortfall: u32) -> RangeInclusive<u32> {
        if self.fewest {
            0..=shortfall / self.amount
        } else {
            // The CPU's counts are bytes.
            (self.size - shortfall).div_ceil(self.amount).min(u8::MAX.into())..=CHUNKS as u32
        }
    }

    /// The counts of the ring that are at `shortfall` or better, and any that a bound can reach.
    #[cfg(desktop)]
    pub fn reaching(&self, shortfall: u32) -> RangeInclusive<u32> {
        if self.fewest { 0..=shortfall } else { self.size - shortfall..=u32::MAX }
    }

    /// For a ring of blocks, the best that each chunk adds in each patch.
    #[cfg(desktop)]
    pub fn patch_adds(&self) -> Option<&[Sixteen]> {
        (!self.adds.is_empty()).then_some(&self.patch_adds)
    }

    /// A mask whose count is in range wherever that of any of `masks` is.
    pub fn bound(&self, masks: impl Iterator<Item = u32>) -> u32 {
        masks
            .reduce(|bound, mask| if self.fewest { bound & mask } else { bound | mask })
            .unwrap_or(0)
    }

    /// A centre's shortfall and the first spot that reaches it, unless it is worse than `worst`.
    #[inline(always)]
    pub fn best(
        &self,
        masked: u32,
        worst: u32,
        columns: impl FnOnce() -> Columns,
    ) -> Option<(u32, u32)> {
        if self.adds.is_empty() {
            let shortfall = self.shortfall(masked);
            return (shortfall <= worst).then_some((shortfall, ChunkPos::MIDDLE_SPOT));
        }
        self.best_spot(&columns(), worst)
    }

    fn best_spot(&self, columns: &Columns, worst: u32) -> Option<(u32, u32)> {
        let slime = self.adding(columns);
        let total = |adds| slime.total(adds, self.batch);
        let mut best = (worst, u32::MAX);
        for (patch, bound) in total(&self.patch_adds).into_iter().enumerate() {
            if (self.shortfall(bound), spot(patch, 0)) < best {
                let counts = total(&self.adds[patch]).into_iter().enumerate();
                let spots = counts.map(|(own, count)| (self.shortfall(count), spot(patch, own)));
                best = spots.fold(best, Ord::min);
            }
        }
        Some(best).filter(|&(_, spot)| spot != u32::MAX)
    }

    /// The slime chunks that may add anything, which in a short reach are few.
    #[inline(always)]
    fn adding(&self, columns: &Columns) -> Slime {
        Slime::of(&if self.fewest { *columns } else { from_fn(|x| columns[x] & self.mask[x]) })
    }

    /// The count of a ring of blocks at every spot.
    pub fn counts(&self, columns: &Columns) -> [u32; 256] {
        let (slime, mut counts) = (self.adding(columns), [0; 256]);
        for (patch, adds) in self.adds.iter().enumerate() {
            for (own, count) in slime.total(adds, self.batch).into_iter().enumerate() {
                counts[spot(patch, own) as usize] = count;
            }
        }
        counts
    }
}

/// The slime chunks of a square, by their numbers.
struct Slime {
    chunks: [u16; CHUNKS],
    len: usize,
}

impl Slime {
    #[inline(always)]
    fn of(columns: &Columns) -> Self {
        let (mut chunks, mut len) = ([0; CHUNKS], 0);
        for (first, three) in (0..).step_by(3 * SIDE).zip(columns.chunks(3)) {
            let mut bits = three.iter().rev().fold(0, |bits, &own| bits << SIDE | u64::from(own));
            while bits != 0 {
                chunks[len] = first + bits.trailing_zeros() as u16;
                (len, bits) = (len + 1, bits & (bits - 1));
            }
        }
        Self { chunks, len }
    }

    #[inline(always)]
    fn total(&self, adds: &[Sixteen; CHUNKS], batch: usize) -> [u32; 16] {
        let mut totals = [0u32; 16];
        for chunks in self.chunks[..self.len].chunks(batch) {
            let mut sums = [0u16; 16];
            for &chunk in chunks {
                for (sum, add) in sums.iter_mut().zip(adds[usize::from(chunk)]) {
                    *sum = sum.wrapping_add(add);
                }
            }
            totals = from_fn(|at| totals[at].wrapping_add(sums[at].into()));
        }
        totals
    }
}

/// A chunk's place from the centre.
fn offset(chunk: usize) -> (i32, i32) {
    ((chunk / SIDE) as i32 - Ring::REACH, (chunk % SIDE) as i32 - Ring::REACH)
}

/// A spot's number in its chunk, counting row by row.
#[inline(always)]
fn spot(patch: usize, own: usize) -> u32 {
    ((patch / 4 * 4 + own / 4) * 16 + patch % 4 * 4 + own % 4) as u32
}

/// Each entry is four corners of a running total of the ring's blocks. The total may wrap.
fn block_adds(ring: Ring) -> Vec<[Sixteen; CHUNKS]> {
    const HALF: usize = 16 * (Ring::REACH as usize + 1);
    // By the square of a level distance, the floors that have it in range.
    let mut floors = vec![0u16; ring.distances(0).end as usize];
    for distances in ring.drops().map(|drop| ring.distances(drop)).filter(|own| !own.is_empty()) {
        floors[distances.start as usize..distances.end as usize]
            .iter_mut()
            .for_each(|own| *own += 1);
    }
    let mut totals = vec![[0u16; 2 * HALF + 1]; 2 * HALF + 1];
    for row in 0..2 * HALF {
        let mut in_row = 0;
        for column in 0..2 * HALF {
            in_row +=
                floors.get(column.abs_diff(HALF).pow(2) + row.abs_diff(HALF).pow(2)).unwrap_or(&0);
            totals[row + 1][column + 1] = totals[row][column + 1].wrapping_add(in_row);
        }
    }
    let add = |chunk: usize, spot: usize| {
        let (dx, dz) = offset(chunk);
        if !ring.is_active(dx, dz, spot as i32 % 16, spot as i32 / 16) {
            return 0;
        }
        let (x, z) = (chunk / SIDE * 16 + 16 - spot % 16, chunk % SIDE * 16 + 16 - spot / 16);
        let column = |x: usize| totals[z + 16][x].wrapping_sub(totals[z][x]);
        column(x + 16).wrapping_sub(column(x))
    };
    (0..16)
        .map(|patch| from_fn(|chunk| from_fn(|own| add(chunk, spot(patch, own) as usize))))
        .collect()
}
