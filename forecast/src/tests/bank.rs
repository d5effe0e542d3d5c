//! A statement alone, from March 2025 to March 2026, on which customers pay 1,000 or so on each business day.

use wco_ledger::{Calendar, Currency, Date, FindingCode, Line};

use super::{BankRow, dated, day, engine, has_finding, listed, statement};
use crate::Engine;

fn calendar() -> Calendar {
    Calendar::for_currency(Currency::USD)
}

fn year() -> impl Iterator<Item = Date> {
    day("2025-03-01").through(day("2026-03-31"))
}

/// On the days that pass `is_due`, or the next business day. `#` in the text is a reference that changes.
pub(super) fn paid(text: &str, is_due: impl Fn(Date) -> bool, amount: impl Fn(Date) -> f64) -> Vec<BankRow> {
    let row = |(due, at): (Date, i32)| {
        let on =
            if text.contains("PAYROLL") { calendar().on_or_before(due) } else { calendar().on_or_after(due) };
        (on, text.replace('#', &(7919 * at).to_string()), -amount(due))
    };
    year().filter(|&it| is_due(it)).zip(13..).map(row).filter(|row| row.0 <= day("2026-03-31")).collect()
}

pub(super) fn on_the(number: i32) -> impl Fn(Date) -> bool {
    move |it| it == it.month().day(number)
}

pub(super) fn every(weeks: i32, from: &str) -> impl Fn(Date) -> bool {
    let from = day(from);
    move |it| (it - from) % (7 * weeks) == 0
}

fn in_months(number: i32, months: &'static [i32]) -> impl Fn(Date) -> bool {
    move |it| it.day() == number && months.contains(&it.month().number())
}

pub(super) fn once(text: &str, on: &str, amount: f64) -> Vec<BankRow> {
    vec![(day(on), text.to_owned(), -amount)]
}

pub(super) fn with_bank(settings: &str, series: &[Vec<BankRow>], tables: super::Tables) -> Engine {
    let sales = paid(
        "DEPOSIT #",
        |it| calendar().is_open(it),
        |it| -f64::from(400 + (it - day("2025-01-01")).pow(2) % 1_201),
    );
    let bank = statement([&[sales], series].concat().concat());
    engine(settings, &[tables, &[("bank", &bank)]].concat())
}

#[test]
fn each_calendar_is_found() {
    let cases = [
        (paid("LOHN KW#", every(1, "2026-01-08"), |_| 900.0), "Lohn | Every Thursday | Forecast -11700"),
        (
            paid("PAYROLL #", every(2, "2026-01-09"), |_| 900.0),
            "Payroll | Every 2 weeks, on Friday | Forecast -6300",
        ),
        (
            paid("XQ STAFF", every(4, "2026-01-15"), |_| 900.0),
            "XQ Staff | Every 4 weeks, on Thursday | Forecast -2700",
        ),
        (
            paid("PAYROLL", |it| on_the(15)(it) || on_the(31)(it), |_| 900.0),
            "Payroll | Monthly, on the 15th and last day | Forecast -5400",
        ),
        (paid("MILL ESTATES #", on_the(1), |_| 900.0), "Mill Estates | Monthly, on the 1st | Forecast -2700"),
        (
            paid("HARBOR", in_months(10, &[1, 4, 7, 10]), |_| 900.0),
            "Harbor | On the 10th of Jan, Apr, Jul and Oct | Forecast -900",
        ),
        (
            paid("TREASURY", in_months(15, &[4, 6, 9, 12]), |_| 900.0),
            "Treasury | On the 15th of Apr, Jun, Sep and Dec | Forecast -1800",
        ),
        (
            paid("COUNCIL", in_months(9, &[1, 2, 3, 4, 7, 8, 9, 10, 11, 12]), |_| 900.0),
            "Council | Monthly, on the 9th, but not in May and Jun | Forecast -900",
        ),
        (paid("LICENCE", in_months(17, &[3]), |_| 900.0), "Licence | On the 17th of Mar | Forecast 0"),
        // It rose in January, it began in February, and it stopped in December.
        (
            paid("LANDLORD", on_the(5), |it| if it < day("2026-01-01") { 900.0 } else { 950.0 }),
            "Landlord | Monthly, on the 5th | Forecast -2850",
        ),
        (
            paid("NEW LEASE", |it| on_the(12)(it) && it > day("2026-02-01"), |_| 900.0),
            "New Lease | Monthly, on the 12th | Forecast -2700",
        ),
        (
            paid("OLD LEASE", |it| on_the(12)(it) && it < day("2026-01-01"), |_| 900.0),
            "Old Lease | Monthly, on the 12th | Stopped 0",
        ),
        // Its payee changed in March. The next is a loan's instalment, whatever its words.
        (
            [
                paid("PAYSERV PAYROLL", |it| every(2, "2026-01-09")(it) && it < day("2026-03-01"), |_| 900.0),
                paid("XQ SOURCE", |it| every(2, "2026-01-09")(it) && it > day("2026-03-01"), |_| 950.0),
            ]
            .concat(),
            "Payserv Payroll | Every 2 weeks, on Friday | Forecast -6650",
        ),
        (
            paid("LOAN PAYDOWN", in_months(15, &[1, 4, 7, 10]), |_| 5_000.0),
            "Loan Paydown | On the 15th of Jan, Apr, Jul and Oct | Forecast -5000",
        ),
        (
            paid("ZBA TO 4471", every(2, "2026-01-09"), |_| 912.34),
            "ZBA To | Every 2 weeks, on Friday | Forecast -6386",
        ),
        (once("LATHE BUILDERS", "2025-09-09", 50_000.0), "Lathe Builders | Once, on 9 Sep 2025 | OneOff 0"),
    ];
    for (series, expected) in cases {
        assert_eq!(listed(&with_bank("", &[series], &[])), [expected]);
    }
}

#[test]
fn a_payment_moves_from_a_closed_day_as_it_has_done() {
    // 2 May 2026 is a Saturday.
    for (moved, expected) in
        [(Calendar::on_or_after as fn(&_, _) -> _, "05-04 -9"), (Calendar::on_or_before, "05-01 -9")]
    {
        let rows =
            year().filter(|it| it.day() == 2).map(|it| (moved(&calendar(), it), "XQ".to_owned(), -9.0));
        let rows = rows.chain(once("FEE", "2026-03-31", 0.01)).collect();
        let found = dated(&engine("", &[("bank", &statement(rows))]), Line::Scheduled);
        assert!(found.contains(expected), "{found}");
    }
}

#[test]
fn two_payrolls_under_one_text_are_told_apart_though_one_follows_the_seasons() {
    let seasons = [2.8, 3.6, 4.5, 4.7, 4.3, 3.7, 3.0, 2.6, 2.5, 2.5, 2.5, 2.8];
    let hourly = |it: Date| 1_000.0 * seasons[it.month().number() as usize - 1] + f64::from(it.day());
    let series = [
        paid("PAYROLL #", every(2, "2026-01-02"), hourly),
        paid("PAYROLL #", |it| on_the(15)(it) || on_the(31)(it), |_| 1_700.0),
    ];
    let found = listed(&with_bank("", &series, &[]));
    assert_eq!(found.len(), 2, "{found:?}");
    assert!(found[0].starts_with("Payroll | Every 2 weeks, on Friday | Forecast"), "{found:?}");
    assert_eq!(found[1], "Payroll | Monthly, on the 15th and last day | Forecast -10200");
}

#[test]
fn a_revolver_is_no_routine_payment_and_a_term_loan_is() {
    let paydowns = [("01-13", 25), ("02-09", 26), ("03-13", 27), ("03-27", 26)]
        .map(|(on, thousands)| (format!("2026-{on}"), thousands))
        .into_iter()
        .chain([("10-14", 25), ("11-12", 27), ("12-08", 26)].map(|(on, it)| (format!("2025-{on}"), it)))
        .flat_map(|(on, thousands)| once("KONTO 4471", &on, f64::from(thousands) * 1e3));
    let engine = with_bank("", &[paydowns.collect(), paid("KONTO 9 RATE", on_the(20), |_| 5_000.0)], &[]);
    assert_eq!(listed(&engine), ["Konto Rate | Monthly, on the 20th | Forecast -15000"]);
    assert!(engine.forecast().schedule.iter().all(|it| it.name != "Other payments"));
}

#[test]
fn last_year_s_one_off_is_asked_about_until_its_like_is_typed() {
    let series = [once("COUNTY LEVY", "2025-05-06", 50_000.0)];
    for (row, is_asked) in [("Press,-9000,2026-05-08", true), ("Levy,-56000,2026-05-08", false)] {
        let engine = with_bank("", &series, &[("schedule", &format!("name,amount,date\n{row}"))]);
        assert_eq!(has_finding(&engine, FindingCode::OneOffAnniversary), is_asked, "{row}");
    }
}

#[test]
fn a_typed_item_replaces_the_payment_that_it_stands_for_and_no_other() {
    let series = [
        paid("MILL ESTATES RENT", on_the(1), |_| 1_000.0),
        paid("PAYROLL HOURLY", every(2, "2026-01-09"), |_| 3_000.0),
        paid("PAYROLL OFFICE", every(2, "2026-01-09"), |_| 2_000.0),
    ];
    let unchanged = 3.0 * 1_000.0 + 7.0 * 5_000.0;
    // Name, amount, date, category and repeat; what is paid; whether the user is told that the bank disagrees.
    let cases = [
        ("Rent,-1000,2026-04-01,,monthly", unchanged, false),
        ("Rent,-1200,2026-04-01,,monthly", unchanged + 600.0, true),
        ("Rent,-1200,2026-06-01,,monthly", unchanged + 200.0, true),
        ("Premises,-1000,2026-04-01,,monthly", unchanged, false),
        ("Storage rent,-100,2026-04-01,,monthly", unchanged + 300.0, false),
        ("New warehouse rent,-820,2026-04-01,,monthly", unchanged + 2_460.0, true),
        ("Forklift,-980,2026-04-01,,monthly", unchanged + 2_940.0, true),
        ("Wages,-5100,2026-04-03,payroll,fortnightly", unchanged + 700.0, false),
        ("Rent,-1100,2026-05-04,,", unchanged + 100.0, false),
        ("Bonus,-3500,2026-05-06,payroll,", unchanged + 3_500.0, false),
    ];
    for (row, expected, disagrees) in cases {
        let engine =
            with_bank("", &series, &[("schedule", &format!("name,amount,date,category,repeat\n{row}"))]);
        let payments = engine.forecast().schedule.into_iter().map(|it| it.in_forecast.to_f64().min(0.0));
        let found = (-payments.sum::<f64>(), has_finding(&engine, FindingCode::BankDisagrees));
        assert_eq!(found, (expected, disagrees), "{row}");
    }
}

#[test]
fn money_that_leaves_for_good_with_no_reason_is_no_all_clear() {
    let sweeps = |text, sign: f64| -> Vec<_> {
        let days = ["2025-05-06", "2025-07-24", "2025-08-11", "2025-12-03", "2026-02-19"];
        days.iter()
            .zip(11..)
            .flat_map(|(on, thousands)| once(text, on, sign * f64::from(thousands) * 1e3))
            .collect()
    };
    let payroll =
        |until: &str| paid("PAYROLL", |it| every(1, "2026-01-09")(it) && it < day(until), |_| 4_000.0);
    let cases = [
        (vec![payroll("2027-01-01"), sweeps("SWEEP OUT", 1.0), sweeps("SWEEP IN", -1.0)], false),
        (vec![payroll("2027-01-01"), sweeps("SWEEP OUT", 1.0)], true),
        (vec![payroll("2026-03-01")], true),
    ];
    for (at, (series, may_flatter)) in cases.into_iter().enumerate() {
        assert_eq!(with_bank("", &series, &[]).forecast().may_flatter(), may_flatter, "case {at}");
    }
}

#[test]
fn a_line_is_settled_by_its_own_payment_and_not_by_the_rent() {
    let engine =
        with_bank("", &[paid("RENT", on_the(23), |_| 850.0), once("CHECK 77", "2026-03-26", 990.0)], &[]);
    let is_settled = |amount| {
        let amount = Currency::USD.round_f64(amount);
        crate::schedule::settled::is_on_a_statement(&engine.books, "Settlement", amount, day("2026-03-20"))
    };
    assert_eq!([-850.0, -990.0].map(is_settled), [false, true]);
}
