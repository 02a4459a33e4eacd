//! The published records in `docs/records/`.

#![cfg(feature = "cli")]

mod common;

use std::fs;

use common::{Folder, project, rows};
use slimefind::{ChunkPos, Pattern, Rule};

const ISOLATED: &str = ".....\n.###.\n.###.\n.###.\n.....";

fn record(name: &str) -> String {
    fs::read_to_string(project("docs/records").join(name)).unwrap()
}

#[test]
fn every_published_row_is_true() {
    let solid = |side| Pattern::solid(side, side).unwrap().to_string();
    for (name, pattern) in
        [("4x4.txt", solid(4)), ("5x5.txt", solid(5)), ("isolated-3x3.txt", ISOLATED.into())]
    {
        let text = record(name);
        assert!(!rows(&text).is_empty(), "{name}");
        for row in rows(&text) {
            let numbers: Vec<i64> = row.split(',').map(|field| field.parse().unwrap()).collect();
            let [x, z, seed] = numbers[..] else { panic!("{name}: {row}") };
            for (z, line) in (z as i32..).zip(pattern.lines()) {
                for (x, cell) in (x as i32..).zip(line.chars()) {
                    let is_slime = Rule::VANILLA.is_slime(seed, ChunkPos::new(x, z));
                    assert_eq!(is_slime, cell == '#', "{name}: {row}");
                }
            }
        }
    }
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
fn each_5x5_position_lists_all_its_seeds() {
    let (folder, text) = (Folder::new(), record("5x5.txt"));
    let position = |row: &str| row.rsplit_once(',').unwrap().0.replace(',', " ");
    for published in rows(&text).chunk_by(|a, b| position(a) == position(b)) {
        let at = position(published[0]);
        assert_eq!(
            rows(&folder.ok(&format!("hensel --size 5 --at {at} --backend cpu -o -"))),
            published
        );
    }
}

#[test]
fn the_6x6_checkpoint_is_that_of_a_finished_search() {
    let folder = Folder::new();
    for name in ["6x6.txt", "6x6.txt.checkpoint.toml"] {
        folder.write(name, record(name));
    }
    let summary = folder.ok("hensel --size 6 --whole-world --backend cpu -o 6x6.txt");
    assert!(summary.contains("Finished: no hits."), "{summary}");
    assert_eq!(folder.read("6x6.txt"), record("6x6.txt"));
}
