//! A position is two words, `100 200`, or one, `-144,224`, and the SEED may follow either. clap
//! cannot count a flag's values by their looks, so each position becomes one word before it looks.

use std::ffi::{OsStr, OsString};

use clap::Command;
use slimefind::{Place, Scale};

/// The name of a flag's value that makes it a position. [`super::Units::place`] reads it.
pub const POSITION: &str = "X Z";
pub(super) const CORNERS: [&str; 2] = ["X0 Z0", "X1 Z1"];

pub fn with_positions_joined(
    cli: &Command,
    words: impl Iterator<Item = OsString>,
) -> Vec<OsString> {
    let mut words = words.peekable();
    let (mut joined, mut command, mut due) = (Vec::from_iter(words.next()), None, 0usize);
    while let Some(mut word) = words.next() {
        if word == "--" {
            joined.extend([word].into_iter().chain(words));
            break;
        }
        let is_lone_number = due > 0 && is_number(&word);
        if let Some(z) = words.next_if(|next| is_lone_number && is_number(next)) {
            word.extend([OsStr::new(" "), &z]);
        }
        let text = word.to_str().unwrap_or("");
        command = command.or_else(|| cli.find_subcommand(text));
        // The space keeps clap from taking a minus sign for the start of a flag.
        let is_signed = text.starts_with('-') && !text.starts_with("--");
        let is_position = is_lone_number
            || (text.ends_with(',') && is_number(&word))
            || Place::parse(text, Scale::Blocks).is_ok();
        let is_masked =
            is_signed && (is_position || due > 0 && text[1..].starts_with(char::is_numeric));
        due = command
            .and_then(|command| positions_of(command, text))
            .unwrap_or(due.saturating_sub(1));
        joined.push(if is_masked { format!(" {text}").into() } else { word });
    }
    joined
}

/// A comma after it is how a pasted `100, 200` arrives without quotes.
fn is_number(word: &OsStr) -> bool {
    let text = word.to_string_lossy().replace('\u{2212}', "-");
    text.trim().trim_end_matches(',').parse::<f64>().is_ok()
}

/// How many positions follow `word`, if it is one of the command's flags.
fn positions_of(command: &Command, word: &str) -> Option<usize> {
    let name = word.strip_prefix("--")?;
    let flag = command.get_arguments().find(|flag| flag.get_long() == Some(name))?;
    let is_position = |name: &str| name == POSITION || CORNERS.contains(&name);
    Some(flag.get_value_names()?.iter().filter(|name| is_position(name)).count())
}
