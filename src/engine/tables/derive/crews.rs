//! Shares the way back over one step between threads.
//!
//! A bundle's blocks lie all over the adjoint below, so no thread can have a stretch of that to
//! itself. Each writes a draft, and copies it into place.

use std::ops::Range;
use std::sync::Mutex;

use fearless_simd::dispatch;

use crate::engine::compile::Step;
use crate::engine::tables::bundle::Bundle;
use crate::engine::tables::column::{Sink, sink};
use crate::engine::tables::pass::Pass;
use crate::engine::tables::route::{Chunk, Route};
use crate::engine::tables::vector::{Field, Value};
use crate::error::Result;

impl<const PARTS: usize> Pass<'_, PARTS> {
    /// Has `run` fill in the `adjoint` and add to the `derivatives`, which are zero at first.
    pub(super) fn run_in_crews<const WIDTH: usize>(
        &self,
        (step, route, chunk): (&Step, &Route, &Chunk),
        adjoint: &mut [&mut [u32]],
        derivatives: &mut [Value<WIDTH>],
        run: impl Fn(&Bundle, &[Sink], Option<&mut Places>, &mut [Value<WIDTH>]) -> Result<()> + Sync,
    ) -> Result<()> {
        let (crews, planes, adjoint) = (self.lanes.crews(step), adjoint.len(), Mutex::new(adjoint));
        let sums = self.workshop.resources.map((0..crews).collect(), true, |crew| {
            let (mut draft, mut sums) = (Draft::default(), derivatives.to_vec());
            for bundle in route.bundles.list.iter().skip(crew).step_by(crews) {
                draft.make_room(planes, route.entries_below(bundle));
                let sinks = Vec::from_iter(draft.planes.iter_mut().map(|plane| sink(plane)));
                run(bundle, &sinks, Some(&mut draft.places), &mut sums)?;
                draft.move_to(&mut adjoint.lock().expect("no holder panics"));
            }
            Ok(sums)
        })?;
        dispatch!(self.workshop.level, simd => {
            let field = Field::new(simd, &chunk.moduli);
            for sums in sums {
                for (all, sum) in derivatives.iter_mut().zip(sums) {
                    *all = field.add(*all, sum);
                }
            }
        });
        Ok(())
    }
}

/// One bundle's blocks end to end, in each plane.
#[derive(Default)]
struct Draft {
    planes: Vec<Vec<u32>>,
    places: Places,
}

/// Where the blocks belong.
#[derive(Default)]
pub(super) struct Places {
    blocks: Vec<Range<usize>>,
    entries: usize,
}

impl Places {
    /// Returns where the draft has that block.
    #[inline(always)]
    pub(super) fn add(&mut self, block: Range<usize>) -> usize {
        let start = self.entries;
        self.entries += block.len();
        self.blocks.push(block);
        start
    }
}

impl Draft {
    fn make_room(&mut self, planes: usize, entries: usize) {
        self.planes.resize(planes, Vec::new());
        for plane in self.planes.iter_mut().filter(|plane| plane.len() < entries) {
            *plane = vec![0; entries];
        }
    }

    fn move_to(&mut self, table: &mut [&mut [u32]]) {
        for (plane, draft) in table.iter_mut().zip(&self.planes) {
            let mut start = 0;
            for block in &self.places.blocks {
                plane[block.clone()].copy_from_slice(&draft[start..][..block.len()]);
                start += block.len();
            }
        }
        self.places.blocks.clear();
        self.places.entries = 0;
    }
}
