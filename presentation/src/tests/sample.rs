//! A small report with every part filled. In its file, « and » mark each text that comes from outside.

use wco_ledger::{Currency, Line, Money};
use wco_report::{Band, Bands, CashBySource, Cause, DayBalance, Report, RiskWeek, Week};

pub const SAMPLE: &str = include_str!("sample.json");

pub fn usd(amount: i64) -> Money {
    Currency::USD.round(amount.into())
}

/// With `prefix` before each outside text.
pub fn sample(prefix: &str) -> Report {
    let mut report = serde_json::from_str(&SAMPLE.replace('«', prefix).replace('»', "")).unwrap();
    dip(&mut report, 400_000, 140_000);
    report
}

/// Cash stands at a million but for day 45, in week 7, when it is `low`. The roadmap adds `lift` to every day.
pub fn dip(report: &mut Report, low: i64, lift: i64) {
    let (level, low, lift) = (usd(1_000_000), usd(low), usd(lift));
    let Report { forecast, roadmap, as_of, .. } = report;
    let lowest = DayBalance { date: *as_of + 45, cash: low };
    let shortfall = forecast.minimum_cash - low;
    let week = |number: i32| {
        let flows = [250_000, 50_000, -150_000, -50_000, -100_000].map(usd);
        let band = Band { p10: Some(usd(800_000)), p90: Some(usd(1_200_000)) };
        Week {
            start: *as_of + (7 * number - 6),
            end: *as_of + 7 * number,
            lines: Line::ALL.into_iter().zip(flows).collect(),
            net: Money::ZERO,
            closing_cash: Some(level),
            lowest_cash: Some(if number == 7 { low } else { level }),
            at_risk: number == 7 && shortfall.is_positive(),
            chance_under_minimum: Some(if number == 7 { 0.62 } else { 0.0 }),
            bands: Bands { open_receivables: Band::default(), receipts: Band::default(), closing_cash: band },
            receipts: CashBySource { invoices: flows[0], orders: Money::ZERO, estimate: flows[1] },
            payments: CashBySource { invoices: flows[2], orders: flows[3], estimate: Money::ZERO },
        }
    };
    let causes = vec![Cause { what: "Payroll".to_owned(), line: Line::Scheduled, amount: usd(-100_000) }];
    let risk = RiskWeek { week: 7, lowest, shortfall, carried_over: false, causes };
    forecast.opening_cash = Some(level);
    forecast.weeks = (1..=13).map(week).collect();
    forecast.daily_cash = (1..=91).map(|day| if day == 45 { low } else { level }).collect();
    forecast.lowest = Some(lowest);
    forecast.risk_weeks = shortfall.is_positive().then_some(risk).into_iter().collect();
    roadmap.daily_cash = forecast.daily_cash.iter().map(|&cash| cash + lift).collect();
    roadmap.lowest = Some(DayBalance { cash: low + lift, ..lowest });
    roadmap.risk_weeks = if lift < shortfall { vec![7] } else { Vec::new() };
}

pub fn without_accounts(report: &mut Report) {
    let Report { forecast, roadmap, .. } = report;
    (forecast.opening_cash, forecast.lowest, roadmap.lowest) = (None, None, None);
    (forecast.daily_cash, forecast.risk_weeks, roadmap.daily_cash) = (Vec::new(), Vec::new(), Vec::new());
    for week in &mut forecast.weeks {
        (week.closing_cash, week.lowest_cash, week.at_risk) = (None, None, false);
        (week.bands.closing_cash, week.chance_under_minimum) = (Band::default(), None);
    }
}

pub fn without_steps(report: &mut Report) {
    report.recommendations.clear();
    report.roadmap.steps.clear();
}
