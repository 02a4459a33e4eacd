//! How far a search has come, as a checkpoint holds it.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::hits::{Candidate, Collector, Pending, Standings};

/// Where a stage starts. Each plan gives the two numbers its own meaning.
pub(crate) type Cursor = [u64; 2];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct State {
    pub finished: bool,
    /// The number of the layout that gives `cursor` and `unit` their meaning.
    #[serde(default = "first_layout")]
    pub layout: u32,
    /// Whether version 0.1 began the search, with the defaults that it had.
    #[serde(default = "unless_recorded")]
    pub is_from_0_1: bool,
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
    /// Whether the last run ended at its limit. The oldest checkpoints do not say.
    pub at_limit: Option<bool>,
    /// The first few hits, and then the first at each of the next few positions.
    #[serde(with = "lines")]
    pub first: Vec<Candidate>,
    #[serde(with = "PendingFields", rename = "pile")]
    pub pending: Pending,
    /// If the search keeps them, they are its collector in place of `pending`.
    pub standings: Option<Standings>,
}

impl State {
    /// How many of the first hits are kept for the summary.
    pub const FIRST: usize = 10;

    /// Keeps what the summary needs of the next rows.
    pub fn note_rows(&mut self, rows: &[Candidate]) {
        for row in rows {
            if self.first.len() >= 2 * Self::FIRST {
                break;
            } else if self.first.len() < Self::FIRST
                || self.first.iter().rev().all(|old| old.chunk() != row.chunk())
            {
                self.first.push(*row);
            }
        }
    }

    pub fn collector(&self) -> &dyn Collector {
        self.standings.as_ref().map_or(&self.pending, |standings| standings)
    }

    pub fn collector_mut(&mut self) -> &mut dyn Collector {
        self.standings.as_mut().map_or(&mut self.pending, |standings| standings)
    }
}

/// The oldest checkpoints have no other, and do not record it.
fn first_layout() -> u32 {
    1
}

fn unless_recorded() -> bool {
    true
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Pending")]
struct PendingFields {
    #[serde(serialize_with = "lines::serialize", deserialize_with = "lines::only")]
    floor: Option<Candidate>,
    #[serde(serialize_with = "lines::serialize", deserialize_with = "lines::only")]
    ceiling: Option<Candidate>,
    #[serde(with = "lines", rename = "found")]
    candidates: Vec<Candidate>,
    #[serde(skip)]
    is_sorted: bool,
}

#[derive(Serialize, Deserialize)]
struct StandingsFields {
    exact: bool,
    #[serde(with = "lines")]
    found: Vec<Candidate>,
}

impl Serialize for Standings {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        StandingsFields { exact: self.is_exact, found: self.candidates().copied().collect() }
            .serialize(to)
    }
}

impl<'de> Deserialize<'de> for Standings {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let StandingsFields { exact, found } = StandingsFields::deserialize(from)?;
        let mut standings = Self::new(exact);
        standings.enter(found);
        Ok(standings)
    }
}

/// Hits as one string with a line for each, which is far lighter than a million TOML tables.
mod lines {
    use std::fmt::Write;

    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::hits::Candidate;

    pub fn serialize<'a, S: Serializer>(
        hits: impl IntoIterator<Item = &'a Candidate>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        let mut text = String::new();
        for Candidate { group, distance, z, x, detail } in hits {
            writeln!(text, "{group} {distance} {z} {x} {detail}").expect("a string takes any text");
        }
        to.serialize_str(&text)
    }

    pub fn only<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Candidate>, D::Error> {
        Ok(deserialize(from)?.pop())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Candidate>, D::Error> {
        let parse = |line: &str| {
            let mut fields = line.split(' ').map(|field| field.parse::<i64>().ok());
            let [group, distance, z, x, detail] = std::array::from_fn(|_| fields.next().flatten());
            Some(Candidate {
                group: group? as u64,
                distance: distance? as u32,
                z: z? as i32,
                x: x? as i32,
                detail: detail? as u64,
            })
        };
        let hits = String::deserialize(from)?.lines().map(parse).collect::<Option<_>>();
        hits.ok_or_else(|| D::Error::custom("a hit is five numbers"))
    }
}
