//! A steady company whose future is known. Each business day it invoices 12,000 with a fifth of tax, to customers
//! who pay 10 days late, and is billed 5,000, which it pays on the Thursday after it is due.

use std::collections::BTreeMap;

use wco_ledger::{Calendar, Currency, Date, Line, Money, Side};

use super::{BankRow, day, engine, statement};
use crate::Engine;

const CUSTOMERS: [&str; 3] = ["Alder Tools", "Birch Marine", "Elm Pumps"];

struct Company {
    /// By side: issued, party, amount and paid.
    documents: [Vec<(Date, &'static str, f64, Date)>; 2],
    bank: Vec<BankRow>,
    revenue: BTreeMap<wco_ledger::Month, f64>,
}

/// In each text, `*` is the party's name and `#` a reference. Lines of one day and text are one.
fn company(texts: [&str; 2]) -> Company {
    let calendar = Calendar::for_currency(Currency::USD);
    let mut company = Company { documents: Default::default(), bank: Vec::new(), revenue: BTreeMap::new() };
    let mut lines = BTreeMap::<(Date, String), f64>::new();
    for on in day("2024-11-01").through(day("2026-09-30")) {
        let mut line = |on: Date, text: String, amount| {
            *lines.entry((calendar.on_or_after(on), text)).or_default() += amount
        };
        let uneven = 1.0 + f64::from((on - day("2024-01-01")) * 7 % 11 - 5) / 12.0;
        if calendar.is_open(on) {
            let thursday = on + 30 + (day("2027-01-07") - (on + 30)) % 7;
            let sales = CUSTOMERS.map(|name| (0, name, 4_000.0, on + 40));
            for (side, party, amount, paid) in
                sales.into_iter().chain([(1, "Cedar Steel", 5_000.0, thursday)])
            {
                let amount = (amount * uneven).round();
                company.documents[side].push((on, party, amount, calendar.on_or_after(paid)));
                let text =
                    texts[side].replace('*', party).replace('#', &(paid - day("2000-01-01")).to_string());
                line(paid, text, if side == 0 { amount } else { -amount });
                *company.revenue.entry(on.month()).or_default() += if side == 0 { amount / 1.2 } else { 0.0 };
            }
        }
        if (on - day("2026-01-09")) % 14 == 0 {
            line(on, "PAYROLL".to_owned(), -35_000.0);
        }
        if on.day() == 20 {
            line(
                on,
                "STATE OFFICE".to_owned(),
                -0.2 * company.revenue.get(&(on.month() + -1)).unwrap_or(&1.0),
            );
        }
    }
    company.bank = lines.into_iter().map(|((on, text), amount)| (on, text, amount)).collect();
    company
}

impl Company {
    fn engine(&self, today: Date, bank_days: i32) -> Engine {
        let [receivables, payables] = [(0, "customer"), (1, "supplier")].map(|(side, party)| {
            let open = self.documents[side].iter().filter(|it| it.0 <= today && today < it.3).zip(1..);
            let rows = open.map(|((issued, name, amount, _), at)| {
                format!("{at},{name},{issued},{},{amount}\n", *issued + 30)
            });
            format!("invoice,{party},issued,due,amount\n{}", rows.collect::<String>())
        });
        let months = self.revenue.iter().filter(|it| it.0.last_day() <= today);
        let months: String = months.map(|(month, it)| format!("{month},{it:.2},{:.2}\n", it / 2.0)).collect();
        let financials = format!("month,revenue,cogs\n{months}");
        let bank = statement(
            self.bank.iter().filter(|it| (0..bank_days).contains(&(today - it.0))).cloned().collect(),
        );
        let tables = [
            ("receivables", &receivables),
            ("payables", &payables),
            ("financials", &financials),
            ("bank", &bank),
        ];
        engine(&format!("as_of = {today}"), &tables.map(|(name, text)| (name, text.as_str())))
    }

    fn moved(&self, after: Date, days: i32) -> impl Iterator<Item = f64> {
        self.bank.iter().filter(move |it| (1..=days).contains(&(it.0 - after))).map(|it| it.2)
    }
}

#[test]
fn each_week_s_close_is_within_two_percent_of_what_is_paid_out() {
    // The last stands on a Sunday, so what fell due over the weekend is still to come.
    let cases = [
        (["ACH CREDIT * #", "ACH DEBIT * #"], "2026-03-31", 390),
        (["GIRO #", "SAMMLER #"], "2026-04-17", 210),
        (["DEPOSIT", "CHECK #"], "2026-05-31", 390),
    ];
    for (texts, today, bank_days) in cases {
        let (company, today) = (company(texts), day(today));
        let engine = company.engine(today, bank_days);
        let forecast = engine.forecast();
        let paid: f64 = -company.moved(today, 91).filter(|it| *it < 0.0).sum::<f64>();
        for (week, weeks) in forecast.weeks.iter().zip(1..) {
            let change = (week.closing_cash.unwrap() - forecast.opening_cash.unwrap()).to_f64();
            let miss = (change - company.moved(today, 7 * weeks).sum::<f64>()) / paid;
            assert!(miss.abs() < 0.02, "{texts:?}, week {weeks}: {miss}");
        }
        let bills = engine.line(Line::OpenPayables).0.iter().enumerate().filter(|it| !it.1.is_zero());
        assert!(
            bills.map(|it| engine.horizon.date(it.0)).all(|it| (it - day("2026-01-08")) % 7 == 0),
            "{texts:?}"
        );
        let tax = forecast.schedule.iter().find(|it| it.name == "State Office").unwrap();
        assert!(tax.basis.ends_with("follows the sales that it is on"), "{}", tax.basis);
    }
}

#[test]
fn the_reconciliation_adds_up_to_the_bank_and_to_the_forecast() {
    let (company, today) = (company(["GIRO #", "RUN #"]), day("2026-03-31"));
    let forecast = company.engine(today, 390).forecast();
    let rows = &forecast.reconciliation.categories;
    let total =
        |of: fn(&wco_report::CategoryCash) -> Option<Money>| rows.iter().filter_map(of).sum::<Money>();
    assert_eq!(total(|it| Some(it.forecast)), forecast.weeks.iter().map(|it| it.net).sum());
    for (found, after) in
        [(total(|it| it.last_13_weeks), today - 91), (total(|it| it.last_year), today - 364)]
    {
        assert!((found.to_f64() - company.moved(after, 91).sum::<f64>()).abs() < 0.1, "{after}");
    }
    let names: Vec<_> = rows.iter().map(|it| it.name.as_str()).collect();
    assert_eq!(names, ["Customers", "Suppliers", "Payroll", "Tax"]);
}

#[test]
fn the_replay_of_closing_cash_beats_the_recent_mean() {
    let engine = company(["GIRO #", "RUN #"]).engine(day("2026-03-31"), 390);
    let replay = crate::backtest(&engine.books);
    let whole = replay.closing_cash.unwrap().unwrap().horizons.remove(0);
    assert!(whole.error < Some(0.02) && whole.error < whole.recent_mean_error, "{whole:?}");
    assert!(replay.ledgers[Side::Receivable].as_ref().unwrap().is_err(), "an aging report has no history");
}
