//! What the rows in a file of results stand for.

use super::FarmTerms;
use crate::error::Result;
use crate::farm::Farm;
use crate::formats::StoredJob;
use crate::game::{Biomes, BlockPos, Rect};
use crate::hits::{Hit, Site};
use crate::search::merge::numbers_in;

impl Farm {
    /// The hit in row `number`, counting from 1, of what a search of this farm wrote in any format.
    pub fn hit_in(&self, results: &str, number: usize) -> Option<Hit> {
        let lines = results.lines().filter(|line| !line.starts_with('#'));
        let mut rows =
            lines.map(|line| Vec::from_iter(numbers_in(line))).filter(|row| !row.is_empty());
        let row = rows.nth(number.checked_sub(1)?)?;
        let [x, y, z, live, slime, chunks, distance] = row.first_chunk()?.map(|own| own as i32);
        let (block, [live, slime, chunks]) =
            (BlockPos { x, z }, [live, slime, chunks].map(|count| count as u32));
        let site = Site { block, y, live, slime, chunks };
        // A plot's row does not say which glob it is from.
        let chunk = match self.plot_chunks {
            None => block.chunk(),
            Some(size) => Rect::around(block.chunk(), size as i32).chunks().find(|&chunk| {
                self.plot_at(block, chunk).is_some_and(|plot| self.site_in(block, plot) == site)
            })?,
        };
        let (seed, distance) = (row.get(7).copied().unwrap_or(self.map.seed), distance as u32);
        Some(Hit { chunk, block, seed, distance, score: live, site: Some(site), ..Hit::default() })
    }
}

/// What version 0.1 counted otherwise at a row of this job. Its shards fit later ones only if that is
/// nothing, at every row.
pub(in crate::search) fn changed_since_0_1(
    job: &StoredJob,
    row: &[i64],
) -> Result<Option<&'static str>> {
    let (terms, rule) = (job.terms::<FarmTerms>()?, job.rule()?);
    let version = terms.biomes.trim_end_matches(", large");
    let (Ok(parsed), &[x, _, z, _, _, _, _, seed]) = (version.parse(), row) else {
        return Ok(None);
    };
    let (farm, change) = match terms.simulation_distance.filter(|_| !rule.uses_seed()) {
        None => (
            Farm::new(rule, seed, terms.floor, terms.y_offset)?,
            "an ancient city takes blocks from one of its sites, and version 0.1 counted none",
        ),
        Some(distance) => (
            Farm::bedrock(Some(seed), terms.floor, terms.y_offset, distance)?,
            "one of its sites has sulfur caves, which version 0.1 counted as dead in Bedrock",
        ),
    };
    let farm = farm.with_biomes(Biomes::new(seed, parsed, version != terms.biomes)?);
    let block = BlockPos { x: x as i32, z: z as i32 };
    let is_changed =
        farm.site(block) != Farm { structures: None, is_sulfur_dead: true, ..farm }.site(block);
    Ok(is_changed.then_some(change))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::disk::Checkpoint;

    #[test]
    fn sulfur_caves_in_bedrock_keep_the_shards_of_two_versions_apart() {
        let stored = Checkpoint::read("tests/data/format-1/sulfur.txt".as_ref()).unwrap().unwrap();
        let change = |x| changed_since_0_1(&stored.job, &[x, 24, 0, 0, 0, 0, 0, 12345]).unwrap();
        assert!(change(7500).unwrap().contains("sulfur"));
        assert_eq!(change(0), None);
    }
}
