use std::sync::Arc;

use wco_forecast::Engine;
use wco_report::{Cycle, Inventory, Payables, Receivables};

use crate::{View, Wording, answer, asks_why, restate, topic_by_rules, why};

/// Cash is 1,337,000 from 22 April, and ends at −754,000.
const BOOKS: [(&str, &str); 6] = [
    (
        "company.toml",
        "name = 'Example'\ncurrency = 'USD'\nas_of = 2026-03-31\nminimum_cash = 100000\nschedule_is_complete = true",
    ),
    ("accounts.csv", "account,balance\nMain,300000"),
    (
        "financials.csv",
        "month,revenue,cogs\n2026-03,900000,600000\n2026-04,0,0\n2026-05,0,0\n2026-06,0,0\n2026-07,0,0",
    ),
    (
        "receivables.csv",
        "invoice,customer,issued,due,amount,promised_on\n1,Alder Tools,2026-01-05,2026-02-04,412000,2026-04-08\n\
         R-2,Birch Marine,2026-03-23,2026-04-22,998000,2026-04-22",
    ),
    ("payables.csv", "invoice,supplier,issued,due,amount\n1,Fir Steel,2026-03-16,2026-04-15,373000"),
    (
        "schedule.csv",
        "name,amount,date,category\nPress line,-2000000,2026-06-16,capex\nWages,-91000,2026-06-26,payroll",
    ),
];

#[test]
fn ordinary_wordings_get_their_own_answer_or_none() {
    check(&BOOKS, include_str!("cases.txt"));
}

#[test]
fn payroll_is_the_wages_and_not_what_goes_with_them() {
    let schedule = "name,amount,date,category,repeat\nPension,-30000,2026-04-03,payroll,monthly\n\
        Halcyon,-900,2026-04-02,payroll,monthly\nADP,-40000,2026-04-10,payroll,weekly\nSalaries,-95000,2026-04-28,payroll,monthly";
    let books = [&BOOKS[..5], &[("schedule.csv", schedule)]].concat();
    check(&books, include_str!("payroll_cases.txt"));
}

/// Each line is a question, perhaps with ` | ` and a second that asks why, and then words from how the last is
/// understood or from its answer.
fn check(books: &[(&str, &str)], cases: &str) {
    let engine = Engine::of(Arc::new(wco_ingest::parse_text(books).unwrap()));
    let view = View {
        books: &engine.books,
        cycle: Cycle::default(),
        forecast: &engine.forecast(),
        flows: &engine.expected_flows(),
        receivables: &Receivables::default(),
        payables: &Payables::default(),
        inventory: &Inventory::default(),
        facility: None,
        liquidity: None,
        report: None,
        review: None,
    };
    let wrong = |case: &str| {
        let (text, words) = case.split_once(" => ").unwrap();
        let (first, second) = text.split_once(" | ").unwrap_or((text, ""));
        let wording = Wording::of(first, &view, view.books.as_of, None);
        let query = wording.query(topic_by_rules(&wording));
        let said = match if asks_why(second) { why(&view, query.ok().as_ref()) } else { query } {
            Ok(query) => {
                let found = answer(&view, &query)
                    .map_or_else(|it| it.why, |it| [vec![it.verdict], it.sentences].concat().join(" "));
                format!("{} {found} {}", restate(&view, &query), serde_json::to_string(&query).unwrap())
            }
            Err(declined) => format!("Declined: {} {}", declined.why, declined.missing.concat()),
        };
        (!said.contains(words)).then(|| format!("{text} {said}"))
    };
    let wrong: Vec<_> = cases.lines().filter_map(wrong).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}
