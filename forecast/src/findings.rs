//! What a reader should know before trusting one ledger's forecast.

use wco_ledger::{Books, Finding, FindingCode, Money, Side, words};

use crate::future::ASSUMED_TERMS_DAYS;
use crate::{Basis, Engine, Expected, Outlook, Stream, volume};

/// As a share of the balance that the run rate and terms imply.
const LEAST_LIKELY_BALANCE: f64 = 0.5;

impl Engine {
    pub(crate) fn ledger_findings(&self, side: Side) -> Vec<Finding> {
        let mut findings = self.outlook(side).findings(&self.books);
        findings.extend(self.held_bills(side));
        findings.extend(self.broken_promises(side));
        findings
    }

    fn held_bills(&self, side: Side) -> Option<Finding> {
        let is_left_out = |it: &&Expected| {
            it.basis == Basis::OnHold && it.flows.iter().all(|flow| flow.date > self.horizon.last())
        };
        let held: Vec<_> = self.open(side).filter(is_left_out).collect();
        let message = format!(
            "The forecast leaves out bills on hold: {}. Lift the hold on any that will be paid.",
            self.describe(side, &held)?
        );
        Some(Finding::warning(FindingCode::BillsOnHold, message))
    }

    fn broken_promises(&self, side: Side) -> Option<Finding> {
        let ledger = self.books.ledger(side)?;
        let has_passed = |expected: &&Expected| {
            let promised = ledger.document(expected.document).promised_on;
            promised.is_some_and(|date| self.books.settings.calendar.on_or_after(date) <= self.books.as_of)
                && !expected.basis.is_fixed()
        };
        let broken: Vec<_> = self.open(side).filter(has_passed).collect();
        let message = format!(
            "Promised dates have passed unpaid, and the forecast ignores them: {}. Ask for new dates.",
            self.describe(side, &broken)?
        );
        Some(Finding::warning(FindingCode::PromiseBroken, message))
    }

    /// Their total and the first few, each with its place; none if there are none.
    fn describe(&self, side: Side, documents: &[&Expected]) -> Option<String> {
        const NAMED: usize = 3;
        let ledger = self.books.ledger(side).filter(|_| !documents.is_empty())?;
        let named = documents.iter().take(NAMED).map(|expected| ledger.document(expected.document));
        let mut names: Vec<_> = named
            .map(|document| format!("{} ({})", document.number, self.books.place(document.origin)))
            .collect();
        if documents.len() > NAMED {
            names.push(format!("{} more", documents.len() - NAMED));
        }
        let total: Money = documents.iter().map(|expected| expected.owed).sum();
        Some(format!("{} on {}", words::money(total, self.books.currency()), words::list(&names)))
    }
}

impl Outlook {
    fn findings(&self, books: &Books) -> Vec<Finding> {
        let is_used = books.ledger(self.side).is_some() || !books.financials.is_empty();
        let mut findings =
            if is_used { self.volume.findings(self.side, books.currency()) } else { Vec::new() };
        if self.volume.daily > 0.0 && self.streams().iter().all(|stream| stream.party.is_none()) {
            let noun = volume::noun(self.side);
            let table = self.side.table().name();
            let message = format!(
                "No document shows the terms of {noun}, so the forecast assumes {ASSUMED_TERMS_DAYS} days. Supply the {table}."
            );
            findings.push(Finding::warning(FindingCode::TermsAssumed, message));
        }
        findings.extend(self.too_small(books));
        findings
    }

    /// A ledger should hold about a day's business for each day of credit that is used.
    fn too_small(&self, books: &Books) -> Option<Finding> {
        books.ledger(self.side)?;
        let credit = |stream: &Stream| stream.share * self.days_to_pay(stream).min(f64::from(stream.terms));
        let implied = self.volume.daily * self.streams().iter().map(credit).sum::<f64>();
        let currency = books.currency();
        let noun = volume::noun(self.side);
        let table = self.side.table().name();
        let message = format!(
            "Open {table} are {}, but {noun} at the forecast's rate and on the ledger's terms would leave about {}. \
             Check that {table}.csv is complete. The roadmap takes no more out of it than it holds.",
            words::money(self.balance(), currency),
            words::money(currency.round_f64(implied.round()), currency),
        );
        let code = match self.side {
            Side::Receivable => FindingCode::ReceivablesLookSmall,
            Side::Payable => FindingCode::PayablesLookSmall,
        };
        (implied > 0.0 && self.balance().to_f64() < LEAST_LIKELY_BALANCE * implied)
            .then(|| Finding::warning(code, message))
    }
}
