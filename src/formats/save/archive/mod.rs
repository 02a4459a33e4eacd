//! A zip, a tar or a browser's list of files as a [`Source`]. Only the files that a save may need are
//! listed, so the archive may be of any size.

mod gzip;
mod tar;
mod zip;

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::fmt::Display;
use std::io::{Read, Seek, SeekFrom};
use std::ops::{Bound, Range};
use std::path::{Path, PathBuf};

use super::part::{MAX_BYTES, Part};
use super::source::{Bytes, Source, between, first};
use super::{WorldSave, packs, region, settings_files};
use crate::error::{Error, Result};

/// Enough of a file to tell its kind.
const HEAD_BYTES: u64 = 1 << 16;
/// No disk holds a longer path.
const MAX_NAME_BYTES: usize = 4096;
/// The memory that the list of files may take, with so much for each beside its path. Real paths
/// leave room for over 500,000 region files, which hold some 3 TB.
const MAX_LIST_BYTES: usize = 192 << 20;
const ENTRY_BYTES: usize = 256;
/// A packed file must be unpacked from its start, so the last few are kept: at most so many bytes
/// of each, and of all.
const MAX_UNPACKED: u64 = 64 << 20;
const MAX_KEPT: usize = 160 << 20;
/// A browser takes long over each read, however small.
const BUFFER_BYTES: usize = 1 << 18;
const COLON: &str = if cfg!(windows) { "%3A" } else { ":" };
const IS_A_LINK: &str = "it is only a link, and the archive lacks the file";

type Unpacked<T> = Result<T, Box<dyn std::error::Error>>;
/// Gives as much of a range of one file as that has.
type Unpacker = Box<dyn Fn(Range<u64>) -> Unpacked<Vec<u8>> + Send>;

struct Member {
    size: u64,
    /// If so, a range must begin at its start.
    is_packed: bool,
    unpack: Unpacker,
}

/// What a file turns out to be.
pub(in crate::formats) enum Opened {
    Part(Part),
    Archive(Archive),
}

impl Opened {
    /// Only an archive needs to seek, so anything else may come through a pipe.
    pub fn new(file: &Path, mut bytes: Box<dyn Bytes>) -> Result<Self> {
        let unreadable = |cause| Error::in_file(file, cause);
        let head = first(HEAD_BYTES, &mut bytes).map_err(unreadable)?;
        let mut archive = Archive { name: file.into(), ..Archive::default() };
        // A tar starts with a file's name, which may start as a zip does.
        let listed = if tar::begins(&head) {
            tar::list(&head, bytes, &mut archive)
        } else if head.starts_with(zip::MAGIC) {
            zip::list(bytes, &mut archive)
        } else {
            let whole = first(MAX_BYTES + 1, head.chain(bytes)).map_err(unreadable)?;
            return Part::read(file, &whole).map(Self::Part);
        };
        listed.map_err(|cause| damaged(file, cause))?;
        Ok(Self::Archive(archive))
    }
}

/// Its files' paths begin with its own name, as if it were a folder.
#[derive(Default)]
pub(in crate::formats) struct Archive {
    name: PathBuf,
    files: BTreeMap<PathBuf, Member>,
    list_bytes: usize,
    /// The one that was used last comes first.
    kept: RefCell<VecDeque<(PathBuf, Vec<u8>)>>,
}

/// An entry's name as a path, if a save may need that file.
pub(super) fn wanted(name: &[u8]) -> Option<PathBuf> {
    if name.len() > MAX_NAME_BYTES {
        return None;
    }
    let steps = name.split(|byte| b"/\\".contains(byte));
    let steps = steps.filter(|step| !matches!(*step, [] | b"." | b".."));
    // On Windows, a step such as `C:` would leave the archive for that drive.
    let name: PathBuf = steps.map(|step| escaped(step).replace(':', COLON)).collect();
    let is_known = settings_files().chain(WorldSave::FILES).any(|known| name.ends_with(known));
    (is_known || region::of_file(&name).is_some() || packs::needs(&name)).then_some(name)
}

impl Archive {
    /// Files that are not packed, each with its whole path. Errors blame `folder`.
    pub(super) fn loose(folder: &Path, files: Vec<(String, Box<dyn Bytes>)>) -> Result<Self> {
        let mut archive = Self::default();
        for (name, mut bytes) in files {
            let Some(path) = wanted(name.as_bytes()) else { continue };
            let size =
                bytes.seek(SeekFrom::End(0)).map_err(|cause| Error::in_file(&path, cause))?;
            let bytes = RefCell::new(bytes);
            let unpack = Box::new(move |range| Ok(between(&mut *bytes.borrow_mut(), range)?));
            let added = archive.add(path, Member { size, is_packed: false, unpack });
            added.map_err(|cause| Error::in_file(folder, cause))?;
        }
        Ok(archive)
    }

    fn wanted(&self, name: &[u8]) -> Option<PathBuf> {
        wanted(name).map(|name| self.name.join(name))
    }

    fn add(&mut self, path: PathBuf, member: Member) -> Unpacked<()> {
        self.list_bytes += path.as_os_str().len() + ENTRY_BYTES;
        if self.list_bytes > MAX_LIST_BYTES {
            return Err("too many files of saves are in it".into());
        }
        self.files.insert(path, member);
        Ok(())
    }

    fn unpacked(&self, file: &Path, range: Range<u64>) -> Unpacked<Vec<u8>> {
        let (member, mut kept) =
            (self.files.get(file).ok_or("it is missing")?, self.kept.borrow_mut());
        if !member.is_packed {
            return (member.unpack)(range);
        } else if member.size.min(range.end) > MAX_UNPACKED {
            return Err("over 64 MiB into a packed file".into());
        }
        let known = kept.iter().position(|(own, _)| own == file).and_then(|at| kept.remove(at));
        let (file, bytes) = match known {
            Some(known) => known,
            None => (file.into(), (member.unpack)(0..MAX_UNPACKED)?.into_boxed_slice().into()),
        };
        let [from, to] = [range.start, range.end].map(|at| at.min(bytes.len() as u64) as usize);
        let part = bytes[from..to].to_vec();
        kept.push_front((file, bytes));
        while kept.len() > 256 || kept.iter().map(|own| own.1.len()).sum::<usize>() > MAX_KEPT {
            kept.pop_back();
        }
        Ok(part)
    }

    fn under<'b>(&'b self, path: &'b Path) -> impl Iterator<Item = &'b Path> {
        let later = self.files.range::<Path, _>((Bound::Included(path), Bound::Unbounded));
        later.map_while(move |(file, _)| file.strip_prefix(path).ok())
    }
}

impl Source for Archive {
    fn has(&self, path: &Path) -> bool {
        self.under(path).next().is_some()
    }

    fn folders(&self, folder: &Path) -> Vec<PathBuf> {
        let mut names: Vec<_> =
            self.under(folder).filter_map(|file| file.parent()?.iter().next()).collect();
        names.dedup();
        names.into_iter().map(|name| folder.join(name)).collect()
    }

    fn files(&self, folder: &Path) -> Vec<PathBuf> {
        let own = self.under(folder).filter(|file| file.iter().count() == 1);
        own.map(|name| folder.join(name)).collect()
    }

    fn size(&self, file: &Path) -> u64 {
        self.files.get(file).map_or(0, |member| member.size)
    }

    fn range(&self, file: &Path, range: Range<u64>) -> Result<Vec<u8>, String> {
        self.unpacked(file, range).map_err(|cause| escaped(cause.to_string().as_bytes()))
    }

    fn read(&self, file: &Path, count: u64) -> Result<Option<Vec<u8>>> {
        let bytes = self.files.get(file).map(|member| (member.unpack)(0..count));
        bytes.transpose().map_err(|cause| damaged(file, cause))
    }
}

/// Bytes that are no text, or that a terminal would obey, become `%1B` and the like. So two names
/// in another encoding stay two.
fn escaped(name: &[u8]) -> String {
    let mut text = String::new();
    for chunk in name.utf8_chunks() {
        for letter in chunk.valid().chars() {
            match letter.is_control() {
                true => text += &format!("%{:02X}", u32::from(letter)),
                false => text.push(letter),
            }
        }
        text.extend(chunk.invalid().iter().map(|byte| format!("%{byte:02X}")));
    }
    text
}

fn damaged(file: &Path, cause: impl Display) -> Error {
    let cause = escaped(cause.to_string().as_bytes());
    Error::in_file(file, format!("this cannot be unpacked, and may be damaged: {cause}"))
}
