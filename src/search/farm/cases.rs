//! The naive search, and the cases that the fast one is checked on.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use rayon::prelude::*;

use super::{BestSites, Within};
use crate::error::Result;
use crate::farm::plot::middle;
use crate::farm::{Design, Farm, World, count_both};
use crate::formats::Terrain;
use crate::game::{
    Biomes, BlockPos, Border, ChunkPos, DespawnRange, GameVersion, Glob, Reach, Ring, Rule,
};
use crate::hits::Hit;
use crate::run::Job;
use crate::search::cluster::Goal;
use crate::search::cluster::cases::ranked;
use crate::search::fixture::{Cases, Fixture, KnownAnswer};

pub(crate) const CASES: Cases = Cases {
    planted,
    known,
    engine_check: None,
    has_negative_salts: true,
    has_bedrock: true,
    variants: &[(1, planted_siblings), (1, planted_designs), (1, planted_plots)],
    needs_cufft: false,
};

/// Counts the live blocks of every block that can be stood on.
pub(super) fn sites(query: &BestSites, job: &Job) -> Vec<Hit> {
    let BestSites { farm, within, sites, .. } = query;
    let chunks =
        job.area.rect().grown(Ring::REACH).chunks().filter(|&chunk| farm.map.is_slime(chunk));
    let live: HashMap<_, _> = chunks.map(|chunk| (chunk, farm.live_floors(chunk))).collect();
    let best = |hit: Hit| {
        let slime: Vec<_> = farm.slime_chunks(hit.block).collect();
        let count = |block| -> u32 {
            let floors =
                slime.iter().flat_map(|chunk| live[chunk].iter().map(move |floor| (chunk, floor)));
            floors
                .map(|(chunk, (y, live))| count_both(&farm.rows_at(block, *chunk, *y), live))
                .sum()
        };
        let blocks =
            (0..256).map(|spot| hit.chunk.block(spot)).filter(|&block| within.holds(block));
        let (block, score) =
            blocks.map(|block| (block, count(block))).min_by_key(|own| Reverse(own.1))?;
        Some(Hit { block, score, ..hit })
    };
    let centers = job.every_position(farm.map.seed).into_par_iter().filter_map(best).collect();
    ranked(Goal::Most(*sites), centers).into_iter().map(|hit| query.counted(hit)).collect()
}

/// Counts every way to pick joined chunks from every glob.
pub(super) fn plots(query: &BestSites, job: &Job) -> Vec<Hit> {
    let BestSites { farm, within, sites, .. } = query;
    let size = farm.plot_chunks.unwrap_or(1);
    let around = |chunk| Glob::around(farm.map.rule, farm.map.seed, chunk);
    let globs = job.area.rect().grown(size as i32).chunks().filter_map(around);
    let globs: HashMap<_, _> = globs.map(|glob| (glob.first(), glob)).collect();
    let order = |hit: &Hit| (Reverse(hit.score), hit.distance, hit.block.z, hit.block.x);
    let best = |(&chunk, glob): (&ChunkPos, &Glob)| {
        let glob = glob.chunks();
        let touches = |one: usize, other: usize| {
            glob[one].x.abs_diff(glob[other].x) + glob[one].z.abs_diff(glob[other].z) == 1
        };
        let mut plots = BTreeSet::from_iter((0..glob.len()).map(|at| BTreeSet::from([at])));
        for _ in 1..size {
            let pairs = plots.iter().flat_map(|plot| (0..glob.len()).map(move |new| (plot, new)));
            let joined = pairs.filter(|(plot, new)| {
                !plot.contains(new) && plot.iter().any(|&at| touches(at, *new))
            });
            plots = joined.map(|(plot, new)| plot | &BTreeSet::from([new])).collect();
        }
        let hits = plots.iter().filter_map(|plot| {
            let chunks = || plot.iter().map(|&at| glob[at]);
            let block = Some(middle(chunks())).filter(|&block| within.holds(block))?;
            let hit = Hit { chunk, block, seed: farm.map.seed, ..Hit::default() };
            Some(query.with_site(hit, farm.site_in(block, chunks())))
        });
        hits.min_by_key(order)
    };
    let mut hits: Vec<_> = globs.par_iter().filter_map(best).collect();
    hits.sort_by_key(order);
    hits.truncate(*sites as usize);
    hits
}

/// Counts the site in every sibling.
pub(super) fn siblings(query: &BestSites, count: u32) -> Vec<Hit> {
    let mut hits: Vec<_> =
        (0..count).into_par_iter().map(|number| query.sibling(number).only_hit()).collect();
    hits.sort_by_key(|hit| Reverse(hit.score));
    hits.truncate(query.sites as usize);
    hits
}

/// Around the edge of some dead ground.
fn planted(fixture: &mut Fixture) -> Result<Job> {
    let kind = fixture.round as usize % 4;
    let (floor, y_offset) = [(-59, 24), (-40, 0), (-63, 90), (-59, -110)][kind];
    let farm = if fixture.is_bedrock {
        Farm::bedrock(None, floor, y_offset % 40, [4, 6, 12, 9][kind])?
    } else {
        Farm::new(fixture.rule(), fixture.seed, floor, y_offset)?
    };
    let farm = farm.with_biomes(Biomes::new(fixture.seed, GameVersion::NEWEST, kind == 2)?);
    let center = edge_of_dead_ground(fixture, &farm);
    Job::farm(farm, Within::new(center, [170, 20, 9, 0][kind])?, BlockPos::default(), 3)
}

fn edge_of_dead_ground(fixture: &mut Fixture, farm: &Farm) -> BlockPos {
    let mut path = (0..4000).map(|step| fixture.position.offset(step, step / 2));
    let edge = path.find(|&chunk| !farm.live_blocks(chunk).is_multiple_of(256));
    edge.unwrap_or(fixture.position).block(fixture.random.u32(..256)).inside_border()
}

/// A farm of this design by the edge of some dead ground, and that place. In odd rounds the
/// world's spawn and its border are there too.
fn designed(fixture: &mut Fixture, rule: Rule, design: Design) -> Result<(Farm, BlockPos)> {
    let mut world = World::new(Some(fixture.seed), rule, GameVersion::NEWEST, &Terrain::Ordinary)?;
    let center = edge_of_dead_ground(fixture, &world.ground()?);
    if fixture.round % 2 == 1 {
        let (x, z) = (f64::from(center.x), f64::from(center.z));
        world.limits.border = Border::new(x - 490.5, z + 3.0, 1000.0).unwrap_or(Border::WORLD);
        world.limits.spawn = Some((BlockPos { x: center.x - 20, z: center.z + 9 }, -45));
    }
    Ok((world.build(design)?, center))
}

/// Stacks and short reaches. The tallest passes the 16 bits that one floor's counts fit in.
fn planted_designs(fixture: &mut Fixture) -> Result<Job> {
    let round = fixture.round as usize;
    let oval = DespawnRange { horizontal: 70, vertical: 45, is_cylinder: round % 8 >= 4 };
    let (floors, y_offset, (simulation_distance, spawn_range, despawn_range), blocks) = [
        (18, 24, (None, None, None), 12),
        (1, 24, (Some(3), Some(fixture.random.u32(1..6)), None), 90),
        (3, -4, (None, Some(6), Some(oval)), 40),
        (2, 24, (Some(6), None, Some(DespawnRange::sphere(56))), 60),
    ][round % 4];
    let reach = Reach { simulation_distance, spawn_range, despawn_range };
    let design =
        Design { floors: Some(floors), y_offset: Some(y_offset), reach, ..Design::default() };
    let (farm, center) = designed(fixture, fixture.rule(), design)?;
    Job::farm(farm, Within::new(center, blocks)?, BlockPos::default(), 3)
}

/// In most rounds so many are wanted that some which lose blocks are among them.
fn planted_plots(fixture: &mut Fixture) -> Result<Job> {
    let round = fixture.round as usize;
    let (chunks, floors, y_offset, despawn, blocks, top) = [
        (1, 1, 25, 128, 330, 90),
        (2, 3, 10, 128, 400, 99),
        (4 + round as u32 / 4 % 3, 6, 25, 48, 2000, 12),
        (3, 2, 25, 128, 700, 25),
    ][round % 4];
    let is_bedrock = round % 8 == 3;
    let despawn_range = (!is_bedrock).then_some(DespawnRange::sphere(despawn));
    let design = Design {
        chunks: Some(chunks),
        floors: Some(floors),
        y_offset: Some(y_offset),
        reach: Reach { despawn_range, ..Reach::default() },
        ..Design::default()
    };
    let (farm, center) =
        designed(fixture, if is_bedrock { Rule::BEDROCK } else { fixture.rule() }, design)?;
    let near = BlockPos { x: center.x + 40, z: center.z - 77 }.inside_border();
    Job::farm(farm, Within::new(center, blocks)?, near, top)
}

/// So few siblings that in most rounds some which lose blocks are among the best.
fn planted_siblings(fixture: &mut Fixture) -> Result<Job> {
    let kind = fixture.round as usize % 4;
    let farm = Farm::new(fixture.java.rule(), fixture.seed, -59, [24, 0, 90, 110][kind])?;
    let farm = farm.with_biomes(Biomes::new(fixture.seed, GameVersion::NEWEST, kind == 2)?);
    let (count, top) = [(18, 17), (9, 3), (23, 99), (50, 45)][kind];
    let stand = fixture.position.block(fixture.random.u32(..256));
    Job::first_siblings(count, farm, stand, BlockPos::default(), top)
}

/// By Cubitect's cubiomes, a site with 10,525 slime blocks has 9,764 live ones, and so loses to the
/// next.
fn known() -> Result<Vec<KnownAnswer>> {
    let farm = Farm::new(Rule::VANILLA, 12345, -59, 0)?;
    let farm = farm.with_biomes(Biomes::new(12345, "1.21".parse()?, false)?);
    let within = Within::new(BlockPos::default(), 14_000)?;
    let case = |position, is_hit| {
        let job = Job::farm(farm.clone(), within, BlockPos::default(), 2);
        KnownAnswer::new(job, Some(2)).map(|case| case.with(position, 12345, is_hit))
    };
    Ok(vec![case((423, -330), true)?, case((291, -820), false)?])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Step, Stepper};

    fn hits(job: Result<Job>) -> Vec<Hit> {
        let (mut stepper, mut hits) = (Stepper::new(&job.unwrap(), u64::MAX).unwrap(), Vec::new());
        while let Step::Hits(more) = stepper.step().unwrap() {
            hits.extend(more);
        }
        hits
    }

    #[test]
    fn the_planted_siblings_reach_those_that_lose_blocks() {
        let hits = hits(planted_siblings(&mut Fixture::new(4)));
        assert!(hits[0].score > hits[hits.len() - 1].score);
    }

    /// Small areas are searched tile by tile, and checked against the naive code. Many
    /// sites are too, so the first few of them check those that are found best first.
    #[test]
    fn a_few_sites_are_the_first_of_many() {
        let mut spoilt = 0;
        for seed in 0..6 {
            let biomes = Biomes::new(seed, GameVersion::NEWEST, false).unwrap();
            let farm = Farm::new(Rule::VANILLA, seed, -59, 24).unwrap().with_biomes(biomes);
            let within = Within::new(BlockPos { x: 700, z: -90 }, 3000).unwrap();
            let job = |sites| Job::farm(farm.clone(), within, BlockPos::default(), sites);
            let (few, many) = (hits(job(8)), hits(job(5000)));
            assert_eq!(few, many[..8], "{seed}");
            spoilt += few.iter().filter(|hit| hit.site.unwrap().slime > hit.score).count();
        }
        assert!(spoilt > 0);
    }
}
