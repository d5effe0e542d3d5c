use serde_json::{Value, json};
use wiremock::{Request, ResponseTemplate};

use super::{Erp, query, reply};

const JANUARY_15: &str = "/Date(1768435200000+0000)/";

fn document(kind: &str, id: &str, party: &str, [total, open]: [f64; 2], more: Value) -> Value {
    let (key, left) =
        if kind.ends_with("CREDIT") { ("CreditNote", "RemainingCredit") } else { ("Invoice", "AmountDue") };
    let mut it = json!({
        "Type": kind, format!("{key}ID"): id, format!("{key}Number"): "", "Contact": {"Name": party}, "Date": JANUARY_15,
        "Status": "AUTHORISED", "Total": total, left: open, "CurrencyCode": "USD", "CurrencyRate": 1.0,
    });
    it.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap());
    it
}

fn report(rows: Value) -> Value {
    json!({"Reports": [{"Rows": rows}]})
}

fn row(kind: &str, cells: &[&str]) -> Value {
    let cell = |text| json!({"Value": text, "Attributes": [{"Id": "accountID", "Value": text}]});
    json!({"RowType": kind, "Cells": Vec::from_iter(cells.iter().map(cell))})
}

fn profit(revenue: &str) -> Value {
    let sections = [
        ["SummaryRow", revenue, "900.00"],
        ["SummaryRow", "Total Cost of Sales", "600.00"],
        ["Row", "Gross Profit", "300.00"],
    ];
    report(
        sections
            .map(|[kind, label, figure]| json!({"RowType": "Section", "Rows": [row(kind, &[label, figure])]}))
            .into(),
    )
}

/// Its pages hold two records, whatever is asked.
pub fn answer(request: &Request) -> Option<Value> {
    if request.url.path() == "/Connections" {
        return Some(json!([{"tenantId": "t-1", "tenantName": "Example Mfg"}]));
    }
    (request.headers.get("xero-tenant-id")? == "t-1" && request.headers.get("accept")? == "application/json")
        .then_some(())?;
    let (name, link) = (request.url.path().strip_prefix("/api.xro/2.0/")?, json!({"InvoiceID": "i1"}));
    let payment = |id, status| json!({"PaymentID": id, "Status": status, "Date": "/Date(1770681600000+0000)/", "Amount": 400.0, "Invoice": link});
    let records = match name {
        "Organisation" => {
            return Some(json!({"Organisations": [{"Name": "Example Mfg", "BaseCurrency": "USD"}]}));
        }
        "Items" => {
            return Some(
                json!({"Items": [{"Code": "BOLT", "QuantityOnHand": 3.0, "TotalCostPool": 100.0}, {"Code": "ADVICE"}]}),
            );
        }
        "Accounts" => {
            return Some(json!({"Accounts": [{"AccountID": "Card", "BankAccountType": "CREDITCARD"}]}));
        }
        "Reports/ProfitAndLoss" => return Some(profit("Total Income")),
        "Reports/BankSummary" => {
            let rows = [
                row("Row", &["Main", "1", "5000.10"]),
                row("Row", &["Card", "0", "-70"]),
                row("SummaryRow", &["Total", "1", "4930.10"]),
            ];
            return Some(report(
                json!([row("Header", &["Bank Accounts", "Opening Balance", "Closing Balance"]), {"RowType": "Section", "Rows": rows}]),
            ));
        }
        "Invoices" => vec![
            document("ACCREC", "i1", "Alder", [1000.0, 540.0], json!({"InvoiceNumber": "INV-1"})),
            json!({"InvoiceID": "i2", "Status": "DRAFT"}),
            document(
                "ACCREC",
                "i3",
                "Birch",
                [200.0, 200.0],
                json!({"CurrencyCode": "EUR", "CurrencyRate": 0.8}),
            ),
            document("ACCPAY", "i4", "Cedar", [150.0, 150.0], json!({"InvoiceNumber": "Rent"})),
            document("ACCPAY", "i5", "Cedar", [150.0, 150.0], json!({"InvoiceNumber": "Rent"})),
        ],
        "CreditNotes" => {
            let parts =
                json!({"Allocations": [{"Amount": 60.0, "Date": "2026-02-20T00:00:00", "Invoice": link}]});
            vec![document("ACCRECCREDIT", "c1", "Alder", [100.0, 40.0], parts)]
        }
        "Payments" => vec![payment("p1", "AUTHORISED"), payment("p2", "DELETED")],
        "Overpayments" | "Prepayments" => Vec::new(),
        _ => return None,
    };
    let page = records.chunks(2).nth(query(request, "page").parse::<usize>().ok()? - 1).unwrap_or_default();
    Some(json!({"pagination": {"itemCount": records.len()}, name: page}))
}

#[test]
fn a_fault_in_mid_page_is_waited_out_or_changes_nothing() {
    let (erp, second) = (Erp::connected("xero"), "Invoices page=2");
    let limit = |seconds| ResponseTemplate::new(429).insert_header("retry-after", seconds);
    erp.fail(second, 2, limit("0"));
    erp.fail(second, 1, ResponseTemplate::new(503));
    erp.refuses(vec![
        (second, 5, limit("0"), "refused Invoices (status 429)"),
        (second, 1, limit("7200"), "try again in 120 minutes"),
        (second, 1, ResponseTemplate::new(200), "cannot be read"),
        (second, 1, ResponseTemplate::new(200).set_body_string(r#"{"Invoices": [{"Invo"#), "cannot be read"),
        (second, 1, reply(200, json!({"Status": "OK"})), "it has no Invoices"),
        (
            second,
            1,
            reply(200, json!({"pagination": {"itemCount": 5}, "Invoices": []})),
            "while they were being read",
        ),
        (second, 1, reply(200, json!({"Invoices": [{"InvoiceID": "i1"}]})), "while they were being read"),
        (
            second,
            1,
            reply(403, json!({"detail": "AuthenticationUnsuccessful"})),
            "403, AuthenticationUnsuccessful",
        ),
        ("ProfitAndLoss", 1, reply(200, profit("Total Takings")), "do not come to its gross profit"),
    ]);
}
