//! From a chunk's sectors to its NBT: a length, a byte for the packing, and the packed bytes.

use flate2::bufread::{GzDecoder, ZlibDecoder};

use crate::formats::save::nbt::Parsed;
use crate::formats::save::source::first;

/// A chunk unpacks to some 50 KiB, and one with the start of trial chambers to 300.
const MAX_BYTES: usize = 8 << 20;
const LZ4_MAGIC: &[u8] = b"LZ4Block";

pub(super) const CUT: &str = "cut short";
pub(super) const DAMAGED: &str = "damaged";
pub(super) const OVERSIZED: &str = "oversized";

pub(super) fn unpack(sectors: &[u8]) -> Parsed<Vec<u8>> {
    let (len, rest) = sectors.split_first_chunk().ok_or(CUT)?;
    let record = rest.get(..u32::from_be_bytes(*len) as usize).ok_or(CUT)?;
    let (packing, packed) = record.split_first().ok_or(DAMAGED)?;
    let nbt = match packing {
        1 => first(MAX_BYTES as u64 + 1, GzDecoder::new(packed)).or(Err(DAMAGED))?,
        2 => first(MAX_BYTES as u64 + 1, ZlibDecoder::new(packed)).or(Err(DAMAGED))?,
        3 => packed.into(),
        4 => lz4(packed)?,
        // Its bytes are in a file of their own.
        129..=132 => return Err(OVERSIZED),
        _ => return Err("packed in no known way"),
    };
    if nbt.len() > MAX_BYTES { Err(OVERSIZED) } else { Ok(nbt) }
}

/// The stream of lz4-java. Each block has a method, its packed size, its plain size and a sum.
fn lz4(mut packed: &[u8]) -> Parsed<Vec<u8>> {
    let mut plain = Vec::new();
    loop {
        let block = packed.strip_prefix(LZ4_MAGIC).and_then(<[u8]>::split_first_chunk::<13>);
        let ([method, sizes @ ..], rest) = block.ok_or(DAMAGED)?;
        let [packed_size, size] =
            [0, 1].map(|at| u32::from_le_bytes(sizes.as_chunks().0[at]) as usize);
        let (body, start) = (rest.get(..packed_size).ok_or(DAMAGED)?, plain.len());
        match (method >> 4, size) {
            (_, 0) => return Ok(plain),
            _ if size > MAX_BYTES - start => return Err(OVERSIZED),
            (1, _) if size == packed_size => plain.extend(body),
            (2, _) => {
                plain.resize(start + size, 0);
                let written = lz4_flex::block::decompress_into(body, &mut plain[start..]);
                written.ok().filter(|&written| written == size).ok_or(DAMAGED)?;
            }
            _ => return Err(DAMAGED),
        }
        packed = &rest[packed_size..];
    }
}
