use super::*;
use crate::company::TEMPLATE;

#[test]
fn bad_settings_are_refused_with_their_line_and_a_remedy() {
    for (settings, words) in [
        ("minimum_cahs = 5", &["company.toml line 4", "did you mean `minimum_cash`?"][..]),
        ("[assumptions]\nchase_day = 5", &["line 5", "`chase_days`"]),
        ("[facility]\nlimit = 5\nsales_tax_rate = 0.2", &["above the first [section]"]),
        ("[facility]\ndrawn = 5", &["add the setting `limit`"]),
        ("cost_of_capital = 8", &["line 4", "0.08 for 8%"]),
        ("minimum_cash = 'lots'", &["line 4", "a plain number"]),
        ("minimum_cash = nan", &["line 4"]),
        ("service_level = 1\n[model]\ntimeout_seconds = 0", &["line 4: `service_level`", "line 6: `timeout"]),
        ("[facility]\nlimit = 1e20", &["line 5: `limit`"]),
        ("[benchmark]\ndso = nan", &["`dso` is NaN"]),
        ("sector = 'toys'", &["`machinery`"]),
        ("holidays = ['mars']", &["\"target\""]),
        ("[collection]\ncurrent = [0.9, 0.5, 1, 1]", &["line 5", "1, 4, 8 and 13 weeks"]),
        ("[terms]\nZB01 = 'soon'", &["line 5: `ZB01` stands for `soon`"]),
    ] {
        assert_refused(settings, words);
    }
    assert_holds(&parse_text(&[("company.toml", "")]).unwrap_err().to_string(), &["`name`", "`currency`"]);
}

#[test]
fn dates_add_to_the_currencys_holidays_and_names_replace_them() {
    for (holidays, expected) in [
        ("[2026-04-02]", [false, true, false]),
        ("['UK', '2026-04-02']", [false, false, true]),
        ("['none', 2026-04-02]", [false, true, true]),
        ("[]", [true, true, true]),
    ] {
        let calendar = read(&format!("holidays = {holidays}")).unwrap().settings.calendar;
        let days = ["2026-04-02", "2026-04-03", "2026-06-19"];
        assert_eq!(days.map(|day| calendar.is_open(day.parse().unwrap())), expected, "{holidays}");
    }
}

#[test]
fn the_templates_settings_are_real_and_its_defaults_true() {
    let is_setting = |line: &&str| line.starts_with('[') || line.contains(" = ");
    let lines = TEMPLATE.lines().map(|line| line.trim_start_matches("# ")).filter(is_setting);
    let parse = |text: &str| parse_text(&[("company.toml", text)]);
    assert!(
        parse(&lines.clone().collect::<Vec<_>>().join("\n"))
            .unwrap_err()
            .to_string()
            .contains("also given by [interest]")
    );
    let lines =
        lines.filter(|line| !["[interest]", "series", "spread"].iter().any(|it| line.starts_with(it)));
    let settings = |text: &str| parse(text).unwrap().settings;
    let mut all = settings(&lines.collect::<Vec<_>>().join("\n"));
    assert_eq!((all.id.as_str(), all.benchmark.ccc, all.facility.is_some()), ("my-company", 70.0, true));
    assert!(
        all.assumptions.order_cost.take().and(all.assumptions.supplier_terms_days.take()).is_some(),
        "they have no default, so the template gives examples"
    );

    let defaults = |it: wco_ledger::Settings| {
        let rates = [it.cost_of_capital, it.carrying_cost_rate, it.service_level];
        format!(
            "{:?}",
            (rates, it.collection, it.assumptions, it.roadmap, it.model.max_tokens, it.learning, it.tracing)
        )
        .replace("0)", ")")
    };
    assert_eq!(defaults(all), defaults(settings(TEMPLATE)));
}

#[test]
fn the_callers_date_wins() {
    let options = Options { as_of: "2026-01-31".parse().ok(), ..options() };
    let books = read_bytes(&[("company.toml", COMPANY.as_bytes())], &options).unwrap();
    assert_eq!(Some(books.as_of), options.as_of);
}

#[test]
fn another_date_than_the_books_own_names_what_cannot_follow() {
    let dated = (
        "receivables.csv",
        "invoice,customer,issued,due,amount,paid_on\n1,A,2026-01-05,2026-02-04,9,2026-01-20",
    );
    let undated =
        ("payables.csv", "invoice,supplier,issued,due,amount,open_amount\n1,A,2026-01-05,2026-02-04,9,4");
    let (cash, stock) =
        (("accounts.csv", "account,balance\nMain,1"), ("inventory.csv", "sku,on_hand,unit_cost\nA,1,1"));
    let cases: [(_, _, _, &[&str]); 8] = [
        ("2026-03-31", "", cash, &[]),
        ("2026-03-31", "", ("bank balances 2026-03-10.csv", cash.1), &["cash balances are of 10 Mar 2026"]),
        ("2026-01-31", "", dated, &[]),
        ("2026-04-30", "", dated, &["as_of_differs", "in between may be missing"]),
        ("2026-01-31", "", undated, &["31 Mar 2026: open amounts in payables."]),
        ("2026-01-31", "", cash, &[": cash balances.", "cash balances are of 31 Mar 2026"]),
        ("2026-01-31", "", stock, &[": stock on hand."]),
        ("2026-01-31", "[facility]\nlimit = 5", dated, &[": facility drawings."]),
    ];
    for (as_of, settings, (name, table), expected) in cases {
        let company = [COMPANY, settings].concat();
        let files = [("company.toml", company.as_bytes()), (name, table.as_bytes())];
        let books = read_bytes(&files, &Options { as_of: as_of.parse().ok(), ..options() }).unwrap();
        assert_holds(&findings(&books), expected);
    }
}
