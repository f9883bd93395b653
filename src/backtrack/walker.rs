//! The depth-first walk itself.

use super::faces::{Colours, Faces};
use super::filter::Filter;
use super::one_way;
use crate::model::{Length, Maze, Move, Moves, Path, Question};

/// Steps between two calls of the caller's check: about a millisecond's worth.
const STEPS_PER_CHECK: u32 = 1 << 16;

/// Knows more than the walker about which prefixes are worth extending.
pub(crate) trait Guide<E> {
    /// Extends the prefix by `step`, to the cell of index `to`, which may be the destination, and
    /// says whether the walk should go there. Whatever the answer, a `pop` undoes it later.
    fn push(&mut self, step: Move, to: usize) -> Result<bool, E>;

    /// Takes back the last step.
    fn pop(&mut self);
}

/// What tells the exits that can still reach the destination.
enum Compass {
    FourWays(Faces),
    OneWay(Vec<Moves>),
}

/// One cell of the path.
#[derive(Clone, Copy)]
struct Frame {
    /// The bit of the side through which the path came in; 0 at the source.
    entry: u8,
    untried: Moves,
    found: Colours,
}

/// What the last call of `advance` left.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// The ends are one cell, and the path of no moves is still to be given.
    Standing,
    Walking,
    /// The path has a last move, into the destination, which has no frame.
    Arrived,
}

/// The paths that answer a question, one at a time and in sorted order. `E` is the caller's error.
///
/// Without filters, the time between two paths is linear in their lengths.
pub(crate) struct Walker<'a, E> {
    maze: &'a Maze,
    /// What each move adds to a cell's index.
    strides: [usize; 4],
    dst: usize,
    /// The cell of the top frame.
    head: usize,
    path: Path,
    stack: Vec<Frame>,
    stage: Stage,
    visited: Vec<bool>,
    compass: Compass,
    filter: Option<Filter<'a>>,
    guide: Option<Box<dyn Guide<E> + 'a>>,
    check: Box<dyn Fn() -> Result<(), E> + 'a>,
    steps: u32,
}

impl<'a, E> Walker<'a, E> {
    /// An upper bound on the memory of a walk, reached only by a path through every open cell.
    pub(crate) fn bytes_needed(maze: &Maze, question: &Question) -> u64 {
        let per_cell = if Filter::is_needed(question) { 11 } else { 6 };
        let per_open_cell = 1 + size_of::<Frame>() + size_of::<Move>();
        per_cell * maze.area() as u64 + (per_open_cell * maze.open_cells()) as u64
    }

    /// Prepares the walk. `check` is called every so often, and its error stops the walk.
    ///
    /// For the shortest or the longest paths, this first walks to find their length, which can
    /// take very long: a caller who knows the length should ask for it by number.
    pub(crate) fn new(
        maze: &'a Maze,
        question: &Question,
        check: impl Fn() -> Result<(), E> + 'a,
    ) -> Result<Self, E> {
        let mut walker = Self {
            maze,
            strides: Move::ALL.map(|step| maze.step(0, step)),
            dst: 0,
            head: 0,
            path: Path { start: question.src, moves: Vec::new() },
            stack: Vec::new(),
            stage: Stage::Walking,
            visited: vec![false; maze.area()],
            compass: Compass::OneWay(Vec::new()),
            filter: None,
            guide: None,
            check: Box::new(check),
            steps: 0,
        };
        if walker.prepare(question).is_some() {
            match question.length {
                Length::Between(..) => walker.start(),
                Length::Shortest => walker.start_on_shortest()?,
                Length::Longest => walker.start_on_longest()?,
            }
        }
        Ok(walker)
    }

    /// Lets `guide` prune the walk, which must not have begun.
    pub(crate) fn guided_by(self, guide: impl Guide<E> + 'a) -> Self {
        Self { guide: Some(Box::new(guide)), ..self }
    }

    /// The next path. After an error there are no more.
    pub(crate) fn advance(&mut self) -> Result<Option<&Path>, E> {
        let found = self.search().inspect_err(|_| self.stack.clear())?;
        Ok(found.then_some(&self.path))
    }

    /// The number of paths that are left.
    pub(crate) fn count(mut self) -> Result<u64, E> {
        let mut count = 0;
        while self.search()? {
            count += 1;
        }
        Ok(count)
    }

    /// `None` if plainly there is no path.
    fn prepare(&mut self, question: &Question) -> Option<()> {
        let maze = self.maze;
        let index = |end| maze.is_open(end).then(|| maze.index(end));
        (self.head, self.dst) = (index(question.src)?, index(question.dst)?);
        if Filter::is_needed(question) {
            self.filter = Some(Filter::new(maze, question)?);
        }
        self.compass = match question.moves {
            Moves::ALL => Compass::FourWays(Faces::new(maze, self.head, self.dst)?),
            moves => Compass::OneWay(one_way::useful_exits(maze, moves, self.dst)),
        };
        Some(())
    }

    /// Begins the walk, or begins it again, at the source.
    fn start(&mut self) {
        self.abandon();
        if self.head == self.dst {
            self.stage = Stage::Standing;
        } else {
            self.enter(self.head, 0);
        }
    }

    /// Goes back to before the start.
    fn abandon(&mut self) {
        if self.stage == Stage::Arrived {
            self.take_back();
        }
        self.stage = Stage::Walking;
        while !self.stack.is_empty() {
            self.retreat();
        }
    }

    fn bounds(&mut self) -> &mut Filter<'a> {
        self.filter.as_mut().expect("a question about length has a filter")
    }

    /// Tries each length in turn, since a tight bound prunes best.
    fn start_on_shortest(&mut self) -> Result<(), E> {
        for length in (self.bounds().least..=self.bounds().most).step_by(2) {
            (self.bounds().most, self.bounds().cut_short) = (length, false);
            self.start();
            if self.search()? {
                self.start();
                break;
            } else if !self.bounds().cut_short {
                break;
            }
        }
        Ok(())
    }

    fn start_on_longest(&mut self) -> Result<(), E> {
        let mut longest = None;
        self.start();
        while longest != Some(self.bounds().most) && self.search()? {
            longest = longest.max(Some(self.path.moves.len()));
        }
        if let Some(length) = longest {
            (self.bounds().least, self.bounds().most) = (length, length);
            self.start();
        }
        Ok(())
    }

    /// Walks until `path` is the next path, and returns whether there was one.
    fn search(&mut self) -> Result<bool, E> {
        match std::mem::replace(&mut self.stage, Stage::Walking) {
            Stage::Standing => return Ok(true),
            Stage::Arrived => self.take_back(),
            Stage::Walking => {}
        }
        while let Some(frame) = self.stack.last_mut() {
            let Some(step) = frame.untried.next() else {
                self.retreat();
                continue;
            };
            let Frame { entry, found, .. } = *frame;
            let next = self.head.wrapping_add(self.strides[step as usize]);
            if self.visited[next] || !self.admits(step, next)? {
                continue;
            }
            self.path.moves.push(step);
            if next == self.dst {
                self.stage = Stage::Arrived;
                return Ok(true);
            }
            if let Compass::FourWays(faces) = &mut self.compass {
                faces.cross(self.head, entry | step.bit(), found);
            }
            self.enter(next, step.opposite().bit());
        }
        Ok(false)
    }

    #[inline]
    fn admits(&mut self, step: Move, next: usize) -> Result<bool, E> {
        self.steps = self.steps.wrapping_add(1);
        if self.steps.is_multiple_of(STEPS_PER_CHECK) {
            (self.check)()?;
        }
        if let Some(filter) = &mut self.filter
            && !filter.admits(self.head, next, self.path.moves.len() + 1, &self.visited)
        {
            return Ok(false);
        }
        if let Some(guide) = &mut self.guide
            && !guide.push(step, next)?
        {
            guide.pop();
            return Ok(false);
        }
        Ok(true)
    }

    #[inline(always)]
    fn enter(&mut self, cell: usize, entry: u8) {
        let (onward, found) = match &self.compass {
            Compass::FourWays(faces) => faces.survey(cell, entry),
            Compass::OneWay(useful) => (useful[cell], Colours::default()),
        };
        let untried = onward & self.maze.exits_at(cell) & Moves::from_bits(!entry);
        self.stack.push(Frame { entry, untried, found });
        self.visited[cell] = true;
        self.head = cell;
        if let Some(filter) = &mut self.filter {
            filter.enter(cell);
        }
    }

    #[inline(always)]
    fn retreat(&mut self) {
        if let (Some(frame), Compass::FourWays(faces)) = (self.stack.pop(), &mut self.compass) {
            faces.paint(self.head, frame.found);
        }
        self.visited[self.head] = false;
        if let Some(filter) = &mut self.filter {
            filter.leave(self.head);
        }
        if let Some(&step) = self.path.moves.last() {
            self.head = self.head.wrapping_sub(self.strides[step as usize]);
            self.take_back();
        }
    }

    #[inline]
    fn take_back(&mut self) {
        self.path.moves.pop();
        if let Some(guide) = &mut self.guide {
            guide.pop();
        }
    }
}
