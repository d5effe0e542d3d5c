//! Other systems' exports, and home-made sheets, translated into the books' own tables.
//!
//! A file becomes grids. In each, a [`layout`] finds the header, [`rows`] accounts for every row, and [`tie`]
//! checks the sum. What could change a total, and is not proved by the file, is asked. The typed rows that come
//! out are checked as any clean table's are.

mod ask;
pub mod balance_sheet;
mod balances;
mod booked;
pub mod columns;
mod documents;
pub mod fit;
pub mod grid;
pub mod header;
pub mod layout;
mod lines;
mod movements;
mod profit;
mod profit_lines;
mod record;
mod rows;
pub mod starter;
mod statuses;
mod stock;
mod subtotals;
mod tie;
mod types;
mod values;
mod words;
pub mod workbook;

use rust_decimal::Decimal;
use wco_ledger::{FileId, Finding, FindingCode, Id, Money, Side, Statement, Table};
use wco_report::{Inspection, RowTally};

use crate::field::Field;
use crate::log::Log;
use crate::sheet::{Cell, Entry, Style};
use crate::{Answers, schema};
use ask::{Asker, Topic};
use header::Header;
use layout::{Rank, Target};
use record::{Record, Value};
use values::Values;

/// Rows of one of the books' own tables, each with its line in the file.
pub struct Listed {
    pub table: Table,
    pub file: FileId,
    pub headers: Vec<String>,
    pub records: Vec<Entry>,
}

impl Listed {
    pub fn of_row(table: Table, file: FileId, line: u32, cells: impl Into<Vec<(Field, Cell)>>) -> Listed {
        Listed {
            table,
            file,
            headers: schema::columns(table).map(str::to_owned).collect(),
            records: vec![Entry { line, fingerprint: 0, cells: cells.into() }],
        }
    }
}

/// What came of one grid or bank file.
#[derive(Default)]
pub struct Export {
    pub inspection: Inspection,
    pub listed: Option<Listed>,
    pub statements: Vec<Statement>,
    pub report: Option<Report>,
    /// All that stands above its header.
    pub title: String,
    pub log: Log,
}

/// A financial statement, which no table holds.
pub enum Report {
    ProfitAndLoss(Vec<wco_ledger::ProfitMonth>),
    BalanceSheet(wco_ledger::BalanceSheet),
}

/// The error says why the file is not used.
pub fn translate(header: &Header<'_>, settings: Style, answers: &Answers) -> Result<Export, String> {
    let mut log = Log::default();
    let asker = Asker::of(header, answers);
    let values = Values::settle(header, settings, &mut Log::default());
    fit::check(header, &values, &asker, &mut log)?;
    let header = match log.questions.is_empty() {
        true => columns::settle(header, &values, &asker, &mut log)?,
        false => header.clone(),
    };
    // Any other fault may come only of reading the wrong columns.
    let first = std::mem::take(&mut log.questions);
    let export = read(&header, settings, &asker, log);
    Ok(match first.is_empty() {
        true => export,
        false => {
            let mut log = Log::default();
            log.questions = first;
            Export { inspection: export.inspection, log, ..Export::default() }
        }
    })
}

fn read(header: &Header<'_>, settings: Style, asker: &Asker<'_>, mut log: Log) -> Export {
    let layout = header.layout;
    let name = header.grid.name();
    let values = Values::settle(header, settings, &mut log);
    log.problems.extend(repeated_heading(header));
    let is_scaled = |title: &str| {
        ["thousands", "millions", "000s", "TEUR"].iter().any(|it| words::holds(title, it))
            || ["000)", "'000"].iter().any(|it| title.contains(it) && title.contains('('))
    };
    if let Some(title) = header.titles().find(|title| is_scaled(title)) {
        let message = format!(
            "{name} is titled {}, but its amounts are read as whole units. If they are not, export them unscaled.",
            crate::text::quoted(title)
        );
        log.findings.push(Finding::warning(FindingCode::ScaledAmounts, message));
    }
    let (records, tally, difference) = match layout.table {
        Target::ProfitAndLoss => profit::months_of(header, &values, &mut log),
        _ => records(header, &values, asker, &mut log),
    };
    if difference.is_none_or(|it| !it.is_zero()) {
        ask_about_strays(header, &records, asker, &mut log);
    }
    let table = header.table();
    let statements = if table.is_none() {
        movements::statements(header, &values, &records, asker, &mut log)
    } else {
        Vec::new()
    };
    if let Some(difference) = difference.filter(|it| !it.is_zero() && tally.rejected == 0) {
        let amount = wco_ledger::words::cents(money(difference), wco_ledger::Currency::USD);
        let message = format!(
            "Unreconciled by {amount}: the total in {name} differs by that much from the sum of its rows. Export it again, with no row hidden or edited."
        );
        log.findings.push(Finding::error(FindingCode::Unreconciled, message));
    }
    let title = header.titles().collect::<Vec<_>>().join(" ");
    let inspection = Inspection {
        title: title.clone(),
        kind: header.kind().to_owned(),
        layout: Some(layout.name.clone()),
        rows: records.len(),
        balance: table.and_then(|table| balance(table, &records)).map(money),
        as_of: values.as_of,
        columns: header
            .places
            .keys()
            .map(|field| (field.name().to_owned(), header.heading(*field).to_owned()))
            .collect(),
        tally,
        difference: difference.map(money),
        ..Inspection::default()
    };
    let is_unlinked = table == Some(Table::Payments) && !header.has(Field::Invoice);
    if is_unlinked {
        let message = format!(
            "The payments in {name} name no invoice, so they are not used. To learn when invoices are paid, export them with a paid date."
        );
        log.findings.push(Finding::warning(FindingCode::UnlinkedPayments, message));
    }
    let listed = table.filter(|_| !is_unlinked).map(|table| Listed {
        table,
        file: FileId::at(0),
        headers: schema::columns(table)
            .map(|column| inspection.columns.get(column).map_or(column, String::as_str))
            .map(crate::text::shown)
            .collect(),
        records: records.iter().map(|it| it.entry(table)).collect(),
    });
    let report = profit_lines::read(header, &values, &mut log).map(Report::ProfitAndLoss);
    Export { inspection, listed, statements, report, title, log }
}

fn records<'a>(
    header: &Header<'a>,
    values: &Values,
    asker: &Asker<'_>,
    log: &mut Log,
) -> (Vec<Record<'a>>, RowTally, Option<Decimal>) {
    let layout = header.layout;
    let effects = types::Effects::settle(header, values, asker, log);
    let rows::Rows { mut details, totals, mut tally, .. } = rows::sort(header, values, effects, log);
    lines::mark_repeats(header, values, &mut details, asker, log);
    statuses::settle(header, &mut details, asker, log);
    let checked = tie::checked_figure(&totals, &details);
    // A bank's totals are often its balances.
    let difference = tie::difference(&totals, &details, header.grid.sheet.is_some())
        .filter(|_| layout.table != Target::Statement);
    let before = details.len();
    details.retain(|it| !it.is_left_out);
    (tally.details, tally.left_out) = (details.len(), tally.left_out + before - details.len());
    let is_reversed = layout.table.has_sides() && documents::is_reversed(header, &details, log);
    for it in &mut details {
        if is_reversed {
            it.negate();
        }
        // Rows that are alike in every cell are real if a system wrote them, or the file's total counts them.
        if layout.rank == Rank::System || difference.is_some_and(|it| it.is_zero()) {
            it.fingerprint = it.line.into();
        }
        if let Some(side) = header.side.filter(|_| it.text(Field::Side).is_empty()) {
            let is_order = layout.table == Target::Table(Table::Orders);
            let name = match side {
                Side::Receivable if is_order => "sales",
                Side::Payable if is_order => "purchase",
                Side::Receivable => "receivable",
                Side::Payable => "payable",
            };
            it.set(Field::Side, Value::Text(name));
        }
    }
    match layout.table {
        target if target.is_ledger() => documents::shape(header, &mut details, log),
        Target::Table(Table::Inventory) => details = stock::items(details, &header.grid.name(), log),
        _ => {}
    }
    let reported = header.table().and_then(|table| balance(table, &details));
    // A total that agrees with another column is no check on the figure that is reported.
    let is_of_reported =
        checked.zip(reported).is_none_or(|(checked, reported)| money(checked.abs()) == money(reported.abs()));
    let difference = difference.filter(|it| !it.is_zero() || is_of_reported);
    let difference = difference.or_else(|| tie::with_title(header, values, reported?));
    (details, tally, difference)
}

fn ask_about_strays(header: &Header<'_>, records: &[Record<'_>], asker: &Asker<'_>, log: &mut Log) {
    let Some(lines) = header.grid.strays.first() else { return };
    let amounts =
        [Field::OpenAmount, Field::Amount, Field::Value, Field::Balance, Field::MoneyOut, Field::MoneyIn];
    let swallowed = records.iter().filter(|it| lines.contains(&it.line));
    let stake = swallowed
        .filter_map(|it| amounts.iter().find_map(|field| it.number(*field)))
        .reduce(|sum, it| sum + it);
    let text = format!(
        "Is each line a row of its own? A quotation mark on line {} runs on into the rows below. If it is meant to, take the line breaks out of that cell.",
        lines.start()
    );
    asker.ask(Topic::Quotes, text, stake, &[("rows", "Yes: read on as if the mark were not there", ())], log);
}

/// Two columns of one heading that disagree on a figure or a date leave it unknown which is meant.
fn repeated_heading(header: &Header<'_>) -> Option<String> {
    let mut fields = header.places.keys().filter(|field| field.is_number() || field.is_date());
    fields.find_map(|&field| {
        let (own, heading) = (header.column(field)?, header.heading(field));
        let differs = |other: usize| header.body().iter().any(|line| !line.cell(other).is_empty() && line.cell(other) != line.cell(own));
        let (other, _) = header.line().filled().find(|(place, cell)| header.layout.rank == Rank::General && *place != own && cell.eq_ignore_ascii_case(heading) && differs(*place))?;
        let (file, line, heading) = (header.grid.name(), header.line().number, crate::text::quoted(heading));
        Some(format!("{file} line {line}: columns {} and {} are both named {heading}, and differ; rename one, or give its number in a layout", own + 1, other + 1))
    })
}

fn balance(table: Table, records: &[Record<'_>]) -> Option<Decimal> {
    let field = match table {
        Table::Receivables | Table::Payables => return Some(records.iter().map(documents::open).sum()),
        Table::Inventory => Field::Value,
        Table::Orders => Field::OpenAmount,
        Table::Payments | Table::Schedule => Field::Amount,
        Table::Financials => Field::Revenue,
        Table::Accounts => Field::Balance,
        Table::Usage | Table::Rates | Table::BenchmarkRates => return None,
    };
    Some(records.iter().filter_map(|it| it.number(field)).sum())
}

/// To the cent, whatever its currency.
fn money(amount: Decimal) -> Money {
    wco_ledger::Currency::USD.round(amount)
}
