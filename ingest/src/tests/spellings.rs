use super::*;

fn balance(text: &str) -> Option<String> {
    let books = read(&format!("== accounts.csv\naccount;balance\nMain;{text}")).ok()?;
    Some(books.opening_cash()?.decimal().normalize().to_string())
}

fn date(text: &str) -> Option<String> {
    let books = read(&format!("== schedule.csv\nname;amount;date\nGrant;1;{text}")).ok()?;
    Some(books.schedule[0].first.to_string())
}

fn month(text: &str) -> Option<String> {
    let books = read(&format!("== financials.csv\nmonth;revenue;cogs\n{text};1;1")).ok()?;
    Some(books.financials[0].month.to_string())
}

#[track_caller]
fn check(reader: fn(&str) -> Option<String>, spellings: &str, expected: Option<&str>) {
    for spelling in spellings.split('|') {
        assert_eq!(reader(spelling).as_deref(), expected, "{spelling}");
    }
}

#[test]
fn numbers() {
    check(balance, "1234.56|1,234.56|1.234,56|1 234,56|1\u{a0}234,56|1'234.56|+1234,56", Some("1234.56"));
    check(balance, "$1,234.56|USD 1234.56|1234.56 $|1234.560000000001|1.23456e3", Some("1234.56"));
    check(balance, "-$1,234.50|$-1234.5|(1,234.50)|$ (1,234.50)|1.234,50-|−1234.5", Some("-1234.5"));
    check(balance, "1,23,456|123456|1.23456E+05|1,23456E+05|123 456", Some("123456"));
    check(balance, "-|$ -|0|-0.00|1e-9", Some("0"));
    check(balance, ".5|0,500", Some("0.5"));
    check(balance, "|many|N/A|NaN|12k|5%|1.2.3|1,2345.6|--5|(5|(-5)|1 2|5 CR|€5|1.23E+11|1.234|1,234", None);
    check(balance, "1000000000000001|1e99|999999999999999999999999999999999999999999999", None);
}

#[test]
fn dates() {
    let day = Some("2026-03-16");
    check(date, "2026-03-16|2026/3/16|20260316|03/16/2026|16/03/2026|16.03.2026|16-03-2026|3/16/26", day);
    check(date, "16 Mar 2026|Mar 16, 2026|16-MAR-26|Monday, March 16th, 2026|2026-Mar-16|46097", day);
    check(date, "2026-03-16 00:00:00|2026-03-16T23:30:00-05:00|3/16/2026 9:05 AM", day);
    check(date, "03/03/2026", Some("2026-03-03"));
    check(date, "2026-13-45|2026-02-29|9999-12-31|16/03|March|30|02/03/2026|26-03-16|3/16/202", None);
    check(month, "2026-03|202603|03/2026|Mar 2026|Mar-26|2026-03-01|31/03/2026", Some("2026-03"));
    check(month, "2026-13|2026|March", None);
}

#[test]
fn a_file_or_a_setting_settles_what_one_cell_cannot() {
    for (settings, rows, expected) in [
        ("", "A;1.234;02/03/2026\nB;5,5;13/03/2026", "1234.00 2026-03-02"),
        ("", "A;1.234;02/03/2026\nB;5.5;03/13/2026", "1.23 2026-02-03"),
        ("date_order = 'dmy'\ndecimal_mark = '.'\n", "A;1,234;02/03/2026", "1234.00 2026-03-02"),
        ("date_order = 'ymd'\ndecimal_mark = ','\n", "A;1,234;26-03-02", "1.23 2026-03-02"),
    ] {
        let item =
            &read(&format!("{settings}== schedule.csv\nname;amount;date\n{rows}")).unwrap().schedule[0];
        assert_eq!(format!("{} {}", item.amount, item.first), expected);
    }
}

#[test]
fn what_stays_in_doubt_is_named_with_its_setting() {
    let schedule = |rows| format!("== schedule.csv\nname;amount;date\n{rows}");
    assert_refused(&schedule("A;1;02/03/2026"), &["schedule.csv line 2", "02/03/2026", "date_order"]);
    assert_refused(&schedule("A;1.234;2026-03-02"), &["1.234", "decimal_mark"]);
    assert_refused(&schedule("A;1;13/03/2026\nB;1;14/03/2026\nC;1;03/15/2026"), &["line 4", "03/15/2026"]);
    assert_refused(&schedule("A;1.5;2026-03-02\nB;2.5;2026-03-02\nC;1,25;2026-03-02"), &["line 4", "1,25"]);

    let books = read("== accounts.csv\naccount,balance\nMain,\"1,234\"").unwrap();
    assert_eq!(books.opening_cash().unwrap().to_string(), "1234.00");
    assert_holds(&findings(&books), &["decimal_mark_assumed"]);
}
