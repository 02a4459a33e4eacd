//! The naive search, and the cases that the fast one is checked on.

use rayon::prelude::*;

use super::sieve::{Axis, WORDS};
use super::{ALL_SEEDS, Hensel, Scope, Strip, X_PERIOD, Z_PERIOD};
use crate::backend::Hardware;
use crate::error::Result;
use crate::game::java::{FIRST_REJECTED, STATE_MASK, term};
use crate::game::{Area, Cell, ChunkPos, Java, Pattern, Rect, WORLD_RADIUS};
use crate::hits::Candidate;
use crate::run::Job;
use crate::search::fixture::Cases;
use crate::search::fixture::{
    EngineCheck, Fixture, KnownAnswer, SECOND_DRAWS, candidates_of, ensure,
};

pub(crate) const CASES: Cases = Cases {
    planted,
    known,
    engine_check: Some(|fixture| {
        let checks = [
            copies(Fixture::new(fixture.round))?,
            column_of_roots(&fixture)?,
            few_cells(Fixture::new(fixture.round))?,
            second_draws(fixture)?,
        ];
        Ok(Box::new(move |hardware| checks.iter().try_for_each(|check| check(hardware))))
    }),
    has_negative_salts: false,
    has_bedrock: false,
    variants: &[(4, hensel_in_any_form)],
    needs_cufft: false,
};

/// Solves for the seed from its low bits up: 18 by parity, 17 by a loose test, and 13 by trial.
pub(super) fn all_seeds(rule: Java, pattern: &Pattern, position: ChunkPos) -> Vec<i64> {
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
        .filter(|&seed| pattern.matches(rule.rule(), seed, position))
        .collect();
    seeds.sort_unstable();
    seeds.dedup();
    seeds
}

fn planted(fixture: &mut Fixture) -> Result<Job> {
    let (mut random, kind) = (fixture.random.fork(), fixture.round as usize % 4);
    let pattern = fixture.pattern(random.u32(20..=64), [12, 11, 13, 10][kind], [0, 9, 2, 25][kind]);
    let job = Job::hensel(pattern, fixture.area(1 + kind as i32 % 2, 2 - kind as i32 % 2))?;
    Ok(job.with_rule(fixture.rule()))
}

fn hensel_in_any_form(fixture: &mut Fixture) -> Result<Job> {
    let job = Job::hensel(fixture.turned_pattern(30, 13, 0), fixture.area(1, 1))?;
    job.with_rule(fixture.rule()).in_any_orientation()
}

fn known() -> Result<Vec<KnownAnswer>> {
    let around = |side, position, radius, hits| {
        KnownAnswer::new(
            Job::hensel(Pattern::solid(side, side)?, KnownAnswer::area(position, radius)),
            Some(hits),
        )
    };
    let with_seed = |side, position, hits, seed| {
        around(side, position, 0, hits).map(|case| case.with(position, seed, true))
    };
    let ring = Job::hensel("###\n#.#\n###".parse()?, KnownAnswer::area((10, -20), 0));
    let mut cases = vec![
        with_seed(4, (325, -533), 46, 15_726_108_879)?,
        with_seed(4, (64, 333), 284, 2_221_790_994_308)?,
        with_seed(5, (51_069, 419_124), 24, 10_358_701_894_766)?,
        around(4, (-5762, 3729), 0, 176_328)?,
        around(3, (0, 0), 0, 0)?,
        KnownAnswer::new(ring, Some(473_953))?,
    ];
    for (radius, hits) in [(100, 888), (223, 19_901), (1000, 605_497)] {
        cases.push(around(4, (0, 0), radius, hits)?.slow());
    }
    for (position, seed, is_hit, hits) in SECOND_DRAWS {
        let case = around(3, position, 0, hits)?.with(position, seed, is_hit);
        cases.push(KnownAnswer { is_slow: hits > 200_000, ..case });
    }
    Ok(cases)
}

/// The slime chunks from the fixture's position on: so many in its row and in its column, and others.
fn with_arms(fixture: &mut Fixture, arm: usize) -> Pattern {
    const SIDE: u32 = 64;
    let all = fixture.pattern(SIDE, usize::MAX, 0);
    let those = |is_in: fn(&&Cell) -> bool| all.slime_cells().iter().filter(is_in).copied();
    let mut cells: Vec<_> = those(|cell| cell.dz == 0).take(arm + 1).collect();
    let first = cells.first().map_or(0, |cell| cell.dx);
    cells.extend(those(|cell| cell.dz > 0).filter(|cell| cell.dx == first).take(arm));
    cells.extend(those(|cell| cell.dz > 0).filter(|cell| cell.dx != first).take(16 - cells.len()));
    Pattern::from_cells(SIDE, SIDE, cells)
}

/// Compares a short strip and its copies across the world with what they hold one by one.
fn copies(mut fixture: Fixture) -> Result<EngineCheck> {
    let round = fixture.round;
    // Copies share masks only where cells line up, as they do in a solid square.
    let (pattern, position) = match round % 4 {
        0 => (Pattern::solid(4, 4)?, ChunkPos::new(325, -533)),
        2 => (fixture.pattern(40, 15, 3), fixture.position),
        _ => (with_arms(&mut fixture, [4, 7, 3, 5][round as usize / 2 % 4]), fixture.position),
    };
    let job = Job::hensel(pattern, Area::whole_world())?.with_rule(fixture.rule());
    // The first round has all the copies that there can be, and the others fewer.
    let (len, west, north) = match round {
        0 => (1, i32::MAX, i32::MAX),
        _ if round % 8 == 2 => (3, 35, 3),
        _ if round % 8 == 6 => (3, 3, 2),
        _ => (3, 11, 11),
    };
    let back = |at: i32, period: i32, most: i32| ((at + WORLD_RADIUS) / period).min(most) * period;
    let start =
        position.offset(-back(position.x, X_PERIOD, west), -back(position.z, Z_PERIOD, north));
    let limit = if round == 0 { job.area.max() } else { position.offset(2, 2) };
    let axis = if round.is_multiple_of(2) { Axis::X } else { Axis::Z };
    let strip = |start, len, limit| Strip {
        axis,
        start,
        len,
        words: 0..WORDS,
        scope: Scope { rect: Rect { min: start, max: limit }, seeds: ALL_SEEDS },
    };
    let copies = |at: ChunkPos| {
        let row =
            move |z| (at.x..=limit.x).step_by(X_PERIOD as usize).map(move |x| ChunkPos::new(x, z));
        (at.z..=limit.z).step_by(Z_PERIOD as usize).flat_map(row)
    };
    let (alone, strip) = (|at| strip(at, 1, at), strip(start, len, limit));
    let strips: Vec<_> =
        (0..len).flat_map(|step| copies(strip.position(step))).map(alone).collect();
    let expected = run(&job, &strips, &Hardware::Cpu(fearless_simd::Level::new()), true, None)?.0;
    Ok(Box::new(move |hardware| {
        let run = |listing| run(&job, std::slice::from_ref(&strip), hardware, listing, None);
        ensure(run(true)?.0 == expected, "copies differ from their positions taken alone", &job)?;
        ensure(run(false)?.1 == expected.len() as u64, "copies are miscounted", &job)
    }))
}

/// Compares a strip whose roots have values in common, and so share their columns' masks on a GPU,
/// with its positions taken one by one.
fn column_of_roots(fixture: &Fixture) -> Result<EngineCheck> {
    const LEN: i32 = 1024;
    let pattern = "??#??\n?###?\n#####\n?##??\n??#??".parse()?;
    let job = Job::hensel(pattern, Area::whole_world())?.with_rule(fixture.rule());
    let start = ChunkPos::new(fixture.position.x.min(0), fixture.position.z.min(0));
    let rect = Rect { min: start, max: start.offset(8 * X_PERIOD, 7 * Z_PERIOD + LEN / 2) };
    let scope = Scope { rect, seeds: ALL_SEEDS };
    let strip = Strip { axis: Axis::Z, start, len: LEN as u32, words: 0..WORDS / 64, scope };
    let alone = |step| {
        let start = start.offset(0, step);
        let scope = Scope { rect: Rect { min: start, ..rect }, seeds: ALL_SEEDS };
        Strip { start, len: 1, scope, ..strip.clone() }
    };
    let strips: Vec<_> = (0..LEN).map(alone).collect();
    let expected = run(&job, &strips, &Hardware::Cpu(fearless_simd::Level::new()), false, None)?.1;
    Ok(Box::new(move |hardware| {
        let count = run(&job, std::slice::from_ref(&strip), hardware, false, None)?.1;
        ensure(
            count > 0 && count == expected,
            "a strip differs from its positions taken alone",
            &job,
        )
    }))
}

/// Compares a few roots of a pattern with too many seeds to list, which a GPU lifts in a way of its own,
/// with the CPU's count.
fn few_cells(mut fixture: Fixture) -> Result<EngineCheck> {
    let pattern = fixture.pattern(12, 3 + fixture.round as usize % 4, 2);
    let (job, start) =
        (Job::hensel(pattern, Area::whole_world())?.with_rule(fixture.rule()), fixture.position);
    let scope = Scope { rect: Rect::around(start, 0), seeds: ALL_SEEDS };
    let word = |index| {
        let first = index * (WORDS / 32 - 1);
        Strip { axis: Axis::X, start, len: 1, words: first..first + 1, scope: scope.clone() }
    };
    let strips: Vec<_> = (0..32).map(word).collect();
    let expected = run(&job, &strips, &Hardware::Cpu(fearless_simd::Level::new()), false, None)?.1;
    Ok(Box::new(move |hardware| {
        let count = run(&job, &strips, hardware, false, None)?.1;
        ensure(count > 0 && count == expected, "a pattern with few cells is miscounted", &job)
    }))
}

/// The world around the fixture's position, which is under the anchor, in its row, in its column or
/// elsewhere, as the round has it. Also returns the pattern's own position.
fn around_a_second_draw(fixture: &mut Fixture) -> (Pattern, ChunkPos) {
    const SIDE: i32 = 48;
    let (rule, seed, planted) = (fixture.rule(), fixture.seed, fixture.position);
    let (middle, corner) =
        (ChunkPos::new(SIDE / 2, SIDE / 2), planted.offset(-SIDE / 2, -SIDE / 2));
    let cell = |at: ChunkPos| Cell {
        dx: at.x,
        dz: at.z,
        slime: rule.is_slime(seed, corner.offset(at.x, at.z)),
    };
    let mut all: Vec<_> =
        Rect::sized(ChunkPos::default(), SIDE as u32, SIDE as u32).chunks().map(cell).collect();
    fixture.random.shuffle(&mut all);
    let (mut cells, kind) = (vec![cell(middle)], fixture.round / 4 % 4);
    let mut add = |count: usize, is_in: &dyn Fn(&Cell) -> bool| {
        let new: Vec<_> = all
            .iter()
            .filter(|own| is_in(own) && !cells.contains(own))
            .take(count)
            .copied()
            .collect();
        cells.extend(new);
    };
    // The longest lines cross at the anchor.
    let (x, z) = (middle.x + (kind as i32 & 1), middle.z + (kind as i32 >> 1));
    add(3, &|own| own.slime && own.dz == z);
    add(3, &|own| own.slime && own.dx == x);
    add(1, &|own| own.slime && (own.dx == middle.x || own.dz == middle.z));
    add(6, &|own| own.slime);
    add(3, &|own| !own.slime);
    (Pattern::from_cells(SIDE as u32, SIDE as u32, cells), corner)
}

/// Compares the join with trying late sums value by value, and both with the plain rule at a seed
/// that has a second draw under a `#` or a `.`, rightly or wrongly.
fn second_draws(mut fixture: Fixture) -> Result<EngineCheck> {
    let (pattern, position) = around_a_second_draw(&mut fixture);
    let mut cells = pattern.cells().to_vec();
    let planted =
        cells.iter_mut().find(|cell| cell.at(position) == fixture.position).expect("it is a cell");
    planted.slime ^= true;
    let side = pattern.width();
    let patterns = [(pattern, true), (Pattern::from_cells(side, side, cells), false)];
    // Two strips with half of the values each, from one position before it and up to so many periods.
    let strips = move |(west, north)| {
        let back = |at: i32, period, most: i32| most.min((at + WORLD_RADIUS - 1) / period) * period;
        let start = position
            .offset(-1 - back(position.x, X_PERIOD, west), -back(position.z, Z_PERIOD, north));
        let scope = Scope { rect: Rect { min: start, max: position }, seeds: ALL_SEEDS };
        let strip = |words| Strip { axis: Axis::X, start, len: 2, words, scope: scope.clone() };
        // One without copies comes first. Its join is kept for the others, whose seeds it must leave.
        let next = start.offset(1, 0);
        let alone = Scope { rect: Rect::around(next, 0), seeds: ALL_SEEDS };
        let alone = Strip { start: next, len: 1, scope: alone, ..strip(0..WORDS) };
        [alone, strip(0..WORDS / 2), strip(WORDS / 2..WORDS)]
    };
    let all_strips = [(0, 0), (1, 0), (40, 0), (0, 20)].map(strips);
    let (rule, seed, round) = (fixture.rule(), fixture.seed as u64, fixture.round);
    let low = seed.wrapping_add(term(fixture.position)) as u32;
    Ok(Box::new(move |hardware| {
        let cases = patterns.iter().flat_map(|own| all_strips.iter().map(move |all| (own, all)));
        for ((pattern, is_hit), strips) in cases {
            let rect = strips[1].scope.rect;
            let job =
                Job::hensel(pattern.clone(), Area::between(rect.min, rect.max)?)?.with_rule(rule);
            let run = |listing, first| run(&job, strips, hardware, listing, Some((first, low)));
            let hits = run(true, None)?.0;
            let is_listed = hits.iter().any(|hit| (hit.chunk(), hit.detail) == (position, seed));
            ensure(
                is_listed == *is_hit,
                &format!("a second draw is misjudged in round {round}"),
                &job,
            )?;
            // A join across periods takes a CPU seconds. On a GPU, the long side overflows the first list.
            let joins = rect.len() == 2 || matches!(hardware, Hardware::Gpu(_));
            let firsts = [Axis::X, Axis::Z].map(|axis| joins.then_some(axis));
            for first in firsts.into_iter().filter(Option::is_some) {
                ensure(run(true, first)?.0 == hits, "the join differs from the sieve", &job)?;
            }
            let count = run(false, firsts[round as usize % 2])?.1;
            ensure(count == hits.len() as u64, "second draws are miscounted", &job)?;
        }
        Ok(())
    }))
}

/// `late` has the lines that a join lists first, if there is to be one. It also has a sum's low bits:
/// to save time, only the few late sums that end like them are tried.
fn run(
    job: &Job,
    strips: &[Strip],
    hardware: &Hardware,
    listing: bool,
    late: Option<(Option<Axis>, u32)>,
) -> Result<(Vec<Candidate>, u64)> {
    let mut plan = Hensel::new(job, job.pattern().expect("hensel has a pattern"), !listing)?;
    if let Some((first, low)) = late {
        plan.always_joins = Some(first.is_some());
        plan.join.iter_mut().for_each(|join| join.first = first);
        let masks = (0..).zip(&mut plan.solver.late_sums.masks);
        masks.filter(|(own, _)| (own ^ low) % (1 << 14) != 0).for_each(|(_, mask)| *mask = 0);
    }
    candidates_of(plan, strips, hardware, listing)
}
