//! MiniHUD: the two spheres between which slimes spawn, and a box for each chunk.

use serde::{Deserialize, Serialize};

use super::name::{TITLE, WorldName};
use super::{Format, UNTRIED};
use crate::farm::{Blueprint, Farm};
use crate::slime::BlockPos;

pub const FORMAT: Format =
    Format { name: "minihud", file_name: "slime-farm-minihud.json", write, advice, is_own };

/// Alpha, red, green and blue.
const ORANGE: i32 = 0x30_D6_60_10;
const RED: i32 = 0x30_D0_20_20;
const GREEN: i32 = 0x40_40_C0_38;
const YELLOW: i32 = 0x40_E0_D0_20;

#[derive(Serialize, Deserialize)]
struct Shapes<T> {
    shapes: T,
}

#[derive(Serialize, Deserialize)]
struct Shape {
    #[serde(rename = "type")]
    kind: String,
    display_name: String,
    enabled: bool,
    color: i32,
    #[serde(flatten)]
    extent: Extent,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Extent {
    Sphere { center: (f64, i32, f64), radius: i32, margin: i32, snap: String },
    Box { corner1: [i32; 3], corner2: [i32; 3] },
}

fn write(plan: &Blueprint, name: WorldName) -> Vec<u8> {
    let shape = |kind: &str, display_name, color, extent| Shape {
        kind: kind.into(),
        display_name,
        enabled: true,
        color,
        extent,
    };
    let BlockPos { x, z } = plan.site.block;
    let center = (f64::from(x) + 0.5, plan.stand_y, f64::from(z) + 0.5);
    let sphere = |radius| Extent::Sphere { center, radius, margin: 0, snap: "none".into() };
    let (near, far) = plan.range();
    let mut shapes = vec![
        shape("despawn_sphere", name.title(), ORANGE, sphere(far)),
        shape("can_spawn_sphere", format!("{TITLE}, too near"), RED, sphere(near)),
    ];
    for (number, plot) in (1..).zip(&plan.chunks) {
        let BlockPos { x, z } = plot.corners[0];
        let extent =
            Extent::Box { corner1: [x, plan.floor, z], corner2: [x + 16, Farm::CEILING, z + 16] };
        let color = if plot.is_wander_only { YELLOW } else { GREEN };
        shapes.push(shape("box", format!("{TITLE}, chunk {number}"), color, extent));
    }
    json(shapes)
}

fn json(shapes: Vec<Shape>) -> Vec<u8> {
    let file = Shapes { shapes: Shapes { shapes } };
    (serde_json::to_string_pretty(&file).expect("shapes are plain data") + "\n").into_bytes()
}

fn advice(_: &Blueprint, name: WorldName) -> String {
    /// A longer name would not fit a line.
    const LONGEST: usize = 50;
    let safe = |letter: char| if letter.is_ascii_alphanumeric() { letter } else { '_' };
    let stem = name.0.map(|name| name.to_lowercase().chars().map(safe).collect::<String>());
    let (stem, meaning) = match &stem {
        Some(stem) if (1..=LONGEST).contains(&stem.len()) => (stem.as_str(), ""),
        _ => ("NAME", " NAME is the world's name in lower case, with _ for all but a-z and 0-9."),
    };
    format!(
        "Leave the world, then save this in the game's folder as \
         config/minihud/{stem}_dim_minecraft_overworld.json.{meaning} For a server, the name \
         starts with its address, with _ for the colon. If that file exists, add these shapes to \
         its list instead, to keep your own. {UNTRIED}"
    )
}

/// Writing it again drops any key that the mod or the player has added.
fn is_own(bytes: &[u8]) -> bool {
    serde_json::from_slice(bytes).is_ok_and(|Shapes { shapes: Shapes::<Vec<Shape>> { shapes } }| {
        !shapes.is_empty()
            && shapes.iter().all(|shape| shape.display_name.starts_with(TITLE))
            && json(shapes) == bytes
    })
}
