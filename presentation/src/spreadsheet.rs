//! Lists as CSV, for a spreadsheet.

use wco_ledger::Currency;
use wco_ledger::words::cell;
use wco_report::{WorkItem, Worklist};

use crate::RenderError;

/// Without this mark, Excel reads the file in the machine's own encoding.
const UTF8_MARK: &str = "\u{feff}";

type Cell = fn(&WorkItem) -> Option<String>;

/// A column that is empty from top to bottom is left out.
pub fn worklist_csv(list: &Worklist, currency: Currency) -> Result<String, RenderError> {
    let amount = format!("{} ({currency})", list.measure);
    let columns: [(&str, Cell); 9] = [
        ("Name", |it| Some(cell(&it.name))),
        ("Document", |it| it.document.as_deref().map(cell)),
        ("SKU", |it| it.sku.as_deref().map(cell)),
        (&amount, |it| Some(it.amount.to_string())),
        ("Date", |it| it.date.map(|date| date.to_string())),
        ("Now", |it| it.now.map(|now| now.to_string())),
        ("Change to", |it| it.new.map(|new| new.to_string())),
        ("Note", |it| Some(cell(&it.note))),
        ("Source", |it| it.place.as_deref().map(cell)),
    ];
    let columns: Vec<_> =
        columns.iter().filter(|(_, cell)| list.items.iter().any(|it| cell(it).is_some())).collect();
    let rows = list
        .items
        .iter()
        .map(|item| columns.iter().map(|(_, cell)| cell(item).unwrap_or_default()).collect());
    csv([columns.iter().map(|(head, _)| (*head).to_owned()).collect()].into_iter().chain(rows))
}

/// Each week's closing cash in the base and in each scenario.
pub fn scenarios_csv(report: &wco_report::Report) -> Result<String, RenderError> {
    let comparison = report.comparison();
    let ends = report.forecast.weeks.iter().map(|week| week.end.to_string());
    let heads = ["Scenario", "Changes", "Lowest cash", "On", "CCC"]
        .map(str::to_owned)
        .into_iter()
        .chain(ends)
        .collect();
    let row = |it: &wco_report::ScenarioOutcome| {
        let [low, day] =
            it.lowest.map(|low| [low.cash.to_string(), low.date.to_string()]).unwrap_or_default();
        let named = [
            cell(&it.name),
            cell(&it.changes.join(". ")),
            low,
            day,
            it.ccc.map(|it| it.to_string()).unwrap_or_default(),
        ];
        let closes = report
            .forecast
            .by_week(&it.daily_cash)
            .map(|days| days.last().map(ToString::to_string).unwrap_or_default());
        named.into_iter().chain(closes).collect()
    };
    csv([heads].into_iter().chain(comparison.outcomes().chain(&report.downside).map(row)))
}

pub fn csv(rows: impl Iterator<Item = Vec<String>>) -> Result<String, RenderError> {
    let mut writer = csv::Writer::from_writer(Vec::from(UTF8_MARK));
    for row in rows {
        writer.write_record(row)?;
    }
    let bytes = writer.into_inner().map_err(|error| csv::Error::from(error.into_error()))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
