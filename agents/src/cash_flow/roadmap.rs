//! The roadmap: the planned steps, the advice beside them, and their totals.

use wco_ledger::{Fact, Facts, Finding, Money, Value};
use wco_report::{Agent, Funding, GoalResult, Solo, Solver};

use super::planner::Planned;
use super::{funding, goal};
use crate::advice::{Advice, Counsel};
use crate::adviser::Consultation;
use crate::analysis::Analysis;
use crate::catalog::{self, cash_flow::ARRANGE_FUNDING};
use crate::lever::{Form, Lever};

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
    /// How far each day is above the minimum, on the path that is held there.
    pub(super) spare: Vec<Money>,
    pub(super) alone: Vec<Solo>,
    pub(super) solver: Solver,
    pub(super) target: Option<GoalResult>,
    pub(super) funding: Option<Funding>,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub advice: Advice,
    pub is_step: bool,
}

impl Planned<'_> {
    /// What the cash-flow agent adds to the steps, funding first.
    pub fn own_levers(&self, analysis: &Analysis) -> Vec<Lever> {
        let form = Form { funding: funding::size(analysis, &self.steps).map(Into::into), ..Form::default() };
        let funding = Lever::build(&ARRANGE_FUNDING, analysis, &self.plan, &form);
        funding.into_iter().chain(catalog::worthwhile(analysis, &self.plan, Agent::CashFlow)).collect()
    }

    /// The cash-flow agent's levers answer the plan as it stands, so its advice goes on them as they now are.
    pub fn add_own(&mut self, analysis: &Analysis, own: &[Advice]) {
        let advised = |lever: Lever| match own.iter().find(|advice| advice.lever.key() == lever.key()) {
            Some(advice) => advice.clone().on(lever),
            None => Advice::by_rules(lever, Vec::new()),
        };
        for step in self.steps.iter_mut().filter(|step| step.lever.agent() == Agent::CashFlow) {
            *step = Advice { review: step.review.clone(), ..advised(step.lever.clone()) };
        }
        let levers = self.own_levers(analysis).into_iter();
        self.others.extend(levers.filter_map(|lever| analysis.admit(lever).ok()).map(advised));
    }

    /// Shows the cash-flow agent's adviser this roadmap, to put in order.
    pub fn describe(&self, analysis: &Analysis, consultation: &mut Consultation) {
        consultation.brief.heading("The roadmap so far, in the rules' order");
        consultation.brief.facts(&self.totals(analysis));
        for Advice { lever, .. } in self.steps.iter().filter(|it| it.lever.agent() != Agent::CashFlow) {
            let facts = Facts::from(lever.facts());
            consultation.brief.line(&format!(
                "## {}: {}",
                lever.id,
                lever.title.fill(&facts, analysis.currency())
            ));
            let shown = ["cash", "cash_in_horizon", "profit", "value", "days", "complete"]
                .map(|name| lever.id.fact(name));
            consultation.brief.facts(shown.iter().filter_map(|id| facts.get(id)));
            consultation.steps.push(lever.clone());
        }
    }

    pub fn finish<'c>(
        mut self,
        analysis: &Analysis,
        alone: Vec<Solo>,
        counsel: impl Iterator<Item = &'c Counsel> + Clone,
    ) -> Roadmap {
        let mut facts = analysis.facts.clone();
        facts.extend(counsel.clone().flat_map(|counsel| counsel.facts.iter().cloned()));
        facts.extend(self.steps.iter().chain(&self.others).flat_map(|advice| advice.lever.facts()));
        facts.extend(self.totals(analysis));
        self.others.sort_by_key(|advice| advice.lever.agent() != Agent::CashFlow);
        let entry = |is_step| move |advice| Entry { advice, is_step };
        Roadmap {
            daily_cash: self.plan.balances(),
            funding: funding::size(analysis, &self.steps),
            target: goal::result(analysis, &self.steps, &self.others),
            entries: self
                .steps
                .into_iter()
                .map(entry(true))
                .chain(self.others.into_iter().map(entry(false)))
                .collect(),
            facts,
            vetoed: counsel.clone().filter_map(|counsel| counsel.vetoed).collect(),
            findings: counsel
                .flat_map(|counsel| counsel.findings.iter().cloned())
                .chain(self.findings)
                .collect(),
            spare: self.spare,
            alone,
            solver: self.solver,
        }
    }

    fn totals(&self, analysis: &Analysis) -> Vec<Fact> {
        let levers = || self.steps.iter().map(|advice| &advice.lever);
        let of_steps = |name| levers().map(move |lever| lever.id.fact(name));
        let fact = |name: &str, label: &str, value, method: &str| {
            Fact::new(format!("roadmap.{name}"), label, value, method)
        };
        let sum = |amount: fn(&Lever) -> Money| levers().map(amount).sum();
        let sums = [
            ("cash_released", "Cash that the roadmap releases", "cash", sum(|it| it.price.cash_released)),
            ("annual_profit", "Profit a year from the roadmap", "profit", sum(|it| it.price.annual_profit)),
            ("notional_savings", "Notional savings a year", "notional", sum(|it| it.price.notional_savings)),
            ("value", "The roadmap's value in the first year", "value", sum(Lever::value)),
        ];
        let mut facts = Vec::from(sums.map(|(name, label, part, amount)| {
            let method = "The sum of the steps, each priced after those before it";
            fact(name, label, Value::Money(amount), method).from_facts(of_steps(part))
        }));
        // Rounded days are added, so that a reader can add the steps up to the target.
        let days: Option<f64> = levers().map(|lever| lever.days_by(None)).sum();
        facts.extend(analysis.cycle.ccc.zip(days).map(|(ccc, days)| {
            fact(
                "target_ccc",
                "The cycle after the roadmap",
                Value::days(ccc + days),
                "Today's cycle plus each step's days",
            )
            .from_facts(["ccc.ccc"])
            .from_facts(of_steps("days"))
        }));
        if let Some(lowest) = analysis.engine.horizon.lowest(&self.plan.balances()) {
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
