//! Improves a plan by simulated annealing. The one move is a rotation:
//!
//! ```text
//!        top                   top
//!       /   \                 /   \
//!    inner   uncle   →    stays   inner
//!    /   \                        /   \
//! stays  moves                 moves   uncle
//! ```
//!
//! Only `inner` gets a new boundary, so a move is judged by one scan.

use rand::Rng;

use super::region::{Region, Stencil};
use super::tree::Tree;
use crate::engine::cost::MAX_WIDTH;
use crate::error::Result;
use crate::resources::Resources;

/// How many times the temperature falls in one run.
const STAGES: usize = 16;
const HOTTEST: f32 = 0.25;
/// Joins are worth rotating this many levels below one that costs a good share of the mean.
const REACH: u8 = 3;

struct Annealer<'a, 'g> {
    tree: &'a mut Tree,
    stencil: &'a mut Stencil<'g>,
    nanos: Vec<f32>,
    spare: Region,
}

/// Tries about so many `moves`, cooling all the while. The result may be worse than the start.
pub(super) fn anneal(
    tree: &mut Tree,
    stencil: &mut Stencil,
    moves: usize,
    random: &mut impl Rng,
    resources: &Resources,
) -> Result<()> {
    let mut nanos = vec![0.0; tree.len()];
    tree.joins().iter().for_each(|&node| nanos[node as usize] = tree.nanos_at(node, stencil));
    let mut annealer = Annealer { tree, stencil, nanos, spare: Region::default() };
    for stage in (0..STAGES).rev() {
        // Metropolis's rule on the logarithm of the cost, with its random part tabulated.
        let temperature = HOTTEST * stage as f32 / STAGES as f32;
        let tolerances: [f32; 32] =
            std::array::from_fn(|rank| 1.0 - temperature * ((rank as f32 + 0.5) / 32.0).ln());
        let (mut active, mut stale) = (Vec::new(), 0);
        for turn in 0..moves / STAGES {
            if stale == 0 {
                resources.check()?;
                (active, stale) = (annealer.active(), 2 * annealer.stencil.graph.leaf_count());
            }
            let draw = random.next_u32() as usize;
            annealer.try_rotation(active[turn % active.len()], draw, tolerances[draw >> 27]);
            stale -= 1;
        }
    }
    Ok(())
}

impl Annealer<'_, '_> {
    /// The joins worth rotating, each before those below it. Most of a large tree costs nothing.
    fn active(&self) -> Vec<u32> {
        let least = 0.3 * self.nanos.iter().sum::<f32>() / self.stencil.graph.leaf_count() as f32;
        let (mut active, mut pending) = (Vec::new(), vec![(self.tree.root, REACH + 1)]);
        while let Some((node, reach)) = pending.pop() {
            let Some(children) = self.tree.children(node) else { continue };
            let reach =
                if self.nanos[node as usize] >= least { REACH } else { reach.saturating_sub(1) };
            let can_rotate = children.iter().any(|&child| self.tree.children(child).is_some());
            active.extend((reach > 0 && can_rotate).then_some(node));
            pending.extend(children.map(|child| (child, reach)));
        }
        active
    }

    /// Makes the rotation that `choice` picks, unless it multiplies the cost by over `tolerance`.
    fn try_rotation(&mut self, top: u32, choice: usize, tolerance: f32) -> Option<()> {
        let tree = &mut *self.tree;
        let pair = tree.children(top)?;
        let side = if tree.children(pair[choice & 1]).is_some() { choice & 1 } else { !choice & 1 };
        let (inner, uncle) = (pair[side], pair[1 - side]);
        let pair = tree.children(inner)?;
        let (stays, moves) = (pair[choice >> 1 & 1], pair[!choice >> 1 & 1]);
        let [whole, old, kept, moved, other] =
            [top, inner, stays, moves, uncle].map(|node| &tree.region(node).outline);

        self.stencil.load(tree.region(uncle));
        let (new, _) = self.stencil.outline_with(tree.region(moves));
        // A curve bounds the new region if both it and all the rest hang together.
        let seam = moved.seam(other, &new);
        let rest_seam = kept.corners() + seam - kept.seam(moved, old) - old.seam(other, whole);
        let is_root = top == tree.root;
        let graph = self.stencil.graph;
        // The rest may hang together by the chord between the tips.
        let tips_meet = graph.tips_share_a_face() && kept.ends != 0 && whole.ends != 0b11;
        let rest_is_one = rest_seam > 0 || tips_meet || is_root;
        if seam == 0 || !rest_is_one || new.ends == 0b11 || new.width() > MAX_WIDTH {
            return None;
        }
        let below = graph.tariff.join(&moved.extent, &other.extent, &new.extent);
        let above = match is_root {
            true => graph.closing_nanos(&kept.extent, &new.extent),
            false => graph.tariff.join(&kept.extent, &new.extent, &whole.extent),
        };
        let before = self.nanos[inner as usize] + self.nanos[top as usize];
        if below + above > before * tolerance {
            return None;
        }

        self.stencil.unite(tree.region(moves), new, &mut self.spare);
        std::mem::swap(&mut tree.nodes[inner as usize].region, &mut self.spare);
        tree.nodes[inner as usize].children = Some([moves, uncle]);
        tree.nodes[top as usize].children = Some([stays, inner]);
        (self.nanos[inner as usize], self.nanos[top as usize]) = (below, above);
        Some(())
    }
}
