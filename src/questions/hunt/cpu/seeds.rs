//! Trying whole seeds, sixteen at a time.

use fearless_simd::prelude::*;
use fearless_simd::{i32x16, u32x16};

use crate::cpu::ones;
use crate::questions::hunt::target::{Find, Target};
use crate::slime::java::{FIRST_REJECTED, INCREMENT, MULTIPLIER};
use crate::slime::turn::{ARC, FIFTH};
use crate::slime::{Java, Seed48};

/// The cells after which hopeless seeds are dropped.
const STRETCH: usize = 8;

/// The best of `best` and the seeds that are `offset` more than one of `list`.
///
/// First draws bound a seed's score, with one that is thrown away taken to fall well.
#[inline(always)]
pub(crate) fn best_of<S: Simd>(
    simd: S,
    (rule, target): (Java, &Target),
    list: &[u64],
    offset: u64,
    mut best: Find,
) -> Find {
    let halves = |sum: u64| (sum as u32 & 0xFFFF, (sum >> 16) as u32);
    let ((key_low, key_high), (factor_low, factor_high)) = (halves(rule.key()), halves(MULTIPLIER));
    let terms =
        target.terms(best.position).into_iter().map(|term| halves(term.wrapping_add(offset)));
    let cells: Vec<_> = terms.zip(target.weights.iter().copied()).collect();
    let most = target.weights.iter().map(|weight| weight.abs()).sum();
    for seeds in list.chunks(16) {
        let seed = |lane: usize| halves(seeds[lane.min(seeds.len() - 1)]);
        let (lows, highs) = (
            u32x16::from_fn(simd, |lane| seed(lane).0),
            u32x16::from_fn(simd, |lane| seed(lane).1),
        );
        let (mut bound, mut hopeful) = (i32x16::splat(simd, most), u64::MAX);
        for cells in cells.chunks(STRETCH) {
            for &((low, high), weight) in cells {
                let sum = lows + low;
                let (low, high) =
                    ((sum & 0xFFFF) ^ key_low, (highs + high + (sum >> 16)) ^ key_high);
                let carried = (low * factor_low + INCREMENT as u32) >> 16;
                let draw = (high * MULTIPLIER as u32 + low * factor_high + carried) >> 1;
                let quotient = draw * FIFTH;
                let is_slime = (quotient | quotient << 31).simd_lt(ARC / 2);
                let loss = is_slime.select(
                    i32x16::splat(simd, (-weight).max(0)),
                    i32x16::splat(simd, weight.max(0)),
                );
                bound = draw.simd_ge(FIRST_REJECTED).select(bound, bound - loss);
            }
            hopeful = bound.simd_ge(best.score as i32).to_bitmask();
            if hopeful == 0 {
                break;
            }
        }
        for (lane, seed) in
            ones(hopeful).filter_map(|lane| Some((lane as usize, seeds.get(lane as usize)?)))
        {
            let seed = Seed48::new(seed.wrapping_add(offset));
            if (Find { seed, score: bound[lane] as u32, ..best }).beats(&best) {
                best = best.or_better(target.score(rule, best.position, seed));
            }
        }
    }
    best
}
