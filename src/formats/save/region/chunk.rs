//! What one stored chunk says about slimes: its biomes, its structures and its surface.

use std::array::from_fn;
use std::sync::Arc;

use super::packing::{DAMAGED, OVERSIZED};
use crate::formats::save::nbt::{Endian, Parsed, Tag};
use crate::game::{Biome, ChunkPos, Cuboid, Structure};

/// The sections of 16 blocks that a world has from 1.18 on.
const LOWEST_SECTION: i32 = -4;
const SECTIONS: usize = 24;
/// The game makes at most some 350.
const MAX_PIECES: usize = 1024;
/// A chunk lists the structures that start up to so many chunks away.
const REFERENCE_REACH: u32 = 8;
/// An ancient city's box passes its pieces by this.
const CITY_MARGIN: i32 = 12;

/// A chunk is made in steps. What comes of a step that it has not reached is `None`.
#[derive(Default)]
pub(crate) struct StoredChunk {
    /// Whether it is finished, and was made since 1.18. Only such a chunk shows the world's generator.
    pub is_typical: bool,
    pub cells: Option<Cells>,
    /// The height of each column's highest block that is not air, row by row.
    pub tops: Option<Box<[i16; 256]>>,
    /// For each structure, the boxes of the one that starts here.
    pub starts: Option<[Option<Arc<[Cuboid]>>; 2]>,
    /// For each structure, where those start that reach into it.
    pub references: Option<[Vec<ChunkPos>; 2]>,
}

/// A chunk's biomes. One that is not the game's own is `None`.
pub(crate) enum Cells {
    /// Before 1.18: one for each column of blocks, row by row.
    Flat(Box<[Option<Biome>; 256]>),
    /// One for each cell, by section, then height, then row.
    Deep(Box<[[Option<Biome>; 64]; SECTIONS]>),
}

impl Cells {
    /// That of one of its cells, in the world's coordinates.
    pub fn of_cell(&self, [x, y, z]: [i32; 3]) -> Option<Biome> {
        let (x, z) = ((x & 3) as usize, (z & 3) as usize);
        let layer = (y - 4 * LOWEST_SECTION).clamp(0, 4 * SECTIONS as i32 - 1) as usize;
        match self {
            Self::Flat(columns) => columns[16 * (4 * z + 2) + 4 * x + 2],
            Self::Deep(sections) => sections[layer / 4][16 * (layer % 4) + 4 * z + x],
        }
    }
}

impl StoredChunk {
    pub(super) fn read(nbt: &[u8], chunk: ChunkPos) -> Parsed<Self> {
        let root = Tag::root(nbt, Endian::Big).or(Err(DAMAGED))?;
        let level = root.get("Level");
        let [x, bottom, z, status, ids, sections, heights, structures, blending, deepening] =
            if level.is_present() { level } else { root }.pick([
                "xPos",
                "yPos",
                "zPos",
                "Status",
                "Biomes",
                "sections",
                "Heightmaps",
                "structures",
                "blending_data",
                "below_zero_retrogen",
            ]);
        if x.int().zip(z.int()).is_some_and(|(x, z)| ChunkPos::new(x, z) != chunk) {
            return Err("another chunk is in its place");
        }
        let status = status.id();
        let steps = match status.as_deref() {
            None if !level.is_present() => return Err(DAMAGED),
            // An old chunk in the new format, which the game has yet to deepen.
            Some("empty" | "structure_starts" | "structure_references")
                if deepening.is_present() =>
            {
                let column = |at: usize| [at as i32 % 16 / 4, 0, at as i32 / 64];
                let flat =
                    |all: Cells| Cells::Flat(Box::new(from_fn(|at| all.of_cell(column(at)))));
                return Ok(Self { cells: deep(sections)?.map(flat), ..Self::default() });
            }
            Some("empty") => return Ok(Self::default()),
            Some("structure_starts") => 1,
            Some("structure_references") => 2,
            _ => 3,
        };
        let surface = heights.get("WORLD_SURFACE");
        if level.is_present() {
            let cells = flat(ids).filter(|_| steps >= 3);
            return Ok(Self { cells, tops: tops(surface, 0), ..Self::default() });
        }
        let [starts, references] = structures.pick(["starts", "References"]);
        let [city, chambers] = Structure::ALL.map(|kind| boxes(kind, member(starts, kind)));
        let starts = [city?, chambers?];
        let references = Structure::ALL.map(|kind| {
            let listed = member(references, kind).items().filter_map(Tag::long);
            let listed = listed.map(|both| ChunkPos::new(both as i32, (both >> 32) as i32));
            let listed =
                listed.filter(|start| (1..=REFERENCE_REACH).contains(&start.distance(chunk)));
            listed.take(17 * 17).chain(starts[kind as usize].as_ref().map(|_| chunk)).collect()
        });
        Ok(Self {
            is_typical: status.as_deref() == Some("full") && !blending.is_present(),
            // Until then its cells are all plains.
            cells: if steps >= 3 { deep(sections)? } else { None },
            tops: tops(surface, bottom.int().unwrap_or(LOWEST_SECTION).saturating_mul(16)),
            starts: Some(starts),
            references: (steps >= 2).then_some(references),
        })
    }
}

fn member(all: Tag, structure: Structure) -> Tag {
    all.get(match structure {
        Structure::AncientCity => "minecraft:ancient_city",
        Structure::TrialChambers => "minecraft:trial_chambers",
    })
}

/// What a start bars.
fn boxes(structure: Structure, start: Tag) -> Parsed<Option<Arc<[Cuboid]>>> {
    let [id, pieces] = start.pick(["id", "Children"]);
    let piece = |piece: Tag| {
        let numbers = Vec::from_iter(piece.get("BB").items().take(7).filter_map(Tag::int));
        let (&[min, max], []) = numbers.as_chunks() else { return Err(DAMAGED) };
        Ok(Cuboid { min, max })
    };
    let pieces: Vec<_> = pieces.items().take(MAX_PIECES + 1).map(piece).collect::<Parsed<_>>()?;
    let whole = pieces.iter().copied().reduce(Cuboid::with);
    Ok(match whole.filter(|_| id.id().as_deref() != Some("INVALID")) {
        _ if pieces.len() > MAX_PIECES => return Err(OVERSIZED),
        Some(whole) if structure == Structure::AncientCity => {
            Some([whole.grown(CITY_MARGIN)].into())
        }
        whole => whole.map(|_| pieces.into()),
    })
}

/// Up to 1.14 there is a number for each column. Then there is one for each cell, and the game
/// looks only at the lowest 16.
fn flat(ids: Tag) -> Option<Cells> {
    let ids = Vec::from_iter(
        ids.items().take(1025).filter_map(|id| id.int().or(id.byte().map(i32::from))),
    );
    let place: fn(usize) -> usize = match ids.len() {
        256 => |column| column,
        1024 => |column| column / 64 * 4 + column % 16 / 4,
        _ => return None,
    };
    Some(Cells::Flat(Box::new(from_fn(|column| Biome::numbered(ids[place(column)])))))
}

fn deep(sections: Tag) -> Parsed<Option<Cells>> {
    let mut all = None;
    for section in sections.items() {
        let [y, biomes] = section.pick(["Y", "biomes"]);
        let [palette, data] = biomes.pick(["palette", "data"]);
        let y = y.byte().map(|y| i32::from(y as i8)).or(y.int()).ok_or(DAMAGED)?;
        let index = y.saturating_sub(LOWEST_SECTION) as usize;
        if index >= SECTIONS || !biomes.is_present() {
            continue;
        }
        let names = palette.items().take(1 << 12).map(|name| Some(Biome::named(&name.id()?)));
        let palette: Vec<_> = names.collect::<Option<_>>().ok_or(DAMAGED)?;
        let bits = palette.len().next_power_of_two().ilog2() as usize;
        let indices = if bits == 0 { [0; 64] } else { unpacked(data, bits).ok_or(DAMAGED)? };
        // The game fills a section that is missing with plains.
        let all = all.get_or_insert_with(|| Box::new([[Some(Biome::Other); 64]; SECTIONS]));
        for (cell, at) in all[index].iter_mut().zip(indices) {
            *cell = *palette.get(usize::from(at)).ok_or(DAMAGED)?;
        }
    }
    Ok(all.map(Cells::Deep))
}

/// A heightmap counts the blocks from `bottom` up. Each has 9 bits, or 10 in a taller world.
fn tops(heights: Tag, bottom: i32) -> Option<Box<[i16; 256]>> {
    let longs = Vec::from_iter(heights.items().take(44).filter_map(Tag::long));
    let counts = match longs.len() {
        // Before 1.16 they run on from one long into the next.
        36 => from_fn(|at| {
            let bit = |bit: usize| (longs[(9 * at + bit) / 64] >> ((9 * at + bit) % 64) & 1) << bit;
            (0..9).map(bit).sum::<i64>() as u16
        }),
        43 => unpacked(heights, 10)?,
        _ => unpacked(heights, 9)?,
    };
    let bottom = bottom.clamp(-2032, 2032) as i16;
    Some(Box::new(counts.map(|count| bottom + count as i16 - 1)))
}

/// Numbers of so many bits. They fill each long from its low end, and none lies across two.
fn unpacked<const N: usize>(longs: Tag, bits: usize) -> Option<[u16; N]> {
    let (longs, each) = (Vec::from_iter(longs.items().take(N).filter_map(Tag::long)), 64 / bits);
    let number = |at: usize| (longs[at / each] >> (at % each * bits) & ((1 << bits) - 1)) as u16;
    (longs.len() == N.div_ceil(each)).then(|| from_fn(number))
}
