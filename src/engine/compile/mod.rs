//! Turns a plan into work for the tables.
//!
//! ```text
//! tree of regions ──joins──▶ joins by position ──schedule──▶ fused steps ──program──▶ block operations
//! ```

mod action;
mod diagram;
mod joins;
mod program;
mod schedule;

pub(super) use joins::{Closing, Operand, Purpose};
pub(super) use program::{Kind, Op, Program, Register};
pub(super) use schedule::{Schedule, Step};
