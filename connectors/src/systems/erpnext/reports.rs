//! ERPNext's profit and loss, and its general ledger of a bank account.

use std::ops::RangeInclusive;

use serde::Deserialize;
use serde_json::{Value, json};
use wco_ledger::{Date, Month, ProfitSection, Side};

use super::{Ledger, Message, Names};
use crate::Error;
use crate::cashbook::CashEntry;
use crate::profit::Profit;
use crate::snapshot::Figure;
use crate::systems::Session;

const PROFIT: &str = "Profit and Loss Statement";

#[derive(Deserialize)]
struct Report {
    result: Vec<Value>,
}

#[derive(Deserialize)]
struct Posting {
    posting_date: Date,
    debit_in_account_currency: Figure,
    credit_in_account_currency: Figure,
    /// The party's id, or else the other accounts.
    against: Option<String>,
}

/// The report has no total for cost of goods sold, so each line is placed by its account.
pub async fn profit(session: &mut Session<'_>, chart: &[Ledger], month: Month) -> Result<Profit, Error> {
    let filters = json!({
        "company": session.connection.company, "filter_based_on": "Date Range", "periodicity": "Monthly",
        "period_start_date": month.first_day(), "period_end_date": month.last_day(),
    });
    let query = [("report_name", PROFIT), ("filters", &filters.to_string()), ("ignore_prepared_report", "1")];
    let report: Message<Report> = match session
        .get(PROFIT, &["api", "method", "frappe.desk.query_report.run"], &query)
        .await
    {
        // The month is before the site's first fiscal year.
        Err(Error::Service { why, .. }) if why.contains("FiscalYearError") => return Ok(Profit::default()),
        report => report?,
    };
    let mut profit = Profit::default();
    for row in &report.message.result {
        let Some(account) = chart.iter().find(|it| row["account"] == it.name) else { continue };
        let section = match (account.root_type.as_deref(), account.account_type.as_deref()) {
            (Some("Income"), _) => ProfitSection::Revenue,
            (_, Some("Cost of Goods Sold" | "Stock Adjustment" | "Expenses Included In Valuation")) => {
                ProfitSection::CostOfSales
            }
            _ => ProfitSection::OperatingExpenses,
        };
        let total =
            Figure::deserialize(&row["total"]).map_err(|error| session.http.unreadable(PROFIT, error))?;
        profit.add(section, &account.name, total.0);
    }
    Ok(profit)
}

pub async fn entries(
    session: &mut Session<'_>,
    account: &str,
    days: &RangeInclusive<Date>,
    names: &Names,
) -> Result<Vec<CashEntry>, Error> {
    let filters = [
        json!(["account", "=", account]),
        json!(["is_cancelled", "=", 0]),
        json!(["posting_date", ">=", days.start()]),
        json!(["posting_date", "<=", days.end()]),
    ];
    let fields = "posting_date debit_in_account_currency credit_in_account_currency against";
    let entry = |it: Posting| {
        let against = it.against.unwrap_or_default();
        let party = Side::BOTH.into_iter().find_map(|side| names.get(&(side, against.clone())));
        let amount = it.debit_in_account_currency.0 - it.credit_in_account_currency.0;
        CashEntry::new(it.posting_date, amount, [party.unwrap_or(&against).as_str()])
    };
    Ok(session.records("GL Entry", fields, &filters).await?.into_iter().map(entry).collect())
}
