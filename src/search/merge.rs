//! Joining the results of a job's shards.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::farm::rows::changed_since_0_1;
use super::list::table_of;
use crate::error::Reason;
use crate::error::{Error, Result, printable, refuse};
use crate::formats::ResultTable;
use crate::formats::disk::{Checkpoint, SUFFIX, Store, verify, would_displace};
use crate::formats::{Format, State, StoredJob};
use crate::hits::Collector;
use crate::hits::{Candidate, Standings};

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
    let record = shards[0].1.job.unsharded();
    let table = table_of(&record).map_err(|cause| cause.about(shards[0].0))?;
    let is_from_0_1 = shards.iter().any(|(_, shard)| shard.progress.is_from_0_1);
    if record.command == "farm" && is_from_0_1 {
        check_farm_rules(&shards)?;
    }
    let fresh = State { layout: shards[0].1.progress.layout, is_from_0_1, ..State::default() };
    let mut notes = Vec::new();
    let mut store =
        Store::create(output, table_of(&record)?, &fresh, |moved| notes.push(moved.to_owned()))?;
    let (rows, state) = if shards[0].1.progress.standings.is_some() {
        pool_standings(&shards, &record, fresh, &mut store)?
    } else {
        let (rows, cut_by) =
            join(&shards, &table, &mut store.out).map_err(Error::writing(output))?;
        notes.extend(cut_by.map(|index| {
            format!(
                "{} stopped at its limit, so only the first {rows} rows are certain. \
                 For more, run the shards again with a higher limit",
                printable(shards[index].0)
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

type Shards<'a> = [(&'a Path, Checkpoint)];

fn check_output(shards: &Shards, output: &Path) -> Result<()> {
    if shards.iter().any(|(path, _)| would_displace(output, path)) {
        return Err(Error::in_file(output, "the output would overwrite one of the shards"));
    }
    let format = shards[0].1.job.format;
    let Some(promised) = Format::of_name(output).filter(|&promised| promised != format) else {
        return Ok(());
    };
    // Version 0.1 wrote text under any name, and a search that it began ends as it would have.
    let is_named_alike = |(path, shard): &(&Path, Checkpoint)| {
        shard.progress.is_from_0_1 && Format::of_name(path) == Some(promised)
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
fn check_farm_rules(shards: &Shards) -> Result<()> {
    let old = shards.iter().filter(|(_, shard)| shard.progress.is_from_0_1);
    let old = Vec::from_iter(old.map(|(path, _)| printable(path)));
    for (path, shard) in shards.iter().filter(|_| old.len() < shards.len()) {
        let text = fs::read_to_string(path).map_err(|cause| Error::in_file(path, cause))?;
        for row in text.lines().filter(|line| !line.starts_with('#')) {
            if let Some(change) = changed_since_0_1(&shard.job, &Vec::from_iter(numbers_in(row)))? {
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

fn joined_state(shards: &Shards, rows: u64, cut_by: Option<usize>, fresh: State) -> State {
    let mut first: Vec<_> =
        shards.iter().flat_map(|(_, shard)| shard.progress.first.clone()).collect();
    first.sort_unstable();
    // Past the first few, a shard's hits are among the rows only if all of its hits are.
    if cut_by.is_some() || shards[0].1.job.top.is_some() {
        first.truncate(State::FIRST.min(rows as usize));
    }
    let mut state = State { finished: true, rows, ..fresh };
    state.note_rows(&first);
    let Some(index) = cut_by else { return state };
    let any_order = shards[index].1.progress.any_order;
    State { finished: false, ahead: rows, at_limit: Some(true), any_order, ..state }
}

/// Writes the sites of all the shards' standings together.
fn pool_standings(
    shards: &Shards,
    record: &StoredJob,
    fresh: State,
    store: &mut Store,
) -> Result<(u64, State)> {
    let states = || shards.iter().map(|(_, shard)| &shard.progress);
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
fn gather<'a>(paths: impl Iterator<Item = &'a Path>) -> Result<Vec<(&'a Path, Checkpoint)>> {
    let mut shards = BTreeMap::<u32, (&Path, Checkpoint)>::new();
    for path in paths {
        let fail = |cause: String| Err(Error::in_file(path, cause));
        let len = fs::metadata(path).map_err(|cause| Error::in_file(path, cause))?.len();
        let Some(shard) = Checkpoint::read(path)? else {
            return fail(format!(
                "no checkpoint says which shard this is; it needs its {SUFFIX} file beside it"
            ));
        };
        let [index, count] = shard.job.shard;
        let whole = |shard: &Checkpoint| (shard.job.unsharded(), shard.job.shard[1]);
        if let Some((name, other)) = shards.values().next() {
            let name = printable(name);
            if whole(other) != whole(&shard) {
                return Err(difference(&shard.job, &other.job, name).about(path));
            } else if other.progress.layout != shard.progress.layout {
                let (own, others) = (shard.progress.layout, other.progress.layout);
                return fail(format!(
                    "this divides the job by layout {own}, and {name} by layout {others}. \
                     Run one of them again with the slimefind that made the other"
                ));
            } else if other.progress.any_order != shard.progress.any_order {
                let cause = format!(
                    "this and {name} divide the job differently, for only one was begun in any order"
                );
                return Err(Error::Refused(Reason::MixedOrders, cause).about(path));
            }
        }
        if let Some((other, _)) = shards.get(&index) {
            return fail(format!(
                "shard {index}/{count} is repeated: it is also {}",
                printable(other)
            ));
        }
        let progress = &shard.progress;
        let is_timed = progress.standings.as_ref().is_some_and(|standings| !standings.is_exact);
        if !(progress.finished || progress.stopped_at_limit() || is_timed)
            || len < shard.results.bytes
        {
            return fail(format!("shard {index}/{count} is unfinished; run its command again"));
        }
        verify(path, &shard.results, progress.finished)?;
        shards.insert(index, (path, shard));
    }
    let Some(count) = shards.values().next().map(|(_, shard)| shard.job.shard[1]) else {
        refuse!("there are no result files to merge");
    };
    let missing = (0..count)
        .filter(|index| !shards.contains_key(index))
        .map(|index| format!("{index}/{count}"));
    let named: Vec<_> = missing.take(20).collect();
    if !named.is_empty() {
        refuse!(
            "{} of {count} shards missing: {}",
            count as usize - shards.len(),
            named.join(", ")
        );
    }
    Ok(shards.into_values().collect())
}

/// Returns the number of rows, and the shard whose limit ended them if one did.
fn join(
    shards: &Shards,
    table: &ResultTable,
    out: &mut impl Write,
) -> io::Result<(u64, Option<usize>)> {
    let area = table.job.area().map_err(io::Error::other)?;
    let mut readers = Vec::new();
    for (path, shard) in shards {
        let offset = table_of(&shard.job).map_err(io::Error::other)?.header.len() as u64;
        let rows = Reopened { path, offset }.take(shard.results.bytes - offset);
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
            None if !shards[shard].1.progress.finished => return Ok((rows, Some(shard))),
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
