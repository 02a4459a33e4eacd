//! Whole servers and instances, as folders and in archives.

use super::*;

#[track_caller]
fn gives(files: &Files, seed: i64, salt: Option<i64>) {
    for save in every_way(files) {
        assert_eq!(save.map(|save| (save.seed, save.salt)).unwrap(), (seed, salt));
    }
}

#[track_caller]
fn is_refused(files: &Files, words: &[&str]) {
    every_way(files).into_iter().for_each(|save| refused(save, words));
}

fn seeded(seed: i64) -> Vec<u8> {
    packed(nbt!({"Data": {"RandomSeed": seed}}))
}

const SALT_7: &[u8] = b"world-settings: {default: {seed-slime: 7}}";

#[test]
fn a_world_is_found_in_every_layout() {
    let ((level, settings), own, other) = (two_files(), &seeded(1)[..], &seeded(2)[..]);
    for place in ["Home/", "Home/dimensions/minecraft/overworld/"] {
        gives(
            &[("Home/level.dat", &level), (&format!("{place}{SETTINGS}"), &settings)],
            SEED,
            None,
        );
    }
    let deep = format!("{}world/level.dat", "a folder/".repeat(20));
    gives(&[(&deep, own)], 1, None);
    gives(&[("PKMN/level.dat", own)], 1, None);
    assert_eq!(from_bytes(&mcworld(&[(r"C:\Users\a\world\level.dat", own)])).unwrap().seed, 1);
    let [nether, end] = [("w_nether/level.dat", other), ("w_the_end/level.dat", other)];
    gives(&[nether, ("w/level.dat", own), end], 1, None);
    gives(&[nether, ("w/level.dat", own), ("spigot.yml", SALT_7)], 1, Some(7));
    for game in ["minecraft", ".minecraft"] {
        let [world, copy, properties] =
            ["saves/Home/level.dat", "old/level.dat", "server.properties"]
                .map(|file| format!("instance/{game}/{file}"));
        gives(&[(&world, own), (&copy, other), (&properties, b"")], 1, None);
    }
    let server = [("s/server.properties", &b"level-name=main"[..]), ("s/spigot.yml", SALT_7)];
    let worlds = [("s/world/level.dat", other), ("s/main/level.dat", own)];
    gives(&[worlds, server].concat(), 1, Some(7));
    let moved = [
        ("s/bukkit.yml", &b"settings: {world-container: ./all}"[..]),
        ("s/all/main/level.dat", own),
    ];
    gives(&[server, moved].concat(), 1, Some(7));
}

#[test]
fn several_worlds_are_listed_by_paths_that_open_them() {
    let (folder, worlds) = (tempdir().unwrap(), [seeded(1), seeded(2)]);
    let files = [("saves/a/level.dat", &worlds[0][..]), ("saves/a_nether/level.dat", &worlds[1])];
    is_refused(&files, &["2 worlds"]);
    for archive in [mcworld(&files), gzipped(&tarred(&files))] {
        let path = write(&folder, "backup", archive);
        let message = WorldSave::read(&path).unwrap_err().to_string();
        let saves = message.lines().skip(1).map(|line| WorldSave::read(line.trim()).unwrap());
        let found: Vec<_> = saves.map(|save| (save.seed, save.root, save.folder)).collect();
        assert_eq!(found, [1, 2].map(|seed| (seed, Some(path.clone()), None)));
        refused(WorldSave::read(path.join("saves/b")), &["no level.dat"]);
    }
    let odd = mcworld(&[("\x1b[2J/level.dat", &worlds[0]), ("b\\level.dat", &worlds[1])]);
    refused(from_bytes(&odd), &["2 worlds", "%1B[2J"]);
}

#[test]
fn any_part_of_a_server_leads_to_all_of_it() {
    let spigot = "config-version: 12\nworld-settings: {my: {world: {seed-slime: 5}}}";
    let folder = server("level-name=my.world", spigot, "my.world");
    let world = folder.path().join("my.world");
    let nether = write(&folder, "my.world_nether/level.dat", seeded(SEED));
    let overworld = world.join("dimensions/minecraft/overworld");
    write(&folder, &format!("my.world/dimensions/minecraft/overworld/{SETTINGS}"), two_files().1);
    for path in [folder.path(), &world, &overworld, &nether, nether.parent().unwrap()] {
        let save = WorldSave::read(path).unwrap();
        assert_eq!((save.salt, save.root.as_deref()), (Some(5), Some(folder.path())), "{path:?}");
        assert_eq!(save.folder.as_ref(), Some(&world));
    }
    let other = format!("my.world/dimensions/minecraft/the_end/{SETTINGS}");
    refused(WorldSave::read(write(&folder, &other, two_files().1)), &["not the overworld"]);
    #[cfg(unix)]
    {
        let elsewhere = tempdir().unwrap();
        std::os::unix::fs::symlink(&world, elsewhere.path().join("link")).unwrap();
        assert_eq!(WorldSave::read(elsewhere.path().join("link")).unwrap().salt, Some(5));
    }
}

#[test]
fn a_bedrock_server_sets_the_simulation_distance() {
    let level = bedrock(&[]);
    let with = |properties: &'static [u8]| {
        [("server.properties", properties), ("worlds/Bedrock level/level.dat", &level[..])]
    };
    for (properties, distance) in [
        (&b"level-name=Bedrock level\r\ntick-distance=8\r\n"[..], 8),
        (b"level-name=Bedrock level", 4),
    ] {
        for save in every_way(&with(properties)) {
            assert_eq!(save.unwrap().simulation_distance, Some(distance));
        }
    }
    is_refused(&with(b"level-name=Bedrock level\ntick-distance=far"), &["tick-distance"]);
    let folder = tempdir().unwrap();
    let files = with(b"tick-distance=8").map(|(name, bytes)| write(&folder, name, bytes));
    assert_eq!(WorldSave::read(&files[1]).unwrap().simulation_distance, Some(8));
}

#[test]
fn slime_chunks_that_do_not_follow_from_the_seed_are_refused() {
    let level = seeded(1);
    let world = [("server.properties", &b""[..]), ("world/level.dat", &level)];
    let all = |is_on| format!("entities: {{spawning: {{all-chunks-are-slime-chunks: {is_on}}}}}");
    let (on, off, unclear) = (all("true"), all("false"), all("maybe"));
    let (defaults, own) = ("config/paper-world-defaults.yml", "world/paper-world.yml");
    let old = ("paper.yml", "world-settings: {default: {all-chunks-are-slime-chunks: true}}");
    for (files, cause) in [
        (&[("config/leaf-global.yml", "misc: {secure-seed: {enabled: true}}")][..], "secure-seed"),
        (&[("config/leaf-global.yml", "misc: {secure-seed: {enabled: false}}")], ""),
        (&[(defaults, &on)], "any chunk will do"),
        (&[(defaults, &on), (own, "_version: 31")], "paper-world-defaults.yml"),
        (&[(defaults, &on), (own, &off)], ""),
        (&[(defaults, &off), (own, &on)], "paper-world.yml"),
        (&[("world/dimensions/minecraft/overworld/paper-world.yml", &on)], "any chunk will do"),
        (&[(defaults, &unclear)], "neither true nor false"),
        (&[old], "paper.yml"),
        (&[old, (defaults, &off)], ""),
    ] {
        let files = files.iter().map(|&(name, text)| (name, text.as_bytes()));
        let files: Vec<_> = files.chain(world).collect();
        if cause.is_empty() { gives(&files, 1, None) } else { is_refused(&files, &[cause]) }
    }
    let secure = nbt!({"Data": {"WorldGenSettings": {"seed": SEED, "feature_seed": "[1]"}}});
    refused(from_bytes(&packed(secure)), &["secure seed"]);
}

#[test]
fn a_server_file_that_cannot_be_read_is_refused() {
    for name in [
        "server.properties",
        "bukkit.yml",
        "spigot.yml",
        "paper.yml",
        "config/paper-world-defaults.yml",
        "config/leaf-global.yml",
        "world/paper-world.yml",
    ] {
        let folder = server("", "", "world");
        let file = write(&folder, name, "a: [\\uZZZZ");
        let is_named = || {
            for path in [folder.path(), &folder.path().join("world")] {
                refused(WorldSave::read(path), &[file.file_name().unwrap().to_str().unwrap()]);
            }
        };
        is_named();
        fs::remove_file(&file).unwrap();
        fs::create_dir(&file).unwrap();
        is_named();
        #[cfg(unix)]
        {
            fs::remove_dir(&file).unwrap();
            std::os::unix::fs::symlink("gone", &file).unwrap();
            is_named();
        }
    }
}

#[test]
fn a_tar_is_read_whole_or_refused() {
    let (level, filler) = (seeded(1), vec![0; 64 << 20]);
    let salt = |bytes: &[u8]| {
        WorldSave::from_reader("backup", Cursor::new(bytes.to_vec())).map(|s| s.salt)
    };
    let files = [("world/level.dat", &level[..]), ("spigot.yml", SALT_7)];
    let (tar, packed) = (tarred(&files), gzipped(&tarred(&files)));
    for cut in (1..tar.len()).step_by(64).chain([1024]) {
        refused(salt(&tar[..cut]), &["backup"]);
    }
    survives_damage(&packed, <[u8]>::to_vec);
    let mut altered = packed.clone();
    altered[packed.len() - 8] ^= 1;
    refused(salt(&altered), &["damaged"]);
    // Padded, packed in two pieces, and after a large file.
    for bytes in [
        [&packed[..], &[0; 512]].concat(),
        [gzipped(&tar[..1024]), gzipped(&tar[1024..])].concat(),
        tarred(&[("world/datapacks/a.zip", &filler[..]), files[0], files[1]]),
    ] {
        assert_eq!(salt(&bytes).unwrap(), Some(7));
    }
    refused(salt(&tarred(&[(&"a".repeat(2 << 20), b"")])), &["over 1 MiB"]);
}

#[test]
fn a_folder_is_read_from_just_its_files() {
    let (one, two) = (seeded(1), seeded(2));
    let backup = tarred(&[("a/level.dat", &one[..]), ("b/level.dat", &two)]);
    let files = [
        ("server/world/level.dat", &one[..]),
        ("server/spigot.yml", SALT_7),
        ("backup.tar", &backup),
    ];
    let read = |path| {
        let files = files.map(|(name, bytes)| (name.to_owned(), Cursor::new(bytes.to_vec())));
        WorldSave::among(path, files.into()).map(|save| (save.seed, save.salt))
    };
    assert_eq!(read("server").unwrap(), (1, Some(7)));
    assert_eq!(read("backup.tar/b").unwrap(), (2, None));
    refused(
        read("backup.tar"),
        &["2 worlds", &format!("backup.tar{}a", std::path::MAIN_SEPARATOR)],
    );
    assert!(WorldSave::needs("server/spigot.yml") && !WorldSave::needs("server/logs/latest.log"));
}

#[test]
fn the_list_of_files_is_bounded_by_its_size() {
    let read = |folder: &str| {
        let region = |x| (format!("w/{folder}/region/r.{x}.0.mca"), Cursor::new(Vec::new()));
        let level = ("w/level.dat".to_owned(), Cursor::new(seeded(1)));
        WorldSave::among("w", (0..50_000).map(region).chain([level]).collect())
    };
    assert_eq!(read("DIM1").unwrap().seed, 1);
    refused(read(&"a".repeat(4000)), &["too many files"]);
}
