//! Random mazes, written in every form and read back: whole, damaged in one cell, and mangled.

use mazepaths::{Cell, End, Maze, Move, ReadOptions, Reading};
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

/// A way to write a grid: the spellings of a wall and an open cell, what parts cells, what goes
/// round a row, what parts rows, and what goes round them all.
struct Form([&'static str; 2], &'static str, [&'static str; 2], &'static str, [&'static str; 2]);

const BITS: [&str; 2] = ["0", "1"];
const BARE: [&str; 2] = ["", ""];
const FORMS: [Form; 16] = [
    Form(BITS, "", BARE, "\n", BARE),
    Form(BITS, " ", BARE, "\n", BARE),
    Form(BITS, ",", BARE, "\n", BARE),
    Form(BITS, "\t", ["", "\t"], "\n\n", BARE),
    Form(["\"0\"", "\"1\""], ";", BARE, "\n", BARE),
    Form(["0.0e+00", "1.0e+00"], " ", BARE, "\n", ["# saved\n", ""]),
    Form(["FALSE", "TRUE"], ",", BARE, "\n", BARE),
    Form(BITS, " ", ["[ ", " ]"], "\n", BARE),
    Form(BITS, ",", ["[", "]"], ",", ["[", "]"]),
    Form(["False", "True"], ",\n", ["[\n", "\n]"], ",\n", ["maze = [\n", "\n]"]),
    Form(BITS, ", ", ["{", "}"], ", // next\n", ["int[][] maze = {\n", "\n};"]),
    Form(BITS, "", ["\"", "\""], ", ", ["[", "]"]),
    Form(["#", "."], "", BARE, "\n", BARE),
    Form(["█", "."], " ", ["  ", ""], "\n", BARE),
    Form(["X", "."], ",", BARE, "\n", BARE),
    Form(["*", "."], "", ["'", "'"], ",\n", ["[", "]"]),
];

impl Form {
    /// Writes `maze`, with the cell of `damage` spelled as its text.
    fn write(&self, maze: &Maze, damage: Option<(Cell, &str)>) -> String {
        let Self(symbols, gap, [before_row, after_row], row_gap, [before, after]) = self;
        let spell = |cell| match damage {
            Some((damaged, text)) if damaged == cell => text,
            _ => symbols[usize::from(maze.is_open(cell))],
        };
        let row = |row| {
            let cells: Vec<&str> = (0..maze.cols()).map(|col| spell(Cell::new(row, col))).collect();
            format!("{before_row}{}{after_row}", cells.join(gap))
        };
        let rows: Vec<String> = (0..maze.rows()).map(row).collect();
        format!("{before}{}{after}", rows.join(row_gap))
    }
}

fn random_maze(rng: &mut ChaCha8Rng, least_side: usize) -> Maze {
    let (rows, cols) = (rng.random_range(least_side..13), rng.random_range(least_side..13));
    Maze::from_fn(rows, cols, |cell| cell.row == 0 && cell.col == 0 || rng.random_bool(0.6))
}

/// Reads with a source given, so that a maze that looks inverted is not refused.
fn read(bytes: impl AsRef<[u8]>) -> Result<Reading, mazepaths::ReadError> {
    let options = ReadOptions { src: Some(End::At(Cell::new(0, 0))), ..ReadOptions::default() };
    mazepaths::read(bytes.as_ref(), &options)
}

#[track_caller]
fn assert_reads_as(text: &str, bytes: impl AsRef<[u8]>, maze: &Maze) {
    let reading = read(bytes).unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert!(reading.maze == *maze, "misread:\n{text}");
}

#[test]
fn every_form_reads_back_under_any_heading_and_encoding() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for form in FORMS.iter().cycle().take(3000) {
        let maze = random_maze(&mut rng, 2);
        let size = format!("{} {}\n", maze.rows(), maze.cols());
        let contest = format!("1\n{} {} 20\n", maze.rows(), maze.cols());
        let heading = ["", "The maze for week 3\n\n", "// made by hand\n", &size, &contest];
        let text = format!("{}{}", heading.choose(&mut rng).unwrap(), form.write(&maze, None))
            + ["", "\n", "\n\n"].choose(&mut rng).unwrap();
        let text = text.replace('\n', ["\n", "\r\n", "\r"].choose(&mut rng).unwrap());
        let marked = format!("\u{feff}{text}");
        let bytes = match rng.random_range(0..4) {
            0 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            1 => marked.into_bytes(),
            _ => text.clone().into_bytes(),
        };
        assert_reads_as(&text, bytes, &maze);
    }
}

#[test]
fn a_damaged_cell_is_never_passed_over() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for form in FORMS.iter().cycle().take(4000) {
        let maze = random_maze(&mut rng, 3);
        let row = *[0, maze.rows() - 1, rng.random_range(0..maze.rows())].choose(&mut rng).unwrap();
        let cell = Cell::new(row, rng.random_range(0..maze.cols()));
        let damages = ["?", "O", "7", "NaN", "n/a", "None", "#REF!"];
        let is_packed = form.1.is_empty();
        let damage = damages[..if is_packed { 5 } else { 7 }].choose(&mut rng).unwrap();
        let text = form.write(&maze, Some((cell, damage)));
        assert!(read(&text).is_err(), "accepted:\n{text}");
    }
}

/// Packed rows with marks can look like numbers: `1E0`, `01f`.
#[test]
fn marks_are_found_in_every_form() {
    let mut rng = ChaCha8Rng::seed_from_u64(7);
    for form in FORMS.iter().cycle().take(3000) {
        let maze = random_maze(&mut rng, 2);
        let dst = Cell::new(rng.random_range(1..maze.rows()), rng.random_range(0..maze.cols()));
        let text =
            form.write(&maze, Some((dst, ["E", "e", "G", "f", "B"].choose(&mut rng).unwrap())));
        let reading = read(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!((reading.dst, reading.maze.rows()), (dst, maze.rows()), "{text}");
    }
}

#[test]
fn drawings_read_back() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    for _ in 0..300 {
        let (rows, cols) = (rng.random_range(1..7), rng.random_range(1..7));
        let (post, width) = (*["+", "o"].choose(&mut rng).unwrap(), rng.random_range(1..4));
        let (wall, gap) = ("-".repeat(width) + post, " ".repeat(width));
        let mut maze = Maze::from_fn(rows, cols, |_| true);
        let mut text = format!("{post}{}\n", wall.repeat(cols));
        for row in 0..rows {
            let (mut rooms, mut below) = (String::from("|"), String::from(post));
            for cell in (0..cols).map(|col| Cell::new(row, col)) {
                for side in [Move::Right, Move::Down].into_iter().filter(|_| rng.random_bool(0.4)) {
                    maze.add_wall(cell, side);
                }
                let is_open = |side| maze.exits(cell).contains(side);
                rooms += &format!("{gap}{}", if is_open(Move::Right) { ' ' } else { '|' });
                below += &if is_open(Move::Down) { format!("{gap}{post}") } else { wall.clone() };
            }
            text += &format!("{rooms}\n{below}\n");
        }
        assert_reads_as(&text, &text, &maze);
    }
}

#[test]
fn walled_pictures_read_back_without_their_trailing_spaces() {
    let mut rng = ChaCha8Rng::seed_from_u64(4);
    for gap in ["", " "].into_iter().cycle().take(300) {
        let inner = random_maze(&mut rng, 2);
        let (rows, cols) = (inner.rows() + 2, inner.cols() + 2);
        let door = Cell::new(rng.random_range(1..rows - 1), cols - 1);
        let is_open =
            |cell: Cell| cell == door || inner.is_open(cell.after(Move::Up).after(Move::Left));
        let maze = Maze::from_fn(rows, cols, is_open);
        let text = Form(["#", " "], gap, ["   ", ""], "\n", BARE).write(&maze, None);
        let text = text.lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
        assert_reads_as(&text, &text, &maze);
    }
}

/// Long input waits packed into bits, up to the first line that is laid out differently.
#[test]
fn long_input_reads_back() {
    let mut rng = ChaCha8Rng::seed_from_u64(5);
    let maze = Maze::from_fn(1500, 1201, |_| rng.random());
    let packed = FORMS[0].write(&maze, None);
    let (front, back) = packed.split_at(1202 * 1100);
    let texts = [&packed, &FORMS[2].write(&maze, None), &format!("{front}\n{back}")];
    for text in texts {
        assert_reads_as("(long)", text, &maze);
    }
    let damaged = FORMS[0].write(&maze, Some((Cell::new(1400, 6), "2")));
    assert!(read(damaged).unwrap_err().to_string().starts_with("line 1401, column 7"));
}

#[test]
fn mangled_input_gives_a_maze_or_a_tidy_error() {
    let mut rng = ChaCha8Rng::seed_from_u64(6);
    let others =
        ["+--+  +\n|S    |\n+  +--+\n|  | E|\n+--+--+", "type a\nheight 1\nwidth 2\nmap\n.T"];
    let scraps: Vec<char> = "[]{}(),;:=\"'\\/*#+-|oSE017 \t\r\n\0█\u{a0}".chars().collect();
    for round in 0..20_000 {
        let mut bytes = match FORMS.get(round % (FORMS.len() + others.len())) {
            Some(form) => form.write(&random_maze(&mut rng, 1), None).into_bytes(),
            None => others[round % others.len()].into(),
        };
        for _ in 0..rng.random_range(1..5) {
            let start = rng.random_range(0..=bytes.len());
            let end = bytes.len().min(start + rng.random_range(0..4));
            bytes.splice(start..end, scraps.choose(&mut rng).unwrap().to_string().into_bytes());
        }
        match read(&bytes) {
            Ok(reading) => assert!(reading.maze.contains(reading.dst)),
            Err(error) => assert!(!error.to_string().contains(char::is_control), "{error}"),
        }
    }
}
