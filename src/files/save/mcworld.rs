//! A `.mcworld`: a zip of a Bedrock world's folder.

use std::error::Error;
use std::io::{Read, Seek};

use flate2::read::DeflateDecoder;
use rawzip::{CompressionMethod, RECOMMENDED_BUFFER_SIZE, ZipArchive};

/// How a zip begins.
pub(super) const MAGIC: &[u8] = b"PK";

/// The first `limit` bytes of the world's `level.dat`. Nothing else is unpacked, so the world may
/// be of any size.
pub(super) fn level(zip: impl Read + Seek, limit: u64) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
    let archive = ZipArchive::from_seekable(zip, &mut buffer)?;
    let mut entries = archive.entries(&mut buffer);
    let (mut found, mut least_depth, mut is_alone) = (None, usize::MAX, true);
    while let Some(entry) = entries.next_entry()? {
        let path = entry.file_path();
        // The game puts it at the root. A player who zips the folder puts it further down.
        let mut steps = path.as_ref().rsplit(|byte| b"/\\".contains(byte));
        if steps.next() != Some(b"level.dat") {
            continue;
        }
        let depth = steps.count();
        if depth <= least_depth {
            found = Some((entry.wayfinder(), entry.compression_method()));
            (least_depth, is_alone) = (depth, depth < least_depth);
        }
    }
    let (place, method) = found.ok_or("no level.dat is in it")?;
    if !is_alone {
        return Err("more than one world is in it".into());
    }
    let entry = archive.get_entry(place)?;
    let unpacked: Box<dyn Read> = match method {
        CompressionMethod::STORE => Box::new(entry.reader()),
        CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(entry.reader())),
        _ => return Err("its level.dat is not packed with deflate, as the game's is".into()),
    };
    let mut level = Vec::new();
    entry.verifying_reader(unpacked).take(limit).read_to_end(&mut level)?;
    Ok(level)
}
