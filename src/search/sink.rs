//! Where confirmed hits go.

use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;

use crate::error::{Error, Result};
use crate::files::{Record, RowWriter, State, Store};
use crate::job::Hit;

pub(super) trait Sink {
    /// Takes hits, and lets readers see them. If it wants no more, it says how many it left.
    fn put_all(&mut self, hits: &[Hit]) -> Result<Option<usize>>;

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

pub(super) struct Streamed<W: Write>(BufWriter<W>, RowWriter);

impl<W: Write> Streamed<W> {
    pub fn new(out: W, record: &Record) -> Result<Self> {
        let mut out = BufWriter::with_capacity(1 << 16, out);
        out.write_all(record.header().as_bytes()).map_err(Error::Stream)?;
        Ok(Self(out, RowWriter::new(record)))
    }
}

impl<W: Write> Sink for Streamed<W> {
    fn put_all(&mut self, hits: &[Hit]) -> Result<Option<usize>> {
        write_all(hits, &mut self.1, &mut self.0).map_err(Error::Stream)
    }

    fn sync(&mut self) -> Result<()> {
        self.0.flush().map_err(Error::Stream)
    }
}

pub(super) struct Saved(Store, RowWriter);

impl Saved {
    pub fn new(store: Store, record: &Record) -> Self {
        Self(store, RowWriter::new(record))
    }
}

impl Sink for Saved {
    fn put_all(&mut self, hits: &[Hit]) -> Result<Option<usize>> {
        write_all(hits, &mut self.1, &mut self.0.out).map_err(Error::writing(self.0.results()))
    }

    fn sync(&mut self) -> Result<()> {
        self.0.sync()
    }

    fn checkpoint(&mut self, state: &State) -> Result<()> {
        self.0.checkpoint(state)
    }
}

fn write_all(
    hits: &[Hit],
    rows: &mut RowWriter,
    out: &mut impl Write,
) -> io::Result<Option<usize>> {
    hits.iter().try_for_each(|hit| rows.write(hit, out))?;
    out.flush().map(|()| None)
}
