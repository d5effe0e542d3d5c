//! What a judge is shown: advice in one plain form, whoever wrote it.

use wco_agents::{Advice, Analysis, Brief, Draft, Roadmap, clip};
use wco_ledger::{Currency, Facts, words};
use wco_report::{Agent, Confidence};

const TEXT_CHARS: usize = 1_500;
const NOTES_CHARS: usize = 1_500;

/// One recommendation with its figures filled in and its names still aliases.
#[derive(Clone, Debug, PartialEq)]
pub struct Exhibit {
    pub title: String,
    pub text: String,
    /// Who acts, and when.
    pub commitment: String,
    pub confidence: Confidence,
    pub assumptions: Vec<String>,
    pub risks: Vec<String>,
}

impl Exhibit {
    fn of(advice: &Advice, facts: &Facts, currency: Currency) -> Exhibit {
        let (lever, fill) = (&advice.lever, |draft: &Draft| draft.fill(facts, currency));
        Exhibit {
            title: fill(&lever.title),
            text: fill(&advice.text),
            commitment: format!(
                "{}, from {} to {}",
                lever.owner(),
                words::date(lever.start),
                words::date(lever.complete)
            ),
            confidence: advice.confidence,
            assumptions: advice.assumptions.iter().map(fill).collect(),
            risks: advice.risks.iter().map(fill).collect(),
        }
    }

    pub(crate) fn show(&self, brief: &mut Brief) {
        brief.quote("Title", &self.title);
        brief.quote("Advice", &clip(&self.text, TEXT_CHARS));
        brief.quote("Owner and dates", &self.commitment);
        brief.quote("Confidence", self.confidence.key());
        brief.quote("Assumptions", &clip(&self.assumptions.join(" "), NOTES_CHARS));
        brief.quote("Risks", &clip(&self.risks.join(" "), NOTES_CHARS));
    }
}

/// One agent's advice, with the objective and the facts to judge it against.
#[derive(Clone, Debug)]
pub struct Case {
    pub agent: Agent,
    pub brief: Brief,
    /// In the order of the agent's entries in the roadmap.
    pub exhibits: Vec<Exhibit>,
}

impl Case {
    pub fn of(analysis: &Analysis, roadmap: &Roadmap, agent: Agent) -> Case {
        let advice = || {
            roadmap.entries.iter().map(|entry| &entry.advice).filter(|advice| advice.lever.agent() == agent)
        };
        let mut brief = analysis.brief(agent);
        brief.facts(roadmap.facts.iter().filter(|fact| fact.id.as_str().starts_with("roadmap.")));
        for advice in advice() {
            brief.line(&format!("## The price of {}", advice.lever.id));
            brief.facts(advice.lever.price_facts().iter());
        }
        let exhibits =
            advice().map(|advice| Exhibit::of(advice, &roadmap.facts, analysis.currency())).collect();
        Case { agent, brief, exhibits }
    }
}
