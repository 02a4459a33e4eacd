//! What a plan knows of the ground at its site.

use super::Blueprint;
use crate::farm::cells::Known;
use crate::farm::{NONE, count, count_both};
use crate::game::{BlockPos, Rect, Ring, Start, Structure};

/// Where the biomes of a site's slime blocks come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coverage {
    /// The blocks whose biome was read from the save.
    pub read: u32,
    /// Those whose biome follows from the seed.
    pub predicted: u32,
    /// Those that count as live for want of either, or whose stored biome is not the game's own.
    pub unknown: u32,
}

impl Coverage {
    fn words(self) -> String {
        let parts = [self.read, self.predicted, self.unknown];
        let all: u32 = parts.iter().sum();
        // No part that has any blocks is rounded away.
        let mut percents = parts.map(|part| (100 * part).div_ceil(all.max(1)));
        let largest = (0..3).max_by_key(|&at| parts[at]).unwrap_or(0);
        percents[largest] -= percents.iter().sum::<u32>().saturating_sub(100);
        let [read, predicted, unknown] = percents;
        let live = if unknown > 0 { ", and counts as live" } else { "" };
        format!(
            "Of this site, {read}% was read from the save, {predicted}% is predicted from the seed, \
             and {unknown}% is unknown{live}."
        )
    }
}

impl Blueprint {
    /// How much of the site was read, predicted and unknown.
    pub fn coverage(&self) -> Coverage {
        let mut coverage = Coverage::default();
        for dig in self.chunks.iter().chain(&self.dead_chunks) {
            let layers = self.farm.layers(dig.chunk);
            for y in self.farm.floors() {
                let in_range = self.farm.rows_at(self.site.block, dig.chunk, y);
                let blocks =
                    |test: fn(Known) -> bool| count_both(&in_range, &layers.known(y, test));
                let read = blocks(|known| matches!(known, Known::Read(_)));
                let unknown = blocks(|known| known.biome().is_none());
                coverage.read += read;
                coverage.predicted += count(&in_range) - read - unknown;
                coverage.unknown += unknown;
            }
        }
        coverage
    }

    /// The trial chambers that may reach a floor where it is in range, nearest first.
    pub fn trial_chambers(&self) -> Vec<Start> {
        let (farm, block, kind) = (&self.farm, self.site.block, Structure::TrialChambers);
        let floors = Vec::from_iter(farm.floors().filter(|&y| farm.may_have(kind, y)));
        let around = || Rect::around(block.chunk(), Ring::REACH).chunks().collect();
        let mut found = Vec::new();
        for chunk in self.plot.clone().unwrap_or_else(around) {
            let in_range = floors.iter().map(|&y| (y, farm.rows_at(block, chunk, y)));
            let in_range = Vec::from_iter(in_range.filter(|(_, rows)| *rows != NONE));
            if !in_range.is_empty() {
                found.extend(farm.starts_at(kind, chunk).into_iter().filter(|start| {
                    in_range.iter().any(|(y, rows)| count_both(rows, &start.rows(chunk, *y)) > 0)
                }));
            }
        }
        found.sort_by_key(|start| (block.square_to(start.center), start.center.z, start.center.x));
        found.dedup_by_key(|start| start.chunk);
        found
    }

    /// What a player should be told of it, a paragraph at a time.
    pub fn ground_notes(&self) -> Vec<String> {
        let chambers = |start: Start| {
            let (BlockPos { x, z }, from) = (start.center, self.site.block);
            let way = from.direction_to(start.center);
            let way = way.map(|way| format!(", {} blocks {way},", from.distance(start.center)));
            let effect = match start.is_stored() {
                true => "reach a floor in range. Their rooms count as dead.",
                false => {
                    "may reach a floor in range. No slime spawns in their rooms, which cannot be \
                     told from the seed, and so count as live. Floors below y = -54 are clear of them."
                }
            };
            format!("Trial chambers at {x} {} {z}{} {effect}", start.y, way.unwrap_or_default())
        };
        let coverage = (self.farm.has_save && self.site.slime > 0).then(|| self.coverage().words());
        coverage.into_iter().chain(self.trial_chambers().into_iter().map(chambers)).collect()
    }
}
