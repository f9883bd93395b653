//! Restates a plan's joins by position on the boundary. Joins that then read alike are one
//! computation, which is how a maze's symmetry halves the work without being looked for.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::action::{Action, Entries, Gluing, Rule, slot};
use super::tolls::{Purpose, Tolls};
use crate::census::Tally;
use crate::engine::cost::{self, Defect, Extent, Work};
use crate::engine::plan::{Graph, Post, Tree};
use crate::engine::shape::{Shape, Slot};

/// Where a join finds the numbers to multiply by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operand {
    /// The ways along an edge of the core, less so many moves.
    Edge { edge: u32, discount: u8 },
    /// One path of −2 moves, for bypassing this vertex.
    Toll(u32),
    /// A table's entries, read from slot `start` on.
    Table { table: usize, start: usize },
}

/// Applies an action to the table `below`, or to that of the empty region, from slot `start` on.
/// The result's slots begin with those that the action produces.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Join {
    pub(super) below: Option<usize>,
    pub(super) start: usize,
    pub(super) action: usize,
    pub(super) operand: Option<Operand>,
    pub(super) toll: Option<Operand>,
}

pub(super) struct Node {
    pub(super) join: Join,
    pub(super) shape: Shape,
    pub(super) bits: f64,
    pub(super) work: Work,
}

/// The last join, of two tables with the same boundary.
pub(crate) struct Closing {
    pub(crate) tables: [usize; 2],
    /// From these slots on, the second table has the first's vertices backwards. Tips come last.
    pub(crate) starts: [usize; 2],
    pub(crate) rules: SmallVec<[Rule; 2]>,
    /// A bound on the length of the total.
    pub(crate) bits: f64,
    /// The moves that the tolls have taken off every path.
    pub(crate) rebate: usize,
    pub(crate) work: Work,
}

/// Each node comes after those that it reads.
pub(super) struct Joins {
    pub(super) nodes: Vec<Node>,
    pub(super) actions: Vec<Action>,
    pub(super) closing: Closing,
}

/// A region: its boundary in order, with `None` for a tip, and where its table comes from.
#[derive(Default)]
struct Side {
    boundary: Vec<Option<Post>>,
    source: Source,
    buried: bool,
    bits: f64,
}

#[derive(Clone, Copy, Default)]
enum Source {
    #[default]
    Empty,
    Leaf(u32),
    Node(usize),
}

/// The run of one boundary that another shares.
#[derive(Default)]
struct Run {
    start: usize,
    /// Ours and theirs.
    posts: SmallVec<[[Post; 2]; 4]>,
    encloses_tip: bool,
}

impl Side {
    fn post_at(&self, vertex: u32) -> Option<Post> {
        self.boundary.iter().flatten().copied().find(|post| post.vertex == vertex)
    }

    fn tip(&self) -> Option<usize> {
        self.boundary.iter().position(Option::is_none)
    }

    fn shape(&self) -> Shape {
        let slots = self.boundary.iter().map(|post| post.map_or(Slot::Tip, slot)).collect();
        Shape { slots, buried: self.buried }
    }

    fn extent(&self) -> Extent {
        let posts = self.boundary.iter().flatten();
        let ternary = posts.clone().filter(|&&post| slot(post) == Slot::Ternary).count();
        let exposed = if self.tip().is_some() { Defect::Exposed } else { Defect::None };
        let defect = if self.buried { Defect::Buried } else { exposed };
        let is_leaf = matches!(self.source, Source::Leaf(_));
        Extent::new(posts.count(), ternary, defect, self.bits as f32, is_leaf)
    }

    fn run_shared_with(&self, other: &Self) -> Run {
        let shared = self
            .boundary
            .iter()
            .enumerate()
            .filter_map(|(place, &post)| Some((place, [post?, other.post_at(post?.vertex)?])));
        let mut shared: SmallVec<[_; 4]> = shared.collect();
        let Some(&last) = shared.last() else { return Run::default() };
        let len = self.boundary.len();
        let gap = |from: usize, to: usize| (to + len - from - 1) % len;
        // The run goes on from one vertex to the next if both regions cross the face between.
        let continues = |(from, before): (usize, [Post; 2]), (to, after): (usize, [Post; 2])| {
            let is_next = gap(from, to) == usize::from(self.boundary[(from + 1) % len].is_none());
            is_next && before[0].exit() == before[1].entry() && after[0].entry() == after[1].exit()
        };
        let befores = std::iter::once(last).chain(shared.iter().copied());
        let first = befores.zip(&shared).position(|(before, &after)| !continues(before, after));
        let after_tip = || shared.iter().position(|post| Some(post.0) > self.tip()).unwrap_or(0);
        let first = first.unwrap_or_else(after_tip);
        shared.rotate_left(first);
        let encloses_tip = shared.windows(2).any(|pair| gap(pair[0].0, pair[1].0) > 0);
        Run { start: shared[0].0, posts: shared.iter().map(|post| post.1).collect(), encloses_tip }
    }
}

struct Lowering<'a> {
    graph: &'a Graph<'a>,
    purpose: Purpose,
    tolls: Tolls,
    nodes: Vec<Node>,
    actions: Vec<Action>,
    known_joins: FxHashMap<Join, usize>,
    known_actions: FxHashMap<Action, usize>,
    known_ways: FxHashMap<&'a Tally, u32>,
}

impl Joins {
    pub(super) fn new(graph: &Graph, tree: &Tree, purpose: Purpose) -> Self {
        let (nodes, actions, known_joins, known_actions, known_ways) = Default::default();
        let tolls = Tolls::new(graph, tree, purpose);
        let mut lowering = Lowering {
            graph,
            purpose,
            tolls,
            nodes,
            actions,
            known_joins,
            known_actions,
            known_ways,
        };
        let mut finished = Vec::new();
        let mut sides_of = |lowering: &Lowering, node, result: Option<Side>| {
            finished.extend(result);
            tree.children(node).expect("a join has children").map(|child| {
                match tree.children(child) {
                    Some(_) => finished.pop().expect("children are finished first"),
                    None => lowering.leaf(child),
                }
            })
        };
        let mut result = None;
        for &node in tree.joins()[1..].iter().rev() {
            result = Some(
                lowering
                    .join(sides_of(&lowering, node, result), lowering.tolls.by_join[node as usize]),
            );
        }
        let closing = lowering.close(sides_of(&lowering, tree.root, result));
        Self { nodes: lowering.nodes, actions: lowering.actions, closing }
    }
}

impl Lowering<'_> {
    fn leaf(&self, leaf: u32) -> Side {
        let mut boundary: Vec<_> = self.graph.posts_of(leaf).map(Some).collect();
        boundary.resize(2, None);
        let edge = self.graph.core.edges.get(leaf as usize);
        let bits = edge.map_or(0.0, |edge| cost::bits(&edge.ways));
        Side { boundary, source: Source::Leaf(leaf), buried: false, bits }
    }

    /// The larger table is streamed past the smaller, unless that one has a tip to bury.
    fn join(&mut self, sides: [Side; 2], toll: Option<u32>) -> Side {
        let runs = [0, 1].map(|side| sides[side].run_shared_with(&sides[1 - side]));
        let claims = [0, 1].map(|side| {
            let is_leaf = matches!(sides[side].source, Source::Leaf(_));
            (sides[side].buried || runs[side].encloses_tip, !is_leaf, sides[side].extent().size())
        });
        let ([first, second], [first_run, second_run]) = (sides, &runs);
        let (mut streamed, run, operand) = match claims[0] < claims[1] {
            true => (second, second_run, first),
            false => (first, first_run, second),
        };
        if let Source::Leaf(_) = streamed.source {
            // An edge reads the same from both its vertices, so its number must not show.
            streamed.boundary.rotate_left(run.start);
            streamed = self.tabulated(streamed);
        }
        if runs.iter().any(|run| run.encloses_tip) {
            self.bury(&mut streamed);
        }
        self.glue(streamed, operand, toll)
    }

    fn glue(&mut self, mut side: Side, mut other: Side, toll: Option<u32>) -> Side {
        let run = side.run_shared_with(&other);
        let other_start = other.run_shared_with(&side).start;
        let extents = [side.extent(), other.extent()];
        let stays = |posts: Option<&[Post; 2]>, is_cut: fn(Post, Post) -> bool| {
            posts.filter(|posts| is_cut(posts[0], posts[1])).map(|posts| posts[0].with(posts[1]))
        };
        let kept = [
            stays(run.posts.first(), |ours, theirs| ours.entry() != theirs.exit()),
            stays(run.posts.last(), |ours, theirs| ours.exit() != theirs.entry()),
        ];
        other.boundary.rotate_left(other_start);
        let toll_at = run.posts.iter().position(|posts| Some(posts[0].vertex) == toll);
        let (entries, operand) = self.operand(other.source, other_start, toll_at);
        let (rules, slots) = (self.rules(&run), other.shape().slots);
        let gluing = Gluing {
            run: run.posts.iter().map(|posts| slot(posts[0])).collect(),
            rules,
            kept: kept.map(|post| post.map(slot)),
            operand: slots,
            entries,
        };
        let own = other.boundary.drain(run.posts.len()..);
        let produced = kept[0].map(Some).into_iter().chain(own).chain(kept[1].map(Some));

        // A plain edge that carries a loose end on to a new vertex changes no number.
        let plain = Entries::Edge { compulsory: false, weighted: false, toll_at: None };
        if entries == plain && gluing.rules[..] == [Rule::MATCH] && kept == [None; 2] {
            side.boundary.splice(run.start..=run.start, produced);
            return side;
        }
        side.boundary.rotate_left(run.start);
        side.boundary.splice(..run.posts.len(), produced);
        side.bits += other.bits + run.posts.len().saturating_sub(1) as f64;
        let work = Work::of_join(&extents[0], &extents[1], &side.extent());
        // All tolls are the same number, and only a pass back tells them apart.
        let toll =
            toll.map(|vertex| Operand::Toll(if self.purpose.is_total() { 0 } else { vertex }));
        self.add_node(&mut side, run.start, Action::Glue(gluing), [operand, toll], work);
        side
    }

    fn close(&mut self, sides: [Side; 2]) -> Closing {
        let mut sides = sides.map(|side| self.tabulated(side));
        let share_a_face = self.graph.tips_share_a_face();
        let work = Work::of_closing(&sides[0].extent(), &sides[1].extent(), share_a_face);
        if !share_a_face {
            sides.iter_mut().for_each(|side| self.bury(side));
        }
        let run = sides[0].run_shared_with(&sides[1]);
        let last = run.posts.last().map(|posts| posts[1]);
        let start = sides[1].boundary.iter().position(|&post| post == last);
        Closing {
            tables: sides.each_ref().map(|side| Self::node(side).expect("both are tabulated")),
            starts: [run.start, start.expect("both have the same vertices")],
            rules: self.rules(&run),
            rebate: self.tolls.rebate(),
            bits: sides[0].bits + sides[1].bits + (run.posts.len() - 1) as f64,
            work,
        }
    }

    fn tabulated(&mut self, side: Side) -> Side {
        if matches!(side.source, Source::Leaf(_)) {
            self.glue(Side::default(), side, None)
        } else {
            side
        }
    }

    fn bury(&mut self, side: &mut Side) {
        let Some(tip) = side.tip() else { return };
        side.boundary.rotate_left(tip);
        side.boundary.remove(0);
        side.buried = true;
        self.add_node(side, tip, Action::Bury, [None; 2], Work::of_burial(&side.extent()));
    }

    fn rules(&self, run: &Run) -> SmallVec<[Rule; 2]> {
        let compulsory = |post: Post| self.graph.core.vertices[post.vertex as usize].compulsory;
        run.posts.iter().map(|&[ours, theirs]| Rule::new(ours, theirs, compulsory(ours))).collect()
    }

    fn operand(
        &mut self,
        source: Source,
        start: usize,
        toll_at: Option<usize>,
    ) -> (Entries, Option<Operand>) {
        let leaf = match source {
            Source::Node(table) => return (Entries::Table, Some(Operand::Table { table, start })),
            Source::Leaf(leaf) => leaf,
            Source::Empty => unreachable!("the empty region is only ever streamed"),
        };
        let Some(edge) = self.graph.core.edges.get(leaf as usize) else {
            return (Entries::Pendant, None);
        };
        let operand = self.tolls.discount(edge).map(|discount| {
            let alike = *self.known_ways.entry(&edge.ways).or_insert(leaf);
            Operand::Edge { edge: if self.purpose.is_total() { alike } else { leaf }, discount }
        });
        (
            Entries::Edge { compulsory: edge.compulsory, weighted: operand.is_some(), toll_at },
            operand,
        )
    }

    fn node(side: &Side) -> Option<usize> {
        if let Source::Node(node) = side.source { Some(node) } else { None }
    }

    fn add_node(
        &mut self,
        side: &mut Side,
        start: usize,
        action: Action,
        [operand, toll]: [Option<Operand>; 2],
        work: Work,
    ) {
        let action = *self.known_actions.entry(action).or_insert_with_key(|action| {
            self.actions.push(action.clone());
            self.actions.len() - 1
        });
        let join = Join { below: Self::node(side), start, action, operand, toll };
        let mut node = *self.known_joins.entry(join).or_insert(self.nodes.len());
        if node == self.nodes.len() || !self.purpose.is_total() {
            node = self.nodes.len();
            self.nodes.push(Node { join, shape: side.shape(), bits: side.bits, work });
        }
        side.source = Source::Node(node);
    }
}
