use wco_ledger::Line;

use super::{dated, engine};

#[test]
fn scheduled_items_repeat_and_avoid_closed_days() {
    // Settings; date, repeat, until and category; the days on which it is paid.
    let cases = [
        ("", "2026-04-10,,,", "04-10"),
        ("", "2026-03-31,,,", ""),
        ("", "2026-04-11,,,", "04-13"),
        ("", "2026-04-11,,,payroll", "04-10"),
        ("", "2026-05-25,,,Payroll", "05-22"),
        ("", "2026-06-09,weekly,,", "06-09 06-16 06-23 06-30"),
        ("", "2026-03-24,weekly,2026-04-14,", "04-07 04-14"),
        ("", "2026-03-20,fortnightly,,", "04-03 04-17 05-01 05-15 05-29 06-12 06-26"),
        ("", "2026-01-15,semimonthly,,", "04-15 04-30 05-15 06-01 06-15 06-30"),
        ("", "2026-01-01,semimonthly,,", "04-01 04-15 05-01 05-15 06-01 06-15"),
        ("", "2026-01-31,monthly,,", "04-30 06-01 06-30"),
        ("", "2026-01-31,monthly,,payroll", "04-30 05-29 06-30"),
        ("", "2026-02-28,monthly,,", "04-28 05-28 06-29"),
        ("", "2026-02-10,quarterly,,", "05-11"),
        ("", "2025-06-19,yearly,,", "06-22"),
        ("", "2025-06-19,yearly,,payroll", "06-18"),
        // Good Friday and Easter Monday close London's banks, but not New York's.
        ("", "2026-04-03,,,", "04-03"),
        ("currency = 'GBP'", "2026-04-03,,,", "04-07"),
        // Saturday's payroll moves into the last week, and out of the first.
        ("as_of = 2026-03-27", "2026-06-27,,,payroll", "06-26"),
        ("as_of = 2026-03-27", "2026-03-28,,,payroll", ""),
        // Books that stand on a closed day have not yet paid what fell due since the last business day.
        ("as_of = 2026-05-31", "2026-05-31,,,", "06-01"),
        ("as_of = 2026-05-25", "2026-04-23,monthly,2026-05-23,", "05-26"),
        ("as_of = 2026-05-31", "2026-05-31,,,payroll", ""),
        ("as_of = 2026-05-31", "2026-05-29,,,", ""),
    ];
    for (settings, row, days) in cases {
        let schedule = format!("name,amount,date,repeat,until,category\nItem,-100,{row}");
        let expected: Vec<_> = days.split_whitespace().map(|day| format!("{day} -100")).collect();
        let engine = engine(settings, &[("schedule", &schedule)]);
        assert_eq!(dated(&engine, Line::Scheduled), expected.join(", "), "{settings} {row}");
    }
}

#[test]
fn an_item_on_a_restricted_account_moves_no_free_cash() {
    let accounts = "account,balance,restricted\nMain,1000,no\nEscrow,5000,yes";
    let schedule =
        "name,amount,date,account\nA,-100,2026-04-02,Main\nB,-5000,2026-04-15,escrow\nC,-1,2026-05-15,Other";
    let engine = engine("", &[("accounts", accounts), ("schedule", schedule)]);
    assert_eq!(dated(&engine, Line::Scheduled), "04-02 -100, 05-15 -1");
}
