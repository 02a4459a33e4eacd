//! Hits in a person's words.

use std::fmt::Write;

use slimefind::{BlockPos, Hit, Job, Summary};

use crate::picture::Picture;
use crate::search::Telling;
use crate::terminal::counted;

/// The first few hits, then a picture of the best and the way there.
pub fn best_hits(job: &Job, summary: &Summary, telling: &Telling) -> String {
    let Some(best) = summary.best.first() else { return telling.caveat.into() };
    let (mut text, shown) = (String::new(), if job.pattern().is_some() { 5 } else { 10 });
    for hit in summary.best.iter().take(shown) {
        let _ = writeln!(text, "  {}", (telling.describe)(hit));
    }
    let (picture, target) = match &job.pattern().map(|drawn| best.laid(drawn)) {
        Some(pattern) => {
            let (x, z) = (
                best.block.x + 8 * pattern.width() as i32,
                best.block.z + 8 * pattern.height() as i32,
            );
            (Picture::of_hit(job.rule(), best.seed, best.chunk, pattern), BlockPos { x, z })
        }
        None => {
            let picture = |ring| Picture::of_ring(job.rule(), best.seed, ring, best.block);
            (job.ring().map(picture), best.block)
        }
    };
    let picture = picture.map(|picture| picture.text()).unwrap_or_default();
    format!("{text}\n{picture}{}\n{}", teleport(target), telling.caveat)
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

pub fn place(hit: &Hit) -> String {
    let form = hit.form().map(|name| format!(", {name}")).unwrap_or_default();
    format!("chunk {}, block {}{form}", hit.chunk, hit.block)
}

/// A warning to follow a hit, if biomes leave only `live` of its `slime` blocks.
pub fn spoilt(live: u32, slime: u32) -> String {
    match (100 * (slime - live)).div_ceil(slime.max(1)) {
        0 => String::new(),
        lost => format!("; warning: biomes spoil {lost}% of it"),
    }
}
