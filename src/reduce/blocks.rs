//! The chain of biconnected blocks between the ends. No simple path can use anything else.

use std::ops::Range;

use super::{Graph, Pulse};
use crate::error::Result;

#[derive(Default)]
pub(super) struct Chain {
    pub(super) blocks: Vec<Block>,
    /// The junctions of every block but the one by which paths enter it.
    pub(super) members: Vec<u32>,
    /// The number of independent cycles.
    pub(super) loops: usize,
}

pub(super) struct Block {
    /// Where paths enter and where they leave.
    pub(super) ends: [u32; 2],
    /// Its share of [`Chain::members`].
    pub(super) members: Range<usize>,
}

/// Pins the ends of the chain's blocks and disconnects all else. `None` if that leaves no path.
pub(super) fn keep_chain(graph: &mut Graph, pulse: &mut Pulse) -> Result<Option<Chain>> {
    let mut chain = find_chain(graph, pulse)?;
    let mut kept = vec![false; graph.junctions.len()];
    for &junction in chain.members.iter().chain(&graph.ends[..1]) {
        kept[junction as usize] = true;
    }
    if !kept[graph.ends[1] as usize] {
        return Ok(None);
    }
    let mut links = graph.parts.len();
    for dropped in (0..kept.len() as u32).filter(|&junction| !kept[junction as usize]) {
        pulse.beat(1)?;
        if graph[dropped].compulsory || graph[dropped].links().any(|link| link.compulsory) {
            return Ok(None);
        }
        links -= (0..4).filter_map(|side| graph.disconnect(dropped, side)).count();
    }
    for end in chain.blocks.iter().flat_map(|block| block.ends) {
        graph[end].pinned = true;
    }
    chain.loops = links - chain.members.len();
    Ok(Some(chain))
}

/// A junction on the search's current path.
struct Visit {
    junction: u32,
    next_side: u8,
    /// The earliest arrival at any junction that is linked to its subtree.
    low: u32,
}

/// Hopcroft and Tarjan's search from the source. It closes the blocks of the chain last to first:
/// they are those under which it met the destination.
fn find_chain(graph: &Graph, pulse: &mut Pulse) -> Result<Chain> {
    let [src, dst] = graph.ends;
    let mut chain = Chain::default();
    let mut arrival = vec![0; graph.junctions.len()];
    let mut clock = 1;
    arrival[src as usize] = clock;
    let mut path = vec![Visit { junction: src, next_side: 0, low: clock }];
    let mut unassigned = Vec::new();
    let mut exit = dst;
    while let Some(visit) = path.last_mut() {
        if let Some(side) = graph[visit.junction].sides.get(usize::from(visit.next_side)) {
            visit.next_side += 1;
            let Some(link) = side else { continue };
            match arrival[link.to as usize] {
                0 => {
                    clock += 1;
                    arrival[link.to as usize] = clock;
                    unassigned.push(link.to);
                    path.push(Visit { junction: link.to, next_side: 0, low: clock });
                    pulse.beat(1)?;
                }
                earlier => visit.low = visit.low.min(earlier),
            }
        } else if let Some(child) = path.pop()
            && let Some(parent) = path.last_mut()
        {
            pulse.beat(1)?;
            parent.low = parent.low.min(child.low);
            if child.low >= arrival[parent.junction as usize] {
                let first = unassigned.iter().rposition(|&other| other == child.junction);
                let block = unassigned.drain(first.expect("a block is closed only once")..);
                if arrival[dst as usize] >= arrival[child.junction as usize] {
                    let start = chain.members.len();
                    chain.members.extend(block);
                    let members = start..chain.members.len();
                    chain.blocks.push(Block { ends: [parent.junction, exit], members });
                    exit = parent.junction;
                }
            }
        }
    }
    Ok(chain)
}
