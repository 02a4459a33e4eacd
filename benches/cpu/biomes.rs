//! Biomes against cubiomes, for single blocks and for whole farms.
//!
//! The peer is run as `cubiomes blocks|sites SEED Y FILE`, with a block's `x z` on each line of the
//! file. It prints `live COUNT seconds TIME`, the time being that of its loop alone.

use std::fs;
use std::path::Path;
use std::time::Instant;

use slimefind::{Biomes, BlockPos, Farm, Rule};

use crate::common::{number_after, peer, report, time};

const SEED: i64 = 12345;
const FLOOR: i32 = -59;

pub fn biomes(folder: &Path) {
    let biomes = Biomes::new(SEED, "1.21.1".parse().unwrap(), false).unwrap();
    let farm = Farm::new(Rule::VANILLA, SEED, FLOOR, 0).unwrap().with_biomes(biomes.clone());
    compare(folder, "blocks", 20_000, 17_816, |block| biomes.at(block, FLOOR).is_live().into());
    compare(folder, "sites", 200, 846_532, |block| farm.site(block).live);
}

/// Counts the live blocks at scattered places, which must come to `expected`.
fn compare(folder: &Path, job: &str, places: usize, expected: u32, live: impl Fn(BlockPos) -> u32) {
    let scatter = |index: usize, step: usize| (index * step % 2_000_003) as i32 - 1_000_000;
    let blocks: Vec<_> = (0..places)
        .map(|index| BlockPos { x: scatter(index, 104_729), z: scatter(index, 75_403) })
        .collect();
    let lines: String = blocks.iter().map(|block| format!("{} {}\n", block.x, block.z)).collect();
    fs::write(folder.join("blocks.txt"), lines).unwrap();

    // The best of five, in turns, so that a busy spell slows both.
    let (cubiomes, mut ours, mut theirs) = (peer("cubiomes"), f64::INFINITY, f64::INFINITY);
    for _ in 0..5 {
        if let Some(cubiomes) = &cubiomes {
            let arguments = format!("{job} {SEED} {FLOOR} blocks.txt");
            let printed = time(cubiomes, &arguments, folder, f64::INFINITY).stdout;
            // cubiomes gives a rare cell to the other of two equally near biomes.
            assert!((number_after(&printed, "live") / f64::from(expected) - 1.0).abs() < 1e-4);
            theirs = theirs.min(number_after(&printed, "seconds"));
        }
        let started = Instant::now();
        assert_eq!(blocks.iter().map(|&block| live(block)).sum::<u32>(), expected);
        ours = ours.min(started.elapsed().as_secs_f64());
    }
    let rate = |seconds| places as f64 / seconds;
    report(
        &format!("scattered {job}"),
        job,
        rate(ours),
        cubiomes.map(|_| ("cubiomes", rate(theirs))),
    );
}
