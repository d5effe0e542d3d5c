//! The grid, the rows in any of its cells, and how it was made.

use askama::Template;
use askama::filters::HtmlSafe;
use axum::extract::Query;
use serde::Deserialize;
use wco_ledger::{Currency, Date, Money, Side, words};
use wco_orchestrator::CellRow;
use wco_report::{GridPart, Report, Role};

use super::pager::{Pager, Position, ROWS};
use super::{Frame, Shown, Which, address};
use crate::parts::{Section, Traced};
use crate::sections;
use crate::server::guard::Visitor;

#[derive(Template)]
#[template(path = "app/forecast.html")]
struct Forecast {
    grid: Section,
    method: String,
}

#[derive(Template)]
#[template(source = "{% for section in self.0 %}{{ section }}{% endfor %}", ext = "html")]
pub(super) struct Sections(pub Vec<Section>);

#[derive(Deserialize)]
pub struct Picked {
    from: Date,
    to: Date,
    part: Option<GridPart>,
    row: Option<String>,
}

#[derive(Template)]
#[template(path = "app/cell.html")]
struct Cell {
    label: String,
    total: String,
    rows: Rows,
}

/// Each open document among them takes a promise, a hold or a date.
#[derive(Template)]
#[template(path = "app/rows.html")]
pub(super) struct Rows {
    rows: Vec<CellRow>,
    measure: &'static str,
    currency: Currency,
    first_day: Date,
    may_change: bool,
    pager: Pager,
}

impl HtmlSafe for Rows {}

impl Rows {
    /// `pager` is given the count of all rows.
    pub fn new(
        rows: Vec<CellRow>,
        measure: &'static str,
        report: &Report,
        visitor: &Visitor,
        skip: usize,
        pager: impl FnOnce(usize) -> Pager,
    ) -> Rows {
        Rows {
            pager: pager(rows.len()),
            rows: rows.into_iter().skip(skip).take(ROWS).collect(),
            measure,
            currency: report.currency,
            first_day: report.as_of + 1,
            may_change: visitor.workspace.member.role >= Role::Analyst,
        }
    }

    fn name(row: &CellRow) -> Traced {
        match row.party {
            Some(Side::Receivable) => Traced::party("/customer", &row.name),
            Some(Side::Payable) => Traced::party("/supplier", &row.name),
            None => Traced::plain(&row.name),
        }
    }
}

pub async fn page(visitor: Visitor, Query(which): Query<Which>) -> Shown {
    let Some(run) = which.open(&visitor).await? else { return Frame::empty("Forecast", &visitor).await };
    let page = Forecast {
        grid: sections::forecast::on_screen(run.report()),
        method: address("/method", &[("run", which.name())]),
    };
    Frame { title: "Forecast", visitor: &visitor, which: &which, run: Some(&run) }.show(&page).await
}

pub async fn method(visitor: Visitor, Query(which): Query<Which>) -> Shown {
    let Some(run) = which.open(&visitor).await? else { return Frame::empty("Method", &visitor).await };
    let report = run.report();
    let all = [
        Some(sections::method::findings(&report.findings)),
        sections::reconciliation::section(report),
        sections::timing::section(report),
        Some(sections::cycle::section(report)),
        Some(sections::method::section(report)),
    ];
    let page = Sections(all.into_iter().flatten().collect());
    Frame { title: "Method and findings", visitor: &visitor, which: &which, run: Some(&run) }
        .show(&page)
        .await
}

pub async fn cell(
    visitor: Visitor,
    Query(which): Query<Which>,
    Query(picked): Query<Picked>,
    Query(position): Query<Position>,
) -> Shown {
    let Some(run) = which.open(&visitor).await? else { return Frame::empty("Forecast", &visitor).await };
    let (report, Picked { from, to, part, row }) = (run.report(), picked);
    let rows = run.cell(from, to, part, row.as_deref()).await?;
    let view = [from.to_string(), to.to_string()];
    let view = [
        ("run", which.name()),
        ("from", &view[0]),
        ("to", &view[1]),
        ("part", part.map_or("", GridPart::key)),
        ("row", row.as_deref().unwrap_or_default()),
    ];
    let what = row.as_deref().unwrap_or(part.map_or("Net cash flow", GridPart::label));
    let page = Cell {
        label: format!("{what}, {} to {}", words::day_and_month(from), words::date(to)),
        total: words::exact_money(rows.iter().map(|it| it.amount).sum::<Money>(), report.currency),
        rows: Rows::new(rows, "Cash", report, &visitor, position.skip(), |count| {
            position.pager(count, true, "/cell", &view)
        }),
    };
    Frame { title: "Forecast", visitor: &visitor, which: &which, run: Some(&run) }.show(&page).await
}
