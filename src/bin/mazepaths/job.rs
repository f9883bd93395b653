//! What every command that computes begins with: a maze, a question and a solver for them.

use std::ops::ControlFlow;

use mazepaths::{Progress, Question, Reading, Solver};

use crate::args::Common;
use crate::failure::Appetite;
use crate::output::Listing;
use crate::progress::Meter;
use crate::render::path::{PathWriter, Style};
use crate::stop;
use crate::terminal::{self, Window};

pub struct Job<'a> {
    pub reading: &'a Reading,
    pub question: &'a Question,
    pub solver: Solver<'a>,
    pub listing: &'a Listing,
    pub json: bool,
}

impl Job<'_> {
    /// Reads the maze and runs `command` on it, under the user's limits and with progress shown.
    pub fn run(
        args: &Common,
        prints_meanwhile: bool,
        command: impl FnOnce(&Job) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        stop::watch(args.resources.timeout)?;
        let reading = &args.source.load()?;
        let question = &args.filters.question(reading);
        let (meter, listing) = (Meter::start(prints_meanwhile), &Listing::default());
        let hook = |progress: Progress| {
            meter.report(progress);
            match prints_meanwhile && listing.flush().is_err() {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        };
        let mut solver = Solver::new(&reading.maze, question)?.watch(&hook);
        if let Some(threads) = args.resources.threads {
            solver = solver.threads(threads);
        }
        if let Some(bytes) = args.resources.memory {
            solver = solver.memory(bytes);
        }
        let outcome = command(&Job { reading, question, solver, listing, json: args.json });
        stop::finish_work();
        let outcome = outcome.map_err(|error| match Appetite::of(&reading.maze, question) {
            Some(appetite) => appetite.explains(error),
            None => error,
        });
        // If the hook cancelled the work, this gives the reason.
        listing.flush().and(outcome)
    }

    pub fn path_writer(&self, style: Style) -> PathWriter {
        let columns = Window::of_stdout().map_or(usize::MAX, |window| window.columns);
        PathWriter::new(&self.reading.maze, style, self.json, columns)
    }

    /// Says on stderr why there is no path.
    pub fn explain_zero(&self) {
        if !self.name_obstacle() {
            terminal::say("note", "the ends are connected, but no path fits the options");
        }
    }

    /// If the maze itself rules out any path, says how on stderr and returns true.
    pub fn name_obstacle(&self) -> bool {
        stop::finish_work();
        let wall = self.question.via.iter().find(|&&cell| !self.reading.maze.is_open(cell));
        let obstacle = self.reading.obstacle().map(|obstacle| obstacle.to_string());
        let obstacle = obstacle.or(wall.map(|wall| format!("--via {wall} is a wall")));
        obstacle.inspect(|obstacle| terminal::say("note", obstacle)).is_some()
    }
}
