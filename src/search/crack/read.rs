//! Lists of observed chunks.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::error::{Error, Result, printable, refuse};
use crate::formats::Input;
use crate::formats::rows::Column::{self, BlockX, BlockZ, ChunkX, ChunkZ, Slime, X, Y, Z};
use crate::formats::table::{self, Kind, Line, Row, quoted};
use crate::formats::text::{small_text, unfenced};
use crate::game::{Place, Scale};
use crate::search::crack::{Margin, Observation, Observations};

const LAYOUTS: &[&[Option<Column>]] = &[&[Some(X), Some(Z)], &[Some(X), Some(Z), Some(Slime)]];
const LAYOUTS_WITH_Y: &[&[Option<Column>]] =
    &[&[Some(X), Some(Y), Some(Z)], &[Some(X), Some(Y), Some(Z), Some(Slime)]];
const OBSERVATIONS: Kind = Kind {
    keys: &[X, Z, ChunkX, ChunkZ, BlockX, BlockZ],
    is_own: |line, _| is_pasted(line),
    may_be_row: |line| table::numbers_in(line) >= 2,
};
/// The words for whether a chunk is slime. Each comes before any that it ends in.
const VERDICTS: [(&str, bool); 9] = [
    ("not slime", false),
    ("no slime", false),
    ("slime", true),
    ("yes", true),
    ("y", true),
    ("true", true),
    ("no", false),
    ("n", false),
    ("false", false),
];

impl Observations {
    /// Reads a [`Place`] on each line, with `yes` or `no` after it if need be; a table; or the JSON
    /// of Badel2's slime_seed_finder. `scale` is for coordinates that do not say what they count.
    /// `note` is told of whatever is skipped.
    pub fn read_from(mut input: Input, scale: Scale, mut note: impl FnMut(&str)) -> Result<Self> {
        let (bytes, name) = (input.small_bytes()?, &input.name);
        let text = small_text(name, &bytes)?;
        if let Some(json) = from_json(unfenced(&text), scale) {
            let (observations, unused) = json.map_err(|cause| Error::in_file(name, cause))?;
            for key in unused {
                note(&format!("{}: skipped {}, which is not used", printable(name), quoted(&key)));
            }
            return Ok(observations);
        }
        let (mut seen, mut has_empty, mut has_yes) = (Vec::new(), false, false);
        table::read(name, text.as_bytes(), &OBSERVATIONS, |number, line| {
            let observation = match line {
                Line::Row(row) => {
                    let (verdict, seen) = (row.text(Slime), from_row(row, scale)?);
                    has_empty |= verdict == Some("");
                    has_yes |= seen.slime && verdict.is_some_and(|word| !word.is_empty());
                    if has_empty && has_yes {
                        refuse!(
                            "some rows say yes and some say nothing, which may mean no. Write yes or no in every row"
                        );
                    }
                    seen
                }
                Line::Own(line) => {
                    let (position, slime) = position_and_verdict(line);
                    Observation::new(Place::parse(position, scale)?.chunk, slime)
                }
                Line::Skipped(skipped) => {
                    note(skipped);
                    return Ok(());
                }
                Line::Comment(_) => return Ok(()),
            };
            seen.push(Observation { line: Some(number), ..observation });
            Ok(())
        })?;
        Ok(Self { seen, margin: Margin::NONE })
    }
}

/// Whether a line is a position with more than numbers in it. Mere numbers follow their header.
fn is_pasted(line: &str) -> bool {
    let (position, _) = position_and_verdict(line);
    let is_mark = |c: char| (c.is_alphabetic() && !"eE".contains(c)) || "([{/|~:".contains(c);
    position.contains(is_mark) && Place::is_meant(position)
}

fn position_and_verdict(line: &str) -> (&str, bool) {
    let is_gap = |c: char| c.is_whitespace() || ",;:\"".contains(c);
    // `/locate` names a tag with a `#`, which starts no comment.
    let comment =
        line.match_indices('#').find(|&(at, _)| at == 0 || !line[at..].starts_with("#minecraft:"));
    let line = line[..comment.map_or(line.len(), |(at, _)| at)].trim_matches(is_gap);
    let split = |&(word, slime): &(&str, bool)| {
        let (position, last) = line.split_at_checked(line.len().checked_sub(word.len())?)?;
        (last.eq_ignore_ascii_case(word) && position.ends_with(is_gap))
            .then(|| (position.trim_end_matches(is_gap), slime))
    };
    VERDICTS.iter().find_map(split).unwrap_or((line, true))
}

fn from_row(row: Row, scale: Scale) -> Result<Observation> {
    let third = row.fields.get(2).filter(|third| third.parse::<f64>().is_ok());
    let has_y = !row.has_header() && scale == Scale::Blocks && third.is_some();
    if has_y && matches!(row.fields, [_, _, "0" | "1"]) {
        refuse!(
            "{} may be x,y,z, or x,z and a digit for yes or no. Write yes or no after it, or in the digit's place",
            quoted(&row.fields.join(","))
        );
    }
    let layouts = if has_y { LAYOUTS_WITH_Y } else { LAYOUTS };
    let row = row.laid_out(layouts, "x,z or a line of F3 or F3+C, and then yes, no or nothing")?;
    let pair = |x, z| row.text(x).zip(row.text(z));
    // Chunks have no height.
    let in_blocks = scale == Scale::Blocks || row.text(Y).is_some();
    let blocks = pair(BlockX, BlockZ).or(pair(X, Z).filter(|_| in_blocks));
    let chunk = match blocks.filter(|_| row.text(ChunkX).is_none()) {
        Some((x, z)) => {
            let in_row =
                |cause| Error::Input(format!("{}: {cause}", quoted(&row.fields.join(","))));
            Place::parse(&format!("x {x} z {z}"), Scale::Blocks).map_err(in_row)?.chunk
        }
        None => row.chunk()?.ok_or_else(|| Error::Input("no columns are named x and z".into()))?,
    };
    // A third column may say no under any name, so it is never passed over.
    let verdict =
        row.text(Slime).or(row.unnamed()).filter(|word| !word.is_empty()).unwrap_or("yes");
    match VERDICTS.iter().find(|(word, _)| word.eq_ignore_ascii_case(verdict)) {
        Some(&(_, slime)) => Ok(Observation::new(chunk, slime)),
        None => refuse!("expected yes or no after x and z, but found {}", quoted(verdict)),
    }
}

/// A slime_seed_finder file.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct SeedInfo {
    slime_chunks: Vec<Point>,
    negative: Option<Box<SeedInfo>>,
    options: Options,
    #[serde(flatten)]
    others: BTreeMap<String, IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Options {
    error_margin_slime_chunks: u32,
    error_margin_slime_chunks_negative: u32,
    #[serde(flatten)]
    others: BTreeMap<String, IgnoredAny>,
}

/// `{"x": 1, "z": 2}` or `[1, 2]`.
#[derive(Deserialize)]
struct Point {
    x: i64,
    z: i64,
}

/// The observations and the keys that were not used, if the text is one JSON document rather than
/// lines with brackets.
fn from_json(text: &str, scale: Scale) -> Option<Result<(Observations, Vec<String>)>> {
    let mut marks = text.chars().filter(|c| !c.is_whitespace());
    let is_whole = || serde_json::from_str::<IgnoredAny>(text).is_ok();
    let (info, scale) = match (marks.next()?, marks.next()?) {
        ('{', _) if text.contains("\"slimeChunks\"") || is_whole() && !is_pasted(text) => {
            (serde_json::from_str(text), Scale::Chunks)
        }
        ('[', '[' | '{') => {
            let of = |slime_chunks| SeedInfo { slime_chunks, ..SeedInfo::default() };
            (serde_json::from_str(text).map(of), scale)
        }
        _ => return None,
    };
    Some(info.map_err(|cause| Error::Input(cause.to_string())).and_then(|info| info.read(scale)))
}

impl SeedInfo {
    fn read(self, scale: Scale) -> Result<(Observations, Vec<String>)> {
        let (negative, options) = (self.negative.unwrap_or_default(), self.options);
        let mut seen = Vec::new();
        for (points, slime) in [(self.slime_chunks, true), (negative.slime_chunks, false)] {
            for Point { x, z } in points {
                seen.push(Observation::new(Place::parse(&format!("{x} {z}"), scale)?.chunk, slime));
            }
        }
        let margin = Margin {
            slime: options.error_margin_slime_chunks,
            not_slime: options.error_margin_slime_chunks_negative,
        };
        let mut unused = Vec::from_iter(self.others.into_keys());
        unused.extend(negative.others.keys().map(|key| format!("negative.{key}")));
        unused.extend(options.others.keys().map(|key| format!("options.{key}")));
        let is_near = |key: &&String| {
            ["slime", "margin"].iter().any(|word| key.to_lowercase().contains(word))
        };
        if let Some(key) = unused.iter().find(is_near) {
            refuse!(
                "{} is not a key that is read. Write slimeChunks, negative.slimeChunks, \
                 options.errorMarginSlimeChunks or options.errorMarginSlimeChunksNegative, or remove it",
                quoted(key)
            );
        }
        Ok((Observations { seen, margin }, unused))
    }
}
