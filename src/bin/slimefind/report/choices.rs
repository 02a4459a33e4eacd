//! The choice by effort, on one screen.

use slimefind::farm::{BetterFloor, Blueprint, Design, Yield};
use slimefind::search::{Choice, Choices};
use slimefind::{BlockPos, Farm};

use crate::report::blueprint::{balls, figure};
use crate::report::sites::{LIVE, way};
use crate::report::terminal::{counted, grouped, paragraph, plain};

/// `asked` is the design that the command gave, `farm` its ring, and `area` where was searched.
pub fn describe(
    choices: &Choices,
    farm: &Farm,
    asked: Design,
    near: BlockPos,
    area: &str,
) -> String {
    let mut text = match choices.better_floor {
        Some(BetterFloor { floor, live, instead_of, .. }) if asked.floor.is_none() => {
            let (live, instead_of, stack) = (grouped(live), grouped(instead_of), farm.stack());
            paragraph(&format!(
                "Build from y = {floor} up. The best ring here has {live} live blocks at that height, and \
                 only {instead_of} on {stack}, the default."
            )) + "\n\n"
        }
        Some(better) => better_floor("a ring here", better) + "\n\n",
        None => String::new(),
    };
    text += &format!("Slime farms {area}, the least work first.\n{LIVE}\n\n");
    for choice in &choices.list {
        text += &one(choice, asked, near);
    }
    let plans = || choices.list.iter().filter_map(|choice| choice.plan.as_ref());
    let mut notes = format!("Blocks to dig include a margin of {}.", Blueprint::MARGIN);
    if let Some(plan) = plans().find(|plan| plan.yields().is_some()) {
        let ground = match plans().any(|plan| plan.has_stored_ground) {
            true => "the save's ground where it has that".into(),
            false => format!("ground at y = {}", plan.ground),
        };
        notes += &format!(
            " A yield is a ceiling, computed from the game's code and not measured, under {ground}. {}",
            Yield::ASSUMPTIONS
        );
    }
    text + &paragraph(&notes)
}

/// The advice to move the floor of `what`.
pub fn better_floor(what: &str, better: BetterFloor) -> String {
    let (floor, live, instead_of) =
        (better.floor, grouped(better.live), grouped(better.instead_of));
    paragraph(&format!(
        "Another height gives far more: with --floor {floor}, {what} has {live} live blocks, and not {instead_of}."
    ))
}

fn one(Choice { design, plan, .. }: &Choice, asked: Design, near: BlockPos) -> String {
    let what =
        design.chunks.map_or("The best ring".into(), |chunks| counted(chunks.into(), "chunk"));
    let Some(plan) = plan else {
        return format!("{what}: there is none here with a live block. Try a larger --within.\n\n");
    };
    let (site, blocks) = (plan.site, grouped(plan.blocks_to_dig(Blueprint::MARGIN)));
    let chunks = design
        .chunks
        .map_or(format!(" of {}", counted(site.chunks.into(), "chunk")), |_| String::new());
    let gives = plan.yields().map(|all| all.underground).map(|own| {
        format!(", up to {} slimes and {} slimeballs an hour", figure(own.slimes), balls(own))
    });
    let flags = [
        Some(design.chunks.map_or("--site 1".into(), |chunks| format!("--chunks {chunks}"))),
        design.floors.map(|floors| format!("--floors {floors}")),
        design.floor.filter(|_| asked.floor.is_none()).map(|floor| format!("--floor {floor}")),
    ];
    let chambers = plan.trial_chambers().into_iter().map(|start| {
        let (BlockPos { x, z }, may) = (start.center, if start.is_stored() { "" } else { "may " });
        format!("  Trial chambers at {x} {} {z} {may}reach its floors.\n", start.y)
    });
    format!(
        "{what}{chunks}, {}: {}, at {} {} {}\n  {}, {blocks} to dig{}\n  {}\n{}\n",
        counted(plan.floors.len() as u64, "floor"),
        way(near, site.block),
        site.block.x,
        site.y,
        site.block.z,
        counted(site.live.into(), "live block"),
        gives.unwrap_or_default(),
        command(flags.into_iter().flatten()),
        String::from_iter(chambers),
    )
}

/// The command that is running, with more flags.
fn command(flags: impl Iterator<Item = String>) -> String {
    let given = crate::args::windows::words().unwrap_or_default();
    let mut words =
        Vec::from_iter(given.iter().skip(1).map(|word| quoted(&word.to_string_lossy())));
    let end = words.iter().position(|word| word == "--").unwrap_or(words.len());
    words.splice(end..end, flags);
    format!("slimefind {}", words.join(" "))
}

/// One word, as a shell must be given it.
fn quoted(word: &str) -> String {
    let is_safe = |letter: char| {
        letter.is_alphanumeric() || "-_.,/:=+@".contains(letter) || cfg!(windows) && letter == '\\'
    };
    let word = plain(word).replace('\n', " ");
    if !word.is_empty() && word.chars().all(is_safe) {
        word
    } else if cfg!(windows) {
        // A folder's last `\` would keep the quote from ending the word.
        format!("\"{}\"", word.trim_end_matches('\\').replace('"', "\"\""))
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
