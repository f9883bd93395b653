//! A core as the planner sees it: leaves that meet at corners.
//!
//! The leaves are the core's edges and two pendant edges, one at each end. A path then runs from
//! the free tip of one pendant to that of the other, and the ends are vertices like any other.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::tariff::Tariff;
use crate::census::Core;
use crate::engine::cost::Extent;

/// Four edges and a pendant.
const MAX_DEGREE: usize = 5;

/// A vertex, and which of its edges lie in some region. Those are consecutive around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Post {
    pub(crate) vertex: u32,
    /// The degree, above one bit for each edge.
    pub(super) code: u8,
}

impl Post {
    fn of_edge(vertex: usize, degree: usize, position: usize) -> Self {
        Self { vertex: vertex as u32, code: (degree << MAX_DEGREE | 1 << position) as u8 }
    }

    pub(super) const fn from_code(code: u8) -> Self {
        Self { vertex: 0, code }
    }

    const fn degree(self) -> u32 {
        self.code as u32 >> MAX_DEGREE
    }

    const fn edges(self) -> u32 {
        self.code as u32 & ((1 << MAX_DEGREE) - 1)
    }

    pub(crate) const fn inside(self) -> u32 {
        self.edges().count_ones()
    }

    pub(crate) const fn outside(self) -> u32 {
        self.degree().saturating_sub(self.inside())
    }

    /// Whether it has two edges on both sides, and so three states.
    pub(crate) const fn is_ternary(self) -> bool {
        self.inside() > 1 && self.outside() > 1
    }

    pub(crate) const fn with(self, other: Self) -> Self {
        Self { vertex: self.vertex, code: self.code | other.code }
    }

    /// One bit for each corner whose next edge is inside. Corner `i` lies between edges `i` and
    /// `i + 1`.
    const fn before_edges(self) -> u32 {
        self.edges() >> 1 | (self.edges() & 1) << self.degree().saturating_sub(1)
    }

    /// The corners between an edge inside and an edge outside.
    pub(super) const fn cut_corners(self) -> u32 {
        (self.edges() ^ self.before_edges()).count_ones()
    }

    /// The corner by which the region's boundary comes to this vertex.
    pub(crate) const fn entry(self) -> usize {
        (self.edges() & !self.before_edges()).trailing_zeros() as usize
    }

    /// The corner by which the region's boundary leaves this vertex.
    pub(crate) const fn exit(self) -> usize {
        (self.before_edges() & !self.edges()).trailing_zeros() as usize
    }
}

/// The leaves around a vertex, clockwise, and the face in the corner after each.
#[derive(Clone)]
struct Star {
    leaves: SmallVec<u32, MAX_DEGREE>,
    faces: [u32; MAX_DEGREE],
}

pub(crate) struct Graph<'a> {
    pub(crate) core: &'a Core,
    pub(super) tariff: Tariff,
    stars: Vec<Star>,
    pub(super) face_count: usize,
    pub(super) largest_face: u32,
    /// The face in which each pendant's tip lies.
    pub(super) tip_faces: [u32; 2],
    /// The number of leaf sides around each of those faces.
    pub(super) rims: [u32; 2],
}

impl<'a> Graph<'a> {
    pub(crate) fn new(core: &'a Core, tariff: Tariff) -> Self {
        let star = |edges: &[u32]| Star { leaves: edges.into(), faces: [u32::MAX; MAX_DEGREE] };
        let stars = core.vertices.iter().map(|vertex| star(&vertex.edges)).collect();
        let (face_count, largest_face, tip_faces, rims) = Default::default();
        let mut graph = Self { core, tariff, stars, face_count, largest_face, tip_faces, rims };
        let sizes = graph.trace_faces();
        graph.face_count = sizes.len();
        graph.largest_face = (0..).zip(&sizes).max_by_key(|face| face.1).map_or(0, |face| face.0);
        graph.add_pendants(&sizes);
        graph
    }

    pub(crate) fn leaf_count(&self) -> usize {
        self.core.edges.len() + 2
    }

    /// The leaves that are pendants.
    pub(crate) fn pendants(&self) -> [u32; 2] {
        [0, 1].map(|end| self.core.edges.len() as u32 + end)
    }

    pub(crate) fn tips_share_a_face(&self) -> bool {
        self.tip_faces[0] == self.tip_faces[1]
    }

    /// The modelled time of the last join.
    pub(super) fn closing_nanos(&self, one: &Extent, other: &Extent) -> f32 {
        self.tariff.closing(one, other, self.tips_share_a_face())
    }

    /// Whether all edges but a rectangle's corners are single moves.
    pub(crate) fn is_open_ground(&self) -> bool {
        let corridors = self.core.edges.iter().filter(|edge| !edge.is_one_move).count();
        corridors <= 4
    }

    /// Two for an edge, one for a pendant.
    pub(crate) fn vertices_of(&self, leaf: u32) -> &'a [u32] {
        match self.core.edges.get(leaf as usize) {
            Some(edge) => &edge.vertices,
            None => std::slice::from_ref(&self.core.ends[leaf as usize - self.core.edges.len()]),
        }
    }

    /// The boundary of the region that is just this leaf.
    pub(crate) fn posts_of(&self, leaf: u32) -> impl Iterator<Item = Post> {
        self.vertices_of(leaf).iter().map(move |&vertex| {
            let vertex = vertex as usize;
            Post::of_edge(vertex, self.stars[vertex].leaves.len(), self.position(vertex, leaf))
        })
    }

    pub(super) fn leaves_at(&self, vertex: u32) -> &[u32] {
        &self.stars[vertex as usize].leaves
    }

    /// The face that the boundary crosses after `post`.
    pub(super) fn face_after(&self, post: Post) -> u32 {
        self.stars[post.vertex as usize].faces[post.exit()]
    }

    /// The vertex from which the leaf runs along this face, if it does.
    pub(super) fn post_along(&self, leaf: u32, face: u32) -> Option<Post> {
        self.posts_of(leaf).find(|&post| self.face_after(post) == face)
    }

    /// The vertices and corners along a face, from one of its leaves to another.
    pub(super) fn corners_between(
        &self,
        face: u32,
        leaves: [u32; 2],
    ) -> impl Iterator<Item = (usize, usize)> {
        let [before, last] = leaves.map(|leaf| {
            let post = self.post_along(leaf, face).expect("the leaf borders the face");
            (post.vertex as usize, post.exit())
        });
        let next =
            move |&corner: &(usize, usize)| (corner != last).then(|| self.next_corner(corner));
        std::iter::successors(Some(self.next_corner(before)), next)
    }

    /// The leaves just outside the boundary's two corners at `post`.
    pub(super) fn leaves_beside(&self, post: Post) -> [u32; 2] {
        let leaves = self.leaves_at(post.vertex);
        [leaves[post.exit()], *leaves.get(post.entry() + 1).unwrap_or(&leaves[0])]
    }

    fn position(&self, vertex: usize, leaf: u32) -> usize {
        let leaves = &self.stars[vertex].leaves;
        leaves.iter().position(|&other| other == leaf).expect("a leaf is listed at its vertices")
    }

    /// Along the same face.
    fn next_corner(&self, (vertex, corner): (usize, usize)) -> (usize, usize) {
        let leaves = &self.stars[vertex].leaves;
        let leaf = *leaves.get(corner + 1).unwrap_or(&leaves[0]);
        let next = match *self.vertices_of(leaf) {
            [one, other] => vertex ^ (one ^ other) as usize,
            _ => vertex,
        };
        (next, self.position(next, leaf))
    }

    /// Labels each corner with its face, and returns the faces' sizes.
    fn trace_faces(&mut self) -> Vec<u32> {
        let mut sizes = Vec::new();
        for first in 0..self.stars.len() {
            for first_corner in 0..self.stars[first].leaves.len() {
                let (mut vertex, mut corner, mut size) = (first, first_corner, 0);
                while self.stars[vertex].faces[corner] == u32::MAX {
                    self.stars[vertex].faces[corner] = sizes.len() as u32;
                    (vertex, corner) = self.next_corner((vertex, corner));
                    size += 1;
                }
                sizes.extend((size > 0).then_some(size));
            }
        }
        sizes
    }

    /// How far the two edges beside a corner of one end lead from the other end.
    fn remoteness(&self, end: usize, corner: usize) -> usize {
        let [here, there] =
            [end, 1 - end].map(|end| &self.core.vertices[self.core.ends[end] as usize]);
        let edges = here.edges.iter().cycle().skip(corner).take(2);
        let cells = edges
            .flat_map(|&edge| self.vertices_of(edge))
            .map(|&vertex| self.core.vertices[vertex as usize].cell);
        cells
            .map(|cell| cell.row.abs_diff(there.cell.row) + cell.col.abs_diff(there.cell.col))
            .sum()
    }

    /// Tables are smaller while their boundary crosses the tip's face. So the tips go in a face
    /// that both ends touch, if there is one, and otherwise in large faces, or else in those that
    /// look towards the other end, which close last.
    fn add_pendants(&mut self, sizes: &[u32]) {
        let faces = self.core.ends.map(|end| {
            let star = &self.stars[end as usize];
            star.faces[..star.leaves.len()].to_vec()
        });
        for end in 0..2 {
            let merit = |&(corner, face): &(usize, &u32)| {
                let shared =
                    faces[1 - end].contains(face).then_some((sizes[*face as usize], *face));
                (shared, sizes[*face as usize], Reverse(self.remoteness(end, corner)))
            };
            let (corner, &face) =
                faces[end].iter().enumerate().max_by_key(merit).expect("an end has edges");
            let pendant = self.pendants()[end];
            let star = &mut self.stars[self.core.ends[end] as usize];
            star.leaves.insert(corner + 1, pendant);
            star.faces.copy_within(corner..MAX_DEGREE - 1, corner + 1);
            self.tip_faces[end] = face;
        }
        let pendants_in_face = 1 + u32::from(self.tips_share_a_face());
        self.rims = self.tip_faces.map(|face| sizes[face as usize] + pendants_in_face);
    }
}
