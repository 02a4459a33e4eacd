//! `slimefind fft`

use std::path::PathBuf;

use slimefind::{Area, ChunkPos, Job, Seeds};

use crate::Ended;
use crate::args::{AreaArgs, FormArgs, Globals, POSITION, input};
use crate::commands::search::SearchArgs;
use crate::report::summary::{Wording, place, sides};

/// Match a pattern, or come near it, in many seeds by convolution
#[derive(clap::Args)]
#[command(after_help = "\
The default is seeds 0..999 in the area -2048 -2048 2047 2047, written to slime_results.txt.

Examples:
  slimefind fft pattern.txt
  slimefind fft creeper --mismatches 10 --seeds 0.. --limit 5
  slimefind fft pattern.txt --seed-file seeds.txt --radius 100")]
pub struct Args {
    /// A file with # for slime, . for not slime, and ? for either, up to 256x256; a name such as creeper;
    /// - is stdin
    #[arg(default_value = "pattern.txt")]
    pattern: PathBuf,
    /// The seeds from A to B, or from A until stopped [default: 0..999]
    #[arg(long, value_name = "A..B|A..", group = "source", allow_hyphen_values = true)]
    seeds: Option<Seeds>,
    /// The seeds in a file: one a line, a JSON array, or a column named seed; - is stdin
    #[arg(long, value_name = "FILE", group = "source")]
    seed_file: Option<PathBuf>,
    /// Seeds in which this chunk is slime, until stopped
    #[arg(long, value_name = POSITION, group = "source")]
    slime_at: Option<String>,
    /// Allow K wrong cells, and report how many each hit has
    #[arg(long, value_name = "K")]
    mismatches: Option<u32>,
    #[command(flatten)]
    forms: FormArgs,
    #[command(flatten)]
    area: AreaArgs,
    #[command(flatten)]
    pub search: SearchArgs,
}

impl Args {
    pub fn run(self, globals: &Globals) -> Ended {
        let rule = globals.java()?;
        let pattern = globals.read_pattern(&self.pattern)?;
        let area = self.area.get_or(ChunkPos::default(), |ChunkPos { x, z }| {
            Area::between(ChunkPos::new(x - 2048, z - 2048), ChunkPos::new(x + 2047, z + 2047))
        })?;
        let seeds = match (self.seeds, &self.seed_file, &self.slime_at) {
            (Some(seeds), ..) => seeds,
            (_, Some(file), _) => input::seeds(file, globals)?,
            (.., Some(at)) => Seeds::with_slime_at(self.area.units.chunk(at)?)?,
            _ => Seeds::range(0, 999)?,
        };
        if self.mismatches.unwrap_or(0) == 0 && Job::hensel(pattern.clone(), area).is_ok() {
            globals.note("For exact matches, `hensel --pattern` (all seeds) or `world` (one seed) answers far sooner");
        }
        let wrong =
            self.mismatches.map(|cells| format!(", with up to {cells} wrong")).unwrap_or_default();
        let size = sides(&pattern);
        let wording = Wording {
            stem: "slime_results".into(),
            subject: format!("in seeds {seeds}, for this {size}{}{wrong}:", self.forms.words()),
            advice: "More --mismatches, more seeds or a larger area would help.",
            describe: &|hit| {
                let wrong =
                    self.mismatches.map(|_| format!(", {} wrong", hit.score)).unwrap_or_default();
                format!("{}, seed {}{wrong}", place(hit), hit.seed)
            },
            origin: None,
            caveat: "",
        };
        let job = Job::fft(pattern, seeds, area, self.mismatches)?.with_rule(rule);
        self.search.run(self.forms.apply(job)?, &wording, globals)
    }
}
