//! What to search for. A job fixes the answer; how it is computed is up to [`crate::Search`].

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result, refuse};
use crate::pattern::Pattern;
use crate::slime::{Area, BlockPos, ChunkPos, Ring, Rule, Seeds};

/// The longest side of a pattern for `hensel` and `world`.
const MAX_EXACT_SIDE: u32 = 64;
/// The most sites that `cluster` ranks. Telling a site from its neighbours is slow work.
const MAX_SITES: u32 = 10_000;

/// One question about slime chunks.
#[derive(Clone, Debug)]
pub struct Job {
    pub(crate) query: Query,
    pub(crate) area: Area,
    pub(crate) rule: Rule,
    pub(crate) shard: Shard,
    /// The nearest ring that is searched.
    pub(crate) first_ring: u32,
    pub(crate) any_order: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Query {
    Hensel { pattern: Pattern },
    World { seed: i64, pattern: Pattern },
    Fft { seeds: Seeds, pattern: Pattern, mismatches: Option<u32> },
    Cluster { seed: i64, goal: Goal, ring: Ring },
}

/// Which centres a `cluster` job reports.
///
/// A *site* is a centre with no better one in the area within 16 chunks along both axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// This many sites with the highest counts.
    Most(u32),
    /// This many sites with the lowest counts.
    Fewest(u32),
    /// Every centre with at least this count, highest first.
    AtLeast(u32),
    /// Every centre with at most this count, lowest first.
    AtMost(u32),
}

impl Goal {
    pub(crate) fn is_fewest(self) -> bool {
        matches!(self, Self::Fewest(_) | Self::AtMost(_))
    }
}

impl Job {
    /// Every one of the 2^48 seeds that has `pattern`, at each position of `area`.
    pub fn hensel(pattern: Pattern, area: Area) -> Result<Self> {
        check_exact_size(&pattern)?;
        if pattern.slime_cells().is_empty() {
            refuse!("hensel needs a pattern with at least one # cell");
        }
        Ok(Self::new(Query::Hensel { pattern }, area))
    }

    /// Every position of `area` at which the world with `seed` has `pattern`.
    pub fn world(seed: i64, pattern: Pattern, area: Area) -> Result<Self> {
        check_exact_size(&pattern)?;
        Ok(Self::new(Query::World { seed, pattern }, area))
    }

    /// Every position of `area` with `pattern`, in each of `seeds`, by convolution. With
    /// `mismatches`, that many cells may be wrong.
    pub fn fft(
        pattern: Pattern,
        seeds: Seeds,
        area: Area,
        mismatches: Option<u32>,
    ) -> Result<Self> {
        let cells = pattern.cells().len() as u32;
        if mismatches >= Some(cells) {
            refuse!("the pattern has {cells} cells, so that many mismatches would match anywhere");
        }
        Ok(Self::new(Query::Fft { seeds, pattern, mismatches }, area))
    }

    /// The centres in `area` whose `ring` holds the most slime, or the least.
    pub fn cluster(seed: i64, goal: Goal, ring: Ring, area: Area) -> Result<Self> {
        match goal {
            Goal::Most(sites) | Goal::Fewest(sites) if !(1..=MAX_SITES).contains(&sites) => {
                refuse!("cluster ranks from 1 to {MAX_SITES} sites, not {sites}")
            }
            Goal::AtLeast(count) if count > ring.size() => {
                refuse!("no count can reach {count}: {ring} has only {}", ring.size())
            }
            _ => Ok(Self::new(Query::Cluster { seed, goal, ring }, area)),
        }
    }

    fn new(query: Query, area: Area) -> Self {
        let (rule, shard) = (Rule::VANILLA, Shard::WHOLE);
        Self { query, area, rule, shard, first_ring: 0, any_order: false }
    }

    /// Uses a server's rule in place of the game's.
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }

    /// Covers one part of the job only.
    pub fn with_shard(self, shard: Shard) -> Result<Self> {
        if self.is_endless() {
            refuse!("an endless run of seeds cannot be sharded: give a range A..B or a file");
        }
        Ok(Self { shard, ..self })
    }

    /// Makes a `hensel` job skip the positions that are nearer to the centre than `start`.
    pub fn starting_at(self, start: ChunkPos) -> Result<Self> {
        if !matches!(self.query, Query::Hensel { .. }) {
            refuse!("only hensel can start at a position");
        }
        if !self.area.rect().contains(start) {
            refuse!("the start, chunk {start}, is outside {}", self.area);
        }
        Ok(Self { first_ring: start.distance(self.area.center()), ..self })
    }

    /// Lets a search for a rare pattern take its whole area at once. That is faster on large
    /// areas, and the results are the same, but they all arrive at the end.
    pub fn in_any_order(self) -> Self {
        Self { any_order: true, ..self }
    }

    /// The pattern, if the job looks for one.
    pub fn pattern(&self) -> Option<&Pattern> {
        match &self.query {
            Query::Hensel { pattern }
            | Query::World { pattern, .. }
            | Query::Fft { pattern, .. } => Some(pattern),
            Query::Cluster { .. } => None,
        }
    }

    /// The ring, if the job counts the slime in one.
    pub fn ring(&self) -> Option<Ring> {
        if let Query::Cluster { ring, .. } = self.query { Some(ring) } else { None }
    }

    /// The positions covered.
    pub fn area(&self) -> Area {
        self.area
    }

    /// The rule in force.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub(crate) fn is_endless(&self) -> bool {
        matches!(&self.query, Query::Fft { seeds, .. } if seeds.is_endless())
    }

    /// The number of rows, if the job itself sets one.
    pub(crate) fn top(&self) -> Option<u64> {
        match self.query {
            Query::Cluster { goal: Goal::Most(sites) | Goal::Fewest(sites), .. } => {
                Some(sites.into())
            }
            _ => None,
        }
    }

    /// The ranks of the positions covered.
    pub(crate) fn ranks(&self) -> std::ops::Range<u64> {
        self.area.ring_start(self.first_ring)..self.area.positions()
    }
}

fn check_exact_size(pattern: &Pattern) -> Result<()> {
    let (width, height) = (pattern.width(), pattern.height());
    if width.max(height) > MAX_EXACT_SIDE {
        refuse!(
            "the pattern is {width}x{height}, and this search takes up to \
             {MAX_EXACT_SIDE}x{MAX_EXACT_SIDE}. fft takes larger ones"
        );
    }
    Ok(())
}

/// One answer to a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hit {
    /// The chunk under the pattern's top-left cell, or the centre of a cluster.
    pub chunk: ChunkPos,
    /// That chunk's north-west block, or the block to stand on for a cluster.
    pub block: BlockPos,
    /// The world seed. `hensel` gives the low 48 bits, which are all that slime chunks depend on.
    pub seed: i64,
    /// Chunks from the area's centre, along the farther axis.
    pub distance: u32,
    /// The wrong cells of an `fft` hit or the count of a cluster; otherwise 0.
    pub score: u32,
}

impl Hit {
    /// A hit whose every number is 0.
    pub(crate) const ORIGIN: Self = {
        let chunk = ChunkPos::new(0, 0);
        Self { chunk, block: chunk.corner(), seed: 0, distance: 0, score: 0 }
    };
}

/// One of several disjoint parts of a job, about equal in work. Written `I/N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub(crate) index: u32,
    pub(crate) count: u32,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { index: 0, count: 1 };

    /// Part `index` of `count`, counting from 0.
    pub fn new(index: u32, count: u32) -> Result<Self> {
        if index >= count {
            refuse!("there is no shard {index}/{count}: shards count from 0 to one less than N");
        }
        Ok(Self { index, count })
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split_once('/').map(|(index, count)| (index.parse(), count.parse())) {
            Some((Ok(index), Ok(count))) => Self::new(index, count),
            _ => refuse!("a shard is written I/N, such as 0/8, not {text:?}"),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
