//! Xaero's Minimap: a waypoint where the player stands, and one in the middle of each chunk.

use super::name::{TITLE, WorldName};
use super::{Format, UNTRIED};
use crate::farm::Blueprint;
use crate::slime::BlockPos;

pub const FORMAT: Format =
    Format { name: "xaero", file_name: "slime-farm-waypoints.txt", write, advice, is_own };

/// The game's chat colours.
const GOLD: u8 = 6;
const GREEN: u8 = 10;
const YELLOW: u8 = 14;
/// An ordinary waypoint that is shown, in the default set.
const SETTINGS: &str = ":false:0:gui.xaero_default:false:0:0:false\n";

fn write(plan: &Blueprint, name: WorldName) -> Vec<u8> {
    let line = |name: &str, initials: &str, BlockPos { x, z }, y: i32, colour: u8| {
        format!("waypoint:{}:{initials}:{x}:{y}:{z}:{colour}{SETTINGS}", name.replace(':', "§§"))
    };
    let mut text = line(&name.title(), "S", plan.site.block, plan.stand_y, GOLD);
    for (number, plot) in (1..).zip(&plan.chunks) {
        let middle = BlockPos { x: plot.corners[0].x + 8, z: plot.corners[0].z + 8 };
        let colour = if plot.is_wander_only { YELLOW } else { GREEN };
        text += &line(&chunk_name(number), &number.to_string(), middle, plan.floor, colour);
    }
    text.into_bytes()
}

fn chunk_name(number: usize) -> String {
    format!("Slime chunk {number}")
}

fn advice(_: &Blueprint, name: WorldName) -> String {
    let world = name.plain().map_or("the world".into(), |name| format!("\"{name}\""));
    format!(
        "Leave the world, then add these lines to the end of \
         xaero/minimap/WORLD/dim%0/waypoints.txt in the game's folder, where WORLD is the folder \
         for {world}. For a server, add them to the .txt file in \
         xaero/minimap/Multiplayer_HOST/dim%0/. Older versions have XaeroWaypoints/ for \
         xaero/minimap/. {UNTRIED}"
    )
}

/// The mod starts its own files with comments.
fn is_own(bytes: &[u8]) -> bool {
    let is_own_line = |(number, line): (usize, &str)| {
        let fields = line.strip_suffix(SETTINGS).unwrap_or("").split(':').collect::<Vec<_>>();
        match fields[..] {
            ["waypoint", name, "S", _, _, _, _] if number == 0 => name.starts_with(TITLE),
            ["waypoint", name, _, _, _, _, _] => number > 0 && name == chunk_name(number),
            _ => false,
        }
    };
    let lines = str::from_utf8(bytes).map(|text| text.split_inclusive('\n'));
    !bytes.is_empty() && lines.is_ok_and(|lines| lines.enumerate().all(is_own_line))
}
