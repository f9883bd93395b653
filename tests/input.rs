//! Reading mazes: one example for each rule, and for each refusal.

use std::assert_matches;

use mazepaths::{Cell, End, Kind, Maze, Note, Place, ReadError, ReadOptions, Reading};

/// Reads `text` with options written as on the command line.
fn read(text: impl AsRef<[u8]>, flags: &str) -> Result<Reading, ReadError> {
    let mut options = ReadOptions::default();
    let words: Vec<&str> = flags.split_whitespace().collect();
    for pair in words.chunks(2) {
        let symbols = pair[1].split(',').map(String::from).collect();
        match pair[0] {
            "--src" => options.src = Some(pair[1].parse().unwrap()),
            "--dst" => options.dst = Some(pair[1].parse().unwrap()),
            "--open" => options.open = symbols,
            "--wall" => options.wall = symbols,
            _ => options.cell_size = Some(pair[1].parse().unwrap()),
        }
    }
    mazepaths::read(text.as_ref(), &options)
}

/// The open cells and both ends, as in `110/011 0,0 1,2`.
fn summary(reading: &Reading) -> String {
    let maze = &reading.maze;
    let digit = |row, col| if maze.is_open(Cell::new(row, col)) { '1' } else { '0' };
    let row = |row| (0..maze.cols()).map(|col| digit(row, col)).collect::<String>();
    let rows: Vec<String> = (0..maze.rows()).map(row).collect();
    format!("{} {} {}", rows.join("/"), reading.src, reading.dst)
}

#[track_caller]
fn assert_reads(text: &str, flags: &str, expected: &str) {
    let reading = read(text, flags).unwrap_or_else(|error| panic!("{text:?}: {error}"));
    assert_eq!(summary(&reading), expected, "{text:?}");
}

#[track_caller]
fn assert_refuses(text: impl AsRef<[u8]>, flags: &str, expected: &[&str]) {
    let shown = String::from_utf8_lossy(text.as_ref()).into_owned();
    match read(text, flags) {
        Ok(reading) => panic!("{shown:?} was read as {}", summary(&reading)),
        Err(error) => {
            let message = error.to_string();
            assert!(expected.iter().all(|part| message.contains(part)), "{shown:?}: {message}");
            assert!(!error.is_out_of_reach());
        }
    }
}

const SMALL: &str = "110/011 0,0 1,2";

#[test]
fn tables_as_programs_write_them() {
    for text in [
        "110\r011\r",
        "\u{feff}1,1,0\r\r\n0,1,1\r\r\n",
        "sep=;\n1,0;1,0;0,0\n0,0;1,0;1,0",
        "\"1,1,0\"\n\"0,1,1\"",
        "\"110\",\n\"011\",",
        ",,,,\n,1,1,0,\n,0,1,1,\n,,,,",
        "1,\t1,\t0\n0,\t1,\t1",
        "1 1\t0\n0\t1 1",
        "TRUE\tTRUE\tFALSE\nFALSE\tTRUE\tTRUE",
        "# 2 x 3\n1.0e+00 1. -0.0  # top row\n// middle\n0 1 1\n# end",
        "0,1,2\n1,1,0\n0,1,1",
        ",0.0,1.0,2.0\n0.0,1.0,1.0,0.0\n1.0,0.0,1.0,1.0",
        "A,B,C\n1,1,0\n0,1,1",
        "row,0,1,2\n0,1,1,0\n1,0,1,1",
        "   0  1  2\n0  1  1  0\n1  0  1  1",
        "     0  1  2\nrow         \n0    1  1  0\n1    0  1  1",
        "   north  east  south\n0      1     1      0\n1      0     1      1",
        "| a | b | c |\n|---|---|---|\n| 1 | 1 | 0 |\n| 0 | 1 | 1 |",
        "```text\n110\n011\n```",
        "My maze (1 = open, 0 = wall)\n=====\n2x3\n\n110\n011",
        "3 2\n1 1 0\n0 1 1",
        "2\n3\n..#\n#..",
        "\"2\",\"3\"\n\"1\",\"1\",\"0\"\n\"0\",\"1\",\"1\"",
        "2 X 3  # rows, columns\n110\n011",
        "0,1.0,1.0,0.0\n1,0.0,1.0,1.0",
    ] {
        assert_reads(text, "", SMALL);
    }
    assert_reads("0,1,1\n1,0,1\n2,0,1", "", "11/01/01 0,0 2,1");
    assert_reads(",0,1\n0,1,1\n1,0,1", "", "11/01 0,0 1,1");
    assert_reads("id,0,1\n0,1,1\n1,0,1", "", "11/01 0,0 1,1");
    assert_reads("0,1\nTrue,True\nFalse,True", "", "11/01 0,0 1,1");
    assert_reads("floor floor rock\nrock floor floor", "--open floor", SMALL);
    assert_reads("1 1\n1", "", "1 0,0 0,0");
    assert_reads(",,X\nX,,", "", SMALL);
}

#[test]
fn lists_as_code_holds_them() {
    for text in [
        "[[1. 1. 0.]\n [0.\n  1. 1.]]",
        "array([['1', '1', '0'],\n       ['0', '1', '1']], dtype='<U21')",
        "[array([1, 1, 0], dtype=uint8), array([0, 1, 1], dtype=uint8)]",
        "[[np.int64(1), np.True_, np.False_], [np.str_('0'), np.float64(1.0), 1]]",
        "# it's [here]\nmaze = [\n  (1, 1, 0),  # row (0)\n  (0, 1, 1),\n]\nprint(maze)",
        "/* a\n * 1 1\n */\nint maze[2][3] = {{1, 1, 0}, /* 0 */ {0, 1, 1}}; // done",
        "int maze[2][3] = {1, 1, 0,\n 0, 1, 1};",
        "int[][] m = new int[][] {new int[] {1, 1, 0}, new int[] {0, 1, 1}};",
        "std::vector<std::vector<int>> m{{1, 1, 0}, {0, 1, 1}};",
        "let m: [[u8; 3]; 2] = [[1, 1, 0], [0, 1, 1]];",
        "M = [1 1 0; 0 1 1];",
        "[[., ., #], [#, ., .]]",
        r#"{"name": "a [b]", "maze": ["110", "011"]}"#,
        r#"["..\u2588", "\u2588.."]"#,
        r#"["1 1 0", "0 1 1"]"#,
        r#"{"columns":[0,1,2],"index":[0,1],"data":[[1,1,0],[0,1,1]]}"#,
        r#"[{"0":1,"1":1,"2":0},{"0":0,"1":1,"2":1}]"#,
        "Maze [easy]\n2 3\n[ 1 1 0 ]\n[ 0 1 1 ]",
    ] {
        assert_reads(text, "", SMALL);
    }
    assert_reads("[\n [\n  1,\n  1\n ]\n]", "", "11 0,0 0,1");
    assert_reads(r#"["1", "0", "1"]"#, "", "1/0/1 0,0 2,0");
    assert_reads(r#"[["1", "0", "1"]]"#, "", "101 0,0 0,2");
}

#[test]
fn a_list_with_other_data_in_it_is_refused() {
    let with_ends = r#"{"maze": [[1,1,0],[0,1,1]], "start": [0,1]}"#;
    assert_refuses(with_ends, "", &["column 38", "--src"]);
    assert_reads(with_ends, "--src 0,0 --dst 1,2", SMALL);
    for (text, cause) in [
        ("[[1,1],[1,1]]\n[[1,0],[1,1]]", "not part of the maze"),
        ("[[1,1],1,[1,1]]", "'1' is not part"),
        ("[1 1]\n1 1", "line 2"),
        ("[[1] * 3] * 3", "'*' is not part"),
        ("[[1,1],[],[1,1]]", "0 cells"),
        ("[[1,,1],[1,1]]", "empty"),
        ("[[1,1],[1,1]", "'[' has no partner"),
        ("[[1,1),[1,1]]", "')' has no partner"),
        ("[[1 1 ... 1]\n [1 1 ... 1]]", "left out"),
        ("[1][0]\n[1][1]", "list of rows"),
        (r#"{"0":{"0":1,"1":0},"1":{"0":1,"1":1}}"#, "list of rows"),
        (r#"{"width":2,"cells":[1,1,0,1]}"#, "list of rows"),
        (r#"[{"0":1,"2":0,"1":1}]"#, "list of rows"),
        (r#"["11", "", "11"]"#, "list of rows"),
        ("int m[3][2] = {{1,1},{1,1}};", "size"),
    ] {
        assert_refuses(text, "--open 1", &[cause]);
    }
    assert_refuses("[".repeat(100_000), "", &["too deep"]);
}

#[test]
fn a_damaged_first_row_is_no_title() {
    for first in [
        "11O1",
        "l101",
        "1abc",
        "#101",
        "#1101",
        "110",
        "11011",
        "10",
        "????",
        "Maze: 1101",
        "1101 top row",
    ] {
        assert_refuses(format!("{first}\n1111\n1011"), "", &["line "]);
    }
    for first in
        ["#REF!,1,0,1", "n/a,1,0,1", "1,None,1,1", "null,null,null,null", ",1,0,1", "1,,0,1"]
    {
        assert_refuses(format!("{first}\n1,1,1,1\n1,0,1,1"), "", &["line 1"]);
    }
    assert_refuses("NaN110\n1111\n1011", "", &["line 1"]);
    assert_refuses("#START#\n#     #\n#######", "", &["line 1"]);
    assert_refuses("1 1 0]\n[1 1 1]", "--open 1", &["line 1"]);
    assert_reads("###\n000\n000", "--open 0", "000/111/111 0,0 2,2");
    assert_reads("qwrt\nuiqp", "--wall q", "0111/1101 0,0 1,3");
}

#[test]
fn titles_may_be_short_or_adorned() {
    for title in ["*** MAZE ***", "## Maze ##", "# one\n# by me", "# 2x3", "// v2", "Maze\n----"] {
        for rows in ["110\n011", "1 1 0\n0 1 1", "..#\n#..", ". . *\n* . ."] {
            assert_reads(&format!("{title}\n{rows}"), "", SMALL);
        }
    }
    for title in ["No. 5", "#1", "*********\n* title *\n*********"] {
        assert_reads(&format!("{title}\n110\n011\n111"), "", "110/011/111 0,0 2,2");
    }
    assert_reads("Maze 1\n1,1\n0,1", "", "11/01 0,0 1,1");
    assert_reads("map.txt\nO - O -\nO - O -", "--open -", "0101/0101 0,0 1,3");
    assert_reads("maze\n1\n1", "", "1/1 0,0 1,0");
    assert_reads("oSoEo-o\n|     |\no-o-o-o", "", "111 0,0 0,1");
}

#[test]
fn own_symbols_make_a_picture_in_any_form() {
    for text in ["|_|\n|_|\n|_|", "|,_,|\n|,_,|\n|,_,|", "[[|,_,|],[|,_,|],[|,_,|]]"] {
        assert_reads(text, "--wall |", "010/010/010 0,1 2,1");
    }
    assert_reads("sowo\nwooe\noooo", "--wall w", "1101/0111/1111 0,0 1,3");
    assert_reads("3,3\n031\n000\n020", "--open 0 --src 2 --dst 3", "110/111/111 2,1 0,1");
    assert_refuses("⬜\u{fe0f}⬜\u{fe0f}", "--open ⬜", &["column 2"]);
}

#[test]
fn a_ragged_row_is_named_with_the_first() {
    for text in ["111\n1111\n1111", "11111\n1111\n1111", "1 1\n1 1 1\n1 1 1", "[1 1]\n[1]\n[1]"] {
        assert_refuses(text, "", &["line 2", "equally long", "line 1"]);
    }
    assert_refuses("111\n111\n11\n", "", &["line 3", "equally long"]);
    assert_refuses("[\n'111',\n'11']", "", &["line 3", "equally long", "line 2"]);
}

#[test]
fn faults_are_placed() {
    let place = |text| read(text, "").unwrap_err().place();
    assert_eq!(place("██.\r\n█?."), Some(Place { line: 2, column: 2 }));
    assert_eq!(place("[\n \"11\",\n \"1?\"]"), Some(Place { line: 3, column: 4 }));
    assert_refuses("111\n11\n111", "", &["line 2", "2 cells", "has 3"]);
    assert_refuses("111\n111\n11", "", &["line 3"]);
    assert_refuses("1 1\n1 1\n1", "", &["line 3"]);
    assert_refuses("3 3\n111\n111", "", &["line 1", "2 rows and 3 columns"]);
    assert_refuses("1 2 1\n1 1 1", "", &["'2'", "line 1", "--open", "--wall"]);
    assert_refuses("..\n..\nthe end", "--wall #", &["line 3", "delete"]);
    assert_refuses(",0,1,2\n0,1,1,\n1,0,1,", "", &["line 1", "empty"]);
    assert_refuses("2 3\n0 0\n..#\n#..", "--wall #", &["line 2", "delete"]);
    assert_refuses("# #\n# #\n###\n###\n0 1", "--wall #", &["line 5", "delete"]);
    assert_refuses("11\n11", "--cell-size 2", &["PNG"]);
    assert_refuses("S.#\n#.$", "", &["'$'", "line 2", "--wall"]);
    for text in [" \n", "[]", "[[]]", "# nothing yet"] {
        assert_refuses(text, "", &["is empty"]);
    }
}

#[test]
fn text_in_messages_is_escaped_and_short() {
    assert_refuses("1\u{1b}1\n111", "--open 1", &["'\\u{1b}'"]);
    assert_refuses(b"1\xff1\n111", "--open 1", &["UTF-8"]);
    let npy = b"\x93NUMPY\x01\0v\0{'descr': '|u1', 'shape': (2, 2), }\n\x01\x01\0\x01";
    assert_refuses(npy, "", &["not printable text"]);
    let message = read(format!("1,1\n1,{}", "?".repeat(9999)), "").unwrap_err().to_string();
    assert!(message.len() < 250, "{message}");
}

#[test]
fn space_is_floor_margin_or_padding() {
    assert_reads("  ..#  \n  #..", "", SMALL);
    assert_reads(". . #\n# . .", "", SMALL);
    assert_reads("S #\n##\n\n# E", "", "110/001/111/011 0,0 3,2");
    assert_reads("   # ##  \n   #  #\n   #   \n   ####", "", "0100/0110/0111/0000 0,1 2,3");
    assert_reads("# #   #\n#     #\n#   # #\n# # # #\n", "", "0010/0110/0100/0000 0,0 3,3");
    assert_reads("S   \n    \n   E", "", "1111/1111/1111 0,0 2,3");
    assert_reads("3 4\n\n #\n\n", "", "1111/1011/1111 0,0 2,3");
    let notes = read("S#  \n E  ", "").unwrap().notes;
    assert_eq!(notes, [Note::BlanksInDoubt { rows: 2, cols: 4 }]);
    assert_reads("['S #', '# E']", "", SMALL);
    assert_reads("S#\n E  ", "", "1011/1111 0,0 1,1");
    assert_reads("S,#,\n#,#,E", "", "101/001 0,0 1,2");
    assert_reads("S,#,\nE,#,", "", "101/101 0,0 1,0");
    assert_reads(".,.,#,\n#,.,.,", "", SMALL);
    assert_refuses("..#\n#.\n...", "", &["line 2"]);
}

#[test]
fn a_few_characters_in_even_columns_need_a_size() {
    for (text, packed, spaced) in [
        ("S #\n# E", ("2x3", SMALL), ("2x2", "10/01 0,0 1,1")),
        ("S    \n    E", ("2x5", "11111/11111 0,0 1,4"), ("2x3", "111/111 0,0 1,2")),
        ("S #  \n  E  ", ("2x5", "11011/11111 0,0 1,2"), ("2x3", "101/111 0,0 1,1")),
        ("S  \n   \n  E", ("3x3", "111/111/111 0,0 2,2"), ("3x2", "11/11/11 0,0 2,1")),
    ] {
        for (size, maze) in [packed, spaced] {
            assert_refuses(text, "", &["spacing", &format!("'{size}'")]);
            assert_reads(&format!("{size}\n{text}"), "", maze);
        }
    }
}

#[test]
fn labels_that_look_like_cells_are_asked_about() {
    for (text, labels, size, cells) in [
        ("0,1\n1,1\n0,1", "header", "3x2", "01/11/01 0,0 2,1"),
        (" 0  1\n 1  1", "header", "2x2", "01/11 0,0 1,1"),
        ("0;1;1\n1;0;1", "index", "2x3", "011/101 0,0 1,2"),
        ("0,1,1,1", "index", "1x4", "0111 0,0 0,3"),
    ] {
        assert_refuses(text, "", &["line 1", labels, &format!("'{size}'")]);
        assert_reads(&format!("{size}\n{text}"), "", cells);
        for flags in ["--open 1", "--src 0,0"] {
            assert_reads(text, flags, cells);
            assert_eq!(read(text, flags).unwrap().notes, [Note::LabelsKept]);
        }
    }
    assert_reads("0\n1\n1", "", "0/1/1 0,0 2,0");
    assert_reads("0 1\n1 1", "", "01/11 0,0 1,1");
    assert_reads("0,0\n1,1\n1,1", "", "00/11/11 0,0 2,1");
    for text in ["0\nTrue\nTrue", "0\n1.0\n1.0", ",0\n0,1\n1,1"] {
        assert_reads(text, "", "1/1 0,0 1,0");
    }
    for text in ["0,True,True", "0,1.0,1.0", ",0,1\n0,1,1"] {
        assert_reads(text, "", "11 0,0 0,1");
    }
}

#[test]
fn a_separator_may_end_each_row_unless_a_label_stands_after_it() {
    for text in ["1,1,0,\n0,1,1,", "north,east,south,\n1,1,0,\n0,1,1,", "A maze\n1;1;0;\n0;1;1;"] {
        assert_reads(text, "", SMALL);
    }
    for text in ["north,east,south\n1,1,\n0,1,", ",x,y,z\n0,1,1,\n1,0,1,", "0,1,2\n1,1,\n0,1,"] {
        assert_refuses(text, "", &["empty", "compare line 1"]);
    }
}

#[test]
fn a_run_of_digits_ends_where_the_values_change() {
    for end in 1..60 {
        let cells = |last: &str| format!("{}{last}, 1", "1, ".repeat(end));
        let maze = format!("{0}01/{0}11 0,0 1,{1}", "1".repeat(end), end + 1);
        for (above, below) in [("0", "1"), ("0.0", "1.0"), ("0", "10")] {
            let (above, below) = (cells(above), cells(below));
            assert_reads(&format!("[[{above}], [{below}]]"), "--wall 0", &maze);
            assert_reads(&format!("{above}\n{below}"), "--wall 0", &maze);
        }
        let place = read(format!("[[{}],\n[{}]]", cells("0"), cells("7")), "").unwrap_err().place();
        assert_eq!(place, Some(Place { line: 2, column: 2 + 3 * end }));
    }
}

#[test]
fn doubts_are_noted() {
    assert_eq!(read("11\n11\n\n11\n11", "").unwrap().notes, [Note::GapBeforeRow(2)]);
    assert_eq!(read("11\n\n11\n\n11", "").unwrap().notes, []);
    assert_eq!(read("0 1 2\n0 0 0", "--open 0").unwrap().notes, [Note::LabelsLeftOut]);
    assert_eq!(read("1,1,\n0,1,", "").unwrap().notes, [Note::EmptyColumn]);
    assert_reads("0 1 2\n0 0 0", "--open 0 --dst 2", "101/111 0,0 0,2");
}

#[test]
fn marks_and_symbols_name_the_ends() {
    for [src, dst] in [["S", "E"], ["s", "g"], ["S", "F"], ["a", "B"]] {
        assert_reads(&format!("1{dst}0\n0{src}1"), "", "110/011 1,1 0,1");
    }
    assert_reads("S.#\n#.E", "--src 0,1", "110/011 0,1 1,2");
    assert_reads(".S#\n#..", "--dst 1,1", "110/011 0,1 1,1");
    assert_reads("SFH\nHFG", "--wall H", SMALL);
    assert_reads("2.0 0 1\n1 0 -3", "--open 0 --src 2 --dst -3", SMALL);
    assert_reads("2 3\n2 0 1\n1 0 3", "--open 0 --src 2 --dst 3", SMALL);
    for text in ["11S\n1E0", "11s\n1f0", "11s\n1e0"] {
        assert_reads(text, "", "111/110 0,2 1,1");
    }
    assert_reads(r#"["1E0", "11S"]"#, "", "110/111 1,2 0,1");
    assert_reads("s11\n01f", "", "111/011 0,0 1,2");
    assert_reads("S.#\n#EE", "--dst 1,2", SMALL);
    assert_refuses("S.#\n#Ee", "", &["line 2, column 3", "more than once", "--dst"]);
    assert_refuses(".S#\n#..", "", &["'S'", "--dst"]);
    assert_refuses("SE\nAB", "", &["second pair"]);
    assert_refuses("11\n11", "--src 1", &["more than once"]);
    assert_refuses("11\n11", "--dst Q", &["'Q'", "--dst"]);
    assert_refuses("11\n11", "--open 1 --wall 1.0", &["both"]);
    assert_refuses("111\n111", "--dst 2,1", &["2 rows and 3 columns", "1,2"]);
    assert_eq!("3, 4".parse(), Ok(End::At(Cell::new(3, 4))));
    assert!("3,-4".parse::<End>().is_err());
}

#[test]
fn zero_as_floor_is_asked_about() {
    let walled = "1111111\n1000001\n1010101\n1000001\n1010101\n1000001\n1111111";
    for text in ["001\n100", "S01\n10E", walled] {
        assert_refuses(text, "", &["--open 0", "--open 1"]);
        assert_eq!(read(text, "--open 1").unwrap().notes, []);
        let notes = read(text, "--src 0,0").unwrap().notes;
        assert_matches!(notes[..], [Note::ZeroMayBeFloor(_)]);
    }
    let two_regions = "1111111\n1000001\n1000001\n1111111\n1000001\n1000001\n1111111";
    assert!(read(two_regions, "").is_ok());
}

#[test]
fn obstacles_come_with_what_would_help() {
    let obstacle = |text, flags| read(text, flags).unwrap().obstacle().map(|why| why.to_string());
    assert_eq!(obstacle("11\n01", ""), None);
    assert_eq!(obstacle("01\n11", "").unwrap(), "the source 0,0 is a wall");
    assert!(obstacle("10\n01", "").unwrap().contains("cut off"));
    assert!(obstacle("00\n10", "--open 1").unwrap().contains("--open 0"));
    assert!(obstacle("11\n01", "--dst 1,0").unwrap().contains("--dst 0,1"));
}

#[test]
fn drawings_have_thin_walls() {
    let reading = read("A maze\n+--+  +\n|  |  |\n+  +  +\n      |\n+--+--+\n", "").unwrap();
    assert_eq!((reading.kind, summary(&reading)), (Kind::Drawing, "11/11 0,1 1,0".into()));
    let mut expected = Maze::from_fn(2, 2, |_| true);
    expected.add_wall(Cell::new(0, 0), mazepaths::Move::Right);
    assert_eq!(reading.maze, expected);
    assert_reads("o---o E o\ns       |\no---o---o", "", "11 0,0 0,1");
    assert_reads("+--+--+\n\n+--+--+", "", "11 0,0 0,1");
    for (text, place) in [
        ("+--+--+\n|   | |\n+--+--+", "line 2"),
        ("+--+--+\n|     |\n+- +--+", "line 3"),
        ("+--+--+\n|     |\n+--+--+\n|     |", "line 4"),
        ("|     |\n+--+--+\n|     |\n+--+--+", "line 1"),
        ("+--+--+\n|  |  |\n|     |\n+--+--+", "line 3"),
        ("+--+--+\n|* |  |\n+--+--+", "line 2"),
        ("+--+--+\n|     | E\n+--+--+", "line 2"),
    ] {
        assert_refuses(text, "", &[place]);
    }
}

#[test]
fn moving_ai_maps_have_terrain_and_no_marks() {
    let map = |rows| format!("type octile\nheight 2\nwidth 4\nmap\n{rows}\n");
    assert_reads(&map(".SG@\nOTW."), "", "1110/0001 0,0 1,3");
    assert_refuses(map("T...\n...."), "", &["--src", "--dst"]);
    assert_refuses(map("...."), "", &["height 2"]);
    assert_refuses("type octile\nheight x\nwidth 1\nmap\n.", "", &["line 2", "height N"]);
}

#[test]
fn a_reading_describes_itself() {
    let line = read("S.#\n#.E", "").unwrap().to_string();
    assert_eq!(line, "picture, 2 rows by 3 columns, open: '.', from 0,0 to 1,2");
}

fn png(width: u32, color: png::ColorType, pixels: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let height = (pixels.len() / color.samples()) as u32 / width;
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(color);
    encoder.write_header().unwrap().write_image_data(pixels).unwrap();
    bytes
}

#[test]
fn light_pixels_are_open() {
    let pixels = [[250, 250, 200, 255], [0, 0, 0, 0], [0, 0, 255, 255], [200, 200, 200, 255]];
    let image = png(2, png::ColorType::Rgba, pixels.as_flattened());
    assert_eq!(summary(&read(&image, "").unwrap()), "11/01 0,0 1,1");
    assert_refuses(&image[..image.len() - 20], "", &["PNG"]);

    let blocks = png(4, png::ColorType::Grayscale, &[255, 255, 0, 0].repeat(4));
    assert_refuses(&blocks, "", &["--cell-size 2"]);
    assert_eq!(summary(&read(&blocks, "--cell-size 2").unwrap()), "10/10 0,0 1,0");
    assert_refuses(&blocks, "--cell-size 3", &["4 by 4"]);
    assert_refuses(&blocks, "--cell-size 4", &["part open"]);
}

#[test]
fn a_dark_image_is_read_only_if_its_values_are_0_and_1() {
    let grey = |pixels: [u8; 4]| png(2, png::ColorType::Grayscale, &pixels);
    let mut deep = Vec::new();
    let mut encoder = png::Encoder::new(&mut deep, 2, 2);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.write_header().unwrap().write_image_data(&[0, 1, 0, 1, 0, 0, 0, 1]).unwrap();
    for image in [grey([1, 1, 0, 1]), deep] {
        assert_eq!(summary(&read(image, "").unwrap()), "11/01 0,0 1,1");
    }
    assert_refuses(grey([90, 90, 0, 90]), "", &["every pixel", "dark"]);
}

#[test]
fn a_claimed_size_is_checked_before_it_is_believed() {
    let header_only = |side| {
        let mut bytes = Vec::new();
        drop(png::Encoder::new(&mut bytes, side, side).write_header());
        bytes
    };
    assert!(read(header_only(100_000), "").unwrap_err().is_out_of_reach());
    assert_refuses(header_only(30_000), "", &["too short"]);
    let map = "type octile\nheight 99999\nwidth 99999\nmap\n.";
    assert!(read(map, "").unwrap_err().is_out_of_reach());
    let short_lines = format!("{}\n{}", "#".repeat(40_000), "#\n".repeat(40_000));
    assert!(read(short_lines, "").unwrap_err().is_out_of_reach());
}

#[test]
fn endless_input_is_out_of_reach() {
    /// The same bytes again and again.
    struct Endless(std::io::Cursor<Vec<u8>>);

    impl std::io::Read for Endless {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            self.0.set_position(self.0.position() % self.0.get_ref().len() as u64);
            self.0.read(buffer)
        }
    }

    let input = Endless(std::io::Cursor::new(b"#.".repeat(1 << 16)));
    assert!(mazepaths::read(input, &ReadOptions::default()).unwrap_err().is_out_of_reach());
}

#[test]
fn a_picture_with_two_characters_to_a_cell_asks_for_the_cell_size() {
    let marked = "##########\n##S     ##\n######  ##\n## E    ##\n##########";
    assert_refuses(marked, "", &["--cell-size 2", "--cell-size 1"]);
    assert_reads(marked, "--cell-size 2", "00000/01110/00010/01110/00000 1,1 3,1");
    assert_eq!(read(marked, "--cell-size 1").unwrap().maze.cols(), 10);
    assert_refuses(marked, "--cell-size 3", &["10 characters"]);
    assert_refuses(marked, "--cell-size 5", &["cell 1,0", "part open"]);
    let gaps = "██  ██████\n██      ██\n██████  ██";
    assert_refuses(gaps, "", &["--cell-size 2"]);
    assert_reads(gaps, "--cell-size 2", "01000/01110/00010 0,1 2,3");
}

#[test]
fn wide_corridors_alone_are_no_sign_of_wide_cells() {
    let thick = "##########\n##########\n##S.....##\n##.....E##\n##########\n##########";
    for text in [thick, "..........\n..##..##..\n.........."] {
        assert_eq!(read(text, "").unwrap().maze.cols(), 10);
    }
}

#[test]
fn a_contests_header_states_the_size() {
    for header in ["2 3 7", "2 3 4", "3 2 0", "2 3 0 0 1 2", "1\n2 3", "1\n2 3 7"] {
        for flags in ["", "--wall 0", "--open 1"] {
            for rows in ["1 1 0\n0 1 1", "110\n011", "[[1,1,0],[0,1,1]]"] {
                assert_reads(&format!("{header}\n{rows}"), flags, SMALL);
            }
        }
        assert_reads(&format!("{header}\n..#\n#.."), "", SMALL);
    }
    assert_reads("3 4 5\n1 1 1 1\n1 1 0 1\n1 1 1 1", "", "1111/1101/1111 0,0 2,3");
    assert_reads("1\n3\n111\n101\n111", "", "111/101/111 0,0 2,2");
    assert_reads("1\n3\n111", "", "111 0,0 0,2");
    for text in ["2\n2 3\n110\n011\n2 2\n11\n11", "2\n2\n..\n..\n3\n...\n...\n..."] {
        assert_refuses(text, "", &["line 1", "several mazes"]);
    }
    assert_refuses("5\n2 3\n110\n011", "", &["line 1", "only their size"]);
    assert_refuses("2 3 7\n1 5 0\n0 4 1", "--wall 0", &["line 1", "header"]);
    assert_reads("2 3 7\n1 1 0\n0 1 1", "--open 1,2,3", "110/110/011 0,0 2,2");
}

#[test]
fn ends_below_a_small_picture_are_named_as_stray() {
    assert_refuses("3 3\n...\n.#.\n...\n1 1\n3 3", "", &["line 6", "not part of the maze"]);
    assert_refuses("3 3\n...\n.#.\n...\n3 3", "", &["line 5", "not part of the maze"]);
}

#[test]
fn symbols_of_a_legend_need_commas_between_them() {
    assert_refuses("..#\n*..", "--wall #*", &["'#*'", "commas"]);
    assert_reads("..#\n*..", "--wall #,*,~", SMALL);
    assert_reads("1 1 0\n0 1 1", "--wall 0,-1", SMALL);
}

#[test]
fn one_of_a_thing_is_singular() {
    assert!(read("1", "").unwrap().to_string().contains("1 row by 1 column,"));
    assert_refuses("1", "--dst 2,2", &["1 row and 1 column;"]);
    assert_refuses("2 2\n1", "", &["1 row and 1 column;"]);
    assert_refuses("11\n11\n1", "", &["1 cell,"]);
}

#[test]
fn a_header_makes_no_index_of_cells() {
    for header in ["X,X.1,X.2,X.3", "col,col_1,col_2,col_3", "start,a,b,c", "#a,b,c,d", "n,0,1,2"] {
        assert_reads(&format!("{header}\n1,1,1,0\n0,0,1,1"), "", "1110/0011 0,0 1,3");
        assert_reads(&format!("{header}\n.,.,.,#\n#,#,.,."), "", "1110/0011 0,0 1,3");
        assert_refuses(format!("{header}\n1,1,1,0\nNaN,1,1,1\n0,0,1,1"), "", &["line 3"]);
    }
    for title in ["Size 2 3", "maze 4 4", "Level 1 2"] {
        assert_reads(&format!("{title}\n1 1 0\n0 1 1"), "", SMALL);
    }
    for text in ["id,x,y,z\np,1,1,0\nk,0,1,1", ",0,1,2\n0,1,1,0\n5,0,1,1"] {
        assert_reads(text, "", SMALL);
    }
    assert_refuses(",0,1,2\n0,1,1,0\n1,0,1,1\n0,0,1,1", "", &["line 1", "no label"]);
    let either = "X,X.1,X.2\n0,1,1\n1,0,1";
    for flags in ["", "--wall 0"] {
        assert_refuses(either.replace(',', " "), flags, &["an index", "'2x3'"]);
        assert_reads("X,X.1,X.2\n1,1,0\n0,1,1", flags, SMALL);
        assert_reads(",V1,V2,V3\n0,.,.,#\n1,#,.,.", &flags.replace('0', "#"), SMALL);
    }
    assert_reads(&format!("2x3\n{either}"), "", "011/101 0,0 1,2");
    assert_refuses("a,b\n1,1\n1,1", "", &["a header", "'3x2'"]);
}

#[test]
fn a_rule_sets_off_a_header_and_is_never_a_row() {
    for flags in ["", "--wall 0"] {
        for header in ["|   0 |   1 |", "| A | B |"] {
            let text = format!("{header}\n|----:|----:|\n|   1 |   1 |\n|   0 |   1 |");
            assert_reads(&text, flags, "11/01 0,0 1,1");
        }
        assert_reads("|   0 |\n|----:|\n|   1 |\n|   1 |", flags, "1/1 0,0 1,0");
        assert_reads("| 1 | 1 | 0 |\n|---|---|---|\n| 0 | 1 | 1 |", flags, SMALL);
        assert_reads("--  --  --\n 1   1   0\n 0   1   1\n--  --  --", flags, SMALL);
    }
}

#[test]
fn a_comment_may_be_as_long_as_a_row() {
    for comment in
        ["# 2 3", "# a,b,c", "# a, b, c", "# a;b;c", "# 0,1,2", "# 1,1,1", "# 7", "# x y"]
    {
        for rows in ["110\n011", "1 1 0\n0 1 1", "1,1,0\n0,1,1", "1.0e+00,1.0,0.0\n0.0,1.0,1.0"] {
            for flags in ["", "--wall 0"] {
                assert_reads(&format!("{comment}\n{rows}"), flags, SMALL);
                assert_reads(&format!("{rows}\n{comment}"), flags, SMALL);
            }
        }
    }
    assert_refuses("# 1 1\n1 1 0\n0 1 1", "", &["line 1", "damaged row"]);
    assert_reads("# # 0\n0 0 0\n# 0 0", "--open 0", "001/111/011 0,0 2,2");
}

#[test]
fn a_legend_makes_no_cells_of_what_stands_round_the_grid() {
    for (text, wall, part) in [
        ("x,y,w\n1,1,0\n0,1,1", "0", "first row"),
        ("1,1,1\n0,1,1\n1,0,1\n2,2,3", "0", "last row"),
        ("110\n011\n===", "0", "last row"),
        ("# 3 3\n...\n.#.\n...", "#", "first row"),
        ("n=2 m=3\n....#\n#....", "#", "first row"),
        ("  0123\n0 ..#.\n1 #...\n2 ....\n3 ....\n4 ....", "#", "first"),
    ] {
        assert_refuses(text, &format!("--wall {wall}"), &[part, "delete", "--open"]);
    }
    assert_refuses("111\n011\n111\n-1", "--wall 0", &["line 4"]);
    assert_reads("x,y,w\n1,1,0\n0,1,1", "--wall 0,x,y,w", "000/110/011 0,0 2,2");
    assert_reads("3 3\n---\n...\n...", "--open .", "000/111/111 0,0 2,2");
    assert_reads("TTT\n...\n...", "--open .", "000/111/111 0,0 2,2");
}

#[test]
fn rows_that_look_like_comments_rules_or_sizes_stay_rows() {
    assert_reads("1 1 1\n# . 1\n1 1 1", "--open 1", "111/001/111 0,0 2,2");
    assert_reads("1 1 1\n1 1 1\n# x 1", "--open 1", "111/111/001 0,0 2,2");
    assert_reads("1 1 1\n-- -- --\n1 1 1", "--open 1", "111/000/111 0,0 2,2");
    assert_refuses("1 1 1\n# x 1\n1 1 1", "", &["line 2"]);
    assert_reads("2\n5,4\n7,8", "--wall 0", "11/11 0,0 1,1");
    assert_reads("# 2 5\n11111\n11111", "", "11111/11111 0,0 1,4");
}
