//! Scores and model calls, in a run or outside one.

use jiff::Timestamp;
use wco_ledger::CompanyId;
use wco_report::{Agent, Check, Evaluation, ModelCall, Reasons, RecommendationId, RunId, Score, StoredScore};

use crate::database::{Row, Statement, Value, sql};
use crate::{Problem, Store, StoreError};

pub(crate) struct Scored<'a> {
    pub id: String,
    pub at: Timestamp,
    pub recommendation: Option<&'a RecommendationId>,
    pub agent: Agent,
    pub score: &'a Score,
    /// For a score outside a run: the text that was judged, and the checks before it.
    pub apart: Option<(&'a str, &'a [Check])>,
}

impl Store {
    /// The newest first.
    pub async fn scores(&self, company: &CompanyId, limit: usize) -> Result<Vec<StoredScore>, StoreError> {
        let newest = sql!(
            "SELECT evaluation_id, created_at, recommendation_id, judged_text, agent,
                    relevance, actionability, financial_impact, risk_awareness, overall, relevance_reason,
                    actionability_reason, financial_impact_reason, risk_awareness_reason, judge, rubric
             FROM evaluations WHERE company_id = $1 ORDER BY created_at DESC, evaluation_id LIMIT $2",
            company,
            limit,
        );
        self.list(newest, stored_score).await
    }

    /// Keeps those that a judge scored, and the calls that it took.
    pub async fn save_evaluations(
        &self,
        company: &CompanyId,
        evaluations: &[Evaluation],
        calls: &[ModelCall],
    ) -> Result<(), StoreError> {
        let Some(first) = evaluations.first() else { return Ok(()) };
        let statements = || {
            let mut statements = insert_calls(company, &first.id.to_string(), None, first.created_at, calls)?;
            for (evaluation, score) in evaluations.iter().filter_map(|it| Some((it, it.score.as_ref()?))) {
                let scored = Scored {
                    id: evaluation.id.to_string(),
                    at: evaluation.created_at,
                    recommendation: evaluation.recommendation.as_ref(),
                    agent: evaluation.agent,
                    score,
                    apart: Some((&evaluation.text, &evaluation.checks)),
                };
                statements.push(insert_score(company, scored)?);
            }
            Ok(statements)
        };
        self.write(statements()).await
    }
}

fn stored_score(row: &mut Row) -> Result<StoredScore, Problem> {
    let (id, created_at, recommendation, text, agent) =
        (row.take()?, row.take()?, row.take()?, row.take()?, row.take()?);
    let score = Score {
        relevance: row.take()?,
        actionability: row.take()?,
        financial_impact: row.take()?,
        risk_awareness: row.take()?,
        overall: row.take()?,
        reasons: Reasons {
            relevance: row.take()?,
            actionability: row.take()?,
            financial_impact: row.take()?,
            risk_awareness: row.take()?,
        },
        judge: row.take()?,
        rubric: row.take()?,
    };
    Ok(StoredScore { id, created_at, recommendation, text, agent, score })
}

pub(crate) fn insert_score(company: &CompanyId, scored: Scored<'_>) -> Result<Statement, Problem> {
    let Scored { id, at, recommendation, agent, score, apart } = scored;
    Ok(sql!(
        "INSERT INTO evaluations (
             company_id, evaluation_id, created_at, source, recommendation_id, judged_text, checks, agent,
             judge, rubric, overall, relevance, relevance_reason, actionability, actionability_reason,
             financial_impact, financial_impact_reason, risk_awareness, risk_awareness_reason)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19)
         ON CONFLICT DO NOTHING",
        company,
        id,
        at,
        if apart.is_some() { "evaluate" } else { "run" },
        recommendation.map(ToString::to_string),
        apart.map(|(text, _)| text),
        apart.map(|(_, checks)| Value::record(checks)).transpose()?,
        agent.key(),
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
    ))
}

/// `batch` is the id of whatever made the calls.
pub(crate) fn insert_calls(
    company: &CompanyId,
    batch: &str,
    run: Option<RunId>,
    at: Timestamp,
    calls: &[ModelCall],
) -> Result<Vec<Statement>, Problem> {
    let insert = |(ordinal, call): (usize, &ModelCall)| {
        Ok(sql!(
            "INSERT INTO model_calls (
                 company_id, call_id, run_id, created_at, ordinal, label, attempt, provider, model,
                 model_version, system_text, user_text, reply_schema, reply, fault,
                 input_tokens, output_tokens, thinking_tokens, total_tokens, milliseconds)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20)
             ON CONFLICT DO NOTHING",
            company,
            format!("{batch}.call.{ordinal}"),
            run,
            at,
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
    };
    calls.iter().enumerate().map(insert).collect()
}
