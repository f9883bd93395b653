//! Cuts one face in two, by an imagined chord between two leaves around it, its *anchors*.
//!
//! ```text
//!      ╭──────── chord ────────╮
//!      │       one part        │      A boundary may cross each face only once. On a long strip
//!      A · · │ · · · · │ · · · B      that would leave only regions that reach one of its ends.
//!      · · · │ stretch │ · · · ·      With the outer face in two parts, a stretch is a region too.
//!            the other part
//! ```

use super::graph::{Graph, Post};
use super::region::Region;

pub(super) struct Parting {
    pub(super) anchors: [u32; 2],
    /// The part that comes after each anchor. The one after the first has a number of its own.
    beyond: [u32; 2],
    /// For each vertex, one bit for each corner in that part.
    corners: Vec<u8>,
}

impl Parting {
    pub(super) fn new(graph: &Graph, face: u32, anchors: [u32; 2]) -> Self {
        let mut corners = vec![0; graph.core.vertices.len()];
        for (vertex, corner) in graph.corners_between(face, anchors) {
            corners[vertex] |= 1 << corner;
        }
        Self { anchors, beyond: [graph.face_count as u32, face], corners }
    }

    /// Between the tips, if they lie in one face.
    pub(super) fn of_tips(graph: &Graph) -> Option<Self> {
        graph.tips_share_a_face().then(|| Self::new(graph, graph.tip_faces[0], graph.pendants()))
    }

    /// The faces and parts that a region's boundary crosses, given a bit for each anchor inside.
    pub(super) fn faces<'a>(
        parting: Option<&'a Self>,
        graph: &'a Graph,
        (region, anchors): (&'a Region, u8),
    ) -> impl Iterator<Item = u32> {
        let after = move |&post: &Post| match parting {
            Some(it) if it.corners[post.vertex as usize] >> post.exit() & 1 == 1 => it.beyond[0],
            _ => graph.face_after(post),
        };
        let crosses_chord = parting.filter(|_| anchors.count_ones() == 1);
        let beyond = crosses_chord.map(|it| it.beyond[usize::from(anchors) - 1]);
        region.posts.iter().map(after).chain(beyond)
    }
}
