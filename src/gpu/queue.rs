//! Lists that kernels append to, and the retries that keep a full one from losing anything.

use std::ops::Range;

use rayon::prelude::*;

use super::memory::Buffer;
use super::mirror::Mirror;
use super::{Gpu, mirror};
use crate::algo::{Basket, Harvest};
use crate::error::Result;
use crate::slime::ChunkPos;

mirror! {
    pub(crate) struct Report {
        pub position: ChunkPos,
        pub detail: u64,
    }

    pub(crate) struct QueueArgs {
        items: u64,
        capacity: u64,
        length: u64,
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
        let (items, capacity) = (self.items.address, self.items.len() as u64);
        Ok(QueueArgs { items, capacity, length: self.counters.address })
    }

    pub fn address(&self, index: usize) -> u64 {
        self.items.address + (index * size_of::<T>()) as u64
    }

    /// Where a kernel adds up its hits, or null if it must list them.
    pub fn total_address(&self, harvest: &Harvest) -> u64 {
        if harvest.is_counting() { self.counters.address + 8 } else { 0 }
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
    /// If all reports of `part` fitted, passes each to `offer`.
    pub fn deliver(
        &mut self,
        gpu: &Gpu,
        part: &Range<usize>,
        harvest: &Harvest,
        offer: impl Fn(Report, &mut Basket) + Sync,
    ) -> Result<bool> {
        if !self.held_all(gpu, part)? {
            return Ok(false);
        }
        harvest.basket().tally(self.total as i64);
        if self.len > 0 {
            let reports = self.items.read(self.len)?;
            reports.par_chunks(256).take_any_while(|_| !harvest.is_abandoned()).for_each_init(
                || harvest.basket(),
                |basket, reports| reports.iter().for_each(|&report| offer(report, basket)),
            );
        }
        Ok(true)
    }
}

/// Works through `0..len` in parts of up to `most`. A part whose attempt returns `false` must
/// have had no effect, and is tried again in halves.
pub(crate) fn in_parts(
    len: usize,
    mut most: usize,
    harvest: &Harvest,
    mut attempt: impl FnMut(Range<usize>) -> Result<bool>,
) -> Result<()> {
    let mut done = 0;
    while done < len && !harvest.is_abandoned() {
        let part = done..len.min(done + most.max(1));
        if attempt(part.clone())? { done = part.end } else { most = part.len() / 2 }
    }
    Ok(())
}
