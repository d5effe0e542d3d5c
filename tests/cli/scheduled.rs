//! Cash outside the ledgers: no all-clear without evidence, and a controller's word over two weeks.

use rust_decimal::{Decimal, dec};
use serde_json::Value;
use wco_ledger::Date;

use crate::user::{COMPANY, User, assert_holds, each, money};
use crate::weekly::contents;

#[test]
fn nothing_gives_an_all_clear_until_the_costs_are_checked() {
    let user = User::with_books(&[("schedule.csv", "name,amount,date\nRent,-1000,2026-04-15\n")]);
    user.write("books/company.toml", &format!("{COMPANY}[covenants]\nminimum_liquidity = 5\n"));
    let done = user.run(&["analyze", "books", "--fail-on", "risk", "--out", "out"]);
    assert_eq!(done.status, Some(3), "{}", done.err);
    let surfaces = [
        done.out.split_whitespace().collect::<Vec<_>>().join(" "),
        std::fs::read_to_string(user.path("out/report.html")).unwrap(),
        contents(&user, "out/forecast.xlsx").0,
        contents(&user, "out/forecast-lender.xlsx").0,
        user.reads(&["ask", "can we pay 500 on the 15th?"]),
        user.reads(&["treasury", "plan"]),
    ];
    for text in surfaces {
        assert_holds(&text, &["costs are unchecked", "profit and loss"]);
        for all_clear in ["above the minimum", "Yes.", "under 1%", "|OK|", "Cash stays"] {
            assert!(!text.contains(all_clear), "{all_clear:?} in:\n{text}");
        }
    }
    user.write("books/company.toml", &format!("{COMPANY}schedule_is_complete = true\n"));
    assert_holds(&user.reads(&["analyze", "books", "--fail-on", "risk"]), &["above the minimum"]);
}

/// Books with nothing but a statement of these days. Wages are 2,000 on Fridays and rent is 3,000 on the 6th.
fn statement(user: &User, from: &str, to: &str) {
    let [first, from, to] = ["2025-11-03", from, to].map(|it| it.parse::<Date>().unwrap());
    let (mut text, mut balance) = ("Date,Description,Amount,Balance\n".to_owned(), 90_000);
    for day in first.through(to).filter(|it| (*it - first) % 7 < 5) {
        let is_rent_day = day.day() == 6 || ((day - first) % 7 == 0 && (7..=8).contains(&day.day()));
        let lines = [
            (true, "DEPOSIT", 400 + day.day() * 37 % 300),
            ((day - first) % 7 == 4, "WAGES", -2000),
            (is_rent_day, "MILL ESTATES", -3000),
        ];
        for (_, name, amount) in lines.into_iter().filter(|it| it.0) {
            balance += amount;
            text.extend((day >= from).then(|| format!("{day},{name},{amount}.00,{balance}.00\n")));
        }
    }
    std::fs::remove_dir_all(user.path("books")).unwrap();
    std::fs::create_dir(user.path("books")).unwrap();
    user.write("books/company.toml", &COMPANY.replace("2026-03-31", &to.to_string()));
    user.write("books/bank.csv", &text);
}

fn item<'a>(report: &'a Value, name: &str) -> &'a Value {
    each(&report["forecast"]["schedule"]).find(|it| it["name"] == name).unwrap_or_else(|| panic!("no {name}"))
}

fn held(report: &Value, name: &str) -> Decimal {
    money(&item(report, name)["in_forecast"])
}

#[test]
fn a_controller_s_word_lasts_into_a_week_whose_statement_is_a_week_long() {
    let user = User::with_books(&[]);
    statement(&user, "2025-11-03", "2026-04-03");
    let first = user.analyzes(&[]);
    assert_eq!([held(&first, "Wages"), held(&first, "Mill Estates")], [dec!(-26000), dec!(-9000)]);
    let figure = format!("schedule.{}", item(&first, "Mill Estates")["id"].as_str().unwrap());
    assert_holds(&user.reads(&["explain", "latest", &figure]), &["2026-03-06", "MILL ESTATES", "15,000"]);

    user.reads(&[
        "scheduled",
        "change",
        "mill estates",
        "--name",
        "Rent",
        "--amount",
        "-3600",
        "--category",
        "rent",
    ]);
    user.reads(&["scheduled", "add", "Press", "-8000", "2026-04-08", "--category", "capex"]);
    user.reads(&[
        "scheduled",
        "add",
        "Van",
        "-500",
        "2026-04-20",
        "--repeat",
        "monthly",
        "--until",
        "2026-05-31",
    ]);
    let line = user.json(&["overrides", "line", "Fine", "-700", "2026-04-07", "--reason", "Agreed"]);
    for (args, refusal) in [
        (["scheduled", "end", "Nothing"].as_slice(), "no such item"),
        (&["scheduled", "change", "Rent", "--amount", "3600"], "its amount is negative"),
        (&["scheduled", "add", "Payroll", "9", "2026-05-04"], "minus sign"),
        (&["scheduled", "add", "Late", "-1", "2026-04-03"], "after the latest books"),
    ] {
        assert_holds(&user.run(args).err, &[refusal]);
    }

    statement(&user, "2026-04-06", "2026-04-10");
    let second = user.analyzes(&[]);
    assert_eq!(second["forecast"]["checked_against"], "bank");
    // Rent falls on 6 May, 8 June and 6 July. The press and the fine were not paid, and are still to come.
    let found = ["Wages", "Rent", "Press", "Van"].map(|name| held(&second, name));
    assert_eq!(found, [dec!(-26000), dec!(-10800), dec!(-8000), dec!(-1000)]);
    assert_holds(
        &second["findings"].to_string(),
        &["set to $3,600, and the bank shows $3,000", "line_rolled_forward"],
    );

    user.reads(&["scheduled", "end", "Press"]);
    user.reads(&["scheduled", "reset", "Rent"]);
    user.reads(&["overrides", "settle", line["id"].as_str().unwrap()]);
    let third = user.analyzes(&[]);
    let total =
        |report: &Value| each(&report["forecast"]["weeks"]).map(|it| money(&it["net"])).sum::<Decimal>();
    assert_eq!(total(&third) - total(&second), dec!(8000) + dec!(1800) + dec!(700));
}
