//! A save that is handed over file by file, as a browser does: with the files' folders, or without.

use std::io::{Cursor, Read, Seek};
use std::path::Path;

use super::archive::{self, Archive, Opened};
use super::source::Bytes;
use super::{Found, Part, WorldSave, region, settings_files};
use crate::error::{Result, printable, refuse};

type Files = Vec<(String, Box<dyn Bytes>)>;

impl WorldSave {
    /// Reads the one world in a zip or a tar of a world, a server or a launcher's instance, or else
    /// one file of a world. Only what is needed is held in memory, so it may be of any size. The
    /// reader is kept, to read chunks from.
    ///
    /// It is known by its contents. Its name is only for messages.
    pub fn from_reader(name: &str, bytes: impl Read + Seek + Send + 'static) -> Result<Self> {
        Self::among(name, vec![(name.into(), bytes)])
    }

    /// Reads the one world at `path`, where there is no disk but only `files`, each with its path
    /// from the top and `/` between the names. `path` is one of those files, a folder of them, or a
    /// folder in one that is an archive. Of a folder's files, only those that it
    /// [`needs`](Self::needs) must be there.
    pub fn among(
        path: &str,
        files: Vec<(String, impl Read + Seek + Send + 'static)>,
    ) -> Result<Self> {
        let boxed = |(name, bytes)| (name, Box::new(bytes) as Box<dyn Bytes>);
        let mut files: Files = files.into_iter().map(boxed).collect();
        let path = Path::new(path);
        let archive = match files.iter().position(|(name, _)| path.starts_with(name)) {
            None => Archive::loose(path, files)?,
            Some(index) => {
                let (name, bytes) = files.swap_remove(index);
                match Opened::new(Path::new(&name), bytes)? {
                    Opened::Part(part) => return Self::from_parts(path, &[part], None),
                    Opened::Archive(archive) => archive,
                }
            }
        };
        Ok(Self { root: None, folder: None, ..Found::under(archive, path)?.read(path)? })
    }

    /// Whether [`Self::among`] may read the file at this path of a folder.
    pub fn needs(path: &str) -> bool {
        archive::wanted(path.as_bytes()).is_some()
    }

    /// Reads one world from the names and bytes of loose files in any order, or from any one file
    /// that [`Self::from_reader`] takes. Its `level.dat` and `world_gen_settings.dat` may have any
    /// name. Its `world_border.dat`, its region files and its server's settings must have their own.
    pub fn from_files(files: &[(&str, &[u8])]) -> Result<Self> {
        let first = match *files {
            [] => refuse!("no file was given. Give a world's level.dat or a backup of it"),
            [(name, bytes)] => return Self::from_reader(name, Cursor::new(bytes.to_vec())),
            [(first, _), ..] => Path::new(first),
        };
        let (mut parts, mut placed) = (Vec::<Part>::new(), Files::new());
        for &(name, bytes) in files {
            let (path, bytes) = (Path::new(name), Box::new(Cursor::new(bytes.to_vec())));
            if let Some(place) = place_of(path) {
                if placed.iter().any(|(other, _)| *other == place) {
                    refuse!("{} was given twice", printable(name));
                }
                placed.push((place, bytes));
                continue;
            }
            let Opened::Part(part) = Opened::new(path, bytes)? else {
                refuse!("{} is an archive, so give it alone", printable(name));
            };
            if let Some(other) = parts.iter().find(|other| !other.goes_with(&part)) {
                let [one, other] = [&other.file, &part.file].map(printable);
                refuse!("{one} and {other} are not the files of one world");
            }
            parts.push(part);
        }
        // The generator's own file outranks level.dat, as it does in a folder.
        parts.sort_by_key(|part| part.level.is_some());
        let save = Found::loose(Archive::loose(first, placed)?, parts)?.read(first)?;
        Ok(Self { root: None, folder: None, ..save })
    }
}

/// Where a file of this name lies in a world's folder or a server's. A second download of
/// `spigot.yml` is named `spigot (1).yml`.
fn place_of(file: &Path) -> Option<String> {
    let name = file.file_name()?.to_str()?;
    let copy = name.split_once(" (").zip(name.rsplit_once(')'));
    let name = copy.map_or(name.into(), |((stem, _), (_, end))| format!("{stem}{end}"));
    let place = settings_files().rfind(|place| Path::new(place).ends_with(&name));
    place
        .map(Into::into)
        .or_else(|| region::named(&name).map(|_| format!("{}/{name}", region::FOLDER)))
}
