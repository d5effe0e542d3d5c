use serde_json::{Value, json};
use wiremock::{Request, ResponseTemplate};

use super::{Erp, query, reply};
use crate::user::assert_holds;

fn transaction(id: usize, party: &str, total: f64, more: Value) -> Value {
    let role = if party == "Cedar" { "VendorRef" } else { "CustomerRef" };
    let mut it = json!({"Id": id.to_string(), role: {"value": "9", "name": party}, "TxnDate": "2026-01-15", "TotalAmt": total});
    it.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap());
    it
}

fn profit(basis: &str) -> Value {
    let group = |name, figure| json!({"group": name, "Summary": {"ColData": [{"value": "Total"}, {"value": figure}]}});
    let mut expenses = group("Expenses", "70.00");
    expenses["Rows"] = json!({"Row": [cells(&["Rent", "70.00"])]});
    json!({"Header": {"ReportBasis": basis}, "Rows": {"Row": [group("Income", "900.00"), group("COGS", "600.00"), expenses]}})
}

fn cells(values: &[&str]) -> Value {
    json!({"ColData": Vec::from_iter(values.iter().map(|it| json!({"value": it})))})
}

fn general_ledger(rows: Value) -> Value {
    let columns = ["tx_date", "name", "subt_nat_amount"]
        .map(|key| json!({"MetaData": [{"Name": "ColKey", "Value": key}]}));
    json!({"Columns": {"Column": columns}, "Rows": {"Row": rows}})
}

/// Answers by which 400 came in and 250 went out on that day.
pub fn bank(day: &str) -> Vec<(&'static str, Value)> {
    let account = |id, rows: Value| json!({"Header": {"ColData": [{"id": id}]}, "Rows": {"Row": rows}});
    let rows = json!([
        cells(&["Beginning Balance", "", ""]),
        cells(&[day, "Alder", "400.00"]),
        cells(&[day, "Lee & Sons", "-250.00"]),
        account("8", json!([cells(&[day, "Of a sub-account", "9.00"])])),
    ]);
    vec![("GeneralLedger", general_ledger(json!([account("1", rows)])))]
}

/// With these balances of receivables in dollars, and of Undeposited Funds.
fn chart(receivables: u16, undeposited: Option<u16>) -> Vec<Value> {
    let accounts = [
        json!({"Id": "1", "Name": "Main", "AccountType": "Bank", "CurrentBalance": 5000.1}),
        json!({"Id": "2", "Name": "Stock", "AccountType": "Other Current Asset", "CurrentBalance": 100}),
        json!({"Id": "3", "Name": "AR", "AccountType": "Accounts Receivable", "CurrentBalance": receivables}),
        json!({"Id": "4", "Name": "AR EUR", "AccountType": "Accounts Receivable", "CurrentBalance": 200, "CurrencyRef": {"value": "EUR"}}),
        json!({"Id": "5", "Name": "AP", "AccountType": "Accounts Payable", "CurrentBalance": -300}),
    ];
    let waiting = |it| json!({"Id": "6", "Name": "To deposit", "AccountType": "Other Current Asset", "AccountSubType": "UndepositedFunds", "CurrentBalance": it});
    accounts.into_iter().chain(undeposited.map(waiting)).collect()
}

pub fn answer(request: &Request) -> Option<Value> {
    match request.url.path().strip_prefix("/v3/company/77/")? {
        "reports/ProfitAndLoss" => return Some(profit(&query(request, "accounting_method"))),
        "reports/GeneralLedger" => return Some(general_ledger(json!([]))),
        _ => {}
    }
    let text = query(request, "query");
    let after = |word| text.split(' ').skip_while(|it| *it != word).nth(1);
    after("ORDERBY").is_none_or(|it| it == "MetaData.CreateTime").then_some(())?;
    let line = |kind, amount: f64| json!({"Amount": amount, "LinkedTxn": [{"TxnId": "1", "TxnType": kind}]});
    let (entity, euros) =
        (after("FROM")?, json!({"Balance": 200, "CurrencyRef": {"value": "EUR"}, "ExchangeRate": 1.25}));
    let records = match entity {
        "CompanyInfo" => vec![json!({"CompanyName": "Example Mfg"})],
        "Preferences" => vec![json!({"CurrencyPrefs": {"HomeCurrency": {"value": "USD"}}})],
        "Term" => vec![json!({"Id": "3", "DueDays": 30, "DiscountDays": 10, "DiscountPercent": 2.0})],
        // A page of voided invoices lies between the two that count.
        "Invoice" => [transaction(1, "Alder", 1000.0, json!({"Balance": 540}))]
            .into_iter()
            .chain((2..1002).map(|id| transaction(id, "Alder", 0.0, json!({"Balance": 0}))))
            .chain([transaction(1002, "Birch", 200.0, euros)])
            .collect(),
        "CreditMemo" => vec![transaction(1, "Alder", 100.0, json!({"RemainingCredit": 40, "Balance": 100}))],
        "Payment" => vec![
            transaction(
                1,
                "Alder",
                400.0,
                json!({"TxnDate": "2026-02-10", "UnappliedAmt": 0, "Line": [line("Invoice", 400.0)]}),
            ),
            transaction(
                2,
                "Alder",
                0.0,
                json!({"TxnDate": "2026-02-20", "Line": [line("Invoice", 60.0), line("CreditMemo", 60.0)]}),
            ),
        ],
        "Bill" => vec![transaction(
            1,
            "Cedar",
            400.0,
            json!({"Balance": 320, "DueDate": "2026-02-14", "SalesTermRef": {"value": "3"}}),
        )],
        "BillPayment" => vec![transaction(1, "Cedar", 100.0, json!({"Line": [line("Bill", 80.0)]}))],
        "Item" => vec![
            json!({"Id": "1", "Name": "BOLT", "TrackQtyOnHand": true, "QtyOnHand": 3, "PurchaseCost": 40, "AssetAccountRef": {"value": "2"}}),
        ],
        "Account" => chart(500, None),
        _ => Vec::new(),
    };
    let number = |word, usual| after(word).map_or(usual, |it| it.parse().unwrap());
    let page: Vec<_> =
        records.iter().skip(number("STARTPOSITION", 1) - 1).take(number("MAXRESULTS", 100)).collect();
    Some(json!({"QueryResponse": match () {
        () if text.contains("COUNT(*)") => json!({"totalCount": records.len()}),
        () if page.is_empty() => json!({}),
        () => json!({entity: page}),
    }}))
}

#[test]
fn a_fault_with_status_200_is_no_empty_page() {
    let (erp, second) = (Erp::connected("quickbooks"), "STARTPOSITION 1001");
    let throttled = ResponseTemplate::new(403).set_body_string("<Fault>message=ThrottleExceeded</Fault>");
    erp.fail(second, 1, throttled.insert_header("retry-after", "0"));
    let fault = json!({"Fault": {"Error": [{"Message": "System", "Detail": "Try later", "code": "10000"}]}});
    let twice = [1000, 1001].map(|id| transaction(id, "Alder", 0.0, json!({"Balance": 0})));
    erp.refuses(vec![
        (
            second,
            1,
            reply(200, fault).insert_header("intuit_tid", "t-9"),
            "status 200, Try later, intuit_tid t-9",
        ),
        (
            second,
            1,
            ResponseTemplate::new(200).set_body_string("<IntuitResponse><Fault/></IntuitResponse>"),
            "refused Invoice",
        ),
        (second, 1, reply(200, json!({"time": "now"})), "missing field `QueryResponse`"),
        (second, 1, reply(200, json!({"QueryResponse": {}})), "while they were being read"),
        // The count agrees, but one record has come twice in place of another.
        (second, 1, reply(200, json!({"QueryResponse": {"Invoice": twice}})), "while they were being read"),
        ("/token", 1, reply(401, json!({"error": "invalid_client key-77:s3cret-41"})), "invalid_client"),
    ]);
    assert_holds(&erp.files()["payables.csv"], &["2/10 Net 30"]);
    erp.fail("ProfitAndLoss", 1, reply(200, profit("Cash")));
    assert_holds(&erp.notes(), &["not on the accrual basis"]);
}

#[test]
fn undeposited_funds_are_cash_and_a_journal_is_unreconciled_until_it_is_cleared() {
    let erp = Erp::connected("quickbooks");
    erp.fail("FROM Account", 1, reply(200, json!({"QueryResponse": {"Account": chart(620, Some(400))}})));
    assert_holds(&erp.notes(), &["Unreconciled by $120.00", "receivables is $620.00", "come to $500.00"]);
    let report = erp.user.json(&["analyze", "erp"]);
    assert_eq!(
        [&report["unreconciled"], &report["forecast"]["opening_cash"]],
        [&json!(true), &json!("5400.10")]
    );
    erp.notes();
    assert_eq!(erp.user.json(&["analyze", "erp"])["unreconciled"], false);
}

#[test]
fn what_quickbooks_leaves_unsaid_is_worked_out_or_noted() {
    let erp = Erp::connected("quickbooks");
    let line = |kind, amount: u8| json!({"Amount": amount, "LinkedTxn": [{"TxnId": "1", "TxnType": kind}]});
    let item = |name, cost: u8| json!({"Id": name, "Name": name, "TrackQtyOnHand": true, "QtyOnHand": 10, "PurchaseCost": cost, "AssetAccountRef": {"value": "2"}});
    for (query, entity, records) in [
        ("FROM VendorCredit", "VendorCredit", vec![transaction(1, "Cedar", 90.0, json!({}))]),
        (
            "FROM BillPayment",
            "BillPayment",
            vec![transaction(
                1,
                "Cedar",
                10.0,
                json!({"Line": [line("Bill", 80), line("VendorCredit", 70)]}),
            )],
        ),
        ("FROM Item", "Item", vec![item("FREE", 0), item("BOLT", 5)]),
    ] {
        erp.fail(query, 1, reply(200, json!({"QueryResponse": {entity: records}})));
    }
    assert_holds(&erp.user.reads(&["sync", "erp"]), &["no cost for 1 item"]);
    let written = erp.files().into_values().collect::<String>();
    assert_holds(&written, &["10,Cedar,cash", "15,70,Cedar,credit", "-90,2026-01-15,-20,USD", "BOLT,10,5,"]);
}
