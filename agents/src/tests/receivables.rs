use wco_report::Trend::{Improving, Steady, Worsening};

use super::{INVOICES, TRADING, habit, paid, run};

#[test]
fn countback_dso_uses_each_months_own_sales() {
    // Settings, months, not yet due and overdue; then countback and best-possible DSO.
    let cases = [
        // 31 + 400 ÷ 800 × 28, and 540 ÷ 600 × 31.
        ("", "2026-02,800,1\n2026-03,600,1", 540, 460, [Some(45.0), Some(27.9)]),
        ("sales_tax_rate = 0.2", "2026-02,800,1\n2026-03,600,1", 648, 552, [Some(45.0), Some(27.9)]),
        // January lies past a gap, so March's daily sales stand in.
        ("", "2026-01,9000,1\n2026-03,600,1", 600, 600, [Some(62.0), Some(31.0)]),
        // A month without sales adds its days to a debt, but makes none out of nothing.
        ("", "2026-02,800,1\n2026-03,0,1", 0, 400, [Some(45.0), Some(0.0)]),
        ("", "2026-03,0,1", 100, 400, [None, None]),
    ];
    for (settings, months, current, overdue, expected) in cases {
        let invoices = format!(
            "{INVOICES}1,Alder,2026-03-20,2026-04-20,{current},\n2,Alder,2026-02-10,2026-03-10,{overdue},"
        );
        let tables = [("receivables", &*invoices), ("financials", &format!("month,revenue,cogs\n{months}"))];
        let section = run(settings, &tables).analysis.receivables.section;
        assert_eq!([section.countback_dso, section.best_possible_dso], expected, "{settings} {months}");
    }
}

#[test]
fn a_customers_trend_and_whether_it_is_chronic() {
    let history = |earlier, lately| {
        paid(
            "Alder",
            &[(200, earlier), (150, earlier), (90, earlier), (89, lately), (40, lately), (5, lately)],
            "",
        )
    };
    let unpaid = |due: &str| format!("1,Alder,2026-01-01,{due},10,\n2,Alder,2026-01-02,{due},20,");
    let cases = [
        (history(2, 8), Some(5.0), Some(Worsening), false),
        (history(2, 7), Some(4.5), Some(Steady), false),
        (history(30, 20), Some(25.0), Some(Improving), true),
        (history(15, 15), Some(15.0), Some(Steady), false),
        // Very late on average, but on only half of its payments.
        (history(0, 60), Some(30.0), Some(Worsening), false),
        (habit("Alder", 16, ""), Some(16.0), None, true),
        (paid("Alder", &[(5, 40), (9, 40)], ""), Some(40.0), None, false),
        (unpaid("2026-02-28"), None, None, true),
        (unpaid("2026-03-01"), None, None, false),
    ];
    for (rows, days_late, trend, chronic) in cases {
        let section = run("", &[("receivables", &[INVOICES, &rows].concat())]).analysis.receivables.section;
        let found = &section.customers[0];
        assert_eq!((found.days_late, found.trend, found.chronic), (days_late, trend, chronic), "{rows}");
    }
}

#[test]
fn a_discount_for_everyone_also_pays_those_who_were_prompt() {
    // Each buys 1,500 a day. Alder pays on day 5 and costs 1,500 × 365 × 2%; 40% of Birch moves from day 50 to 10.
    let open = "1,Alder,2026-03-28,2026-04-27,40000,\n2,Birch,2026-03-28,2026-04-27,40000,";
    let invoices = [INVOICES, &habit("Alder", -25, ""), &habit("Birch", 20, ""), open].concat();
    for (cost_of_capital, benefit, pays) in [(0.08, 1920.0, false), (0.7, 16800.0, true)] {
        let run = run(
            &format!("cost_of_capital = {cost_of_capital}\n{}", super::PUNCTUAL),
            &[("receivables", &invoices), TRADING],
        );
        let offer = run.analysis.receivables.section.discount_offer.unwrap();
        let found =
            [offer.cash_released, offer.cost_on_prompt_payers, offer.annual_cost, offer.annual_benefit];
        assert_eq!((found.map(|it| it.to_f64()), offer.pays), ([24000.0, 10950.0, 15330.0, benefit], pays));
    }
}

#[test]
fn the_worklist_is_by_amount_and_age_with_promises_and_disputes_last() {
    let invoices = "invoice,customer,issued,due,amount,promised_on,disputed\n\
        promised,Alder,2026-01-01,2026-02-01,9000,2026-04-10,\ndisputed,Alder,2026-01-01,2026-02-01,8000,,yes\n\
        large,Birch,2026-01-01,2026-03-30,1000,,\nold,Cedar,2026-01-01,2026-03-01,100,,\ntoday,Cedar,2026-01-01,2026-03-31,900,,";
    let run = run("", &[("receivables", invoices)]);
    let worklist = run.analysis.receivables_section().worklist;
    let order: Vec<_> = worklist.items.iter().filter_map(|item| item.document.as_deref()).collect();
    assert_eq!(worklist.measure, "Overdue after credits");
    assert_eq!(order, ["old", "large", "promised", "disputed"]);
    assert_eq!(run.figure("lever.chase_overdue.total"), Some(1100.0));
}

#[test]
fn late_payers_are_counted_only_where_history_can_tell() {
    let cases = [
        ("1,Alder,2026-03-01,2026-03-31,10,".to_owned(), [None, None]),
        (
            "1,Alder,2026-01-01,2026-02-01,10,\n2,Alder,2026-01-01,2026-02-01,20,".to_owned(),
            [Some(1.0), None],
        ),
        (habit("Alder", 0, ""), [Some(0.0), None]),
        (paid("Alder", &[200, 150, 100, 60, 40, 5].map(|ago| (ago, 0)), ""), [Some(0.0); 2]),
    ];
    for (rows, expected) in cases {
        let run = run("", &[("receivables", &[INVOICES, &rows].concat())]);
        let found = ["chronic", "worsening"].map(|kind| run.figure(&format!("receivables.{kind}_payers")));
        assert_eq!(found, expected, "{rows}");
    }
}

#[test]
fn countback_says_when_it_skips_the_days_since_the_last_actual_month() {
    let invoices = [INVOICES, "1,Alder,2026-03-20,2026-04-20,100,"].concat();
    for (month, skips) in [("2026-02", true), ("2026-03", false)] {
        let months = format!("month,revenue,cogs\n{month},600,1");
        let facts = run("", &[("receivables", &invoices), ("financials", &months)]).analysis.facts;
        assert_eq!(facts.get("receivables.countback_dso").unwrap().method.contains("not counted"), skips);
    }
}

#[test]
fn a_worklist_that_is_full_still_counts_every_invoice() {
    let row = |at: usize| format!("{at},Customer {},2026-01-02,2026-02-01,{},\n", at % 20, 100 + at % 20);
    let invoices: String = (0..6_000).map(row).collect();
    let run = run("", &[("receivables", &[INVOICES, &invoices].concat())]);
    let list = run.entry("chase_overdue").unwrap().advice.lever.worklist(&run.analysis);
    // Each of 20 customers has 300 invoices, of 100 to 119.
    assert_eq!((list.count, list.total.to_f64(), list.items.len()), (6_000, 657_000.0, 5_000));
    assert!(list.items.iter().all(|it| it.amount.to_f64() < 120.0));
}
