//! Streaming the rows through the [`Grower`], a batch at a time.

use std::cell::Cell;
use std::io::{self, Read, Write};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use rayon::ThreadPool;
use rayon::prelude::*;

use super::{Identity, Refine, Refined};
use crate::algo::refine::{Grower, Grown, Growth};
use crate::error::{Error, Result, refuse};
use crate::files::{Claim, Context, Entry, Format, Input, grown_header, read_claims, write_grown};
use crate::pattern::{Form, Pattern};
use crate::slime::Rule;

/// Rows are read a batch at a time, and each thread grows a piece of it at a time.
const PIECES: usize = 64;
/// The most rows in a piece, and the most cells of their patterns. The second keeps a batch of
/// large patterns short, so that progress shows and a request to stop is heard.
const PIECE_ROWS: usize = 1 << 9;
const PIECE_CELLS: usize = 1 << 15;

pub(super) fn run(
    request: &mut Refine,
    input: Input,
    out: impl Write,
    format: Format,
) -> Result<Refined> {
    if request.growth == Growth::Glob(0) {
        refuse!("a glob's cap must be at least 1");
    }
    let bytes_read = Cell::new(0);
    let bytes = Watched { bytes: input.bytes, read: &bytes_read, stop: request.control.stop };
    let mut run = Refining {
        pool: request.control.pool()?,
        default: Pattern::solid(3, 3)?,
        header: grown_header(request.growth, format),
        pieces: (0..PIECES).map(|_| Piece::default()).collect(),
        claims: Vec::new(),
        context: Arc::default(),
        piece_rows: 1,
        refined: Refined::default(),
        total: input.len.map_or(f64::INFINITY, |len| len as f64),
        request,
        format,
        out,
    };
    run.enter(&Arc::default());
    let read = read_claims(&input.name, bytes, |entry| run.take(entry, bytes_read.get()));
    // What is cut off by the stop, such as half a line from a pipe, is no fault of the input.
    if !run.request.control.must_stop() {
        read?;
        run.grow_batch(bytes_read.get())?;
    }
    run.out.flush().map_err(Error::Stream)?;
    Ok(Refined { stopped: run.request.control.must_stop(), ..run.refined })
}

/// Counts the bytes that are read, and fails when it is time to stop.
struct Watched<'a, R> {
    bytes: R,
    read: &'a Cell<u64>,
    stop: Option<&'a AtomicBool>,
}

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.stop.is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Err(io::Error::other("stopped"));
        }
        self.bytes.read(buffer).inspect(|&len| self.read.set(self.read.get() + len as u64))
    }
}

/// A [`Refine`] under way.
struct Refining<'r, 'a, W> {
    request: &'r mut Refine<'a>,
    pool: ThreadPool,
    default: Pattern,
    /// Empty once it is written.
    header: String,
    pieces: Vec<Piece>,
    /// The batch so far, which has one context.
    claims: Vec<Claim>,
    context: Arc<Context>,
    piece_rows: usize,
    refined: Refined,
    /// The input's bytes.
    total: f64,
    format: Format,
    out: W,
}

impl<W: Write> Refining<'_, '_, W> {
    #[inline]
    fn take(&mut self, entry: Entry, bytes_read: u64) -> Result<ControlFlow<()>> {
        match entry {
            Entry::Claim(claim, context) => {
                let is_full = self.claims.len() == PIECES * self.piece_rows;
                if is_full || !Arc::ptr_eq(context, &self.context) {
                    if !self.claims.is_empty() {
                        self.grow_batch(bytes_read)?;
                    }
                    self.enter(context);
                }
                self.claims.push(claim);
            }
            Entry::Note(note) => self.request.control.note(note),
            Entry::Comment => {}
        }
        let must_stop = self.request.control.must_stop();
        Ok(if must_stop { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    fn enter(&mut self, context: &Arc<Context>) {
        let pattern = self.request.pattern.as_ref().or(context.pattern.as_ref());
        let cells = pattern.unwrap_or(&self.default).cells().len();
        self.piece_rows = (PIECE_CELLS / cells).clamp(1, PIECE_ROWS);
        self.context = Arc::clone(context);
    }

    fn grow_batch(&mut self, bytes_read: u64) -> Result<()> {
        let Refine { growth, pattern, rule, control } = &mut *self.request;
        let named = pattern.as_ref().or(self.context.pattern.as_ref());
        if named.is_none() && !self.claims.is_empty() && !self.refined.pattern_assumed {
            self.refined.pattern_assumed = true;
            control.note("The file names no pattern, so its hits are taken as 3x3");
        }
        let (rule, drawn) = (rule.unwrap_or(self.context.rule), named.unwrap_or(&self.default));
        let subject = &Subject { rule, drawn, forms: Default::default() };
        if drawn.slime_cells().is_empty() {
            refuse!("the pattern has no # cell to grow from");
        }
        let (growth, format) = (*growth, self.format);
        let work = self.claims.par_chunks(self.piece_rows).zip(&mut self.pieces);
        let grow = |(claims, piece): (_, &mut Piece)| piece.grow(growth, subject, claims, format);
        let findings: Vec<_> = self.pool.install(|| work.map(grow).collect());
        self.claims.clear();
        self.out.write_all(std::mem::take(&mut self.header).as_bytes()).map_err(Error::Stream)?;
        for (found, piece) in findings.into_iter().zip(&self.pieces) {
            self.out.write_all(&piece.rows).map_err(Error::Stream)?;
            self.refined.append(found);
        }
        control.progress(bytes_read as f64, self.total, self.refined.sizes.values().sum());
        Ok(())
    }
}

/// What a batch's rows are hits of.
struct Subject<'a> {
    rule: Rule,
    drawn: &'a Pattern,
    forms: [OnceLock<Pattern>; Form::NAMES.len()],
}

impl Subject<'_> {
    #[inline]
    fn pattern(&self, form: Option<Form>) -> &Pattern {
        form.map_or(self.drawn, |form| {
            self.forms[form.number()].get_or_init(|| self.drawn.in_form(form))
        })
    }
}

/// One thread's share of a batch, with buffers that last from batch to batch.
#[derive(Default)]
struct Piece {
    grower: Grower,
    rows: Vec<u8>,
}

impl Piece {
    fn grow(
        &mut self,
        growth: Growth,
        subject @ &Subject { rule, .. }: &Subject,
        claims: &[Claim],
        format: Format,
    ) -> Refined {
        let mut refined = Refined { has_bedrock: !rule.uses_seed(), ..Refined::default() };
        self.rows.clear();
        for &Claim { line, position, seed, mismatches, form } in claims {
            let sought = (rule, subject.pattern(form));
            if let Some(grown) = self.grower.grow(growth, sought, (seed, position), mismatches) {
                write_grown(&grown, rule, growth, format, &mut self.rows);
                *refined.sizes.entry(grown.size).or_default() += 1;
                refined.add_best(grown, || self.identity(rule, grown));
            } else {
                refined.false_rows += 1;
                refined.add_false(line..=line);
            }
        }
        refined
    }

    /// A glob that was cut short is grown whole, since each of its hits keeps another part of it.
    fn identity(&mut self, rule: Rule, grown: Grown) -> Identity {
        let mut whole = || {
            let chunk = Pattern::solid(1, 1).ok()?;
            self.grower.grow(Growth::Glob(u32::MAX), (rule, &chunk), (grown.seed, grown.corner), 0)
        };
        let whole = if grown.truncated { whole().unwrap_or(grown) } else { grown };
        (whole.seed, whole.corner, whole.rect)
    }
}
