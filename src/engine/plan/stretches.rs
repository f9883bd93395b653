//! Cuts a long sweep into stretches that are swept on their own.
//!
//! ```text
//!    S . . . │ . . . . │ . . . . │ . . . .       A stretch has a boundary at both its ends, and so
//!    . . . . │ . . . . │ . . . . │ . . . E       a larger table. But its numbers stay short.
//! ```

use super::graph::Graph;
use super::grow::Forest;
use super::parting::Parting;
use super::region::Stencil;
use super::tree::Tree;
use crate::engine::cost;
use crate::error::Result;
use crate::resources::Resources;

/// A stretch has at least so many times the square root of all leaves, and at most half as many
/// again. That balances the work in the stretches with that of joining them.
const LENGTH: usize = 4;

/// `None` if it would cost over `ceiling` nanoseconds.
pub(super) fn sweep(
    stencil: &mut Stencil,
    halves: [&[u32]; 2],
    ceiling: f64,
    resources: &Resources,
) -> Result<Option<Tree>> {
    let (graph, face) = (stencil.graph, stencil.graph.largest_face);
    let anchor =
        |half: &[u32]| half.iter().copied().find(|&it| graph.post_along(it, face).is_some());
    let [Some(first), Some(last)] = halves.map(anchor) else { return Ok(None) };
    let forest =
        Forest::with_parting(stencil, Some(Parting::new(graph, face, [first, last])), resources);
    let mut tree = forest.sweep(halves.map(|half| cut(graph, half)), ceiling)?;
    tree.iter_mut().for_each(|tree| tree.root_between_ends(stencil));
    Ok(tree.filter(Tree::hangs_together))
}

/// Each stretch ends where the sweep's boundary is narrowest.
fn cut<'a>(graph: &Graph, mut leaves: &'a [u32]) -> Vec<&'a [u32]> {
    let (least, mut stretches) = (LENGTH * graph.leaf_count().isqrt(), Vec::new());
    let girths = girths(graph, leaves);
    while leaves.len() > 2 * least {
        let girths = &girths[girths.len() - leaves.len()..];
        let last =
            (least..least + least / 2).min_by(|&one, &other| girths[one].total_cmp(&girths[other]));
        stretches.extend(leaves.split_off(..=last.unwrap_or(least)));
    }
    stretches.push(leaves);
    stretches
}

/// Of the boundary after each leaf.
fn girths(graph: &Graph, leaves: &[u32]) -> Vec<f32> {
    let (mut inside, mut posts) = (vec![0; graph.core.vertices.len()], [0; 3]);
    posts[0] = inside.len();
    let add = |&leaf: &u32| {
        for &vertex in graph.vertices_of(leaf) {
            let (inside, degree) = (&mut inside[vertex as usize], graph.leaves_at(vertex).len());
            // The lesser of its edges inside and outside is one less than a post's states.
            posts[(*inside).min(degree - *inside)] -= 1;
            *inside += 1;
            posts[(*inside).min(degree - *inside)] += 1;
        }
        cost::girth(posts[1] + posts[2], posts[2])
    };
    leaves.iter().map(add).collect()
}
