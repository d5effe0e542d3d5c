//! Levers: changes that an agent puts forward, with their wording and their price.

mod kind;
mod targets;

use std::fmt;

use rust_decimal::dec;
use wco_forecast::{Plan, Price};
use wco_ledger::{Change, Date, Fact, Money, Value, words};
use wco_report::{Agent, Footing, Worklist};

pub(crate) use kind::{LeverKind, Proposal, Scope, Tuning};
pub(crate) use targets::{Target, worklist};

use crate::{Analysis, Draft, Subject, cash_flow, inventory, payables, receivables};

const PROFIT_ON_LEDGERS: &str =
    "Yearly profit counts the cost of capital, {rate.cost_of_capital}, on cash that is released or tied up.";
const PROFIT_ON_STOCK: &str = "Yearly profit counts a carrying cost of {rate.carrying_cost} on the change in stock, some of which, such as space, may be fixed.";

#[derive(Clone, Debug)]
pub struct Lever {
    pub(crate) kind: &'static LeverKind,
    pub(crate) tuning: Tuning,
    pub id: LeverId,
    pub title: Draft,
    /// The rules' advice on it.
    pub text: Draft,
    pub assumptions: Vec<Draft>,
    pub risks: Vec<Draft>,
    pub start: Date,
    pub complete: Date,
    /// Empty for advice that moves no forecast cash, which is then no roadmap step.
    pub changes: Vec<Change>,
    pub price: Price,
    pub worklist: Worklist,
    pub footing: Footing,
    /// What a person last decided on it, with names.
    pub(crate) earlier: Option<String>,
    /// The few parties or items that it touches most.
    pub(crate) named: Vec<Subject>,
    /// Its figures other than its price.
    pub(crate) figures: Vec<Fact>,
}

/// A kind's key, and its tuning if it has one: `chase_overdue_later`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LeverId(String);

impl LeverId {
    pub(crate) fn new(kind: &LeverKind, tuning: Tuning) -> LeverId {
        LeverId(format!("{}{}", kind.key, tuning.suffix()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub(crate) fn fact(&self, name: &str) -> String {
        format!("lever.{self}.{name}")
    }
}

impl fmt::Display for LeverId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// An agent's worthwhile levers, each priced alone on top of `plan`.
pub(crate) fn worthwhile(analysis: &Analysis, plan: &Plan, agent: Agent) -> Vec<Lever> {
    let (kinds, balance): (&'static [LeverKind], _) = match agent {
        Agent::Receivables => (&receivables::LEVERS, analysis.receivables.section.balance),
        Agent::Payables => (&payables::LEVERS, analysis.payables.section.balance),
        Agent::Inventory => (&inventory::LEVERS, analysis.inventory.section.value),
        Agent::CashFlow => (&cash_flow::LEVERS, None),
    };
    let scope = Scope { analysis, plan, tuning: Tuning::AsPlanned };
    let levers = kinds.iter().filter_map(|kind| Lever::build(kind, scope));
    levers.filter(|lever| lever.is_material(balance.unwrap_or_default().abs())).collect()
}

fn money(fact: &Fact) -> Option<Money> {
    if let Value::Money(amount) = fact.value { Some(amount) } else { None }
}

impl Lever {
    pub(crate) fn build(kind: &'static LeverKind, scope: Scope) -> Option<Lever> {
        let Proposal { start, complete, changes, mut targets, figures, interest } = (kind.propose)(scope)?;
        let (analysis, id) = (scope.analysis, LeverId::new(kind, scope.tuning));
        let largest = targets::largest(&targets);
        // The worklist starts where the advice says to.
        targets.sort_by_key(|target| {
            largest.iter().position(|&(it, _)| it == target.subject).unwrap_or(usize::MAX)
        });
        let worklist = worklist(analysis, kind.measure, &targets);

        let mut all = vec![
            Fact::new("start", "Start", Value::Date(start), "The day on which it begins"),
            Fact::new(
                "complete",
                "Fully in effect",
                Value::Date(complete),
                "The day by which it has ramped up",
            ),
        ];
        all.extend(targets::facts(analysis, &id, &worklist, &largest));
        let with_amount = |&(subject, _): &_| {
            format!("{} ({{.{}}})", analysis.aliases.alias(subject), analysis.aliases.code(subject))
        };
        let named: Vec<_> = largest.iter().map(with_amount).collect();
        let footing = Footing {
            stake: figures.iter().find_map(money).filter(|_| targets.is_empty()).unwrap_or(worklist.total),
            lead: largest.first().map(|&(subject, _)| analysis.aliases.code(subject).to_owned()),
            is_cash_short: !analysis.forecast.risk_weeks.is_empty(),
        };
        all.extend(figures);

        let first = largest.first().map(|&(subject, _)| analysis.aliases.alias(subject)).unwrap_or_default();
        let word = |template: &str| {
            let text = template.replace("{.named}", &words::list(&named)).replace("{.first}", &first);
            let text = if named.len() == 1 { text.replace(", starting with ", ": ") } else { text };
            let text = text.replace("[s]", if worklist.count == 1 { "" } else { "s" });
            Draft::new(&text.replace("{.", &format!("{{{}", id.fact(""))))
        };
        let mut price = scope.plan.price(&changes);
        let notional = if kind.agent == Agent::Inventory { PROFIT_ON_STOCK } else { PROFIT_ON_LEDGERS };
        let general =
            scope.tuning.assumption().into_iter().chain((!price.annual_profit.is_zero()).then_some(notional));
        price.annual_profit += interest;
        Some(Lever {
            kind,
            tuning: scope.tuning,
            title: word(kind.title),
            text: word(kind.text),
            assumptions: kind.assumptions.iter().copied().chain(general).map(word).collect(),
            risks: kind.risks.iter().copied().map(word).collect(),
            figures: all
                .into_iter()
                .map(|fact| Fact { id: id.fact(fact.id.as_str()).into(), ..fact })
                .collect(),
            named: largest.into_iter().map(|(subject, _)| subject).collect(),
            id,
            start,
            complete,
            changes,
            price,
            worklist,
            footing,
            earlier: None,
        })
    }

    pub fn agent(&self) -> Agent {
        self.kind.agent
    }

    /// Lasts from run to run.
    pub fn key(&self) -> &'static str {
        self.kind.key
    }

    pub fn owner(&self) -> &'static str {
        self.kind.owner
    }

    /// Its price, then its other figures.
    pub fn facts(&self) -> Vec<Fact> {
        [self.price_facts(), self.figures.clone()].concat()
    }

    fn price_facts(&self) -> Vec<Fact> {
        let price = &self.price;
        let inputs = self.assumptions.iter().flat_map(Draft::quoted).map(str::to_owned);
        let inputs: Vec<_> = inputs.chain((self.worklist.count > 0).then(|| self.id.fact("total"))).collect();
        let fact =
            |name, label: &str, value, method: &str| Fact::new(self.id.fact(name), label, value, method);
        let priced =
            |name, label, value, method| fact(name, label, value, method).from_facts(inputs.iter().cloned());
        let mut facts = Vec::new();
        if !self.changes.is_empty() {
            let profit = "The cost of capital on ledger cash, plus carrying cost saved, plus discounts taken less those given";
            let days =
                "The change in receivables over a day's sales, and in stock and payables over a day's cost";
            let in_horizon = Value::Money(price.daily.total());
            facts.extend([
                priced("cash", "Cash released once", Value::Money(price.cash_released), self.kind.method),
                priced(
                    "cash_in_horizon",
                    "Cash by the end of the forecast",
                    in_horizon,
                    "The sum of its changes to the forecast's flows",
                ),
                priced("profit", "Profit a year", Value::Money(price.annual_profit), profit),
            ]);
            facts.extend(
                price.ccc_days.map(|change| priced("days", "Change in the cycle", Value::days(change), days)),
            );
        }
        let gross = "Discounts in a year, at today's volume of business";
        let occasional = [
            ("tied_up", "Cash tied up", (-price.cash_released).max(Money::ZERO), self.kind.method),
            ("discounts", "Discounts a year", price.annual_discounts.abs(), gross),
            ("saving", "Saved once", price.one_off_profit.max(Money::ZERO), "The discounts on these bills"),
            (
                "loss",
                "Booked once as a loss",
                (-price.one_off_profit).max(Money::ZERO),
                "Cost less what it sells for",
            ),
        ];
        let present = occasional.into_iter().filter(|(name, _, amount, _)| {
            !amount.is_zero() || self.text.quoted().any(|id| id == self.id.fact(name))
        });
        facts.extend(
            present.map(|(name, label, amount, method)| priced(name, label, Value::Money(amount), method)),
        );
        facts
    }

    /// Worth a CFO's attention: a thousandth of its agent's balance in cash, or a tenth of that in profit.
    fn is_material(&self, balance: Money) -> bool {
        let profit = self.price.annual_profit + self.price.one_off_profit;
        !self.kind.needs_return
            || self.price.cash_released.decimal() > balance * dec!(0.001)
            || profit.decimal() > balance * dec!(0.0001)
    }
}
