//! The roadmap: each lever priced after those before it, so that nothing counts twice.

use rust_decimal::Decimal;
use wco_forecast::Plan;
use wco_ledger::{Fact, Facts, Finding, Money, Value, words};
use wco_report::Agent;

use crate::advice::{Consultation, Counsel};
use crate::lever::{Lever, Scope, Tuning};
use crate::{Advice, Analysis};

const UNAFFORDABLE: &str = "It would take cash under the minimum. Do it once the forecast allows.";

const OVERTAKEN: &str = "After the roadmap's steps it no longer pays.";

/// Every agent's advice with its final price. Its texts are still drafts, which a judge may see.
#[derive(Clone, Debug)]
pub struct Roadmap {
    /// The steps in order, then the advice that is no step.
    pub entries: Vec<Entry>,
    /// Every fact that the analysis or any advice holds.
    pub facts: Facts,
    pub findings: Vec<Finding>,
    /// The agents whose advisers' replies failed the code checks.
    pub vetoed: Vec<Agent>,
    /// Each day's closing cash with every step taken; empty without accounts.
    pub(super) daily_cash: Vec<Money>,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub advice: Advice,
    pub is_step: bool,
}

pub(super) struct Builder<'a> {
    analysis: &'a Analysis,
    plan: Plan<'a>,
    steps: Vec<Advice>,
    others: Vec<Advice>,
}

impl<'a> Builder<'a> {
    /// In the order given, except that a step which cannot yet be afforded waits for the rest.
    pub fn of(analysis: &'a Analysis, advice: Vec<Advice>) -> Builder<'a> {
        let mut builder =
            Builder { analysis, plan: analysis.engine.plan(), steps: Vec::new(), others: Vec::new() };
        let waiting: Vec<_> = advice.into_iter().filter_map(|advice| builder.add(advice)).collect();
        for advice in waiting {
            if let Some(advice) = builder.add(advice) {
                builder.others.push(Advice { held_back: Some(UNAFFORDABLE), ..advice });
            }
        }
        builder
    }

    pub fn plan(&self) -> &Plan<'a> {
        &self.plan
    }

    /// The cash-flow agent's levers answer the plan as it stands, so each is built again from it.
    pub fn add_own(&mut self, mut advice: Vec<Advice>) {
        for kind in &super::LEVERS {
            let chosen =
                advice.iter().position(|advice| advice.lever.key() == kind.key).map(|at| advice.remove(at));
            let tuning = chosen.as_ref().map_or(Tuning::AsPlanned, |advice| advice.lever.tuning);
            let lever = Lever::build(kind, Scope { analysis: self.analysis, plan: &self.plan, tuning });
            if let Some(lever) = lever.and_then(|lever| self.analysis.admit(lever).ok()) {
                self.add(match chosen {
                    Some(advice) => advice.on(lever),
                    None => Advice::by_rules(lever, Vec::new()),
                });
            }
        }
    }

    /// Gives back a step that would take a day under the minimum, or further under it.
    fn add(&mut self, mut advice: Advice) -> Option<Advice> {
        if advice.lever.changes.is_empty() {
            self.others.push(advice);
            return None;
        }
        let mut plan = self.plan.clone();
        advice.lever.price = plan.apply(&advice.lever.changes);
        let (kind, price) = (advice.lever.kind, &advice.lever.price);
        let pays = (price.annual_profit + price.one_off_profit).is_positive();
        if kind.needs_return && !pays && (kind.spends_cash || !price.cash_released.is_positive()) {
            self.others.push(Advice { held_back: Some(OVERTAKEN), ..advice });
            return None;
        }
        // Estimates are rounded as running totals, so an untouched day can move by a few cents.
        let (minimum, currency) = (self.analysis.forecast.minimum_cash, self.analysis.currency());
        let slack = currency.round(Decimal::new(5, currency.decimals()));
        let is_worse = |(after, before): (Money, Money)| after < minimum && after + slack < before;
        if kind.spends_cash && plan.balances().into_iter().zip(self.plan.balances()).any(is_worse) {
            return Some(advice);
        }
        self.plan = plan;
        self.steps.push(advice);
        None
    }

    /// Shows the cash-flow agent's adviser this roadmap, to put in order.
    pub fn describe(&self, consultation: &mut Consultation) {
        let totals = self.totals();
        consultation.brief.heading("The roadmap so far, in the rules' order");
        consultation.brief.facts(&totals);
        for Advice { lever, .. } in &self.steps {
            let facts = Facts::from(lever.facts());
            consultation.brief.line(&format!(
                "## {}: {}",
                lever.id,
                lever.title.fill(&facts, self.analysis.currency())
            ));
            let shown =
                ["cash", "cash_in_horizon", "profit", "days", "complete"].map(|name| lever.id.fact(name));
            consultation.brief.facts(shown.iter().filter_map(|id| facts.get(id)));
        }
        consultation.steps = self.steps.iter().map(|advice| advice.lever.clone()).collect();
    }

    pub fn finish<'c>(mut self, counsel: impl Iterator<Item = &'c Counsel> + Clone) -> Roadmap {
        let mut facts = self.analysis.facts.clone();
        facts.extend(counsel.clone().flat_map(|counsel| counsel.facts.iter().cloned()));
        facts.extend(self.steps.iter().chain(&self.others).flat_map(|advice| advice.lever.facts()));
        facts.extend(self.totals());
        self.others.sort_by_key(|advice| advice.lever.agent() != Agent::CashFlow);
        let entry = |is_step| move |advice| Entry { advice, is_step };
        Roadmap {
            daily_cash: self.plan.balances(),
            entries: self
                .steps
                .into_iter()
                .map(entry(true))
                .chain(self.others.into_iter().map(entry(false)))
                .collect(),
            facts,
            vetoed: counsel.clone().filter_map(|counsel| counsel.vetoed).collect(),
            findings: counsel.flat_map(|counsel| counsel.findings.iter().cloned()).collect(),
        }
    }

    fn totals(&self) -> Vec<Fact> {
        let prices = || self.steps.iter().map(|advice| &advice.lever.price);
        let of_steps = |name| self.steps.iter().map(move |advice| advice.lever.id.fact(name));
        let fact = |name: &str, label: &str, value, method: &str| {
            Fact::new(format!("roadmap.{name}"), label, value, method)
        };
        let sum = "The sum of the steps, each priced after those before it";
        let mut facts = vec![
            fact(
                "cash_released",
                "Cash that the roadmap releases",
                Value::Money(prices().map(|it| it.cash_released).sum()),
                sum,
            )
            .from_facts(of_steps("cash")),
            fact(
                "annual_profit",
                "Profit a year from the roadmap",
                Value::Money(prices().map(|it| it.annual_profit).sum()),
                sum,
            )
            .from_facts(of_steps("profit")),
        ];
        // Rounded days are added, so that a reader can add the steps up to the target.
        let days: Option<f64> = prices().map(|price| Some(words::round(price.ccc_days?, 1))).sum();
        facts.extend(self.analysis.cycle.ccc.zip(days).map(|(ccc, days)| {
            fact(
                "target_ccc",
                "The cycle after the roadmap",
                Value::days(ccc + days),
                "Today's cycle plus each step's days",
            )
            .from_facts(["ccc.ccc"])
            .from_facts(of_steps("days"))
        }));
        if let Some(lowest) = self.analysis.engine.horizon.lowest(&self.plan.balances()) {
            let method = "The lowest day's close with every step taken";
            facts.push(fact(
                "lowest_cash",
                "Lowest cash after the roadmap",
                Value::Money(lowest.cash),
                method,
            ));
            facts.push(fact(
                "lowest_date",
                "Day of the lowest cash after the roadmap",
                Value::Date(lowest.date),
                method,
            ));
        }
        facts
    }
}
