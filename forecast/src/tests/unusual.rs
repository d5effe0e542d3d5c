//! Ledgers with something that their own history has never seen.

use std::sync::Arc;

use wco_ledger::{Books, Date, FindingCode, Line, Side, Snapshot};
use wco_report::{HistoryLevel, Method};

use super::learned::{aging_reports, expected, history, timing};
use super::trade::{self, Row, TODAY, day};
use super::{books, engine, engine_of, has_finding, ledger_backtest, total};
use crate::Engine;

/// The usual invoices and these, with an account that nothing is paid from.
fn with(rows: &str) -> Engine {
    engine(
        "schedule_is_complete = true",
        &[("receivables", &(history(&trade::habits()) + rows)), ("accounts", "account,balance\nMain,1000")],
    )
}

/// As a share of the usual ledger's.
fn sales(engine: &Engine) -> f64 {
    total(engine, Line::FutureSales) / total(&with(""), Line::FutureSales)
}

#[test]
fn terms_never_seen_before_are_timed_from_their_due_date() {
    let rows = "A,Prompt,2026-03-24,2026-06-17,1000,,,\nB,Newcomer,2026-03-24,2026-07-24,1000,,,\nC,Newcomer,2026-03-24,2026-06-17,1000,,,\n";
    let invoices = with(rows);
    assert!((expected(&invoices, "A").expected_on.unwrap() - day("2026-06-17")).abs() <= 3);
    assert!(expected(&invoices, "B").in_forecast.to_f64() < 20.0);
    let bills =
        engine("", &[("payables", &(history(&trade::habits()) + rows).replace("customer", "supplier"))]);
    let dates = ["A", "B", "C"].map(|number| expected(&bills, number).expected_on);
    assert!((dates[0].unwrap() - day("2026-06-17")).abs() <= 3);
    assert_eq!(dates[1..], [None, Some(day("2026-06-17"))]);
}

#[test]
fn one_huge_invoice_is_no_run_rate_and_cannot_take_cash_outside_what_is_possible() {
    let engine = with("X,Newcomer,2026-03-21,2026-04-20,1000000,,,\n");
    assert!((sales(&engine) - 1.0).abs() < 0.03 && has_finding(&engine, FindingCode::OneOffSales));
    let forecast = engine.forecast();
    assert_eq!(forecast.chance_under_minimum, Some(0.0));
    let most = 1000.0
        + engine.outlook(Side::Receivable).balance().to_f64()
        + 2.0 * total(&engine, Line::FutureSales);
    for band in forecast.weeks.iter().map(|week| week.bands.closing_cash) {
        assert!(band.p10.unwrap().to_f64() >= 1000.0 && band.p90.unwrap().to_f64() <= most, "{band:?}");
    }
}

#[test]
fn a_large_stale_or_disputed_invoice_does_not_choose_the_method() {
    let error = |engine: &Engine| timing(engine).errors[0].error;
    for row in ["X,Gone,2025-08-01,2025-08-31,300000,,,\n", "X,Prompt,2025-08-01,2025-08-31,300000,,,yes\n"] {
        let engine = with(row);
        assert_eq!(timing(&engine).method, Method::Learned);
        assert!(
            (error(&engine) - error(&with(""))).abs() < 0.03 && (sales(&engine) - 1.0).abs() < 0.03,
            "{row}"
        );
    }
}

#[test]
fn later_sales_follow_new_terms_and_credit_notes() {
    // Nothing invoiced from now on 120 days is paid within 13 weeks.
    let longer = |party| (0..2).map(move |n| format!("{party}{n},{party},2026-03-31,2026-07-29,1000,,,\n"));
    let rows: Vec<_> = trade::habits().into_iter().filter(|row| row.issued < day(TODAY)).collect();
    let ledger =
        history(&rows) + &["Prompt", "Slow", "Monthly"].into_iter().flat_map(longer).collect::<String>();
    assert!(sales(&engine("", &[("receivables", &ledger)])) < 0.05);

    // Each invoice is 250 larger, and that is credited at once.
    let rows: Vec<_> =
        trade::habits().into_iter().map(|row| Row { amount: row.amount + 250, ..row }).collect();
    let credits: String = rows
        .iter()
        .enumerate()
        .map(|(number, row)| {
            format!(
                "receivable,{number},{},250,credit\nreceivable,{number},{},{},cash\n",
                row.issued,
                row.paid_on,
                row.amount - 250
            )
        })
        .collect();
    let credited = engine(
        "",
        &[
            ("receivables", &history(&rows)),
            ("payments", &format!("side,invoice,date,amount,kind\n{credits}")),
        ],
    );
    assert!(
        (credited.outlook(Side::Receivable).daily_volume()
            / with("").outlook(Side::Receivable).daily_volume()
            - 1.0)
            .abs()
            < 1e-9
    );
}

#[test]
fn a_ledger_that_has_gone_quiet_says_so_and_an_ancient_one_teaches_nothing() {
    let on = |as_of| engine(&format!("as_of = {as_of}"), &[("receivables", &history(&trade::habits()))]);
    assert!(
        has_finding(&on("2026-05-15"), FindingCode::SalesStopped)
            && !has_finding(&with(""), FindingCode::SalesStopped)
    );
    assert_eq!(timing(&on("2028-06-01")).level, HistoryLevel::Terms);
}

#[test]
fn aging_reports_give_a_run_rate_and_survive_one_that_was_cut_short() {
    let whole = aging_reports(26, 7);
    let mut earlier = whole.earlier.clone();
    let (on, rows) = (earlier[22].as_of, trade::habits());
    let head: Vec<_> = trade::ledger(&rows, on, false).lines().take(30).map(str::to_owned).collect();
    earlier[22] =
        Arc::new(Snapshot::of(books(&format!("as_of = {on}"), &[("receivables", &head.join("\n"))])));
    let (cut, whole) = (engine_of(Books { earlier, ..whole.clone() }), engine_of(whole));
    assert!((sales(&whole) - 1.0).abs() < 0.1, "{}", sales(&whole));
    assert!(whole.line(Line::FutureSales).weekly()[0].is_zero());
    let first_week = |engine: &Engine| engine.line(Line::OpenReceivables).weekly_sizes()[0];
    assert!((first_week(&cut) / first_week(&whole) - 1.0).abs() < 0.15);
}

#[test]
fn settlements_without_a_date_do_not_bias_a_backtest() {
    let ledger = history(&trade::habits()).replace("promised_on", "status");
    let undate = |(at, line): (usize, &str)| match line.split(',').collect::<Vec<_>>().as_slice() {
        [known @ .., paid_on, "", ""] if at % 5 < 2 && !paid_on.is_empty() => {
            format!("{},,paid,\n", known.join(","))
        }
        _ => format!("{line}\n"),
    };
    let books = books("", &[("receivables", &ledger.lines().enumerate().map(undate).collect::<String>())]);
    let bias = ledger_backtest(&books, Side::Receivable).unwrap().all[0].horizons[0].bias.unwrap();
    assert!(bias.abs() < 0.1, "{bias}");
}

#[test]
fn where_all_is_paid_the_next_day_so_are_later_sales() {
    let next_day = |row: Row| Row { paid_on: row.issued + 1, ..row };
    let ledger = history(&trade::habits().into_iter().map(next_day).collect::<Vec<_>>());
    // On a week's terms, both the due date and the truth put an open invoice in week 1.
    let on_a_week = |line: &str| {
        let mut cells: Vec<_> = line.split(',').map(str::to_owned).collect();
        cells[3] = cells[2].parse().map_or(cells[3].clone(), |issued: Date| (issued + 7).to_string());
        cells.join(",") + "\n"
    };
    let engine = engine("", &[("receivables", &ledger.lines().map(on_a_week).collect::<String>())]);
    // Four of the week's five days of about 3,000.
    let first = engine.line(Line::FutureSales).weekly_sizes()[0];
    assert!((first / 12_000.0 - 1.0).abs() < 0.1, "{first}");
}

#[test]
fn a_season_that_the_forecast_foresees_does_not_widen_its_band() {
    // Four years of an invoice a day, which is five times as large in December and January.
    let invoice = |issued: Date| Row {
        party: "Prompt",
        issued,
        amount: if [12, 1].contains(&issued.month().number()) { 5000 } else { 1000 },
        paid_on: issued + 7,
    };
    let rows: Vec<_> = (day(TODAY) - 4 * 365).through(day(TODAY)).map(invoice).collect();
    let engine = engine("", &[("receivables", &history(&rows)), ("accounts", "account,balance\nMain,0")]);
    let last = engine.forecast().weeks.remove(12);
    let width = (last.bands.closing_cash.p90.unwrap() - last.bands.closing_cash.p10.unwrap()).to_f64();
    // A flat run rate would have missed the last two quarters by over 200,000 each.
    assert!(
        (last.closing_cash.unwrap().to_f64() / 91_000.0 - 1.0).abs() < 0.05 && width < 20_000.0,
        "{last:?}"
    );
}
