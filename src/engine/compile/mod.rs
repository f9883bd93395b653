//! Turns a plan into work for the tables.
//!
//! ```text
//! regions ──joins──▶ joins by position ──schedule──▶ fused steps ──builder──▶ block operations
//! ```

mod action;
mod builder;
mod closing;
mod diagram;
mod joins;
mod omissions;
mod program;
mod schedule;
mod side;
mod span;
mod tolls;
mod transpose;

pub(super) use builder::{closing_program, copying_program};
pub(super) use closing::Closing;
pub(super) use joins::Operand;
pub(super) use program::{Form, Kind, Op, Program, Register};
pub(super) use schedule::{Schedule, Step};
pub(super) use tolls::Purpose;
