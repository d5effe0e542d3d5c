//! A typed question: sorted, looked up and answered. Code reads its names, amounts and dates, and gives the verdict.

mod lookups;
mod model;
mod reading;
mod sorting;

use wco_ledger::Date;
use wco_report::Author;
use wco_report::treasury::{Answer, Citation, Decision, Intent, NewTransfer, Transfer};

pub use model::Adviser;
use reading::Reading;

use crate::error::one_line;
use crate::position::Position;
use crate::{Cash, Desk, Error};

pub struct Question<'a> {
    text: String,
    desk: &'a Desk,
    position: Position<'a>,
    reading: Reading,
    is_stopped: bool,
}

/// What one read-only lookup gives.
#[derive(Default)]
struct Found {
    verdict: Option<(Decision, String)>,
    sentences: Vec<String>,
    citations: Vec<Citation>,
    missing: Vec<String>,
}

pub enum Outcome {
    Answered(Box<Answer>),
    /// For the caller to put to the cage.
    Transfer(NewTransfer),
}

impl<'a> Question<'a> {
    pub fn read(
        text: &str,
        desk: &'a Desk,
        cash: &'a Cash,
        today: Date,
        is_stopped: bool,
    ) -> Result<Question<'a>, Error> {
        let (text, position) =
            (one_line("A question", text, 500)?, Position::of(cash, desk.policy(), today)?);
        Ok(Question { reading: Reading::of(&text, &position), text, desk, position, is_stopped })
    }

    /// A model that fails is an error: the rules do not answer in its name.
    pub async fn answer(&self, adviser: Option<&Adviser<'_>>) -> Result<Outcome, Error> {
        let intent = match adviser {
            Some(adviser) => adviser.sort(self).await?,
            None => sorting::by_rules(&self.text, &self.reading),
        };
        let found = match intent {
            Intent::ExplicitTransfer => match self.reading.transfer(&self.text, &self.position) {
                Ok(new) => return Ok(Outcome::Transfer(new)),
                Err(missing) => {
                    Found { missing, ..Found::saying(Decision::NeedMoreInfo, "Nothing is proposed yet.") }
                }
            },
            Intent::OffTopic => Found::saying(
                Decision::Hold,
                "The desk answers on cash, transfers, invoices, bills and the policy, and this is none of those.",
            ),
            _ => self.look_up(intent)?,
        };
        let (decision, verdict) = found.verdict.clone().unwrap_or((Decision::Hold, String::new()));
        let (author, explanation, citations) =
            match adviser.filter(|_| intent == Intent::ShortfallAnalysis && found.missing.is_empty()) {
                Some(adviser) => adviser
                    .explain(self, &verdict, &found)
                    .await
                    .map(|(text, cited)| (Author::Model, text, cited))?,
                None => (Author::Rules, found.sentences.join(" "), found.citations),
            };
        Ok(Outcome::Answered(Box::new(Answer {
            intent,
            decision,
            verdict,
            explanation,
            author,
            citations,
            proposal: None,
            missing: found.missing,
        })))
    }

    /// The three lookups run side by side. The one that the intent calls for leads.
    fn look_up(&self, intent: Intent) -> Result<Found, Error> {
        let (liquidity, policy, payments) = std::thread::scope(|scope| {
            let (liquidity, policy) =
                (scope.spawn(|| lookups::liquidity(self)), scope.spawn(|| lookups::policy(self)));
            let payments = lookups::payments(self, intent);
            (liquidity.join(), policy.join(), payments)
        });
        let failed = |_| Error::Internal("a lookup stopped".to_owned());
        let (liquidity, policy) = (liquidity.map_err(failed)??, policy.map_err(failed)?);
        if intent != Intent::ShortfallAnalysis {
            return Ok(payments);
        }
        let is_on_policy = policy.verdict.is_some();
        let (mut lead, other) = if is_on_policy { (policy, liquidity) } else { (liquidity, policy) };
        if !is_on_policy {
            lead.sentences.extend(other.sentences.into_iter().chain(payments.sentences));
            lead.citations.extend(
                other.citations.into_iter().filter(|it| !lead.citations.contains(it)).collect::<Vec<_>>(),
            );
        }
        Ok(lead)
    }
}

impl Found {
    fn saying(decision: Decision, verdict: impl Into<String>) -> Found {
        Found { verdict: Some((decision, verdict.into())), ..Found::default() }
    }
}

/// The answer to a request that the cage let in.
pub fn proposed(transfer: Transfer, desk: &Desk) -> Answer {
    let it = &transfer.proposal;
    let claims = desk
        .policy()
        .into_iter()
        .flat_map(|policy| &policy.claims)
        .filter(|claim| it.claims.contains(&claim.id));
    let library = crate::policy::Library::of(desk.documents());
    Answer {
        intent: Intent::ExplicitTransfer,
        decision: Decision::NeedApproval,
        verdict: format!("Proposed as {}: {}.", it.id, it.words()),
        explanation: format!(
            "Nothing has moved. It needs {} from someone else.",
            wco_ledger::words::count(it.approvers, "approval")
        ),
        author: Author::Rules,
        citations: claims.map(|it| library.citation(it)).collect(),
        missing: Vec::new(),
        proposal: Some(transfer),
    }
}
