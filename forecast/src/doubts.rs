//! What the forecast leaves out or has to assume, where that could hide a shortfall or deepen one.

use wco_ledger::{Finding, FindingCode, Level, Money, Side, words};

use crate::schedule::entries::{LONGEST_UNSEEN_DAYS, balance_day};
use crate::{Basis, Daily, Engine, Flow};

impl Engine {
    /// Each as a sentence. `daily_cash` is empty without accounts, and there is then no all-clear to doubt.
    pub(crate) fn doubts(&self, daily_cash: &[Money]) -> Vec<String> {
        let books = &self.books;
        let minimum = books.settings.minimum_cash;
        let bar = daily_cash.iter().copied().fold(minimum, Money::min);
        let (held, mut change) = (self.held_bills_when_due(), Daily::ZERO);
        change.add_flows(&self.horizon, &held);
        let mut with_held = daily_cash.iter().zip(change.balances(Money::ZERO));
        let held = with_held.any(|(&cash, change)| cash + change < bar).then(|| {
            let amount = words::money(-crate::flow::total(&held), books.currency());
            format!("The forecast leaves out {amount} of bills on hold, and cash is too short to pay them when due.")
        });
        let age = balance_day(books).map(|day| books.as_of - day).filter(|&days| days > LONGEST_UNSEEN_DAYS);
        let stale = age.map(|days| format!("The bank's balances are {days} days older than the books."));
        let doubt = |finding: &Finding| match (finding.code, finding.level) {
            (FindingCode::UnknownFile, _) if books.payables.is_none() => {
                Some("There are no payables, and a file that may hold them was not read.")
            }
            (FindingCode::AsOfDiffers, Level::Error) => {
                Some("The cash balances are of another day than the forecast starts from.")
            }
            (FindingCode::StatementsPartial, _) => {
                Some("The sync does not show a foreign account's payments.")
            }
            (FindingCode::NoDueDate, Level::Error) => Some("Nothing shows when customers pay."),
            (FindingCode::NoOpenAmount, Level::Error) => Some("Part-paid invoices count in full."),
            (FindingCode::DatesDiffer, Level::Error) => {
                Some("A report is later than the books' date, so it lacks what was settled in between.")
            }
            _ => None,
        };
        let mut of_files: Vec<_> = books.findings.iter().filter_map(doubt).map(str::to_owned).collect();
        of_files.dedup();
        of_files.into_iter().chain(stale).chain(held).collect()
    }

    /// Only those that the ledger holds. One that a person has held in wco is their own decision.
    fn held_bills_when_due(&self) -> Vec<Flow> {
        let Some(ledger) = &self.books.payables else { return Vec::new() };
        let held = self.open(Side::Payable).filter(|it| it.basis == Basis::OnHold && it.flows.is_empty());
        held.map(|it| (ledger.document(it.document), it.owed))
            .filter(|(bill, _)| bill.hold)
            .map(|(bill, owed)| Flow { date: self.horizon.settle(bill.due), amount: -owed })
            .filter(|flow| flow.date <= self.horizon.last())
            .collect()
    }
}
