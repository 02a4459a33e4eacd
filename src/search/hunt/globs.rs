//! From roots that fill a disc with slime to the largest globs.
//!
//! The fullest disc seldom has the largest glob, for one gap can cut it in two. So thousands of each
//! root's better lifts are judged by their globs, on a small board of bits. A glob may hang by one
//! chunk, which few rotations keep, so the fullest lifts are looked at closely too.

use std::array::from_fn;
use std::cmp::Reverse;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u16x32};
use rayon::prelude::*;

use super::lifter::Lifter;
use super::rotation::{LIFT_BITS, NOTCH, ROTATION_BITS, Root};
use super::steps::{Steps, Threshold};
use super::target::{Find, Target};
use super::windows::{COARSE_BITS, Resolution};
use crate::error::Result;
use crate::game::turn::{ARC, split};
use crate::game::{Cell, ChunkPos, Glob, Java, Rect, Seed48};
use crate::simd::ones;

/// From a position to the disc's centre, so that a glob's first chunk is near the position.
const CENTER: ChunkPos = ChunkPos::new(0, 5);
/// And to the board's north-west chunk.
pub(super) const CORNER: ChunkPos = CENTER.offset(-7, -7);
/// The CPU judges the lifts whose windows hold this many more chunks than the root's peak, which
/// is about one in thirty, up to a limit.
const ABOVE_PEAK: u32 = 3;
const MAX_LIFTS: usize = 2048;
/// It looks closely at so many of them.
const FULLEST: usize = 8;
/// One estimate in so many is looked at closely, and at least so many at a time.
const CLOSELY: (usize, usize) = (32, 16);

/// The chunks that a large glob should mostly fill. It is 9×13, since a wide one finds less.
pub(super) fn disc() -> Target {
    let square = Rect::around(ChunkPos::default(), 7).chunks();
    let disc = square.filter(|at| 2 * at.x * at.x + at.z * at.z <= 45);
    Target::of_disc(disc.map(|at| Cell { dx: at.x, dz: at.z + CENTER.z, slime: true }).collect())
}

/// One sample in so many is a finalist. A GPU can judge far more of them, and a tiny area has few.
pub(super) fn finalists(steps: &dyn Steps, area: Rect) -> usize {
    area.len().div_ceil(8).min(if steps.speed() > 1.0 { 4 } else { 100 }) as usize
}

/// The largest globs of the best finalists, of those whose first chunk is in `area`.
pub(super) fn largest(lifter: Lifter, area: Rect, finalists: &[(Root, u32)]) -> Result<Vec<Find>> {
    let Lifter { host, steps, target, output } = lifter;
    let estimates = steps.globs(target, area, finalists, output)?;
    let mut best: Vec<_> = estimates.into_iter().zip(finalists).collect();
    best.sort_unstable_by_key(|(estimate, _)| Reverse(estimate.size));
    best.truncate((best.len() / CLOSELY.0).max(CLOSELY.1));
    let find = |(estimate, &(root, _))| dispatch!(host.level, simd => Board::new(host.rule, root, area).best_near(simd, estimate));
    Ok(best.into_par_iter().filter_map(find).collect())
}

/// What the CPU does for [`Steps::globs`]. Windows pick the lifts that it judges.
pub(super) fn on_cpu(
    lifter: Lifter,
    area: Rect,
    finalists: &[(Root, u32)],
) -> Result<Vec<Estimate>> {
    // When the time is up, only the peaks are still judged.
    let (Lifter { host, target, .. }, output) = (lifter, &lifter.output.optional());
    let threshold = |&(root, lift): &(Root, u32)| {
        let peak = lifter.at_peak((root, lift), 0).score;
        Threshold { root, least: peak + ABOVE_PEAK }
    };
    let thresholds: Vec<_> = finalists.par_iter().map(threshold).collect();
    let lifts =
        host.lifts(target, &thresholds, Resolution { passes: 2, is_fine: false }, output)?;
    let estimate = |(&(root, peak), lifts): (&(Root, u32), Vec<u32>)| {
        let (board, mut best) = (Board::new(host.rule, root, area), Estimate::default());
        let most = if output.is_abandoned() { 1 } else { MAX_LIFTS };
        let judge = |&lift: &u32| {
            (dispatch!(host.level, simd => board.improve(simd, lift, &mut best)), lift)
        };
        let mut judged: Vec<_> = [peak].iter().chain(&lifts).take(most).map(judge).collect();
        judged.sort_unstable();
        for &(_, lift) in judged.iter().rev().take(FULLEST) {
            dispatch!(host.level, simd => board.improve_closely(simd, lift, &mut best));
        }
        best
    };
    Ok(finalists.par_iter().zip(lifts).map(estimate).collect())
}

/// 16 rows of 16 chunks. The last column stays clear, so that rows do not join.
type Bits = [u64; 4];
pub(super) const CHUNKS: usize = 256;
/// The top half of each chunk's turn.
type Turns = [u16; CHUNKS];
/// The middle 7×8, which any large glob crosses.
const CORE: Bits = [0, CORE_ROW * 0x1_0001_0001_0001, CORE_ROW * 0x1_0001_0001_0001, 0];
const CORE_ROW: u64 = 0x07F0;
/// The 9×12 in which the disc lies, but for its last row.
const MIDDLE: Bits =
    [0x0FF8 * 0x1_0001_0001_0000, 0x0FF8 * 0x1_0001_0001_0001, 0x0FF8 * 0x1_0001_0001_0001, 0x0FF8];

/// A root's chunks around the disc.
struct Board {
    rule: Java,
    root: Root,
    area: Rect,
    evens: Bits,
    highs: [u32; CHUNKS],
    bases: [u32; CHUNKS],
}

/// A glob on a board, in the seed with some lift and rotation. It may go on past the board's edge.
#[derive(Clone, Copy, Default)]
pub(super) struct Estimate {
    pub size: u32,
    pub lift: u32,
    pub rotation: u32,
    /// The bit of its first chunk.
    pub first: u32,
}

impl Estimate {
    /// The whole of it by the plain rule, and its seed.
    pub fn glob(self, rule: Java, root: Root) -> Option<(Glob, Seed48)> {
        let seed = root.seed(self.lift, self.rotation);
        Some((Glob::around(rule.rule(), seed.world_seed(), chunk(root, self.first))?, seed))
    }
}

#[inline(always)]
fn chunk(root: Root, bit: u32) -> ChunkPos {
    root.position().offset(CORNER.x + (bit % 16) as i32, CORNER.z + (bit / 16) as i32)
}

impl Board {
    #[inline(always)]
    fn new(rule: Java, root: Root, area: Rect) -> Self {
        let (evens, highs, bases) = ([0; 4], [0; CHUNKS], [0; CHUNKS]);
        let mut board = Self { rule, root, area, evens, highs, bases };
        for bit in 0..CHUNKS {
            let (low, high) = split(Seed48::new(root.low.into()).sum(chunk(root, bit as u32)));
            board.evens[bit / 64] |= u64::from(rule.is_even(low) && bit % 16 < 15) << (bit % 64);
            (board.highs[bit], board.bases[bit]) = (high, rule.base(low));
        }
        board
    }

    /// The best glob near an estimate.
    #[inline(always)]
    fn best_near<S: Simd>(&self, simd: S, mut best: Estimate) -> Option<Find> {
        self.improve_closely(simd, best.lift, &mut best);
        let (glob, seed) = best.glob(self.rule, self.root)?;
        let find = Find { position: glob.first(), seed, score: glob.size(), spot: 0 };
        self.area.contains(find.position).then_some(find)
    }

    /// Tries the four lifts that this one stands for, at every rotation that brings a chunk into the arc.
    /// The others only take chunks away.
    #[inline(always)]
    fn improve_closely<S: Simd>(&self, simd: S, lift: u32, best: &mut Estimate) {
        for top in 0..1 << (LIFT_BITS - COARSE_BITS) {
            let lift = lift ^ top << COARSE_BITS;
            let turns = self.turns(lift);
            for (first, evens) in (0..).step_by(64).zip(self.evens) {
                for bit in ones(evens) {
                    let to_arc = u32::from(turns[(first + bit) as usize].wrapping_neg());
                    self.judge(simd, &turns, lift, to_arc.div_ceil(1 << (NOTCH - 16)), best);
                }
            }
        }
    }

    /// Tries five rotations near the one that fills the middle most, and says how full that is.
    #[inline(always)]
    fn improve<S: Simd>(&self, simd: S, lift: u32, best: &mut Estimate) -> u32 {
        const STEP: u32 = 1 << (ROTATION_BITS - 4);
        let (turns, mut fullest) = (self.turns(lift), (0, 0));
        for rotation in (0..16).map(|step| step * STEP) {
            fullest =
                fullest.max((count(both(self.slime(simd, &turns, rotation), MIDDLE)), rotation));
        }
        for step in -2..=2 {
            let rotation = fullest.1.wrapping_add_signed(step * (3 * STEP / 8) as i32);
            self.judge(simd, &turns, lift, rotation, best);
        }
        fullest.0
    }

    /// Keeps any glob at this rotation that beats `best`.
    #[inline(always)]
    fn judge<S: Simd>(
        &self,
        simd: S,
        turns: &Turns,
        lift: u32,
        rotation: u32,
        best: &mut Estimate,
    ) {
        let mut left = self.slime(simd, turns, rotation);
        while count(left) > best.size && count(both(left, CORE)) > 0 {
            let glob = flood(left, first(both(left, CORE)));
            let (size, first) = (count(glob), first(glob));
            if size > best.size && self.area.contains(chunk(self.root, first)) {
                *best = Estimate { size, lift, rotation, first };
            }
            left = from_fn(|word| left[word] ^ glob[word]);
        }
    }

    #[inline(always)]
    fn turns(&self, lift: u32) -> Turns {
        from_fn(
            #[inline(always)]
            |bit| {
                (self.rule.turn(self.highs[bit].wrapping_add(lift), self.bases[bit]) >> 16) as u16
            },
        )
    }

    #[inline(always)]
    fn slime<S: Simd>(&self, simd: S, turns: &Turns, rotation: u32) -> Bits {
        let (mut bits, angle) = ([0; 4], (rotation << (NOTCH - 16)) as u16);
        for (half, turns) in turns.as_chunks::<32>().0.iter().enumerate() {
            let in_arc = (u16x32::from_slice(simd, turns) + angle).simd_lt((ARC >> 16) as u16);
            bits[half / 2] |= in_arc.to_bitmask() << (half % 2 * 32);
        }
        both(bits, self.evens)
    }
}

#[inline(always)]
fn both(one: Bits, other: Bits) -> Bits {
    from_fn(|word| one[word] & other[word])
}

#[inline(always)]
fn count(bits: Bits) -> u32 {
    bits[0].count_ones() + bits[1].count_ones() + bits[2].count_ones() + bits[3].count_ones()
}

#[inline(always)]
fn first(bits: Bits) -> u32 {
    let word = bits.iter().position(|&word| word != 0).unwrap_or(0);
    64 * word as u32 + bits[word].trailing_zeros()
}

/// The chunks of `slime` that are joined to the one at bit `start`.
#[inline(always)]
fn flood(slime: Bits, start: u32) -> Bits {
    let mut glob: Bits = from_fn(|word| u64::from(word as u32 == start / 64) << (start % 64));
    loop {
        let last = glob;
        for word in 0..4 {
            let own = glob[word];
            let above = if word > 0 { glob[word - 1] >> 48 } else { 0 };
            let below = if word < 3 { glob[word + 1] << 48 } else { 0 };
            glob[word] =
                (own | own << 1 | own >> 1 | own << 16 | own >> 16 | above | below) & slime[word];
        }
        if glob == last {
            return glob;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_close_look_misses_no_rotation() {
        let (rule, area) = (Java::VANILLA, Rect::around(ChunkPos::new(163, 551), 16));
        let (root, lift) = (Root { x: 164, z: 550, low: 100_654 }, 117_398);
        let size = |rotation| {
            let seed = root.seed(lift, rotation).world_seed();
            Glob::around(rule.rule(), seed, ChunkPos::new(166, 554)).map(|glob| glob.size())
        };
        assert_eq!((0..1 << ROTATION_BITS).filter_map(size).max(), Some(41));
        let start = Estimate { lift: lift % (1 << COARSE_BITS), ..Estimate::default() };
        let level = fearless_simd::Level::new();
        let find = dispatch!(level, simd => Board::new(rule, root, area).best_near(simd, start));
        assert_eq!(find.unwrap().score, 41);
    }
}
