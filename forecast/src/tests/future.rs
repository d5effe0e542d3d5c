use wco_ledger::{FindingCode, Line};

use super::{PUNCTUAL, Tables, dated, engine, has_finding, total};

const APRIL_PLAN: (&str, &str) = (
    "financials",
    "month,revenue,cogs,purchases\n2026-04,3000,0,1500\n2026-05,0,0,0\n2026-06,0,0,0\n2026-07,0,0,0",
);
/// December is too old to count, so a month's revenue is 3,000.
const ACTUALS: &str =
    "month,revenue,cogs\n2025-12,9000,9000\n2026-01,2000,2000\n2026-02,3000,2000\n2026-03,4000,2000\n";
/// Ledgers that show only their terms: due when issued.
const CASH_SALES: (&str, &str) =
    ("receivables", "invoice,customer,issued,due,amount\n1,Alder,2026-03-30,2026-03-30,1");
const CASH_BILLS: (&str, &str) =
    ("payables", "invoice,supplier,issued,due,amount\n1,Oak,2026-03-30,2026-03-30,1");
/// 9,100 in the last 91 days.
const SETTLED: &str = ",issued,due,amount,paid_on\n1,Oak,2025-12-01,2025-12-01,777,2025-12-01\n\
                       2,Oak,2026-02-02,2026-02-02,9100,2026-02-02";

fn sales(settings: &str, tables: Tables) -> f64 {
    total(&engine(&format!("{settings}\n{PUNCTUAL}"), tables), Line::FutureSales)
}

#[test]
fn the_plan_is_spread_over_its_month_and_paid_on_the_ledgers_terms() {
    let invoices = "invoice,customer,issued,due,amount\n1,Alder,2026-03-20,2026-03-30,1";
    let engine = engine(PUNCTUAL, &[APRIL_PLAN, ("receivables", invoices)]);
    let weekly: Vec<_> = engine.line(Line::FutureSales).weekly().iter().map(|cash| cash.to_f64()).collect();
    // 100 a day, each ten days later: from 11 April to 10 May.
    assert_eq!(weekly, [0., 400., 700., 700., 700., 500., 0., 0., 0., 0., 0., 0., 0.]);
}

#[test]
fn invoices_and_orders_fill_the_plan_and_never_add_to_it() {
    // Tax, invoiced by 15 April, ordered for April, and the cash from what is not yet invoiced.
    let cases = [
        (0.0, 1200, 0, 1800.0),
        (0.0, 1200, 1000, 1800.0),
        (0.0, 1200, 2500, 2500.0),
        (0.0, 3500, 0, 0.0),
        (0.0, 3500, 400, 400.0),
        (0.2, 1200, 0, 2400.0),
        (0.2, 1200, 2500, 3000.0),
    ];
    for (tax, invoiced, ordered, expected) in cases {
        let invoices =
            format!("invoice,customer,issued,due,amount\n1,Alder,2026-04-10,2026-04-20,{invoiced}");
        let orders = format!("side,order,party,date,open_amount\nsales,7,Alder,2026-04-22,{ordered}");
        let settings = format!("as_of = 2026-04-15\nsales_tax_rate = {tax}");
        let found = sales(&settings, &[APRIL_PLAN, ("receivables", &invoices), ("orders", &orders)]);
        assert_eq!(found, expected, "tax {tax}, invoiced {invoiced}, ordered {ordered}");
    }
}

#[test]
fn an_order_is_paid_on_its_own_terms_or_else_its_partys() {
    let bills = "invoice,supplier,issued,due,amount\n1,Oak,2026-03-10,2026-03-30,1";
    let cases = [
        ("", "2026-04-07,1000,net 30", "05-07 -1000"),
        ("", "2026-04-07,1000,30% now; balance 62 days", "04-07 -300, 06-08 -700"),
        ("", "2026-04-01,900,30/60/90", "05-01 -300, 06-01 -300, 06-30 -300"),
        ("", "2026-04-07,1000,", "04-27 -1000"),
        ("", "2026-03-02,1000,", "04-21 -1000"),
        ("", "2026-04-05,1000,", "04-27 -1000"),
        ("purchase_tax_rate = 0.1", "2026-04-07,1000,", "04-27 -1100"),
    ];
    for (settings, row, expected) in cases {
        let orders = format!("side,order,party,date,open_amount,terms\npurchase,7,OAK,{row}");
        let engine = engine(settings, &[("payables", bills), ("orders", &orders)]);
        assert_eq!(dated(&engine, Line::FuturePurchases), expected, "{settings} {row}");
    }
}

#[test]
fn past_the_plan_sales_follow_the_run_rate() {
    let planned = [ACTUALS, "2026-04,1000,0"].concat();
    assert_eq!(sales("", &[CASH_SALES, ("financials", ACTUALS)]), 9000.0);
    assert_eq!(sales("", &[CASH_SALES, ("financials", &planned)]), 7000.0);
    assert_eq!(sales("sales_tax_rate = 0.2", &[CASH_SALES, ("financials", ACTUALS)]), 10800.0);
    // Invoices hold their tax already.
    assert_eq!(
        sales("sales_tax_rate = 0.2", &[("receivables", &["invoice,customer", SETTLED].concat())]),
        9100.0
    );
}

#[test]
fn purchases_come_from_their_column_then_bills_then_cost_less_payroll() {
    let history = ["invoice,supplier", SETTLED].concat();
    let history = ("payables", history.as_str());
    let (costs, stated) =
        (("financials", ACTUALS), ("financials", "month,revenue,cogs,purchases\n2026-03,3000,2000,1200"));
    let payroll = (
        "schedule",
        "name,amount,date,repeat,category\nWages,-500,2026-01-20,monthly,payroll\nRent,-90,2026-01-20,monthly,",
    );
    let cases: [(&str, Tables, f64, bool); 7] = [
        ("", &[APRIL_PLAN, history], -1500.0, false),
        ("", &[stated, history, payroll], -3600.0, false),
        ("purchase_tax_rate = 0.1", &[stated, history], -3960.0, false),
        ("", &[costs, history, payroll], -9100.0, false),
        ("", &[costs, CASH_BILLS], -6000.0, true),
        ("", &[costs, CASH_BILLS, payroll], -4500.0, true),
        ("purchase_tax_rate = 0.1", &[costs, CASH_BILLS, payroll], -4950.0, true),
    ];
    for (settings, tables, expected, is_from_cost) in cases {
        let engine = engine(settings, tables);
        assert_eq!(total(&engine, Line::FuturePurchases), expected, "{settings} {tables:?}");
        assert_eq!(has_finding(&engine, FindingCode::PurchasesFromCogs), is_from_cost, "{tables:?}");
    }
}

#[test]
fn what_the_forecast_lacks_is_a_finding() {
    let cases: [(&str, Tables, FindingCode); 5] = [
        ("", &[CASH_SALES], FindingCode::NoFutureSales),
        ("", &[CASH_BILLS], FindingCode::NoFuturePurchases),
        ("", &[APRIL_PLAN], FindingCode::TermsAssumed),
        ("", &[("accounts", "account,balance\nMain,1")], FindingCode::CostsUnchecked),
        ("sales_tax_rate = 0.2", &[CASH_SALES], FindingCode::TaxNotRemitted),
    ];
    let complete = engine("", &[APRIL_PLAN, CASH_SALES, CASH_BILLS]);
    for (settings, tables, code) in cases {
        assert!(has_finding(&engine(settings, tables), code), "{code}");
        assert!(!has_finding(&complete, code), "{code}");
    }
}

#[test]
fn a_thin_or_small_ledger_gives_way_to_the_cost_of_goods_sold() {
    // Each bill's date, amount and status; then purchases, and the finding. Cost of goods sold gives 6,000.
    let codes = [FindingCode::PurchasesFromCogs, FindingCode::ThinPurchasesHistory];
    let cases = [
        ("2026-01-01,10,paid 2026-03-10,10,open", -6000.0, Some(codes[0])),
        ("2025-10-01,10,paid", -6000.0, Some(codes[0])),
        ("2025-11-01,10,paid 2025-12-01,10,paid", -6000.0, Some(codes[0])),
        ("2025-05-01,10,paid 2025-06-01,10,paid 2026-03-10,10,open", -6000.0, Some(codes[0])),
        ("2025-12-01,10,paid 2026-02-01,910,paid", -6000.0, Some(codes[0])),
        ("2025-12-01,10,paid 2026-02-01,1820,paid", -1820.0, None),
    ];
    for (rows, expected, code) in cases {
        let rows: String = rows.split(' ').map(|row| format!(",Oak,COD,{row}\n")).collect();
        let bills = format!("invoice,supplier,terms,issued,amount,status\n{rows}");
        let engine = engine("", &[("financials", ACTUALS), ("payables", &bills)]);
        assert_eq!(total(&engine, Line::FuturePurchases), expected, "{rows}");
        assert_eq!(codes.map(|it| has_finding(&engine, it)), codes.map(|it| Some(it) == code), "{rows}");
    }
}

#[test]
fn unapplied_cash_does_not_cut_the_run_rate() {
    let invoices = ["invoice,customer", SETTLED, "\nU,Oak,2026-03-30,2026-03-30,-6000,"].concat();
    assert_eq!(sales("", &[("receivables", &invoices)]), 9100.0);
}

#[test]
fn a_ledger_under_half_of_what_its_terms_imply_is_a_finding() {
    // 100 a day on 30 days' terms.
    let months = ("financials", "month,revenue,cogs,purchases\n2026-03,1,1,3033.33");
    for (open, is_small) in [(1490, true), (1510, false)] {
        let bills = format!("invoice,supplier,issued,terms,amount\n1,Oak,2026-03-20,net 30,{open}");
        assert_eq!(
            has_finding(&engine("", &[months, ("payables", &bills)]), FindingCode::PayablesLookSmall),
            is_small
        );
    }
}

#[test]
fn a_customer_in_arrears_stays_as_far_behind() {
    // 100 a day, due when issued. Each day late takes a day's sales out of the 13 weeks.
    let months = ("financials", "month,revenue,cogs\n2026-04,3000,0\n2026-05,3100,0\n2026-06,3000,0");
    for (due, amount, disputed, days_late) in [
        ("2026-02-01", 2100, "", 21.0),
        ("2026-03-03", 9000, "", 28.0),
        ("2026-02-01", 1400, "", 0.0),
        ("2026-02-01", 2100, "yes", 0.0),
        ("2025-12-01", 2100, "", 0.0),
    ] {
        let invoices =
            format!("invoice,customer,issued,due,amount,disputed\n1,Alder,{due},{due},{amount},{disputed}");
        assert_eq!(
            sales("", &[months, ("receivables", &invoices)]),
            100.0 * (91.0 - days_late),
            "{due} {amount}"
        );
    }
}
