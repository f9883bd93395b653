//! The examples that end each command's help.

pub const MAIN: &str = r"Examples:
  printf '1111\n1101\n0101\n1111\n' | mazepaths count
  mazepaths count maze.txt --src 0,0 --dst 3,3
  mazepaths count maze.txt --limit 1
  mazepaths inspect maze.txt
  mazepaths heatmap maze.txt --out heat.png
  mazepaths help count

Exit codes:
  0    Answered; no path is the answer 0
  1    The maze or a file could not be used
  2    Wrong usage
  3    Out of reach: memory, time or a size limit
  130  Interrupted";

pub const COUNT: &str = "Examples:
  Count between two cells, given as row,column from 0:
    mazepaths count maze.txt --src 0,0 --dst 3,3
  Check a contest answer (add --open 0 if 0 is the floor):
    mazepaths count maze.txt --moves right,down --mod 1000000007
  Ask whether a maze has exactly one solution:
    mazepaths count maze.txt --limit 1
  Find how long the longest route is, then draw one:
    mazepaths lengths maze.txt --length longest
    mazepaths count maze.txt --length longest --show=arrows --limit 1
  Run a long count that can be stopped and resumed:
    mazepaths count maze.txt --work-dir parts";

pub const LENGTHS: &str = "Examples:
  mazepaths lengths maze.txt
  mazepaths lengths maze.txt --via 2,2 --length ..20 > lengths.tsv";

pub const SAMPLE: &str = "Examples:
  mazepaths sample maze.txt --show=arrows
  mazepaths sample maze.txt -n 1000 --seed 7 --show=moves
  mazepaths sample maze.txt --cover-all --json";

pub const HEATMAP: &str = "Examples:
  mazepaths heatmap maze.txt
  mazepaths heatmap maze.txt --out heat.png
  mazepaths heatmap maze.txt --length shortest > heat.csv";

pub const INSPECT: &str = "Examples:
  mazepaths inspect maze.png --cell-size 8
  mazepaths inspect maze.txt --memory 4GB --json";

pub const COMPLETIONS: &str = "Examples:
  Add the line for your shell to ~/.bashrc, ~/.zshrc or ~/.config/fish/config.fish:
    source <(mazepaths completions bash)
    source <(mazepaths completions zsh)
    mazepaths completions fish | source";

pub const MAN: &str = "Examples:
  mazepaths man | man -l -
  mazepaths man --out ~/.local/share/man/man1";
