//! Output files: none may displace an input, lie in a save, or be text under a picture's name.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use anyhow::Result;
use same_file::Handle;
use slimefind::WorldSave;
use slimefind::formats::{printable, written_files};

use crate::refuse;

/// What the command has read.
static INPUTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
static SAVE: OnceLock<WorldSave> = OnceLock::new();

const PICTURES: [&str; 10] =
    ["png", "jpg", "jpeg", "gif", "webp", "bmp", "svg", "tif", "tiff", "avif"];

/// Keeps outputs off an input, of which `-` is stdin.
pub fn spare(input: &Path) {
    INPUTS.lock().expect("nothing panics with it").push(input.into());
}

/// Keeps outputs off a save's files.
pub fn spare_save(save: &WorldSave) {
    SAVE.get_or_init(|| save.clone());
}

/// Names the chunks of that save that the command could not read.
pub fn warn_of_damage() {
    if let Some(damage) = SAVE.get().and_then(WorldSave::damage) {
        crate::report::terminal::warn(&damage);
    }
}

pub fn has_extension(file: &Path, extension: &str) -> bool {
    file.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Fails if an output that is no picture is named as one.
pub fn check_name(output: &Path) -> Result<()> {
    let [target, ..] = written_files(output);
    if PICTURES.iter().any(|end| has_extension(output, end) || has_extension(&target, end)) {
        refuse!(
            "{}: this is a picture's name, and the output is no picture. Name it otherwise; \
             `map -o FILE.png` and `farm -o FILE.png` draw",
            printable(output)
        );
    }
    Ok(())
}

/// Fails if writing would touch what the command has read. `is_own` recognises earlier output.
pub fn check_place(output: &Path, is_own: impl FnOnce(&mut dyn BufRead) -> bool) -> Result<()> {
    let files @ [target, checkpoint, ..] = &written_files(output);
    let is_foreign = || {
        let is_own = |file| is_own(&mut BufReader::new(file));
        target.is_file() && !checkpoint.exists() && !File::open(target).is_ok_and(is_own)
    };
    let inputs = INPUTS.lock().expect("nothing panics with it");
    let is_touched = |input: &&PathBuf| files.iter().any(|file| is_same(file, input));
    let is_among_files = |save: &WorldSave| {
        let mut places = save.root.iter().chain(&save.folder);
        is_in_world(save, target) || (is_foreign() && places.any(|place| holds(place, target)))
    };
    let cause = if let Some(input) = inputs.iter().find(is_touched) {
        format!("the output would overwrite the input, {}", crate::args::input::name(input))
    } else if SAVE.get().is_some_and(is_among_files) {
        "the output would lie among the files of the save that is read".into()
    } else {
        return Ok(());
    };
    refuse!("{}: {cause}. Send it elsewhere, as with -o FILE", printable(output))
}

/// Whether `file` is in the save's world, or in another of the server's.
fn is_in_world(save: &WorldSave, file: &Path) -> bool {
    let [root, world] = [&save.root, &save.folder].map(|path| path.as_ref()?.canonicalize().ok());
    file.ancestors().any(|folder| {
        let is_under_root = root.as_ref().is_some_and(|root| folder.starts_with(root));
        Some(folder) == world.as_deref() || (is_under_root && folder.join("level.dat").is_file())
    })
}

/// Whether `place` is `file` or has it somewhere inside, under any name.
fn holds(place: &Path, file: &Path) -> bool {
    let holds_file = |entry: fs::DirEntry| {
        // A link to a folder could lead in a circle.
        let (path, is_link) = (entry.path(), entry.file_type().is_ok_and(|kind| kind.is_symlink()));
        if is_link { is_same(file, &path) } else { holds(&path, file) }
    };
    fs::read_dir(place).map_or_else(|_| is_same(file, place), |all| all.flatten().any(holds_file))
}

fn is_same(file: &Path, input: &Path) -> bool {
    // Opening a pipe would wait for its other end.
    let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok())?;
    let input = if input == Path::new("-") { Handle::stdin().ok() } else { open(input) };
    input.is_some() && input == open(file)
}
