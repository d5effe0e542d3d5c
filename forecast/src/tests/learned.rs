//! Payment times learned from the ledger of [`trade::habits`].

use std::sync::Arc;

use wco_ledger::{Books, Line, Money, Side, Snapshot};
use wco_report::{ExpectedDocument, HistoryLevel, Method, PaymentTiming};

use super::trade::{self, Row, TODAY, day};
use super::{books, engine, engine_of};
use crate::Engine;
use crate::learned::{Claim, Learned};

pub fn history(rows: &[Row]) -> String {
    trade::ledger(rows, day(TODAY), true)
}

pub fn timing(engine: &Engine) -> PaymentTiming {
    engine.forecast().timing.remove(0)
}

pub fn expected(engine: &Engine, number: &str) -> ExpectedDocument {
    engine
        .expected_flows()
        .into_iter()
        .filter_map(ExpectedDocument::of)
        .find(|it| it.number == number)
        .unwrap()
}

/// Today's aging report, after one for each of so many weeks before.
pub fn aging_reports(weeks: i32, days_apart: i32) -> Books {
    let rows = trade::habits();
    let on = |date| books(&format!("as_of = {date}"), &[("receivables", &trade::ledger(&rows, date, false))]);
    let earlier = (1..=weeks).rev().map(|back| Arc::new(Snapshot::of(on(day(TODAY) - days_apart * back))));
    Books { earlier: earlier.collect(), ..on(day(TODAY)) }
}

#[test]
fn each_invoice_is_expected_when_its_customer_pays() {
    let cases = [
        ("Prompt,2026-03-24,2026-04-23,1000,,,", "2026-04-23", "averaged"),
        ("Slow,2026-03-24,2026-04-23,1000,,,", "2026-05-13", "days late"),
        ("Slow,2026-02-24,2026-03-26,1000,,,", "2026-04-15", "days late"),
        ("Monthly,2026-03-09,2026-04-08,1000,,,", "2026-04-15", "days late"),
        ("Monthly,2026-03-24,2026-04-23,1000,,,", "2026-05-15", "days late"),
        ("Slow,2026-03-24,2026-04-23,1000,,2026-04-02,", "2026-04-02", "promised"),
    ];
    let added: String = cases.iter().enumerate().map(|(at, (row, ..))| format!("X{at},{row}\n")).collect();
    let more = "D,Prompt,2026-03-24,2026-04-23,1000,,,yes\nN,Newcomer,2026-03-24,2026-04-23,1000,,,\n";
    let engine = engine("", &[("receivables", &[&history(&trade::habits()), &added, more].concat())]);
    for (at, (row, date, why)) in cases.into_iter().enumerate() {
        let found = expected(&engine, &format!("X{at}"));
        assert!(
            (found.expected_on.unwrap() - day(date)).abs() <= 3 && found.why.contains(why),
            "{row}: {found:?}"
        );
    }
    let (disputed, prompt) = (expected(&engine, "D"), expected(&engine, "X0"));
    assert!(disputed.why == "disputed" && disputed.in_forecast < prompt.in_forecast, "{disputed:?}");
    assert!(expected(&engine, "N").why.contains("timed like the rest"));
}

#[test]
fn our_own_bills_are_paid_whole_as_we_have_paid_them() {
    let bills =
        history(&trade::habits()).replace("customer", "supplier") + "X,Slow,2026-03-24,2026-04-23,1000,,,\n";
    let engine = engine("", &[("payables", &bills)]);
    let bill = expected(&engine, "X");
    assert_eq!((bill.expected_on, bill.in_forecast), (Some(day("2026-05-13")), bill.open));
    assert_eq!(-engine.line(Line::OpenPayables).total(), engine.outlook(Side::Payable).balance());
}

#[test]
fn a_bill_still_to_be_issued_is_paid_in_full_and_as_late_as_its_supplier_always_is() {
    let books = books("", &[("payables", &history(&trade::habits()).replace("customer", "supplier"))]);
    let learned = Learned::of(&books, Side::Payable).unwrap();
    let party = books.payables.as_ref().unwrap().parties.find("Slow");
    for (issued, terms, has_offer) in
        [("2026-04-01", 30, false), ("2026-06-30", 30, true), ("2026-06-30", 365, false)]
    {
        let issued = day(issued);
        let claim = Claim { party, issued, due: issued + terms, amount: 1000.0, has_offer };
        let days = learned.payment_days(&claim);
        let earliest = if has_offer { claim.due } else { issued };
        assert!(days.is_sorted_by(|a, b| a.0 < b.0) && days[0].0 >= earliest);
        assert!((days.iter().map(|(_, chance)| chance).sum::<f64>() - 1.0).abs() < 1e-9);
        let late: f64 = days.iter().map(|&(date, chance)| chance * f64::from(date - claim.due)).sum();
        assert!((late - 20.0).abs() < 3.0, "{claim:?}: {late}");
    }
    // Three suppliers on each weekday of 26 weeks.
    assert_eq!(learned.recent().len(), 3 * 5 * 26);
}

#[test]
fn the_method_is_the_best_that_the_history_supports() {
    let habits = trade::habits();
    let only = |keep: &dyn Fn(&Row) -> bool| {
        history(&habits.iter().filter(|row| keep(row)).cloned().collect::<Vec<_>>())
    };
    let own = |ledger: String| books("", &[("receivables", &ledger)]);
    // The settings' calendar has no holidays, as these payers have none.
    let punctual = books("holidays = ['none']", &[("receivables", &only(&|row| row.party == "Prompt"))]);
    for (books, level, is_learned) in [
        (own(history(&habits)), HistoryLevel::History, true),
        (punctual, HistoryLevel::History, false),
        (own(only(&|row| day(TODAY) - row.issued < 50)), HistoryLevel::Terms, false),
        (aging_reports(0, 7), HistoryLevel::Terms, false),
        (aging_reports(8, 30), HistoryLevel::Terms, false),
        (aging_reports(26, 7), HistoryLevel::Inferred, true),
    ] {
        let timing = timing(&engine_of(books));
        assert_eq!(
            (timing.level, timing.method == Method::Learned),
            (level, is_learned),
            "{:?}",
            timing.errors
        );
    }
}

#[test]
fn aging_reports_alone_come_close_to_the_true_history() {
    let weekly = |engine: &Engine| engine.line(Line::OpenReceivables).weekly_sizes();
    let mut actual = [0.0; 13];
    for row in trade::habits().iter().filter(|row| row.paid_on > day(TODAY)) {
        actual[(row.paid_on - day(TODAY) - 1) as usize / 7] += f64::from(row.amount);
    }
    let error = |books| {
        weekly(&engine_of(books)).iter().zip(actual).map(|(it, actual)| (it - actual).abs()).sum::<f64>()
            / actual.iter().sum::<f64>()
    };
    let (alone, inferred) = (error(aging_reports(0, 7)), error(aging_reports(26, 7)));
    assert!(inferred < 0.3 && inferred < alone / 2.0, "{inferred} against {alone}");
}

#[test]
fn invoices_that_are_still_unpaid_count_against_a_customer() {
    let mut rows = trade::habits();
    let counted_on = |rows: &[Row]| {
        let ledger = history(rows) + "X,Prompt,2026-03-24,2026-04-23,1000,,,\n";
        expected(&engine("", &[("receivables", &ledger)]), "X").in_forecast.to_f64()
    };
    let before = counted_on(&rows);
    rows.iter_mut()
        .filter(|row| row.party == "Prompt")
        .step_by(2)
        .for_each(|row| row.paid_on = day("2030-01-01"));
    let after = counted_on(&rows);
    assert!(before > 990.0 && (400.0..650.0).contains(&after), "{before} then {after}");
}

#[test]
fn a_customer_that_has_been_sliding_is_expected_as_late_as_it_now_pays() {
    let mut rows = trade::habits();
    for row in rows.iter_mut().filter(|row| row.party == "Prompt") {
        row.paid_on = row.paid_on + (row.issued - (day(TODAY) - 180)).max(0) / 5;
    }
    // Issued 40 days ago, so 28 days late.
    let ledger = history(&rows) + "X,Prompt,2026-02-19,2026-03-21,1000,,,\n";
    let found = expected(&engine("", &[("receivables", &ledger)]), "X").expected_on.unwrap();
    assert!((found - day("2026-04-18")).abs() <= 10, "{found}");
}

#[test]
fn later_sales_carry_on_at_the_ledgers_rate_and_each_week_shows_its_footing() {
    let orders = "side,order,party,date,open_amount\nsales,1,Slow,2026-04-09,4000";
    let engine = engine("", &[("receivables", &history(&trade::habits())), ("orders", orders)]);
    let weeks = engine.forecast().weeks;
    for week in &weeks {
        assert_eq!(week.receipts.invoices + week.receipts.orders + week.receipts.estimate, week.net);
        assert!([week.bands.receipts.p10, Some(week.net), week.bands.receipts.p90].is_sorted());
    }
    // Three parties × five days × about 1,000, for 13 weeks.
    let [total, ordered] =
        [weeks.iter().map(|it| it.net).sum::<Money>(), weeks.iter().map(|it| it.receipts.orders).sum()]
            .map(Money::to_f64);
    assert!(
        (total / 195_000.0 - 1.0).abs() < 0.05 && (3800.0..=4000.0).contains(&ordered),
        "{total}, {ordered}"
    );
    assert!(weeks[12].receipts.invoices.to_f64() < 0.02 * weeks[12].net.to_f64());
}

#[test]
fn any_number_of_threads_gives_the_same_forecast() {
    let tables =
        [("receivables", history(&trade::habits())), ("accounts", "account,balance\nMain,0".to_owned())];
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            engine("minimum_cash = 0", &tables.each_ref().map(|(name, text)| (*name, text.as_str())))
                .forecast()
        })
    };
    assert_eq!(on(1), on(5));
}
