//! Positions and areas.

use anyhow::Result;
use clap::{ArgAction, Args};
use slimefind::game::WORLD_RADIUS;
use slimefind::{Area, BlockPos, ChunkPos, Place, Scale};

use super::positions::{CORNERS, POSITION};
use crate::{bad_input, refuse};

const ADVICE: &str = "For block coordinates, add --in-blocks";

/// Whether coordinates on the command line are chunks or blocks.
#[derive(Args, Clone, Copy)]
pub struct Units {
    /// Take positions and the radius as blocks, as F3 shows them, not chunks
    #[arg(long)]
    pub in_blocks: bool,
}

impl Units {
    pub fn scale(self) -> Scale {
        if self.in_blocks { Scale::Blocks } else { Scale::Chunks }
    }

    /// What `read` makes of some text. If it fails where it would not in blocks, the error says so.
    pub fn read<T>(self, mut read: impl FnMut(Scale) -> slimefind::Result<T>) -> Result<T> {
        read(self.scale()).map_err(|cause| match cause {
            _ if !self.in_blocks && read(Scale::Blocks).is_ok() => {
                bad_input(format!("{cause}. {ADVICE}"))
            }
            _ => cause.into(),
        })
    }

    pub fn place(self, position: &str) -> Result<Place> {
        self.read(|scale| Place::parse(position, scale))
    }

    pub fn chunk(self, position: &str) -> Result<ChunkPos> {
        Ok(self.place(position)?.chunk)
    }

    fn radius(self, value: f64) -> Result<u32> {
        if value < 0.0 {
            refuse!("the radius cannot be negative")
        } else if self.in_blocks {
            Ok((value / 16.0).ceil() as u32)
        } else if value.fract() == 0.0 {
            Ok(value as u32)
        } else {
            refuse!("{value} is not a whole number of chunks. {ADVICE}")
        }
    }
}

fn distance(text: &str) -> Result<f64> {
    let value = text.trim().parse().ok().filter(|value: &f64| value.is_finite());
    value.ok_or_else(|| bad_input(format!("{text:?} is not a distance")))
}

#[derive(Args)]
#[command(next_help_heading = "Area (in chunks, edges included)")]
pub struct AreaArgs {
    /// A square that reaches this far from the centre
    #[arg(long, value_name = "R", group = "extent", allow_negative_numbers = true, value_parser = distance)]
    radius: Option<f64>,
    /// The square's centre. Any position may also be X,Z or a quoted line of F3 [default: 0 0]
    #[arg(long, value_name = POSITION, conflicts_with_all = ["area", "at", "whole_world"])]
    center: Option<String>,
    /// A rectangle, from its north-west corner to its south-east
    #[arg(long, num_args = 2, value_names = CORNERS, action = ArgAction::Set, group = "extent")]
    area: Option<Vec<String>>,
    /// One position
    #[arg(long, value_name = POSITION, group = "extent")]
    pub at: Option<String>,
    /// Everything inside the world border: radius 1875000
    #[arg(long, group = "extent")]
    pub whole_world: bool,
    #[command(flatten)]
    pub units: Units,
}

impl AreaArgs {
    /// If positions were given in blocks, the one that distances in `area` are measured from.
    pub fn origin(&self, area: Area) -> Result<Option<BlockPos>> {
        let given = self.center.as_ref().or(self.at.as_ref());
        let given = given.map(|at| self.units.place(at)).transpose()?.and_then(|at| at.block);
        Ok(given.or(Some(area.center().corner()).filter(|_| self.units.in_blocks)))
    }

    /// The area; if no flag gives its extent, `radius` or as much of it as the world has room for.
    pub fn get(&self, center: ChunkPos, radius: u32) -> Result<Area> {
        let room = |center: ChunkPos| WORLD_RADIUS as u32 - center.distance(ChunkPos::default());
        self.get_or(center, |center| Area::around(center, radius.min(room(center))))
    }

    pub fn get_or(
        &self,
        center: ChunkPos,
        default: impl FnOnce(ChunkPos) -> slimefind::Result<Area>,
    ) -> Result<Area> {
        let units = self.units;
        let center = self.center.as_deref().map_or(Ok(center), |at| units.chunk(at))?;
        Ok(match (self.radius, &self.area, &self.at) {
            (Some(radius), ..) => Area::around(center, units.radius(radius)?),
            (_, Some(corners), _) => {
                Area::between(units.chunk(&corners[0])?, units.chunk(&corners[1])?)
            }
            (.., Some(at)) => Area::around(units.chunk(at)?, 0),
            _ if self.whole_world => Ok(Area::whole_world()),
            _ => default(center),
        }?)
    }
}
