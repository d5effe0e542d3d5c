//! One question on the menu, put to the run and to the desk.

use serde_json::json;
use wco_ledger::words;
use wco_questions::{Declined, Found, MENU, Stance, View};
use wco_report::treasury::{Answer, Decision, Intent};
use wco_report::{Author, Query};
use wco_treasury::ask::Question;

use crate::{Error, OpenRun};

pub(super) struct Answering<'a> {
    pub run: &'a OpenRun,
    pub view: View<'a>,
    pub desk: &'a Question<'a>,
}

/// An answer, and its findings a sentence each.
pub(super) type Answered = (Answer, Vec<String>);

pub(super) fn declined(Declined { why, missing }: Declined, intent: Intent) -> Answer {
    Answer {
        answered: false,
        understood: String::new(),
        queries: Vec::new(),
        links: Vec::new(),
        intent,
        decision: if intent == Intent::OffTopic { Decision::Hold } else { Decision::NeedMoreInfo },
        verdict: why,
        explanation: if missing.is_empty() { MENU.to_owned() } else { String::new() },
        author: Author::Rules,
        citations: Vec::new(),
        proposal: None,
        missing,
    }
}

fn intent(query: &Query) -> Intent {
    use Query::*;
    match query {
        Enough { .. }
        | Shortfall { .. }
        | Cash { .. }
        | Lowest { .. }
        | WhyLowest { .. }
        | Afford { .. }
        | CanPay { .. }
        | Account { .. }
        | Policy { .. } => Intent::ShortfallAnalysis,
        Transfers { .. } => Intent::Status,
        Position { .. } | Document { .. } => Intent::PaymentInquiry,
        _ => Intent::Analysis,
    }
}

impl Answering<'_> {
    pub async fn answer(&self, query: &Query) -> Result<Answered, Error> {
        let understood = wco_questions::restate(&self.view, query);
        let desk = tokio::task::block_in_place(|| self.desk.look_up(query))?;
        let found = match (query, desk.verdict.clone()) {
            (Query::Account { .. } | Query::Transfers { .. } | Query::Policy { .. }, Some(verdict)) => {
                Ok(Found { verdict, ..Found::default() })
            }
            _ => self.of_the_company(query).await?,
        };
        let mut found = match found {
            Ok(found) => found,
            Err(why) => return Ok((Answer { understood, ..declined(why, intent(query)) }, Vec::new())),
        };
        // The company may have the cash while one account lacks it.
        let is_stricter = |verdict: &String| verdict.starts_with("No") || found.verdict.starts_with("Yes");
        if let Some(verdict) = desk.verdict.filter(|it| found.stance == Stance::AllClear && is_stricter(it)) {
            let company = std::mem::replace(&mut found.verdict, verdict);
            found.sentences.insert(
                0,
                format!("For the company as a whole: {}", company.split_once(". ").map_or("", |it| it.1)),
            );
        }
        let is_unsure = found.stance == Stance::Unsure;
        let missing = if is_unsure { std::mem::take(&mut found.sentences) } else { Vec::new() };
        found.sentences.extend(desk.sentences.into_iter().filter(|_| !is_unsure));
        let stale = self.run.stale_days().await?;
        found.sentences.extend(
            stale.map(|days| {
                format!("The books are {} old.", words::count(days.unsigned_abs() as usize, "day"))
            }),
        );
        found
            .links
            .iter_mut()
            .for_each(|it| it.query.push(("run".to_owned(), self.run.report().run.to_string())));
        let answer = Answer {
            answered: !is_unsure,
            understood,
            queries: vec![query.clone()],
            links: found.links,
            intent: intent(query),
            decision: match found.stance {
                Stance::Unsure => Decision::NeedMoreInfo,
                Stance::Trouble => Decision::NeedApproval,
                Stance::AllClear | Stance::Figures => desk.decision.unwrap_or(Decision::Hold),
            },
            verdict: found.verdict,
            explanation: found.sentences.join(" "),
            author: Author::Rules,
            citations: desk.citations,
            proposal: None,
            missing,
        };
        Ok((answer, found.sentences))
    }

    async fn of_the_company(&self, query: &Query) -> Result<Result<Found, Declined>, Error> {
        Ok(match query {
            Query::WhatIf { change } => {
                let compared = self.run.compare(&[json!({"name": "What if", "change": [change]})]).await?;
                let outcome =
                    compared.scenarios.first().ok_or_else(|| Error::Internal("a what-if".to_owned()))?;
                wco_questions::what_if(&self.view, outcome)
            }
            Query::Variance | Query::RatiosMoved { .. } => {
                let pack = self.run.pack().await?;
                wco_questions::answer(&View { review: pack.review.as_ref(), ..self.view }, query)
            }
            _ => tokio::task::block_in_place(|| wco_questions::answer(&self.view, query)),
        })
    }
}
