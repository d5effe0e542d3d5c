use serde_json::{Value, json};
use wiremock::{Request, ResponseTemplate};

use super::{Erp, query, reply};
use crate::user::assert_holds;

fn invoice(name: &str, party: &str, [total, open]: [f64; 2], [currency, account]: [&str; 2]) -> Value {
    let rate = if currency == "EUR" { 1.25 } else { 1.0 };
    json!({
        "name": name, "customer": party, "supplier": party, "posting_date": "2026-01-15", "currency": currency, "conversion_rate": rate,
        "party_account_currency": account, "grand_total": total, "base_grand_total": total * rate, "rounded_total": 0.0,
        "outstanding_amount": open, "docstatus": 1,
    })
}

fn entry(
    name: &str,
    day: &str,
    [kind, voucher]: [&str; 2],
    [against_kind, against]: [&str; 2],
    amount: f64,
) -> Value {
    json!({
        "name": name, "posting_date": day, "account_type": "Receivable", "account_currency": "USD", "party_type": "Customer",
        "party": "Alder", "voucher_type": kind, "voucher_no": voucher, "against_voucher_type": against_kind,
        "against_voucher_no": against, "amount_in_account_currency": amount, "delinked": u8::from(name == "e5"),
    })
}

fn records(doctype: &str) -> Option<Vec<Value>> {
    let (own, payment) = (["Sales Invoice", "S1"], ["Payment Entry", "P1"]);
    let bin = |name, warehouse| json!({"name": name, "item_code": "BOLT", "warehouse": warehouse, "actual_qty": 1.5, "stock_value": 50.0});
    Some(match doctype {
        "Company" => vec![json!({"name": "Example Mfg", "default_currency": "USD"})],
        "Sales%20Invoice" => vec![
            invoice("S1", "Alder", [1000.0, 540.0], ["USD"; 2]),
            invoice("S2", "Birch", [200.0, 200.0], ["EUR"; 2]),
            invoice("S3", "Alder", [-60.0, 0.0], ["USD"; 2]),
            json!({"name": "S4", "docstatus": 0}),
            json!({"name": "S5", "docstatus": 1, "company": "Another"}),
        ],
        // It is in euros, but what is outstanding is in the dollars of its account.
        "Purchase%20Invoice" => vec![invoice("B1", "Cedar", [240.0, 300.0], ["EUR", "USD"])],
        "Payment%20Ledger%20Entry" => vec![
            entry("e1", "2026-01-15", own, own, 1000.0),
            entry("e2", "2026-02-10", payment, own, -400.0),
            entry("e3", "2026-02-10", payment, payment, -40.0),
            entry("e4", "2026-02-20", ["Sales Invoice", "S3"], own, -60.0),
            entry("e5", "2026-02-21", payment, own, -9.0),
        ],
        "Warehouse" => vec![
            json!({"name": "East"}),
            json!({"name": "Other", "company": "Another"}),
            json!({"name": "West"}),
        ],
        "Bin" => vec![bin("b1", "East"), bin("b2", "Other"), bin("b3", "West")],
        "Account" => vec![
            json!({"name": "Cost", "root_type": "Expense", "account_type": "Cost of Goods Sold"}),
            json!({"name": "Income", "root_type": "Income", "is_group": 1}),
            json!({"name": "Main", "root_type": "Asset", "account_type": "Bank", "account_currency": "USD"}),
            json!({"name": "Rent", "root_type": "Expense"}),
            json!({"name": "Sales", "root_type": "Income"}),
        ],
        "Payment%20Schedule" | "GL%20Entry" => Vec::new(),
        _ => return None,
    })
}

/// Answers by which 400 came in and 250 went out on that day.
pub fn bank(day: &str) -> Vec<(&'static str, Value)> {
    let posting = |name, against, debit: u16, credit: u16| {
        json!({
            "name": name, "posting_date": day, "against": against, "debit_in_account_currency": debit, "credit_in_account_currency": credit,
        })
    };
    vec![(
        "GL%20Entry",
        json!({"data": [posting("g1", "Alder", 400, 0), posting("g2", "Lee & Sons", 0, 250)]}),
    )]
}

/// Its pages hold two records, with only the fields that are asked for.
pub fn answer(request: &Request) -> Option<Value> {
    let rows = json!([{"account": "Income", "total": 900}, {"account": "Sales", "total": 900}, {}, [], {"account": "Cost", "total": 600}, {"account": "Rent", "total": 70}]);
    match request.url.path().strip_prefix("/api/")?.split_once('/')? {
        ("method", "erpnext.accounts.utils.get_balance_on") => Some(json!({"message": 5000.1})),
        ("method", _) => Some(json!({"message": {"result": rows}})),
        (_, doctype) => {
            let filters: Vec<(String, String, Value)> =
                serde_json::from_str(&query(request, "filters")).ok()?;
            let fields: Vec<String> = serde_json::from_str(&query(request, "fields")).ok()?;
            (doctype != "Payment%20Schedule" || query(request, "parent").ends_with(" Invoice"))
                .then_some(())?;
            let passes = |it: &Value| {
                filters.iter().all(|(field, test, value)| match it.get(field) {
                    Some(own) if test == ">" => own.as_str() > value.as_str(),
                    own => own.is_none_or(|own| own == value),
                })
            };
            let asked = |it: Value| Value::from_iter(fields.iter().map(|name| (name, it[name].clone())));
            Some(
                json!({"data": Vec::from_iter(records(doctype)?.into_iter().filter(passes).take(2).map(asked))}),
            )
        }
    }
}

#[test]
fn an_error_or_hidden_rows_are_never_an_empty_ledger() {
    let (erp, second) = (Erp::connected("erpnext"), r#""name",">","S2""#);
    erp.fail(
        second,
        1,
        ResponseTemplate::new(429).set_body_string("Too Many Requests").insert_header("retry-after", "0"),
    );
    erp.fail("query_report", 3, reply(417, json!({"exc_type": "FiscalYearError"})));
    erp.refuses(vec![
        (second, 1, reply(417, json!({"exc_type": "ValidationError"})), "417, ValidationError"),
        (second, 1, reply(200, json!({})), "missing field `data`"),
        (second, 1, ResponseTemplate::new(302).insert_header("location", "/login"), "check its address"),
    ]);
    erp.fail("query_report", 1, reply(200, json!({"message": {"prepared_report": true}})));
    erp.fail("Payment%20Schedule", 1, ResponseTemplate::new(403));
    assert_holds(&erp.notes(), &["missing field `result`", "Each Sales Invoice falls due whole"]);
    for doctype in ["Sales%20Invoice", "Purchase%20Invoice", "Ledger%20Entry"] {
        erp.fail(doctype, 1, reply(200, json!({"data": []})));
    }
    assert!(erp.user.run(&["sync", "erp"]).err.contains("shows no invoice or bill at all"));
}

#[test]
fn holds_end_namesakes_stay_apart_and_all_cash_and_instalments_are_read() {
    let erp = Erp::connected("erpnext");
    let with = |name, party, open, more: Value| {
        let mut it = invoice(name, party, [1000.0, open], ["USD"; 2]);
        it.as_object_mut().unwrap().remove("supplier");
        it.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap());
        it
    };
    let named = |name, party, open| with(name, party, open, json!({"customer_name": "Alder"}));
    let held = |name, day| with(name, "Cedar", 1000.0, json!({"on_hold": 1, "release_date": day}));
    let term = |name, parent, due, amount: u16, (kind, discount): (&str, u8)| {
        json!({
            "name": name, "parent": parent, "due_date": due, "payment_amount": amount,
            "discount_type": kind, "discount": discount, "discount_date": "2026-01-25",
        })
    };
    let account = |name, root, kind| json!({"name": name, "root_type": root, "account_type": kind});
    for (text, records) in [
        ("resource/Sales%20Invoice", vec![named("S1", "Alder", 540.0), named("S9", "C-2", 1000.0)]),
        (
            "resource/Purchase%20Invoice",
            vec![held("B1", ""), held("B2", "2026-02-01"), held("B3", "2099-01-05")],
        ),
        (
            "Payment%20Schedule",
            vec![
                term("t1", "S1", "2026-03-16", 700, ("Percentage", 0)),
                term("t2", "S1", "2026-02-14", 300, ("Percentage", 2)),
                term("t3", "S9", "2026-02-14", 1000, ("Amount", 15)),
            ],
        ),
        (
            "resource/Account",
            vec![
                account("Overdraft", "Liability", "Bank"),
                account("Till", "Asset", "Cash"),
                account("Visa", "Liability", "Bank"),
                account("Zenith", "Asset", "Bank"),
            ],
        ),
    ] {
        erp.fail(text, 1, reply(200, json!({"data": records})));
    }
    erp.fail("account=Overdraft", 1, reply(200, json!({"message": -700})));
    erp.notes();
    assert_holds(
        &erp.files().into_values().collect::<String>(),
        &[
            "S1,Alder,2026-01-15,300,2026-02-14,0,USD,2/10 Net 30\n",
            "S1,Alder,2026-01-15,700,2026-03-16,540,USD,\n",
            "S9,Alder (C-2),2026-01-15,1000,2026-02-14,1000,USD,1.5/10 Net 30\n",
            "B1,Cedar,2026-01-15,1000,2026-01-15,1000,USD,,yes,\n",
            "B2,Cedar,2026-01-15,1000,2026-01-15,1000,USD,,,\n",
            "B3,Cedar,2026-01-15,1000,2026-01-15,1000,USD,,yes,2099-01-05\n",
        ],
    );
    let cash = Vec::from_iter(
        erp.books().accounts.iter().map(|it| format!("{} {}", it.name, it.balance.decimal().normalize())),
    );
    // Flows that name no account go to the first.
    assert_eq!(cash, ["Zenith 5000.1", "Overdraft -700", "Till 5000.1"]);
}
