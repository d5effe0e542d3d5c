//! Costs from the profit and loss, and what counts as having checked them.

use wco_ledger::{FindingCode, Line};
use wco_report::CheckedAgainst::{Bank, ProfitAndLoss, User};

use super::bank::{every, on_the, once, paid, with_bank};
use super::{day, engine, has_finding, listed, statement, total};

const ACCOUNTS: (&str, &str) = ("accounts", "account,balance\nMain,100000");

/// Twelve like months to March 2026.
fn profit_and_loss(revenue: i32, cost_of_sales: &[(&str, i32)], expenses: &[(&str, i32)]) -> String {
    let months = (-11..=0).map(|back| format!(",{}", day("2026-03-31").month() + back));
    let row = |(name, amount): &(&str, i32)| format!("{name}{}\n", format!(",{amount}").repeat(12));
    let section = |name: &str, rows: &[(&str, i32)]| {
        let total = row(&(&format!("Total {name}"), rows.iter().map(|it| it.1).sum()));
        format!("{name}\n{}{total}", rows.iter().map(row).collect::<String>())
    };
    let sections = [
        ("Income", &[("Sales", revenue)][..]),
        ("Cost of Goods Sold", cost_of_sales),
        ("Expenses", expenses),
    ];
    format!(
        "Profit and Loss\n{}\n{}",
        months.collect::<String>(),
        sections.map(|it| section(it.0, it.1)).concat()
    )
}

#[test]
fn each_expense_is_paid_once_and_depreciation_never() {
    let profit = profit_and_loss(
        100_000,
        &[("Materials", 50_000), ("Direct labor", 12_000)],
        &[
            ("Office salaries", 9_000),
            ("Rent", 2_000),
            ("Provision for income taxes", 1_000),
            ("Depreciation", 5_000),
        ],
    );
    let bills = "invoice,supplier,issued,due,amount\n1,Cedar,2026-03-16,2026-04-15,49000";
    // A typed row, and a month's payments outside the ledger.
    let cases = [
        ("", 24_000.0),
        ("Rent,-2000,2026-04-01,,monthly", 24_000.0),
        ("Rent,-1000,2026-04-01,,monthly", 24_000.0),
        ("Office salaries,-9000,2026-04-15,payroll,monthly", 24_000.0),
        ("Term loan,-2000,2026-04-15,debt,monthly", 26_000.0),
        ("New press,-3000,2026-04-15,capex,", 25_000.0),
    ];
    let purchases = cases.map(|(row, monthly)| {
        let schedule = format!("name,amount,date,category,repeat\n{row}");
        let engine =
            engine("", &[ACCOUNTS, ("profit", &profit), ("payables", bills), ("schedule", &schedule)]);
        assert_eq!(total(&engine, Line::Scheduled).round(), -3.0 * monthly, "{row}");
        total(&engine, Line::FuturePurchases)
    });
    assert!(purchases[0] < -90_000.0 && purchases.iter().all(|it| *it == purchases[0]), "{purchases:?}");
}

#[test]
fn a_chance_is_given_only_once_costs_are_checked() {
    let full = profit_and_loss(100_000, &[("Materials", 50_000)], &[("Rent", 3_000)]);
    let bank = |from: &str, to: &str| {
        let rows = paid("PAYROLL", every(1, "2026-01-02"), |_| 900.0).into_iter();
        statement(rows.filter(|row| (day(from)..=day(to)).contains(&row.0)).collect())
    };
    let [long, short, stale] =
        [("2026-01-01", "2026-03-31"), ("2026-03-01", "2026-03-31"), ("2025-03-01", "2026-01-31")]
            .map(|it| bank(it.0, it.1));
    let rent = ("schedule", "name,amount,date,repeat\nRent,-1000,2026-04-01,monthly");
    let cases: [(_, &[_], _); 8] = [
        ("", &[ACCOUNTS], None),
        ("", &[ACCOUNTS, rent], None),
        ("", &[ACCOUNTS, ("financials", "month,revenue,cogs\n2026-03,100000,50000")], None),
        ("", &[("bank", &short)], None),
        ("", &[("bank", &stale)], None),
        ("", &[("bank", &long)], Some(Bank)),
        ("", &[ACCOUNTS, ("profit", &full)], Some(ProfitAndLoss)),
        ("schedule_is_complete = true", &[ACCOUNTS, rent], Some(User)),
    ];
    for (at, (settings, tables, expected)) in cases.into_iter().enumerate() {
        let engine = engine(settings, tables);
        let forecast = engine.forecast();
        let chances =
            forecast.weeks.iter().map(|it| it.chance_under_minimum).chain([forecast.chance_under_minimum]);
        assert_eq!(forecast.checked_against, expected, "case {at}");
        assert_eq!(chances.flatten().count(), if expected.is_some() { 14 } else { 0 }, "case {at}");
        assert_eq!(has_finding(&engine, FindingCode::CostsUnchecked), expected.is_none(), "case {at}");
    }
}

#[test]
fn a_payment_that_is_seen_once_repeats_if_the_profit_and_loss_accrues_it() {
    // The card's month is as large as the bonus's, and does not bear it.
    let series = [paid("CARD", on_the(25), |_| 1_000.0), once("PAYROLL BONUS", "2025-06-18", 12_000.0)];
    for (expense, expected) in
        [("Bonus", "On the 18th of Jun | Forecast -12000"), ("Freight", "Once, on 18 Jun 2025 | OneOff 0")]
    {
        let profit = profit_and_loss(21_000, &[("Materials", 0)], &[("Travel", 1_000), (expense, 1_000)]);
        let found = listed(&with_bank("", &series, &[("profit", &profit)]));
        assert!(found.contains(&format!("Payroll Bonus | {expected}")), "{found:?}");
    }
}

#[test]
fn wages_that_leave_an_account_with_no_statement_come_from_the_profit_and_loss() {
    let profit = profit_and_loss(21_000, &[("Wages", 12_000)], &[("Rent", 3_000)]);
    let engine = with_bank("", &[paid("RENT", on_the(2), |_| 3_000.0)], &[("profit", &profit)]);
    let added = "Costs that the statements do not show | Spread over each month | Forecast -36000".to_owned();
    assert!(listed(&engine).contains(&added), "{:?}", listed(&engine));
    assert!(has_finding(&engine, FindingCode::CostsBeyondStatements));
}

#[test]
fn a_schedule_that_is_vouched_for_and_lacks_the_payroll_is_no_all_clear() {
    let series = [paid("PAYROLL", every(2, "2026-01-09"), |_| 5_000.0)];
    let rent = [("schedule", "name,amount,date,repeat\nRent,-1000,2026-04-01,monthly")];
    let forecast = with_bank("schedule_is_complete = true", &series, &rent).forecast();
    // Thirteen weeks hold six and a half paydays.
    assert_eq!(forecast.reconciliation.unexplained.map(|it| it.to_f64().round()), Some(32_500.0));
    assert!(forecast.may_flatter());
}

#[test]
fn a_typed_payroll_leaves_the_bonus_and_the_bridge_as_they_were() {
    let series =
        [paid("PAYROLL", every(2, "2026-01-09"), |_| 6_000.0), once("WAGE BONUS", "2025-06-18", 12_000.0)];
    let profit = profit_and_loss(21_000, &[("Wages", 13_040)], &[("Bonus", 1_000)]);
    let [found, typed] = ["", "Wages,-6000,2026-05-01,payroll,fortnightly"].map(|row| {
        let schedule = format!("name,amount,date,category,repeat\n{row}");
        with_bank("", &series, &[("profit", &profit), ("schedule", &schedule)]).forecast().reconciliation
    });
    assert_eq!(found, typed);
}
