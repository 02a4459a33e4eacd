//! The cases that `world` is checked on.

use crate::error::Result;
use crate::game::{Area, Pattern, Rule};
use crate::run::Job;
use crate::search::fixture::{Cases, Fixture, KnownAnswer, SECOND_DRAWS};

pub(crate) const CASES: Cases = Cases {
    planted,
    known,
    engine_check: None,
    has_negative_salts: true,
    has_bedrock: true,
    variants: &[(1, world_in_any_form)],
    needs_cufft: false,
};

fn planted(fixture: &mut Fixture) -> Result<Job> {
    let (mut random, kind) = (fixture.random.fork(), fixture.round as usize % 4);
    let side = random.u32([2..6, 10..65, 20..65, 9..20][kind].clone());
    let pattern = fixture.pattern(side, [1, 7, 9, 4][kind], kind * 2);
    // Bedrock's plain rule is far slower, and it has no copies to reach.
    let small = [(300, 300), (2000, 2), (1, 70_000), (40, 600)];
    let (width, height) = if fixture.is_bedrock {
        small[kind]
    } else {
        [(700, 300), (300_000, 2), (1, 1_500_000), (1_200_000, 1)][kind]
    };
    Ok(Job::world(fixture.seed, pattern, fixture.area(width, height))?.with_rule(fixture.rule()))
}

fn world_in_any_form(fixture: &mut Fixture) -> Result<Job> {
    let kind = fixture.round as usize % 4;
    // The first has several stages, and forms that share positions. The last goes by parity.
    let (side, slime, others, (width, height)) = [
        (4, 1, 1, (300, 250)),
        (9, 2, 3, (90, 70)),
        (50, 3, 4, (3, 9000)),
        (12, 6, 0, (140_000, 1)),
    ][kind];
    let job = Job::world(
        fixture.seed,
        fixture.turned_pattern(side, slime, others),
        fixture.area(width, height),
    )?;
    job.with_rule(fixture.rule()).in_any_orientation()
}

fn known() -> Result<Vec<KnownAnswer>> {
    let case = |seed, pattern: &Pattern, area, hits, (position, is_hit)| {
        let case = KnownAnswer::new(Job::world(seed, pattern.clone(), area), hits);
        case.map(|case| case.with(position, seed, is_hit))
    };
    let (three, four, ring) =
        (Pattern::solid(3, 3)?, Pattern::solid(4, 4)?, "###\n#.#\n###".parse()?);
    let (world, within) = (Area::whole_world(), |radius| KnownAnswer::area((0, 0), radius));
    let mut cases = vec![
        case(100_103_745_034_619, &four, world, Some(2), ((3401, 6058), true))?.slow(),
        case(12345, &three, world, Some(20_961), ((7918, 6680), true))?.slow(),
        case(413_563_856, &three, within(1_000_000), Some(6090), ((1495, 8282), true))?.slow(),
        case(550_986, &ring, within(5), None, ((-4, -3), true))?,
        case(181_072_394_636_955, &".".parse()?, within(5), None, ((0, 0), true))?,
    ];
    let bedrock = |side, area, hits| {
        let job = Job::world(0, Pattern::solid(side, side)?, area)?;
        KnownAnswer::new(Ok(job.with_rule(Rule::BEDROCK)), Some(hits))
    };
    cases.push(bedrock(1, within(100), 4268)?.with((-1, 0), 0, true));
    let nearest = (5634, -26_046);
    cases.push(bedrock(3, KnownAnswer::area((5600, -26_000), 60), 1)?.with(nearest, 0, true));
    // An area this large takes its chunks from a table.
    cases.push(bedrock(3, within(26_046), 1)?.with(nearest, 0, true).slow());
    for (position, seed, is_hit, _) in SECOND_DRAWS {
        cases.push(case(seed, &three, KnownAnswer::area(position, 50), None, (position, is_hit))?);
        cases.push(case(seed, &three, world, None, (position, is_hit))?.slow());
    }
    Ok(cases)
}
