//! A region's boundary in order, and where two boundaries meet.

use smallvec::SmallVec;

use super::action::slot;
use super::span::Span;
use crate::engine::cost::{Defect, Extent};
use crate::engine::plan::Post;
use crate::engine::shape::{Hidden, Shape, Slot};

/// A region: its boundary in order, with `None` for a tip, and where its table comes from.
#[derive(Default)]
pub(super) struct Side {
    pub(super) boundary: Vec<Option<Post>>,
    /// Whether the boundary runs the other way round, as it would in a mirror.
    pub(super) is_flipped: bool,
    pub(super) source: Source,
    pub(super) hidden: Hidden,
    pub(super) bits: f64,
    pub(super) span: Span,
}

#[derive(Clone, Copy, Default)]
pub(super) enum Source {
    #[default]
    Empty,
    Leaf(u32),
    Node(usize),
}

/// The run of one boundary that another shares.
#[derive(Default)]
pub(super) struct Run {
    pub(super) start: usize,
    /// Ours and theirs.
    pub(super) posts: SmallVec<[Post; 2], 4>,
    pub(super) encloses_tip: bool,
}

impl Side {
    fn post_at(&self, vertex: u32) -> Option<Post> {
        self.boundary.iter().flatten().copied().find(|post| post.vertex == vertex)
    }

    /// Whether no other post lies between the first and the second.
    fn has_in_turn(&self, [first, second]: [Post; 2]) -> bool {
        let posts = self.boundary.iter().flatten().cycle();
        posts.skip_while(|&&post| post != first).nth(1) == Some(&second)
    }

    pub(super) fn tip(&self) -> Option<usize> {
        self.boundary.iter().position(Option::is_none)
    }

    /// The first of two tips. They lie in one face, and so side by side.
    pub(super) fn pair_of_tips(&self) -> Option<usize> {
        let len = self.boundary.len();
        (0..len)
            .find(|&slot| [slot, (slot + 1) % len].iter().all(|&it| self.boundary[it].is_none()))
    }

    pub(super) fn shape(&self) -> Shape {
        let slots = self.boundary.iter().map(|post| post.map_or(Slot::Tip, slot)).collect();
        Shape { slots, hidden: self.hidden }
    }

    pub(super) fn extent(&self) -> Extent {
        let posts = self.boundary.iter().flatten();
        let ternary = posts.clone().filter(|&&post| slot(post) == Slot::Ternary).count();
        let exposed = if self.tip().is_some() { Defect::Exposed } else { Defect::None };
        let defect = if self.hidden == Hidden::Buried { Defect::Buried } else { exposed };
        let is_leaf = matches!(self.source, Source::Leaf(_));
        Extent::new(posts.count(), ternary, defect, self.bits as f32, is_leaf)
    }

    pub(super) fn node(&self) -> Option<usize> {
        if let Source::Node(node) = self.source { Some(node) } else { None }
    }

    /// Whether another region lies just before and just after this one, at a vertex of both.
    pub(super) fn touches(&self, [ours, theirs]: [Post; 2]) -> [bool; 2] {
        let (before, after) = (ours.entry() == theirs.exit(), ours.exit() == theirs.entry());
        if self.is_flipped { [after, before] } else { [before, after] }
    }

    /// For two sides of one boundary: our run, the slot from which they are read, and the vertices
    /// between those starts. A side starts after its tip, and else where the other does.
    pub(super) fn align_with(&self, other: &Self, is_flipped: bool) -> (Run, usize, usize) {
        let (mut run, len) = (self.run_shared_with(other), other.boundary.len());
        let first = if is_flipped { run.posts.first() } else { run.posts.last() };
        let facing = other.boundary.iter().position(|&post| post == first.map(|posts| posts[1]));
        let facing = facing.expect("both have the same vertices");
        let start = other.tip().map_or(facing, |tip| (tip + 1) % len);
        let apart = (facing + len - start) % len;
        if self.tip().is_some() {
            return (run, start, apart);
        }
        run.start = (run.start + apart) % run.posts.len();
        run.posts.rotate_left(apart);
        (run, start, 0)
    }

    pub(super) fn run_shared_with(&self, other: &Self) -> Run {
        let shared = self
            .boundary
            .iter()
            .enumerate()
            .filter_map(|(place, &post)| Some((place, [post?, other.post_at(post?.vertex)?])));
        let mut shared: SmallVec<_, 4> = shared.collect();
        let Some(&last) = shared.last() else { return Run::default() };
        let len = self.boundary.len();
        let gap = |from: usize, to: usize| (to + len - from - 1) % len;
        // The run goes on from one vertex to the next if both boundaries go straight there.
        let continues = |(from, before): (usize, [Post; 2]), (to, after): (usize, [Post; 2])| {
            let is_next = gap(from, to) == usize::from(self.boundary[(from + 1) % len].is_none());
            let theirs = match self.is_flipped == other.is_flipped {
                true => [after[1], before[1]],
                false => [before[1], after[1]],
            };
            is_next
                && self.touches(before)[1]
                && self.touches(after)[0]
                && other.has_in_turn(theirs)
        };
        let befores = std::iter::once(last).chain(shared.iter().copied());
        let first = befores.zip(&shared).position(|(before, &after)| !continues(before, after));
        let after_tip = || shared.iter().position(|post| Some(post.0) > self.tip()).unwrap_or(0);
        let first = first.unwrap_or_else(after_tip);
        shared.rotate_left(first);
        let encloses_tip = shared.windows(2).any(|pair| gap(pair[0].0, pair[1].0) > 0);
        Run { start: shared[0].0, posts: shared.iter().map(|post| post.1).collect(), encloses_tip }
    }
}
