//! The company's own calendar of payment runs and tax returns.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::Month;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RunDay {
    #[serde(alias = "Monday")]
    Monday,
    #[serde(alias = "Tuesday")]
    Tuesday,
    #[serde(alias = "Wednesday")]
    Wednesday,
    #[serde(alias = "Thursday")]
    Thursday,
    #[serde(alias = "Friday")]
    Friday,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WeekEnd {
    #[serde(alias = "Monday")]
    Monday,
    #[serde(alias = "Tuesday")]
    Tuesday,
    #[serde(alias = "Wednesday")]
    Wednesday,
    #[serde(alias = "Thursday")]
    Thursday,
    #[serde(alias = "Friday")]
    Friday,
    #[serde(alias = "Saturday")]
    Saturday,
    #[serde(alias = "Sunday")]
    Sunday,
}

/// When the tax in sales, less that in purchases, is paid over.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TaxCalendar {
    pub period: TaxPeriod,
    /// From a period's last day to its payment.
    pub days_to_pay: u16,
    /// The number of any month in which a period ends.
    #[serde(default = "december")]
    pub ends_in_month: u8,
    /// By the return for the last period that has ended. Negative for a refund.
    pub owed: Option<Decimal>,
}

fn december() -> u8 {
    12
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TaxPeriod {
    Monthly,
    Quarterly,
    Yearly,
}

impl TaxCalendar {
    pub fn months(&self) -> i32 {
        match self.period {
            TaxPeriod::Monthly => 1,
            TaxPeriod::Quarterly => 3,
            TaxPeriod::Yearly => 12,
        }
    }

    pub fn ends_in(&self, month: Month) -> bool {
        (month.number() - i32::from(self.ends_in_month)) % self.months() == 0
    }
}
