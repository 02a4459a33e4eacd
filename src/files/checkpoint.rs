//! The checkpoint: which job a result file belongs to, how far it has come, and what it holds.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Record;
use crate::algo::{Cursor, Found, Pile};
use crate::error::{Error, Result};

/// Covers the fields below and the plans' layouts, which give `cursor` and `unit` their meaning.
const VERSION: u32 = 1;
pub(super) const SUFFIX: &str = ".checkpoint.toml";
/// The last line is the CRC-32 of all before it.
const SEAL: &str = "# crc32 ";

/// How far a search has come.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct State {
    pub finished: bool,
    /// Whether the stages are those of [`crate::Job::in_any_order`].
    pub any_order: bool,
    /// The stage in hand; `None` for the first.
    pub cursor: Option<Cursor>,
    /// How many of this shard's units of the stage are done.
    pub unit: u64,
    /// Hits written or counted.
    pub rows: u64,
    /// How many of those the search has yet to come to, because they were merged from shards.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub ahead: u64,
    /// Whether the last run ended at its limit. The first release did not say.
    pub at_limit: Option<bool>,
    /// The first few hits.
    #[serde(with = "lines")]
    pub first: Vec<Found>,
    #[serde(with = "PileFields")]
    pub pile: Pile,
}

impl State {
    /// How many of the first hits are kept for the summary.
    pub const FIRST: usize = 10;

    pub fn has_begun(&self) -> bool {
        self.finished || self.cursor.is_some() || self.unit > 0 || self.rows > 0
    }

    /// Where that is not recorded: whether the last thing done was to write rows.
    pub fn stopped_at_limit(&self) -> bool {
        let has_rows_left = self.pile.floor.is_some() && !self.pile.found.is_empty();
        self.at_limit.unwrap_or(self.rows > 0 && (self.unit == 0 || has_rows_left))
    }
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Pile")]
struct PileFields {
    #[serde(with = "lines")]
    floor: Option<Found>,
    #[serde(with = "lines")]
    ceiling: Option<Found>,
    #[serde(with = "lines")]
    found: Vec<Found>,
}

/// The part of the result file that the state accounts for.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Extent {
    pub bytes: u64,
    pub crc32: u32,
    /// Its last bytes, from which a torn end is mended.
    pub tail: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Checkpoint {
    version: u32,
    pub job: Record,
    pub results: Extent,
    pub progress: State,
}

pub(super) fn beside(results: &Path, suffix: &str) -> PathBuf {
    let mut path = results.as_os_str().to_owned();
    path.push(suffix);
    path.into()
}

impl Checkpoint {
    pub fn new(job: Record, results: Extent, progress: State) -> Self {
        Self { version: VERSION, job, results, progress }
    }

    /// The checkpoint of the file `results`, if it has one.
    pub fn read(results: &Path) -> Result<Option<Self>> {
        let path = beside(results, SUFFIX);
        let text = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.map_err(|cause| Error::in_file(&path, cause))?,
        };
        let text = String::from_utf8_lossy(&text).replace("\r\n", "\n");
        let version =
            text.lines().find_map(|line| line.strip_prefix("version = ")?.parse::<u32>().ok());
        if let Some(version) = version.filter(|&version| version > VERSION) {
            let cause = format!(
                "a newer slimefind wrote this checkpoint (version {version}); upgrade to use it"
            );
            return Err(Error::in_file(&path, cause));
        }
        let is_sealed = |&(body, seal): &(&str, &str)| {
            u32::from_str_radix(seal.trim(), 16) == Ok(crc32fast::hash(body.as_bytes()))
        };
        let parsed = text
            .rsplit_once(SEAL)
            .filter(is_sealed)
            .and_then(|(body, _)| toml::from_str(body).ok());
        let advice = "the checkpoint is damaged, and the results were left as they are. \
                      Delete it to search again from the start; the old results will be moved aside";
        parsed.map(Some).ok_or_else(|| Error::in_file(&path, advice))
    }

    /// Replaces the checkpoint in one step. The caller holds the lock on `results`.
    pub fn write(&self, results: &Path) -> Result<()> {
        let path = beside(results, SUFFIX);
        let body = toml::to_string(self).expect("a checkpoint is plain data");
        let write = || -> io::Result<()> {
            let draft = beside(&path, ".new");
            let mut file = File::create(&draft)?;
            file.write_all(body.as_bytes())?;
            writeln!(file, "{SEAL}{:08x}", crc32fast::hash(body.as_bytes()))?;
            file.sync_data()?;
            fs::rename(draft, &path)
        };
        write().map_err(Error::writing(&path))
    }
}

/// Hits as one string with a line for each, which is far lighter than a million TOML tables.
mod lines {
    use std::fmt::Write;

    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::algo::Found;

    pub trait Hits: Sized {
        fn of(hits: Vec<Found>) -> Self;
    }

    impl Hits for Vec<Found> {
        fn of(hits: Vec<Found>) -> Self {
            hits
        }
    }

    impl Hits for Option<Found> {
        fn of(mut hits: Vec<Found>) -> Self {
            hits.pop()
        }
    }

    pub fn serialize<'a, S: Serializer>(
        hits: impl IntoIterator<Item = &'a Found>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        let mut text = String::new();
        for Found { group, ring, z, x, detail } in hits {
            writeln!(text, "{group} {ring} {z} {x} {detail}").expect("a string takes any text");
        }
        to.serialize_str(&text)
    }

    pub fn deserialize<'de, D: Deserializer<'de>, T: Hits>(from: D) -> Result<T, D::Error> {
        let parse = |line: &str| {
            let mut fields = line.split(' ').map(|field| field.parse::<i64>().ok());
            let [group, ring, z, x, detail] = std::array::from_fn(|_| fields.next().flatten());
            Some(Found {
                group: group? as u64,
                ring: ring? as u32,
                z: z? as i32,
                x: x? as i32,
                detail: detail? as u64,
            })
        };
        let hits = String::deserialize(from)?.lines().map(parse).collect::<Option<_>>();
        hits.map(T::of).ok_or_else(|| D::Error::custom("a hit is five numbers"))
    }
}
