//! Checksums that pin the layouts. `hunt`, `farm --siblings` and `cluster` of several seeds have
//! theirs beside their layouts.

use super::fixture::Fixture;
use crate::farm::{Design, Farm, World};
use crate::formats::Terrain;
use crate::game::{GameVersion, Reach};
use crate::{Area, BlockPos, ChunkPos, Goal, Job, Pattern, Ring, Rule, Seeds, Shard, Within};

/// A checksum of the cursors of a job's first stages, and of some units of each.
fn digest(job: &Job, counting: bool) -> u32 {
    let text = job.outlined(counting);
    let numbers = text.split(|c: char| c != '-' && !c.is_ascii_digit());
    let numbers: Vec<_> = numbers.filter(|number| !number.is_empty()).collect();
    crc32fast::hash(numbers.join(" ").as_bytes())
}

fn checksum(jobs: impl Fn(Area) -> Vec<crate::Result<Job>>) -> u32 {
    let areas = [
        Area::whole_world(),
        Area::around(ChunkPos::new(-70, 9000), 3000).unwrap(),
        Area::between(ChunkPos::new(-200_000, 5), ChunkPos::new(250_000, 9)).unwrap(),
    ];
    let mut crc = crc32fast::Hasher::new();
    for job in areas.into_iter().flat_map(jobs).map(Result::unwrap) {
        for (index, count, counting) in [(0, 1, false), (3, 40, false), (3, 40, true)] {
            let shard = job.clone().with_shard(Shard::new(index, count).unwrap()).unwrap();
            crc.update(&digest(&shard, counting).to_le_bytes());
        }
    }
    crc.finalize()
}

/// The checksums are those of the first release's code. Stored checkpoints and shards mean
/// something else if one changes, so none ever may.
#[test]
fn layout_1_is_as_it_was_released() {
    let drawn = ["##", "###\n###\n##", "###\n#.#\n###"].map(|text| text.parse().unwrap());
    let patterns = || drawn.iter().cloned().chain([4, 5].map(|n| Pattern::solid(n, n).unwrap()));
    let hensel = |area| {
        let jobs = patterns().map(|pattern| Job::hensel(pattern, area).unwrap());
        jobs.flat_map(|job| [Ok(job.clone()), Ok(job.in_any_order())]).collect()
    };
    let world = |area| patterns().map(|pattern| Job::world(1, pattern, area)).collect();
    let fft = |area| {
        let job = |pattern, wrong| Job::fft(pattern, Seeds::range(-3, 9999)?, area, wrong);
        patterns().flat_map(|shape| [job(shape.clone(), None), job(shape, Some(1))]).collect()
    };
    let cluster = |area| {
        let rings = [Ring::CHUNKS, Ring::blocks(0).unwrap(), Ring::blocks(100).unwrap()];
        let jobs = rings.into_iter().flat_map(|ring| {
            let (high, low) = (Goal::AtLeast(ring.size() / 6), Goal::AtMost(ring.size() / 20));
            [Goal::Most(10), Goal::Fewest(3000), high, low]
                .map(|goal| Job::cluster(1, goal, ring, area))
        });
        jobs.collect()
    };
    assert_eq!(
        [checksum(hensel), checksum(world), checksum(fft), checksum(cluster)],
        [0xDD45_9DF8, 0x9517_3B61, 0x1514_3AEB, 0x9CE0_0F30]
    );
}

#[test]
fn layout_2_of_hensel_is_frozen() {
    let mut crc = crc32fast::Hasher::new();
    for (width, height) in [(5, 5), (6, 6), (2, 15), (8, 4)] {
        let job = Job::hensel(Pattern::solid(width, height).unwrap(), Area::whole_world()).unwrap();
        let second = Job { layout: 2, ..job.clone() };
        assert_ne!(job.digest(), second.digest());
        crc.update(&[second.digest(), second.in_any_order().digest()].concat());
    }
    assert_eq!(crc.finalize(), 0xEFC0_4521);
}

/// Stored checkpoints and shards mean something else if this changes, so it never may.
#[test]
fn layout_1_of_all_forms_is_as_it_was_released() {
    let job = Job::world(1, "####\n#.#".parse().unwrap(), Area::whole_world());
    assert_eq!(
        crc32fast::hash(&job.and_then(Job::in_any_orientation).unwrap().digest()),
        0xEE3C_686D
    );
}

#[test]
fn all_forms_have_the_same_stages() {
    for round in 0..6 {
        let pattern = Fixture::new(round).pattern(9 + 11 * round as u32, 3 * round as usize + 1, 5);
        let (area, seeds) = (Area::whole_world(), Seeds::range(0, 99).unwrap());
        for job in [
            Job::hensel(pattern.clone(), area),
            Job::world(1, pattern.clone(), area),
            Job::fft(pattern, seeds, area, Some(1)),
        ] {
            let job = job.and_then(Job::in_any_orientation).unwrap();
            assert!(!job.with_shard(Shard::new(1, 3).unwrap()).unwrap().digest().is_empty());
        }
    }
}

#[test]
fn layout_1_of_farm_is_as_it_was_released() {
    let farms = |area: Area| {
        let (center, blocks) =
            (area.center().corner(), 16 * area.max().x.abs_diff(area.center().x));
        let farms = [Farm::new(Rule::VANILLA, 1, -58, 24), Farm::bedrock(None, 0, 0, 6)];
        let job = |farm| Job::farm(farm, Within::new(center, blocks)?, BlockPos::default(), 5);
        farms.into_iter().map(|farm| farm.and_then(job)).collect()
    };
    assert_eq!(checksum(farms), 0x82EEB368);
}

#[test]
fn layout_1_of_stacks_short_reaches_and_plots_is_frozen() {
    let world =
        World::new(Some(1), Rule::VANILLA, GameVersion::NEWEST, &Terrain::Ordinary).unwrap();
    let stack = Design { floors: Some(3), ..Design::default() };
    let short = Design { reach: Reach { spawn_range: Some(4), ..Reach::default() }, ..stack };
    let mut crc = crc32fast::Hasher::new();
    for design in [stack, short, Design { chunks: Some(4), ..short }] {
        let (within, near) =
            (Within::new(BlockPos::default(), 90_000).unwrap(), BlockPos { x: 5, z: 900 });
        crc.update(&Job::farm(world.build(design).unwrap(), within, near, 5).unwrap().digest());
    }
    assert_eq!(crc.finalize(), 0x393912A9);
}
