//! Saving a run.

use serde::Serialize;
use wco_ledger::CompanyId;
use wco_report::{FlowList, ModelCall, Recommendation, Report, RunId};

use crate::blob::Blob;
use crate::database::{Statement, Value, sql};
use crate::judging::{Scored, insert_calls, insert_score};
use crate::{Learned, PackedBooks, PackedFiles, Problem, Store, StoreError, compute, learning, part};

/// Everything that is kept of one run.
#[derive(Clone, Copy)]
pub struct NewRun<'a> {
    pub report: &'a Report,
    pub files: &'a PackedFiles,
    /// None only for a run that an earlier version kept on disk.
    pub books: Option<&'a PackedBooks>,
    pub skip_bad_rows: bool,
    pub flows: &'a dyn FlowList,
    pub calls: &'a [ModelCall],
    pub learned: &'a Learned,
}

impl Store {
    /// Stores all of the run, under its report's company, or none of it. Saving it again is harmless;
    /// saving anything else under its id is [`Problem::RunConflict`].
    pub async fn save_run(&self, run: NewRun<'_>) -> Result<(), StoreError> {
        self.located(async {
            let content = compute(|| Content::new(run))?;
            let Err(problem) = self.database.write(self.insert_all(run, &content).await?).await else {
                return Ok(());
            };
            // Asking only now also covers a retry that races with the first attempt.
            match self.content_hash(&run.report.company_id, run.report.run).await {
                Ok(Some(stored)) if stored == content.hash => Ok(()),
                Ok(Some(_)) => Err(Problem::RunConflict(run.report.run)),
                Ok(None) | Err(_) => Err(problem),
            }
        })
        .await
    }

    async fn insert_all(&self, run: NewRun<'_>, content: &Content<'_>) -> Result<Vec<Statement>, Problem> {
        let (report, company, at) = (run.report, &run.report.company_id, run.report.created_at);
        let documents = [&content.report, &content.flows].into_iter().chain(run.books.map(|books| &books.0));
        let blobs: Vec<_> = run.files.0.iter().map(|(_, blob)| blob).chain(documents).collect();
        let mut statements =
            vec![sql!("INSERT INTO companies (company_id) VALUES ($1) ON CONFLICT DO NOTHING", company)];
        statements.extend(self.insert_new_blobs(company, &blobs).await?);
        statements.push(insert_run(run, content));
        statements.extend(run.books.map(|books| books.insert(company, report.run)));
        for (ordinal, (name, blob)) in run.files.0.iter().enumerate() {
            statements.push(sql!(
                "INSERT INTO run_files (company_id, run_id, ordinal, name, hash) VALUES ($1, $2, $3, $4, $5)",
                company,
                report.run,
                ordinal,
                name,
                &blob.hash,
            ));
        }
        for (ordinal, advice) in report.recommendations.iter().enumerate() {
            statements.push(insert_recommendation(report, ordinal, advice)?);
            if let Some(score) = &advice.score {
                let (id, recommendation) = (format!("{}.score", advice.id), Some(&advice.id));
                statements.push(insert_score(
                    company,
                    Scored { id, at, recommendation, agent: advice.agent, score, apart: None },
                )?);
            }
        }
        statements.extend(insert_calls(company, &report.run.to_string(), Some(report.run), at, run.calls)?);
        statements.extend(learning::insert(company, at, run.learned)?);
        Ok(statements)
    }

    async fn content_hash(&self, company: &CompanyId, run: RunId) -> Result<Option<String>, Problem> {
        self.first(sql!("SELECT content_hash FROM runs WHERE company_id = $1 AND run_id = $2", company, run))
            .await
    }
}

/// A run's blobs and hashes.
struct Content<'a> {
    report: Blob<'a>,
    flows: Blob<'a>,
    books_hash: String,
    hash: String,
}

impl<'a> Content<'a> {
    fn new(run: NewRun<'a>) -> Result<Content<'a>, Problem> {
        let (flows, report) = rayon::join(|| crate::flows::pack(run.flows), || Blob::json(run.report));
        let (report, flows) = (report?, flows.map_err(Problem::failed)?);
        let mut listing: Vec<_> = run.files.0.iter().map(|(name, blob)| (name, &blob.hash)).collect();
        listing.sort();
        let books_hash = part::hash(&json(&listing)?);
        let hash = part::hash(&json(&(
            &report.hash,
            &flows.hash,
            &books_hash,
            run.skip_bad_rows,
            run.calls,
            run.learned,
        ))?);
        Ok(Content { report, flows, books_hash, hash })
    }
}

fn json(value: &(impl Serialize + ?Sized)) -> Result<Vec<u8>, Problem> {
    serde_json::to_vec(value).map_err(Problem::failed)
}

fn insert_run(run: NewRun<'_>, content: &Content<'_>) -> Statement {
    let (report, summary) = (run.report, run.report.summary());
    sql!(
        "INSERT INTO runs (
             company_id, run_id, created_at, as_of, content_hash, books_hash, report_hash, flows_hash,
             skip_bad_rows, demo, incomplete, company_name, currency, dso, dio, dpo, ccc,
             lowest_cash, risk_weeks, cash_released, adviser, forecast_only)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17,
                 $18, $19, $20, $21, $22)",
        &summary.company_id,
        summary.run,
        summary.created_at,
        summary.as_of,
        &content.hash,
        &content.books_hash,
        &content.report.hash,
        &content.flows.hash,
        run.skip_bad_rows,
        report.demo,
        report.incomplete,
        summary.company,
        summary.currency.code(),
        report.ccc.dso,
        report.ccc.dio,
        report.ccc.dpo,
        summary.ccc,
        summary.lowest_cash,
        summary.risk_weeks,
        summary.cash_released,
        summary.adviser,
        report.forecast_only,
    )
}

fn insert_recommendation(
    report: &Report,
    ordinal: usize,
    advice: &Recommendation,
) -> Result<Statement, Problem> {
    Ok(sql!(
        "INSERT INTO recommendations (
             company_id, recommendation_id, run_id, ordinal, lever_key, agent, author, state, title,
             cash_released, annual_profit, one_off_profit)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)",
        &report.company_id,
        advice.id.to_string(),
        report.run,
        ordinal,
        &advice.key,
        advice.agent.key(),
        Value::word(advice.author)?,
        Value::word(advice.state)?,
        &advice.title,
        advice.cash_released,
        advice.annual_profit,
        advice.one_off_profit,
    ))
}
