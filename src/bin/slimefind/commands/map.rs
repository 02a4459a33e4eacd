//! `slimefind map`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use slimefind::formats::{printable, replace_file};
use slimefind::{ChunkMap, Pattern, Ring};

use crate::args::{AreaArgs, Globals, POSITION, ShapeArgs, WorldArgs, input, output};
use crate::report::{picture, terminal};
use crate::{Ended, Exit, refuse};

/// The longest sides, in chunks: what a wide terminal holds, and a picture with a pixel for each.
const MAX_TEXT_SIDE: u32 = 129;
const MAX_PNG_SIDE: u32 = 4097;

/// Draw a world's slime chunks, in the terminal or as a PNG
#[derive(clap::Args)]
#[command(after_help = "\
North is up. The default radius is 16 in the terminal and 32 in a PNG; the most are 64 and 2048.

Examples:
  slimefind map 12345
  slimefind map 12345 --center -15745 7606 --radius 12 --ring -o farm.png
  slimefind map 12345 --hit 7918 6680 --size 3
  slimefind map 12345 --center 291 -820 --dead-ground
  slimefind map --results slime_globs_12345.txt --row 2 -o glob.png")]
pub struct Args {
    #[command(flatten)]
    world: WorldArgs,
    /// Write a PNG here
    #[arg(short, long, value_name = "FILE.png")]
    output: Option<PathBuf>,
    /// Outline the spawning ring around the centre
    #[arg(long)]
    ring: bool,
    /// Outline a hit of --size or --pattern at this position, and centre on it
    #[arg(long, value_name = POSITION)]
    hit: Option<String>,
    /// In place of a world and an area: draw a find from this file of any command's results
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "save", "ring", "hit", "dead_ground", "extent", "center"])]
    results: Option<PathBuf>,
    /// Which of its rows, counting from 1 [default: 1]
    #[arg(long, value_name = "N", requires = "results", value_parser = clap::value_parser!(u64).range(1..))]
    row: Option<u64>,
    /// Shade the ground that spawns no slimes, such as the deep dark and ancient cities
    #[arg(long)]
    dead_ground: bool,
    /// The height of that ground, below 40 [default: -58, or 6 before 1.18]
    #[arg(long, value_name = "Y", allow_negative_numbers = true, requires = "dead_ground")]
    floor: Option<i32>,
    #[command(flatten)]
    shape: ShapeArgs,
    #[command(flatten)]
    area: AreaArgs,
}

impl Args {
    pub fn run(self, globals: &Globals) -> Ended {
        rayon::ThreadPoolBuilder::new().num_threads(globals.threads()).build_global()?;
        let file = self.output.as_ref().filter(|path| path.as_os_str() != "-");
        let mut map = match &self.results {
            Some(results) => {
                let (rule, pattern) = (globals.rule()?, self.shape.get(globals)?);
                ChunkMap::of_row(input::open(results)?, self.row.unwrap_or(1), rule, pattern)?
            }
            None => self.of_area(file.is_some(), globals)?,
        };
        map.in_blocks = self.area.units.in_blocks;
        let (width, height) = map.size();
        let (most, advice) = if file.is_some() {
            (MAX_PNG_SIDE, "")
        } else {
            (MAX_TEXT_SIDE, " Use -o FILE.png for more.")
        };
        if width.max(height) > most {
            refuse!(
                "{width}x{height} chunks is too large to draw: the most is {most} a side.{advice}"
            );
        }

        let Some(path) = file else {
            write!(io::stdout(), "{}", picture::text(&map))?;
            return Ok(Exit::Finished);
        };
        if !output::has_extension(path, "png") {
            refuse!("{}: a map is a PNG, so its name must end in .png", printable(path));
        }
        output::check_place(path, ChunkMap::is_own)?;
        replace_file(path, &map.png(), ChunkMap::is_own, terminal::warn)?;
        let [min, max] = map.corners();
        globals.note(format!("Drew chunks {min} to {max} in {}", printable(path)));
        Ok(Exit::Finished)
    }

    fn of_area(&self, is_png: bool, globals: &Globals) -> Result<ChunkMap> {
        let (world, units) = (self.world.get(globals)?, self.area.units);
        let hit = match (&self.hit, self.shape.get(globals)?) {
            (Some(at), pattern) => {
                Some((units.chunk(at)?, pattern.map_or_else(|| Pattern::solid(1, 1), Ok)?))
            }
            (None, Some(_)) => {
                refuse!("--size and --pattern need --hit X Z to say where");
            }
            (None, None) => None,
        };
        let center = hit.as_ref().map(|(position, _)| *position).unwrap_or_default();
        let area = self.area.get(center, if is_png { 32 } else { 16 })?;

        let mut map = ChunkMap::new(world.rule, world.slime_seed(), area.min(), area.max());
        map.ring = self.ring.then(|| (Ring::CHUNKS, area.center().corner()));
        map.hit = hit.map(|(position, pattern)| (position, pattern.width(), pattern.height()));
        if self.dead_ground {
            let ground = world.ground_at(self.floor)?;
            if let (Err(why), false) = (&world.biomes, ground.knows_ground()) {
                refuse!("dead ground cannot be shaded, as {why}");
            } else if let Err(why) = &world.biomes {
                globals.note(format!("Only the save's own chunks are shaded, as {why}"));
            }
            map.shade(ground);
        }
        Ok(map)
    }
}
