use wco_ledger::{Category, Repeat, Side};

use super::*;

#[test]
fn months_are_actual_once_they_have_ended() {
    let books = read(
        "== financials.csv\nmonth,revenue,cogs,kind\n2026-04,1,1,\n2026-03,1,1,plan\n2026-03,1,1,\n2026-04,1,1,actual",
    )
    .unwrap();
    let months: Vec<_> = books.financials.iter().map(|it| format!("{} {:?}", it.month, it.kind)).collect();
    assert_eq!(months, ["2026-03 Actual", "2026-03 Plan", "2026-04 Plan"]);
    assert_holds(&findings(&books), &["unfinished_month", "line 5"]);
}

#[test]
fn stock_keeps_missing_figures_missing_and_later_usage_out() {
    let books = read(
        "== inventory.csv\nsku,on_hand,unit_cost,lead_time_days,monthly_demand\nA,-2,0.125,10.5,\nB,1,1,N/A,-\n\
         == usage.csv\nsku,date,quantity\nB,2026-03-31,-3\nB,2026-04-01,4\nZ,2026-03-01,5",
    )
    .unwrap();
    assert_holds(&findings(&books), &["negative_stock", "A (inventory.csv line 2)", "Z (usage.csv line 4)"]);
    let stock = books.stock.unwrap();
    let items: Vec<_> = stock.items.iter().map(|item| (item.lead_time_days, item.monthly_demand)).collect();
    assert_eq!(items, [(Some(11), None), (None, None)]);
    let usage: Vec<_> =
        stock.usage.iter().map(|it| (stock.item(it.item).sku.as_str(), it.quantity)).collect();
    assert_eq!(usage, [("B", -3.0)]);
}

#[test]
fn accounts_schedule_and_orders_are_converted() {
    let books = read(
        "== rates.csv\ndate,currency,rate\n2026-03-21,EUR,1.105\n\
         == accounts.csv\naccount,balance,currency,restricted\nMain,100,EUR,no\nEscrow,7,,TRUE\n\
         == schedule.csv\nname,amount,date,repeat,category,currency\nWages,-10,2026-04-01,Semi-monthly,Payroll,EUR\n\
         == orders.csv\nside,order,party,date,open_amount,currency,terms\npurchase,P1,A,2026-04-20,20,EUR,Net 7",
    )
    .unwrap();
    let (item, order) = (&books.schedule[0], &books.orders[0]);
    let amounts = [books.opening_cash().unwrap(), item.amount, order.open];
    assert_eq!(amounts.map(|amount| amount.to_string()), ["110.50", "-11.05", "22.10"]);
    assert_eq!((item.repeat, item.category()), (Some(Repeat::Semimonthly), Category::Payroll));
    assert_eq!((order.side, order.terms.clone()), (Side::Payable, "Net 7".parse().ok()));
    assert_eq!(findings(&books), "");
}

#[test]
fn impossible_rows_are_refused() {
    for (fixture, word) in [
        ("inventory.csv\nsku,on_hand,unit_cost\nA,1,1\nA,2,1", "also on line 2"),
        ("inventory.csv\nsku,on_hand,unit_cost\nA,1e15,1e15", "over the limit"),
        ("inventory.csv\nsku,on_hand,unit_cost\nA,1,-1", "is negative"),
        ("inventory.csv\nsku,on_hand,unit_cost,lead_time_days\nA,1,1,70000", "not a lead time"),
        ("financials.csv\nmonth,revenue,cogs\n2026-03,1,1\n2026-03,2,2", "also on line 2"),
        ("financials.csv\nmonth,revenue,cogs\n2026-03,1,", "column cogs"),
        ("rates.csv\ndate,currency,rate\n2026-03-01,EUR,0", "not a rate"),
        ("rates.csv\ndate,currency,rate\n2026-03-01,EUR,1\n2026-03-01,EUR,2", "line 2"),
        ("schedule.csv\nname,amount,date,repeat\nA,1,2026-04-01,daily", "fortnightly"),
        ("schedule.csv\nname,amount,date,until\nA,1,2026-04-01,2026-03-01", "before the first date"),
        ("accounts.csv\naccount,balance\nA,1\nB,", "line 3"),
        ("usage.csv\nsku,date,quantity\nA,2026-03-02,1\nB,2026-03-02,", "line 3"),
        ("accounts.csv\naccount,balance,restricted\nA,1,maybe", "yes, no"),
    ] {
        assert_refused(&format!("== {fixture}"), &[word]);
    }
}

#[test]
fn doubtful_scheduled_items_are_findings() {
    let cases: [(&str, &[&str]); 7] = [
        ("Loan,-5,,MAIN", &[]),
        ("Loan,-5,,Escrow", &["restricted_account", "Loan (schedule.csv line 2)"]),
        ("Loan,-5,,Other", &["unknown_account"]),
        ("Insurance proceeds,5,,", &[]),
        ("Factory rent,-5,,", &[]),
        ("Tax refund,5,tax,", &[]),
        ("Parent company,5,,", &[]),
    ];
    for (row, expected) in cases {
        let books = read(&format!(
            "== accounts.csv\naccount,balance,restricted\nMain,1,no\nEscrow,1,yes\n\
             == schedule.csv\ndate,name,amount,category,account\n2026-04-01,{row}"
        ));
        assert_holds(&findings(&books.unwrap()), expected);
    }
}

#[test]
fn a_cost_with_no_minus_sign_is_asked_about() {
    for (row, name) in [("Staff,5,Payroll", "staff"), ("Bonus payout,5,", "bonus payout")] {
        let schedule =
            format!("== schedule.csv\ndate,name,amount,category\n2026-04-01,{row}\n2026-05-01,{row}\n");
        assert_refused(&schedule, &["go out or come in", &format!("\"direction of: {name}\" = \"out\"")]);
        for (answer, total) in [("out", "-10.00"), ("in", "10.00")] {
            let books =
                read(&format!("{schedule}== answers.toml\n'direction of: {name}' = '{answer}'")).unwrap();
            assert_eq!(
                books.schedule.iter().map(|it| it.amount).sum::<wco_ledger::Money>().to_string(),
                total
            );
        }
    }
}

#[test]
fn names_that_differ_in_case_or_spacing_are_one_party_but_not_one_item() {
    let books = read(
        "== receivables.csv\ninvoice,customer,entity,issued,due,amount\n1,Müller Tools,US,2026-03-01,2026-03-31,1000\n\
         2,MÜLLER  TOOLS,us,2026-03-01,2026-03-31,-100\n\
         == payments.csv\nside,invoice,party,entity,date,amount\nreceivable,1,müllertools,Us,2026-03-20,400\n\
         == orders.csv\nside,order,party,date,open_amount\nsales,1,müller tools,2026-04-09,1\n\
         sales,2,Birch,2026-04-09,1\nsales,3,BIRCH,2026-04-09,1\n\
         == inventory.csv\nsku,on_hand,unit_cost\n10m,1,1\n10M,1,1",
    )
    .unwrap();
    let ledger = books.receivables.as_ref();
    assert_eq!(ledger.unwrap().parties.iter().map(|(_, name)| name).collect::<Vec<_>>(), ["Müller Tools"]);
    assert_eq!(documents(ledger), "1 2026-03-31 600; 2 2026-03-31 -100");
    assert_eq!(
        books.orders.iter().map(|it| &*it.party).collect::<Vec<_>>(),
        ["Müller Tools", "Birch", "Birch"]
    );
    assert_eq!(books.stock.unwrap().items.len(), 2);
}

#[test]
fn a_row_of_totals_is_no_item_or_account() {
    let stock = "== inventory.csv\nsku,on_hand,unit_cost\nA,1,1\nGrand Total,1,1\n";
    let books = read(&format!("{stock}== accounts.csv\naccount,balance\nA,1\nTOTAL:,1")).unwrap();
    assert_eq!((books.stock.unwrap().items.len(), books.accounts.len()), (1, 1));
}
