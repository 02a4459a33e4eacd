//! `slimefind check`

use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};
use slimefind::farm::{Condition, Design, Diagnosis, World};
use slimefind::game::{Biome, Reach};
use slimefind::{BlockPos, ChunkPos, Format, Place, Ring, Scale};

use crate::args::{BiomeArgs, FormatArgs, Globals, ReachArgs, Units, WITH_HEIGHT, WorldArgs};
use crate::report::diagnosis;
use crate::report::summary::teleport;
use crate::{Ended, Exit, bad_input, refuse};

/// Say whether a chunk is slime and which is the nearest; with a height, whether slimes spawn there
#[derive(clap::Args)]
#[command(
    override_usage = "slimefind check [OPTIONS] <SEED> <X> [Y] <Z>\n       slimefind check [OPTIONS] --save <NAME|PATH> <X> [Y] <Z>\n       slimefind check [OPTIONS] --bedrock [SEED] <X> [Y] <Z>",
    after_help = "\
Examples:
  slimefind check 12345 -120 12 310
  slimefind check 12345 -1656 -58 -856 --stand -1610 -34 -832
  slimefind check 12345 3 -7
  slimefind check 12345 \"XYZ: -211.500 / 12.00000 / 1040.300\"
  slimefind check --bedrock 109 3 --format csv
  slimefind check --save saves/MyWorld -211.5 12 1040.3"
)]
pub struct Args {
    /// The world's seed, then the position: X Y Z in blocks, X Z in chunks, or a line of F3 or F3+C
    #[arg(value_names = ["SEED", "POSITION"], num_args = 1.., required = true, allow_negative_numbers = true)]
    values: Vec<String>,
    /// Read the seed from a world, by its name in the game or its folder
    #[arg(long, value_name = "NAME|PATH")]
    save: Option<PathBuf>,
    /// Where the player stands, with the height: go through every rule, and say why slimes do not spawn
    #[arg(long, value_name = WITH_HEIGHT)]
    stand: Option<String>,
    #[command(flatten)]
    units: Units,
    #[command(flatten)]
    biomes: BiomeArgs,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    reach: ReachArgs,
}

impl Args {
    pub fn run(self, globals: &Globals) -> Ended {
        // With --bedrock the SEED may be left out, so it is there only if a position has no use for it.
        let is_position = Place::parse(&self.values.join(" "), Scale::Blocks).is_ok();
        let has_seed =
            self.save.is_none() && !(globals.bedrock && (is_position || self.values.len() == 1));
        let (seed, position) = self.values.split_at(has_seed.into());
        if position.is_empty() || matches!(position, [only] if only.parse::<f64>().is_ok()) {
            refuse!("give SEED X Z, or X Z with --save PATH or --bedrock");
        }
        let position = position.join(" ");
        let in_blocks = Place::parse(&position, Scale::Blocks);
        let place = match in_blocks {
            Ok(place @ Place { y: Some(_), .. }) => place,
            _ => self.units.place(&position)?,
        };
        let place = place.in_any_world()?;
        let player = self.stand.as_deref().map(|at| player(at, place)).transpose()?;
        let world = WorldArgs { seed: seed.first().cloned(), save: self.save, biomes: self.biomes };
        let (world, reach) = (&world.with_any_seed(globals)?, self.reach.get());
        let y = place.y.map_or(world.version.floor(None), Ok)?;
        let diagnosis = world.diagnose((place.block_or_middle(), y), player, reach)?;
        let answer = Answer { world, place, player, diagnosis, reach: reach.or(world.reach) };
        let text = match (self.format.get(None)?, in_blocks) {
            (Format::Text, Ok(other)) if other != place => format!(
                "{}\nThat takes {} {} as a chunk. If it is a block, as F3 shows it (--in-blocks):\n{}",
                answer.sentences()?,
                place.chunk.x,
                place.chunk.z,
                answer.verdict(other)?
            ),
            (Format::Text, _) => answer.sentences()?,
            (format, _) => answer.row(format),
        };
        write!(io::stdout(), "{text}")?;
        Ok(Exit::Finished)
    }
}

/// The block and the height of a player who is to have `place` in reach.
fn player(position: &str, place: Place) -> Result<(BlockPos, i32)> {
    let stand = Place::parse(position, Scale::Blocks)?.in_any_world()?;
    let missing =
        || bad_input("--stand needs both heights: give the floor's X Y Z, and --stand X Y Z");
    Ok((stand.block_or_middle(), place.y.and(stand.y).ok_or_else(missing)?))
}

struct Answer<'a> {
    world: &'a World,
    place: Place,
    player: Option<(BlockPos, i32)>,
    /// Of the default floor, if no height is given.
    diagnosis: Diagnosis,
    /// The flags' settings, or else the world's.
    reach: Reach,
}

impl Answer<'_> {
    fn row(&self, format: Format) -> String {
        let Self { world, place: Place { chunk, .. }, diagnosis, .. } = self;
        let mut fields = vec![("chunk_x", json!(chunk.x)), ("chunk_z", json!(chunk.z))];
        fields.push(("slime", json!(world.rule.is_slime(world.slime_seed(), *chunk))));
        if let Some(y) = self.place.y {
            let BlockPos { x, z } = self.place.block_or_middle();
            fields.extend([("block_x", json!(x)), ("block_y", json!(y)), ("block_z", json!(z))]);
            fields.push(("biome", json!(diagnosis.biome.map(Biome::name))));
            fields.push(("spawns", json!(diagnosis.spawns())));
        }
        fields.push(("seed", json!(world.seed.map(|seed| seed.to_string()))));
        let causes = Vec::from_iter(diagnosis.failures().map(Condition::cause));
        fields.extend(self.player.map(|_| ("cause", json!(causes.join(" ")))));
        if format == Format::Jsonl {
            let members = fields.iter().map(|(name, value)| format!("\"{name}\":{value}"));
            return format!("{{{}}}\n", Vec::from_iter(members).join(","));
        }
        let cell = |value: Value| match value {
            Value::Null => String::new(),
            Value::String(text) => text,
            number => number.to_string(),
        };
        let (names, cells): (Vec<_>, Vec<_>) =
            fields.into_iter().map(|(name, value)| (name, cell(value))).unzip();
        format!("{}\n{}\n", names.join(","), cells.join(","))
    }

    /// Whether a place is in a slime chunk, and unless slimes spawn in that, the nearest in which they do.
    fn verdict(&self, place: Place) -> Result<String> {
        let (mut text, chunk) = (String::new(), place.chunk);
        let verdict = self.world.verdict(place.block_or_middle(), place.y)?;
        let (answer, verb) = if verdict.is_slime { ("Yes", "is") } else { ("No", "is not") };
        writeln!(text, "{answer}: chunk {chunk}, {}, {verb} a slime chunk.", blocks(chunk))?;
        text.extend(verdict.warning.map(|warning| warning + "\n"));
        let whole = format!("on every block at y = {}", verdict.floor);
        if let Some(found) = verdict.nearest {
            let which = if verdict.is_very_nearest {
                ""
            } else {
                &format!(" in which slimes spawn {whole}")
            };
            let way = teleport(found.middle());
            writeln!(text, "The nearest{which} is chunk {found}, {}: {way}", blocks(found))?;
        } else if !verdict.works {
            writeln!(text, "No slime chunk inside the world border spawns slimes {whole}.")?;
        }
        Ok(text)
    }

    /// The slime around a player on `block`, on their own level.
    fn surroundings(&self, block: BlockPos) -> Result<String> {
        let (range, [chunks, blocks]) = if self.world.is_bedrock() {
            let design = Design { y_offset: Some(0), reach: self.reach, ..Design::default() };
            let plan = self.world.build(design)?.blueprint(block);
            let (distance, (near, far)) =
                (self.reach.simulation_distance.unwrap_or(4), plan.range());
            let range = format!(
                "At simulation distance {distance}, over {near} and up to {far} blocks from"
            );
            (range, [(plan.chunks.len() + plan.dead_chunks.len()) as u32, plan.site.slime])
        } else {
            let is_whole = self.reach == Reach::default();
            let range = if is_whole { "In spawning range of" } else { "Within 128 blocks of" };
            let count = |ring: Ring| ring.count(self.world.rule, self.world.slime_seed(), block);
            (range.into(), [Ring::CHUNKS, Ring::blocks(0)?].map(count))
        };
        Ok(format!("{range} block {block}: {chunks} slime chunks, or {blocks} slime blocks."))
    }

    fn sentences(&self) -> Result<String> {
        let (mut text, block) = (self.verdict(self.place)?, self.place.block_or_middle());
        if let Some((y, player)) = self.place.y.zip(self.player) {
            return Ok(diagnosis::describe(&self.diagnosis, (block, y), player) + "\n" + &text);
        } else if self.world.limits.is_peaceful {
            text = format!("{}\n{text}", diagnosis::PEACEFUL);
        }
        writeln!(text, "{}", self.surroundings(block)?)?;
        let Some(y) = self.place.y else { return Ok(text) };
        let why = self.world.biomes.as_ref().err().map_or("", |why| why);
        let biome = self.diagnosis.biome_words(y);
        let biome = biome.unwrap_or_else(|| format!("Biomes are unchecked, as {why}."));
        Ok(format!("{text}{biome}\n{}\n", self.world.conclusion(&self.diagnosis, y)))
    }
}

fn blocks(chunk: ChunkPos) -> String {
    let BlockPos { x, z } = chunk.corner();
    format!("blocks ({x}, {z}) to ({}, {})", x + 15, z + 15)
}
