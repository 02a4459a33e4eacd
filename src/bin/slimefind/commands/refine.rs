//! `slimefind refine`

use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use slimefind::formats::printable;
use slimefind::render::Outline;
use slimefind::search::{Grown, Refined};
use slimefind::{Growth, Pattern, Refine};

use crate::args::{FormatArgs, Globals, input, output, solid};
use crate::commands::tools;
use crate::report::summary::shown_find;
use crate::report::terminal::{self, counted};
use crate::{Ended, Exit, refuse};

/// Grow each hit of a result file into its largest rectangle or its connected region
#[derive(clap::Args)]
#[command(after_help = "\
Rows that are not true in the game are reported and left out.

Examples:
  slimefind refine --glob
  slimefind refine slime_4x4_results.txt -
  slimefind refine --pattern patterns/ring.txt hits.csv grown.txt")]
pub struct Args {
    /// Results of hensel, world or fft; - is stdin [default: slime_results.txt, or the folder's one result file]
    input: Option<PathBuf>,
    /// Where rows go; - is stdout [default: refined_results.txt or glob_results.txt]
    #[arg(value_name = "OUTPUT")]
    target: Option<PathBuf>,
    /// The same as OUTPUT
    #[arg(short, long, value_name = "FILE", conflicts_with = "target")]
    output: Option<PathBuf>,
    /// The largest rectangle of slime chunks that holds the hit (the default)
    #[arg(long)]
    rect: bool,
    /// The slime chunks joined to the hit by edges
    #[arg(long, conflicts_with = "rect")]
    glob: bool,
    /// What the hits are [default: as the file's header or checkpoint says, or else 3x3]
    #[arg(long, value_name = "N|WxH|FILE")]
    pattern: Option<PathBuf>,
    /// Stop a glob at N chunks, and mark its row [default: 100000]
    #[arg(long, value_name = "N")]
    max: Option<u32>,
    #[command(flatten)]
    format: FormatArgs,
    /// Run this command's part of selftest instead
    #[arg(long)]
    test: bool,
}

impl Args {
    pub fn run(self, globals: &Globals) -> Ended {
        if self.test {
            return tools::selftest(Some("refine"), 0, globals);
        }
        let (growth, default) = if self.glob {
            (Growth::Glob(self.max.unwrap_or(100_000)), "glob_results.txt")
        } else {
            (Growth::Rect, "refined_results.txt")
        };
        if self.max.is_some() && !self.glob {
            refuse!("--max stops a glob, so give --glob too, or leave it out");
        }
        let path = self.input.map_or_else(only_results, Ok)?;
        // Until Ctrl-C is caught, it ends any wait for the pattern.
        let pattern = self.pattern.map(|pattern| read_pattern(&pattern, globals)).transpose()?;
        let stop = terminal::stop_flag()?;
        let mut refine = Refine::new(growth)
            .threads(globals.threads())
            .stop_on(&stop)
            .observe(terminal::observer(globals, "bytes", None));
        if let Some(pattern) = pattern {
            refine = refine.pattern(pattern);
        }
        if let Some(rule) = globals.rule()? {
            refine = refine.rule(rule);
        }
        let (name, results) = (input::name(&path), input::open_until(&path, &stop)?);
        let output = self.target.or(self.output).unwrap_or_else(|| default.into());
        let format = self.format.get(Some(&output))?;
        globals.note(format!("Refining {name}"));
        let refined = if output == Path::new("-") {
            refine.write_to(results, io::stdout().lock(), format)
        } else {
            output::check_place(&output, |_| false)?;
            refine.save(results, &output, format)
        }?;

        if refined.stopped {
            globals.note("Interrupted. No file was changed.");
            return Ok(Exit::Interrupted);
        }
        if refined.pattern_assumed {
            globals.note("If the hits are not 3x3, give their --pattern.");
        }
        if refined.false_rows > 0 {
            // Rows are missing from the output, so not even --quiet hides this.
            terminal::warn(&format!("{name}: {}", false_rows(&refined)));
        }
        let hits = counted(refined.sizes.values().sum(), "hit");
        if output == Path::new("-") {
            globals.note(format!("Refined {hits}."));
        } else {
            let overview = overview(&refined, self.glob);
            write!(io::stdout(), "Refined {hits} into {}.\n{overview}", printable(&output))?;
        }
        Ok(Exit::Finished)
    }
}

fn read_pattern(given: &Path, globals: &Globals) -> Result<Pattern> {
    let is_size = |text: &&str| {
        text.chars().all(|c| c.is_ascii_digit() || c == 'x')
            || (!given.exists() && solid(text).is_ok())
    };
    given.to_str().filter(is_size).map_or_else(|| globals.read_pattern(given), solid)
}

fn only_results() -> Result<PathBuf> {
    const DEFAULT: &str = "slime_results.txt";
    if Path::new(DEFAULT).exists() {
        return Ok(DEFAULT.into());
    }
    let is_results = |name: &String| {
        let is_named = name.starts_with("slime_world_")
            || (name.starts_with("slime_") && name.contains("results"));
        is_named && [".txt", ".csv", ".jsonl"].iter().any(|end| name.ends_with(end))
    };
    let names =
        std::fs::read_dir(".")?.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let mut names: Vec<_> = names.filter(is_results).collect();
    names.sort();
    match &names[..] {
        [only] => Ok(only.into()),
        [] => refuse!(
            "there is no {DEFAULT} or other result file here. Name one, or run a search first"
        ),
        _ => refuse!(
            "there are several result files here. Name one of:\n  {}",
            Vec::from_iter(names.iter().map(printable)).join("\n  ")
        ),
    }
}

fn false_rows(refined: &Refined) -> String {
    let runs = refined.false_lines.iter().map(|run| match (run.start(), run.end()) {
        (first, last) if first == last => first.to_string(),
        (first, last) => format!("{first}-{last}"),
    });
    let named: u64 = refined.false_lines.iter().map(|run| run.end() - run.start() + 1).sum();
    format!(
        "left out {} not true in the game: line{} {}{}",
        counted(refined.false_rows, "row"),
        if refined.false_rows == 1 { "" } else { "s" },
        runs.collect::<Vec<_>>().join(", "),
        if named < refined.false_rows { " and more" } else { "" }
    )
}

/// The best few, a picture of the first, and a histogram of sizes.
fn overview(refined: &Refined, is_glob: bool) -> String {
    let mut text = String::new();
    for grown in &refined.best {
        let ((width, height), (box_width, box_height)) = (grown.rect, grown.bounds);
        let glob =
            if is_glob { format!(" in a {box_width}x{box_height} box") } else { String::new() };
        let (size, chunk, block) = (grown.size, grown.corner, grown.corner.corner());
        let has_seed = !refined.has_bedrock || grown.seed != 0;
        let seed = if has_seed { format!(", seed {}", grown.seed) } else { String::new() };
        let _ = writeln!(
            text,
            "  {size} chunks{glob}, {width}x{height} at chunk {chunk}, block {block}{seed}"
        );
    }
    if let Some(&Grown { rule, seed, corner, rect: (width, height), .. }) = refined.best.first() {
        let outline =
            if is_glob { Outline::Glob(corner) } else { Outline::Rect(corner, width, height) };
        let _ = write!(text, "\n{}", shown_find(rule, seed, outline));
    }
    if let Some(&most) = refined.sizes.values().max() {
        text += "\n  size        hits\n";
        for (size, &hits) in &refined.sizes {
            let _ = writeln!(
                text,
                "  {size:>4}  {hits:>10}  {}",
                "#".repeat((hits * 40).div_ceil(most) as usize)
            );
        }
    }
    text
}
