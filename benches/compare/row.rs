//! What a row of the table measures, against what, and with which aim.

use std::fmt;

use crate::job::Job;
use crate::peers::Peer;
use crate::target::Target;

pub struct Row {
    pub group: &'static str,
    pub job: Job,
    pub baseline: Option<Baseline>,
    pub targets: Vec<Target>,
}

pub enum Baseline {
    /// Another program, on the row's maze.
    Peer(Peer),
    /// The same between the corners, for a program that can take no other ends.
    PeerOnCorners(Peer),
    /// `mazepaths` reaching the same count in another way.
    SameCount(Job),
    /// `mazepaths` answering another question.
    OtherJob(Job),
    /// `mazepaths --version`.
    StartUp,
}

/// A row that is yet to be put in a group.
pub fn row(job: Job) -> Row {
    Row { group: "", job, baseline: None, targets: Vec::new() }
}

impl Row {
    pub fn against(self, baseline: impl Into<Baseline>) -> Self {
        Self { baseline: Some(baseline.into()), ..self }
    }

    pub fn aim(mut self, target: Target) -> Self {
        self.targets.push(target);
        self
    }

    /// The speed-up asked of the geometric mean that this row is part of.
    pub fn mean_target(&self) -> Option<f64> {
        self.targets.iter().find_map(|target| match *target {
            Target::FasterOnAverage(factor) => Some(factor),
            _ => None,
        })
    }
}

impl Baseline {
    pub fn gives_the_same_count(&self) -> bool {
        match self {
            Baseline::Peer(peer) => peer.counts_paths(),
            Baseline::SameCount(_) => true,
            Baseline::PeerOnCorners(_) | Baseline::OtherJob(_) | Baseline::StartUp => false,
        }
    }
}

impl From<Peer> for Baseline {
    fn from(peer: Peer) -> Self {
        Baseline::Peer(peer)
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.baseline {
            Some(baseline) => write!(f, "{} against {baseline}", self.job),
            None => self.job.fmt(f),
        }
    }
}

impl fmt::Display for Baseline {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Baseline::Peer(peer) => peer.fmt(f),
            Baseline::PeerOnCorners(peer) => write!(f, "{peer} between the corners"),
            Baseline::SameCount(job) | Baseline::OtherJob(job) => job.fmt(f),
            Baseline::StartUp => f.write_str("`--version`"),
        }
    }
}
