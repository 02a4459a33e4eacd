//! A server's world, and its salt.

use super::*;

#[test]
fn a_server_names_its_world() {
    for (properties, world) in [
        ("", "world"),
        ("level-name=\n", "world"),
        ("\u{feff}level-name=My World\r\nmotd=\\uD83D\\uDC38\r\n", "My World"),
        ("# C:\\users\\\nlevel-name = caf\\u00E9 \\uD83D\\uDC38\n!level-name=b", "café 🐸"),
        ("level-name=a\r  level-name: lo\\\r\n   ng\\=\nlevel-names=c", "long="),
        ("level-name worlds/é\nmotd=a\\\nlevel-name=b", "worlds/é"),
    ] {
        let spigot = format!("world-settings:\n  '{world}':\n    seed-slime: 5\n");
        let folder = server(properties, &spigot, world);
        let world = folder.path().join(world);
        for path in [folder.path(), &world, &world.join("level.dat")] {
            let save = WorldSave::read(path).unwrap();
            assert_eq!((save.seed, save.salt), (SEED, Some(5)), "{path:?}");
        }
    }
    let folder = server("level-name=gone", "", "world");
    refused(WorldSave::read(&folder), &["server.properties", "\"gone\""]);
}

#[test]
fn the_salt_is_what_the_server_takes() {
    let all = "  default: {seed-slime: 8}\n  world: {seed-slime: 7}\n  minecraft:overworld:\n    seed-slime: 6\n";
    for (version, worlds, salt) in [
        (12, "", None),
        (12, "  default:\n    verbose: false\n  world:\n", None),
        (12, "  default:\n    seed-slime: -12 # ours\n  other:\n    seed-slime: 3\n", Some(-12)),
        (12, "  \"world\": {seed-slime: 7}\n  default: {seed-slime: 8}\n  2024: {}\n", Some(7)),
        (12, all, Some(7)),
        (13, all, Some(6)),
        (12, "  default: {seed-slime: 8}\n  minecraft:overworld:\n    seed-slime: 6\n", Some(8)),
        (13, "  default: {seed-slime: 8}\n  world: {seed-slime: 7}\n", Some(8)),
        (12, "  default: &all\n    seed-slime: 9\n  world: *all\n", Some(9)),
        (12, "  world:\n    seed-slime: 1\n    seed-slime: 2\n", Some(2)),
        (12, "  world:\n    seed-slime: '42'\n", None),
        (12, "  world: {seed-slime: \"42\"}\n  default: {seed-slime: 8}\n", Some(8)),
        (12, "  default: {seed-slime: default}\n", None),
        (12, "  world: {seed-slime: 5000000000}\n", Some(705_032_704)),
        (12, "  world: {seed-slime: 4294967291}\n", Some(-5)),
        (12, "  world: {seed-slime: 18446744073709551611}\n", Some(-5)),
        (12, "  world: {seed-slime: 010}\n", Some(8)),
        (12, "  world: {seed-slime: 1_000}\n", Some(1000)),
        (12, "  world.seed-slime: 0x10\n", Some(16)),
    ] {
        let text =
            format!("\u{feff}# Spigot\nconfig-version: {version}\nworld-settings:\n{worlds}");
        let save = WorldSave::read(server("", &text.replace('\n', "\r\n"), "world")).unwrap();
        assert_eq!((save.salt, save.notes.len()), (salt, 0), "{text}");
    }
    assert_eq!(WorldSave::read(server("", "", "world")).unwrap().salt, None);
}

#[test]
fn a_loose_spigot_file_gives_the_salt_of_the_worlds_own_name() {
    let level = packed(nbt!({"Data": {"RandomSeed": SEED, "LevelName": "main"}}));
    let spigot = b"world-settings: {default: {seed-slime: 8}, main: {seed-slime: 7}}";
    let files = [("level.dat", &level[..]), ("spigot.yml", spigot), ("server.properties", b"")];
    let salts = [2, 3].map(|count| WorldSave::from_files(&files[..count]).unwrap().salt);
    assert_eq!(salts, [Some(7), Some(8)]);
}

#[test]
fn a_damaged_spigot_file_is_refused() {
    let doubled = |n: u32| format!("  w{}: &a{0} {{seed-slime: [*a{n}, *a{n}]}}\n", n + 1);
    let bomb =
        format!("world-settings:\n  w: &a0 {{}}\n{}", String::from_iter((0..60).map(doubled)));
    let deep = format!("a: {}", "[".repeat(100_000));
    let [part, long] = ["7.5", "123456789012345678901234567890"]
        .map(|salt| format!("world-settings: {{default: {{seed-slime: {salt}}}}}"));
    for text in ["world-settings: [", "words", &part, &long, &bomb, &deep, &"#".repeat(2 << 20)] {
        let folder = server("", text, "world");
        refused(WorldSave::read(&folder), &["spigot.yml"]);
    }
}
