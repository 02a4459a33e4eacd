//! The baselines: each search as one would first write it, with early exits and no tables.

use slimefind::{Area, ChunkPos, Rule};

const MULTIPLIER: u64 = 0x5_DEEC_E66D;
const KEY: u64 = 987_234_911 ^ MULTIPLIER;
const ARC: u32 = 858_993_460;
const TWO_FIFTHS: u32 = 0x9999_999A;

/// A cell's offset and whether it is slime. The `#` cells come first.
pub type Cell = (i32, i32, bool);

pub fn cells(pattern: &str) -> Vec<Cell> {
    let rows = (0..).zip(pattern.lines());
    let all =
        rows.flat_map(|(z, row)| (0..).zip(row.chars()).map(move |(x, cell)| (x, z, cell == '#')));
    let mut cells: Vec<_> = all.collect();
    cells.sort_by_key(|cell| !cell.2);
    cells
}

pub fn positions(area: Area) -> impl Iterator<Item = ChunkPos> {
    let (min, max) = (area.min(), area.max());
    (min.z..=max.z).flat_map(move |z| (min.x..=max.x).map(move |x| ChunkPos::new(x, z)))
}

pub fn matches(cells: &[Cell], seed: i64, at: ChunkPos) -> bool {
    cells.iter().all(|&(dx, dz, slime)| {
        Rule::VANILLA.is_slime(seed, ChunkPos::new(at.x + dx, at.z + dz)) == slime
    })
}

/// What each `#` cell adds to the seed.
pub fn terms(cells: &[Cell], at: ChunkPos) -> Vec<u64> {
    let term = |x: i32, z: i32| {
        let parts = [
            x.wrapping_mul(x).wrapping_mul(0x4C_1906),
            x.wrapping_mul(0x5A_C0DB),
            z.wrapping_mul(0x5_F24F),
        ];
        (parts.map(i64::from).iter().sum::<i64>() + i64::from(z.wrapping_mul(z)) * 0x43_07A7) as u64
    };
    cells.iter().filter(|cell| cell.2).map(|&(dx, dz, _)| term(at.x + dx, at.z + dz)).collect()
}

fn draw(seed: u64, term: u64) -> u32 {
    ((seed.wrapping_add(term) ^ KEY).wrapping_mul(MULTIPLIER).wrapping_add(11) >> 17) as u32
}

/// The low 18 bits of a seed that make every draw even.
pub fn roots(terms: &[u64]) -> Vec<u64> {
    (0..1 << 18)
        .filter(|&low| terms.iter().all(|&term| draw(low, term).is_multiple_of(2)))
        .collect()
}

/// Tries all 2^17 values above a root, leaving each at the first cell that does not fit the arc.
pub fn lift(cells: &[Cell], terms: &[u64], at: ChunkPos, root: u64) -> u64 {
    let fits = |&seed: &u64| {
        let turn = |term| draw(seed, term).wrapping_mul(TWO_FIFTHS);
        let (anchor, mut least, mut most) = (turn(terms[0]), 0, 0);
        terms[1..].iter().all(|&term| {
            let offset = turn(term).wrapping_sub(anchor) as i32;
            (least, most) = (offset.min(least), offset.max(most));
            most.abs_diff(least) < ARC
        })
    };
    let lifts = (0..1 << 17).map(|middle| middle << 18 | root).filter(fits);
    let seeds = lifts.flat_map(|lift| (0..1 << 13).map(move |top| top << 35 | lift));
    seeds.filter(|&seed| matches(cells, seed as i64, at)).count() as u64
}

/// Counts the positions with at most `allowed` wrong cells, by adding up each cell over a row of
/// positions. The compiler vectorises that.
pub fn score(cells: &[Cell], side: usize, seed: i64, area: Area, allowed: u16) -> u64 {
    let (min, max) = (area.min(), area.max());
    let (width, margin) = ((max.x - min.x + 1) as usize, side as i32 - 1);
    let row = |z| {
        (min.x..=max.x + margin)
            .map(|x| Rule::VANILLA.is_slime(seed, ChunkPos::new(x, z)).into())
            .collect()
    };
    let rows: Vec<Vec<u16>> = (min.z..=max.z + margin).map(row).collect();
    let count = |rows: &[Vec<u16>]| {
        let mut wrong = vec![0u16; width];
        for &(dx, dz, slime) in cells {
            for (wrong, chunk) in wrong.iter_mut().zip(&rows[dz as usize][dx as usize..]) {
                *wrong += chunk ^ u16::from(slime);
            }
        }
        wrong.iter().filter(|&&wrong| wrong <= allowed).count() as u64
    };
    rows.windows(side).map(count).sum()
}

/// The most even cells that an arc can cover at any lift of a root, as far as 32 bins can tell.
pub fn binned(terms: &[u64], root: u64) -> u32 {
    let even: Vec<_> = terms.iter().filter(|&&term| draw(root, term).is_multiple_of(2)).collect();
    let most = |lift: u64| {
        let mut bins = [0u32; 32];
        for &&term in &even {
            bins[(draw(lift << 18 | root, term).wrapping_mul(TWO_FIFTHS) >> 27) as usize] += 1;
        }
        let mut window: u32 = bins[..8].iter().sum();
        let slide = |first: usize| {
            window = window + bins[(first + 8) % 32] - bins[first];
            window
        };
        (0..32).map(slide).max().unwrap_or(0)
    };
    (0..1 << 17).map(most).max().unwrap_or(0)
}
