//! The general ledger's balances, against which the books are tied out.

use rust_decimal::Decimal;
use serde::Deserialize;
use wco_ledger::{BalanceSheet, Books, DebtKind, Finding, FindingCode, Money, Side, words};

/// In the company's currency, at the books' date. What is owed to suppliers is positive.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Control {
    receivables: Option<Decimal>,
    payables: Option<Decimal>,
    inventory: Option<Decimal>,
    cash: Option<Decimal>,
}

struct Balance {
    name: &'static str,
    typed: Option<Decimal>,
    /// None unless the books have the table, and the balance sheet is of their date.
    on_sheet: Option<Money>,
    in_files: Money,
}

impl Control {
    /// A balance that is typed in outranks the balance sheet's.
    pub fn findings(self, books: &Books) -> impl Iterator<Item = Finding> {
        let sheet = books.balance_sheet.as_ref().filter(|it| it.as_of == Some(books.as_of));
        let cash = books.accounts.iter().map(|account| account.balance).sum();
        let balances = [
            Balance {
                name: "receivables",
                typed: self.receivables,
                on_sheet: books.receivables.as_ref().and(sheet).and_then(|it| it.receivables),
                in_files: owed(books, Side::Receivable),
            },
            Balance {
                name: "payables",
                typed: self.payables,
                on_sheet: books.payables.as_ref().and(sheet).and_then(|it| it.payables),
                in_files: owed(books, Side::Payable),
            },
            Balance {
                name: "inventory",
                typed: self.inventory,
                on_sheet: books.stock.as_ref().and(sheet).and_then(|it| it.inventory),
                in_files: inventory(books),
            },
            Balance {
                name: "cash",
                typed: self.cash,
                on_sheet: books.accounts.first().and(sheet).and_then(|it| net_cash(it, cash)),
                in_files: cash,
            },
        ];
        balances.into_iter().filter_map(|it| it.difference(books)).chain(not_tied_out(books))
    }
}

impl Balance {
    fn difference(&self, books: &Books) -> Option<Finding> {
        let currency = books.currency();
        let typed =
            self.typed.map(|it| currency.round(it.clamp((-Money::LIMIT).into(), Money::LIMIT.into())));
        // A balance sheet may be in whole units.
        let on_sheet = self.on_sheet.filter(|it| it.decimal() != self.in_files.decimal().round());
        let control = typed.or(on_sheet).filter(|it| *it != self.in_files)?;
        let [difference, stated, found] =
            [control - self.in_files, control, self.in_files].map(|it| words::exact_money(it, currency));
        let (source, advice) = match (typed, self.name) {
            (Some(_), _) => ("control balance", "Check that both are of the books' date."),
            (None, "cash") => (
                "balance sheet's balance",
                "Check for payments that have not cleared, and accounts with no statement.",
            ),
            (None, _) => {
                ("balance sheet's balance", "Check for journals that were posted straight to that account.")
            }
        };
        let name = self.name;
        let message = format!(
            "Unreconciled by {difference}: the {source} of {name} is {stated}, and the files come to {found}. {advice}"
        );
        Some(Finding::error(FindingCode::Unreconciled, message))
    }
}

/// A balance sheet shows an overdraft as debt, and the bank as negative cash.
fn net_cash(sheet: &BalanceSheet, at_bank: Money) -> Option<Money> {
    let overdrafts = sheet.debt.iter().filter(|it| it.kind == DebtKind::Overdraft).map(|it| it.amount).sum();
    sheet.cash.map(|cash| if cash == at_bank { cash } else { cash - overdrafts })
}

fn not_tied_out(books: &Books) -> Option<Finding> {
    let sheet = books.balance_sheet.as_ref().filter(|it| it.as_of != Some(books.as_of))?;
    let own = sheet.as_of.map_or("gives no date".to_owned(), |day| format!("is of {}", words::date(day)));
    let message = format!(
        "The balance sheet {own}, so the files are not tied out against it. For that, export it as of {}.",
        words::date(books.as_of)
    );
    Some(Finding::info(FindingCode::NotTiedOut, message))
}

pub fn owed(books: &Books, side: Side) -> Money {
    books.ledger(side).iter().flat_map(|it| it.open()).map(|(_, document)| document.open).sum()
}

pub fn inventory(books: &Books) -> Money {
    let items = books.stock.iter().flat_map(|it| &it.items);
    items.map(|item| books.currency().round(item.on_hand * item.unit_cost)).sum()
}
