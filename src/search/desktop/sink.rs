//! Where confirmed hits go.

use std::io::{BufWriter, Write};
use std::ops::ControlFlow;

use crate::algo::Hit;
use crate::error::{Error, Result};
use crate::files::disk::Store;
use crate::files::{Sheet, State};

pub(super) trait Sink {
    /// Takes hits, and lets readers see them. If it wants no more, it says how many it left.
    fn put_all(&mut self, hits: &[Hit]) -> Result<Option<usize>>;

    /// Shows hits that later ones will replace, and says whether it can.
    fn draft(&mut self, _: &[Hit]) -> Result<bool> {
        Ok(false)
    }

    /// Makes the hits so far durable.
    fn sync(&mut self) -> Result<()> {
        Ok(())
    }

    /// Keeps the state to go on from.
    fn checkpoint(&mut self, _: &State) -> Result<()> {
        Ok(())
    }
}

pub(super) struct Calls<F>(pub F);

impl<F: FnMut(Hit) -> ControlFlow<()>> Sink for Calls<F> {
    fn put_all(&mut self, hits: &[Hit]) -> Result<Option<usize>> {
        let last = hits.iter().position(|&hit| self.0(hit).is_break());
        Ok(last.map(|last| hits.len() - last - 1))
    }
}

pub(super) struct Streamed<W: Write>(BufWriter<W>, Sheet);

impl<W: Write> Streamed<W> {
    pub fn new(out: W, sheet: Sheet) -> Result<Self> {
        let mut out = BufWriter::with_capacity(1 << 16, out);
        out.write_all(sheet.header.as_bytes()).map_err(Error::Stream)?;
        Ok(Self(out, sheet))
    }
}

impl<W: Write> Sink for Streamed<W> {
    fn put_all(&mut self, hits: &[Hit]) -> Result<Option<usize>> {
        self.1.write(hits, &mut self.0).map(|()| None).map_err(Error::Stream)
    }

    fn sync(&mut self) -> Result<()> {
        self.0.flush().map_err(Error::Stream)
    }
}

impl Sink for Store {
    fn put_all(&mut self, hits: &[Hit]) -> Result<Option<usize>> {
        self.write(hits).map(|()| None)
    }

    fn draft(&mut self, hits: &[Hit]) -> Result<bool> {
        Store::draft(self, hits).map(|()| true)
    }

    fn sync(&mut self) -> Result<()> {
        Store::sync(self)
    }

    fn checkpoint(&mut self, state: &State) -> Result<()> {
        Store::checkpoint(self, state)
    }
}
