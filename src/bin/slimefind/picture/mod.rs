//! Pictures of slime chunks, north up.

pub mod png;

use std::fmt::Write;

use console::Style;
use slimefind::{BlockPos, ChunkPos, Pattern, Ring, Rule};

/// The widest hit that a summary draws, so that it fits 80 columns.
const WIDEST_HIT: u32 = 30;

pub struct Picture {
    rule: Rule,
    seed: i64,
    min: ChunkPos,
    max: ChunkPos,
    /// A ring to outline, and the block at its centre.
    pub ring: Option<(Ring, BlockPos)>,
    /// The position, width and height of a hit to outline.
    pub hit: Option<(ChunkPos, u32, u32)>,
    /// Whether the axes are numbered in blocks.
    pub in_blocks: bool,
}

impl Picture {
    pub fn new(rule: Rule, seed: i64, min: ChunkPos, max: ChunkPos) -> Self {
        Self { rule, seed, min, max, ring: None, hit: None, in_blocks: false }
    }

    /// A hit and its surroundings, unless it is too large for a summary.
    pub fn of_hit(rule: Rule, seed: i64, at: ChunkPos, pattern: &Pattern) -> Option<Self> {
        let (width, height) = (pattern.width(), pattern.height());
        let (min, max) = (
            ChunkPos::new(at.x - 2, at.z - 2),
            ChunkPos::new(at.x + width as i32 + 1, at.z + height as i32 + 1),
        );
        (width.max(height) <= WIDEST_HIT)
            .then(|| Self { hit: Some((at, width, height)), ..Self::new(rule, seed, min, max) })
    }

    pub fn of_ring(rule: Rule, seed: i64, ring: Ring, block: BlockPos) -> Self {
        let center = block.chunk();
        let corner = |reach: i32| ChunkPos::new(center.x + reach, center.z + reach);
        Self { ring: Some((ring, block)), ..Self::new(rule, seed, corner(-8), corner(8)) }
    }

    /// In chunks.
    pub fn size(&self) -> (u32, u32) {
        (self.min.x.abs_diff(self.max.x) + 1, self.min.z.abs_diff(self.max.z) + 1)
    }

    fn is_slime(&self, chunk: ChunkPos) -> bool {
        self.rule.is_slime(self.seed, chunk)
    }

    fn is_outlined(&self, chunk: ChunkPos) -> bool {
        let in_hit = |(at, width, height): (ChunkPos, u32, u32)| {
            ((chunk.x - at.x) as u32) < width && ((chunk.z - at.z) as u32) < height
        };
        self.hit.is_some_and(in_hit)
            || self.ring.is_some_and(|(ring, block)| ring.part_in(block, chunk) > 0)
    }

    fn label(&self, coordinate: i32) -> String {
        (coordinate * if self.in_blocks { 16 } else { 1 }).to_string()
    }

    /// Characters in the longest label between two coordinates.
    fn label_len(&self, first: i32, last: i32) -> usize {
        self.label(first).len().max(self.label(last).len())
    }

    /// Two characters a chunk, which makes it about square, and coloured if stdout can be.
    pub fn text(&self) -> String {
        let cell = |is_slime: bool, is_outlined: bool| match (is_slime, is_outlined) {
            (true, true) => Style::new().color256(118).on_color256(118).apply_to("@@"),
            (true, false) => Style::new().color256(28).on_color256(28).apply_to("##"),
            (false, true) => Style::new().color256(240).on_color256(240).apply_to("::"),
            (false, false) => Style::new().dim().apply_to(" ."),
        };
        let (Self { min, max, .. }, margin) = (self, self.label_len(self.min.z, self.max.z).max(3));
        let every =
            round_step(self.label_len(min.x, max.x) as u32 / 2 + 2).min(self.size().0 as i32);
        let mut text = format!("{:>margin$} ", "z\\x");
        for x in (min.x..=max.x).filter(|x| x % every == 0) {
            let gap = margin + 1 + 2 * (x - min.x) as usize - text.len();
            let _ = write!(text, "{:gap$}|{}", "", self.label(x));
        }
        for z in min.z..=max.z {
            let _ = write!(text, "\n{:>margin$} ", self.label(z));
            for chunk in (min.x..=max.x).map(|x| ChunkPos::new(x, z)) {
                let _ = write!(text, "{}", cell(self.is_slime(chunk), self.is_outlined(chunk)));
            }
        }
        let _ = write!(text, "\n{:margin$} {} slime", "", cell(true, false));
        if let Some(outline) = self.hit.map(|_| "hit").or(self.ring.map(|_| "ring")) {
            let _ = write!(
                text,
                ", {} slime in the {outline}, {} rest of it",
                cell(true, true),
                cell(false, true)
            );
        }
        text + if self.in_blocks { "; in blocks, north up\n" } else { "; in chunks, north up\n" }
    }
}

/// The least of 1, 2, 5, 10, 20 and so on that is at least `least`.
fn round_step(least: u32) -> i32 {
    let mut steps = (0..9).flat_map(|zeros| [1, 2, 5].map(|first| first * 10i32.pow(zeros)));
    steps.find(|&step| step as u32 >= least).unwrap_or(i32::MAX)
}
