//! A server's `server.properties` and `spigot.yml`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use serde_saphyr::DuplicateKeyPolicy;

use super::properties;
use crate::error::{Error, Result};
use crate::files::Input;

/// The world's folder, as `server.properties` names it.
pub(in crate::files) fn level_name(mut properties: Input) -> Result<String> {
    let name = properties::value(&properties.small_text()?, "level-name");
    Ok(name.filter(|name| !name.is_empty()).unwrap_or_else(|| "world".into()))
}

#[derive(Deserialize)]
struct Spigot {
    #[serde(rename = "world-settings")]
    worlds: Option<BTreeMap<String, Option<Settings>>>,
}

#[derive(Deserialize)]
struct Settings {
    #[serde(rename = "seed-slime")]
    salt: Option<Value>,
}

/// The salt that `spigot.yml` gives `world`, and a note if the server may not use it as written.
pub(in crate::files) fn salt(
    mut spigot: Input,
    world: &str,
) -> Result<Option<(i64, Option<String>)>> {
    let text = spigot.small_text()?;
    let options = serde_saphyr::options! { duplicate_keys: DuplicateKeyPolicy::LastWins, with_snippet: false };
    let parsed: Option<Spigot> = serde_saphyr::from_str_with_options(&text, options)
        .map_err(|cause| Error::in_file(&spigot.name, format!("the file is damaged: {cause}")))?;
    let worlds = parsed.and_then(|spigot| spigot.worlds).unwrap_or_default();
    let of = |name: &str| worlds.get(name)?.as_ref()?.salt.as_ref();
    // Newer Paper files a world under its dimension, in place of its name.
    let Some(written) = [world, "minecraft:overworld", "default"].into_iter().find_map(of) else {
        return Ok(None);
    };
    let Some(salt) = written.as_i64().or_else(|| written.as_str()?.parse().ok()) else {
        return Err(Error::in_file(&spigot.name, "seed-slime is not a whole number of 64 bits"));
    };
    let note = (written.is_string() || i32::try_from(salt).is_err()).then(|| {
        format!(
            "The seed-slime in spigot.yml is {written}. Spigot expects a number of 32 bits \
             without quotes, so the server may be using another."
        )
    });
    Ok(Some((salt, note)))
}
