//! Two Mondays in a row, from an accounting system's aging reports and the bank's statements as they come.

use std::fs;

use calamine::{Data, Reader, Xlsx};
use rust_decimal::{Decimal, dec};
use serde_json::Value;

use crate::user::{User, assert_holds, column, each, money};

const SETTINGS: &str =
    "name = 'Example Mfg'\ncurrency = 'USD'\nminimum_cash = 40000\npayment_runs = ['thursday']\n";
const FACILITY: &str = "[facility]\nlimit = 90000\ndrawn = 10000\ninventory_advance = 0\ninterest_rate = 0.09\n[covenants]\nminimum_liquidity = 1000\n";

/// QuickBooks' aging detail report. Each row is a date, a number, a name, a due date, an amount and what is open.
fn aging(is_sales: bool, day: &str, rows: &[(&str, &str, &str, &str, &str, &str)]) -> String {
    let (title, party, kind) =
        if is_sales { ("A/R", "Customer", "Invoice") } else { ("A/P", "Vendor", "Bill") };
    let row = |(date, number, name, due, amount, open): &(_, _, _, _, _, _)| {
        format!(",{date},{kind},{number},{name},{due},\"{amount}\",\"{open}\"\r\n")
    };
    let total: Decimal = rows.iter().map(|it| it.5.replace(',', "").parse::<Decimal>().unwrap()).sum();
    format!(
        "Example Mfg\r\n{title} Aging Detail\r\n\"As of {day}, 2026\"\r\n\r\n,Date,Transaction Type,Num,{party},Due Date,Amount,Open Balance\r\n{}TOTAL,,,,,,,${total}\r\n",
        rows.iter().map(row).collect::<String>()
    )
}

pub fn first_monday(user: &User) {
    let invoices = [
        ("03/16/2026", "1001", "Alder Tools", "04/15/2026", "100,000.00", "100,000.00"),
        ("03/17/2026", "1002", "=Birch Marine", "04/16/2026", "50,000.10", "50,000.10"),
        ("01/20/2026", "1003", "Elm Pumps", "02/19/2026", "7,000.00", "7,000.00"),
    ];
    let bills = [
        ("03/14/2026", "B-7", "Cedar Steel", "04/21/2026", "30,000.00", "30,000.00"),
        ("03/25/2026", "B-8", "Cedar Steel", "04/23/2026", "4,000.00", "4,000.00"),
    ];
    fs::remove_dir_all(user.path("books")).unwrap();
    fs::create_dir(user.path("books")).unwrap();
    user.write("books/company.toml", &format!("{SETTINGS}{FACILITY}"));
    user.write(
        "books/schedule.csv",
        "name,amount,date,category,repeat\nPayroll,-20000,2026-04-22,payroll,fortnightly\n",
    );
    user.write("books/financials.csv", "month,revenue,cogs,purchases\n2026-03,120000,70000,30000\n");
    user.write("books/AR Aging.csv", &aging(true, "April 17", &invoices));
    user.write("books/AP Aging.csv", &aging(false, "April 17", &bills));
    user.write("books/bank.sta", ":20:A\n:25:4401\n:60F:C260410USD45000,00\n:61:260414C5000,00NTRFNONREF\n:86:DEPOSIT\n:62F:C260417USD50000,00\n-\n");
}

pub fn second_monday(user: &User) {
    let invoices = [
        ("03/16/2026", "1001", "Alder Tools", "04/15/2026", "100,000.00", "40,000.00"),
        ("01/20/2026", "1003", "Elm Pumps", "02/19/2026", "7,000.00", "7,000.00"),
        ("04/21/2026", "1004", "=Birch Marine", "05/21/2026", "28,000.00", "28,000.00"),
    ];
    user.write("books/AR Aging.csv", &aging(true, "April 24", &invoices));
    user.write(
        "books/AP Aging.csv",
        &aging(
            false,
            "April 24",
            &[("03/25/2026", "B-8", "Cedar Steel", "04/23/2026", "4,000.00", "4,000.00")],
        ),
    );
    let lines = [
        "21C60000,00:ALDER TOOLS 1001",
        "22C50000,10:REMOTE DEPOSIT",
        "22D20350,00:ADP WAGE PAY",
        "23D30000,00:CEDAR STEEL",
        "24D45,50:ANALYSIS FEE",
    ];
    let lines: String =
        lines.iter().map(|it| format!(":61:2604{}\n", it.replace(':', "NTRFNONREF\n:86:"))).collect();
    user.write(
        "books/bank.sta",
        &format!(":20:B\n:25:4401\n:60F:C260417USD50000,00\n{lines}:62F:C260424USD109604,60\n-\n"),
    );
}

fn line(variance: &Value, name: &str) -> [Decimal; 4] {
    let line = each(&variance["lines"]).find(|it| it["line"] == name).unwrap();
    ["forecast", "actual", "timing", "permanent"].map(|it| money(&line[it]))
}

/// Every cell's value, and every formula.
pub fn contents(user: &User, path: &str) -> (String, String) {
    let mut book: Xlsx<_> = calamine::open_workbook(user.path(path)).unwrap();
    let (mut values, mut formulas) = (String::new(), String::new());
    for name in book.sheet_names() {
        values.extend(
            book.worksheet_range(&name).unwrap().used_cells().map(|(.., it): (_, _, &Data)| format!("{it}|")),
        );
        formulas.extend(book.worksheet_formula(&name).unwrap().used_cells().map(|(.., it)| format!("{it}|")));
    }
    (values, formulas)
}

#[test]
fn two_mondays() {
    let user = User::with_books(&[]);
    first_monday(&user);
    assert_holds(&user.run(&["variance", "books"]).err, &["no earlier forecast"]);
    user.analyzes(&[]);
    for (kind, number, date) in [
        ("promise", "1001", "2026-04-21"),
        ("promise", "1002", "2026-04-22"),
        ("promise", "1003", "2026-05-08"),
    ] {
        user.reads(&["overrides", kind, number, date, "--reason", "They rang", "--by", "credit control"]);
    }
    user.reads(&["overrides", "hold", "b-8", "--reason", "Short delivery"]);
    let first = user.analyzes(&[]);
    assert_eq!(money(&first["forecast"]["weeks"][0]["lines"]["open_receivables"]), dec!(150000.10));
    user.reads(&["runs", "submit"]);
    user.reads(&["runs", "show", "--out", "sent"]);
    user.reads(&[
        "overrides",
        "line",
        "Afterthought",
        "-1",
        "2026-04-20",
        "--reason",
        "A later run must not be the baseline",
    ]);
    user.analyzes(&[]);

    second_monday(&user);
    let second = user.analyzes(&[]);
    assert_eq!(
        [
            &second["receivables"]["balance"],
            &second["payables"]["balance"],
            &second["forecast"]["opening_cash"]
        ],
        ["75000.00", "4000.00", "109604.60"]
    );
    assert_eq!(second["unreconciled"], false);
    assert_eq!(
        column(&second["overrides"], "standing"),
        ["broken", "gone", "rolled_forward", "in_force", "in_force"]
    );
    assert_holds(&user.reads(&["expected", "--party", "elm"]), &["8 May promised"]);
    assert_holds(&user.reads(&["rules", "add", "adp wage", "--item", "Payroll"]), &["matches 1 line"]);
    assert_holds(&user.reads(&["rules", "add", "lottery", "--to", "customers"]), &["matches no bank line"]);
    user.reads(&["comment", "add", "open_receivables", "Alder pays the rest in May", "--share"]);
    user.reads(&["comment", "add", "scheduled", "Overtime again"]);
    let variance = user.json(&["variance", "books"]);
    assert_eq!(
        (&variance["baseline"], &variance, variance["tolerance"][0]["passes"].as_bool()),
        (&first["run"], &user.json(&["variance"]), Some(false))
    );
    assert_eq!(
        line(&variance, "open_receivables"),
        [dec!(150000.10), dec!(110000.10), dec!(-40000), dec!(0)]
    );
    assert_eq!(line(&variance, "scheduled"), [dec!(-20000), dec!(-20350), dec!(0), dec!(-350)]);
    assert_eq!(line(&variance, "unclassified")[1], dec!(-45.50));
    assert_eq!(each(&variance["lines"]).map(|it| money(&it["actual"])).sum::<Decimal>(), dec!(59604.60));
    let closing = |report: &Value, week: usize| report["forecast"]["weeks"][week]["closing_cash"].clone();
    assert_eq!(
        ["old_closing", "new_closing", "final_closing"].map(|it| variance["bridge"][it].clone()),
        [closing(&first, 12), closing(&second, 11), closing(&second, 12)]
    );

    assert_workbooks(&user, &first, &closing(&second, 12));
    assert_comments_last(&user);
}

/// They outlast a day's move of the books, and one that comes after a submission is still shown.
fn assert_comments_last(user: &User) {
    let next_day = (user.json(&["variance"])["to"].as_str().unwrap().parse::<wco_ledger::Date>().unwrap()
        + 1)
    .to_string();
    user.analyzes(&["--as-of", &next_day]);
    user.reads(&["runs", "submit"]);
    user.reads(&["comment", "add", "scheduled", "Said too late"]);
    assert_holds(&user.reads(&["variance"]), &["Overtime again", "Said too late"]);
}

/// The first Monday's are as they were sent, and the second's keep what is internal from the lender.
fn assert_workbooks(user: &User, first: &Value, closing_cash: &Value) {
    user.reads(&["runs", "show", first["run"].as_str().unwrap(), "--out", "again"]);
    for name in ["forecast.xlsx", "forecast-lender.xlsx"] {
        assert!(
            fs::read(user.path("sent").join(name)).unwrap()
                == fs::read(user.path("again").join(name)).unwrap(),
            "{name}"
        );
    }
    user.reads(&["runs", "show", "--out", "second"]);
    let [(own, formulas), (lenders, _)] =
        ["second/forecast.xlsx", "second/forecast-lender.xlsx"].map(|it| contents(user, it));
    let private = ["Overtime again", "They rang", "Proposed", "AR Aging.csv"];
    assert_holds(&own, &private);
    assert!(
        !private.iter().any(|it| lenders.contains(it))
            && !own.contains("Differs")
            && !formulas.contains("Birch")
    );
    assert_holds(
        &lenders,
        &["Alder pays the rest in May", "|=Birch Marine|", &format!("|{}|", money(closing_cash).normalize())],
    );
}

#[test]
fn an_override_that_fits_nothing_is_refused() {
    let invoices = "invoice,customer,issued,due,amount\n7,Alder,2026-03-05,2026-04-04,100\n7,Birch,2026-03-05,2026-04-04,50\n";
    let user = User::with_books(&[("receivables.csv", invoices)]);
    user.analyzes(&[]);
    for (words, message) in [
        ("promise 8 2026-04-10", "No open invoice is numbered 8"),
        ("promise 7 2026-04-10", "open for Alder in receivables and Birch"),
        ("promise 7 2026-03-31 --party alder", "from 2026-04-01"),
        ("promise 7 2026-04-10 --party birch --amount 50.01", "$50.00 is open"),
        ("hold 7", "No open bill"),
        ("line Fee -0.001 2026-04-10", "at most 2 decimals"),
        ("dispute 7 --party alder --until 2026-01-01", "expire before"),
    ] {
        let done = user
            .run(&[&["overrides"][..], &words.split(' ').collect::<Vec<_>>(), &["--reason", "Why"]].concat());
        assert_eq!(done.status, Some(1), "{words}");
        assert_holds(&done.err, &[message]);
    }
    assert_holds(&user.reads(&["overrides", "list"]), &["no overrides"]);
}

#[test]
fn a_run_is_explained_with_the_overrides_that_it_had() {
    let user = User::with_books(&[]);
    user.analyzes(&[]);
    let added = user.json(&["overrides", "line", "Legal fees", "-1234", "2026-04-02", "--reason", "Quoted"]);
    let run = user.analyzes(&[])["run"].as_str().unwrap().to_owned();
    user.reads(&["overrides", "remove", added["id"].as_str().unwrap()]);
    assert_eq!(money(&user.analyzes(&[])["forecast"]["weeks"][0]["lines"]["scheduled"]), dec!(0));
    assert_holds(&user.reads(&["explain", &run, "forecast.week_1.scheduled"]), &["Legal fees", "1,234"]);
}

/// One payment of an overdue invoice may be chance. Forty are not.
#[test]
fn an_accepted_step_is_measured_against_its_baseline() {
    for (count, realised) in [(1, None), (40, Some(dec!(350000)))] {
        let rows = |row: fn(i32) -> String| (0..count).map(row).collect::<String>();
        let invoices = rows(|n| format!("R{n},Firm {n},2026-01-05,2026-02-04,10000\n"));
        let user = User::with_books(&[(
            "receivables.csv",
            &format!("invoice,customer,issued,due,amount\n{invoices}"),
        )]);
        let first = user.analyzes(&[]);
        user.reads(&["roadmap", "accept", "chase_overdue"]);
        let paid = rows(|n| {
            format!("receivable,R{n},2026-04-09,8750,cash\nreceivable,R{n},2026-04-09,1250,write_off\n")
        });
        user.write("books/payments.csv", &format!("side,invoice,date,amount,kind\n{paid}"));
        for day in ["2026-04-07", "2026-04-14", "2026-04-21"] {
            user.analyzes(&["--as-of", day]);
            user.reads(&["variance"]);
        }
        let review = user.json(&["variance"]);
        let result = &review["results"][0];
        assert_eq!(result["outcome"].as_object().map(|it| money(&it["realised"])), realised);
        assert_eq!(
            [&result["baseline"], &review["rolling"]["from"], &review["from"]],
            ["2026-03-31", "2026-03-31", "2026-04-14"]
        );
        assert_eq!(column(&review["accuracy"], "to"), ["2026-04-21", "2026-04-14", "2026-04-07"]);
        assert_eq!(money(&review["rolling"]["weeks"][1]["actual"][0]), Decimal::from(8750 * count));
        let first = first["run"].as_str().unwrap();
        user.reads(&["roadmap", "reject", "chase_overdue", "--reason", "Enough", "--run", first]);
        assert_eq!(user.json(&["variance"])["results"][0]["outcome"], result["outcome"]);
    }
}

#[test]
fn a_submission_is_of_the_user_s_own_company_and_says_what_it_lacks() {
    let user = User::with_books(&[]);
    let own = user.analyzes(&[])["run"].take();
    user.reads(&["demo"]);
    user.reads(&["overrides", "dispute", "R2", "--reason", "Damaged"]);
    assert_holds(&user.run(&["runs", "submit"]).err, &["It lacks 1 override"]);
    assert_eq!(user.json(&["runs", "submit"])["run"], own);
    user.analyzes(&[]);
    assert_holds(&user.run(&["runs", "submit"]).err, &["has been submitted"]);
}
