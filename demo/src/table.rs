//! The generated records as CSV files.

use wco_ledger::{Date, SourceFile};

use crate::stock::Item;
use crate::trade::{Document, Terms, Trade};

/// No cell needs quoting: every word comes from this crate, and none holds a comma or a quote.
pub fn csv(name: &str, header: &str, rows: impl IntoIterator<Item = String>) -> SourceFile {
    let mut text = format!("{header}\n");
    for row in rows {
        text.push_str(&row);
        text.push('\n');
    }
    SourceFile { name: name.to_owned(), bytes: text.into_bytes() }
}

pub fn receivables(sales: &Trade) -> SourceFile {
    let rows = sales.documents.iter().map(|invoice| {
        format!("{},{},{}", document(sales, invoice), flag(invoice.disputed), day(invoice.promised_on))
    });
    let header = "invoice,customer,issued,due,terms,amount,open_amount,paid_on,disputed,promised_on";
    csv("receivables.csv", header, rows)
}

pub fn payables(purchases: &Trade) -> SourceFile {
    let row = |bill: &Document| {
        format!("{},{}", document(purchases, bill), flag(purchases.parties[bill.party].critical))
    };
    let header = "invoice,supplier,issued,due,terms,amount,open_amount,paid_on,critical";
    csv("payables.csv", header, purchases.documents.iter().map(row))
}

pub fn payments(sales: &Trade, purchases: &Trade) -> SourceFile {
    let mut rows = Vec::new();
    for (side, trade) in [("receivable", sales), ("payable", purchases)] {
        for Document { number, party, parts, .. } in &trade.documents {
            let party = &trade.parties[*party].name;
            rows.extend(
                parts.iter().map(|(date, amount)| format!("{side},{number},{party},{date},{amount}")),
            );
        }
    }
    csv("payments.csv", "side,invoice,party,date,amount", rows)
}

pub fn orders(sales: &Trade, purchases: &Trade) -> SourceFile {
    let rows = [("sales", sales), ("purchase", purchases)].into_iter().flat_map(|(side, trade)| {
        trade.orders.iter().map(move |Document { number, party, issued, amount, .. }| {
            let party = &trade.parties[*party];
            format!("{side},{number},{},{issued},{amount},{}", party.name, terms(party.terms))
        })
    });
    csv("orders.csv", "side,order,party,date,open_amount,terms", rows)
}

pub fn inventory(stock: &[Item]) -> SourceFile {
    let rows = stock.iter().map(|item| {
        let Item {
            sku, description, category, supplier, on_hand, unit_cost, lead_time_days, min_order, reorder_point, ..
        } = item;
        format!(
            "{sku},{description},{category},{supplier},{on_hand},{unit_cost},{lead_time_days},{min_order},{reorder_point}"
        )
    });
    csv(
        "inventory.csv",
        "sku,description,category,supplier,on_hand,unit_cost,lead_time_days,min_order,reorder_point",
        rows,
    )
}

pub fn usage(stock: &[Item]) -> SourceFile {
    let rows = stock.iter().flat_map(|Item { sku, usage, .. }| {
        usage.iter().map(move |(date, quantity)| format!("{sku},{date},{quantity}"))
    });
    csv("usage.csv", "sku,date,quantity", rows)
}

/// The columns that both ledgers start with.
fn document(trade: &Trade, document: &Document) -> String {
    let Document { number, issued, due, amount, .. } = document;
    let party = &trade.parties[document.party];
    let terms = if amount.is_negative() { String::new() } else { terms(party.terms) };
    let (open, paid_on) = (document.open_amount(), day(document.paid_on));
    format!("{number},{},{issued},{due},{terms},{amount},{open},{paid_on}", party.name)
}

fn terms(terms: Terms) -> String {
    match terms {
        Terms::Net(days) => format!("Net {days}"),
        Terms::Discount(percent) => format!("{percent}/10 Net 30"),
    }
}

fn day(date: Option<Date>) -> String {
    date.map(|date| date.to_string()).unwrap_or_default()
}

fn flag(is_set: bool) -> &'static str {
    if is_set { "yes" } else { "" }
}
