//! A form of changes to suppose, and the comparison.

use askama::Template;
use axum::Json;
use axum::extract::{Path, Query};
use axum::response::Html;
use wco_report::{Report, Role};

use super::{Frame, Shown, Which};
use crate::RenderError;
use crate::parts::Section;
use crate::sections::scenarios;
use crate::server::api::runs::Scenarios;
use crate::server::guard::Visitor;

/// Names that the form offers. Any other can be typed.
const SUGGESTIONS: usize = 300;

/// A key of a change, its label, its input's type and whether it is needed.
type Field = (&'static str, &'static str, &'static str, bool);

const CUSTOMER: Field = ("customer", "Customer (or all)", "text", false);
const SUPPLIER: Field = ("supplier", "Supplier (or all)", "text", false);
const PERCENT: Field = ("percent", "Change, %", "number", true);
const TERMS: [Field; 2] =
    [("to_days", "To, days", "number", true), ("from_days", "Only those on, days", "number", false)];

const KINDS: [(&str, &str, &[Field]); 10] = [
    ("delay_receipts", "Customers pay later", &[CUSTOMER, ("days", "Days later", "number", true)]),
    (
        "customer_default",
        "A customer defaults",
        &[("customer", "Customer", "text", true), ("recovery", "Share recovered, 0 to 1", "number", false)],
    ),
    ("customer_terms", "Customer terms change", &[CUSTOMER, TERMS[0], TERMS[1]]),
    ("supplier_terms", "Supplier terms change", &[SUPPLIER, TERMS[0], TERMS[1]]),
    ("sales", "Sales rise or fall", &[CUSTOMER, PERCENT]),
    ("costs", "Costs rise or fall", &[SUPPLIER, PERCENT]),
    (
        "lead_time",
        "Lead times change",
        &[SUPPLIER, ("sku", "Or one SKU", "text", false), ("days", "Days longer", "number", true)],
    ),
    ("service_level", "The service level changes", &[("level", "Level, such as 0.98", "number", true)]),
    (
        "exchange_rate",
        "An exchange rate moves",
        &[("currency", "Currency", "text", true), ("rate", "New rate", "number", true)],
    ),
    (
        "one_off",
        "A one-off receipt or payment",
        &[
            ("name", "What", "text", true),
            ("amount", "Amount (out is negative)", "number", true),
            ("date", "Date", "date", true),
        ],
    ),
];

#[derive(Template)]
#[template(path = "app/scenarios.html")]
struct Form<'a> {
    report: &'a Report,
    may_compare: bool,
    downside: Option<Section>,
    saved: Option<Section>,
    stored: Vec<wco_report::SavedScenario>,
}

#[derive(Template)]
#[template(source = "{{ self.0 }}", ext = "html")]
struct Compared(Section);

pub async fn page(visitor: Visitor, Query(which): Query<Which>) -> Shown {
    let Some(run) = which.open(&visitor).await? else { return Frame::empty("Scenarios", &visitor).await };
    let report = run.report();
    let form = Form {
        report,
        may_compare: visitor.workspace.member.role >= Role::Analyst,
        downside: scenarios::downside(report),
        saved: scenarios::saved(report),
        stored: visitor.workspace.history().scenarios().await?,
    };
    Frame { title: "Scenarios", visitor: &visitor, which: &which, run: Some(&run) }.show(&form).await
}

pub async fn compared(visitor: Visitor, Path(run): Path<String>, Json(body): Json<Scenarios>) -> Shown {
    let comparison = visitor.workspace.history().run(&run).await?.compare(&body.scenarios).await?;
    Ok(Html(Compared(scenarios::side_by_side(&comparison)).render().map_err(RenderError::from)?))
}
