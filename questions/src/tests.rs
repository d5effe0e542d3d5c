use std::sync::Arc;

use wco_forecast::Engine;
use wco_report::{Cycle, Inventory, Payables, Receivables};

use crate::{View, Wording, answer, restate, topic_by_rules};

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

/// Each line of the cases is a question, and then words from how it is understood or from its answer.
#[test]
fn ordinary_wordings_get_their_own_answer_or_none() {
    let engine = Engine::of(Arc::new(wco_ingest::parse_text(&BOOKS).unwrap()));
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
        let wording = Wording::of(text, view.books, view.forecast, view.books.as_of, None);
        let said = match wording.query(topic_by_rules(&wording)) {
            Ok(query) => {
                let found = answer(&view, &query).map_or_else(|it| it.why, |it| it.verdict);
                format!("{} {found} {}", restate(&view, &query), serde_json::to_string(&query).unwrap())
            }
            Err(declined) => format!("Declined: {} {}", declined.why, declined.missing.concat()),
        };
        (!said.contains(words)).then(|| format!("{text} {said}"))
    };
    let wrong: Vec<_> = include_str!("cases.txt").lines().filter_map(wrong).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}
