//! What players type and paste: nothing is skipped in silence, and little is refused.

use std::fs::File;

use crate::common::{Folder, Run, finish, rows};
use slimefind::search::{Margin, Observations};
use slimefind::{BlockPos, ChunkPos, Input, Observation, Place, Rule, Scale};

const TYPED: i64 = -20_240_607;
const LOW_BITS: i64 = TYPED & ((1 << 48) - 1);

fn chunks(slime: bool, count: usize) -> Vec<ChunkPos> {
    let all = (0..).map(|step| ChunkPos::new(step * 37 % 301 - 950, step * 11 % 197 + 700));
    all.filter(|&chunk| Rule::VANILLA.is_slime(TYPED, chunk) == slime).take(count).collect()
}

fn with_stdin(folder: &Folder, arguments: &str, file: &str) -> Run {
    finish(folder.command(arguments).stdin(File::open(folder.path(file)).unwrap()))
}

type Seen = Vec<(i32, i32, bool)>;

/// The observations and the notes, or the error.
fn observed(text: &str, scale: Scale) -> Result<(Seen, String), String> {
    let mut notes = String::new();
    let read =
        Observations::read_from(Input::new("seen", text.as_bytes()), scale, |note| notes += note);
    let seen = read.map_err(|error| error.to_string())?.seen;
    Ok((seen.iter().map(|seen| (seen.chunk.x, seen.chunk.z, seen.slime)).collect(), notes))
}

#[test]
fn the_games_lines_carry_their_own_scale() {
    let block = Some(BlockPos { x: -2, z: 35 });
    for (text, block, y) in [
        ("/execute in minecraft:overworld run tp @s -1.50 64.00 35.20 90.00 0.00", block, Some(64)),
        ("XYZ: -1.500 / -0.50000 / 35.200", block, Some(-1)),
        ("Block: -2 64 35", block, Some(64)),
        ("Block: -2 64 35 [14 0 3]", block, Some(64)),
        ("Targeted Block: -2, 64, 35", block, Some(64)),
        ("Chunk: -1 4 2 [31 2 in r.-1.0.mca]", None, None),
        ("Chunk: 14 0 3 in -1 4 2", block, Some(64)),
        ("The nearest minecraft:igloo is at [-2, ~, 35] (9 blocks away)", block, None),
        (
            "[12:01:02] [CHAT] The nearest #minecraft:is_ocean (minecraft:ocean) is at [-2, 64, 35] (9 blocks away)",
            block,
            Some(64),
        ),
        ("The nearest village is at block -2, (y?), 35 (9 blocks away)", block, None),
        ("/tp @s -2 ~ 35", block, None),
        ("/tp\u{A0}@s  -2 ~ 35", block, None),
        ("tp Steve99 -2 64 35", block, Some(64)),
        ("/teleport -2 64 35", block, Some(64)),
        ("Position: -2, 64, 35", block, Some(64)),
        ("Teleported Way to go to -1.50, 64.00, 35.50", block, Some(64)),
        ("X: -2 Y: 64 Z: 35", block, Some(64)),
        ("block (\u{2212}2, 35)", block, None),
        ("Chunk (-1,2)", None, None),
        ("cx-1 cz+2", None, None),
        ("chunk_z=2, chunk_x=-1", None, None),
    ] {
        for scale in [Scale::Chunks, Scale::Blocks] {
            let place = Place::parse(text, scale).unwrap_or_else(|error| panic!("{error}"));
            assert_eq!(
                (place.chunk, place.block, place.y),
                (ChunkPos::new(-1, 2), block, y),
                "{text}"
            );
            for (end, slime) in
                [("", true), (", no # dug", false), (" not slime", false), ("\tYES", true)]
            {
                let seen = observed(&format!("{text}{end}"), scale);
                assert_eq!(seen, Ok((vec![(-1, 2, slime)], String::new())), "{text}{end}");
            }
        }
    }
}

#[test]
fn other_pairs_follow_the_scale_that_is_given() {
    for text in [
        "-17,32",
        "-17 32",
        "(-17, 32)",
        "[-17; 32]",
        "X: -17 Z: 32",
        "z=32 x=-17",
        "{\"x\":-17,\"z\":32}\n{\"x\":-17,\"z\":32}",
        "-17.0 32.0",
    ] {
        for (scale, x, z) in [(Scale::Chunks, -17, 32), (Scale::Blocks, -2, 2)] {
            let line = text.lines().next().unwrap();
            assert_eq!(Place::parse(line, scale).unwrap().chunk, ChunkPos::new(x, z), "{text}");
            assert_eq!(observed(text, scale).unwrap().0[0], (x, z, true), "{text}");
        }
    }
    for (text, scale) in [
        ("z,x,slime\n2,-2,no", Scale::Chunks),
        ("chunkX,chunkZ,slime\n-2,2,no", Scale::Blocks),
        ("block_x;block_z;slime\n-17;32;no", Scale::Chunks),
        ("X,Y,Z,Slime\n-16.5,64,32,no", Scale::Chunks),
        ("-16.5 32.5 no", Scale::Blocks),
        ("-16.5,64,32,no", Scale::Blocks),
        ("# near: z, x\n# slime\n-2,2,no", Scale::Chunks),
    ] {
        assert_eq!(observed(text, scale), Ok((vec![(-2, 2, false)], String::new())), "{text}");
    }
}

#[test]
fn what_is_no_overworld_position_is_refused() {
    for (text, cause) in [
        ("/execute in minecraft:the_nether run tp @s 1.0 64.0 2.0 0.0 0.0", "the_nether"),
        ("/execute in minecraft:the_end run tp @s 1.0 64.0 2.0 0.0 0.0", "the_end"),
        ("The nearest minecraft:fortress is at [16, ~, -32] (9 blocks away)", "Nether"),
        ("The nearest end_city is at block 16, (y?), -32 (9 blocks away)", "End"),
        ("/tp @s ~5 64 ~", "not a position"),
        ("XYZ: -1,500 / 64,00000 / 35,200", "not a position"),
        ("XYZ: -1.5 / 64.0", "not a position"),
        ("1,234 567", "not a position"),
        ("302,(420)", "not a position"),
        ("X: 3 Y: 4", "not a position"),
        ("3 4 5", "three numbers"),
        ("(1.5, 2)", "whole number"),
        ("Block: 40000000 64 0", "outside the world"),
    ] {
        assert!(
            Place::parse(text, Scale::Chunks).unwrap_err().to_string().contains(cause),
            "{text}"
        );
        assert!(
            observed(&format!("1,2\n{text}"), Scale::Chunks).unwrap_err().contains("line 2"),
            "{text}"
        );
    }
    assert!(
        observed("/execute in minecraft:the_end run tp @s 1 6 2 0 0\n1,2", Scale::Chunks).is_err()
    );
    assert!(observed("160,-320,0", Scale::Blocks).unwrap_err().contains("may be x,y,z"));
}

#[test]
fn every_reader_quotes_what_it_skips() {
    let folder = Folder::new();
    for (command, text, skipped) in [
        ("crack -q in", "Seen in 2024\n1,2", "line 1: skipped \"Seen in 2024\""),
        ("crack in", "{\"slimeChunks\":[],\"version\":\"1.13\"}", "skipped \"version\""),
        ("refine in -", "\nMy finds\n7918,6680,12345", "line 2: skipped \"My finds\""),
        ("fft --seed-file in --at 0 0 -o -", "My finds\n5", "line 1: skipped \"My finds\""),
        ("fft --seed-file in --at 0 0 -o -", "987654321 16 32", "\"987654321,16,32\""),
    ] {
        folder.write("pattern.txt", "##");
        folder.write("in", text);
        let run = folder.run(command);
        assert!(run.stderr.contains(skipped), "{run:?}");
    }
}

#[test]
fn no_observation_is_lost_as_a_title_a_comment_or_a_key() {
    for (text, cause) in [
        ("by the base 3 -7\n1,2", "line 1: expected x,z"),
        ("{\"slimeChunks\":[],\"options\":{\"errorMargin\":1}}", "\"options.errorMargin\" is not"),
        ("{\"slime_chunks\":[[1,2],[3,4]]}", "\"slime_chunks\" is not"),
    ] {
        assert!(observed(text, Scale::Chunks).unwrap_err().contains(cause), "{text}");
    }
    for text in ["name,x,z,slime\n#1,3,-7,yes\ncave #2,4,5,no", "3,-7\n4;5;no", "3;-7\n4 5 no"] {
        let seen = observed(text, Scale::Chunks);
        assert_eq!(seen, Ok((vec![(3, -7, true), (4, 5, false)], String::new())), "{text}");
    }
    assert_eq!(observed("{\"x\":3,\"z\":-7}", Scale::Chunks).unwrap().0, [(3, -7, true)]);
}

#[test]
fn an_empty_verdict_is_slime_unless_another_row_says_yes() {
    let (seen, _) = observed("x,z,slime\n3,-7,\n4,5,no", Scale::Chunks).unwrap();
    assert_eq!(seen, [(3, -7, true), (4, 5, false)]);
    let error = observed("x,z,slime\n3,-7,yes\n4,5,", Scale::Chunks).unwrap_err();
    assert!(error.contains("line 3: some rows say yes"), "{error}");
}

#[test]
fn text_copied_from_a_chat_may_keep_its_fence() {
    let seen = observed("```csv\nx,z\n3,-7\n```\n", Scale::Chunks);
    assert_eq!(seen, Ok((vec![(3, -7, true)], String::new())));
    assert!(observed("3,-7\n```4,5```", Scale::Chunks).is_err());
    assert_eq!(observed("```json\n[[3, -7]]\n```", Scale::Chunks), seen);

    let folder = Folder::new();
    for (text, job) in [
        ("##\n#.\n", "world 1 --radius 50 -o - --pattern"),
        ("[\n  12345,\n  -77\n]\n", "cluster --radius 9 -o - --seed-file"),
    ] {
        folder.write("plain", text);
        folder.write("fenced", format!("\n```text\n{text}```\n").replace('\n', "\r\n"));
        assert_eq!(folder.ok(&format!("{job} fenced")), folder.ok(&format!("{job} plain")));
    }
}

#[test]
fn patterns_have_names_and_a_file_comes_first() {
    let folder = Folder::new();
    let heading = |pattern: &str| folder.ok(&format!("world 1 --at 0 0 -o - --pattern {pattern}"));
    let mut names = Vec::new();
    for file in std::fs::read_dir(crate::common::project("patterns")).unwrap() {
        let file = file.unwrap().path();
        let name = file.file_stem().unwrap().to_str().unwrap().to_owned();
        folder.write("copy", std::fs::read(&file).unwrap());
        for spelling in [name.clone(), format!("{name}.txt"), format!("patterns/{name}.txt")] {
            assert_eq!(heading(&spelling), heading("copy"), "{spelling}");
        }
        names.push(name);
    }
    names.sort();
    folder.refuses("hensel --pattern rign", &names.join(", "));
    folder.refuses("fft elsewhere/ring.txt", "no such file");

    folder.write("hits", "-4,-3,550986");
    assert_eq!(rows(&folder.ok("fft ring --seeds 550986 --radius 5 -o -")), ["-4,-3,550986"]);
    assert_eq!(rows(&folder.ok("refine --pattern ring hits -")).len(), 1);
    assert!(folder.ok("world 1 --at 0 0 -o -").contains("# Pattern: 3x3\n"));
    folder.write("ring", "1,0");
    assert!(heading("ring").contains("# Pattern: 2x1 #.\n"));
}

#[test]
fn crack_reads_mixed_lines_and_points_out_a_typed_seed() {
    let (folder, slime) = (Folder::new(), chunks(true, 20));
    let write = |name, spell: &dyn Fn(usize, ChunkPos, BlockPos) -> String| {
        let lines = slime
            .iter()
            .enumerate()
            .map(|(index, &chunk)| spell(index, chunk, chunk.corner()) + "\n");
        folder.write(name, String::from_iter(lines));
    };
    write("plain", &|_, chunk, _| format!("{},{}", chunk.x, chunk.z));
    write("blocks", &|_, _, BlockPos { x, z }| format!("{} {z}.5", x + 15));
    write("mixed", &|index, chunk, BlockPos { x, z }| match index % 4 {
        0 => format!("/execute in minecraft:overworld run tp @s {x}.00 11.00 {z}.70 93.15 20.40"),
        1 => format!("Chunk {chunk}"),
        2 => format!("X: {} Z: {}", chunk.x, chunk.z),
        _ => format!("{};{};yes", chunk.x, chunk.z),
    });
    let plain = folder.run("crack plain");
    assert!(plain.stderr.contains(&format!("{TYPED} (the row {LOW_BITS})")), "{plain:?}");
    assert_eq!(folder.ok("crack mixed"), plain.stdout);
    assert_eq!(with_stdin(&folder, "crack - --in-blocks", "blocks").stdout, plain.stdout);
    folder.refuses("crack blocks", "add --in-blocks");
}

#[test]
#[ignore = "slow"]
fn slow_a_margin_gives_the_seeds_of_every_way_to_leave_out_observations() {
    let seen = |slime, count| {
        chunks(slime, count).into_iter().map(move |chunk| Observation::new(chunk, slime))
    };
    let mut all = Observations::default();
    all.seen = seen(true, 19).chain(seen(false, 3)).collect();
    (all.seen[4].slime, all.seen[21].slime) = (false, true);
    all.margin = Margin { slime: 1, not_slime: 1 };
    let seeds = |cracked: slimefind::search::Cracked| cracked.fits.into_iter().map(|fit| fit.seed);
    let mut expected = std::collections::BTreeSet::new();
    let of_kind = |slime| all.seen.iter().filter(move |seen| seen.slime == slime);
    for (a, b) in of_kind(true).flat_map(|a| of_kind(false).map(move |b| (a, b))) {
        let rest: Vec<_> =
            all.seen.iter().filter(|&seen| seen != a && seen != b).copied().collect();
        expected.extend(seeds(slimefind::crack(Rule::VANILLA, &rest).unwrap()));
    }
    assert!(expected.contains(&LOW_BITS));
    assert!(seeds(all.crack(Rule::VANILLA, |_| {}).unwrap()).eq(expected));
}

#[test]
fn the_jsons_margins_are_kept_apart_and_bounded() {
    let (folder, slime, others) = (Folder::new(), chunks(true, 41), chunks(false, 12));
    let write = |seen: &[&[ChunkPos]], unseen: &[&[ChunkPos]], margins: (u32, u32)| {
        let points =
            |all: &[&[ChunkPos]]| Vec::from_iter(all.concat().iter().map(|at| [at.x, at.z]));
        let json = serde_json::json!({
            "slimeChunks": points(seen),
            "negative": {"slimeChunks": points(unseen)},
            "options": {"errorMarginSlimeChunks": margins.0, "errorMarginSlimeChunksNegative": margins.1},
        });
        folder.write("seen.json", json.to_string());
    };
    for (margins, fits) in [((2, 1), true), ((3, 20), true), ((3, 0), false), ((1, 2), false)] {
        write(&[&others[..1], &slime[1..], &others[1..2]], &[&slime[..1], &others[2..]], margins);
        let run = folder.run("crack seen.json");
        assert_eq!((run.code, run.stdout.contains(&LOW_BITS.to_string())), (0, fits), "{run:?}");
        let told = if fits {
            format!("fits: chunk {} is slime", others[0])
        } else {
            "error margin".into()
        };
        assert!(run.stderr.contains(&told), "{run:?}");
    }
    write(&[&slime], &[], (14, 0));
    folder.refuses("crack seen.json", "1000 solves");
    write(&[&slime], &[], (u32::MAX, 0));
    folder.refuses("crack seen.json", "too few");
}

#[test]
fn every_position_flag_takes_one_word_or_two() {
    let folder = Folder::new();
    folder.write("pattern.txt", "##");
    for command in [
        "world --center @ 12345 --radius 9 -o -",
        "world --center @ -5 --radius 9 -o -",
        "map --hit @ 12345",
        "-q map --area -150 220 @ 12345",
        "map --area @ -140,230 12345",
        "hensel --size 3 --at @ --limit 3 -o -",
        "hensel --start @ --radius 230 -o -",
        "fft --slime-at @ --radius 5 --limit 3 -o -",
        "check 12345 @",
    ] {
        let run = |position: &[&str]| {
            let (before, after) = command.split_once(" @").unwrap();
            finish(folder.command(before).args(position).args(after.split_whitespace()))
        };
        let expected = run(&["-144", "224"]);
        assert_eq!(expected.code, 0, "{command}: {expected:?}");
        for position in
            [&["-144,224"][..], &["-144,", "224"], &["-144 224"], &["XYZ: -2295.5 / 12.0 / 3592.5"]]
        {
            // `check` goes on to tell the biome of a height, or else the other reading.
            let start = |stdout: &str| {
                stdout
                    .split("The biome")
                    .flat_map(|text| text.split("\nThat takes"))
                    .next()
                    .map(String::from)
            };
            assert_eq!(
                start(&run(position).stdout),
                start(&expected.stdout),
                "{command} {position:?}"
            );
        }
    }
    assert!(
        folder.run("world --center 100 200 12345 --radius 0 -o -").stdout.contains("Seed: 12345")
    );
    folder.refuses("world 1 --center 100 --radius 5", "not a position");
}

#[test]
fn check_takes_a_height() {
    let folder = Folder::new();
    let level = folder.ok("check 12345 --in-blocks -1.5 35.2");
    for (y, verdict) in [(39.9, "Slimes spawn here."), (40.0, "y < 40"), (-64.0, "that low")] {
        let answer = folder.ok(&format!("check 12345 -1.5 {y} 35.2 --in-blocks"));
        assert!(answer.strip_prefix(&level).unwrap().contains(verdict), "{answer}");
    }
}

#[test]
fn a_dash_is_stdin() {
    let folder = Folder::new();
    folder.write("pattern.txt", "###\n#.#\n###");
    folder.write("seeds", "550986");
    folder.write("hits", "-4,-3,550986");
    for (command, file) in [
        ("world 550986 --pattern @ --radius 5 -o -", "pattern.txt"),
        ("fft @ --seeds 550986 --radius 5 -o -", "pattern.txt"),
        ("fft --seed-file @ --radius 5 -o -", "seeds"),
        ("refine --pattern pattern.txt @ -", "hits"),
        ("refine --pattern @ hits -", "pattern.txt"),
    ] {
        let expected = folder.ok(&command.replace('@', file));
        assert_eq!(rows(&expected).len(), 1);
        assert_eq!(with_stdin(&folder, &command.replace('@', "-"), file).stdout, expected);
    }
    for (command, file, cause) in [
        ("fft - --seed-file -", "pattern.txt", "only one input"),
        ("fft -", "hits", "stdin: line 1"),
        ("refine - hits", "hits", "overwrite the input"),
    ] {
        let run = with_stdin(&folder, command, file);
        assert!(run.code == 2 && run.stderr.contains(cause), "{run:?}");
    }
}
