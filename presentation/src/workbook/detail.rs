//! The sheets of receipts and payments: a row for each invoice, order or item, which the forecast adds up.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use wco_ledger::{Money, Side, words};
use wco_report::{ExpectedFlows, Report, RowName};

use super::Reader;
use super::grid::{Cell, Grid, Look, letter};

/// Of each heading. The rest are one row.
const MOST_ROWS: usize = 10_000;
const FIRST_WEEK_COLUMN: usize = 5;

pub struct Detail {
    pub grid: Grid,
    name: &'static str,
    rows: [u32; 2],
    weeks: usize,
    /// By the forecast's rows, in order.
    pub totals: Vec<(RowName, Vec<Money>)>,
}

impl Detail {
    pub fn new(report: &Report, flows: &[ExpectedFlows], side: Side, reader: Reader) -> Detail {
        let name = match side {
            Side::Receivable => "Receipts",
            Side::Payable => "Payments",
        };
        let count = report.forecast.weeks.len();
        let widths = [&[19.0, 32.0, 14.0, 10.5, 14.0][..], &vec![13.5; count], &[15.0, 24.0, 40.0]].concat();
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
        let mut by_heading = BTreeMap::<_, Vec<_>>::new();
        let listed = flows
            .iter()
            .filter(|it| !it.flows.is_empty() || it.origin.as_ref().is_some_and(|it| it.due.is_some()));
        for (heading, it) in listed.map(|it| (it.row(), it)).filter(|it| it.0.part.side() == side) {
            by_heading.entry(heading).or_default().push((it, by_week(report, [it])));
        }
        for (heading, mut rows) in by_heading {
            rows.sort_by_cached_key(|(_, weeks)| Reverse(weeks.iter().copied().sum::<Money>().abs()));
            totals.push((heading.clone(), by_week(report, rows.iter().map(|it| it.0))));
            let rest = rows.split_off(rows.len().min(MOST_ROWS));
            rows.iter().for_each(|(it, weeks)| write(&mut grid, &heading, it, weeks, reader));
            if let Some(&(any, _)) = rest.first() {
                let all = ExpectedFlows {
                    name: words::count(rest.len(), "smaller row"),
                    origin: None,
                    basis: String::new(),
                    ..any.clone()
                };
                write(&mut grid, &heading, &all, &by_week(report, rest.iter().map(|it| it.0)), reader);
            }
        }
        // An empty row inside the sums, where a reader can insert more.
        grid.gap();
        let rows = [first, grid.next() - 1];
        let detail = Detail { grid, name, rows, weeks: count, totals };
        detail.with_total()
    }

    fn with_total(mut self) -> Detail {
        let [first, last] = self.rows;
        let in_week = |week: usize| self.totals.iter().map(|it| it.1[week]).sum::<Money>();
        let values = (0..self.weeks).map(in_week).chain([(0..self.weeks).map(in_week).sum()]);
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

    /// A formula for the rows under the heading in column A of `row`. SUMIF would read a category as a pattern.
    pub fn sum(&self, row: u32, week: usize) -> String {
        let (name, [first, last], column) = (self.name, self.rows, letter(FIRST_WEEK_COLUMN + week));
        format!("SUMPRODUCT(--({name}!$A${first}:$A${last}=$A{row}),{name}!{column}${first}:{column}${last})")
    }

    /// The address of its grand total.
    pub fn total(&self) -> String {
        format!("{}!{}{}", self.name, letter(FIRST_WEEK_COLUMN + self.weeks), self.rows[1] + 1)
    }
}

fn by_week<'a>(report: &Report, all: impl IntoIterator<Item = &'a ExpectedFlows>) -> Vec<Money> {
    let mut weeks = vec![Money::ZERO; report.forecast.weeks.len()];
    for &(date, amount) in all.into_iter().flat_map(|it| &it.flows) {
        report.forecast.week_of(date).into_iter().for_each(|week| weeks[week] += amount);
    }
    weeks
}

fn write(grid: &mut Grid, heading: &RowName, flows: &ExpectedFlows, weeks: &[Money], reader: Reader) {
    let (origin, row) = (flows.origin.as_ref(), grid.next());
    let known = [
        heading.label.as_str().into(),
        flows.name.as_str().into(),
        origin.and_then(|it| it.number.as_deref()).map_or(Cell::Blank, Cell::from),
        origin.and_then(|it| it.due).map_or(Cell::Blank, Cell::Day),
        origin.and_then(|it| it.open).map_or(Cell::Blank, Cell::Amount),
    ];
    let range = format!(
        "SUM({}{row}:{}{row})",
        letter(FIRST_WEEK_COLUMN),
        letter(FIRST_WEEK_COLUMN + weeks.len() - 1)
    );
    let source = origin.map_or(Cell::Blank, |it| Cell::Text(format!(" {} line {}", it.file, it.line)));
    let private = [source, flows.basis.as_str().into()].into_iter().filter(|_| reader == Reader::Internal);
    let amounts = weeks.iter().map(|&it| if it.is_zero() { Cell::Blank } else { Cell::Input(it) });
    grid.row(
        Look::Plain,
        known
            .into_iter()
            .chain(amounts)
            .chain([Cell::Sum(range, weeks.iter().copied().sum())])
            .chain(private),
    );
}
