//! The depth-first walk itself.

use super::faces::{Faces, Visit};
use super::filter::Filter;
use super::one_way;
use super::outlook::Outlook;
use crate::error::{Error, Result};
use crate::model::{Cell, Length, Maze, Move, Moves, Path, Question};
use crate::resources::Resources;

/// Steps between two calls of the caller's hook: about a millisecond's worth.
const STEPS_PER_CHECK: u64 = 1 << 16;

/// The fewest idle steps after which a walker stalls: no help could come sooner.
const LEAST_PATIENCE: u64 = 1 << 15;

/// Each move of a path that is found excuses so many steps: what it costs to find it otherwise.
const STEPS_PER_MOVE: u64 = 16;

/// Why a search has returned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Halt {
    Found,
    Finished,
    /// The filters have rejected too much: see [`Walker::allow`].
    Stalled,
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

/// What the last search left.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// The ends are one cell, and the path of no moves is still to be given.
    Standing,
    Walking,
    /// The path has a last move, into the destination, which has no frame.
    Arrived,
}

/// The paths that answer a question, one at a time and in sorted order.
///
/// Without filters, the time between two paths is linear in their lengths.
pub(crate) struct Walker<'a> {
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
    resources: Resources<'a>,
    pub(super) steps: u64,
    /// Those of the steps that the paths found have made up for.
    excused: u64,
    /// How many other steps make the walker stall.
    pub(crate) patience: u64,
}

impl<'a> Walker<'a> {
    /// An upper bound on the memory of a walk, reached only by a path through every open cell.
    pub(crate) fn bytes_needed(maze: &Maze, question: &Question) -> u64 {
        let per_cell = match (question.has_filter(), question.moves) {
            (false, _) => 6,
            (true, Moves::ALL) => 11,
            (true, moves) => 11 + (moves.len() * size_of::<Outlook>()) as u64,
        };
        let per_open_cell = 1 + size_of::<Frame>() + size_of::<Move>();
        per_cell * maze.area() as u64 + (per_open_cell * maze.open_cells()) as u64
    }

    /// Prepares the walk. The hook of the `resources` may stop it.
    ///
    /// For the shortest or the longest paths, this first walks to find their length, which can
    /// take very long: a caller who knows the length should ask for it by number.
    pub(crate) fn new(
        maze: &'a Maze,
        question: &Question,
        resources: Resources<'a>,
    ) -> Result<Self> {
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
            resources,
            steps: 0,
            excused: 0,
            patience: u64::MAX,
        };
        if walker.prepare(question).is_some() {
            match question.length {
                Length::Between(..) => walker.start(),
                Length::Shortest => walker.start_on_shortest()?,
                Length::Longest if question.moves != Moves::ALL => {
                    walker.filter_mut().least = walker.filter_mut().most;
                    walker.start();
                }
                Length::Longest => walker.start_on_longest()?,
            }
        }
        Ok(walker)
    }

    /// Walks until [`Walker::path`] is the next path, there is none, or patience runs out.
    #[inline]
    pub(crate) fn search(&mut self) -> Result<Halt> {
        let halt = if self.filter.is_some() { self.walk::<true>() } else { self.walk::<false>() };
        match halt {
            Some(halt) => Ok(halt),
            None => Err(Error::Cancelled),
        }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// From now on, a search under filters stalls once about so many steps have been in vain.
    pub(crate) fn allow(&mut self, steps: u64) {
        // Even a walk that makes no mistake may take a step for each cell.
        self.patience = steps.max(LEAST_PATIENCE).max(self.maze.area() as u64);
        self.excused = self.steps;
    }

    /// The prefix that a stalled walker would try next. It has found every path that sorts before.
    pub(crate) fn next_prefix(&self) -> Vec<Move> {
        let untried = self.stack.last().map_or(Moves::NONE, |frame| frame.untried);
        self.path.moves.iter().copied().chain(untried.take(1)).collect()
    }

    /// The lengths of those beginnings of the prefix that have a move left to try.
    pub(crate) fn forks(&self) -> impl Iterator<Item = usize> {
        (0..self.stack.len()).filter(|&depth| self.stack[depth].untried != Moves::NONE)
    }

    /// The fewest and the most moves of the paths that it finds, as far as it knows them.
    pub(crate) fn length_bounds(&self) -> [usize; 2] {
        self.filter.as_ref().map_or([0, usize::MAX], |filter| [filter.least, filter.most])
    }

    /// Skips what is left of the paths that begin with the first `depth` moves of the prefix.
    pub(crate) fn abandon_from(&mut self, depth: usize) {
        self.stage = Stage::Walking;
        self.path.moves.truncate(self.stack.len().saturating_sub(1));
        while self.stack.len() > depth {
            self.retreat::<true>();
        }
    }

    /// Goes on from the first path that does not sort before this `prefix`.
    pub(crate) fn skip_to(&mut self, prefix: &[Move]) {
        self.start();
        for &step in prefix {
            let frame = self.stack.last_mut().expect("the head has a frame");
            frame.untried = frame.untried.filter(|&untried| untried >= step).collect();
            let (visit, next) = (frame.visit, self.head.wrapping_add(self.strides[step as usize]));
            if !frame.untried.contains(step) || next == self.dst || self.visited[next] {
                return;
            }
            frame.untried.next();
            if !self.admits(self.head, step, next) {
                return;
            }
            self.path.moves.push(step);
            let (onward, visit) = self.look_ahead([self.head, next], step, visit);
            self.enter::<true>(next, onward, visit);
        }
    }

    /// From now on keeps to the cells of a `narrower` maze, and looks for its `via` cells too. No
    /// path of the walker's own question may be lost by that.
    pub(crate) fn narrow(&mut self, narrower: &Maze, via: &[Cell]) {
        let first = self.path.cells().position(|cell| !narrower.is_open(cell));
        self.abandon_from(first.unwrap_or(usize::MAX));
        for (cell, closed) in self.visited.iter_mut().enumerate() {
            *closed |= !narrower.is_open_at(cell);
        }
        if let Some(filter) = &mut self.filter {
            filter.require(via.iter().map(|&cell| narrower.index(cell)), &self.visited);
        }
    }

    /// The number of paths that are left.
    pub(crate) fn count(mut self) -> Result<u64> {
        let mut count = 0;
        while self.search()? == Halt::Found {
            count += 1;
        }
        Ok(count)
    }

    /// `None` if plainly there is no path.
    fn prepare(&mut self, question: &Question) -> Option<()> {
        let maze = self.maze;
        let index = |end| maze.is_open(end).then(|| maze.index(end));
        (self.head, self.dst) = (index(question.src)?, index(question.dst)?);
        if question.has_filter() {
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
        self.abandon_from(0);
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

    fn filter_mut(&mut self) -> &mut Filter<'a> {
        self.filter.as_mut().expect("a question about length has a filter")
    }

    /// Tries each length in turn, since a tight bound prunes best.
    fn start_on_shortest(&mut self) -> Result<()> {
        for length in (self.filter_mut().least..=self.filter_mut().most).step_by(2) {
            (self.filter_mut().most, self.filter_mut().cut_short) = (length, false);
            self.start();
            if self.search()? == Halt::Found {
                self.start();
                break;
            } else if !self.filter_mut().cut_short {
                break;
            }
        }
        Ok(())
    }

    fn start_on_longest(&mut self) -> Result<()> {
        let mut longest = None;
        self.start();
        while longest != Some(self.filter_mut().most) && self.search()? == Halt::Found {
            longest = longest.max(Some(self.path.moves.len()));
        }
        if let Some(length) = longest {
            (self.filter_mut().least, self.filter_mut().most) = (length, length);
            self.start();
        }
        Ok(())
    }

    /// Without `PRUNED`, the tests for a filter and for patience are compiled away.
    ///
    /// `None` if it is cancelled: unlike a `Result`, that is returned in a register.
    fn walk<const PRUNED: bool>(&mut self) -> Option<Halt> {
        match std::mem::replace(&mut self.stage, Stage::Walking) {
            Stage::Standing => return Some(Halt::Found),
            Stage::Arrived => _ = self.path.moves.pop(),
            Stage::Walking => {}
        }
        while let Some(frame) = self.stack.last_mut() {
            if PRUNED && self.steps - self.excused > self.patience && frame.untried != Moves::NONE {
                return Some(Halt::Stalled);
            }
            let visit = frame.visit;
            match frame.untried.next() {
                None => self.retreat::<PRUNED>(),
                Some(step) if self.descend::<PRUNED>(step, visit)? => {
                    self.stage = Stage::Arrived;
                    if PRUNED {
                        let earned = STEPS_PER_MOVE * self.path.moves.len() as u64;
                        self.excused = self.steps.min(self.excused + earned);
                    }
                    return Some(Halt::Found);
                }
                Some(_) => {}
            }
        }
        Some(Halt::Finished)
    }

    /// Makes `step` and then always the first move, and returns whether the path arrived.
    #[inline(always)]
    fn descend<const PRUNED: bool>(&mut self, mut step: Move, mut visit: Visit) -> Option<bool> {
        let mut here = self.head;
        loop {
            let next = here.wrapping_add(self.strides[step as usize]);
            if self.visited[next] {
                return Some(false);
            }
            self.steps += 1;
            if self.steps.is_multiple_of(STEPS_PER_CHECK) {
                self.resources.check().ok()?;
            }
            if PRUNED && !self.admits(here, step, next) {
                return Some(false);
            }
            self.path.moves.push(step);
            if next == self.dst {
                return Some(true);
            }
            let mut onward;
            (onward, visit) = self.look_ahead([here, next], step, visit);
            let first = onward.next();
            self.enter::<PRUNED>(next, onward, visit);
            let Some(first) = first else { return Some(false) };
            (here, step) = (next, first);
        }
    }

    #[inline(always)]
    fn admits(&mut self, here: usize, step: Move, next: usize) -> bool {
        let (length, visited) = (self.path.moves.len() + 1, &self.visited);
        self.filter.as_mut().is_none_or(|filter| filter.admits(here, step, next, length, visited))
    }

    /// The useful exits of the cell that `step` leads to, and what its visit changes.
    #[inline(always)]
    fn look_ahead(&mut self, [here, next]: [usize; 2], step: Move, visit: Visit) -> (Moves, Visit) {
        let (onward, visit) = match &mut self.compass {
            Compass::FourWays(faces) => {
                match self.stack.len() {
                    1 => faces.leave_source(here, step),
                    _ => faces.leave(here, visit, step),
                }
                faces.survey(next, step)
            }
            Compass::OneWay(useful) => (useful[next].without(step.opposite()), visit),
        };
        (onward & self.maze.exits_at(next), visit)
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
        if let (Some(frame), Some(step)) = (self.stack.pop(), self.path.moves.pop()) {
            self.head = cell.wrapping_sub(self.strides[step as usize]);
            if let Compass::FourWays(faces) = &mut self.compass {
                faces.forget(cell, frame.visit);
            }
        }
    }
}
