//! The other questions that a command can ask, and their seeded jobs.

use crate::error::Result;
use crate::job::{Job, Scene};
use crate::pattern::{Form, Pattern};
use crate::questions::{cluster, farm};
use crate::slime::Seeds;

pub(super) type Planter = fn(&mut Scene) -> Result<Job>;

/// Each has its command, and a case in one of so many rounds.
pub(super) const VARIANTS: &[(&str, u64, Planter)] = &[
    ("cluster", 1, cluster::planted_seeds),
    ("farm", 1, farm::planted_siblings),
    ("hensel", 4, hensel_in_any_form),
    ("world", 1, world_in_any_form),
    ("fft", 1, fft_in_any_form),
];

/// A pattern of which another form lies at the scene's position. It is not square.
fn turned(scene: &mut Scene, side: u32, slime: usize, others: usize) -> Pattern {
    let cells = scene.pattern(side, slime, others).cells().to_vec();
    Pattern::from_cells(side + 1, side, cells).in_form(Form::numbered(scene.random.u64(1..8)))
}

fn hensel_in_any_form(scene: &mut Scene) -> Result<Job> {
    let job = Job::hensel(turned(scene, 30, 13, 0), scene.area(1, 1))?;
    job.with_rule(scene.rule()).in_any_orientation()
}

fn world_in_any_form(scene: &mut Scene) -> Result<Job> {
    let kind = scene.round as usize % 4;
    // The first has several stages, and forms that share positions. The last goes by parity.
    let (side, slime, others, (width, height)) = [
        (4, 1, 1, (300, 250)),
        (9, 2, 3, (90, 70)),
        (50, 3, 4, (3, 9000)),
        (12, 6, 0, (140_000, 1)),
    ][kind];
    let job =
        Job::world(scene.seed, turned(scene, side, slime, others), scene.area(width, height))?;
    job.with_rule(scene.rule()).in_any_orientation()
}

fn fft_in_any_form(scene: &mut Scene) -> Result<Job> {
    let (side, allowed) = [(5, 0), (9, 2), (70, 1), (4, 1)][scene.round as usize % 4];
    let (pattern, seeds) =
        (turned(scene, side, 3, 4), Seeds::range(scene.seed - 1, scene.seed + 1)?);
    let job = Job::fft(pattern, seeds, scene.area(30, 20), Some(allowed))?;
    job.with_rule(scene.rule()).in_any_orientation()
}
