//! TdZdd's `ddpaths`, which takes the edges in the order of its adjacency file.

use std::path::Path;

use anyhow::Result;

use crate::maze::Graph;
use crate::process::Invocation;
use crate::scratch::Scratch;
use crate::timing::Variant;

/// Reducing the diagram takes time and saves some in counting, so both ways are tried.
const MODES: [(&str, Option<&str>); 2] = [("reduced", None), ("unreduced", Some("-nored"))];

pub fn variants(ddpaths: Option<&Path>, graph: &Graph, scratch: &Scratch) -> Result<Vec<Variant>> {
    let Some(ddpaths) = ddpaths else { return Ok(Vec::new()) };
    let mut lines = vec![String::new(); graph.vertices as usize];
    for (from, to) in &graph.edges {
        lines[*from as usize - 1] += &format!("{to} ");
    }
    let [source, destination] = graph.ends;
    let files = [
        scratch.write("adjacency", &lines.join("\n"))?,
        scratch.write("ends", &format!("{source} {destination}\n"))?,
    ];

    let variant = |(name, option): (&str, _)| Variant {
        name: Some(name.into()),
        invocation: Invocation {
            count_follows: Some("#solution = "),
            ..Invocation::new(ddpaths).args(["-p", "-count"]).args(option).args(&files)
        },
    };
    Ok(MODES.map(variant).into())
}
