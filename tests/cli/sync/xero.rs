use serde_json::{Value, json};
use wiremock::{Request, ResponseTemplate};

use super::{Erp, query, reply};
use crate::user::assert_holds;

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
    let section = |title, rows: &[(&str, [&str; 2])]| json!({"RowType": "Section", "Title": title, "Rows": Vec::from_iter(rows.iter().map(|(kind, cells)| row(kind, cells)))});
    report(json!([
        section("Income", &[("Row", ["Sales", "900.00"]), ("SummaryRow", [revenue, "900.00"])]),
        section("Less Cost of Sales", &[("SummaryRow", ["Total Cost of Sales", "600.00"])]),
        section("", &[("Row", ["Gross Profit", "300.00"])]),
        section(
            "Less Operating Expenses",
            &[("Row", ["Rent", "70.00"]), ("SummaryRow", ["Total Operating Expenses", "70.00"])]
        ),
        section("", &[("Row", ["Net Profit", "230.00"])]),
    ]))
}

fn balances(main: &str) -> Value {
    let rows = [
        row("Row", &["Main", "1", main]),
        row("Row", &["Card", "0", "-70"]),
        row("SummaryRow", &["Total", "1", "4930.10"]),
    ];
    report(
        json!([row("Header", &["Bank Accounts", "Opening Balance", "Closing Balance"]), {"RowType": "Section", "Rows": rows}]),
    )
}

/// Answers by which 400 came in and 250 went out on that day.
pub fn bank(day: &str) -> Vec<(&'static str, Value)> {
    let paid = json!({
        "PaymentID": "p1", "Status": "AUTHORISED", "Date": day, "Amount": 400, "BankAmount": 400, "PaymentType": "ACCRECPAYMENT",
        "Account": {"AccountID": "Main"}, "Invoice": {"InvoiceID": "i1", "Contact": {"Name": "Alder"}},
    });
    let spent = |id, account, status| {
        json!({
            "BankTransactionID": id, "Type": "SPEND", "Status": status, "Date": day, "Total": 250,
            "BankAccount": {"AccountID": account}, "Contact": {"Name": "Lee & Sons"},
        })
    };
    let spent = [
        spent("t1", "Main", "AUTHORISED"),
        spent("t2", "Main", "DELETED"),
        spent("t3", "Card", "AUTHORISED"),
    ];
    vec![
        ("Payments", json!({"pagination": {"itemCount": 1}, "Payments": [paid]})),
        ("BankTransactions", json!({"pagination": {"itemCount": 3}, "BankTransactions": spent})),
        ("BankSummary", balances("5000.10")),
        ("BankSummary", balances("4850.10")),
    ]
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
        "Reports/BankSummary" => return Some(balances("5000.10")),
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
        "Overpayments" | "Prepayments" | "BankTransactions" => Vec::new(),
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
    ]);
    erp.fail("ProfitAndLoss", 1, reply(200, profit("Total Takings")));
    assert_holds(&erp.notes(), &["do not come to its gross profit"]);
}

#[test]
fn a_foreign_account_s_transactions_are_in_the_currency_of_its_balance() {
    let erp = Erp::connected("xero");
    erp.notes();
    let day = (erp.books().as_of - 9).to_string();
    let sync = |rate: Value| {
        let chart = json!([
            {"AccountID": "Main", "CurrencyCode": "EUR"}, {"AccountID": "Card", "BankAccountType": "CREDITCARD"},
        ]);
        erp.fail("/Accounts", 1, reply(200, json!({"Accounts": chart})));
        for (text, mut body) in bank(&day) {
            let first = body.get_mut(text).and_then(|it| it.get_mut(0));
            first.into_iter().for_each(|it| it["CurrencyRate"] = rate.clone());
            erp.fail(text, 1, reply(200, body));
        }
        let notes = erp.notes();
        let moved = erp.books().statements.into_iter().flat_map(|it| it.movements);
        (notes, Vec::from_iter(moved.map(|it| it.amount.normalize().to_string())).join(" "))
    };
    assert_eq!(sync(json!(0.8)), ("[]".to_owned(), "500 -312.5".to_owned()));
    let (notes, moved) = sync(Value::Null);
    assert_holds(&notes, &["transactions of Main are left out"]);
    assert_eq!(moved, "");
}
