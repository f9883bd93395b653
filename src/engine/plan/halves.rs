//! The order in which a sweep takes the leaves, from two opposite sides to the middle.
//!
//! ```text
//!    half turn        mirror
//!    S 1 2 3         S 1 2 3       The second half takes its leaves in the image of the first
//!    4 5 6 7         4 5 6 7       half's order. On a maze with that symmetry, the two halves
//!    7 6 5 4         4 5 6 7       are then the same computation.
//!    3 2 1 E         E 1 2 3
//! ```
//!
//! The first few lines can reach only a small share of a full table's states. So they go as one
//! strip, diagonal by diagonal, whose table has its full size only at the far end.

use super::graph::Graph;
use crate::model::Cell;

/// What takes one half of a sweep to the other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Symmetry {
    HalfTurn,
    Mirror,
}

pub(super) struct Halves {
    pub(super) leaves: [Vec<u32>; 2],
    /// `None` unless the halves look alike, but for the leaves that are their own image.
    pub(super) symmetry: Option<Symmetry>,
}

impl Halves {
    pub(super) fn new(graph: &Graph, by_rows: bool) -> Self {
        let [low, high] = graph.core.bounds();
        let line_and_place = |cell: Cell| {
            let (row, col) = ((cell.row - low.row) as u64, (cell.col - low.col) as u64);
            if by_rows { (row, col) } else { (col, row) }
        };
        let position = |vertex: u32| line_and_place(graph.core.vertices[vertex as usize].cell);
        let (last_line, last_place) = line_and_place(high);
        let image = |symmetry, (line, place)| match symmetry {
            Symmetry::HalfTurn => (last_line - line, last_place - place),
            Symmetry::Mirror => (last_line - line, place),
        };
        let [first, second] = graph.core.ends.map(position);
        let symmetry = [Symmetry::HalfTurn, Symmetry::Mirror]
            .into_iter()
            .find(|&symmetry| image(symmetry, first) == second);

        let strip = lines_in_strip(last_place + 1, graph.tariff.runs_back);
        let turn = |(line, place): (u64, u64)| match line < strip {
            true => (place + line) * strip + line,
            false => line * (last_place + 1) + place + strip * strip,
        };
        // A leaf is due at the later of its vertices. A pendant comes before its vertex's edges, so
        // that none of them has to wait for it.
        let due = |vertices: [(u64, u64); 2]| {
            let [one, other] = vertices.map(turn);
            one.max(other) << 32 | if one == other { 0 } else { one.min(other) + 1 }
        };
        let mut halves = [Vec::new(), Vec::new()];
        for leaf in 0..graph.leaf_count() as u32 {
            let vertices = graph.vertices_of(leaf);
            let ours = [vertices[0], vertices[vertices.len() - 1]].map(position);
            let theirs = ours.map(|at| image(symmetry.unwrap_or(Symmetry::HalfTurn), at));
            let dues = [due(ours), due(theirs)];
            let half = usize::from(dues[1] < dues[0]);
            halves[half].push((dues[half], leaf, dues[0] == dues[1]));
        }
        halves.iter_mut().for_each(|half| half.sort_unstable());
        let dues = |half: usize| halves[half].iter().filter(|leaf| !leaf.2).map(|leaf| leaf.0);
        Self {
            symmetry: symmetry.filter(|_| dues(0).eq(dues(1))),
            leaves: halves.map(|half| half.into_iter().map(|leaf| leaf.1).collect()),
        }
    }
}

/// Each line puts one more vertex with three states on the strip's boundary. That takes no memory
/// only while one step can finish the strip, which it cannot if the lines have too many `places`.
fn lines_in_strip(places: u64, runs_back: bool) -> u64 {
    let most_places = if runs_back { 16 } else { 25 };
    if places > most_places { 2 } else { (places / 4).min(4) }
}
