use super::random::Fork;
use super::*;
use crate::game::WORLD_RADIUS;

/// The world, the cell and the name of its biome.
fn real_cells() -> impl Iterator<Item = (Biomes, [i32; 3], &'static str)> {
    let lines = include_str!("../../../tests/data/biome-cells.csv").lines();
    lines.filter(|line| !line.starts_with('#')).map(|line| {
        let fields: Vec<_> = line.split(',').collect();
        let biomes = Biomes::new(fields[0].parse().unwrap(), fields[1].parse().unwrap(), false);
        (biomes.unwrap(), [2, 3, 4].map(|index| fields[index].parse().unwrap()), fields[5])
    })
}

#[test]
fn each_step_gives_its_known_figures() {
    let biomes = Biomes::new(12345, GameVersion::NEWEST, false).unwrap();
    assert_eq!(Fork::root(12345), Fork(0x8F55_58A8_0368_90FB, 0x725F_E51A_D193_097E));
    assert_eq!(biomes.zoom, Zoom(0x0413_9124_5135_54E1));
    let cell = biomes.zoom.cell([4751, -59, -13068]);
    assert_eq!(cell, [1187, -15, -3268]);
    let climate::Climate { terrain, temperature, humidity, depth } = biomes.noises.climate(cell);
    assert_eq!(
        [temperature, humidity, terrain.continents, terrain.erosion, terrain.weirdness, depth],
        [-3665, -809, 1314, -1886, -4841, 12517]
    );
    assert_eq!(biomes.of_cell(cell), Biome::DeepDark);
}

#[test]
fn cells_are_those_of_real_worlds() {
    for (biomes, cell, name) in real_cells() {
        assert_eq!(biomes.of_cell(cell).name(), name, "{biomes:?} {cell:?}");
    }
}

/// Each biome alone and random sets of them, since the test decides what is left out.
fn assert_rows_are_plain(biomes: &Biomes, chunk: ChunkPos, y: i32, random: &mut fastrand::Rng) {
    let BlockPos { x, z } = chunk.corner();
    let plain: [[Biome; 16]; 16] = std::array::from_fn(|dz| {
        std::array::from_fn(|dx| biomes.at(BlockPos { x: x + dx as i32, z: z + dz as i32 }, y))
    });
    for level in crate::simd::levels() {
        let fast = ChunkBiomes::new(level, biomes, chunk);
        let alone = Biome::NOTABLE.into_iter().chain([Biome::Other]).map(|biome| 1 << biome as u8);
        for set in alone.chain([random.u8(..), 0b111]) {
            let test = |biome| set >> biome as u8 & 1 == 1;
            let rows =
                plain.map(|row| (0..16).map(|dx| u16::from(test(row[dx])) << dx).sum::<u16>());
            assert_eq!(fast.rows(y, test), rows, "{biomes:?} {chunk} {y} {set:#b}");
        }
    }
}

#[test]
fn rows_equal_the_plain_recipe_where_biomes_meet() {
    let mut random = fastrand::Rng::with_seed(1);
    for (biomes, [x, y, z], _) in real_cells() {
        let y = 4 * y + random.i32(0..4);
        assert_rows_are_plain(&biomes, ChunkPos::new(x >> 2, z >> 2), y, &mut random);
    }
}

#[test]
fn rows_equal_the_plain_recipe_anywhere() {
    let mut random = fastrand::Rng::with_seed(2);
    for round in 0..200 {
        let version = ["1.18", "1.19", "26.2"][round % 3].parse().unwrap();
        let biomes = Biomes::new(random.i64(..), version, random.bool()).unwrap();
        let reach = [1, 1000, WORLD_RADIUS][random.usize(..3)];
        let chunk = ChunkPos::new(random.i32(-reach..=reach), random.i32(-reach..=reach));
        let y = [i32::MIN, i32::MAX, 319, -64].get(round).copied().unwrap_or(random.i32(-70..100));
        assert_rows_are_plain(&biomes, chunk, y, &mut random);
    }
}

/// A wrong last bit would show in a biome too rarely for the tests above to see it.
#[test]
fn noise_at_many_points_has_the_same_bits() {
    let mut random = fastrand::Rng::with_seed(3);
    let noise = Noises::new(random.i64(..), false).continents;
    for spread in [0.1, 10.0, 1e7] {
        let points = [(); 40].map(|()| [(); 3].map(|()| (random.f64() - 0.5) * spread));
        for level in crate::simd::levels() {
            let fast = fearless_simd::dispatch!(level, _ => noise.at_each(|lane| points[lane]));
            assert_eq!(points.map(|point| noise.at(point)), fast);
        }
    }
}

#[test]
fn a_data_version_gives_its_release() {
    for (data_version, name) in [
        (i32::MIN, "1.8.9"),
        (1343, "1.12.2"),
        (2730, "1.17.1"),
        (2859, "1.17.1"),
        (2860, "1.18"),
        (2975, "1.18.2"),
        (3080, "1.19"),
        (3105, "1.19"),
        (4189, "1.21.4"),
        (4790, "26.1.2"),
        (4883, "26.2"),
        (4903, "26.2"),
        (i32::MAX, "26.3"),
    ] {
        assert_eq!(GameVersion::of_data_version(data_version).to_string(), name);
    }
    let releases: Vec<_> = (0..6000).map(GameVersion::of_data_version).collect();
    assert!(releases.is_sorted());
    assert!(releases.iter().all(|&release| release.to_string().parse().ok() == Some(release)));
}
