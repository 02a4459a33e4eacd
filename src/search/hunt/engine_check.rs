//! Each step of a hunt against plain arithmetic, on a slice of the seeds.

use std::f64::consts::TAU;
use std::sync::Arc;

use fearless_simd::Level;

use super::copies::{Copies, DIAGONALS};
use super::cpu::CpuSteps;
use super::globs;
use super::gpu::GpuSteps;
use super::lifter::{LiftTask, Lifter};
use super::rotation::{LIFT_BITS, Root};
use super::steps::{Steps, Threshold};
use super::target::{Find, Target};
use super::waves::Wave;
use super::windows::{COARSE_BITS, Resolution, sampled_rows};
use crate::backend::Hardware;
use crate::error::{Error, Result};
use crate::game::turn::{ARC, LOW_BITS, LOW_MASK, split};
use crate::game::{Area, Cell, Glob, Java, Rect, Ring, Seed48};
use crate::hits::{HitBuffer, Pending};
use crate::search::fixture::{EngineCheck, Fixture};

/// A world in which the target scores far more than chance would give.
struct Case {
    rule: Java,
    target: Target,
    planted: Find,
    /// The best of the planted seed's root and lift, by trying each of their seeds.
    best: Find,
    /// The most even cells of any root.
    most_even: u32,
    /// A number of matching cells that few lifts of the planted root reach, and some that do.
    rare: (u32, Vec<u32>),
}

pub(super) fn of_steps(mut fixture: Fixture) -> Result<EngineCheck> {
    let (rule, position) = (fixture.java, fixture.position);
    let target = match fixture.round % 4 {
        0 => Target::of_ring(Ring::CHUNKS),
        1 => Target::of_ring(Ring::blocks(fixture.random.i32(0..124))?),
        2 => Target::of_pattern(&fixture.pattern(9, 9, 30)),
        _ => Target::of_pattern(&fixture.pattern(60, 270, 40)),
    };
    let seed = Seed48::new(fixture.seed as u64);
    let seeds = (0..1 << 13).map(|top| Seed48::new(top << (LOW_BITS + LIFT_BITS) ^ seed.bits()));
    // Those with a second draw are found by another way, which whole hunts check.
    let plain = seeds.filter(|&seed| !target.draws_twice(rule, position, seed));
    let best = plain
        .map(|seed| target.score(rule, position, seed))
        .reduce(Find::or_better)
        .expect("few draw twice");
    let terms = &target.terms(position)[..target.counted_cells().len()];
    let most_even = (0..=LOW_MASK).map(|low| evens(rule, terms, low)).max().unwrap_or(0);
    let planted = target.score(rule, position, seed);
    let case =
        Case { rule, planted, rare: rare_lifts(rule, &target, planted), target, best, most_even };
    Ok(Box::new(move |hardware| {
        let level = if let Hardware::Cpu(level) = *hardware { level } else { Level::new() };
        let host = Arc::new(CpuSteps::new(rule, level));
        let steps: Arc<dyn Steps> = match hardware {
            Hardware::Cpu(_) => Arc::clone(&host) as _,
            Hardware::Gpu(gpu) => Arc::new(GpuSteps::new(gpu.cramped(), Arc::clone(&host))?),
        };
        let output = HitBuffer::new(Pending::default(), None);
        let lifter = Lifter { host: &host, steps: &*steps, target: &case.target, output: &output };
        case.check_roots(lifter).and(case.check_rating(lifter)).and(case.check_lifts(lifter))?;
        case.check_globs(lifter)
    }))
}

fn evens(rule: Java, terms: &[u64], low: u32) -> u32 {
    let is_even = |&term: &u64| rule.first_draw(term.wrapping_add(low.into())).is_multiple_of(2);
    terms.iter().copied().filter(is_even).count() as u32
}

/// The low and the high bits of a cell's sum in the root's least seed.
fn split_sum(root: Root, cell: &Cell) -> (u32, u32) {
    split(Seed48::new(root.low.into()).sum(cell.at(root.position())))
}

/// The best arc starts at a cell, or just after one.
fn rare_lifts(rule: Java, target: &Target, planted: Find) -> (u32, Vec<u32>) {
    let sums = target.cells.iter().map(|cell| (split_sum(planted.root(), cell), cell.slime));
    let sums: Vec<_> = sums.filter(|&((low, _), _)| rule.is_even(low)).collect();
    let count = |lift: u32| {
        let turn = |&((low, high), slime): &((u32, u32), bool)| {
            (rule.turn(high.wrapping_add(lift), rule.base(low)), slime)
        };
        let turns: Vec<_> = sums.iter().map(turn).collect();
        let edges = turns.iter().map(|&(turn, slime)| turn.wrapping_add((!slime).into()));
        let starts = edges.flat_map(|edge| [edge, edge.wrapping_sub(ARC)]);
        let well = |start: u32| {
            turns.iter().filter(|(turn, slime)| (turn.wrapping_sub(start) < ARC) == *slime).count()
                as u32
        };
        (starts.map(well).max().unwrap_or(0), lift)
    };
    let mut counts: Vec<_> =
        (0..1 << LIFT_BITS).step_by(sums.len().pow(2) / 200 * 2 + 1).map(count).collect();
    counts.sort_unstable();
    let least = counts[counts.len() * 99 / 100].0;
    (least, counts.into_iter().filter(|&(count, _)| count >= least).map(|(_, lift)| lift).collect())
}

fn ensure(holds: bool, step: &str) -> Result<()> {
    holds.then_some(()).ok_or_else(|| Error::Failed(format!("{step} differ from the naive ones")))
}

impl Case {
    fn check_roots(&self, Lifter { steps, output, .. }: Lifter) -> Result<()> {
        let (cells, position) = (self.target.counted_cells(), self.planted.position);
        let terms = &self.target.terms(position)[..cells.len()];
        for parts in [1, 8, 256] {
            let keys = steps.roots(cells, &[position.offset(3, 0), position], parts, output)?;
            let own = (0..).zip(&keys[parts as usize..]);
            let is_true = |(part, &key): (u32, &u32)| {
                key / 32 % parts == part
                    && evens(self.rule, terms, key & LOW_MASK) == key >> LOW_BITS
            };
            let most = own.clone().map(|(_, key)| key >> LOW_BITS).max();
            ensure(own.into_iter().all(is_true) && most == Some(self.most_even), "the best roots")?;
        }
        Ok(())
    }

    fn check_rating(&self, Lifter { steps, output, .. }: Lifter) -> Result<()> {
        let copies = Copies::new(self.rule, &self.target, Area::whole_world().rect());
        let root = self.planted.root();
        let power = |copy: Root| -> f64 {
            let even = copies.cells.iter().filter(|&&cell| copy.is_even(self.rule, cell));
            let sums: Vec<_> = even.map(|cell| split_sum(copy, cell)).collect();
            let of_wave = |wave: &Wave| {
                let phasor = |&(low, high): &(u32, u32)| {
                    let base = self.rule.base(low).wrapping_mul(wave.harmonic);
                    let angle = high.wrapping_mul(wave.rate).wrapping_add(base);
                    (f64::from(angle) / 2f64.powi(32) * TAU).sin_cos()
                };
                let (sine, cosine) = sums
                    .iter()
                    .map(phasor)
                    .fold((0.0, 0.0), |sum, own| (sum.0 + own.0, sum.1 + own.1));
                f64::from(wave.power) * (sine * sine + cosine * cosine)
            };
            1.0 + copies.waves.iter().map(of_wave).sum::<f64>()
        };
        let ((columns, rows), mut most) = (copies.counts(root), [0.0f64; DIAGONALS]);
        for (column, row) in (0..columns).flat_map(|column| (0..rows).map(move |row| (column, row)))
        {
            let diagonal = &mut most[(column + row) % DIAGONALS];
            *diagonal = diagonal.max(power(Copies::copy(root, column as u32, row as u32)));
        }
        // Its sines are rough and a little large, three times over.
        let is_near = |one: f64, other: f64| (0.85..1.6).contains(&(one / other));
        let agrees = |(&rated, most): (&u32, f64)| match rated {
            0 => most == 0.0,
            _ => {
                is_near(f32::from_bits(rated).into(), most)
                    && is_near(most, power(Copies::rated(root, rated)))
            }
        };
        let rated = steps.rate(&copies, &[root; 2], output)?[1];
        ensure(rated.iter().zip(most).all(agrees), "the copies' powers")
    }

    /// A glob is at least as large as its estimate, and as the best of a hundred seeds taken blindly.
    fn check_globs(&self, lifter @ Lifter { steps, output, .. }: Lifter) -> Result<()> {
        let (disc, position) = (globs::disc(), self.planted.position);
        let root = disc.root(position, steps.roots(&disc.cells, &[position], 1, output)?[0]);
        let peak = |root| -> Result<_> {
            Ok(Lifter { target: &disc, ..lifter }.peaks(&[root])?.take_highest(1)[0])
        };
        let finalists = [(Root { low: root.low ^ 1, ..root }, 0), peak(root)?];
        let estimate = steps.globs(&disc, Rect::around(position, 16), &finalists, output)?[1];
        let blindly = |lift: u32| {
            let seed = root.seed(lift * 31, 0).world_seed();
            Glob::around(self.rule.rule(), seed, position.offset(0, 5)).map(|glob| glob.size())
        };
        let size = estimate.glob(self.rule, root).map(|(glob, _)| glob.size());
        let sizes = [(0..100).filter_map(blindly).max(), Some(estimate.size), size];
        ensure(sizes.is_sorted(), "the globs")?;
        // Only 29 rotations of this root's best lift have the whole glob.
        let root = Root { x: -286_488, z: -429_209, low: 243_828 };
        let known =
            steps.globs(&disc, Rect::around(root.position(), 16), &[peak(root)?], output)?;
        ensure(self.rule != Java::VANILLA || known[0].size == 52, "the sizes of a known glob")
    }

    fn check_lifts(&self, lifter @ Lifter { host, steps, target, output }: Lifter) -> Result<()> {
        let ((least, rare), root, lift) = (&self.rare, self.best.root(), self.best.lift());
        let roots = [Root { low: root.low ^ 1, ..root }, root];
        for resolution in
            Resolution::all().filter(|resolution| resolution.passes * resolution.runs() <= 8)
        {
            let thresholds = roots.map(|root| Threshold { root, least: *least });
            let lifts = steps.lifts(target, &thresholds, resolution, output)?;
            let is_listed = |lift: &u32| {
                lifts[1].binary_search(&(lift % (resolution.runs() << COARSE_BITS))).is_ok()
            };
            let is_same = lifts == host.lifts(target, &thresholds, resolution, output)?;
            ensure(rare.iter().all(is_listed) && is_same, "the lifts")?;
        }
        let floor = Find { score: 0, ..self.best };
        let solved = lifter.solve(LiftTask { root, floor, least: 0 }, &[lift], true);
        ensure(
            solved == self.best
                || solved.beats(&self.best)
                    && target.draws_twice(self.rule, solved.position, solved.seed),
            "the best seeds",
        )?;
        let rows = sampled_rows(self.rule);
        let counts = |steps: &dyn Steps| -> Result<Vec<_>> {
            let peaks = steps.peaks(target, &roots, &rows, output)?;
            Ok(peaks.into_iter().map(|peak| peak >> LIFT_BITS).collect())
        };
        ensure(counts(steps)? == counts(host)?, "the peaks")
    }
}
