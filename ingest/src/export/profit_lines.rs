//! Every line of a profit and loss, in its section.

use rust_decimal::Decimal;
use wco_ledger::ProfitSection::{self, *};
use wco_ledger::{FileId, Finding, FindingCode, Id, Month, Origin, ProfitLine, ProfitMonth, words};

use super::grid::Line;
use super::header::Header;
use super::layout::Target;
use super::subtotals::{Role, Row, key, without_subtotals};
use super::values::Values;
use super::words::{folded, holds};
use crate::log::Log;
use crate::text::shown;

/// Whole labels, with no spaces.
const SECTIONS: [(ProfitSection, &str); 6] = [
    (
        Revenue,
        "income revenue revenues sales turnover tradingincome netsales netrevenue netrevenues salesrevenue \
         operatingrevenue operatingrevenues umsatzerlöse",
    ),
    (
        CostOfSales,
        "costofgoodssold costofsales costsofsales cogs costofrevenue costofrevenues costofgoods directcosts \
         directexpenses materialaufwand",
    ),
    (
        OperatingExpenses,
        "expenses expense operatingexpenses operatingcosts overheads overhead opex expenditure indirectexpenses \
         administrativeexpenses administrativecosts distributioncosts sellinggeneralandadministrative sga",
    ),
    (OtherIncome, "otherincome otherrevenue otheroperatingincome nonoperatingincome financeincome"),
    (OtherExpenses, "otherexpenses otherexpense nonoperatingexpenses financecosts financialexpenses"),
    (IncomeTax, "incometax incometaxes incometaxexpense corporationtax taxation provisionforincometaxes"),
];

/// The starts of labels, with no spaces. The first that fits decides.
const RESULTS: [(Stage, &str); 4] = [
    (Stage::Gross, "grossprofit grossmargin grossloss ebitda adjustedebitda contributionmargin rohertrag"),
    (
        Stage::Operating,
        "netoperating netordinary operatingprofit operatingloss operatingresult operatingincome incomefromoperations \
         ebit netother betriebsergebnis",
    ),
    (
        Stage::BeforeTax,
        "profitbefore profitlossbefore netprofitbefore netprofitlossbefore netincomebefore incomebefore ebt",
    ),
    (
        Stage::Net,
        "netincome netprofit netloss netearnings netresult profitfor profitlossfor profitafter jahresüberschuss",
    ),
];
const INCOME_WORDS: [&str; 7] = ["income", "revenue", "sales", "received", "receivable", "earned", "gain"];

/// A figure that a report works out on the way down.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Gross,
    Operating,
    BeforeTax,
    Net,
}

/// None unless it is a profit and loss of what happened.
pub fn read(header: &Header<'_>, values: &Values, log: &mut Log) -> Option<Vec<ProfitMonth>> {
    if header.layout.table != Target::ProfitAndLoss || super::profit::is_plan(header) {
        return None;
    }
    let columns = header.months();
    let mut rows: Vec<_> = header.body().iter().filter_map(|line| row(line, &columns, values)).collect();
    // Some systems head their revenue `Operating income`.
    if let Some(first) =
        rows.iter_mut().find(|it| it.role != Role::Heading).filter(|it| it.role == Role::Result)
    {
        first.role = Role::Account;
        first.label = "Revenue".to_owned();
    }
    // What follows net income is a note.
    let net = rows.iter().rposition(|it| it.role == Role::Result && stage(&it.label) == Some(Stage::Net));
    rows.truncate(net.map_or(rows.len(), |at| at + 1));
    let stated = net.map(|at| rows[at].amounts.clone()).filter(|it| it.iter().any(|net| !net.is_zero()));

    let own = &header.layout.rows;
    let section_of = |label: &str| {
        let is_in = |labels: &[String]| labels.iter().any(|it| folded(it) == folded(label));
        let by_layout = || is_in(&own.revenue).then_some(Revenue).or(is_in(&own.cogs).then_some(CostOfSales));
        listed(&SECTIONS, |word| word == key(label)).or_else(by_layout)
    };
    let mut accounts = in_sections(without_subtotals(&rows, &section_of), &section_of);
    settle_signs(&mut accounts, stated.as_deref());
    let month = |(column, (_, month)): (usize, &(usize, Month))| {
        let lines = accounts.iter().filter_map(|(section, row)| {
            Some(ProfitLine {
                section: *section,
                headings: row.headings.clone(),
                name: row.label.clone(),
                amount: super::money(*row.amounts.get(column).filter(|it| !it.is_zero())?),
                origin: Origin { file: FileId::at(0), line: row.line },
            })
        });
        let is_reconciled = stated.as_ref().is_none_or(|stated| comes_to(&accounts, stated, column));
        ProfitMonth { month: *month, lines: lines.collect(), is_reconciled }
    };
    let mut months: Vec<_> = columns.iter().enumerate().map(month).collect();
    months.sort_by_key(|it| it.month);
    log.findings.extend(unreconciled(&months, &header.grid.name()));
    Some(months)
}

/// None for a row of percentages.
fn row(line: &Line, columns: &[(usize, Month)], values: &Values) -> Option<Row> {
    let first = columns.first()?.0;
    let texts = line.filled().filter(|(place, cell)| *place < first && cell.contains(char::is_alphabetic));
    let mut headings: Vec<_> = texts.map(|(_, cell)| shown(cell)).collect();
    let label = headings.pop().unwrap_or_default();
    if label.ends_with('%')
        || label.starts_with('%')
        || columns.iter().any(|(place, _)| line.cell(*place).contains('%'))
    {
        return None;
    }
    let amounts: Vec<_> = columns.iter().map(|(place, _)| values.amount(line, *place)).collect();
    let role = match stage(&label) {
        _ if amounts.iter().all(Option::is_none) => Role::Heading,
        Some(_) => Role::Result,
        None => Role::Account,
    };
    let amounts = amounts.into_iter().map(Option::unwrap_or_default).collect();
    Some(Row { line: line.number, label, headings, amounts, role })
}

fn listed<T: Copy>(table: &[(T, &str)], fits: impl Fn(&str) -> bool) -> Option<T> {
    table.iter().find(|(_, words)| words.split_whitespace().any(&fits)).map(|(found, _)| *found)
}

fn stage(label: &str) -> Option<Stage> {
    let label = folded(label);
    let is_bare = ["profit", "profitloss", "result"].contains(&label.as_str());
    listed(&RESULTS, |start| label.starts_with(start)).or(is_bare.then_some(Stage::Net))
}

/// An account's outermost heading decides, or else its own name, or else its place.
fn in_sections(
    rows: Vec<Row>,
    section_of: &dyn Fn(&str) -> Option<ProfitSection>,
) -> Vec<(ProfitSection, Row)> {
    let gross = rows.iter().position(|it| it.role == Role::Result && folded(&it.label).starts_with("gross"));
    let mut accounts = Vec::new();
    let mut usual = Revenue;
    for (at, row) in rows.into_iter().enumerate() {
        match (row.role, stage(&row.label)) {
            (Role::Account, _) => {}
            (Role::Result, Some(stage)) => {
                usual = match stage {
                    Stage::Gross => OperatingExpenses,
                    Stage::Operating | Stage::Net => OtherExpenses,
                    Stage::BeforeTax => IncomeTax,
                };
                continue;
            }
            _ => continue,
        }
        let says = |words: &[&str]| words.iter().any(|word| holds(&row.label, word));
        let is_income = says(&INCOME_WORDS)
            && !says(&["cost", "costs", "expense", "expenses", "tax", "commission", "commissions"]);
        let by_place = match usual {
            Revenue if accounts.is_empty() || is_income || says(&["returns", "discounts"]) => Revenue,
            Revenue | CostOfSales if gross > Some(at) => CostOfSales,
            IncomeTax => IncomeTax,
            _ if is_income && !says(&["sales"]) => OtherIncome,
            Revenue | CostOfSales | OperatingExpenses => OperatingExpenses,
            OtherIncome | OtherExpenses => OtherExpenses,
        };
        let section = match row.headings.iter().chain([&row.label]).find_map(|it| section_of(it)) {
            Some(OperatingExpenses | OtherExpenses) if section_of(&row.label) == Some(IncomeTax) => IncomeTax,
            named => named.unwrap_or(by_place),
        };
        if usual == Revenue && !section.is_income() {
            usual = section;
        }
        accounts.push((section, row));
    }
    accounts
}

/// Some reports show costs as negative, and some only those below operating profit.
fn settle_signs(accounts: &mut [(ProfitSection, Row)], stated: Option<&[Decimal]>) {
    let sum = |accounts: &[(ProfitSection, Row)], section| -> Decimal {
        accounts.iter().filter(|(own, _)| *own == section).flat_map(|(_, row)| &row.amounts).sum()
    };
    let negate = |accounts: &mut [(ProfitSection, Row)], section| {
        let rows = accounts.iter_mut().filter(|(own, _)| *own == section);
        rows.flat_map(|(_, row)| &mut row.amounts).for_each(|amount| *amount = -*amount);
    };
    let are_negative = sum(accounts, CostOfSales) + sum(accounts, OperatingExpenses) < Decimal::ZERO;
    for section in [CostOfSales, OperatingExpenses] {
        if sum(accounts, section) < Decimal::ZERO {
            negate(accounts, section);
        }
    }
    if are_negative {
        [OtherExpenses, IncomeTax].into_iter().for_each(|section| negate(accounts, section));
    }
    let Some(stated) = stated else { return };
    // Each way of signing the two is tried, and the last change puts them back.
    for section in [OtherExpenses, IncomeTax, OtherExpenses, IncomeTax] {
        if (0..stated.len()).all(|column| comes_to(accounts, stated, column)) {
            return;
        }
        negate(accounts, section);
    }
}

/// In a report in whole units, each line may be out by half of one.
fn comes_to(accounts: &[(ProfitSection, Row)], stated: &[Decimal], column: usize) -> bool {
    let signed = |(section, row): &(ProfitSection, Row)| {
        row.amounts.get(column).map(|amount| if section.is_income() { *amount } else { -*amount })
    };
    let net: Decimal = accounts.iter().filter_map(signed).sum();
    let slack = Decimal::from(accounts.len())
        * if net.is_integer() { Decimal::new(5, 1) } else { Decimal::new(5, 3) };
    stated.get(column).is_some_and(|stated| (stated - net).abs() <= slack)
}

fn unreconciled(months: &[ProfitMonth], file: &str) -> Option<Finding> {
    let odd: Vec<_> = months.iter().filter(|it| !it.is_reconciled).collect();
    let message = format!(
        "The lines of {file} do not come to its net income in {}, the first of them {}. Check that each subtotal starts with `Total`, and that no row is hidden.",
        words::count(odd.len(), "month"),
        odd.first()?.month
    );
    Some(Finding::warning(FindingCode::ProfitUnreconciled, message))
}
