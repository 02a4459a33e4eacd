//! Where candidates gather while a step runs, from any thread and in bounded memory.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Instant;

use super::{Candidate, Pending};
use crate::game::Form;

/// Where the engines of one step put their candidates.
#[derive(Default)]
pub(crate) struct HitBuffer<'a> {
    /// `None` if hits are only counted.
    capacity: Option<usize>,
    pending: Mutex<Pending>,
    /// That of the hits which are coming in.
    form: Mutex<Option<Form>>,
    tally: AtomicU64,
    stop: Option<&'a AtomicBool>,
    /// When the search's time is up.
    deadline: Option<Instant>,
    is_optional: bool,
}

impl<'a> HitBuffer<'a> {
    pub fn new(pending: Pending, capacity: Option<usize>) -> Self {
        Self { capacity, pending: Mutex::new(pending), ..Self::default() }
    }

    /// One that keeps all that it is given.
    pub fn unbounded() -> Self {
        Self::new(Pending::default(), Some(usize::MAX / 2))
    }

    /// A buffer that is thrown away if `stop` is set before it is finished. [`Self::optional`] work is
    /// given up at the `deadline`.
    pub fn until(self, stop: Option<&'a AtomicBool>, deadline: Option<Instant>) -> Self {
        Self { stop, deadline, ..self }
    }

    /// For work that only improves on what is found, and so is abandoned at the deadline too.
    pub fn optional(&self) -> Self {
        Self { is_optional: true, ..self.shortlist() }
    }

    /// An empty buffer without bounds, for hits on their way to this one.
    pub fn shortlist(&self) -> Self {
        Self::unbounded().until(self.stop, self.deadline)
    }

    /// From now on, what a back end finds is of this form, which it need not know.
    pub fn take_form(&self, form: Form) {
        *self.form.lock().unwrap() = Some(form);
    }

    /// Whether a back end may leave the rest of its work undone.
    #[inline]
    pub fn is_abandoned(&self) -> bool {
        self.stop.is_some_and(|flag| flag.load(Ordering::Relaxed))
            || self.is_optional && self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// No hit from this one on is kept, so a back end need not look for any.
    pub fn ceiling(&self) -> Option<Candidate> {
        let ceiling = self.pending.lock().unwrap().ceiling?;
        let past_all_forms = Candidate { detail: ceiling.form_apart().1.detail + 1, ..ceiling };
        Some(if self.form.lock().unwrap().is_some() { past_all_forms } else { ceiling })
    }

    /// Whether a back end may report how many hits there are, in place of the hits.
    pub fn is_counting(&self) -> bool {
        self.capacity.is_none()
    }

    /// A thread's own buffer, which feeds this one.
    pub fn local(&self) -> LocalBuffer<'_> {
        LocalBuffer { output: self, candidates: Vec::new(), tally: 0 }
    }

    /// The hits kept and the hits counted.
    pub fn finish(self) -> (Pending, u64) {
        let mut pending = self.pending.into_inner().unwrap();
        pending.keep_first(self.capacity.unwrap_or(0));
        (pending, self.tally.into_inner())
    }
}

/// One thread's way into a [`HitBuffer`]. It hands its hits over in batches, and when dropped.
pub(crate) struct LocalBuffer<'a> {
    output: &'a HitBuffer<'a>,
    candidates: Vec<Candidate>,
    tally: i64,
}

impl LocalBuffer<'_> {
    const BATCH: usize = 4096;

    pub fn is_counting(&self) -> bool {
        self.output.is_counting()
    }

    #[inline]
    pub fn is_abandoned(&self) -> bool {
        self.output.is_abandoned()
    }

    #[inline]
    pub fn push(&mut self, candidate: Candidate) {
        if self.is_counting() {
            self.tally += 1;
        } else {
            self.candidates.push(candidate);
            if self.candidates.len() == Self::BATCH {
                self.hand_over();
            }
        }
    }

    /// Adds to the count, or takes back hits that were counted in error.
    #[inline]
    pub fn tally(&mut self, hits: i64) {
        self.tally += hits;
    }

    fn hand_over(&mut self) {
        let Some(capacity) = self.output.capacity.filter(|_| !self.candidates.is_empty()) else {
            return;
        };
        let form = *self.output.form.lock().unwrap();
        let lock = || self.output.pending.lock().unwrap();
        let Pending { floor, ceiling, .. } = *lock();
        self.candidates.retain_mut(|own| {
            *own = own.with_form(form);
            floor < Some(*own) && ceiling.is_none_or(|end| *own < end)
        });
        // All other threads may be waiting for the lock, so it is held for little more than a copy.
        let mut pending = lock();
        if pending.ceiling != ceiling {
            self.candidates.retain(|&own| Some(own) < pending.ceiling);
        }
        pending.candidates.append(&mut self.candidates);
        if pending.candidates.len() > capacity + capacity / 2 {
            pending.keep_first(capacity);
        }
    }
}

impl Drop for LocalBuffer<'_> {
    fn drop(&mut self) {
        self.hand_over();
        self.output.tally.fetch_add(self.tally as u64, Ordering::Relaxed);
    }
}
