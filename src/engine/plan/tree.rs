//! The order in which regions are joined.

use super::graph::{Graph, Post};
use super::region::{Region, Stencil};
use super::tariff::Holding;
use crate::engine::cost::Extent;

/// The second tip must come in a region so narrow that one step can both add it and tie it.
const WIDEST_TIP_REGION: usize = 3;

#[derive(Clone)]
pub(super) struct Node {
    /// `None` for a leaf.
    pub(super) children: Option<[u32; 2]>,
    pub(super) region: Region,
}

/// One side of a place where the root could be.
#[derive(Clone, Copy, Default)]
struct Half {
    top: u32,
    nanos: f64,
    holding: Holding,
}

/// A binary tree whose first nodes are the graph's leaves.
///
/// A finished plan has one pendant under each child of its root, or else both under the second,
/// with their tips tied. The second child is made first.
#[derive(Clone)]
pub(crate) struct Tree {
    pub(super) nodes: Vec<Node>,
    pub(crate) root: u32,
}

impl Tree {
    /// The leaves, not yet joined.
    pub(super) fn leaves(stencil: &Stencil) -> Self {
        let count = stencil.graph.leaf_count();
        let mut nodes = Vec::with_capacity(2 * count);
        let leaf = |leaf| Node { children: None, region: Region::leaf(stencil.graph, leaf) };
        nodes.extend((0..count as u32).map(leaf));
        Self { nodes, root: 0 }
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(crate) fn children(&self, node: u32) -> Option<[u32; 2]> {
        self.nodes[node as usize].children
    }

    /// The node's boundary, in no order.
    pub(crate) fn posts(&self, node: u32) -> &[Post] {
        &self.region(node).posts
    }

    pub(super) fn region(&self, node: u32) -> &Region {
        &self.nodes[node as usize].region
    }

    /// Adds a node above two others, and makes it the root.
    pub(super) fn join(&mut self, children: [u32; 2], stencil: &mut Stencil) -> u32 {
        let region = stencil.union(self.region(children[0]), self.region(children[1]));
        self.root = self.nodes.len() as u32;
        self.nodes.push(Node { children: Some(children), region });
        self.root
    }

    /// The nodes that are no leaves, each before its first subtree and that before its second.
    pub(crate) fn joins(&self) -> Vec<u32> {
        self.joins_from(self.root)
    }

    pub(crate) fn joins_from(&self, top: u32) -> Vec<u32> {
        let (mut joins, mut pending) = (Vec::new(), vec![top]);
        while let Some(node) = pending.pop() {
            if let Some(children) = self.children(node) {
                joins.push(node);
                pending.extend(children.into_iter().rev());
            }
        }
        joins
    }

    /// The modelled time of one join.
    pub(super) fn nanos_at(&self, node: u32, stencil: &Stencil) -> f32 {
        let extent = |node| self.extent(node);
        match self.children(node).map(|children| children.map(extent)) {
            None => 0.0,
            Some([one, other]) if extent(node).is_whole() => {
                stencil.graph.closing_nanos(one, other)
            }
            Some([one, other]) => stencil.graph.tariff.join(one, other, extent(node)),
        }
    }

    pub(super) fn nanos(&self, stencil: &Stencil) -> f64 {
        self.joins().iter().map(|&node| f64::from(self.nanos_at(node, stencil))).sum()
    }

    pub(super) fn separates_ends(&self) -> bool {
        self.children(self.root)
            .is_some_and(|[one, _]| self.region(one).outline.ends.count_ones() == 1)
    }

    /// Whether the regions of each join touch. Under a [`Parting`](super::parting::Parting), a move
    /// of the root can join two that share only its chord.
    pub(super) fn hangs_together(&self) -> bool {
        let outline = |node| &self.region(node).outline;
        let touch =
            |join, [one, other]: [u32; 2]| outline(one).seam(outline(other), outline(join)) > 0;
        self.joins().into_iter().all(|join| self.children(join).is_some_and(|it| touch(join, it)))
    }

    pub(super) fn buries_a_tip(&self) -> bool {
        self.children(self.root).into_iter().flatten().any(|half| self.extent(half).is_buried())
    }

    /// The same tree as a finished plan, if one half holds both ends and can tie their tips.
    pub(super) fn with_tied_tips(&self, graph: &Graph) -> Option<Self> {
        let (half, other) = self.child_holding(self.root, 0b11)?;
        let down = |&node: &u32| Some(self.child_holding(node, 0b11)?.0);
        let fork = std::iter::successors(Some(half), down).last()?;
        let is_narrow = |&child: &u32| self.region(child).outline.width() <= WIDEST_TIP_REGION;
        let can_tie = graph.tips_share_a_face()
            && self.region(fork).outline.exposes(0, graph)
            && self.children(fork)?.iter().any(is_narrow);
        can_tie.then(|| {
            let mut tree = self.clone();
            tree.nodes[self.root as usize].children = Some([other, half]);
            tree
        })
    }

    /// Keeps the cuts, and moves the root to the place on the way from pendant to pendant that
    /// takes the least time and memory.
    pub(super) fn root_between_ends(&mut self, stencil: &mut Stencil) {
        let mut spine = self.spine(stencil);
        let forward = self.chain(&spine, stencil);
        spine.reverse();
        let backward = self.chain(&spine, stencil);
        let nanos = |[later, earlier]: [&Half; 2]| {
            let closing =
                stencil.graph.closing_nanos(self.extent(later.top), self.extent(earlier.top));
            later.nanos + earlier.nanos + f64::from(closing + later.holding.after(earlier.holding))
        };
        let cuts = forward.iter().zip(backward.iter().rev());
        let choices = cuts.flat_map(|(one, other)| [[one, other], [other, one]]);
        let best = choices
            .map(|halves| (nanos(halves), halves))
            .min_by(|one, other| one.0.total_cmp(&other.0));
        self.join(best.expect("a spine has two pendants").1.map(|half| half.top), stencil);
    }

    /// Joins the subtrees of a spine but the last, one after the other.
    fn chain(&mut self, spine: &[u32], stencil: &mut Stencil) -> Vec<Half> {
        let mut chain = vec![Half { top: spine[0], ..Half::default() }];
        for &subtree in &spine[1..spine.len() - 1] {
            let below = chain[chain.len() - 1];
            let top = self.join([below.top, subtree], stencil);
            let nanos = below.nanos + f64::from(self.nanos_at(top, stencil));
            let holding =
                below.holding.then(self.extent(below.top), self.extent(top), &stencil.graph.tariff);
            chain.push(Half { top, nanos, holding });
        }
        chain
    }

    fn extent(&self, node: u32) -> &Extent {
        &self.region(node).outline.extent
    }

    /// The first pendant, the subtrees that hang off the way to the second, and the second.
    fn spine(&mut self, stencil: &mut Stencil) -> Vec<u32> {
        let (mut fork, mut rest) = (self.root, None);
        while let Some((both, sibling)) = self.child_holding(fork, 0b11) {
            rest = Some(rest.map_or(sibling, |rest| self.join([rest, sibling], stencil)));
            fork = both;
        }
        let [mut first, second] = [0b01, 0b10].map(|end| {
            let mut node = self.child_holding(fork, end).expect("the fork has both ends").0;
            let mut side = Vec::new();
            while let Some((child, sibling)) = self.child_holding(node, end) {
                side.push(sibling);
                node = child;
            }
            side.push(node);
            side
        });
        first.reverse();
        first.into_iter().chain(rest).chain(second).collect()
    }

    /// The child with just these ends, and its sibling.
    fn child_holding(&self, node: u32, ends: u8) -> Option<(u32, u32)> {
        let [one, other] = self.children(node)?;
        [(one, other), (other, one)]
            .into_iter()
            .find(|pair| self.region(pair.0).outline.ends == ends)
    }
}
