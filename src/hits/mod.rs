//! What searches find. An engine reports a [`Candidate`] into a [`HitBuffer`], a [`Collector`] says
//! when it is due to be a row, and the plain rule confirms it as a [`Hit`].

mod buffer;
mod candidate;
mod hit;
mod pending;
mod standings;

pub(crate) use buffer::{HitBuffer, LocalBuffer};
pub(crate) use candidate::Candidate;
pub use hit::{Hit, Site};
pub(crate) use pending::Pending;
pub(crate) use standings::Standings;

/// Keeps candidates from step to step, and decides which are rows: [`Pending`] or [`Standings`].
pub(crate) trait Collector {
    /// An empty buffer for a step, which need keep only `room` candidates, or just count them.
    fn buffer<'a>(&mut self, room: Option<usize>) -> HitBuffer<'a>;

    /// Takes in what that buffer held. The job has `top` rows, if it sets a number.
    fn add(&mut self, found: Pending, room: usize, top: usize);

    /// After a stage is searched: up to `most` rows that nothing later can displace, in order.
    fn take_settled(&mut self, _most: usize) -> (Vec<Candidate>, Next) {
        (Vec::new(), Next::LaterStage)
    }

    /// The rows that would follow those if the search ended now, and that a later find may displace.
    fn provisional(&self, _top: usize) -> Vec<Candidate> {
        Vec::new()
    }

    /// The first of them.
    #[cfg_attr(not(desktop), allow(dead_code, reason = "only the driver asks"))]
    fn leader(&self) -> Option<Hit> {
        None
    }
}

/// What follows once some rows are taken.
pub(crate) enum Next {
    MoreRows,
    /// It is searched again, for the hits that there was no room for.
    SameStage,
    LaterStage,
}
