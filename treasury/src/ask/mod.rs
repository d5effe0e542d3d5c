//! The desk's part in a question: accounts, floors, transfers and the policy.

mod lookups;
mod reading;

use std::sync::LazyLock;

use regex::Regex;
use wco_agents::pattern;
use wco_ledger::Date;
use wco_report::treasury::{Answer, Citation, Decision, Event, Intent, NewTransfer, Transfer};
use wco_report::{Author, Query};

use crate::error::one_line;
use crate::position::Position;
use crate::{Cash, Desk, Error};
use reading::Reading;

static ACCOUNT_NUMBER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b[A-Z]{2}\d\d(?: ?[A-Z0-9]{2,4}){3,}\b|\d{8,}"));

pub struct Question<'a> {
    pub text: String,
    desk: &'a Desk,
    position: Position<'a>,
    reading: Reading,
    is_stopped: bool,
}

/// What one read-only lookup gives.
#[derive(Default)]
pub struct Found {
    /// None where the accounts add nothing to what the company's cash shows.
    pub verdict: Option<String>,
    pub decision: Option<Decision>,
    pub sentences: Vec<String>,
    pub citations: Vec<Citation>,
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

    pub fn today(&self) -> Date {
        self.position.reading_day()
    }

    /// One of the company's own that it names.
    pub fn account(&self) -> Option<String> {
        self.reading.accounts.iter().map(|it| it.0.clone()).find(|name| self.position.find(name).is_some())
    }

    /// For the caller to put to the cage, or everything that is missing.
    pub fn transfer(&self) -> Result<NewTransfer, Vec<String>> {
        self.reading.transfer(&self.text, &self.position)
    }

    pub fn look_up(&self, query: &Query) -> Result<Found, Error> {
        match query {
            Query::Transfers { text } => Ok(lookups::transfers(self, text)),
            Query::Policy { text } => Ok(lookups::policy(self, text)),
            other => lookups::liquidity(self, other),
        }
    }

    /// Without account numbers and, unless names are shared, without the policy's payees.
    pub fn hide(&self, text: &str) -> String {
        let (position, mut text) =
            (&self.position, ACCOUNT_NUMBER.replace_all(text, "an account number").into_owned());
        let policy = position.policy.filter(|_| !position.books().settings.model.share_names);
        let listed =
            policy.into_iter().flat_map(|it| it.destinations(position.today)).map(|(_, it)| it.name.as_str());
        for payee in listed.filter(|name| position.find(name).is_none() && *name != crate::route::REVOLVER) {
            if let Ok(name) = Regex::new(&format!("(?i){}", regex::escape(payee))) {
                text = name.replace_all(&text, "a payee").into_owned();
            }
        }
        text
    }
}

impl Found {
    fn saying(verdict: impl Into<String>) -> Found {
        Found { verdict: Some(verdict.into()), ..Found::default() }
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
    let is_new = !desk.unsaved().is_empty()
        && matches!(desk.log().last().map(|it| &it.event), Some(Event::Proposed { .. }));
    let explanation = match is_new {
        true => format!(
            "Nothing has moved. It needs {} from someone else.",
            wco_ledger::words::count(it.approvers, "approval")
        ),
        false => format!("No second one is made. {}", transfer.progress()),
    };
    Answer {
        answered: true,
        understood: "A request to transfer.".to_owned(),
        queries: Vec::new(),
        links: Vec::new(),
        intent: Intent::ExplicitTransfer,
        decision: if transfer.state.is_unsent() { Decision::NeedApproval } else { Decision::Hold },
        verdict: format!(
            "{} as {}: {}.",
            if is_new { "Proposed" } else { "Already proposed" },
            it.id,
            it.words()
        ),
        explanation,
        author: Author::Rules,
        citations: claims.map(|it| library.citation(it)).collect(),
        missing: Vec::new(),
        proposal: Some(transfer),
    }
}
