use wco_report::Agent;

use super::{INVOICES, TRADING, run};
use crate::Ungrounded::{Figure, UnknownAlias, UnknownFact};
use crate::{Draft, Ungrounded};

/// `@` stands for the alias of the one customer that the brief shows.
fn checker() -> impl Fn(&str) -> Result<(), Ungrounded> {
    let invoices = [INVOICES, "1,Alder,2026-03-20,2026-04-20,1200,"].concat();
    let analysis = run("", &[TRADING, ("receivables", &invoices)]).analysis;
    let customer = analysis.aliases.find("customer", "Alder").unwrap();
    let (mut brief, alias) = (analysis.brief(Agent::Receivables), analysis.aliases.alias(customer));
    brief.facts(&analysis.facts_of(customer));
    move |text| brief.check(&Draft::new(&text.replace('@', &alias)))
}

#[test]
fn ordinary_sentences_pass() {
    let check = checker();
    for text in [
        "DSO is {ccc.dso}, against {benchmark.dso} for the sector.",
        "Call @ first; @'s balance is most of ${ receivables.balance }.",
        "One customer matters most, and no one has called the two largest.",
        "This is a one-off gain, often within the thirteen-week forecast.",
        "Someone should attend to it first, and a second time next quarter.",
        "Tension over the tender may weigh on a third party.",
    ] {
        assert_eq!(check(text), Ok(()), "{text}");
    }
}

#[test]
fn figures_of_the_writers_own_are_refused() {
    let check = checker();
    for text in [
        "Collect $40,000.",
        "Offer 2/10 terms.",
        "Do it in Q3.",
        "Collect ４０ of them.",
        "About ½ is late.",
        "Collect half a million.",
        "Thousands are overdue.",
        "Move to Forty-five day terms.",
        "Wait ten business days.",
        "Offer two percent.",
        "Two-thirds is late.",
        "Collect a mil\u{200b}lion.",
        "Collect {receivables.balance}k.",
        "Collect {receivables.balance}{receivables.balance}.",
        "Collect {receivables.balance}0.",
    ] {
        assert!(matches!(check(text), Err(Figure(_))), "{text}: {:?}", check(text));
    }
}

#[test]
fn only_the_facts_and_aliases_shown_may_be_named() {
    let check = checker();
    let cases = [
        ("It is {ccc.made_up}.", UnknownFact("ccc.made_up".into())),
        // A true fact, but not one of this brief's.
        ("It ends on {forecast.week_1.end}.", UnknownFact("forecast.week_1.end".into())),
        ("Call Supplier S1234.", UnknownAlias("S1234".into())),
        ("Call C000000.", UnknownAlias("C000000".into())),
    ];
    for (text, expected) in cases {
        assert_eq!(check(text), Err(expected));
    }
}
