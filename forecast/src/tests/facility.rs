use wco_ledger::{Action, Currency, FindingCode, Id, InventoryKind, Line, Money, OnDocument, Share, Side};
use wco_report::KindTotal;

use super::{dated, engine, has_finding};

/// Alder owes 100, of which 30 is too old. Birch owes 200 and is owed 20, as BIRCH. Cedar owes 100.
const INVOICES: &str = "invoice,customer,issued,due,amount\n1,Alder,2025-12-30,2026-03-30,30\n\
    2,Alder,2026-03-20,2026-04-20,70\n3,Birch,2026-03-20,2026-04-20,200\n4,Cedar,2025-12-31,2026-01-30,100";
const BILLS: &str = "invoice,supplier,issued,due,amount\n1,BIRCH,2026-03-20,2026-04-20,20";

#[test]
fn the_borrowing_base_and_what_is_left_of_it() {
    // Settings and stock; then eligible receivables, the base and availability.
    let cases = [
        ("limit = 1000\ncross_age = 0.25", Some(100), [Some(280.0), Some(288.0), Some(38.0)]),
        ("limit = 260\ncross_age = 0.25", Some(100), [Some(280.0), Some(288.0), Some(10.0)]),
        ("limit = 1000\ncross_age = 0.30", Some(0), [Some(280.0), Some(238.0), Some(-12.0)]),
        ("limit = 1000\ncross_age = 0.31", Some(100), [Some(350.0), Some(347.5), Some(97.5)]),
        // Birch's 180 is held to half of 280.
        (
            "limit = 1000\ncross_age = 0.25\nconcentration = 0.5",
            Some(100),
            [Some(240.0), Some(254.0), Some(4.0)],
        ),
        ("limit = 1000\ncross_age = 0.25", None, [Some(280.0), None, None]),
    ];
    for (terms, stock, expected) in cases {
        let settings = format!(
            "[facility]\ndrawn = 250\nreceivables_advance = 0.85\ninventory_advance = 0.5\n\
             ineligible_after_days = 90\n{terms}"
        );
        let engine = engine(&settings, &[("receivables", INVOICES), ("payables", BILLS)]);
        let stock = Vec::from_iter(stock.map(of_no_kind));
        let position = engine.facility_position(&stock).unwrap();
        let found = [position.eligible_receivables, position.borrowing_base, position.availability];
        assert_eq!(found.map(|amount| amount.map(Money::to_f64)), expected, "{terms}");
    }
}

fn of_no_kind(value: i32) -> KindTotal {
    KindTotal { kind: None, items: 1, value: Currency::USD.round(value.into()), dead: Money::ZERO, dio: None }
}

#[test]
fn each_kind_of_inventory_has_its_own_advance() {
    // Each kind holds 1,000, of which 200 is dead.
    let dead = Currency::USD.round(200.into());
    let kinds = InventoryKind::ALL.map(|kind| KindTotal { kind: Some(kind), dead, ..of_no_kind(1000) });
    for (terms, base) in [
        ("", 800.0),
        ("finished_goods_advance = 0.6\nwork_in_progress_advance = 0.1", 960.0),
        ("lends_on_dead_stock = true\nreserves = 150", 850.0),
        ("reserves = 5000", 0.0),
    ] {
        let position = engine(&format!("{ON_STOCK}{terms}"), &[CASH]).facility_position(&kinds).unwrap();
        assert_eq!(position.borrowing_base.map(Money::to_f64), Some(base), "{terms}");
    }
}

#[test]
fn weeks_end_on_the_chosen_day_and_lose_no_cash() {
    // The books close on a Tuesday.
    let engine = engine(&format!("week_ends_on = 'friday'\n{ON_STOCK}"), &[CASH, BILL_AND_RECEIPT]);
    let forecast = engine.forecast();
    let days: Vec<_> = forecast.weeks.iter().map(|week| week.days()).collect();
    assert_eq!(days, [&[3][..], &[7; 12], &[4]].concat());
    assert_eq!([1, 3].map(|week| forecast.weeks[week].net.to_f64()), [-36050.0, 40000.0]);
    assert_eq!(forecast.risk_weeks.iter().map(|it| it.week).collect::<Vec<_>>(), [2, 3, 4]);
    let weeks = engine.liquidity(&forecast, &[of_no_kind(100_000)]).unwrap().weeks;
    assert_eq!((weeks.len(), weeks[2].draw.to_f64()), (15, 36000.0));
}

const CASH: (&str, &str) = ("accounts", "account,balance\nMain,100");
const BILL_AND_RECEIPT: (&str, &str) =
    ("schedule", "name,amount,date\nMachine,-36050,2026-04-08\nGrant,40000,2026-04-24");
const ON_STOCK: &str = "minimum_cash = 50\n[facility]\nlimit = 50000\nreceivables_advance = 0\ninventory_advance = 0.5\ninterest_rate = 0.1\n";

fn liquidity(settings: &str, stock: i32) -> wco_report::Liquidity {
    let engine = engine(&format!("{ON_STOCK}{settings}"), &[CASH, BILL_AND_RECEIPT]);
    engine.liquidity(&engine.forecast(), &[of_no_kind(stock)]).unwrap()
}

#[test]
fn it_draws_to_keep_the_minimum_repays_when_it_can_and_pays_interest_monthly() {
    // The draws of weeks 1 to 5, the interest paid in week 5, and liquidity then.
    let cases = [
        // 36,000 from 8 to 30 April at 10% costs 230. Week 4 is at its lowest before the grant comes.
        ("", 100_000, [0.0, 36_000.0, 0.0, 0.0, -36_000.0], -230.0, 53_820.0),
        ("", 36_000, [0.0, 18_000.0, 0.0, 0.0, -18_000.0], -115.0, 21_935.0),
    ];
    for (settings, stock, draws, interest, total) in cases {
        let weeks = liquidity(settings, stock).weeks;
        assert_eq!(weeks[1..6].iter().map(|it| it.draw.to_f64()).collect::<Vec<_>>(), draws);
        assert_eq!((weeks[5].interest.to_f64(), weeks[5].liquidity.to_f64()), (interest, total));
    }
    let swept = |settings| liquidity(settings, 100_000).weeks[13].drawn.to_f64();
    assert_eq!([swept("drawn = 1000"), swept("drawn = 1000\nsweep = true")], [1000.0, 0.0]);
}

#[test]
fn each_covenant_gives_its_first_breach_and_its_size() {
    let terms = "[covenants]\nminimum_liquidity = 15000\nmaximum_leverage = 3\nminimum_fixed_charge_cover = 1.25\n\
                 ebitda = 12000\nother_debt = 4000\nfixed_charges = 5000\ndeductions = 2000";
    let breaches = liquidity(terms, 100_000)
        .covenants
        .into_iter()
        .map(|it| it.breach.map(|it| (it.week, it.size.to_f64())));
    // 50 + 14,000 is 950 short. 40,000 is 4,000 over 3 × 12,000. 1.25 × (5,000 + 3,600) is 750 over 10,000.
    assert_eq!(breaches.collect::<Vec<_>>(), [Some((2, 950.0)), Some((2, 4000.0)), Some((2, 750.0))]);
}

#[test]
fn the_base_falls_as_invoices_are_paid_and_grow_old() {
    let invoices = "invoice,customer,issued,due,amount,promised_on\n1,Alder,2026-03-20,2026-04-20,200,2026-04-10\n\
                    2,Birch,2026-01-15,2026-02-14,100,2026-06-01";
    let engine =
        engine("[facility]\nlimit = 1000\ninventory_advance = 0", &[CASH, ("receivables", invoices)]);
    let weeks = engine.liquidity(&engine.forecast(), &[]).unwrap().weeks;
    let bases: Vec<_> = weeks[..4].iter().map(|it| it.certificate.unwrap().borrowing_base.to_f64()).collect();
    assert_eq!(bases, [255.0, 255.0, 85.0, 0.0]);
}

#[test]
fn collecting_adds_only_what_the_bank_was_not_lending() {
    let invoices = "invoice,customer,issued,due,amount\n1,Alder,2026-03-20,2026-04-20,100\n\
                    2,Birch,2025-10-01,2025-11-01,100\n3,Cedar,2026-03-20,2026-04-20,400";
    let never_paid = "[collection]\ncurrent = [0, 0, 0, 0]\n'90+' = [0, 0, 0, 0]";
    for (limit, invoice, added) in [(1000, 0, 15.0), (1000, 1, 100.0), (300, 0, 100.0), (400, 0, 40.0)] {
        let settings = format!("{never_paid}\n[facility]\nlimit = {limit}\ninventory_advance = 0");
        let engine = engine(&settings, &[("receivables", invoices)]);
        let effect = OnDocument::Settle { concession: Share::NONE };
        let settle = Action::Documents { side: Side::Receivable, documents: vec![Id::at(invoice)], effect };
        let edits = [settle.starting(engine.books.as_of + 7)];
        let release =
            crate::Collateral::of(&engine, &[]).unwrap().release(&edits, &engine.plan().price(&edits));
        assert_eq!(release.to_f64(), added, "{limit} {invoice}");
    }
}

#[test]
fn interest_on_what_is_drawn_is_in_the_forecast_once() {
    // 36,000 at 10% is 10 a day. March's is paid on 1 April.
    let computed = "04-01 -310, 05-01 -300, 06-01 -310";
    for (setting, row, expected, is_in_schedule) in [
        ("", "", computed, false),
        ("interest_scheduled = true", "", "", false),
        ("", "Revolver interest,-900,2026-06-15,", "06-15 -900", true),
        ("", "Bank,-900,2026-06-15,facility", "06-15 -900", true),
        ("", "Oak Bank,-320,2026-04-01,,monthly", "04-01 -320, 05-01 -320, 06-01 -320", true),
        (
            "",
            "Bank Street rent,-300,2026-06-15,,monthly",
            "04-01 -310, 05-01 -300, 06-01 -310, 06-15 -300",
            false,
        ),
        ("", "Oak Bank,-320,2026-06-15,", "04-01 -310, 05-01 -300, 06-01 -310, 06-15 -320", false),
        ("", "Interest,-320,2026-06-15,", "04-01 -310, 05-01 -300, 06-15 -320", true),
        ("", "Revolver interest,-300,2026-04-02,", "04-02 -300, 05-01 -300, 06-01 -310", true),
        (
            "",
            "Unused line fee,-400,2026-06-15,facility fees",
            "04-01 -310, 05-01 -300, 06-01 -310, 06-15 -400",
            false,
        ),
        ("", "Cleaning,-50,2026-06-15,facility", "04-01 -310, 05-01 -300, 06-01 -310, 06-15 -50", false),
        (
            "",
            "Interest on packing line,-300,2026-06-15,loan",
            "04-01 -310, 05-01 -300, 06-01 -310, 06-15 -300",
            false,
        ),
        ("", "Revolver interest,-900,2026-03-02,", computed, false),
        ("", "Interest,-900,2026-06-15,", "04-01 -310, 05-01 -300, 06-01 -310, 06-15 -900", false),
        ("", "Term loan interest,-320,2026-06-15,", "04-01 -310, 05-01 -300, 06-01 -310, 06-15 -320", false),
    ] {
        let schedule = format!("name,amount,date,category,repeat\n{row}");
        let engine = engine(
            &format!("{ON_STOCK}drawn = 36000\n{setting}"),
            &[("accounts", "account,balance\nMain,5000"), ("schedule", &schedule)],
        );
        assert_eq!(dated(&engine, Line::Scheduled), expected, "{setting} {row}");
        assert_eq!(has_finding(&engine, FindingCode::InterestInSchedule), is_in_schedule, "{row}");
        // With no draw, the liquidity view is the forecast.
        let forecast = engine.forecast();
        let weeks = engine.liquidity(&forecast, &[of_no_kind(100_000)]).unwrap().weeks;
        assert_eq!(Some(weeks[13].cash), forecast.weeks[12].closing_cash);
    }
}
