//! Joining the results of a job's shards.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::farm::rows::changed_since_0_1;
use super::list::table_of;
use crate::error::{Error, Reason, Result, printable, refuse};
use crate::formats::disk::{Checkpoint, SUFFIX, Store, verify, would_displace};
use crate::formats::{Format, ResultTable, State, StoredJob};
use crate::hits::{Candidate, Collector, Standings};

/// Writes to `output` what the unsharded job would have, and returns the number of rows.
///
/// `shards` names every shard's results, each with its checkpoint beside it. If `output` holds
/// something already, that is moved aside and `note` is told. The rows keep the
/// shards' format, so a name that promises another is refused.
///
/// If a shard stopped at a limit, only the rows up to its last are certain. Those are written, and
/// `note` is told that too. The shards of a timed hunt need not be finished: the best of all is
/// kept, and the unsharded hunt can go on from `output`.
pub fn merge(
    shards: &[impl AsRef<Path>],
    output: impl AsRef<Path>,
    note: impl FnOnce(&str),
) -> Result<u64> {
    let output = output.as_ref();
    let paths =
        shards.iter().map(AsRef::as_ref).filter(|path| !path.to_string_lossy().ends_with(SUFFIX));
    let shards = gather(paths)?;
    check_output(&shards, output)?;
    let record = shards[0].job.unsharded();
    let table = table_of(&record).map_err(|cause| cause.about(shards[0].path))?;
    let is_from_0_1 = shards.iter().any(|shard| shard.progress.is_from_0_1);
    if record.command == "farm" && is_from_0_1 {
        check_farm_rules(&shards)?;
    }
    let fresh = State { layout: shards[0].progress.layout, is_from_0_1, ..State::default() };
    let mut notes = Vec::new();
    let mut store =
        Store::create(output, table_of(&record)?, &fresh, |moved| notes.push(moved.to_owned()))?;
    let (rows, state) = if shards[0].progress.standings.is_some() {
        pool_standings(&shards, &record, fresh, &mut store)?
    } else {
        let (rows, cut_by) =
            join(&shards, &table, &mut store.out).map_err(Error::writing(output))?;
        notes.extend(cut_by.map(|index| {
            format!(
                "{} stopped at its limit, so only the first {rows} rows are certain. \
                 For more, run the shards again with a higher limit",
                printable(shards[index].path)
            )
        }));
        (rows, joined_state(&shards, rows, cut_by, fresh))
    };
    store.sync()?;
    store.checkpoint(&state)?;
    if !notes.is_empty() {
        note(&notes.join("\n"));
    }
    Ok(rows)
}

/// A shard's results, and what its checkpoint says.
struct ShardFile<'a> {
    path: &'a Path,
    job: StoredJob,
    progress: State,
    /// The part of the file that the checkpoint accounts for.
    bytes: u64,
}

fn check_output(shards: &[ShardFile], output: &Path) -> Result<()> {
    if shards.iter().any(|shard| would_displace(output, shard.path)) {
        return Err(Error::in_file(output, "the output would overwrite one of the shards"));
    }
    let format = shards[0].job.format;
    let Some(promised) = Format::of_name(output).filter(|&promised| promised != format) else {
        return Ok(());
    };
    // Version 0.1 wrote text under any name, and a search that it began ends as it would have.
    let is_named_alike = |shard: &ShardFile| {
        shard.progress.is_from_0_1 && Format::of_name(shard.path) == Some(promised)
    };
    if format == Format::Text && shards.iter().any(is_named_alike) {
        return Ok(());
    }
    let extension = if format == Format::Text { "txt".into() } else { format.to_string() };
    let cause = format!(
        "the name says {promised}, but the shards are in {format}, which merging keeps. \
         End the name with .{extension}"
    );
    Err(Error::in_file(output, cause))
}

/// Version 0.1 had other rules for live blocks. Its shards fit later ones as long as that changes no row.
fn check_farm_rules(shards: &[ShardFile]) -> Result<()> {
    let old = shards.iter().filter(|shard| shard.progress.is_from_0_1);
    let old = Vec::from_iter(old.map(|shard| printable(shard.path)));
    for ShardFile { path, job, .. } in shards.iter().filter(|_| old.len() < shards.len()) {
        let text = fs::read_to_string(path).map_err(|cause| Error::in_file(path, cause))?;
        for row in text.lines().filter(|line| !line.starts_with('#')) {
            if let Some(change) = changed_since_0_1(job, &Vec::from_iter(numbers_in(row)))? {
                let cause = format!(
                    "{change}. Move away the shards that it began, and run them again: {}",
                    old.join(", ")
                );
                return Err(Error::in_file(path, cause));
            }
        }
    }
    Ok(())
}

pub(super) fn numbers_in(row: &str) -> impl Iterator<Item = i64> {
    row.split(|c: char| c != '-' && !c.is_ascii_digit()).filter_map(|part| part.parse().ok())
}

/// Why a shard does not belong with the `other`, whose file is `name`.
fn difference(own: &StoredJob, other: &StoredJob, name: impl Display) -> Error {
    // The terms whose defaults differ between releases: each with its flag, and its value if absent.
    const TERMS: [(&str, &str, &str); 4] = [
        ("floor", "floor", ""),
        ("simulation_distance", "simulation-distance", "10"),
        ("spawn_range", "spawn-range", "8"),
        ("despawn_range", "despawn-range", "128"),
    ];
    let rest = |job: &StoredJob| {
        let mut rest = StoredJob { format: Format::Text, shard: [0, job.shard[1]], ..job.clone() };
        rest.terms.retain(|name, _| TERMS.iter().all(|term| term.0 != name));
        rest
    };
    if rest(own) != rest(other) {
        return Error::Input(format!("this is from a different job than {name}"));
    }
    let settings = [own, other].map(|job| {
        let terms = TERMS.iter().filter(|term| own.terms.get(term.0) != other.terms.get(term.0));
        let terms = terms.map(|&(term, flag, absent)| {
            let value = job.terms.get(term).map_or(absent.into(), ToString::to_string);
            (flag, value.trim_matches('"').into())
        });
        let format = (own.format != other.format).then(|| ("format", job.format.to_string()));
        Vec::from_iter(terms.chain(format))
    });
    let differing: Vec<_> = settings[0].iter().map(|(setting, _)| *setting).collect();
    let cause = format!("this has another {} than {name}", differing.join(" and "));
    Error::Refused(Reason::MixedSettings(settings), cause)
}

fn joined_state(shards: &[ShardFile], rows: u64, cut_by: Option<usize>, fresh: State) -> State {
    let mut first: Vec<_> = shards.iter().flat_map(|shard| shard.progress.first.clone()).collect();
    first.sort_unstable();
    // Past the first few, a shard's hits are among the rows only if all of its hits are.
    if cut_by.is_some() || shards[0].job.top.is_some() {
        first.truncate(State::FIRST.min(rows as usize));
    }
    let mut state = State { finished: true, rows, ..fresh };
    state.note_rows(&first);
    let Some(index) = cut_by else { return state };
    let any_order = shards[index].progress.any_order;
    State { finished: false, ahead: rows, at_limit: Some(true), any_order, ..state }
}

/// Writes the sites of all the shards' standings together.
fn pool_standings(
    shards: &[ShardFile],
    record: &StoredJob,
    fresh: State,
    store: &mut Store,
) -> Result<(u64, State)> {
    let states = || shards.iter().map(|shard| &shard.progress);
    let mut all = Standings::default();
    for own in states().filter_map(|state| state.standings.as_ref()) {
        all.is_exact = own.is_exact;
        all.enter(own.candidates().copied());
    }
    let sites = all.provisional(record.top.unwrap_or(0) as usize);
    let hits: Vec<_> = sites.iter().map(Candidate::scored_hit).collect();
    let finished = all.is_exact || states().all(|state| state.finished);
    if finished { store.write(&hits) } else { store.draft(&hits) }?;
    // The whole job goes on from the last unit that every shard has come to.
    let slowest = states().map(|state| (state.cursor, state.unit)).min();
    let (cursor, unit) = slowest.map_or((None, 0), |(at, unit)| (at, unit * shards.len() as u64));
    Ok((hits.len() as u64, State { finished, cursor, unit, standings: Some(all), ..fresh }))
}

/// The shards in order, if they are all those of one job, each finished or at its limit.
fn gather<'a>(paths: impl Iterator<Item = &'a Path>) -> Result<Vec<ShardFile<'a>>> {
    let mut shards = BTreeMap::<u32, ShardFile>::new();
    for path in paths {
        let fail = |cause: String| Err(Error::in_file(path, cause));
        let len = fs::metadata(path).map_err(|cause| Error::in_file(path, cause))?.len();
        let Some(Checkpoint { job, results, progress, .. }) = Checkpoint::read(path)? else {
            return fail(format!(
                "no checkpoint says which shard this is; it needs its {SUFFIX} file beside it"
            ));
        };
        let [index, count] = job.shard;
        let whole = |job: &StoredJob| (job.unsharded(), job.shard[1]);
        if let Some(other) = shards.values().next() {
            let name = printable(other.path);
            if whole(&other.job) != whole(&job) {
                return Err(difference(&job, &other.job, name).about(path));
            } else if other.progress.layout != progress.layout {
                let (own, others) = (progress.layout, other.progress.layout);
                return fail(format!(
                    "this divides the job by layout {own}, and {name} by layout {others}. \
                     Run one of them again with the slimefind that made the other"
                ));
            } else if other.progress.any_order != progress.any_order {
                let cause = format!(
                    "this and {name} divide the job differently, for only one was begun in any order"
                );
                return Err(Error::Refused(Reason::MixedOrders, cause).about(path));
            }
        }
        if let Some(other) = shards.get(&index) {
            let other = printable(other.path);
            return fail(format!("shard {index}/{count} is repeated: it is also {other}"));
        }
        let is_timed = progress.standings.as_ref().is_some_and(|standings| !standings.is_exact);
        if !(progress.finished || progress.stopped_at_limit() || is_timed) || len < results.bytes {
            return fail(format!("shard {index}/{count} is unfinished; run its command again"));
        }
        verify(path, &results, progress.finished)?;
        shards.insert(index, ShardFile { path, job, progress, bytes: results.bytes });
    }
    let Some(count) = shards.values().next().map(|shard| shard.job.shard[1]) else {
        refuse!("there are no result files to merge");
    };
    let missing = (0..count)
        .filter(|index| !shards.contains_key(index))
        .map(|index| format!("{index}/{count}"));
    let named: Vec<_> = missing.take(20).collect();
    if !named.is_empty() {
        let absent = count as usize - shards.len();
        refuse!("{absent} of {count} shards missing: {}", named.join(", "));
    }
    Ok(shards.into_values().collect())
}

/// Returns the number of rows, and the shard whose limit ended them if one did.
fn join(
    shards: &[ShardFile],
    table: &ResultTable,
    out: &mut impl Write,
) -> io::Result<(u64, Option<usize>)> {
    let area = table.job.area().map_err(io::Error::other)?;
    let mut readers = Vec::new();
    for ShardFile { path, job, bytes, .. } in shards {
        let offset = table_of(job).map_err(io::Error::other)?.header.len() as u64;
        let rows = Reopened { path, offset }.take(bytes - offset);
        readers.push(BufReader::with_capacity(1 << 15, rows));
    }
    let mut numbers = Vec::new();
    let mut next = |shard: usize, mut row: String| -> io::Result<_> {
        row.clear();
        let has_row = readers[shard].read_line(&mut row)? > 0;
        numbers.clear();
        numbers.extend(numbers_in(&row));
        let rank = (table.sort_key)(&area, &numbers).map(|at| at.with_form(table.form_of(&row)));
        Ok(has_row.then_some(Reverse((rank, shard, row))))
    };
    let mut heads = BinaryHeap::new();
    for shard in 0..shards.len() {
        heads.extend(next(shard, String::new())?);
    }
    let mut rows = 0;
    while let Some(Reverse((_, shard, row))) = heads.pop() {
        out.write_all(row.as_bytes())?;
        rows += 1;
        match next(shard, row)? {
            _ if table.job.top == Some(rows) => break,
            Some(head) => heads.push(head),
            None if !shards[shard].progress.finished => return Ok((rows, Some(shard))),
            None => {}
        }
    }
    Ok((rows, None))
}

/// A file that is open only while it is read, since there may be more shards than handles.
struct Reopened<'a> {
    path: &'a Path,
    offset: u64,
}

impl Read for Reopened<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = File::open(self.path)?;
        file.seek(SeekFrom::Start(self.offset))?;
        file.read(buffer).inspect(|&read| self.offset += read as u64)
    }
}
