//! The baselines that are compiled into the benchmark. Each runs in a process of its own.

use std::collections::VecDeque;

use petgraph::algo::all_simple_paths;
use petgraph::graph::{NodeIndex, UnGraph};
use rustc_hash::FxBuildHasher;

use crate::maze::{Grid, OPEN, WALL};

/// Spares petgraph from building each path, which it only has to count.
struct Discarded;

impl FromIterator<NodeIndex> for Discarded {
    fn from_iter<I: IntoIterator<Item = NodeIndex>>(_: I) -> Self {
        Discarded
    }
}

pub fn count_with_petgraph(grid: &Grid) -> usize {
    let graph = grid.graph(None);
    let [from, to] = graph.ends.map(NodeIndex::from);
    let graph = UnGraph::<(), ()>::from_edges(graph.edges);
    all_simple_paths::<Discarded, _, FxBuildHasher>(&graph, from, to, 0, None).count()
}

/// Searches a packed file in place from its first cell. Newlines serve as the side walls.
pub fn count_reachable(mut text: Vec<u8>) -> usize {
    let stride = text.iter().take_while(|&&byte| byte != b'\n').count() + 1;
    let mut queue = VecDeque::from([0usize]);
    text[0] = WALL;
    let mut reached = 0;
    while let Some(cell) = queue.pop_front() {
        reached += 1;
        for next in [cell + 1, cell + stride, cell.wrapping_sub(1), cell.wrapping_sub(stride)] {
            if text.get(next) == Some(&OPEN) {
                text[next] = WALL;
                queue.push_back(next);
            }
        }
    }
    reached
}
