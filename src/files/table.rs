//! Tables of numbers as people and spreadsheets save them: the one reader behind results, seed
//! lists and observations.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read};
use std::ops::ControlFlow;
use std::path::Path;

use serde_json::value::RawValue;

use super::rows::Column;
use crate::error::{Error, Result, refuse};
use crate::pattern::Form;
use crate::slime::ChunkPos;

const LONGEST_LINE: u64 = 1 << 20;
/// Bytes that are read at a time, and then the rest of their last line.
const BLOCK: u64 = 1 << 16;
/// What a spreadsheet saves for a failed formula. Read as comments, they would hide a lost value.
const CELL_ERRORS: [&str; 7] = ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];

/// What may stand before the colon in a comment that is a header.
const HEADER_KEYS: [&str; 5] = ["format", "columns", "fields", "header", "rows"];

pub(super) enum Line<'a> {
    /// What follows a `#`.
    Comment(&'a str),
    /// A note that quotes a line which was passed over.
    Skipped(&'a str),
    /// A line in a form that only the caller knows.
    Own(&'a str),
    Row(Row<'a>),
}

pub(super) struct Row<'a> {
    pub fields: &'a [&'a str],
    /// The fields' values, or empty if they are still to be parsed.
    numbers: &'a [i64],
    /// Empty if no header has named the columns.
    columns: &'a [Option<Column>],
}

/// Passes each line that says something to `each`, with its number. Errors about the input, from
/// here or from `each`, get the input's name and that number. `is_own` picks out [`Line::Own`].
pub(super) fn read(
    name: &Path,
    text: impl Read,
    is_own: fn(&str) -> bool,
    mut each: impl FnMut(u64, Line) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let mut text = BufReader::new(text);
    let mut table =
        Table { name, is_own, columns: Vec::new(), titles: Vec::new(), has_rows: false };
    let (mut block, mut number) = (Vec::new(), 0);
    loop {
        block.clear();
        let read = (&mut text).take(BLOCK).read_to_end(&mut block);
        read.and_then(|_| (&mut text).take(LONGEST_LINE).read_until(b'\n', &mut block))
            .map_err(|cause| Error::in_file(name, cause))?;
        if block.is_empty() {
            return Ok(());
        }
        // Only a line that is too long can have been cut within a character.
        for line in String::from_utf8_lossy(&block).split_terminator('\n') {
            match table.take_all(line, &mut number, &mut each) {
                Ok(ControlFlow::Continue(())) => {}
                Err(Error::Input(cause)) => {
                    return Err(Error::in_file(name, format!("line {number}: {cause}")));
                }
                stopped => return stopped.map(drop),
            }
        }
    }
}

/// A line of a few short numbers and commas, as nearly all are. It takes one pass.
#[derive(Default)]
struct Plain<'a> {
    fields: [&'a str; 5],
    numbers: [i64; 5],
    len: usize,
}

impl<'a> Plain<'a> {
    #[inline(always)]
    fn parse(mut rest: &'a str) -> Option<Self> {
        let mut plain = Self::default();
        loop {
            let sign = usize::from(rest.starts_with('-'));
            let (mut end, mut number) = (sign, 0i64);
            while let Some(digit @ b'0'..=b'9') = rest.as_bytes().get(end) {
                number = number.wrapping_mul(10).wrapping_add((digit - b'0').into());
                end += 1;
            }
            if !(1..=18).contains(&(end - sign)) {
                return None;
            }
            *plain.numbers.get_mut(plain.len)? = if sign == 1 { -number } else { number };
            (plain.fields[plain.len], rest) = rest.split_at(end);
            plain.len += 1;
            if rest.is_empty() {
                return Some(plain);
            }
            rest = rest.strip_prefix(',')?;
        }
    }
}

struct Table<'a> {
    name: &'a Path,
    is_own: fn(&str) -> bool,
    columns: Vec<Option<Column>>,
    /// The titles above the first row, which come again where files were joined.
    titles: Vec<String>,
    has_rows: bool,
}

impl Table<'_> {
    /// Takes what lies before a line feed: one line, unless carriage returns part several.
    #[inline]
    fn take_all(
        &mut self,
        text: &str,
        number: &mut u64,
        each: &mut impl FnMut(u64, Line) -> Result<ControlFlow<()>>,
    ) -> Result<ControlFlow<()>> {
        *number += 1;
        if let Some(Plain { fields, numbers, len }) = &Plain::parse(text.trim_end_matches('\r')) {
            self.has_rows = true;
            let (fields, numbers) = (&fields[..*len], &numbers[..*len]);
            return each(*number, Line::Row(Row { fields, numbers, columns: &self.columns }));
        }
        if text.len() as u64 >= LONGEST_LINE {
            refuse!("the line is longer than 1 MiB");
        }
        for (index, line) in text.trim_end_matches('\r').split('\r').enumerate() {
            *number += u64::from(index > 0);
            if self.take(line, *number, |line| each(*number, line))?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn take(
        &mut self,
        line: &str,
        number: u64,
        each: impl FnOnce(Line) -> Result<ControlFlow<()>>,
    ) -> Result<ControlFlow<()>> {
        let line = line.trim_start_matches([' ', '\u{FEFF}']).trim_end();
        if (self.is_own)(line) {
            self.has_rows = true;
            return each(Line::Own(line));
        }
        if line.starts_with('{') {
            let Ok(object) = serde_json::from_str::<BTreeMap<&str, &RawValue>>(line) else {
                refuse!("this is not a whole JSON object");
            };
            let (columns, fields): (Vec<_>, Vec<_>) = object
                .iter()
                .map(|(name, value)| (Column::named(name), unquote(value.get())))
                .unzip();
            return each(Line::Row(Row { fields: &fields, numbers: &[], columns: &columns }));
        }
        let first_marked = line.find('#').and_then(|at| line[at..].split([',', ';', '\t']).next());
        if let Some(error) = first_marked.map(unquote).filter(|cell| CELL_ERRORS.contains(cell)) {
            refuse!("a spreadsheet has saved the error {error} in place of a value");
        }
        if let Some(comment) = line.trim_start_matches(['"', '\t']).strip_prefix('#') {
            let comment = comment.trim_matches(|c| " \t\",;".contains(c));
            if let Some(columns) = header_in_comment(comment) {
                self.columns = columns;
            }
            return each(Line::Comment(comment));
        }
        let mut fields = split(line);
        if fields.is_empty() {
            return Ok(ControlFlow::Continue(()));
        }
        if fields.iter().all(|field| field.parse::<i64>().is_err()) {
            if let Some(columns) = header(&fields) {
                self.columns = columns;
                return Ok(ControlFlow::Continue(()));
            }
            if self.titles.iter().any(|title| title == line) {
                return Ok(ControlFlow::Continue(()));
            }
            if !self.has_rows && self.titles.len() < 20 && is_title(line) && !self.fits(&fields) {
                self.titles.push(line.into());
                let (name, title) = (self.name.display(), quoted(line));
                return each(Line::Skipped(&format!(
                    "{name}: line {number}: skipped {title} as a title"
                )));
            }
            if let [only] = fields[..] {
                fields = only.split_whitespace().collect();
            }
        }
        self.has_rows = true;
        each(Line::Row(Row { fields: &fields, numbers: &[], columns: &self.columns }))
    }

    /// Whether these fields are the header's, with something like a number in a named column.
    fn fits(&self, fields: &[&str]) -> bool {
        let is_numeric = |field: &str| field.trim_start_matches('-').starts_with(char::is_numeric);
        let mut named = self.columns.iter().zip(fields).filter(|(column, _)| column.is_some());
        fields.len() == self.columns.len() && named.any(|(_, field)| is_numeric(field))
    }
}

fn is_title(line: &str) -> bool {
    let has_word = line.split(|c: char| !c.is_alphabetic()).any(|word| word.len() >= 3);
    let words = line.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty());
    let starts_as_row = words.take(2).all(|word| word.parse::<f64>().is_ok_and(f64::is_finite));
    has_word && !starts_as_row
}

/// The columns, if a comment is a list of their names and nothing else. One name alone is only a
/// word, unless it follows a key such as `Format:`.
fn header_in_comment(comment: &str) -> Option<Vec<Option<Column>>> {
    let (names, least) = match comment.split_once(':') {
        None => (comment, 2),
        Some((key, names)) => {
            let key = key.split_whitespace().last()?.to_lowercase();
            HEADER_KEYS.contains(&key.as_str()).then_some((names, 1))?
        }
    };
    let columns: Vec<_> = split(names).into_iter().map(Column::named).collect();
    (columns.len() >= least && !columns.contains(&None)).then_some(columns)
}

/// The columns, if these fields name any.
fn header(fields: &[&str]) -> Option<Vec<Option<Column>>> {
    let columns: Vec<_> = fields.iter().copied().map(Column::named).collect();
    if columns.iter().any(Option::is_some) {
        return Some(columns);
    }
    let words: Vec<_> = fields[0].split_whitespace().map(Column::named).collect();
    (!words.is_empty() && !words.contains(&None)).then_some(words)
}

/// The fields up to any `#` comment, parted by whichever of comma, semicolon and tab comes first.
fn split(line: &str) -> Vec<&str> {
    let (mut fields, mut start, mut end) = (Vec::with_capacity(8), 0, line.len());
    let (mut separator, mut is_quoted) = (None, false);
    for (index, byte) in line.bytes().enumerate() {
        match byte {
            b'"' => is_quoted = !is_quoted,
            b'#' if !is_quoted => {
                end = index;
                break;
            }
            b',' | b';' | b'\t' if !is_quoted && *separator.get_or_insert(byte) == byte => {
                fields.push(unquote(&line[start..index]));
                start = index + 1;
            }
            _ => {}
        }
    }
    fields.push(unquote(&line[start..end]));
    while fields.last() == Some(&"") {
        fields.pop();
    }
    match fields[..] {
        // A spreadsheet that took a whole row for one cell has put quotes around it.
        [only] if line.starts_with('"') && !only.contains('"') => split(only),
        _ => fields,
    }
}

/// Without the marks that make a spreadsheet keep a number as text.
pub(super) fn unquote(field: &str) -> &str {
    field.trim_matches(|c: char| matches!(c, '"' | '\'' | '=') || c.is_whitespace())
}

impl<'a> Row<'a> {
    /// Takes the columns to be whichever of `layouts` is as long as the row, unless a header named them.
    #[inline(always)]
    pub fn laid_out(self, layouts: &[&'a [Option<Column>]], expected: &str) -> Result<Self> {
        let len = self.fields.len();
        if self.columns.is_empty() {
            match layouts.iter().find(|layout| layout.len() == len) {
                Some(columns) => Ok(Self { columns, ..self }),
                None => {
                    refuse!("expected {expected}, but found {}", quoted(&self.fields.join(",")))
                }
            }
        } else if len > self.columns.len() {
            refuse!("the row has {len} fields, but its header names {}", self.columns.len())
        } else {
            Ok(self)
        }
    }

    /// Takes off a last field that names a form, if no header says what the row holds.
    #[inline(always)]
    pub fn without_form(self) -> (Self, Option<Form>) {
        let last =
            self.fields.split_last().filter(|_| self.numbers.is_empty() && !self.has_header());
        match last.and_then(|(last, fields)| Some((fields, Form::named(last)?))) {
            Some((fields, form)) => (Self { fields, ..self }, Some(form)),
            None => (self, None),
        }
    }

    pub fn has_header(&self) -> bool {
        !self.columns.is_empty()
    }

    #[inline]
    fn index(&self, column: Column) -> Option<usize> {
        self.columns.iter().position(|&named| named == Some(column))
    }

    /// The field at `index`, as a number.
    #[inline]
    pub fn number_at(&self, index: usize, name: &str) -> Result<i64> {
        self.numbers
            .get(index)
            .map_or_else(|| integer(self.fields[index], name), |&number| Ok(number))
    }

    /// `None` if the table has no such column.
    #[inline]
    pub fn text(&self, column: Column) -> Option<&'a str> {
        Some(self.fields.get(self.index(column)?).copied().unwrap_or(""))
    }

    /// The first field of a column with an unknown name.
    pub fn unnamed(&self) -> Option<&'a str> {
        self.fields.get(self.columns.iter().position(Option::is_none)?).copied()
    }

    #[inline(always)]
    pub fn number(&self, column: Column) -> Result<Option<i64>> {
        if let Some(&number) = self.index(column).and_then(|index| self.numbers.get(index)) {
            return Ok(Some(number));
        }
        self.text(column).map(|text| integer(text, column.name())).transpose()
    }

    /// `None` if the table has no columns for a chunk.
    #[inline(always)]
    pub fn chunk(&self) -> Result<Option<ChunkPos>> {
        let x = if self.index(Column::ChunkX).is_some() { Column::ChunkX } else { Column::X };
        let z = if self.index(Column::ChunkZ).is_some() { Column::ChunkZ } else { Column::Z };
        self.number(x)?.zip(self.number(z)?).map(|(x, z)| chunk(x, z)).transpose()
    }
}

#[inline]
pub(super) fn chunk(x: i64, z: i64) -> Result<ChunkPos> {
    let narrow = |value: i64| value.clamp(i32::MIN.into(), i32::MAX.into()) as i32;
    let chunk = ChunkPos::new(narrow(x), narrow(z));
    chunk.checked()
}

pub(super) fn integer(text: &str, name: &str) -> Result<i64> {
    text.parse().or_else(|_| respelled(text, name))
}

/// A number that a spreadsheet or a web page has written in its own way.
#[cold]
fn respelled(text: &str, name: &str) -> Result<i64> {
    // Three zeros after the point may be a thousand, and a long number has been through a double.
    let plain = text.replace('\u{2212}', "-");
    let whole =
        plain.strip_suffix(".0").or(plain.strip_suffix(".00")).filter(|whole| whole.len() <= 15);
    let shown = quoted(text);
    match whole.unwrap_or(&plain).parse::<i64>() {
        Ok(number) => Ok(number),
        _ if text.is_empty() => refuse!("the {name} is missing"),
        _ if text.contains(['e', 'E']) && text.replace(',', ".").parse::<f64>().is_ok() => refuse!(
            "a spreadsheet has rounded the {name} to {shown}, and its last digits are lost. \
             Import that column as text"
        ),
        Err(_) => refuse!("the {name} {shown} is not a whole number of up to 64 bits"),
    }
}

/// The start of some input, safe to print.
pub(super) fn quoted(text: &str) -> String {
    format!("{:?}", text.chars().take(100).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_line_is_read_as_any_other() {
        let (mut random, mut plain_lines) = (fastrand::Rng::with_seed(9), 0);
        let pieces = ["-", ",", ",", ",", "0", "7", "42", "999999999", "123456789", " ", "é"];
        for _ in 0..20_000 {
            let line: String =
                (0..random.usize(..12)).map(|_| random.choice(pieces).unwrap()).collect();
            let Some(Plain { fields, numbers, len }) = Plain::parse(&line) else { continue };
            assert_eq!(fields[..len], split(&line));
            assert!((0..len).all(|index| fields[index].parse() == Ok(numbers[index])));
            plain_lines += 1;
        }
        assert!(plain_lines > 1000);
    }
}
