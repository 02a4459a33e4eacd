//! Positions as players type them, and as they paste them from the game.

use super::{BlockPos, ChunkPos};
use crate::error::{Result, refuse};

/// Words that only the Nether's and the End's structures and biomes have in their names.
const ELSEWHERE: &str =
    "nether hell fortress bastion basalt crimson warped soul soulsand end endcity";

/// What coordinates count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scale {
    /// Chunks, which must be whole.
    #[default]
    Chunks,
    /// Blocks, which may have fractions.
    Blocks,
}

/// A position in the overworld, as exactly as it was given.
///
/// ```
/// use slimefind::{BlockPos, ChunkPos, Place, Scale};
///
/// let place = Place::parse("XYZ: -1.500 / 64.00000 / 35.200", Scale::Chunks)?;
/// assert_eq!(place.chunk, ChunkPos::new(-1, 2));
/// assert_eq!((place.block, place.y), (Some(BlockPos { x: -2, z: 35 }), Some(64)));
/// assert_eq!(Place::parse("-1,2", Scale::Chunks)?.block, None);
/// # Ok::<(), slimefind::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The chunk, which is in the world.
    pub chunk: ChunkPos,
    /// The block, unless only the chunk was given.
    pub block: Option<BlockPos>,
    /// The block's height, if one was given.
    pub y: Option<i32>,
}

impl Place {
    /// Its block, or if only a chunk was given, the middle of that.
    pub fn block_or_middle(self) -> BlockPos {
        self.block.unwrap_or(self.chunk.middle())
    }

    /// Fails if no world has its height, with any data pack.
    pub fn in_any_world(self) -> Result<Self> {
        if let Some(y) = self.y.filter(|y| !(-2032..=2031).contains(y)) {
            refuse!("no world has the height {y}. Give X Y Z, with Y from -2032 to 2031");
        }
        Ok(self)
    }

    /// Reads `x z` or `x y z` with any punctuation and labels, or a line of F3, F3+C, `/tp` or
    /// `/locate`. `scale` is for text that does not say what it counts.
    pub fn parse(text: &str, scale: Scale) -> Result<Self> {
        let Some(Spelled { x, y, z, scale: own }) = spelled(text)? else {
            let start: String = text.trim().chars().take(60).collect();
            refuse!("{start:?} is not a position: expected x and z, or a line of F3, F3+C or /tp");
        };
        if own.unwrap_or(scale) == Scale::Blocks {
            let block = BlockPos { x: x.floor() as i32, z: z.floor() as i32 };
            let y = y.map(|y| y.floor() as i32);
            return Ok(Self { chunk: block.chunk().checked()?, block: Some(block), y });
        }
        if let Some(value) = [x, z].into_iter().find(|value| value.fract() != 0.0) {
            refuse!("{value} is not a whole number of chunks");
        }
        if let (Some(y), None) = (y, own) {
            refuse!("{x} {y} {z} is three numbers, and a chunk has only x and z");
        }
        Ok(Self { chunk: ChunkPos::new(x as i32, z as i32).checked()?, block: None, y: None })
    }

    /// Whether `text` is written as a position, even one that [`Self::parse`] must refuse.
    pub(crate) fn is_meant(text: &str) -> bool {
        !matches!(spelled(text), Ok(None))
    }
}

struct Spelled {
    x: f64,
    y: Option<f64>,
    z: f64,
    /// What the text itself says it counts.
    scale: Option<Scale>,
}

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Word(&'a str),
    Number(f64),
    /// `~`: wherever the player is.
    Open,
}
use Token::{Number, Open, Word};

/// `None` if the text is not written as a position.
fn spelled(text: &str) -> Result<Option<Spelled>> {
    let text = Vec::from_iter(text.split_whitespace()).join(" ");
    let text = text.to_lowercase().replace('\u{2212}', "-").replace("(y?)", "~");
    let Some(coordinates) = in_chat(&text)? else { return Ok(labelled(&text)) };
    let tokens = tokens(coordinates).unwrap_or_default();
    // A teleport may go on with the way to face.
    let position = if tokens.len() == 5 { &tokens[..3] } else { &tokens[..] };
    let (x, y, z) = match *position {
        [Number(x), Number(y), Number(z)] => (x, Some(y), z),
        [Number(x), Open, Number(z)] => (x, None, z),
        _ => return Ok(None),
    };
    Ok(Some(Spelled { x, y, z, scale: Some(Scale::Blocks) }))
}

/// The coordinates in a command, or in the game's answer to one.
fn in_chat(text: &str) -> Result<Option<&str>> {
    if let Some((_, rest)) = text.split_once("execute in ") {
        let dimension = rest.split(' ').next().unwrap_or("");
        if dimension.trim_start_matches("minecraft:") != "overworld" {
            refuse!("this position is in {dimension:?}, and only the overworld has slime chunks");
        }
    }
    let answer = text.split_once("the nearest ").and_then(|(_, rest)| rest.split_once(" is at "));
    if let Some((name, rest)) = answer {
        let mut words = name.split(|c: char| !c.is_alphabetic());
        if words.any(|word| ELSEWHERE.split(' ').any(|other| other == word)) {
            refuse!(
                "{name:?} is in the Nether or the End, and only the overworld has slime chunks"
            );
        }
        return Ok(rest.trim_start_matches("block").split('(').next());
    }
    if let Some((_, rest)) = text.split_once("teleported ") {
        return Ok(rest.rsplit_once(" to ").map(|(_, coordinates)| coordinates));
    }
    let command = ["/tp ", "/teleport ", " run tp ", " run teleport "]
        .into_iter()
        .find_map(|name| Some(text.split_once(name)?.1))
        .or(text.strip_prefix("tp "));
    Ok(command.map(|rest| match rest.split_once(' ') {
        Some((who, rest)) if who.parse::<f64>().is_err() && !who.starts_with('~') => rest,
        _ => rest,
    }))
}

/// Numbers, with words that say which is which and what they count.
fn labelled(text: &str) -> Option<Spelled> {
    // A spreadsheet may write -420 as (420).
    let mut bracketed = text.split('(').skip(1).filter_map(|rest| rest.split_once(')'));
    if bracketed.any(|(inside, _)| inside.parse::<f64>().is_ok()) {
        return None;
    }
    // F3 adds the place within the chunk or the region.
    let text = match text.split_once('[') {
        Some((line, _)) if matches!(tokens(line)?[..], [Word(_), Number(_), _, _]) => line,
        _ => text,
    };
    let tokens = tokens(text)?;
    let at = |x, y, z, scale| Some(Spelled { x, y, z, scale });
    // F3 once gave the place within the chunk, and then the chunk.
    if let [Word("chunk"), Number(dx), Number(dy), Number(dz), Word("in"), ref rest @ ..] = *tokens
    {
        let [Number(x), Number(y), Number(z)] = *rest else { return None };
        return at(16.0 * x + dx, Some(16.0 * y + dy), 16.0 * z + dz, Some(Scale::Blocks));
    }

    let (mut scale, mut axis, mut axes, mut values) = (None, None, String::new(), Vec::new());
    for &token in &tokens {
        let Word(word) = token else {
            axes.push(axis.take().unwrap_or('?'));
            values.push(if let Number(value) = token { Some(value) } else { None });
            continue;
        };
        let (its_scale, its_axis) = label(word)?;
        if scale.zip(its_scale).is_some_and(|(a, b)| a != b) || axis.and(its_axis).is_some() {
            return None;
        }
        (scale, axis) = (scale.or(its_scale), axis.or(its_axis));
    }
    if matches!(tokens.last()?, Word(_)) {
        return None;
    }
    let has = |word| tokens.contains(&Word(word));
    let of = |axis| values[axes.find(axis)?];
    let or_blocks = scale.or(Some(Scale::Blocks));
    match (axes.as_str(), &values[..]) {
        ("??", &[x, z]) if !has("xyz") => at(x?, None, z?, scale),
        ("???", &[x, y, z]) if y.is_none() || has("position") => at(x?, y, z?, or_blocks),
        // With one comma, they are two numbers of which one has a comma in it.
        ("???", &[x, y, z]) if text.matches(',').count() != 1 => at(x?, y, z?, scale),
        ("xz" | "zx", _) => at(of('x')?, None, of('z')?, scale),
        (_, [_, _, _]) if axes.contains('y') => at(of('x')?, of('y'), of('z')?, or_blocks),
        _ => None,
    }
}

/// The scale and the axis that a word names, if it is one that may label a position.
fn label(word: &str) -> Option<(Option<Scale>, Option<char>)> {
    let (stem, axis) = match word.strip_suffix(['x', 'y', 'z']) {
        Some(stem) if word != "xyz" => (stem, word.chars().last()),
        _ => (word, None),
    };
    let scale = match (stem, axis) {
        ("chunk" | "chunks", _) | ("c", Some(_)) => Some(Scale::Chunks),
        ("block" | "blocks" | "xyz", _) | ("b", Some(_)) => Some(Scale::Blocks),
        ("" | "position" | "pos" | "coordinates" | "coords" | "targeted" | "slime" | "at", _) => {
            None
        }
        _ => return None,
    };
    Some((scale, axis))
}

/// `None` if anything but words, numbers and punctuation is in the text.
fn tokens(mut rest: &str) -> Option<Vec<Token<'_>>> {
    let mut tokens = Vec::new();
    loop {
        rest =
            rest.trim_start_matches(|c: char| c.is_whitespace() || ",;:=/|_()[]{}\"'".contains(c));
        let run = |is_part: fn(char) -> bool| rest.find(|c| !is_part(c)).unwrap_or(rest.len());
        let (token, len) = match rest.chars().next() {
            None => return Some(tokens),
            Some('a'..='z') => {
                let len = run(|c| c.is_ascii_lowercase());
                (Word(&rest[..len]), len)
            }
            Some(_) => {
                let len = run(|c| c.is_ascii_digit() || "~+-.e".contains(c));
                let number = rest[..len].parse().ok().filter(|value: &f64| value.is_finite());
                (if &rest[..len] == "~" { Open } else { Number(number?) }, len)
            }
        };
        tokens.push(token);
        rest = &rest[len..];
    }
}
