//! Payment times learned from the ledger of [`trade::habits`].

use std::sync::Arc;

use jiff::civil::Weekday;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wco_ledger::{Books, Date, Line, Money, Side, Snapshot};
use wco_report::{ExpectedDocument, HistoryLevel, Method, PaymentTiming};

use super::trade::{self, Row, TODAY, day};
use super::{books, engine, engine_of};
use crate::learned::{Claim, Learned};
use crate::{Engine, Flow};

pub fn history(rows: &[Row]) -> String {
    trade::ledger(rows, day(TODAY), true)
}

pub fn bills(rows: &[Row]) -> String {
    history(rows).replace("customer", "supplier")
}

/// Two bills a day for two years, from 100 to 100,000, each paid after 5 to 60 days.
pub fn lumpy(seed: u64) -> Vec<Row> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let bill = |issued: Date| Row {
        party: ["A", "B", "C", "D", "E", "F"][random.random_range(0..6)],
        issued,
        amount: 10_f64.powf(random.random_range(2.0..5.0)) as u32,
        paid_on: issued + random.random_range(5..=60),
    };
    (day(TODAY) - 730).through(day(TODAY)).flat_map(|issued| [issued; 2]).map(bill).collect()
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

/// Every other bill is paid when due, and the rest four weeks later.
fn two_minded_bills() -> String {
    let prompt = trade::habits().into_iter().filter(|row| row.party == "Prompt");
    let rows =
        prompt.zip([0, 28].into_iter().cycle()).map(|(row, late)| Row { paid_on: row.paid_on + late, ..row });
    bills(&rows.collect::<Vec<_>>())
}

/// The payments on the bill that was added last.
fn last_bill(engine: &Engine) -> &[Flow] {
    &engine.outlook(Side::Payable).open.last().unwrap().flows
}

fn paid_between(flows: &[Flow], first: &str, last: &str) -> f64 {
    flows
        .iter()
        .filter(|flow| (day(first)..=day(last)).contains(&flow.date))
        .map(|flow| -flow.amount.to_f64())
        .sum()
}

#[test]
fn a_bill_is_expected_on_the_day_that_its_supplier_is_always_paid() {
    let engine =
        engine("", &[("payables", &(bills(&trade::habits()) + "X,Slow,2026-03-24,2026-04-23,1000,,,\n"))]);
    assert_eq!(expected(&engine, "X").expected_on, Some(day("2026-05-13")));
    let flows = last_bill(&engine);
    assert!(paid_between(flows, "2026-05-06", "2026-05-20") > 850.0, "{flows:?}");
}

#[test]
fn a_bill_is_spread_as_such_bills_have_been_paid_and_its_flows_add_up_to_it() {
    let with = |settings, bill| engine(settings, &[("payables", &(two_minded_bills() + bill))]);
    let soon = with("", "X,Prompt,2026-03-24,2026-04-23,1000,,,\n");
    for (first, last) in [("2026-04-22", "2026-04-28"), ("2026-05-20", "2026-05-26")] {
        let paid = paid_between(last_bill(&soon), first, last);
        assert!((paid - 500.0).abs() < 100.0, "{first}: {paid}");
    }
    // Its later half falls after 30 June.
    let late = with("", "X,Prompt,2026-03-24,2026-06-18,1000,,,\n");
    let rest = last_bill(&late).last().unwrap();
    assert!(rest.date == day("2026-07-01") && (rest.amount.to_f64() + 500.0).abs() < 100.0, "{rest:?}");

    let in_runs = with("payment_runs = ['thursday']", "X,Prompt,2026-03-24,2026-06-18,1000,,,\n");
    for bill in [&soon, &late, &in_runs].iter().flat_map(|engine| &engine.outlook(Side::Payable).open) {
        assert_eq!(bill.flows.iter().map(|flow| flow.amount).sum::<Money>(), -bill.owed);
        assert!(bill.flows.is_sorted_by(|a, b| a.date < b.date));
    }
    let mut flows = in_runs.outlook(Side::Payable).open.iter().flat_map(|bill| &bill.flows);
    assert!(flows.all(|flow| flow.date.weekday() == Weekday::Thursday));
}

#[test]
fn a_new_supplier_is_paid_by_its_due_date_until_the_ledger_shows_that_new_ones_wait() {
    let waited = |n: i32| {
        let issued = day(TODAY) - 170 + 3 * n;
        format!("N{n},New {n},{issued},{},1000,{},,\n", issued + 30, issued + 58)
    };
    let ledger = two_minded_bills() + &(0..30).map(waited).collect::<String>();
    let shown = engine("", &[("payables", &(ledger + "X,Newcomer,2026-03-24,2026-04-23,1000,,,\n"))]);
    assert!(paid_between(last_bill(&shown), "2026-05-20", "2026-05-26") > 600.0);

    let engine =
        engine("", &[("payables", &(two_minded_bills() + "X,Newcomer,2026-03-24,2026-04-23,1000,,,\n"))]);
    assert!((paid_between(last_bill(&engine), "2026-04-01", "2026-04-23") - 1000.0).abs() < 1e-6);
    assert!(expected(&engine, "X").why.contains("the supplier is new"));
}

#[test]
fn the_band_on_lumpy_bills_is_skewed_and_the_chance_under_the_minimum_agrees_with_it() {
    let ledger = bills(&lumpy(1));
    let with = |minimum: Money| {
        let tables = [("payables", ledger.as_str()), ("accounts", "account,balance\nMain,9000000")];
        engine(&format!("schedule_is_complete = true\nminimum_cash = {}", minimum.decimal()), &tables)
    };
    let engine = with(Money::ZERO);
    let week = engine.forecast().weeks.remove(3);
    let [p10, closing, p90] =
        [week.bands.closing_cash.p10, week.closing_cash, week.bands.closing_cash.p90].map(Option::unwrap);
    assert!((closing - p10).to_f64() > 1.05 * (p90 - closing).to_f64(), "{week:?}");
    assert_eq!(engine.distance_to_p10()[27], closing - p10);
    // Cash only falls, so a week's close is its lowest.
    let chances = [p10, closing, p90].map(|minimum| with(minimum).forecast().weeks[3].chance_under_minimum);
    assert_eq!(chances, [0.1, 0.5, 0.9].map(Some));
}

#[test]
fn a_bill_still_to_be_issued_is_paid_in_full_and_as_late_as_its_supplier_always_is() {
    let books = books("", &[("payables", &bills(&trade::habits()))]);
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
fn later_sales_carry_on_at_the_ledgers_rate_and_each_week_shows_its_sources() {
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
