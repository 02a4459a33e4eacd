//! Putting the hits of several shards in order without files.

use crate::algo::Hit;
use crate::files::Format;
use crate::job::Job;
use crate::questions::kind;

impl Job {
    /// Numbers that sort the hits of this job's shards as the whole job gives them, with the first
    /// number deciding first. It is `None` for `fft`, whose shards follow one another. For a
    /// `cluster` of several seeds, hits with equal keys stay in the order of their shards.
    ///
    /// ```
    /// use slimefind::{Area, ChunkPos, Job, Pattern, Shard, Step, Stepper};
    ///
    /// let job = Job::world(1, Pattern::solid(2, 2)?, Area::around(ChunkPos::new(0, 0), 900)?)?;
    /// let first = |job: &Job| -> slimefind::Result<Vec<_>> {
    ///     let (mut stepper, mut hits) = (Stepper::new(job, 50)?, Vec::new());
    ///     while let Step::Hits(more) = stepper.step()? {
    ///         hits.extend(more);
    ///     }
    ///     Ok(hits)
    /// };
    /// let mut hits = first(&job.clone().with_shard(Shard::new(1, 2)?)?)?;
    /// hits.extend(first(&job.clone().with_shard(Shard::new(0, 2)?)?)?);
    /// hits.sort_by_key(|hit| job.sort_key(hit));
    /// assert_eq!(hits[..50], first(&job)?);
    /// # Ok::<(), slimefind::Error>(())
    /// ```
    pub fn sort_key(&self, hit: &Hit) -> Option<[i64; 5]> {
        let (kind, record) = (kind(self.question.command()).ok()?, self.record(Format::Text));
        let row: Vec<_> = (kind.heading)(&record).fields.iter().map(|field| field.1(hit)).collect();
        let at = (kind.rank)(&record, &self.area, &row)?.with_form(hit.form);
        Some([at.group as i64, at.distance.into(), at.z.into(), at.x.into(), at.detail as i64])
    }
}
