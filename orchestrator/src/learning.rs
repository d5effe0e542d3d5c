//! What a run takes from the company's history, and what it adds to it.

use std::collections::BTreeMap;

use enum_map::EnumMap;
use wco_evaluator::prompts::{self, Decision, Lineage};
use wco_ledger::{CompanyId, Finding, FindingCode};
use wco_llm::{Role, Session};
use wco_report::{Agent, Case, Ruling, RunId, Trace, Version};
use wco_storage::{Cases, Learned, Store, StoreError};

use crate::pipeline::Outcome;
use crate::{Event, Progress, assembly, clock};

/// For each agent. It spans the longest window several times over.
pub(crate) const JUDGED_CASES: usize = 400;
/// Notes come from this many of each agent's latest runs.
const NOTED_CASES: usize = 13;
const CONDUCT_TRACES: usize = 10;

/// Lists are the newest first.
pub(crate) struct Past {
    /// None if the history could not be read, so that nothing may be built on it.
    store: Option<Store>,
    lineages: EnumMap<Agent, Lineage>,
    judged: EnumMap<Agent, Vec<Case>>,
    pub cases: Vec<Case>,
    pub rulings: Vec<Ruling>,
    findings: Vec<Finding>,
}

impl Past {
    pub async fn load(store: Option<&Store>, company: &CompanyId, has_model: bool) -> Past {
        let Some(store) = store else { return Past::none(Vec::new()) };
        Past::read(store, company, has_model).await.unwrap_or_else(|error| {
            let message = format!("Earlier runs could not be read, so this one uses the base prompts and knows of no decision. {error}");
            Past::none(vec![Finding::warning(FindingCode::HistoryUnread, message)])
        })
    }

    fn none(findings: Vec<Finding>) -> Past {
        Past {
            store: None,
            lineages: EnumMap::from_fn(Lineage::base),
            judged: EnumMap::default(),
            cases: Vec::new(),
            rulings: Vec::new(),
            findings,
        }
    }

    async fn read(store: &Store, company: &CompanyId, has_model: bool) -> Result<Past, StoreError> {
        let mut past = Past {
            store: Some(store.clone()),
            rulings: store.rulings(company).await?,
            ..Past::none(Vec::new())
        };
        for agent in Agent::ALL.into_iter().filter(|_| has_model) {
            past.lineages[agent] = lineage(store, company, agent).await?;
            past.judged[agent] = store.cases(company, agent, Cases::Judged, JUDGED_CASES).await?;
            past.cases.extend(store.cases(company, agent, Cases::All, NOTED_CASES).await?);
        }
        Ok(past)
    }

    pub fn instruction(&self, agent: Agent) -> String {
        let lineage = &self.lineages[agent];
        lineage.instruction(lineage.head())
    }

    pub fn versions(&self) -> BTreeMap<Agent, Version> {
        self.lineages.values().map(|lineage| (lineage.agent, lineage.head())).collect()
    }

    /// The run's cases and, for any agent that is due one, the end of a trial or a new amendment.
    pub async fn learn(
        &self,
        outcome: &Outcome,
        run: RunId,
        session: Option<&Session>,
        progress: &Progress,
    ) -> (Learned, Vec<Finding>) {
        let settings = &outcome.analysis.books().settings;
        let now = clock::now();
        let mut learned = Learned::default();
        let mut findings = self.findings.clone();
        let mut weak = Vec::new();
        let mut decisions = Vec::new();
        for (lineage, earlier) in self.lineages.values().zip(self.judged.values()) {
            let advised = session.map(|session| (lineage.head(), session.model(Role::Adviser).id()));
            let case = assembly::case(outcome, run, lineage.agent, advised);
            if session.is_some() && self.store.is_some() {
                let review = prompts::review(
                    lineage,
                    &[std::slice::from_ref(&case), earlier].concat(),
                    settings.learning,
                    now,
                );
                decisions.extend(review.decision);
                findings.extend(review.findings);
                weak.extend(review.weakness.map(|weakness| (lineage, weakness)));
            }
            learned.cases.push(case);
        }
        if let (Some(session), Some(store), false) = (session, &self.store, weak.is_empty()) {
            progress(Event::Amending);
            // Conduct only informs the draft, which can do without it.
            let traces = self.traces(store, &settings.id).await.unwrap_or_default();
            weak.iter_mut().for_each(|(_, it)| it.evidence.conduct = prompts::conduct(it.agent, &traces));
            let (amended, said) = prompts::amend(session, &outcome.analysis, &weak, now).await;
            decisions.extend(amended);
            findings.extend(said);
        }
        // This comes after the last model call, so that only the saving is left.
        for Decision { amendment, event, finding } in decisions {
            if self.is_current(&settings.id, event.agent).await {
                learned.amendments.extend(amendment);
                learned.events.push(event);
                findings.push(finding);
            } else {
                let message = format!(
                    "The {} prompt was changed during this run, or could not be read again, so the run leaves it as it is.",
                    event.agent.label().to_lowercase()
                );
                findings.push(Finding::info(FindingCode::PromptChanged, message));
            }
        }
        (learned, findings)
    }

    /// Neither a person nor another run has touched the agent's prompt since this run read it.
    async fn is_current(&self, company: &CompanyId, agent: Agent) -> bool {
        let Some(store) = &self.store else { return false };
        lineage(store, company, agent).await.is_ok_and(|now| now.events == self.lineages[agent].events)
    }

    async fn traces(&self, store: &Store, company: &CompanyId) -> Result<Vec<Trace>, StoreError> {
        let mut runs: Vec<_> = self.judged.values().flatten().map(|case| case.run).collect();
        runs.sort_unstable_by(|a, b| b.cmp(a));
        runs.dedup();
        let mut traces = Vec::new();
        for run in runs.into_iter().take(CONDUCT_TRACES) {
            traces.extend(store.trace(company, run).await?);
        }
        Ok(traces)
    }
}

pub(crate) async fn lineage(store: &Store, company: &CompanyId, agent: Agent) -> Result<Lineage, StoreError> {
    let (amendments, events) = store.prompts(company, agent).await?;
    Ok(Lineage { agent, amendments, events })
}
