//! The reducer against brute force, with a brute-force engine for its cores.

use std::assert_matches;
use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use num_bigint::BigUint;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::census::{
    Census, Completions, Core, CoreCensus, Derivatives, EdgeRanks, Forecast, Rank, Trail, Unfold,
};
use crate::error::Error;
use crate::model::{Cell, Path};
use crate::oracle::{self, random_cell, random_maze};

/// An engine that lists every path of a core.
struct Lister(Measure);

impl Lister {
    /// The edges of each path that leaves out nothing compulsory.
    fn routes(core: &Core) -> Vec<Vec<u32>> {
        let mut routes = Vec::new();
        let mut pending = vec![(vec![core.ends[0]], Vec::new())];
        while let Some((vertices, edges)) = pending.pop() {
            let here = vertices[vertices.len() - 1];
            if here != core.ends[1] {
                for &edge in &core.vertices[here as usize].edges {
                    let next = across(core, edge, here);
                    if !vertices.contains(&next) {
                        pending.push((
                            [&vertices, &[next][..]].concat(),
                            [&edges, &[edge][..]].concat(),
                        ));
                    }
                }
            } else if (0..)
                .zip(&core.vertices)
                .all(|(id, v)| !v.compulsory || vertices.contains(&id))
                && (0..).zip(&core.edges).all(|(id, edge)| !edge.compulsory || edges.contains(&id))
            {
                routes.push(edges);
            }
        }
        routes
    }

    fn product<'e>(&self, core: &Core, edges: impl IntoIterator<Item = &'e u32>) -> Tally {
        let ways = edges.into_iter().map(|&edge| &core.edges[edge as usize].ways);
        ways.fold(Tally::one(), |product, ways| self.0.product(&product, ways))
    }

    fn derivatives_of(&self, core: &Core) -> Derivatives {
        let mut derivatives = vec![Tally::default(); core.edges.len()];
        for route in Self::routes(core) {
            for &edge in &route {
                let rest = self.product(core, route.iter().filter(|&&other| other != edge));
                self.0.add(&mut derivatives[edge as usize], &rest);
            }
        }
        Derivatives { edges: derivatives.into_iter().map(Some).collect(), bypasses: Vec::new() }
    }

    fn pick_in(&self, core: &Core, ranks: Vec<Rank>) -> Vec<EdgeRanks> {
        let routes = Self::routes(core);
        let routes: Vec<_> =
            routes.iter().map(|route| (route, self.product(core, route))).collect();
        let pick = |mut rank: Rank| {
            let (route, _) = routes.iter().find(|(_, ways)| ways.claims(&mut rank)).unwrap();
            let split = |(place, &edge): (usize, &u32)| {
                let rest = self.product(core, &route[place + 1..]);
                (edge, core.edges[edge as usize].ways.factor(|| &rest, &mut rank))
            };
            route.iter().enumerate().map(split).collect()
        };
        ranks.into_iter().map(pick).collect()
    }
}

impl CoreCensus for Lister {
    fn totals(&self, cores: &[Core]) -> Result<Vec<Tally>> {
        let total =
            |core| sum(self.0, Self::routes(core).iter().map(|route| self.product(core, route)));
        Ok(cores.iter().map(total).collect())
    }

    fn derivatives(&self, cores: &[Core]) -> Result<Vec<Derivatives>> {
        Ok(cores.iter().map(|core| self.derivatives_of(core)).collect())
    }

    fn completions(
        &self,
        cores: &[Core],
        of_cores: &[Tally],
        count: &BigUint,
    ) -> Result<Vec<Completions>> {
        let within = |(core, own)| self.derivatives_of(core).completions(core, own);
        let all = Vec::from_iter(cores.iter().zip(of_cores).map(within));
        let of_edges = all.iter().flat_map(|within| within.edges.iter().flatten());
        assert!(of_edges.flat_map(Tally::terms).all(|term| term.1 <= *count));
        Ok(all)
    }

    fn pick(
        &self,
        cores: &[Core],
        _: &[Tally],
        ranks: Vec<Vec<Rank>>,
        unfold: Unfold,
    ) -> Result<Vec<Vec<Trail>>> {
        let pick = |(index, ranks)| unfold(index, self.pick_in(&cores[index], ranks));
        ranks.into_iter().enumerate().map(pick).collect()
    }

    fn forecast(&self, _: &[Core]) -> Result<Forecast> {
        Ok(Forecast { fits: true, ..Forecast::default() })
    }
}

fn sum(measure: Measure, tallies: impl Iterator<Item = Tally>) -> Tally {
    let mut sum = Tally::default();
    tallies.for_each(|tally| measure.add(&mut sum, &tally));
    sum
}

fn across(core: &Core, edge: u32, vertex: u32) -> u32 {
    let [first, second] = core.edges[edge as usize].vertices;
    assert!(first != second && [first, second].contains(&vertex));
    first + second - vertex
}

/// Larger mazes get more walls, so that their paths stay few.
fn random_case(random: &mut ChaCha8Rng) -> (Maze, Question) {
    let (rows, cols) = (random.random_range(1..=5), random.random_range(1..=10));
    let walls = random.random_range(0.0..0.1) + (rows * cols) as f64 / 500.0;
    let maze = random_maze((rows, cols), walls, (rows * cols).saturating_sub(12) / 2, random);
    let mut question = Question::corner_to_corner(&maze);
    if random.random_bool(0.6) {
        question = Question::between(random_cell(&maze, random), random_cell(&maze, random));
    }
    let vias = random.random_range(0..6_usize).saturating_sub(2);
    question.via = (0..vias).map(|_| random_cell(&maze, random)).collect();
    question.cover_all = random.random_bool(if maze.area() <= 20 { 0.3 } else { 0.05 });
    (maze, question)
}

fn assert_invariants(core: &Core) {
    assert_ne!(core.ends[0], core.ends[1]);
    let around = |vertex: u32| &core.vertices[vertex as usize].edges;
    let neighbours = |vertex| around(vertex).iter().map(move |&edge| across(core, edge, vertex));
    let vertices = 0..core.vertices.len() as u32;
    let mut darts = BTreeSet::new();
    for vertex in vertices.clone() {
        let least = if core.ends.contains(&vertex) { 2 } else { 3 };
        assert!((least..=4).contains(&around(vertex).len()));
        assert_eq!(neighbours(vertex).collect::<BTreeSet<_>>().len(), around(vertex).len());
        darts.extend(around(vertex).iter().map(|&edge| (vertex, edge)));
    }
    assert_eq!(darts.len(), 2 * core.edges.len());

    // A connected plane graph has no cut vertex just if no face meets a vertex twice.
    let mut faces = 0;
    while let Some(&(mut vertex, mut edge)) = darts.first() {
        faces += 1;
        let mut met = BTreeSet::new();
        while darts.remove(&(vertex, edge)) {
            assert!(met.insert(vertex), "cut vertex");
            vertex = across(core, edge, vertex);
            let place = around(vertex).iter().position(|&other| other == edge).unwrap();
            edge = around(vertex)[(place + 1) % around(vertex).len()];
        }
    }
    assert_eq!(vertices.len() + faces, core.edges.len() + 2, "Euler's formula");
}

fn reduce<'a>(maze: &'a Maze, question: &Question, measure: Measure) -> Reduction<'a> {
    Reduction::new(maze, question, measure, &Resources::default()).unwrap()
}

#[test]
fn totals_heat_and_picks_agree_with_brute_force() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let (mut with_core, mut with_cores) = (0, 0);
    for _ in 0..3000 {
        let (maze, question) = random_case(&mut random);
        let Some(paths) = oracle::paths_within(1000, &maze, &question) else { continue };
        let bounded = Measure::UpTo(random.random_range(0..20));
        let unbounded = Measure::UpTo(usize::MAX);
        for measure in [Measure::Count, Measure::Shortest, Measure::Longest, bounded, unbounded] {
            let case = format!("{maze:?} {question:?} {measure:?}");
            let (reduction, engine) = (reduce(&maze, &question, measure), Lister(measure));
            reduction.outline.cores.iter().for_each(assert_invariants);
            with_core += usize::from(!reduction.outline.cores.is_empty());
            with_cores += usize::from(reduction.outline.cores.len() > 1);
            let census = reduction.census(&engine);

            let total = sum(measure, paths.iter().map(|path| measure.path(path.moves.len())));
            assert_eq!(census.total().unwrap(), total, "{case}");

            let length = |path: &Path| if measure == Measure::Count { 0 } else { path.moves.len() };
            let counted = paths.iter().filter(|path| total.count_of(length(path)).is_some());
            let ranks = total.terms().iter().flat_map(|(length, count)| {
                let indices = 0..u32::try_from(count).unwrap();
                indices.map(|index| Rank { length: *length, index: index.into() })
            });
            let picked = census.pick(ranks.clone().collect()).unwrap();
            assert!(picked.iter().map(length).eq(ranks.map(|rank| rank.length)), "{case}");
            assert_eq!(BTreeSet::from_iter(&picked), counted.clone().collect(), "{case}");

            let least = if let Measure::UpTo(_) = measure { random.random_range(0..12) } else { 0 };
            let lengths = least..=least + random.random_range(0..40);
            let mut heat = vec![BigUint::ZERO; maze.area()];
            for cell in counted.filter(|path| lengths.contains(&length(path))).flat_map(Path::cells)
            {
                heat[maze.index(cell)] += 1_u8;
            }
            assert_eq!(census.heat(lengths).unwrap(), heat, "{case}");
        }
    }
    assert!(with_core > 1000 && with_cores > 20, "only {with_core} and {with_cores} cases");
}

#[test]
fn a_maze_that_a_half_turn_keeps_has_cores_that_it_keeps() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let mut edges_seen = 0;
    for side in (5..25).cycle().take(200) {
        let open: Vec<_> = (0..side * side).map(|_| random.random_bool(0.88)).collect();
        let turn = |cell: Cell| Cell::new(side - 1 - cell.row, side - 1 - cell.col);
        let is_open = |cell: Cell| open[cell.row * side + cell.col];
        let maze = Maze::from_fn(side, side, |cell| is_open(cell) && is_open(turn(cell)));
        let reduction = reduce(&maze, &Question::corner_to_corner(&maze), Measure::UpTo(3 * side));
        let mut edges = BTreeSet::new();
        for core in &reduction.outline.cores {
            assert_invariants(core);
            for edge in &core.edges {
                let [from, to] = edge.vertices.map(|vertex| core.vertices[vertex as usize].cell);
                edges.insert((from, to, edge.ways.terms()));
            }
        }
        assert!(edges.iter().all(|&(from, to, ways)| edges.contains(&(
            turn(to),
            turn(from),
            ways
        ))));
        edges_seen += edges.len();
    }
    assert!(edges_seen > 1000);
}

/// Small loops along the top, then a corridor back along the bottom if `closed`.
fn necklace(loops: usize, closed: bool) -> Maze {
    let cols = 3 * loops + 3;
    Maze::from_fn(4, cols, |Cell { row, col }| match row {
        0 => true,
        1 => col == 0 || col == cols - 1 || (col % 3 != 1 && col > 1),
        _ => closed && (row == 3 || col == 0 || col == cols - 1),
    })
}

#[test]
fn long_series_become_shallow_trees() {
    for closed in [false, true] {
        let maze = necklace(20_000, closed);
        let question = Question::between(Cell::new(0, 0), Cell::new(0, maze.cols() - 1));
        let reduction = reduce(&maze, &question, Measure::Count);
        let census = reduction.census(&Lister(Measure::Count));
        let expected = (BigUint::from(1_u8) << 20_000) + u8::from(closed);
        assert_eq!(census.total().unwrap().count(), expected);
        let forecast = census.forecast().unwrap();
        assert_eq!((forecast.loops, forecast.vertices), (Some(20_000 + usize::from(closed)), 0));
        let Outline { parts, root, .. } = &reduction.outline;
        let depth =
            parts.fold(*root, |_| 0, |_, first, second| 1 + first.max(second), |_, _| Ok(()));
        assert!(depth.unwrap() < 40);
    }
}

#[test]
fn a_ladder_folds_up_from_its_far_end() {
    let maze = Maze::from_fn(50_000, 2, |_| true);
    let reduction =
        reduce(&maze, &Question::between(Cell::new(0, 0), Cell::new(0, 1)), Measure::Count);
    let census = reduction.census(&Lister(Measure::Count));
    assert!(reduction.outline.cores.is_empty());
    assert_eq!(census.total().unwrap().count(), 50_000_u32.into());
    assert_eq!(census.heat(0..=0).unwrap()[2 * 49_990], 10_u8.into());
}

#[test]
fn a_count_that_does_not_fit_is_refused_but_forecast() {
    let maze = necklace(20_000, false);
    let question = Question::between(Cell::new(0, 0), Cell::new(0, maze.cols() - 1));
    let (measure, mut resources) = (Measure::UpTo(usize::MAX), Resources::default());
    resources.memory = Some(20_000_000);
    let (reduction, engine) =
        (Reduction::new(&maze, &question, measure, &resources).unwrap(), Lister(measure));
    assert_matches!(reduction.census(&engine).total(), Err(Error::OverBudget { .. }));
    assert!(!reduction.census(&engine).forecast().unwrap().fits);
    resources.memory = Some(1_000_000);
    assert_matches!(
        Reduction::new(&maze, &question, measure, &resources).err(),
        Some(Error::OverBudget { .. })
    );
}

#[test]
fn the_hook_can_stop_a_reduction_midway() {
    let maze = Maze::from_fn(300, 300, |_| true);
    let calls = AtomicUsize::new(0);
    let hook = |_| match calls.fetch_add(1, Relaxed) {
        ..5 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    };
    let mut resources = Resources::default();
    resources.hook = Some(&hook);
    let stopped =
        Reduction::new(&maze, &Question::corner_to_corner(&maze), Measure::Count, &resources);
    assert_matches!(stopped.err(), Some(Error::Cancelled));
}
