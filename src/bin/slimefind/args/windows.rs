//! What the shells of Windows leave to the program. Elsewhere, words stay as they are.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::refuse;

/// The command line.
///
/// A shell completes a folder as `".\New World\"`, in which the `\` keeps the quote from ending the
/// word. No path has a quote, so that is mended, unless it has run on into other words.
pub fn words() -> Result<Vec<OsString>> {
    let mended = |word: OsString| {
        let halves = word.to_str().and_then(|text| text.split_once('"'));
        match halves.filter(|(folder, _)| cfg!(windows) && Path::new(folder).is_dir()) {
            None => Ok(word),
            Some((folder, "")) => Ok(folder.into()),
            Some((folder, _)) => refuse!(
                "{folder}: the \\ at its end keeps Windows from seeing the quote after it. Leave that \\ out"
            ),
        }
    };
    std::env::args_os().map(mended).collect()
}

/// The files that `*` and `?` in `path` stand for, or else `path`.
#[cfg(windows)]
pub fn expanded(path: PathBuf) -> Vec<PathBuf> {
    let options = glob::MatchOptions { case_sensitive: false, ..Default::default() };
    // Brackets are no wildcards on Windows.
    let pattern = path.to_string_lossy().replace('[', "[[]");
    let files = Vec::from_iter(glob::glob_with(&pattern, options).into_iter().flatten().flatten());
    if files.is_empty() { vec![path] } else { files }
}

#[cfg(not(windows))]
pub fn expanded(path: PathBuf) -> Vec<PathBuf> {
    vec![path]
}
