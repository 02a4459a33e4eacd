//! The cases that whole hunts are checked on. No plain search can try 2^48 seeds, so their answers
//! come from `hensel`, which shares none of the hunt's method.

use super::Objective;
use crate::error::{Result, refuse};
use crate::game::{Area, ChunkPos, Pattern, Ring};
use crate::hits::Hit;
use crate::run::{Job, Step, Stepper};
use crate::search::cluster::Goal;
use crate::search::cluster::cases::ranked;
use crate::search::fixture::{Cases, Fixture, KnownAnswer};

pub(crate) const CASES: Cases = Cases {
    planted,
    known,
    engine_check: Some(super::engine_check::of_steps),
    has_negative_salts: false,
    has_bedrock: false,
    variants: &[],
    needs_cufft: false,
};

/// At each position, the least seed of the pattern with as few cells left out as it takes.
pub(super) fn by_hensel(job: &Job, sites: u32) -> Result<Vec<Hit>> {
    let Some(pattern) = job.pattern() else { refuse!("only a pattern's hunt can be done again") };
    let (cells, mut hits) = (pattern.cells(), job.every_position(0));
    for hit in &mut hits {
        let area = Area::around(hit.chunk, 0)?;
        let mut choices = vec![Vec::new()];
        (hit.seed, hit.score) = loop {
            let mut seeds = Vec::new();
            for left_out in &choices {
                let kept = (0..cells.len())
                    .filter(|cell| !left_out.contains(cell))
                    .map(|cell| cells[cell]);
                let part = Pattern::from_cells(pattern.width(), pattern.height(), kept.collect());
                let mut stepper = Stepper::new(&Job::hensel(part, area)?.with_rule(job.rule), 1)?;
                while let Step::Hits(hits) = stepper.step()? {
                    seeds.extend(hits.iter().map(|hit| hit.seed));
                }
            }
            if let Some(&least) = seeds.iter().min() {
                break (least, (cells.len() - choices[0].len()) as u32);
            }
            let longer = |left_out: Vec<usize>| {
                let later = left_out.last().map_or(0, |last| last + 1)..cells.len();
                later.map(move |cell| [&left_out[..], &[cell]].concat())
            };
            choices = choices.into_iter().flat_map(longer).collect();
        };
    }
    Ok(ranked(Goal::Most(sites), hits))
}

fn planted(fixture: &mut Fixture) -> Result<Job> {
    // With many cells, the planted seed is the only perfect one, or else one is moved so that none is.
    let (slime, others, width) =
        [(16, 3, 1), (15, 0, 1), (7, 9, 2), (14, 4, 1)][fixture.round as usize % 4];
    let pattern = fixture.pattern(20, slime, others);
    let mut area = fixture.area(width, 1);
    if fixture.round % 4 == 3 {
        area = Area::around(fixture.position.offset(1, 0), 0)?;
    }
    Ok(Job::exact_hunt(Objective::Pattern(pattern), area, 3)?.with_rule(fixture.rule()))
}

fn known() -> Result<Vec<KnownAnswer>> {
    let case = |objective, position, seed| {
        let job = Job::exact_hunt(objective, KnownAnswer::area(position, 0), 1);
        KnownAnswer::new(job, Some(1)).map(|case| case.with(position, seed, true))
    };
    let solid = |side| Pattern::solid(side, side).map(Objective::Pattern);
    // At this height the ring is the one block below, so any slime chunk is perfect.
    let (speck, origin) = (Objective::Ring(Ring::blocks(128)?), ChunkPos::default());
    let first = (0..).find(|&seed| crate::Rule::VANILLA.is_slime(seed, origin)).unwrap_or(0);
    Ok(vec![
        case(solid(4)?, (325, -533), 15_726_108_879)?,
        case(solid(5)?, (51_069, 419_124), 10_358_701_894_766)?,
        case(speck, (0, 0), first)?,
    ])
}
