//! What a system holds, in the same form whichever it is, and its rows in the books' tables.

use std::collections::{BTreeMap, HashSet};

use rust_decimal::Decimal;
use serde::Deserialize;
use wco_ingest::Rows;
use wco_ingest::synced::{BANK_FILE, Delivery, Difference, PROFIT_FILE};
use wco_ledger::{Currency, Date, Money, Month, ProfitSection, Side, SourceFile, Table, words};

use crate::cashbook::{self, Cashbook};
use crate::profit::{self, Profit};

const RATE_DIGITS: u32 = 10;

/// Bounded as it is read, so that no sum of them overflows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "Decimal")]
pub(crate) struct Figure(pub Decimal);

impl TryFrom<Decimal> for Figure {
    type Error = &'static str;
    fn try_from(value: Decimal) -> Result<Figure, Self::Error> {
        (value.abs() <= Money::LIMIT.into())
            .then_some(Figure(value))
            .ok_or("a number is past the books' limit")
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Organisation {
    pub name: String,
    pub currency: Currency,
}

pub struct Snapshot {
    pub organisation: Organisation,
    pub(crate) today: Date,
    pub(crate) ledgers: Ledgers,
    /// The earliest first.
    pub(crate) months: Vec<(Month, Profit)>,
    /// A sentence for each report that the system would not give.
    pub(crate) refusals: Vec<String>,
}

/// What a sync cannot do without.
pub(crate) struct Ledgers {
    pub documents: Vec<Document>,
    pub items: Vec<Item>,
    pub accounts: Vec<Account>,
    pub differences: Vec<Difference>,
}

/// In its own currency. A credit is negative, and so are its settlements.
pub(crate) struct Document {
    pub side: Side,
    pub id: String,
    pub number: String,
    pub party: String,
    pub issued: Date,
    pub due: Option<Date>,
    pub amount: Decimal,
    pub open: Decimal,
    pub currency: Currency,
    /// Company currency for one of its own, on the day of issue.
    pub rate: Option<Decimal>,
    pub terms: String,
    pub hold: Option<Hold>,
    pub settlements: Vec<Settlement>,
    /// The earliest first. They come to `amount`, and stand in for `due` and `terms`.
    pub instalments: Vec<Instalment>,
}

#[derive(Clone, Copy)]
pub(crate) struct Hold {
    /// The first day on which the bill may be paid.
    pub ends: Option<Date>,
}

pub(crate) struct Instalment {
    pub due: Date,
    pub amount: Decimal,
    pub terms: String,
}

#[derive(Clone, Copy)]
pub(crate) struct Settlement {
    pub date: Date,
    pub amount: Decimal,
    pub is_cash: bool,
}

pub(crate) struct Item {
    pub sku: String,
    pub description: String,
    pub on_hand: Decimal,
    /// Of all that is on hand.
    pub value: Decimal,
}

pub(crate) struct Account {
    pub id: String,
    pub name: String,
    pub currency: Currency,
    pub balance: Decimal,
    pub cashbook: Option<Cashbook>,
}

fn number(value: Decimal) -> String {
    value.normalize().to_string()
}

pub(crate) fn rate(value: Decimal) -> String {
    number(value.round_sf(RATE_DIGITS).unwrap_or(value))
}

impl Document {
    /// What no payment or credit explains, such as a journal's part. The system's own open amount is the truth.
    fn unexplained(&self) -> Option<Settlement> {
        let amount = self.amount - self.open - self.settlements.iter().map(|it| it.amount).sum::<Decimal>();
        let date = self.settlements.iter().map(|it| it.date).max().unwrap_or(self.issued);
        (!self.currency.round(amount).is_zero()).then_some(Settlement { date, amount, is_cash: false })
    }

    /// One for each instalment, of which the earliest is paid first.
    fn rows(&self) -> Vec<Vec<String>> {
        let whole = [Instalment {
            due: self.due.unwrap_or(self.issued),
            amount: self.amount,
            terms: self.terms.clone(),
        }];
        let parts = if self.instalments.is_empty() { &whole[..] } else { &self.instalments };
        let mut paid = self.amount - self.open;
        let row = |(at, part): (usize, &Instalment)| {
            let own = if at + 1 == parts.len() { paid } else { paid.min(part.amount).max(Decimal::ZERO) };
            paid -= own;
            let cells = [
                words::cell(&self.number),
                words::cell(&self.party),
                self.issued.to_string(),
                part.due.to_string(),
                number(part.amount),
                number(part.amount - own),
                self.currency.to_string(),
                part.terms.clone(),
            ];
            let hold = [
                self.hold.map(|_| "yes".to_owned()),
                self.hold.and_then(|it| it.ends).map(|day| day.to_string()),
            ];
            let hold = hold.map(Option::unwrap_or_default).into_iter().filter(|_| self.side == Side::Payable);
            cells.into_iter().chain(hold).collect()
        };
        parts.iter().enumerate().map(row).collect()
    }
}

impl Snapshot {
    pub fn is_empty(&self) -> bool {
        self.ledgers.documents.is_empty()
    }

    pub fn notes(&self) -> Vec<String> {
        let unexplained = self
            .ledgers
            .documents
            .iter()
            .filter(|it| it.amount.is_sign_positive() && it.unexplained().is_some())
            .count();
        let note = format!(
            "Payments and credit notes do not explain what is open on {}. The difference is entered as a credit.",
            words::count(unexplained, "document")
        );
        let unvalued = self
            .ledgers
            .items
            .iter()
            .filter(|it| !it.on_hand.is_zero() && it.value.checked_div(it.on_hand) <= Some(Decimal::ZERO))
            .count();
        let stock = format!(
            "The system gives no cost for {} in stock, so stock may differ from its ledger account.",
            words::count(unvalued, "item")
        );
        let notes = (unexplained > 0).then_some(note).into_iter().chain((unvalued > 0).then_some(stock));
        let differences = self.ledgers.differences.iter().map(Difference::sentence);
        differences.chain(notes).chain(self.refusals.iter().cloned()).collect()
    }

    /// The last sync's profit and loss is still true of its months, so it may stay. Its bank transactions may not,
    /// since their closing balance could pass for today's.
    pub fn delivery(mut self) -> Delivery {
        let file = |name: &str, text: String| SourceFile { name: name.to_owned(), bytes: text.into_bytes() };
        let profit = (!self.months.is_empty()).then(|| file(PROFIT_FILE, profit::file(&self.months)));
        let bank = file(BANK_FILE, cashbook::file(&self.ledgers.accounts, self.today));
        Delivery {
            tables: self.tables(),
            reports: profit.into_iter().chain([bank]).collect(),
            differences: self.ledgers.differences,
        }
    }

    fn tables(&mut self) -> Vec<Rows> {
        self.ledgers.documents.retain(|it| !it.amount.is_zero());
        self.ledgers.documents.sort_by(|one, other| (one.issued, &one.id).cmp(&(other.issued, &other.id)));
        self.number_each_once();
        let item = |it: &Item| {
            let cost = it
                .value
                .checked_div(it.on_hand)
                .map(|it| number(it.max(Decimal::ZERO).round_dp(RATE_DIGITS)));
            vec![
                words::cell(&it.sku),
                words::cell(&it.description),
                number(it.on_hand),
                cost.unwrap_or_default(),
            ]
        };
        let account = |it: &Account| vec![words::cell(&it.name), number(it.balance), it.currency.to_string()];
        let month = |(month, profit): &(Month, Profit)| {
            let [revenue, cogs] =
                [ProfitSection::Revenue, ProfitSection::CostOfSales].map(|it| number(profit.total(it)));
            vec![month.to_string(), revenue, cogs, "actual".to_owned()]
        };
        vec![
            self.ledger(Side::Receivable),
            self.ledger(Side::Payable),
            Rows::new(
                Table::Payments,
                "side invoice date amount party kind",
                self.ledgers.documents.iter().flat_map(payments),
            ),
            Rows::new(
                Table::Inventory,
                "sku description on_hand unit_cost",
                self.ledgers.items.iter().map(item),
            ),
            Rows::new(Table::Accounts, "account balance currency", self.ledgers.accounts.iter().map(account)),
            Rows::new(Table::Financials, "month revenue cogs kind", self.months.iter().map(month)),
            self.rates(),
        ]
    }

    /// The books know a document by its party and number, which a system lets be blank or used twice.
    fn number_each_once(&mut self) {
        let mut seen = HashSet::new();
        for it in &mut self.ledgers.documents {
            let party = it.party.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
            if it.number.trim().is_empty() || !seen.insert((it.side, party, it.number.trim().to_owned())) {
                it.number = format!("{} #{}", it.number.trim(), it.id).trim().to_owned();
            }
        }
    }

    fn ledger(&self, side: Side) -> Rows {
        let columns = match side {
            Side::Receivable => "invoice customer issued due amount open_amount currency terms",
            Side::Payable => "invoice supplier issued due amount open_amount currency terms hold hold_ends",
        };
        Rows::new(
            side.table(),
            columns,
            self.ledgers.documents.iter().filter(|it| it.side == side).flat_map(Document::rows),
        )
    }

    /// Each foreign currency's, on each day on which a document gives one.
    fn rates(&self) -> Rows {
        let foreign = self.ledgers.documents.iter().filter(|it| it.currency != self.organisation.currency);
        let rated = foreign.filter_map(|it| {
            Some(((it.issued, it.currency.code()), it.rate.filter(|it| *it > Decimal::ZERO)?))
        });
        let row = |((date, code), value): ((Date, &str), Decimal)| {
            vec![date.to_string(), code.to_owned(), rate(value), Rows::LEDGER.to_owned()]
        };
        let mut rows = Rows::new(
            Table::Rates,
            "date currency rate source",
            rated.collect::<BTreeMap<_, _>>().into_iter().map(row),
        );
        rows.is_ledgers = true;
        rows
    }
}

fn payments(it: &Document) -> impl Iterator<Item = Vec<String>> {
    let side = match it.side {
        Side::Receivable => "receivable",
        Side::Payable => "payable",
    };
    it.settlements.iter().copied().chain(it.unexplained()).map(move |Settlement { date, amount, is_cash }| {
        let kind = if is_cash { "cash" } else { "credit" };
        vec![
            side.to_owned(),
            words::cell(&it.number),
            date.to_string(),
            number(amount),
            words::cell(&it.party),
            kind.to_owned(),
        ]
    })
}
