//! The readers, for files. Only here do they meet the file system.

use std::fs::File;
use std::path::Path;

use crate::algo::crack::{Observation, Observations};
use crate::error::{Error, Result};
use crate::files::Input;
use crate::pattern::Pattern;
use crate::slime::{Scale, Seeds};

pub(super) fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|cause| Error::in_file(path, cause))
}

impl Input<'_> {
    /// The bytes of a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let (path, file) = (path.as_ref(), open(path.as_ref())?);
        let len = file.metadata().ok().filter(|file| file.is_file()).map(|file| file.len());
        Ok(Self { name: path.into(), bytes: Box::new(file), len })
    }

    /// `None` unless the bytes are a regular file's.
    pub(crate) fn path(&self) -> Option<&Path> {
        self.len.map(|_| self.name.as_path())
    }
}

impl Pattern {
    /// [`Self::read_from`] a file.
    pub fn read(path: impl AsRef<Path>) -> Result<(Self, Option<&'static str>)> {
        Self::read_from(Input::open(path)?)
    }
}

impl Seeds {
    /// [`Self::read_from`] a file.
    pub fn read(path: impl AsRef<Path>, note: impl FnMut(&str)) -> Result<Self> {
        Self::read_from(Input::open(path)?, note)
    }
}

impl Observation {
    /// The observations in a file, with plain pairs as chunks. [`Observations::read_from`] also
    /// gives the error margin, and tells what it skips.
    pub fn read(path: impl AsRef<Path>) -> Result<Vec<Self>> {
        Ok(Observations::read_from(Input::open(path)?, Scale::Chunks, |_| {})?.seen)
    }
}
