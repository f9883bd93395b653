//! A core as the planner sees it: leaves that meet at corners.
//!
//! The leaves are the core's edges and two pendant edges, one at each end. A path then runs from
//! the free tip of one pendant to that of the other, and the ends are vertices like any other.
//!
//! Tips that lie in one face count as meeting there, which cuts it into two parts. A region may
//! then cross both, as a stretch of a long strip does.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::tariff::Tariff;
use crate::census::Core;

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
    leaves: SmallVec<[u32; MAX_DEGREE]>,
    faces: [u32; MAX_DEGREE],
    /// One bit for each corner in the second part of the tips' face.
    second_part: u8,
}

pub(crate) struct Graph<'a> {
    pub(crate) core: &'a Core,
    pub(super) tariff: Tariff,
    stars: Vec<Star>,
    /// One for each face, and a last one for that second part.
    pub(super) part_count: usize,
    /// The face in which each pendant's tip lies.
    pub(super) tip_faces: [u32; 2],
    /// The number of leaf sides around each of those faces.
    pub(super) rims: [u32; 2],
    /// If that is one face: the part that a boundary comes to after each tip.
    pub(super) beyond_tips: Option<[u32; 2]>,
}

impl<'a> Graph<'a> {
    pub(crate) fn new(core: &'a Core, tariff: Tariff) -> Self {
        let star = |edges: &[u32]| Star {
            leaves: edges.into(),
            faces: [u32::MAX; MAX_DEGREE],
            second_part: 0,
        };
        let stars = core.vertices.iter().map(|vertex| star(&vertex.edges)).collect();
        let (part_count, tip_faces, rims, beyond_tips) = Default::default();
        let mut graph = Self { core, tariff, stars, part_count, tip_faces, rims, beyond_tips };
        let sizes = graph.trace_faces();
        graph.part_count = sizes.len() + 1;
        graph.add_pendants(&sizes);
        if graph.tips_share_a_face() {
            graph.part_the_face_of_the_tips();
        }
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

    /// Whether two regions, with a bit for each end that they hold, hang together by their tips.
    pub(super) fn tips_meet(&self, ends: u8, other_ends: u8) -> bool {
        self.tips_share_a_face() && ends != 0 && other_ends != 0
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

    /// The same, with a number of its own for the second part of the tips' face.
    pub(super) fn part_after(&self, post: Post) -> u32 {
        match self.stars[post.vertex as usize].second_part >> post.exit() & 1 {
            0 => self.face_after(post),
            _ => self.part_count as u32 - 1,
        }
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

    /// Along the same face; `None` if a pendant comes next.
    fn next_corner(&self, vertex: usize, corner: usize) -> Option<(usize, usize)> {
        let leaves = &self.stars[vertex].leaves;
        let edge = *leaves.get(corner + 1).unwrap_or(&leaves[0]);
        let [one, other] = self.core.edges.get(edge as usize)?.vertices;
        let next = vertex ^ (one ^ other) as usize;
        Some((next, self.position(next, edge)))
    }

    /// The second part runs from the first pendant to the second.
    fn part_the_face_of_the_tips(&mut self) {
        let ([first, _], pendants) = (self.core.ends.map(|end| end as usize), self.pendants());
        let mut next = Some((first, self.position(first, pendants[0])));
        while let Some((vertex, corner)) = next {
            self.stars[vertex].second_part |= 1 << corner;
            next = self.next_corner(vertex, corner);
        }
        self.beyond_tips = Some([self.part_count as u32 - 1, self.tip_faces[0]]);
    }

    /// Labels each corner with its face, and returns the faces' sizes.
    fn trace_faces(&mut self) -> Vec<u32> {
        let mut sizes = Vec::new();
        for first in 0..self.stars.len() {
            for first_corner in 0..self.stars[first].leaves.len() {
                let (mut vertex, mut corner, mut size) = (first, first_corner, 0);
                while self.stars[vertex].faces[corner] == u32::MAX {
                    self.stars[vertex].faces[corner] = sizes.len() as u32;
                    (vertex, corner) = self.next_corner(vertex, corner).expect("no pendant yet");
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
