//! A square of the map: a byte for each chunk that says if it is slime, and then a byte for each
//! cell of a second grid that says if its ground is dead. Both go row by row.

use serde_json::{Value, json};
use slimefind::{BlockPos, ChunkMap, ChunkPos};

use crate::settings::Setup;

/// The most chunks along a tile that has every block's biome. Biomes cost far more than slime
/// chunks, so a wider tile takes this many samples along each side.
const FINE_CHUNKS: i32 = 16;
const SAMPLES: i32 = 64;

pub fn draw(setup: &Setup, min: ChunkPos, chunks: i32, bytes: &mut Vec<u8>) -> Value {
    let Setup { world, farm, floor, .. } = setup;
    let max = ChunkPos::new(min.x + chunks - 1, min.z + chunks - 1);
    let slime = ChunkMap::new(world.rule, world.slime_seed(), min, max).slime();
    bytes.extend(slime.into_iter().map(u8::from));
    let Some(biomes) = farm.biomes() else { return json!({ "cells": 0 }) };
    if chunks <= FINE_CHUNKS {
        for z in min.z..=max.z {
            let band: Vec<_> =
                (min.x..=max.x).map(|x| farm.live_rows(ChunkPos::new(x, z))).collect();
            let words = (0..16).flat_map(|row| band.iter().map(move |rows| rows[row]));
            bytes.extend(words.flat_map(|word| (0..16).map(move |x| (!word >> x & 1) as u8)));
        }
        return json!({ "cells": 16 * chunks });
    }
    let (corner, step) = (min.corner(), 16 * chunks / SAMPLES);
    bytes.extend((0..SAMPLES * SAMPLES).map(|cell| {
        let [x, z] = [cell % SAMPLES, cell / SAMPLES].map(|index| index * step + step / 2);
        let block = BlockPos { x: corner.x + x, z: corner.z + z };
        u8::from(!farm.is_live(biomes.at(block, *floor)))
    }));
    json!({ "cells": SAMPLES })
}
