//! The GPU against the peers on the same card. `docs/benchmarks.md` has the figures.

mod common;

use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use common::{ISOLATED, around, figure, number_after, peer, report, slimefind, solid, time};
use slimefind::run::{Backend, Ending, Event};
use slimefind::{Area, ChunkPos, Goal, Job, Objective, Ring, Search, Seeds};

/// How long a peer that would not finish is left to run.
const PEER_SECONDS: f64 = 5.0;
const TO_THE_END: f64 = f64::INFINITY;

fn main() {
    if !slimefind::run::devices().iter().any(|device| device.usable && device.name == "cuda 0") {
        return println!("skipped: no usable GPU");
    }
    common::run(&[
        ("hensel", hensel),
        ("periodic", periodic),
        ("rows", rows),
        ("first", first),
        ("world", world),
        ("fft", fft),
        ("cluster", cluster),
        ("largest", largest),
        ("farm", farm),
        ("bedrock", bedrock),
        ("hunt", hunt),
        ("baseline", baseline),
        ("memory", memory),
    ]);
}

/// Positions a second over `area`, once the GPU has agreed with the CPU on `sample`.
fn rate(job: impl Fn(Area) -> slimefind::Result<Job>, sample: Area, area: Area) -> f64 {
    let count = |area, backend| Search::new(&job(area).unwrap()).backend(backend).count().unwrap();
    let hits = count(sample, Backend::Cuda).hits;
    assert!(hits > 0 && hits == count(sample, Backend::Cpu).hits);
    let summary = count(area, Backend::Cuda);
    summary.positions / summary.elapsed.as_secs_f64()
}

/// The rate that a peer last printed after `label`, times `unit`.
fn peer_rate(
    name: &'static str,
    arguments: &str,
    label: &str,
    unit: f64,
    folder: &Path,
) -> Option<(&'static str, f64)> {
    let rate = number_after(&time(&peer(name)?, arguments, folder, PEER_SECONDS).stdout, label);
    assert!(rate > 0.0, "{name} printed no rate");
    Some((name, rate * unit))
}

fn hensel(folder: &Path) {
    for (side, sample, radius, original) in [
        (4, around(0, 0, 100), 10_000, "original_hensel_4"),
        (5, around(51_069, 419_124, 100), 30_000, "original_hensel_5"),
    ] {
        let ours = rate(|area| Job::hensel(solid(side), area), sample, around(0, 0, radius));
        let own_folder = tempfile::tempdir_in(folder).unwrap();
        let theirs = peer_rate(original, "--radius 10000", "Rate:", 1.0, own_folder.path());
        report(&format!("{side}x{side}, radius {radius}"), "positions", ours, theirs);
    }
    let job = |area| Job::hensel(ISOLATED.parse().unwrap(), area);
    report(
        "isolated 3x3, radius 300",
        "positions",
        rate(job, around(0, 0, 5), around(0, 0, 300)),
        None,
    );
    let job = |area| Job::hensel(solid(2), area);
    report("2x2, radius 10", "positions", rate(job, around(9, 9, 0), around(0, 0, 10)), None);
}

/// A random thousandth of the whole world's units, which is what a shard is.
fn periodic(_: &Path) {
    for (side, shards) in [(5, 1000), (6, 50)] {
        let job = Job::hensel(solid(side), Area::whole_world()).unwrap().in_any_order();
        let job = job.with_shard(slimefind::Shard::new(0, shards).unwrap()).unwrap();
        // Listing confirms each hit by the plain rule.
        let summary = Search::new(&job)
            .backend(Backend::Cuda)
            .write_to(std::io::sink(), Default::default())
            .unwrap();
        assert_eq!(summary.ending, Ending::Complete);
        let name =
            format!("{side}x{side}, shard 0/{shards} of the whole world ({} hits)", summary.hits);
        report(&name, "positions", summary.positions / summary.elapsed.as_secs_f64(), None);
    }
}

/// Writing a common pattern's hits to a file, beside counting them.
fn rows(folder: &Path) {
    let folder = tempfile::tempdir_in(folder).unwrap();
    let [counted, written] = ["--count", "-o rows.txt"].map(|output| {
        let job = format!("hensel --size 4 --radius 3000 {output} --backend cuda");
        time(&slimefind(), &job, folder.path(), TO_THE_END)
    });
    assert!(counted.stdout.contains("6446976") && written.stdout.contains("6,446,976 hits"));
    figure("4x4, radius 3000, to a file", "s", written.seconds);
    figure(
        "4x4, radius 3000, to a file",
        "times as long as counting",
        written.seconds / counted.seconds,
    );
}

fn first(folder: &Path) {
    let run =
        time(&slimefind(), "hensel --size 5 --limit 1 -o - --backend cuda", folder, TO_THE_END);
    assert!(run.stdout.ends_with("142452,-75039,6521682750763\n"));
    figure("the nearest 5x5, as a process", "s", run.seconds);
}

fn world(folder: &Path) {
    let positions = Area::whole_world().positions() as f64;
    let theirs =
        peer_rate("original_world", "12345 --radius 300000 --size 3", "Rate:", 1e9, folder);
    for (seed, side, hits) in [(12345i64, 3, "20,961 hits"), (100_103_745_034_619, 4, "2 hits")] {
        let run = time(
            &slimefind(),
            &format!("world {seed} --size {side} --whole-world --backend cuda"),
            folder,
            TO_THE_END,
        );
        assert!(run.stdout.contains(hits));
        let name = format!("{side}x{side}, whole world, as a process");
        figure(&name, "s", run.seconds);
        report(&name, "positions", positions / run.seconds, theirs);
    }
    for (name, pattern) in [("isolated 3x3", ISOLATED), ("2x2", "##\n##")] {
        let job = |area| Job::world(12345, pattern.parse().unwrap(), area);
        report(
            &format!("{name}, whole world"),
            "positions",
            rate(job, around(0, 0, 50_000), Area::whole_world()),
            None,
        );
    }
}

fn fft(folder: &Path) {
    let tile = Area::between(ChunkPos::new(-2048, -2048), ChunkPos::new(2047, 2047)).unwrap();
    let job = |area| {
        let seeds = if area == tile { Seeds::range(0, 19_999) } else { Seeds::range(12345, 12345) };
        Job::fft(ISOLATED.parse().unwrap(), seeds?, area, None)
    };
    let ours = rate(job, around(7000, 7000, 2000), tile);
    std::fs::write(folder.join("pattern.txt"), ISOLATED).unwrap();
    report(
        "isolated 3x3, 20,000 seeds",
        "positions",
        ours,
        peer_rate("original_fft", "pattern.txt", "%]", tile.positions() as f64, folder),
    );
}

fn cluster(folder: &Path) {
    let job = |area| Job::cluster(12345, Goal::AtLeast(45), Ring::CHUNKS, area);
    let theirs = peer_rate(
        "cuda_slime_finder",
        "12345 -500000 -500000 1000000 1000000",
        "rate=",
        1.0,
        folder,
    );
    report(
        "threshold 45, radius 500000",
        "centres",
        rate(job, around(0, 0, 20_000), around(0, 0, 500_000)),
        theirs,
    );
    let run = time(&slimefind(), "cluster 12345 --whole-world --backend cuda", folder, TO_THE_END);
    assert!(run.stdout.contains("10 hits"));
    let name = "top 10, whole world, as a process";
    figure(name, "s", run.seconds);
    figure(name, "MiB", run.mebibytes as f64);
    report(name, "centres", Area::whole_world().positions() as f64 / run.seconds, theirs);
}

fn largest(folder: &Path) {
    for job in ["12345 --glob", "12345 --rect", "--bedrock --glob", "--bedrock --rect"] {
        let run = |more: &str| {
            time(&slimefind(), &format!("largest {job} {more} -o -"), folder, TO_THE_END)
        };
        let on = |backend| run(&format!("--area -300000 0 300000 999 --backend {backend}")).stdout;
        assert_eq!(on("cuda"), on("cpu"));
        let whole = run("--whole-world --backend cuda");
        figure(&format!("{job}, whole world, as a process"), "s", whole.seconds);
        figure(&format!("{job}, whole world, as a process"), "MiB", whole.mebibytes as f64);
    }
}

fn farm(folder: &Path) {
    common::farm("cuda", "--within 100000", "--radius 6250", folder);
    common::farm("cuda", "--whole-world", "--whole-world", folder);
}

fn bedrock(folder: &Path) {
    for (job, sample) in
        [("world --size 3", "--center 5634 -26046"), ("cluster --top 1", "--center 0 0")]
    {
        let run = |more: String| {
            time(&slimefind(), &format!("{job} --bedrock -o - {more}"), folder, TO_THE_END)
        };
        let on = |backend| run(format!("{sample} --radius 3000 --backend {backend}")).stdout;
        let sampled = on("cuda");
        assert!(sampled == on("cpu"));
        assert!(sampled.lines().any(|line| !line.starts_with('#')));
        let whole = run("--whole-world --backend cuda".into());
        figure(&format!("{job}, whole world, as a process"), "s", whole.seconds);
        figure(&format!("{job}, whole world, as a process"), "MiB", whole.mebibytes as f64);
    }
}

/// The time to a score that others have reached. The plain rule confirms each row.
fn hunt(_: &Path) {
    let job = Job::exact_hunt(Objective::Ring(Ring::CHUNKS), around(325, -533, 0), 1).unwrap();
    let [ours, on_cpu] = [Backend::Cuda, Backend::Cpu]
        .map(|backend| Search::new(&job).backend(backend).count().unwrap());
    assert_eq!(ours.best, on_cpu.best);
    figure("one position, exact", "s", ours.elapsed.as_secs_f64());

    let (blocks, world, near) =
        (|y| Objective::Ring(Ring::blocks(y).unwrap()), Area::whole_world(), around(0, 0, 1000));
    for (objective, area, wanted, unit) in [
        (blocks(24), world, 20_505, "blocks at y offset 24"),
        (blocks(0), world, 19_649, "blocks"),
        (Objective::Ring(Ring::CHUNKS), near, 67, "chunks"),
        (blocks(0), near, 17_083, "blocks"),
        (Objective::Glob, world, 53, "chunks in a glob"),
    ] {
        let (job, is_reached) = (Job::hunt(objective, area, 1).unwrap(), AtomicBool::new(false));
        let watch = |event: Event| {
            if matches!(event, Event::Best(hit) if hit.score >= wanted) {
                is_reached.store(true, Ordering::Relaxed);
            }
        };
        let search = Search::new(&job).backend(Backend::Cuda).time_limit(Duration::from_secs(150));
        let summary = search.stop_on(&is_reached).observe(watch).count().unwrap();
        assert!(summary.best[0].score >= wanted, "{wanted} was not reached");
        figure(&format!("{wanted} {unit}, {area}"), "s", summary.elapsed.as_secs_f64());
    }
}

/// Whole processes beside those of another build, which must print the same.
fn baseline(folder: &Path) {
    let Some(baseline) = peer("slimefind") else { return };
    std::fs::write(folder.join("pattern.txt"), ISOLATED).unwrap();
    for job in [
        "hensel --size 4 --radius 10000 --count",
        "hensel --size 4 --radius 3000 -o -",
        "hensel --size 5 --radius 30000 --count",
        "hensel --size 5 --whole-world --shard 0/100 -o -",
        "hensel --size 5 --whole-world --shard 0/2000 -o -",
        "hensel --size 6 --whole-world --shard 0/20 -o -",
        "hensel --size 6 --whole-world -o -",
        "hensel --size 2 --radius 10 --count",
        "hensel --size 1x16 --area 0 -300000 0 300000 -o -",
        "hensel --pattern pattern.txt --radius 300 --count",
        "world 12345 --size 3 --whole-world -o -",
        "world --bedrock --size 3 --whole-world -o -",
        "cluster --seeds 1..10000000 --radius 100 -o -",
        "cluster 12345 --whole-world -o -",
        "fft pattern.txt --seeds 0..39999 --area -2048 -2048 2047 2047 -o -",
    ] {
        let [ours, theirs] = [&slimefind(), &baseline]
            .map(|program| time(program, &format!("{job} --backend cuda"), folder, TO_THE_END));
        assert_eq!(ours.stdout, theirs.stdout);
        figure(job, "s", ours.seconds);
        figure(job, "s by the baseline", theirs.seconds);
        figure(job, "times as fast", theirs.seconds / ours.seconds);
    }
}

/// The peaks of jobs that fill every buffer, beside that of one that fills none.
fn memory(folder: &Path) {
    std::fs::write(folder.join("pattern.txt"), "#.").unwrap();
    for job in [
        "world 1 --size 4 --at 0 0 --count",
        "hensel --size 2 --limit 20000000 -o a.txt",
        "hensel --size 3 --limit 20000000 -o b.txt",
        "world 1 --size 1 --limit 20000000 -o c.txt",
        "fft --seeds 0..99 --count",
        "cluster 1 --min 20 --count",
        "hunt --radius 10000 --in-blocks --seconds 20 -o e.txt",
        "world --bedrock --size 2 --limit 20000000 --whole-world -o d.txt",
    ] {
        let is_done = AtomicBool::new(false);
        let (run, card) = std::thread::scope(|scope| {
            let card = scope.spawn(|| {
                std::iter::repeat_with(card_mebibytes)
                    .take_while(|_| !is_done.load(Ordering::Relaxed))
                    .max()
            });
            let run = time(&slimefind(), &format!("{job} --backend cuda"), folder, TO_THE_END);
            is_done.store(true, Ordering::Relaxed);
            (run, card.join().unwrap().unwrap_or(0))
        });
        figure(job, "MiB on the host", run.mebibytes as f64);
        figure(job, "MiB on the card", card as f64);
    }
}

fn card_mebibytes() -> u64 {
    std::thread::sleep(Duration::from_millis(20));
    let output = Command::new("nvidia-smi")
        .args(["--id=0", "--query-gpu=memory.used", "--format=csv,noheader,nounits"])
        .output();
    String::from_utf8_lossy(&output.unwrap().stdout).trim().parse().unwrap()
}
