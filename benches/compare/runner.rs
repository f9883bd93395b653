//! Measures both sides of a row.

use std::collections::HashMap;

use anyhow::Result;

use crate::comparison::{Comparison, Contender};
use crate::job::{Job, count};
use crate::options::Options;
use crate::peers::Peer;
use crate::process::{Invocation, Outcome};
use crate::row::{Baseline, Row};
use crate::scratch::Scratch;
use crate::timing::Timer;

pub struct Runner<'a> {
    options: &'a Options,
    timer: Timer,
    scratch: Scratch,
    /// Many rows share a job, as their subject or their baseline.
    finished: HashMap<Job, Outcome>,
    finished_by_peers: HashMap<(Peer, Job), Option<Contender>>,
}

impl<'a> Runner<'a> {
    pub fn new(options: &'a Options) -> Result<Self> {
        let timer = Timer { repeat_for: options.repeat_for, time_limit: options.time_limit };
        let (finished, finished_by_peers) = Default::default();
        Ok(Self { options, timer, scratch: Scratch::new()?, finished, finished_by_peers })
    }

    pub fn compare(&mut self, row: &Row) -> Result<Comparison> {
        let ours = self.measure(&row.job)?;
        let ourselves = |outcome| Some(Contender { variant: None, outcome });
        let baseline = match &row.baseline {
            None => None,
            Some(Baseline::Peer(peer)) => self.measure_peer(*peer, &row.job)?,
            Some(Baseline::PeerOnCorners(peer)) => {
                self.measure_peer(*peer, &count(row.job.maze))?
            }
            Some(Baseline::SameCount(job) | Baseline::OtherJob(job)) => {
                ourselves(self.measure(job)?)
            }
            Some(Baseline::StartUp) => {
                ourselves(self.timer.measure(&self.binary().arg("--version")))
            }
        };
        let counts_must_agree = row.baseline.as_ref().is_some_and(Baseline::gives_the_same_count);
        Ok(Comparison { ours, baseline, counts_must_agree })
    }

    fn measure_peer(&mut self, peer: Peer, job: &Job) -> Result<Option<Contender>> {
        if self.options.no_peers {
            return Ok(None);
        }
        let key = (peer, job.clone());
        if !self.finished_by_peers.contains_key(&key) {
            let ours = self.measure(job)?;
            let count = ours.as_ref().ok().map(|ours| ours.answer.as_str());
            let theirs =
                peer.measure(job, count, &self.options.peers, &self.scratch, self.timer)?;
            self.finished_by_peers.insert(key.clone(), theirs);
        }
        Ok(self.finished_by_peers[&key].clone())
    }

    fn measure(&mut self, job: &Job) -> Result<Outcome> {
        if !self.finished.contains_key(job) {
            let maze = self.scratch.maze(job.maze, job.format)?;
            let mut arguments = job.arguments().into_iter();
            let mut invocation = self.binary().args(arguments.next());
            if job.on_stdin {
                invocation.stdin = Some(maze);
            } else {
                invocation = invocation.arg(maze);
            }
            self.finished.insert(job.clone(), self.timer.measure(&invocation.args(arguments)));
        }
        Ok(self.finished[job].clone())
    }

    /// It runs in the scratch directory, so that `--out` leaves nothing behind.
    fn binary(&self) -> Invocation {
        let directory = Some(self.scratch.path().into());
        Invocation { directory, ..Invocation::new(&self.options.binary) }
    }
}
