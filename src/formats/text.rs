//! Text from anywhere, in UTF-8 or in UTF-16 with a byte-order mark.

use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::pattern_png;
use crate::error::{Error, Result};
use crate::game::Pattern;

/// The most bytes that are read whole.
const SMALL: u64 = 1 << 20;

/// Bytes for a reader, with the name that its messages give them.
///
/// ```
/// use slimefind::{Input, Pattern};
///
/// let error = Pattern::read_from(Input::new("the box", "#O#".as_bytes())).unwrap_err();
/// assert!(error.to_string().starts_with("the box: line 1, column 2"));
/// ```
pub struct Input<'a> {
    pub(crate) name: PathBuf,
    pub(crate) bytes: Box<dyn Read + 'a>,
    /// Known only if the name is a regular file's.
    #[cfg(desktop)]
    pub(crate) len: Option<u64>,
}

impl<'a> Input<'a> {
    /// The bytes of a slice or a stream.
    pub fn new(name: &str, bytes: impl Read + 'a) -> Self {
        Self {
            name: name.into(),
            bytes: Box::new(bytes),
            #[cfg(desktop)]
            len: None,
        }
    }

    /// Its bytes, but only one more than are read whole.
    pub(crate) fn small_bytes(&mut self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let read = (&mut self.bytes).take(SMALL + 1).read_to_end(&mut bytes);
        read.map_err(|cause| Error::in_file(&self.name, cause))?;
        Ok(bytes)
    }
}

/// What [`decoded`] gives, without its crate, whose tables are an eighth of the page's download.
pub(crate) fn small_text(name: &Path, bytes: &[u8]) -> Result<String> {
    if bytes.len() as u64 > SMALL {
        return Err(Error::in_file(name, "the file is larger than 1 MiB"));
    }
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units = bytes.chunks(2).map(|pair| pair.try_into().map_or(0xFFFD, unit));
        String::from_utf16_lossy(&Vec::from_iter(units))
    };
    Ok(match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => String::from_utf8_lossy(rest).into(),
    })
}

pub(crate) fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding_rs::UTF_8))
        .bom_override(true)
        .build(bytes)
}

/// Whether a line opens or closes a block of code, as around rows that were copied from a chat.
pub(super) fn is_fence(line: &str) -> bool {
    let language = line.trim_end().strip_prefix("```");
    language.is_some_and(|word| word.chars().all(|c| c.is_ascii_lowercase()))
}

/// What is in such a block, if `text` starts with one. The fence's line is left empty.
pub(crate) fn unfenced(text: &str) -> &str {
    let start = text.trim_start();
    let (first, rest) = start.split_at(start.find(['\r', '\n']).unwrap_or(0));
    if is_fence(first) { rest.trim_end().trim_end_matches("```") } else { text }
}

impl Pattern {
    /// The pattern in `input`: a drawing in `#`, `.` and `?`, a grid of 0 and 1, or a PNG with a
    /// pixel for each chunk. There slime is green or else the darker colour, and transparent is either.
    pub fn read_from(mut input: Input) -> Result<Self> {
        let bytes = input.small_bytes()?;
        let pattern = if bytes.starts_with(pattern_png::SIGNATURE) && bytes.len() as u64 <= SMALL {
            pattern_png::read(&bytes)
        } else {
            unfenced(&small_text(&input.name, &bytes)?).parse()
        };
        pattern.map_err(|cause| Error::in_file(&input.name, cause))
    }
}
