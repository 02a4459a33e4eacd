//! NBT, the format of a save's files, read in place.
//!
//! The NBT crates recurse without limit, reserve whatever length a file claims, or panic on a bad
//! list. This reader reserves nothing, so a damaged file costs only its own bytes.

/// The game's own limit on nesting.
const MAX_DEPTH: usize = 512;
/// Text is cut here, since it ends up in messages.
const MAX_CHARS: usize = 256;

const END: u8 = 0;
const BYTE: u8 = 1;
const SHORT: u8 = 2;
const INT: u8 = 3;
const LONG: u8 = 4;
const FLOAT: u8 = 5;
const DOUBLE: u8 = 6;
const BYTE_ARRAY: u8 = 7;
const STRING: u8 = 8;
const LIST: u8 = 9;
const COMPOUND: u8 = 10;
const INT_ARRAY: u8 = 11;
const LONG_ARRAY: u8 = 12;

/// A value, or what is wrong with its bytes.
pub(super) type Parsed<T> = Result<T, &'static str>;

/// The order of a number's bytes: big in Java Edition, little in Bedrock.
#[derive(Clone, Copy, Default)]
pub(super) enum Endian {
    #[default]
    Big,
    Little,
}

/// A value in a file. The default stands for one that is absent, and answers every query with
/// nothing, as a value of the wrong type does.
#[derive(Clone, Copy, Default)]
pub(super) struct Tag<'a> {
    kind: u8,
    payload: Reader<'a>,
}

impl<'a> Tag<'a> {
    /// The outermost value, once the whole of it is known to be well formed.
    pub fn root(bytes: &'a [u8], endian: Endian) -> Parsed<Self> {
        let entry = Reader { bytes, endian }.entry(0)?;
        Ok(entry.ok_or("it holds no tags")?.1)
    }

    pub fn is_present(self) -> bool {
        self.kind != END
    }

    /// Several members of a compound, in one pass over it.
    pub fn pick<const N: usize>(mut self, names: [&str; N]) -> [Self; N] {
        let mut picked = [Self::default(); N];
        while self.kind == COMPOUND
            && let Ok(Some((name, tag))) = self.payload.entry(0)
        {
            if let Some(place) = names.iter().position(|wanted| wanted.as_bytes() == name) {
                picked[place] = tag;
            }
        }
        picked
    }

    pub fn get(self, name: &str) -> Self {
        self.pick([name])[0]
    }

    /// The items of a list or an array.
    pub fn items(mut self) -> impl Iterator<Item = Self> {
        let head = match self.kind {
            LIST => self.payload.list_head().ok(),
            BYTE_ARRAY => self.payload.number(4).ok().map(|len| (BYTE, len)),
            INT_ARRAY => self.payload.number(4).ok().map(|len| (INT, len)),
            LONG_ARRAY => self.payload.number(4).ok().map(|len| (LONG, len)),
            _ => None,
        };
        let (kind, len) = head.unwrap_or_default();
        (0..len).map_while(move |_| self.payload.value(kind, 0).ok())
    }

    pub fn int(mut self) -> Option<i32> {
        self.payload.number(4).ok().filter(|_| self.kind == INT).map(|bits| bits as i32)
    }

    pub fn long(mut self) -> Option<i64> {
        self.payload.number(8).ok().filter(|_| self.kind == LONG).map(|bits| bits as i64)
    }

    pub fn byte(mut self) -> Option<u8> {
        self.payload.number(1).ok().filter(|_| self.kind == BYTE).map(|bits| bits as u8)
    }

    pub fn double(mut self) -> Option<f64> {
        self.payload.number(8).ok().filter(|_| self.kind == DOUBLE).map(f64::from_bits)
    }

    /// A string on one line, with nothing in it that a terminal would obey.
    pub fn text(self) -> Option<String> {
        self.string().map(one_line)
    }

    /// The name of something in the game, less the `minecraft:` that is optional. Bedrock may add
    /// one more at each save, even to an empty name.
    pub fn id(self) -> Option<String> {
        let mut id = self.string()?;
        while let Some(rest) = id.strip_prefix(b"minecraft:") {
            id = rest;
        }
        Some(one_line(id))
    }

    fn string(mut self) -> Option<&'a [u8]> {
        self.payload.string().ok().filter(|_| self.kind == STRING)
    }
}

fn one_line(bytes: &[u8]) -> String {
    let text = cesu8::from_java_cesu8(bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes));
    text.chars().take(MAX_CHARS).map(|c| if c.is_control() { ' ' } else { c }).collect()
}

#[derive(Clone, Copy, Default)]
struct Reader<'a> {
    bytes: &'a [u8],
    endian: Endian,
}

impl<'a> Reader<'a> {
    fn take(&mut self, len: u64) -> Parsed<&'a [u8]> {
        let taken = usize::try_from(len).ok().and_then(|len| self.bytes.split_off(..len));
        taken.ok_or("it ends too soon")
    }

    fn number(&mut self, width: u64) -> Parsed<u64> {
        let append = |number: u64, &byte: &u8| number << 8 | u64::from(byte);
        let bytes = self.take(width)?.iter();
        Ok(match self.endian {
            Endian::Big => bytes.fold(0, append),
            Endian::Little => bytes.rfold(0, append),
        })
    }

    fn string(&mut self) -> Parsed<&'a [u8]> {
        let len = self.number(2)?;
        self.take(len)
    }

    /// The kind of a list's items, and their count.
    fn list_head(&mut self) -> Parsed<(u8, u64)> {
        Ok((self.number(1)? as u8, self.number(4)?))
    }

    /// A compound's next member with its name, or `None` at its end.
    fn entry(&mut self, depth: usize) -> Parsed<Option<(&'a [u8], Tag<'a>)>> {
        match self.number(1)? as u8 {
            END => Ok(None),
            kind => Ok(Some((self.string()?, self.value(kind, depth)?))),
        }
    }

    /// Steps over a value. Each takes at least a byte, so no claimed length can keep this busy.
    fn value(&mut self, kind: u8, depth: usize) -> Parsed<Tag<'a>> {
        if depth >= MAX_DEPTH {
            return Err("its tags are nested too deeply");
        }
        let tag = Tag { kind, payload: *self };
        let rest = match kind {
            BYTE => 1,
            SHORT => 2,
            INT | FLOAT => 4,
            LONG | DOUBLE => 8,
            STRING => self.number(2)?,
            BYTE_ARRAY => self.number(4)?,
            INT_ARRAY => self.number(4)? * 4,
            LONG_ARRAY => self.number(4)? * 8,
            LIST => {
                let (kind, len) = self.list_head()?;
                (0..len).try_for_each(|_| self.value(kind, depth + 1).map(drop))?;
                0
            }
            COMPOUND => {
                while self.entry(depth + 1)?.is_some() {}
                0
            }
            _ => return Err("it has a tag of no known type"),
        };
        self.take(rest)?;
        Ok(tag)
    }
}
