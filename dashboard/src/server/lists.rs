//! A run's long lists, and their columns.

use std::sync::Arc;

use serde::Deserialize;
use wco_ledger::Side;
use wco_orchestrator::OpenRun;
use wco_report::{Customer, Decision, DiscountChoice, ExpectedDocument, Segment, StockItem, Supplier};

use super::failure::Failure;
use super::listing::{Column, Datum, Head, Selected, Selection, select};

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum List {
    Invoices,
    Customers,
    Bills,
    Suppliers,
    Discounts,
    Items,
}

impl List {
    pub fn key(self) -> &'static str {
        match self {
            List::Invoices => "invoices",
            List::Customers => "customers",
            List::Bills => "bills",
            List::Suppliers => "suppliers",
            List::Discounts => "discounts",
            List::Items => "items",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            List::Invoices => "Open invoices",
            List::Customers => "Customers",
            List::Bills => "Open bills",
            List::Suppliers => "Suppliers",
            List::Discounts => "Discounts",
            List::Items => "Items",
        }
    }

    pub async fn of(self, run: &OpenRun) -> Result<OpenList<'_>, Failure> {
        let documents = match self {
            List::Invoices => run.documents(Side::Receivable).await?,
            List::Bills => run.documents(Side::Payable).await?,
            _ => Arc::default(),
        };
        Ok(OpenList { list: self, run, documents })
    }
}

pub struct OpenList<'a> {
    list: List,
    run: &'a OpenRun,
    documents: Arc<[ExpectedDocument]>,
}

impl OpenList<'_> {
    pub fn select(&self, selection: &Selection, skip: usize, most: usize) -> Result<Selected<'_>, Failure> {
        let report = self.run.report();
        match self.list {
            List::Invoices => {
                select(&self.documents, &documents("Customer", "/customer"), selection, skip, most)
            }
            List::Bills => {
                select(&self.documents, &documents("Supplier", "/supplier"), selection, skip, most)
            }
            List::Customers => select(&report.receivables.customers, &customers(), selection, skip, most),
            List::Suppliers => select(&report.payables.suppliers, &suppliers(), selection, skip, most),
            List::Discounts => select(&report.payables.discounts, &discounts(), selection, skip, most),
            List::Items => select(&report.inventory.items, &items(), selection, skip, most),
        }
    }
}

type Read<T> = for<'a> fn(&'a T) -> Datum<'a>;

fn column<T>(class: &'static str, key: &'static str, label: &'static str, datum: Read<T>) -> Column<T> {
    Column { head: Head { key, label, class, page: None }, datum, fact: |_| None }
}

fn named<T>(key: &'static str, label: &'static str, page: &'static str, datum: Read<T>) -> Column<T> {
    Column { head: Head { key, label, class: "text", page: Some(page) }, datum, fact: |_| None }
}

fn figure<T>(key: &'static str, label: &'static str, datum: Read<T>) -> Column<T> {
    column("figure", key, label, datum)
}

fn traced<T>(
    key: &'static str,
    label: &'static str,
    datum: Read<T>,
    fact: fn(&T) -> Option<String>,
) -> Column<T> {
    Column { fact, ..figure(key, label, datum) }
}

fn or_missing<'a, T>(value: Option<T>, datum: fn(T) -> Datum<'a>) -> Datum<'a> {
    value.map_or(Datum::Missing, datum)
}

fn fact(noun: &str, name: &str, figure: &str) -> Option<String> {
    Some(format!("{noun}.{name}.{figure}"))
}

fn documents(party: &'static str, page: &'static str) -> [Column<ExpectedDocument>; 8] {
    [
        named("party", party, page, |it| Datum::Text(&it.party)),
        column("label", "number", "Number", |it| Datum::Text(&it.number)),
        figure("open", "Open", |it| Datum::Money(it.open)),
        figure("due", "Due", |it| Datum::Date(it.due)),
        figure("expected_on", "Expected", |it| or_missing(it.expected_on, Datum::Date)),
        figure("in_forecast", "In 13 weeks", |it| Datum::Money(it.in_forecast)),
        column("text quiet", "why", "Why then", |it| Datum::Text(&it.why)),
        column("label quiet", "place", "Source", |it| Datum::Text(&it.place)),
    ]
}

fn customers() -> [Column<Customer>; 7] {
    [
        named("name", "Customer", "/customer", |it| Datum::Text(&it.name)),
        traced(
            "balance",
            "Balance",
            |it| Datum::Money(it.balance),
            |it| fact("customer", &it.name, "balance"),
        ),
        figure("share", "Share", |it| Datum::Share(it.share)),
        traced(
            "overdue",
            "Overdue",
            |it| Datum::Money(it.overdue),
            |it| fact("customer", &it.name, "overdue"),
        ),
        traced(
            "days_overdue",
            "Days overdue",
            |it| or_missing(it.days_overdue, Datum::Number),
            |it| fact("customer", &it.name, "days_overdue"),
        ),
        traced(
            "terms_days",
            "Terms, days",
            |it| or_missing(it.terms_days, Datum::Number),
            |it| fact("customer", &it.name, "terms"),
        ),
        traced(
            "days_late",
            "Pays late by, days",
            |it| or_missing(it.days_late, Datum::Number),
            |it| fact("customer", &it.name, "days_late"),
        ),
    ]
}

fn suppliers() -> [Column<Supplier>; 8] {
    [
        named("name", "Supplier", "/supplier", |it| Datum::Text(&it.name)),
        column("label", "segment", "Segment", |it| {
            Datum::Text(match it.segment {
                Segment::Strategic => "Strategic",
                Segment::Leverage => "Leverage",
                Segment::Bottleneck => "Bottleneck",
                Segment::Routine => "Routine",
            })
        }),
        column("label", "mark", "Mark", |it| Datum::Text(it.mark.label())),
        traced(
            "balance",
            "Balance",
            |it| Datum::Money(it.balance),
            |it| fact("supplier", &it.name, "balance"),
        ),
        traced("spend", "Spend", |it| Datum::Money(it.spend), |it| fact("supplier", &it.name, "billed")),
        figure("share", "Share", |it| Datum::Share(it.share)),
        traced(
            "terms_days",
            "Terms, days",
            |it| or_missing(it.terms_days, Datum::Number),
            |it| fact("supplier", &it.name, "terms"),
        ),
        traced(
            "days_late",
            "Paid late by, days",
            |it| or_missing(it.days_late, Datum::Number),
            |it| fact("supplier", &it.name, "days_late"),
        ),
    ]
}

fn discounts() -> [Column<DiscountChoice>; 8] {
    [
        named("supplier", "Supplier", "/supplier", |it| Datum::Text(&it.supplier)),
        column("label", "invoice", "Number", |it| Datum::Text(&it.invoice)),
        figure("open", "Open", |it| Datum::Money(it.open)),
        figure("saving", "Saving", |it| Datum::Money(it.saving)),
        figure("annual_return", "Yearly return", |it| or_missing(it.annual_return, Datum::Share)),
        figure("deadline", "Pay by", |it| Datum::Date(it.deadline)),
        column("label", "decision", "Decision", |it| {
            Datum::Text(match it.decision {
                Decision::Take => "Take",
                Decision::Skip => "Skip",
                Decision::Expired => "Expired",
            })
        }),
        column("text quiet", "reason", "Why", |it| Datum::Text(&it.reason)),
    ]
}

fn items() -> [Column<StockItem>; 11] {
    [
        named("sku", "SKU", "/item", |it| Datum::Text(&it.sku)),
        column("text", "description", "Description", |it| Datum::Text(&it.description)),
        column("label", "class", "Class", |it| or_missing(it.class, |class| Datum::Text(class.label()))),
        column("label", "status", "Status", |it| Datum::Text(it.status.label())),
        column("label", "kind", "Kind", |it| {
            or_missing(it.kind, |kind| Datum::Text(wco_ledger::InventoryKind::label(Some(kind))))
        }),
        traced("on_hand", "On hand", |it| Datum::Number(it.on_hand), |it| fact("item", &it.sku, "on_hand")),
        traced(
            "monthly_demand",
            "Demand a month",
            |it| or_missing(it.monthly_demand, Datum::Number),
            |it| fact("item", &it.sku, "monthly_demand"),
        ),
        traced(
            "safety_stock",
            "Safety stock",
            |it| or_missing(it.safety_stock, Datum::Count),
            |it| fact("item", &it.sku, "safety_stock"),
        ),
        traced(
            "reorder_point",
            "Reorder point",
            |it| or_missing(it.reorder_point, Datum::Count),
            |it| fact("item", &it.sku, "reorder_point"),
        ),
        traced("value", "Value", |it| Datum::Money(it.value), |it| fact("item", &it.sku, "value")),
        traced(
            "excess",
            "Excess",
            |it| or_missing(it.excess, Datum::Money),
            |it| fact("item", &it.sku, "excess"),
        ),
    ]
}
