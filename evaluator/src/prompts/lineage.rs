//! One agent's prompt versions: which is in force, and what a person may do to them.

use jiff::Timestamp;
use wco_ledger::Finding;
use wco_report::{Agent, Amendment, Case, Gain, PromptEvent, PromptStatus, PromptVersion, Sample, Version};

use super::review::scored;
use crate::statistics;

#[derive(Clone, Debug)]
pub struct Lineage {
    pub agent: Agent,
    /// In the order of their versions, as are the events.
    pub amendments: Vec<Amendment>,
    pub events: Vec<PromptEvent>,
}

/// What a run does to a prompt, and what its report says of that. The three stand or fall together.
#[derive(Debug)]
pub struct Decision {
    /// None at the end of a trial.
    pub amendment: Option<Amendment>,
    pub event: PromptEvent,
    pub finding: Finding,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("The {} prompt has no version {}. `wco prompts list` shows them.", .0.key(), .1)]
    NoSuchVersion(Agent, Version),
    #[error("No amendment of the {} prompt is waiting for approval.", .0.key())]
    NothingProposed(Agent),
    #[error("The {} agent is on its base prompt, so there is nothing to roll back.", .0.key())]
    NothingToRollBack(Agent),
    #[error("Version {} of the {} prompt is {}, so it cannot be rolled back.", .1, .0.key(), .2)]
    NotLive(Agent, Version, &'static str),
}

impl Lineage {
    pub fn base(agent: Agent) -> Lineage {
        Lineage { agent, amendments: Vec::new(), events: Vec::new() }
    }

    pub fn amendment(&self, version: Version) -> Option<&Amendment> {
        self.amendments.iter().find(|amendment| amendment.version == version)
    }

    /// A version falls with any that it builds on, even if another process stored it after the rollback.
    pub fn status(&self, version: Version) -> PromptStatus {
        let recorded =
            |version| self.events_of(version).last().map_or(PromptStatus::Base, |event| event.status);
        match self.ancestry(version).any(|it| recorded(it.version) == PromptStatus::RolledBack) {
            true => PromptStatus::RolledBack,
            false => recorded(version),
        }
    }

    /// A version's amendment, then its parent's, and so on.
    fn ancestry(&self, version: Version) -> impl Iterator<Item = &Amendment> {
        let parent =
            |child: &&Amendment| self.amendment(child.parent).filter(|parent| parent.version < child.version);
        std::iter::successors(self.amendment(version), parent)
    }

    /// The version that a run uses.
    pub fn head(&self) -> Version {
        self.newest_with(&[PromptStatus::Trial, PromptStatus::Kept]).unwrap_or(Version::BASE)
    }

    pub fn newest(&self) -> Version {
        self.amendments.last().map_or(Version::BASE, |amendment| amendment.version)
    }

    pub(super) fn newest_with(&self, statuses: &[PromptStatus]) -> Option<Version> {
        self.amendments.iter().map(|it| it.version).rfind(|&version| statuses.contains(&self.status(version)))
    }

    pub fn known(&self, version: Version) -> Result<Version, Refusal> {
        let is_known = version == Version::BASE || self.amendment(version).is_some();
        is_known.then_some(version).ok_or(Refusal::NoSuchVersion(self.agent, version))
    }

    /// The oldest first. An amendment replaces any earlier one for its dimension, so there are at most four.
    pub fn in_force(&self, version: Version) -> Vec<&Amendment> {
        let mut in_force: Vec<&Amendment> = Vec::new();
        for amendment in self.ancestry(version) {
            if in_force.iter().all(|later| later.dimension != amendment.dimension) {
                in_force.insert(0, amendment);
            }
        }
        in_force
    }

    pub fn instruction(&self, version: Version) -> String {
        let texts: Vec<_> =
            self.in_force(version).into_iter().map(|amendment| amendment.text.as_str()).collect();
        wco_agents::instruction(self.agent, &texts)
    }

    /// Every version, the base first. `cases` are the agent's judged ones, the newest first.
    pub fn versions(&self, cases: &[Case]) -> Vec<PromptVersion> {
        let describe = |version| {
            let amendment = self.amendment(version);
            PromptVersion {
                agent: self.agent,
                version,
                status: self.status(version),
                in_force: version == self.head(),
                dimension: amendment.map(|it| it.dimension),
                parent: amendment.map(|it| it.parent),
                amendment: amendment.map(|it| it.text.clone()),
                author: amendment.map(|it| it.author),
                cause: amendment.map(|it| it.cause.clone()),
                evidence: amendment.map(|it| it.evidence.clone()),
                events: self.events_of(version).cloned().collect(),
                scores: samples(cases, version),
                instruction: self.instruction(version),
            }
        };
        [Version::BASE].into_iter().chain(self.amendments.iter().map(|it| it.version)).map(describe).collect()
    }

    /// Starts the trial of the amendment that is waiting.
    pub fn approve(&self, by: &str, at: Timestamp) -> Result<PromptEvent, Refusal> {
        let version =
            self.newest_with(&[PromptStatus::Proposed]).ok_or(Refusal::NothingProposed(self.agent))?;
        Ok(PromptEvent {
            by: Some(by.to_owned()),
            ..self.event(version, PromptStatus::Trial, "Approved.", Vec::new(), at)
        })
    }

    /// Withdraws a version, by default the newest that is live, and every later one, since they build on it.
    pub fn roll_back(
        &self,
        version: Option<Version>,
        by: &str,
        reason: &str,
        at: Timestamp,
    ) -> Result<Vec<PromptEvent>, Refusal> {
        let live = [PromptStatus::Proposed, PromptStatus::Trial, PromptStatus::Kept];
        let from =
            self.known(version.or(self.newest_with(&live)).ok_or(Refusal::NothingToRollBack(self.agent))?)?;
        if !live.contains(&self.status(from)) {
            let state = if from == Version::BASE { "the base" } else { "already rolled back" };
            return Err(Refusal::NotLive(self.agent, from, state));
        }
        let versions = self
            .amendments
            .iter()
            .map(|it| it.version)
            .filter(|&it| it >= from && live.contains(&self.status(it)));
        let event = |version| self.event(version, PromptStatus::RolledBack, reason, Vec::new(), at);
        Ok(versions.map(|version| PromptEvent { by: Some(by.to_owned()), ..event(version) }).collect())
    }

    /// A version's next event, as the program's own decision.
    pub(super) fn event(
        &self,
        version: Version,
        status: PromptStatus,
        reason: &str,
        gains: Vec<Gain>,
        at: Timestamp,
    ) -> PromptEvent {
        let ordinal = self.events_of(version).count();
        PromptEvent {
            agent: self.agent,
            version,
            ordinal,
            at,
            status,
            by: None,
            reason: reason.to_owned(),
            gains,
        }
    }

    fn events_of(&self, version: Version) -> impl Iterator<Item = &PromptEvent> {
        self.events.iter().filter(move |event| event.version == version)
    }
}

fn samples(cases: &[Case], version: Version) -> Vec<Sample> {
    let mut samples: Vec<Sample> = Vec::new();
    for (_, yardstick) in
        cases.iter().filter_map(|case| case.judged.as_ref()).filter(|(used, _)| *used == version)
    {
        if samples.iter().all(|sample| sample.yardstick != *yardstick) {
            let scores: Vec<_> = scored(cases, version, yardstick).map(|it| it.score).collect();
            samples.extend(statistics::means(&scores).map(|means| Sample {
                yardstick: yardstick.clone(),
                count: scores.len(),
                means,
            }));
        }
    }
    samples
}
