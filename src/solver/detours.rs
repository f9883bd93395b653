//! Chooses between the engine and the graph of detours, for a range of lengths.
//!
//! The choice depends on neither clock nor threads, since each gives other samples.

use std::num::NonZeroUsize;

use super::base::Solver;
use super::way::Way;
use crate::acyclic::Detours;
use crate::census::{Forecast, Measure};
use crate::error::{Error, Result};

/// The graph is held whole, so none is made that takes longer.
const MOST_SECONDS: f64 = 30.0;
/// The engine would hardly have a plan by then.
const LEAST_SECONDS: f64 = 5e-3;
/// The graph is given up once it has taken so many times as long as the engine should.
const PATIENCE: f64 = 8.0;
/// By length, the engine seldom takes less than so many plain counts for each junction.
const COUNTS_PER_VERTEX: f64 = 0.03;

impl Solver<'_> {
    /// Asks by the graph, if one has a `forecast`, is the quicker way and fits. Else `otherwise`.
    pub(super) fn by_detours<R>(
        &self,
        forecast: Option<Forecast>,
        ask: impl FnOnce(Way) -> Result<R>,
        otherwise: impl FnOnce() -> Result<R>,
    ) -> Result<R> {
        let Some((forecast, engine)) = self.if_quicker(forecast)? else { return otherwise() };
        let limits = (self.measure().most(), MOST_SECONDS.min(PATIENCE * engine));
        let graph = Detours::new(self.maze, self.question, limits, &self.resources.for_new_job());
        let answer = graph.and_then(|graph| {
            graph
                .map(|graph| ask(Way { solver: self, detours: Some(&graph), reach: graph.reach() }))
                .transpose()
        });
        match answer {
            Ok(answer) => answer.map_or_else(otherwise, Ok),
            Err(Error::OverBudget { needed, .. }) => {
                otherwise().map_err(|error| error.or_needing(needed.max(forecast.bytes)))
            }
            Err(error) => Err(error),
        }
    }

    /// What that would take.
    pub(super) fn forecast_by_detours(
        &self,
        forecast: Option<Forecast>,
        otherwise: impl FnOnce() -> Result<Forecast>,
    ) -> Result<Forecast> {
        match self.if_quicker(forecast)? {
            None => otherwise(),
            Some((graph, _)) if self.resources.for_new_job().fits(graph.bytes) => {
                Ok(Forecast { fits: true, ..graph })
            }
            Some((graph, _)) => {
                otherwise().map(|it| if graph.bytes < it.bytes { graph } else { it })
            }
        }
    }

    /// The graph's forecast, with the seconds that the engine would take at least if they are more.
    fn if_quicker(&self, graph: Option<Forecast>) -> Result<Option<(Forecast, f64)>> {
        let Some(graph) = graph else { return Ok(None) };
        let engine = match graph.seconds {
            ..LEAST_SECONDS => LEAST_SECONDS,
            ..MOST_SECONDS => self.engine_seconds(graph.seconds)?,
            _ => return Ok(None),
        };
        Ok((graph.seconds < engine).then_some((graph, engine)))
    }

    /// To plan for counts by length takes long, so a low guess will do if it is above `enough`.
    fn engine_seconds(&self, enough: f64) -> Result<f64> {
        let alone = self.clone().threads(NonZeroUsize::MIN);
        let forecast =
            |measure| match Way::usual(&alone).with_census(measure, &[], |it| it.forecast()) {
                Err(Error::OverBudget { .. }) => Ok(None),
                forecast => forecast.map(|forecast| forecast.fits.then_some(forecast)),
            };
        let guess = |count: Forecast| count.seconds * COUNTS_PER_VERTEX * count.vertices as f64;
        Ok(match forecast(Measure::Count)?.map_or(f64::INFINITY, guess) {
            guess if guess > enough => guess,
            _ => forecast(self.measure())?.map_or(f64::INFINITY, |by_length| by_length.seconds),
        })
    }
}
