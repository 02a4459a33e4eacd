//! A server's files of settings. One that is absent sets nothing, and one that cannot be read is
//! an error.

use std::fmt::Display;
use std::path::PathBuf;

use serde_json::{Map, Value};
use serde_saphyr::DuplicateKeyPolicy;

use super::properties;
use super::source::Source;
use crate::error::{Error, Result};
use crate::formats::text::small_text;

/// Past the most that [`small_text`] takes, so that it sees if there is too much.
const READ_BYTES: u64 = 2 << 20;

/// One file's settings.
pub(super) struct Config {
    file: PathBuf,
    settings: Map<String, Value>,
}

impl Config {
    /// YAML, whose whole numbers are those of its version 1.1, as on a server.
    pub fn yaml(source: &dyn Source, file: PathBuf) -> Result<Self> {
        let options = serde_saphyr::options! {
            duplicate_keys: DuplicateKeyPolicy::LastWins,
            legacy_octal_numbers: true,
            with_snippet: false,
        };
        Self::read(source, file, |text| {
            serde_saphyr::from_str_with_options(text, options).map(Option::unwrap_or_default)
        })
    }

    /// Java's `.properties`, whose values are all text.
    pub fn properties(source: &dyn Source, file: PathBuf) -> Result<Self> {
        Self::read(source, file, |text| {
            let setting = |(key, value)| (key, Value::String(value));
            properties::parse(text).map(|pairs| pairs.into_iter().map(setting).collect())
        })
    }

    /// The game's `options.txt`: a `key:value` on each line.
    pub fn options(source: &dyn Source, file: PathBuf) -> Result<Self> {
        Self::read(source, file, |text| {
            let pairs = text.lines().filter_map(|line| line.split_once(':'));
            Ok::<_, Error>(pairs.map(|(key, value)| (key.trim().into(), value.into())).collect())
        })
    }

    fn read<E: Display>(
        source: &dyn Source,
        file: PathBuf,
        parse: impl FnOnce(&str) -> Result<Map<String, Value>, E>,
    ) -> Result<Self> {
        let bytes = source.read(&file, READ_BYTES)?.unwrap_or_default();
        let text = small_text(&file, &bytes)?;
        let damaged = |cause| Error::in_file(&file, format!("the file is damaged: {cause}"));
        Ok(Self { settings: parse(&text).map_err(damaged)?, file })
    }

    /// The value at a path such as `misc.secure-seed.enabled`, unless it is empty.
    pub fn get(&self, path: &str) -> Option<&Value> {
        value_in(&self.settings, path).filter(|value| !value.is_null() && *value != "")
    }

    pub fn text(&self, path: &str) -> Option<&str> {
        self.get(path)?.as_str()
    }

    pub fn flag(&self, path: &str) -> Result<Option<bool>> {
        let flag = |value: &Value| value.as_bool().or_else(|| value.as_str()?.parse().ok());
        let unclear = || self.fault(format!("{path} is neither true nor false"));
        self.get(path).map(|value| flag(value).ok_or_else(unclear)).transpose()
    }

    /// A number that is not negative, in quotes or not. `default` stands for none.
    pub fn whole(&self, path: &str) -> Result<Option<u32>> {
        let Some(value) = self.get(path).filter(|value| *value != "default") else {
            return Ok(None);
        };
        let whole = number(value).filter(|own| own.fract() == 0.0 && *own >= 0.0);
        let unclear = || self.fault(format!("{path} is not a whole number from 0 up"));
        Ok(Some(whole.ok_or_else(unclear)? as u32))
    }

    pub fn fault(&self, cause: impl Display) -> Error {
        Error::in_file(&self.file, cause)
    }
}

/// A number, in quotes or not.
pub(super) fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|own| own.is_finite())
}

/// A key with dots in it is the same as keys within keys.
fn value_in<'a>(settings: &'a Map<String, Value>, path: &str) -> Option<&'a Value> {
    settings.iter().find_map(|(key, value)| match path.strip_prefix(key)? {
        "" => Some(value),
        rest => value_in(value.as_object()?, rest.strip_prefix('.')?),
    })
}
