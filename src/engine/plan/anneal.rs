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

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::knob;
use super::region::{Region, Stencil};
use super::tree::Tree;
use crate::engine::cost::{self, MAX_WIDTH};
use crate::error::Result;
use crate::resources::Resources;

/// How many times the temperature falls in one run.
const STAGES: usize = 32;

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
    seed: u64,
    resources: &Resources,
) -> Result<()> {
    let joins = tree.joins();
    let mut nanos = vec![0.0; tree.len()];
    joins.iter().for_each(|&node| nanos[node as usize] = tree.nanos_at(node, stencil));
    let mut annealer = Annealer { tree, stencil, nanos, spare: Region::default() };
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    for stage in 0..STAGES {
        let temperature =
            knob(2, 0.3) * (1.0 - (stage + 1) as f32 / STAGES as f32).powf(knob(3, 1.0));
        let tolerances: [f32; 64] =
            std::array::from_fn(|i| 1.0 - temperature * ((i as f32 + 0.5) / 64.0).ln());
        let mut left = moves / STAGES;
        while left > 0 {
            let total: f32 = joins.iter().map(|&node| annealer.nanos[node as usize]).sum();
            let floor = total * knob(4, 0.0) / joins.len() as f32;
            let least = total * knob(5, 0.0) / joins.len() as f32;
            let mut active = Vec::new();
            let mut stack = vec![(annealer.tree.root, 0i32)];
            let reach = knob(18, 2.0) as i32;
            while let Some((node, credit)) = stack.pop() {
                if let Some(children) = annealer.tree.children(node) {
                    let credit =
                        if annealer.nanos[node as usize] >= least { reach } else { credit - 1 };
                    if credit >= 0 && children.iter().any(|&c| annealer.tree.children(c).is_some())
                    {
                        active.push(node);
                    }
                    stack.extend(children.map(|c| (c, credit)));
                }
            }
            for _ in 0..(knob(6, 2.0) as usize * joins.len()).div_ceil(active.len().max(1)) {
                for &top in &active {
                    let draw = random.next_u64();
                    annealer.try_rotation(
                        top,
                        draw as usize,
                        tolerances[(draw >> 58) as usize],
                        floor,
                    );
                }
                left = left.saturating_sub(active.len().max(1));
                if left == 0 {
                    break;
                }
            }
            resources.check()?;
        }
    }
    Ok(())
}

impl Annealer<'_, '_> {
    /// Makes the rotation that `choice` picks, unless it multiplies the cost by over `tolerance`.
    fn try_rotation(&mut self, top: u32, choice: usize, tolerance: f32, floor: f32) -> Option<()> {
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
        if seam == 0 || (rest_seam == 0 && !is_root) || new.ends == 0b11 || new.width() > MAX_WIDTH
        {
            return None;
        }
        let below = cost::join(&moved.extent, &other.extent, &new.extent);
        let above = match is_root {
            true => {
                cost::closing(&kept.extent, &new.extent, self.stencil.graph.tips_share_a_face())
            }
            false => cost::join(&kept.extent, &new.extent, &whole.extent),
        };
        let before = self.nanos[inner as usize] + self.nanos[top as usize];
        if below + above + floor > (before + floor) * tolerance {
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
