//! A set of leaves that one closed curve separates from the rest, known by its boundary.

use smallvec::SmallVec;

use super::graph::{Graph, Post};
use crate::engine::cost::{self, Defect, Extent};

/// What each post adds to a boundary, a byte each: itself, whether it has three states, and its
/// cut corners. Packed, the three sum in one addition.
const TOTALS: [u32; 256] = {
    let mut totals = [0; 256];
    let mut code = 0;
    while code < 256 {
        let post = Post::from_code(code as u8);
        if post.inside() > 0 && post.outside() > 0 {
            totals[code] = 1 | (post.is_ternary() as u32) << 8 | post.cut_corners() << 16;
        }
        code += 1;
    }
    totals
};

/// All that the cost of a region depends on.
#[derive(Clone, Copy, Default)]
pub(super) struct Outline {
    totals: u32,
    /// One bit for each pendant inside.
    pub(super) ends: u8,
    /// How many leaf sides around each tip's face are inside.
    rims: [u32; 2],
    pub(super) extent: Extent,
}

impl Outline {
    pub(super) fn width(&self) -> usize {
        self.totals as usize & 0xff
    }

    pub(super) fn corners(&self) -> usize {
        self.totals as usize >> 16
    }

    /// The corners that two regions share, given the outline of their union.
    pub(super) fn seam(&self, other: &Self, union: &Self) -> usize {
        (self.corners() + other.corners() - union.corners()) / 2
    }

    /// Whether it holds this end, and the boundary crosses the face of its tip.
    pub(super) fn exposes(&self, end: usize, graph: &Graph) -> bool {
        self.ends >> end & 1 == 1 && self.rims[end] < graph.rims[end]
    }

    fn with_extent(mut self, graph: &Graph, bits: f32, is_leaf: bool) -> Self {
        let defect = match self.ends {
            0 => Defect::None,
            0b11 if graph.tips_share_a_face() => Defect::None,
            _ if self.exposes(0, graph) || self.exposes(1, graph) => Defect::Exposed,
            _ => Defect::Buried,
        };
        let ternary = self.totals as usize >> 8 & 0xff;
        self.extent = Extent::new(self.width(), ternary, defect, bits, is_leaf);
        self
    }
}

#[derive(Clone, Default)]
pub(super) struct Region {
    /// In no order.
    pub(super) posts: SmallVec<Post, 4>,
    pub(super) outline: Outline,
}

impl Region {
    pub(super) fn leaf(graph: &Graph, leaf: u32) -> Self {
        let posts: SmallVec<_, _> = graph.posts_of(leaf).collect();
        let sides_on = |face| posts.iter().filter(|&&post| graph.face_after(post) == face).count();
        let [first, second] = graph.pendants().map(|pendant| u8::from(pendant == leaf));
        let outline = Outline {
            totals: posts.iter().map(|post| TOTALS[post.code as usize]).sum(),
            ends: first | second << 1,
            rims: graph.tip_faces.map(|face| sides_on(face) as u32),
            extent: Extent::default(),
        };
        let edge = graph.core.edges.get(leaf as usize);
        let bits = edge.map_or(0.0, |edge| cost::bits(&edge.ways) as f32);
        Self { posts, outline: outline.with_extent(graph, bits, true) }
    }
}

/// One region's boundary spread over an array of all vertices, so that its union with any other
/// region takes one scan of that other.
pub(super) struct Stencil<'a> {
    pub(super) graph: &'a Graph<'a>,
    codes: Vec<u8>,
    posts: Vec<Post>,
    outline: Outline,
}

impl<'a> Stencil<'a> {
    pub(super) fn new(graph: &'a Graph<'a>) -> Self {
        let codes = vec![0; graph.core.vertices.len()];
        Self { graph, codes, posts: Vec::new(), outline: Outline::default() }
    }

    pub(super) fn load(&mut self, region: &Region) {
        self.posts.iter().for_each(|post| self.codes[post.vertex as usize] = 0);
        self.posts.clear();
        self.posts.extend_from_slice(&region.posts);
        self.posts.iter().for_each(|post| self.codes[post.vertex as usize] = post.code);
        self.outline = region.outline;
    }

    /// The outline of the union with `other`, and the number of vertices that the two share.
    pub(super) fn outline_with(&self, other: &Region) -> (Outline, usize) {
        let (ours, theirs) = (&self.outline, &other.outline);
        let (mut totals, mut shared) = (ours.totals, 0);
        for post in &other.posts {
            let code = self.codes[post.vertex as usize];
            totals = totals + TOTALS[(code | post.code) as usize] - TOTALS[code as usize];
            shared += usize::from(code != 0);
        }
        let rims = [ours.rims[0] + theirs.rims[0], ours.rims[1] + theirs.rims[1]];
        let outline = Outline { totals, ends: ours.ends | theirs.ends, rims, ..*ours };
        let bits = ours.extent.bits + theirs.extent.bits + shared as f32 - 1.0;
        (outline.with_extent(self.graph, bits, false), shared)
    }

    /// Makes `union` the union with `other`, whose outline is known. This unloads the stencil.
    pub(super) fn unite(&mut self, other: &Region, outline: Outline, union: &mut Region) {
        union.outline = outline;
        union.posts.clear();
        let mut take = |post: Post| std::mem::take(&mut self.codes[post.vertex as usize]);
        for &post in &other.posts {
            let both = post.with(Post::from_code(take(post)));
            if TOTALS[both.code as usize] != 0 {
                union.posts.push(both);
            }
        }
        for post in self.posts.drain(..) {
            if take(post) != 0 {
                union.posts.push(post);
            }
        }
    }

    pub(super) fn union(&mut self, one: &Region, other: &Region) -> Region {
        self.load(one);
        let mut union = Region::default();
        self.unite(other, self.outline_with(other).0, &mut union);
        union
    }
}
