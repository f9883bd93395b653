//! Writes programs, one action after the other.

use smallvec::SmallVec;

use super::action::Action;
use super::closing::{Closing, Sight, cap_beside_tip};
use super::diagram::{Diagrams, Halves};
use super::heading::Heading;
use super::program::{Form, Kind, Op, Program, Register, Term};
use super::step::Recipe;
use super::transpose;
use crate::engine::patterns::{Link, Patterns};
use crate::engine::shape::{self, Hidden, Shape, Slot};

/// The value that holds a block; `None` if the block is zero or does not exist.
type Block = Option<Register>;

/// The cap and the cup at each position.
type Links = [fn(u8) -> Link; 2];

/// Writes a step's programs for an even and for an odd number of loose ends outside its window.
pub(super) struct StepBuilder {
    window: Shape,
    heading: Heading,
    /// For each parity that occurs: the program so far, and the block of each word of the window.
    parities: SmallVec<(Writer, Vec<Block>), 2>,
    weights: u32,
}

impl StepBuilder {
    /// With `loads_first`, all loads precede all work. Otherwise the words that differ only where
    /// the joins begin are loaded together, so that work on them can start at once.
    pub(super) fn new(recipe: &Recipe, loads_first: bool) -> Self {
        let (window, heading) = (&recipe.window, recipe.heading());
        let reversed = |word: usize| {
            let digit = |(rest, reversed), &slot: &Slot| {
                (rest / slot as usize, reversed * slot as usize + rest % slot as usize)
            };
            window.slots.iter().rev().fold((word, 0), digit).1
        };
        let ends = shape::ends_by_word(&window.slots);
        let start = |parity| {
            let mut writer = Writer::default();
            let load = |(word, &ends): (usize, &u8)| {
                let due = || match heading {
                    _ if loads_first => 0,
                    Heading::Leftwards => word as u32,
                    Heading::Rightwards => reversed(word) as u32,
                };
                (window.block_len(usize::from(ends) + parity) > 0)
                    .then(|| writer.op(ends, None, Kind::Load(word as u32), due()))
            };
            let blocks = ends.iter().enumerate().map(load).collect();
            (writer, blocks)
        };
        Self {
            window: window.clone(),
            heading,
            parities: (0..2 - usize::from(recipe.is_whole)).map(start).collect(),
            weights: 0,
        }
    }

    pub(super) fn glue(&mut self, at: usize, action: &Action, diagrams: &Diagrams) {
        let first_weight = self.weights;
        self.weights += diagrams.weights;
        let links: Links = match self.window.hidden {
            Hidden::Tied => [Link::CapOrFinish, Link::CupUnlessFinished],
            Hidden::None | Hidden::Buried => [Link::Cap, Link::Cup],
        };
        self.rewrite(at, action, |writer, at, old, new| {
            writer.glue(diagrams, first_weight, (links, at), old, new)
        });
    }

    pub(super) fn hide(&mut self, at: usize, action: &Action) {
        let link = match action {
            Action::Tie => Link::CapOrFinish,
            Action::Bury => Link::Bury,
            Action::Glue(_) => unreachable!("a gluing hides no tip"),
        };
        self.rewrite(at, action, |writer, at, old, new| {
            new[0] = old[0].map(|old| writer.link(None, old, link(at)));
        });
    }

    /// The stores come last, in the table's order, because memory is fastest when written in
    /// sequence. A frugal program stores each block as soon as it is made.
    pub(super) fn finish(self, form: Form) -> [Program; 2] {
        let mut programs = <[Program; 2]>::default();
        let order = self.heading.block_order(&self.window.slots);
        for (parity, (mut writer, blocks)) in self.parities.into_iter().enumerate() {
            writer.interleave();
            for &(word, ends) in &order {
                if self.window.block_len(usize::from(ends) + parity) > 0 {
                    let zero = || writer.op(ends, None, Kind::Dot(0..0), 0);
                    let block = blocks[word as usize].unwrap_or_else(zero);
                    writer.store(word as usize, block);
                }
            }
            if form == Form::Frugal {
                writer.interleave();
            }
            writer.program.heading = self.heading;
            programs[parity] = writer.finish(form);
        }
        programs
    }

    /// Calls `rule` for each word of the slots around the action's run, with the number of loose
    /// ends before the run, the blocks of the run's words, and room for those that replace them.
    fn rewrite(
        &mut self,
        at: usize,
        action: &Action,
        rule: impl Fn(&mut Writer, u8, &[Block], &mut [Block]),
    ) {
        let before = self.window.clone();
        let start = action.reshape(&mut self.window, at);
        if start != at {
            self.turn(&before, at);
        }
        let left_ends = shape::ends_by_word(&self.window.slots[..start]);
        let new_words = shape::word_count(&action.produced());
        let right_words = shape::word_count(&self.window.slots) / (left_ends.len() * new_words);
        let old_words = shape::word_count(&before.slots) / (left_ends.len() * right_words);
        let [mut old, mut new]: [SmallVec<Block, 16>; 2] =
            [smallvec::from_elem(None, old_words), smallvec::from_elem(None, new_words)];
        for (writer, blocks) in &mut self.parities {
            let mut rewritten = vec![None; left_ends.len() * new_words * right_words];
            for (left, &at) in left_ends.iter().enumerate() {
                for right in 0..right_words {
                    let place =
                        |words: usize, word: usize| (left * words + word) * right_words + right;
                    (0..old_words).for_each(|word| old[word] = blocks[place(old_words, word)]);
                    rule(writer, at, &old, &mut new);
                    (0..new_words)
                        .for_each(|word| rewritten[place(new_words, word)] = new[word].take());
                }
            }
            *blocks = rewritten;
        }
    }

    /// Moves the first `by` slots of a window that is a whole boundary to its end.
    fn turn(&mut self, window: &Shape, by: usize) {
        let left_ends = shape::ends_by_word(&window.slots[..by]);
        for (writer, blocks) in &mut self.parities {
            let right_words = blocks.len() / left_ends.len();
            let turned = |word: usize| {
                let (right, left) = (word / left_ends.len(), word % left_ends.len());
                let (block, shift) = (blocks[left * right_words + right]?, left_ends[left]);
                let moves = block.ends > 2 && shift % block.ends != 0;
                Some(if moves { writer.link(None, block, Link::Rotate(shift)) } else { block })
            };
            *blocks = (0..blocks.len()).map(turned).collect();
        }
    }
}

/// From the block of one word to one number for each pattern of its partner: the sum of the entries
/// that make a single path with it.
pub(crate) fn closing_program(closing: &Closing, sight: Sight, patterns: &Patterns) -> Program {
    let facing = patterns.all(sight.theirs).iter().map(|&bits| closing.half_diagram(sight, bits));
    let mut facing: Vec<_> = facing.enumerate().collect();
    // In this order the tree of halves is walked depth first, and few blocks are live at once.
    facing.sort_unstable_by_key(|(_, (bits, _))| bits.reverse_bits());
    let (mut halves, mut writer) = (Halves::default(), Writer::default());
    let leaves: Vec<_> =
        facing.iter().map(|&(index, (bits, glued))| (index, halves.find(0, bits, glued))).collect();
    let input = writer.op(sight.ours as u8, None, Kind::Load(0), 0);
    let capped = writer.caps(&halves, cap_beside_tip, &[Some(input)]);
    for (index, half) in leaves {
        capped[half].inspect(|&sum| writer.store(index, sum));
    }
    writer.interleave();
    writer.finish(Form::Forward)
}

/// Hands the block of one word with so many loose ends to its store as it is.
pub(crate) fn copying_program(ends: usize) -> Program {
    let mut writer = Writer::default();
    let input = writer.op(ends as u8, None, Kind::Load(0), 0);
    writer.store(0, input);
    writer.finish(Form::Forward)
}

/// A program in which each value still has a register of its own.
#[derive(Default)]
struct Writer {
    program: Program,
    /// For each value, the turn of the last load that it depends on.
    dues: Vec<u32>,
}

impl Writer {
    fn glue(
        &mut self,
        diagrams: &Diagrams,
        first_weight: u32,
        ([cap, cup], at): (Links, u8),
        old: &[Block],
        new: &mut [Block],
    ) {
        let capped = self.caps(&diagrams.old, |_, position| [cap(at + position)], old);
        let mut sums: SmallVec<Block, 16> = smallvec::from_elem(None, diagrams.new.list.len());
        for products in diagrams.products.chunk_by(|one, other| one.new == other.new) {
            let (mut sum, mut ends, mut due, first) = (None, 0, 0, self.program.terms.len() as u32);
            for product in products {
                let Some(source) = capped[product.old as usize] else { continue };
                (ends, due) = (source.ends, due.max(self.due(source)));
                match (product.weight, sum) {
                    (Some(weight), _) => self
                        .program
                        .terms
                        .push(Term { index: source.index, weight: first_weight + weight }),
                    (None, Some(_)) => sum = Some(self.op(ends, sum, Kind::Add(source), due)),
                    (None, None) => sum = Some(source),
                }
            }
            let terms = first..self.program.terms.len() as u32;
            if !terms.is_empty() {
                sum = Some(self.op(ends, sum, Kind::Dot(terms), due));
            }
            sums[products[0].new as usize] = sum;
        }
        for (index, half) in diagrams.new.list.iter().enumerate().rev() {
            match (sums[index], half.parent) {
                (Some(sum), Some((parent, position))) => {
                    sums[parent] = Some(self.link(sums[parent], sum, cup(at + position)));
                }
                (sum, None) => new[half.word] = sum,
                (None, _) => {}
            }
        }
    }

    /// For each half, the block of its word with its strands tied. `cap` gives the links that tie
    /// one, from the block's ends and its position.
    fn caps<L: IntoIterator<Item = Link>>(
        &mut self,
        halves: &Halves,
        cap: impl Fn(usize, u8) -> L,
        blocks: &[Block],
    ) -> SmallVec<Block, 16> {
        let mut capped = SmallVec::<Block, 16>::with_capacity(halves.list.len());
        for half in &halves.list {
            capped.push(match half.parent {
                None => blocks[half.word],
                Some((parent, position)) => capped[parent].map(|block| {
                    let links = cap(block.ends.into(), position).into_iter();
                    links.fold(block, |block, link| self.link(None, block, link))
                }),
            });
        }
        capped
    }

    fn link(&mut self, base: Block, source: Register, link: Link) -> Register {
        self.op(
            link.ends_after(source.ends.into()) as u8,
            base,
            Kind::Link(source, link),
            self.due(source),
        )
    }

    fn store(&mut self, word: usize, target: Register) {
        self.program.ops.push(Op { target, base: None, kind: Kind::Store(word as u32) });
    }

    fn op(&mut self, ends: u8, base: Block, kind: Kind, due: u32) -> Register {
        let target = Register { ends, index: self.dues.len() as u32 };
        self.dues.push(base.map_or(due, |base| due.max(self.due(base))));
        self.program.ops.push(Op { target, base, kind });
        target
    }

    fn due(&self, value: Register) -> u32 {
        self.dues[value.index as usize]
    }

    /// Each operation runs as soon as the loads that it needs are done. Like a recursive Fourier
    /// transform, a fused step then does most of its work on few and recent blocks.
    fn interleave(&mut self) {
        self.program.ops.sort_by_key(|op| {
            u64::from(self.dues[op.target.index as usize]) << 32 | u64::from(op.target.index)
        });
    }

    fn finish(self, form: Form) -> Program {
        let Self { program, dues } = self;
        let (program, values) = match form {
            Form::Forward | Form::Frugal | Form::Traceable => (program, dues.len()),
            Form::Backward => transpose::with_way_back(program, dues.len()),
        };
        program.allocated(values, form != Form::Traceable)
    }
}
