//! Bedrock worlds.

use super::*;

#[test]
fn a_bedrock_world_is_the_same_by_every_way_in() {
    let (folder, level) = (tempdir().unwrap(), bedrock(&[]));
    let save = from_bytes(&level).unwrap();
    assert_eq!((save.name.as_deref(), save.seed, save.is_bedrock), (Some("Frogs 🐸"), SEED, true));
    assert_eq!((save.version, &save.terrain), ("1.21".parse().ok(), &Terrain::Ordinary));
    assert_eq!(
        (save.spawn, save.simulation_distance),
        (Some(BlockPos { x: -24, z: 300 }), Some(6))
    );
    for bytes in [
        mcworld(&[("backup/level.dat", b"old"), ("level.dat", &level), ("db/CURRENT", b"1")]),
        mcworld(&[("Frogs/level.dat", &level), ("__MACOSX/Frogs/._level.dat", b"")]),
        zipped(CompressionMethod::STORE, &[("level.dat", &level)]),
    ] {
        assert_eq!(from_bytes(&bytes).unwrap(), save);
        assert_eq!(facts(&write(&folder, "Frogs.mcworld", bytes)), save);
    }
    for path in [&write(&folder, "level.dat", &level), folder.path()] {
        assert_eq!(facts(path), save);
    }
    refused(WorldSave::from_files(&[("a", &level), ("b", &two_files().1)]), &["one world"]);
    assert_eq!(from_bytes(&bedrock(&int("SpawnX", i32::MIN))).unwrap().spawn, None);
}

#[test]
fn bedrock_biomes_are_known_only_in_ordinary_worlds_from_1_18_on() {
    let of = |changes: &[u8]| from_bytes(&bedrock(changes)).unwrap().terrain;
    let early = |seed: i64| [opened_with([1, 18, 0]), tag(4, "RandomSeed", &seed.to_le_bytes())];
    let empty = [1, 2, 26, 1000].map(|times| text("BiomeOverride", &"minecraft:".repeat(times)));
    for changes in [early(7).concat(), text("baseGameVersion", "1.20")].into_iter().chain(empty) {
        assert_eq!(of(&changes), Terrain::Ordinary);
    }
    for (changes, word) in [
        (int("Generator", 0), "Old"),
        (int("Generator", 2), "flat"),
        (int("Generator", 5), "generator"),
        (text("BiomeOverride", "desert"), "single-biome"),
        (text("BiomeOverride", &("minecraft:".repeat(30) + "desert")), "single-biome"),
        (opened_with([1, 17, 40]), "before 1.18"),
        (text("baseGameVersion", "1.16.100"), "before 1.18"),
        (early(1 << 31).concat(), "sign"),
    ] {
        unknown(of(&changes), word);
    }
}

#[test]
fn a_bedrock_world_has_the_heights_and_biomes_of_its_release() {
    for (changes, like) in [
        (opened_with([1, 16, 221]), "1.16"),
        (opened_with([1, 19, 70]), "1.19"),
        (text("baseGameVersion", "1.17.40"), "1.17"),
        (opened_with([1, 26, 20]), "26.1"),
        (opened_with([1, 26, 30]), "26.3"),
    ] {
        assert_eq!(from_bytes(&bedrock(&changes)).unwrap().version, like.parse().ok());
    }
}

#[test]
fn a_bad_mcworld_is_refused() {
    let level = bedrock(&[]);
    let mut altered = zipped(CompressionMethod::STORE, &[("level.dat", &level)]);
    let seed = altered.windows(8).position(|bytes| bytes == SEED.to_le_bytes()).unwrap();
    altered[seed] ^= 1;
    for (bytes, cause) in [
        (mcworld(&[("level.dat", &[level.clone(), vec![0; 65 << 20]].concat())]), "64 MiB"),
        (mcworld(&[("manifest.json", b"{}")]), "no level.dat"),
        (mcworld(&[("a/level.dat", &level), ("b/level.dat", &level)]), "2 worlds"),
        (mcworld(&[("level.dat", &mcworld(&[("level.dat", &level)]))]), "damaged"),
        (zipped(CompressionMethod::ZSTD, &[("level.dat", &level)]), "deflate"),
        (altered, "damaged"),
    ] {
        refused(WorldSave::from_files(&[("a.mcworld", &bytes)]), &["a.mcworld", cause]);
    }
}

#[test]
fn no_damage_to_a_bedrock_file_causes_a_panic() {
    survives_damage(&bedrock(&[]), <[u8]>::to_vec);
    survives_damage(&mcworld(&[("level.dat", &bedrock(&[]))]), <[u8]>::to_vec);
}
