//! The memory of one lane of a table.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex};

use memmap2::MmapMut;

use super::vector::LANES;
use crate::engine::cost::MAPPED_ENTRIES;
use crate::error::{Error, Result};

enum Memory {
    Heap(Vec<u32>),
    Mapped(MmapMut),
}

impl Memory {
    fn zeroed(len: usize) -> Result<Self> {
        if (len as f64) < MAPPED_ENTRIES {
            return Ok(Self::Heap(vec![0; len]));
        }
        let bytes = len * size_of::<u32>();
        let map = MmapMut::map_anon(bytes).map_err(|_| Error::OutOfMemory)?;
        // Only a hint: without it the pages are small, and the count a little slower.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self::Mapped(map))
    }

    fn words(&self) -> &[u32] {
        match self {
            Self::Heap(words) => words,
            Self::Mapped(bytes) => bytemuck::cast_slice(bytes),
        }
    }
}

/// The memory of freed planes, kept for the next ones.
#[derive(Default)]
pub(super) struct Slabs(Mutex<Vec<Memory>>);

impl Slabs {
    /// Gives back the memory that no plane has.
    pub(super) fn release(&self) {
        self.0.lock().expect("no holder panics").clear();
    }

    /// A plane of whole vectors with any contents, in a slab of so many entries.
    pub(super) fn plane(self: &Arc<Self>, entries: usize, slab: usize) -> Result<Plane> {
        let (words, mut free) =
            (padded(slab.max(entries)), self.0.lock().expect("no holder panics"));
        let memory = match free.iter().rposition(|kept| kept.words().len() == words) {
            Some(kept) => free.swap_remove(kept),
            None => {
                // Slabs of other sizes go first, so that none lies idle when the most are held.
                free.clear();
                Memory::zeroed(words)?
            }
        };
        Ok(Plane { memory, len: padded(entries), home: Some(self.clone()) })
    }
}

/// Whole vectors, and room to read one from the last entry on.
fn padded(entries: usize) -> usize {
    (entries + LANES - 1).next_multiple_of(LANES)
}

pub(super) struct Plane {
    memory: Memory,
    len: usize,
    home: Option<Arc<Slabs>>,
}

impl Plane {
    pub(super) fn zeroed(entries: usize) -> Result<Self> {
        let len = padded(entries);
        Ok(Self { memory: Memory::zeroed(len)?, len, home: None })
    }
}

impl Drop for Plane {
    fn drop(&mut self) {
        if let Some(Ok(mut free)) = self.home.as_ref().map(|home| home.0.lock()) {
            free.push(std::mem::replace(&mut self.memory, Memory::Heap(Vec::new())));
        }
    }
}

impl Deref for Plane {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        &self.memory.words()[..self.len]
    }
}

impl DerefMut for Plane {
    fn deref_mut(&mut self) -> &mut [u32] {
        match &mut self.memory {
            Memory::Heap(words) => &mut words[..self.len],
            Memory::Mapped(bytes) => &mut bytemuck::cast_slice_mut(bytes)[..self.len],
        }
    }
}
