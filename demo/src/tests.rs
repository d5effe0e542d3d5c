use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use rust_decimal::Decimal;
use sha2::{Digest, Sha256};
use wco_forecast::{Engine, Profile, RunRate};
use wco_ingest::Options;
use wco_ledger::{
    Action, Books, Date, Id, Ledger, Level, Money, Month, MonthKind, OnBusiness, OnDocument, Share, Side,
    Stock,
};

use crate::company::MINIMUM_CASH;

static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
    let options = Options { as_of: None, today: "2026-10-01".parse().unwrap(), skip_bad_rows: false };
    let books = Arc::new(wco_ingest::parse(&crate::books(), &options).unwrap());
    Engine::of(books)
});

fn books() -> &'static Books {
    &ENGINE.books
}

fn ledger(side: Side) -> &'static Ledger {
    books().ledger(side).unwrap()
}

fn stock() -> &'static Stock {
    books().stock.as_ref().unwrap()
}

fn parties(side: Side, fits: impl Fn(&Profile) -> bool) -> usize {
    ENGINE.outlook(side).profiles.iter().filter(|profile| fits(profile)).count()
}

#[track_caller]
fn assert_near(found: f64, wanted: f64, margin: f64) {
    assert!((found - wanted).abs() <= margin, "{found} is not within {margin} of {wanted}");
}

/// Any change to the generator changes this hash. Another machine must not.
#[test]
fn the_bytes_are_always_the_same() {
    let fixed_text = ["company.toml", "accounts.csv", "schedule.csv"];
    let generated = crate::books().into_iter().filter(|file| !fixed_text.contains(&file.name.as_str()));
    let bytes: Vec<u8> = generated.flat_map(|file| file.bytes).collect();
    let hash: String = Sha256::digest(bytes).iter().take(8).map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(hash, "8c2b99bdb8cfd5b2");
}

#[test]
fn reading_and_forecasting_raise_no_warning() {
    let findings = [books().findings.clone(), ENGINE.findings()].concat();
    assert!(findings.iter().all(|finding| finding.level == Level::Info), "{findings:#?}");
    assert_eq!(books().as_of.to_string(), "2026-09-30");
}

#[test]
fn it_is_a_mid_sized_manufacturer() {
    let [sales, purchases] = Side::BOTH.map(ledger);
    assert_near(sales.documents.len() as f64, 12_000.0, 300.0);
    assert_near(purchases.documents.len() as f64, 7_000.0, 300.0);
    assert!(sales.parties.len() > 300 && purchases.parties.len() > 200 && stock().items.len() > 400);
    let revenue: Money = books().actual_months().take(12).map(|month| month.revenue).sum();
    assert_near(revenue.to_f64(), 60e6, 1.5e6);

    let mut billed: Vec<_> =
        ENGINE.outlook(Side::Receivable).profiles.iter().map(|party| party.billed).collect();
    billed.sort();
    let top_fifth: Money = billed.iter().rev().take(billed.len() / 5).copied().sum();
    assert_near(top_fifth.to_f64() / revenue.to_f64(), 0.78, 0.05);
}

#[test]
fn each_month_is_the_sum_of_its_documents() {
    let [sales, purchases] = Side::BOTH.map(|side| {
        let mut months = BTreeMap::<Month, Money>::new();
        for document in &ledger(side).documents {
            *months.entry(document.issued.month()).or_default() += document.amount;
        }
        months
    });
    let stated = |figure: fn(&wco_ledger::MonthFigures) -> Money| -> BTreeMap<_, _> {
        books().actual_months().map(|figures| (figures.month, figure(figures))).collect()
    };
    assert_eq!(sales.len(), 24);
    assert_eq!(sales, stated(|figures| figures.revenue));
    assert_eq!(purchases, stated(|figures| figures.purchases.unwrap()));
    assert_eq!(books().financials.iter().filter(|figures| figures.kind == MonthKind::Plan).count(), 6);
}

#[test]
fn the_cycle_is_as_designed() {
    let RunRate { revenue, cogs, .. } = ENGINE.run_rate;
    let days = |balance, monthly| RunRate::days(balance, Share::NONE, monthly).unwrap();
    let [owed_to_us, owed] =
        Side::BOTH.map(|side| ledger(side).open().map(|(_, document)| document.open).sum());
    let value: Decimal = stock().items.iter().map(|item| item.on_hand * item.unit_cost).sum();
    assert_near(days(owed_to_us, revenue), 58.0, 2.0);
    assert_near(days(books().currency().round(value), cogs), 75.0, 2.0);
    assert_near(days(owed, cogs), 35.0, 2.0);
}

#[test]
fn the_bank_gives_the_routine_payments_and_agrees_with_the_books() {
    let forecast = ENGINE.forecast();
    let found = forecast.schedule.iter().filter(|it| it.in_forecast.is_negative() && !it.source.is_typed());
    let mut found: Vec<_> = found.map(|it| it.name.to_uppercase()).collect();
    let mut paid: Vec<_> = crate::routine::routines().iter().map(|it| it.text).collect();
    found.sort();
    paid.sort_unstable();
    assert_eq!(found, paid);
    assert!(forecast.caveat(books().currency()).is_none());
}

#[test]
fn customers_give_the_receivables_agent_work() {
    let side = Side::Receivable;
    let slide = |party: &Profile| Some(party.late_recently.habit()? - party.late_earlier.habit()?);
    assert_eq!(parties(side, |party| party.billed.to_f64() > 1e6 && slide(party) > Some(12.0)), 1);
    assert!(parties(side, |party| party.late.habit() > Some(25.0)) >= 15);
    assert!(parties(side, |party| party.terms.get() > Some(59.0)) >= 30);

    let open = || ledger(side).open().map(|(_, invoice)| invoice);
    assert_eq!(open().filter(|invoice| invoice.disputed).count(), 4);
    assert_eq!(open().filter(|invoice| invoice.promised_on > Some(books().as_of)).count(), 3);
    assert_eq!(open().filter(|invoice| invoice.open.is_negative()).count(), 5);
    assert_eq!(open().filter(|invoice| invoice.open != invoice.amount).count(), 3);
}

#[test]
fn suppliers_give_the_payables_agent_work() {
    let side = Side::Payable;
    for percent in [1, 2] {
        let offers = |party: &Profile| party.offer.is_some_and(|offer| offer.rate == Share::percent(percent));
        assert!(parties(side, |party| offers(party) && party.late.habit() > Some(-5.0)) >= 3, "{percent}%");
    }
    assert!(parties(side, |party| party.late.habit().is_some_and(|late| late < -10.0)) >= 10);
    assert!(parties(side, |party| party.terms.get() < Some(16.0)) >= 10);
    assert_eq!(parties(side, |party| party.critical), 6);

    let mut earlier = BTreeMap::new();
    let twice = ledger(side).documents.iter().filter(|bill| {
        let first = earlier.insert((bill.party.index(), bill.amount), *bill);
        first.is_some_and(|first| {
            bill.number.starts_with(first.number.as_str()) && bill.issued - first.issued < 7
        })
    });
    assert_eq!(twice.count(), 3);
}

#[test]
fn stock_gives_the_inventory_agent_work() {
    let mut used = vec![0.0; stock().items.len()];
    for usage in stock().usage.iter().filter(|usage| books().as_of - usage.date < 365) {
        used[usage.item.index()] += usage.quantity;
    }
    let (mut short, mut excess, mut slow, mut dead) = (0, 0, 0, 0);
    for (item, yearly) in stock().items.iter().zip(used) {
        match f64::try_from(item.on_hand).unwrap() / yearly * 365.0 {
            f64::INFINITY => dead += 1,
            365.0.. => slow += 1,
            170.0.. => excess += 1,
            days => short += i32::from(days < f64::from(item.lead_time_days.unwrap())),
        }
    }
    assert_eq!(short, 4);
    assert!(excess >= 15 && slow >= 15 && dead >= 15, "{excess} {slow} {dead}");
}

#[test]
fn cash_falls_short_in_weeks_7_and_8() {
    let forecast = ENGINE.forecast();
    let lows: Vec<_> = forecast.weeks.iter().map(|week| week.lowest_cash.unwrap().to_string()).collect();
    let weeks: Vec<_> = forecast.risk_weeks.iter().map(|risk| risk.week).collect();
    assert_eq!(weeks, [7, 8], "{lows:?}");
    assert_near(MINIMUM_CASH as f64 - forecast.lowest.unwrap().cash.to_f64(), 400_000.0, 75_000.0);
}

#[test]
fn chasing_arrears_and_paying_when_due_end_the_squeeze() {
    let Books { as_of, settings, .. } = books();
    let overdue = ledger(Side::Receivable).open().filter(|(_, invoice)| {
        invoice.due < *as_of
            && invoice.open.is_positive()
            && !invoice.disputed
            && invoice.promised_on.is_none()
    });
    let suppliers = ENGINE.outlook(Side::Payable).parties().filter(|(_, party)| !party.critical);
    let by: Date = *as_of + i32::from(settings.assumptions.chase_days);
    let mut plan = ENGINE.plan();
    let documents = overdue.map(|(id, _)| id).collect();
    let chase =
        Action::Documents { side: Side::Receivable, documents, effect: OnDocument::Chase { days: 0 } };
    let side = Side::Payable;
    let limit_days = 365;
    let parties: Vec<_> = suppliers.map(|(id, _)| id).collect();
    let bills = ledger(side).open().filter(|(_, bill)| parties.contains(&bill.party));
    let documents = bills.map(|(id, _)| id).collect();
    plan.apply(&[
        chase.starting(by).scaled(settings.assumptions.chase_success),
        Action::Documents { side, documents, effect: OnDocument::PayWhenDue { limit_days } }
            .starting(*as_of + 1),
        Action::Business { side, parties: Some(parties), effect: OnBusiness::PayWhenDue { limit_days } }
            .starting(*as_of + 1),
    ]);
    let lowest = plan.balances().into_iter().min().unwrap();
    assert!(lowest >= settings.minimum_cash, "{lowest}");
}
