//! The library's one error type.

use std::io;
use std::path::{Path, PathBuf};

/// Why a request was refused or a search failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The request or a file it names is wrong. Nothing was changed.
    #[error("{0}")]
    Input(String),
    /// The same, for a reason that a caller may have advice on.
    #[error("{1}")]
    Refused(Reason, String),
    /// A file could not be written.
    #[error("cannot write {}: {cause}", printable(path))]
    Write {
        /// The file.
        path: PathBuf,
        /// What the system said.
        #[source]
        cause: io::Error,
    },
    /// The stream that takes the results failed, for instance because its reader left.
    #[error("cannot write the results: {0}")]
    Stream(#[source] io::Error),
    /// The GPU is missing or failed.
    #[error("CUDA: {0}")]
    Gpu(String),
    /// A search gave a hit at this chunk that the plain rule rejects.
    #[error(
        "the search gave a false hit at chunk ({0}, {1}), so it was stopped. The hardware may be at fault"
    )]
    FalseHit(i32, i32),
    /// The machine could not do the work.
    #[error("{0}")]
    Failed(String),
}

/// Why a request was [refused](Error::Refused).
#[derive(Debug)]
#[non_exhaustive]
pub enum Reason {
    /// It would give more rows than anyone can have meant, and has no limit.
    TooManyRows,
    /// It needs a last seed, and its seeds have none.
    EndlessSeeds,
    /// The area is too large for an exact hunt.
    TooLargeToProve,
    /// Only some of the shards were begun in any order.
    MixedOrders,
    /// Two shards differ in just these settings, which are given by name and value.
    MixedSettings([Vec<(&'static str, String)>; 2]),
    /// Nothing says what the rows are hits of, and they are not 3×3.
    UnknownPattern,
    /// The rows are hits of another pattern than the one given.
    OtherPattern,
    /// The rows were found for another salt or edition than the one given.
    OtherRule,
    /// A folder or an archive holds these worlds, and one must be named.
    SeveralWorlds(Vec<PathBuf>),
}

/// A result whose error is this library's [`Error`], unless another is named.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Whether the request was at fault, so that nothing was changed.
    pub fn is_bad_input(&self) -> bool {
        matches!(self, Self::Input(_) | Self::Refused(..))
    }

    /// Bad input, blamed on a file.
    pub(crate) fn in_file(path: &Path, cause: impl std::fmt::Display) -> Self {
        Self::Input(format!("{}: {cause}", printable(path)))
    }
}

#[cfg(desktop)]
impl Error {
    /// The same error, blamed on a file if it is about bad input.
    pub(crate) fn about(self, path: &Path) -> Self {
        match self {
            Self::Input(cause) => Self::in_file(path, cause),
            Self::Refused(reason, cause) => {
                Self::Refused(reason, format!("{}: {cause}", printable(path)))
            }
            other => other,
        }
    }

    /// For `map_err` on writes to `path`.
    pub(crate) fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Write { path: path.to_owned(), cause }
    }
}

/// A file's name for a message, on one line and with its control characters spelled out.
pub fn printable(path: impl AsRef<Path>) -> String {
    let letter = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.into() };
    path.as_ref().to_string_lossy().chars().map(letter).collect()
}

/// Returns [`Error::Input`] with a formatted message, or [`Error::Refused`] if a reason comes first.
macro_rules! refuse {
    ($reason:ident: $($message:tt)*) => {
        return Err($crate::Error::Refused($crate::Reason::$reason, format!($($message)*)))
    };
    ($($message:tt)*) => {
        return Err($crate::Error::Input(format!($($message)*)))
    };
}
pub(crate) use refuse;
