//! QuickBooks' profit and loss, and its general ledger of a bank account.

use rust_decimal::Decimal;
use serde::Deserialize;
use serde_json::Value;
use wco_ledger::{Date, ProfitSection};

use crate::cashbook::CashEntry;
use crate::profit::Profit;
use crate::snapshot::Figure;

const GROUPS: [(&str, ProfitSection); 5] = [
    ("Income", ProfitSection::Revenue),
    ("COGS", ProfitSection::CostOfSales),
    ("Expenses", ProfitSection::OperatingExpenses),
    ("OtherIncome", ProfitSection::OtherIncome),
    ("OtherExpenses", ProfitSection::OtherExpenses),
];

fn rows(parent: &Value) -> impl Iterator<Item = &Value> {
    parent["Rows"]["Row"].as_array().into_iter().flatten()
}

fn text(row: &Value, column: usize) -> &str {
    row["ColData"][column]["value"].as_str().unwrap_or_default()
}

fn figure(row: &Value, column: usize) -> Result<Decimal, &'static str> {
    match &row["ColData"][column]["value"] {
        blank if blank.is_null() || blank == "" => Ok(Decimal::ZERO),
        written => Figure::deserialize(written).map(|it| it.0).map_err(|_| "a figure is no number"),
    }
}

/// A month with no trade has no such group, or one with no figure.
pub fn profit(report: &Value) -> Result<Profit, &'static str> {
    if report["Header"]["ReportBasis"] != "Accrual" {
        return Err("it is not on the accrual basis");
    }
    let mut profit = Profit::default();
    for (group, section) in GROUPS {
        if let Some(row) = rows(report).find(|it| it["group"] == group) {
            let rest = figure(&row["Summary"], 1)? - add_accounts(&mut profit, section, row, "")?;
            profit.add(section, "Not itemised", rest);
        }
    }
    Ok(profit)
}

/// Gives their sum. What a parent account's total holds beyond its children was posted to the parent itself.
fn add_accounts(
    profit: &mut Profit,
    section: ProfitSection,
    parent: &Value,
    path: &str,
) -> Result<Decimal, &'static str> {
    let mut sum = Decimal::ZERO;
    for row in rows(parent) {
        let name = format!("{path}{}", text(row.get("Header").unwrap_or(row), 0));
        let total = figure(row.get("Summary").unwrap_or(row), 1)?;
        let children = add_accounts(profit, section, row, &format!("{name}: "))?;
        profit.add(section, &name, total - children);
        sum += total;
    }
    Ok(sum)
}

struct Columns {
    date: usize,
    amount: usize,
    texts: Vec<usize>,
}

/// In the company's currency.
pub fn entries(report: &Value, account: &str) -> Result<Vec<CashEntry>, &'static str> {
    let columns = report["Columns"]["Column"].as_array().ok_or("it has no columns")?;
    let place = |key: &str| {
        let has_key =
            |it: &Value| it["MetaData"].as_array().into_iter().flatten().any(|it| it["Value"] == key);
        columns.iter().position(has_key)
    };
    let columns = Columns {
        date: place("tx_date").ok_or("it has no dates")?,
        // A company with several currencies has the second.
        amount: place("subt_nat_amount").or(place("subt_nat_home_amount")).ok_or("it has no amounts")?,
        texts: ["name", "memo", "split_acc"].into_iter().filter_map(place).collect(),
    };
    let mut entries = Vec::new();
    add_entries(&mut entries, report, &columns, account, true)?;
    Ok(entries)
}

/// The report also shows the account's parents and children, each in a section of its own.
fn add_entries(
    entries: &mut Vec<CashEntry>,
    parent: &Value,
    columns: &Columns,
    account: &str,
    is_own: bool,
) -> Result<(), &'static str> {
    for row in rows(parent) {
        let id = row["Header"]["ColData"][0]["id"].as_str();
        add_entries(entries, row, columns, account, id.map_or(is_own, |it| it == account))?;
        if text(row, 0).starts_with("Unable to display more data") {
            return Err("it is cut short");
        }
        // The beginning balance has no date.
        if let Some(date) = text(row, columns.date).parse::<Date>().ok().filter(|_| is_own) {
            let texts = columns.texts.iter().map(|at| text(row, *at)).filter(|it| *it != "-Split-");
            entries.push(CashEntry::new(date, figure(row, columns.amount)?, texts));
        }
    }
    Ok(())
}
