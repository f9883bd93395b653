//! The memory of one lane of a table.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex};

use memmap2::MmapMut;

use super::vector::LANES;
use crate::error::{Error, Result};

/// From this many entries on, a plane gets pages of its own, which go back to the system with it.
pub(super) const MAPPED_ENTRIES: f64 = 5e5;
/// Smaller planes are not worth keeping for reuse.
const SLAB_ENTRIES: f64 = 2e4;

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
}

/// Keeps the memory of a job's largest planes for the next ones. Fresh pages cost as much time as
/// the step that fills them.
pub(super) struct Slabs {
    entries: f64,
    free: Mutex<Vec<Memory>>,
}

impl Slabs {
    pub(super) fn new(most_entries: f64) -> Arc<Self> {
        Arc::new(Self { entries: most_entries, free: Mutex::default() })
    }

    /// Whether a plane of so many entries takes a slab, where the largest has `most_entries`.
    pub(super) fn serves(entries: f64, most_entries: f64) -> bool {
        most_entries >= SLAB_ENTRIES && entries >= 0.7 * most_entries
    }

    /// A plane of whole vectors, with any contents.
    pub(super) fn plane(self: &Arc<Self>, entries: usize) -> Result<Plane> {
        if !Self::serves(entries as f64, self.entries) {
            return Plane::zeroed(entries);
        }
        let kept = self.free.lock().expect("no holder panics").pop();
        let fresh = || Memory::zeroed(padded(self.entries as usize));
        let memory = kept.map_or_else(fresh, Ok)?;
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
        if let Some(Ok(mut free)) = self.home.as_ref().map(|home| home.free.lock()) {
            free.push(std::mem::replace(&mut self.memory, Memory::Heap(Vec::new())));
        }
    }
}

impl Deref for Plane {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        match &self.memory {
            Memory::Heap(words) => &words[..self.len],
            Memory::Mapped(bytes) => &bytemuck::cast_slice(bytes)[..self.len],
        }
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
