//! Random cases that are sure to have a hit, because the pattern is copied from a world.
//!
//! Most of them put a second draw under the pattern, which chance would never do.

use fastrand::Rng;

use super::ensure;
use crate::algo::crack::Observation;
use crate::algo::hensel::sieve::{Axis, WORDS};
use crate::algo::hensel::{ALL_SEEDS, Hensel, Scope, Strip, X_PERIOD, Z_PERIOD};
use crate::algo::{Engine, Found, Harvest, Pile};
use crate::cpu::{self, CpuHensel};
use crate::error::{Error, Result};
use crate::gpu::GpuHensel;
use crate::job::{Goal, Job};
use crate::pattern::{Cell, Pattern};
use crate::search::Hardware;
use crate::slime::rule::{FIRST_REJECTED, STATE_MASK, term};
use crate::slime::{Area, ChunkPos, Rect, Ring, Rule, Seeds, WORLD_RADIUS};

/// A place in a random world.
struct Scene {
    random: Rng,
    rule: Rule,
    seed: i64,
    position: ChunkPos,
}

impl Scene {
    /// In three rounds of four, a second draw changes whether the chunk at `position` is slime.
    fn new(round: u64) -> Self {
        let mut random = Rng::with_seed(round);
        let salted = Rule::with_salt(random.i64(0..1 << 31)).expect("the salt has 31 bits");
        let rule = if round.is_multiple_of(3) { Rule::VANILLA } else { salted };
        let mut coordinate = || random.i32(10_000 - WORLD_RADIUS..WORLD_RADIUS - 10_000);
        let position = ChunkPos::new(coordinate(), coordinate());
        let mut thrown = std::iter::repeat_with(|| {
            rule.sum_before(random.u64(u64::from(FIRST_REJECTED) << 17..1 << 48))
        });
        let sum = thrown.find(|&sum| {
            rule.accepts(sum) != rule.accepts_at_once(sum)
                && rule.accepts(sum) == round.is_multiple_of(2)
        });
        let sum = sum.filter(|_| round % 4 != 3).unwrap_or_else(|| random.u64(..));
        Self {
            seed: (sum.wrapping_sub(term(position)) & STATE_MASK) as i64,
            random,
            rule,
            position,
        }
    }

    /// The chunk at the position, and up to so many other slime chunks and plain ones beyond it.
    fn pattern(&mut self, side: u32, slime: usize, others: usize) -> Pattern {
        let is_slime =
            |at: ChunkPos| self.rule.is_slime(self.seed, self.position.offset(at.x, at.z));
        let square = Rect::sized(ChunkPos::default(), side, side).chunks();
        let mut cells: Vec<_> =
            square.map(|at| Cell { dx: at.x, dz: at.z, slime: is_slime(at) }).collect();
        self.random.shuffle(&mut cells[1..]);
        let of_kind = |slime: bool| cells[1..].iter().filter(move |cell| cell.slime == slime);
        let kept =
            cells[..1].iter().chain(of_kind(true).take(slime)).chain(of_kind(false).take(others));
        Pattern::from_cells(side, side, kept.copied().collect())
    }

    /// An area with the position in it, up to so many chunks wide and tall.
    fn area(&mut self, width: i32, height: i32) -> Area {
        let mut span = |at: i32, len: i32| {
            let start = (at - self.random.i32(0..len)).max(-WORLD_RADIUS);
            (start, (start + len - 1).min(WORLD_RADIUS))
        };
        let ((x0, x1), (z0, z1)) = (span(self.position.x, width), span(self.position.z, height));
        Area::between(ChunkPos::new(x0, z0), ChunkPos::new(x1, z1))
            .expect("it was cut to the world")
    }
}

/// A job that the naive code can answer in a fraction of a second.
pub(super) fn job(command: &str, round: u64) -> Job {
    let mut scene = Scene::new(round);
    let (mut random, seed, kind) = (scene.random.fork(), scene.seed, round as usize % 4);
    let job = match command {
        "hensel" => {
            let pattern =
                scene.pattern(random.u32(20..=64), [12, 11, 13, 10][kind], [0, 9, 2, 25][kind]);
            Job::hensel(pattern, scene.area(1 + kind as i32 % 2, 2 - kind as i32 % 2))
        }
        "world" => {
            let pattern = scene.pattern(
                random.u32([2..6, 10..65, 20..65, 9..20][kind].clone()),
                [1, 7, 9, 4][kind],
                kind * 2,
            );
            let (width, height) = [(700, 300), (300_000, 2), (1, 1_500_000), (1_200_000, 1)][kind];
            Job::world(seed, pattern, scene.area(width, height))
        }
        "fft" => {
            let (side, cells) = [(4, 9), (12, 30), (random.u32(33..=256), 300), (2, 3)][kind];
            let pattern = scene.pattern(side, cells / 3, cells);
            let allowed = [0, pattern.slime_cells().len() as u32 * 2 / 3, 20, 0][kind]
                .min(pattern.cells().len() as u32 - 1);
            let seeds =
                Seeds::range(seed - 2, seed + [2, 0, 0, 90][kind]).expect("the range rises");
            let (width, height) = [(190, 140), (5000, 9), (70, 90), (7, 5)][kind];
            Job::fft(pattern, seeds, scene.area(width, height), Some(allowed))
        }
        _ if round % 8 == 3 => {
            let ring =
                Ring::blocks([0, 40, 120][round as usize % 3]).expect("the offset is in range");
            let goal = [Goal::Most(3), Goal::Fewest(2), Goal::AtLeast(ring.size() / 10)]
                [round as usize / 8 % 3];
            Job::cluster(seed, goal, ring, scene.area(40, 3))
        }
        // The first round has many districts, and the second so few sites that it needs none.
        _ if round % 8 == 1 => {
            let goal = [Goal::Most(500), Goal::Fewest(2)][round as usize / 8 % 2];
            Job::cluster(seed, goal, Ring::CHUNKS, scene.area(120, 500))
        }
        _ => {
            let goal = [
                Goal::AtLeast(random.u32(0..20)),
                Goal::Most(7),
                Goal::AtMost(random.u32(10..30)),
                Goal::Fewest(99),
            ][kind];
            let (width, height) = [(40, 40), (4100, 6), (9, 1100), (90, 70)][kind];
            Job::cluster(seed, goal, Ring::CHUNKS, scene.area(width, height))
        }
    };
    job.expect("the case is a valid job").with_rule(scene.rule)
}

/// A short strip of `hensel` with its copies across the world, and what they hold one by one.
pub(super) struct Copies {
    job: Job,
    strip: Strip,
    expected: Vec<Found>,
}

impl Copies {
    pub fn new(round: u64) -> Self {
        let mut scene = Scene::new(round);
        // Copies share masks only where cells line up, as they do in a solid square.
        let (pattern, position) = if round.is_multiple_of(4) {
            (Pattern::solid(4, 4).expect("4 is a valid side"), ChunkPos::new(325, -533))
        } else {
            (scene.pattern(40, 15, 3), scene.position)
        };
        let job = Job::hensel(pattern, Area::whole_world())
            .expect("it has a # cell")
            .with_rule(scene.rule);
        // The first round has all the copies that there can be, and the others fewer.
        let (len, periods) = if round == 0 { (1, i32::MAX) } else { (3, 11) };
        let back = |at: i32, period: i32| ((at + WORLD_RADIUS) / period).min(periods) * period;
        let start = position.offset(-back(position.x, X_PERIOD), -back(position.z, Z_PERIOD));
        let limit = if round == 0 { job.area.max() } else { position.offset(2, 2) };
        let axis = if round.is_multiple_of(2) { Axis::X } else { Axis::Z };
        let strip = |start, len, limit| Strip {
            axis,
            start,
            len,
            words: 0..WORDS,
            scope: Scope { limit, seeds: ALL_SEEDS },
        };
        let copies = |at: ChunkPos| {
            let row = move |z| {
                (at.x..=limit.x).step_by(X_PERIOD as usize).map(move |x| ChunkPos::new(x, z))
            };
            (at.z..=limit.z).step_by(Z_PERIOD as usize).flat_map(row)
        };
        let (alone, strip) = (|at| strip(at, 1, at), strip(start, len, limit));
        let strips: Vec<_> =
            (0..len).flat_map(|step| copies(strip.position(step))).map(alone).collect();
        let expected = run(&job, &strips, &Hardware::Cpu(cpu::levels()[0]), true)
            .expect("the CPU cannot fail")
            .0;
        Self { job, strip, expected }
    }

    pub fn check(&self, hardware: &Hardware) -> Result<()> {
        let run = |listing| run(&self.job, std::slice::from_ref(&self.strip), hardware, listing);
        ensure(
            run(true)?.0 == self.expected,
            "copies differ from their positions taken alone",
            &self.job,
        )?;
        ensure(run(false)?.1 == self.expected.len() as u64, "copies are miscounted", &self.job)
    }
}

fn run(
    job: &Job,
    strips: &[Strip],
    hardware: &Hardware,
    listing: bool,
) -> Result<(Vec<Found>, u64)> {
    let plan = Hensel::new(job, job.pattern().expect("hensel has a pattern"), !listing);
    let harvest = Harvest::new(Pile::default(), listing.then_some(1 << 24));
    match hardware {
        Hardware::Cpu(level) => CpuHensel::new(&plan, *level).run(strips, &harvest),
        Hardware::Gpu(gpu) => GpuHensel::new(&plan, gpu.clone())?.run(strips, &harvest),
    }?;
    let (Pile { mut found, .. }, count) = harvest.finish();
    found.sort_unstable();
    Ok((found, count))
}

/// Recovers random seeds from their chunks, and again with one of them misreported.
pub(super) fn crack() -> Result<usize> {
    const ROUNDS: u64 = 4;
    for round in 0..ROUNDS {
        let mut scene = Scene::new(round);
        let (cells, position, seed) = (scene.pattern(200, 22, 5), scene.position, scene.seed);
        let mut seen: Vec<_> = cells
            .cells()
            .iter()
            .map(|cell| Observation::new(cell.at(position), cell.slime))
            .collect();
        let is_found = crate::crack(scene.rule, &seen)?.fits.iter().any(|fit| fit.seed == seed);
        let wrong = scene.random.usize(..seen.len());
        seen[wrong].slime ^= true;
        let suspects = crate::crack(scene.rule, &seen)?.suspects;
        let is_named = suspects.iter().any(|(suspect, fits)| {
            *suspect == seen[wrong] && fits.iter().any(|fit| fit.seed == seed)
        });
        if !(is_found && is_named) {
            return Err(Error::Failed(format!("seed {seed} was not recovered")));
        }
    }
    Ok(ROUNDS as usize)
}
