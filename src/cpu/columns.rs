//! Columns of chunks as words: bit `b` of word `i` is chunk `corner + (i, b)`.

use std::array::from_fn;

use fearless_simd::prelude::*;
use fearless_simd::{Level, u32x16};

use super::ones;
use crate::slime::java::{FIRST_REJECTED, INCREMENT, MULTIPLIER, x_term, z_term};
use crate::slime::turn::{ARC, FIFTH};
use crate::slime::{ChunkPos, Edition, Java, SlimeMap};

/// Columns are made in groups of this many, so buffers are a multiple of it long.
pub(crate) const LANES: usize = 16;

/// Makes the columns of a world's slime chunks.
pub(crate) enum Source {
    Java(Java, i64),
}

impl Source {
    pub fn new(map: SlimeMap) -> Self {
        let Edition::Java(rule) = map.rule.0;
        Self::Java(rule, map.seed)
    }

    #[inline(always)]
    pub fn fill<S: Simd>(&self, simd: S, corner: ChunkPos, words: &mut [u64]) {
        let &Self::Java(rule, seed) = self;
        java(simd, rule, seed, corner, words);
    }

    /// The columns of a small square, with no bits past its side.
    pub fn square<const SIDE: usize>(&self, _: Level, corner: ChunkPos) -> [u32; SIDE] {
        let &Self::Java(rule, seed) = self;
        let rows: [_; SIDE] =
            from_fn(|row| z_term(corner.z + row as i32).wrapping_add(seed as u64));
        from_fn(|column| {
            let own = x_term(corner.x + column as i32);
            (0..SIDE).map(|row| u32::from(rule.accepts(own.wrapping_add(rows[row]))) << row).sum()
        })
    }
}

/// Sets the bits of the slime chunks, second draws included.
///
/// A sum is held as its low 16 bits and the 32 above, so that the draw takes 32-bit lanes only.
#[inline(always)]
pub(crate) fn java<S: Simd>(simd: S, rule: Java, seed: i64, corner: ChunkPos, words: &mut [u64]) {
    let halves = |sum: u64| (sum as u32 & 0xFFFF, (sum >> 16) as u32);
    let (key_low, key_high) = halves(rule.key());
    let (factor_low, factor_high) = halves(MULTIPLIER);
    let rows: [_; 64] =
        from_fn(|row| halves(z_term(corner.z + row as i32).wrapping_add(seed as u64)));
    for (x, words) in (corner.x..).step_by(LANES).zip(words.chunks_exact_mut(LANES)) {
        let x_low = u32x16::from_fn(simd, |lane| halves(x_term(x + lane as i32)).0);
        let x_high = u32x16::from_fn(simd, |lane| halves(x_term(x + lane as i32)).1);
        let mut planes = [u32x16::splat(simd, 0); 2];
        let mut greatest = u32x16::splat(simd, 0);
        for (plane, rows) in planes.iter_mut().zip(rows.chunks_exact(32)) {
            for &(z_low, z_high) in rows.iter().rev() {
                let sum = x_low + z_low;
                let (low, high) =
                    ((sum & 0xFFFF) ^ key_low, (x_high + z_high + (sum >> 16)) ^ key_high);
                let carried = (low * factor_low + INCREMENT as u32) >> 16;
                let draw = (high * MULTIPLIER as u32 + low * factor_high + carried) >> 1;
                greatest = greatest.max(draw);
                // Only an even multiple of 5 gives a quotient that is small and even.
                let quotient = draw * FIFTH;
                let is_slime = (quotient | quotient << 31).simd_lt(ARC / 2);
                *plane = *plane + *plane - is_slime.to_vector().bitcast::<u32x16<S>>();
            }
        }
        for (lane, word) in words.iter_mut().enumerate() {
            *word = u64::from(planes[1][lane]) << 32 | u64::from(planes[0][lane]);
        }
        for lane in ones(greatest.simd_ge(FIRST_REJECTED).to_bitmask()) {
            words[lane as usize] =
                plain_column(rule, seed, ChunkPos::new(x + lane as i32, corner.z));
        }
    }
}

#[cold]
fn plain_column(rule: Java, seed: i64, top: ChunkPos) -> u64 {
    (0..64).map(|row| u64::from(rule.is_slime(seed, top.offset(0, row))) << row).sum()
}
