//! Lists that kernels append to, and the retries that keep a full one from losing anything.

use std::ops::Range;

use rayon::prelude::*;

use super::Gpu;
use super::memory::{Buffer, Pointer};
use super::mirror::{Mirror, mirror};
use crate::error::Result;
use crate::game::ChunkPos;
use crate::hits::{HitBuffer, LocalBuffer};

mirror! {
    pub(crate) struct Report {
        pub position: ChunkPos,
        pub detail: u64,
    }

    #[derive(Default)]
    pub(crate) struct QueueArgs {
        items: Pointer<u8>,
        pub capacity: u64,
        length: Pointer<u64>,
    }
}

pub(crate) struct Queue<T: Mirror> {
    items: Buffer<T>,
    /// The queue's length, and a total for kernels that only count.
    counters: Buffer<u64>,
    /// Both counters, as [`Self::held_all`] last read them.
    pub len: usize,
    total: u64,
}

impl<T: Mirror> Queue<T> {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            items: gpu.allocate(gpu.queue_sizes.0)?,
            counters: gpu.allocate(2)?,
            len: 0,
            total: 0,
        })
    }

    /// Empties the queue, and returns it as a kernel's argument.
    pub fn emptied(&mut self, gpu: &Gpu) -> Result<QueueArgs> {
        self.counters.replace(gpu, &[0, 0])?;
        let (items, capacity) = (self.items.pointer.untyped(), self.items.len() as u64);
        Ok(QueueArgs { items, capacity, length: self.counters.pointer })
    }

    pub fn pointer(&self, index: usize) -> Pointer<T> {
        self.items.pointer.offset(index)
    }

    /// Where a kernel adds up its hits, or null if it must list them.
    pub fn total_pointer(&self, output: &HitBuffer) -> Pointer<u64> {
        if output.is_counting() { self.counters.pointer.offset(1) } else { Pointer::default() }
    }

    /// Waits for the work on `part`, and says whether all its items fitted. If not, the queue
    /// grows: to its limit, or past it if the part cannot be split.
    pub fn held_all(&mut self, gpu: &Gpu, part: &Range<usize>) -> Result<bool> {
        let counters = self.counters.read(2)?;
        (self.len, self.total) = (counters[0] as usize, counters[1]);
        let held_all = self.len <= self.items.len();
        if !held_all {
            let limit = if part.len() > 1 { gpu.queue_sizes.1 } else { self.len };
            self.items.reserve(gpu, self.len.next_power_of_two().min(limit))?;
        }
        Ok(held_all)
    }

    /// The items of `part`, if they all fitted.
    pub fn items(&mut self, gpu: &Gpu, part: &Range<usize>) -> Result<Option<Vec<T>>> {
        let read = |own: &Self| if own.len == 0 { Ok(Vec::new()) } else { own.items.read(own.len) };
        self.held_all(gpu, part)?.then(|| read(self)).transpose()
    }
}

impl Queue<Report> {
    /// If all reports of `part` fitted, gives them, and adds the kernels' total to `output`.
    pub fn take(
        &mut self,
        gpu: &Gpu,
        part: &Range<usize>,
        output: &HitBuffer,
    ) -> Result<Option<Vec<Report>>> {
        Ok(self.items(gpu, part)?.inspect(|_| output.local().tally(self.total as i64)))
    }

    /// If all reports of `part` fitted, passes each to `offer`.
    pub fn deliver(
        &mut self,
        gpu: &Gpu,
        part: &Range<usize>,
        output: &HitBuffer,
        offer: impl Fn(Report, &mut LocalBuffer) + Sync,
    ) -> Result<bool> {
        let reports = self.take(gpu, part, output)?;
        Ok(reports.map(|reports| offer_each(&reports, 16, output, offer)).is_some())
    }
}

/// Passes each report to `offer`. A thread takes at least so many `together`.
pub(crate) fn offer_each(
    reports: &[Report],
    together: usize,
    output: &HitBuffer,
    offer: impl Fn(Report, &mut LocalBuffer) + Sync,
) {
    reports.par_chunks(together).take_any_while(|_| !output.is_abandoned()).for_each_init(
        || output.local(),
        |local, reports| reports.iter().for_each(|&report| offer(report, local)),
    );
}

/// Works through `0..len` in parts of up to `most`. A part whose attempt returns `false` must
/// have had no effect, and is tried again in halves.
pub(crate) fn in_parts(
    len: usize,
    mut most: usize,
    output: &HitBuffer,
    mut attempt: impl FnMut(Range<usize>) -> Result<bool>,
) -> Result<()> {
    let mut done = 0;
    while done < len && !output.is_abandoned() {
        let part = done..len.min(done + most.max(1));
        if attempt(part.clone())? { done = part.end } else { most = part.len() / 2 }
    }
    Ok(())
}
