//! From answers to text and pictures. Nothing here computes, or knows where its bytes go.

mod cell_list;
pub mod chart;
mod decimal;
pub mod drawing;
pub mod heat;
pub mod number;
pub mod path;
