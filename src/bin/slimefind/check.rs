//! `slimefind check`

use std::io::{self, Write};
use std::path::PathBuf;

use slimefind::{BlockPos, ChunkPos, Ring, Rule, WORLD_RADIUS};

use crate::args::{Globals, SeedArgs, Units};
use crate::search::teleport;
use crate::{Ended, Exit, bad_input};

/// Slime chunks spawn slimes only below this height.
const SLIME_CEILING: i32 = 40;

/// Say whether a chunk is slime, and which is the nearest that is
#[derive(clap::Args)]
#[command(
    override_usage = "slimefind check [OPTIONS] <SEED> <X> [Y] <Z>\n       slimefind check [OPTIONS] --save <PATH> <X> [Y] <Z>",
    after_help = "\
Examples:
  slimefind check 12345 3 -7
  slimefind check 12345 \"XYZ: -211.500 / 12.00000 / 1040.300\"
  slimefind check --save saves/MyWorld --in-blocks -211.5 12 1040.3"
)]
pub struct Args {
    /// The world's seed, then the position: X Z, X Y Z with --in-blocks, or a line of F3 or F3+C
    #[arg(value_names = ["SEED", "POSITION"], num_args = 1.., required = true, allow_negative_numbers = true)]
    values: Vec<String>,
    /// Read the seed from a world's folder or its level.dat
    #[arg(long, value_name = "PATH")]
    save: Option<PathBuf>,
    #[command(flatten)]
    units: Units,
}

impl Args {
    pub fn run(self, globals: &Globals) -> Ended {
        let (seed, position) = self.values.split_at(usize::from(self.save.is_none()));
        if position.is_empty() || matches!(position, [only] if only.parse::<f64>().is_ok()) {
            return Err(bad_input("give SEED X Z, or --save PATH and X Z"));
        }
        let (place, rule) = (self.units.place(&position.join(" "))?, globals.rule());
        let seed = SeedArgs { seed: seed.first().cloned(), save: self.save }.get(globals)?;
        let (chunk, block) = (place.chunk, place.block.unwrap_or(middle(place.chunk)));

        let mut out = io::stdout().lock();
        if rule.is_slime(seed, chunk) {
            writeln!(out, "Yes: chunk {chunk}, {}, is a slime chunk.", blocks(chunk))?;
        } else {
            let nearest = nearest_slime(rule, seed, chunk);
            writeln!(out, "No: chunk {chunk}, {}, is not a slime chunk.", blocks(chunk))?;
            writeln!(
                out,
                "The nearest is chunk {nearest}, {}: {}",
                blocks(nearest),
                teleport(middle(nearest))
            )?;
        }
        let [chunks, blocks] =
            [Ring::CHUNKS, Ring::blocks(0)?].map(|ring| ring.count(rule, seed, block));
        writeln!(
            out,
            "In spawning range of block {block}: {chunks} slime chunks, or {blocks} slime blocks."
        )?;
        if let Some(y @ SLIME_CEILING..) = place.y {
            writeln!(
                out,
                "Slimes need y < {SLIME_CEILING} to spawn in a slime chunk, and this position is at y = {y}."
            )?;
        }
        Ok(Exit::Finished)
    }
}

fn middle(chunk: ChunkPos) -> BlockPos {
    BlockPos { x: chunk.corner().x + 8, z: chunk.corner().z + 8 }
}

fn blocks(chunk: ChunkPos) -> String {
    let BlockPos { x, z } = chunk.corner();
    format!("blocks ({x}, {z}) to ({}, {})", x + 15, z + 15)
}

/// By straight-line distance; of equals, the northmost and then the westmost.
fn nearest_slime(rule: Rule, seed: i64, from: ChunkPos) -> ChunkPos {
    let within = |reach: i32| {
        let offsets = (-reach..=reach)
            .flat_map(|dz| (-reach..=reach).map(move |dx| (dx * dx + dz * dz, dz, dx)));
        let chunks =
            offsets.map(|(square, dz, dx)| (square, ChunkPos::new(from.x + dx, from.z + dz)));
        let in_world = |chunk: ChunkPos| chunk.distance(ChunkPos::default()) <= WORLD_RADIUS as u32;
        let slime = chunks.filter(|&(square, chunk)| {
            square <= reach * reach && in_world(chunk) && rule.is_slime(seed, chunk)
        });
        slime.min_by_key(|&(square, _)| square)
    };
    (1..).find_map(within).expect("a world has slime chunks").1
}
