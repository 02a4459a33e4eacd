//! The pattern-file notation.

use std::str::FromStr;

use super::MAX_SIDE;
use crate::error::{Error, Result, refuse};
use crate::game::{Cell, Pattern};

const SYMBOLS: &str = "# for slime, . for not slime, and ? for either";

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let rows = rows(text, |_| false);
        let has = |symbols: &[char]| rows.iter().any(|(_, row)| row.contains(symbols));
        if has(&['0', '1']) && !has(&['#', '.']) {
            return Self::from_rows(&from_digits(text)?);
        }
        if has(&['X', 'x']) && !has(&['#']) {
            refuse!("the pattern has X and no #, but X means either. Write {SYMBOLS}");
        }
        let pattern = Self::from_rows(&rows)?;
        if let Some((line, _)) = rows.iter().find(|(_, row)| row.is_empty()) {
            refuse!("line {line} has only spaces. Remove it, or write ? if it is a row");
        }
        let drawn = || rows.iter().map(|(_, row)| row);
        let is_apart = |row: &&str| row.split(' ').all(|run| run.len() < 2);
        if drawn().all(is_apart) && drawn().any(|row| row.trim().len() > 1) {
            refuse!(
                "the pattern looks spaced out, but a space is a cell. Remove the spaces, \
                 or write ? where a chunk may be either"
            );
        }
        if drawn().all(|row| row.starts_with(' ')) {
            refuse!(
                "the pattern looks indented, but a space is a cell. Remove the indent, \
                 or write ? for a margin"
            );
        }
        Ok(pattern)
    }
}

impl Pattern {
    /// `WxH`, and unless the pattern is solid, its rows with `/` between them.
    pub(crate) fn one_line(&self) -> String {
        let size = format!("{}x{}", self.width, self.height);
        if self.is_solid() { size } else { format!("{size} {}", self.rows("/")) }
    }

    /// Reads what [`Self::one_line`] writes.
    #[cfg(desktop)]
    pub(crate) fn from_one_line(text: &str) -> Result<Self> {
        let (size, rows) = text.split_once(' ').unwrap_or((text, ""));
        match size.split_once('x').map(|(width, height)| (width.parse(), height.parse())) {
            Some((Ok(width), Ok(height))) if rows.is_empty() => Self::solid(width, height),
            Some((Ok(_), Ok(_))) => rows.trim().replace('/', "\n").parse(),
            _ => refuse!("the pattern's size is not written WxH"),
        }
    }

    fn from_rows(rows: &[(usize, impl AsRef<str>)]) -> Result<Self> {
        let mut cells = Vec::new();
        for (dz, (line, row)) in rows.iter().enumerate() {
            for (dx, symbol) in row.as_ref().chars().enumerate() {
                if !"#.Xx? ".contains(symbol) {
                    let column = dx + 1;
                    let or = if symbol.is_ascii_digit() { ", or else only 1 and 0" } else { "" };
                    refuse!(
                        "line {line}, column {column}: {symbol:?} is not a cell. Write {SYMBOLS}{or}"
                    );
                }
                if dx.max(dz) >= MAX_SIDE as usize {
                    refuse!("line {line}: the pattern is larger than {MAX_SIDE}x{MAX_SIDE}");
                }
                if matches!(symbol, '#' | '.') {
                    cells.push(Cell { dx: dx as i32, dz: dz as i32, slime: symbol == '#' });
                }
            }
        }
        let Some(width) = rows.iter().map(|(_, row)| row.as_ref().len()).max() else {
            refuse!("the pattern is empty");
        };
        if cells.is_empty() {
            refuse!("the pattern is all wildcards: it needs a # for slime or a . for not slime");
        }
        Ok(Self::from_cells(width as u32, rows.len() as u32, cells))
    }
}

/// The lines that are rows, with their line numbers and without trailing white space. `is_row`
/// overrules the mark of a comment.
fn rows(text: &str, is_row: fn(&str) -> bool) -> Vec<(usize, &str)> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let mut rows: Vec<_> = (1..)
        .zip(lines)
        .filter(|(_, line)| !line.is_empty() && (!line.starts_with(['/', ';']) || is_row(line)))
        .map(|(number, line)| (number, line.trim_end()))
        .skip_while(|(_, row)| row.is_empty())
        .collect();
    while rows.last().is_some_and(|(_, row)| row.is_empty()) {
        rows.pop();
    }
    rows
}

/// A grid of 0 and 1, drawn again with `.` and `#`. It must be full, since a spreadsheet drops the
/// zeros from `001`, and an empty cell may mean 0 or either.
fn from_digits(text: &str) -> Result<Vec<(usize, String)>> {
    // With semicolons, a row whose first cell is empty starts as a comment does.
    let lines = rows(text, |line| line.chars().all(|c| "01?; \"".contains(c)));
    let is_gap = |c: char| c.is_whitespace() || ",;\"".contains(c);
    let (mut drawn, mut margin) = (Vec::<(usize, String)>::new(), None);
    let (has_zero, mut blank) = (lines.iter().any(|(_, row)| row.contains('0')), None);
    for (line, row) in lines {
        if row.chars().all(is_gap) {
            // In a grid that has no zeros, empty cells between its rows may stand for them.
            blank = blank.or(Some(line).filter(|_| !has_zero && !drawn.is_empty()));
            continue;
        }
        let mut symbols = String::new();
        for (column, symbol) in (1..).zip(row.chars()).filter(|&(_, symbol)| !is_gap(symbol)) {
            symbols.push(match symbol {
                '1' => '#',
                '0' => '.',
                '?' => '?',
                _ => refuse!(
                    "line {line}, column {column}: {symbol:?} is not a cell. In a grid of digits, \
                     write 1 for slime, 0 for not slime, and ? for either"
                ),
            });
        }
        let parts = row.split(is_gap).filter(|part| !part.is_empty()).count();
        if parts != 1 && parts != symbols.len() {
            refuse!("line {line}: part all of the row's digits, or none");
        }
        let delimiters = |text: &str| text.matches([',', ';', '\t']).count();
        let within = delimiters(row.trim_matches(is_gap));
        let before = delimiters(row.trim_end_matches(is_gap)) - within;
        let is_short = drawn.first().is_some_and(|(_, first)| first.len() != symbols.len());
        let has_hole = within > 0 && within != symbols.len() - 1;
        if is_short || has_hole || blank.is_some() || before != *margin.get_or_insert(before) {
            let line = blank.unwrap_or(line);
            refuse!(
                "line {line}: the grid is not full. Write 1, 0 or ? in every cell of every row"
            );
        }
        drawn.push((line, symbols));
    }
    Ok(drawn)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn read(text: &str) -> String {
        text.parse::<Pattern>().map_or_else(|error| error.to_string(), |pattern| pattern.rows("/"))
    }

    #[test]
    fn layout_is_forgiven() {
        assert_eq!(read("; ring\r\n\r\n###  \r\n#.#\t\r\n/ note\n###"), "###/#.#/###");
        assert_eq!(read("##\r#.\r"), "##/#.");
        assert_eq!(read(" \n#\n?\nxX? #\n \n"), "#????/?????/????#");
        assert_eq!(read("###\n# #\n###"), "###/#?#/###");
        assert_eq!(read("#\n#"), "#/#");
        assert_eq!(read("; 2 by 2\n,,,\n,1,\"0\",\n,?,1,\n,,,"), "#./?#");
    }

    #[test]
    fn mistakes_are_located() {
        assert!(read("; c\n###\n#O#").starts_with("line 3, column 2: 'O'"));
        assert!(read("#\t#").starts_with("line 1, column 2: '\\t'"));
        assert!(read("###\n#0#").starts_with("line 2, column 2: '0'"));
        assert!(read("1,1\n1,2").starts_with("line 2, column 3: '2'"));
        assert!(read("; only\n \n").contains("empty"));
        assert!(read("??\n?").contains("all wildcards"));
        for large in ["#".repeat(257), "#\n".repeat(257), "1,".repeat(257)] {
            assert!(read(&large).contains("larger than 256x256"));
        }
    }

    #[test]
    fn what_may_be_meant_otherwise_is_refused() {
        for (text, cause) in [
            ("# # #\n# . #", "spaced out"),
            ("#  #  #\n#  .  #", "spaced out"),
            ("  ##\n  ##", "indented"),
            ("##\n  \n##", "line 2 has only spaces"),
            ("1,1\n,\n1,1", "line 2: the grid is not full"),
            ("XXX\nX.X", "X means either"),
            ("111\n10\n111", "line 2: the grid is not full"),
            ("1,,1\n1,,1", "line 1: the grid is not full"),
            ("1;1;\n;1;1", "line 2: the grid is not full"),
            ("111,101,111", "part all"),
        ] {
            assert!(read(text).contains(cause), "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), ..ProptestConfig::with_cases(3000) })]

        #[test]
        fn any_text_is_refused_or_reads_back(text in "[#. ?xX\n]{0,20}|[#.01, ?x\n\r\t;/é]{0,12}") {
            if let Ok(pattern) = text.parse::<Pattern>() {
                prop_assert_eq!(&pattern.to_string().parse::<Pattern>()?, &pattern);
                prop_assert_eq!(Pattern::from_one_line(&pattern.one_line())?, pattern);
            }
        }

        #[test]
        fn digits_are_the_same_pattern(
            rows in prop::collection::vec("[01]{4}", 1..5),
            gap in "| |,|, |;|\t",
        ) {
            let part = |row: &String| Vec::from_iter(row.chars().map(String::from)).join(&gap);
            let text = Vec::from_iter(rows.iter().map(part)).join("\n");
            prop_assert_eq!(read(&text), rows.join("/").replace('1', "#").replace('0', "."));
        }
    }
}
