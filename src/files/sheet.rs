//! A job's result file: its header, and a row for each hit.

use std::io::{self, Write};

use super::rows::{Column, Value, write_row};
use super::{Format, Record};
use crate::algo::Hit;
use crate::pattern::Form;

/// The version of the `text` format, which its first line gives.
pub(super) const TEXT_VERSION: u32 = 1;

/// A column of results: its name in `csv` and `jsonl`, and its value.
#[derive(Clone, Copy)]
pub(crate) struct Field(pub &'static str, pub fn(&Hit) -> i64);

impl Field {
    pub const CHUNK_X: Self = Self("chunk_x", |hit| hit.chunk.x.into());
    pub const CHUNK_Z: Self = Self("chunk_z", |hit| hit.chunk.z.into());
    pub const BLOCK_X: Self = Self("block_x", |hit| hit.block.x.into());
    pub const BLOCK_Z: Self = Self("block_z", |hit| hit.block.z.into());
    pub const DISTANCE: Self = Self("distance", |hit| hit.distance.into());
    pub const SEED: Self = Self("seed", |hit| hit.seed);

    pub const fn score(name: &'static str) -> Self {
        Self(name, |hit| hit.score.into())
    }

    /// Its name in `text`.
    fn camel_case(self) -> String {
        match self.0.split_once('_') {
            Some((first, rest)) => format!("{first}{}{}", rest[..1].to_uppercase(), &rest[1..]),
            None => self.0.into(),
        }
    }
}

/// What a question puts in its results. Released files depend on every byte of it.
#[derive(Default)]
pub(crate) struct Heading {
    /// Comments that say what was asked.
    pub subject: Vec<Option<String>>,
    /// A comment that comes last.
    pub caveat: Option<String>,
    pub fields: Vec<Field>,
}

#[derive(Clone)]
pub(crate) struct Sheet {
    pub record: Record,
    /// The lines before the first row.
    pub header: String,
    fields: Vec<Field>,
}

impl Sheet {
    pub fn new(record: Record, Heading { subject, caveat, mut fields }: Heading) -> Self {
        let has_seed = fields.iter().any(|field| field.0 == Field::SEED.0);
        // Only `text` has a header that can give the one seed of a job.
        fields.extend((!has_seed && record.format != Format::Text).then_some(Field::SEED));
        let names = |name: fn(Field) -> String| {
            let form = record.terms.has("forms").then(|| Column::Form.name().into());
            fields.iter().copied().map(name).chain(form).collect::<Vec<_>>().join(",")
        };
        let ([x0, z0, x1, z1], [shard, shards]) = (record.area, record.shard);
        let title = format!("slimefind {} results (format {TEXT_VERSION})", record.command);
        let comments = [Some(title)].into_iter().chain(subject).chain([
            record.terms.line("Forms: ", "forms"),
            Some(
                record
                    .bedrock
                    .map_or(format!("Salt: {}", record.salt), |_| "Edition: Bedrock".into()),
            ),
            Some(format!("Area: {x0} {z0} {x1} {z1}")),
            (record.first_shell > 0).then(|| format!("From distance: {}", record.first_shell)),
            (shards > 1).then(|| format!("Shard: {shard}/{shards}")),
            caveat,
            Some(names(Field::camel_case)),
        ]);
        let header = match record.format {
            Format::Text => comments.flatten().map(|line| format!("# {line}\n")).collect(),
            Format::Csv => names(|field| field.0.into()) + "\n",
            Format::Jsonl => String::new(),
        };
        Self { record, header, fields }
    }

    /// The form in one of its rows, if they name any.
    pub fn form_of(&self, row: &str) -> Option<Form> {
        let last = || row.trim_end_matches(['\n', '}', '"']).rsplit([',', '"']).next();
        self.record.terms.has("forms").then(last).flatten().and_then(Form::named)
    }

    /// Hits whose rows have all the words that its rows can.
    pub fn samples(&self) -> Vec<Hit> {
        if !self.record.terms.has("forms") {
            return vec![Hit::ORIGIN];
        }
        Form::NAMES.iter().map(|name| Hit { form: Form::named(name), ..Hit::ORIGIN }).collect()
    }

    /// Writes a row for each hit, and lets readers see them.
    pub fn write(&self, hits: &[Hit], out: &mut impl Write) -> io::Result<()> {
        let mut line = Vec::new();
        let has_no_seed = self.record.bedrock.is_some() && !self.record.terms.has("seed");
        for hit in hits {
            line.clear();
            let values = self.fields.iter().map(|&Field(name, of)| {
                let is_empty = has_no_seed && name == Field::SEED.0;
                (name, if is_empty { Value::Empty } else { Value::Whole(of(hit)) })
            });
            let form = hit.form().map(|name| (Column::Form.name(), Value::Word(name)));
            write_row(self.record.format, values.chain(form), &mut line);
            out.write_all(&line)?;
        }
        out.flush()
    }
}
