//! Seeds as the game's "Seed for the world generator" box reads them.

use std::str::FromStr;

use crate::error::{Error, Result, refuse};

/// The zero of each run of ten digits that `Long.parseLong` accepts: category Nd below U+10000.
const DIGIT_ZEROS: [u16; 37] = [
    0x0030, 0x0660, 0x06F0, 0x07C0, 0x0966, 0x09E6, 0x0A66, 0x0AE6, 0x0B66, 0x0BE6, 0x0C66, 0x0CE6,
    0x0D66, 0x0DE6, 0x0E50, 0x0ED0, 0x0F20, 0x1040, 0x1090, 0x17E0, 0x1810, 0x1946, 0x19D0, 0x1A80,
    0x1A90, 0x1B50, 0x1BB0, 0x1C40, 0x1C50, 0xA620, 0xA8D0, 0xA900, 0xA9D0, 0xA9F0, 0xAA50, 0xABF0,
    0xFF10,
];

/// A seed read from text: a signed 64-bit number if it is one, else the text's Java hash.
///
/// ```
/// let seed: slimefind::TypedSeed = "Glacier".parse()?;
/// assert_eq!((seed.value, seed.hashed), (1772835215, true));
/// # Ok::<(), slimefind::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TypedSeed {
    /// The world seed.
    pub value: i64,
    /// Whether the text was not a number.
    pub hashed: bool,
}

impl FromStr for TypedSeed {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // Java trims control characters and the space, but no other white space.
        let text = text.trim_matches(|c| c <= ' ');
        if text.is_empty() {
            refuse!("the seed is empty");
        }
        let in_ascii: String = text.chars().map(ascii_digit).collect();
        Ok(match in_ascii.parse() {
            Ok(value) => Self { value, hashed: false },
            Err(_) => Self { value: java_hash(text).into(), hashed: true },
        })
    }
}

impl TypedSeed {
    /// The number that was probably meant by text that the game would hash, such as `[12345]`,
    /// `Seed: 12,345` or `−5`.
    pub fn meant_number(text: &str) -> Option<i64> {
        let text = text.to_lowercase().replace(['\u{2212}', '\u{2013}', '\u{2014}'], "-");
        // Text from a web page may bring invisible marks along.
        let is_wrapping =
            |c: char| c.is_whitespace() || "[]()<>\"'`“”‘’:=,;\u{200B}\u{200E}\u{FEFF}".contains(c);
        let text = text.trim_matches(is_wrapping).trim_start_matches("seed");
        let text = text.trim_matches(is_wrapping).trim_end_matches(['l', '.']);
        let text = text.strip_suffix(".0").unwrap_or(text);
        if let Some(digits) = text.strip_prefix("0x") {
            return u64::from_str_radix(digits, 16).ok().map(|bits| bits as i64);
        }
        let groups: Vec<_> =
            text.split(|c: char| c.is_whitespace() || ",._'’".contains(c)).collect();
        let (first, thousands) = groups.split_first()?;
        let is_grouped = !first.is_empty() && thousands.iter().all(|group| group.len() == 3);
        // Some tools print a negative seed's 64 bits without a sign.
        let digits = Some(groups.concat()).filter(|_| is_grouped)?;
        digits.parse().ok().or(digits.parse::<u64>().ok().map(|bits| bits as i64))
    }
}

fn ascii_digit(c: char) -> char {
    DIGIT_ZEROS
        .iter()
        .find_map(|&zero| char::from_digit((c as u32).wrapping_sub(zero.into()), 10))
        .unwrap_or(c)
}

fn java_hash(text: &str) -> i32 {
    text.encode_utf16().fold(0, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()))
}
