//! Patterns, from a size, a file or a built-in name, and their forms.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use slimefind::{Job, Pattern};

use super::{Globals, input};
use crate::refuse;

macro_rules! built_in {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../../../patterns/", $name, ".txt")))),*]
    };
}
const BUILT_IN: &[(&str, &str)] =
    built_in!("checkerboard" "creeper" "heart" "isolated-3x3" "plus" "ring");

#[derive(Args)]
pub struct ShapeArgs {
    /// A solid rectangle of slime chunks
    #[arg(long, value_name = "N|WxH", value_parser = solid)]
    size: Option<Pattern>,
    /// A file with # for slime, . for not slime, and ? for either; a PNG; a name such as ring; - is stdin
    #[arg(long, value_name = "FILE", conflicts_with = "size")]
    pattern: Option<PathBuf>,
}

impl ShapeArgs {
    pub fn get(&self, globals: &Globals) -> Result<Option<Pattern>> {
        self.pattern
            .as_deref()
            .map_or(Ok(self.size.clone()), |path| globals.read_pattern(path).map(Some))
    }
}

#[derive(Args, Clone, Copy)]
pub struct FormArgs {
    /// Find the pattern turned or mirrored too. Rows gain a last column that names the form
    #[arg(long)]
    any_orientation: bool,
}

impl FormArgs {
    pub fn apply(self, job: Job) -> Result<Job> {
        Ok(if self.any_orientation { job.in_any_orientation()? } else { job })
    }

    /// What follows the pattern's size in a sentence.
    pub fn words(self) -> &'static str {
        if self.any_orientation { " in any orientation" } else { "" }
    }
}

pub fn solid(text: &str) -> Result<Pattern> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    match (width.trim().parse(), height.trim().parse()) {
        (Ok(width), Ok(height)) => Ok(Pattern::solid(width, height)?),
        _ => refuse!("a size is written N or WxH, such as 4 or 5x3"),
    }
}

impl Globals {
    /// The pattern in a file, or if there is no such file, the built-in one of that name.
    pub fn read_pattern(&self, path: &Path) -> Result<Pattern> {
        if path == Path::new("-") || path.try_exists().unwrap_or(true) && !path.is_dir() {
            return Ok(Pattern::read_from(input::open(path)?)?);
        }
        let (shown, given) =
            (input::name(path), path.to_string_lossy().to_lowercase().replace('\\', "/"));
        let name = given.trim_start_matches("./").trim_start_matches("patterns/");
        let name = name.strip_suffix(".txt").unwrap_or(name);
        let Some((_, text)) = BUILT_IN.iter().find(|(known, _)| *known == name) else {
            let names = Vec::from_iter(BUILT_IN.iter().map(|&(name, _)| name)).join(", ");
            refuse!(
                "{shown}: there is no such file. Give a pattern's file, or one of the names {names}"
            );
        };
        if given != name {
            self.note(format!("There is no file {shown}, so this is the built-in {name}"));
        }
        Ok(text.parse()?)
    }
}
