use std::collections::BTreeSet;

use serde_json::json;
use wco_report::Agent;

use super::{INVOICES, run};
use crate::{Aliases, Analysis};

fn with_customers(settings: &str, names: &[&str]) -> Analysis {
    let rows =
        names.iter().enumerate().map(|(at, name)| format!("{at},\"{name}\",2026-02-01,2026-03-01,100,\n"));
    let invoices = INVOICES.to_owned() + &rows.collect::<String>();
    let items = "sku,description,on_hand,unit_cost\nPX-9,Bronze impeller,1,1";
    run(settings, &[("receivables", &invoices), ("inventory", items)]).analysis
}

fn alias(aliases: &Aliases, noun: &str, name: &str) -> String {
    aliases.alias(aliases.find(noun, name).unwrap())
}

#[test]
fn an_alias_lasts_as_others_come_and_go_but_differs_by_company() {
    let of_alder = |settings, names| alias(&with_customers(settings, names).aliases, "customer", "Alder");
    assert_eq!(of_alder("", &["Alder", "Birch"]), of_alder("", &["Cedar", "Dunlin", "Alder"]));
    assert_ne!(of_alder("", &["Alder"]), of_alder("id = 'other'", &["Alder"]));
}

#[test]
fn aliases_stay_unique_where_short_codes_would_meet() {
    let names: Vec<_> = (0..500).map(|number| format!("Firm {number}")).collect();
    let aliases = with_customers("", &names.iter().map(String::as_str).collect::<Vec<_>>()).aliases;
    let all: Vec<_> = names.iter().map(|name| alias(&aliases, "customer", name)).collect();
    assert_eq!(all.iter().collect::<BTreeSet<_>>().len(), names.len());
    assert!(all.iter().any(|alias| alias.len() > "Customer C1234".len()));
    assert_eq!(aliases.reveal(&all.join(", ")), names.join(", "));
}

#[test]
fn names_are_masked_and_revealed() {
    let aliases = with_customers("", &["Alder Tools, Inc.", "Alder", "Müller (Nord)"]).aliases;
    let [tools, alder, north] =
        ["Alder Tools, Inc.", "Alder", "Müller (Nord)"].map(|it| alias(&aliases, "customer", it));
    let item = alias(&aliases, "item", "PX-9");
    // The user's text, masked, and then revealed.
    let cases = [
        (
            "Keep ALDER TOOLS and alder.",
            format!("Keep {tools} and {alder}."),
            "Keep Alder Tools, Inc. and Alder.",
        ),
        ("Ask MÜLLER (Nord) now", format!("Ask {north} now"), "Ask Müller (Nord) now"),
        ("Sell px-9", format!("Sell {item}"), "Sell Bronze impeller [PX-9]"),
        ("Sell bronze impeller", format!("Sell {item}"), "Sell Bronze impeller [PX-9]"),
        ("Fund Example Mfg", "Fund the company".into(), "Fund the company"),
        ("An alderman, S0000", "An alderman, S0000".into(), "An alderman, S0000"),
        ("Free cash, and soon.", "Free cash, and soon.".into(), "Free cash, and soon."),
    ];
    for (text, masked, revealed) in cases {
        assert_eq!(aliases.mask(text), masked);
        assert_eq!(aliases.reveal(&masked), revealed);
    }
}

#[test]
fn a_name_is_masked_without_its_legal_form_and_by_its_first_distinctive_word() {
    // A customer's name, and a user's text with `@` wherever its alias belongs.
    for (name, text, masked) in [
        ("Alder Tools Ltd", "Alder's boss, alder tools, an alderman", "@'s boss, @, an alderman"),
        ("Müller Guss GmbH & Co. KG", "Müller Guss, or MÜLLER", "@, or @"),
        ("General Supply Co.,Ltd.", "General Supply, in general", "@, in general"),
        ("The Birch Marine Group", "Birch Marine, or the Birch", "@, or @"),
        ("Elm-Oak S.A. de C.V.", "Elm-Oak", "@"),
        ("Fir Toys (Head Office)", "Fir Toys sells toys", "@ sells toys"),
        ("Cash Flow Partners", "Free cash flow", "Free cash flow"),
    ] {
        let aliases = with_customers("", &[name]).aliases;
        assert_eq!(aliases.mask(text), masked.replace('@', &alias(&aliases, "customer", name)));
    }
    let aliases = with_customers("", &["Alder Tools", "Alder Marine"]).aliases;
    assert_eq!(aliases.mask("Ask Alder"), "Ask (a name)");
    assert_eq!(
        ["Ask Alder", "Ask alder tools", "An alder"].map(|it| aliases.is_named_in(it)),
        [true, true, false]
    );
}

#[test]
fn a_brief_holds_a_name_only_if_the_user_shares_names() {
    for shares in [false, true] {
        let analysis =
            with_customers(&format!("objective = 'Keep Alder'\n[model]\nshare_names = {shares}"), &["Alder"]);
        assert_eq!(analysis.send(&analysis.brief(Agent::Receivables)).contains("Alder"), shares);
    }
}

#[test]
fn a_scheduled_payment_or_a_manual_line_is_masked_by_any_word_that_may_name_its_payee() {
    let schedule = "name,amount,date\nNew Haldrick press line,-900,2026-06-16\nLoan from Orvane 4821337,-50,2026-05-04\n\
                    Orvane rent,-10,2026-05-01\nPayroll,-70,2026-04-24";
    let analysis = run("", &[("schedule", schedule), ("accounts", "account,balance\nMain,5000")]).analysis;
    let line = json!({
        "id": "00000000-0000-0000-0000-000000000000", "by": "x", "reason": "y", "at": "2026-03-20T00:00:00Z",
        "until": "2026-06-30", "kind": "line", "name": "Settlement with Quenby", "amount": "-40", "date": "2026-04-15",
    });
    let mut books = analysis.books().clone();
    wco_forecast::apply_overrides(&mut books, vec![serde_json::from_value(line).unwrap()]);
    let aliases = Aliases::with_schedule(books.into(), &analysis.forecast);
    let [press, loan, line] =
        ["New Haldrick press line", "Loan from Orvane 4821337", "Settlement with Quenby"]
            .map(|it| aliases.alias(aliases.payment(it).unwrap()));
    for (text, masked) in [
        ("Is the new haldrick press line due?", format!("Is the {press} due?")),
        ("The Haldrick press, or HALDRICK's bill", format!("The {press}, or {press}'s bill")),
        ("Pay Orvane loan 4821337", format!("Pay (a name) loan {loan}")),
        ("Settlement with Quenby ($40), to Quenby", format!("{line} ($40), to {line}")),
        (
            "Payroll, rent and a new loan from the bank",
            "Payroll, rent and a new loan from the bank".to_owned(),
        ),
    ] {
        assert_eq!(aliases.mask_with_payments(text), masked);
    }
}

#[test]
fn the_objective_names_no_scheduled_payee() {
    let schedule = ("schedule", "name,amount,date\nQuenby settlement,-900,2026-06-16");
    let analysis = run("objective = 'Pay Quenby on time.'", &[schedule]).analysis;
    let brief = analysis.send(&analysis.brief(wco_report::Agent::CashFlow));
    assert!(brief.contains("on time") && !brief.contains("Quenby"), "{brief}");
}
