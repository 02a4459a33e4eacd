//! `--format`

use std::path::Path;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use slimefind::Format;

use super::Globals;

#[derive(Args)]
pub struct FormatArgs {
    /// How rows are written [default: text]
    #[arg(long, value_name = "text|csv|jsonl", hide_possible_values = true,
        value_parser = PossibleValuesParser::new(["text", "csv", "jsonl"]).try_map(|name| name.parse::<Format>()))]
    format: Option<Format>,
}

impl FormatArgs {
    pub fn is_given(&self) -> bool {
        self.format.is_some()
    }

    /// The format. If none was given and the name of `output` promises one, it warns.
    pub fn get(&self, output: Option<&Path>, globals: &Globals) -> Format {
        if let (None, Some(output)) = (self.format, output) {
            let promised =
                match output.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
                    Some("csv") => "csv",
                    Some("jsonl" | "ndjson" | "json") => "jsonl",
                    _ => return Format::Text,
                };
            globals.note(format!(
                "warning: {} is written in the text format, whatever its name. For {promised}, add --format {promised}",
                output.display()
            ));
        }
        self.format.unwrap_or_default()
    }
}
