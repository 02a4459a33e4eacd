//! A save on disk: a folder, a file in one, or an archive.

use std::fs::{self, File};
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::paths;
use crate::error::{Error, Result};
use crate::formats::save::{Found, Opened, Source, WorldSave, between, first};

impl WorldSave {
    /// Reads the one world at `path`. Nothing is written.
    ///
    /// That is the folder of a world, a server or a launcher's instance, a zip or a tar of one, or a
    /// world's `level.dat` or `world_gen_settings.dat`. A path such as `backup.zip/saves/Home` goes
    /// on into an archive. The world's other files, and those of a server around it, are read too.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let (found, archive) = find(path)?;
        let save = found.read(path)?;
        Ok(match archive {
            Some(archive) => Self { root: Some(archive.into()), folder: None, ..save },
            None => Self { root: save.root.or_else(|| Some(path.into())), ..save },
        })
    }
}

/// The world, and the archive that it is in.
fn find(path: &Path) -> Result<(Found, Option<&Path>)> {
    if path.is_dir() {
        fs::read_dir(path).map_err(|cause| Error::in_file(path, cause))?;
        return Ok((Found::under(Disk, path)?, None));
    }
    let file = path.ancestors().find(|file| file.is_file()).unwrap_or(path);
    match Opened::new(file, Box::new(paths::open(file)?))? {
        Opened::Archive(archive) => Ok((Found::under(archive, path)?, Some(file))),
        Opened::Part(_) if file != path => Err(Error::in_file(file, "this is not a folder")),
        Opened::Part(part) => Ok((Found::around(Disk, part)?, None)),
    }
}

struct Disk;

impl Source for Disk {
    fn has(&self, path: &Path) -> bool {
        path.symlink_metadata().is_ok()
    }

    fn folders(&self, folder: &Path) -> Vec<PathBuf> {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let mut folders: Vec<_> =
            entries.map(|entry| entry.path()).filter(|path| path.is_dir()).collect();
        folders.sort();
        folders
    }

    fn files(&self, folder: &Path) -> Vec<PathBuf> {
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
    }

    fn size(&self, file: &Path) -> u64 {
        file.metadata().map_or(0, |own| own.len())
    }

    fn range(&self, file: &Path, range: Range<u64>) -> Result<Vec<u8>, String> {
        let bytes = File::open(file).and_then(|mut file| between(&mut file, range));
        bytes.map_err(|cause| cause.to_string())
    }

    fn read(&self, file: &Path, count: u64) -> Result<Option<Vec<u8>>> {
        match File::open(file).and_then(|file| first(count, file)) {
            // A link that leads nowhere is a file that cannot be read.
            Err(cause) if matches!(cause.kind(), NotFound | NotADirectory) && !self.has(file) => {
                Ok(None)
            }
            bytes => bytes.map(Some).map_err(|cause| Error::in_file(file, cause)),
        }
    }

    /// A server may link to its world, and a player to a server's. So links are followed last.
    fn spellings(&self, path: &Path) -> Vec<PathBuf> {
        [std::path::absolute(path), path.canonicalize()].into_iter().flatten().collect()
    }
}
