//! Cuts a long sweep into stretches that are swept on their own.
//!
//! ```text
//!    S . . . │ . . . . │ . . . . │ . . . .       A stretch has a boundary at both its ends, and so
//!    . . . . │ . . . . │ . . . . │ . . . E       a larger table. But its numbers stay short.
//! ```

use super::graph::Graph;

/// A stretch has at least so many times the square root of all leaves, and at most half as many
/// again. That balances the work in the stretches with that of joining them.
const LENGTH: usize = 4;

/// Each ends where the sweep's boundary is narrowest.
pub(super) fn of<'a>(graph: &Graph, halves: [&'a [u32]; 2]) -> Vec<&'a [u32]> {
    let (least, mut stretches) = (LENGTH * graph.leaf_count().isqrt(), Vec::new());
    for mut leaves in halves {
        let girths = girths(graph, leaves);
        while leaves.len() > 2 * least {
            let girths = &girths[girths.len() - leaves.len()..];
            let last = (least..least + least / 2).min_by_key(|&last| girths[last]);
            stretches.extend(leaves.split_off(..=last.unwrap_or(least)));
        }
        stretches.push(leaves);
    }
    stretches
}

/// After each leaf, about the logarithm of the table's size.
fn girths(graph: &Graph, leaves: &[u32]) -> Vec<u32> {
    let (mut inside, mut girth) = (vec![0; graph.core.vertices.len()], 0);
    // A vertex with three states makes a table a third larger than one with two does.
    let of_post = |inside: usize, degree: usize| [0, 3, 4][inside.min(degree - inside)];
    let add = |&leaf: &u32| {
        for &vertex in graph.vertices_of(leaf) {
            let (inside, degree) = (&mut inside[vertex as usize], graph.leaves_at(vertex).len());
            girth = girth + of_post(*inside + 1, degree) - of_post(*inside, degree);
            *inside += 1;
        }
        girth
    };
    leaves.iter().map(add).collect()
}
