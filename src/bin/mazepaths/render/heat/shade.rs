//! The colours of a heat map.

use mazepaths::Cell;

use super::Heat;
use crate::render::number::abridged;

/// One of 256 colours. Those of cells are in order of interest: a wall, no path, few, all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shade(pub u8);

impl Shade {
    pub const WALL: Self = Self(0);
    pub const NO_PATH: Self = Self(1);
    const COLDEST: Self = Self(2);
    const HOTTEST: Self = Self(252);
    pub const PAPER: Self = Self(253);
    pub const END: Self = Self(254);
    pub const START: Self = Self(255);

    /// The darkest part of the gradient is left out, since it would pass for a wall.
    const GRADIENT_FROM: f64 = 0.15;
    const STEPS: f64 = (Self::HOTTEST.0 - Self::COLDEST.0) as f64;

    /// The shade for a share of the paths, from 0 to 1.
    pub fn of_share(share: f64) -> Self {
        Self(Self::COLDEST.0 + (share * Self::STEPS).round() as u8)
    }

    /// The share of the paths that this shade stands for, if it is on the scale.
    pub fn share(self) -> Option<f64> {
        let on_scale = (Self::COLDEST..=Self::HOTTEST).contains(&self);
        on_scale.then(|| f64::from(self.0 - Self::COLDEST.0) / Self::STEPS)
    }

    pub fn rgb(self) -> [u8; 3] {
        match (self.share(), self) {
            (Some(share), _) => {
                let place = Self::GRADIENT_FROM + share * (1.0 - Self::GRADIENT_FROM);
                colorous::VIRIDIS.eval_continuous(place).as_array()
            }
            (_, Self::WALL) => [16, 16, 16],
            (_, Self::NO_PATH) => [96, 96, 96],
            (_, Self::PAPER) => [255, 255, 255],
            _ => [208, 28, 44],
        }
    }
}

impl Heat<'_> {
    pub(super) fn shade(&self, cell: Cell) -> Shade {
        match self.shares.share(cell) {
            _ if !self.reading.maze.is_open(cell) => Shade::WALL,
            0.0 => Shade::NO_PATH,
            share => Shade::of_share(share),
        }
    }

    /// What the scale measures.
    pub(super) fn caption(&self) -> String {
        format!("Share of all paths ({})", abridged(self.shares.count(), 12))
    }
}
