//! Xero's profit and loss, and its bank summary.

use rust_decimal::Decimal;
use serde::Deserialize;
use wco_ledger::{Date, Month, ProfitSection, words};

use crate::Error;
use crate::profit::Profit;
use crate::snapshot::Figure;
use crate::systems::Session;

const PROFIT: &str = "ProfitAndLoss";
const BANKS: &str = "BankSummary";
/// The totals of revenue and of cost, as Xero's regions name them.
const TRADE: [(ProfitSection, &[&str]); 2] = [
    (
        ProfitSection::Revenue,
        &["total income", "total revenue", "total trading income", "total turnover", "total sales"],
    ),
    (ProfitSection::CostOfSales, &["total cost of sales", "total cost of goods sold", "total direct costs"]),
];
/// Words in any other section's title, of which the first that fits decides.
const OTHERS: [(ProfitSection, &str); 4] = [
    (ProfitSection::IncomeTax, "tax, taxes, taxation"),
    (ProfitSection::OtherIncome, "income, revenue"),
    (ProfitSection::OtherExpenses, "other, non operating"),
    (ProfitSection::OperatingExpenses, "expenses, costs, overheads"),
];

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Row {
    #[serde(default)]
    row_type: String,
    #[serde(default)]
    title: String,
    #[serde(default)]
    cells: Vec<Cell>,
    #[serde(default)]
    rows: Vec<Row>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Cell {
    #[serde(default)]
    value: String,
    #[serde(default)]
    attributes: Vec<Cell>,
}

/// In the company's currency, whatever the account's.
pub struct BankBalance {
    pub id: String,
    pub name: String,
    pub amount: Decimal,
}

impl Row {
    fn label(&self) -> &str {
        self.cells.first().map_or("", |it| &it.value)
    }

    fn total(&self) -> Option<&Row> {
        self.rows.iter().find(|it| it.row_type == "SummaryRow")
    }

    /// None for one that only works out a profit, which has no title.
    fn section(&self) -> Option<ProfitSection> {
        let total = self.total().map_or("", Row::label).to_lowercase();
        let trade = TRADE.iter().find(|(_, labels)| labels.contains(&&*total)).map(|it| it.0);
        trade.or(OTHERS.iter().find(|(_, phrases)| words::holds_one_of(&self.title, phrases)).map(|it| it.0))
    }
}

async fn report(session: &mut Session<'_>, name: &str, query: &[(&str, &str)]) -> Result<Vec<Row>, Error> {
    let report = session.xero_list::<Row>(&["Reports", name], "Reports", query).await?.0.pop();
    Ok(report.ok_or_else(|| session.http.unreadable(name, "it is empty"))?.rows)
}

fn figure(session: &Session<'_>, what: &str, cell: Option<&Cell>) -> Result<Decimal, Error> {
    let figure = cell.and_then(|it| Figure::try_from(it.value.parse::<Decimal>().ok()?).ok());
    figure.map(|it| it.0).ok_or_else(|| session.http.unreadable(what, "a figure is no number"))
}

pub async fn profit(session: &mut Session<'_>, month: Month) -> Result<Profit, Error> {
    let [first, last] = [month.first_day(), month.last_day()].map(|it| it.to_string());
    let sections =
        report(session, PROFIT, &[("fromDate", &first), ("toDate", &last), ("standardLayout", "true")])
            .await?;
    let amount = |row: &Row| figure(session, PROFIT, row.cells.get(1));
    let mut profit = Profit::default();
    for (section, group) in sections.iter().filter_map(|it| Some((it.section()?, it))) {
        let mut sum = Decimal::ZERO;
        for row in group.rows.iter().filter(|it| it.row_type == "Row") {
            let own = amount(row)?;
            profit.add(section, row.label(), own);
            sum += own;
        }
        profit.add(section, "Not itemised", group.total().map_or(Ok(sum), amount)? - sum);
    }
    let result = |labels: &[&str]| {
        let mut rows = sections.iter().filter(|it| it.title.is_empty()).flat_map(|it| &it.rows);
        rows.find(|it| labels.contains(&&*it.label().to_lowercase())).map(amount).transpose()
    };
    // A total under a name that is not known must not pass for none.
    let gross = profit.total(ProfitSection::Revenue) - profit.total(ProfitSection::CostOfSales);
    if result(&["gross profit"])?.is_some_and(|it| it != gross) {
        let why = format!("the totals of {month} do not come to its gross profit");
        return Err(session.http.unreadable(PROFIT, why));
    }
    Ok(Profit { net: result(&["net profit", "net income"])?, ..profit })
}

/// At that day's close.
pub async fn bank_balances(session: &mut Session<'_>, day: Date) -> Result<Vec<BankBalance>, Error> {
    let day = day.to_string();
    let sections = report(session, BANKS, &[("fromDate", &day), ("toDate", &day)]).await?;
    let rows = || sections.iter().flat_map(|it| it.rows.iter().chain([it]));
    let closing = rows().find_map(|row| row.cells.iter().position(|it| it.value == "Closing Balance"));
    let balance = |row: &Row| {
        let id = row.cells.first().and_then(|it| it.attributes.first());
        Ok(BankBalance {
            id: id.map(|it| it.value.clone()).unwrap_or_default(),
            name: row.label().to_owned(),
            amount: figure(session, BANKS, closing.and_then(|at| row.cells.get(at)))?,
        })
    };
    rows().filter(|it| it.row_type == "Row" && !it.cells.is_empty()).map(balance).collect()
}
