//! Chunk and block coordinates. `x` grows to the east and `z` to the south.

use std::fmt;

/// Chunks from the origin to the world's edge.
pub const WORLD_RADIUS: i32 = 1_875_000;

/// A chunk: 16×16 blocks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct ChunkPos {
    /// Chunks east of the origin.
    pub x: i32,
    /// Chunks south of the origin.
    pub z: i32,
}

/// A column of blocks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct BlockPos {
    /// Blocks east of the origin.
    pub x: i32,
    /// Blocks south of the origin.
    pub z: i32,
}

impl ChunkPos {
    /// The number of its [middle](Self::middle) among a chunk's blocks.
    pub(crate) const MIDDLE_SPOT: u32 = 8 * 16 + 8;

    /// The chunk at `(x, z)`.
    pub const fn new(x: i32, z: i32) -> Self {
        Self { x, z }
    }

    /// The chunk's north-west block.
    pub const fn corner(self) -> BlockPos {
        BlockPos { x: self.x.wrapping_mul(16), z: self.z.wrapping_mul(16) }
    }

    /// The block that is south-east of its very centre.
    pub fn middle(self) -> BlockPos {
        self.block(Self::MIDDLE_SPOT)
    }

    /// One of its 256 blocks, counting row by row.
    pub(crate) fn block(self, spot: u32) -> BlockPos {
        let BlockPos { x, z } = self.corner();
        BlockPos { x: x + (spot % 16) as i32, z: z + (spot / 16) as i32 }
    }

    /// The larger of the distances along the two axes, in chunks. Results are ordered by it.
    pub fn distance(self, other: Self) -> u32 {
        self.x.abs_diff(other.x).max(self.z.abs_diff(other.z))
    }

    #[inline(always)]
    pub(crate) const fn offset(self, dx: i32, dz: i32) -> Self {
        Self::new(self.x.wrapping_add(dx), self.z.wrapping_add(dz))
    }

    pub(crate) fn in_world(self) -> bool {
        self.distance(Self::default()) <= WORLD_RADIUS as u32
    }
}

impl BlockPos {
    /// The nearest block to this one that is inside the world border.
    pub fn inside_border(self) -> Self {
        super::Border::WORLD.nearest(self)
    }

    /// The straight line to `other`, to the nearest block.
    pub fn distance(self, other: Self) -> u32 {
        (self.square_to(other) as f64).sqrt().round() as u32
    }

    /// The nearest of the eight points of the compass, unless `other` is this block.
    pub fn direction_to(self, other: Self) -> Option<&'static str> {
        const POINTS: [&str; 8] = [
            "east",
            "south-east",
            "south",
            "south-west",
            "west",
            "north-west",
            "north",
            "north-east",
        ];
        let (east, south) =
            (f64::from(other.x) - f64::from(self.x), f64::from(other.z) - f64::from(self.z));
        let eighths = (south.atan2(east) / std::f64::consts::FRAC_PI_4).round() as i32;
        (self != other).then_some(POINTS[eighths.rem_euclid(8) as usize])
    }

    pub(crate) fn square_to(self, other: Self) -> u128 {
        u128::from(self.x.abs_diff(other.x)).pow(2) + u128::from(self.z.abs_diff(other.z)).pow(2)
    }

    /// The chunk that holds this block.
    pub const fn chunk(self) -> ChunkPos {
        ChunkPos::new(self.x >> 4, self.z >> 4)
    }
}

impl fmt::Display for ChunkPos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.z)
    }
}

impl fmt::Display for BlockPos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.z)
    }
}
