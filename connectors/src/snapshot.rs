//! What a system holds, in the same form whichever it is, and its rows in the books' tables.

use std::collections::{BTreeMap, HashSet};

use rust_decimal::Decimal;
use serde::Deserialize;
use wco_ingest::Rows;
use wco_ledger::{Currency, Date, Money, Month, Side, Table, words};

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
    pub(crate) documents: Vec<Document>,
    pub(crate) items: Vec<Item>,
    pub(crate) accounts: Vec<Account>,
    /// Revenue and cost of goods sold, the earliest first.
    pub(crate) months: Vec<(Month, [Decimal; 2])>,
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
    pub is_held: bool,
    pub settlements: Vec<Settlement>,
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
    pub name: String,
    pub currency: Currency,
    pub balance: Decimal,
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
}

impl Snapshot {
    pub fn is_empty(&self) -> bool {
        self.documents.is_empty()
    }

    pub fn notes(&self) -> Vec<String> {
        let unexplained = self
            .documents
            .iter()
            .filter(|it| it.amount.is_sign_positive() && it.unexplained().is_some())
            .count();
        let note = format!(
            "Payments and credit notes do not explain what is open on {}. The difference is entered as a credit.",
            words::count(unexplained, "document")
        );
        let unvalued = self
            .items
            .iter()
            .filter(|it| !it.on_hand.is_zero() && it.value.checked_div(it.on_hand) <= Some(Decimal::ZERO))
            .count();
        let stock = format!(
            "The system gives no cost for {} in stock, so stock may differ from its ledger account.",
            words::count(unvalued, "item")
        );
        (unexplained > 0).then_some(note).into_iter().chain((unvalued > 0).then_some(stock)).collect()
    }

    pub fn tables(mut self) -> Vec<Rows> {
        self.documents.retain(|it| !it.amount.is_zero());
        self.documents.sort_by(|one, other| (one.issued, &one.id).cmp(&(other.issued, &other.id)));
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
        let traded = self.months.iter().skip_while(|(_, figures)| figures.iter().all(Decimal::is_zero));
        let month = |(month, [revenue, cogs]): &(Month, [Decimal; 2])| {
            vec![month.to_string(), number(*revenue), number(*cogs), "actual".to_owned()]
        };
        vec![
            self.ledger(Side::Receivable),
            self.ledger(Side::Payable),
            Rows::new(
                Table::Payments,
                "side invoice date amount party kind",
                self.documents.iter().flat_map(payments),
            ),
            Rows::new(Table::Inventory, "sku description on_hand unit_cost", self.items.iter().map(item)),
            Rows::new(Table::Accounts, "account balance currency", self.accounts.iter().map(account)),
            Rows::new(Table::Financials, "month revenue cogs kind", traded.map(month)),
            self.rates(),
        ]
    }

    /// The books know a document by its party and number, which a system lets be blank or used twice.
    fn number_each_once(&mut self) {
        let mut seen = HashSet::new();
        for it in &mut self.documents {
            let party = it.party.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
            if it.number.trim().is_empty() || !seen.insert((it.side, party, it.number.trim().to_owned())) {
                it.number = format!("{} #{}", it.number.trim(), it.id).trim().to_owned();
            }
        }
    }

    fn ledger(&self, side: Side) -> Rows {
        let row = |it: &Document| {
            let (due, [number_text, party]) =
                (it.due.unwrap_or(it.issued), [&it.number, &it.party].map(|it| words::cell(it)));
            let cells = [
                number_text,
                party,
                it.issued.to_string(),
                due.to_string(),
                number(it.amount),
                number(it.open),
                it.currency.to_string(),
                it.terms.clone(),
            ];
            let hold = (side == Side::Payable).then(|| if it.is_held { "yes" } else { "" }.to_owned());
            cells.into_iter().chain(hold).collect()
        };
        let columns = match side {
            Side::Receivable => "invoice customer issued due amount open_amount currency terms",
            Side::Payable => "invoice supplier issued due amount open_amount currency terms hold",
        };
        Rows::new(side.table(), columns, self.documents.iter().filter(|it| it.side == side).map(row))
    }

    /// Each foreign currency's, on each day on which a document gives one.
    fn rates(&self) -> Rows {
        let foreign = self.documents.iter().filter(|it| it.currency != self.organisation.currency);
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
