//! The document's lists as tables.

use std::hash::BuildHasher;

use wco_ledger::{Id, Table, Terms};

use super::Object;
use crate::field::Field;
use crate::schema;
use crate::sheet::{Cell, Entry, Sheet};

pub struct List {
    pub key: &'static str,
    pub table: Table,
    /// Columns with the keys that may fill them, the best first. Any column's own name also does.
    keys: &'static [(&'static str, &'static [&'static str])],
}

pub const LISTS: [List; 3] = [
    List {
        key: "ar_invoices",
        table: Table::Receivables,
        keys: &[
            ("invoice", &["invoice_id"]),
            ("customer", &["customer_name", "customer_id"]),
            ("issued", &["issue_date", "invoice_date"]),
            ("due", &["due_date"]),
            ("status", &["payment_status"]),
        ],
    },
    List {
        key: "ap_invoices",
        table: Table::Payables,
        keys: &[
            ("invoice", &["invoice_id"]),
            ("supplier", &["vendor_name", "vendor_id"]),
            ("issued", &["invoice_date", "issue_date"]),
            ("due", &["due_date"]),
            ("status", &["payment_status"]),
        ],
    },
    List {
        key: "skus",
        table: Table::Inventory,
        keys: &[
            ("sku", &["sku_id"]),
            ("description", &["name"]),
            ("on_hand", &["quantity_on_hand"]),
            ("monthly_demand", &["avg_monthly_demand"]),
            ("monthly_demand_sd", &["std_monthly_demand"]),
        ],
    },
];

impl List {
    pub(super) fn sheet<'a>(&self, file: &'a str, objects: &[(u32, Object<'_>)]) -> Option<Sheet<'a>> {
        let keys = |column: &'static str| {
            let own = self.keys.iter().filter(move |(name, _)| *name == column);
            own.flat_map(|(_, keys)| keys.iter().copied()).chain([column])
        };
        let record = |(line, object): &(u32, Object<'_>)| {
            let cell = |field: Field| {
                let own = keys(field.name()).find_map(|key| object.cell(key));
                let text = own.or_else(|| (field == Field::Terms).then(|| terms(object))?)?;
                Some((field, Cell::Text(text.into())))
            };
            // A row repeats another only if the keys that are not used agree too.
            let all: Vec<_> = object.0.iter().map(|(key, value)| (key, value.get())).collect();
            Entry {
                line: *line,
                fingerprint: foldhash::quality::FixedState::default().hash_one(all),
                cells: schema::fields(self.table).filter_map(cell).collect(),
            }
        };
        let headers = schema::columns(self.table).filter_map(|column| keys(column).next()).map(str::to_owned);
        let records: Vec<_> = objects.iter().map(record).collect();
        let place = (file, Id::at(0));
        (!records.is_empty())
            .then(|| Sheet::from_list(self.table, place, Some(self.key), headers.collect(), records))
    }
}

/// An invoice's terms as a table would write them, with the discount that the document keeps apart.
fn terms(invoice: &Object<'_>) -> Option<String> {
    let in_days = invoice.cell("payment_terms_days").and_then(|days| days.parse::<f64>().ok());
    let written = invoice.cell("payment_terms").or(in_days.map(|days| format!("Net {days}")));
    let Some(issued) = invoice.date("invoice_date").or(invoice.date("issue_date")) else { return written };
    let read = written.as_deref().and_then(|text| text.parse::<Terms>().ok());
    let has_discount = read.as_ref().is_some_and(|terms| terms.discounts(issued).next().is_some());
    let due = invoice.date("due_date").or(read.as_ref().map(|terms| terms.due(issued)));
    let net = due.map(|due| f64::from(due - issued)).or(in_days).map(|days| format!("Net {days}"));

    if invoice.cell("discount_available").is_some_and(|available| available == "false") {
        return if has_discount || read.is_none() { net.or(written) } else { written };
    }
    let percent = invoice.cell("discount_pct").filter(|percent| percent.parse() != Ok(0.0_f64));
    match (percent, invoice.date("discount_deadline")) {
        (Some(percent), Some(deadline)) => {
            Some(format!("{percent}/{} {}", deadline - issued, net.unwrap_or_default()))
        }
        (Some(percent), None) if !has_discount => {
            Some(format!("{percent}% with no usable discount_deadline"))
        }
        _ if read.is_none() && in_days.is_some() => net,
        _ => written,
    }
}
