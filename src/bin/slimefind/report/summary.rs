//! Hits in a person's words.

use std::fmt::Write;

use slimefind::farm::Loss;
use slimefind::game::Shape;
use slimefind::render::Outline;
use slimefind::run::Summary;
use slimefind::{BlockPos, ChunkMap, Hit, Job, Pattern, Rule};

use crate::report::picture;
use crate::report::terminal::counted;

/// The widest map that a summary draws, so that it fits 80 columns.
const WIDEST: u32 = 34;

/// What differs between the search commands.
pub struct Wording<'a> {
    /// The default file's name, without `.txt`.
    pub stem: String,
    /// What is being searched for, such as "seed 1 for this 3x3 pattern".
    pub subject: String,
    /// What would find something, if this search is unlikely to. Empty if it always does.
    pub advice: &'a str,
    /// The summary's line for a hit.
    pub describe: &'a dyn Fn(&Hit) -> String,
    /// The block that those lines give straight-line distances from, if they do.
    pub origin: Option<BlockPos>,
    /// Lines that follow the summary's hits.
    pub caveat: &'a str,
}

/// The first few hits, then a picture of the best and the way there.
pub fn best_hits(job: &Job, summary: &Summary, wording: &Wording) -> String {
    // A place that has a pattern in one seed tends to have it in many others like it.
    let is_by_place = job.pattern().is_some() && job.area().positions() > 1;
    let mut hits = if is_by_place { &summary.places } else { &summary.best }.clone();
    // Rows go by the farther axis, and a list by the distance that it shows.
    if let Some(origin) = wording.origin {
        for equals in
            hits.chunk_by_mut(|one, other| (one.score, one.seed) == (other.score, other.seed))
        {
            equals.sort_by_key(|hit| hit.block.distance(origin));
        }
    }
    let Some(best) = hits.first() else { return wording.caveat.into() };
    let (mut text, shown) = (String::new(), if job.pattern().is_some() { 5 } else { 10 });
    for hit in hits.iter().take(shown) {
        let _ = writeln!(text, "  {}", (wording.describe)(hit));
    }
    let outline = match (job.pattern().map(|drawn| best.laid(drawn)), job.ring(), job.shape()) {
        (Some(laid), ..) => Outline::Rect(best.chunk, laid.width(), laid.height()),
        (_, Some(ring), _) => Outline::Ring(ring, best.block),
        (.., Some(Shape::Glob)) => Outline::Glob(best.chunk),
        _ => Outline::Rect(best.chunk, best.sides.0, best.sides.1),
    };
    format!("{text}\n{}{}", shown_find(job.rule(), best.seed, outline), wording.caveat)
}

/// A picture of a find, and the way to its middle.
pub fn shown_find(rule: Rule, seed: i64, outline: Outline) -> String {
    let margin = if matches!(outline, Outline::Ring(..)) { 0 } else { 2 };
    let map = ChunkMap::of_find(rule, seed, outline, margin);
    let ([min, max], (width, height)) = (map.corners(), map.size());
    let picture = if width.max(height) <= WIDEST { picture::text(&map) } else { String::new() };
    let target = match outline {
        Outline::Ring(_, block) => block,
        _ => BlockPos { x: 8 * (min.x + max.x + 1), z: 8 * (min.z + max.z + 1) },
    };
    format!("{picture}{}\n", teleport(target))
}

pub fn teleport(block: BlockPos) -> String {
    let inside @ BlockPos { x, z } = block.inside_border();
    let remark = if inside == block {
        String::new()
    } else {
        format!("\nThat is as near as one can get: block {block} is beyond the world border.")
    };
    format!("/tp @s {x} ~ {z}{remark}")
}

/// How far a hit is: in chunks, or in a straight line from the block that was given.
pub fn away(hit: &Hit, from: Option<BlockPos>) -> String {
    match from {
        Some(from) => format!("{} away", counted(hit.block.distance(from).into(), "block")),
        None => format!("{} chunks away", hit.distance),
    }
}

/// Such as `5x3`.
pub fn sides(pattern: &Pattern) -> String {
    format!("{}x{}", pattern.width(), pattern.height())
}

pub fn place(hit: &Hit) -> String {
    let form = hit.form().map(|name| format!(", {name}")).unwrap_or_default();
    format!("chunk {}, block {}{form}", hit.chunk, hit.block)
}

/// What follows a hit of which biomes, structures or the border take a part.
pub fn spoilt(loss: &Loss) -> String {
    let border = if loss.crosses_border { "; it crosses the world border" } else { "" };
    loss.words().map(|words| format!("; {words}")).unwrap_or_default() + border
}
