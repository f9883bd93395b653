//! Takes tokens down one step, whose registers are computed again for the groups that have any.

use super::factors::Factors;
use super::group::{Group, Makers};
use super::ticket::{Exits, Ticket};
use super::token::{DONE, Token};
use crate::engine::compile::{Form, Step};
use crate::engine::cost;
use crate::engine::numbers::Coding;
use crate::engine::tables::bundle::{Bundle, Bundles};
use crate::engine::tables::kernel::{Frame, Terms};
use crate::engine::tables::lanes;
use crate::engine::tables::pass::Pass;
use crate::engine::tables::route::{self, Chunk, Outer, Reader, Route};
use crate::engine::tables::table::Table;
use crate::engine::tables::vector::LANES;
use crate::error::Result;

/// With more chunks than this, threads share them.
const FEW_CHUNKS: usize = 16;

/// What all groups of a step share.
struct Descent<'a, const PARTS: usize> {
    pass: &'a Pass<'a, PARTS>,
    route: Route,
    below: Table<PARTS>,
    chunks: Vec<(Chunk, [Terms<PARTS>; 2])>,
    factors: Factors<PARTS>,
    makers: [Makers; 2],
    /// Of the outer words that have tokens.
    bundles: Bundles<Outer>,
}

impl<const PARTS: usize> Pass<'_, PARTS> {
    /// Moves the tokens to the table below, and returns those that split off for the weights.
    pub(super) fn descend<T: Ticket>(
        &self,
        step: &Step,
        reader: &Coding,
        inputs: Vec<Table<PARTS>>,
        tokens: &mut Vec<Token<T>>,
    ) -> Result<Vec<Exits<T>>> {
        tokens.sort_unstable_by_key(|token| token.entry);
        tokens.truncate(tokens.partition_point(|token| token.entry != DONE));
        if tokens.is_empty() {
            return Ok(Vec::new());
        }
        let planes = self.lanes.of(step).0;
        let spread = lanes::spread_for_picks(planes);
        let (below, sources) = self.prepare(step, inputs, planes)?;
        let route = Route::new(
            step,
            below.layout.clone(),
            self.programs.of_step(step, Form::Traceable),
            spread,
            0,
        );
        T::lower(self, tokens, (step, &route.above), reader);
        let with_terms = |chunk: Chunk| {
            let weights = self.weights::<PARTS>(&sources, std::slice::from_ref(&chunk));
            let terms = self.terms(&route.programs, &weights, &chunk);
            Ok((chunk, terms))
        };
        let has_tokens = |&word: &Outer| {
            let entries = route.entries(&[word]);
            let first = tokens.partition_point(|token| token.entry < entries.start);
            tokens.get(first).is_some_and(|token| token.entry < entries.end)
        };
        let words = route.bundles.words.iter().copied().filter(has_tokens).collect();
        let chunks = Vec::from_iter(self.chunks(planes, spread));
        let (resources, has_many_chunks) = (self.workshop.resources, chunks.len() > FEW_CHUNKS);
        let descent = Descent {
            pass: self,
            chunks: resources.map(chunks, has_many_chunks, with_terms)?,
            factors: Factors::new(self, sources, planes),
            makers: route.programs.each_ref().map(Makers::new),
            bundles: Bundles::new(words, route::class, LANES / spread, |_| 1),
            route,
            below,
        };

        let worth_threads = tokens.len() > 100 || cost::is_worth_threads(step.work, planes);
        let mut rest = &mut tokens[..];
        let shares = descent.bundles.list.iter().map(|bundle| {
            (bundle, before(&mut rest, descent.route.entries(descent.bundles.words(bundle)).end))
        });
        resources
            .map(shares.collect(), worth_threads, |(bundle, tokens)| descent.run(bundle, tokens))
    }
}

impl<const PARTS: usize> Descent<'_, PARTS> {
    fn run<T: Ticket>(&self, bundle: &Bundle, mut tokens: &mut [Token<T>]) -> Result<Exits<T>> {
        let (Self { pass, route, factors, .. }, parity) = (self, bundle.ends % 2);
        let program = &route.programs[parity];
        let frame = &Frame::new(program, bundle.ends, 1);
        pass.workshop.with_scratch(frame.len * self.chunks.len(), |values| {
            let frames = Vec::from_iter(self.chunks.iter().zip(values.chunks_mut(frame.len)));
            let (resources, has_many_chunks) = (pass.workshop.resources, frames.len() > FEW_CHUNKS);
            resources.map(frames, has_many_chunks, |((chunk, terms), values)| {
                let below = chunk.sources(&self.below.sheets[chunk.planes.clone()]);
                let reader = &mut Reader::new(route, &below, self.bundles.packs(bundle));
                pass.workshop.run(
                    (program, &terms[parity]),
                    (frame, values),
                    &chunk.moduli,
                    reader,
                );
                resources.check()
            })?;
            let mut exits = Exits { tokens: Vec::new(), edges: Vec::new() };
            let makers = &self.makers[parity];
            let groups = self.bundles.words(bundle).iter().enumerate().map(|(place, &outer)| {
                let group =
                    Group { pass, route, program, makers, factors, frame, values, outer, place };
                (group, before(&mut tokens, route.entries(&[outer]).end))
            });
            T::walk(groups, &mut exits);
            Ok(exits)
        })
    }
}

/// Takes from sorted tokens those before an entry.
fn before<'t, T>(tokens: &mut &'t mut [Token<T>], entry: usize) -> &'t mut [Token<T>] {
    let count = tokens.partition_point(|token| token.entry < entry);
    tokens.split_off_mut(..count).expect("they are no more than all")
}
