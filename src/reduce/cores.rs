//! Cuts the merged graph into its blocks: single links, and cores for the engine.

use super::blocks::Chain;
use super::grid::Corridor;
use super::{Graph, Leaf, Part, PartId, Parts, Pulse};
use crate::census::{Core, Edge, Odds, Tally, Vertex};
use crate::error::Result;
use crate::model::{Maze, Move};

const ELSEWHERE: u32 = u32::MAX;

/// All that is left of the graph.
pub(super) struct Outline {
    pub(super) parts: Parts,
    /// The part that leads from the source to the destination.
    pub(super) root: PartId,
    /// Their vertices run row by row. Their edges' ways are empty at first.
    pub(super) cores: Vec<Core>,
    /// For each core, the part that each edge stands for.
    pub(super) edge_parts: Vec<Vec<PartId>>,
    pub(super) loops: usize,
}

impl Outline {
    pub(super) fn impasse() -> Self {
        let mut parts = Parts::for_corridors(0);
        let root = parts.push(Part::Leaf(Leaf::Impasse));
        Self { parts, root, cores: Vec::new(), edge_parts: Vec::new(), loops: 0 }
    }

    pub(super) fn new(
        maze: &Maze,
        mut graph: Graph,
        chain: &Chain,
        pulse: &mut Pulse,
    ) -> Result<Self> {
        let (mut cores, mut edge_parts, mut pieces) = (Vec::new(), Vec::new(), Vec::new());
        let mut vertex_of = vec![ELSEWHERE; graph.junctions.len()];
        let mut left = Vec::new();
        for block in chain.blocks.iter().rev() {
            pulse.beat(block.members.len())?;
            let [entry, exit] = block.ends;
            let members = chain.members[block.members.clone()].iter().chain([&entry]);
            left.clear();
            left.extend(members.filter(|&&junction| graph[junction].links().next().is_some()));
            if left.len() == 2 {
                pieces.extend(
                    graph[entry].links().find(|link| link.to == exit).map(|link| link.part),
                );
                continue;
            }
            left.sort_unstable();
            let (core, parts) = cut_out(maze, &graph, &left, block.ends, &mut vertex_of, pulse)?;
            pieces.push(graph.parts.push(Part::Leaf(Leaf::Core(cores.len() as u32))));
            cores.push(core);
            edge_parts.push(parts);
        }
        let no_moves = Corridor { start: graph[graph.ends[0]].cell, exit: Move::Down, moves: 0 };
        let mut parts = graph.parts;
        let root = parts.series(pieces);
        let root = root.unwrap_or_else(|| parts.push(Part::Leaf(Leaf::Corridor(no_moves))));
        Ok(Self { parts, root, cores, edge_parts, loops: chain.loops })
    }
}

/// The core on these sorted `junctions`, and its edges' parts. `vertex_of` is left as it was found.
fn cut_out(
    maze: &Maze,
    graph: &Graph,
    junctions: &[u32],
    ends: [u32; 2],
    vertex_of: &mut [u32],
    pulse: &mut Pulse,
) -> Result<(Core, Vec<PartId>)> {
    let mut sides = 0;
    for (vertex, &junction) in junctions.iter().enumerate() {
        vertex_of[junction as usize] = vertex as u32;
        sides += graph[junction].links().count();
    }
    let mut vertices: Vec<Vertex> = Vec::with_capacity(junctions.len());
    let mut edges: Vec<Edge> = Vec::with_capacity(sides / 2);
    let mut parts = Vec::with_capacity(sides / 2);
    for junction in junctions.iter().map(|&junction| &graph[junction]) {
        pulse.beat(1)?;
        let here = vertices.len() as u32;
        let around = junction.links().filter_map(|link| match vertex_of[link.to as usize] {
            ELSEWHERE => None,
            there if there < here => {
                let mut known = vertices[there as usize].edges.iter().copied();
                known.find(|&edge| parts[edge as usize] == link.part)
            }
            there => {
                let compulsory = link.compulsory;
                let (vertices, ways, odds) = ([here, there], Tally::default(), Odds::ONE);
                let is_one_move = graph.parts.is_one_move(link.part);
                edges.push(Edge { vertices, ways, odds, is_one_move, compulsory });
                parts.push(link.part);
                Some(edges.len() as u32 - 1)
            }
        });
        let (cell, edges) = (maze.cell(junction.cell as usize), around.collect());
        vertices.push(Vertex { cell, compulsory: junction.compulsory, edges });
    }
    let ends = ends.map(|end| vertex_of[end as usize]);
    for &junction in junctions {
        vertex_of[junction as usize] = ELSEWHERE;
    }
    Ok((Core { vertices, edges, ends }, parts))
}
