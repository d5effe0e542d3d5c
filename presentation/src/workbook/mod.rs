//! The workbook for the lender. Its formulas redo the report's arithmetic, and each holds the report's value.

mod assumptions;
mod base;
mod detail;
mod forecast;
mod grid;
mod reconciliation;
mod roadmap;
mod variance;

use enum_map::EnumMap;
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Workbook, XlsxError};
use schemars::JsonSchema;
use serde::Deserialize;
use wco_ledger::words;
use wco_report::{Report, Sendable};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reader {
    #[default]
    Internal,
    /// Who sees no notes, reasons or findings, and only the steps that were accepted.
    Lender,
}

impl Reader {
    pub fn file_stem(self) -> &'static str {
        match self {
            Reader::Internal => "forecast",
            Reader::Lender => "forecast-lender",
        }
    }
}

/// The same run and pack give the same bytes.
pub fn workbook(report: &Report, sendable: &Sendable, reader: Reader) -> Result<Vec<u8>, XlsxError> {
    let (mut workbook, pack) = (Workbook::new(), &sendable.pack);
    let details = EnumMap::from_fn(|side| detail::Detail::new(report, &sendable.flows, side, reader));
    let mut first = forecast::sheet(report, &details).finish()?;
    first.set_print_fit_to_pages(1, 1);
    workbook.push_worksheet(first);
    let (assumptions, names) = assumptions::sheet(report, pack, reader);
    let rest = details.into_values().map(|it| it.grid).chain(variance::sheets(report, pack, reader));
    for grid in rest
        .chain(reconciliation::sheet(report))
        .chain(base::sheet(report))
        .chain([roadmap::sheet(report, pack, reader), assumptions])
    {
        workbook.push_worksheet(grid.finish()?);
    }
    for (name, row) in names {
        workbook.define_name(name, &format!("=Assumptions!$B${row}"))?;
    }
    let made = ExcelDateTime::from_timestamp(report.created_at.as_second())?;
    workbook.set_properties(
        &DocProperties::new().set_title("13-week cash forecast").set_creation_datetime(&made),
    );
    workbook.save_to_buffer()
}

fn byline(report: &Report) -> String {
    let warnings = [
        (report.demo, " A fictional company."),
        (report.scenario.is_some(), " A what-if, and not the forecast."),
        (report.forecast.overrides_unread, " INCOMPLETE: the store failed, so the overrides are missing."),
        (report.left_rows_out(), " INCOMPLETE: rows that could not be read were left out."),
        (!report.is_checked(), " COSTS UNCHECKED: payroll, rent or tax may be missing."),
        (!report.forecast.doubts.is_empty(), " IN DOUBT: see the Reconciliation sheet."),
        (report.forecast.reconciliation.unexplained.is_some(), " UNEXPLAINED: see the Reconciliation sheet."),
        (report.unreconciled, " UNRECONCILED: a total differs from its rows."),
    ];
    let warnings: String = warnings.into_iter().filter_map(|(holds, text)| holds.then_some(text)).collect();
    format!(
        "Books at {}, in {}. Run {}.{warnings}",
        words::date(report.as_of),
        report.currency,
        report.run.short()
    )
}
