//! What one join does to a run of neighbouring slots, told without naming any vertex.

use smallvec::SmallVec;

use crate::engine::plan::Post;
use crate::engine::shape::{self, Hidden, Shape, Slot, Slots};

/// How the letters that two regions give a shared vertex combine; `None` where no path has both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Rule([[Option<u8>; 3]; 3]);

impl Rule {
    /// Both sides must give the same letter, and the vertex is done.
    pub(super) const MATCH: Self = Self([[Some(0), None, None], [None, Some(0), None], [None; 3]]);

    pub(super) fn new(ours: Post, theirs: Post, compulsory: bool) -> Self {
        // With one edge left outside, no path edge and two are the same: that edge stays unused.
        let degree =
            |post: Post, letter| if letter == 0 && post.outside() == 1 { 2 } else { letter };
        let mut rule = [[None; 3]; 3];
        for our in slot(ours).letters() {
            for their in slot(theirs).letters() {
                rule[our as usize][their as usize] = match (
                    degree(ours, our) + degree(theirs, their),
                    ours.with(theirs).outside(),
                ) {
                    (3.., _) | (1, 0) => None,
                    (0, 0 | 1) if compulsory => None,
                    (0 | 2, 0 | 1) => Some(0),
                    (degree, _) => Some(degree),
                };
            }
        }
        Self(rule)
    }

    /// As the other region sees it.
    pub(super) fn transposed(&self) -> Self {
        Self([0, 1, 2].map(|theirs| self.0.map(|row| row[theirs])))
    }

    pub(crate) fn letter(&self, ours: u8, theirs: u8) -> Option<u8> {
        self.0[ours as usize][theirs as usize]
    }
}

pub(super) fn slot(post: Post) -> Slot {
    if post.is_ternary() { Slot::Ternary } else { Slot::Binary }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Action {
    Glue(Gluing),
    /// Takes a tip off the boundary, because its face is about to be closed.
    Bury,
    /// Takes both tips off the boundary, by tying them together.
    Tie,
}

/// Glues a second region, the operand, to a run of slots.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Gluing {
    pub(super) run: Slots,
    /// One for each slot of the run.
    pub(super) rules: SmallVec<Rule, 2>,
    /// What the run's first and last vertex become, if they stay on the boundary.
    pub(super) kept: [Option<Slot>; 2],
    /// The operand's slots: those of the run, backwards, then its own.
    pub(super) operand: Slots,
    pub(super) entries: Entries,
}

/// What is known of an operand's entries before any number is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Entries {
    /// One entry, which is one.
    Pendant,
    /// Unused, which is one unless the edge is compulsory; and used, which is one unless weighted.
    /// Paths that bypass the vertex at place `toll_at` of the run have a weight too.
    Edge {
        compulsory: bool,
        weighted: bool,
        toll_at: Option<usize>,
    },
    Table,
}

impl Entries {
    pub(super) fn toll_at(self) -> Option<usize> {
        if let Self::Edge { toll_at, .. } = self { toll_at } else { None }
    }

    /// `None` if the entry is zero, `Some(None)` if it is one, and else which weight it is.
    pub(super) fn weight(self, entry: u32, pays_toll: bool) -> Option<Option<u32>> {
        match (self, entry) {
            (Self::Table, _) => Some(Some(entry)),
            (Self::Edge { compulsory: true, .. }, 0) => None,
            (Self::Edge { weighted, .. }, 0) if pays_toll => Some(Some(weighted.into())),
            (Self::Edge { weighted: true, .. }, 1) => Some(Some(0)),
            _ => Some(None),
        }
    }
}

impl Action {
    /// The length of the run.
    pub(super) fn consumed(&self) -> usize {
        match self {
            Self::Glue(gluing) => gluing.rules.len(),
            Self::Bury => 1,
            Self::Tie => 2,
        }
    }

    /// How many pairs of a word of the run and an entry of the operand go together.
    pub(super) fn products(&self) -> f64 {
        let Self::Glue(Gluing { run, rules, operand, .. }) = self else { return 0.0 };
        let shared = run.iter().zip(rules).rev().zip(operand).map(|((ours, rule), theirs)| {
            let meetings =
                |theirs| ours.letters().filter_map(|ours| rule.letter(ours, theirs)).count() as f64;
            [theirs.letters().filter(|&letter| letter != 1).map(meetings).sum(), meetings(1)]
        });
        let own = Shape { slots: operand[run.len()..].into(), hidden: Hidden::None };
        shape::count_by_ends(shared)
            .iter()
            .enumerate()
            .map(|(ends, words)| words * own.entries_with(ends))
            .sum()
    }

    /// Changes a window as the action does at slot `at`, and returns where the run then began. A
    /// run can go round the end of a window that is a whole boundary, which is first turned to
    /// start at it.
    pub(super) fn reshape(&self, window: &mut Shape, mut at: usize) -> usize {
        if at + self.consumed() > window.slots.len() {
            window.slots.rotate_left(std::mem::take(&mut at));
        }
        window.slots.drain(at..at + self.consumed());
        window.slots.insert_from_slice_copy(at, &self.produced());
        window.hidden = self.hides().unwrap_or(window.hidden);
        at
    }

    pub(super) fn hides(&self) -> Option<Hidden> {
        match self {
            Self::Glue(_) => None,
            Self::Bury => Some(Hidden::Buried),
            Self::Tie => Some(Hidden::Tied),
        }
    }

    /// The slots that take the run's place.
    pub(super) fn produced(&self) -> Slots {
        let Self::Glue(Gluing { rules, kept, operand, .. }) = self else { return Slots::new() };
        kept[0].into_iter().chain(operand[rules.len()..].iter().copied()).chain(kept[1]).collect()
    }
}
