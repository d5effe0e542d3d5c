//! Saving a run.

use rayon::prelude::*;
use serde::Serialize;
use wco_ledger::{CompanyId, SourceFile};
use wco_report::{ExpectedFlows, ModelCall, Recommendation, Report, RunId, Score};

use crate::blob::{self, Blob};
use crate::database::{Statement, Value, sql};
use crate::{Problem, Store, StoreError, compute};

/// Everything that is kept of one run.
#[derive(Clone, Copy)]
pub struct NewRun<'a> {
    pub report: &'a Report,
    pub files: &'a [SourceFile],
    pub skip_bad_rows: bool,
    pub flows: &'a [ExpectedFlows],
    pub calls: &'a [ModelCall],
}

impl Store {
    /// Stores all of the run, under its report's company, or none of it. Saving it again is harmless;
    /// saving anything else under its id is [`Problem::RunConflict`].
    pub async fn save_run(&self, run: NewRun<'_>) -> Result<(), StoreError> {
        self.located(async {
            let (report, flows) = compute(|| rayon::join(|| json(run.report), || json(run.flows)));
            let (report, flows) = (report?, flows?);
            let content = compute(|| Content::new(run, &report, &flows))?;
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
        let (report, company) = (run.report, &run.report.company_id);
        let blobs: Vec<_> = content.files.iter().chain([&content.report, &content.flows]).collect();
        let mut statements =
            vec![sql!("INSERT INTO companies (company_id) VALUES ($1) ON CONFLICT DO NOTHING", company)];
        statements.extend(self.insert_new_blobs(company, &blobs).await?);
        statements.push(insert_run(run, content));
        for (ordinal, (file, blob)) in run.files.iter().zip(&content.files).enumerate() {
            statements.push(sql!(
                "INSERT INTO run_files (company_id, run_id, ordinal, name, hash) VALUES ($1, $2, $3, $4, $5)",
                company,
                report.run,
                ordinal,
                &file.name,
                &blob.hash,
            ));
        }
        for (ordinal, advice) in report.recommendations.iter().enumerate() {
            statements.push(insert_recommendation(report, ordinal, advice)?);
            statements.extend(advice.score.as_ref().map(|score| insert_evaluation(report, advice, score)));
        }
        for (ordinal, call) in run.calls.iter().enumerate() {
            statements.push(insert_call(report, ordinal, call)?);
        }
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
    files: Vec<Blob<'a>>,
    books_hash: String,
    hash: String,
}

impl<'a> Content<'a> {
    fn new(run: NewRun<'a>, report: &'a [u8], flows: &'a [u8]) -> Result<Content<'a>, Problem> {
        let (files, (report, flows)): (Vec<_>, _) = rayon::join(
            || run.files.par_iter().map(|file| Blob::new(&file.bytes)).collect(),
            || rayon::join(|| Blob::new(report), || Blob::new(flows)),
        );
        let mut listing: Vec<_> =
            run.files.iter().zip(&files).map(|(file, blob)| (&file.name, &blob.hash)).collect();
        listing.sort();
        let books_hash = blob::hash(&json(&listing)?);
        let hash =
            blob::hash(&json(&(&report.hash, &flows.hash, &books_hash, run.skip_bad_rows, run.calls))?);
        Ok(Content { report, flows, files, books_hash, hash })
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
             lowest_cash, risk_weeks, cash_released, adviser)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17,
                 $18, $19, $20, $21)",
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

fn insert_evaluation(report: &Report, advice: &Recommendation, score: &Score) -> Statement {
    sql!(
        "INSERT INTO evaluations (
             company_id, evaluation_id, created_at, source, recommendation_id, agent, judge, rubric, overall,
             relevance, relevance_reason, actionability, actionability_reason,
             financial_impact, financial_impact_reason, risk_awareness, risk_awareness_reason)
         VALUES ($1, $2, $3, 'run', $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16)",
        &report.company_id,
        format!("{}.score", advice.id),
        report.created_at,
        advice.id.to_string(),
        advice.agent.key(),
        &score.judge,
        &score.rubric,
        score.overall,
        score.relevance,
        &score.reasons.relevance,
        score.actionability,
        &score.reasons.actionability,
        score.financial_impact,
        &score.reasons.financial_impact,
        score.risk_awareness,
        &score.reasons.risk_awareness,
    )
}

fn insert_call(report: &Report, ordinal: usize, call: &ModelCall) -> Result<Statement, Problem> {
    Ok(sql!(
        "INSERT INTO model_calls (
             company_id, call_id, run_id, created_at, ordinal, label, attempt, provider, model, model_version,
             system_text, user_text, reply_schema, reply, fault,
             input_tokens, output_tokens, thinking_tokens, total_tokens, milliseconds)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20)",
        &report.company_id,
        format!("{}.call.{ordinal}", report.run),
        report.run,
        report.created_at,
        ordinal,
        &call.label,
        Value::word(call.attempt)?,
        &call.provider,
        &call.model,
        call.model_version.as_ref(),
        &call.system,
        &call.user,
        &call.schema,
        call.reply.as_ref(),
        call.fault.as_ref(),
        call.tokens.input,
        call.tokens.output,
        call.tokens.thinking,
        call.tokens.total,
        call.milliseconds,
    ))
}
