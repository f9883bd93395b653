//! The time and memory that a reduction takes, reckoned before each stage allocates.

use num_bigint::BigUint;

use super::blocks::Chain;
use super::corridors::Corridors;
use super::graph::Junction;
use super::grid::Junctions;
use super::{Graph, Join, Leaf, Outline, Part, PartId, Pulse};
use crate::census::{Edge, Measure, Odds, SECONDS_PER_NUMBER, Tally, Vertex, product_seconds};
use crate::error::Result;
use crate::model::Maze;

const SECONDS_PER_CELL: f64 = 2e-9;
const SECONDS_PER_OPEN_CELL: f64 = 10e-9;
const SECONDS_PER_JUNCTION: f64 = 400e-9;

/// The stacks and marks of the search for blocks, which outweigh the merges' lists.
const SEARCH_BYTES_PER_JUNCTION: usize = 24;
/// A core's own fields, its total, and the allocator's headers.
const BYTES_PER_CORE: usize = 256;
/// A picked path's rank and trail in one core, or its moves, apart from their contents.
const BYTES_PER_LIST: f64 = 96.0;
/// What a walk over the tree of parts holds for each level that it has gone down.
const BYTES_PER_LEVEL: f64 = 64.0;
/// The allocator hands large blocks back to the system when they are freed, but keeps small ones.
const MOST_BYTES_RETAINED: f64 = 32e6;
/// A multiplication holds its factors, its product and scratch space: so many products' worth.
const COPIES_IN_A_PRODUCT: f64 = 6.0;

#[derive(Default)]
pub(super) struct Cost {
    pub(super) open_cells: usize,
    /// For the reduction and one total, without the engine.
    pub(super) seconds: f64,
    /// What stays allocated, the maze included.
    pub(super) held_bytes: f64,
    area: f64,
    graph_bytes: f64,
    peak_bytes: f64,
    /// The largest tally of any part.
    largest_bytes: f64,
    /// The tallies of all parts together.
    all_parts_bytes: f64,
    parts: f64,
    cores: f64,
    core_vertices: f64,
    /// Of the cores' edges, and of the cores themselves.
    core_terms: f64,
    depth: f64,
    total: Size,
}

impl Cost {
    pub(super) fn new(maze: &Maze) -> Self {
        Self { open_cells: maze.open_cells(), area: maze.area() as f64, ..Self::default() }
    }

    /// Like the next two, it returns the most bytes held so far, this stage included.
    pub(super) fn add_grid(&mut self) -> f64 {
        self.seconds +=
            self.area * SECONDS_PER_CELL + self.open_cells as f64 * SECONDS_PER_OPEN_CELL;
        self.held_bytes = 2.0 * self.area;
        self.peak_with(0.25 * self.area)
    }

    pub(super) fn add_graph(&mut self, junctions: &Junctions) -> f64 {
        self.seconds += junctions.count as f64 * SECONDS_PER_JUNCTION;
        let each = size_of::<Junction>() + SEARCH_BYTES_PER_JUNCTION;
        self.graph_bytes = (junctions.bytes() + junctions.count * each) as f64;
        // As many joins as corridors may follow. They need room now, but count only once made.
        let corridors = (junctions.exits / 2 * size_of::<Part>()) as f64;
        self.peak_with(self.graph_bytes + corridors) + corridors
    }

    pub(super) fn add_cores(&mut self, graph: &Graph, chain: &Chain) -> f64 {
        let mut bytes = (graph.parts.len() + chain.blocks.len()) * size_of::<Part>();
        for block in &chain.blocks {
            let members = chain.members[block.members.clone()].iter().chain(&block.ends[..1]);
            let degrees = members.map(|&junction| graph[junction].links().count());
            let (vertices, sides) = degrees.fold((0, 0), |(vertices, sides), degree| {
                (vertices + degree.min(1), sides + degree)
            });
            if vertices > 2 {
                let edges = sides / 2 * (size_of::<Edge>() + size_of::<PartId>());
                bytes += BYTES_PER_CORE + vertices * size_of::<Vertex>() + edges;
            }
        }
        self.held_bytes += bytes as f64;
        self.peak_with(self.graph_bytes + size_of_val(&chain.blocks[..]) as f64)
    }

    /// Runs the tree's sums and products on the sizes of tallies.
    pub(super) fn add_arithmetic(
        &mut self,
        outline: &Outline,
        measure: Measure,
        pulse: &mut Pulse,
    ) -> Result<()> {
        let mut size_of_part = |top, cores: &[Size]| {
            let leaf = |leaf| match leaf {
                Leaf::Corridor(corridor) => Size::of_path(corridor.moves.into()),
                Leaf::Core(core) => cores[core as usize],
                Leaf::Impasse => Size::default(),
            };
            let join = |how, first: Size, second: Size| {
                self.seconds += first.seconds_to_join(how, second, measure);
                first.join(how, second, measure)
            };
            outline.parts.fold(top, leaf, join, |_, size| {
                let bytes = size.heap_bytes(measure);
                self.largest_bytes = self.largest_bytes.max(bytes);
                self.all_parts_bytes += bytes;
                self.depth = self.depth.max(size.depth);
                pulse.beat(1)
            })
        };
        let mut cores = Vec::with_capacity(outline.cores.len());
        for (core, parts) in outline.cores.iter().zip(&outline.edge_parts) {
            // Each independent cycle at most doubles the paths, and none uses an edge twice.
            let [from, to] = core.ends.map(|end| core.vertices[end as usize].cell);
            let shortest = (from.row.abs_diff(to.row) + from.col.abs_diff(to.col)) as f64;
            let bits = (core.edges.len() + 1 - core.vertices.len()) as f64;
            let mut size = Size { bits, shortest, ..Size::default() };
            for &part in parts {
                let edge = size_of_part(part, &[])?;
                self.held_bytes += edge.heap_bytes(measure);
                size.bits += edge.bits;
                size.longest += edge.longest;
                self.core_terms += edge.terms(measure);
            }
            self.core_terms += size.terms(measure);
            self.core_vertices += core.vertices.len() as f64;
            cores.push(size);
        }
        self.total = size_of_part(outline.root, &cores)?;
        self.cores = cores.len() as f64;
        self.parts = outline.parts.len() as f64;
        self.all_parts_bytes += self.parts * size_of::<Tally>() as f64;
        self.held_bytes += self.graph_bytes.min(MOST_BYTES_RETAINED);
        Ok(())
    }

    pub(super) fn total_bytes(&self) -> f64 {
        let walk = COPIES_IN_A_PRODUCT * self.largest_bytes + self.depth * BYTES_PER_LEVEL;
        self.peak_bytes.max(self.held_bytes + walk)
    }

    pub(super) fn heat_bytes(&self) -> f64 {
        let count = Size::count_bytes(self.total.bits);
        let counts = self.open_cells as f64 * count;
        let derivatives = 2.0 * self.core_terms * (size_of::<Tally>() as f64 + count);
        let cells = self.area * size_of::<BigUint>() as f64;
        self.total_bytes() + self.all_parts_bytes + derivatives + cells + counts
    }

    pub(super) fn odds_bytes(&self) -> f64 {
        let odds = (self.area + self.parts + self.core_terms) * size_of::<Odds>() as f64;
        let pending = (self.core_terms + self.depth) * 2.0 * size_of::<(PartId, Odds)>() as f64;
        self.peak_bytes.max(self.held_bytes + odds + pending)
    }

    pub(super) fn pick_bytes(&self, paths: usize) -> f64 {
        let each = self.path_bytes(self.parts) + 2.0 * Size::count_bytes(self.total.bits);
        self.total_bytes() + self.all_parts_bytes + self.corridors_bytes() + paths as f64 * each
    }

    pub(super) fn draw_bytes(&self, draws: usize) -> f64 {
        let tree = self.parts * (size_of::<Odds>() + 2 * size_of::<PartId>()) as f64;
        let paths = draws as f64 * self.bytes_per_draw();
        self.peak_bytes.max(self.held_bytes + tree + self.corridors_bytes() + paths)
    }

    pub(super) fn bytes_per_draw(&self) -> f64 {
        self.path_bytes(self.core_vertices)
    }

    pub(super) fn most_moves(&self) -> f64 {
        self.total.longest.min(self.open_cells as f64)
    }

    /// With lists that together have no more than so many `pieces` of it.
    fn path_bytes(&self, pieces: f64) -> f64 {
        let moves = self.most_moves();
        // Lists that grow take up to twice their length.
        let trails = 2.0 * moves.min(pieces) * size_of::<PartId>() as f64;
        moves + trails + (self.cores + 2.0) * BYTES_PER_LIST
    }

    fn corridors_bytes(&self) -> f64 {
        self.area + self.parts * Corridors::BYTES_PER_PART as f64
    }

    fn peak_with(&mut self, passing_bytes: f64) -> f64 {
        self.peak_bytes = self.peak_bytes.max(self.held_bytes + passing_bytes);
        self.peak_bytes
    }
}

/// Bounds on a part: the logarithm of its count, its paths' lengths, and the depth of its tree.
#[derive(Clone, Copy, Default)]
struct Size {
    bits: f64,
    shortest: f64,
    longest: f64,
    depth: f64,
}

impl Size {
    fn of_path(moves: f64) -> Self {
        Self { shortest: moves, longest: moves, ..Self::default() }
    }

    fn join(self, how: Join, other: Self, measure: Measure) -> Self {
        let lead = self.shortest - other.shortest;
        let depth = 1.0 + self.depth.max(other.depth);
        match (how, measure) {
            (Join::Series, _) => Self {
                bits: self.bits + other.bits,
                shortest: self.shortest + other.shortest,
                longest: self.longest + other.longest,
                depth,
            },
            (_, Measure::Shortest | Measure::Longest) if lead != 0.0 => {
                let best = if (lead > 0.0) == (measure == Measure::Longest) { self } else { other };
                Self { depth, ..best }
            }
            _ => Self {
                bits: self.bits.max(other.bits)
                    + (1.0 + (-(self.bits - other.bits).abs()).exp2()).log2(),
                shortest: self.shortest.min(other.shortest),
                longest: self.longest.max(other.longest),
                depth,
            },
        }
    }

    /// On a grid, the lengths of paths between two cells are all odd or all even.
    fn terms(self, measure: Measure) -> f64 {
        let Measure::UpTo(most) = measure else { return 1.0 };
        (self.longest.min(most as f64) - self.shortest).max(0.0) / 2.0 + 1.0
    }

    /// A count of one word needs no allocation.
    fn count_bytes(bits: f64) -> f64 {
        if bits < 64.0 { 0.0 } else { bits / 8.0 + 32.0 }
    }

    fn heap_bytes(self, measure: Measure) -> f64 {
        let terms = self.terms(measure);
        let list = if terms > 1.0 { size_of::<(usize, BigUint)>() as f64 } else { 0.0 };
        terms * (list + Self::count_bytes(self.bits))
    }

    fn seconds_to_join(self, how: Join, other: Self, measure: Measure) -> f64 {
        let terms = [self, other].map(|size| size.terms(measure));
        let bytes = [self, other].map(|size| size.bits / 8.0 + 8.0);
        match how {
            Join::Parallel => {
                (terms[0] + terms[1]) * product_seconds([bytes[0].max(bytes[1]), 8.0])
            }
            Join::Series => {
                let term_by_term = terms[0] * terms[1] * product_seconds(bytes);
                let packed = product_seconds(terms.map(|terms| terms * (bytes[0] + bytes[1])));
                term_by_term.min(packed + (terms[0] + terms[1]) * SECONDS_PER_NUMBER)
            }
        }
    }
}
