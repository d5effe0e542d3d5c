use super::*;

fn date(text: &str) -> Date {
    text.parse().unwrap()
}

fn calendar(currency: &str) -> Calendar {
    Calendar::for_currency(currency.parse().unwrap())
}

#[test]
fn known_years_close_on_the_right_weekdays() {
    for (currency, year, expected) in [
        ("USD", 2020, "01-01 01-20 02-17 05-25 09-07 10-12 11-11 11-26 12-25"),
        ("USD", 2022, "01-17 02-21 05-30 06-20 07-04 09-05 10-10 11-11 11-24 12-26"),
        ("USD", 2026, "01-01 01-19 02-16 05-25 06-19 09-07 10-12 11-11 11-26 12-25"),
        ("GBP", 2020, "01-01 04-10 04-13 05-08 05-25 08-31 12-25 12-28"),
        ("GBP", 2021, "01-01 04-02 04-05 05-03 05-31 08-30 12-27 12-28"),
        ("GBP", 2022, "01-03 04-15 04-18 05-02 06-02 06-03 08-29 09-19 12-26 12-27"),
        ("GBP", 2023, "01-02 04-07 04-10 05-01 05-08 05-29 08-28 12-25 12-26"),
        ("EUR", 2008, "01-01 03-21 03-24 05-01 12-25 12-26"),
        ("EUR", 2026, "01-01 04-03 04-06 05-01 12-25"),
        ("EUR", 2038, "01-01 04-23 04-26"),
        ("JPY", 2026, ""),
    ] {
        let calendar = calendar(currency);
        let days = Date::new(year, 1, 1).unwrap().through(Date::new(year, 12, 31).unwrap());
        let closed = days.filter(|day| !is_weekend(*day) && !calendar.is_open(*day));
        let closed: Vec<_> = closed.map(|day| day.to_string()[5..].to_owned()).collect();
        assert_eq!(closed.join(" "), expected, "{currency} {year}");
    }
}

#[test]
fn every_rule_in_the_files_applies() {
    for holidays in [Holidays::Us, Holidays::Uk, Holidays::Target] {
        let mut days = HashSet::default();
        for rule in rules::rules(holidays.rules()) {
            assert!(rules::apply(&rule, 1990, &mut days).is_some(), "{rule:?}");
        }
    }
}

#[test]
fn a_closed_day_moves_past_weekends_and_holidays() {
    let easter = date("2026-04-05");
    assert_eq!(calendar("GBP").on_or_after(easter), date("2026-04-07"));
    assert_eq!(calendar("GBP").on_or_before(easter), date("2026-04-02"));
    assert_eq!(calendar("USD").on_or_before(date("2026-04-03")), date("2026-04-03"));

    let long_closure = Calendar::new(Vec::new(), date("2026-01-01").through(date("2027-12-31")));
    assert_eq!(long_closure.on_or_after(easter), date("2028-01-03"));
    assert_eq!(long_closure.on_or_before(easter), date("2025-12-31"));
}
