use wco_ledger::Money;

use super::engine;

const SCHEDULE: (&str, &str) =
    ("schedule", "name,amount,date\nRent,-500,2026-04-07\nWages,-300,2026-04-08\nGrant,900,2026-04-10");

#[test]
fn a_week_is_at_risk_by_its_lowest_day() {
    let accounts = "account,balance,restricted\nMain,1000,\nEscrow,5000,yes";
    let forecast = engine("minimum_cash = 500", &[SCHEDULE, ("accounts", accounts)]).forecast();
    let expected = [
        ("2026-04-01 2026-04-07", 500.0, 500.0, false),
        ("2026-04-08 2026-04-14", 1100.0, 200.0, true),
        ("2026-04-15 2026-04-21", 1100.0, 1100.0, false),
    ];
    for (week, expected) in forecast.weeks.iter().zip(expected) {
        let [closing, lowest] = [week.closing_cash, week.lowest_cash].map(|cash| cash.unwrap().to_f64());
        assert_eq!(
            (format!("{} {}", week.start, week.end).as_str(), closing, lowest, week.at_risk),
            expected
        );
    }
    let [risk] = forecast.risk_weeks.as_slice() else { panic!("{:?}", forecast.risk_weeks) };
    assert_eq!(
        (risk.week, risk.lowest.date.to_string(), risk.shortfall.to_f64()),
        (2, "2026-04-08".into(), 300.0)
    );
    assert_eq!(risk.causes.iter().map(|cause| cause.what.as_str()).collect::<Vec<_>>(), ["Rent", "Wages"]);
}

#[test]
fn without_accounts_there_are_flows_but_no_balances() {
    let forecast = engine("minimum_cash = 500", &[SCHEDULE]).forecast();
    assert_eq!((forecast.opening_cash, forecast.weeks.len()), (None, 13));
    assert_eq!(forecast.weeks.iter().map(|week| week.net).sum::<Money>().to_f64(), 100.0);
    assert!(forecast.weeks.iter().all(|it| it.closing_cash.or(it.lowest_cash).is_none() && !it.at_risk));
}
