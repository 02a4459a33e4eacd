//! A [`Picture`] as a PNG.

use std::io::BufRead;

use slimefind::ChunkPos;

use super::{Picture, round_step};

#[derive(Clone, Copy)]
enum Colour {
    Paper,
    Ink,
    Ground,
    OutlinedGround,
    Slime,
    Grid,
    Outline,
}

const PALETTE: [[u8; 3]; 7] = [
    [255, 255, 255],
    [50, 54, 60],
    [236, 238, 234],
    [253, 236, 205],
    [64, 160, 56],
    [214, 217, 212],
    [214, 96, 16],
];
/// Pixels to each dot of a glyph, and a glyph's height and advance.
const DOT: i32 = 2;
const LINE: i32 = 5 * DOT;
const ADVANCE: i32 = 4 * DOT;
const TICK: i32 = 5;

/// Five rows of three dots, an octal digit each.
fn glyph(symbol: char) -> u32 {
    const DIGITS: [u32; 10] =
        [0o75557, 0o26227, 0o71747, 0o71317, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];
    match symbol {
        '-' => 0o00700,
        'x' => 0o55255,
        'z' => 0o71247,
        _ => symbol.to_digit(10).map_or(0, |digit| DIGITS[digit as usize]),
    }
}

/// Whether a file is one of our pictures, which their palette shows.
pub fn is_own(file: &mut dyn BufRead) -> bool {
    /// The signature, the header, and the palette's length and name.
    const BEFORE: usize = 8 + 25 + 8;
    let mut start = [0; BEFORE + 3 * 7];
    file.read_exact(&mut start).is_ok() && PALETTE.as_flattened().starts_with(&start[BEFORE..])
}

struct Canvas {
    width: i32,
    pixels: Vec<u8>,
}

impl Canvas {
    fn fill(&mut self, (x, y): (i32, i32), (width, height): (i32, i32), colour: Colour) {
        for row in y..y + height {
            self.pixels[(row * self.width + x) as usize..][..width as usize].fill(colour as u8);
        }
    }

    fn write(&mut self, (x, y): (i32, i32), text: &str) {
        for (index, symbol) in (0..).zip(text.chars()) {
            for dot in (0..15).filter(|dot| glyph(symbol) >> (14 - dot) & 1 == 1) {
                self.fill(
                    (x + index * ADVANCE + dot % 3 * DOT, y + dot / 3 * DOT),
                    (DOT, DOT),
                    Colour::Ink,
                );
            }
        }
    }
}

impl Picture {
    pub fn png(&self) -> Result<Vec<u8>, png::EncodingError> {
        let (min, max, (columns, rows)) = (self.min, self.max, self.size());
        let side = (800 / columns.max(rows) as i32).clamp(1, 24);
        let label_width = |first, last| self.label_len(first, last) as i32 * ADVANCE;
        let (x_label, z_label) = (label_width(min.x, max.x), label_width(min.z, max.z));
        let (left, top) = (z_label.max(x_label / 2) + TICK + 3 * ADVANCE, 4 * LINE + TICK);
        let (width, height) = (
            left + columns as i32 * side + x_label / 2 + ADVANCE,
            top + rows as i32 * side + 2 * LINE,
        );
        let mut canvas =
            Canvas { width, pixels: vec![Colour::Paper as u8; (width * height) as usize] };
        let corner =
            |chunk: ChunkPos| (left + (chunk.x - min.x) * side, top + (chunk.z - min.z) * side);
        let chunks =
            || (min.z..=max.z).flat_map(|z| (min.x..=max.x).map(move |x| ChunkPos::new(x, z)));

        let gap = i32::from(side >= 6);
        canvas.fill(
            corner(min),
            (columns as i32 * side + gap, rows as i32 * side + gap),
            Colour::Grid,
        );
        for chunk in chunks() {
            let ground =
                if self.is_outlined(chunk) { Colour::OutlinedGround } else { Colour::Ground };
            let (x, y) = corner(chunk);
            canvas.fill(
                (x + gap, y + gap),
                (side - gap, side - gap),
                if self.is_slime(chunk) { Colour::Slime } else { ground },
            );
        }
        let pen = 1 + gap;
        for chunk in chunks().filter(|&chunk| self.is_outlined(chunk)) {
            let (x, y) = corner(chunk);
            for (dx, dz) in [(-1, 0), (1, 0), (0, -1), (0, 1)] {
                if !self.is_outlined(ChunkPos::new(chunk.x + dx, chunk.z + dz)) {
                    let size = if dx == 0 { (side + pen, pen) } else { (pen, side + pen) };
                    canvas.fill(
                        (x + dx.max(0) * side - gap, y + dz.max(0) * side - gap),
                        size,
                        Colour::Outline,
                    );
                }
            }
        }

        let step =
            round_step((x_label.max(3 * LINE) + 2 * ADVANCE).unsigned_abs().div_ceil(side as u32));
        let ticks = |first: i32, last: i32| {
            (first..=last).filter(move |at| at % step.min(last - first + 1) == 0)
        };
        // A chunk's number is that of all of it, and a block's that of its north-west corner.
        let inset = if self.in_blocks { 0 } else { side / 2 };
        for at in ticks(min.x, max.x) {
            let (x, label) = (corner(ChunkPos::new(at, min.z)).0 + inset, self.label(at));
            canvas.fill((x, top - TICK), (1, TICK), Colour::Ink);
            canvas
                .write((x + DOT - label.len() as i32 * ADVANCE / 2, top - TICK - LINE - 3), &label);
        }
        for at in ticks(min.z, max.z) {
            let (y, label) = (corner(ChunkPos::new(min.x, at)).1 + inset, self.label(at));
            canvas.fill((left - TICK, y), (TICK, 1), Colour::Ink);
            canvas.write((left - TICK - DOT - label.len() as i32 * ADVANCE, y - LINE / 2), &label);
        }
        canvas.write((left + columns as i32 * side / 2 - DOT, LINE), "x");
        canvas.write((ADVANCE, top + rows as i32 * side / 2 - LINE / 2), "z");

        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(PALETTE.as_flattened());
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&canvas.pixels)?;
        writer.finish()?;
        Ok(bytes)
    }
}
