//! What the forecast leaves out or takes as written, where that could hide a shortfall or deepen one.

use wco_ledger::{Finding, FindingCode, Level, Money, Side, reads_as_cost, words};

use crate::schedule::entries::{LONGEST_UNSEEN_DAYS, balance_day};
use crate::{Basis, Daily, Engine, Flow};

impl Engine {
    /// Each as a sentence. `daily_cash` is empty without accounts, and there is then no all-clear to doubt.
    pub(crate) fn doubts(&self, daily_cash: &[Money]) -> Vec<String> {
        let books = &self.books;
        let minimum = books.settings.minimum_cash;
        let bar = daily_cash.iter().copied().fold(minimum, Money::min);
        let would_be_worse = |flows: &[Flow]| {
            let mut change = Daily::ZERO;
            change.add_flows(&self.horizon, flows);
            daily_cash.iter().zip(change.balances(Money::ZERO)).any(|(&cash, change)| cash + change < bar)
        };
        let (held, reversed) = (self.held_bills_when_due(), self.positive_costs_reversed());
        let alone = [&held, &reversed].map(|flows| would_be_worse(flows));
        let only_together = alone == [false; 2] && would_be_worse(&[held.as_slice(), &reversed].concat());
        let held = (alone[0] || only_together).then(|| {
            let amount = words::money(-crate::flow::total(&held), books.currency());
            format!("The forecast leaves out {amount} of bills on hold, and cash is too short to pay them when due.")
        });
        let reversed = (alone[1] || only_together).then(|| {
            "A scheduled item looks like a cost but is positive, and cash is too short if it goes out."
                .to_owned()
        });
        let age = balance_day(books).map(|day| books.as_of - day).filter(|&days| days > LONGEST_UNSEEN_DAYS);
        let stale = age.map(|days| format!("The bank's balances are {days} days older than the books."));
        let doubt = |finding: &Finding| match (finding.code, finding.level) {
            (FindingCode::UnknownFile, _) if books.payables.is_none() => {
                Some("There are no payables, and a file that may hold them was not read.")
            }
            (FindingCode::StatementUnused, Level::Error) => Some("An overdrawn account is not counted."),
            (FindingCode::DatesDiffer, Level::Error) => {
                Some("A report is later than the books' date, so it lacks what was settled in between.")
            }
            _ => None,
        };
        let mut of_files: Vec<_> = books.findings.iter().filter_map(doubt).map(str::to_owned).collect();
        of_files.dedup();
        of_files.into_iter().chain(stale).chain(held).chain(reversed).collect()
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

    fn positive_costs_reversed(&self) -> Vec<Flow> {
        let typed = self.evidence().items.iter().filter(|it| it.source.is_typed() && it.amount.is_positive());
        let costs = typed.filter(|it| reads_as_cost([&it.name, it.category.as_deref().unwrap_or_default()]));
        costs
            .flat_map(|it| &it.flows)
            .map(|flow| Flow { amount: -flow.amount - flow.amount, ..*flow })
            .collect()
    }
}
