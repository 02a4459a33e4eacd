//! Lists of seeds.

use std::collections::BTreeMap;
use std::io::{BufReader, Read};
use std::ops::ControlFlow;
use std::path::Path;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::rows::Column;
use super::table::{self, Line, Row, integer, quoted, unquote};
use super::{Input, text};
use crate::error::{Error, Result, refuse};
use crate::slime::java::STATE_MASK;
use crate::slime::{Seeds, TypedSeed, WORLD_RADIUS};

/// A list is held in memory, at 8 bytes a seed.
const MAX_SEEDS: usize = 1 << 25;
const EXPECTED: &str = "one seed, or a header that names a seed column";

impl Seeds {
    /// Reads a seed on each line, a JSON array, the `seed` column of a table, or rows without a
    /// header in which only one column can be the seed. `note` is told of whatever is skipped.
    pub fn read_from(input: Input, note: impl FnMut(&str)) -> Result<Self> {
        let (name, mut rest, mut start) = (&input.name, text::decoded(input.bytes), Vec::new());
        let blame = |cause: Error| Error::in_file(name, cause);
        (&mut rest)
            .take(1024)
            .read_to_end(&mut start)
            .map_err(|cause| Error::in_file(name, cause))?;
        let mut marks = start.iter().filter(|byte| !byte.is_ascii_whitespace());
        let is_array = matches!(
            (marks.next(), marks.next()),
            (Some(b'['), Some(b'0'..=b'9' | b'-' | b'"' | b'{' | b'[' | b']'))
        );
        let text = start.chain(rest);
        let seeds =
            if is_array { from_json(text).map_err(blame) } else { from_lines(name, text, note) };
        Self::list(seeds?).map_err(blame)
    }
}

fn make_room(seeds: &[i64], more: usize) -> Result<()> {
    if seeds.len() + more > MAX_SEEDS {
        refuse!("a list may have up to {MAX_SEEDS} seeds");
    }
    Ok(())
}

/// A number, a string or an object with a seed. It is read from its text, which no float has rounded.
#[derive(Deserialize)]
#[serde(try_from = "Box<RawValue>")]
struct Element(i64);

impl TryFrom<Box<RawValue>> for Element {
    type Error = Error;

    fn try_from(value: Box<RawValue>) -> Result<Self> {
        let object = value.get().starts_with('{').then(|| serde_json::from_str(value.get()).ok());
        let object: BTreeMap<&str, &RawValue> = object.flatten().unwrap_or_default();
        let named = object.into_iter().find(|(key, _)| Column::named(key) == Some(Column::Seed));
        integer(unquote(named.map_or(&*value, |(_, seed)| seed).get()), "seed").map(Self)
    }
}

fn from_json(text: impl Read) -> Result<Vec<i64>> {
    let mut seeds = Vec::new();
    for array in serde_json::Deserializer::from_reader(BufReader::new(text)).into_iter() {
        let array: Vec<Element> = array.map_err(|cause| Error::Input(cause.to_string()))?;
        make_room(&seeds, array.len())?;
        seeds.extend(array.into_iter().map(|Element(seed)| seed));
    }
    Ok(seeds)
}

/// The seed in what `/seed` answers.
fn in_chat(line: &str) -> Option<i64> {
    let is_answer = line.get(..5)?.eq_ignore_ascii_case("seed:") || line.starts_with('[');
    is_answer
        .then(|| TypedSeed::meant_number(line))
        .flatten()
        .filter(|_| !line.contains([',', '.']))
}

fn from_lines(name: &Path, text: impl Read, mut note: impl FnMut(&str)) -> Result<Vec<i64>> {
    let (mut seeds, mut bare) = (Vec::new(), Bare::default());
    table::read(
        name,
        text,
        |line| in_chat(line).is_some(),
        |number, line| {
            let seed = match line {
                Line::Comment(_) => None,
                Line::Skipped(skipped) => {
                    note(skipped);
                    None
                }
                Line::Own(line) => in_chat(line),
                Line::Row(row) if row.has_header() || row.fields.len() == 1 => {
                    let row = row.laid_out(&[&[Some(Column::Seed)]], EXPECTED)?;
                    let Some(seed) = row.number(Column::Seed)? else {
                        refuse!("no column is named seed")
                    };
                    Some(seed)
                }
                Line::Row(row) => {
                    let (row, _) = row.without_form();
                    let (seed, is_first) = bare.take(number, &row, &mut seeds)?;
                    if is_first {
                        let (name, row) = (name.display(), quoted(&row.fields.join(",")));
                        note(&format!(
                            "{name}: line {number}: took {seed} for the seed in {row}, and skipped the rest of such rows"
                        ));
                    }
                    Some(seed)
                }
            };
            make_room(&seeds, seed.iter().len())?;
            seeds.extend(seed);
            Ok(ControlFlow::Continue(()))
        },
    )?;
    bare.doubt.map_or(Ok(seeds), |doubt| Err(Error::in_file(name, doubt)))
}

/// Rows of several numbers with no header. In `seed x z` and `x z seed`, a number that is too large
/// for a coordinate tells which is the seed, in its own row and in those whose numbers are all small.
#[derive(Default)]
struct Bare {
    /// The seed's index in such rows, once one has shown it.
    column: Option<usize>,
    /// Until then: where each row's first number is in the list, and its third.
    waiting: Vec<(usize, i64)>,
    /// What to say of the first of those rows if none ever shows it.
    doubt: Option<String>,
    has_told: bool,
}

impl Bare {
    /// The row's seed, and whether it is the first that is certain. Mends `seeds` if the row shows
    /// that earlier ones had theirs last.
    fn take(&mut self, line: u64, row: &Row, seeds: &mut [i64]) -> Result<(i64, bool)> {
        let (fields, at) = (row.fields, |index| row.number_at(index, "seed"));
        let unclear = || format!("expected {EXPECTED}, but found {}", quoted(&fields.join(",")));
        let is_coordinate = |index: &usize| {
            fields[*index]
                .parse()
                .is_ok_and(|value: f64| value.abs() <= 16.0 * f64::from(WORLD_RADIUS + 1))
        };
        let has_bits_of =
            |seed: i64, index| at(index).is_ok_and(|other| (other ^ seed) as u64 & STATE_MASK == 0);
        let is_cracked = at(0).is_ok_and(|seed| {
            (1..fields.len()).all(|index| at(index).ok() != Some(seed) && has_bits_of(seed, index))
        });
        let is_refined = fields.len() >= 6 && fields[3].contains('(');
        let mut large = (0..fields.len()).filter(|index| !is_coordinate(index));
        let column = match (fields.len(), large.next(), large.next()) {
            _ if is_cracked => 0,
            _ if is_refined => fields.len() - 1 - usize::from(fields.last() == Some(&"TRUNCATED")),
            (3 | 4, Some(column @ (0 | 2)), None)
                if self.column.is_none_or(|known| known == column) =>
            {
                for (index, third) in self.waiting.drain(..).filter(|_| column == 2) {
                    seeds[index] = third;
                }
                self.doubt = None;
                *self.column.insert(column)
            }
            (3 | 4, None, _) => {
                let Some(column) = self.column else {
                    self.doubt.get_or_insert_with(|| format!("line {line}: {}", unclear()));
                    self.waiting.push((seeds.len(), at(2)?));
                    return Ok((at(0)?, false));
                };
                column
            }
            _ => return Err(Error::Input(unclear())),
        };
        Ok((at(column)?, !std::mem::replace(&mut self.has_told, true)))
    }
}
