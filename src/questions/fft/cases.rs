//! The cases that `fft` is checked on.

use crate::error::Result;
use crate::job::{Job, Known, SECOND_DRAWS, Scene};
use crate::pattern::Pattern;
use crate::slime::Seeds;

pub(super) fn planted(scene: &mut Scene) -> Result<Job> {
    let (mut random, seed, kind) = (scene.random.fork(), scene.seed, scene.round as usize % 4);
    let (side, cells) = [(4, 9), (12, 30), (random.u32(33..=256), 300), (2, 3)][kind];
    let pattern = scene.pattern(side, cells / 3, cells);
    let allowed = [0, pattern.slime_cells().len() as u32 * 2 / 3, 20, 0][kind]
        .min(pattern.cells().len() as u32 - 1);
    let seeds = Seeds::range(seed - 2, seed + [2, 0, 0, 90][kind])?;
    let (width, height) = [(190, 140), (5000, 9), (70, 90), (7, 5)][kind];
    let job = Job::fft(pattern, seeds, scene.area(width, height), Some(allowed))?;
    Ok(job.with_rule(scene.rule()))
}

pub(super) fn known() -> Result<Vec<Known>> {
    let case = |seed, pattern, area, hits, (position, is_hit)| {
        let case = Known::new(Job::fft(pattern, Seeds::range(seed, seed)?, area, None), hits);
        case.map(|case| case.with(position, seed, is_hit))
    };
    let (three, within) = (|| Pattern::solid(3, 3), |radius| Known::area((0, 0), radius));
    let mut cases = vec![
        case(181_072_394_636_955, ".".parse()?, within(5), None, ((0, 0), true))?,
        case(12345, three()?, within(7918), Some(1), ((7918, 6680), true))?.slow(),
    ];
    for (position, seed, is_hit, _) in SECOND_DRAWS {
        cases.push(case(seed, three()?, Known::area(position, 50), None, (position, is_hit))?);
    }
    Ok(cases)
}
