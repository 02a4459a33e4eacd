//! Where a save's files come from: a disk's folders, or an archive.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::error::Result;

/// Files in folders. A path here is also the name that messages give.
pub(in crate::formats) trait Source: Send {
    /// Whether a file or a folder is there.
    fn has(&self, path: &Path) -> bool;

    /// The folders in `folder`, in order of name.
    fn folders(&self, folder: &Path) -> Vec<PathBuf>;

    /// The files in `folder`.
    fn files(&self, folder: &Path) -> Vec<PathBuf>;

    /// A file's bytes, or 0 if that is not known.
    fn size(&self, file: &Path) -> u64;

    /// As much of a range of a file as it has, or why that cannot be read.
    fn range(&self, file: &Path, range: Range<u64>) -> Result<Vec<u8>, String>;

    /// A file's first `count` bytes. It is `None` only if there is no such file.
    fn read(&self, file: &Path, count: u64) -> Result<Option<Vec<u8>>>;

    /// The paths by which the folders around `path` can be reached.
    fn spellings(&self, path: &Path) -> Vec<PathBuf> {
        vec![path.into()]
    }
}

/// A file that can be kept, to be read from any thread.
pub(in crate::formats) trait Bytes: Read + Seek + Send {}

impl<T: Read + Seek + Send> Bytes for T {}

pub(in crate::formats) fn between(file: &mut dyn Bytes, range: Range<u64>) -> io::Result<Vec<u8>> {
    file.seek(SeekFrom::Start(range.start))?;
    first(range.end - range.start, file)
}

pub(in crate::formats) fn first(count: u64, source: impl Read) -> io::Result<Vec<u8>> {
    // With room for a chunk, one read gets it.
    let mut bytes = Vec::with_capacity(count.min(1 << 16) as usize);
    source.take(count).read_to_end(&mut bytes)?;
    Ok(bytes)
}
