//! The reverse pass, which finds how many paths visit each cell.
//!
//! Each part is handed the ways to complete a path *outside* it. Times its own ways, those are the
//! paths that cross it.

use std::ops::RangeInclusive;

use num_bigint::BigUint;

use super::parts::words;
use super::{Join, Leaf, Part, Pulse, Reduction};
use crate::census::{Core, CoreCensus, Measure, Tally};
use crate::error::Result;

pub(super) fn of_cells(
    reduction: &Reduction,
    engine: &dyn CoreCensus,
    lengths: RangeInclusive<usize>,
) -> Result<Vec<BigUint>> {
    let Reduction { grid, outline, measure, resources, .. } = reduction;
    let pulse = &mut Pulse::new(resources);
    let derivatives = engine.derivatives(&outline.cores)?;
    let cores = outline.cores.iter().zip(&derivatives);
    let totals: Vec<_> =
        cores.map(|(core, derivatives)| total_of(core, &derivatives.edges, *measure)).collect();
    let ways = reduction.ways_of_parts(&totals, pulse)?;

    // Under `Shortest` and `Longest`, the best paths through a part may be no paths of the total.
    let total = &ways[outline.root as usize];
    let wanted = |paths: &Tally| -> BigUint {
        let counts = |length| lengths.contains(&length) && total.count_of(length).is_some();
        paths.terms().iter().filter(|term| counts(term.0)).map(|term| &term.1).sum()
    };

    // A path enters and leaves each of its cells, so this holds twice the heat until the end.
    let mut heat = vec![BigUint::ZERO; grid.maze.area()];
    for end in grid.ends {
        heat[end] += wanted(total);
    }
    let (mut pending, mut known) = (vec![(outline.root, Tally::one())], Vec::new());
    while let Some((part, outside)) = pending.pop() {
        let work = words(&outside);
        pulse.beat(work)?;
        match outline.parts.get(part) {
            Part::Join(Join::Parallel, [first, second]) => {
                pending.extend([(first, outside.clone()), (second, outside)]);
            }
            Part::Join(Join::Series, [first, second]) => {
                pending.push((first, measure.product(&outside, &ways[second as usize])));
                pending.push((second, measure.product(&outside, &ways[first as usize])));
            }
            Part::Leaf(Leaf::Core(core)) => {
                let (core, derivatives) = (core as usize, &derivatives[core as usize]);
                for (&edge, rest) in outline.edge_parts[core].iter().zip(&derivatives.edges) {
                    let Some(rest) = rest else { continue };
                    pulse.beat(work + words(rest))?;
                    pending.push((edge, measure.product(&outside, rest)));
                }
                for (vertex, bypass) in &derivatives.bypasses {
                    pulse.beat(work + words(bypass))?;
                    let cell = outline.cores[core].vertices[*vertex as usize].cell;
                    known.push((cell, wanted(total) - wanted(&measure.product(&outside, bypass))));
                }
            }
            Part::Leaf(Leaf::Corridor(corridor)) => {
                let crossing = wanted(&measure.product(&outside, &ways[part as usize]));
                let mut from = corridor.start as usize;
                for (_, to) in grid.retrace(corridor) {
                    pulse.beat(work)?;
                    heat[from] += &crossing;
                    heat[to] += &crossing;
                    from = to;
                }
            }
            Part::Leaf(Leaf::Impasse) => {}
        }
    }
    for cell in &mut heat {
        pulse.beat(1 + cell.iter_u64_digits().len())?;
        *cell >>= 1;
    }
    known.into_iter().for_each(|(cell, visits)| heat[grid.maze.index(cell)] = visits);
    Ok(heat)
}

/// Every path uses just one edge at an end, so the derivatives give the total without a count.
fn total_of(core: &Core, derivatives: &[Option<Tally>], measure: Measure) -> Tally {
    let mut total = Tally::default();
    for edge in core.vertices[core.ends[0] as usize].edges.iter().map(|&edge| edge as usize) {
        let rest = derivatives[edge].as_ref().expect("an end has no bypass");
        measure.add(&mut total, &measure.product(rest, &core.edges[edge].ways));
    }
    total
}
