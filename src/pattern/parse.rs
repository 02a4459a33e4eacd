//! The pattern-file notation.

use std::str::FromStr;

use super::{Cell, MAX_SIDE, Pattern};
use crate::error::{Error, Result, refuse};

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(Self::parse_with_warning(text)?.0)
    }
}

impl Pattern {
    /// `WxH`, and unless the pattern is solid, its rows with `/` between them.
    pub(crate) fn one_line(&self) -> String {
        let size = format!("{}x{}", self.width, self.height);
        if self.is_solid() { size } else { format!("{size} {}", self.rows("/")) }
    }

    /// Reads what [`Self::one_line`] writes.
    pub(crate) fn from_one_line(text: &str) -> Result<Self> {
        let (size, rows) = text.split_once(' ').unwrap_or((text, ""));
        match size.split_once('x').map(|(width, height)| (width.parse(), height.parse())) {
            Some((Ok(width), Ok(height))) if rows.is_empty() => Self::solid(width, height),
            Some((Ok(_), Ok(_))) => rows.trim().replace('/', "\n").parse(),
            _ => refuse!("the pattern's size is not written WxH"),
        }
    }

    /// The pattern, and a warning if its wildcards look as if they were meant otherwise.
    pub(crate) fn parse_with_warning(text: &str) -> Result<(Self, Option<&'static str>)> {
        let rows = rows(text);
        let mut cells = Vec::new();
        for (dz, &(line, row)) in rows.iter().enumerate() {
            for (dx, symbol) in row.chars().enumerate() {
                if !"#.Xx? ".contains(symbol) {
                    refuse!(
                        "line {line}, column {}: {symbol:?} is not a cell. Use # for slime, \
                         . for not slime, and ? for either",
                        dx + 1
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
        let Some(width) = rows.iter().map(|(_, row)| row.len()).max() else {
            refuse!("the pattern is empty");
        };
        if cells.is_empty() {
            refuse!("the pattern is all wildcards: it needs a # for slime or a . for not slime");
        }
        Ok((Self::from_cells(width as u32, rows.len() as u32, cells), warning(&rows)))
    }
}

/// The lines that are rows, with their line numbers and without trailing white space.
fn rows(text: &str) -> Vec<(usize, &str)> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let mut rows: Vec<_> = (1..)
        .zip(lines)
        .filter(|(_, line)| !line.is_empty() && !line.starts_with(['/', ';']))
        .map(|(number, line)| (number, line.trim_end()))
        .skip_while(|(_, row)| row.is_empty())
        .collect();
    while rows.last().is_some_and(|(_, row)| row.is_empty()) {
        rows.pop();
    }
    rows
}

fn warning(rows: &[(usize, &str)]) -> Option<&'static str> {
    let drawn = || rows.iter().map(|(_, row)| row).filter(|row| !row.is_empty());
    let alternates = |row: &&str| row.trim().bytes().skip(1).step_by(2).all(|byte| byte == b' ');
    let has = |symbols: &[char]| drawn().any(|row| row.contains(symbols));
    if has(&['X', 'x']) && !has(&['#']) {
        Some("the pattern has no slime in it: X means \"either\", and # means slime")
    } else if drawn().all(alternates) && drawn().any(|row| row.trim().len() > 1) {
        Some("the pattern looks spaced out, and each space counts as a wildcard cell")
    } else if drawn().all(|row| row.starts_with(' ')) {
        Some("the pattern looks indented, and each space counts as a wildcard cell")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> String {
        text.parse::<Pattern>().map_or_else(|error| error.to_string(), |pattern| pattern.rows("/"))
    }

    #[test]
    fn layout_is_forgiven() {
        assert_eq!(read("; ring\r\n\r\n###  \r\n#.#\t\r\n/ note\n###"), "###/#.#/###");
        assert_eq!(read("##\r#.\r"), "##/#.");
        assert_eq!(read(" \n#\n  \nxX? #\n \n"), "#????/?????/????#");
    }

    #[test]
    fn mistakes_are_located() {
        assert!(read("; c\n###\n#O#").starts_with("line 3, column 2: 'O'"));
        assert!(read("#\t#").starts_with("line 1, column 2: '\\t'"));
        assert!(read("; only\n \n").contains("empty"));
        assert!(read("??\nx").contains("all wildcards"));
        assert!(read(&"#".repeat(257)).contains("larger than 256x256"));
        assert!(read(&"#\n".repeat(257)).contains("larger than 256x256"));
    }

    #[test]
    fn suspicious_spaces_are_pointed_out() {
        let warning = |text| Pattern::parse_with_warning(text).unwrap().1;
        assert!(warning("# # #\n# . #").unwrap().contains("spaced out"));
        assert!(warning("  ##\n  ##").unwrap().contains("indented"));
        assert_eq!(warning("###\n# #\n###"), None);
        assert_eq!(warning("#\n#"), None);
        assert_eq!(warning("#X\n.#"), None);
    }

    #[test]
    fn any_text_is_refused_or_reads_back() {
        let mut random = fastrand::Rng::with_seed(3);
        let symbols: Vec<_> = "###...  ?xX\n\n\r\t;/é".chars().collect();
        let mut accepted = 0;
        for _ in 0..20_000 {
            let text: String =
                (0..random.usize(..20)).map(|_| random.choice(&symbols).unwrap()).collect();
            if let Ok(pattern) = text.parse::<Pattern>() {
                assert_eq!(pattern.to_string().parse::<Pattern>().unwrap(), pattern);
                assert_eq!(Pattern::from_one_line(&pattern.one_line()).unwrap(), pattern);
                accepted += 1;
            }
        }
        assert!(accepted > 1000);
    }
}
