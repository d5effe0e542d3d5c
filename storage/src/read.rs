//! Reading runs back. A run of another company is as good as absent.

use serde::de::DeserializeOwned;
use wco_ledger::{CompanyId, Currency, Date, SourceFile};
use wco_report::{Cycle, CyclePoint, ExpectedFlows, ModelCall, Report, RunId, RunSummary, Tokens};

use crate::database::{Row, Statement, sql};
use crate::{Problem, Store, StoreError};

/// The files that a run was given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RunFiles {
    pub files: Vec<SourceFile>,
    pub as_of: Date,
    pub skip_bad_rows: bool,
}

impl Store {
    /// The most ids that [`Store::find_runs`] gives.
    pub const MATCH_LIMIT: usize = 20;

    /// In the order of their ids.
    pub async fn companies(&self) -> Result<Vec<CompanyId>, StoreError> {
        let mut all: Vec<_> = self.list(sql!("SELECT company_id FROM companies"), Row::take).await?;
        // A server would sort them by its own language.
        all.sort();
        Ok(all)
    }

    /// The newest first.
    pub async fn runs(&self, company: &CompanyId, limit: usize) -> Result<Vec<RunSummary>, StoreError> {
        let newest = sql!(
            "SELECT run_id, created_at, company_name, company_id, as_of, currency, ccc, lowest_cash,
                    risk_weeks, cash_released, demo, forecast_only, incomplete, adviser
             FROM runs WHERE company_id = $1 ORDER BY created_at DESC, run_id DESC LIMIT $2",
            company,
            limit,
        );
        self.list(newest, run_summary).await
    }

    /// Complete runs in this currency that were made before `run`, on books from before `as_of`. The latest
    /// books come first, and the newest run of each.
    pub async fn earlier_runs(
        &self,
        company: &CompanyId,
        run: RunId,
        as_of: Date,
        currency: Currency,
    ) -> Result<Vec<(RunId, Date)>, StoreError> {
        let earlier = sql!(
            "SELECT run_id, as_of FROM runs
             WHERE company_id = $1 AND run_id < $2 AND as_of < $3 AND currency = $4 AND NOT incomplete
             ORDER BY as_of DESC, created_at DESC, run_id DESC LIMIT 2000",
            company,
            run,
            as_of,
            currency.code().to_owned(),
        );
        self.list(earlier, |row| Ok((row.take()?, row.take()?))).await
    }

    /// The runs whose ids start or end with this text, in either case; the newest first.
    pub async fn find_runs(&self, company: &CompanyId, fragment: &str) -> Result<Vec<RunId>, StoreError> {
        let matches = sql!(
            "SELECT run_id FROM runs
             WHERE company_id = $1
               AND ($2 = substr(run_id, 1, length(CAST($2 AS TEXT)))
                    OR $2 = substr(run_id, length(run_id) - length(CAST($2 AS TEXT)) + 1))
             ORDER BY created_at DESC, run_id DESC LIMIT $3",
            company,
            fragment.to_ascii_lowercase(),
            Store::MATCH_LIMIT,
        );
        self.list(matches, Row::take).await
    }

    pub async fn report(&self, company: &CompanyId, run: RunId) -> Result<Option<Report>, StoreError> {
        let hash = sql!("SELECT report_hash FROM runs WHERE company_id = $1 AND run_id = $2", company, run);
        self.located(async {
            let Some(hash) = self.first::<String>(hash).await? else { return Ok(None) };
            self.document(company, &hash, &format!("the report of run {run}"), report_of).await.map(Some)
        })
        .await
    }

    pub async fn run_files(&self, company: &CompanyId, run: RunId) -> Result<Option<RunFiles>, StoreError> {
        let options =
            sql!("SELECT as_of, skip_bad_rows FROM runs WHERE company_id = $1 AND run_id = $2", company, run);
        let listing = sql!(
            "SELECT name, hash FROM run_files WHERE company_id = $1 AND run_id = $2 ORDER BY ordinal",
            company,
            run,
        );
        self.located(async {
            let Some(mut options) = self.database.query(options).await?.pop() else { return Ok(None) };
            let files = self.files(company, listing, &format!("run {run}")).await?;
            Ok(Some(RunFiles { files, as_of: options.take()?, skip_bad_rows: options.take()? }))
        })
        .await
    }

    /// `listing` gives each file's name and hash, and `whose` names them if one is damaged.
    pub(crate) async fn files(
        &self,
        company: &CompanyId,
        listing: Statement,
        whose: &str,
    ) -> Result<Vec<SourceFile>, Problem> {
        let mut files = Vec::new();
        for mut row in self.database.query(listing).await? {
            let (name, hash): (String, String) = (row.take()?, row.take()?);
            files.push(SourceFile {
                bytes: self.blob(company, &hash, &format!("{name} of {whose}")).await?,
                name,
            });
        }
        Ok(files)
    }

    /// The newest that is not only a forecast, of those up to and including `run`.
    pub async fn last_analysis(&self, company: &CompanyId, run: RunId) -> Result<Option<RunId>, StoreError> {
        let newest = sql!(
            "SELECT run_id FROM runs WHERE company_id = $1 AND run_id <= $2 AND NOT forecast_only
             ORDER BY created_at DESC, run_id DESC LIMIT 1",
            company,
            run
        );
        Ok(self.list(newest, Row::take).await?.pop())
    }

    /// For each date up to `run`'s own, the latest first, of runs in its currency that are the demo's if it is.
    pub async fn cycles(&self, run: &RunSummary, limit: usize) -> Result<Vec<CyclePoint>, StoreError> {
        let newest = sql!(
            "SELECT run_id, as_of, dso, dio, dpo, ccc FROM (
                 SELECT run_id, as_of, dso, dio, dpo, ccc, row_number() OVER (
                     PARTITION BY as_of ORDER BY run_id = $2 DESC, created_at DESC) AS age
                 FROM runs WHERE company_id = $1 AND as_of <= $3 AND currency = $4 AND demo = $5) AS ranked
             WHERE age = 1 ORDER BY as_of DESC LIMIT $6",
            &run.company_id,
            run.run,
            run.as_of,
            run.currency.code(),
            run.demo,
            limit,
        );
        let point = |row: &mut Row| {
            let (run, as_of) = (row.take()?, row.take()?);
            Ok(CyclePoint {
                run,
                as_of,
                cycle: Cycle { dso: row.take()?, dio: row.take()?, dpo: row.take()?, ccc: row.take()? },
            })
        };
        self.list(newest, point).await
    }

    /// Empty if there is no such run.
    pub async fn flows(&self, company: &CompanyId, run: RunId) -> Result<Vec<ExpectedFlows>, StoreError> {
        let hash = sql!("SELECT flows_hash FROM runs WHERE company_id = $1 AND run_id = $2", company, run);
        self.located(async {
            let Some(hash) = self.first::<String>(hash).await? else { return Ok(Vec::new()) };
            self.document(company, &hash, &format!("the forecast of run {run}"), crate::flows::unpack).await
        })
        .await
    }

    /// In the order in which they were saved.
    pub async fn model_calls(&self, company: &CompanyId, run: RunId) -> Result<Vec<ModelCall>, StoreError> {
        let calls = sql!(
            "SELECT label, attempt, provider, model, model_version, system_text, user_text, reply_schema,
                    reply, fault, input_tokens, output_tokens, thinking_tokens, total_tokens, milliseconds
             FROM model_calls WHERE company_id = $1 AND run_id = $2 ORDER BY ordinal",
            company,
            run,
        );
        self.list(calls, model_call).await
    }

    /// Whether any stored call went to this provider, answered or not.
    pub async fn has_used_provider(&self, company: &CompanyId, provider: &str) -> Result<bool, StoreError> {
        let any = sql!(
            "SELECT provider FROM model_calls WHERE company_id = $1 AND provider = $2 LIMIT 1",
            company,
            provider,
        );
        Ok(!self.located(self.database.query(any)).await?.is_empty())
    }

    pub(crate) async fn list<T>(
        &self,
        query: Statement,
        read: fn(&mut Row) -> Result<T, Problem>,
    ) -> Result<Vec<T>, StoreError> {
        self.located(async { self.database.query(query).await?.iter_mut().map(read).collect() }).await
    }

    /// The first column of the first row.
    pub(crate) async fn first<T: DeserializeOwned>(&self, query: Statement) -> Result<Option<T>, Problem> {
        self.database.query(query).await?.first_mut().map(Row::take).transpose()
    }
}

fn run_summary(row: &mut Row) -> Result<RunSummary, Problem> {
    Ok(RunSummary {
        run: row.take()?,
        created_at: row.take()?,
        company: row.take()?,
        company_id: row.take()?,
        as_of: row.take()?,
        currency: row.take()?,
        ccc: row.take()?,
        lowest_cash: row.take()?,
        risk_weeks: row.take()?,
        cash_released: row.take()?,
        demo: row.take()?,
        forecast_only: row.take()?,
        incomplete: row.take()?,
        adviser: row.take()?,
    })
}

fn model_call(row: &mut Row) -> Result<ModelCall, Problem> {
    Ok(ModelCall {
        label: row.take()?,
        attempt: row.take()?,
        provider: row.take()?,
        model: row.take()?,
        model_version: row.take()?,
        system: row.take()?,
        user: row.take()?,
        schema: row.take()?,
        reply: row.take()?,
        fault: row.take()?,
        tokens: Tokens { input: row.take()?, output: row.take()?, thinking: row.take()?, total: row.take()? },
        milliseconds: row.take()?,
    })
}

fn report_of(json: &[u8]) -> serde_json::Result<Report> {
    serde_json::from_slice(json)
}
