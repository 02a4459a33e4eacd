//! `slimefind farm`

use std::fmt::Write as _;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use slimefind::farm::{Blueprint, Design, World};
use slimefind::formats::{Terrain, printable};
use slimefind::render::Export;
use slimefind::run::Ending;
use slimefind::search::Choices;
use slimefind::{BlockPos, Farm, Hit, Job, Place, Within, WorldSave};

use crate::args::{Globals, ReachArgs, Units, WITH_HEIGHT, WorldArgs, whole_number};
use crate::commands::exports;
use crate::commands::search::{SearchArgs, Target};
use crate::report::terminal::{counted, grouped, paragraph};
use crate::report::{blueprint, choices, sites};
use crate::{Ended, Exit, bad_input, refuse};

const SITES: u32 = 5;
/// So many chunks take under a second.
const SMALL_AREA: u64 = 1 << 26;

/// Find where slimes really spawn, and get the plan to build there
#[derive(clap::Args)]
#[command(after_help = "\
With a world alone, it offers a choice: from one chunk close by to the best whole ring. --chunks,
--floors, --stand, --site, --top or an output asks for one plan in full.

Every number is in blocks. A live block is one on which slimes spawn: in reach, in a slime chunk, and
not in a dead biome or a structure. Rows are written only with -o, or to stdout with --format. -o FILE.png draws.

Examples:
  slimefind farm 12345
  slimefind farm 12345 --chunks 4 --floors 10
  slimefind farm --save saves/MyWorld --export png=farm.png --export litematica=farm.litematic
  slimefind farm 12345 --near 800 -250 --within 1500 --site 2
  slimefind farm 12345 --spawn-range 6 --despawn-range 56
  slimefind farm 12345 --stand 4671 -13108 --siblings
  slimefind farm --bedrock --simulation-distance 6")]
pub struct Args {
    #[command(flatten)]
    world: WorldArgs,
    /// Where to look from; also X,Z or a quoted line of F3 [default: the save's spawn, or 0 0]
    #[arg(long, value_name = WITH_HEIGHT, help_heading = "Where")]
    near: Option<String>,
    /// Stand no further than this from there [default: 5000]
    #[arg(long, value_name = "BLOCKS", group = "extent", help_heading = "Where")]
    within: Option<u32>,
    /// Stand anywhere inside the world border
    #[arg(long, group = "extent", help_heading = "Where")]
    whole_world: bool,
    /// Score just this block. A height is the player's, in place of --y-offset
    #[arg(long, value_name = WITH_HEIGHT, group = "extent", help_heading = "Where")]
    stand: Option<String>,
    /// With --stand: rank the 65,536 seeds that have these slime chunks and other biomes
    #[arg(long, help_heading = "Where")]
    siblings: bool,
    /// How many sites to give, or seeds [default: 5]
    #[arg(long, value_name = "N", help_heading = "Where")]
    top: Option<u32>,
    /// Give the plan and the exports of the K-th of them [default: 1]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..=10_000), help_heading = "Where")]
    site: Option<u32>,
    /// Rank plots of N slime chunks joined by edges, from 1 to 16, and not whole rings
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = whole_number("from 1 to 16"), conflicts_with = "siblings", help_heading = "The farm")]
    chunks: Option<u32>,
    /// The height at which slimes stand on the lowest floor, below 40 [default: -58, or 6 before 1.18]
    #[arg(long, value_name = "Y", allow_negative_numbers = true, help_heading = "The farm")]
    floor: Option<i32>,
    /// How many floors there are [default: 1]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = whole_number("from 1 up"), help_heading = "The farm")]
    floors: Option<u32>,
    /// From one floor to the next: 3 for top slabs, 4 for full blocks [default: 3]
    #[arg(long, value_name = "S", allow_negative_numbers = true, value_parser = whole_number("from 3 up"), requires = "floors", help_heading = "The farm")]
    spacing: Option<u32>,
    /// The player's height above the highest floor [default: 24, or 25 with --chunks]
    #[arg(long, value_name = "H", allow_negative_numbers = true, help_heading = "The farm")]
    y_offset: Option<i32>,
    /// Write the plan as png, xaero, minihud, litematica or chunks (a CSV). May be repeated
    #[arg(long, value_name = "KIND=FILE", value_parser = exports::parse, help_heading = "The farm")]
    export: Vec<(Export, PathBuf)>,
    #[command(flatten)]
    reach: ReachArgs,
    #[command(flatten)]
    pub search: SearchArgs,
}

/// Where the player may stand.
struct Places {
    within: Within,
    /// What distances are measured from.
    near: BlockPos,
    /// The one block, if only that is scored.
    stand: Option<Place>,
    /// Such as `within 5,000 blocks of (0, 0)`.
    words: String,
}

impl Args {
    pub fn run(mut self, globals: &Globals) -> Ended {
        let world = self.world.with_any_seed(globals)?;
        let places = self.places(&world)?;
        let design = Design {
            floor: self.floor,
            floors: self.floors,
            spacing: self.spacing,
            y_offset: self.y_offset,
            stand_y: places.stand.and_then(|stand| stand.y),
            chunks: self.chunks,
            reach: self.reach.get(),
        };
        self.export.extend(self.search.take_picture().map(|file| (Export::Png, file)));
        let is_one_plan = self.chunks.or(self.floors).or(self.site).or(self.top).is_some()
            || self.stand.is_some()
            || self.siblings
            || !self.export.is_empty()
            || self.search.target(None) != Target::Summary
            || self.search.seeds_to.is_given()
            || self.search.shard.is_some();
        if is_one_plan {
            self.plan(world, design, &places, globals)
        } else {
            self.offer(&world, design, &places, globals)
        }
    }

    fn places(&self, world: &World) -> Result<Places> {
        let place = |position: &str| Units { in_blocks: true }.place(position);
        let spawn = world.save.as_ref().and_then(|save| save.spawn).unwrap_or_default();
        let near = self.near.as_deref().map(place).transpose()?;
        let near = near.map_or(world.limits.border.nearest(spawn), Place::block_or_middle);
        let stand = self.stand.as_deref().map(place).transpose()?;
        let (within, words) = match (stand.map(Place::block_or_middle), self.within.unwrap_or(5000))
        {
            (Some(block), _) => (Within::new(block, 0)?, format!("on block {block}")),
            _ if self.whole_world => (Within::whole_world(), "in the whole world".into()),
            (_, blocks) => {
                (Within::new(near, blocks)?, format!("within {} blocks of {near}", grouped(blocks)))
            }
        };
        Ok(Places { within, near, stand, words })
    }

    /// Prints the choice by effort.
    fn offer(mut self, world: &World, design: Design, places: &Places, globals: &Globals) -> Ended {
        let (mut searches, mut is_stopped, quiet) = (0, false, globals.quieted());
        let first_hit = |job: &Job| {
            // Only the first search can be long. Plots come last, and need no GPU.
            let globals = if searches == 0 { globals } else { &quiet };
            searches += 1;
            if job.ring().is_none() {
                self.search.stay_on_cpu(&quiet);
            }
            let hits = if is_stopped { None } else { self.hits(job, globals)? };
            is_stopped = hits.is_none();
            anyhow::Ok(hits.and_then(|hits| hits.first().copied()))
        };
        let found = Choices::find(world, design, places.within, places.near, first_hit)?;
        if is_stopped {
            globals.note("Interrupted.");
            return Ok(Exit::Interrupted);
        }
        let farm = world.build(design)?;
        let text = choices::describe(&found, &farm, design, places.near, &places.words);
        let (lead, caveats) = (sites::lead(world, &farm), paragraph(&world.caveats()));
        writeln!(io::stdout(), "{lead}{text}\n{caveats}")?;
        Ok(Exit::Finished)
    }

    /// All of a job's hits, unless it is interrupted.
    fn hits(&self, job: &Job, globals: &Globals) -> Result<Option<Vec<Hit>>> {
        let summary = self.search.execute(job, &Target::Summary, globals)?;
        Ok((summary.ending != Ending::Stopped).then_some(summary.best))
    }

    /// Ranks the sites of one design, and gives the plan of one.
    fn plan(mut self, world: World, design: Design, places: &Places, globals: &Globals) -> Ended {
        let number = self.site.unwrap_or(1) as usize;
        for (flag, rows) in [("top", self.top.map(u64::from)), ("limit", self.search.limit)] {
            if let Some(rows) = rows.filter(|&rows| self.site.is_some() && number as u64 > rows) {
                refuse!("--site {number} is past the last row of --{flag} {rows}");
            }
        }
        if self.siblings {
            self.search.units = "seeds";
        }
        if self.siblings || self.chunks.is_some() {
            self.search.stay_on_cpu(globals);
        }
        let (world, design) =
            self.as_begun_by_0_1(&world, design, places, globals).unwrap_or((world, design));
        let (farm, job) = self.job(&world, design, places)?;
        let target = self.search.target(None);
        let file = target.file();
        exports::check(&self.export, &farm, places.near, &world, file)?;
        self.search.seeds_to.check(&job, file)?;

        // Only a small area is likely to lack the row, and that shows before any file is touched.
        if self.site.is_some() && file.is_some() && job.area().positions() <= SMALL_AREA {
            let Some(hits) = self.hits(&job, &globals.quieted())? else {
                return Ok(Exit::Interrupted);
            };
            self.check_site(hits.len() as u64, None)?;
        }
        let searched = self.search.execute(&job, &target, globals);
        let summary = searched.map_err(|cause| blame_save(cause, &world))?;
        let headline = self.search.headline(&summary, file);
        if summary.ending == Ending::Stopped {
            globals.note(headline);
            return Ok(Exit::Interrupted);
        }
        self.check_site(summary.hits, file)?;
        let is_told = matches!(target, Target::Summary | Target::File(_))
            && !self.search.seeds_to.takes_stdout();
        // A summary of written rows keeps only the first few. A file has them all, and a stream none.
        let chosen = match file.filter(|file| file.is_file()) {
            _ if number <= summary.best.len() => Some(summary.best[number - 1]),
            _ if number as u64 > summary.hits || !is_told && self.export.is_empty() => None,
            Some(file) => {
                Some(farm.hit_in(&fs::read_to_string(file)?, number).with_context(|| {
                    format!("{}: row {number} is not true in this world any more", printable(file))
                })?)
            }
            None => match self.hits(&job, globals)? {
                Some(hits) => hits.get(number - 1).copied(),
                None => return Ok(Exit::Interrupted),
            },
        };

        let sibling = chosen.filter(|_| self.siblings);
        let world = sibling.map(|hit| world.with_seed(hit.seed)).unwrap_or(world);
        let farm = world.build(design)?;
        let plan = chosen.map(|hit| farm.blueprint_of(&hit));
        let told = plan.as_ref().filter(|_| is_told);
        let mut text = sites::lead(&world, &farm);
        let better = told.filter(|_| design.stand_y.is_none()).and_then(Blueprint::better_floor);
        text.extend(better.map(|better| choices::better_floor("this site", better) + "\n\n"));
        if file.is_some() || summary.hits == 0 {
            writeln!(text, "{headline}\n")?;
        }
        if let Some(plan) = told {
            let ranking = self.ranking(&farm, &summary.best, world.slime_seed(), places);
            writeln!(text, "{ranking}\n{}", blueprint::describe(plan))?;
        } else if let (Some(chunks), 0, None) = (self.chunks, summary.hits, self.search.shard) {
            writeln!(
                text,
                "No plot of {} has its middle {}. Try --near with a larger --within.\n",
                counted(chunks.into(), "joined slime chunk"),
                places.words
            )?;
        }
        writeln!(text, "{}", paragraph(&world.caveats()))?;
        if let Some(plan) = &plan {
            for (kind, file) in &self.export {
                text += &exports::write(plan, *kind, file, &world)?;
            }
        }
        match target {
            _ if is_told => write!(io::stdout(), "{text}")?,
            Target::Count => writeln!(io::stdout(), "{}", summary.hits)?,
            _ => globals.note(text.trim_end()),
        }
        Ok(Exit::Finished)
    }

    /// Fails if `--site` is past the last of so many rows, which may have been `written` by now.
    fn check_site(&self, rows: u64, written: Option<&Path>) -> Result<()> {
        // A shard may have nothing to do.
        let least = u64::from(self.search.shard.is_some());
        let Some(number) = self.site.filter(|&number| u64::from(number) > rows.max(least)) else {
            return Ok(());
        };
        let cause = format!("there is no site {number}: the search has {}", counted(rows, "row"));
        // Bad input changes no file.
        Err(match written {
            Some(file) => anyhow!("{cause}, in {}", printable(file)),
            None => bad_input(cause),
        })
    }

    fn job(&self, world: &World, design: Design, places: &Places) -> Result<(Farm, Job)> {
        let farm = world.build(design)?;
        let top = self.top.unwrap_or(SITES.max(self.site.unwrap_or(1)));
        let job = if self.siblings {
            Job::siblings(farm.clone(), siblings_block(world, places)?, places.near, top)
        } else {
            Job::farm(farm.clone(), places.within, places.near, top)
        };
        Ok((farm, self.search.part(job?)?))
    }

    /// The world and the design as version 0.1 read them, if it began the search in the output. Its
    /// default floor was on the highest layer that has bedrock, and it knew no player's height.
    fn as_begun_by_0_1(
        &self,
        world: &World,
        design: Design,
        places: &Places,
        globals: &Globals,
    ) -> Option<(World, Design)> {
        let floor = design.floor.unwrap_or(world.version.bottom() + 5);
        let old = Design { floor: Some(floor), stand_y: None, ..design };
        let is_begun = |world: &World| {
            self.job(world, old, places).is_ok_and(|(_, job)| self.search.goes_on_with(&job))
        };
        let old_world = worlds_of_0_1(world).into_iter().find(is_begun)?;
        if design.floor.is_none() {
            globals.note(format!(
                "This search was begun with its floor at y = {floor}, and keeps it. \
                 --floor {}, which is clear of bedrock, starts it anew",
                world.version.floor(None).ok()?
            ));
        }
        if !world.is_bedrock() || design.stand_y.is_some() {
            globals.note(
                "This search was begun without the save's settings and chunks, structures or the \
                 player's height, and goes on so. Another output starts it anew with them",
            );
        }
        Some((old_world, old))
    }

    /// The table of the sites, under its title. The plan is in the world with `seed`.
    fn ranking(&self, farm: &Farm, hits: &[Hit], seed: i64, places: &Places) -> String {
        let what = match self.chunks {
            _ if self.siblings => "The best seeds with these slime chunks, standing",
            Some(chunks) => &format!("Plots of {}", counted(chunks.into(), "slime chunk")),
            None => "Where to stand",
        };
        let table = match self.siblings {
            true => sites::seed_table(hits, seed),
            false => sites::table(farm, hits, places.near, self.chunks.is_some()),
        };
        let title = paragraph(&format!("{what} {}, over {}.", places.words, farm.stack()));
        let site = self
            .site
            .filter(|&number| number > 1)
            .map(|number| format!("\nThe plan of site {number}:\n"));
        format!("{title}\n{}\n\n{table}{}", sites::LIVE, site.unwrap_or_default())
    }
}

/// What version 0.1 may have made of a world. Of a Java save it took neither the settings nor the
/// chunks, and it trusted the seed's biomes in some that are now known to have others.
fn worlds_of_0_1(world: &World) -> Vec<World> {
    if world.is_bedrock() {
        return vec![world.clone()];
    }
    let terrains = match &world.biomes {
        Ok(biomes) if biomes.is_large() => vec![Terrain::LargeBiomes],
        Ok(_) => vec![Terrain::Ordinary],
        Err(why) => vec![Terrain::Unknown(why.clone()), Terrain::Ordinary, Terrain::LargeBiomes],
    };
    let with = |terrain: &Terrain| {
        let mut old = World::new(world.seed, world.rule, world.version, terrain).ok()?;
        (old.save, old.limits.is_peaceful) = (world.save.clone(), world.limits.is_peaceful);
        Some(old)
    };
    terrains.iter().filter_map(with).collect()
}

/// A count that does not hold up is far likelier to come of a save that has changed.
fn blame_save(cause: anyhow::Error, world: &World) -> anyhow::Error {
    let has_chunks = world.save.as_ref().is_some_and(WorldSave::has_chunks);
    match cause.downcast_ref() {
        Some(slimefind::Error::FalseHit(x, z)) if has_chunks => anyhow!(
            "the save has changed around chunk ({x}, {z}) since this search began. \
             Give another output, and a backup if its server is running"
        ),
        _ => cause,
    }
}

/// The block that siblings are compared on, if they can be.
fn siblings_block(world: &World, places: &Places) -> Result<BlockPos> {
    if world.is_bedrock() {
        refuse!("--siblings is for Java Edition. In Bedrock, every seed has the same slime chunks");
    }
    match (places.stand, &world.biomes) {
        (None, _) => refuse!("--siblings compares seeds at one site, so give its --stand X Z"),
        (_, Err(why)) => refuse!("siblings differ only in biomes, which are unknown, as {why}"),
        (Some(stand), _) => Ok(stand.block_or_middle()),
    }
}
