//! `farm --export`

use std::cell::LazyCell;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use slimefind::farm::{Blueprint, World};
use slimefind::formats::{check_writable, printable, replace_file, written_files};
use slimefind::render::Export;
use slimefind::{BlockPos, Farm};

use crate::args::output;
use crate::report::terminal::{self, WIDTH};
use crate::{bad_input, refuse};

pub fn parse(text: &str) -> Result<(Export, PathBuf)> {
    match text.split_once('=') {
        Some((kind, file)) if !file.is_empty() => Ok((kind.parse()?, file.into())),
        _ => refuse!("an export is written KIND=FILE, such as png=farm.png"),
    }
}

/// Fails for what can be known before the search, so that nothing is written then.
pub fn check(
    exports: &[(Export, PathBuf)],
    farm: &Farm,
    near: BlockPos,
    world: &World,
    results: Option<&Path>,
) -> Result<()> {
    let mut files = Vec::from_iter(results.into_iter().flat_map(written_files));
    // Any plan shows whether a file can be added to.
    let plan = LazyCell::new(|| farm.blueprint(near));
    for (kind, file) in exports {
        let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty());
        let name = printable(file);
        if !farm.offers(*kind) {
            refuse!("{name}: this export is for a mod of Java Edition. Bedrock has png and chunks");
        } else if file.as_os_str() == "-" || file.is_dir() {
            refuse!("{name}: an export needs a file's name");
        } else if folder.is_some_and(|folder| !folder.is_dir()) {
            refuse!("{name}: there is no such folder");
        } else if written_files(file).iter().any(|own| files.contains(own)) {
            refuse!("{name}: two outputs have this name");
        }
        if *kind != Export::Png {
            output::check_name(file)?;
        }
        let can_merge = file.is_file() && merged(&plan, *kind, file, world)?.is_some();
        output::check_place(file, |old| can_merge || kind.is_own(old))?;
        check_writable(file)?;
        files.extend(written_files(file));
    }
    Ok(())
}

fn name(world: &World) -> Option<&str> {
    world.save.as_ref()?.name.as_deref()
}

/// What `file` holds with the export added, if it is a mod's file.
fn merged(plan: &Blueprint, kind: Export, file: &Path, world: &World) -> Result<Option<Vec<u8>>> {
    if !file.is_file() {
        return Ok(None);
    }
    let old =
        File::open(file).map_err(|cause| bad_input(format!("{}: {cause}", printable(file))))?;
    plan.export_into(kind, name(world), old).with_context(|| printable(file))
}

/// Writes one, and gives what to tell of it.
pub fn write(plan: &Blueprint, kind: Export, file: &Path, world: &World) -> Result<String> {
    let (merged, name) = (merged(plan, kind, file, world)?, name(world));
    let is_merged = merged.is_some();
    let bytes = merged.unwrap_or_else(|| plan.export(kind, name));
    replace_file(file, &bytes, |old| is_merged || kind.is_own(old), terminal::warn)?;
    let kept = match kind {
        _ if is_merged => ", keeping all that is yours in it.",
        Export::Xaero | Export::Minihud => {
            ". An export straight to the mod's file keeps what it has."
        }
        _ => ".",
    };
    let advice = format!("Wrote {}{kept} {}", printable(file), plan.advice(kind, name));
    Ok(format!("\n{}\n", textwrap::fill(&advice, textwrap::Options::new(WIDTH).break_words(false))))
}
