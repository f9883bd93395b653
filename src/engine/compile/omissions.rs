//! What a pass back over the tables does not meet, and how that follows from what it does.

use crate::census::{Core, Route};

#[derive(Default)]
pub(crate) struct Omissions {
    /// If one half serves for both: for the number of each weight of the first, the second's.
    pub(super) twins: Vec<Option<u32>>,
    /// The edges that no join adds, in order, each with a vertex whose other edges come before it.
    pub(super) implied: Vec<[u32; 2]>,
}

impl Omissions {
    /// Gives each weight of a half that was left out the value of its twin.
    pub(crate) fn copy_to_twins<T: Clone>(&self, values: &mut [T]) {
        for (number, twin) in self.twins.iter().enumerate() {
            twin.inspect(|&twin| values[twin as usize] = values[number].clone());
        }
    }

    /// A path's edges, from those that were picked in each half.
    pub(crate) fn route<Stub: Default>(
        &self,
        core: &Core,
        [mut route, second]: [Route<Stub>; 2],
    ) -> Route<Stub> {
        let twin = |edge: u32| self.twins.get(edge as usize).copied().flatten().unwrap_or(edge);
        route.extend(second.into_iter().map(|(edge, stub)| (twin(edge), stub)));
        if self.implied.is_empty() {
            return route;
        }
        let mut is_loose = vec![false; core.vertices.len()];
        let vertices = |edge: u32| core.edges[edge as usize].vertices;
        let tie = |is_loose: &mut [bool], pair: [u32; 2]| {
            pair.into_iter().for_each(|vertex| is_loose[vertex as usize].toggle());
        };
        tie(&mut is_loose, core.ends);
        route.iter().for_each(|&(edge, _)| tie(&mut is_loose, vertices(edge)));
        for &[edge, vertex] in &self.implied {
            if is_loose[vertex as usize] {
                tie(&mut is_loose, vertices(edge));
                route.push((edge, Stub::default()));
            }
        }
        route
    }
}
