//! The first sheet, in the order that lenders expect. Column B is today, then come the weeks and their total.

use enum_map::EnumMap;
use wco_ledger::{Money, Side};
use wco_report::{GridPart, Liquidity, LiquidityWeek, Report};

use super::base::CEILING_ROW;
use super::detail::Detail;
use super::grid::{Cell, Grid, Look, letter};

/// A row's number, and its value in each week.
type Written = (u32, Vec<Money>);

pub fn sheet(report: &Report, details: &EnumMap<Side, Detail>) -> Grid {
    let count = report.forecast.weeks.len();
    let widths = [&[31.0][..], &vec![11.5; count + 1], &[12.5]].concat();
    let mut grid = Grid::new("Forecast", "13-week cash forecast", report, &widths).in_whole_units();
    let numbers = (1..=count).map(|week| Cell::Head(format!("Week {week}")));
    grid.row(
        Look::Heads,
        [Cell::Blank, Cell::Head("Today".into())]
            .into_iter()
            .chain(numbers)
            .chain([Cell::Head("Total".into())]),
    );
    let ends = report.forecast.weeks.iter().map(|it| Cell::Day(it.end));
    grid.row(
        Look::Heads,
        ["Ending".into(), Cell::Day(report.as_of)].into_iter().chain(ends).chain([Cell::Blank]),
    );
    grid.freeze(1);
    let block = |grid: &mut Grid, part: GridPart| -> Vec<Written> {
        grid.text(Look::Group, part.label());
        let detail = &details[part.side()];
        let rows = detail.totals.iter().filter(|it| it.0.part == part);
        rows.map(|(name, values)| heading(grid, &name.label, values, detail)).collect()
    };
    let rows = block(&mut grid, GridPart::Receipts);
    let receipts = total(&mut grid, "Total receipts", &rows);
    let rows = block(&mut grid, GridPart::Operating);
    let payments = total(&mut grid, "Total operating payments", &rows);
    let operating = total(&mut grid, "Operating cash flow", &[receipts, payments]);
    let rows = block(&mut grid, GridPart::Other);
    let net = total(&mut grid, "Net cash flow", &[&[operating], &rows[..]].concat());
    let closing = cash(&mut grid, report, net.0);
    if let Some((liquidity, closing)) = report.liquidity.as_ref().filter(|it| it.terms.is_some()).zip(closing)
    {
        revolver(&mut grid, liquidity, net.0, closing);
    }
    covenants(&mut grid, report);
    checks(&mut grid, report, details, &net, closing);
    grid
}

fn checks(
    grid: &mut Grid,
    report: &Report,
    details: &EnumMap<Side, Detail>,
    net: &Written,
    closing: Option<u32>,
) {
    let [end, sum] = [grid.weeks + 1, grid.weeks + 2].map(letter);
    grid.text(Look::Group, "Checks");
    let checked =
        report.forecast.checked_against.map(|it| format!("The costs are checked against {}.", it.words()));
    checked.into_iter().chain(report.forecast.caveat(report.currency)).for_each(|text| grid.paragraph(&text));
    let flow: Money = net.1.iter().copied().sum();
    let [sheet_in, sheet_out] = Side::BOTH.map(|side| details[side].total());
    grid.row(
        Look::Plain,
        [
            "Net flow is the sum of its rows".into(),
            Cell::Check(format!("{sum}{}-{sheet_in}-{sheet_out}", net.0), Money::ZERO),
        ],
    );
    if let (Some(row), Some(opening), Some(last)) =
        (closing, report.forecast.opening_cash, report.forecast.daily_cash.last())
    {
        grid.row(
            Look::Plain,
            [
                "Opening + net flow is closing".into(),
                Cell::Check(format!("B{row}+{sum}{}-{end}{row}", net.0), opening + flow - *last),
            ],
        );
        grid.row(
            Look::Plain,
            [
                "Closing cash is as issued".into(),
                Cell::Check(format!("{end}{row}-ClosingAsIssued"), opening + flow - *last),
            ],
        );
    }
    grid.text(Look::Note, "The base case takes no early-payment discount and no roadmap step. Figures in blue, on the other sheets, may be changed.");
}

/// `cell` gets the week, its column and the one before.
fn weekly(
    grid: &mut Grid,
    look: Look,
    label: &str,
    today: Cell,
    has_total: bool,
    cell: impl Fn(usize, &str, &str) -> Cell,
) -> Written {
    let row = grid.next();
    let cells: Vec<_> =
        (0..grid.weeks).map(|week| cell(week, &letter(week + 2), &letter(week + 1))).collect();
    let value =
        |it: &Cell| if let Cell::Sum(_, value) | Cell::Input(value) = it { *value } else { Money::ZERO };
    let values: Vec<_> = cells.iter().map(value).collect();
    let total = if has_total {
        Cell::Sum(format!("SUM(C{row}:{}{row})", letter(grid.weeks + 1)), values.iter().copied().sum())
    } else {
        Cell::Blank
    };
    (grid.row(look, [label.into(), today].into_iter().chain(cells).chain([total])), values)
}

fn heading(grid: &mut Grid, label: &str, values: &[Money], detail: &Detail) -> Written {
    let row = grid.next();
    weekly(grid, Look::Plain, label, Cell::Blank, true, |week, _, _| {
        Cell::Sum(detail.sum(row, week), values[week])
    })
}

fn total(grid: &mut Grid, label: &str, parts: &[Written]) -> Written {
    weekly(grid, Look::Total, label, Cell::Blank, true, |week, own, _| {
        let cells: Vec<_> = parts.iter().map(|(row, _)| format!("{own}{row}")).collect();
        Cell::Sum(
            if cells.is_empty() { "0".to_owned() } else { cells.join("+") },
            parts.iter().map(|it| it.1[week]).sum(),
        )
    })
}

/// Gives the row of closing cash. The next holds how far each week's lowest day is under its close.
fn cash(grid: &mut Grid, report: &Report, net: u32) -> Option<u32> {
    let (opening, weeks) = (report.forecast.opening_cash?, &report.forecast.weeks);
    let closing = |week: usize| weeks.get(week).and_then(|it| it.closing_cash).unwrap_or_default();
    grid.text(Look::Group, if report.facility.is_some() { "Cash, before any draw" } else { "Cash" });
    let row = grid.next() + 1;
    weekly(grid, Look::Plain, "Opening cash", Cell::Blank, false, |week, _, before| {
        Cell::Sum(format!("{before}{row}"), week.checked_sub(1).map_or(opening, closing))
    });
    weekly(
        grid,
        Look::Total,
        "Closing cash",
        Cell::Sum("OpeningCash".into(), opening),
        false,
        |week, own, _| Cell::Sum(format!("{own}{}+{own}{net}", row - 1), closing(week)),
    );
    let lowest = |week: usize| weeks.get(week).and_then(|it| it.lowest_cash).unwrap_or_default();
    weekly(grid, Look::Plain, "Intra-week low, less the close", Cell::Blank, false, |week, _, _| {
        Cell::Input(lowest(week) - closing(week))
    });
    weekly(grid, Look::Plain, "Headroom at the low", Cell::Blank, false, |week, own, _| {
        Cell::Sum(
            format!("{own}{row}+{own}{}-MinimumCash", row + 1),
            lowest(week) - report.forecast.minimum_cash,
        )
    });
    Some(row)
}

fn revolver(grid: &mut Grid, liquidity: &Liquidity, net: u32, closing: u32) {
    grid.text(Look::Group, "Revolver");
    let [interest, draw, cash, drawn, available, _, accrued] =
        std::array::from_fn(|at| grid.next() + at as u32);
    let (dip, ceiling) = (closing + 1, |column: &str| format!("'Borrowing base'!{column}{CEILING_ROW}"));
    let mut row = |look,
                   label,
                   today: Option<String>,
                   value: fn(&LiquidityWeek) -> Money,
                   formula: &dyn Fn(usize, &str, &str) -> String| {
        let at = |week: usize| liquidity.weeks.get(week).map_or(Money::ZERO, value);
        let (has_total, today) = (today.is_none(), today.map_or(Cell::Blank, |it| Cell::Sum(it, at(0))));
        weekly(grid, look, label, today, has_total, |week, own, before| {
            Cell::Sum(formula(week, own, before), at(week + 1))
        });
    };
    row(Look::Plain, "Interest on draws and repayments", None, |it| it.interest, &|_, own, before| {
        format!(
            "IF(DAY({own}$4)<={own}$4-{before}$4,-{before}{accrued}-ROUND(({before}{drawn}-ScheduledBalance)*InterestRate*({own}$4-{before}$4-DAY({own}$4))/360,Decimals),0)"
        )
    });
    row(Look::Plain, "Draw or (repayment)", None, |it| it.draw, &|_, own, before| {
        let (need, ceiling) =
            (format!("MinimumCash-({before}{cash}+{own}{net}+{own}{interest}+{own}{dip})"), ceiling(own));
        format!(
            "MAX(MIN({need},MAX({ceiling}-{before}{drawn},0)),-MAX({before}{drawn}-IF(Sweep=1,0,MIN(Drawn,{ceiling})),0))"
        )
    });
    row(
        Look::Total,
        "Closing cash, after the facility",
        Some("OpeningCash".into()),
        |it| it.cash,
        &|_, own, before| format!("{before}{cash}+{own}{net}+{own}{interest}+{own}{draw}"),
    );
    row(Look::Plain, "Drawn", Some("Drawn".into()), |it| it.drawn, &|_, own, before| {
        format!("{before}{drawn}+{own}{draw}")
    });
    let availability = |_, own: &str, _: &str| format!("{}-{own}{drawn}", ceiling(own));
    row(Look::Plain, "Availability", Some(availability(0, "B", "")), |it| it.availability, &availability);
    let total = |_, own: &str, _: &str| format!("{own}{cash}+{own}{available}");
    row(Look::Total, "Total liquidity", Some(total(0, "B", "")), |it| it.liquidity, &total);
    row(
        Look::Note,
        "Interest accrued",
        Some("AccruedInterest".into()),
        |it| it.accrued,
        &|_, own, before| {
            format!(
                "IF(DAY({own}$4)<={own}$4-{before}$4,0,{before}{accrued})+ROUND(({own}{drawn}-ScheduledBalance)*InterestRate*MIN(DAY({own}$4),{own}$4-{before}$4)/360,Decimals)"
            )
        },
    );
}

fn covenants(grid: &mut Grid, report: &Report) {
    for (at, test) in report.liquidity.iter().flat_map(|it| &it.covenants).enumerate() {
        if at == 0 {
            grid.text(Look::Group, "Covenants, as issued");
        }
        grid.text(Look::Plain, &report.covenant_words(test));
    }
}
