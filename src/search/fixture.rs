//! What searches make their test cases from.
//!
//! A random case is sure to have a hit, because its pattern is copied from a world. Most of them
//! put a second draw under the pattern, which chance would never do.

use fastrand::Rng;

use crate::backend::Hardware;
use crate::error::{Error, Result};
use crate::game::java::FIRST_REJECTED;
use crate::game::{Area, Cell, ChunkPos, Form, Java, Pattern, Rect, Rule, Seed48, WORLD_RADIUS};
use crate::hits::{Candidate, Hit, HitBuffer, Pending};
use crate::run::{Job, Plan};

/// Makes a job that the naive code can answer in a fraction of a second.
pub(crate) type MakeJob = fn(&mut Fixture) -> Result<Job>;

/// What a search is tested on.
pub(crate) struct Cases {
    pub planted: MakeJob,
    /// The same for its other queries, each in one of so many rounds.
    pub variants: &'static [(u64, MakeJob)],
    pub known: fn() -> Result<Vec<KnownAnswer>>,
    /// A check of what no job that small can reach.
    pub engine_check: Option<fn(Fixture) -> Result<EngineCheck>>,
    /// Whether its cases are also made for Bedrock's rule, and for a negative salt.
    pub has_bedrock: bool,
    pub has_negative_salts: bool,
    pub needs_cufft: bool,
}

/// A place in a random world.
pub(crate) struct Fixture {
    pub round: u64,
    pub random: Rng,
    pub java: Java,
    pub is_bedrock: bool,
    pub seed: i64,
    pub position: ChunkPos,
}

impl Fixture {
    /// In three rounds of four, a second draw changes whether the chunk at `position` is slime.
    pub fn new(round: u64) -> Self {
        let mut random = Rng::with_seed(round);
        let salted = Java::with_salt(random.i64(0..1 << 31) as i32);
        Self::of(round, random, if round.is_multiple_of(3) { Java::VANILLA } else { salted })
    }

    /// The same on a server whose salt is negative.
    pub fn with_negative_salt(round: u64) -> Self {
        let mut random = Rng::with_seed(round);
        let rule = Java::with_salt(random.i32(..0));
        Self::of(round, random, rule)
    }

    fn of(round: u64, mut random: Rng, rule: Java) -> Self {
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
        let seed = Seed48::with_sum(position, sum).world_seed();
        Self { round, random, java: rule, is_bedrock: false, seed, position }
    }

    /// The same in Bedrock, moved to where its codes turn over: zero, a power of two or the border.
    pub fn in_bedrock(self) -> Self {
        let edges = [(0, 0), (-1 << 16, 1 << 20), (WORLD_RADIUS, -WORLD_RADIUS)];
        let edge = edges.get(self.round as usize % 5).map(|&(x, z)| ChunkPos::new(x, z));
        Self { is_bedrock: true, position: edge.unwrap_or(self.position), ..self }
    }

    pub fn rule(&self) -> Rule {
        if self.is_bedrock { Rule::BEDROCK } else { self.java.rule() }
    }

    /// The chunk at the position, and up to so many other slime chunks and plain ones beyond it.
    pub fn pattern(&mut self, side: u32, slime: usize, others: usize) -> Pattern {
        let rule = self.rule();
        let is_slime = |at: ChunkPos| rule.is_slime(self.seed, self.position.offset(at.x, at.z));
        let square = Rect::sized(ChunkPos::default(), side, side).chunks();
        let mut cells: Vec<_> =
            square.map(|at| Cell { dx: at.x, dz: at.z, slime: is_slime(at) }).collect();
        self.random.shuffle(&mut cells[1..]);
        let of_kind = |slime: bool| cells[1..].iter().filter(move |cell| cell.slime == slime);
        let kept =
            cells[..1].iter().chain(of_kind(true).take(slime)).chain(of_kind(false).take(others));
        Pattern::from_cells(side, side, kept.copied().collect())
    }

    /// The same in another form, and not square.
    pub fn turned_pattern(&mut self, side: u32, slime: usize, others: usize) -> Pattern {
        let cells = self.pattern(side, slime, others).cells().to_vec();
        Pattern::from_cells(side + 1, side, cells).in_form(Form::numbered(self.random.u64(1..8)))
    }

    /// An area with the position in it, up to so many chunks wide and tall.
    pub fn area(&mut self, width: i32, height: i32) -> Area {
        let mut span = |at: i32, len: i32| {
            let start = (at - self.random.i32(0..len)).max(-WORLD_RADIUS);
            (start, (start + len - 1).min(WORLD_RADIUS))
        };
        let ((x0, x1), (z0, z1)) = (span(self.position.x, width), span(self.position.z, height));
        Area::between(ChunkPos::new(x0, z0), ChunkPos::new(x1, z1))
            .expect("it was cut to the world")
    }
}

/// An answer that is known from brute force with `java.util.Random`'s arithmetic.
pub(crate) struct KnownAnswer {
    pub job: Job,
    pub hits: Option<u64>,
    /// A position and a seed, and whether they are a hit.
    pub hit: Option<((i32, i32), i64, bool)>,
    /// Whether a CPU needs more than a moment for it.
    pub is_slow: bool,
}

impl KnownAnswer {
    pub fn new(job: Result<Job>, hits: Option<u64>) -> Result<Self> {
        Ok(Self { job: job?, hits, hit: None, is_slow: false })
    }

    pub fn with(self, position: (i32, i32), seed: i64, is_hit: bool) -> Self {
        Self { hit: Some((position, seed, is_hit)), ..self }
    }

    pub fn slow(self) -> Self {
        Self { is_slow: true, ..self }
    }

    /// The square around a position.
    pub fn area((x, z): (i32, i32), radius: u32) -> Area {
        Area::around(ChunkPos::new(x, z), radius).expect("the case is in the world")
    }
}

/// Hits of a 3×3 that turn on a second draw: after an odd first, after an even one, and a near miss.
pub(crate) const SECOND_DRAWS: [((i32, i32), i64, bool, u64); 3] = [
    ((852_986, -1_349_155), 224_490_521_845_360, true, 139_810),
    ((-269_150, 775_334), 46_246_238_745_285, true, 1_049_135),
    ((1_044_686, 290_684), 201_304_070_092_459, false, 806_252),
];

/// A check that can be run on any hardware.
pub(crate) type EngineCheck = Box<dyn Fn(&Hardware) -> Result<()>>;

/// The sorted candidates of some units, which one engine takes all at once, or else their number.
pub(crate) fn candidates_of<P: Plan>(
    plan: P,
    units: &[P::Unit],
    hardware: &Hardware,
    listing: bool,
) -> Result<(Vec<Candidate>, u64)> {
    let plan = std::sync::Arc::new(plan);
    let output = HitBuffer::new(Pending::default(), listing.then_some(1 << 24));
    match hardware {
        Hardware::Cpu(level) => plan.on_cpu(*level).run(units, &output),
        Hardware::Gpu(gpu) => plan.on_gpu(gpu.clone())?.run(units, &output),
    }?;
    let (Pending { mut candidates, .. }, count) = output.finish();
    candidates.sort_unstable();
    Ok((candidates, count))
}

pub(crate) fn ensure(holds: bool, problem: &str, job: &Job) -> Result<()> {
    let pattern = job.pattern().map(|pattern| pattern.one_line()).unwrap_or_default();
    holds
        .then_some(())
        .ok_or_else(|| Error::Failed(format!("{problem}, in {} for {pattern:.80}", job.area)))
}

impl Job {
    /// Each position as a hit of `seed`, in order, for the naive searches to go through.
    pub(crate) fn every_position(&self, seed: i64) -> Vec<Hit> {
        let center = self.area.center();
        let hit = |chunk: ChunkPos| Hit {
            chunk,
            block: chunk.corner(),
            seed,
            distance: chunk.distance(center),
            ..Hit::default()
        };
        let mut all: Vec<_> = self.area.rect().chunks().map(hit).collect();
        all.retain(|hit| hit.distance >= self.first_shell);
        all.sort_by_key(|hit| hit.distance);
        all
    }
}
