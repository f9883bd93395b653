//! Every row of the benchmark, by group. To time something new, add a line here.

use crate::job::{Job, count, job};
use crate::maze::Format;
use crate::peers::Peer::{
    BreadthFirstSearch, GgCount, Graphillion, Library, Petgraph, PythonRowLoop, TdZdd, Tldc,
};
use crate::row::Baseline::{OtherJob, PeerOnCorners, SameCount, StartUp};
use crate::row::{Row, row};
use crate::target::Target::{
    AtMost, Faster, FasterOnAverage, NoMoreMemory, UnderSeconds, WithinBytes,
};

pub fn rows() -> Vec<Row> {
    let groups = [
        ("squares", squares()),
        ("irregular", irregular()),
        ("everyday", everyday()),
        ("hard", hard()),
        ("parallel", parallel()),
        ("scaling", scaling()),
        ("questions", questions()),
        ("shapes", shapes()),
        ("filters", filters()),
        ("commands", commands()),
        ("styles", styles()),
        ("inputs", inputs()),
        ("library", library()),
    ];
    let label =
        |(group, rows): (_, Vec<Row>)| rows.into_iter().map(move |row| Row { group, ..row });
    groups.into_iter().flat_map(label).collect()
}

/// The target of a group's geometric mean, and how many rows go into it.
pub fn mean_target(group: &str) -> Option<(f64, usize)> {
    let targets: Vec<f64> =
        rows().iter().filter(|row| row.group == group).filter_map(Row::mean_target).collect();
    Some((*targets.first()?, targets.len()))
}

fn squares() -> Vec<Row> {
    let inside = || count("open 13 13").between((3, 9), (9, 3));
    let other_ends = |maze, source, destination| {
        let row = row(count(maze).between(source, destination));
        row.against(PeerOnCorners(GgCount)).aim(Faster(10.0)).aim(NoMoreMemory)
    };
    vec![
        row(count("open 13 13")).against(TdZdd).aim(Faster(30.0)),
        row(count("open 13 13")).against(Graphillion).aim(Faster(150.0)),
        row(inside()).against(TdZdd).aim(Faster(30.0)),
        row(inside()).against(Graphillion).aim(Faster(150.0)),
        row(count("open 14 14")).against(GgCount).aim(Faster(2.0)),
        row(count("open 16 16")).against(GgCount).aim(Faster(5.0)),
        row(count("open 18 18")).against(GgCount).aim(Faster(10.0)).aim(NoMoreMemory),
        row(count("open 19 18")).against(GgCount).aim(Faster(10.0)).aim(NoMoreMemory),
        row(count("open 19 19")).against(GgCount).aim(Faster(10.0)).aim(NoMoreMemory),
        row(count("open 20 20")).against(GgCount).aim(Faster(10.0)).aim(NoMoreMemory),
        other_ends("open 18 18", (0, 0), (0, 17)),
        other_ends("open 18 18", (0, 0), (5, 17)),
        other_ends("open 18 18", (0, 0), (0, 2)),
        other_ends("open 18 18", (0, 0), (17, 1)),
        other_ends("open 18 18", (0, 0), (16, 17)),
        other_ends("open 18 18", (0, 0), (15, 17)),
        other_ends("open 18 18", (2, 17), (9, 0)),
        other_ends("open 19 19", (0, 0), (17, 18)),
        other_ends("open 20 20", (0, 0), (18, 19)),
        other_ends("open 18 18", (0, 0), (9, 9)),
        other_ends("open 18 18", (0, 0), (13, 16)),
        other_ends("open 18 18", (5, 0), (12, 7)),
        other_ends("open 18 18", (8, 8), (8, 11)),
        other_ends("open 18 18", (6, 6), (9, 11)),
        other_ends("open 18 18", (4, 10), (12, 3)),
        other_ends("open 20 20", (0, 0), (10, 10)),
    ]
}

fn irregular() -> Vec<Row> {
    ["scatter 24 24 20 1", "scatter 64 64 30 1", "braid 101 101 300 1", "rooms 63 63 7 1"]
        .map(|maze| row(count(maze)).against(Tldc).aim(FasterOnAverage(100.0)))
        .into()
}

fn everyday() -> Vec<Row> {
    vec![
        row(count("open 4 4")).against(StartUp).aim(AtMost(2.0)),
        row(job("open 6 6", "count --show=moves")).against(Petgraph).aim(Faster(4.0)),
        row(job("open 2000 2000", "count --moves right,down"))
            .against(PythonRowLoop)
            .aim(Faster(10.0)),
        row(count("braid 10001 10001 30 1"))
            .against(BreadthFirstSearch)
            .aim(AtMost(4.0))
            .aim(WithinBytes(12 * 10001 * 10001)),
    ]
}

fn hard() -> Vec<Row> {
    [
        count("braid 1001 1001 3000 1"),
        count("braid 201 201 1000 1"),
        count("open 14 14").between((0, 0), (7, 7)),
        count("open 15 15").between((4, 10), (10, 3)),
        count("rooms 77 77 12 1"),
        count("rooms 83 83 11 1"),
        count("scatter 32 32 20 1"),
        count("scatter 36 36 20 1"),
        count("scatter 500 16 15 1"),
        count("scatter 80 80 29 1"),
    ]
    .map(|job| row(job).aim(UnderSeconds(10.0)))
    .into()
}

fn parallel() -> Vec<Row> {
    let two_against_one = |maze| {
        row(job(maze, "count --threads 2"))
            .against(SameCount(job(maze, "count --threads 1")))
            .aim(Faster(1.7))
    };
    ["open 18 18", "open 200 14", "scatter 46 46 20 2", "rooms 47 47 15 3"]
        .map(two_against_one)
        .into()
}

/// Each job is ten times the size of its baseline.
fn scaling() -> Vec<Row> {
    /// Ten, and a fifth more for caches and noise.
    const LINEAR: f64 = 12.0;
    /// Ten times the steps, on numbers ten times as long.
    const WITH_DIGITS: f64 = 100.0;

    let listing = |limit| job("open 7 7", "count --show=moves --limit").with(limit);
    let modular = |maze| job(maze, "count --mod 1000000007");
    [
        (count("braid 3163 3163 30 1"), count("braid 1001 1001 30 1"), LINEAR),
        (listing("10000000"), listing("1000000"), LINEAR),
        (modular("open 10000 8"), modular("open 1000 8"), LINEAR),
        (count("open 10000 8"), count("open 1000 8"), WITH_DIGITS),
        (count("open 100000 2"), count("open 10000 2"), WITH_DIGITS),
        (count("open 100000 3"), count("open 10000 3"), WITH_DIGITS),
        (count("chain 100000"), count("chain 10000"), WITH_DIGITS),
        // The count has a million digits.
        (count("chain 3400000"), count("chain 340000"), WITH_DIGITS),
    ]
    .map(|(large, small, factor)| row(large).against(OtherJob(small)).aim(AtMost(factor)))
    .into()
}

fn questions() -> Vec<Row> {
    const SAMPLE: &str = "sample -n 1000 --seed 1";

    let mut rows =
        vec![row(job("open 17 17", "count --cover-all")).against(GgCount).aim(Faster(3.0))];
    for (maze, via) in
        [("open 14 14", "count --via 7,7"), ("braid 101 101 300 1", "count --via 50,50")]
    {
        let multiples = [
            (via, 2.0),
            ("count --length longest", 5.0),
            ("heatmap", 10.0),
            (SAMPLE, 10.0),
            ("lengths", 100.0),
        ];
        rows.extend(
            multiples.map(|(command, most)| beside_count(job(maze, command)).aim(AtMost(most))),
        );
    }
    rows.extend(
        ["heatmap", SAMPLE].map(|command| {
            beside_count(job("open 16 16", command)).aim(WithinBytes(2_000_000_000))
        }),
    );
    rows
}

/// Other seeds, shapes and ends than those with targets.
fn shapes() -> Vec<Row> {
    vec![
        row(count("scatter 24 24 20 2")).against(Tldc),
        row(count("scatter 64 64 30 2")).against(Tldc),
        row(count("braid 101 101 300 2")).against(Tldc),
        row(count("rooms 63 63 7 2")).against(Tldc),
        row(count("rooms 63 63 7 1").between((11, 19), (43, 51))).against(Tldc),
        row(count("open 24 14")).against(GgCount),
        row(count("open 14 24")).against(SameCount(count("open 24 14"))),
        row(count("open 1000 10")),
        row(count("braid 21 5001 3000 1")),
        row(count("rooms 15 799 7 1")),
    ]
}

fn filters() -> Vec<Row> {
    let lattice = (1..14).step_by(2).flat_map(|row| (1..14).step_by(2).map(move |col| (row, col)));
    let many_cells = lattice
        .fold(count("open 14 14"), |job, (row, col)| job.with(&format!("--via {row},{col}")));
    let first_beside_count = |maze, filter| {
        let all = count(maze).with(filter);
        row(all.clone().with("--show --limit 1")).against(OtherJob(all))
    };
    vec![
        beside_count(many_cells),
        beside_count(job("open 13 13", "count --cover-all")),
        beside_count(job("open 14 14", "count --length 100")),
        beside_count(job("open 14 14", "count --length ..30")),
        beside_count(job("open 14 14", "count --length ..40")),
        beside_count(job("open 1500 4", "count --length ..1506")),
        beside_count(job("open 1000 4", "count --length ..1042")),
        beside_count(job("open 4000 4", "count --length ..4042")),
        beside_count(job("open 4000 3", "count --length ..5000")),
        beside_count(job("scatter 800 6 5 3", "count --length 850..")),
        beside_count(job("scatter 800 6 5 3", "count --length 4400..")),
        beside_count(job("rooms 63 63 7 1", "count --length ..220")),
        row(job("open 100 100", "count --length ..204")),
        beside_count(job("open 14 14", "count --length 150..")),
        beside_count(job("open 14 14", "count --length 190")),
        beside_count(job("open 14 14", "count --via 3,10 --length shortest")),
        beside_count(job("rooms 63 63 7 1", "count --length longest")),
        beside_count(job("open 14 14", "count --mod 1000000007")),
        beside_count(job("open 5 5", "count --distinct-cells")),
        row(job("open 1000 1000", "count --length shortest")),
        row(job("scatter 2000 2000 30 1", "count --length shortest")),
        row(job("open 1000 1000", "count --moves left,right,down")),
        row(job("open 1000 1000", "count --moves right,down --via 300,600")),
        row(job("scatter 2000 2000 30 1", "count --limit 1")),
        row(job("open 10 10", "count --cover-all --show --limit 1").between((0, 0), (9, 0))),
        row(job("braid 141 141 25 1", "count --length longest --show --limit 1")),
        beside_count(job("scatter 33 41 24 77", "count --length longest --show --limit 1")),
        beside_count(job("rooms 47 71 7 77", "count --length longest --show --limit 1")),
        beside_count(job("scatter 800 6 5 3", "count --length longest --show --limit 1")),
        beside_count(job("scatter 3200 6 5 3", "count --length longest --show --limit 1")),
        beside_count(job("open 10000 4", "count --length longest --show=moves --limit 10")),
        beside_count(job(
            "braid 2001 2001 1500 3",
            "count --length longest --show=moves --limit 10",
        )),
        first_beside_count("scatter 100 6 5 3", "--length 400"),
        first_beside_count("rooms 47 71 7 77", "--length 1000"),
        first_beside_count("braid 101 101 300 1", "--length 3000"),
        beside_count(job(
            "rooms 47 71 7 77",
            "count --via 3,60 --via 40,5 --via 20,35 --via 27,11 --show --limit 1",
        )),
    ]
}

fn commands() -> Vec<Row> {
    let beside_lengths = |ours: Job| row(ours.clone()).against(OtherJob(job(ours.maze, "lengths")));
    let picture_beside_count = |maze, filter| {
        let count = OtherJob(job(maze, "count").with(filter));
        row(job(maze, "heatmap --out heat.png").with(filter)).against(count)
    };
    vec![
        beside_count(job("open 16 16", "inspect")),
        beside_count(job("braid 3163 3163 30 1", "inspect")),
        beside_count(job("rooms 63 63 7 1", "heatmap")),
        beside_count(job("rooms 63 63 7 1", "sample -n 1000 --seed 1 --show=moves")),
        beside_count(job("scatter 24 24 20 1", "lengths")),
        beside_count(job("open 1000 8", "sample -n 100 --seed 1 --show=moves")),
        beside_count(job("open 1000 8", "heatmap")),
        beside_count(job("open 300 6", "lengths")),
        beside_count(job("open 1000 3", "lengths")),
        beside_count(job("open 2000 3", "lengths")),
        beside_count(job("scatter 400 6 5 3", "lengths")),
        beside_count(job("scatter 800 6 5 3", "lengths")),
        beside_count(job("open 10000 4", "sample --seed 1 --show=moves")),
        beside_count(job("open 30000 4", "sample --seed 1 --show=moves")),
        beside_count(job("scatter 20000 6 5 3", "sample --seed 1 --show=moves")),
        beside_count(
            job("open 30000 4", "sample --seed 1 --show=moves").between((5, 1), (29990, 2)),
        ),
        beside_count(job("open 4000 4", "heatmap")),
        beside_count(job("open 10000 4", "heatmap")),
        beside_count(job("open 10000 4", "heatmap --out heat.png")),
        beside_count(job("open 40000 4", "heatmap --out heat.png")),
        beside_count(job("open 10000 4", "heatmap --length longest --out heat.png")),
        beside_count(job("open 200 12", "heatmap --out heat.png")),
        beside_count(job("open 17 17", "heatmap --out heat.png")),
        picture_beside_count("open 1000 3", "--length 1999"),
        picture_beside_count("open 2000 3", "--length 3999"),
        picture_beside_count("open 2000 2000", "--moves right,down"),
        picture_beside_count("open 120 90", "--moves right,down,up --length 900"),
        row(job("open 120 90", "heatmap --moves right,down,up --length 900")),
        row(job("open 5 3000", "count --moves right,down,left --length 6003")),
        beside_count(job("open 100000 2", "heatmap --length longest")),
        beside_count(job("rooms 47 47 7 1", "lengths")),
        beside_lengths(job("scatter 37 45 28 3", "sample -n 100 --seed 1 --length 120..124")),
        beside_lengths(job("scatter 37 45 28 3", "heatmap --length 120..124")),
        beside_lengths(job("rooms 47 47 7 1", "sample -n 10 --seed 1 --length 1032")),
        beside_lengths(job("rooms 47 47 7 1", "sample -n 10 --seed 1 --length 700")),
        beside_lengths(job("rooms 47 47 7 1", "heatmap --length 700")),
        beside_lengths(job("rooms 47 47 7 1", "lengths --memory 24MB")),
        beside_lengths(job("scatter 200 6 5 3", "heatmap --length 600")),
        beside_lengths(job("scatter 200 6 5 3", "sample --seed 1 --length 600")),
        beside_lengths(job("open 3000 2", "heatmap --length 4000")),
        beside_lengths(job("open 3000 2", "sample --seed 1 --length 4000")),
        beside_count(job("open 1000 3", "sample --seed 1 --length 1999 --show=moves")),
        beside_count(job("open 2000 3", "sample --seed 1 --length 3999 --show=moves")),
        beside_count(job("open 20000 3", "sample --seed 1 --length 39999 --show=moves")),
        beside_count(job("open 14 14", "sample --seed 1 --length 60")),
        beside_count(job("open 16 16", "sample --seed 1 --length 100")),
        beside_lengths(job("rooms 47 47 7 1", "sample -n 1000 --seed 1 --length 700")),
        row(job("open 200 200", "sample --seed 1 --moves left,right,down --length 2000")),
        row(job("open 6 6", "sample -n 1000000 --seed 1 --show=moves")),
        beside_count(job("braid 1001 1001 30 1", "lengths")),
        beside_count(job("braid 1001 1001 30 1", "heatmap")),
        beside_count(job("braid 1001 1001 30 1", "heatmap --json")),
        beside_count(job("braid 1001 1001 30 1", "heatmap --out heat.png")),
        beside_count(job("braid 1001 1001 30 1", "heatmap --out heat.svg")),
        beside_count(job("braid 1001 1001 30 1", "sample -n 100 --seed 1 --show=moves")),
        row(job("open 300 300", "heatmap --moves right,down")),
        row(job("open 100 100", "lengths --moves left,right,down")),
        row(job("open 300 300", "sample -n 1000 --seed 1 --moves right,down --show=moves")),
        row(job("open 6 6", "count --engine backtrack")).against(Petgraph),
    ]
}

fn styles() -> Vec<Row> {
    let listing = |style| count("open 6 6").with(style);
    let moves = || listing("--show=moves");
    vec![
        row(listing("--show=matrix")).against(SameCount(moves())),
        row(listing("--show=cells")).against(SameCount(moves())),
        row(listing("--show=arrows")).against(SameCount(moves())),
        row(listing("--show --json")).against(OtherJob(moves())),
        row(job("braid 141 141 25 1", "count --show=moves --limit 10000")),
    ]
}

/// A large maze that is easy to count, so that reading it is much of the time.
fn inputs() -> Vec<Row> {
    let packed = || count("braid 3163 3163 30 1");
    [Format::Csv, Format::Json, Format::Picture, Format::Drawn, Format::Map, Format::Png]
        .map(|format| packed().written_as(format))
        .into_iter()
        .chain([packed().on_stdin()])
        .map(|job| row(job).against(SameCount(packed())))
        .collect()
}

fn library() -> Vec<Row> {
    let commands = ["count", "lengths", "heatmap", "sample -n 1000 --seed 1 --show=moves"];
    let small_and_large =
        |command| ["open 4 4", "scatter 30 30 22 7"].map(|maze| job(maze, command));
    let others = [count("braid 3163 3163 30 1"), job("open 6 6", "count --show=moves")];
    let jobs = commands.into_iter().flat_map(small_and_large).chain(others);
    jobs.map(|job| row(job).against(Library)).collect()
}

fn beside_count(job: Job) -> Row {
    let plain = count(job.maze);
    row(job).against(OtherJob(plain))
}
