//! Computed figures, each with its method and its sources.

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::fmt;

use enum_map::Enum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Bucket, Currency, Date, Money, Side, words};

/// Such as `ccc.dso`. Never holds a name from the ledgers, because a model sees it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct FactId(String);

impl FactId {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl<T: Into<String>> From<T> for FactId {
    fn from(id: T) -> FactId {
        FactId(id.into())
    }
}

impl Borrow<str> for FactId {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for FactId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Fact {
    pub id: FactId,
    pub label: String,
    #[serde(flatten)]
    pub value: Value,
    /// The formula, in words.
    pub method: String,
    pub sources: Vec<Source>,
}

impl Fact {
    pub fn new(
        id: impl Into<FactId>,
        label: impl Into<String>,
        value: Value,
        method: impl Into<String>,
    ) -> Fact {
        Fact { id: id.into(), label: label.into(), value, method: method.into(), sources: Vec::new() }
    }

    pub fn from_facts<I: Into<FactId>>(mut self, ids: impl IntoIterator<Item = I>) -> Fact {
        self.sources.extend(ids.into_iter().map(|id| Source::Fact(id.into())));
        self
    }

    pub fn from_rows(mut self, filter: RowFilter) -> Fact {
        self.sources.push(Source::Rows(filter));
        self
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "unit", content = "value", rename_all = "snake_case")]
pub enum Value {
    Money(Money),
    Days(f64),
    /// 0.25 is 25%.
    Ratio(f64),
    Count(usize),
    /// Of a stock item, in its own unit.
    Quantity(f64),
    Date(Date),
}

impl Value {
    /// To one decimal place, as days are everywhere in a report.
    pub fn days(days: impl Into<f64>) -> Value {
        Value::Days(words::round(days.into(), 1))
    }

    pub fn ratio(ratio: f64) -> Value {
        Value::Ratio(words::round(ratio, 4))
    }

    pub fn quantity(quantity: f64) -> Value {
        Value::Quantity(words::round(quantity, 1))
    }

    /// As it reads in a sentence.
    pub fn words(self, currency: Currency) -> String {
        match self {
            Value::Money(amount) => words::money(amount, currency),
            Value::Days(days) => words::days(days),
            Value::Ratio(ratio) => words::percent(ratio),
            Value::Count(count) => words::number(count as f64, 0),
            Value::Quantity(quantity) => words::number(quantity, 1),
            Value::Date(date) => words::date(date),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Fact(FactId),
    Rows(RowFilter),
}

/// Which rows a figure rests on. A filter stays small however many rows it matches.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "of", rename_all = "snake_case")]
pub enum RowFilter {
    /// Open documents in any of these buckets, of one party if it is named.
    Open { side: Side, buckets: Vec<Bucket>, party: Option<String> },
    /// Documents issued on or after `since`, of one party if it is named.
    Issued { side: Side, since: Date, party: Option<String> },
    /// The latest actual months.
    Months { count: usize },
    /// Every bank account.
    Accounts,
    /// The stock items that count towards one of the inventory section's totals, such as `excess`.
    Stock { measure: String },
    /// The open bills whose discount has this decision, such as `take`.
    Discounts { decision: String },
    /// One stock item and its usage.
    Item { sku: String },
    /// The forecast's flows between two days, on one line if it is named.
    Flows { line: Option<Line>, from: Date, to: Date },
    /// The bank's lines, or those of the profit and loss, that an item of the schedule rests on.
    Schedule { item: crate::ScheduleId },
    /// The worklist of the lever with this key, if the report holds it in that form; one name's part, if given.
    Worklist { lever: String, name: Option<String> },
}

/// A line of the cash forecast.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Enum, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Line {
    OpenReceivables,
    FutureSales,
    OpenPayables,
    FuturePurchases,
    Scheduled,
}

impl Line {
    pub const ALL: [Line; 5] = [
        Line::OpenReceivables,
        Line::FutureSales,
        Line::OpenPayables,
        Line::FuturePurchases,
        Line::Scheduled,
    ];

    pub fn open(side: Side) -> Line {
        match side {
            Side::Receivable => Line::OpenReceivables,
            Side::Payable => Line::OpenPayables,
        }
    }

    pub fn future(side: Side) -> Line {
        match side {
            Side::Receivable => Line::FutureSales,
            Side::Payable => Line::FuturePurchases,
        }
    }

    /// Its name in the report.
    pub fn key(self) -> &'static str {
        match self {
            Line::OpenReceivables => "open_receivables",
            Line::FutureSales => "future_sales",
            Line::OpenPayables => "open_payables",
            Line::FuturePurchases => "future_purchases",
            Line::Scheduled => "scheduled",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Line::OpenReceivables => "Open receivables",
            Line::FutureSales => "Future sales",
            Line::OpenPayables => "Open payables",
            Line::FuturePurchases => "Future purchases",
            Line::Scheduled => "Scheduled items",
        }
    }
}

/// Facts by id, written as a list in the order of their ids.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "Vec<Fact>", into = "Vec<Fact>")]
pub struct Facts(BTreeMap<FactId, Fact>);

impl Facts {
    /// Replaces any fact of the same id.
    pub fn add(&mut self, fact: Fact) -> FactId {
        let id = fact.id.clone();
        self.0.insert(id.clone(), fact);
        id
    }

    pub fn get(&self, id: &str) -> Option<&Fact> {
        self.0.get(id)
    }

    /// Gives a fact a new value, if there is one of that id.
    pub fn restate(&mut self, id: &str, value: Value) {
        self.0.get_mut(id).into_iter().for_each(|fact| fact.value = value);
    }

    /// It no longer rests on the facts whose ids start with `prefix`.
    pub fn forget_inputs(&mut self, id: &str, prefix: &str) {
        if let Some(fact) = self.0.get_mut(id) {
            fact.sources
                .retain(|it| !matches!(it, Source::Fact(input) if input.as_str().starts_with(prefix)));
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Fact> {
        self.0.values()
    }
}

impl Extend<Fact> for Facts {
    fn extend<I: IntoIterator<Item = Fact>>(&mut self, facts: I) {
        self.0.extend(facts.into_iter().map(|fact| (fact.id.clone(), fact)));
    }
}

impl From<Vec<Fact>> for Facts {
    fn from(list: Vec<Fact>) -> Facts {
        let mut facts = Facts::default();
        facts.extend(list);
        facts
    }
}

impl From<Facts> for Vec<Fact> {
    fn from(facts: Facts) -> Vec<Fact> {
        facts.0.into_values().collect()
    }
}
