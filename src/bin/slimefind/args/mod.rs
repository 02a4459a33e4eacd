//! Flags that several commands share.

mod area;
mod format;
mod positions;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use slimefind::{Pattern, Rule, Seeds, TypedSeed};

use crate::{bad_input, input};
pub use area::{AreaArgs, Units};
pub use format::FormatArgs;
pub use positions::{POSITION, with_positions_joined};

#[derive(Args)]
#[command(next_help_heading = "General", next_display_order = 100)]
pub struct Globals {
    /// A Spigot server's seed-slime, from 0 to 2147483647 [default: 987234911]
    #[arg(long, global = true, value_name = "N", allow_negative_numbers = true, value_parser = salt)]
    pub salt: Option<Rule>,
    /// CPU threads [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
    /// Print no progress and no notes
    #[arg(short, long, global = true)]
    pub quiet: bool,
}

fn salt(text: &str) -> Result<Rule> {
    Ok(Rule::with_salt(text.parse()?)?)
}

impl Globals {
    pub fn rule(&self) -> Rule {
        self.salt.unwrap_or_default()
    }

    /// 0 for one for each core.
    pub fn threads(&self) -> usize {
        self.threads.map_or(0, usize::from)
    }

    pub fn note(&self, note: impl std::fmt::Display) {
        if !self.quiet {
            // Work goes on when nobody is listening.
            let _ = writeln!(io::stderr(), "{note}");
        }
    }

    pub fn read_pattern(&self, path: &Path) -> Result<Pattern> {
        let (pattern, warning) = Pattern::read_from(input::open(path)?)?;
        if let Some(warning) = warning {
            self.note(format!("warning: {}: {warning}", input::name(path)));
        }
        Ok(pattern)
    }
}

#[derive(Args)]
pub struct SeedArgs {
    /// The world's seed, as typed in the game or shown by /seed
    #[arg(allow_negative_numbers = true)]
    pub seed: Option<String>,
    /// Read the seed from a world's folder or its level.dat
    #[arg(long, value_name = "PATH", conflicts_with = "seed")]
    pub save: Option<PathBuf>,
}

impl SeedArgs {
    pub fn get(&self, globals: &Globals) -> Result<i64> {
        if let Some(save) = &self.save {
            let seed = slimefind::seed_of_save(save)?;
            globals.note(format!("The seed of {} is {seed}", save.display()));
            return Ok(seed);
        }
        let text = self
            .seed
            .as_ref()
            .ok_or_else(|| bad_input("give the world's SEED, or --save with its folder"))?;
        let seed: TypedSeed = text.parse()?;
        if seed.hashed {
            globals.note(format!(
                "{text:?} is not a 64-bit number, so the game takes it as seed {}",
                seed.value
            ));
            if let Some(doubt) = doubt_about(text) {
                globals.note(format!("warning: {doubt}"));
            }
        }
        Ok(seed.value)
    }
}

/// What was probably meant by a SEED that is hashed.
fn doubt_about(text: &str) -> Option<String> {
    let (text, path) = (text.trim(), Path::new(text));
    let is_number = |text: &str| text.replace(',', ".").parse().is_ok_and(f64::is_finite);
    Some(if let Some(number) = TypedSeed::meant_number(text) {
        format!("if you meant the seed {number}, give just {number}")
    } else if path.is_dir() || text.contains(['/', '\\']) || text.ends_with(".dat") {
        format!("this looks like a path. To read a world's seed from it, give --save \"{text}\"")
    } else if path.is_file() || text == "-" || text.contains("..") && text.parse::<Seeds>().is_ok()
    {
        "SEED is one seed. fft takes many, with --seeds or --seed-file".into()
    } else if is_number(text) {
        "this looks like a number that was rounded or mistyped. /seed shows the exact one".into()
    } else {
        return None;
    })
}

#[derive(Args)]
pub struct ShapeArgs {
    /// A solid rectangle of slime chunks
    #[arg(long, value_name = "N|WxH", value_parser = solid)]
    size: Option<Pattern>,
    /// A file with # for slime, . for not slime, and ? for either; - is stdin
    #[arg(long, value_name = "FILE", conflicts_with = "size")]
    pattern: Option<PathBuf>,
}

pub fn solid(text: &str) -> Result<Pattern> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    match (width.trim().parse(), height.trim().parse()) {
        (Ok(width), Ok(height)) => Ok(Pattern::solid(width, height)?),
        _ => Err(bad_input("a size is written N or WxH, such as 4 or 5x3")),
    }
}

impl ShapeArgs {
    pub fn get(&self, globals: &Globals) -> Result<Option<Pattern>> {
        self.pattern
            .as_deref()
            .map_or(Ok(self.size.clone()), |path| globals.read_pattern(path).map(Some))
    }
}
