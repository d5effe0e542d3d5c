//! Levers: edits that an agent puts forward, with their wording and their price.

mod facts;
mod kind;
mod rulings;
mod scope;
mod targets;
mod tuning;
mod worth;

use std::sync::Arc;

use rust_decimal::dec;
use wco_forecast::{Plan, Price};
use wco_ledger::{CashPath, Currency, Date, Edit, Fact, Money, Value, words};
use wco_report::{Agent, Extent, Ruling, Worklist};

pub(crate) use kind::{Impact, LeverKind, Proposal};
pub(crate) use scope::{Form, MONTH_DAYS, Scope};
use targets::Entry;
pub(crate) use targets::{Note, Target, largest, worklist};
pub use tuning::LeverId;
pub(crate) use tuning::Tuning;

use crate::analysis::Analysis;
use crate::text::{Draft, Subject};

const PROFIT_ON_LEDGERS: &str = "Profit counts interest at {rate.interest} on cash that is released or tied up. Any more of the cost of capital, {rate.cost_of_capital}, is notional.";
const PROFIT_ON_STOCK: &str = "Profit counts interest at {rate.interest} on the change in inventory. The rest of its carrying cost, {rate.carrying_cost}, is notional, since space and staff stay.";
const ADJUSTED: &str = "It follows what people have said of single customers, suppliers or items.";

#[derive(Clone, Debug)]
pub struct Lever {
    pub(crate) kind: &'static LeverKind,
    pub(crate) form: Form,
    pub id: LeverId,
    pub title: Draft,
    /// The rules' advice on it.
    pub text: Draft,
    pub assumptions: Vec<Draft>,
    pub risks: Vec<Draft>,
    pub start: Date,
    pub(crate) deadline: Option<Date>,
    /// Empty for advice that moves no forecast cash, which is then no roadmap step.
    pub edits: Arc<[Edit]>,
    pub price: Price,
    /// In the order in which to act on them: as many as a worklist holds, and then the rest.
    pub(crate) targets: Arc<[Target]>,
    unlisted: Arc<[Entry]>,
    /// How many parties or items those are.
    pub(crate) subjects: usize,
    /// As in its [`Proposal`].
    pub(crate) exposure: Money,
    pub(crate) guarded: Money,
    pub(crate) goodwill: Money,
    pub(crate) effort: Money,
    pub(crate) currency: Currency,
    pub extent: Extent,
    /// What a person last decided on it, with names.
    pub(crate) earlier: Option<String>,
    /// A person's acceptance, if that still stands.
    pub(crate) accepted: Option<Ruling>,
    /// The few parties or items that it touches most.
    pub(crate) named: Vec<Subject>,
    /// Its figures other than its price.
    pub(crate) figures: Vec<Fact>,
}

fn money(fact: &Fact) -> Option<Money> {
    if let Value::Money(amount) = fact.value { Some(amount) } else { None }
}

impl Lever {
    /// Priced on top of `plan`.
    pub(crate) fn build(
        kind: &'static LeverKind,
        analysis: &Analysis,
        plan: &Plan,
        form: &Form,
    ) -> Option<Lever> {
        let Proposal {
            start,
            deadline,
            edits,
            text,
            mut targets,
            figures,
            interest,
            guarded,
            goodwill,
            exposure,
        } = kind.proposal(analysis, plan, form)?;
        let id = LeverId::new(kind.key, form.tuning);
        let (largest, subjects) = targets::largest(&targets);
        // The worklist starts where the advice says to.
        targets::bring_forward(&mut targets, &largest);
        let worklist = worklist(analysis, kind.measure, &targets, 0);

        let mut all = targets::facts(analysis, &id, &worklist, &largest);
        let with_amount = |&(subject, _): &_| {
            format!("{} ({{.{}}})", analysis.aliases.alias(subject), analysis.aliases.code(subject))
        };
        let named: Vec<_> = largest.iter().map(with_amount).collect();
        let extent = Extent {
            stake: figures.iter().find_map(money).filter(|_| targets.is_empty()).unwrap_or(worklist.total),
            covered: Some(worklist.total),
            lead: largest.first().map(|&(subject, _)| analysis.aliases.code(subject).to_owned()),
            is_cash_short: !analysis.forecast.risk_weeks.is_empty(),
        };
        all.extend(figures);

        let first = largest.first().map(|&(subject, _)| analysis.aliases.alias(subject)).unwrap_or_default();
        let word = |template: &str| {
            let text = template.replace("{.named}", &words::list(&named)).replace("{.first}", &first);
            let text = if named.len() == 1 { text.replace(", starting with ", ": ") } else { text };
            let text = text.replace("[s]", if worklist.count == 1 { "" } else { "s" });
            let is_bad_case = analysis.books().settings.roadmap.path == CashPath::P10;
            let text = text.replace("[path]", if is_bad_case { " in a bad case" } else { "" });
            Draft::new(&text.replace("{.", &format!("{{{}", id.fact(""))))
        };
        let mut price = plan.price(&edits);
        let notional = if kind.agent == Agent::Inventory { PROFIT_ON_STOCK } else { PROFIT_ON_LEDGERS };
        let adjusted = (!analysis.adjusted.on(kind.key).is_empty()).then_some(ADJUSTED);
        let general =
            form.assumptions().chain(adjusted).chain((!price.yearly().is_zero()).then_some(notional));
        price.annual_profit += interest;
        Some(Lever {
            kind,
            form: form.clone(),
            title: word(kind.title),
            text: word(text.unwrap_or(kind.text)),
            assumptions: kind.assumptions.iter().copied().chain(general).map(word).collect(),
            risks: kind.risks.iter().copied().map(word).collect(),
            figures: all
                .into_iter()
                .map(|fact| Fact { id: id.fact(fact.id.as_str()).into(), ..fact })
                .collect(),
            named: largest.into_iter().map(|(subject, _)| subject).collect(),
            id,
            start,
            deadline,
            // Paying a bill on another day takes no effort, and the optimizer counts none for it.
            effort: Lever::effort_of(
                analysis,
                if edits.iter().all(|edit| edit.bill().is_some()) { 0 } else { subjects },
            ),
            edits: edits.into(),
            price,
            unlisted: targets.iter().skip(Worklist::ACTION_LIMIT).map(Target::entry).collect(),
            targets: targets.drain(..targets.len().min(Worklist::ACTION_LIMIT)).collect(),
            subjects,
            exposure,
            guarded,
            goodwill,
            currency: analysis.currency(),
            extent,
            earlier: None,
            accepted: None,
        })
    }

    pub(crate) fn reformed(&self, analysis: &Analysis, plan: &Plan, form: &Form) -> Option<Lever> {
        let mut lever = Lever::build(self.kind, analysis, plan, form)?;
        lever.inherit(self);
        Some(lever)
    }

    /// Another form of a lever keeps what people decided on it, so that next week's run can tell what has changed.
    pub(crate) fn inherit(&mut self, whole: &Lever) {
        self.extent = Extent { covered: self.extent.covered, ..whole.extent.clone() };
        (self.earlier, self.accepted) = (whole.earlier.clone(), whole.accepted.clone());
    }

    /// An acceptance of a few parties or items does not stretch to many more.
    pub(crate) fn acceptance(&self) -> Option<&Ruling> {
        let has_grown =
            |then: Money| self.extent.covered.is_some_and(|now| now.decimal() > then * dec!(1.25));
        self.accepted.as_ref().filter(|ruling| !ruling.extent.covered.is_some_and(has_grown))
    }

    pub(crate) fn worklist(&self, analysis: &Analysis) -> Worklist {
        Worklist {
            count: self.entries().map(|it| it.count).sum(),
            total: self.entries().map(|it| it.amount).sum(),
            ..worklist(analysis, self.kind.measure, &self.targets, Worklist::ACTION_LIMIT)
        }
    }

    /// Every target, listed or not.
    pub(crate) fn entries(&self) -> impl Iterator<Item = Entry> {
        self.targets.iter().map(Target::entry).chain(self.unlisted.iter().copied())
    }

    /// Each party or item with its share of the worklist, the largest first.
    pub fn shares(&self) -> impl Iterator<Item = (Subject, f64)> {
        let mut totals = foldhash::HashMap::<Subject, (f64, usize)>::default();
        for (at, target) in self.entries().enumerate() {
            totals.entry(target.subject).or_insert((0.0, at)).0 += target.amount.to_f64();
        }
        let (whole, mut all) = (totals.values().map(|it| it.0).sum::<f64>().max(1.0), Vec::from_iter(totals));
        all.sort_by(|(_, one), (_, other)| other.0.total_cmp(&one.0).then(one.1.cmp(&other.1)));
        all.into_iter().map(move |(subject, (total, _))| (subject, total / whole))
    }

    /// Its cash by each of the forecast's days.
    pub fn cash_by_day(&self) -> Vec<Money> {
        self.price.daily.balances(Money::ZERO)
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

    /// Worth a CFO's attention: a thousandth of its agent's balance in cash, or a tenth of that in profit.
    pub(crate) fn is_material(&self, analysis: &Analysis) -> bool {
        let balance = match self.agent() {
            Agent::Receivables => analysis.balances.receivables,
            Agent::Payables => analysis.balances.payables,
            Agent::Inventory => analysis.balances.stock,
            Agent::CashFlow => None,
        };
        let balance = balance.unwrap_or_default().abs();
        let cash =
            self.price.daily.balances(Money::ZERO).into_iter().fold(self.price.cash_released, Money::max);
        let profit = self.price.yearly() + self.price.one_off_profit;
        !self.kind.needs_return
            || self.edits.is_empty()
            || cash.decimal() > balance * dec!(0.001)
            || profit.decimal() > balance * dec!(0.0001)
    }
}
