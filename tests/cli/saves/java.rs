//! Java worlds: their files, kinds and versions.

use super::*;

#[test]
fn a_world_in_two_files_is_the_same_by_every_way_in() {
    let (level, settings) = two_files();
    let save = WorldSave::from_files(&[("level (1).dat", &level), ("b", &settings)]).unwrap();
    assert_eq!((save.name.as_deref(), save.seed, save.is_bedrock), (Some("New"), SEED, false));
    assert_eq!((save.version, &save.terrain), ("26.2".parse().ok(), &Terrain::LargeBiomes));
    assert_eq!((save.spawn, save.salt), (Some(BlockPos { x: 208, z: -240 }), None));
    assert!(save.notes.is_empty());
    assert_eq!(WorldSave::from_files(&[("b", &settings), ("a", &level)]).unwrap(), save);
    for place in [SETTINGS.into(), format!("dimensions/minecraft/overworld/{SETTINGS}")] {
        let folder = tempdir().unwrap();
        let files = [write(&folder, "level.dat", &level), write(&folder, &place, &settings)];
        for path in [folder.path(), &files[0], &files[1]] {
            assert_eq!(facts(path), save, "{path:?}");
        }
    }
}

#[test]
fn a_missing_or_foreign_file_is_named() {
    let (level, settings) = two_files();
    refused(from_bytes(&level), &["level.dat: no seed", "Add world_gen_settings.dat"]);
    refused(WorldSave::from_files(&[]), &["level.dat"]);
    let other = packed(nbt!({"Data": {"RandomSeed": 1_i64}}));
    for second in [&level, &settings] {
        refused(WorldSave::from_files(&[("a", &other), ("b", second)]), &["a and b", "one world"]);
    }
    let alone = WorldSave::from_files(&[("world_gen_settings.dat", &settings)]).unwrap();
    assert_eq!((alone.seed, alone.spawn), (SEED, None));
    assert!(alone.version >= "26.1".parse().ok() && alone.notes[0].contains("level.dat"));
    refused(WorldSave::read(tempdir().unwrap()), &["level.dat"]);
    refused(WorldSave::read(Path::new("no such world")), &["no such world"]);
}

#[test]
fn every_world_type_is_told() {
    let named = |name: &str| with(nbt!({"generatorName": name})).terrain;
    assert_eq!([named("DEFAULT"), named("largeBiomes")], [Terrain::Ordinary, Terrain::LargeBiomes]);
    for (name, word) in [("flat", "flat"), ("amplified", "amplified"), ("BIOMESOP", "mod")] {
        unknown(named(name), word);
    }
    let of = |generator| with(nbt!({"WorldGenSettings": settings(generator)})).terrain;
    let source = |source| nbt!({"type": "noise", "settings": "overworld", "biome_source": source});
    assert_eq!(of(noise("minecraft:overworld")), Terrain::Ordinary);
    let layered = nbt!({"type": "minecraft:vanilla_layered", "large_biomes": 1_i8});
    assert_eq!(of(source(layered)), Terrain::LargeBiomes);
    for (generator, word) in [
        (noise("minecraft:amplified"), "amplified"),
        (noise("pack:overworld"), "data pack"),
        (nbt!({"type": "minecraft:flat", "settings": {}}), "flat"),
        (nbt!({"type": "minecraft:noise", "settings": {"sea_level": 63}}), "data pack"),
        (nbt!({"type": "minecraft:noise", "settings": "overworld", "seed": 1_i64}), "seed"),
        (source(nbt!({"type": "minecraft:fixed"})), "single-biome"),
        (source(nbt!({"type": "minecraft:multi_noise", "biomes": [{}]})), "data pack"),
    ] {
        unknown(of(generator), word);
    }
}

#[test]
fn a_version_that_is_no_known_release_is_estimated() {
    let of = |name: &str, id: i32| with(nbt!({"Version": {"Name": name}, "DataVersion": id}));
    assert_eq!(of("1.20.4", 3700).version, "1.20.4".parse().ok());
    for old in [with(nbt!({})), of("18w22a", 1497)] {
        assert!(!old.version.unwrap().has_known_biomes() && old.notes.is_empty());
    }
    let snapshot = of("23w31a", 3567);
    assert_eq!((snapshot.version, snapshot.terrain), ("1.20.2".parse().ok(), Terrain::Ordinary));
    unknown(of("22w11a", 3080).terrain, "22w11a");
    let future = of("40.1", 20_000);
    assert_eq!((future.version, future.seed), (Some(GameVersion::NEWEST), SEED));
    unknown(future.terrain, "40.1");
}

#[test]
fn only_a_spawn_in_the_overworld_counts() {
    let at = |x: i32| with(nbt!({"SpawnX": x, "SpawnZ": -3})).spawn;
    assert_eq!(at(-29_999_984), Some(BlockPos { x: -29_999_984, z: -3 }));
    assert_eq!([at(i32::MIN), at(29_999_984), with(nbt!({})).spawn], [None; 3]);
    for (pos, dimension) in [(vec![1, 2, 3], "minecraft:the_end"), (vec![1], "overworld")] {
        let spawn = nbt!({"pos": IntArray::new(pos), "dimension": dimension});
        assert_eq!(with(nbt!({"spawn": spawn})).spawn, None);
    }
}

#[test]
fn names_stay_text_and_mods_are_noted() {
    assert_eq!(with(nbt!({"LevelName": "é🐸\n\x1b[0m"})).name.unwrap(), "é🐸  [0m");
    let notes = |brand: &str| with(nbt!({"ServerBrands": [brand]})).notes;
    assert!(notes("Paper").is_empty() && notes("fabric")[0].contains("mods"));
}

#[test]
fn biomes_are_known_only_if_no_data_pack_touches_them() {
    let level = |pack: &str| {
        let packs = nbt!({"Enabled": ["vanilla", "file/bukkit", "paper", pack]});
        packed(nbt!({"Data": {"RandomSeed": SEED, "DataPacks": packs}}))
    };
    assert_eq!(from_bytes(&level("bundle")).unwrap().terrain, Terrain::Ordinary);
    unknown(from_bytes(&level("file/Hills")).unwrap().terrain, "Hills may change them");
    for (file, is_harmless) in [
        ("data/minecraft/recipe/slime_ball.json", true),
        ("data/minecraft/worldgen/structure/igloo.json", true),
        ("data/minecraft/dimension/the_end.json", true),
        ("data/minecraft/dimension/overworld.json", false),
        ("data/minecraft/worldgen/density_function/overworld/erosion.json", false),
        ("newer/data/minecraft/worldgen/biome/plains.json", false),
    ] {
        let (level, zip) = (level("file/Hills"), mcworld(&[("pack.mcmeta", b"{}"), (file, b"{}")]));
        let within = format!("datapacks/Hills/{file}");
        let loose = [("datapacks/Hills/pack.mcmeta", &b"{}"[..]), (&within, b"{}")];
        for pack in [&loose[..], &[("datapacks/Hills", &zip)]] {
            for save in every_way(&[&[("level.dat", &level[..])], pack].concat()) {
                match save.unwrap().terrain {
                    terrain if is_harmless => assert_eq!(terrain, Terrain::Ordinary),
                    terrain => unknown(terrain, "Hills has biomes"),
                }
            }
        }
    }
}

#[test]
fn damaged_tags_are_refused() {
    let in_root = |tag: &[u8]| [&[10, 0, 0], tag].concat();
    for (nbt, cause) in [
        (vec![], "too soon"),
        (vec![0; 65 << 20], "64 MiB"),
        ([10, 0, 0].repeat(200_000), "too deeply"),
        (in_root(&[&[9, 0, 0], &[9, 0, 0, 0, 1].repeat(200_000)[..]].concat()), "too deeply"),
        // An array of 16 GiB, a negative length, and a list of end tags.
        (in_root(&[12, 0, 0, 127, 255, 255, 255]), "too soon"),
        (in_root(&[9, 0, 0, 1, 255, 255, 255, 255]), "too soon"),
        (in_root(&[9, 0, 0, 0, 127, 255, 255, 255, 0]), "no known type"),
    ] {
        refused(from_bytes(&gzipped(&nbt)), &["level.dat: ", cause]);
    }
}

#[test]
fn no_damage_to_a_java_file_causes_a_panic() {
    let data = nbt!({"LevelName": "🐸", "WorldGenSettings": settings(noise("overworld"))});
    let nbt = fastnbt::to_bytes(&nbt!({"Data": data})).unwrap();
    survives_damage(&nbt, gzipped);
    survives_damage(&gzipped(&nbt), <[u8]>::to_vec);
}
