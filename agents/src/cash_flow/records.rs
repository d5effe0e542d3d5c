//! The roadmap as the report holds it: figures filled in and names put back.

use std::collections::BTreeSet;

use wco_forecast::Price;
use wco_ledger::{Fact, FactId, Facts, Value, words};
use wco_report::{self as report, Agent, Recommendation, RecommendationId, RunId, State, Step};

use super::{Entry, Roadmap};
use crate::{Advice, Analysis, Draft};

impl Roadmap {
    /// In the order of the entries.
    pub fn advice_of(&self, agent: Agent) -> impl Iterator<Item = &Advice> {
        self.entries.iter().map(|entry| &entry.advice).filter(move |advice| advice.lever.agent() == agent)
    }

    /// In the order of the entries, and not yet scored.
    pub fn recommendations(&self, analysis: &Analysis, run: RunId) -> Vec<Recommendation> {
        let render = |draft: &Draft| analysis.aliases.reveal(&draft.fill(&self.facts, analysis.currency()));
        let record = |(Entry { advice, .. }, number): (&Entry, usize)| Recommendation {
            id: RecommendationId::new(run, number),
            key: advice.lever.key().to_owned(),
            agent: advice.lever.agent(),
            author: advice.author,
            state: State::Exploring,
            title: render(&advice.lever.title),
            text: render(&advice.text),
            owner: advice.lever.owner().to_owned(),
            start: advice.lever.start,
            complete: advice.lever.complete,
            cash_released: advice.lever.price.cash_released,
            annual_profit: advice.lever.price.annual_profit,
            one_off_profit: advice.lever.price.one_off_profit,
            held_back: advice.held_back.map(str::to_owned),
            earlier: advice.lever.earlier.clone(),
            confidence: advice.confidence,
            assumptions: advice.assumptions.iter().map(render).collect(),
            risks: advice.risks.iter().map(render).collect(),
            inquiries: advice.inquiries.clone(),
            evidence: self.evidence(advice),
            worklist: advice.lever.worklist.clone(),
            score: None,
        };
        self.entries.iter().zip(1..).map(record).collect()
    }

    /// The lever's price, then the facts that its advice quotes.
    pub fn evidence(&self, advice: &Advice) -> Vec<FactId> {
        let price =
            ["cash", "cash_in_horizon", "profit", "days", "total"].map(|name| advice.lever.id.fact(name));
        let texts = [&advice.text, &advice.lever.text].into_iter().chain(&advice.risks);
        let mut seen = BTreeSet::new();
        let ids = price.iter().map(String::as_str).chain(texts.flat_map(Draft::quoted));
        let facts = ids.filter(|id| seen.insert(*id)).filter_map(|id| self.facts.get(id));
        facts.filter(|fact| !matches!(fact.value, Value::Date(_))).map(|fact| fact.id.clone()).collect()
    }

    pub fn record(&self, analysis: &Analysis, run: RunId) -> report::Roadmap {
        let steps = || {
            self.entries
                .iter()
                .zip(1..)
                .filter(|(entry, _)| entry.is_step)
                .map(|(it, number)| (&it.advice.lever.price, number))
        };
        let minimum = analysis.forecast.minimum_cash;
        let weeks = self.daily_cash.chunks(7).zip(1..);
        let step = |(price, number): (&Price, usize)| Step {
            recommendation: RecommendationId::new(run, number),
            cash_released: price.cash_released,
            ccc_days: price.ccc_days.map(|days| words::round(days, 1)),
            weekly_cash: price.daily.weekly(),
        };
        report::Roadmap {
            cash_released: steps().map(|(price, _)| price.cash_released).sum(),
            annual_profit: steps().map(|(price, _)| price.annual_profit).sum(),
            one_off_profit: steps().map(|(price, _)| price.one_off_profit).sum(),
            target_ccc: match self.facts.get("roadmap.target_ccc").map(|fact| fact.value) {
                Some(Value::Days(days)) => Some(days),
                _ => None,
            },
            steps: steps().map(step).collect(),
            lowest: analysis.engine.horizon.lowest(&self.daily_cash),
            risk_weeks: weeks
                .filter(|(days, _)| days.iter().any(|&cash| cash < minimum))
                .map(|(_, week)| week)
                .collect(),
            daily_cash: self.daily_cash.clone(),
        }
    }

    /// With names in their labels.
    pub fn named_facts(&self, analysis: &Analysis) -> Facts {
        let named = |fact: &Fact| Fact { label: analysis.aliases.reveal(&fact.label), ..fact.clone() };
        self.facts.iter().map(named).collect::<Vec<_>>().into()
    }
}
