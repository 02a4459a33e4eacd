//! The published records in `docs/records/`.

use std::collections::HashSet;
use std::fs;

use crate::common::{Folder, project, rows};
use slimefind::{Biomes, BlockPos, ChunkPos, Farm, Pattern, Ring, Rule};

const ISOLATED: &str = ".....\n.###.\n.###.\n.###.\n.....";

fn record(name: &str) -> String {
    fs::read_to_string(project("docs/records").join(name)).unwrap()
}

/// Checks `hensel`'s rows by the plain rule, and gives their seeds.
fn true_seeds(text: &str, pattern: &str) -> Vec<i64> {
    let seed_of = |row| {
        let [x, z, seed] = numbers(row)[..] else { panic!("{row}") };
        for (z, line) in (z as i32..).zip(pattern.lines()) {
            for (x, cell) in (x as i32..).zip(line.chars()) {
                assert_eq!(Rule::VANILLA.is_slime(seed, ChunkPos::new(x, z)), cell == '#', "{row}");
            }
        }
        seed
    };
    rows(text).into_iter().map(seed_of).collect()
}

#[test]
fn the_nearest_squares_are_true() {
    assert_eq!(true_seeds(&record("4x4.txt"), &"####\n".repeat(4)).len(), 27);
    assert_eq!(true_seeds(&record("isolated-3x3.txt"), ISOLATED).len(), 199);
}

#[test]
fn the_short_searches_give_their_records_again() {
    let folder = Folder::new();
    folder.write("pattern.txt", ISOLATED);
    for (name, job) in [
        ("4x4.txt", "--size 4 --radius 49"),
        ("isolated-3x3.txt", "--pattern pattern.txt --radius 2"),
    ] {
        assert_eq!(folder.ok(&format!("hensel {job} --backend cpu -o -")), record(name));
    }
}

#[test]
fn each_5x5_position_gives_back_its_seeds_and_glob_and_no_seed_has_two() {
    let (census, mut all) = (record("5x5-positions.csv"), Vec::new());
    for line in census.lines().skip(1) {
        let [x, z, count, least, glob] = numbers(line)[..] else { panic!("{line}") };
        let folder = Folder::new();
        let hits = folder.ok(&format!("hensel --size 5 --at {x} {z} --backend cpu -o -"));
        let seeds = true_seeds(&hits, &"#####\n".repeat(5));
        assert_eq!((seeds.len() as i64, seeds.iter().min()), (count, Some(&least)), "{line}");
        folder.write("hits.txt", hits);
        let globs = folder.ok("refine hits.txt - --glob");
        let largest = rows(&globs).into_iter().map(first_numbers).max();
        assert_eq!(largest, Some([glob as i32]), "{line}");
        all.extend(seeds);
    }
    assert_eq!((all.len(), HashSet::<&i64>::from_iter(&all).len()), (90_331, 90_331));
}

#[test]
fn the_absent_rectangles_have_the_checkpoints_of_finished_searches() {
    for size in ["3x10", "4x8", "6x6", "7x4", "8x4", "10x3", "15x2"] {
        let (folder, results) = (Folder::new(), format!("{size}.txt"));
        for name in [&results, &format!("{results}.checkpoint.toml")] {
            folder.write(name, record(&format!("absent/{name}")));
        }
        let summary =
            folder.ok(&format!("hensel --size {size} --whole-world --backend cpu -o {results}"));
        assert!(summary.contains("Finished: no hits."), "{summary}");
        assert_eq!(folder.read(&results), record(&format!("absent/{results}")));
    }
}

fn first_numbers<const N: usize>(row: &str) -> [i32; N] {
    let mut numbers = row.split(',').map(|field| field.parse().unwrap());
    std::array::from_fn(|_| numbers.next().unwrap())
}

#[test]
fn bedrocks_largest_rectangles_are_two_of_13_chunks() {
    let (folder, mut largest) = (Folder::new(), Vec::new());
    for size in ["3x3", "4x4", "3x4", "4x3", "2x6", "6x2", "1x12", "12x1"] {
        let hits = record(&format!("bedrock/{size}.txt"));
        folder.write(size, &hits);
        // A false row would be left out.
        let grown = folder.ok(&format!("refine {size} -"));
        assert_eq!(rows(&grown).len(), rows(&hits).len(), "{size}");
        let large = rows(&grown).into_iter().filter(|row| first_numbers(row) > [12]);
        largest.extend(large.map(String::from));
    }
    largest.dedup();
    assert_eq!(
        largest,
        [
            "13,13,1,-1141142(-18258272),-1622920(-25966720),",
            "13,13,1,1743763(27900208),899707(14395312),"
        ]
    );
}

#[test]
fn bedrocks_largest_globs_are_two_of_24_chunks() {
    let found = record("bedrock/globs.txt");
    let found: Vec<[i32; 3]> = rows(&found).into_iter().map(first_numbers).collect();
    assert_eq!([found[0][2], found[1][2], found[2][2]], [24, 24, 23]);
    for [x, z, size] in found {
        let again = Folder::new().ok(&format!("largest --bedrock --at {x} {z} --backend cpu -o -"));
        assert_eq!(first_numbers(rows(&again)[0]), [x, z, size]);
    }
}

#[test]
fn bedrocks_farms_have_their_counts() {
    for distance in [4, 6, 12] {
        let farm = Farm::bedrock(None, -58, 24, distance).unwrap();
        let world = record(&format!("bedrock/farm-{distance}-world.txt"));
        assert_eq!(rows(&world).len(), 5);
        for [x, _, z, live] in rows(&world).into_iter().map(first_numbers) {
            assert_eq!(farm.site(BlockPos { x, z }).live, live as u32);
        }
        let near = format!("farm --bedrock --simulation-distance {distance} --within 10000 -o -");
        assert_eq!(Folder::new().ok(&near), record(&format!("bedrock/farm-{distance}-10000.txt")));
    }
}

fn numbers(row: &str) -> Vec<i64> {
    row.split(',').map(|field| field.trim().parse().unwrap()).collect()
}

#[test]
fn the_best_farms_have_their_scores_and_a_seed_that_loses_nothing() {
    let (page, mut farms) = (record("README.md").replace('−', "-"), 0);
    for line in page.lines().filter(|line| line.contains("(hunt/") && line.ends_with("` |")) {
        let parts: Vec<_> = line.split(['[', ']', '(', ')', '`']).collect();
        let [_, score, _, name, _, stand, _, typed, _] = parts[..] else { panic!("{line}") };
        let y_offset = if name.contains("level") { 0 } else { 24 };
        let ring =
            if name.contains("chunks") { Ring::CHUNKS } else { Ring::blocks(y_offset).unwrap() };
        let found: Vec<_> = rows(&record(name)).into_iter().map(numbers).collect();
        let block = |xz: &[i64]| BlockPos { x: xz[0] as i32, z: xz[1] as i32 };
        for row in &found {
            assert_eq!(i64::from(ring.count(Rule::VANILLA, row[5], block(&row[3..]))), row[2]);
        }
        let (seed, stand) = (typed.parse().unwrap(), block(&numbers(stand)));
        assert_eq!(score.replace(',', ""), found[0][2].to_string());
        assert_eq!(i64::from(ring.count(Rule::VANILLA, seed, stand)), found[0][2]);
        let biomes = Biomes::new(seed, "26.3".parse().unwrap(), false).unwrap();
        let farm = Farm::new(Rule::VANILLA, seed, -58, y_offset).unwrap().with_biomes(biomes);
        assert_eq!(farm.site(stand).live, farm.site(stand).slime, "{name}");
        farms += 1;
    }
    assert_eq!(farms, 9);
}

#[test]
fn ten_places_have_the_whole_creeper() {
    let creeper = fs::read_to_string(project("patterns/creeper.txt")).unwrap();
    let (creeper, found) = (creeper.parse::<Pattern>().unwrap(), record("hunt/creeper.txt"));
    let is_whole = |row: &Vec<i64>| {
        let at = ChunkPos::new(row[0] as i32, row[1] as i32);
        let is_whole = creeper.matches(Rule::VANILLA, row[5], at);
        assert_eq!(is_whole, row[2] == 64);
        is_whole
    };
    assert_eq!(rows(&found).into_iter().map(numbers).filter(is_whole).count(), 10);
}

/// The row that `largest` gives for the shape at a position.
fn largest_at(seed: i64, flag: &str, x: i64, z: i64) -> String {
    let found = Folder::new().ok(&format!("largest {seed} {flag} --at {x} {z} --backend cpu -o -"));
    rows(&found)[0].into()
}

#[test]
fn the_largest_globs_are_in_their_worlds_and_table() {
    let page = record("README.md").replace('−', "-");
    for (area, reach) in [("world", 30_000_000), ("10000", 10_000), ("1000", 1000)] {
        let name = format!("hunt/glob-{area}.txt");
        let found: Vec<_> = rows(&record(&name)).into_iter().map(numbers).collect();
        for (index, row) in found.iter().enumerate() {
            let [x, z, size, block_x, block_z, seed] = row[..] else { panic!("{row:?}") };
            assert_eq!(numbers(&largest_at(seed, "--glob", x, z))[..3], [x, z, size]);
            assert!(index > 0 || block_x.abs().max(block_z.abs()) <= reach);
            let line = format!("({name}) | {size} | ({x}, {z}) | {seed} |");
            assert_eq!(page.contains(&line), index == 0, "{line}");
        }
        assert!(!found.is_empty());
    }
}

#[test]
fn the_tallest_rectangles_are_in_their_worlds_and_table() {
    let (page, found) = (record("README.md").replace('−', "-"), record("rectangles.txt"));
    assert_eq!(rows(&found).len(), 9);
    for row in rows(&found) {
        let [x, z, _, width, height, .., seed] = numbers(row)[..] else { panic!("{row}") };
        assert_eq!(largest_at(seed, "--rect", x, z), row);
        assert!(page.contains(&format!("| {width}×{height} | ({x}, {z}) | {seed} |")), "{row}");
    }
}

#[test]
fn no_2x15_is_part_of_a_larger_rectangle() {
    let (folder, hits) = (Folder::new(), record("2x15.txt"));
    assert_eq!(true_seeds(&hits, &"##\n".repeat(15)).len(), 53);
    folder.write("hits.txt", hits);
    let grown = folder.ok("refine hits.txt -");
    assert_eq!(rows(&grown).into_iter().map(first_numbers).collect::<Vec<_>>(), [[30]; 53]);
}
