//! A profit and loss, line by line.

use serde::{Deserialize, Serialize};

use crate::{Money, Month, Origin};

/// One finished month, in the company's currency.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProfitMonth {
    pub month: Month,
    /// In the file's order, with no subtotal and none that is zero. They add up to the month's net income.
    pub lines: Vec<ProfitLine>,
    /// False if the file states a net income that its lines do not come to.
    pub is_reconciled: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProfitLine {
    pub section: ProfitSection,
    /// The headings above it, the outermost first, such as `Expenses` and `Payroll`.
    pub headings: Vec<String>,
    pub name: String,
    /// Income is positive in a section of income, and a cost in a section of costs.
    pub amount: Money,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProfitSection {
    Revenue,
    CostOfSales,
    OperatingExpenses,
    OtherIncome,
    OtherExpenses,
    IncomeTax,
}

impl ProfitSection {
    pub fn is_income(self) -> bool {
        matches!(self, ProfitSection::Revenue | ProfitSection::OtherIncome)
    }
}

impl ProfitMonth {
    pub fn total(&self, section: ProfitSection) -> Money {
        self.lines.iter().filter(|line| line.section == section).map(|line| line.amount).sum()
    }

    pub fn net_income(&self) -> Money {
        self.lines.iter().map(|line| if line.section.is_income() { line.amount } else { -line.amount }).sum()
    }
}
