//! Two days' books as text in, the variance out. The first close on Friday 3 April 2026, the second a week later.

use std::sync::Arc;

use proptest::prelude::*;
use wco_forecast::Engine;
use wco_ledger::{BankRule, Sort};
use wco_ledger::{Books, EntryId, Money, Side};
use wco_report::{ExpectedFlows, LineVariance, RunId, Split, Variance, VarianceLine};

use crate::*;

type Tables<'a> = &'a [(&'a str, &'a str)];

fn books(day: u8, tables: Tables) -> Books {
    let company = format!("name = 'Example Mfg'\ncurrency = 'USD'\nas_of = 2026-04-{day:02}");
    wco_ingest::parse_text(&[tables, &[("company.toml", &company)]].concat())
        .unwrap_or_else(|error| panic!("{error}"))
}

fn flows(books: &Books) -> Vec<ExpectedFlows> {
    Engine::of(Arc::new(books.clone())).expected_flows()
}

/// With the checks that every variance must pass.
fn compared(then: Tables, now: Tables, rules: &[BankRule]) -> Variance {
    let (then, now) = (books(3, then), books(10, now));
    let old = flows(&then);
    let found = variance(&Period::new((RunId(uuid::Uuid::nil()), true), &old, &then, &[], &now), rules);
    let forecast: Money =
        old.iter().flat_map(|it| &it.flows).filter(|it| it.0 <= now.as_of).map(|it| it.1).sum();
    assert_eq!(found.total().forecast, forecast);
    assert_eq!(found.total().actual, found.weeks.iter().flat_map(|it| &it.actual).copied().sum());
    if let Some(bridge) = bridge(&found, &old, &flows(&now)) {
        assert_eq!(found.opening_cash.unwrap() + found.total().actual, found.closing_cash.unwrap());
        assert_eq!(bridge.old_closing + bridge.steps.iter().map(|it| it.amount).sum(), bridge.new_closing);
    }
    found
}

fn line_of(variance: &Variance, line: VarianceLine) -> &LineVariance {
    variance.lines.iter().find(|it| it.line == line).unwrap()
}

/// Forecast, actual, timing and permanent.
fn figures(variance: &Variance, line: VarianceLine) -> [f64; 4] {
    let Split { forecast, actual, timing, permanent } = line_of(variance, line).split;
    [forecast, actual, timing, permanent].map(Money::to_f64)
}

#[test]
fn each_bill_is_paired_with_its_own_flows() {
    // Rows of number, entity, amount, terms and hold; then what is expected of each open document.
    let cases: [(_, _, &[f64]); 6] = [
        ("instalments", "B1,,100,30/120,", &[-50.0, 0.0]),
        ("blank numbers", ",,70,N30, ,,30,N30,", &[-70.0, -30.0]),
        ("a repeated number, held once", "B1,,70,N30,yes B1,,70,N30,no", &[0.0, -70.0]),
        ("two entities", "B1,US,70,N30,no B1,DE,70,N30,yes", &[-70.0, 0.0]),
        ("a credit that cancels the first of two", ",,70,N30, ,,70,N30, ,,-70,N30,", &[0.0, -70.0, 0.0]),
        ("a credit with its bill's number", "B1,,-20,N30, B1,,70,N30,", &[0.0, -50.0]),
    ];
    for (case, rows, expected) in cases {
        let rows: String = rows.split(' ').map(|row| format!("Oak,2026-04-01,{row}\n")).collect();
        let books = books(
            3,
            &[("payables.csv", &format!("supplier,issued,invoice,entity,amount,terms,hold\n{rows}"))],
        );
        let ledger = books.payables.as_ref().unwrap();
        let flows = flows(&books);
        let pairs = wco_report::flows_by_document(Side::Payable, ledger, &flows);
        let cash = |id| {
            pairs.iter().filter(|it| it.0 == id).flat_map(|it| &it.1.flows).map(|it| it.1).sum::<Money>()
        };
        assert_eq!(Vec::from_iter(ledger.open().map(|(id, _)| cash(id).to_f64())), expected, "{case}");
    }
}

const PROMISED: &str = "invoice,customer,issued,due,amount,promised_on\n1,Alder,2026-03-05,2026-04-04,100,2026-04-07\n2,Birch,2026-03-05,2026-04-04,50,2026-04-08";

#[test]
fn what_became_of_two_promised_invoices() {
    let ledger = |rows: &str| {
        format!(
            "invoice,customer,issued,due,amount,open_amount,paid_on,status\n{}",
            rows.replace('~', "2026-03-05,2026-04-04")
        )
    };
    let cases = [
        (
            "60 of 100 paid; 48 paid and 2 credited",
            "1,Alder,~,100,,,\n2,Birch,~,50,,,",
            "1,2026-04-07,60,cash\n2,2026-04-08,48,cash\n2,2026-04-08,2,credit",
            [108.0, -40.0, -2.0],
        ),
        (
            "written off",
            "1,Alder,~,100,,,\n2,Birch,~,50,,,",
            "1,2026-04-07,100,write_off",
            [0.0, -50.0, -100.0],
        ),
        ("an aging report drops what is paid", "1,ALDER,~,100,40,,", "", [110.0, -40.0, 0.0]),
        (
            "a whole ledger drops what is void",
            "1,Alder,~,100,,2026-04-09,\n2,Birch,~,50,,,void",
            "",
            [100.0, 0.0, -50.0],
        ),
        (
            "paid before the forecast, and posted since",
            "1,Alder,~,100,,2026-04-02,\n2,Birch,~,50,,2026-04-10,",
            "",
            [50.0, 0.0, -100.0],
        ),
        (
            "a credit note that is not yet applied",
            "1,Alder,~,100,,,\n2,Birch,~,50,2,,\nC,Birch,2026-04-09,2026-04-09,-2,,,",
            "",
            [48.0, -100.0, -2.0],
        ),
        ("a customer with a new name", "1,Alder Inc.,~,100,,,\n2,Birch,~,50,,,", "", [0.0, -150.0, 0.0]),
        (
            "a part paid before the forecast, and posted since",
            "1,Alder,~,100,,,\n2,Birch,~,50,,,",
            "1,2026-04-03,30,cash",
            [0.0, -120.0, -30.0],
        ),
        ("paid after the second date", "1,Alder,~,100,,2026-04-13,\n2,Birch,~,50,,,", "", [0.0, -150.0, 0.0]),
    ];
    for (name, rows, payments, [actual, timing, permanent]) in cases {
        let payments: String = payments.lines().map(|row| format!("\nreceivable,{row}")).collect();
        let now = [
            ("receivables.csv", &*ledger(rows)),
            ("payments.csv", &format!("side,invoice,date,amount,kind{payments}")),
        ];
        let found = compared(&[("receivables.csv", PROMISED)], &now, &[]);
        assert_eq!(
            figures(&found, VarianceLine::OpenReceivables),
            [150.0, actual, timing, permanent],
            "{name}"
        );
    }
}

#[test]
fn cash_that_is_posted_late_is_no_write_off() {
    let payments = ("payments.csv", "side,invoice,date,amount\nreceivable,1,2026-04-03,100");
    let (then, now) =
        (books(3, &[("receivables.csv", PROMISED)]), books(10, &[("receivables.csv", PROMISED), payments]));
    let all = settlements::Settlements::of(&[&then, &now], Side::Receivable).unwrap();
    let found: Vec<_> =
        all.documents.values().map(|it| (it.lost.to_f64(), it.posted_late.to_f64())).collect();
    assert_eq!(found, [(0.0, 100.0), (0.0, 0.0)]);
}

#[test]
fn a_credit_that_the_forecast_knew_of_is_no_variance() {
    let bills = "invoice,supplier,issued,due,amount\nK,Keep,2026-04-01,2026-09-01,1";
    let then = format!("{bills}\n1,Cedar,2026-03-05,2026-04-07,100\nC,Cedar,2026-03-09,2026-03-09,-20");
    let found = compared(&[("payables.csv", &then)], &[("payables.csv", bills)], &[]);
    assert_eq!(figures(&found, VarianceLine::OpenPayables), [-80.0, -80.0, 0.0, 0.0]);
}

#[test]
fn a_moved_exchange_rate_is_permanent_once_it_is_cash() {
    let bill = |paid: &str| {
        format!(
            "invoice,supplier,issued,due,amount,currency,paid_on\n1,Cedar,2026-03-05,2026-04-07,100,EUR,{paid}"
        )
    };
    let rates = ("rates.csv", "date,currency,rate\n2026-04-01,EUR,1.10\n2026-04-06,EUR,1.20");
    let line = |paid| {
        figures(
            &compared(&[("payables.csv", &bill("")), rates], &[("payables.csv", &bill(paid)), rates], &[]),
            VarianceLine::OpenPayables,
        )
    };
    assert_eq!([line("2026-04-07"), line("")], [[-110.0, -120.0, 0.0, -10.0], [-110.0, 0.0, 110.0, 0.0]]);
}

const SCHEDULE: (&str, &str) =
    ("schedule.csv", "name,amount,date,category\nPayroll,-400,2026-04-09,payroll\nRent,-70,2026-04-10,rent");

fn statement(account: &str, opening: i32, lines: &[(&str, i32)]) -> String {
    let entry = |(text, amount): &(&str, i32)| {
        format!(
            ":61:260408{}{},00NTRFNONREF\n:86:{text}\n",
            if *amount < 0 { "D" } else { "C" },
            amount.abs()
        )
    };
    let closing = opening + lines.iter().map(|it| it.1).sum::<i32>();
    format!(
        ":20:S\n:25:{account}\n:60F:C260403USD{opening},00\n{}:62F:C260410USD{closing},00\n-\n",
        lines.iter().map(entry).collect::<String>()
    )
}

#[test]
fn bank_lines_are_sorted_and_transfers_left_out() {
    let then =
        [("receivables.csv", PROMISED), SCHEDULE, ("accounts.csv", "account,balance\n111,1000\n222,10")];
    let main = [("ALDER INV 1", 100), ("LOCKBOX 7", 50), ("TO 222", -420), ("MONTHLY CHARGE", -9)];
    let bank =
        statement("111", 1000, &main) + &statement("222", 10, &[("FROM 111", 420), ("PAYROLL APRIL", -415)]);
    let now = [
        ("receivables.csv", "invoice,customer,issued,due,amount\n3,Alder,2026-04-09,2026-05-09,5"),
        SCHEDULE,
        ("bank.sta", &bank),
    ];
    let found = compared(&then, &now, &[]);
    assert_eq!(found.transfers.to_f64(), 420.0);
    assert!(found.notes.concat().contains("No bank line shows Rent"), "{:?}", found.notes);
    assert_eq!(figures(&found, VarianceLine::Scheduled), [-470.0, -415.0, 70.0, -15.0]);
    assert_eq!(figures(&found, VarianceLine::BankLessLedgers), [0.0; 4]);
    assert_eq!(line_of(&found, VarianceLine::Unclassified).items[0].name, "MONTHLY CHARGE");

    let (id, at) = (EntryId(uuid::Uuid::nil()), jiff::Timestamp::UNIX_EPOCH);
    let rule = BankRule {
        id,
        text: "monthly  charge".into(),
        to: Sort::Scheduled,
        item: Some("Bank fees".into()),
        by: "x".into(),
        at,
    };
    let found = compared(&then, &now, &[rule]);
    assert_eq!(figures(&found, VarianceLine::Scheduled), [-470.0, -424.0, 70.0, -24.0]);
    assert_eq!(figures(&found, VarianceLine::Unclassified), [0.0; 4]);
}

#[test]
fn an_estimate_is_matched_within_a_tolerance_and_a_rule_by_whole_words() {
    let schedule = ("schedule.csv", "name,amount,date\nReturn for March,-400.05,2026-04-08");
    let bank = statement("111", 1000, &[("XQ 7781", -400), ("COFFEE", -3), ("WIRE FEE", -9)]);
    let (id, at) = (EntryId(uuid::Uuid::nil()), jiff::Timestamp::UNIX_EPOCH);
    let rule = BankRule {
        id,
        text: "fee".into(),
        to: Sort::Scheduled,
        item: Some("Fees".into()),
        by: "x".into(),
        at,
    };
    let then = [schedule, ("accounts.csv", "account,balance\n111,1000")];
    let found = compared(&then, &[schedule, ("bank.sta", &bank)], &[rule]);
    assert_eq!(figures(&found, VarianceLine::Scheduled), [-400.05, -409.0, 0.0, -8.95]);
    assert_eq!(figures(&found, VarianceLine::Unclassified)[1], -3.0);
}

#[test]
fn without_statements_the_rest_of_the_change_is_unclassified_and_counts_against_the_tolerance() {
    for (closing, unclassified, passes) in
        [("530", 0.0, true), ("459.50", -70.5, true), ("459.49", -70.51, false)]
    {
        let accounts = format!("account,balance\nMain,{closing}");
        let found = compared(
            &[SCHEDULE, ("accounts.csv", "account,balance\nMain,1000")],
            &[("accounts.csv", &accounts)],
            &[],
        );
        assert_eq!(figures(&found, VarianceLine::Scheduled), [-470.0, -470.0, 0.0, 0.0]);
        assert_eq!(
            (figures(&found, VarianceLine::Unclassified)[1], found.is_within_tolerance()),
            (unclassified, passes)
        );
    }
}

/// Opening 900, sales 600, closing 1,000 of which 540 is not yet due: 500 ÷ 960.
#[test]
fn the_collection_effectiveness_index() {
    let ledger = |rows: &str| format!("invoice,customer,issued,due,amount,open_amount\n{rows}");
    let then = books(3, &[("receivables.csv", &ledger("1,Alder,2026-03-01,2026-03-31,900,900"))]);
    let now = books(
        10,
        &[(
            "receivables.csv",
            &ledger("1,Alder,2026-03-01,2026-03-31,900,460\n2,Alder,2026-04-06,2026-05-06,600,540"),
        )],
    );
    assert_eq!(
        collection_effectiveness(&Period::new((RunId(uuid::Uuid::nil()), true), &[], &then, &[], &now)),
        Some(0.521)
    );
}

#[test]
fn the_cycle_s_change_by_cause_and_by_party() {
    let tables = |day, invoices: &str, stock: &str, revenue| {
        let (invoices, stock) = (
            format!("invoice,customer,issued,due,amount\n{invoices}"),
            format!("sku,on_hand,unit_cost\n{stock}"),
        );
        books(
            day,
            &[
                ("receivables.csv", &invoices),
                ("inventory.csv", &stock),
                ("financials.csv", &format!("month,revenue,cogs\n2026-03,{revenue},150")),
            ],
        )
    };
    let then = tables(3, "1,Alder,2026-03-05,2026-04-05,300", "Bolt,100,1", 300);
    let now = tables(
        10,
        "1,Alder,2026-03-05,2026-04-05,300\n2,Birch,2026-04-06,2026-05-06,100",
        "Bolt,50,1.5",
        400,
    );
    let change = cycle_change(&then, &now).unwrap();
    let listed = |all: &[wco_report::CycleCause]| {
        all.iter().map(|it| format!("{} {}", it.name, it.days)).collect::<Vec<_>>().join(", ")
    };
    assert_eq!((change.before, change.after), (50.0, 45.0));
    assert_eq!(
        listed(&change.causes),
        "Invoices not yet due -20, Overdue invoices 30, Monthly revenue -10, Quantities in stock -15, Unit costs 10"
    );
    assert_eq!(listed(&change.parties), "Birch 10, Bolt -5");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: proptest::test_runner::RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_two_weeks_add_up(rows in prop::collection::vec((0..3, -50..500, 1..28, 0..5), 1..12), cash in 0..2000) {
        let ledger = |party: &str, is_later: bool| {
            let row = |(number, &(name, amount, due, fate)): (usize, &(i32, i32, i32, i32))| {
                let open = if is_later { amount * fate / 3 } else { amount };
                (!is_later || fate != 4).then(|| format!("\n{number},P{name},2026-03-01,2026-04-{due:02},{amount},{open}"))
            };
            format!("invoice,{party},issued,due,amount,open_amount{}", rows.iter().enumerate().filter_map(row).collect::<String>())
        };
        let [then, now] = [false, true].map(|it| [ledger("customer", it), ledger("supplier", it), format!("account,balance\nMain,{}", cash * i32::from(it))]);
        let [then, now] = [&then, &now].map(|[sales, bills, cash]| [("receivables.csv", &**sales), ("payables.csv", bills), ("accounts.csv", cash), SCHEDULE]);
        compared(&then, &now, &[]);
    }
}
