//! The naive search, and the cases that the fast one is checked on.

use fearless_simd::Level;
use rayon::prelude::*;

use super::layout::{Sweep, Sweeps};
use super::{Cluster, Goal};
use crate::backend::Hardware;
use crate::error::Result;
use crate::game::{Area, ChunkPos, Ring, Rule, Seeds};
use crate::hits::Hit;
use crate::run::Job;
use crate::search::fixture::{Cases, EngineCheck, Fixture, KnownAnswer, candidates_of, ensure};

pub(crate) const CASES: Cases = Cases {
    planted,
    known,
    engine_check: Some(bands),
    has_negative_salts: true,
    has_bedrock: true,
    variants: &[(1, planted_seeds)],
    needs_cufft: false,
};

/// Sorts counts, the best first.
pub(super) fn order(goal: Goal, count: u32) -> u32 {
    if goal.is_fewest() { count } else { !count }
}

pub(super) fn clusters(rule: Rule, goal: Goal, ring: Ring, mut centers: Vec<Hit>) -> Vec<Hit> {
    centers.par_iter_mut().for_each(|hit| {
        let middle = ChunkPos::MIDDLE_SPOT;
        let spots = if ring == Ring::CHUNKS { middle..=middle } else { 0..=255 };
        let blocks = spots.map(|spot| hit.chunk.block(spot));
        let counted = blocks.map(|block| (block, ring.count(rule, hit.seed, block)));
        (hit.block, hit.score) =
            counted.min_by_key(|&(_, count)| order(goal, count)).expect("a chunk has spots");
    });
    ranked(goal, centers)
}

/// Those of the counted centres, nearest first, that `goal` wants.
pub(crate) fn ranked(goal: Goal, mut centers: Vec<Hit>) -> Vec<Hit> {
    centers.sort_by_key(|hit| order(goal, hit.score));
    let is_wanted = |&(rank, hit): &(usize, &Hit)| match goal {
        Goal::Most(_) | Goal::Fewest(_) => {
            centers[..rank].iter().rev().all(|better| better.chunk.distance(hit.chunk) > 16)
        }
        Goal::AtLeast(count) => hit.score >= count,
        Goal::AtMost(count) => hit.score <= count,
    };
    let most = goal.sites().map_or(usize::MAX, |sites| sites as usize);
    centers.iter().enumerate().filter(is_wanted).take(most).map(|(_, hit)| *hit).collect()
}

fn planted(fixture: &mut Fixture) -> Result<Job> {
    let (mut random, round) = (fixture.random.fork(), fixture.round as usize);
    let (goal, ring, (width, height)) = match round % 8 {
        3 => {
            let ring = Ring::blocks([0, 40, 120][round % 3])?;
            let goals = [Goal::Most(3), Goal::Fewest(2), Goal::AtLeast(ring.size() / 10)];
            (goals[round / 8 % 3], ring, (40, 3))
        }
        // The first of these has many tiles, and the second so few sites that it needs none.
        1 => ([Goal::Most(500), Goal::Fewest(2)][round / 8 % 2], Ring::CHUNKS, (120, 500)),
        0 | 4 => (Goal::AtLeast(random.u32(0..20)), Ring::CHUNKS, (40, 40)),
        2 | 6 => (Goal::AtMost(random.u32(10..30)), Ring::CHUNKS, (9, 1100)),
        5 => (Goal::Most(7), Ring::CHUNKS, (4100, 6)),
        _ => (Goal::Fewest(99), Ring::CHUNKS, (90, 70)),
    };
    // Bedrock's plain rule is a hundred times slower.
    let (width, height) = match (fixture.is_bedrock, ring) {
        (true, Ring::CHUNKS) => [(40, 30), (1100, 1), (2, 600)][round % 3],
        (true, _) => (3, 2),
        _ => (width, height),
    };
    let job = Job::cluster(fixture.seed, goal, ring, fixture.area(width, height))?;
    Ok(job.with_rule(fixture.rule()))
}

/// The fixture's seed among others, in a range or a list.
fn planted_seeds(fixture: &mut Fixture) -> Result<Job> {
    let (mut random, round) = (fixture.random.fork(), fixture.round as usize);
    let blocks = Ring::blocks([0, 40, 120][round % 3])?;
    let (goal, ring, count, (width, height)) = match round % 8 {
        0 => (Goal::AtLeast(random.u32(15..28)), Ring::CHUNKS, 7, (201, 12)),
        // So few sites that it needs no tiles.
        1 => (Goal::Most(1), Ring::CHUNKS, 60, (37, 37)),
        2 => ([Goal::AtLeast(blocks.size() / 12), Goal::Most(2)][round / 8 % 2], blocks, 6, (5, 2)),
        3 => (Goal::Fewest(99), Ring::CHUNKS, 300, (3, 2)),
        4 => (Goal::AtMost(random.u32(10..20)), Ring::CHUNKS, 3, (5, 1100)),
        5 => (Goal::Most(7), Ring::CHUNKS, 2, (4100, 2)),
        // Most centres have none, so a stage ends within a seed.
        6 => (Goal::Fewest(2), Ring::blocks(127)?, 4, (41, 1)),
        _ => (Goal::AtLeast(20), Ring::CHUNKS, 9000, (1, 1)),
    };
    let own = random.i64(0..count);
    let seeds = if (round + round / 8).is_multiple_of(2) {
        Seeds::list(
            (0..count).map(|at| if at == own { fixture.seed } else { random.i64(..) }).collect(),
        )
    } else {
        Seeds::range(fixture.seed - own, fixture.seed - own + count - 1)
    };
    Ok(Job::cluster_in_seeds(seeds?, goal, ring, fixture.area(width, height))?
        .with_rule(fixture.rule()))
}

/// Compares a band of sweeps, which is too wide for the naive search, with what they hold one by one.
fn bands(mut fixture: Fixture) -> Result<EngineCheck> {
    let blocks = Ring::blocks(24)?;
    let (goal, ring, (width, height)) = match fixture.round % 5 {
        0 => (Goal::AtLeast(10), Ring::CHUNKS, (1_330_000, 1)),
        1 => (Goal::AtMost(28), Ring::CHUNKS, (270_000, 2)),
        2 => (Goal::AtLeast(37), Ring::CHUNKS, (1_700_000, 13)),
        3 => (Goal::AtLeast(9500), blocks, (400_000, 9)),
        _ => (Goal::AtLeast(42), Ring::CHUNKS, (263_000, 1040)),
    };
    let (seed, area) = (fixture.seed, fixture.area(width, height));
    let job = Job::cluster(seed, goal, ring, area)?.with_rule(fixture.rule());
    let plan = move |job: &Job| Cluster::new(job, seed, goal, ring, false);
    let shortfalls = 0..=plan(&job).layout.shares.len() as u32 - 1;
    let sweeps = Sweeps(Sweep { rect: area.rect(), shortfalls });
    let sweeps: Vec<_> = (0..sweeps.unit_count()).map(|index| sweeps.unit(index)).collect();
    let expected = candidates_of(plan(&job), &sweeps, &Hardware::Cpu(Level::new()), true)?;
    Ok(Box::new(move |hardware| {
        let found = candidates_of(plan(&job), &sweeps, hardware, true)?;
        ensure(!found.0.is_empty() && found == expected, "a band differs from its sweeps", &job)
    }))
}

fn known() -> Result<Vec<KnownAnswer>> {
    let case = |seed, goal, reach: i32, hits, (position, is_hit)| {
        let area =
            Area::between(ChunkPos::new(-reach, -reach), ChunkPos::new(reach - 1, reach - 1))?;
        let case = KnownAnswer::new(Job::cluster(seed, goal, Ring::CHUNKS, area), Some(hits));
        case.map(|case| case.with(position, seed, is_hit))
    };
    let (seed, best) = (-2_152_535_657_050_944_081, (949, -923));
    Ok(vec![
        case(12345, Goal::AtLeast(45), 20_000, 77, ((-15_745, 7606), true))?.slow(),
        case(seed, Goal::AtLeast(39), 1000, 34, (best, true))?,
        case(seed, Goal::Most(1), 1000, 1, (best, true))?,
        case(seed, Goal::AtMost(3), 1000, 11, (best, false))?,
    ])
}
