//! Seed lists in JSON. Seeds are read from their text, which no float has rounded.

use std::collections::BTreeMap;
use std::io::{Read, read_to_string};

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::{is_coordinate, is_pasted, make_room, seed_in};
use crate::error::{Error, Result, refuse};
use crate::formats::rows::Column;
use crate::formats::table::{quoted, unquote};
use crate::formats::text::unfenced;

/// Whether a file that starts so is JSON throughout. A log's lines start with a bracket too, and
/// objects with one seed on a line each are a table's rows.
pub(super) fn is_document(start: &[u8]) -> bool {
    let start = String::from_utf8_lossy(start);
    let start = unfenced(&start).trim_start();
    let first = start.lines().next().unwrap_or("");
    if first.starts_with('[') && !first.contains(char::is_alphabetic) && !is_pasted(first) {
        return true;
    }
    let is_row = members(first).is_some_and(|members| {
        members.iter().all(|(_, value)| !value.starts_with(['[', '{']))
            || seed_of(&members).is_some_and(|seed| !seed.starts_with('['))
    });
    let fault =
        Deserializer::from_str(start).into_iter::<IgnoredAny>().find_map(|value| value.err());
    start.starts_with(['[', '{']) && !is_row && fault.is_none_or(|fault| fault.is_eof())
}

pub(super) fn read(text: impl Read) -> Result<Vec<i64>> {
    let text = read_to_string(text).map_err(|cause| Error::Input(cause.to_string()))?;
    let mut seeds = Vec::new();
    for value in Deserializer::from_str(unfenced(&text)).into_iter() {
        let value: &RawValue = value.map_err(|cause| Error::Input(cause.to_string()))?;
        match members(value.get()) {
            Some(members) => take_object(&members, &mut seeds)?,
            None => take(value.get(), &mut seeds)?,
        }
    }
    Ok(seeds)
}

/// An object with seeds under the key `seeds`, under its only key, or grouped by a count.
fn take_object(members: &[(&str, &str)], seeds: &mut Vec<i64>) -> Result<()> {
    if let Some(value) = seed_of(members) {
        return take(value, seeds);
    }
    for &(key, value) in members {
        let is_sole = members.len() == 1 && key.parse::<i64>().is_err();
        if !value.starts_with('[') || !is_sole && !is_coordinate(key) {
            refuse!("{} may hold seeds or something else. Put them under \"seeds\"", quoted(key));
        }
        take(value, seeds)?;
    }
    Ok(())
}

/// One seed, or an array of them.
fn take(value: &str, seeds: &mut Vec<i64>) -> Result<()> {
    let found = match value.starts_with('[') {
        true => serde_json::from_str(value),
        false => serde_json::from_str(value).map(|only| vec![only]),
    };
    let found: Vec<Element> = found.map_err(|cause| Error::Input(cause.to_string()))?;
    make_room(seeds, found.len())?;
    seeds.extend(found.into_iter().map(|Element(seed)| seed));
    Ok(())
}

/// A number, a string or an object with a seed.
#[derive(Deserialize)]
#[serde(try_from = "Box<RawValue>")]
struct Element(i64);

impl TryFrom<Box<RawValue>> for Element {
    type Error = Error;

    fn try_from(value: Box<RawValue>) -> Result<Self> {
        let named = members(value.get()).and_then(|members| seed_of(&members));
        match named.unwrap_or(value.get()) {
            nested if nested.starts_with(['[', '{']) => {
                refuse!("expected a seed, or an object with one, but found {}", quoted(nested))
            }
            seed => seed_in(unquote(seed)).map(Self),
        }
    }
}

/// An object's keys and values, in the order in which they are written.
fn members(text: &str) -> Option<Vec<(&str, &str)>> {
    let object: BTreeMap<&str, &RawValue> =
        text.starts_with('{').then(|| serde_json::from_str(text).ok())??;
    let mut members: Vec<_> = object.into_iter().map(|(key, value)| (key, value.get())).collect();
    members.sort_by_key(|(_, value)| value.as_ptr());
    Some(members)
}

fn seed_of<'a>(members: &[(&str, &'a str)]) -> Option<&'a str> {
    let named = members.iter().find(|(key, _)| Column::named(key) == Some(Column::Seed));
    named.map(|&(_, value)| value)
}
