//! What both back ends of `fft` know.

use super::Transform;
use super::layout::{Layout, PATCH_SIDE};
use crate::game::{Area, ChunkPos, Java, Pattern, Seeds};
use crate::hits::{Candidate, LocalBuffer};

pub(crate) struct Fft {
    pub rule: Java,
    pub pattern: Pattern,
    /// The most wrong cells in a hit.
    pub allowed: u32,
    pub seeds: Seeds,
    pub area: Area,
    pub layout: Layout,
}

impl Fft {
    pub fn seed(&self, index: u64) -> i64 {
        self.seeds.get(self.rule, index)
    }

    /// The transform that suits this job's patches, for a back end whose numbers have `planes`
    /// parts and that slows down on transforms over `fast_len` long.
    pub fn transform(&self, planes: u32, fast_len: u32) -> Transform {
        let patch = self.area.rect().tile(PATCH_SIDE, PATCH_SIDE, 0);
        Transform::best(&self.pattern, self.allowed, patch, planes, fast_len)
    }

    /// Reports a position that a transform points to, if it is a hit when counted in integers.
    pub fn offer(&self, seed_index: u64, position: ChunkPos, local: &mut LocalBuffer) {
        if local.is_abandoned() {
            return;
        }
        let wrong = self.pattern.mismatches(self.rule.rule(), self.seed(seed_index), position);
        if wrong <= self.allowed {
            local.push(Candidate::new(&self.area, seed_index, position, wrong.into()));
        }
    }
}
