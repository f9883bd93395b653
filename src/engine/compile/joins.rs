//! Restates a plan's joins by position on the boundary. Joins that then read alike are one
//! computation, which is how a maze's symmetry halves the work without being looked for.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::action::{Action, Entries, Gluing, Rule, slot};
use super::closing::Closing;
use super::omissions::Omissions;
use super::side::{Run, Side, Source};
use super::span::Span;
use super::tolls::{Purpose, Tolls};
use crate::census::{Odds, Tally};
use crate::engine::cost::{self, Work};
use crate::engine::plan::{Graph, Plan, Post, Symmetry, Tree};
use crate::engine::shape::{Hidden, Shape};

/// Where a join finds the numbers to multiply by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operand {
    /// The ways along the core's edge with this number, less so many moves. The numbers after the
    /// edges' are the vertices' tolls, which have one way.
    Single { number: u32, discount: u8 },
    /// A table's entries, read from slot `start` on.
    Table { table: usize, start: usize },
}

impl Operand {
    pub(crate) fn table(self) -> Option<usize> {
        if let Self::Table { table, .. } = self { Some(table) } else { None }
    }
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

impl Join {
    pub(super) fn operands(self) -> impl Iterator<Item = Operand> {
        self.operand.into_iter().chain(self.toll)
    }

    /// The nodes that it reads.
    pub(super) fn inputs(self) -> impl Iterator<Item = usize> {
        self.below.into_iter().chain(self.operand.and_then(Operand::table))
    }
}

pub(super) struct Node {
    pub(super) join: Join,
    /// The first node with the same table.
    original: usize,
    pub(super) shape: Shape,
    pub(super) bits: f64,
    pub(super) span: Span,
    /// A bit for each slot, if its vertex is dark.
    pub(super) dark_slots: u64,
    pub(super) work: Work,
}

/// Each node comes after those that it reads. Some may go unread.
pub(super) struct Joins {
    pub(super) nodes: Vec<Node>,
    pub(super) actions: Vec<Action>,
    pub(super) closing: Closing,
    pub(super) omissions: Omissions,
}

struct Lowering<'a> {
    graph: &'a Graph<'a>,
    purpose: Purpose,
    tolls: Tolls,
    nodes: Vec<Node>,
    actions: Vec<Action>,
    omissions: Omissions,
    known_joins: FxHashMap<Join, usize>,
    known_actions: FxHashMap<Action, usize>,
    known_ways: FxHashMap<(&'a Tally, Odds), u32>,
}

impl Joins {
    pub(super) fn new(graph: &Graph, Plan { tree, symmetry, .. }: &Plan, purpose: Purpose) -> Self {
        let (nodes, actions, omissions) = Default::default();
        let (known_joins, known_actions, known_ways) = Default::default();
        let mut lowering = Lowering {
            graph,
            purpose,
            tolls: Tolls::new(graph, tree, purpose),
            nodes,
            actions,
            omissions,
            known_joins,
            known_actions,
            known_ways,
        };
        let [first, second] = tree.children(tree.root).expect("the root joins two halves");
        let second = lowering.half(tree, second, *symmetry == Some(Symmetry::Mirror));
        let first = lowering.half(tree, first, false);
        let closing = lowering.close([first, second]);
        let Lowering { nodes, actions, omissions, .. } = lowering;
        Self { nodes, actions, closing, omissions }
    }
}

impl Lowering<'_> {
    fn half(&mut self, tree: &Tree, top: u32, is_flipped: bool) -> Side {
        let mut finished = Vec::new();
        for node in tree.joins_from(top).into_iter().rev() {
            let side = |child| match tree.children(child) {
                Some(_) => finished.pop().expect("children are finished first"),
                None => self.leaf(child, is_flipped),
            };
            let sides = tree.children(node).expect("a join has children").map(side);
            finished.push(self.join(sides, self.tolls.by_join[node as usize]));
        }
        let side = finished.pop().unwrap_or_else(|| self.leaf(top, is_flipped));
        self.tabulated(side)
    }

    fn leaf(&self, leaf: u32, is_flipped: bool) -> Side {
        let mut boundary: Vec<_> = self.graph.posts_of(leaf).map(Some).collect();
        boundary.resize(2, None);
        let mut side = Side { boundary, is_flipped, source: Source::Leaf(leaf), ..Side::default() };
        if let Some(edge) = self.graph.core.edges.get(leaf as usize) {
            let discount = isize::from(self.tolls.discount(edge));
            side.bits = cost::bits(&edge.ways);
            side.span = Span::of(edge.ways.terms().iter().map(|term| term.0 as isize - discount));
        } else if self.tolls.is_dark(self.graph.core, self.graph.vertices_of(leaf)[0]) {
            // A pendant ends a strand without a move.
            side.span.phase = self.tolls.stride as isize / 2;
        }
        side
    }

    fn join(&mut self, sides: [Side; 2], toll: Option<u32>) -> Side {
        let runs = [0, 1].map(|side| sides[side].run_shared_with(&sides[1 - side]));
        let hides_tip = |side: usize| sides[side].hidden != Hidden::None || runs[side].encloses_tip;
        let claims = [0, 1].map(|side| sides[side].extent().claim(hides_tip(side)));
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
        let mut union = self.glue(streamed, operand, toll);
        if let Some(first) = union.pair_of_tips() {
            self.hide_tips(&mut union, first, Action::Tie);
        }
        union
    }

    fn glue(&mut self, mut side: Side, mut other: Side, toll: Option<u32>) -> Side {
        let run = side.run_shared_with(&other);
        let other_start = other.run_shared_with(&side).start;
        let extents = [side.extent(), other.extent()];
        let kept = [(run.posts.first(), 0), (run.posts.last(), 1)].map(|(posts, outwards)| {
            let posts = posts.filter(|&&posts| !side.touches(posts)[outwards])?;
            Some(posts[0].with(posts[1]))
        });
        other.boundary.rotate_left(other_start);
        let (rules, slots) = (self.rules(&run), other.shape().slots);
        let own = other.boundary.drain(run.posts.len()..);
        let produced = kept[0].map(Some).into_iter().chain(own).chain(kept[1].map(Some));

        // An edge that only carries a loose end on to a new vertex may change no number.
        if let (Source::Leaf(leaf), [Rule::MATCH], [None, None], None) =
            (other.source, &rules[..], kept, toll)
            && self.graph.core.edges.get(leaf as usize).is_some_and(|it| self.tolls.may_omit(it))
        {
            self.omissions.implied.push([leaf, run.posts[0][0].vertex]);
            side.boundary.splice(run.start..=run.start, produced);
            return side;
        }
        side.boundary.rotate_left(run.start);
        side.boundary.splice(..run.posts.len(), produced);
        side.bits += other.bits + run.posts.len().saturating_sub(1) as f64;
        side.span =
            side.span + other.span + Span::of(toll.map(|it| -isize::from(self.tolls.toll(it))));

        let toll_at = run.posts.iter().position(|posts| Some(posts[0].vertex) == toll);
        let (entries, operand) = self.operand(other.source, other_start, toll_at);
        let first_toll = self.graph.core.edges.len() as u32;
        let toll = toll.map(|vertex| Operand::Single {
            number: first_toll + vertex,
            discount: self.tolls.toll(vertex),
        });
        let gluing = Gluing {
            run: run.posts.iter().map(|posts| slot(posts[0])).collect(),
            rules,
            kept: kept.map(|post| post.map(slot)),
            operand: slots,
            entries,
        };
        let work = Work::of_join(&extents[0], &extents[1], &side.extent());
        self.add_node(&mut side, run.start, Action::Glue(gluing), [operand, toll], work);
        side
    }

    fn close(&mut self, mut sides: [Side; 2]) -> Closing {
        let share_a_face = self.graph.tips_share_a_face();
        let work = Work::of_closing(&sides[0].extent(), &sides[1].extent(), share_a_face);
        let is_flipped = sides[1].is_flipped;
        // A mirror image cannot be read from a start of its own.
        if is_flipped && !share_a_face {
            sides.iter_mut().for_each(|side| self.bury(side));
        }
        // The first side is summed down to the second's patterns, once for each of its planes. So
        // it should be the one with more patterns, or else the one with shorter numbers.
        let fitness = |side: &Side| (side.hidden == Hidden::Buried, -side.bits);
        if fitness(&sides[0]) < fitness(&sides[1]) {
            sides.swap(0, 1);
        }
        let (run, start, apart) = sides[0].align_with(&sides[1], is_flipped);
        let tables = sides.each_ref().map(|side| side.node().expect("both are tabulated"));
        let mut closing = Closing {
            tables,
            starts: [run.start, start],
            apart,
            is_flipped,
            is_tied: sides.iter().any(|side| side.hidden == Hidden::Tied),
            rules: self.rules(&run),
            is_symmetric: false,
            rebate: self.tolls.rebate,
            bits: sides[0].bits + sides[1].bits + (run.posts.len() - 1) as f64,
            work,
        };
        let [first, second] = tables.map(|table| &self.nodes[table]);
        let are_twins = first.original == second.original && self.purpose != Purpose::Guide;
        if are_twins && closing.treats_sides_alike(first.shape.slots.len()) {
            (closing.tables, closing.is_symmetric) = ([tables[0]; 2], true);
            if !self.purpose.is_total() {
                self.omissions.twins = self.twins(tables);
            }
        }
        closing
    }

    /// For each weight under the first of two nodes that read alike, that under the second.
    fn twins(&self, tops: [usize; 2]) -> Vec<Option<u32>> {
        let mut twins = vec![None; self.graph.core.edges.len() + self.graph.core.vertices.len()];
        let mut pending = vec![(tops[0], tops[1])];
        while let Some((ours, theirs)) = pending.pop() {
            let [ours, theirs] = [ours, theirs].map(|node| self.nodes[node].join);
            pending.extend(ours.inputs().zip(theirs.inputs()));
            for pair in ours.operands().zip(theirs.operands()) {
                if let (Operand::Single { number, .. }, Operand::Single { number: twin, .. }) = pair
                {
                    twins[number as usize] = Some(twin);
                }
            }
        }
        twins
    }

    fn tabulated(&mut self, side: Side) -> Side {
        let empty = Side { is_flipped: side.is_flipped, ..Side::default() };
        if side.node().is_none() { self.glue(empty, side, None) } else { side }
    }

    fn bury(&mut self, side: &mut Side) {
        if let Some(tip) = side.tip() {
            self.hide_tips(side, tip, Action::Bury);
        }
    }

    fn hide_tips(&mut self, side: &mut Side, first: usize, action: Action) {
        side.boundary.rotate_left(first);
        side.boundary.drain(..action.consumed());
        side.hidden = action.hides().unwrap_or(side.hidden);
        self.add_node(side, first, action, [None; 2], Work::of_hiding(&side.extent()));
    }

    fn rules(&self, run: &Run) -> SmallVec<Rule, 2> {
        let compulsory = |post: Post| self.graph.core.vertices[post.vertex as usize].compulsory;
        run.posts.iter().map(|&[ours, theirs]| Rule::new(ours, theirs, compulsory(ours))).collect()
    }

    fn operand(
        &self,
        source: Source,
        start: usize,
        toll_at: Option<usize>,
    ) -> (Entries, Option<Operand>) {
        let number = match source {
            Source::Node(table) => return (Entries::Table, Some(Operand::Table { table, start })),
            Source::Leaf(leaf) => leaf,
            Source::Empty => unreachable!("the empty region is only ever streamed"),
        };
        let Some(edge) = self.graph.core.edges.get(number as usize) else {
            return (Entries::Pendant, None);
        };
        let (weighted, discount) = (self.tolls.is_weighted(edge), self.tolls.discount(edge));
        let entries = Entries::Edge { compulsory: edge.compulsory, weighted, toll_at };
        (entries, weighted.then_some(Operand::Single { number, discount }))
    }

    /// A pass back tells equal joins apart, so only a total shares them.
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
        let join = Join { below: side.node(), start, action, operand, toll };
        let (alike, new) = (self.first_alike(join), self.nodes.len());
        let original = *self.known_joins.entry(alike).or_insert(new);
        let node = if self.purpose.is_total() { original } else { new };
        if node == new {
            let (shape, span) = (side.shape(), side.span);
            let bits =
                if matches!(self.purpose, Purpose::Draw | Purpose::Odds) { 0.0 } else { side.bits };
            let is_dark = |post: &Post| self.tolls.is_dark(self.graph.core, post.vertex);
            let posts = side.boundary.iter().rev().map(|post| post.as_ref().is_some_and(is_dark));
            let dark_slots = posts.fold(0, |later, is_dark| later << 1 | u64::from(is_dark));
            self.nodes.push(Node { join, original, shape, bits, span, dark_slots, work });
        }
        side.source = Source::Node(node);
    }

    /// The same join, of the first tables and weights that have the same numbers.
    fn first_alike(&mut self, join: Join) -> Join {
        let edges = &self.graph.core.edges;
        let mut alike = |operand| match operand {
            Operand::Table { table, start } => {
                Operand::Table { table: self.nodes[table].original, start }
            }
            Operand::Single { number, discount } => {
                let first = |ways| *self.known_ways.entry(ways).or_insert(number);
                let number =
                    edges.get(number as usize).map(|edge| (&edge.ways, edge.odds)).map(first);
                Operand::Single { number: number.unwrap_or(edges.len() as u32), discount }
            }
        };
        let (operand, toll) = (join.operand.map(&mut alike), join.toll.map(alike));
        Join { below: join.below.map(|below| self.nodes[below].original), operand, toll, ..join }
    }
}
