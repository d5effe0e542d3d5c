//! The general ledger's balances, against which the books are tied out.

use rust_decimal::Decimal;
use serde::Deserialize;
use wco_ledger::{Books, Finding, FindingCode, Money, Side, words};

/// In the company's currency, at the books' date. What is owed to suppliers is positive.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Control {
    receivables: Option<Decimal>,
    payables: Option<Decimal>,
    inventory: Option<Decimal>,
    cash: Option<Decimal>,
}

impl Control {
    pub fn findings(self, books: &Books) -> impl Iterator<Item = Finding> {
        let currency = books.currency();
        let owed = move |side| {
            books.ledger(side).iter().flat_map(|it| it.open()).map(|(_, document)| document.open).sum()
        };
        let stock = move || {
            books
                .stock
                .iter()
                .flat_map(|it| &it.items)
                .map(|item| currency.round(item.on_hand * item.unit_cost))
                .sum()
        };
        let balances: [(_, Option<(Decimal, Money)>); 4] = [
            ("receivables", self.receivables.map(|it| (it, owed(Side::Receivable)))),
            ("payables", self.payables.map(|it| (it, owed(Side::Payable)))),
            ("inventory", self.inventory.map(|it| (it, stock()))),
            ("cash", self.cash.map(|it| (it, books.accounts.iter().map(|account| account.balance).sum()))),
        ];
        balances.into_iter().filter_map(move |(name, both)| {
            let (control, sum) = both?;
            let control = currency.round(control.clamp((-Money::LIMIT).into(), Money::LIMIT.into()));
            let [difference, stated, found] = [control - sum, control, sum].map(|it| words::exact_money(it, currency));
            let message = format!("Unreconciled by {difference}: the control balance of {name} is {stated}, and the files come to {found}. Check that both are of the books' date.");
            (control != sum).then(|| Finding::error(FindingCode::Unreconciled, message))
        })
    }
}
