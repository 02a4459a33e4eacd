//! Flags that several commands share.

mod area;
mod format;
pub mod input;
mod named_world;
pub mod output;
mod pattern;
mod positions;
mod reach;
mod seeds_to;
pub mod shard;
pub mod windows;
mod world;
mod worlds;

use anyhow::Result;
use clap::Args;
use slimefind::Rule;

use crate::{bad_input, refuse};
pub use area::{AreaArgs, Units};
pub use format::FormatArgs;
pub use pattern::{FormArgs, ShapeArgs, solid};
pub use positions::{POSITION, WITH_HEIGHT, with_positions_joined};
pub use reach::ReachArgs;
pub use seeds_to::SeedsTo;
pub use world::{BiomeArgs, WorldArgs};
pub use worlds::WorldsArgs;

#[derive(Args, Clone)]
#[command(next_help_heading = "General", next_display_order = 100)]
pub struct Globals {
    /// A Spigot server's seed-slime, which may be negative [default: 987234911]
    #[arg(long, global = true, value_name = "N", allow_negative_numbers = true, value_parser = salt)]
    salt: Option<Rule>,
    /// Bedrock Edition (consoles, phones, the Windows store), whose slime chunks need no seed
    #[arg(long, global = true)]
    pub bedrock: bool,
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
    /// The rule, if a flag names one.
    pub fn rule(&self) -> Result<Option<Rule>> {
        self.rule_for(self.bedrock)
    }

    fn rule_for(&self, is_bedrock: bool) -> Result<Option<Rule>> {
        if is_bedrock && self.salt.is_some() {
            refuse!("--salt is a setting of Java servers. Bedrock's rule has none");
        }
        Ok(is_bedrock.then_some(Rule::BEDROCK).or(self.salt))
    }

    /// The rule for a command that looks for seeds.
    pub fn java(&self) -> Result<Rule> {
        if self.bedrock {
            refuse!(
                "Bedrock's slime chunks are the same in every world, so there is no seed to look \
                 for. `world --bedrock` finds a pattern in them, and `farm --bedrock` a farm"
            );
        }
        Ok(self.salt.unwrap_or_default())
    }

    /// The same, for work that needs no notes.
    pub fn quieted(&self) -> Self {
        Self { quiet: true, ..self.clone() }
    }

    /// 0 for one for each core.
    pub fn threads(&self) -> usize {
        self.threads.map_or(0, usize::from)
    }

    pub fn note(&self, note: impl std::fmt::Display) {
        if !self.quiet {
            crate::report::terminal::tell(note);
        }
    }
}

/// Reads a whole number whose `limits` the library checks, and names them if the text is none.
pub fn whole_number(limits: &'static str) -> impl Fn(&str) -> Result<u32> + Clone {
    move |text| text.parse().map_err(|_| bad_input(format!("give a whole number {limits}")))
}
