//! What a judge is shown: the objective, the facts, and advice in one plain form, whoever wrote it.

use wco_agents::{Advice, Analysis, Brief, Draft, Roadmap, clip};
use wco_ledger::{Currency, Facts, words};
use wco_report::{Agent, Confidence, Exhibit};

const NOTES_CHARS: usize = 1_500;
const PRICE: [&str; 10] =
    ["cash", "cash_in_horizon", "profit", "value", "cost", "days", "tied_up", "discounts", "saving", "loss"];

/// One agent's advice, ready to be judged.
#[derive(Clone, Debug)]
pub struct Dossier {
    pub agent: Agent,
    pub brief: Brief,
    /// Each under its lever's id.
    pub exhibits: Vec<(String, Exhibit)>,
}

impl Dossier {
    /// The most of a recommendation's text that a judge reads.
    pub const TEXT_CHARS: usize = 2_000;

    /// Its exhibits are in the order of the agent's entries in the roadmap.
    pub fn of(analysis: &Analysis, roadmap: &Roadmap, agent: Agent) -> Dossier {
        let exhibit = |advice: &Advice| {
            (advice.lever.id.to_string(), exhibit(advice, &roadmap.facts, analysis.currency()))
        };
        Dossier::new(analysis, &roadmap.facts, agent, roadmap.advice_of(agent).map(exhibit).collect())
    }

    /// Of `facts`, it shows the roadmap's totals and each lever's price, which hold no names.
    pub fn new(
        analysis: &Analysis,
        facts: &Facts,
        agent: Agent,
        exhibits: Vec<(String, Exhibit)>,
    ) -> Dossier {
        let mut brief = analysis.brief(agent);
        brief.facts(facts.iter().filter(|fact| fact.id.as_str().starts_with("roadmap.")));
        for (lever, _) in &exhibits {
            brief.facts(PRICE.iter().filter_map(|name| facts.get(&format!("lever.{lever}.{name}"))));
        }
        Dossier { agent, brief, exhibits }
    }
}

fn exhibit(advice: &Advice, facts: &Facts, currency: Currency) -> Exhibit {
    let (lever, fill) = (&advice.lever, |draft: &Draft| draft.fill(facts, currency));
    Exhibit {
        title: fill(&lever.title),
        text: fill(&advice.text),
        commitment: format!(
            "{}, from {} to {}",
            lever.owner(),
            words::date(lever.start),
            words::date(lever.complete())
        ),
        confidence: Some(advice.confidence),
        assumptions: advice.assumptions.iter().map(fill).collect(),
        risks: advice.risks.iter().map(fill).collect(),
    }
}

/// Parts that are empty are left out, so that a typed text is judged on what it says.
pub(crate) fn show(exhibit: &Exhibit, brief: &mut Brief) {
    let parts = [
        ("Title", exhibit.title.clone()),
        ("Advice", clip(&exhibit.text, Dossier::TEXT_CHARS)),
        ("Owner and dates", exhibit.commitment.clone()),
        ("Confidence", exhibit.confidence.map(Confidence::key).unwrap_or_default().to_owned()),
        ("Assumptions", clip(&exhibit.assumptions.join(" "), NOTES_CHARS)),
        ("Risks", clip(&exhibit.risks.join(" "), NOTES_CHARS)),
    ];
    parts.iter().filter(|(_, text)| !text.is_empty()).for_each(|(label, text)| brief.quote(label, text));
}
