//! The sheets of receipts and payments: a row for each invoice, order or item, which the forecast adds up.

use std::cmp::Reverse;

use wco_ledger::{Category, Line, Money, Side, words};
use wco_report::{ExpectedFlows, Report};

use super::Reader;
use super::grid::{Cell, Grid, Look, letter};

pub const WEEKS: usize = 13;
/// Of each heading. The rest are one row.
const MOST_ROWS: usize = 10_000;
const FIRST_WEEK_COLUMN: usize = 5;

/// A row of the forecast.
#[derive(Clone, Copy, PartialEq)]
pub enum Heading {
    Invoices,
    SalesOrders,
    Sales,
    OtherReceipts,
    Bills,
    PurchaseOrders,
    Purchases,
    Payroll,
    OtherPayments,
    Capital,
    Tax,
    Debt,
}

impl Heading {
    pub const RECEIPTS: [Heading; 4] =
        [Heading::Invoices, Heading::SalesOrders, Heading::Sales, Heading::OtherReceipts];
    pub const OPERATING: [Heading; 5] = [
        Heading::Bills,
        Heading::PurchaseOrders,
        Heading::Purchases,
        Heading::Payroll,
        Heading::OtherPayments,
    ];
    pub const BELOW: [Heading; 3] = [Heading::Capital, Heading::Tax, Heading::Debt];

    pub fn label(self) -> &'static str {
        match self {
            Heading::Invoices => "Open invoices",
            Heading::SalesOrders => "Sales orders",
            Heading::Sales => "Estimated sales",
            Heading::OtherReceipts => "Other receipts",
            Heading::Bills => "Open bills",
            Heading::PurchaseOrders => "Purchase orders",
            Heading::Purchases => "Estimated purchases",
            Heading::Payroll => "Payroll",
            Heading::OtherPayments => "Other operating",
            Heading::Capital => "Capital spending",
            Heading::Tax => "Tax",
            Heading::Debt => "Debt service",
        }
    }

    pub fn side(self) -> Side {
        if Heading::RECEIPTS.contains(&self) { Side::Receivable } else { Side::Payable }
    }

    fn of(flows: &ExpectedFlows) -> Heading {
        let is_receipt = flows.flows.first().is_some_and(|it| it.1.is_positive());
        match (flows.line, flows.origin.is_some()) {
            (Line::OpenReceivables, _) => Heading::Invoices,
            (Line::FutureSales, true) => Heading::SalesOrders,
            (Line::FutureSales, false) => Heading::Sales,
            (Line::OpenPayables, _) => Heading::Bills,
            (Line::FuturePurchases, true) => Heading::PurchaseOrders,
            (Line::FuturePurchases, false) => Heading::Purchases,
            (Line::Scheduled, _) => match flows.category() {
                Category::Payroll => Heading::Payroll,
                Category::CapitalSpending => Heading::Capital,
                Category::Tax => Heading::Tax,
                Category::DebtService | Category::FacilityInterest => Heading::Debt,
                Category::Fx | Category::Other if is_receipt => Heading::OtherReceipts,
                Category::Fx | Category::Other => Heading::OtherPayments,
            },
        }
    }
}

pub struct Detail {
    pub grid: Grid,
    name: &'static str,
    rows: [u32; 2],
    totals: Vec<(Heading, [Money; WEEKS])>,
}

impl Detail {
    pub fn new(report: &Report, flows: &[ExpectedFlows], side: Side, reader: Reader) -> Detail {
        let name = match side {
            Side::Receivable => "Receipts",
            Side::Payable => "Payments",
        };
        let widths = [&[19.0, 32.0, 14.0, 10.5, 14.0][..], &[13.5; WEEKS], &[15.0, 24.0, 40.0]].concat();
        let mut grid = Grid::new(name, &format!("{} by week", name.to_lowercase()), report, &widths);
        let heads = [
            "Line".into(),
            "Name".into(),
            "Document".into(),
            Cell::Head("Due".into()),
            Cell::Head("Open".into()),
        ];
        let private =
            [" Source".into(), "Why then".into()].into_iter().filter(|_| reader == Reader::Internal);
        let weeks = report.forecast.weeks.iter().map(|it| Cell::Day(it.end));
        grid.row(
            Look::Heads,
            heads.into_iter().chain(weeks).chain([Cell::Head("13 weeks".into())]).chain(private),
        );
        grid.freeze(3);
        let (first, mut totals) = (grid.next(), Vec::new());
        for heading in [&Heading::RECEIPTS[..], &Heading::OPERATING, &Heading::BELOW]
            .concat()
            .into_iter()
            .filter(|it| it.side() == side)
        {
            let listed = flows.iter().filter(|it| {
                Heading::of(it) == heading
                    && (!it.flows.is_empty() || it.origin.as_ref().is_some_and(|it| it.due.is_some()))
            });
            let mut rows: Vec<_> = listed.map(|it| (it, by_week(report, [it]))).collect();
            rows.sort_by_cached_key(|(_, weeks)| Reverse(weeks.iter().copied().sum::<Money>().abs()));
            totals.push((heading, by_week(report, rows.iter().map(|it| it.0))));
            let rest = rows.split_off(rows.len().min(MOST_ROWS));
            rows.iter().for_each(|&(it, weeks)| write(&mut grid, heading, it, weeks, reader));
            if let Some(&(any, _)) = rest.first() {
                let all = ExpectedFlows {
                    name: words::count(rest.len(), "smaller row"),
                    origin: None,
                    basis: String::new(),
                    ..any.clone()
                };
                write(&mut grid, heading, &all, by_week(report, rest.iter().map(|it| it.0)), reader);
            }
        }
        // An empty row inside the sums, where a reader can insert more.
        grid.gap();
        let rows = [first, grid.next() - 1];
        let detail = Detail { grid, name, rows, totals };
        detail.with_total()
    }

    fn with_total(mut self) -> Detail {
        let [first, last] = self.rows;
        let in_week = |week: usize| self.totals.iter().map(|it| it.1[week]).sum::<Money>();
        let values = (0..WEEKS).map(in_week).chain([(0..WEEKS).map(in_week).sum()]);
        let sums = values
            .zip(FIRST_WEEK_COLUMN..)
            .map(|(value, at)| Cell::Sum(format!("SUM({0}{first}:{0}{last})", letter(at)), value));
        let cells: Vec<_> = ["Total".into()]
            .into_iter()
            .chain(vec![Cell::Blank; FIRST_WEEK_COLUMN - 1])
            .chain(sums)
            .collect();
        self.grid.row(Look::Total, cells);
        self
    }

    /// A formula for the rows under the heading in column A of `row`, and its value.
    pub fn sum(&self, heading: Heading, row: u32, week: usize) -> (String, Money) {
        let (name, [first, last], column) = (self.name, self.rows, letter(FIRST_WEEK_COLUMN + week));
        let value = self.totals.iter().find(|it| it.0 == heading).map_or(Money::ZERO, |it| it.1[week]);
        (format!("SUMIF({name}!$A${first}:$A${last},$A{row},{name}!{column}${first}:{column}${last})"), value)
    }

    /// The address of its grand total.
    pub fn total(&self) -> String {
        format!("{}!{}{}", self.name, letter(FIRST_WEEK_COLUMN + WEEKS), self.rows[1] + 1)
    }
}

fn by_week<'a>(report: &Report, all: impl IntoIterator<Item = &'a ExpectedFlows>) -> [Money; WEEKS] {
    let mut weeks = [Money::ZERO; WEEKS];
    for &(date, amount) in all.into_iter().flat_map(|it| &it.flows) {
        weeks.get_mut((date - report.as_of - 1) as usize / 7).into_iter().for_each(|week| *week += amount);
    }
    weeks
}

fn write(grid: &mut Grid, heading: Heading, flows: &ExpectedFlows, weeks: [Money; WEEKS], reader: Reader) {
    let (origin, row) = (flows.origin.as_ref(), grid.next());
    let known = [
        heading.label().into(),
        flows.name.as_str().into(),
        origin.and_then(|it| it.number.as_deref()).map_or(Cell::Blank, Cell::from),
        origin.and_then(|it| it.due).map_or(Cell::Blank, Cell::Day),
        origin.and_then(|it| it.open).map_or(Cell::Blank, Cell::Amount),
    ];
    let range =
        format!("SUM({}{row}:{}{row})", letter(FIRST_WEEK_COLUMN), letter(FIRST_WEEK_COLUMN + WEEKS - 1));
    let source = origin.map_or(Cell::Blank, |it| Cell::Text(format!(" {} line {}", it.file, it.line)));
    let private = [source, flows.basis.as_str().into()].into_iter().filter(|_| reader == Reader::Internal);
    let amounts = weeks.map(|it| if it.is_zero() { Cell::Blank } else { Cell::Input(it) });
    grid.row(
        Look::Plain,
        known.into_iter().chain(amounts).chain([Cell::Sum(range, weeks.into_iter().sum())]).chain(private),
    );
}
