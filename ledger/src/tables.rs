//! The small tables: monthly figures, bank accounts, the schedule, orders and exchange rates.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::names::id;
use crate::{Category, Currency, Date, Money, Month, Origin, Side, Terms};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MonthFigures {
    pub month: Month,
    pub kind: MonthKind,
    /// Net of tax, as are `cogs` and `purchases`.
    pub revenue: Money,
    pub cogs: Money,
    pub purchases: Option<Money>,
    pub entities: Vec<EntityMonth>,
    /// Its figures are the sum of its entities', and so include their sales to each other.
    pub is_summed: bool,
    pub origin: Origin,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EntityMonth {
    pub entity: String,
    pub revenue: Money,
    pub cogs: Money,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MonthKind {
    Actual,
    Plan,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Account {
    pub name: String,
    pub balance: Money,
    pub minimum: Option<Money>,
    /// The balance and the minimum in the account's own currency.
    pub held: Money,
    pub held_minimum: Option<Money>,
    /// Not free to spend, so not part of opening cash.
    pub restricted: bool,
    /// The currency it is held in. `balance` and `minimum` are already in the company's.
    pub currency: Currency,
    pub bank: Option<String>,
    pub entity: Option<String>,
    pub iban: Option<String>,
    pub bic: Option<String>,
    pub origin: Origin,
}

/// Cash that moves on known dates outside the ledgers: payroll, tax, rent, debt service.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ScheduledItem {
    pub name: String,
    /// In is positive.
    pub amount: Money,
    pub first: Date,
    pub repeat: Option<Repeat>,
    pub until: Option<Date>,
    /// As the user wrote it, in lower case.
    pub category: Option<String>,
    pub account: Option<String>,
    /// Its account is restricted, so it moves none of the forecast's cash.
    pub restricted: bool,
    /// The roadmap may propose to pay it later.
    #[serde(default)]
    pub movable: bool,
    pub currency: Currency,
    pub origin: Origin,
}

impl ScheduledItem {
    pub fn category(&self) -> Category {
        Category::of(self.category.as_deref())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Repeat {
    Weekly,
    Fortnightly,
    Semimonthly,
    Monthly,
    Quarterly,
    Yearly,
}

id!(
    /// A place in [`Books::orders`](crate::Books::orders).
    OrderId
);

/// A sales or purchase order that is not yet invoiced.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Order {
    pub side: Side,
    pub number: String,
    pub party: String,
    /// The stock item that it is for, if it names one.
    pub sku: Option<String>,
    /// When it is expected to be invoiced.
    pub date: Date,
    /// Net of tax.
    pub open: Money,
    pub terms: Option<Terms>,
    pub currency: Currency,
    pub entity: Option<String>,
    pub origin: Origin,
}

/// A rate that is older than this, counted to the books' date, is stale.
pub const FRESH_RATE_DAYS: i32 = 10;

/// The published rate of interest to which the cost of capital is tied.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BenchmarkRate {
    pub series: String,
    pub date: Date,
    /// Yearly, as a fraction. It may be negative.
    pub rate: Decimal,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rate {
    pub date: Date,
    pub currency: Currency,
    /// Company currency for one unit of `currency`.
    pub rate: Decimal,
    pub origin: Origin,
}
