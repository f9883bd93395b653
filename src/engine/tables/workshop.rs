//! What all passes of a job share, and where their programs run.

use std::cell::Cell;
use std::sync::Mutex;

use fearless_simd::{Level, dispatch};

use super::kernel::{Frame, Kernel, Ports, Terms};
use super::vector::{Field, LANES, Value};
use crate::engine::compile::Program;
use crate::engine::numbers::Modulus;
use crate::engine::patterns::Patterns;
use crate::resources::Resources;

/// The words of a cache line.
const LINE: usize = 16;

pub(crate) struct Workshop<'a> {
    pub(crate) resources: &'a Resources<'a>,
    pub(super) level: Level,
    pub(super) patterns: Patterns,
    scratch: Mutex<Vec<Vec<u32>>>,
}

impl<'a> Workshop<'a> {
    pub(crate) fn new(resources: &'a Resources<'a>) -> Self {
        Self {
            resources,
            level: resources.level(),
            patterns: Patterns::new(),
            scratch: Mutex::default(),
        }
    }

    /// Lends out room for so many values, aligned and with any contents.
    pub(super) fn with_scratch<const PARTS: usize, R>(
        &self,
        len: usize,
        work: impl FnOnce(&mut [Value<PARTS>]) -> R,
    ) -> R {
        let shelf = || self.scratch.lock().expect("no holder panics");
        let words = len * PARTS * LANES;
        let mut scratch = {
            // The shortest that is long enough, or else the longest, so that few grow long.
            let mut shelf = shelf();
            shelf.sort_unstable_by_key(Vec::len);
            let too_short = shelf.partition_point(|scratch| scratch.len() < words + LINE);
            if too_short < shelf.len() {
                shelf.remove(too_short)
            } else {
                shelf.pop().unwrap_or_default()
            }
        };
        if let Some(lacking) = (words + LINE).checked_sub(scratch.len()) {
            scratch.reserve_exact(lacking);
            scratch.resize(words + LINE, 0);
        }
        let first = scratch.as_ptr().align_offset(LINE * size_of::<u32>()).min(LINE);
        let result =
            work(bytemuck::cast_slice_mut(&mut scratch[first..first + words]).as_chunks_mut().0);
        shelf().push(scratch);
        result
    }

    /// Gives back the room that is not lent out. Freed whole, the allocator would keep it.
    pub(super) fn shrink_scratch(&self) {
        for scratch in self.scratch.lock().expect("no holder panics").iter_mut() {
            scratch.truncate(LINE);
            scratch.shrink_to_fit();
        }
    }

    /// Runs a program, whose frame has its registers in the `scratch`.
    pub(super) fn run<const PARTS: usize>(
        &self,
        (program, terms): (&Program, &Terms<PARTS>),
        (frame, scratch): (&Frame, &mut [Value<PARTS>]),
        moduli: &[Modulus; LANES],
        ports: &mut impl Ports<PARTS>,
    ) {
        let (cells, patterns) = (Cell::from_mut(scratch).as_slice_of_cells(), &self.patterns);
        dispatch!(self.level, simd => {
            let field = Field::new(simd, moduli);
            Kernel { field, frame, cells, patterns }.run(program, terms, ports);
        });
    }
}
