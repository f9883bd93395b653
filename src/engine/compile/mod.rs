//! Turns a plan into work for the tables.
//!
//! ```text
//! regions ──joins──▶ joins by position ──fusion──▶ steps ──builder──▶ block operations
//! ```
//!
//! `schedule` orders the steps. `tail` and `slabs` then choose how their tables share memory.

mod action;
mod builder;
mod closing;
mod diagram;
mod fusion;
mod heading;
mod joins;
mod omissions;
mod points;
mod program;
mod schedule;
mod side;
mod slabs;
mod span;
mod step;
mod tail;
mod tolls;
mod transpose;

pub(super) use builder::{closing_program, copying_program};
pub(super) use closing::{Closing, Sight};
pub(super) use heading::Heading;
pub(super) use joins::Operand;
pub(super) use points::Extremes;
pub(super) use program::{Form, Kind, Op, Program, Register};
pub(super) use schedule::Schedule;
pub(super) use span::Span;
pub(super) use step::Step;
pub(super) use tail::SLICES;
pub(super) use tolls::Purpose;
