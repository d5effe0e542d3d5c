//! What prompts and agents learn from: cases, prompt versions, experiments and people's decisions.

use jiff::Timestamp;
use wco_ledger::CompanyId;
use wco_report::{Agent, Amendment, Case, Experiment, ModelCall, PromptEvent, Ruling, RunId};

use crate::database::{Row, Statement, Value, sql};
use crate::judging::insert_calls;
use crate::{Problem, Store, StoreError};

/// What a run adds to the history of the company's prompts.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Learned {
    pub cases: Vec<Case>,
    pub amendments: Vec<Amendment>,
    pub events: Vec<PromptEvent>,
}

/// Which of an agent's cases to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cases {
    All,
    Judged,
}

impl Store {
    /// The newest first.
    pub async fn cases(
        &self,
        company: &CompanyId,
        agent: Agent,
        which: Cases,
        limit: usize,
    ) -> Result<Vec<Case>, StoreError> {
        let newest = sql!(
            "SELECT record FROM cases WHERE company_id = $1 AND agent = $2 AND (judged OR $3)
             ORDER BY created_at DESC, run_id DESC LIMIT $4",
            company,
            agent.key(),
            which == Cases::All,
            limit,
        );
        self.list(newest, Row::take_record).await
    }

    pub async fn cases_of_run(&self, company: &CompanyId, run: RunId) -> Result<Vec<Case>, StoreError> {
        let cases = sql!(
            "SELECT record FROM cases WHERE company_id = $1 AND run_id = $2 ORDER BY agent",
            company,
            run
        );
        self.list(cases, Row::take_record).await
    }

    /// An agent's amendments and their events, each in order.
    pub async fn prompts(
        &self,
        company: &CompanyId,
        agent: Agent,
    ) -> Result<(Vec<Amendment>, Vec<PromptEvent>), StoreError> {
        let amendments = sql!(
            "SELECT record FROM amendments WHERE company_id = $1 AND agent = $2 ORDER BY version",
            company,
            agent.key()
        );
        let events = sql!(
            "SELECT record FROM prompt_events WHERE company_id = $1 AND agent = $2 ORDER BY version, ordinal",
            company,
            agent.key(),
        );
        Ok((self.list(amendments, Row::take_record).await?, self.list(events, Row::take_record).await?))
    }

    /// All or none. It fails if another process has recorded one of these steps first.
    pub async fn save_prompt_events(
        &self,
        company: &CompanyId,
        events: &[PromptEvent],
    ) -> Result<(), StoreError> {
        let insert = |event: &PromptEvent| {
            Ok(sql!(
                "INSERT INTO prompt_events (company_id, agent, version, ordinal, record) VALUES ($1, $2, $3, $4, $5)",
                company,
                event.agent.key(),
                event.version,
                event.ordinal,
                Value::record(event)?,
            ))
        };
        self.write(events.iter().map(insert).collect()).await
    }

    pub async fn save_experiment(
        &self,
        experiment: &Experiment,
        calls: &[ModelCall],
    ) -> Result<(), StoreError> {
        let statements = || {
            let company = &experiment.company_id;
            let mut statements =
                insert_calls(company, &experiment.id.to_string(), None, experiment.created_at, calls)?;
            statements.push(sql!(
                "INSERT INTO experiments (company_id, experiment_id, agent, created_at, record)
                 VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING",
                company,
                experiment.id.to_string(),
                experiment.agent.key(),
                experiment.created_at,
                Value::record(experiment)?,
            ));
            Ok(statements)
        };
        self.write(statements()).await
    }

    /// The newest first.
    pub async fn experiments(
        &self,
        company: &CompanyId,
        agent: Agent,
        limit: usize,
    ) -> Result<Vec<Experiment>, StoreError> {
        let newest = sql!(
            "SELECT record FROM experiments WHERE company_id = $1 AND agent = $2 ORDER BY created_at DESC LIMIT $3",
            company,
            agent.key(),
            limit,
        );
        self.list(newest, Row::take_record).await
    }

    pub async fn save_ruling(&self, company: &CompanyId, ruling: &Ruling) -> Result<(), StoreError> {
        let insert = |record: Value| {
            vec![sql!(
                "INSERT INTO rulings (company_id, ruling_id, recommendation_id, created_at, record)
                 VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING",
                company,
                ruling.id.to_string(),
                ruling.recommendation.to_string(),
                ruling.at,
                record,
            )]
        };
        self.write(Value::record(ruling).map(insert)).await
    }

    /// The oldest first.
    pub async fn all_rulings(&self, company: &CompanyId) -> Result<Vec<Ruling>, StoreError> {
        let all =
            sql!("SELECT record FROM rulings WHERE company_id = $1 ORDER BY created_at, ruling_id", company);
        self.list(all, Row::take_record).await
    }

    /// The latest on each lever, the newest first.
    pub async fn rulings(&self, company: &CompanyId) -> Result<Vec<Ruling>, StoreError> {
        let latest = sql!(
            "SELECT record FROM (
                 SELECT u.record, u.created_at, row_number() OVER (
                     PARTITION BY r.lever_key ORDER BY u.created_at DESC, u.ruling_id DESC) AS age
                 FROM rulings u JOIN recommendations r USING (company_id, recommendation_id)
                 WHERE company_id = $1) AS ranked
             WHERE age = 1 ORDER BY created_at DESC",
            company,
        );
        self.list(latest, Row::take_record).await
    }
}

/// If a run at the same moment has already numbered a version or an event alike, that one stands,
/// and this run is still saved.
pub(crate) fn insert(
    company: &CompanyId,
    at: Timestamp,
    learned: &Learned,
) -> Result<Vec<Statement>, Problem> {
    let mut statements = Vec::new();
    for case in &learned.cases {
        statements.push(sql!(
            "INSERT INTO cases (company_id, run_id, agent, created_at, judged, record) VALUES ($1, $2, $3, $4, $5, $6)",
            company,
            case.run,
            case.agent.key(),
            at,
            case.judged.is_some(),
            Value::record(case)?,
        ));
    }
    for amendment in &learned.amendments {
        statements.push(sql!(
            "INSERT INTO amendments (company_id, agent, version, record) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
            company,
            amendment.agent.key(),
            amendment.version,
            Value::record(amendment)?,
        ));
    }
    for event in &learned.events {
        statements.push(sql!(
            "INSERT INTO prompt_events (company_id, agent, version, ordinal, record)
             VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING",
            company,
            event.agent.key(),
            event.version,
            event.ordinal,
            Value::record(event)?,
        ));
    }
    Ok(statements)
}
