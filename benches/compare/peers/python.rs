//! The peers that run under `python3`, if it is there.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use crate::maze::Graph;
use crate::process::Invocation;
use crate::scratch::Scratch;

const GRAPHILLION: &str = "
import sys
from graphillion import GraphSet
edges = [tuple(map(int, line.split())) for line in open(sys.argv[1])]
GraphSet.set_universe(edges, traversal='as-is')
print(GraphSet.paths(int(sys.argv[2]), int(sys.argv[3])).len())
";

/// In a function, because Python's local variables are faster than its globals.
const ROW_LOOP: &str = "
import sys
def count(rows):
    ways = [1] + [0] * (len(rows[0]) - 1)
    for row in rows:
        left = 0
        for col, cell in enumerate(row):
            ways[col] = left = left + ways[col] if cell == '1' else 0
    return ways[-1]
print(count(open(sys.argv[1]).read().split()))
";

pub fn graphillion(graph: &Graph, scratch: &Scratch) -> Result<Option<Invocation>> {
    if !can_import("graphillion") {
        return Ok(None);
    }
    let edges: String = graph.edges.iter().map(|(a, b)| format!("{a} {b}\n")).collect();
    let ends = graph.ends.map(|end| end.to_string());
    Ok(Some(python(GRAPHILLION).arg(scratch.write("edges", &edges)?).args(ends)))
}

pub fn row_loop(maze: PathBuf) -> Option<Invocation> {
    can_import("sys").then(|| python(ROW_LOOP).arg(maze))
}

fn can_import(module: &str) -> bool {
    python(&format!("import {module}")).run(Duration::MAX).is_ok()
}

fn python(program: &str) -> Invocation {
    Invocation::new("python3").args(["-c", program])
}
