//! The depth-first walk itself.

use super::faces::{Faces, Visit};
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
    untried: Moves,
    visit: Visit,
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
            let onward = match &self.compass {
                Compass::FourWays(faces) => faces.survey_source(self.head),
                Compass::OneWay(useful) => useful[self.head],
            };
            self.enter::<true>(self.head, onward & self.maze.exits_at(self.head), Visit::default());
        }
    }

    /// Goes back to before the start.
    fn abandon(&mut self) {
        if self.stage == Stage::Arrived {
            self.take_back::<true>();
        }
        self.stage = Stage::Walking;
        while !self.stack.is_empty() {
            self.retreat::<true>();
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
        match (&self.filter, &self.guide) {
            (None, None) => self.walk::<false>(),
            _ => self.walk::<true>(),
        }
    }

    /// Without `PRUNED`, the tests for a filter and a guide are compiled away.
    fn walk<const PRUNED: bool>(&mut self) -> Result<bool, E> {
        match std::mem::replace(&mut self.stage, Stage::Walking) {
            Stage::Standing => return Ok(true),
            Stage::Arrived => self.take_back::<PRUNED>(),
            Stage::Walking => {}
        }
        while let Some(frame) = self.stack.last_mut() {
            let visit = frame.visit;
            match frame.untried.next() {
                None => self.retreat::<PRUNED>(),
                Some(step) if self.descend::<PRUNED>(step, visit)? => {
                    self.stage = Stage::Arrived;
                    return Ok(true);
                }
                Some(_) => {}
            }
        }
        Ok(false)
    }

    /// Makes `step` and then always the first move, and returns whether the path arrived.
    #[inline(always)]
    fn descend<const PRUNED: bool>(&mut self, mut step: Move, mut visit: Visit) -> Result<bool, E> {
        let mut here = self.head;
        loop {
            self.steps = self.steps.wrapping_add(1);
            if self.steps.is_multiple_of(STEPS_PER_CHECK) {
                (self.check)()?;
            }
            let next = here.wrapping_add(self.strides[step as usize]);
            if self.visited[next] || (PRUNED && !self.admits(step, next)?) {
                return Ok(false);
            }
            self.path.moves.push(step);
            if next == self.dst {
                return Ok(true);
            }
            let mut onward;
            (onward, visit) = match &mut self.compass {
                Compass::FourWays(faces) => {
                    match self.stack.len() {
                        1 => faces.leave_source(here, step),
                        _ => faces.leave(here, visit, step),
                    }
                    faces.survey(next, step)
                }
                Compass::OneWay(useful) => (useful[next].without(step.opposite()), visit),
            };
            onward = onward & self.maze.exits_at(next);
            let first = onward.next();
            self.enter::<PRUNED>(next, onward, visit);
            let Some(first) = first else { return Ok(false) };
            (here, step) = (next, first);
        }
    }

    fn admits(&mut self, step: Move, next: usize) -> Result<bool, E> {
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
    fn enter<const PRUNED: bool>(&mut self, cell: usize, untried: Moves, visit: Visit) {
        self.visited[cell] = true;
        self.head = cell;
        self.stack.push(Frame { untried, visit });
        if PRUNED && let Some(filter) = &mut self.filter {
            filter.enter(cell);
        }
    }

    #[inline(always)]
    fn retreat<const PRUNED: bool>(&mut self) {
        let cell = self.head;
        self.visited[cell] = false;
        if PRUNED && let Some(filter) = &mut self.filter {
            filter.leave(cell);
        }
        // The source's colours stay, since every way out of it paints them anew.
        if let (Some(frame), Some(&step)) = (self.stack.pop(), self.path.moves.last()) {
            self.head = cell.wrapping_sub(self.strides[step as usize]);
            self.take_back::<PRUNED>();
            if let Compass::FourWays(faces) = &mut self.compass {
                faces.forget(cell, frame.visit);
            }
        }
    }

    #[inline(always)]
    fn take_back<const PRUNED: bool>(&mut self) {
        self.path.moves.pop();
        if PRUNED && let Some(guide) = &mut self.guide {
            guide.pop();
        }
    }
}
