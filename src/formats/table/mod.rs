//! Tables of numbers as people and spreadsheets save them: the one reader behind results, seed
//! lists and observations. It says which lines are rows, and [`Cells`] parts them.

mod cells;
mod header;
mod row;

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use serde_json::value::RawValue;

use super::rows::Column;
use super::text::is_fence;
use crate::error::{Error, Result, printable, refuse};
pub(crate) use cells::unquote;
use cells::{Cells, DELIMITERS, Plain, without_padding};
pub(crate) use header::numbers_in;
use header::uncommented;
#[cfg(desktop)]
pub(crate) use row::chunk;
pub(crate) use row::{Row, integer, quoted};

const LONGEST_LINE: usize = 1 << 20;
/// Bytes that are read at a time, and then the rest of their last line.
const BLOCK: u64 = 1 << 16;
const MOST_TITLES: usize = 20;
/// What a spreadsheet saves for a failed formula. Read as comments, they would hide a lost value.
const CELL_ERRORS: [&str; 7] = ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];
const UNCLOSED: &str =
    "a cell opens with a quotation mark that is not closed. Close it or remove it";

/// What sets one kind of file apart.
pub(crate) struct Kind {
    /// The columns that make a line a row.
    pub keys: &'static [Column],
    /// Picks out [`Line::Own`], given how many columns the header has.
    pub is_own: fn(&str, usize) -> bool,
    /// Whether a line with words in it may hold data, so that only a header below makes it a title.
    pub may_be_row: fn(&str) -> bool,
}

pub(crate) enum Line<'a> {
    /// What follows a `#`.
    Comment(&'a str),
    /// A note that quotes a title.
    Skipped(&'a str),
    /// A line in a form that only the caller knows.
    Own(&'a str),
    Row(Row<'a>),
}

/// Passes each line that says something to `each`, with its number. Errors about the input, from
/// here or from `each`, get the input's name and that number. To stop early, `each` fails.
pub(crate) fn read(
    name: &Path,
    text: impl Read,
    kind: &Kind,
    each: impl FnMut(u64, Line) -> Result<()>,
) -> Result<()> {
    let mut table = Table {
        name,
        kind,
        each,
        lines: 0,
        number: 0,
        columns: Vec::new(),
        has_header_row: false,
        delimiter: None,
        open: None,
        undecided: Vec::new(),
        titles: Vec::new(),
        has_rows: false,
    };
    let (mut text, mut cells) = (BufReader::new(text), Cells::default());
    let mut block = Vec::new();
    loop {
        block.clear();
        let read = (&mut text).take(BLOCK).read_to_end(&mut block);
        read.and_then(|_| (&mut text).take(LONGEST_LINE as u64).read_until(b'\n', &mut block))
            .map_err(|cause| Error::in_file(name, cause))?;
        // Only a line that is too long can have been cut within a character.
        match table.take_block(&String::from_utf8_lossy(&block), &mut cells) {
            Ok(()) if !block.is_empty() => {}
            Err(Error::Input(cause)) => {
                return Err(Error::in_file(name, format!("line {}: {cause}", table.number)));
            }
            ended => return ended,
        }
    }
}

struct Table<'a, Each> {
    name: &'a Path,
    kind: &'a Kind,
    each: Each,
    /// How many have been read.
    lines: u64,
    /// Of the line on which the row in hand begins.
    number: u64,
    columns: Vec<Option<Column>>,
    /// Whether a row named the columns, and not a comment.
    has_header_row: bool,
    /// That of the header, or else of the first row with several cells.
    delimiter: Option<char>,
    /// A row so far, while a quoted cell goes on from line to line.
    open: Option<String>,
    /// Lines with words at the top, until what follows shows whether they are titles.
    undecided: Vec<(u64, String)>,
    /// They come again where files were joined.
    titles: Vec<String>,
    has_rows: bool,
}

impl<Each: FnMut(u64, Line) -> Result<()>> Table<'_, Each> {
    /// Takes whole lines. No lines at all end the table.
    fn take_block(&mut self, block: &str, cells: &mut Cells) -> Result<()> {
        if block.is_empty() {
            if self.open.is_some() {
                refuse!("{UNCLOSED}");
            }
            return self.begin_rows(cells);
        }
        for text in block.split_terminator('\n') {
            let lines = text.trim_end_matches('\r');
            if let Some(Plain { fields, numbers, len }) = &Plain::parse(lines)
                && self.has_rows
                && self.open.is_none()
                && (self.delimiter == Some(',') || *len == 1)
            {
                self.lines += 1;
                self.number = self.lines;
                let (fields, numbers) = (&fields[..*len], &numbers[..*len]);
                let row = Row { fields, numbers, columns: &self.columns };
                (self.each)(self.lines, Line::Row(row))?;
                continue;
            }
            if text.len() >= LONGEST_LINE {
                self.number = self.lines + 1;
                refuse!("the line is longer than 1 MiB");
            }
            for line in lines.split('\r') {
                self.lines += 1;
                self.take_line(line, cells)?;
            }
        }
        Ok(())
    }

    fn take_line(&mut self, line: &str, cells: &mut Cells) -> Result<()> {
        if let Some(mut text) = self.open.take() {
            text.extend(["\n", line]);
            if line.matches('"').count() % 2 == 1 {
                return self.take_cells(&text, cells);
            } else if text.len() >= LONGEST_LINE {
                refuse!("{UNCLOSED}");
            }
            self.open = Some(text);
            return Ok(());
        }
        self.number = self.lines;
        let is_padding = |c: char| c.is_whitespace() || "\",;".contains(c);
        let line = line.trim_start_matches([' ', '\u{FEFF}']);
        if is_fence(line) || line.chars().all(is_padding) {
            return Ok(());
        }
        if (self.kind.is_own)(line.trim_end(), self.columns.len()) {
            self.begin_rows(cells)?;
            return (self.each)(self.number, Line::Own(line.trim_end()));
        } else if line.starts_with('{') {
            self.begin_rows(cells)?;
            return self.take_object(line);
        }
        let first_marked = line.find('#').and_then(|at| line[at..].split(DELIMITERS).next());
        if let Some(error) = first_marked.map(unquote).filter(|cell| CELL_ERRORS.contains(cell)) {
            refuse!("a spreadsheet has saved the error {error} in place of a value");
        }
        match line.trim_start_matches(['"', '\t']).strip_prefix('#') {
            Some(comment) if !self.is_of_table(line, comment, cells)? => {
                let comment = comment.trim_matches(is_padding);
                if let Some(columns) = header::in_comment(comment) {
                    self.set_header(columns, false)?;
                }
                (self.each)(self.number, Line::Comment(comment))
            }
            _ => self.take_cells(line, cells),
        }
    }

    fn take_object(&mut self, line: &str) -> Result<()> {
        let Ok(object) = serde_json::from_str::<BTreeMap<&str, &RawValue>>(line) else {
            refuse!("this is not a whole JSON object");
        };
        let (columns, fields): (Vec<_>, Vec<_>) =
            object.iter().map(|(name, value)| (Column::named(name), unquote(value.get()))).unzip();
        let row = Row { fields: &fields, numbers: &[], columns: &columns };
        (self.each)(self.number, Line::Row(row))
    }

    /// Whether a line that starts with `#` is a row such as `#1,12345`, or a header such as `#,seed`.
    fn is_of_table(&self, line: &str, comment: &str, cells: &mut Cells) -> Result<bool> {
        if unquote(comment).starts_with([',', ';']) {
            let delimiter = cells.best_delimiter(line);
            cells.split(line, delimiter.unwrap_or(','));
            if header::in_row(&cells.filled()).is_some() {
                return Ok(true);
            }
        }
        let Some(delimiter) = self.delimiter.filter(|_| self.has_header_row) else {
            return Ok(false);
        };
        cells.split(line, delimiter);
        let (filled, width) = (cells.filled(), self.columns.len());
        let is_numeric = |index: usize| {
            let cell = filled.get(index).unwrap_or(&"");
            cell.trim_start_matches(['-', '+', '\u{2212}']).starts_with(char::is_numeric)
        };
        let mut keys = (0..width).filter(|&index| self.is_key(self.columns[index])).peekable();
        if keys.peek().is_none() || !keys.all(is_numeric) {
            return Ok(false);
        }
        let fits = (filled.len()..=cells.len()).contains(&width);
        if !fits && !comment.starts_with(' ') {
            refuse!(
                "{} may be a comment, or a row without its header's {width} cells. \
                 Put a space after the # of a comment, or mend the row",
                quoted(line)
            );
        }
        Ok(fits)
    }

    fn is_key(&self, column: Option<Column>) -> bool {
        column.is_some_and(|column| self.kind.keys.contains(&column))
    }

    /// Takes a header, a title or a row.
    fn take_cells(&mut self, text: &str, cells: &mut Cells) -> Result<()> {
        let Some(delimiter) = self.split(text, cells) else {
            if text.contains('\n') {
                refuse!("{UNCLOSED}");
            }
            self.open = Some(text.into());
            return Ok(());
        };
        if cells.iter().all(|cell| uncommented(cell).parse::<i64>().is_err()) {
            if let Some(columns) = header::in_row(&cells.filled()).filter(|new| self.is_header(new))
            {
                self.delimiter = delimiter;
                return self.set_header(columns, true);
            }
            let title = text.trim_end();
            if self.titles.iter().any(|known| known == title) {
                return Ok(());
            }
            let has_room = self.undecided.len() + self.titles.len() < MOST_TITLES;
            if !self.has_rows && self.columns.len() < 2 && has_room && header::may_be_title(title) {
                self.undecided.push((self.number, title.into()));
                return Ok(());
            }
        }
        if !self.has_rows {
            self.begin_rows(cells)?;
            return self.take_cells(text, cells);
        }
        self.take_row(delimiter, cells)
    }

    /// Whether a row's shape is fixed, so that one cell is just one cell.
    fn is_strict(&self) -> bool {
        self.has_header_row && self.delimiter.is_some()
    }

    /// `None` unless `text` is a whole row. Else the file's delimiter, as far as it is known.
    fn split(&self, text: &str, cells: &mut Cells) -> Option<Option<char>> {
        let delimiter = self.delimiter.or_else(|| cells.best_delimiter(text));
        if !cells.split(text, delimiter.unwrap_or(',')) {
            return None;
        }
        if cells.iter().skip(1).any(|cell| !cell.is_empty()) {
            return Some(delimiter);
        }
        // A spreadsheet may have taken a whole row for one cell, and rows without a header may each
        // have been typed in their own way.
        let only =
            cells.iter().next().filter(|only| !self.is_strict() && only.contains(DELIMITERS));
        if let Some(only) = only.map(str::to_owned) {
            let delimiter = cells.best_delimiter(&only);
            cells.split(&only, delimiter.unwrap_or(','));
        }
        Some(self.delimiter)
    }

    /// Whether these columns are a header's. One cell of a title or a row may name one by chance.
    fn is_header(&self, columns: &[Option<Column>]) -> bool {
        let may_be_first = !self.has_rows && self.columns.len() < 2 || !self.has_header_row;
        columns == self.columns
            || columns.iter().flatten().count() > 1
            || (may_be_first || columns.len() == 1) && columns.iter().any(|&new| self.is_key(new))
    }

    fn set_header(&mut self, columns: Vec<Option<Column>>, is_row: bool) -> Result<()> {
        (self.columns, self.has_header_row) = (columns, is_row);
        let titles = std::mem::take(&mut self.undecided);
        titles.into_iter().try_for_each(|(number, title)| self.skip(number, title))
    }

    /// Settles the undecided lines, now that no header follows them.
    fn begin_rows(&mut self, cells: &mut Cells) -> Result<()> {
        self.has_rows = true;
        let current = self.number;
        for (number, text) in std::mem::take(&mut self.undecided) {
            self.number = number;
            if (self.kind.may_be_row)(&text) {
                let delimiter = self.split(&text, cells).flatten();
                self.take_row(delimiter, cells).map_err(|error| match error {
                    Error::Input(cause) => {
                        Error::Input(format!("{cause}. If the line is a title, put # before it"))
                    }
                    other => other,
                })?;
            } else {
                self.skip(number, text)?;
            }
        }
        self.number = current;
        Ok(())
    }

    fn skip(&mut self, number: u64, title: String) -> Result<()> {
        let (name, shown) = (printable(self.name), quoted(&title));
        self.titles.push(title);
        let note = format!("{name}: line {number}: skipped {shown} as a title");
        (self.each)(number, Line::Skipped(&note))
    }

    fn take_row(&mut self, delimiter: Option<char>, cells: &Cells) -> Result<()> {
        let mut fields = cells.filled();
        // A `#` starts a comment, except in a cell of free text with a value still to come.
        let is_free = |index: usize| {
            let rest = self.columns.get(index..).unwrap_or_default();
            rest.first() == Some(&None) && rest.iter().any(Option::is_some)
        };
        let has_comment = |&at: &usize| uncommented(fields[at]) != fields[at] && !is_free(at);
        if let Some(at) = (0..fields.len()).find(has_comment) {
            fields.truncate(at + 1);
            fields[at] = unquote(uncommented(fields[at]));
            fields = without_padding(fields);
        }
        match fields[..] {
            [] => return Ok(()),
            [only] if !self.is_strict() => fields = only.split_whitespace().collect(),
            _ => self.delimiter = delimiter,
        }
        let row = Row { fields: &fields, numbers: &[], columns: &self.columns };
        (self.each)(self.number, Line::Row(row))
    }
}
