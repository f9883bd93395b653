//! The engine's answer to each question about cores.

use num_bigint::BigUint;

use super::compile::Step;
use super::cost::Work;
use super::job::Job;
use super::numbers::{Digit, Wanted, mul};
use super::tables::Goal;
use super::{Engine, cost};
use crate::census::{
    Completions, Core, CoreCensus, CoreOdds, CoreRound, Derivatives, Forecast, Lottery, Odds, Rank,
    Sequel, Tally, Trail, Unfold,
};
use crate::error::{Error, Result};

/// With more to decode than this, threads share them.
const MANY_RESIDUES: usize = 10_000;

impl CoreCensus for Engine<'_> {
    fn totals(&self, cores: &[Core]) -> Result<Vec<Tally>> {
        let total = |_, job: &Job| {
            let digits = self.preparer.task(job).total(&job.passes, &|_, _| ())?;
            job.coding.decode(&digits, job.shortest)
        };
        Ok(self
            .run(cores, Goal::Total, &[], total)?
            .into_iter()
            .map(Option::unwrap_or_default)
            .collect())
    }

    fn derivatives(&self, cores: &[Core]) -> Result<Vec<Derivatives>> {
        let found = self.run(cores, Goal::Derivatives, &[], |_, job| self.derivatives_of(job))?;
        Ok(found
            .into_iter()
            .zip(cores)
            .map(|(it, core)| it.unwrap_or_else(|| Derivatives::of_no_path(core)))
            .collect())
    }

    fn prepare_for(&self, sequel: Sequel, cores: &[Core]) -> Result<()> {
        let Self { preparer, resources } = self;
        let goal = match sequel {
            Sequel::Completions => Goal::Completions,
            Sequel::Pick => Goal::Pick { paths: 1 },
        };
        let plan =
            || preparer.for_each(cores, Goal::Total, |_, core| preparer.plan_ahead(core, goal));
        resources.with_threads_that_fit(plan).map(drop)
    }

    fn completions(
        &self,
        cores: &[Core],
        of_cores: &[Tally],
        count: &BigUint,
    ) -> Result<Vec<Completions>> {
        let wanted = |it: &Tally| Wanted::of(it.terms().iter().map(|term| term.0), count.bits());
        let wanted = Vec::from_iter(of_cores.iter().map(wanted));
        let complete = |core: usize, job: &Job| self.completions_of(job, &of_cores[core]);
        let found = self.run(cores, Goal::Completions, &wanted, complete)?;
        let or_none = |(found, core): (Option<_>, &Core)| {
            found.unwrap_or_else(|| {
                Derivatives::of_no_path(core).completions(core, &Tally::default())
            })
        };
        Ok(found.into_iter().zip(cores).map(or_none).collect())
    }

    fn pick(
        &self,
        cores: &[Core],
        totals: &[Tally],
        ranks: Vec<Vec<Rank>>,
        unfold: Unfold,
    ) -> Result<Vec<Vec<Trail>>> {
        let goal = Goal::Pick { paths: ranks.first().map_or(0, Vec::len) };
        let wanted = |(total, ranks): (&Tally, &Vec<Rank>)| {
            let lengths = ranks.iter().map(|rank| rank.length);
            let counts = lengths.clone().filter_map(|length| total.count_of(length));
            Wanted::of(lengths, counts.map(BigUint::bits).max().unwrap_or(0))
        };
        let wanted = Vec::from_iter(totals.iter().zip(&ranks).map(wanted));
        let trails = self.run(cores, goal, &wanted, |core, job| {
            self.preparer.task(job).pick(&job.passes, &ranks[core], |routes| unfold(core, routes))
        })?;
        Ok(trails.into_iter().map(|trails| trails.expect("a core with ranks has paths")).collect())
    }

    fn forecast(&self, cores: &[Core]) -> Result<Forecast> {
        let of_core = |_, core: &Core| {
            let Job { schedule, passes, .. } = self.preparer.unsurveyed_job(core)?;
            let running = self.resources.shared_seconds(passes.seconds);
            Ok(Forecast {
                width: schedule.width(),
                seconds: schedule.effort.seconds + running,
                bytes: passes.bytes,
                passes: passes.count,
                ..Forecast::default()
            })
        };
        let both = |all: Forecast, one: Forecast| Forecast {
            width: all.width.max(one.width),
            seconds: all.seconds + one.seconds,
            bytes: all.bytes.max(one.bytes),
            passes: all.passes.max(one.passes),
            ..all
        };
        let resources = self.resources;
        let mut with_all_threads = None;
        let outcome = resources.with_threads_that_fit(|| {
            let forecasts = self.preparer.for_each(cores, Goal::Total, of_core)?;
            let all = forecasts.into_iter().fold(Forecast::default(), both);
            let forecast = Forecast { bytes: all.bytes - resources.held(), ..all };
            with_all_threads.get_or_insert(forecast);
            resources.afford(all.bytes).map(|()| Forecast { fits: true, ..forecast })
        });
        match outcome {
            Err(Error::OverBudget { needed, .. }) => Ok(with_all_threads.unwrap_or(Forecast {
                width: cost::MAX_WIDTH,
                seconds: f64::INFINITY,
                bytes: needed,
                ..Forecast::default()
            })),
            outcome => outcome,
        }
    }
}

impl CoreOdds for Engine<'_> {
    fn draw(&self, cores: &[Core], lottery: &Lottery) -> Result<Option<Vec<CoreRound>>> {
        let paths = lottery.draws();
        let rounds = self.run(cores, Goal::Draw { paths }, &[], |core, job| {
            let lots = (0..paths).map(|draw| lottery.lot(draw, core));
            let routes = self.preparer.task(job).draw(&job.passes, lots)?;
            let arithmetic = |step: &Step| {
                cost::seconds(Work { setup: 0.0, ..step.work }, cost::LANES_LIKE_ODDS)
            };
            let breadths = [
                job.schedule.breadth(arithmetic),
                job.schedule.breadth(|step| step.joins() as f64),
            ];
            Ok(CoreRound {
                routes,
                seconds: job.schedule.steps.iter().map(arithmetic).sum(),
                breadths,
            })
        })?;
        Ok(rounds.into_iter().map(|round| round.filter(|it| !it.routes.is_empty())).collect())
    }

    fn odds_of_rests(&self, cores: &[Core]) -> Result<Vec<Vec<Odds>>> {
        let all = self.run(cores, Goal::Odds, &[], |_, job| {
            let digits = self.preparer.task(job).derivatives(&job.passes)?;
            Ok(digits[..job.core.edges.len()].iter().map(|it| Odds::from(it[0])).collect())
        })?;
        Ok(all.into_iter().map(|it| it.expect("only counts by length go without a job")).collect())
    }
}

impl Engine<'_> {
    fn derivatives_of(&self, job: &Job) -> Result<Derivatives> {
        let Job { core, coding, .. } = job;
        let digits = self.preparer.task(job).derivatives(&job.passes)?;
        let score = |number: usize, digits: &[Digit]| {
            Some(mul(coding.modulus(0), *digits.first()?, coding.weight(core, number, 0, 0))[1])
        };
        let best = digits.iter().enumerate().filter_map(|(number, it)| score(number, it)).max();
        let digits = digits.into_iter().map(|it| (!it.is_empty()).then_some(it)).collect();
        // Lesser paths may be more than the coding holds.
        self.decode_weights(core, digits, |number, digits| match score(number, digits) == best {
            true => coding.decode(digits, 0),
            false => Ok(Tally::default()),
        })
    }

    fn completions_of(&self, job: &Job, of_core: &Tally) -> Result<Completions> {
        let Job { core, coding, .. } = job;
        let residues = self.preparer.task(job).completions(&job.passes, of_core, job.shortest)?;
        let decode = |number: usize, residues: &[u32]| {
            let terms = core.weight(number).terms();
            let own = |index: usize| residues[index..].iter().step_by(terms.len()).copied();
            (0..terms.len()).map(|it| Ok((terms[it].0, coding.number(own(it))?))).collect()
        };
        let Derivatives { edges, bypasses } = self.decode_weights(core, residues, decode)?;
        let bypasses = bypasses.into_iter().map(|(vertex, toll)| (vertex, toll.count())).collect();
        Ok(Completions { edges, bypasses })
    }

    /// From the `residues` of each edge and then each vertex that has a weight.
    fn decode_weights<T: Send>(
        &self,
        core: &Core,
        residues: Vec<Option<Vec<T>>>,
        decode: impl Fn(usize, &[T]) -> Result<Tally> + Sync,
    ) -> Result<Derivatives> {
        let worth_threads = residues.iter().flatten().map(Vec::len).sum::<usize>() > MANY_RESIDUES;
        let numbered = residues.into_iter().enumerate().collect();
        let mut edges = self.resources.map(numbered, worth_threads, |(number, residues)| {
            self.resources.check()?;
            residues.map(|it| decode(number, &it)).transpose()
        })?;
        let tolls = (0..).zip(edges.split_off(core.edges.len()));
        let bypasses = tolls.filter_map(|(vertex, toll)| Some((vertex, toll?))).collect();
        Ok(Derivatives { edges, bypasses })
    }
}
