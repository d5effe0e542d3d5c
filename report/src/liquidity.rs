//! Cash and the revolver together, week by week, and the covenants on them.

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_ledger::{Currency, Date, InventoryKind, Money, words};

/// The base case with draws and repayments added, and the interest that they change. It takes no roadmap step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Liquidity {
    /// None if there are covenants but no facility.
    pub terms: Option<FacilityTerms>,
    /// The books' date, and then each week's end.
    pub weeks: Vec<LiquidityWeek>,
    pub covenants: Vec<CovenantTest>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FacilityTerms {
    pub limit: Money,
    pub drawn: Money,
    #[schemars(with = "String")]
    pub receivables_advance: Decimal,
    #[schemars(with = "String")]
    pub inventory_advance: Decimal,
    /// Yearly, on a year of 360 days.
    #[schemars(with = "String")]
    pub interest_rate: Decimal,
    /// The part of the balance whose interest the forecast already pays.
    pub scheduled_balance: Money,
    /// Interest for the month so far.
    pub accrued: Money,
    /// All spare cash repays it, and not only new draws.
    pub sweep: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LiquidityWeek {
    pub end: Date,
    pub certificate: Option<Certificate>,
    /// Paid in the week, so negative.
    pub interest: Money,
    pub accrued: Money,
    /// Negative for a repayment.
    pub draw: Money,
    pub drawn: Money,
    pub cash: Money,
    pub lowest_cash: Money,
    /// Negative if more is drawn than the base allows.
    pub availability: Money,
    /// Closing cash and availability.
    pub liquidity: Money,
}

/// A borrowing base. `eligible` is `receivables` less the six amounts between them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Certificate {
    /// Before credits.
    pub receivables: Money,
    pub too_old: Money,
    /// Owed by the group's own entities or, in a scenario, by a customer in default.
    pub barred: Money,
    pub cross_aged: Money,
    pub credits: Money,
    pub contra: Money,
    pub concentration: Money,
    pub eligible: Money,
    pub stock: Money,
    #[serde(default)]
    pub reserves: Money,
    pub borrowing_base: Money,
}

/// What the lender counts of one kind of inventory: (`value` − `ineligible`) × `rate` = `advance`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct InventoryAdvance {
    pub kind: Option<InventoryKind>,
    pub value: Money,
    /// Dead items.
    pub ineligible: Money,
    #[schemars(with = "String")]
    pub rate: Decimal,
    pub advance: Money,
}

impl Liquidity {
    /// The most that is drawn on top of today's balance.
    pub fn most_drawn(&self) -> Money {
        let today = self.terms.map_or(Money::ZERO, |it| it.drawn);
        self.weeks.iter().map(|it| it.drawn - today).fold(Money::ZERO, Money::max)
    }
}

impl Certificate {
    /// In the order in which they are taken off.
    pub fn ineligible(&self) -> [(&'static str, Money); 6] {
        [
            ("Over the age limit", self.too_old),
            ("Intercompany or in default", self.barred),
            ("Cross-aged", self.cross_aged),
            ("Credits", self.credits),
            ("Contra", self.contra),
            ("Concentration", self.concentration),
        ]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Covenant {
    MinimumLiquidity,
    Leverage,
    FixedChargeCover,
}

impl Covenant {
    pub fn label(self) -> &'static str {
        match self {
            Covenant::MinimumLiquidity => "Minimum liquidity",
            Covenant::Leverage => "Leverage",
            Covenant::FixedChargeCover => "Fixed-charge cover",
        }
    }

    /// What a breach's size is an amount of.
    pub fn measure(self) -> &'static str {
        match self {
            Covenant::MinimumLiquidity => "liquidity",
            Covenant::Leverage => "debt",
            Covenant::FixedChargeCover => "EBITDA",
        }
    }

    pub fn show(self, value: Decimal, currency: Currency) -> String {
        match self {
            Covenant::MinimumLiquidity => words::money(currency.round(value), currency),
            _ => format!("{value:.2}×"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CovenantTest {
    pub covenant: Covenant,
    #[schemars(with = "String")]
    pub limit: Decimal,
    /// For each of the weeks. None for a ratio with nothing above zero to divide by.
    #[schemars(with = "Vec<Option<String>>")]
    pub values: Vec<Option<Decimal>>,
    /// In the tightest week. Negative in a breach.
    pub headroom: Money,
    /// The first.
    pub breach: Option<Breach>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Breach {
    /// 0 is the books' date.
    pub week: usize,
    pub end: Date,
    /// The liquidity or EBITDA that is missing, or the debt that is too much.
    pub size: Money,
}

impl CovenantTest {
    pub fn words(&self, currency: Currency) -> String {
        let (name, measure) = (self.covenant.label(), self.covenant.measure());
        let limit = self.covenant.show(self.limit, currency);
        let Some(Breach { week, end, size }) = self.breach else {
            return format!(
                "{name} of {limit} holds, with {} of {measure} to spare.",
                words::money(self.headroom, currency)
            );
        };
        let when = if week == 0 {
            "already".to_owned()
        } else {
            format!("in week {week}, ending {}", words::day_and_month(end))
        };
        format!("{name} of {limit} is breached {when}, by {} of {measure}.", words::money(size, currency))
    }
}
