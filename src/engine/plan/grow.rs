//! First plans, grown from the leaves up: greedily, or as a straight sweep.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rand::RngExt;

use super::parting::Parting;
use super::region::{Outline, Stencil};
use super::tree::Tree;
use crate::engine::cost::MAX_WIDTH;
use crate::error::Result;
use crate::resources::Resources;

/// The time of the first plans and the schedule. A quicker plan is not worth another try.
pub(super) const NANOS_PER_LEAF: f64 = 4000.0;
/// The group of a leaf that is not to be joined yet.
const WAITING: u16 = 0;

/// Regions that are joined in pairs, always so that one curve still bounds each.
pub(super) struct Forest<'a, 'g> {
    stencil: &'a mut Stencil<'g>,
    resources: &'a Resources<'a>,
    tree: Tree,
    /// Towards the node that now holds each node, as in a union-find.
    holders: Vec<u32>,
    /// Only regions of one group are joined.
    groups: Vec<u16>,
    group: u16,
    parting: Option<Parting>,
    /// For each node, one bit for each of the parting's anchors inside.
    anchors: Vec<u8>,
    /// The last search that met each face and each node.
    face_stamps: Vec<u32>,
    node_stamps: Vec<u32>,
    stamp: u32,
    taste: Taste,
    nanos: f64,
}

impl<'a, 'g> Forest<'a, 'g> {
    pub(super) fn new(stencil: &'a mut Stencil<'g>, resources: &'a Resources<'a>) -> Self {
        let parting = Parting::of_tips(stencil.graph);
        Self::with_parting(stencil, parting, resources)
    }

    pub(super) fn with_parting(
        stencil: &'a mut Stencil<'g>,
        parting: Option<Parting>,
        resources: &'a Resources<'a>,
    ) -> Self {
        let tree = Tree::leaves(stencil);
        let most_nodes = 2 * tree.len();
        let mut anchors = vec![0; most_nodes];
        for (leaf, bit) in parting.iter().flat_map(|parting| parting.anchors).zip([0b01, 0b10]) {
            anchors[leaf as usize] = bit;
        }
        Self {
            holders: (0..most_nodes as u32).collect(),
            groups: vec![WAITING; most_nodes],
            group: WAITING,
            parting,
            anchors,
            face_stamps: vec![0; stencil.graph.face_count + 1],
            node_stamps: vec![0; most_nodes],
            stamp: 0,
            taste: Taste::USUAL,
            nanos: 0.0,
            stencil,
            resources,
            tree,
        }
    }

    /// Always makes the join that looks best. `None` if that leads to too wide a cut.
    pub(super) fn greedy(mut self, taste: Taste) -> Result<Option<Tree>> {
        self.taste = taste;
        let leaves = (0..self.tree.len() as u32).collect();
        self.finish(leaves)
    }

    /// Takes the leaves of each half's stretches in their order, and then joins those. `None` if
    /// that would cost over `ceiling` nanoseconds.
    pub(super) fn sweep(mut self, halves: [Vec<&[u32]>; 2], ceiling: f64) -> Result<Option<Tree>> {
        let (pendants, mut both) = (self.stencil.graph.pendants(), Vec::new());
        for stretches in halves {
            let mut tops = Vec::new();
            for leaves in stretches {
                // A stretch with an end goes on from all before it, so a root can part the ends.
                if leaves.iter().any(|leaf| pendants.contains(leaf)) {
                    tops = self.join_greedily(tops)?;
                } else {
                    self.group += 1;
                }
                for &leaf in leaves {
                    let top = self.add(leaf)?;
                    if self.nanos > ceiling
                        || self.tree.region(top).outline.width() + 1 >= MAX_WIDTH
                    {
                        return Ok(None);
                    }
                    tops.push(top);
                }
            }
            both.extend(tops);
        }
        self.finish(both)
    }

    /// Whether even the `count` leaves nearest to the graph's middle lead to too wide a cut. That
    /// settles most hopeless cases long before a plan for the whole would.
    pub(super) fn fails_on_sample(mut self, count: usize) -> Result<bool> {
        let graph = self.stencil.graph;
        let [low, high] = graph.core.bounds();
        let distance = |leaf: &u32| {
            let cell = graph.core.vertices[graph.vertices_of(*leaf)[0] as usize].cell;
            (2 * cell.row)
                .abs_diff(low.row + high.row)
                .max((2 * cell.col).abs_diff(low.col + high.col))
        };
        let mut leaves: Vec<u32> = (0..self.tree.len() as u32).collect();
        leaves.select_nth_unstable_by_key(count, distance);
        self.join_greedily(leaves[..count].to_vec())?;
        let widest = self.tree.nodes.iter().map(|node| node.region.outline.width()).max();
        Ok(widest >= Some(MAX_WIDTH - 2))
    }

    /// Joins a leaf with all of the latest group that it can, and returns the node that holds it.
    fn add(&mut self, mut node: u32) -> Result<u32> {
        self.groups[node as usize] = self.group;
        while let Some((_, partner)) = self.best_partner(node) {
            node = self.join([partner, node])?;
        }
        Ok(node)
    }

    fn finish(mut self, nodes: Vec<u32>) -> Result<Option<Tree>> {
        Ok((self.join_greedily(nodes)?.len() == 1).then_some(self.tree))
    }

    /// Makes a new group of those nodes that are in no other, and returns what is left of it.
    fn join_greedily(&mut self, mut nodes: Vec<u32>) -> Result<Vec<u32>> {
        self.group += 1;
        nodes.retain(|&node| self.holders[node as usize] == node);
        nodes.iter().for_each(|&node| self.groups[node as usize] = self.group);
        let first_new = self.tree.len() as u32;
        let offer = |forest: &mut Self, node| {
            forest.best_partner(node).map(|(score, partner)| Reverse((score, node, partner)))
        };
        let mut offers: BinaryHeap<_> =
            nodes.iter().filter_map(|&node| offer(self, node)).collect();
        while let Some(Reverse((_, mut node, partner))) = offers.pop() {
            if self.holder(node) != node {
                continue;
            }
            if self.holder(partner) == partner {
                node = self.join([node, partner])?;
            }
            offers.extend(offer(self, node));
        }
        let all = nodes.into_iter().chain(first_new..self.tree.len() as u32);
        Ok(all.filter(|&node| self.holders[node as usize] == node).collect())
    }

    /// The neighbour to join `node` with, and a score that is lower for better joins.
    fn best_partner(&mut self, node: u32) -> Option<(u32, u32)> {
        let graph = self.stencil.graph;
        let posts = self.tree.region(node).posts.len();
        self.stamp += 1;
        self.stencil.load(self.tree.region(node));
        let ours = (self.tree.region(node), self.anchors[node as usize]);
        for face in Parting::faces(self.parting.as_ref(), graph, ours) {
            self.face_stamps[face as usize] = self.stamp;
        }
        let mut best: Option<(u32, u32)> = None;
        for index in 0..posts {
            for leaf in graph.leaves_beside(self.tree.region(node).posts[index]) {
                let partner = self.holder(leaf);
                let seen = std::mem::replace(&mut self.node_stamps[partner as usize], self.stamp);
                if seen != self.stamp
                    && self.groups[partner as usize] == self.groups[node as usize]
                    && let Some(score) = self.score(node, partner)
                    && best.is_none_or(|best| score < best.0)
                {
                    best = Some((score, partner));
                }
            }
        }
        best
    }

    /// `None` unless the two boundaries meet in one arc, whose vertices and faces outnumber its
    /// corners by one, or all the way round.
    fn score(&self, node: u32, partner: u32) -> Option<u32> {
        let (ours, theirs) = (&self.tree.region(node).outline, self.tree.region(partner));
        let (union, vertices) = self.stencil.outline_with(theirs);
        let anchors = [node, partner].map(|node| self.anchors[node as usize]);
        let faces = Parting::faces(self.parting.as_ref(), self.stencil.graph, (theirs, anchors[1]));
        let faces = faces.filter(|&face| self.face_stamps[face as usize] == self.stamp);
        // The point where they meet on the chord is one more vertex, with two corners.
        let seam = ours.seam(&theirs.outline, &union) + usize::from(!anchors.contains(&0));
        let one_arc = vertices + faces.count() == seam + 1;
        let allowed = (one_arc && union.width() <= MAX_WIDTH) || union.width() == 0;
        allowed.then(|| self.taste.score(ours, &theirs.outline, &union))
    }

    fn join(&mut self, children: [u32; 2]) -> Result<u32> {
        let node = self.tree.join(children, self.stencil);
        children.iter().for_each(|&child| self.holders[child as usize] = node);
        self.groups[node as usize] = self.group;
        self.anchors[node as usize] = children.iter().map(|&it| self.anchors[it as usize]).sum();
        if self.tree.region(node).outline.ends != 0b11 {
            self.nanos += f64::from(self.tree.nanos_at(node, self.stencil));
        }
        if node.is_multiple_of(1 << 12) {
            self.resources.check()?;
        }
        Ok(node)
    }

    fn holder(&mut self, mut node: u32) -> u32 {
        while self.holders[node as usize] != node {
            let above = self.holders[node as usize];
            self.holders[node as usize] = self.holders[above as usize];
            node = above;
        }
        node
    }
}

/// How a greedy plan weighs the result of a join against what it uses up. Greedy plans are chaotic,
/// and a slightly different taste often gives one that is ten times better or worse.
#[derive(Clone, Copy)]
pub(super) struct Taste {
    /// The credit for using up two large tables, and that for the larger of them.
    both: f32,
    larger: f32,
    /// The debit for a large region, which keeps the tree balanced and its numbers short.
    area: f32,
}

impl Taste {
    pub(super) const USUAL: Self = Self { both: 0.4, larger: 0.0, area: 0.3 };

    pub(super) fn random(random: &mut impl RngExt) -> Self {
        let (credit, share) = (random.random_range(0.4..1.1), random.random_range(0.0..0.6));
        Self {
            both: credit * (1.0 - share) / 2.0,
            larger: credit * share,
            area: random.random_range(0.05..0.6),
        }
    }

    /// Lower is better.
    fn score(self, one: &Outline, other: &Outline, union: &Outline) -> u32 {
        let [one, other] = [one, other].map(|outline| outline.extent.girth);
        let credit = self.both * (one + other) + self.larger * one.max(other);
        let area = (union.extent.bits + 10.0).to_bits() as f32 / (1 << 23) as f32;
        // A float's bits are close to its logarithm, and those of positive floats sort as they do.
        (union.extent.girth - credit + self.area * (area - 127.0) + 64.0).to_bits()
    }
}
