//! `--format`

use std::path::Path;

use anyhow::Result;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use slimefind::Format;
use slimefind::formats::printable;

use crate::args::output::{check_name, has_extension};
use crate::refuse;

#[derive(Args)]
pub struct FormatArgs {
    /// How rows are written [default: as the output's name ends, or else text]
    #[arg(long, value_name = "text|csv|jsonl", hide_possible_values = true,
        value_parser = PossibleValuesParser::new(["text", "csv", "jsonl"]).try_map(|name| name.parse::<Format>()))]
    format: Option<Format>,
}

impl FormatArgs {
    pub fn is_given(&self) -> bool {
        self.format.is_some()
    }

    /// The one that was given, or else the one that the name of `output` promises.
    pub fn get(&self, output: Option<&Path>) -> Result<Format> {
        output.map(check_name).transpose()?;
        if let Some(file) = output.filter(|file| !self.is_given() && has_extension(file, "json")) {
            refuse!(
                "{}: rows are a JSON object on each line, which is not one JSON value. End the \
                 name with .jsonl, or give --format jsonl",
                printable(file)
            );
        }
        Ok(self.format.or(output.and_then(Format::of_name)).unwrap_or_default())
    }
}
