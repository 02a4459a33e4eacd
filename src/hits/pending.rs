//! The collector for rows in order: a stage's hits wait until all of it is searched.
//!
//! It keeps only the first so many hits after its *floor*. If it has to drop any, it notes a
//! *ceiling*. What it kept is then written, the floor rises to the last of those, and the stage is
//! searched again. So no output is too large, and a wrong estimate only costs time.

use std::cmp::Reverse;
use std::mem::take;

use rayon::prelude::*;

use super::{Candidate, Collector, HitBuffer, Next};

/// The hits of an unfinished stage: all those so far that lie between floor and ceiling.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Pending {
    /// The last hit already written.
    pub floor: Option<Candidate>,
    /// The first hit dropped.
    pub ceiling: Option<Candidate>,
    pub candidates: Vec<Candidate>,
    /// Last first, so that rows are taken from the end.
    pub is_sorted: bool,
}

impl Pending {
    pub(super) fn keep_first(&mut self, count: usize) {
        if self.candidates.len() > count {
            self.ceiling = Some(*self.candidates.select_nth_unstable(count).1);
            self.candidates.truncate(count);
        }
    }
}

impl Collector for Pending {
    fn buffer<'a>(&mut self, room: Option<usize>) -> HitBuffer<'a> {
        // The last stage's memory is quicker to fill again than new memory is.
        let candidates =
            if self.candidates.is_empty() { take(&mut self.candidates) } else { Vec::new() };
        HitBuffer::new(Self { candidates, is_sorted: false, ..*self }, room)
    }

    fn add(&mut self, mut found: Self, room: usize, _: usize) {
        if found.ceiling != self.ceiling {
            self.ceiling = found.ceiling;
            self.candidates.retain(|&candidate| Some(candidate) < found.ceiling);
        }
        if self.candidates.capacity() < found.candidates.capacity() {
            std::mem::swap(&mut self.candidates, &mut found.candidates);
        }
        self.candidates.append(&mut found.candidates);
        self.keep_first(room);
        self.is_sorted = false;
    }

    fn take_settled(&mut self, most: usize) -> (Vec<Candidate>, Next) {
        if !std::mem::replace(&mut self.is_sorted, true) {
            self.candidates.par_sort_unstable_by_key(|&candidate| Reverse(candidate));
        }
        let first = self.candidates.len().saturating_sub(most);
        let taken: Vec<_> = self.candidates.drain(first..).rev().collect();
        self.floor = taken.last().copied().or(self.floor);
        if !self.candidates.is_empty() {
            return (taken, Next::MoreRows);
        } else if self.ceiling.take().is_some() {
            return (taken, Next::SameStage);
        }
        self.floor = None;
        (taken, Next::LaterStage)
    }
}
