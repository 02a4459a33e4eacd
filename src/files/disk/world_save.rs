//! The seed of a saved world.

use std::io::Read;
use std::path::Path;

use fastnbt::stream::{Parser, Value};
use flate2::read::GzDecoder;

use super::paths;
use crate::error::{Error, Result};

/// Heavily modded worlds keep a few megabytes here.
const MAX_UNPACKED: u64 = 64 << 20;
/// Where a world's folder may keep the seed, newest layout first.
const PLACES: [&str; 3] = [
    "data/minecraft/world_gen_settings.dat",
    "dimensions/minecraft/overworld/data/minecraft/world_gen_settings.dat",
    "level.dat",
];

/// The tags that may hold it, from below the root.
const TAGS: [&[&str]; 3] =
    [&["data", "seed"], &["Data", "WorldGenSettings", "seed"], &["Data", "RandomSeed"]];
/// The game's own limit on nesting.
const MAX_DEPTH: usize = 512;

/// Reads the seed of a Java Edition world from its folder, its `level.dat` or its
/// `world_gen_settings.dat`. Nothing is written.
pub fn seed_of_save(path: impl AsRef<Path>) -> Result<i64> {
    let path = path.as_ref();
    let (folder, own) = if path.is_dir() {
        (path, None)
    } else {
        (path.parent().unwrap_or(path), Some(path.to_owned()))
    };
    // A level.dat from 26.1 on has no seed, but the folder around it has.
    let others = PLACES.iter().map(|place| folder.join(place)).filter(|file| file.is_file());
    for file in
        own.into_iter().chain(others.filter(|_| path.is_dir() || path.ends_with("level.dat")))
    {
        if let Some(seed) = seed_in(&file)? {
            return Ok(seed);
        }
    }
    Err(Error::in_file(
        path,
        "no seed is there. Give a world's own folder, the one with level.dat in it",
    ))
}

fn seed_in(path: &Path) -> Result<Option<i64>> {
    let fail = |cause: &dyn std::fmt::Display| Error::in_file(path, cause);
    let mut packed = Vec::new();
    paths::open(path)?.take(MAX_UNPACKED).read_to_end(&mut packed).map_err(|cause| fail(&cause))?;
    // Bedrock's file is not packed, and starts with a version and the length of the rest.
    if packed.get(4..8) == Some(&(packed.len() as u32).wrapping_sub(8).to_le_bytes()) {
        return Err(fail(&"this is a Bedrock world, and slimefind is for Java Edition only"));
    }
    let damaged = |cause: &dyn std::fmt::Display| {
        fail(&format!("this is not a Java Edition save, or is damaged: {cause}"))
    };
    let mut nbt = Vec::new();
    GzDecoder::new(&packed[..])
        .take(MAX_UNPACKED + 1)
        .read_to_end(&mut nbt)
        .map_err(|cause| damaged(&cause))?;
    if nbt.len() as u64 > MAX_UNPACKED {
        return Err(fail(&"the file unpacks to over 64 MiB, which no world's does"));
    }
    find_seed(&nbt).map_err(|cause| damaged(&cause))
}

fn find_seed(nbt: &[u8]) -> std::result::Result<Option<i64>, String> {
    let (mut parser, mut open, mut seeds) = (Parser::new(nbt), Vec::new(), [None; TAGS.len()]);
    loop {
        match parser.next().map_err(|cause| cause.to_string())? {
            Value::Compound(name) | Value::List(name, ..) => open.push(name.unwrap_or_default()),
            Value::CompoundEnd | Value::ListEnd => drop(open.pop()),
            Value::Long(Some(name), value) => {
                let is_here = |tag: &&[&str]| open.iter().skip(1).chain([&name]).eq(tag.iter());
                TAGS.iter().position(is_here).into_iter().for_each(|tag| seeds[tag] = Some(value));
            }
            _ => {}
        }
        match open.len() {
            0 => return Ok(seeds.into_iter().flatten().next()),
            MAX_DEPTH.. => return Err("its tags are nested too deeply".into()),
            _ => {}
        }
    }
}
