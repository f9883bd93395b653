//! TL;DC, which reads a DIMACS graph on stdin.

use std::path::PathBuf;

use anyhow::Result;

use crate::maze::Graph;
use crate::process::Invocation;
use crate::scratch::Scratch;
use crate::timing::Variant;

/// The likeliest winner comes first, since its time caps the trials of the others.
const MODES: [&str; 3] = ["tree", "branch", "path"];

pub fn variants(builds: &[PathBuf], graph: &Graph, scratch: &Scratch) -> Result<Vec<Variant>> {
    let [source, destination] = graph.ends;
    let header = format!("p edge {} {}\n", graph.vertices, graph.edges.len());
    let edges: String = graph.edges.iter().map(|(a, b)| format!("e {a} {b}\n")).collect();
    let input = scratch.write("dimacs", &format!("{header}{edges}t {source} {destination}\n"))?;

    let variant = |mode: &str, build: &PathBuf| Variant {
        name: Some(format!("{mode} mode")),
        invocation: Invocation {
            stdin: Some(input.clone()),
            // It looks for its planners under the working directory.
            directory: build.parent().map(PathBuf::from),
            ..Invocation::new(build).args(["-s", &format!("{mode}fbs")])
        },
    };
    Ok(MODES.iter().flat_map(|mode| builds.iter().map(|build| variant(mode, build))).collect())
}
