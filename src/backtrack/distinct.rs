//! The different sets of cells that a stream of paths covers.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::Result;
use crate::model::{Maze, Path};
use crate::resources::Resources;

/// What an allocator may add to a small block.
const BLOCK_OVERHEAD: usize = 24;

/// Tells which of a maze's paths cover a set of cells that no earlier one did.
///
/// It is exact: whole sets are kept, and not hashes of them.
pub(crate) struct CellSets<'a> {
    maze: &'a Maze,
    resources: Resources<'a>,
    /// Cells are numbered as paths first reach them, so those on no path take no room in a set.
    numbers: FxHashMap<u32, u32>,
    /// Bit sets over the cells' numbers, without trailing zero words.
    sets: FxHashSet<Box<[u64]>>,
    bytes_in_sets: usize,
    scratch: Vec<u64>,
}

impl<'a> CellSets<'a> {
    pub(crate) fn new(maze: &'a Maze, resources: Resources<'a>) -> Self {
        let (numbers, sets) = Default::default();
        Self { maze, resources, numbers, sets, bytes_in_sets: 0, scratch: Vec::new() }
    }

    /// Whether no path given so far covers just the cells of `path`.
    pub(crate) fn is_new(&mut self, path: &Path) -> Result<bool> {
        self.afford(self.numbers.len().max(path.moves().len()), 0)?;
        self.scratch.clear();
        for cell in path.cells() {
            let unused = self.numbers.len() as u32;
            let number = *self.numbers.entry(self.maze.index(cell) as u32).or_insert(unused);
            let word = number as usize / 64;
            if word >= self.scratch.len() {
                self.scratch.resize(word + 1, 0);
            }
            self.scratch[word] |= 1 << (number % 64);
        }
        if self.sets.contains(&self.scratch[..]) {
            return Ok(false);
        }
        let block = size_of_val(&self.scratch[..]) + BLOCK_OVERHEAD;
        self.afford(self.numbers.len(), block)?;
        self.bytes_in_sets += block;
        Ok(self.sets.insert(self.scratch[..].into()))
    }

    /// Whether the budget holds this many numbered cells and one more set of `block` bytes.
    fn afford(&self, cells: usize, block: usize) -> Result<()> {
        let tables = table_bytes::<(u32, u32)>(cells) + table_bytes::<Box<[u64]>>(self.sets.len());
        self.resources.afford((tables + self.bytes_in_sets + block) as f64)
    }
}

/// The peak size of a hash table that gains one more entry: while it doubles, both copies exist.
fn table_bytes<T>(entries: usize) -> usize {
    let buckets = ((entries + 1) * 8).div_ceil(7).next_power_of_two();
    (buckets + buckets / 2) * (size_of::<T>() + 1)
}
