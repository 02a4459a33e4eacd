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
    /// A file could not be written.
    #[error("cannot write {}: {cause}", path.display())]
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
    /// The machine could not do the work, or gave an answer that the plain rule rejects.
    #[error("{0}")]
    Failed(String),
}

/// A result whose error is this library's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// Bad input, blamed on a file.
    pub(crate) fn in_file(path: &Path, cause: impl std::fmt::Display) -> Self {
        Self::Input(format!("{}: {cause}", path.display()))
    }

    /// For `map_err` on writes to `path`.
    pub(crate) fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Write { path: path.to_owned(), cause }
    }
}

/// Returns [`Error::Input`] with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::Error::Input(format!($($message)*)))
    };
}
pub(crate) use refuse;
