//! How a caller watches and stops long work.

use std::sync::atomic::{AtomicBool, Ordering};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Result, refuse};

const MAX_THREADS: usize = 4096;

/// News from running work.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// Something a person should know, such as which back end is in use. The wording may change.
    Note(&'a str),
    /// Something has gone wrong that the work can go on from.
    Warning(&'a str),
    /// More is done.
    Progress(Progress),
}

/// How far work has come: in positions for a search, and in bytes read for `refine`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// How much is done, in this run and earlier ones. It falls when `cluster` sweeps again.
    pub done: f64,
    /// How much there is. It is infinite for an endless search.
    pub total: f64,
    /// Hits so far.
    pub hits: u64,
}

pub(super) struct Control<'a> {
    pub threads: usize,
    pub stop: Option<&'a AtomicBool>,
    pub observer: Box<dyn FnMut(Event) + 'a>,
}

impl Default for Control<'_> {
    fn default() -> Self {
        Self { threads: 0, stop: None, observer: Box::new(|_| {}) }
    }
}

impl Control<'_> {
    pub fn pool(&self) -> Result<ThreadPool> {
        if self.threads > MAX_THREADS {
            refuse!("up to {MAX_THREADS} threads can be used, not {}", self.threads);
        }
        let pool = ThreadPoolBuilder::new().num_threads(self.threads).build();
        pool.map_err(|cause| Error::Failed(format!("cannot start the threads: {cause}")))
    }

    pub fn must_stop(&self) -> bool {
        self.stop.is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    pub fn note(&mut self, note: &str) {
        (self.observer)(Event::Note(note));
    }

    pub fn warn(&mut self, warning: &str) {
        (self.observer)(Event::Warning(warning));
    }

    pub fn progress(&mut self, done: f64, total: f64, hits: u64) {
        (self.observer)(Event::Progress(Progress { done, total, hits }));
    }
}
