//! The cases that `fft` is checked on.

use crate::error::Result;
use crate::game::{Pattern, Seeds};
use crate::run::Job;
use crate::search::fixture::{Cases, Fixture, KnownAnswer, SECOND_DRAWS};

pub(crate) const CASES: Cases = Cases {
    planted,
    known,
    engine_check: None,
    has_negative_salts: true,
    has_bedrock: false,
    variants: &[(1, fft_in_any_form)],
    needs_cufft: true,
};

fn planted(fixture: &mut Fixture) -> Result<Job> {
    let (mut random, seed, kind) =
        (fixture.random.fork(), fixture.seed, fixture.round as usize % 4);
    let (side, cells) = [(4, 9), (12, 30), (random.u32(33..=256), 300), (2, 3)][kind];
    let pattern = fixture.pattern(side, cells / 3, cells);
    let allowed = [0, pattern.slime_cells().len() as u32 * 2 / 3, 20, 0][kind]
        .min(pattern.cells().len() as u32 - 1);
    let seeds = Seeds::range(seed - 2, seed + [2, 0, 0, 90][kind])?;
    let (width, height) = [(190, 140), (5000, 9), (70, 90), (7, 5)][kind];
    let job = Job::fft(pattern, seeds, fixture.area(width, height), Some(allowed))?;
    Ok(job.with_rule(fixture.rule()))
}

fn fft_in_any_form(fixture: &mut Fixture) -> Result<Job> {
    let (side, allowed) = [(5, 0), (9, 2), (70, 1), (4, 1)][fixture.round as usize % 4];
    let (pattern, seeds) =
        (fixture.turned_pattern(side, 3, 4), Seeds::range(fixture.seed - 1, fixture.seed + 1)?);
    let job = Job::fft(pattern, seeds, fixture.area(30, 20), Some(allowed))?;
    job.with_rule(fixture.rule()).in_any_orientation()
}

fn known() -> Result<Vec<KnownAnswer>> {
    let case = |seed, pattern, area, hits, (position, is_hit)| {
        let case = KnownAnswer::new(Job::fft(pattern, Seeds::range(seed, seed)?, area, None), hits);
        case.map(|case| case.with(position, seed, is_hit))
    };
    let (three, within) = (|| Pattern::solid(3, 3), |radius| KnownAnswer::area((0, 0), radius));
    let mut cases = vec![
        case(181_072_394_636_955, ".".parse()?, within(5), None, ((0, 0), true))?,
        case(12345, three()?, within(7918), Some(1), ((7918, 6680), true))?.slow(),
    ];
    for (position, seed, is_hit, _) in SECOND_DRAWS {
        let area = KnownAnswer::area(position, 50);
        cases.push(case(seed, three()?, area, None, (position, is_hit))?);
    }
    Ok(cases)
}
