//! Joins links in series and in parallel until neither is possible.
//!
//! ```text
//!   a --x-- v --y-- b   becomes   a --xy-- b           .--x--.
//!                                                     a       b   becomes   a --x+y-- b
//!                                                      '--y--'
//! ```

use std::mem;

use super::blocks::Chain;
use super::graph::Link;
use super::{Graph, Join, Part, Pulse};
use crate::error::Result;

/// Returns false if the compulsory cells turn out to leave no path.
///
/// It works in rounds, and a link made in one round joins a series only in the next. A long series
/// thus becomes a balanced tree, whose product is far cheaper than one taken factor by factor.
pub(super) fn to_fixed_point(graph: &mut Graph, chain: &Chain, pulse: &mut Pulse) -> Result<bool> {
    let (mut round, mut next_round) = (chain.members.clone(), Vec::new());
    while !round.is_empty() {
        let first_new_part = graph.parts.len();
        for junction in round.drain(..) {
            pulse.beat(1)?;
            while let Some(sides) = parallel_sides(graph, junction) {
                let Some(neighbour) = join_in_parallel(graph, junction, sides) else {
                    return Ok(false);
                };
                next_round.push(neighbour);
            }
            if graph[junction].pinned || graph[junction].links().count() != 2 {
                continue;
            }
            let waits = graph[junction].links().any(|link| link.part as usize >= first_new_part);
            next_round.extend(if waits { Some(junction) } else { join_in_series(graph, junction) });
        }
        mem::swap(&mut round, &mut next_round);
    }
    Ok(true)
}

fn parallel_sides(graph: &Graph, junction: u32) -> Option<[usize; 2]> {
    let to = graph[junction].sides.map(|side| side.map(|link| link.to));
    [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]]
        .into_iter()
        .find(|&[first, second]| to[first].is_some() && to[first] == to[second])
}

/// Returns the neighbour, which has lost a link; `None` if a path would have to use both links.
fn join_in_parallel(graph: &mut Graph, junction: u32, sides: [usize; 2]) -> Option<u32> {
    let [stays, goes] = [graph[junction].sides[sides[0]]?, graph.disconnect(junction, sides[1])?];
    let part = match (stays.compulsory, goes.compulsory) {
        (true, true) => return None,
        (true, false) => stays.part,
        (false, true) => goes.part,
        (false, false) => graph.parts.push(Part::Join(Join::Parallel, [stays.part, goes.part])),
    };
    let compulsory = stays.compulsory || goes.compulsory;
    graph.connect(junction, sides[0] as u8, Link { part, compulsory, ..stays });
    Some(stays.to)
}

/// Returns one junction of the new link, which may be parallel to an old one.
fn join_in_series(graph: &mut Graph, junction: u32) -> Option<u32> {
    let mut links = mem::take(&mut graph[junction].sides).into_iter().flatten();
    let (back, on) = (links.next()?, links.next()?);
    let part = graph.parts.push(Part::Join(Join::Series, [back.part, on.part]));
    let compulsory = back.compulsory || on.compulsory || graph[junction].compulsory;
    graph.connect(back.to, back.side, Link { part, compulsory, ..on });
    Some(back.to)
}
