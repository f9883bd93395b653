//! Runs a schedule on tables of residues.
//!
//! ```text
//!  table below                     registers                      table above
//!  plane 0 ▓▓░░▓▓░░▓▓░░   load    ┌─────────┐  cap, cup,  store   ▓▓▓▓▓▓░░░░░░ plane 0
//!  plane 1 ▓▓░░▓▓░░▓▓░░  ──────▶  │ 8 lanes │  add, dot  ──────▶  ▓▓▓▓▓▓░░░░░░ plane 1
//!  ...                            └─────────┘                     ...
//! ```
//!
//! A table has one plane of 32-bit words for each lane of its coding. A step cuts the table into
//! bundles, which are independent and fit in the cache. Each is transposed into vectors, run
//! through the step's program and written to a stretch of the next table that is its own, so
//! threads need no locks.

mod bundle;
mod carry;
mod climb;
mod closing;
mod column;
mod cut;
mod derive;
mod footprint;
mod kernel;
mod lanes;
mod layout;
mod pairs;
mod pass;
mod pick;
mod plane;
mod prefetch;
mod programs;
mod resize;
mod retrace;
mod rounding;
mod route;
mod shelf;
mod slack;
mod stash;
mod step;
mod table;
mod task;
mod total;
mod vector;
mod weights;
mod widen;
mod workshop;

pub(super) use cut::{Goal, Passes};
pub(super) use task::Task;
pub(super) use total::Watch;
pub(super) use workshop::Workshop;
