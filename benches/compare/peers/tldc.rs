//! TL;DC, which reads a DIMACS graph on stdin.

use std::path::PathBuf;

use anyhow::Result;

use crate::maze::Graph;
use crate::process::Invocation;
use crate::scratch::Scratch;
use crate::timing::Variant;

/// Builds differ only in how they plan a tree. That mode usually wins, so it comes first and its
/// time caps the trials of the others.
pub fn variants(builds: &[PathBuf], graph: &Graph, scratch: &Scratch) -> Result<Vec<Variant>> {
    let [source, destination] = graph.ends;
    // No path reaches this limit on length. With none given, its preprocessing is far slower.
    let header = format!("p edge {0} {1}\nl {0}\n", graph.vertices, graph.edges.len());
    let edges: String = graph.edges.iter().map(|(a, b)| format!("e {a} {b}\n")).collect();
    let input = scratch.write("dimacs", &format!("{header}{edges}t {source} {destination}\n"))?;

    let variant = |mode: &str, build: &PathBuf| Variant {
        name: Some(format!("{mode} mode, {}", build.file_name().unwrap_or_default().display())),
        invocation: Invocation {
            stdin: Some(input.clone()),
            // It looks for its planners under the working directory.
            directory: build.parent().map(PathBuf::from),
            ..Invocation::new(build).args(["-s", &format!("{mode}fbs")])
        },
    };
    let trees = builds.iter().map(|build| variant("tree", build));
    let others = builds.first().map(|build| ["branch", "path"].map(|mode| variant(mode, build)));
    Ok(trees.chain(others.into_iter().flatten()).collect())
}
