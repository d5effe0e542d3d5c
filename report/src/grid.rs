//! The forecast's rows, by the company's own categories.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_ledger::{Category, Date, Line, Money, Side, words};

use crate::{ExpectedFlows, Forecast};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum GridPart {
    Receipts,
    Operating,
    /// Capital spending, tax and debt.
    Other,
}

/// They sort as the grid shows them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct RowName {
    pub part: GridPart,
    pub rank: u8,
    pub label: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GridRow {
    #[serde(flatten)]
    pub name: RowName,
    /// One for each of the forecast's past weeks, and one for each of its weeks. In is positive.
    pub actuals: Vec<Money>,
    pub weeks: Vec<Money>,
}

/// One that the bank's statements cover.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PastWeek {
    pub start: Date,
    pub end: Date,
    /// None unless they cover every account from then to the books' date.
    pub closing_cash: Option<Money>,
}

impl GridPart {
    pub const ALL: [GridPart; 3] = [GridPart::Receipts, GridPart::Operating, GridPart::Other];

    pub fn label(self) -> &'static str {
        match self {
            GridPart::Receipts => "Receipts",
            GridPart::Operating => "Operating payments",
            GridPart::Other => "Other payments",
        }
    }

    pub fn key(self) -> &'static str {
        match self {
            GridPart::Receipts => "receipts",
            GridPart::Operating => "operating",
            GridPart::Other => "other",
        }
    }

    pub fn side(self) -> Side {
        if self == GridPart::Receipts { Side::Receivable } else { Side::Payable }
    }
}

impl RowName {
    pub fn new(part: GridPart, rank: u8, label: &str) -> RowName {
        RowName { part, rank, label: label.to_owned() }
    }

    fn of_line(line: Line) -> RowName {
        let is_receipt = matches!(line, Line::OpenReceivables | Line::FutureSales);
        RowName::new(if is_receipt { GridPart::Receipts } else { GridPart::Operating }, 0, line.label())
    }

    pub fn of_documents(side: Side) -> RowName {
        match side {
            Side::Receivable => RowName::new(GridPart::Receipts, 0, "Open receivables"),
            Side::Payable => RowName::new(GridPart::Operating, 0, "Open payables"),
        }
    }

    pub fn of_category(text: Option<&str>, is_receipt: bool) -> RowName {
        let category = Category::of(text);
        let part = match category {
            Category::CapitalSpending
            | Category::Tax
            | Category::DebtService
            | Category::FacilityInterest => GridPart::Other,
            Category::Fx | Category::Other if is_receipt => GridPart::Receipts,
            Category::Payroll | Category::Fx | Category::Other => GridPart::Operating,
        };
        match text.filter(|it| *it != Category::Other.text()) {
            Some(text) => RowName::new(
                part,
                if category == Category::Payroll { 3 } else { 4 },
                &words::capitalised(text),
            ),
            None => RowName::new(part, 5, if is_receipt { "Other receipts" } else { "Other operating" }),
        }
    }
}

impl ExpectedFlows {
    pub fn row(&self) -> RowName {
        match (self.line, self.origin.is_some()) {
            (Line::OpenReceivables, _) => RowName::of_documents(Side::Receivable),
            (Line::FutureSales, true) => RowName::new(GridPart::Receipts, 1, "Sales orders"),
            (Line::FutureSales, false) => RowName::new(GridPart::Receipts, 2, "Estimated sales"),
            (Line::OpenPayables, _) => RowName::of_documents(Side::Payable),
            (Line::FuturePurchases, true) => RowName::new(GridPart::Operating, 1, "Purchase orders"),
            (Line::FuturePurchases, false) => RowName::new(GridPart::Operating, 2, "Estimated purchases"),
            (Line::Scheduled, _) => RowName::of_category(
                self.category.as_deref(),
                self.flows.first().is_some_and(|it| it.1.is_positive()),
            ),
        }
    }

    /// From the first day to the last.
    pub fn between(&self, from: Date, to: Date) -> Money {
        self.flows.iter().filter(|(date, _)| (from..=to).contains(date)).map(|&(_, amount)| amount).sum()
    }
}

impl Forecast {
    /// Counted from 0.
    pub fn week_of(&self, date: Date) -> Option<usize> {
        Some(self.weeks.partition_point(|week| week.end < date)).filter(|&at| at < self.weeks.len())
    }

    /// Each week's part of a list that has an amount for each day.
    pub fn by_week<'a, T>(&'a self, mut days: &'a [T]) -> impl Iterator<Item = &'a [T]> {
        self.weeks.iter().map_while(move |week| days.split_off(..week.days().unsigned_abs() as usize))
    }

    /// The weeks, from 1, in which a day closes under `minimum`.
    pub fn weeks_under(&self, minimum: Money, daily_cash: &[Money]) -> Vec<usize> {
        let weeks = self.by_week(daily_cash).zip(1..);
        weeks.filter(|(days, _)| days.iter().any(|&cash| cash < minimum)).map(|(_, week)| week).collect()
    }

    pub fn row_of(&self, flows: &ExpectedFlows) -> RowName {
        if self.rows.is_empty() { RowName::of_line(flows.line) } else { flows.row() }
    }

    /// Its rows by category. A run of 0.1.0 kept only its five lines.
    pub fn grid(&self) -> Vec<GridRow> {
        if !self.rows.is_empty() {
            return self.rows.clone();
        }
        let row = |line: Line| {
            let weeks =
                self.weeks.iter().map(|week| week.lines.get(&line).copied().unwrap_or_default()).collect();
            GridRow { name: RowName::of_line(line), actuals: Vec::new(), weeks }
        };
        Line::ALL.into_iter().map(row).filter(|row| row.weeks.iter().any(|it| !it.is_zero())).collect()
    }
}
