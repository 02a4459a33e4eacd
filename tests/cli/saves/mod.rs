//! Saved worlds and servers, read through the library.

mod backups;
mod bedrock;
mod java;
mod salts;

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use fastnbt::{IntArray, Value, nbt};
use flate2::Compression;
use flate2::write::DeflateEncoder;
use rawzip::{CompressionMethod, ZipArchiveWriter};
use slimefind::formats::Terrain;
use slimefind::game::GameVersion;
use slimefind::{BlockPos, Error, Result, WorldSave};
use tempfile::{TempDir, tempdir};

use crate::region_files::{gzipped, packed, tarred};

const SEED: i64 = -7_704_947_424_039_917_939;
const SETTINGS: &str = "data/minecraft/world_gen_settings.dat";

fn write(folder: &TempDir, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, bytes).unwrap();
    path
}

fn from_bytes(bytes: &[u8]) -> Result<WorldSave> {
    WorldSave::from_files(&[("level.dat", bytes)])
}

/// What is read at `path`, but for where it lies.
fn facts(path: &Path) -> WorldSave {
    let mut save = WorldSave::read(path).unwrap();
    assert!(save.root.take().is_some_and(|root| path.starts_with(root)));
    save.folder = None;
    save
}

/// A Java world with these tags beside its seed.
fn with(mut data: Value) -> WorldSave {
    let Value::Compound(tags) = &mut data else { unreachable!() };
    tags.insert("RandomSeed".into(), Value::Long(SEED));
    from_bytes(&packed(nbt!({"Data": data}))).unwrap()
}

fn settings(generator: Value) -> Value {
    nbt!({"seed": SEED, "dimensions": {"minecraft:overworld": {"generator": generator}}})
}

fn noise(settings: &str) -> Value {
    let source = nbt!({"type": "minecraft:multi_noise", "preset": "minecraft:overworld"});
    nbt!({"type": "minecraft:noise", "settings": settings, "biome_source": source})
}

/// The `level.dat` and `world_gen_settings.dat` of a Large Biomes world of 26.2.
fn two_files() -> (Vec<u8>, Vec<u8>) {
    let spawn =
        nbt!({"pos": IntArray::new(vec![208, 70, -240]), "dimension": "minecraft:overworld"});
    let level = nbt!({"LevelName": "New", "Version": {"Name": "26.2"}, "spawn": spawn});
    let settings = nbt!({"DataVersion": 4903, "data": settings(noise("minecraft:large_biomes"))});
    (packed(nbt!({"Data": level})), packed(settings))
}

fn server(properties: &str, spigot: &str, world: &str) -> TempDir {
    let folder = tempdir().unwrap();
    write(&folder, "server.properties", properties);
    write(&folder, "spigot.yml", spigot);
    write(&folder, &format!("{world}/level.dat"), packed(nbt!({"Data": {"RandomSeed": SEED}})));
    folder
}

#[track_caller]
fn refused<T: std::fmt::Debug>(result: Result<T>, words: &[&str]) {
    let Err(Error::Input(message) | Error::Refused(_, message)) = result else {
        panic!("{result:?}")
    };
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

#[track_caller]
fn unknown(terrain: Terrain, word: &str) {
    assert!(matches!(&terrain, Terrain::Unknown(why) if why.contains(word)), "{terrain:?}");
}

/// Every cut of a file is refused, and no changed byte causes a panic.
fn survives_damage(bytes: &[u8], pack: impl Fn(&[u8]) -> Vec<u8>) {
    for at in 0..bytes.len() {
        refused(from_bytes(&pack(&bytes[..at])), &["level.dat"]);
        for byte in [0, 9, 10, 127, 255] {
            let changed = [&bytes[..at], &[byte], &bytes[at + 1..]].concat();
            assert!(matches!(from_bytes(&pack(&changed)), Ok(_) | Err(Error::Input(_))));
        }
    }
}

/// One tag of Bedrock's.
fn tag(kind: u8, name: &str, payload: &[u8]) -> Vec<u8> {
    [&[kind], &(name.len() as u16).to_le_bytes()[..], name.as_bytes(), payload].concat()
}

fn int(name: &str, value: i32) -> Vec<u8> {
    tag(3, name, &value.to_le_bytes())
}

fn text(name: &str, value: &str) -> Vec<u8> {
    tag(8, name, &[&(value.len() as u16).to_le_bytes(), value.as_bytes()].concat())
}

fn opened_with(release: [i32; 3]) -> Vec<u8> {
    let items = release.map(i32::to_le_bytes).concat();
    tag(9, "lastOpenedWithVersion", &[&[3, 3, 0, 0, 0], &items[..]].concat())
}

/// An ordinary Bedrock `level.dat`, in which `changes` come last and so win.
fn bedrock(changes: &[u8]) -> Vec<u8> {
    let tags = [
        tag(4, "RandomSeed", &SEED.to_le_bytes()),
        text("LevelName", "Frogs 🐸"),
        text("BiomeOverride", ""),
        text("baseGameVersion", "*"),
        opened_with([1, 21, 72]),
        int("Generator", 1),
        int("SpawnX", -24),
        int("SpawnZ", 300),
        int("serverChunkTickRange", 6),
    ];
    let root = tag(10, "", &[&tags.concat(), changes, &[0]].concat());
    [&[10, 0, 0, 0], &(root.len() as u32).to_le_bytes(), &root[..]].concat()
}

fn zipped(method: CompressionMethod, files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = Vec::new();
    let mut archive = ZipArchiveWriter::new(&mut zip);
    for &(name, bytes) in files {
        let (mut entry, config) =
            archive.new_file(name).compression_method(method).start().unwrap();
        let packer: Box<dyn Write> = match method {
            CompressionMethod::STORE => Box::new(&mut entry),
            _ => Box::new(DeflateEncoder::new(&mut entry, Compression::fast())),
        };
        let mut writer = config.wrap(packer);
        writer.write_all(bytes).unwrap();
        let (packer, descriptor) = writer.finish().unwrap();
        drop(packer);
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    zip
}

fn mcworld(files: &[(&str, &[u8])]) -> Vec<u8> {
    zipped(CompressionMethod::DEFLATE, files)
}

type Files<'a> = [(&'a str, &'a [u8])];

/// What these files give as a folder and as each kind of archive, on disk and from memory.
fn every_way(files: &Files) -> Vec<Result<WorldSave>> {
    let (folder, tar) = (tempdir().unwrap(), tarred(files));
    for (name, bytes) in files {
        write(&folder, &format!("unpacked/{name}"), bytes);
    }
    let mut saves = vec![WorldSave::read(folder.path().join("unpacked"))];
    for archive in [mcworld(files), gzipped(&tar), tar] {
        saves.push(WorldSave::read(write(&folder, "backup", &archive)));
        saves.push(WorldSave::from_files(&[("backup", &archive)]));
    }
    saves
}
