//! A balance sheet: its balances of working capital, and its debt.

use rust_decimal::Decimal;
use wco_ledger::{BalanceSheet, Date, Debt, DebtKind, FileId, Finding, FindingCode, Id, Origin};
use wco_report::{Inspection, RowTally};

use super::grid::{Grid, Line};
use super::header::HEADER_ROWS;
use super::subtotals::{Role, Row, without_subtotals};
use super::words::{folded, holds};
use super::{Export, Report, money};
use crate::sheet::{DecimalMark, Style, Votes, cell, dates, numbers};
use crate::source::last_date;
use crate::text::shown;

const KIND: &str = "balance_sheet";
const MOST_ROWS: usize = 5_000;
const TITLES: [&str; 3] = ["balance sheet", "statement of financial position", "bilanz"];

/// Each list is of phrases, divided by commas.
const SCALES: &str = "thousands,millions,000,000s,TEUR";
const RECEIVABLES: &str =
    "accounts receivable,account receivable,trade receivables,trade debtors,debtors,receivables,a/r";
const PAYABLES: &str =
    "accounts payable,account payable,trade payables,trade creditors,creditors control,a/p";
const BARE_PAYABLES: [&str; 2] = ["payables", "creditors"];
const INVENTORY: &str =
    "inventory,inventories,stock,stocks,raw materials,work in progress,work in process,finished goods";
const CASH: &str = "cash,bank,bank accounts,checking,savings,current account";
/// No ledger or statement holds these.
const ASIDE: &str = "other,allowance,provision,reserve for,doubtful,obsolescence,tax,vat,loan,loans,note,notes,\
    employee,prepaid,undeposited,petty,deferred,accrued,investment,investments";
const DEBTS: [(DebtKind, &str); 5] = [
    (DebtKind::Overdraft, "overdraft,overdrafts"),
    (
        DebtKind::Revolver,
        "line of credit,lines of credit,credit line,revolver,revolving,invoice finance,factoring",
    ),
    (DebtKind::CreditCard, "credit card,credit cards"),
    (DebtKind::Lease, "lease,leases,hire purchase"),
    (DebtKind::Loan, "loan,loans,debt,borrowings,mortgage,notes payable,note payable,bonds"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Assets,
    CurrentLiabilities,
    LongTermLiabilities,
    Equity,
}

/// None if it is not one.
pub fn read(grid: &Grid, settings: Style) -> Option<Export> {
    let lines = Some(&grid.lines).filter(|lines| lines.len() <= MOST_ROWS)?;
    let start = lines.iter().take(HEADER_ROWS).position(is_account)?;
    let titles: Vec<_> = lines[..start].iter().flat_map(Line::filled).map(|(_, cell)| cell).collect();
    if !is_one(grid, &titles) {
        return None;
    }
    let mut votes = Votes::default();
    lines[start..]
        .iter()
        .flat_map(Line::filled)
        .filter(|(_, it)| is_figure(it))
        .for_each(|(_, it)| votes.number(it));
    let style = votes.style().or(settings);
    let mark = style.decimal_mark.or((grid.delimiter != Some(b';')).then_some(DecimalMark::Point));
    let column = Column::choose(lines, start, style);
    let rows: Vec<_> =
        lines.iter().enumerate().filter_map(|(at, line)| row(line, at >= start, &column, mark)).collect();
    let titled = titles.iter().find_map(|title| last_date(title, style.date_order));
    // The last of a report's months may be unfinished.
    let as_of = titled.filter(|day| column.date.is_none_or(|it| it.month() == day.month())).or(column.date);
    let accounts = without_subtotals(&rows, &|_| None);
    let sheet = BalanceSheet { as_of, ..balances(&accounts) };
    let details = accounts.iter().filter(|it| it.role == Role::Account).count().min(lines.len());
    let inspection = Inspection {
        sheet: grid.sheet.clone(),
        kind: KIND.to_owned(),
        layout: Some("a balance sheet".to_owned()),
        rows: details,
        balance: Some(sheet.total_debt()),
        as_of,
        tally: RowTally { details, structure: lines.len() - details, ..RowTally::default() },
        ..Inspection::default()
    };
    let mut export = Export { inspection, title: titles.join(" "), ..Export::default() };
    if titles.iter().any(|title| says(title, SCALES)) {
        let message =
            format!("Not used: {}, since its amounts are scaled. Export it in whole units.", grid.name());
        export.log.findings.push(Finding::warning(FindingCode::ScaledAmounts, message));
    } else {
        export.report = Some(Report::BalanceSheet(sheet));
    }
    Some(export)
}

fn is_one(grid: &Grid, titles: &[&str]) -> bool {
    let is_titled = |text: &str| TITLES.iter().any(|title| holds(text, title));
    let has_label = |starts: &[&str]| {
        let is_it = |label: String| starts.iter().any(|start| label.starts_with(start));
        grid.lines.iter().any(|line| line.filled().take(2).any(|(_, cell)| is_it(folded(cell))))
    };
    let has_both_sides = || {
        has_label(&["totalassets", "totalforassets", "totalcurrentassets", "netassets"])
            && has_label(&[
                "totalliabilities",
                "totalforliabilities",
                "totalcurrentliabilities",
                "totalequity",
            ])
    };
    // A ledger may be named for the balance sheet that it supports, but it has a date in each row.
    let is_dated =
        |line: &&Line| line.filled().any(|(_, cell)| !is_figure(cell) && dates::read(cell).is_some());
    let is_claimed = titles.iter().any(|it| is_titled(it)) || is_titled(&grid.name()) || has_both_sides();
    is_claimed && grid.lines.iter().filter(|it| is_account(it)).filter(is_dated).count() < 2
}

fn is_figure(cell: &str) -> bool {
    numbers::read(cell)
        .is_some_and(|it| it.value(DecimalMark::Point).or(it.value(DecimalMark::Comma)).is_some())
}

/// A label with an amount after it. A year heads a column.
fn is_account(line: &Line) -> bool {
    let is_year = |cell: &str| cell.parse().is_ok_and(|year: u16| (1990..2100).contains(&year));
    label(line).is_some_and(|(at, _)| {
        line.filled().any(|(place, cell)| place > at && is_figure(cell) && !is_year(cell))
    })
}

fn label(line: &Line) -> Option<(usize, &str)> {
    let is_text = |(_, cell): &(usize, &str)| cell.contains(char::is_alphabetic) && !is_figure(cell);
    line.filled().skip_while(|it| !is_text(it)).take_while(is_text).last()
}

/// Where the amounts are.
#[derive(Default)]
struct Column {
    /// None if each row has one amount, wherever its indent puts it.
    place: Option<usize>,
    date: Option<Date>,
}

impl Column {
    /// The latest date's, or else the total's, or else the first with a heading.
    fn choose(lines: &[Line], start: usize, style: Style) -> Column {
        let has_amounts = |place: usize| {
            lines[start..]
                .iter()
                .any(|line| is_figure(line.cell(place)) && label(line).is_some_and(|(at, _)| at < place))
        };
        let headings: Vec<_> =
            lines[..start].iter().flat_map(Line::filled).filter(|(place, _)| has_amounts(*place)).collect();
        let date =
            |cell: &str| last_date(cell, style.date_order).or(dates::month(cell).map(|it| it.last_day()));
        let dated =
            headings.iter().filter_map(|(place, cell)| Some((date(cell)?, std::cmp::Reverse(*place)))).max();
        if let Some((date, std::cmp::Reverse(place))) = dated {
            return Column { place: Some(place), date: Some(date) };
        }
        let total = headings.iter().find(|(_, cell)| folded(cell) == "total");
        let year = headings.iter().filter(|(_, cell)| is_figure(cell)).max_by_key(|(_, cell)| *cell);
        let first = headings.iter().find(|(_, cell)| {
            cell.contains(char::is_alphabetic) && !holds(cell, "note") && !holds(cell, "notes")
        });
        Column { place: total.or(year).or(first).map(|(place, _)| *place), date: None }
    }
}

fn row(line: &Line, is_in_body: bool, column: &Column, mark: Option<DecimalMark>) -> Option<Row> {
    let (at, text) = label(line).filter(|(at, _)| column.place.is_none_or(|place| *at < place))?;
    let place = column.place.or_else(|| line.filled().map(|(place, _)| place).find(|place| *place > at));
    let amount = place.filter(|_| is_in_body).and_then(|place| {
        let mark = || line.typed.contains(&place).then_some(DecimalMark::Point).or(mark);
        cell::number(line.cell(place), mark).ok().flatten()
    });
    Some(Row {
        line: line.number,
        label: shown(text),
        headings: line
            .filled()
            .filter(|(place, cell)| *place < at && !is_figure(cell))
            .map(|(_, it)| shown(it))
            .collect(),
        amounts: amount.iter().map(|it| it.value).collect(),
        role: if amount.is_some() { Role::Account } else { Role::Heading },
    })
}

fn says(text: &str, phrases: &str) -> bool {
    phrases.split(',').any(|phrase| holds(text, phrase))
}

/// The part that a heading starts.
fn part_of(heading: &str) -> Option<Part> {
    let is_long = says(heading, "long term,non current,noncurrent,after more than,after one year");
    match () {
        () if says(heading, "liabilities,amounts falling due") && is_long => Some(Part::LongTermLiabilities),
        () if says(heading, "liabilities,amounts falling due") => Some(Part::CurrentLiabilities),
        () if says(heading, "equity,capital and reserves") => Some(Part::Equity),
        () => says(heading, "assets").then_some(Part::Assets),
    }
}

fn balances(rows: &[Row]) -> BalanceSheet {
    let mut sheet = BalanceSheet::default();
    let mut last_part = None;
    // A balance net of its allowance cannot be set against a ledger.
    let mut is_receivables_net = false;
    let mut is_inventory_net = false;
    for row in rows {
        let Some(amount) = row.amounts.first().copied().map(money).filter(|_| row.role == Role::Account)
        else {
            last_part = part_of(&row.label).or(last_part);
            continue;
        };
        let part = last_part.or(row.headings.iter().rev().find_map(|it| part_of(it)));
        let names =
            || [&row.label].into_iter().chain(row.headings.iter().rev()).filter(|it| part_of(it).is_none());
        let is = |phrases| names().any(|name| says(name, phrases));
        let may_be = |parts: &[Part]| part.is_none_or(|part| parts.contains(&part));
        let is_owed = may_be(&[Part::CurrentLiabilities, Part::LongTermLiabilities]);
        let is_owned =
            may_be(&[Part::Assets]) && !is("common stock,capital stock,preferred stock,treasury stock");
        let debt = names().find_map(|name| DEBTS.iter().find(|(_, phrases)| says(name, phrases)));
        let debt = debt.filter(|_| is_owed && !says(&row.label, "interest,receivable,doubtful,bad"));
        let balance = match debt {
            Some((kind, _)) => {
                let is_current = says(&row.label, "current portion,short term")
                    || (part != Some(Part::LongTermLiabilities)
                        && (part.is_some() || *kind != DebtKind::Loan)
                        && !says(&row.label, "long term"));
                let origin = Origin { file: FileId::at(0), line: row.line };
                let debt = Debt { name: row.label.clone(), kind: *kind, amount, is_current, origin };
                sheet.debt.extend((!amount.is_zero()).then_some(debt));
                continue;
            }
            None if says(&row.label, ASIDE)
                && !row.headings.iter().any(|it| says(it, CASH) && !is("undeposited,petty")) =>
            {
                continue;
            }
            None if is_owed && (is(PAYABLES) || BARE_PAYABLES.contains(&folded(&row.label).as_str())) => {
                &mut sheet.payables
            }
            None if !is_owned => continue,
            None if is(RECEIVABLES) => {
                is_receivables_net |= holds(&row.label, "net");
                &mut sheet.receivables
            }
            None if is(INVENTORY) => {
                is_inventory_net |= holds(&row.label, "net");
                &mut sheet.inventory
            }
            None if is(CASH) => &mut sheet.cash,
            None => continue,
        };
        *balance = Some(balance.unwrap_or_default() + amount);
    }
    sheet.receivables.take_if(|_| is_receivables_net);
    sheet.inventory.take_if(|_| is_inventory_net);
    // Some reports show what is owed as negative.
    if (sheet.payables.unwrap_or_default() + sheet.total_debt()).decimal() < Decimal::ZERO {
        sheet.payables = sheet.payables.map(|it| -it);
        sheet.debt.iter_mut().for_each(|debt| debt.amount = -debt.amount);
    }
    sheet
}
