//! Counting the slime chunks under a mask, for 64 centres of a column at once.
//!
//! Running totals of the slime chunks from west to east, a byte each, give the count in any run
//! of a row as a difference. The mask is about 20 runs.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u8x64, u64x8};

use crate::cpu::columns::{LANES, Source};
use crate::cpu::ones;
use crate::questions::cluster::{Columns, SIDE, Scorer};
use crate::slime::{ChunkPos, Ring};

/// Chunks in a column. The totals that one column of centres reads fit the L1 cache.
const ROWS: usize = 1024;
const MARGIN: usize = SIDE - 1;
/// The centres that totals are held for at a time. All of them fit the L2 cache.
pub(super) const WIDTH: usize = 128;
pub(super) const HEIGHT: usize = ROWS - MARGIN;
/// Bytes from one column's totals to the next one's. The spare vector takes reads past the end.
const STRIDE: usize = ROWS + 64;

/// Where each run of a mask starts and ends among the totals.
pub(super) struct Runs(Vec<[usize; 2]>);

impl Runs {
    /// The mask that bounds the counts of so many centres side by side.
    pub fn new(scorer: &Scorer, centers: usize) -> Self {
        let edges = (0..SIDE).flat_map(|row| {
            let own: u32 = (0..SIDE).map(|x| (scorer.mask[x] >> row & 1) << x).sum();
            let bits = scorer.bound((0..centers).map(|shift| own << shift));
            ones(bits ^ bits << 1).map(move |column| column as usize * STRIDE + row)
        });
        Self(edges.collect::<Vec<_>>().as_chunks().0.to_vec())
    }
}

/// The totals around a rectangle of centres.
pub(super) struct Totals {
    bytes: Vec<u8>,
    /// The north-west centre.
    pub corner: ChunkPos,
    height: usize,
}

impl Totals {
    pub fn new() -> Self {
        Self { bytes: vec![0; (SIDE + WIDTH) * STRIDE], corner: ChunkPos::default(), height: 0 }
    }

    /// Covers up to [`WIDTH`] by [`HEIGHT`] centres.
    #[inline(always)]
    pub fn start<S: Simd>(&mut self, simd: S, source: &Source, corner: ChunkPos, size: [usize; 2]) {
        (self.corner, self.height) = (corner, size[1]);
        self.add(simd, source, 0, size[0] + MARGIN);
    }

    /// Moves [`WIDTH`] centres east, and covers `width` from there.
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S, source: &Source, width: usize) {
        self.corner = self.corner.offset(WIDTH as i32, 0);
        self.bytes.copy_within(WIDTH * STRIDE.., 0);
        self.add(simd, source, MARGIN, width);
    }

    /// Continues the totals by `count` columns of chunks, from column `first`.
    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, source: &Source, first: usize, count: usize) {
        let words = &mut [0; WIDTH + MARGIN][..count.next_multiple_of(LANES)];
        let totals = &mut self.bytes[first * STRIDE..];
        for top in (0..self.height + MARGIN).step_by(64) {
            let corner = self.corner.offset(first as i32 - Ring::REACH, top as i32 - Ring::REACH);
            source.fill(simd, corner, words);
            let mut total = u8x64::from_slice(simd, &totals[top..][..64]);
            for (column, word) in totals[STRIDE..].chunks_exact_mut(STRIDE).zip(words.iter()) {
                let bytes = word.to_le_bytes();
                total += u64x8::from_fn(simd, |lane| SPREAD[usize::from(bytes[lane])])
                    .bitcast::<u8x64<S>>();
                total.store_slice(&mut column[top..][..64]);
            }
        }
    }

    #[inline(always)]
    fn from(&self, center: ChunkPos) -> &[u8] {
        let (column, row) = (center.x - self.corner.x, center.z - self.corner.z);
        &self.bytes[column as usize * STRIDE + row as usize..]
    }

    /// The counts from `center` southward. The totals wrap, which only one over 255 would notice.
    #[inline(always)]
    pub fn counts<S: Simd>(&self, simd: S, Runs(runs): &Runs, center: ChunkPos) -> u8x64<S> {
        let (totals, mut counts) = (self.from(center), u8x64::splat(simd, 0));
        for &[start, end] in runs {
            counts += u8x64::from_slice(simd, &totals[end..][..64]);
            counts -= u8x64::from_slice(simd, &totals[start..][..64]);
        }
        counts
    }

    /// The slime chunks around `center`.
    #[inline(always)]
    pub fn columns<S: Simd>(&self, simd: S, center: ChunkPos) -> Columns {
        let (totals, mut columns) = (self.from(center), [0; SIDE]);
        let mut west = u8x32::from_slice(simd, &totals[..32]);
        for (index, column) in columns.iter_mut().enumerate() {
            let east = u8x32::from_slice(simd, &totals[(index + 1) * STRIDE..][..32]);
            (*column, west) = (!east.simd_eq(west).to_bitmask() as u32 % (1 << SIDE), east);
        }
        columns
    }
}

/// The masked counts with which a centre can be at some shortfall or better.
#[derive(Clone, Copy)]
pub(super) struct Threshold {
    least: u8,
    span: u8,
}

impl Threshold {
    #[inline(always)]
    pub fn new(scorer: &Scorer, shortfall: u32) -> Self {
        let (least, most) = scorer.threshold(shortfall).into_inner();
        Self { least: least as u8, span: (most.min(255) - least) as u8 }
    }

    /// A bit for each of the first `len` counts that passes.
    #[inline(always)]
    pub fn passing<S: Simd>(self, counts: u8x64<S>, len: usize) -> u64 {
        (counts - self.least).simd_le(self.span).to_bitmask() & u64::MAX >> (64 - len.min(64))
    }
}

/// A byte's bits as eight bytes.
static SPREAD: [u64; 256] = {
    let mut table = [0; 256];
    let mut byte = 1;
    while byte < 256 {
        table[byte] = table[byte >> 1] << 8 | (byte & 1) as u64;
        byte += 1;
    }
    table
};
