//! Every search by the plainest means, as the yardstick for the fast ones.

use rayon::prelude::*;

use crate::job::{Goal, Hit, Job, Query};
use crate::pattern::Pattern;
use crate::slime::rule::{FIRST_REJECTED, STATE_MASK, term};
use crate::slime::{BlockPos, ChunkPos, Ring, Rule};

/// The hits of an unsharded job, in order.
pub(crate) fn search(job: &Job) -> Vec<Hit> {
    let (rule, center) = (job.rule, job.area.center());
    let mut positions: Vec<_> = job.area.rect().chunks().collect();
    positions.retain(|chunk| chunk.distance(center) >= job.first_ring);
    positions.par_sort_by_key(|chunk| (chunk.distance(center), chunk.z, chunk.x));
    let hit = |chunk: ChunkPos, seed, score| Hit {
        chunk,
        block: chunk.corner(),
        seed,
        distance: chunk.distance(center),
        score,
    };
    let matches = |pattern: &Pattern, seed, allowed| -> Vec<_> {
        let scored = positions
            .par_iter()
            .map(|&chunk| hit(chunk, seed, pattern.mismatches(rule, seed, chunk)));
        scored.filter(|hit| hit.score <= allowed).collect()
    };
    match &job.query {
        Query::Hensel { pattern } => {
            let at = |&chunk| {
                all_seeds(rule, pattern, chunk).into_iter().map(move |seed| hit(chunk, seed, 0))
            };
            positions.iter().flat_map(at).collect()
        }
        Query::World { seed, pattern } => matches(pattern, *seed, 0),
        Query::Fft { seeds, pattern, mismatches } => (0..seeds.len())
            .flat_map(|index| matches(pattern, seeds.get(rule, index), mismatches.unwrap_or(0)))
            .collect(),
        &Query::Cluster { seed, goal, ring } => {
            clusters(rule, goal, ring, positions.iter().map(|&chunk| hit(chunk, seed, 0)).collect())
        }
    }
}

/// Solves for the seed from its low bits up: 18 by parity, 17 by a loose test, and 13 by trial.
fn all_seeds(rule: Rule, pattern: &Pattern, position: ChunkPos) -> Vec<i64> {
    let terms: Vec<_> = pattern.cells().iter().map(|cell| term(cell.at(position))).collect();
    let slime = &terms[..pattern.slime_cells().len()];
    let draw = |seed: u64, term: u64| rule.first_draw(seed.wrapping_add(term));
    let roots: Vec<_> =
        (0..1 << 18).filter(|&low| slime.iter().all(|&term| draw(low, term) % 2 == 0)).collect();
    // Bits 35 and up add the same to every cell's draw, modulo 2^31. So draws can all divide by 5
    // only if their fifths, which wrap too, are within a fifth of the circle of each other.
    let turn = |seed, term| draw(seed, term).wrapping_mul(0x9999_999A);
    let is_close = |&seed: &u64| {
        let anchor = turn(seed, slime[0]);
        slime.iter().all(|&term| {
            (turn(seed, term).wrapping_sub(anchor) as i32).unsigned_abs() <= u32::MAX / 5 + 1
        })
    };
    let lifts = roots
        .par_iter()
        .flat_map_iter(|low| (0..1 << 17).map(move |middle| middle << 18 | low).filter(is_close));
    let by_first_draws = lifts.flat_map_iter(|lift| (0..1 << 13).map(move |top| top << 35 | lift));
    let thrown = (u64::from(FIRST_REJECTED) << 17..1 << 48)
        .into_par_iter()
        .map(|state| rule.sum_before(state));
    let by_second_draws =
        thrown.flat_map_iter(|sum| terms.iter().map(move |term| sum.wrapping_sub(*term)));
    let mut seeds: Vec<_> = by_first_draws
        .chain(by_second_draws)
        .map(|seed| (seed & STATE_MASK) as i64)
        .filter(|&seed| pattern.matches(rule, seed, position))
        .collect();
    seeds.sort_unstable();
    seeds.dedup();
    seeds
}

fn clusters(rule: Rule, goal: Goal, ring: Ring, mut centers: Vec<Hit>) -> Vec<Hit> {
    let sign = if matches!(goal, Goal::Most(_) | Goal::AtLeast(_)) { -1 } else { 1 };
    centers.par_iter_mut().for_each(|hit| {
        let spots = if ring == Ring::CHUNKS { 136..137 } else { 0..256 };
        let blocks =
            spots.map(|spot| BlockPos { x: hit.block.x + spot % 16, z: hit.block.z + spot / 16 });
        let counted = blocks.map(|block| (block, ring.count(rule, hit.seed, block)));
        (hit.block, hit.score) =
            counted.min_by_key(|&(_, count)| sign * count as i32).expect("a chunk has spots");
    });
    centers.sort_by_key(|hit| sign * hit.score as i32);
    let ranked = centers.iter().enumerate();
    let is_site = |&(rank, hit): &(usize, &Hit)| {
        centers[..rank].iter().rev().all(|better| better.chunk.distance(hit.chunk) > 16)
    };
    let kept: Vec<_> = match goal {
        Goal::Most(sites) | Goal::Fewest(sites) => {
            ranked.filter(is_site).take(sites as usize).collect()
        }
        Goal::AtLeast(count) => ranked.filter(|(_, hit)| hit.score >= count).collect(),
        Goal::AtMost(count) => ranked.filter(|(_, hit)| hit.score <= count).collect(),
    };
    kept.into_iter().map(|(_, hit)| *hit).collect()
}
