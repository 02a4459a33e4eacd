//! The cases that `world` is checked on.

use crate::error::Result;
use crate::job::{Job, Known, SECOND_DRAWS, Scene};
use crate::pattern::Pattern;
use crate::slime::{Area, Rule};

pub(super) fn planted(scene: &mut Scene) -> Result<Job> {
    let (mut random, kind) = (scene.random.fork(), scene.round as usize % 4);
    let side = random.u32([2..6, 10..65, 20..65, 9..20][kind].clone());
    let pattern = scene.pattern(side, [1, 7, 9, 4][kind], kind * 2);
    // Bedrock's plain rule is far slower, and it has no copies to reach.
    let small = [(300, 300), (2000, 2), (1, 70_000), (40, 600)];
    let (width, height) = if scene.is_bedrock {
        small[kind]
    } else {
        [(700, 300), (300_000, 2), (1, 1_500_000), (1_200_000, 1)][kind]
    };
    Ok(Job::world(scene.seed, pattern, scene.area(width, height))?.with_rule(scene.rule()))
}

pub(super) fn known() -> Result<Vec<Known>> {
    let case = |seed, pattern: &Pattern, area, hits, (position, is_hit)| {
        let case = Known::new(Job::world(seed, pattern.clone(), area), hits);
        case.map(|case| case.with(position, seed, is_hit))
    };
    let (three, four, ring) =
        (Pattern::solid(3, 3)?, Pattern::solid(4, 4)?, "###\n#.#\n###".parse()?);
    let (world, within) = (Area::whole_world(), |radius| Known::area((0, 0), radius));
    let mut cases = vec![
        case(100_103_745_034_619, &four, world, Some(2), ((3401, 6058), true))?.slow(),
        case(12345, &three, world, Some(20_961), ((7918, 6680), true))?.slow(),
        case(413_563_856, &three, within(1_000_000), Some(6090), ((1495, 8282), true))?.slow(),
        case(550_986, &ring, within(5), None, ((-4, -3), true))?,
        case(181_072_394_636_955, &".".parse()?, within(5), None, ((0, 0), true))?,
    ];
    let bedrock = |side, area, hits| {
        let job = Job::world(0, Pattern::solid(side, side)?, area)?;
        Known::new(Ok(job.with_rule(Rule::BEDROCK)), Some(hits))
    };
    cases.push(bedrock(1, within(100), 4268)?.with((-1, 0), 0, true));
    cases.push(bedrock(3, Known::area((5600, -26_000), 60), 1)?.with((5634, -26_046), 0, true));
    // An area this large takes its chunks from a table.
    cases.push(bedrock(3, within(26_046), 1)?.with((5634, -26_046), 0, true).slow());
    for (position, seed, is_hit, _) in SECOND_DRAWS {
        cases.push(case(seed, &three, Known::area(position, 50), None, (position, is_hit))?);
        cases.push(case(seed, &three, world, None, (position, is_hit))?.slow());
    }
    Ok(cases)
}
