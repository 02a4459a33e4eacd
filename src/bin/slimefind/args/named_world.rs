//! `--save NAME`: a world by its name, in the folders where the game and its launchers keep worlds.

use std::collections::HashSet;
use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;
use slimefind::WorldSave;
use slimefind::formats::printable;

use crate::refuse;

// A `*` is any folder. The last one is a world's.
const IN_HOME: &[&str] = if cfg!(windows) {
    &["curseforge/minecraft/Instances/*/saves/*"]
} else if cfg!(target_os = "macos") {
    &[
        "Library/Application Support/minecraft/saves/*",
        "Documents/curseforge/minecraft/Instances/*/saves/*",
    ]
} else {
    &[
        ".minecraft/saves/*",
        ".var/app/com.mojang.Minecraft/.minecraft/saves/*",
        ".var/app/org.prismlauncher.PrismLauncher/data/PrismLauncher/instances/*/*/saves/*",
        ".var/app/com.modrinth.ModrinthApp/data/ModrinthApp/profiles/*/saves/*",
        "Documents/curseforge/minecraft/Instances/*/saves/*",
    ]
};
const IN_APP_DATA: &[&str] = &[
    #[cfg(windows)]
    ".minecraft/saves/*",
    #[cfg(windows)]
    "Minecraft Bedrock/Users/*/games/com.mojang/minecraftWorlds/*",
    "PrismLauncher/instances/*/*/saves/*",
    "ModrinthApp/profiles/*/saves/*",
];
const IN_LOCAL_APP_DATA: &[&str] = &[
    #[cfg(windows)]
    "Packages/Microsoft.MinecraftUWP_8wekyb3d8bbwe/LocalState/games/com.mojang/minecraftWorlds/*",
];
/// The most worlds that a message lists.
const MAX_LISTED: usize = 50;

/// A world in one of those folders.
struct Installed {
    folder: PathBuf,
    /// `None` if it cannot be read. It is then known by its folder's name alone.
    save: Option<WorldSave>,
}

impl Installed {
    fn folder_name(&self) -> String {
        printable(self.folder.file_name().unwrap_or_default())
    }

    /// As the game lists it.
    fn name(&self) -> String {
        let name = self.save.as_ref().and_then(|save| save.name.as_deref());
        name.map_or_else(|| self.folder_name(), without_colours)
    }

    fn is_called(&self, name: &str) -> bool {
        let plain = |name: &str| without_colours(name).trim().to_lowercase();
        [self.name(), self.folder_name()].iter().any(|own| plain(own) == plain(name))
    }
}

/// The folder of the one world that has this name, or whose folder has.
pub fn find(name: &Path, only_bedrock: bool) -> Result<PathBuf> {
    let (mut called, others): (Vec<_>, Vec<_>) =
        installed().partition(|world| world.is_called(&name.to_string_lossy()));
    let is_bedrock = |world: &Installed| world.save.as_ref().is_none_or(|save| save.is_bedrock);
    if only_bedrock && called.iter().any(is_bedrock) {
        called.retain(is_bedrock);
    }
    let cause = match &called[..] {
        [only] => return Ok(only.folder.clone()),
        [] if others.is_empty() => {
            "there is no such file or folder, and no world is in the game's usual folders. \
             Give the path of the world's folder"
                .into()
        }
        [] => format!(
            "there is no such file or folder, and none of the game's worlds has that name. They are:{}",
            listed(&others, Installed::name)
        ),
        several => format!(
            "{} worlds have that name. Give one of these:{}",
            several.len(),
            listed(several, |world| printable(&world.folder))
        ),
    };
    refuse!("{}: {cause}", printable(name))
}

fn listed(worlds: &[Installed], line: impl Fn(&Installed) -> String) -> String {
    let more = (worlds.len() > MAX_LISTED).then(|| "and more".into());
    let lines = worlds.iter().take(MAX_LISTED).map(line).chain(more);
    lines.map(|line| format!("\n  {line}")).collect()
}

fn installed() -> impl Iterator<Item = Installed> {
    let variable = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let in_home = |path| Some(env::home_dir()?.join(path));
    let app_data = if cfg!(windows) {
        variable("APPDATA")
    } else if cfg!(target_os = "macos") {
        in_home("Library/Application Support")
    } else {
        variable("XDG_DATA_HOME").or_else(|| in_home(".local/share"))
    };
    let roots = [
        (env::home_dir(), IN_HOME),
        (app_data, IN_APP_DATA),
        (variable("LOCALAPPDATA"), IN_LOCAL_APP_DATA),
    ];
    let roots = roots.into_iter().filter_map(|(root, patterns)| Some((root?, patterns)));
    // Players link several instances to one folder of saves.
    let mut seen = HashSet::new();
    roots
        .flat_map(|(root, patterns)| patterns.iter().flat_map(move |own| matches(&root, own)))
        .filter(|folder| WorldSave::FILES.iter().any(|file| folder.join(file).exists()))
        .filter(move |folder| seen.insert(folder.canonicalize().unwrap_or_else(|_| folder.clone())))
        .map(|folder| Installed { save: WorldSave::read(&folder).ok(), folder })
}

/// The paths under `root` that may fit `pattern`, in order of name.
fn matches(root: &Path, pattern: &str) -> Vec<PathBuf> {
    let mut paths = vec![root.to_owned()];
    for step in pattern.split('/') {
        paths = if step == "*" {
            let entries = paths.iter().flat_map(|path| path.read_dir()).flatten().flatten();
            entries.map(|entry| entry.path()).collect()
        } else {
            paths.iter().map(|path| path.join(step)).collect()
        };
    }
    paths.sort();
    paths
}

/// The game does not show a `§` or the letter after it, which set the style of what follows.
fn without_colours(name: &str) -> String {
    let mut pieces = name.split('§').map(str::chars);
    let first = pieces.next().into_iter().flatten();
    first.chain(pieces.flat_map(|piece| piece.skip(1))).collect()
}
